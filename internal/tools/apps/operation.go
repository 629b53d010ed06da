package apps

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/stack"
)

// target is the one instance that an operation works on. Client is its
// adapter's type, or an interface that the adapter implements.
type target[Client any] struct {
	stack.Member[Client]
	Call *catalog.Call
}

// input adds the instance to an operation's own arguments.
type input[In any] struct {
	Instance string `json:"instance" arg:"len=64"`
	Own      In     `json:",embed"`
}

// none is the arguments of an operation that has none.
type none struct{}

// share says where an operation's own fields came from.
type share[Out any] struct {
	Instance string `json:"instance"`
	Own      Out    `json:",embed"`
}

// answer is the first instance's part, flat, and then those of any others.
type answer[Out any] struct {
	share[Out]
	Others    []share[Out]      `json:"otherInstances,omitempty"`
	Unchecked []catalog.Problem `json:"unreadInstances,omitempty"`
}

// Grade implements catalog.Graded.
func (a answer[Out]) Grade() gate.Status {
	for _, part := range append([]share[Out]{a.share}, a.Others...) {
		if own, ok := any(part.Own).(catalog.Graded); ok && own.Grade() != "" {
			return own.Grade()
		}
	}
	return catalog.PartialIf(len(a.Unchecked) > 0)
}

func specOf(name, doc string, risk gate.Risk) catalog.Spec {
	app, _, _ := strings.Cut(name, ".")
	return catalog.Spec{Name: name, Doc: doc, Apps: []string{app}, Needs: []string{app}, Risk: risk}
}

func membersOf[Client any](c *catalog.Call) []stack.Member[Client] {
	app, _ := split(c.Operation)
	return slices.DeleteFunc(stack.Having[Client](c.Stack), func(m stack.Member[Client]) bool { return m.App.Name != app })
}

// read makes the operation "app.operation" that reads the named instance, or each of them. Out is a struct.
func read[Client, In, Out any](name, doc string, run func(context.Context, target[Client], *In) (Out, error)) *catalog.Operation {
	return catalog.Read(specOf(name, doc, gate.Read), func(ctx context.Context, c *catalog.Call, in *input[In]) (catalog.Result, error) {
		members, err := stack.Named(membersOf[Client](c), in.Instance)
		if err != nil {
			return nil, err
		}
		var result answer[Out]
		parts := stack.Gather(resumed(c, members), func(m stack.Member[Client]) (Out, error) { return run(ctx, target[Client]{m, c}, new(in.Own)) })
		for _, p := range parts {
			if p.Err == nil {
				result.Others = append(result.Others, share[Out]{p.From.Name, p.Value})
			} else {
				result.Unchecked = append(result.Unchecked, *catalog.ProblemOf(p.From.Name, p.Err))
			}
		}
		if result.Others == nil {
			return nil, parts[0].Err
		}
		result.share, result.Others = result.Others[0], result.Others[1:]
		return catalog.Answer(result), nil
	})
}

// change makes the operation "app.operation" that changes one instance. prepare reads fresh state and writes nothing.
func change[Client, In any](name, doc string, risk gate.Risk, prepare func(context.Context, target[Client], *In) (*gate.Change, error)) *catalog.Operation {
	return catalog.Change(specOf(name, doc, risk), func(c *catalog.Call, in *input[In]) (*catalog.Proposal, error) {
		member, err := stack.One(membersOf[Client](c), in.Instance)
		on := target[Client]{member, c}
		return &catalog.Proposal{
			Targets: []config.Instance{on.Instance},
			Prepare: func(ctx context.Context) (*gate.Change, error) { return prepare(ctx, on, &in.Own) },
			Present: report,
		}, err
	})
}

// report gives one line for a run of steps that read alike and ended alike, such as a scan for each of many titles.
func report(outcome *gate.Outcome, failure *fault.Error) catalog.Result {
	if failure != nil {
		return catalog.Failure(failure)
	}

	report := catalog.ReportOf(outcome)
	report.Effects = slices.CompactFunc(report.Effects, func(a, b catalog.EffectLine) bool { return reflect.DeepEqual(a, b) })
	return catalog.Answer(report)
}

// already is the step for something that is as asked.
func (t target[Client]) already(subject, summary string) *gate.Step {
	step := gate.NewStep(t.Instance, subject, t.Call.Operation.Name)
	step.Say(gate.Informational, "%s", summary)
	return step
}

// steps is the change that consists of them.
func steps(all ...*gate.Step) *gate.Change { return &gate.Change{Steps: all} }

// noteResult adds to a step's summary what could not be known before it was sent.
func noteResult(step *gate.Step, format string, args ...any) {
	step.Effects[0].Summary += " " + fmt.Sprintf(format, args...)
}

// changedMeanwhile is a guard's failure: what was agreed to is no longer so.
func changedMeanwhile(format string, args ...any) *fault.Error {
	return fault.New(fault.Conflict, "Not sent, because %s.", fmt.Sprintf(format, args...)).Fix("Make the call again to see what it would do now.")
}
