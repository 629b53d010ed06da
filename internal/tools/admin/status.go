package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/store"
)

type statusArgs struct {
	Check bool `json:"check" doc:"also ask each app whether it answers"`
}

type status struct {
	Version    string            `json:"version"`
	Caller     string            `json:"caller"`
	Profile    gate.Profile      `json:"profile"`
	May        string            `json:"may"`
	Groups     []gate.Group      `json:"groups"`
	Approvals  gate.Approvals    `json:"approvals"`
	SeerrUser  int               `json:"seerrUserId,omitzero"`
	TimeZone   string            `json:"timeZone"`
	Tools      []string          `json:"tools"`
	Configured bool              `json:"configured"`
	Apps       []service         `json:"apps"`
	Waiting    []waiting         `json:"waitingForApproval,omitzero"`
	Next       []string          `json:"next"`
	Unchecked  []catalog.Problem `json:"unchecked,omitzero"`
}

type waiting struct {
	ID        string     `json:"id"`
	Tool      string     `json:"tool"`
	Operation string     `json:"operation,omitzero"`
	Expires   media.Time `json:"expires"`
}

func (p Plane) statusTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "stack_status", Group: "stack", Doc: "What this connection may do, which apps are set up, and what to do next.",
		Operations: []*catalog.Operation{catalog.Read(catalog.Spec{}, p.status)},
	}
}

func (p Plane) status(ctx context.Context, c *catalog.Call, in *statusArgs) (catalog.Result, error) {
	caller := c.Caller
	s := status{
		Version: p.Version, Caller: caller.Name, Profile: caller.Profile, May: caller.Profile.Meaning(), SeerrUser: caller.SeerrUser,
		TimeZone: c.Now().In(c.Stack.Settings.Zone).Format("MST -07:00"), Configured: len(c.Stack.Members) > 0,
		Apps: services(ctx, c.Stack, c.Stack.Settings.Instances, in.Check),
	}
	s.Approvals, _ = gate.ParseApprovals(string(caller.Approvals))
	for _, offered := range c.Offer() {
		s.Tools, s.Groups = append(s.Tools, offered.Name), lists.AppendNew(s.Groups, offered.Group)
	}
	entries, err := p.Queue.Waiting(ctx, caller)
	if err = cmp.Or(err, p.databaseTrouble()); err != nil {
		s.Unchecked = append(s.Unchecked, *catalog.ProblemOf("", fault.From(err)))
	}
	for _, entry := range entries {
		s.Waiting = append(s.Waiting, waiting{entry.ID, entry.Tool, entry.Operation, entry.Expires})
	}
	s.Next = s.next()
	return catalog.Answer(s), nil
}

// databaseTrouble says why changes would be refused at present, or returns nil.
func (p Plane) databaseTrouble() error {
	if err := p.Store.Verify(); err != nil {
		return err
	}

	// The log remembers its last failure, which may be that of a damaged file that has since been moved away.
	if err := p.Activity.Trouble(); !store.IsDamage(err) {
		return err
	}
	return nil
}

func (s status) next() (next []string) {
	suggest := func(applies bool, format string, args ...any) {
		if applies {
			next = append(next, fmt.Sprintf(format, args...))
		}
	}
	suggest(!s.Configured, "No app is enabled. The owner adds one with `bosun setup` or in the dashboard of `bosun serve`. Never ask for an API key in chat.")
	suggest(s.Unchecked != nil, "Changes are refused until bosun can write its database. Reads still work.")
	suggest(s.Waiting != nil, "Waiting for a person: %s. They decide with `bosun approvals` or in the dashboard.", media.Count(len(s.Waiting), "change"))
	suggest(s.Configured && slices.Contains(s.Tools, "health_check"), "Call health_check to see whether anything is broken.")
	suggest(slices.Contains(s.Tools, "media_find"), "Call media_find to see where a title stands, or media_diagnose for why it cannot be watched.")
	return next
}

// Grade implements catalog.Graded.
func (s status) Grade() gate.Status { return catalog.PartialIf(len(s.Unchecked) > 0) }
