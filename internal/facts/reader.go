// Package facts reads what is so in the apps, and keeps track of what is unknown.
//
// A call has one Reader. It reads each fact at most once, when it is first
// needed. A read that fails is not tried again, and is listed by Unchecked.
// Every caller gets the same value, so none may change it.
package facts

import (
	"context"
	"sync"
	"time"

	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Options say for whom and when facts are read.
type Options struct {
	Now func() time.Time
	// SeerrUser, if not 0, is the Seerr user whose view of requests is read.
	SeerrUser int
	// Sleep waits between two looks at an app. It defaults to time.Sleep.
	Sleep func(time.Duration)
	// Deletions may be nil.
	Deletions DeletionLog

	bound *Person
}

// DeletionLog knows which files bosun itself has deleted.
type DeletionLog interface {
	DeletedFiles(ctx context.Context, instance string, titleID int, since media.Time) ([]media.DeletedFile, error)
}

// Reader is one reading of the stack. It is safe for concurrent use.
type Reader struct {
	ctx     context.Context
	stack   *stack.Stack
	options Options
	state   *state
}

// state is what a reader has learnt. The readers that WithContext makes share it.
type state struct {
	mu       sync.Mutex
	results  map[key]*result
	failures []failure
}

// key names a fact. The instance is blank for one that joins several.
type key struct {
	fact     string
	instance string
}

type result struct {
	once  sync.Once
	value any
	err   error
}

// New returns a reader that has read nothing yet. Its reads end when ctx does.
func New(ctx context.Context, apps *stack.Stack, options Options) *Reader {
	return &Reader{ctx: ctx, stack: apps, options: options, state: &state{}}
}

// Again returns a reader of the same stack that has read nothing yet, to see what has changed since.
func (r *Reader) Again(ctx context.Context) *Reader {
	return New(ctx, r.stack, r.options)
}

// BoundTo returns a reader that has read nothing yet, for a caller that is bound to a person.
func (r *Reader) BoundTo(ctx context.Context, person *Person) *Reader {
	return New(ctx, r.stack, Options{Now: r.options.Now, Sleep: r.options.Sleep, bound: person})
}

// Bound returns the person whom the caller is bound to, or nil.
func (r *Reader) Bound() *Person {
	return r.options.bound
}

// WithContext returns a reader that shares its facts and failures with r, and
// starts its own reads under ctx. It gives one stage of a call a time limit.
func (r *Reader) WithContext(ctx context.Context) *Reader {
	return &Reader{ctx: ctx, stack: r.stack, options: r.options, state: r.state}
}

// Release frees what was read, and keeps the list of what could not be.
// A receipt can hold on to a reader for long after its call has ended.
func (r *Reader) Release() {
	r.state.mu.Lock()
	defer r.state.mu.Unlock()

	r.state.results = nil
}

// Stack returns the apps that are read.
func (r *Reader) Stack() *stack.Stack {
	return r.stack
}

// Now returns the current time.
func (r *Reader) Now() time.Time {
	return r.options.Now()
}

func (s *state) resultOf(k key) *result {
	s.mu.Lock()
	defer s.mu.Unlock()

	if s.results == nil {
		s.results = map[key]*result{}
	}
	if s.results[k] == nil {
		s.results[k] = &result{}
	}
	return s.results[k]
}

// once calls read the first time that a key is asked for, and gives everyone its answer.
// With an error the value is zero.
func once[T any](r *Reader, k key, read func() (T, error)) (T, error) {
	result := r.state.resultOf(k)
	result.once.Do(func() {
		result.err = fault.Guard(func() error {
			value, err := read()
			if err == nil {
				result.value = value
			}
			return err
		})
	})

	value, _ := result.value.(T)
	return value, result.err
}

// readOnce is once for a request to an app. If it fails, what is noted as unknown.
func readOnce[T any](r *Reader, k key, what string, read func(context.Context) (T, error)) (T, error) {
	value, err := once(r, k, func() (T, error) { return read(r.ctx) })
	r.Note(k.instance, what, err)
	return value, err
}

// joinOnce is once for a fact that is put together from others, which note their own failures.
func joinOnce[T any](r *Reader, k key, join func() T) T {
	result := r.state.resultOf(k)
	result.once.Do(func() { result.value = join() })
	return result.value.(T)
}
