package arr

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

type selecting interface{ selection() selection }

// draft is a change being worked out for one instance.
type draft struct {
	*task
	gate.Change
	// These are filled in as the steps are sent.
	job     *job
	created *link
	// data, if set, builds the result's payload once the gate has answered.
	data func(o *gate.Outcome) any
	// unpredictable leaves a plan's predicted effects empty.
	unpredictable bool
	// moving is the titles whose files are on their way, once read.
	moving *[]int
}

// started is the job of a change that was applied, or nil.
func (d *draft) started(o *gate.Outcome) *job {
	if o.Receipt == nil || o.Receipt.State == gate.Failed || o.Receipt.State == gate.Unknown {
		return nil
	}
	return d.job
}

// change makes an operation that prepare works out and the gate carries out.
func change[In selecting](spec catalog.Spec, prepare func(context.Context, *draft, *In) error) *catalog.Operation {
	return changeWith(spec, func(ctx context.Context, d *draft, in *In) error {
		return d.attempt(ctx, func() error { return prepare(ctx, d, in) })
	})
}

// changeWith is change without the version check.
func changeWith[In selecting](spec catalog.Spec, prepare func(context.Context, *draft, *In) error) *catalog.Operation {
	return catalog.Change(spec, func(c *catalog.Call, in *In) (*catalog.Proposal, error) {
		t, err := oneTask(c, (*in).selection())
		if err != nil {
			return nil, err
		}
		proposal := &catalog.Proposal{Present: t.present, Prepare: func(ctx context.Context) (*gate.Change, error) {
			if t.refusal != nil {
				return nil, t.refusal
			}
			d := &draft{task: t}
			d.Detail = d
			return &d.Change, prepare(ctx, d, in)
		}}
		if t.arr != nil {
			proposal.Targets = []config.Instance{t.arr.Instance}
		}
		return proposal, nil
	})
}

// oneTask picks where a change goes: where its references point, else to the unnamed or only instance.
func oneTask(c *catalog.Call, s selection) (*task, error) {
	all, err := tasks(c, s)
	if err != nil {
		return nil, err
	}
	first := all[0]
	if slices.ContainsFunc(all, func(t *task) bool { return t.app != first.app }) {
		return nil, fault.New(fault.InvalidInput, "%s needs application.", c.Operation.Name).Fix("Give it as sonarr or radarr, or name an instance.")
	}
	if len(all) > 1 && first.arr.Name != first.app {
		return nil, fault.New(fault.InvalidInput, "There are several %s instances.", first.app).
			Fix("Give instance as one of: %s.", strings.Join(stack.NamesOf(c.Stack.ArrsOf(first.app)), ", "))
	}
	return first, nil
}

// inApplication is the arguments of a change that no reference places.
type inApplication struct {
	Application string `json:"application" arg:"enum=sonarr,radarr"`
	onInstance
}

func (a inApplication) selection() selection {
	s := a.onInstance.selection()
	if a.Application != "" {
		s.apps = []string{a.Application}
	}
	return s
}

// step adds a step on subject. verb and subject together identify it.
func (d *draft) step(subject, verb string, references ...string) *gate.Step {
	return d.Add(&gate.Step{Instance: d.arr.Name, Subject: subject, Key: subject + " " + verb, References: references})
}

// stepFor is step, except that it joins the references to an equal step if there is one.
func (d *draft) stepFor(subject, verb, reference string) (step *gate.Step, isNew bool) {
	for _, step := range d.Steps {
		if step.Key == subject+" "+verb {
			step.References = append(step.References, reference)
			return step, false
		}
	}
	return d.step(subject, verb, reference), true
}

func subjectOf(kind media.Kind, id int) string { return fmt.Sprintf("%s/%d", kind, id) }

func (d *draft) effect(step *gate.Step, severity gate.Severity, format string, args ...any) {
	step.Effects = append(step.Effects, gate.Effect{Application: d.app, Instance: d.arr.Name, Severity: severity, Summary: fmt.Sprintf(format, args...)})
}

// send gives a step its write, after which the titles are read again for the library's snapshot.
func (d *draft) send(step *gate.Step, write func(context.Context) error, titleIDs ...int) {
	step.Send = d.arr.Touching(write, titleIDs...)
}

// refuse fails one step when err is about its own record. Any other error is
// returned, to fail the whole call.
func refuse(step *gate.Step, err error) error {
	failure := fault.From(err)
	if slices.Contains([]fault.Code{fault.StaleReference, fault.InvalidInput, fault.Conflict, fault.Unsupported}, failure.Code) {
		step.Refusal = failure
		return nil
	}
	return err
}

func alreadySo(step *gate.Step) {
	step.Warnings = append(step.Warnings, "It is already as requested, so nothing is sent.")
}
