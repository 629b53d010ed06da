// Package control is the tools about bosun itself: the groups stack, services and connections.
package control

import (
	"bosun/internal/activity"
	"bosun/internal/approval"
	"bosun/internal/config"
	"bosun/internal/kit"
	"bosun/internal/policy"
	"bosun/internal/tool"
)

// Plane is what the tools work on.
type Plane struct {
	Activity *activity.Log
	Queue    *approval.Queue
	Policies *policy.Policies
	Launcher kit.Launcher
	Version  string
	// Save writes settings and puts them in force.
	Save func(...config.Change) error
}

// Tools returns the tools. They need no app, so they are the catalog before set-up.
func Tools(p Plane) []*tool.Tool {
	return []*tool.Tool{p.statusTool(), p.activityTool(), p.kitTool(), servicesQueryTool(), p.servicesChangeTool(), p.connectionsTool()}
}
