package arr

import (
	"context"
	"reflect"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

type jobArgs struct {
	Job string `json:"job" arg:"required ref=job"`
	onInstance
}

func jobGetTool() *catalog.Tool {
	spec := catalog.Spec{Apps: allApps, Data: []reflect.Type{reflect.TypeFor[jobObject]()}}
	return &catalog.Tool{
		Name: "arr_job_get", Doc: "Read the status of a search, import, rename or move.",
		Operations: []*catalog.Operation{catalog.Read(spec, func(ctx context.Context, c *catalog.Call, in *jobArgs) (catalog.Result, error) {
			t, err := oneTask(c, in.selection())
			if err != nil {
				return nil, err
			}
			j := t.held[in.Job].detail.(*job)
			if failure := fault.From(j.refresh(ctx, t)); failure != nil {
				t.warn("This is the last known status, because the job could not be read (%s). %v", failure.Code, failure)
			}
			o := t.outcome(nil)
			o.Data, o.Items = t.jobObject(j), []item{}
			return newEnvelope(o), nil
		})},
	}
}

type cancelData struct {
	jobObject
	Stage   string `json:"stage"`
	Outcome string `json:"outcome,omitzero"`
}

func jobCancelTool() *catalog.Tool {
	spec := catalog.Spec{Apps: allApps, Risk: gate.Write, Data: []reflect.Type{reflect.TypeFor[cancelData]()}}
	return &catalog.Tool{
		Name: "arr_job_cancel", Doc: "Cancel a job that is still queued.",
		Operations: []*catalog.Operation{changeWith(spec, prepareCancel)},
	}
}

func prepareCancel(ctx context.Context, d *draft, in *jobArgs) error {
	j := d.held[in.Job].detail.(*job)
	if err := j.refresh(ctx, d.task); err != nil {
		return err
	}
	before := j.state()
	step := d.step(subjectOf("command", j.id), "cancel")
	d.Depend(step.Subject, before.Status)
	d.effect(step, gate.Consequential, "Cancel the %s command.", j.name)

	withdrawn := false
	step.Holds = func(ctx context.Context) (bool, error) {
		err := j.refresh(ctx, &task{Call: d.Call, app: d.app, arr: d.arr})
		return withdrawn || j.state().Status == before.Status, err
	}
	markWithdrawn := func() {
		withdrawn = true
		j.set(d.task, "cancelled", media.At(d.Now()), nil, d.arr.Name+" queues a cancelled command again if it restarts within a day.")
	}
	switch {
	case before.Terminal != nil:
		d.warn("The job has already ended.")
	case j.binding:
		d.warn("A move cannot be cancelled: the record already has its new path, and the files must follow.")
	case !before.Cancellable:
		d.warn("%s can cancel a command only while it is queued.", d.arr.Name)
	default:
		d.send(step, func(ctx context.Context) error {
			done, err := d.arr.Cancel(ctx, j.id)
			if done {
				markWithdrawn()
			} else if err == nil {
				d.warn("The command left the queue before it could be cancelled.")
				_ = j.refresh(ctx, d.task) // If that fails, it is still true that it cannot be cancelled.
			}
			return err
		})
		step.Confirm = func(ctx context.Context) (bool, error) {
			// A withdrawn command leaves the list at once, and a finished one only minutes later.
			listed, err := d.arr.Commands(ctx)
			if err == nil && !slices.ContainsFunc(listed, func(c media.Command) bool { return c.ID == j.id }) {
				markWithdrawn()
			}
			return withdrawn, err
		}
	}
	d.data = func(o *gate.Outcome) any {
		data := cancelData{d.jobObject(j), "applied", "uncancellable"}
		switch {
		case o.Plan != "":
			data.Stage, data.Outcome = "planned", ""
		case withdrawn:
			data.Outcome = "cancelled"
		case o.Receipt.State == gate.Unknown:
			data.Outcome = "unknown"
		case o.Receipt.State == gate.Failed:
			return nil
		case data.Terminal != nil:
			data.Outcome = "completed"
		}
		return data
	}
	return nil
}
