package routine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/store"
)

// How a run or a step stands. Attention worked and found something wrong, and
// Partial could not read or do everything. Neither stops the run.
const (
	Started   = "started"
	Success   = "success"
	Attention = "attention"
	Partial   = "partial"
	Error     = "error"
	Denied    = "denied"
	Unknown   = "outcome_unknown"
	Skipped   = "skipped"
)

// KeptRuns is how many runs of each routine are kept.
const KeptRuns = 50

// Bytes of output that are kept of one step, and that are sent of all steps together.
const (
	keptOutput    = 8000
	summaryOutput = 3500
)

// Run is one run of a routine.
type Run struct {
	ID      int64      `json:"id"`
	Routine string     `json:"routine"`
	Caller  string     `json:"caller"`
	Started media.Time `json:"started"`
	Seconds int64      `json:"seconds"`
	Status  string     `json:"status"`
	// Reason says why no step was tried.
	Reason string    `json:"reason,omitzero"`
	Steps  []Outcome `json:"steps,omitempty"`
	// Delivery says how sending the summary went.
	Delivery []string `json:"delivery,omitempty"`
}

// Outcome is how one step went.
type Outcome struct {
	Step   string `json:"step"`
	Status string `json:"status"`
	// Output is the lines of the tool's redacted text.
	Output []string `json:"output,omitempty"`
}

func (run *Run) headline() string {
	if at := slices.IndexFunc(run.Steps, func(o Outcome) bool { return o.Status == run.Status }); at >= 0 {
		return fmt.Sprintf("Run %d stopped at step %d, %s (%s).", run.ID, at+1, run.Steps[at].Step, run.Status)
	}
	return fmt.Sprintf("Run %d was refused. %s", run.ID, run.Reason)
}

// Lines words the run. Output is indented, so that none of it can pass for a step's heading.
func (run *Run) Lines() []string {
	lines := []string{fmt.Sprintf("run %d of %q by %q, started %s, took %d s: %s",
		run.ID, run.Routine, run.Caller, run.Started.UTC().Format("2006-01-02T15:04:05Z"), run.Seconds, run.Status)}
	if run.Reason != "" {
		lines = append(lines, run.Reason)
	}
	for i, outcome := range run.Steps {
		lines = append(lines, fmt.Sprintf("step %d, %s: %s", i+1, outcome.Step, outcome.Status))
		for _, line := range outcome.Output {
			lines = append(lines, "  "+line)
		}
	}
	return append(lines, run.Delivery...)
}

// Within returns a copy whose output fits in about that many bytes. What short steps leave goes to the long ones.
func (run *Run) Within(bytes int) *Run {
	short := *run
	short.Steps = slices.Clone(run.Steps)
	outcomes := make([]*Outcome, len(short.Steps))
	for i := range short.Steps {
		outcomes[i] = &short.Steps[i]
	}
	slices.SortStableFunc(outcomes, func(a, b *Outcome) int { return size(a.Output) - size(b.Output) })
	for i, outcome := range outcomes {
		outcome.Output = shorten(outcome.Output, bytes/(len(outcomes)-i))
		bytes -= size(outcome.Output)
	}
	return &short
}

func size(lines []string) (bytes int) {
	for _, line := range lines {
		bytes += len(line) + len("\n  ")
	}
	return bytes
}

// shorten returns a copy of the lines that fit in about that many bytes, and says how many did not.
func shorten(lines []string, bytes int) []string {
	const worthCutting = 80
	for i, line := range lines {
		if size(lines[i:i+1]) <= bytes {
			bytes -= size(lines[i : i+1])
			continue
		}
		kept := slices.Clone(lines[:i])
		if bytes >= worthCutting {
			kept = append(kept, strings.ToValidUTF8(line[:min(bytes, len(line))], "")+"…")
		}
		if left := len(lines) - len(kept); left > 0 {
			kept = append(kept, fmt.Sprintf("… and %d more lines", left))
		}
		return kept
	}
	return slices.Clone(lines)
}

// detail is the format of the column of that name.
type detail struct {
	Reason   string    `json:"reason,omitzero"`
	Steps    []Outcome `json:"steps"`
	Delivery []string  `json:"delivery,omitempty"`
}

func (run *Run) detail() string {
	encoded, _ := json.Marshal(detail{run.Reason, run.Steps, run.Delivery}) // Redacted text is valid UTF-8.
	return string(encoded)
}

func (rs *Routines) begin(ctx context.Context, routine string, run *Run) error {
	ids, err := store.Rows(ctx, rs.Store, store.Column[int64],
		`INSERT INTO routine_runs (routine, caller, started, seconds, status, detail) VALUES (?, ?, ?, 0, ?, ?) RETURNING id`,
		routine, redact.Plain(run.Caller, maxName), int64(run.Started), run.Status, run.detail())
	if err != nil {
		return err
	}
	run.ID = ids[0]
	_, err = rs.Store.Exec(ctx, `DELETE FROM routine_runs WHERE routine = ?1 AND
		id <= (SELECT id FROM routine_runs WHERE routine = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)`, routine, KeptRuns)
	return err
}

func (rs *Routines) update(ctx context.Context, run *Run) error {
	_, err := rs.Store.Exec(ctx, `UPDATE routine_runs SET seconds = ?, status = ?, detail = ? WHERE id = ?`, run.Seconds, run.Status, run.detail(), run.ID)
	return err
}

// settled is a stored status, unless it is that of something whose process must have died.
func (rs *Routines) settled(status string, started media.Time) string {
	if status == Started && rs.Now().Sub(started.UTC()) > timeLimit {
		return Unknown
	}
	return status
}

// RunQuery picks runs. Its zero fields pick all.
type RunQuery struct {
	// Name is a routine's name or id.
	Name  string
	ID    int64
	Limit int
}

// Runs returns runs of the routines that the caller can see, newest first.
func (rs *Routines) Runs(ctx context.Context, caller gate.Caller, q RunQuery) ([]Run, error) {
	routine := ""
	if q.Name != "" {
		r, err := rs.existing(ctx, caller, q.Name)
		if err != nil || r.ID == "" {
			return []Run{}, err
		}
		routine = r.ID
	}
	if q.Limit <= 0 {
		q.Limit = KeptRuns
	}
	type row struct {
		Run
		detail string
	}
	rows, err := store.Rows(ctx, rs.Store, func(r *row) []any {
		return []any{&r.ID, &r.Routine, &r.Caller, &r.Started, &r.Seconds, &r.Status, &r.detail}
	}, `SELECT run.id, name, caller, started, seconds, status, detail FROM routine_runs run JOIN routines r ON r.id = routine
		WHERE (? OR owner = ?) AND ? IN ('', routine) AND ? IN (0, run.id) ORDER BY run.id DESC LIMIT ?`,
		caller.IsAdmin(), caller.Owner(), routine, q.ID, q.Limit)
	runs, tools := make([]Run, len(rows)), rs.Catalog.Tools()
	for i, r := range rows {
		var d detail
		if json.Unmarshal([]byte(r.detail), &d) != nil {
			d = detail{Reason: "The record of its steps is damaged."}
		}
		r.Status, r.Reason, r.Steps, r.Delivery = rs.settled(r.Status, r.Started), d.Reason, d.Steps, d.Delivery
		for j := range r.Steps {
			outcome := &r.Steps[j]
			if outcome.Status = rs.settled(outcome.Status, r.Started); outcome.Output != nil && !mayRead(caller, tools, outcome.Step) {
				outcome.Output = []string{"Withheld, because this connection may not read that tool's results."}
			}
		}
		runs[i] = r.Run
	}
	return runs, err
}

// mayRead keeps a stored result from a caller that lacks, or has lost, its group or the admin's profile.
func mayRead(caller gate.Caller, tools []*catalog.Tool, step string) bool {
	name, operation, _ := strings.Cut(step, " ")
	return slices.ContainsFunc(tools, func(t *catalog.Tool) bool {
		adminOnly := slices.ContainsFunc(t.Operations, func(op *catalog.Operation) bool { return op.AdminOnly && strings.HasSuffix(op.Name, operation) })
		return t.Name == name && caller.May(gate.Operation{Group: t.Group, Risk: gate.Read, AdminOnly: adminOnly})
	})
}
