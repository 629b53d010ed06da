package arr

import (
	"context"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/ops"
	"bosun/internal/stack"
)

type selecting interface{ selection() selection }

// draft is a change being worked out for one instance.
type draft struct {
	*task
	planner *ops.Planner

	// job is set once the change has started one, and added by an addition.
	job   *job
	added *ops.Added
	// data, if set, builds the result's payload once the gate has answered.
	data func(o *gate.Outcome) any
	// unpredictable leaves a plan's predicted effects empty.
	unpredictable bool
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
			d := &draft{task: t, planner: ops.NewPlanner(ctx, c.Facts)}
			d.planner.Change.Detail = d
			return d.planner.Change, prepare(ctx, d, in)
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

// eachItem plans a step for each reference, which must be of one of the kinds, if any are given.
func (d *draft) eachItem(tokens []string, kinds []media.Kind, plan func(h *handle) (*gate.Step, error)) error {
	for _, token := range tokens {
		h := d.held[token]

		var step *gate.Step
		err := d.takes(h, kinds...)
		if err != nil {
			step, err = d.planner.Refuse(d.arr, ops.Subject(h.kind, h.id), err)
		} else {
			step, err = plan(h)
		}
		if err != nil {
			return err
		}
		step.References = append(step.References, token)
	}
	return nil
}

// takes refuses a record of a kind that the intent is not for. With no kinds it takes any.
func (d *draft) takes(h *handle, kinds ...media.Kind) error {
	if kinds == nil || slices.Contains(kinds, h.kind) {
		return nil
	}
	return fault.New(fault.Unsupported, "%s does not take a %s.", d.Operation.Name, h.kind).Fix("Give a %s.", kindList(kinds))
}
