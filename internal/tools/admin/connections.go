package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/binding"
	"bosun/internal/gate/connections"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type connectionName struct {
	Name string `json:"name" arg:"required len=80"`
}

type connectionArgs struct {
	connectionName
	Profile   string   `json:"profile" arg:"enum=observe,manage,admin,unrestricted"`
	Groups    []string `json:"groups" arg:"len=32" doc:"or [\"all\"]"`
	Approvals string   `json:"approvals" arg:"enum=prompt,queue" doc:"prompt asks in the chat; queue waits for the owner"`
	Expires   string   `json:"expires" doc:"a date, an RFC 3339 time, or never"`
	SeerrUser int      `json:"seerrUserId" arg:"min=1"`
	Viewer    string   `json:"viewer" arg:"nonblank len=80" doc:"binds it to one person, with only the groups household and seerr"`
}

type updateArgs struct {
	connectionArgs
	Enable         bool `json:"enable" doc:"undo a revocation"`
	ClearSeerrUser bool `json:"clearSeerrUser"`
	ClearViewer    bool `json:"clearViewer"`
}

// connectionResult is the result of a change to a connection.
type connectionResult struct {
	catalog.Report
	Token string `json:"token,omitzero"`
}

// Reveals implements catalog.Revealing.
func (c connectionResult) Reveals() string { return c.Token }

// grant is one call's change to one connection.
type grant struct {
	call   *catalog.Call
	change gate.Change
	// token is kept only until this call has answered, so no receipt can show it again.
	token string
	// own is the caller's connection, or the zero one for a local caller. Nothing that it grants may outlast it.
	own connections.Connection
	// viewer is set, and allows says what they get, when the call names one.
	viewer *binding.Subject
	allows string
}

func (p Plane) connectionsTool() *catalog.Tool {
	spec := func(name string, risk gate.Risk) catalog.Spec {
		return catalog.Spec{Name: name, Risk: risk, AdminOnly: true}
	}
	return &catalog.Tool{
		Name: "connections_manage", Group: "connections", Selector: "intent",
		Doc: "Named authorities for remote assistants. create and rotate show a token once; revoke ends it at once. The groups of tools are " + gate.Join(gate.Groups) + ".",
		Operations: []*catalog.Operation{
			catalog.Read(spec("list", gate.Read), p.listConnections),
			granting(p, spec("create", gate.Destructive), p.create),
			granting(p, spec("update", gate.Destructive), p.update),
			granting(p, spec("rotate", gate.Destructive), p.rotate),
			granting(p, spec("revoke", gate.Write), p.revoke),
		},
	}
}

func (p Plane) listConnections(ctx context.Context, c *catalog.Call, _ *struct{}) (catalog.Result, error) {
	all, err := p.Connections.List(ctx)
	if err != nil {
		return nil, err
	}
	stops, err := p.Bindings.Stops(ctx, c.Stack.Settings)
	if err != nil {
		return nil, err
	}

	listing := map[string]any{"count": len(all), "connections": all}
	if len(stops) > 0 {
		listing["warnings"] = lists.Map(stops, binding.Stop.String)
	}
	return catalog.Answer(listing), nil
}

func granting[In any](p Plane, spec catalog.Spec, prepare func(context.Context, *grant, *In) error) *catalog.Operation {
	return catalog.Change(spec, func(c *catalog.Call, in *In) (*catalog.Proposal, error) {
		g := &grant{call: c}
		return &catalog.Proposal{
			Prepare: func(ctx context.Context) (*gate.Change, error) {
				if err := g.readOwn(ctx, p.Connections); err != nil {
					return nil, err
				}
				return &g.change, prepare(ctx, g, in)
			},
			Present: g.present,
		}, nil
	})
}

func (g *grant) readOwn(ctx context.Context, registry *connections.Registry) error {
	if g.call.Caller.Connection == "" {
		return nil
	}

	own, live, err := registry.Live(ctx, g.call.Caller.Connection)
	if err != nil {
		return err
	}
	if !live {
		return connections.Ended()
	}
	g.own = own
	return nil
}

func (g *grant) present(outcome *gate.Outcome, failure *fault.Error) catalog.Result {
	if failure != nil {
		return catalog.Failure(failure)
	}

	result := connectionResult{Report: catalog.ReportOf(outcome)}
	if g.token != "" && !result.Failed() {
		result.Token = g.token
		result.Warnings = append(result.Warnings, "The token is shown only now. Give it to the client as a bearer token.")
	}
	g.token = ""
	return catalog.Answer(result)
}

// step adds the change's one step. A plan holds for as long as key is the same.
func (g *grant) step(name, key, summary string, send func(context.Context) error) {
	subject := "connection " + strings.ToLower(name)
	g.change.Add(&gate.Step{
		Subject: subject, Key: subject + " " + key, Send: send, AnswerIsProof: true,
		Effects: []gate.Effect{{Application: "bosun", Instance: "bosun", Severity: gate.Consequential, Summary: summary}},
		// Connections are read afresh each time, so that a receipt never stands in for a revocation.
		Holds: func(context.Context) (bool, error) { return false, nil },
	})
}

// existing returns the connection with that name, and every connection.
func (p Plane) existing(ctx context.Context, name string) (connections.Connection, []connections.Connection, error) {
	named, found, err := p.Connections.Named(ctx, name)
	if err != nil {
		return named, nil, err
	}
	if !found {
		return named, nil, fault.New(fault.InvalidInput, "There is no connection with that name.").Fix("List the connections to see their names.")
	}

	all, err := p.Connections.List(ctx)
	return named, all, err
}

func (g *grant) dependOn(c connections.Connection) {
	g.change.Depend("connection", c.ID, terms(c), c.Enabled, c.SwitchedOff, c.TokenPrefix)
}

func (p Plane) create(ctx context.Context, g *grant, in *connectionArgs) error {
	if in.Name != g.call.Stack.Redactor.Line(in.Name) {
		return fault.New(fault.InvalidInput, "name holds a line break, an invisible character, an app's address or a secret.").Fix("Use 1 to 80 visible characters, such as kitchen-tablet.")
	}
	if slices.Contains([]string{"terminal", "dashboard", "scheduler"}, strings.ToLower(in.Name)) {
		return fault.New(fault.InvalidInput, "That name stands for bosun's owner in the activity log.").Fix("Choose another.")
	}

	_, taken, err := p.Connections.Named(ctx, in.Name)
	if err != nil {
		return err
	}
	if taken {
		return connections.NameTaken()
	}

	caller := g.call.Caller
	defaults := connections.Connection{Name: in.Name, Profile: gate.Manage, Groups: caller.Groups, Approvals: gate.ByPrompt, SeerrUser: caller.SeerrUser, Expires: g.own.Expires}
	if in.Viewer != "" {
		defaults.Groups = gate.GroupsForViewer(defaults.Groups)
	}
	wanted, err := p.amend(ctx, g, defaults, in)
	if err != nil {
		return err
	}

	summary := fmt.Sprintf("Create the connection %q: %s. Whoever has its token %s.", in.Name, terms(wanted), wanted.Profile.Meaning())
	summary += g.allows + g.dependence(wanted)
	g.step(in.Name, summary, summary, func(ctx context.Context) (err error) {
		if err := p.rememberViewer(ctx, g.viewer); err != nil {
			return err
		}

		g.token, err = p.Connections.Create(ctx, caller, wanted)
		return err
	})
	return nil
}

// dependence says that a connection comes to depend on the caller's, if it does.
func (g *grant) dependence(c connections.Connection) string {
	if g.own.ID == "" || g.own.ID == c.ID {
		return ""
	}
	return fmt.Sprintf(" It is revoked or narrowed whenever %q is.", g.own.Name)
}

func (p Plane) update(ctx context.Context, g *grant, in *updateArgs) error {
	old, all, err := p.existing(ctx, in.Name)
	if err != nil {
		return err
	}
	if in.Enable && (!old.Enabled || old.SwitchedOff) && !g.call.Caller.ByOwner {
		return fault.New(fault.NotPermitted, "Only bosun's owner can undo a revocation, or switch on a restored connection.").
			Fix("The owner runs `bosun connections update NAME --enable` in a terminal, or edits the connection in the dashboard.")
	}
	g.dependOn(old)

	wanted := old
	wanted.Enabled = old.Enabled || in.Enable
	wanted.SwitchedOff = old.SwitchedOff && !in.Enable
	if in.ClearSeerrUser {
		wanted.SeerrUser = 0
	}
	if in.ClearViewer {
		wanted.Viewer = ""
	}
	wanted, err = p.amend(ctx, g, wanted, &in.connectionArgs)
	if err != nil {
		return err
	}

	if wanted.Enabled == old.Enabled && terms(wanted) == terms(old) {
		if wanted.SwitchedOff != old.SwitchedOff {
			summary := fmt.Sprintf("Switch on the connection %q (%s). Whoever has its token %s.", old.Name, terms(old), old.Profile.Meaning())
			g.step(old.Name, summary, summary, func(ctx context.Context) error { return p.Connections.SwitchOn(ctx, old.ID) })
			return nil
		}

		summary := fmt.Sprintf("The connection %q already has %s.", old.Name, terms(old)) + g.allows
		g.step(old.Name, summary, summary, nil)
		return nil
	}

	summary := fmt.Sprintf("Change the connection %q from (%s) to (%s). Whoever has its token %s.", old.Name, terms(old), terms(wanted), wanted.Profile.Meaning())
	if old.Viewer != "" && wanted.Viewer == "" {
		summary += fmt.Sprintf(" It is no longer only for %q: no age limit holds, and it can see what everyone watches and requests.", old.Viewer)
	}
	summary += g.allows + revival(old, wanted, g.call.Now())
	if wanted.Widens(old) {
		summary += g.dependence(old)
	}
	summary += narrowing(all, connections.NarrowedWith(all, old, wanted))
	g.step(old.Name, summary, summary, func(ctx context.Context) error {
		if err := p.rememberViewer(ctx, g.viewer); err != nil {
			return err
		}
		return p.Connections.Update(ctx, g.call.Caller, old, wanted)
	})
	return nil
}

// revival says whether an update makes a token work again.
func revival(old, wanted connections.Connection, now time.Time) string {
	switch {
	case wanted.Live(now) && !old.Enabled:
		return " Its revoked token works again."
	case wanted.Live(now) && old.SwitchedOff:
		return " It is switched on."
	case wanted.Live(now) && !old.Live(now):
		return " Its expired token works again."
	case wanted.Enabled != old.Enabled:
		return " It is no longer revoked, but it has expired, and its token needs a later expires to work."
	}
	return ""
}

// narrowing says what becomes of a connection's dependents.
func narrowing(all, narrowed []connections.Connection) string {
	var text strings.Builder
	for _, c := range narrowed {
		before, _ := lists.Find(all, func(other connections.Connection) bool { return other.ID == c.ID })
		if before.Enabled && !c.Enabled {
			fmt.Fprintf(&text, " %q depends on it, has nothing left in common with it, and is revoked.", c.Name)
		} else {
			fmt.Fprintf(&text, " %q depends on it, and is narrowed to (%s).", c.Name, terms(c))
		}
	}
	return text.String()
}

func (p Plane) rotate(ctx context.Context, g *grant, in *connectionName) error {
	old, _, err := p.existing(ctx, in.Name)
	if err != nil {
		return err
	}
	if err := g.mayGrant(old); err != nil {
		return err
	}
	g.dependOn(old)

	if !old.Live(g.call.Now()) {
		g.change.Warnings = append(g.change.Warnings, "The connection is revoked, switched off or has expired, and stays so. Update it to make the new token work.")
	}
	summary := fmt.Sprintf("End the token of the connection %q (%s) and show a new one.", old.Name, terms(old))
	summary += g.dependence(old)
	g.step(old.Name, summary, summary, func(ctx context.Context) (err error) {
		g.token, err = p.Connections.Rotate(ctx, g.call.Caller, old.ID)
		return err
	})
	return nil
}

func (p Plane) revoke(ctx context.Context, g *grant, in *connectionName) error {
	old, all, err := p.existing(ctx, in.Name)
	if err != nil {
		return err
	}

	// The plan depends on the id alone, or a connection could put off its revocation by rotating itself or making others.
	g.change.Depend("connection", old.ID)

	named := connections.RevokedWith(all, old)
	summary := fmt.Sprintf("Revoke the connection %q. Its token stops working at once.", old.Name)
	if len(named) > 0 {
		summary += fmt.Sprintf(" Also revoke %s that it made, rotated or widened, itself or through others: %s.", media.Count(len(named), "connection"), quotedNames(named))
	}
	if !old.Enabled && len(named) == 0 {
		g.step(old.Name, "revoke", summary, nil)
		return nil
	}

	g.step(old.Name, "revoke", summary, func(ctx context.Context) error {
		revoked, err := p.Connections.Revoke(ctx, old.ID)
		if err == nil && quotedNames(revoked) != quotedNames(named) {
			g.change.Warnings = append(g.change.Warnings, "Its dependents changed meanwhile. Revoked with it: "+cmp.Or(quotedNames(revoked), "none")+".")
		}
		return err
	})
	return nil
}

func quotedNames(all []connections.Connection) string {
	return strings.Join(lists.Map(all, func(c connections.Connection) string { return strconv.Quote(c.Name) }), ", ")
}

// amend applies the arguments that were given, and refuses a result beyond the caller's own authority.
func (p Plane) amend(ctx context.Context, g *grant, c connections.Connection, in *connectionArgs) (connections.Connection, error) {
	viewer, err := viewerArgument(in.Viewer)
	if err != nil {
		return c, err
	}

	c.Viewer = cmp.Or(viewer, c.Viewer)
	c.Profile = cmp.Or(gate.Profile(in.Profile), c.Profile)
	c.Approvals = cmp.Or(gate.Approvals(in.Approvals), c.Approvals)
	c.SeerrUser = cmp.Or(in.SeerrUser, c.SeerrUser)

	c.Groups, err = groupsArgument(in.Groups, c.Groups)
	if err != nil {
		return c, err
	}

	if in.Expires != "" {
		c.Expires, err = expiry(in.Expires, g.call.Now().In(g.call.Stack.Settings.Zone))
		if err != nil {
			return c, err
		}
	}

	if err := checkBinding(c.Caller()); err != nil {
		return c, err
	}
	// Only a caller that may make the binding is told who there is to choose from.
	if err := g.mayGrant(c); err != nil || viewer == "" {
		return c, err
	}
	return p.bind(ctx, g, c)
}

func (g *grant) mayGrant(c connections.Connection) error {
	if !g.call.Caller.Covers(c.Caller()) {
		return beyond(g.call.Caller)
	}
	if c.Outlasts(g.own) {
		return fault.New(fault.NotPermitted, "That would outlast this connection, which expires at %s.", g.own.Expires.Stamp()).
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
