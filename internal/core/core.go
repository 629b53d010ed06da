// Package core wires settings, apps, tools and the gate into the one catalog
// that every front door enters.
package core

import (
	"io"
	"log/slog"
	"slices"
	"time"

	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/redact"
	"bosun/internal/stack"
	"bosun/internal/tool"
	"bosun/internal/tools/apps"
	"bosun/internal/tools/arr"
	"bosun/internal/tools/containers"
)

// Options are what a process decides for itself.
type Options struct {
	Settings *config.Settings
	// Now defaults to time.Now.
	Now func() time.Time
	// Log receives redacted log lines.
	Log io.Writer
}

// Core is one running bosun.
type Core struct {
	Catalog *tool.Catalog
	// Prompts holds the questions that wait for a form or a terminal.
	Prompts *gate.Prompts
	Log     *slog.Logger
	Now     func() time.Time
}

// New does no network or database work.
func New(options Options) *Core {
	c := &Core{Now: options.Now}
	if c.Now == nil {
		c.Now = time.Now
	}
	current := func() *redact.Redactor { return c.Catalog.Redactor() }
	c.Log = slog.New(slog.NewTextHandler(redact.Writer{To: options.Log, Current: current}, nil))
	c.Prompts = gate.NewPrompts(c.Now)
	guard := gate.New(gate.LogRecorder{Log: c.Log.Handler()}, c.Now)
	c.Catalog = tool.NewCatalog(c.tools(), stack.New(options.Settings, c.Now), guard, c.Now)
	return c
}

// tools lists every tool in the order that hosts show them.
func (c *Core) tools() []*tool.Tool {
	return slices.Concat(
		arr.Tools(c.Now),
		apps.Tools(),
		containers.Tools(),
	)
}

// Close releases connections and files.
func (c *Core) Close() { c.Catalog.Stack().Close() }
