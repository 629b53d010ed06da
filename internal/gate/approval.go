package gate

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/cache"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/redact"
)

// Approver says whether a person has agreed to a change. It never waits for
// one: the call ends, and is made again with the answer, so that the facts are
// read afresh just before anything is sent.
type Approver interface {
	// Approve returns nil only for a yes to this very question, and uses that yes up.
	Approve(ctx context.Context, q Question) error
}

// Question is what a person is asked.
type Question struct {
	Caller    Caller
	Operation Operation
	// Key covers the caller, the operation, its options, the apps' own ids and the read set.
	// It leaves out references, which expire, and the text, whose figures may tick.
	Key  string
	Text string
	// Whole is Text with everything that the steps cover, for where there is more room than in a form.
	Whole string
	// Intent is the same whenever this caller asks for the same thing, whatever the facts have become.
	Intent string
	// Subjects are digests of what the steps are done to.
	Subjects []string
}

// Queue keeps questions for later.
type Queue interface {
	// Withdraw removes the questions with that intent, and those about any of the subjects. A denial stays.
	Withdraw(ctx context.Context, intent string, subjects []string)
}

func approve(ctx context.Context, r Request, change *Change, sending []*Step) error {
	if r.Approver == nil {
		return CannotAsk{}.Approve(ctx, Question{})
	}
	// The question leaves out the steps that a receipt answers, so a yes must not outlast that receipt.
	asked := slices.Sorted(slices.Values(lists.Map(sending, (*Step).id)))

	return r.Approver.Approve(ctx, Question{
		Caller:    r.Caller,
		Operation: r.Operation,
		Key:       Digest(r.Caller.Key(), r.Operation.Tool, r.Operation.Name, r.Options, change.terms(), asked),
		Text:      consequences(change, sending, false),
		Whole:     consequences(change, sending, true),
		Intent:    r.intent(change),
		Subjects:  subjectDigests(sending),
	})
}

// intent names what references stand for by the steps' subjects, since references do not outlive a process.
func (r *Request) intent(change *Change) string {
	var named []string
	if r.Options != r.Input {
		named = lists.Map(change.Steps, func(step *Step) string { return step.subjects()[0] })
		slices.Sort(named)
	}
	return Digest(r.Caller.Owner(), r.Operation.Tool, r.Operation.Name, r.Options, named)
}

// subjectDigests leaves out the steps that change nothing about their subject.
func subjectDigests(steps []*Step) (digests []string) {
	for _, step := range steps {
		if step.Additive {
			continue
		}
		for _, subject := range step.subjects() {
			digests = lists.AppendNew(digests, Digest(subject))
		}
	}
	return digests
}

// withdrawQuestions ends the waiting questions that a call has overtaken: its own earlier ones,
// and anyone's about what it changed.
func (g *Gate) withdrawQuestions(ctx context.Context, r Request, outcome *Outcome) {
	if g.Queue == nil {
		return
	}
	changed := lists.Map(lists.Where(outcome.Results, Result.acted), func(result Result) *Step { return result.Step })
	g.Queue.Withdraw(ctx, r.intent(outcome.Change), subjectDigests(changed))
}

// consequences words a question. The person sees nothing else, so it holds the warnings too.
func consequences(change *Change, sending []*Step, whole bool) string {
	const longest = 2000
	lines := []string{"Allow bosun to do this?"}
	for _, step := range sending {
		for _, effect := range step.Effects {
			lines = append(lines, fmt.Sprintf("- %s: %s", effect.Instance, redact.Plain(effect.Summary, longest)))
		}
		if whole {
			for _, name := range step.Covers {
				lines = append(lines, "  - "+redact.Plain(name, longest))
			}
		}
		for _, warning := range step.Warnings {
			lines = append(lines, fmt.Sprintf("- %s: %s", step.Instance, redact.Plain(warning, longest)))
		}
	}
	if change.Total != "" && len(sending) > 1 {
		lines = append(lines, change.Total)
	}
	for _, warning := range change.Warnings {
		lines = append(lines, "Note: "+redact.Plain(warning, longest))
	}
	return strings.Join(lines, "\n")
}

const waysForward = "The owner can give this connection the approval queue (--approvals queue), where a person approves in a terminal or the dashboard, " +
	"or run the same change with `bosun call` in a terminal, or use a host that shows approval forms (MCP elicitation)."

// CannotAsk is the approver of a caller that has no way to reach a person.
type CannotAsk struct{}

// Approve always refuses.
func (CannotAsk) Approve(context.Context, Question) error {
	return fault.New(fault.ApprovalUnavailable, "This change needs a person's yes, and there is no way to ask for one here, so nothing changed.").Fix(waysForward)
}

// Declined is the failure for any answer that is not a plain yes.
func Declined() *fault.Error {
	return fault.New(fault.ApprovalDeclined, "The change was not approved, so nothing changed.").
		Fix("Do not try again unless the user asks. If no question was shown, the host declined by itself. " + waysForward)
}

// Ask is the error that tells a front door to put a question to a person and
// then repeat the call with their Answer.
type Ask struct{ ID, Text string }

func (*Ask) Error() string { return "a person must be asked" }

// Answer is a person's reply to an Ask.
type Answer struct {
	ID  string
	Yes bool
	// CanAskAgain is set by a front door that can put a further question in the same call.
	CanAskAgain bool
}

// QuestionLifetime is how long a person has to answer.
const QuestionLifetime = 10 * time.Minute

// Prompts approves by asking on the spot, with a form or at a terminal.
type Prompts struct{ open *cache.Map[string] }

// NewPrompts returns a set of open questions.
func NewPrompts(now func() time.Time) *Prompts {
	return &Prompts{cache.NewMap[string](maxRemembered, QuestionLifetime, now)}
}

// First is the approver for a call that brings no answer.
func (p *Prompts) First() Approver {
	return approverFunc(func(q Question) error {
		id := rand.Text()
		p.open.Put(q.Caller.Key()+id, q.Key)
		return &Ask{id, q.Text}
	})
}

// Answered is the approver for a call that brings one. The question is closed
// now, whatever becomes of the call.
func (p *Prompts) Answered(caller Caller, answer Answer) Approver {
	asked, open := p.open.Take(caller.Key() + answer.ID)
	return approverFunc(func(q Question) error {
		switch {
		case answer.CanAskAgain && answer.Yes && (!open || asked != q.Key && q.Operation.AlwaysAsks):
			return p.First().Approve(context.Background(), q)
		case !open:
			return fault.New(fault.ApprovalDeclined, "That answer is not to an open question: it has expired or was used already. Nothing changed.").
				Fix("Make the call again to be asked again.")
		case !answer.Yes:
			return Declined()
		case asked != q.Key:
			return fault.New(fault.StalePlan, "The change is no longer the one that was approved, so nothing was done.").
				Fix("Make the call again to be asked about it as it now stands.")
		}
		open = false
		return nil
	})
}

type approverFunc func(Question) error

func (f approverFunc) Approve(_ context.Context, q Question) error { return f(q) }
