package mediatools

import (
	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// scope is the Sonarrs and Radarrs that a call covers. Names are resolved within it.
type scope struct {
	reader   *facts.Reader
	managers []*stack.Arr
}

// newScope covers the named instance, or with a blank one every Sonarr and Radarr.
func newScope(c *catalog.Call, instance string) (scope, error) {
	members := lists.Map(c.Stack.Managers(), func(arr *stack.Arr) stack.Member[*stack.Arr] {
		return stack.Member[*stack.Arr]{Instance: arr.Instance, Client: arr}
	})
	named, err := stack.Named(members, instance)
	if err != nil {
		return scope{}, err
	}

	managers := lists.Map(named, func(member stack.Member[*stack.Arr]) *stack.Arr { return member.Client })
	return scope{reader: c.Facts, managers: managers}, nil
}

// managing returns the managers of one kind of title, or all of them for a blank kind.
func (s scope) managing(kind media.Kind) []*stack.Arr {
	return lists.Where(s.managers, func(arr *stack.Arr) bool { return kind == "" || arr.TitleKind() == kind })
}

// mustManage fails if the call covers no manager of that kind.
func (s scope) mustManage(kind media.Kind) error {
	if len(s.managing(kind)) > 0 {
		return nil
	}
	return fault.New(fault.Unconfigured, "No instance here manages a %s.", kind).
		Fix("Films need Radarr and series Sonarr. For a series by tmdbId, give type series.")
}

// writable returns the instances that may be changed. One that is read-only gets no step, and need not stop the rest.
func writable(arrs []*stack.Arr) []config.Instance {
	var targets []config.Instance
	for _, arr := range arrs {
		if !arr.ReadOnly {
			targets = append(targets, arr.Instance)
		}
	}
	return targets
}
