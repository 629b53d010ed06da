package admin

import (
	"cmp"
	"context"
	"strings"

	"github.com/go-json-experiment/json"

	"bosun/internal/apps"
	"bosun/internal/catalog"
	"bosun/internal/catalog/jsontree"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/routine"
)

const (
	pageSize = 10
	// shownOutput is the bytes of a run's output that one answer holds.
	shownOutput = 6000
)

type named struct {
	Name string `json:"name" arg:"required len=80"`
}

type listArgs struct {
	Name string `json:"name" arg:"len=80" doc:"a routine's; optional for list and runs"`
	catalog.Paging
}

type runsArgs struct {
	Name string `json:"name" arg:"len=80"`
	Run  int    `json:"run" arg:"min=1" doc:"id; default the latest"`
	Step int    `json:"step" arg:"min=1 max=10" doc:"show it in full"`
}

type automations struct{ *routine.Routines }

// AutomationTools returns automations_manage.
func AutomationTools(routines *routine.Routines) []*catalog.Tool {
	m := automations{routines}
	enabling := func(on bool) func(context.Context, gate.Caller, string) (*routine.Change, error) {
		return func(ctx context.Context, caller gate.Caller, name string) (*routine.Change, error) {
			return m.PlanEnable(ctx, caller, name, on)
		}
	}
	return []*catalog.Tool{{
		Name: routine.Tool, Group: routine.Group, Needs: apps.All.Names(), Selector: "intent", OpenWorld: true,
		Doc: "Routines: saved tool calls, on demand or scheduled. A step may not be destructive or hold a reference. " +
			"Ready to enable or run: morning-report, weekly-digest, backlog-search. save keeps what is left out.",
		Operations: []*catalog.Operation{
			catalog.Read(catalog.Spec{Name: "list"}, m.list),
			catalog.Read(catalog.Spec{Name: "runs", Doc: "past results"}, m.runs),
			catalog.Change(catalog.Spec{Name: "save", Risk: gate.Write}, m.save),
			byName("run", m.PlanRun), byName("enable", enabling(true)), byName("disable", enabling(false)), byName("delete", m.PlanDelete),
		},
	}}
}

type routineRow struct {
	routine.Routine
	Does []string `json:"does,omitempty"`
}

type listing struct {
	Routines []routineRow `json:"routines"`
	Cursor   string       `json:"cursor,omitzero"`
	Warnings []string     `json:"warnings,omitempty"`
}

// list outlines each routine's steps, or gives one routine with their arguments.
func (m automations) list(ctx context.Context, c *catalog.Call, in *listArgs) (catalog.Result, error) {
	if in.Name != "" {
		r, err := m.Named(ctx, c.Caller, in.Name)
		if err != nil {
			return nil, err
		}
		return catalog.Answer(listing{Routines: []routineRow{{Routine: *r}}, Warnings: m.Warnings(*r)}), nil
	}
	in.PageSize = cmp.Or(in.PageSize, pageSize)
	pager, err := c.Pager("bosun", in.Paging)
	if err != nil {
		return nil, err
	}
	page, more, err := catalog.PageOf(pager, func() (catalog.Listing[routine.Routine, []string], error) {
		all, err := m.List(ctx, c.Caller)
		return catalog.Listing[routine.Routine, []string]{Records: all, Note: m.Warnings(all...)}, err
	})
	if err != nil {
		return nil, err
	}
	result := listing{Cursor: more.Cursor, Warnings: page.Note}
	for _, r := range page.Records {
		row := routineRow{r, r.Outline()}
		row.Steps = nil
		result.Routines = append(result.Routines, row)
	}
	return catalog.Answer(result), nil
}

// runs shows one run's steps, and lists those before it.
func (m automations) runs(ctx context.Context, c *catalog.Call, in *runsArgs) (catalog.Result, error) {
	runs, err := m.Runs(ctx, c.Caller, routine.RunQuery{Name: in.Name, ID: int64(in.Run), Limit: pageSize})
	switch {
	case err != nil:
		return nil, err
	case len(runs) == 0 && in.Run != 0:
		return nil, fault.New(fault.InvalidInput, "There is no run with that id.").Fix("Leave run out to see the latest. The last %d of each routine are kept.", routine.KeptRuns)
	case len(runs) == 0:
		return catalog.Answer(map[string]any{"earlier": runs}), nil
	case in.Step > len(runs[0].Steps):
		return nil, fault.New(fault.InvalidInput, "That run has %d steps.", len(runs[0].Steps)).Fix("Give a lower step, or leave it out.")
	}
	result := withRun{Run: runs[0].Within(shownOutput)}
	if in.Step > 0 {
		result.Run = runs[0].Within(0)
		result.Run.Steps[in.Step-1] = runs[0].Steps[in.Step-1]
		return result, nil
	}
	for _, run := range runs[1:] {
		run.Steps, run.Reason, run.Delivery = nil, "", nil
		result.Earlier = append(result.Earlier, run)
	}
	return result, nil
}

func (m automations) save(c *catalog.Call, in *routine.Draft) (*catalog.Proposal, error) {
	if in.Steps != nil {
		if err := m.Check(c.Caller, in.Steps); err != nil {
			delete(c.Arguments, "steps") // Only checked arguments are logged: a stray one may be a credential.
			return nil, err
		}
	}
	return proposeRoutine(c, func(ctx context.Context) (*routine.Change, error) { return m.PlanSave(ctx, c.Caller, *in) }), nil
}

func byName(intent string, plan func(context.Context, gate.Caller, string) (*routine.Change, error)) *catalog.Operation {
	return catalog.Change(catalog.Spec{Name: intent, Risk: gate.Write}, func(c *catalog.Call, in *named) (*catalog.Proposal, error) {
		return proposeRoutine(c, func(ctx context.Context) (*routine.Change, error) { return plan(ctx, c.Caller, in.Name) }), nil
	})
}

// propose names no target, so the gate holds no instance's turn while a run's steps wait for theirs.
func proposeRoutine(c *catalog.Call, plan func(context.Context) (*routine.Change, error)) *catalog.Proposal {
	prepare := func(callCtx context.Context) (*gate.Change, error) {
		planned, err := plan(callCtx)
		if err != nil {
			return nil, err
		}
		change := &gate.Change{Warnings: planned.Warnings, Detail: planned}
		change.Depend("routine", planned.Routine.ID, planned.Terms())
		subject := "routine " + strings.ToLower(planned.Routine.Name)
		step := change.Add(&gate.Step{
			Subject: subject, Key: subject + " " + planned.Intent, Before: planned.Before, AnswerIsProof: true,
			Effects: []gate.Effect{{Application: "bosun", Instance: "bosun", Severity: gate.Consequential, Summary: planned.Summary}},
			// No receipt answers a repeat: a second run reads afresh, and each of its writes has its own.
			Holds: func(context.Context) (bool, error) { return false, nil },
		})
		if planned.Progress = c.Progress; planned.Apply != nil {
			step.Send = func(ctx context.Context) error {
				if planned.Intent == "run" {
					ctx = callCtx // The gate's cannot be cancelled, and would let a step write without passing the gate itself.
				}
				return planned.Apply(ctx)
			}
		}
		return change, nil
	}
	return &catalog.Proposal{Prepare: prepare, Present: func(o *gate.Outcome, failure *fault.Error) catalog.Result {
		if failure != nil {
			return catalog.Failure(failure)
		}
		result := withRun{Report: new(catalog.ReportOf(o))}
		if run := o.Change.Detail.(*routine.Change).Run; run != nil {
			if result.Run = run.Within(shownOutput); run.Status == routine.Partial || run.Status == routine.Unknown {
				result.Status = run.Status
			}
		}
		return result
	}}
}

// withRun is a flat result whose run is written as its steps' own text.
type withRun struct {
	*catalog.Report
	Run     *routine.Run  `json:"run,omitzero"`
	Earlier []routine.Run `json:"earlier,omitempty"`
}

// Grade implements catalog.Graded.
func (r withRun) Grade() gate.Status {
	if r.Report != nil && r.Run != nil && (r.Run.Status == routine.Partial || r.Run.Status == routine.Unknown) {
		return gate.Status(r.Run.Status)
	}
	return ""
}

// Failed implements tool.Result.
func (r withRun) Failed() bool { return r.Report != nil && r.Report.Failed() }

// Text implements tool.Result.
func (withRun) Text(tree *jsontree.Node) string {
	var lines []string
	if node := tree.Get("run"); node != nil {
		var run routine.Run
		encoded, _ := json.Marshal(node) // It is the redacted form of one.
		_ = json.Unmarshal(encoded, &run)
		if lines, *node = run.Lines(), (jsontree.Node{Kind: jsontree.Object}); len(tree.Keys) == 1 {
			return strings.Join(lines, "\n")
		}
	}
	return strings.Join(append(lines, catalog.Answer(nil).Text(tree)), "\n")
}
