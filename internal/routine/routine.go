// Package routine keeps saved lists of tool calls and runs them, on demand or
// on a schedule. Steps enter at the catalog, so a routine can do nothing that
// its author could not.
package routine

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/connections"
	"bosun/internal/media"
	"bosun/internal/routine/schedule"
	"bosun/internal/store"
)

// The tool that routines are logged under, and its group.
const (
	Tool             = "automations_manage"
	Group gate.Group = "automations"
)

// When a run's summary is sent.
const (
	NotifyAlways  = "always"
	NotifyTrouble = "trouble"
	NotifyNever   = "never"
)

// Step is one call of a tool.
type Step struct {
	Tool      string         `json:"tool" arg:"required len=64"`
	Arguments map[string]any `json:"arguments"`
}

// JSON is the step's arguments as the catalog takes them.
func (s Step) JSON() []byte {
	encoded, _ := json.Marshal(s.Arguments, json.Deterministic(true)) // They came from JSON.
	return encoded
}

// Routine is a saved routine, or a ready one that its caller has not yet saved.
type Routine struct {
	// ID is blank until it is saved.
	ID       string            `json:"id,omitzero"`
	Name     string            `json:"name"`
	Enabled  bool              `json:"enabled"`
	Schedule schedule.Schedule `json:"schedule,omitzero"`
	Notify   string            `json:"notify"`
	// Ready describes one of bosun's own routines, whose steps follow the apps that are set up.
	Ready      string `json:"ready,omitzero"`
	Steps      []Step `json:"steps,omitempty"`
	AuthorName string `json:"author,omitzero"`
	// Blocked says why it cannot run as things stand.
	Blocked    string     `json:"blocked,omitzero"`
	Next       time.Time  `json:"nextRun,omitzero"`
	LastRun    media.Time `json:"lastRun,omitzero"`
	LastStatus string     `json:"lastStatus,omitzero"`

	// author is as it was when it saved: see authority.
	author gate.Caller
	// since is when the schedule was set or switched on.
	since int64
}

// Routines is the routines of one home.
type Routines struct {
	Store       *store.Store
	Connections *connections.Registry
	Scheduler   *schedule.Scheduler
	Recorder    gate.Recorder
	Now         func() time.Time
	// Catalog is set once it exists: it holds the tool that uses Routines.
	Catalog *catalog.Catalog
}

// storedAuthor is the format of the author column.
type storedAuthor struct {
	Name       string         `json:"name"`
	Profile    gate.Profile   `json:"profile"`
	Groups     []gate.Group   `json:"groups,omitzero"`
	Connection string         `json:"policy,omitzero"`
	SeerrUser  int            `json:"seerrUser,omitzero"`
	Approvals  gate.Approvals `json:"approvals,omitzero"`
}

func (rs *Routines) read(ctx context.Context, where string, args ...any) ([]Routine, error) {
	type row struct {
		Routine
		schedule, steps, author string
	}
	rows, err := store.Rows(ctx, rs.Store, func(r *row) []any {
		return []any{&r.ID, &r.Name, &r.Enabled, &r.schedule, &r.since, &r.Notify, &r.steps, &r.author, &r.LastRun, &r.LastStatus}
	}, `SELECT r.id, name, enabled, schedule, since, notify, steps, author, ifnull(started, 0), ifnull(status, '')
		FROM routines r LEFT JOIN routine_runs last ON last.id = (SELECT max(id) FROM routine_runs WHERE routine = r.id)
		WHERE `+where+` ORDER BY name, r.id`, args...)
	routines := make([]Routine, len(rows))
	for i, r := range rows {
		var a storedAuthor
		if r.Schedule.UnmarshalText([]byte(r.schedule)) != nil || json.Unmarshal([]byte(r.steps), &r.Steps) != nil || json.Unmarshal([]byte(r.author), &a) != nil {
			a, r.Steps = storedAuthor{}, nil // With no authority it cannot run, and can still be deleted.
		}
		r.Routine.author = gate.Caller{Name: a.Name, Profile: a.Profile, Groups: a.Groups, Connection: a.Connection, SeerrUser: a.SeerrUser, Approvals: a.Approvals}
		r.AuthorName, r.LastStatus = a.Name, rs.settled(r.LastStatus, r.LastRun)
		if ready, ok := readyNamed(r.Name); ok && len(r.Steps) == 0 {
			r.Ready = ready.about
		}
		routines[i] = r.Routine
	}
	return routines, err
}

// write stores a new routine, or replaces the one that has its id.
func (rs *Routines) write(ctx context.Context, r *Routine, isNew bool) error {
	steps := r.Steps
	if r.Ready != "" {
		steps = nil
	}
	a := r.author
	stepsText, _ := json.Marshal(steps) // They came from JSON.
	authorText, _ := json.Marshal(storedAuthor{a.Name, a.Profile, a.Groups, a.Connection, a.SeerrUser, a.Approvals})
	statement := `UPDATE routines SET (name, enabled, schedule, since, notify, steps, author, owner) = (?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?`
	if isNew {
		statement = `INSERT INTO routines (name, enabled, schedule, since, notify, steps, author, owner, id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`
	}
	written, err := rs.Store.Exec(ctx, statement, r.Name, r.Enabled, r.Schedule.String(), r.since, r.Notify, string(stepsText), string(authorText), a.Owner(), r.ID)
	if err == nil && written == 0 {
		return fault.New(fault.Conflict, "The routine was saved or deleted in the meantime, so nothing changed.").Fix("List the routines and try again.")
	}
	return err
}

func (r *Routine) isBy(caller gate.Caller) bool { return r.author.Owner() == caller.Owner() }

// visible is the saved routines that a caller may see and change, and then the ready ones that are not among them.
func (rs *Routines) visible(ctx context.Context, caller gate.Caller) ([]Routine, error) {
	routines, err := rs.read(ctx, "? OR owner = ?", caller.IsAdmin(), caller.Owner())
	for _, ready := range readyRoutines {
		if !slices.ContainsFunc(routines, func(r Routine) bool { return strings.EqualFold(r.Name, ready.name) }) {
			routines = append(routines, ready.routine(caller))
		}
	}
	return routines, err
}

// lookUp finds a routine by id or name. Of several with one name, the caller's own is meant.
func (rs *Routines) lookUp(ctx context.Context, caller gate.Caller, name string) (_ *Routine, err error) {
	all, err := rs.visible(ctx, caller)
	named := slices.DeleteFunc(all, func(r Routine) bool { return !strings.EqualFold(r.Name, name) && (r.ID == "" || r.ID != name) })
	if err != nil || len(named) == 0 {
		return nil, err
	}
	own := slices.IndexFunc(named, func(r Routine) bool { return r.isBy(caller) })
	if own < 0 && len(named) > 1 {
		return nil, fault.New(fault.InvalidInput, "%d authors have a routine with that name.", len(named)).Fix("List the routines, and give its id as the name.")
	}
	return &named[max(own, 0)], nil
}

func (rs *Routines) existing(ctx context.Context, caller gate.Caller, name string) (*Routine, error) {
	r, err := rs.lookUp(ctx, caller, name)
	if err == nil && r == nil {
		err = fault.New(fault.InvalidInput, "There is no routine with that name.").Fix("List the routines to see their names.")
	}
	return r, err
}

// List returns the caller's routines, or everyone's to an admin, and then the ready ones.
func (rs *Routines) List(ctx context.Context, caller gate.Caller) ([]Routine, error) {
	routines, err := rs.visible(ctx, caller)
	for i := range routines {
		rs.describe(ctx, &routines[i])
	}
	return routines, err
}

// Named returns one of List's routines, by name or id.
func (rs *Routines) Named(ctx context.Context, caller gate.Caller, name string) (*Routine, error) {
	r, err := rs.existing(ctx, caller, name)
	if err == nil {
		rs.describe(ctx, r)
	}
	return r, err
}

func (rs *Routines) describe(ctx context.Context, r *Routine) {
	if err := rs.resolve(ctx, r); err != nil {
		r.Blocked = fault.From(err).Message
	} else if r.Enabled {
		r.Next = r.Schedule.Next(rs.Now(), rs.zone())
	}
}

func (rs *Routines) zone() *time.Location { return rs.Catalog.Stack().Settings.Zone }

// Warnings says what stands between the routines and their schedules.
func (rs *Routines) Warnings(routines ...Routine) []string {
	if slices.ContainsFunc(routines, func(r Routine) bool { return r.Enabled && !r.Schedule.IsZero() }) && !rs.Scheduler.Running() {
		return []string{"No scheduler is running, so schedules will not fire. Keep `bosun serve` running with the same BOSUN_HOME."}
	}
	return nil
}
