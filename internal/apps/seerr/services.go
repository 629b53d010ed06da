package seerr

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"golang.org/x/sync/errgroup"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// The kinds of service.
const (
	Radarr = "radarr"
	Sonarr = "sonarr"
)

// ServiceFor returns the kind of service that takes a type of title.
func ServiceFor(kind media.RequestType) string {
	if kind == media.RequestTV {
		return Sonarr
	}
	return Radarr
}

// Services lists the servers of one kind from Seerr's settings, without contacting them.
func (c *Client) Services(ctx context.Context, kind string) ([]media.RequestService, error) {
	var rows []struct {
		ID              int    `json:"id"`
		Name            string `json:"name"`
		IsDefault       bool   `json:"isDefault"`
		Is4K            bool   `json:"is4k"`
		ActiveProfileID int    `json:"activeProfileId"`
		ActiveDirectory string `json:"activeDirectory"`
	}
	if err := c.get(ctx, "service/"+kind, &rows); err != nil {
		return nil, err
	}
	services := make([]media.RequestService, len(rows))
	for i, s := range rows {
		services[i] = media.RequestService{
			Kind: kind, ID: s.ID, Name: redact.Label(s.Name), IsDefault: s.IsDefault, Is4K: s.Is4K,
			ActiveProfileID: s.ActiveProfileID, ActiveFolder: redact.Plain(s.ActiveDirectory, redact.MessageCap),
		}
	}
	return services, nil
}

// Options has Seerr ask a service for its profiles and, if wanted, its folders.
// While Radarr is down, Seerr never answers this.
func (c *Client) Options(ctx context.Context, service media.RequestService, withPaths bool) (media.RequestOptions, error) {
	var answer struct {
		Profiles []struct {
			ID   int    `json:"id"`
			Name string `json:"name"`
		} `json:"profiles"`
		RootFolders []struct {
			Path      string `json:"path"`
			FreeSpace *int64 `json:"freeSpace"`
		} `json:"rootFolders"`
	}
	if err := c.get(ctx, fmt.Sprintf("service/%s/%d", service.Kind, service.ID), &answer); err != nil {
		return media.RequestOptions{}, err
	}
	options := media.RequestOptions{Profiles: []media.Named{}}
	for _, p := range answer.Profiles {
		options.Profiles = append(options.Profiles, media.Named{ID: p.ID, Name: redact.Label(p.Name)})
	}
	if withPaths && !c.confined {
		options.Folders = []media.RequestFolder{}
		for _, f := range answer.RootFolders {
			options.Folders = append(options.Folders, media.RequestFolder{Path: redact.Plain(f.Path, redact.MessageCap), FreeSpace: f.FreeSpace})
		}
	}
	return options, nil
}

// Routes lists the servers of one kind, and whether Seerr gets an answer from each. Seerr
// caches those answers, so one that has only just gone down can still count as reachable.
func (c *Client) Routes(ctx context.Context, kind string) ([]media.RequestRoute, error) {
	services, err := c.Services(ctx, kind)
	if err != nil || len(services) == 0 {
		return nil, err
	}
	// Newer servers name the unreachable beside the request list, which spares waiting for Options to time out.
	type failing struct {
		ID int `json:"id"`
	}
	var list struct {
		ServiceErrors map[string][]failing `json:"serviceErrors"`
	}
	err = c.do(ctx, upstream.Request{Path: "request", Query: url.Values{"take": {"1"}}}, &list)
	named := err == nil && list.ServiceErrors != nil

	routes := make([]media.RequestRoute, len(services))
	var group errgroup.Group
	for i, service := range services {
		routes[i] = media.RequestRoute{RequestService: service, Reachable: !slices.Contains(list.ServiceErrors[kind], failing{service.ID})}
		if !named {
			group.Go(func() error {
				routes[i].Reachable = fault.Guard(func() error {
					_, err := c.Options(ctx, service, false)
					return err
				}) == nil
				return ctx.Err()
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return routes, nil
}
