package arr

import (
	"context"
	"reflect"

	"bosun/internal/catalog"
	"bosun/internal/gate"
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

func prepareGrab(_ context.Context, d *draft, in *grabArgs) error {
	var rows []grabRow
	var steps []*gate.Step
	for _, token := range in.Releases {
		h := d.held[token]
		release := h.detail.(media.Release)

		step := d.planner.Grab(d.arr, release, h.titleID)
		step.References = []string{token}
		steps = append(steps, step)

		head := releaseHead{Reference: token, Application: d.app, Title: release.Name, Indexer: release.Indexer, Protocol: release.Protocol}
		rows = append(rows, grabRow{releaseHead: head})
	}

	d.data = func(o *gate.Outcome) any {
		if o.Plan != "" {
			return grabData{Stage: "planned", Releases: rows}
		}

		accepted := 0
		for i, step := range steps {
			switch o.StateOf(step) {
			case gate.Succeeded:
				rows[i].Outcome = "accepted"
				accepted++
			case gate.Unknown:
				// Neither word would be true. Its item has the error.
			default:
				rows[i].Outcome = "failed"
			}
		}
		return grabData{Stage: "applied", Requested: new(len(rows)), Accepted: &accepted, Releases: rows}
	}
	return nil
}
