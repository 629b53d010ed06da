package arr

import (
	"context"
	"reflect"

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
		Name: "arr_job_get", Doc: "Read the status of a search (and what it grabbed), import, rename or move.",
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

	switch {
	case before.Terminal != nil:
		d.warn("The job has already ended.")
	case j.binding:
		d.warn("A move cannot be cancelled: the record already has its new path, and the files must follow.")
	case !before.Cancellable:
		d.warn("%s can cancel a command only while it is queued.", d.arr.Name)
	}

	cancellation := d.planner.CancelCommand(d.arr, j.id, j.name, before.Cancellable)
	cancellation.Step.Depend(cancellation.Step.Subject, before.Status)

	cancelled := false
	cancellation.OnEnd = func(ctx context.Context, withdrawn bool) {
		cancelled = withdrawn
		if withdrawn {
			j.set(d.task, "cancelled", media.At(d.Now()), nil, d.arr.Name+" queues a cancelled command again if it restarts within a day.")
			return
		}
		d.warn("The command left the queue before it could be cancelled.")
		_ = j.refresh(ctx, d.task) // If that fails, it is still true that it cannot be cancelled.
	}
	cancellation.Step.Holds = func(context.Context) (bool, error) { return cancelled, nil }

	d.data = func(o *gate.Outcome) any { return cancelDataOf(o, d.jobObject(j), cancelled) }
	return nil
}

func cancelDataOf(o *gate.Outcome, job jobObject, cancelled bool) any {
	data := cancelData{jobObject: job, Stage: "applied"}
	switch {
	case o.Plan != "":
		data.Stage = "planned"
	case cancelled:
		data.Outcome = "cancelled"
	case o.Receipt.State == gate.Unknown:
		data.Outcome = "unknown"
	case o.Receipt.State == gate.Failed:
		return nil
	case job.Terminal != nil:
		data.Outcome = "completed"
	default:
		data.Outcome = "uncancellable"
	}
	return data
}
