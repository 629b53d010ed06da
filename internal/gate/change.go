package gate

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"bosun/internal/lists"
)

// Change is what a tool wants done, worked out from fresh reads. Making one changes nothing.
type Change struct {
	Steps []*Step
	// Total sums up several steps for the person who is asked.
	Total    string
	Warnings []string
	// Holds may be set by a call that picks its own work. Once it is false there is new work,
	// and the same call is no repeat.
	Holds func(context.Context) (bool, error)
	// SentOnce marks a change that is never taken up again in part, because its steps belong to one job.
	SentOnce bool
	// Detail is the tool's own, and comes back with a repeated receipt.
	Detail any

	readSet []Fact
}

// Depend notes a fact that all the steps rest on.
func (c *Change) Depend(key string, values ...any) {
	c.readSet = lists.AppendNew(c.readSet, Fact{Key: key, Digest: Digest(values...)})
}

// ReadSet is the facts that the steps depend on, and no others.
func (c *Change) ReadSet() []Fact {
	facts := append([]Fact{}, c.readSet...)
	for _, step := range c.Steps {
		facts = lists.AppendNew(facts, step.readSet...)
	}
	return facts
}

// Add appends a step and returns it.
func (c *Change) Add(step *Step) *Step {
	c.Steps = append(c.Steps, step)
	return step
}

// Warn adds a warning about the whole change.
func (c *Change) Warn(format string, args ...any) {
	c.Warnings = lists.AppendNew(c.Warnings, fmt.Sprintf(format, args...))
}

// Undoable reports whether stack_undo could reverse the change. What loses
// nothing, such as a search, may go along with a reversible step.
func (c *Change) Undoable() bool {
	reversible := false
	for _, step := range lists.Where(c.Steps, (*Step).Sends) {
		if step.Undo != nil {
			reversible = true
		} else if slices.ContainsFunc(step.Effects, func(e Effect) bool { return e.Severity == Irreversible }) {
			return false
		}
	}
	return reversible
}

// refuseUnasked refuses the steps that only a person's yes allows.
func (c *Change) refuseUnasked() {
	for _, step := range c.Steps {
		if step.Sends() && step.NeedsYes != nil {
			step.Refusal = step.NeedsYes
		}
	}
}

// sharedTerms are the facts that all the steps rest on.
func (c *Change) sharedTerms() []string {
	return lists.Map(c.readSet, func(fact Fact) string { return fact.Key + fact.Digest })
}

// terms differ whenever applying the change would mean something else. They are sorted.
func (c *Change) terms() []string {
	terms := append(c.sharedTerms(), lists.Map(c.Steps, (*Step).fingerprint)...)
	slices.Sort(terms)
	return terms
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
