// Package ops is every change that bosun makes to Sonarr, Radarr, the download clients and a viewer's accounts. Each
// operation stands here once, with its wording, its protections, its guard, its proof and its undo,
// whichever tool asks for it. It only works out steps: the gate sends them.
package ops

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Planner works out the steps of one change.
//
// Its methods add their steps to Change. Trouble with one record refuses only that record's step.
// An error means that the app could not be read, and should fail the whole call.
type Planner struct {
	Change *gate.Change
	// Notes are details for the result that would swamp the question.
	Notes []string

	ctx   context.Context
	facts *facts.Reader
	// outages reads what is in the way of searches.
	outages *facts.Reader

	// The rest is learnt while the steps are sent, one at a time.

	// hungServers holds the time-out of each media server that has not answered a guard.
	hungServers map[string]error
	// stuckFolders names the title whose files did not go, by the instance and folder that hold it.
	stuckFolders map[string]string
}

// NewPlanner returns a planner with no steps yet.
func NewPlanner(ctx context.Context, reader *facts.Reader) *Planner {
	return &Planner{Change: &gate.Change{}, ctx: ctx, facts: reader, hungServers: map[string]error{}, stuckFolders: map[string]string{}}
}

// Subject names one of an instance's records.
func Subject(kind media.Kind, id int) string { return fmt.Sprintf("%s/%d", kind, id) }

func titleSubject(arr *stack.Arr, id int) string { return Subject(arr.TitleKind(), id) }

func (p *Planner) now() media.Time { return media.At(p.facts.Now()) }

func (p *Planner) addStep(arr *stack.Arr, subject, verb string) *gate.Step {
	return p.Change.Add(gate.NewStep(arr.Instance, subject, verb))
}

// Refuse adds a step that fails, if err is about one record. It returns any other error.
func (p *Planner) Refuse(arr *stack.Arr, subject string, err error) (*gate.Step, error) {
	return refuse(p.addStep(arr, subject, "refused"), err)
}

func refuse(step *gate.Step, err error) (*gate.Step, error) {
	failure := fault.From(err)
	aboutOneRecord := []fault.Code{fault.StaleReference, fault.InvalidInput, fault.Conflict, fault.Unsupported}
	if !slices.Contains(aboutOneRecord, failure.Code) {
		return step, err
	}
	step.Refusal = failure
	return step, nil
}

func alreadySo(step *gate.Step) {
	step.Warn("It is already as requested, so nothing is sent.")
}

// changedMeanwhile is a guard's refusal.
func changedMeanwhile(name, how string) *fault.Error {
	return fault.New(fault.Conflict, "%q was left alone, because %s.", name, how).Fix("Plan again to see it as it is now.")
}

// atRest refuses a title whose files are not yet where its record says. A delete would miss them, and the
// app can take a second move for a repeat of the first: it then changes the record and leaves the files behind.
func (p *Planner) atRest(arr *stack.Arr, title *media.Title) error {
	moving, err := p.facts.Moving(arr)
	if err != nil {
		p.Change.Warn("Whether a move is under way is unknown. %s", fault.From(err).Message)
	}
	if slices.Contains(moving, title.ID) {
		return fault.New(fault.Conflict, "%q is still being moved.", title.Label()).Fix("Wait until that has finished.")
	}
	return nil
}

// titleWithFolder reads a title whose files are about to be touched.
func (p *Planner) titleWithFolder(arr *stack.Arr, id int) (*media.Title, error) {
	title, err := p.facts.Title(arr, id)
	if err != nil {
		return nil, err
	}
	if title.Path == "" {
		return nil, noFolder(arr, title)
	}
	return title, p.atRest(arr, title)
}

func noFolder(arr *stack.Arr, title *media.Title) error {
	return fault.New(fault.Conflict, "%q has no folder.", title.Label()).Fix("Give it a path in %s.", arr.App.Title)
}

// fate says what becomes of deleted files, and makes the step depend on it.
func (p *Planner) fate(step *gate.Step, arr *stack.Arr) string {
	disposal, err := p.facts.Disposal(arr)
	step.Depend("recycle bin", disposal.Bin, disposal.BinDays)

	switch {
	case err != nil:
		return "for good, unless the app has a recycle bin"
	case !disposal.Bin:
		return "for good"
	case disposal.BinDays > 0:
		return "to the recycle bin for " + media.Count(disposal.BinDays, "day")
	}
	return "to the recycle bin, which is never emptied"
}
