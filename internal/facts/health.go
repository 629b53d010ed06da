package facts

import (
	"context"
	"slices"
	"strings"
	"sync"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/judge/health"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Checkup is what was read of one instance's health.
type Checkup struct {
	Facts *health.Instance
	// Checked names the checks that were made, and Unchecked says why others were not. Both are sorted.
	Checked   []string
	Unchecked []*fault.Error
}

// selfChecker is an app that keeps a list of its own warnings.
type selfChecker interface {
	Health(context.Context) ([]media.Health, error)
}

// subtitleFinder is an app that asks providers for subtitles.
type subtitleFinder interface {
	Providers(context.Context) ([]media.SubtitleProvider, error)
}

// Checkups reads the health of every instance, all at once.
func (r *Reader) Checkups() []Checkup {
	return joinOnce(r, key{fact: "checkups"}, func() []Checkup {
		parts := stack.Gather(r.stack.Members, func(member stack.Member[stack.Adapter]) (Checkup, error) {
			return r.checkup(member), nil
		})

		var checkups []Checkup
		for _, part := range parts {
			checkup := part.Value
			if part.Err != nil {
				checkup.Facts = &health.Instance{Name: part.From.Name, App: healthApp(part.From.App), Down: part.Err}
			}
			checkups = append(checkups, checkup)
		}

		return checkups
	})
}

func healthApp(app config.App) health.App {
	return health.App{Name: app.Name, Title: app.Title, Subject: app.Subject, Capabilities: app.Capabilities}
}

// checker runs the checks of one instance. Each writes fields of its own in facts.
type checker struct {
	reader  *Reader
	facts   *health.Instance
	running sync.WaitGroup

	mu        sync.Mutex
	checked   []string
	unchecked []*fault.Error
}

func (r *Reader) checkup(member stack.Member[stack.Adapter]) Checkup {
	facts := &health.Instance{Name: member.Name, App: healthApp(member.App)}
	c := &checker{reader: r, facts: facts}

	// The app is asked anew, and a version that is too old is kept beside its failure.
	facts.Down = c.try(func() (err error) {
		facts.Version, err = member.Client.Check(r.ctx, 0)
		return err
	})
	if facts.Down != nil {
		skipped := fault.New(facts.Down.Code, "Nothing more of it, or of its links to other apps, could be checked.").Fix("See its finding.")
		return Checkup{Facts: facts, Unchecked: []*fault.Error{skipped}}
	}

	c.startChecks(member)
	c.running.Wait()

	slices.Sort(c.checked)
	slices.SortFunc(c.unchecked, func(a, b *fault.Error) int { return strings.Compare(a.Message, b.Message) })

	return Checkup{Facts: facts, Checked: c.checked, Unchecked: c.unchecked}
}

// startChecks starts one for each thing that the app can do.
func (c *checker) startChecks(member stack.Member[stack.Adapter]) {
	r := c.reader
	arr := r.stack.Arr(member.Name)

	if arr != nil {
		c.start("warnings", into(&c.facts.Warnings, r.Health, arr))
	} else if app, ok := member.Client.(selfChecker); ok {
		c.start("warnings", into(&c.facts.Warnings, app.Health, r.ctx))
	}

	if arr != nil && arr.App.Can(media.ManagesTitles) {
		c.startManagerChecks(arr)
	}

	if arr != nil && arr.App.Can(media.ManagesIndexers) {
		c.start("sync to apps", intoKnown(&c.facts.SyncTargets, r.SyncTargets, arr))
		c.start("indexers", func() error { return c.readIndexers(arr) })
	}

	if router, ok := member.Client.(requestRouter); ok {
		c.start("routing", func() error { return c.readRoutings(router) })
	}

	if app, ok := member.Client.(subtitleFinder); ok {
		c.start("providers", intoKnown(&c.facts.SubtitleProviders, app.Providers, r.ctx))
	}

	if member.App.Can(media.Downloads) {
		c.start("connection and space", intoKnown(&c.facts.Status, r.ClientStatus, r.DownloadClient(member.Name)))
	}

	if client, ok := member.Client.(media.ContainerEngine); ok {
		engine := stack.Member[media.ContainerEngine]{Instance: member.Instance, Client: client}
		c.start("containers", func() error { return c.readContainers(engine) })
	}
}

// start runs one check beside the others.
func (c *checker) start(name string, read func() error) {
	c.running.Go(func() {
		failure := c.try(read)

		c.mu.Lock()
		defer c.mu.Unlock()

		if failure != nil {
			skipped := fault.New(failure.Code, "Not checked: %s. %s", name, failure.Message).Fix("%s", failure.Remedy)
			c.unchecked = append(c.unchecked, skipped)
			return
		}
		c.checked = append(c.checked, name)
	})
}

// try tells the health check's own time limit from the instance's, which a person can raise.
func (c *checker) try(read func() error) *fault.Error {
	failure := fault.From(fault.Guard(read))
	if failure != nil && failure.Code == fault.Timeout && c.reader.ctx.Err() != nil {
		return fault.New(fault.Timeout, "%s did not answer in the time that a health check allows.", c.facts.Name).
			Fix("See whether it is overloaded or waits on a disk or network share, and restart it if it hangs.")
	}

	return failure
}

// intoKnown is into for a fact that stays unknown if it cannot be read.
func intoKnown[S, T any](target *diagnose.Read[T], read func(S) (T, error), source S) func() error {
	return func() error {
		value, err := read(source)
		if err == nil {
			*target = diagnose.Known(value)
		}

		return err
	}
}

func (c *checker) readIndexers(arr *stack.Arr) error {
	sources, err := c.reader.Indexers(arr)
	if err != nil {
		return err
	}
	c.facts.Sources = diagnose.Known(sources)

	c.facts.Backoffs, err = c.reader.Backoffs(arr)

	return err
}

func (c *checker) readContainers(engine stack.Member[media.ContainerEngine]) error {
	containers, err := c.reader.containers(engine, "its containers")
	if err != nil {
		return err
	}

	c.facts.Containers = containers
	c.facts.MissingContainers = c.reader.stack.MissingContainers(containers)

	return nil
}
