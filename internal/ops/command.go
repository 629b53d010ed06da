package ops

import (
	"context"
	"slices"
	"time"

	"bosun/internal/apps/servarr"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Work is a step that sets an app to work in the background. The app's acceptance is its effect.
type Work struct {
	Step *gate.Step
	// Name is the command's.
	Name string
	// TitleIDs are the titles that the work may change.
	TitleIDs []int
	// Binding is set when cancelling would leave things half done.
	Binding bool
	// Verify, if set, reads whether a command that has ended did its work, since these apps also say "completed" when files failed.
	Verify func(context.Context) (Progress, error)
	// Searched is set for a search, and reads what came of its command once that has ended.
	Searched func(context.Context, media.Command) (SearchResult, error)
	// OnStart may be set to follow the command. It is given the error if the work began and its command cannot be found.
	OnStart func(ctx context.Context, command media.Command, err error)

	command media.Command
}

// Progress is how much of its work a command did.
type Progress struct {
	// Total is 0 for work that is not counted in files.
	Done, Total int
	// Shortfall words what is missing, or is blank.
	Shortfall string
}

// start gives a step a command as its write.
func start(step *gate.Step, arr *stack.Arr, order servarr.Order, titleIDs ...int) *Work {
	work := &Work{Step: step, Name: order.Name, TitleIDs: titleIDs}
	for _, id := range titleIDs {
		step.Touches = lists.AppendNew(step.Touches, titleSubject(arr, id))
	}

	step.AnswerIsProof = true
	step.Send = arr.Touching(func(ctx context.Context) error {
		command, err := arr.Start(ctx, order)
		if err == nil {
			work.started(ctx, command, nil)
		}
		return err
	}, titleIDs...)
	step.Holds = func(ctx context.Context) (bool, error) { return work.standing(ctx, arr) }
	return work
}

func (w *Work) started(ctx context.Context, command media.Command, err error) {
	w.command = command
	if w.OnStart != nil {
		w.OnStart(ctx, command, err)
	}
}

// standing is false once the command has failed or has not done its work, so that asking again is a new change.
func (w *Work) standing(ctx context.Context, arr *stack.Arr) (bool, error) {
	command, err := arr.Command(ctx, w.command.ID)
	if fault.Is(err, fault.StaleReference) {
		return true, nil // The app has restarted, and the work may well have been done.
	}
	if err != nil {
		return true, err
	}

	if command.Result == "unsuccessful" || slices.Contains([]string{"failed", "aborted", "cancelled", "orphaned"}, command.Status) {
		return false, nil
	}
	if command.Status != "completed" || w.Verify == nil {
		return true, nil
	}
	progress, err := w.Verify(ctx)
	return progress.Shortfall == "", err
}

// Cancellation is the withdrawal of a queued command.
type Cancellation struct {
	Step *gate.Step
	// OnEnd may be set, and is told whether the command was withdrawn. If not, it had left the queue.
	OnEnd func(ctx context.Context, withdrawn bool)
}

// CancelCommand withdraws a command. With queued false it sends nothing, since the apps cancel only what has not begun.
func (p *Planner) CancelCommand(arr *stack.Arr, id int, name string, queued bool) *Cancellation {
	step := p.addStep(arr, Subject("command", id), "cancel")
	step.Say(gate.Consequential, "Cancel the %s command.", name)
	cancellation := &Cancellation{Step: step, OnEnd: func(context.Context, bool) {}}
	if !queued {
		return cancellation
	}

	step.AnswerIsProof = true
	step.Send = func(ctx context.Context) error {
		withdrawn, err := arr.Cancel(ctx, id)
		if err == nil {
			cancellation.OnEnd(ctx, withdrawn)
		}
		return err
	}
	step.Confirm = func(ctx context.Context) (bool, error) {
		// A withdrawn command leaves the list at once, and a finished one only minutes later.
		listed, err := arr.Commands(ctx)
		if err != nil || slices.ContainsFunc(listed, func(command media.Command) bool { return command.ID == id }) {
			return false, err
		}
		cancellation.OnEnd(ctx, true)
		return true, nil
	}
	return cancellation
}

// StartBackup is the step that has an app make its own backup. started is given the app's answer.
func StartBackup(app stack.Member[media.BackupMaker], patience time.Duration, started func(media.Command, error)) *gate.Step {
	step := gate.NewStep(app.Instance, "backup", "start")
	if app.BackupFolder == "" {
		step.Say(gate.Informational, "Have %s make its own backup, which stays on its disk.", app.Name)
	} else {
		step.Say(gate.Informational, "Have %s make its own backup, and copy that into the archive.", app.Name)
	}

	step.Additive = true
	step.AnswerIsProof = true
	step.Send = func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()

		command, err := app.Client.StartBackup(ctx)
		started(command, err)
		return err
	}
	return step
}
