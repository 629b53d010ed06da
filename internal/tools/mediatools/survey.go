package mediatools

import (
	"slices"
	"strings"
	"sync"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// survey is one call's reading of the stack. It remembers what could not be read, and is safe for concurrent use.
type survey struct {
	*catalog.Call
	// managers are the Sonarrs and Radarrs that the call covers.
	managers []*stack.Arr
	fresh    bool

	// unlisted holds the managers whose library could not be read.
	unlisted sync.Map

	mu    sync.Mutex
	holes []hole
}

// hole is something that could not be read, and why.
type hole struct {
	what string
	catalog.Problem
}

// writable returns the instances of those that may be changed. What is read-only gets no step, and need not stop the rest.
func writable(arrs []*stack.Arr) (targets []config.Instance) {
	for _, arr := range arrs {
		if !arr.ReadOnly {
			targets = append(targets, arr.Instance)
		}
	}
	return targets
}

// newSurvey covers the named instance, or with a blank one every Sonarr and Radarr.
func newSurvey(c *catalog.Call, instance string) (*survey, error) {
	var members []stack.Member[*stack.Arr]
	for _, arr := range c.Stack.Managers() {
		members = append(members, stack.Member[*stack.Arr]{Instance: arr.Instance, Client: arr})
	}
	members, err := stack.Named(members, instance)
	s := &survey{Call: c}
	for _, member := range members {
		s.managers = append(s.managers, member.Client)
	}
	return s, err
}

// missed notes a failed read, if err is one, and reports whether it was.
func (s *survey) missed(instance, what string, err error) bool {
	failure := fault.From(err)
	if failure == nil {
		return false
	}
	missing := hole{what, *catalog.ProblemOf(instance, failure)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holes = lists.AppendNew(s.holes, missing)
	return true
}

// unchecked lists what could not be read, in a steady order. All that one failure hid shares a row.
func (s *survey) unchecked() (rows []catalog.Problem) {
	s.mu.Lock()
	defer s.mu.Unlock()
	hidden := map[catalog.Problem][]string{}
	for _, h := range s.holes {
		hidden[h.Problem] = append(hidden[h.Problem], h.what)
	}
	for row, what := range hidden {
		slices.Sort(what)
		row.Message = "Unknown: " + strings.Join(what, "; ") + ". " + row.Message
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b catalog.Problem) int { return strings.Compare(a.Instance+a.Message, b.Instance+b.Message) })
	return rows
}

// managing returns the managers of one kind of title, or all of them for a blank kind.
func (s *survey) managing(kind media.Kind) []*stack.Arr {
	return slices.DeleteFunc(slices.Clone(s.managers), func(arr *stack.Arr) bool { return kind != "" && arr.TitleKind() != kind })
}

// mustManage fails if the call covers no manager of that kind.
func (s *survey) mustManage(kind media.Kind) error {
	if len(s.managing(kind)) > 0 {
		return nil
	}
	return fault.New(fault.Unconfigured, "No instance here manages a %s.", kind).Fix("Films need Radarr and series Sonarr. For a series by tmdbId, give type series.")
}
