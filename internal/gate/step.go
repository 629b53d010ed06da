package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// Step is at most one write. With a Refusal it cannot be done, and with
// neither that nor Send it is already as asked.
type Step struct {
	Instance string
	// Key says what is done to what, in the app's own ids.
	Key string
	// Subject says what it is done to. A later step on the same subject ends this one's receipt.
	Subject string
	// Touches lists further subjects, such as the title that a file belongs to.
	Touches []string
	// Elsewhere lists, by instance, subjects of other instances that it changes, as removing a torrent does an *arr's queue.
	Elsewhere map[string][]string
	// Additive marks a step that undoes nothing, such as a grab, and so ends no receipt.
	Additive bool
	// References are the caller's names for what the step covers.
	References []string

	// Label names what it is done to, in a few words.
	Label   string
	Effects []Effect
	// Covers names each thing that the step is done to, if Effects has room for only some.
	Covers   []string
	Warnings []string

	Refusal *fault.Error
	// NeedsYes is the refusal for a caller whose changes nobody is asked about.
	NeedsYes *fault.Error
	// Destructive gives the whole change that risk, for an operation that only its facts make so.
	Destructive bool

	// Before and After are the changed values, for the record.
	Before, After any
	// Undo is how to reverse the step, or nil if that cannot be done.
	Undo *media.Undo

	// Requires lists earlier steps that must have succeeded.
	Requires []*Step
	// Guard looks again, just before Send, at what can change in seconds. An error skips the step.
	Guard func(context.Context) error
	// Send makes the write. It is called at most once.
	Send func(context.Context) error
	// Confirm reads whether the write has taken effect. It is asked again until it has, or Patience ends.
	// Its error may be a *Partly.
	Confirm func(context.Context) (bool, error)
	// Patience is how long the effect may take to show, if longer than usual.
	Patience time.Duration
	// AnswerIsProof marks a step that only starts or cancels work, or that changes bosun itself.
	// Confirm is then needed only when the answer is lost.
	AnswerIsProof bool
	// SafeToRepeat makes a lost write that Confirm did not find a plain failure and not an unknown.
	SafeToRepeat bool
	// Holds reads whether the result is still in place, where Confirm does not tell that.
	// Once it is not, the same call is a new change.
	Holds func(context.Context) (bool, error)

	application string
	readSet     []Fact
}

// NewStep begins a step on an instance. subject and verb together identify it.
func NewStep(instance config.Instance, subject, verb string) *Step {
	return &Step{Instance: instance.Name, Subject: subject, Key: subject + " " + verb, application: instance.App.Name}
}

// Say adds an effect to a step that NewStep made.
func (s *Step) Say(severity Severity, format string, args ...any) {
	s.Effects = append(s.Effects, Effect{
		Application: s.application,
		Instance:    s.Instance,
		Severity:    severity,
		Summary:     fmt.Sprintf(format, args...),
	})
}

// Warn adds a warning.
func (s *Step) Warn(format string, args ...any) {
	s.Warnings = lists.AppendNew(s.Warnings, fmt.Sprintf(format, args...))
}

// Depend notes a fact that the step rests on. A plan or a yes lapses when one changes.
func (s *Step) Depend(key string, values ...any) {
	s.readSet = lists.AppendNew(s.readSet, Fact{Key: key, Digest: Digest(values...)})
}

// Summary is the step's effects in one text.
func (s *Step) Summary() string {
	return strings.Join(lists.Map(s.Effects, func(e Effect) string { return e.Summary }), " ")
}

// Sends reports whether applying the step would write.
func (s *Step) Sends() bool { return s.Send != nil && s.Refusal == nil }

// id tells the step from those on other instances too.
func (s *Step) id() string { return s.Instance + " " + s.Key }

// subjects lists all that the step is done to, its own subject first.
func (s *Step) subjects() []string {
	own := s.Subject
	if own == "" {
		own = s.Key
	}
	all := append([]string{own}, s.Touches...)
	subjects := lists.Map(all, func(subject string) string { return s.Instance + " " + subject })

	for instance, others := range s.Elsewhere {
		for _, subject := range others {
			subjects = append(subjects, instance+" "+subject)
		}
	}
	return subjects
}

// fingerprint differs whenever sending the step would mean something else.
func (s *Step) fingerprint() string {
	facts := lists.Map(s.readSet, func(fact Fact) string { return fact.Key + fact.Digest })
	slices.Sort(facts)
	return Digest(s.id(), s.Sends(), facts)
}

// Partly is what Confirm returns while only part of a step's effect is there.
// If the rest never comes, the step fails with Failure.
type Partly struct {
	Failure *fault.Error
	// Undo reverses the part that was done. It may be nil.
	Undo *media.Undo
	// Open is set when the rest may yet come, or cannot be seen, so that the outcome is unknown.
	Open bool
	// Lasting is set when the steps after it would fail alike, each doing its own harm. A blind repeat then tries none of them.
	Lasting bool
}

func (p *Partly) Error() string { return p.Failure.Error() }

// Severity is how much an effect matters.
type Severity string

// The severities.
const (
	Informational Severity = "informational"
	Consequential Severity = "consequential"
	Irreversible  Severity = "destructive"
)

// Effect is one consequence, worded for a person.
type Effect struct {
	Application string   `json:"application"`
	Instance    string   `json:"instance"`
	Severity    Severity `json:"severity"`
	Summary     string   `json:"summary"`
}
