// Package apps is apps_read and apps_run: named operations on the apps that
// have no tools of their own. The operations stay out of the schemas, so the
// tool list is the same size however many apps are on.
//
// An app is one file that lists its operations, made with read and change,
// and one line in operations.
package apps

import (
	"slices"
	"strings"

	"bosun/internal/apps"
	"bosun/internal/catalog"
	"bosun/internal/lists"
	"bosun/internal/tools/servers"
)

const (
	readTool = "apps_read"
	runTool  = "apps_run"
)

// operations lists every app's, in the order that they are described.
func operations() []*catalog.Operation {
	return slices.Concat(
		// Media servers and their companions.
		servers.OtherOperations(),
		tautulliOperations(),
		tracearrOperations(),
		maintainerrOperations(),

		// Music and subtitles.
		lidarrOperations(),
		bazarrOperations(),

		// Photos, games and books.
		immichOperations(),
		rommOperations(),
		bookOrbitOperations(),
	)
}

// selection is the fixed arguments of both tools.
type selection struct {
	App       string         `json:"app" arg:"len=64"`
	Operation string         `json:"operation" arg:"len=64" doc:"as apps_read lists it for the app"`
	Arguments map[string]any `json:"arguments" doc:"the operation's own"`
	Instance  string         `json:"instance" arg:"len=64" doc:"if the app has several"`
}

// Tools returns the group's two tools.
func Tools() []*catalog.Tool {
	all := operations()
	names := appsOf(all)
	reads := slices.DeleteFunc(slices.Clone(all), (*catalog.Operation).Changes)
	changes := slices.DeleteFunc(all, func(op *catalog.Operation) bool { return !op.Changes() })
	fixed := catalog.ArgumentsOf[selection]()
	return []*catalog.Tool{
		{
			Name: readTool, Group: "apps", Needs: names,
			Doc: "Read from " + strings.Join(lists.Map(names, withSubject), ", ") + " by named operation. " +
				"Call with only app first: that lists its operations and their arguments, apps_run's too. With nothing, it lists the apps that are on.",
			Dispatch:   &catalog.Dispatch{Arguments: slices.Concat(fixed, catalog.ArgumentsOf[catalog.Paging]()), Route: route},
			Operations: append(reads, catalog.Read(catalog.Spec{Name: describing, Doc: "lists the operations; the default"}, describe)),
		},
		{
			Name: runTool, Group: "apps", OpenWorld: true,
			Doc:        "Change something in one of apps_read's apps by named operation: add, search, scan and the like. apps_read with only app lists the operations and their arguments.",
			Dispatch:   &catalog.Dispatch{Arguments: fixed, Route: route},
			Operations: changes,
		},
	}
}

// split parts "app.operation".
func split(op *catalog.Operation) (app, name string) {
	app, name, _ = strings.Cut(op.Name, ".")
	return app, name
}

func appsOf(operations []*catalog.Operation) (apps []string) {
	for _, op := range operations {
		app, _ := split(op)
		apps = lists.AppendNew(apps, app)
	}
	return apps
}

func toolOf(op *catalog.Operation) string {
	if op.Changes() {
		return runTool
	}
	return readTool
}

// withSubject is for a model that does not know an app by its name.
func withSubject(name string) string {
	app, _ := apps.All.Of(name)

	return name + " (" + app.Subject + ")"
}
