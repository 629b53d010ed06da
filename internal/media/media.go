// Package media is bosun's vocabulary: what adapters return and tools reason
// about. It imports nothing else of bosun. A type with JSON tags is shown to
// callers as it is, so those tags are public interface.
package media

import (
	"fmt"
	"strings"
	"time"
)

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

// UTC returns the instant.
func (t Time) UTC() time.Time { return time.Unix(int64(t), 0).UTC() }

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

// Size words a number of bytes in decimal units, as disks are sold.
func Size(bytes int64) string {
	switch n := float64(bytes); {
	case n >= 1e12:
		return fmt.Sprintf("%.2f TB", n/1e12)
	case n >= 1e9:
		return fmt.Sprintf("%.1f GB", n/1e9)
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", n/1e6)
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// Count words a number of things: "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Quoted lists an app's names in a sentence, where only quotation marks show where each one ends.
func Quoted(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return strings.Join(quoted, ", ")
}
