// Package seerr is the six seerr_* tools: search, confirm the title, see
// routing, request and track. They talk to Seerr alone, which decides
// permissions, quotas and routing.
package seerr

import (
	"context"

	"bosun/internal/apps/seerr"
	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
)

// Tools returns the tools in the order that a request takes.
func Tools() []*catalog.Tool {
	tools := []*catalog.Tool{
		{
			Name: "seerr_search_media", Operations: reads(search),
			Doc: "Search Seerr for a movie or show by name: gives its tmdbId and whether it is available or requested. The first step to a request: seerr_request_media takes that tmdbId.",
		},
		{
			Name: "seerr_get_media", Operations: reads(getMedia),
			Doc: "One title in Seerr, to confirm it before requesting: availability, latest request, a show's seasons.",
		},
		{
			Name: "seerr_service_options", Operations: reads(serviceOptions),
			Doc: "What Seerr allows (4K, partial requests, specials) and the servers and quality profiles that it routes to.",
		},
		{
			Name:       "seerr_request_media",
			Doc:        "Ask Seerr to download a movie or seasons of a show. Leave out serverId, profileId, rootFolder and languageProfileId unless the user wants other routing.",
			Modes:      &catalog.Modes{Plan: "preview", Apply: "request", Doc: "preview (default) files nothing; request asks the user, then files it", NoPlans: true},
			Operations: []*catalog.Operation{catalog.Change(catalog.Spec{Name: "request", Apps: apps, Risk: gate.Write, AlwaysAsks: true}, proposeRequest)},
		},
		{
			Name: "seerr_request_status", Operations: []*catalog.Operation{catalog.Read(catalog.Spec{Apps: apps}, requestStatus)},
			Doc:      "Where one Seerr request stands, and what happens next.",
			Resource: &catalog.Resource{Name: "seerr-request", Template: "seerr://request/{requestId}", Doc: "Where one Seerr request stands"},
		},
		{
			Name: "seerr_list_requests", Operations: reads(listRequests),
			Doc: "List Seerr requests: who asked for what, and its state.",
		},
	}
	for _, t := range tools {
		t.Group, t.Needs, t.OpenWorld, t.Fail = "seerr", apps, true, failure
	}
	return tools
}

var apps = []string{seerr.App.Name}

// server returns the unnamed or first Seerr, acting as the caller's user.
func server(c *catalog.Call) facts.Seerr {
	return c.Facts.Seerrs()[0]
}

func reads[In, Out any](read func(context.Context, *catalog.Call, *In) (Out, error)) []*catalog.Operation {
	return []*catalog.Operation{catalog.Read(catalog.Spec{Apps: apps}, func(ctx context.Context, c *catalog.Call, in *In) (catalog.Result, error) {
		out, err := read(ctx, c, in)
		return answer{out}, err
	})}
}

// cut says that there is more than is shown.
type cut struct {
	Truncated bool `json:"truncated,omitzero"`
	Shown     int  `json:"shown,omitzero"`
	Cap       int  `json:"cap,omitzero"`
}

// unread words a read that failed while the rest of the answer stands.
func unread(what string, err error) string {
	failure := fault.From(err)
	return "Could not read " + what + " (" + reasonOf(failure) + ")."
}
