package stack

import (
	"slices"
	"strings"
	"sync"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
)

// Adapter is what every app's client can do.
type Adapter = config.Adapter

// Member is an instance whose client has the capability T.
type Member[T any] struct {
	config.Instance
	Client T
}

// Having returns the instances with a capability: an interface of package media, or an adapter's own type.
func Having[T any](s *Stack) (members []Member[T]) {
	for _, member := range s.Members {
		if client, ok := member.Client.(T); ok {
			members = append(members, Member[T]{member.Instance, client})
		}
	}
	return members
}

// Named returns the member that an instance argument names, or all of them for a blank one.
func Named[T any](members []Member[T], instance string) ([]Member[T], error) {
	if len(members) == 0 {
		return nil, fault.New(fault.Unconfigured, "No app for this is configured.").Fix("Run `bosun setup`, or see stack_status.")
	}
	if instance == "" {
		return members, nil
	}
	name := strings.ToLower(strings.ReplaceAll(instance, "_", "-"))
	at := slices.IndexFunc(members, func(m Member[T]) bool { return m.Name == name })
	if at < 0 {
		return nil, fault.New(fault.InvalidInput, "instance names no enabled instance that can do this.").Fix("Use one of: %s.", names(members))
	}
	return members[at : at+1], nil
}

// One returns where a change goes: the member that is named, else the only one, else one app's unnamed one.
func One[T any](members []Member[T], instance string) (Member[T], error) {
	named, err := Named(members, instance)
	if err != nil {
		return Member[T]{}, err
	}
	first := named[0]
	if len(named) > 1 && (first.Name != first.App.Name || named[len(named)-1].App.Name != first.App.Name) {
		return Member[T]{}, fault.New(fault.InvalidInput, "There are several instances to choose from.").Fix("Give instance as one of: %s.", names(members))
	}
	return first, nil
}

func names[T any](members []Member[T]) string {
	return strings.Join(lists.Map(members, func(m Member[T]) string { return m.Name }), ", ")
}

// Part is one source's share of an answer.
type Part[Source, T any] struct {
	From  Source
	Value T
	Err   *fault.Error
}

// Gather reads all sources at once, so that a dead one costs only its own part.
func Gather[Source, T any](sources []Source, read func(Source) (T, error)) []Part[Source, T] {
	parts := make([]Part[Source, T], len(sources))
	var group sync.WaitGroup
	for i, source := range sources {
		part := &parts[i]
		part.From = source
		group.Go(func() {
			part.Err = fault.From(fault.Guard(func() (err error) {
				part.Value, err = read(source)
				return err
			}))
		})
	}
	group.Wait()
	return parts
}
