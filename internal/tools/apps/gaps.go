package apps

import (
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
)

// gaps names the parts of an answer that could not be read.
type gaps struct {
	Unchecked []catalog.Problem `json:"unchecked,omitempty"`
}

// part returns one part of an answer, or else notes why it is missing and returns nil.
func part[T any](g *gaps, what string, read func() (T, error)) *T {
	value, err := read()
	if err == nil {
		return &value
	}
	problem := catalog.ProblemOf("", fault.From(err))
	problem.Message = what + ": " + problem.Message
	g.Unchecked = append(g.Unchecked, *problem)
	return nil
}

// Grade implements catalog.Graded.
func (g gaps) Grade() gate.Status { return catalog.PartialIf(len(g.Unchecked) > 0) }
