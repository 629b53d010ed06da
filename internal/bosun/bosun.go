// Package bosun wires settings, apps, tools and the gate into the one catalog
// that every front door enters.
package bosun

import (
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"bosun/internal/backup"
	"bosun/internal/catalog"
	"bosun/internal/cli/kit"
	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/gate/approval"
	"bosun/internal/gate/binding"
	"bosun/internal/gate/connections"
	"bosun/internal/redact"
	"bosun/internal/routine"
	"bosun/internal/routine/schedule"
	"bosun/internal/stack"
	"bosun/internal/store"
	"bosun/internal/tools/admin"
	"bosun/internal/tools/apps"
	"bosun/internal/tools/arr"
	"bosun/internal/tools/containers"
	"bosun/internal/tools/downloads"
	"bosun/internal/tools/guide"
	"bosun/internal/tools/household"
	"bosun/internal/tools/mediatools"
	"bosun/internal/tools/requests"
	"bosun/internal/tools/seerr"
	"bosun/internal/tools/servers"
)

// Options are what a process decides for itself.
type Options struct {
	Settings *config.Settings
	// Now defaults to time.Now.
	Now func() time.Time
	// Sleep waits between two looks at the effect of a change. It defaults to time.Sleep.
	Sleep func(time.Duration)
	// Log receives redacted log lines.
	Log io.Writer
	// Ephemeral keeps the database in memory, as the demo does.
	Ephemeral bool
	// Launcher is how a host starts this bosun.
	Launcher kit.Launcher
	Version  string
}

// Core is one running bosun.
type Core struct {
	Catalog *catalog.Catalog
	// Prompts holds the questions that wait for a form or a terminal, and Queue those that are parked.
	Prompts     *gate.Prompts
	Queue       *approval.Queue
	Store       *store.Store
	Activity    *activity.Log
	Connections *connections.Registry
	Bindings    *binding.Registry
	Backups     *backup.Service
	Log         *slog.Logger
	Now         func() time.Time
	Launcher    kit.Launcher
	Version     string

	// Scheduler runs only under `bosun serve`.
	Scheduler *schedule.Scheduler
	Routines  *routine.Routines

	// swapping is held while the settings are replaced.
	swapping sync.Mutex
	mistake  atomic.Pointer[string]
}

// New does no network or database work.
func New(options Options) *Core {
	c := &Core{Now: options.Now, Store: store.In(options.Settings.Home), Launcher: options.Launcher, Version: options.Version}
	if c.Now == nil {
		c.Now = time.Now
	}
	if options.Ephemeral {
		c.Store = store.InMemory()
	}
	current := func() *redact.Redactor { return c.Catalog.Redactor() }
	c.Log = slog.New(slog.NewTextHandler(redact.Writer{To: options.Log, Current: current}, nil))
	c.Prompts = gate.NewPrompts(c.Now)
	c.Activity = &activity.Log{Store: c.Store, Now: c.Now, Redactor: current, Warn: c.Log}
	c.Queue = &approval.Queue{Store: c.Store, Now: c.Now, Redactor: current, Recorder: c.Activity}
	c.Connections = &connections.Registry{Store: c.Store, Now: c.Now}
	c.Bindings = &binding.Registry{Store: c.Store, Saved: c.savedSettings}
	c.Scheduler = &schedule.Scheduler{Store: c.Store, Now: c.Now, Zone: func() *time.Location { return c.Settings().Zone }, Log: c.Log}
	c.Routines = &routine.Routines{Store: c.Store, Connections: c.Connections, Scheduler: c.Scheduler, Recorder: c.Activity, Now: c.Now}
	c.Scheduler.Register(c.Routines.Jobs)
	changes := gate.New(c.Activity, c.Now)
	changes.Home = c.Store.Home()
	changes.StillAllowed = c.stillAllowed
	changes.Queue = c.Queue
	if options.Sleep != nil {
		changes.Sleep = options.Sleep
	}
	c.Backups = &backup.Service{
		Store: c.Store, Gate: changes, Log: c.Activity, Reload: c.Reload, Now: c.Now, Version: c.Version,
		Stack: func() *stack.Stack { return c.Catalog.Stack() },
	}
	c.Scheduler.Register(c.Backups.Scheduled)
	c.Catalog = catalog.NewCatalog(c.tools(), stack.New(options.Settings, c.Now), changes, c.Now)
	c.Catalog.Referrals = guide.Referrals
	c.Catalog.Journal = c.Activity
	c.Catalog.Deletions = c.Activity
	c.Catalog.Bindings = c.Bindings
	c.Routines.Catalog = c.Catalog
	return c
}

// Owner is the caller for what a person does at the terminal or in the dashboard. It is asked nothing more.
func Owner(name string) gate.Caller {
	return gate.Caller{Name: name, Profile: gate.Unrestricted, ByOwner: true}
}

// tools lists every tool in the order that hosts show them.
func (c *Core) tools() []*catalog.Tool {
	return slices.Concat(
		mediatools.Tools(),
		household.Tools(),
		arr.Tools(c.Now),
		seerr.Tools(),
		requests.Tools(),
		servers.Tools(),
		downloads.Tools(),
		apps.Tools(),
		containers.Tools(),
		admin.BackupTools(admin.Backups{Service: c.Backups, SchedulerRunning: c.Scheduler.Running, Patience: admin.BackupPatience}),
		admin.UndoTools(c.Activity),
		admin.AutomationTools(c.Routines),
		admin.Tools(admin.Plane{
			Store: c.Store, Activity: c.Activity, Queue: c.Queue, Connections: c.Connections, Bindings: c.Bindings,
			Launcher: c.Launcher, Version: c.Version, Save: c.Save,
		}),
	)
}

// Close releases connections and files.
func (c *Core) Close() {
	c.Backups.Close()
	c.Catalog.Stack().Close()
	c.Activity.Close()
	c.Store.Close()
}
