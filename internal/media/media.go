// Package media is bosun's vocabulary: what adapters return and tools reason
// about. It imports nothing else of bosun. A type with JSON tags is shown to
// callers as it is, so those tags are public interface.
package media

import "time"

// Kind is a kind of library record.
type Kind string

// The kinds.
const (
	KindSeries     Kind = "series"
	KindSeason     Kind = "season"
	KindEpisode    Kind = "episode"
	KindMovie      Kind = "movie"
	KindCollection Kind = "collection"
)

// Time is an instant in Unix seconds, or zero when unknown. It is a third the
// size of a time.Time, which counts in a library of 200,000 titles.
type Time int64

// At converts t. The zero time is unknown.
func At(t time.Time) Time {
	if t.IsZero() {
		return 0
	}
	return Time(t.Unix())
}

// DayStart is the first instant, in a zone, of the day that comes so many days after date.
func DayStart(date time.Time, later int, zone *time.Location) Time {
	year, month, day := date.Date()
	year, month, day = time.Date(year, month, day+later, 0, 0, 0, 0, time.UTC).Date()
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if start.Day() != day { // The clocks skipped midnight.
		_, start = start.ZoneBounds()
	}
	return At(start)
}

// UTC returns the instant.
func (t Time) UTC() time.Time { return time.Unix(int64(t), 0).UTC() }

// Day is its date in UTC, as 2026-01-31.
func (t Time) Day() string { return t.UTC().Format(time.DateOnly) }

// Stamp is RFC 3339 in UTC, and blank when unknown.
func (t Time) Stamp() string {
	if t == 0 {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

// MarshalText writes RFC 3339 in UTC.
func (t Time) MarshalText() ([]byte, error) { return t.UTC().AppendFormat(nil, time.RFC3339), nil }

// UnmarshalText reads RFC 3339 or a date. Anything else, and the year 1 that
// apps write for "never", is unknown.
func (t *Time) UnmarshalText(text []byte) error {
	*t = 0
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if parsed, err := time.Parse(layout, string(text)); err == nil && parsed.Year() > 1 {
			*t = At(parsed)
			break
		}
	}
	return nil
}

// Window is an inclusive span of time. A zero bound is open.
type Window struct{ From, To Time }

// Holds reports whether t is inside. An unknown time is.
func (w Window) Holds(t Time) bool {
	return t == 0 || (w.From == 0 || t >= w.From) && (w.To == 0 || t <= w.To)
}

// Page is one page of a list that the app pages itself.
type Page[T any] struct {
	Records []T
	Total   int
}

// Named is a thing that an app knows by id and people know by name.
type Named struct {
	ID   int    `json:"id"`
	Name string `json:"name,omitzero"`
}
