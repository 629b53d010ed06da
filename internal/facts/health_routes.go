package facts

import (
	"context"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/judge/health"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// requestRouter is an app that hands requests to those that manage titles.
type requestRouter interface {
	Routes(ctx context.Context, app string) ([]media.RequestRoute, error)
	Options(ctx context.Context, service media.RequestService, withPaths bool) (media.RequestOptions, error)
}

// readRoutings keeps what it could read, even if it fails.
func (c *checker) readRoutings(router requestRouter) error {
	managers := c.reader.stack.Settings.Apps.With(media.ManagesTitles)
	parts := stack.Gather(managers, func(app config.App) ([]media.RequestRoute, error) {
		return router.Routes(c.reader.ctx, app.Name)
	})

	var failure error
	for _, part := range parts {
		if part.Err != nil {
			failure = part.Err
			continue
		}

		routes, err := c.readRoutes(router, part.Value)
		if err != nil {
			failure = err
		}
		c.facts.Routings = append(c.facts.Routings, health.Routing{App: healthApp(part.From), Routes: routes})
	}

	return failure
}

// readRoutes adds what each server offers. It returns them all, even if it fails.
func (c *checker) readRoutes(router requestRouter, servers []media.RequestRoute) ([]health.Route, error) {
	parts := stack.Gather(servers, func(server media.RequestRoute) (media.RequestOptions, error) {
		if !server.Reachable {
			return media.RequestOptions{}, nil
		}
		return router.Options(c.reader.ctx, server.RequestService, true)
	})

	var routes []health.Route
	var failure error
	for _, part := range parts {
		route := health.Route{Server: part.From}
		if part.Err != nil {
			failure = fault.New(part.Err.Code, "Its server %s was not read. %s", part.From.Name, part.Err.Message).Fix("%s", part.Err.Remedy)
		} else if part.From.Reachable {
			route.Options = diagnose.Known(part.Value)
		}
		routes = append(routes, route)
	}

	return routes, failure
}
