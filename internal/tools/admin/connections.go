package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/connections"
	"bosun/internal/media"
)

type policyName struct {
	Name string `json:"name" arg:"required len=80"`
}

type policyArgs struct {
	policyName
	Profile   string   `json:"profile" arg:"enum=observe,manage,admin,unrestricted"`
	Groups    []string `json:"groups" arg:"len=32" doc:"or [\"all\"]"`
	Approvals string   `json:"approvals" arg:"enum=prompt,queue" doc:"prompt asks in the chat; queue waits for the owner"`
	Expires   string   `json:"expires" doc:"a date, an RFC 3339 time, or never"`
	SeerrUser int      `json:"seerrUserId" arg:"min=1"`
}

type updateArgs struct {
	policyArgs
	Enable         bool `json:"enable" doc:"undo a revocation"`
	ClearSeerrUser bool `json:"clearSeerrUser"`
}

// connection is the result of a change to a policy.
type connection struct {
	catalog.Report
	Token string `json:"token,omitzero"`
}

// Reveals implements tool.Revealing.
func (c connection) Reveals() string { return c.Token }

// grant is one call's change to one policy.
type grant struct {
	*catalog.Call
	gate.Change
	// token is kept only until this call has answered, so no receipt can show it again.
	token string
	// until is when the caller's own access ends, or 0. Nothing that it grants may outlast that.
	until media.Time
}

func (p Plane) connectionsTool() *catalog.Tool {
	spec := func(name string, risk gate.Risk) catalog.Spec {
		return catalog.Spec{Name: name, Risk: risk, AdminOnly: true}
	}
	return &catalog.Tool{
		Name: "connections_manage", Group: "connections", Selector: "intent",
		Doc: "Named authorities for remote assistants. create and rotate show a token once; revoke ends it at once. The groups of tools are " + gate.Join(gate.Groups) + ".",
		Operations: []*catalog.Operation{
			catalog.Read(spec("list", gate.Read), func(ctx context.Context, _ *catalog.Call, _ *struct{}) (catalog.Result, error) {
				policies, err := p.Connections.List(ctx)
				return catalog.Answer(map[string]any{"count": len(policies), "connections": policies}), err
			}),
			granting(p, spec("create", gate.Destructive), p.create),
			granting(p, spec("update", gate.Destructive), p.update),
			granting(p, spec("rotate", gate.Destructive), p.rotate),
			granting(p, spec("revoke", gate.Write), p.revoke),
		},
	}
}

func granting[In any](p Plane, spec catalog.Spec, prepare func(context.Context, *grant, *In) error) *catalog.Operation {
	return catalog.Change(spec, func(c *catalog.Call, in *In) (*catalog.Proposal, error) {
		g := &grant{Call: c}
		return &catalog.Proposal{
			Prepare: func(ctx context.Context) (*gate.Change, error) {
				if c.Caller.Connection != "" {
					own, live, err := p.Connections.Live(ctx, c.Caller.Connection)
					if err != nil {
						return nil, err
					} else if !live {
						return nil, fault.New(fault.NotPermitted, "This connection has been revoked or has expired.").Fix("Ask bosun's owner for another.")
					}
					g.until = own.Expires
				}
				return &g.Change, prepare(ctx, g, in)
			},
			Present: func(o *gate.Outcome, failure *fault.Error) catalog.Result {
				if failure != nil {
					return catalog.Failure(failure)
				}
				result := connection{Report: catalog.ReportOf(o)}
				if token := g.token; token != "" && !result.Failed() {
					result.Token, result.Warnings = token, append(result.Warnings, "The token is shown only now. Give it to the client as a bearer token.")
				}
				g.token = ""
				return catalog.Answer(result)
			},
		}, nil
	})
}

func (g *grant) step(name, summary string, send func(context.Context) error) {
	subject := "connection " + strings.ToLower(name)
	g.Add(gate.Step{
		Subject: subject, Key: subject + " " + summary, Send: send,
		Effects: []gate.Effect{{Application: "bosun", Instance: "bosun", Severity: gate.Consequential, Summary: summary}},
		// Policies are read afresh each time, so that a receipt never stands in for a revocation.
		Holds: func(context.Context) (bool, error) { return false, nil },
	})
}

func (p Plane) existing(ctx context.Context, g *grant, name string) (connections.Connection, error) {
	old, found, err := p.Connections.Named(ctx, name)
	if err == nil && !found {
		err = fault.New(fault.InvalidInput, "There is no connection with that name.").Fix("List the connections to see their names.")
	}
	g.Depend("connection", old.ID, terms(old), old.Enabled, old.TokenPrefix)
	return old, err
}

func (p Plane) create(ctx context.Context, g *grant, in *policyArgs) error {
	if in.Name != g.Stack.Redactor.Line(in.Name) {
		return fault.New(fault.InvalidInput, "name holds a line break, an invisible character, an app's address or a secret.").Fix("Use 1 to 80 visible characters, such as kitchen-tablet.")
	}
	if slices.Contains([]string{"terminal", "dashboard", "scheduler"}, strings.ToLower(in.Name)) {
		return fault.New(fault.InvalidInput, "That name stands for bosun's owner in the activity log.").Fix("Choose another.")
	}
	if _, taken, err := p.Connections.Named(ctx, in.Name); err != nil {
		return err
	} else if taken {
		return connections.NameTaken()
	}
	own := g.Caller
	wanted, err := g.amend(connections.Connection{Name: in.Name, Profile: gate.Manage, Groups: own.Groups, Approvals: gate.ByPrompt, SeerrUser: own.SeerrUser, Expires: g.until}, in)
	g.step(in.Name, fmt.Sprintf("Create the connection %q: %s. Whoever has its token %s.", in.Name, terms(wanted), wanted.Profile.Meaning()), func(ctx context.Context) (err error) {
		g.token, err = p.Connections.Create(ctx, wanted)
		return err
	})
	return err
}

func (p Plane) update(ctx context.Context, g *grant, in *updateArgs) error {
	old, err := p.existing(ctx, g, in.Name)
	if err != nil {
		return err
	}
	wanted := old
	if wanted.Enabled = old.Enabled || in.Enable; in.ClearSeerrUser {
		wanted.SeerrUser = 0
	}
	if wanted, err = g.amend(wanted, &in.policyArgs); err != nil {
		return err
	}
	summary := fmt.Sprintf("Change the connection %q from (%s) to (%s). Whoever has its token %s.", old.Name, terms(old), terms(wanted), wanted.Profile.Meaning())
	send := func(ctx context.Context) error { return p.Connections.Update(ctx, old, wanted) }
	switch live := wanted.Live(g.Now()); {
	case live && !old.Enabled:
		summary += " Its revoked token works again."
	case live && !old.Live(g.Now()):
		summary += " Its expired token works again."
	case wanted.Enabled != old.Enabled:
		summary += " It is no longer revoked, but it has expired, and its token needs a later expires to work."
	case terms(old) == terms(wanted):
		summary, send = fmt.Sprintf("The connection %q already has %s.", old.Name, terms(old)), nil
	}
	g.step(old.Name, summary, send)
	return nil
}

func (p Plane) rotate(ctx context.Context, g *grant, in *policyName) error {
	old, err := p.existing(ctx, g, in.Name)
	if err != nil {
		return err
	}
	if err := g.mayGrant(old); err != nil {
		return err
	}
	if !old.Live(g.Now()) {
		g.Warnings = append(g.Warnings, "The connection is revoked or has expired, and stays so. Update it to make the new token work.")
	}
	g.step(old.Name, fmt.Sprintf("End the token of the connection %q (%s) and show a new one.", old.Name, terms(old)), func(ctx context.Context) (err error) {
		g.token, err = p.Connections.Rotate(ctx, old.ID)
		return err
	})
	return nil
}

func (p Plane) revoke(ctx context.Context, g *grant, in *policyName) error {
	old, err := p.existing(ctx, g, in.Name)
	var send func(context.Context) error
	if old.Enabled {
		send = func(ctx context.Context) error { return p.Connections.Revoke(ctx, old.ID) }
	}
	g.step(old.Name, fmt.Sprintf("Revoke the connection %q. Its token stops working at once.", old.Name), send)
	return err
}

// amend applies the arguments that were given, and refuses a result beyond the caller's own authority.
func (g *grant) amend(p connections.Connection, in *policyArgs) (_ connections.Connection, err error) {
	p.Profile, p.Approvals, p.SeerrUser = cmp.Or(gate.Profile(in.Profile), p.Profile), cmp.Or(gate.Approvals(in.Approvals), p.Approvals), cmp.Or(in.SeerrUser, p.SeerrUser)
	if p.Groups, err = groupsArgument(in.Groups, p.Groups); err != nil {
		return p, err
	}
	if in.Expires != "" {
		if p.Expires, err = expiry(in.Expires, g.Now().In(g.Stack.Settings.Zone)); err != nil {
			return p, err
		}
	}
	return p, g.mayGrant(p)
}

func (g *grant) mayGrant(p connections.Connection) error {
	if !g.Caller.Covers(p.Caller()) {
		return beyond(g.Caller)
	}
	if g.until != 0 && (p.Expires == 0 || p.Expires > g.until) {
		return fault.New(fault.NotPermitted, "That would outlast this connection, which expires at %s.", g.until.Stamp()).
			Fix("Give an expires no later than that, or have the owner do it in a terminal.")
	}
	return nil
}

// expiry takes a date to mean the end of that day.
func expiry(text string, now time.Time) (media.Time, error) {
	if strings.EqualFold(text, "never") {
		return 0, nil
	}
	at, err := time.Parse(time.RFC3339, text)
	if day, dayErr := time.Parse(time.DateOnly, text); dayErr == nil {
		at, err = media.DayStart(day, 1, now.Location()).UTC(), nil
	}
	if err != nil || !at.After(now) {
		return 0, fault.New(fault.InvalidInput, "expires is not a time in the future.").Fix("Give it as YYYY-MM-DD, as an RFC 3339 time, or as never.")
	}
	return media.At(at), nil
}

func terms(p connections.Connection) string {
	until := "no expiry"
	if p.Expires != 0 {
		until = "until " + p.Expires.Stamp()
	}
	return fmt.Sprintf("%s, approval by %s, %s", describe(p.Caller()), p.Approvals, until)
}
