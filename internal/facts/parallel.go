package facts

import "bosun/internal/stack"

// maxParallel bounds the requests about single titles that one app gets at a time.
const maxParallel = 4

// fromEach reads all sources at once. It returns the parts that could be read,
// and one failure for all that could not.
func fromEach[S, T any](sources []S, read func(S) (T, error)) ([]stack.Part[S, T], error) {
	var parts []stack.Part[S, T]
	var failure error
	for _, part := range stack.Gather(sources, read) {
		if part.Err != nil {
			failure = JoinFailures(failure, part.Err)
			continue
		}
		parts = append(parts, part)
	}
	return parts, failure
}

// Parallel runs reads at once and waits for them. Each notes its own failures, so only a panic is noted here.
func (r *Reader) Parallel(reads ...func()) {
	parts := stack.Gather(reads, func(read func()) (struct{}, error) {
		read()
		return struct{}{}, nil
	})
	for _, part := range parts {
		if part.Err != nil {
			r.Note("", "part of the answer", part.Err)
		}
	}
}

// allSucceed runs reads at once, and reports whether none failed.
func allSucceed(reads ...func() error) bool {
	_, failure := fromEach(reads, func(read func() error) (struct{}, error) {
		return struct{}{}, read()
	})
	return failure == nil
}

// into returns a read that stores a fact about source in target.
func into[S, T any](target *T, read func(S) (T, error), source S) func() error {
	return func() error {
		value, err := read(source)
		*target = value
		return err
	}
}

// readEach reads about each of many things, a few at a time, and returns the answers in order.
func readEach[T, V any](r *Reader, things []T, read func(T) V) []V {
	slots := make(chan struct{}, maxParallel)
	answers := make([]V, len(things))

	reads := make([]func(), len(things))
	for i, thing := range things {
		reads[i] = func() {
			slots <- struct{}{}
			defer func() { <-slots }()

			answers[i] = read(thing)
		}
	}
	r.Parallel(reads...)
	return answers
}
