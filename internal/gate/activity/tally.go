package activity

import (
	"context"

	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/store"
)

// Count is how many calls of one kind began in a quarter of an hour, which no time zone's midnight splits.
type Count struct {
	From   media.Time
	Status gate.Status
	Change bool
	Calls  int
}

// Tally counts the entries that a filter selects.
func (l *Log) Tally(ctx context.Context, f Filter) ([]Count, error) {
	where, args := f.where()
	return store.Rows(ctx, l.Store, func(c *Count) []any { return []any{&c.From, &c.Status, &c.Change, &c.Calls} },
		`SELECT at - at % 900, status, steps IS NOT NULL, count(*) FROM activity WHERE `+where+` GROUP BY 1, 2, 3`, args...)
}

// Names returns the callers and the tools of the entries that a filter selects, the most frequent hundred of each.
func (l *Log) Names(ctx context.Context, f Filter) (callers, tools []string, err error) {
	where, args := f.where()
	distinct := func(column string) ([]string, error) {
		return store.Rows(ctx, l.Store, store.Column[string],
			`SELECT * FROM (SELECT `+column+` FROM activity WHERE `+where+` GROUP BY 1 ORDER BY count(*) DESC LIMIT 100) ORDER BY 1 COLLATE NOCASE`, args...)
	}
	if callers, err = distinct("caller"); err == nil {
		tools, err = distinct("tool")
	}
	return callers, tools, err
}
