package mediatools

import (
	"context"
	"slices"
	"strings"
	"sync"

	"bosun/internal/apps/servarr"
	"bosun/internal/fault"
	"bosun/internal/library"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/tool"
)

// survey is one call's reading of the stack. It remembers what could not be read, and is safe for concurrent use.
type survey struct {
	*tool.Call
	// managers are the Sonarrs and Radarrs that the call covers.
	managers []*stack.Arr
	fresh    bool

	mu    sync.Mutex
	holes []tool.Problem
}

// newSurvey covers the named instance, or with a blank one every Sonarr and Radarr.
func newSurvey(c *tool.Call, instance string) (*survey, error) {
	var members []stack.Member[*stack.Arr]
	for _, arr := range c.Stack.Arrs {
		if arr.Library != nil {
			members = append(members, stack.Member[*stack.Arr]{Instance: arr.Instance, Client: arr})
		}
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
	hole := *tool.ProblemOf(instance, failure)
	hole.Message = "Unknown: " + what + ". " + hole.Message
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.holes, hole) {
		s.holes = append(s.holes, hole)
	}
	return true
}

// unchecked lists what could not be read, in a steady order.
func (s *survey) unchecked() []tool.Problem {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(slices.Values(s.holes), func(a, b tool.Problem) int { return strings.Compare(a.Instance+a.Message, b.Instance+b.Message) })
}

// managing returns the managers of one kind of title, or all of them for a blank kind.
func (s *survey) managing(kind media.Kind) []*stack.Arr {
	return slices.DeleteFunc(slices.Clone(s.managers), func(arr *stack.Arr) bool { return kind != "" && arr.TitleKind() != kind })
}

// fromManagers reads from each at once, after its version check. It returns the parts that
// could be read, and the failure of one that could not.
func fromManagers[T any](ctx context.Context, s *survey, arrs []*stack.Arr, what string, read func(*stack.Arr) (T, error)) (parts []stack.Part[*stack.Arr, T], hole error) {
	for _, part := range stack.Gather(arrs, func(arr *stack.Arr) (value T, err error) {
		if _, err = arr.Check(ctx, servarr.VersionMaxAge); err == nil {
			value, err = read(arr)
		}
		return value, err
	}) {
		if part.Err == nil {
			parts = append(parts, part)
		} else if s.missed(part.From.Name, what, part.Err) {
			hole = part.Err
		}
	}
	return parts, hole
}

// work is one film or series, in however many instances.
type work struct {
	// Title is the first copy, or a lookup result if there is none.
	*media.Title
	copies []holding
}

// holding is one instance's record of a work.
type holding struct {
	arr *stack.Arr
	*media.Title
}

type workKey struct {
	kind media.Kind
	id   int
}

func keyOf(t *media.Title) workKey { return workKey{t.Kind, t.ExternalID()} }

// inLibraries returns the works that a query selects, each with every copy that it selects.
// With a hole, they are those of the libraries that could be read.
func (s *survey) inLibraries(ctx context.Context, kind media.Kind, q library.Query) (works []*work, hole error) {
	parts, hole := fromManagers(ctx, s, s.managing(kind), "its library", func(arr *stack.Arr) ([]*media.Title, error) {
		snapshot, err := arr.Library.Snapshot(ctx, s.fresh)
		if err != nil {
			return nil, err
		}
		return snapshot.Find(q), nil
	})
	known := map[workKey]*work{}
	for _, part := range parts {
		for _, title := range part.Value {
			w := known[keyOf(title)]
			if w == nil {
				w = &work{Title: title}
				known[keyOf(title)], works = w, append(works, w)
			}
			w.copies = append(w.copies, holding{part.From, title})
		}
	}
	return works, hole
}
