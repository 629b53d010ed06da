package health

import (
	"context"
	"slices"
	"sync"

	"bosun/internal/apps/servarr"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// The capabilities that are looked for, beside those of package media.
type (
	selfChecker interface {
		Health(context.Context) ([]media.Health, error)
	}
	requestRouter interface {
		Routes(ctx context.Context, kind string) ([]media.RequestRoute, error)
		Options(ctx context.Context, service media.RequestService, withPaths bool) (media.RequestOptions, error)
	}
)

// survey reads one instance, and keeps account of what it could and could not check.
type survey struct {
	*facts
	ctx    context.Context
	checks sync.WaitGroup

	mu        sync.Mutex
	checked   []string
	unchecked []catalog.Problem
}

// examine reads everything about one instance. Each check writes fields of its own.
func examine(ctx context.Context, apps *stack.Stack, member stack.Member[stack.Adapter]) *survey {
	s := &survey{facts: &facts{Instance: member.Instance}, ctx: ctx}
	if s.down = s.try(func() (err error) {
		s.version, err = member.Client.Check(ctx, 0)
		return err
	}); s.down != nil {
		s.skip(fault.New(s.down.Code, "Nothing more of it, or of its links to other apps, could be checked.").Fix("See its finding."))
		return s
	}
	if app, ok := member.Client.(selfChecker); ok {
		s.check("warnings", func() (err error) {
			s.warnings, err = app.Health(ctx)
			return err
		})
	}
	switch app := member.Client.(type) {
	case *servarr.Client:
		if member.App.Name == servarr.Prowlarr {
			s.prowlarr(app)
		} else {
			s.manager(app)
		}
	case requestRouter:
		s.check("routing", func() error { return s.readRoutes(app) })
	case media.DownloadClient:
		s.check("connection and space", func() error { return into(ctx, &s.status, app.ClientStatus) })
	case media.ContainerEngine:
		s.check("containers", func() (err error) {
			if s.containers, err = apps.VisibleContainers(ctx, app); err == nil {
				s.missing = apps.MissingContainers(s.containers)
			}
			return err
		})
	}
	s.checks.Wait()
	slices.Sort(s.checked)
	return s
}

// check runs one check beside the others.
func (s *survey) check(name string, read func() error) {
	s.checks.Go(func() {
		if failure := s.try(read); failure != nil {
			s.skip(fault.New(failure.Code, "Not checked: %s. %s", name, failure.Message).Fix("%s", failure.Remedy))
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.checked = append(s.checked, name)
	})
}

func (s *survey) skip(why *fault.Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unchecked = append(s.unchecked, *catalog.ProblemOf(s.Name, why))
}

// try tells the health check's own time limit from the instance's, which a person can raise.
func (s *survey) try(read func() error) *fault.Error {
	failure := fault.From(fault.Guard(read))
	if failure != nil && failure.Code == fault.Timeout && s.ctx.Err() != nil {
		return fault.New(fault.Timeout, "%s did not answer in the time that a health check allows.", s.Name).
			Fix("See whether it is overloaded or waits on a disk or network share, and restart it if it hangs.")
	}
	return failure
}

func into[T any](ctx context.Context, fact *diagnose.Read[T], read func(context.Context) (T, error)) error {
	value, err := read(ctx)
	if err == nil {
		*fact = diagnose.Known(value)
	}
	return err
}

func (s *survey) prowlarr(app *servarr.Client) {
	s.check("sync to apps", func() error { return into(s.ctx, &s.apps, app.AppLinks) })
	s.check("indexers", func() (err error) {
		if err = into(s.ctx, &s.sources, app.Indexers); err == nil {
			s.backoffs, err = app.Backoffs(s.ctx)
		}
		return err
	})
}

func (s *survey) readRoutes(app requestRouter) (err error) {
	s.routes = map[string][]route{}
	for _, kind := range stack.Gather([]string{servarr.Sonarr, servarr.Radarr}, func(kind string) ([]media.RequestRoute, error) {
		return app.Routes(s.ctx, kind)
	}) {
		if kind.Err != nil {
			err = kind.Err
			continue
		}
		s.routes[kind.From] = []route{}
		for _, part := range stack.Gather(kind.Value, func(r media.RequestRoute) (options diagnose.Read[media.RequestOptions], err error) {
			if r.Reachable {
				err = into(s.ctx, &options, func(ctx context.Context) (media.RequestOptions, error) {
					return app.Options(ctx, r.RequestService, true)
				})
			}
			return options, err
		}) {
			s.routes[kind.From] = append(s.routes[kind.From], route{part.From, part.Value})
			if part.Err != nil {
				err = fault.New(part.Err.Code, "Its server %s was not read. %s", part.From.Name, part.Err.Message).Fix("%s", part.Err.Remedy)
			}
		}
	}
	return err
}
