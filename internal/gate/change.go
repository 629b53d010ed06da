package gate

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// Change is what a tool wants done, worked out from fresh reads. Making one changes nothing.
type Change struct {
	Steps []*Step
	// ReadSet is the facts that the steps depend on, and no others.
	ReadSet []Fact
	// Total sums up several steps for the person who is asked.
	Total    string
	Warnings []string
	// Detail is the tool's own, and comes back with a repeated receipt.
	Detail any
}

// Depend adds a fact to the read set.
func (c *Change) Depend(key string, values ...any) {
	if fact := (Fact{key, Digest(values...)}); !slices.Contains(c.ReadSet, fact) {
		c.ReadSet = append(c.ReadSet, fact)
	}
}

// Add appends a step and returns it.
func (c *Change) Add(step Step) *Step {
	c.Steps = append(c.Steps, &step)
	return &step
}

// Undoable reports whether stack_undo could reverse the change. What loses
// nothing, such as a search, may go along with a reversible step.
func (c *Change) Undoable() bool {
	reversible := false
	for _, step := range c.Steps {
		loses := slices.ContainsFunc(step.Effects, func(e Effect) bool { return e.Severity == Irreversible })
		if step.Sends() && step.Undo == nil && loses {
			return false
		}
		reversible = reversible || step.Sends() && step.Undo != nil
	}
	return reversible
}

// fingerprint differs whenever applying the change would mean something else.
func (c *Change) fingerprint() string {
	var parts []string
	for _, fact := range c.ReadSet {
		parts = append(parts, fact.Key+fact.Digest)
	}
	for _, step := range c.Steps {
		parts = append(parts, fmt.Sprint(step.Key, step.Sends()))
	}
	slices.Sort(parts)
	return Digest(parts)
}

// Fact is one thing that was read.
type Fact struct {
	Key    string `json:"key"`
	Digest string `json:"digest"`
}

// Digest hashes plain values. They must hold no pointers, whose addresses would be hashed.
func Digest(values ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", values))
	return hex.EncodeToString(sum[:12])
}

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

// Step is at most one write. With a Refusal it cannot be done, and with
// neither that nor Send it is already as asked.
type Step struct {
	Instance string
	// Key says what is done to what, in the app's own ids.
	Key string
	// Subject says what it is done to. A later step on the same subject ends this one's receipt.
	Subject string
	// Additive marks a step that undoes nothing, such as a grab, and so ends no receipt.
	Additive bool
	// References are the caller's names for what the step covers.
	References []string
	Effects    []Effect
	// Covers names each thing that the step is done to, if Effects has room for only some.
	Covers   []string
	Warnings []string
	Refusal  *fault.Error
	// Before and After are the changed values, for the record.
	Before, After any
	// Undo is how to reverse the step, or nil if that cannot be done.
	Undo *media.Undo

	// Send makes the write. It is called at most once.
	Send func(context.Context) error
	// Confirm reads whether a write whose answer was lost took effect.
	Confirm func(context.Context) (bool, error)
	// SafeToRepeat makes a write that Confirm did not find a plain failure and not an unknown.
	SafeToRepeat bool
	// Holds reads whether the result is still in place. Once it is not, the same call is a new change.
	Holds func(context.Context) (bool, error)
}

// Summary is the step's effects in one text.
func (s *Step) Summary() string {
	return strings.Join(lists.Map(s.Effects, func(e Effect) string { return e.Summary }), " ")
}

// Sends reports whether applying the step would write.
func (s *Step) Sends() bool { return s.Send != nil && s.Refusal == nil }

// State is how a change, or one step, ended.
type State string

// The states.
const (
	Succeeded State = "succeeded"
	Failed    State = "failed"
	Unknown   State = "outcome_unknown"
	// Denied appears only in the record: a denied change has no receipt.
	Denied State = "denied"
)

// Result is how one step ended, or for a plan how it would begin.
type Result struct {
	Step     *Step
	State    State
	Err      *fault.Error
	Warnings []string
	sent     bool
	// turn orders the changes that were applied.
	turn int64
}

// Outcome is the gate's answer.
type Outcome struct {
	Change  *Change
	Results []Result
	// Plan is set by planning, and Receipt by applying.
	Plan    string
	Receipt *Receipt
	// PlanOnly is set on a plan that its caller may not apply.
	PlanOnly bool
	// Repeated is set when nothing was sent because the receipt of an earlier call answered.
	Repeated bool
}

// Receipt names one applied change.
type Receipt struct {
	Reference string `json:"reference"`
	State     State  `json:"state"`
}
