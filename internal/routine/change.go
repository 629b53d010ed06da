package routine

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/redact"
	"bosun/internal/routine/notify"
	"bosun/internal/routine/schedule"
)

const (
	maxName      = 80
	maxPerAuthor = 100
	idPrefix     = "rtn_"
)

// Change is something to be done to a routine, worked out and not yet done.
// The tool hands it to the gate, and the terminal and the dashboard to Do.
type Change struct {
	Intent, Summary string
	Warnings        []string
	// Routine is as it will be.
	Routine *Routine
	// Before is what a deletion or a save discards, for the record.
	Before any
	// Apply is nil when there is nothing to do.
	Apply func(ctx context.Context) error
	// Run is set once a run has been applied, even one that failed.
	Run *Run
	// Progress, if set before Apply, is told of each step of a run.
	Progress func(message string)
}

// Terms is all that the routine will be, as one text.
func (c *Change) Terms() string { return c.Routine.terms() }

func (r *Routine) terms() string {
	steps, _ := json.Marshal(r.Steps, json.Deterministic(true)) // They came from JSON.
	return fmt.Sprintf("%s %q %t %s %s %t %s", r.author.Owner(), r.Name, r.Enabled, r.Schedule, r.Notify, r.Ready != "", steps)
}

// Draft is what a save says. A routine that exists keeps whatever is left out.
type Draft struct {
	Name     string `json:"name" arg:"required len=80"`
	Steps    []Step `json:"steps" doc:"1-10; a write needs mode apply"`
	Schedule string `json:"schedule" arg:"len=64" doc:"daily 07:30, weekly sunday 18:00, or none"`
	Notify   string `json:"notify" arg:"enum=always,trouble,never" doc:"summary to webhook or ntfy"`
}

// draft is the save that would make the routine again.
func (r *Routine) draft() Draft {
	return Draft{r.Name, r.Steps, cmp.Or(r.Schedule.String(), "none"), r.Notify}
}

// PlanSave works out a save. A new routine is enabled, and the caller is its author.
func (rs *Routines) PlanSave(ctx context.Context, caller gate.Caller, d Draft) (*Change, error) {
	if d.Name == "" || d.Name != redact.Plain(d.Name, maxName) {
		return nil, fault.New(fault.InvalidInput, "name is blank or too long, or holds a line break or an invisible character.").Fix("Use 1 to %d visible characters.", maxName)
	}
	if !slices.Contains([]string{"", NotifyAlways, NotifyTrouble, NotifyNever}, d.Notify) {
		return nil, fault.New(fault.InvalidInput, "notify is not valid.").Fix("Give it as always, trouble or never.")
	}
	old, err := rs.lookUp(ctx, caller, d.Name)
	if err != nil {
		return nil, err
	}
	if old == nil {
		if strings.HasPrefix(d.Name, idPrefix) {
			return nil, fault.New(fault.InvalidInput, "There is no routine with that id.").Fix("List the routines, or choose a name that does not begin with %s.", idPrefix)
		}
		old = &Routine{Name: d.Name, Notify: NotifyAlways, author: caller}
	}
	r := *old
	r.Enabled, r.Notify = r.Enabled || r.ID == "", cmp.Or(d.Notify, r.Notify)
	if d.Steps != nil {
		r.Steps, r.Ready = d.Steps, ""
	}
	if strings.EqualFold(d.Schedule, "none") {
		r.Schedule = schedule.Schedule{}
	} else if d.Schedule != "" {
		if r.Schedule, err = schedule.Parse(d.Schedule); err != nil {
			return nil, fault.New(fault.InvalidInput, "schedule %s.", err).Fix("Or write none, for a routine that runs only on demand.")
		}
	}
	if err := rs.resolve(ctx, &r, caller); err != nil {
		return nil, err
	}
	verb := "Save"
	if old.ID != "" {
		verb = "Replace"
	}
	c, err := rs.storing(ctx, "save", old, &r)
	if old.ID != "" {
		c.Before = old.draft()
	}
	c.Summary = fmt.Sprintf("%s the routine %s: %s. %s", verb, r.label(caller), r.outline(), rs.timing(&r))
	if d.Notify != "" && d.Notify != NotifyNever && !notify.Configured(rs.Catalog.Stack().Settings.Notify) {
		c.Warnings = append(c.Warnings, "No summary can be sent until the owner sets BOSUN_WEBHOOK_URL or BOSUN_NTFY_URL.")
	}
	return c, err
}

// PlanEnable works out switching a routine's schedule on or off.
func (rs *Routines) PlanEnable(ctx context.Context, caller gate.Caller, name string, on bool) (*Change, error) {
	old, err := rs.existing(ctx, caller, name)
	if err != nil {
		return nil, err
	}
	r, intent, verb := *old, "disable", "Disable"
	if r.Enabled = on; on {
		if intent, verb, err = "enable", "Enable", rs.resolve(ctx, &r, caller); err != nil {
			return nil, err
		}
	}
	c, err := rs.storing(ctx, intent, old, &r)
	if c.Summary = fmt.Sprintf("%s the routine %s. %s", verb, r.label(caller), rs.timing(&r)); old.Enabled == on {
		c.Apply = nil
	}
	return c, err
}

// storing is the change that turns old, which may be unsaved, into r.
func (rs *Routines) storing(ctx context.Context, intent string, old, r *Routine) (*Change, error) {
	c := &Change{Intent: intent, Routine: r, Warnings: rs.Warnings(*r)}
	isNew := old.ID == ""
	if old.Ready != "" && r.Ready != "" {
		old.Steps = r.Steps
	}
	if !isNew && old.terms() == r.terms() {
		return c, nil
	}
	c.Apply = func(ctx context.Context) error {
		if isNew {
			r.ID = idPrefix + strings.ToLower(rand.Text()[:12])
		}
		if isNew || r.Enabled != old.Enabled || r.Schedule != old.Schedule {
			r.since = rs.Now().Unix()
		}
		return rs.write(ctx, r, isNew)
	}
	if !isNew {
		return c, nil
	}
	own, err := rs.read(ctx, "owner = ?", r.author.Owner())
	if len(own) >= maxPerAuthor {
		err = fault.New(fault.Conflict, "One author can keep %d routines.", maxPerAuthor).Fix("Delete one first.")
	}
	return c, err
}

// PlanDelete works out a deletion, which takes the routine's runs with it.
func (rs *Routines) PlanDelete(ctx context.Context, caller gate.Caller, name string) (*Change, error) {
	r, err := rs.existing(ctx, caller, name)
	if err != nil {
		return nil, err
	}
	c := &Change{Intent: "delete", Routine: r, Summary: fmt.Sprintf("Delete the routine %s and its runs.", r.label(caller))}
	if r.ID == "" {
		c.Summary = fmt.Sprintf("The ready routine %q is not switched on, and stays on offer.", r.Name)
		return c, nil
	}
	c.Before = r.draft()
	c.Apply = func(ctx context.Context) error {
		_, err := rs.Store.Exec(ctx, `DELETE FROM routines WHERE id = ?`, r.ID)
		return cmp.Or(err, rs.Scheduler.Forget(ctx, r.ID))
	}
	return c, nil
}

func (r *Routine) label(caller gate.Caller) string {
	if r.isBy(caller) {
		return fmt.Sprintf("%q", r.Name)
	}
	return fmt.Sprintf("%q of %q", r.Name, r.author.Name)
}

// Label is the step's tool and, if it has several, its operation.
func (s Step) Label() string {
	for _, selector := range []string{"view", "intent", "target", "operation"} {
		if operation, ok := s.Arguments[selector].(string); ok && operation != "" {
			return s.Tool + " " + redact.Plain(operation, 64)
		}
	}
	return s.Tool
}

// Outline is the label of each step.
func (r *Routine) Outline() []string {
	return lists.Map(r.Steps, Step.Label)
}

func (r *Routine) outline() string { return strings.Join(r.Outline(), ", then ") }

func (rs *Routines) timing(r *Routine) string {
	if !r.Enabled || r.Schedule.IsZero() {
		return "It runs only on demand."
	}
	return fmt.Sprintf("It runs %s (%s).", r.Schedule, r.Schedule.Next(rs.Now(), rs.zone()).Format("MST"))
}

// Do applies a change that did not come through the tool, and logs it as the tool would.
func (rs *Routines) Do(ctx context.Context, caller gate.Caller, c *Change) error {
	if !caller.May(c.operation()) {
		return fault.New(fault.NotPermitted, "This connection may not change or run routines.").Fix("Ask bosun's owner for another profile or group.")
	}
	return rs.recorded(ctx, caller, c)
}

func (c *Change) operation() gate.Operation {
	return gate.Operation{Tool: Tool, Name: c.Intent, Group: Group, Risk: gate.Write}
}

func (rs *Routines) recorded(ctx context.Context, caller gate.Caller, c *Change) error {
	if c.Apply == nil {
		return nil
	}
	input, _ := json.Marshal(map[string]string{"name": c.Routine.Name}) // The name was checked when it was saved.
	record := gate.Record{Caller: caller, Operation: c.operation(), Input: string(input), Steps: []gate.StepRecord{{Key: c.Intent + " routine", Summary: c.Summary, Before: c.Before}}}
	return gate.Recorded(ctx, rs.Recorder, record, func() error { return c.Apply(ctx) })
}

// Enable switches a routine's schedule on or off.
func (rs *Routines) Enable(ctx context.Context, caller gate.Caller, name string, on bool) (*Change, error) {
	c, err := rs.PlanEnable(ctx, caller, name, on)
	if err != nil {
		return nil, err
	}
	return c, rs.Do(ctx, caller, c)
}

// Run runs a routine now. A run that began is returned even with an error.
func (rs *Routines) Run(ctx context.Context, caller gate.Caller, name string) (*Run, error) {
	c, err := rs.PlanRun(ctx, caller, name)
	if err != nil {
		return nil, err
	}
	err = rs.Do(ctx, caller, c)
	return c.Run, err
}
