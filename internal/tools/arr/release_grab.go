package arr

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type grabArgs struct {
	Releases []string `json:"releases" arg:"required ref=rel"`
	onInstance
}

type grabData struct {
	Stage     string    `json:"stage"`
	Requested *int      `json:"requested,omitzero"`
	Accepted  *int      `json:"accepted,omitzero"`
	Releases  []grabRow `json:"releases"`
}

type grabRow struct {
	releaseHead
	Outcome string `json:"outcome,omitzero"`
}

func releaseGrabTool() *catalog.Tool {
	spec := catalog.Spec{Apps: allApps, Risk: gate.Write, Data: []reflect.Type{reflect.TypeFor[grabData]()}}
	return &catalog.Tool{
		Name: "arr_release_grab", Group: "releases", OpenWorld: true,
		Doc:        "Download releases found by arr_release_search.",
		Operations: []*catalog.Operation{change(spec, prepareGrab)},
	}
}

// releaseSubject lets removing a download end the receipt of the grab that began it.
func releaseSubject(name string) string { return "release " + name }

func prepareGrab(_ context.Context, d *draft, in *grabArgs) error {
	var rows []grabRow
	for _, token := range in.Releases {
		r := d.held[token].detail.(media.Release)
		rows = append(rows, grabRow{releaseHead: releaseHead{token, d.app, r.Name, r.Indexer, r.Protocol}})
		// The key is recorded, so it holds a digest of the guid.
		step := d.step(releaseSubject(r.Name), fmt.Sprintf("grab %d %s", r.Indexer.ID, gate.Digest(r.GUID)), token)
		step.Additive = true
		d.Depend("release/"+gate.Digest(r.GUID), r.Name, r.Indexer.ID)
		d.effect(step, gate.Consequential, "Download %q (%s, %s) from %q.", r.Name, media.Size(r.Size), r.Protocol, r.Indexer.Name)
		if len(r.Rejections) > 0 {
			step.Warnings = append(step.Warnings, fmt.Sprintf("%s would not choose this release: %q", d.arr.Name, reasonsOf(r.Rejections)))
		}
		d.send(step, func(ctx context.Context) error { return d.arr.Grab(ctx, r.GUID, r.Indexer.ID) })
	}
	if d.arr.App.Can(media.ManagesIndexers) {
		d.warn("Prowlarr uses its own download client, so Sonarr and Radarr may not import this.")
	}
	d.data = func(o *gate.Outcome) any {
		if o.Plan != "" {
			return grabData{Stage: "planned", Releases: rows}
		}
		accepted := 0
		for i, result := range o.Results {
			if rows[i].Outcome = "failed"; result.State == gate.Succeeded {
				rows[i].Outcome = "accepted"
				accepted++
			}
		}
		return grabData{"applied", new(len(rows)), &accepted, rows}
	}
	return nil
}

func reasonsOf(rejections []media.Rejection) string {
	return strings.Join(lists.Map(rejections, func(r media.Rejection) string { return r.Reason }), "; ")
}
