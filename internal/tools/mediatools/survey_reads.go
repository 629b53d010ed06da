package mediatools

import (
	"context"

	"bosun/internal/apps/servarr"
	"bosun/internal/facts"
	"bosun/internal/judge/diagnose"
	"bosun/internal/stack"
)

// fromManagers reads from each at once, after its version check. It returns the parts that
// could be read, and one failure for all that could not.
func fromManagers[T any](ctx context.Context, s *survey, arrs []*stack.Arr, what string, read func(*stack.Arr) (T, error)) (parts []stack.Part[*stack.Arr, T], failure error) {
	for _, part := range stack.Gather(arrs, func(arr *stack.Arr) (value T, err error) {
		if _, err = arr.Check(ctx, servarr.VersionMaxAge); err == nil {
			value, err = read(arr)
		}
		return value, err
	}) {
		if part.Err == nil {
			parts = append(parts, part)
		} else if s.missed(part.From.Name, what, part.Err) {
			failure = facts.JoinFailures(failure, part.Err)
		}
	}
	return parts, failure
}

// fromMembers reads from each at once, and returns by instance what could be read.
func fromMembers[C, T any](s *survey, members []stack.Member[C], what string, read func(stack.Member[C]) (T, error)) map[string]T {
	values := map[string]T{}
	for _, part := range stack.Gather(members, read) {
		if part.Err == nil {
			values[part.From.Name] = part.Value
		} else {
			s.missed(part.From.Name, what, part.Err)
		}
	}
	return values
}

// together runs reads at once. Each notes its own holes, so only a panic is noted here.
func (s *survey) together(reads ...func()) {
	for _, part := range stack.Gather(reads, func(read func()) (struct{}, error) { read(); return struct{}{}, nil }) {
		if part.Err != nil {
			s.missed("", "part of the answer", part.Err)
		}
	}
}

// fewAtOnce reads about each of many things without swamping the app, and returns the answers in order.
func fewAtOnce[T, V any](s *survey, things []T, read func(T) V) []V {
	slots, answers, reads := make(chan struct{}, 4), make([]V, len(things)), make([]func(), len(things))
	for at, thing := range things {
		reads[at] = func() {
			slots <- struct{}{}
			defer func() { <-slots }()
			answers[at] = read(thing)
		}
	}
	s.together(reads...)
	return answers
}

// into returns a read that fills in a fact, or else notes the hole.
func into[T any](s *survey, fact *diagnose.Read[T], instance, what string, read func() (T, error)) func() {
	return func() {
		if value, err := read(); !s.missed(instance, what, err) {
			*fact = diagnose.Known(value)
		}
	}
}
