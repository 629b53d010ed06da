// Package arr is the 14 arr_* tools for Sonarr, Radarr and Prowlarr. They keep
// the interface of mcp-arr 0.3.0: its arguments, enums, envelope and codes.
package arr

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"bosun/internal/apps/servarr"
	"bosun/internal/catalog"
	"bosun/internal/catalog/jsontree"
)

var (
	allApps      = []string{servarr.Sonarr, servarr.Radarr, servarr.Prowlarr}
	managers     = []string{servarr.Sonarr, servarr.Radarr}
	sonarrOnly   = []string{servarr.Sonarr}
	radarrOnly   = []string{servarr.Radarr}
	prowlarrOnly = []string{servarr.Prowlarr}
)

var explicitMode = catalog.Modes{Plan: "plan", Apply: "apply", Doc: "plan previews; apply acts", Required: true}

// Tools returns the tools, sharing one set of jobs.
func Tools(now func() time.Time) []*catalog.Tool {
	jobs := newJobs(now)
	tools := []*catalog.Tool{
		capabilitiesTool(), libraryQueryTool(), activityQueryTool(), releaseSearchTool(), importInspectTool(),
		configObserveTool(), jobGetTool(), searchStartTool(jobs), releaseGrabTool(), queueResolveTool(),
		activityChangeTool(), importExecuteTool(jobs), libraryChangeTool(jobs), jobCancelTool(),
	}
	for _, t := range tools {
		t.Needs, t.Output, t.Fail, t.Modes = allApps, outputSchema, refused, &explicitMode
		if t.Group == "" {
			t.Group = "arr"
		}
	}
	return tools
}

// outputSchema declares the envelope and lists the payload's paths, read from the result types.
// They are merged over the operations, which mostly repeat each other, to keep the tool list small.
func outputSchema(offered []*catalog.Operation) *catalog.Schema {
	var payloads []reflect.Type
	for _, op := range offered {
		payloads = append(payloads, op.Data...)
	}
	description := ""
	if paths := jsontree.ShapeOf(payloads...).String(); strings.Contains(paths, "*") {
		description = fmt.Sprintf("Paths in data (* needs detail full). %s", paths)
	} else if paths != "" {
		description = "Paths in data. " + paths
	}
	list := func(of *catalog.Schema) *catalog.Schema { return &catalog.Schema{Type: "array", Items: of} }
	outcome := &catalog.Schema{Type: "object", Properties: catalog.Properties{{Name: "data", Schema: &catalog.Schema{Type: "object"}}}}
	return &catalog.Schema{Type: "object", Description: description, Properties: catalog.Properties{
		{Name: "status", Schema: &catalog.Schema{Type: "string"}},
		{Name: "applications", Schema: list(outcome)},
		{Name: "warnings", Schema: list(&catalog.Schema{Type: "string"})},
		{Name: "errors", Schema: list(&catalog.Schema{Type: "object"})},
	}}
}
