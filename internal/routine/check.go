package routine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/catalog/ref"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/redact"
)

// MaxSteps is the most steps in a routine.
const MaxSteps = 10

// Check reports the first step that the caller may not put in a routine.
func (rs *Routines) Check(caller gate.Caller, steps []Step) error {
	if len(steps) == 0 || len(steps) > MaxSteps {
		return fault.New(fault.InvalidInput, "A routine has 1 to %d steps, and this has %d.", MaxSteps, len(steps)).
			Fix("Give each step a tool and its arguments, and split a long chore into several routines.")
	}
	for i, step := range steps {
		if failure := rs.vet(caller, step); failure != nil {
			return fault.New(failure.Code, "Step %d (%s): %s", i+1, redact.Plain(step.Tool, 64), failure.Message).Fix("%s", failure.Remedy)
		}
	}
	return nil
}

// vet is asked on save and again before each step runs, because the gate asks an unrestricted author nothing.
func (rs *Routines) vet(caller gate.Caller, step Step) *fault.Error {
	const byHand = "Do it outside a routine when it is needed."
	invalid := func(message, remedy string) *fault.Error {
		return fault.New(fault.InvalidInput, "%s", message).Fix("%s", remedy)
	}
	switch step.Tool {
	case Tool, "connections_manage":
		return invalid("A routine cannot manage routines or connections.", byHand)
	case "stack_undo":
		return invalid("A routine cannot undo a change.", byHand)
	}
	v, err := rs.Catalog.Vet(caller, step.Tool, step.JSON())
	op := v.Operation
	switch {
	case errors.Is(err, catalog.ErrNotOffered):
		return fault.New(fault.NotPermitted, "There is no such tool for %q.", caller.Name).Fix("Check its spelling, that its app is set up, and that the author's profile and groups allow it.")
	case op.Tool == "":
	case op.AlwaysAsks:
		return invalid("It needs a person's yes each time, which a routine cannot get.", byHand)
	case op.PlanReads && v.Applies:
		return invalid("A routine may plan this but not apply it.", `Give mode as "plan".`)
	case op.PlanReads:
	case op.Risk == gate.Destructive:
		return invalid(strings.TrimSpace(op.Name+" is destructive, and a routine does nothing destructive."), byHand)
	case v.Changes && !v.Applies:
		return invalid("It would only plan, and so never do anything.", `Give mode as "apply".`)
	}
	if v.Plan != "" || v.References != nil || holdsReference(step.Arguments) {
		return invalid("It holds a reference, plan or cursor, which will have expired when the routine runs.", "Use an operation that takes names or filters.")
	}
	if at := slices.IndexFunc(v.Targets, func(i config.Instance) bool { return i.ReadOnly }); at >= 0 && v.Applies {
		return fault.New(fault.NotPermitted, "%s is read-only.", v.Targets[at].Name).Fix("Its owner can remove read_only from %s.", config.FileName)
	}
	return fault.From(err)
}

// holdsReference finds a cursor, or a reference in an argument that also takes a name.
func holdsReference(value any) bool {
	switch value := value.(type) {
	case string:
		kinds := []ref.Kind{ref.Media, ref.Setting, ref.Download, ref.Transfer}
		return slices.ContainsFunc(kinds, func(k ref.Kind) bool { return k.Matches(strings.Trim(value, ` []"`)) })
	case []any:
		return slices.ContainsFunc(value, holdsReference)
	case map[string]any:
		for name, member := range value {
			if text, _ := member.(string); name == "cursor" && text != "" && text != "null" || holdsReference(member) {
				return true
			}
		}
	}
	return false
}

// authority is a routine's author as it stands now.
func (rs *Routines) authority(ctx context.Context, r *Routine) (gate.Caller, error) {
	if r.author.Connection == "" {
		return r.author, nil
	}
	p, live, err := rs.Connections.Live(ctx, r.author.Connection)
	if err == nil && !live {
		err = fault.New(fault.NotPermitted, "The connection of its author, %q, is revoked, switched off or has expired.", r.author.Name).
			Fix("Restore the connection, or delete the routine and save it anew.")
	}
	// An author who has lost this could neither run the routine nor stop it.
	if err == nil && !p.Caller().May(gate.Operation{Group: Group, Risk: gate.Write}) {
		err = fault.New(fault.NotPermitted, "The connection of its author, %q, may no longer run routines.", r.author.Name).
			Fix("Give it the %s group and the manage profile, or delete the routine and save it anew.", Group)
	}
	return p.Caller(), err
}

// resolve fills in a ready routine's steps, and checks that the author and the others could run each step now.
func (rs *Routines) resolve(ctx context.Context, r *Routine, others ...gate.Caller) error {
	author, err := rs.authority(ctx, r)
	if err != nil {
		return err
	}
	if r.Ready != "" {
		if r.Steps = rs.readySteps(r.Name, author); r.Steps == nil {
			return fault.New(fault.NotPermitted, "None of its steps is open to %q.", author.Name).Fix("Set up Sonarr or Radarr, or use a connection with more authority.")
		}
	}
	for _, caller := range append(others, author) {
		if err := rs.Check(caller, r.Steps); err != nil {
			return err
		}
	}
	return nil
}

// within is the author with nothing that the present caller lacks. Tools shape their answers by the caller's authority.
func within(author, present gate.Caller) (gate.Caller, error) {
	limited, ok := author.Within(present)
	if !ok {
		return author, fault.New(fault.NotPermitted, "Its author acts as another Seerr user.").Fix("Save a routine of your own.")
	}
	return limited, nil
}
