package facts

import (
	"context"

	"bosun/internal/media"
	"bosun/internal/stack"
)

// ClientLinks returns the download clients that an instance has enabled.
func (r *Reader) ClientLinks(arr *stack.Arr) ([]media.ClientLink, error) {
	return readArr(r, arr, "client links", "its download clients", arr.ClientLinks)
}

// IndexerLinks returns the indexers of an instance that manages titles.
func (r *Reader) IndexerLinks(arr *stack.Arr) ([]media.IndexerLink, error) {
	return readArr(r, arr, "indexer links", "its indexers", arr.IndexerLinks)
}

// UsesHardlinks reports whether an instance tries to link a seeding download's files rather than copy them.
func (r *Reader) UsesHardlinks(arr *stack.Arr) (bool, error) {
	return readArr(r, arr, "hardlinks", "whether it uses hardlinks", arr.UsesHardlinks)
}

// SyncTargets returns the apps that an indexer manager knows.
func (r *Reader) SyncTargets(arr *stack.Arr) ([]media.AppLink, error) {
	return readArr(r, arr, "sync targets", "which apps it syncs to", arr.AppLinks)
}

// Indexers returns an indexer manager's own.
func (r *Reader) Indexers(arr *stack.Arr) ([]media.Indexer, error) {
	return readArr(r, arr, "indexers", "which indexers are failing", arr.Indexers)
}

// Backoffs returns the indexers that an indexer manager is leaving alone.
func (r *Reader) Backoffs(arr *stack.Arr) ([]media.Backoff, error) {
	return readArr(r, arr, "backoffs", "which indexers are failing", arr.Backoffs)
}

// containers returns those that bosun may see. If they cannot be read, what is noted as unknown.
func (r *Reader) containers(engine stack.Member[media.ContainerEngine], what string) ([]media.Container, error) {
	return readOnce(r, key{fact: "containers", instance: engine.Name}, what, func(ctx context.Context) ([]media.Container, error) {
		return r.stack.VisibleContainers(ctx, engine.Client)
	})
}
