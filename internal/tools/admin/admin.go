// Package admin is the tools about bosun itself: its status, settings, connections, routines and backups.
package admin

import (
	"bosun/internal/catalog"
	"bosun/internal/cli/kit"
	"bosun/internal/config"
	"bosun/internal/gate/activity"
	"bosun/internal/gate/approval"
	"bosun/internal/gate/binding"
	"bosun/internal/gate/connections"
	"bosun/internal/store"
)

// Plane is what the tools work on.
type Plane struct {
	Store       *store.Store
	Activity    *activity.Log
	Queue       *approval.Queue
	Connections *connections.Registry
	Bindings    *binding.Registry
	Launcher    kit.Launcher
	Version     string
	// Save writes settings and puts them in force.
	Save func(...config.Change) error
}

// Tools returns the tools. They need no app, so they are the catalog before set-up.
func Tools(p Plane) []*catalog.Tool {
	return []*catalog.Tool{p.statusTool(), p.activityTool(), p.kitTool(), servicesQueryTool(), p.servicesChangeTool(), p.connectionsTool(), p.healthTool()}
}
