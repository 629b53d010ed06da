package facts

import (
	"time"

	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// A search succeeds however many indexers fail. Only the app's health tells, and
// the app runs its checks five seconds after a failure.
const (
	healthLag   = 6 * time.Second
	healthPause = time.Second
)

// IndexerStates returns an instance's sources of releases, with its own warnings about them.
func (r *Reader) IndexerStates(arr *stack.Arr) (diagnose.Indexers, error) {
	links, err := r.IndexerLinks(arr)
	if err != nil {
		return diagnose.Indexers{}, err
	}
	health, err := r.Health(arr)
	if err != nil {
		return diagnose.Indexers{}, err
	}
	return diagnose.IndexersOf(links, health), nil
}

// IndexersAfter reads the indexers anew, once the app's health can show those that failed in a search that ended at that time.
// It adds those that an indexer manager has stopped asking, for which the app is given an empty answer.
func (r *Reader) IndexersAfter(arr *stack.Arr, searched time.Time) (diagnose.Indexers, error) {
	fresh := r.Again(r.ctx)
	defer func() { r.Inherit(fresh.Unchecked()) }()

	indexers, err := fresh.IndexerStates(arr)
	wait := min(healthLag-r.Now().Sub(searched), healthLag)
	for ; err == nil && wait > 0 && !indexers.AllFailing; wait -= healthPause {
		r.sleep(healthPause)

		var health []media.Health
		health, err = arr.Health(r.ctx)
		fresh.Note(arr.Name, "which indexers are failing", err)
		indexers = diagnose.IndexersOf(indexers.Links, health)
	}
	if err != nil {
		return diagnose.Indexers{}, err
	}

	indexers.Resting = backoffsOf(indexers.Links, fresh.allBackoffs())
	return indexers, nil
}

func (r *Reader) sleep(pause time.Duration) {
	if r.options.Sleep == nil {
		time.Sleep(pause)
		return
	}
	r.options.Sleep(pause)
}

// ClientOutage returns what an instance cannot hand to its download clients.
func (r *Reader) ClientOutage(arr *stack.Arr) (diagnose.ClientOutage, error) {
	health, err := r.Health(arr)
	if err != nil || !diagnose.HasClientWarning(health) {
		return diagnose.ClientOutage{}, err
	}
	links, err := r.ClientLinks(arr)
	if err != nil {
		return diagnose.ClientOutage{}, err
	}
	return diagnose.ClientOutageOf(links, health), nil
}

// Supply returns what an instance's automatic searches depend on.
func (r *Reader) Supply(arr *stack.Arr) (diagnose.Supply, error) {
	indexers, err := r.IndexerStates(arr)
	if err != nil {
		return diagnose.Supply{}, err
	}
	clients, err := r.ClientOutage(arr)
	return diagnose.Supply{Indexers: indexers, Clients: clients}, err
}

// SupplyAfter is Supply for a search that ended at that time.
func (r *Reader) SupplyAfter(arr *stack.Arr, searched time.Time) (diagnose.Supply, error) {
	indexers, err := r.IndexersAfter(arr, searched)
	if err != nil {
		return diagnose.Supply{}, err
	}
	clients, err := r.Again(r.ctx).ClientOutage(arr)
	return diagnose.Supply{Indexers: indexers, Clients: clients}, err
}
