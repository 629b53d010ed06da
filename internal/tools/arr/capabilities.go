package arr

import (
	"context"
	"path"
	"reflect"
	"slices"
	"strings"

	"bosun/internal/apps/servarr"
	"bosun/internal/catalog"
	"bosun/internal/catalog/jsontree"
	"bosun/internal/fault"
	"bosun/internal/gate"
)

type capabilities struct {
	State              string       `json:"state"`
	APIVersion         string       `json:"apiVersion"`
	MinimumVersion     string       `json:"minimumVersion"`
	Version            string       `json:"version,omitzero"`
	ReadOnly           bool         `json:"readOnly,omitzero"`
	Supported          []capability `json:"supportedOperations"`
	UnsupportedCount   int          `json:"unsupportedOperationCount"`
	UnimplementedCount int          `json:"unimplementedOperationCount"`
	// These are in mcp-arr's interface and stay empty: every operation is implemented, and works on the minimum version.
	Unsupported []struct {
		capability
		RequiredVersion string `json:"requiredVersion"`
	} `json:"unsupportedOperations" detail:"full"`
	Unimplemented []capability `json:"unimplementedOperations" detail:"full"`
}

type capability struct {
	Tool       string `json:"tool"`
	Variant    string `json:"variant,omitzero"`
	SideEffect string `json:"sideEffect"`
}

func capabilitiesTool() *catalog.Tool {
	spec := catalog.Spec{Apps: allApps, Data: []reflect.Type{reflect.TypeFor[capabilities]()}}
	return &catalog.Tool{
		Name: "arr_capabilities",
		Doc:  "List the Sonarr, Radarr and Prowlarr instances (names for instance, such as radarr-4k), whether each is reachable, and the operations it offers.",
		Operations: []*catalog.Operation{catalog.Read(spec, func(ctx context.Context, c *catalog.Call, in *scopeArgs) (catalog.Result, error) {
			all, err := tasks(c, in.selection())
			if err != nil {
				return nil, err
			}
			for _, t := range all {
				if t.refusal != nil { // Here it is the answer, not a failure.
					t.warn("%v", t.refusal)
					t.refusal = nil
				}
			}
			return newEnvelope(inParallel(all, func(t *task) (any, error) {
				return trim(t.capabilities(ctx), jsontree.ShapeOf(spec.Data...), in.Detail, nil)
			})...), nil
		})},
	}
}

func (t *task) capabilities(ctx context.Context) capabilities {
	app, _ := t.Stack.Settings.Apps.Of(t.app)
	c := capabilities{State: statusUnconfigured, APIVersion: path.Base(app.APIPath), MinimumVersion: app.MinimumVersion}
	if t.arr == nil {
		return c
	}
	var err error
	if c.Version, err = t.arr.Check(ctx, 0); err != nil {
		if c.State = statusUnavailable; fault.Is(err, fault.Unsupported) {
			c.State = statusUnsupported
		}
		t.warn("%s: %v", fault.From(err).Code, fault.From(err))
		return c
	}
	if servarr.Older(c.Version, c.MinimumVersion) {
		t.warn("This version is older than bosun supports, and is used only because the settings allow it.")
	}
	c.State, c.ReadOnly = "available", t.arr.ReadOnly
	for _, offered := range t.Offer() {
		if !strings.HasPrefix(offered.Name, "arr_") || offered.Tool == t.Tool || offered.Changes() && t.arr.ReadOnly {
			continue
		}
		for _, op := range offered.Operations {
			if slices.Contains(op.Apps, t.app) {
				c.Supported = append(c.Supported, capability{offered.Name, op.Name, sideEffect(offered.Name, op)})
			}
		}
	}
	return c
}

// sideEffect is mcp-arr's classification, which clients rely on. bosun's own
// is stricter: it also asks before blocklisting.
func sideEffect(toolName string, op *catalog.Operation) string {
	switch {
	case toolName == "arr_release_search":
		return "external"
	case op.Risk == gate.Read || op.Name == "route_to_manual_import":
		return "read"
	case toolName == "arr_search_start" || toolName == "arr_release_grab" || op.Name == "force_pending_grab":
		return "start_job"
	case op.Risk == gate.Destructive && op.Name != "blocklist_pending" && op.Name != "mark_history_failed":
		return "destructive"
	}
	return "mutate"
}
