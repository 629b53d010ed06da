// Package automations is the tool that manages routines.
package automations

import (
	"cmp"
	"context"
	"strings"

	"github.com/go-json-experiment/json"

	"bosun/internal/config"
	"bosun/internal/doc"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/routine"
	"bosun/internal/tool"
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
	tool.Paging
}

type runsArgs struct {
	Name string `json:"name" arg:"len=80"`
	Run  int    `json:"run" arg:"min=1" doc:"id; default the latest"`
	Step int    `json:"step" arg:"min=1 max=10" doc:"show it in full"`
}

type manager struct{ *routine.Routines }

func Tools(routines *routine.Routines) []*tool.Tool {
	m := manager{routines}
	enabling := func(on bool) func(context.Context, gate.Caller, string) (*routine.Change, error) {
		return func(ctx context.Context, caller gate.Caller, name string) (*routine.Change, error) {
			return m.PlanEnable(ctx, caller, name, on)
		}
	}
	return []*tool.Tool{{
		Name: routine.Tool, Group: routine.Group, Needs: config.AppNames(), Selector: "intent", OpenWorld: true,
		Doc: "Routines: saved tool calls, on demand or scheduled. A step may not be destructive or hold a reference. " +
			"Ready to enable or run: morning-report, weekly-digest, backlog-search. save keeps what is left out.",
		Operations: []*tool.Operation{
			tool.Read(tool.Spec{Name: "list"}, m.list),
			tool.Read(tool.Spec{Name: "runs", Doc: "past results"}, m.runs),
			tool.Change(tool.Spec{Name: "save", Risk: gate.Write}, m.save),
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
func (m manager) list(ctx context.Context, c *tool.Call, in *listArgs) (tool.Result, error) {
	if in.Name != "" {
		r, err := m.Named(ctx, c.Caller, in.Name)
		if err != nil {
			return nil, err
		}
		return tool.Answer(listing{Routines: []routineRow{{Routine: *r}}, Warnings: m.Warnings(*r)}), nil
	}
	in.PageSize = cmp.Or(in.PageSize, pageSize)
	pager, err := c.Pager("bosun", in.Paging)
	if err != nil {
		return nil, err
	}
	page, more, err := tool.PageOf(pager, func() (tool.Listing[routine.Routine, []string], error) {
		all, err := m.List(ctx, c.Caller)
		return tool.Listing[routine.Routine, []string]{Records: all, Note: m.Warnings(all...)}, err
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
	return tool.Answer(result), nil
}

// runs shows one run's steps, and lists those before it.
func (m manager) runs(ctx context.Context, c *tool.Call, in *runsArgs) (tool.Result, error) {
	runs, err := m.Runs(ctx, c.Caller, routine.RunQuery{Name: in.Name, ID: int64(in.Run), Limit: pageSize})
	switch {
	case err != nil:
		return nil, err
	case len(runs) == 0 && in.Run != 0:
		return nil, fault.New(fault.InvalidInput, "There is no run with that id.").Fix("Leave run out to see the latest. The last %d of each routine are kept.", routine.KeptRuns)
	case len(runs) == 0:
		return tool.Answer(map[string]any{"earlier": runs}), nil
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

func (m manager) save(c *tool.Call, in *routine.Draft) (*tool.Proposal, error) {
	if in.Steps != nil {
		if err := m.Check(c.Caller, in.Steps); err != nil {
			delete(c.Arguments, "steps") // Only checked arguments are logged: a stray one may be a credential.
			return nil, err
		}
	}
	return propose(c, func(ctx context.Context) (*routine.Change, error) { return m.PlanSave(ctx, c.Caller, *in) }), nil
}

func byName(intent string, plan func(context.Context, gate.Caller, string) (*routine.Change, error)) *tool.Operation {
	return tool.Change(tool.Spec{Name: intent, Risk: gate.Write}, func(c *tool.Call, in *named) (*tool.Proposal, error) {
		return propose(c, func(ctx context.Context) (*routine.Change, error) { return plan(ctx, c.Caller, in.Name) }), nil
	})
}

// propose names no target, so the gate holds no instance's turn while a run's steps wait for theirs.
func propose(c *tool.Call, plan func(context.Context) (*routine.Change, error)) *tool.Proposal {
	prepare := func(callCtx context.Context) (*gate.Change, error) {
		planned, err := plan(callCtx)
		if err != nil {
			return nil, err
		}
		change := &gate.Change{Warnings: planned.Warnings, Detail: planned}
		change.Depend("routine", planned.Routine.ID, planned.Terms())
		subject := "routine " + strings.ToLower(planned.Routine.Name)
		step := change.Add(gate.Step{
			Subject: subject, Key: subject + " " + planned.Intent, Before: planned.Before,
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
	return &tool.Proposal{Prepare: prepare, Present: func(o *gate.Outcome, failure *fault.Error) tool.Result {
		if failure != nil {
			return tool.Failure(failure)
		}
		result := withRun{Report: new(tool.ReportOf(o))}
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
	*tool.Report
	Run     *routine.Run  `json:"run,omitzero"`
	Earlier []routine.Run `json:"earlier,omitempty"`
}

// Failed implements tool.Result.
func (r withRun) Failed() bool { return r.Report != nil && r.Report.Failed() }

// Text implements tool.Result.
func (withRun) Text(tree *doc.Node) string {
	var lines []string
	if node := tree.Get("run"); node != nil {
		var run routine.Run
		encoded, _ := json.Marshal(node) // It is the redacted form of one.
		_ = json.Unmarshal(encoded, &run)
		if lines, *node = run.Lines(), (doc.Node{Kind: doc.Object}); len(tree.Keys) == 1 {
			return strings.Join(lines, "\n")
		}
	}
	return strings.Join(append(lines, tool.Answer(nil).Text(tree)), "\n")
}
