package facts

import (
	"cmp"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/lists"
)

// Unchecked is one failure, with everything that it left unknown.
type Unchecked struct {
	// Instance is blank when no one instance is at fault.
	Instance string
	// What holds phrases such as "its tags", sorted.
	What    []string
	Failure *fault.Error
}

// Message says what is unknown, and why.
func (u Unchecked) Message() string {
	return "Unknown: " + strings.Join(u.What, "; ") + ". " + u.Failure.Message
}

// failure is one thing that could not be read.
type failure struct {
	instance string
	what     string
	cause    fault.Error
}

// Note records that what is unknown because of err. With a nil err it does nothing.
// The reader's own methods note their failures themselves.
func (r *Reader) Note(instance, what string, err error) {
	if err == nil {
		return
	}
	failed := failure{instance: instance, what: what, cause: *fault.From(err)}

	r.state.mu.Lock()
	defer r.state.mu.Unlock()

	r.state.failures = lists.AppendNew(r.state.failures, failed)
}

// Inherit takes over what an earlier reader could not check, for an answer that builds on its reading.
func (r *Reader) Inherit(rows []Unchecked) {
	for _, row := range rows {
		for _, what := range row.What {
			r.Note(row.Instance, what, row.Failure)
		}
	}
}

// Unchecked lists what could not be read so far, in a steady order.
func (r *Reader) Unchecked() []Unchecked {
	r.state.mu.Lock()
	defer r.state.mu.Unlock()

	var rows []Unchecked
	for _, failed := range r.state.failures {
		at := slices.IndexFunc(rows, failed.belongsTo)
		if at < 0 {
			at = len(rows)
			rows = append(rows, Unchecked{Instance: failed.instance, Failure: &failed.cause})
		}
		rows[at].What = lists.AppendNew(rows[at].What, failed.what)
	}

	for _, row := range rows {
		slices.Sort(row.What)
	}
	slices.SortFunc(rows, func(a, b Unchecked) int {
		return strings.Compare(a.Instance+a.Message(), b.Instance+b.Message())
	})
	return rows
}

func (f failure) belongsTo(row Unchecked) bool {
	return f.instance == row.Instance &&
		f.cause.Code == row.Failure.Code &&
		f.cause.Message == row.Failure.Message &&
		f.cause.Remedy == row.Failure.Remedy
}

// JoinFailures returns one failure that tells of two, under the first one's code. Either may be nil.
func JoinFailures(first, second error) error {
	if first == nil || second == nil {
		return cmp.Or(first, second)
	}

	joined := *fault.From(first)
	other := fault.From(second)
	joined.Message += " " + other.Message
	if !strings.Contains(joined.Remedy, other.Remedy) {
		joined.Remedy = strings.TrimSpace(joined.Remedy + " " + other.Remedy)
	}
	return &joined
}
