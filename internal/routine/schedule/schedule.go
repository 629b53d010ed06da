// Package schedule runs jobs daily or weekly at a local time, once per due
// time however many processes share the home and whatever the clock does.
package schedule

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Schedule is a local time of day, on every day or on one day of the week. The zero value is never due.
type Schedule struct {
	// days between runs: 1 or 7.
	days         int
	weekday      time.Weekday
	hour, minute int
}

const forms = `Write "daily 07:30" or "weekly monday 07:30"`

// Parse reads "daily 07:30" or "weekly monday 07:30". Blank is the zero Schedule.
// An error continues a sentence that began with the name of the setting or argument.
func Parse(text string) (Schedule, error) {
	var words []string
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if word != "at" && word != "on" {
			words = append(words, word)
		}
	}
	var s Schedule
	switch {
	case strings.TrimSpace(text) == "":
		return s, nil
	case len(words) == 2 && words[0] == "daily":
		s.days = 1
	case len(words) == 3 && words[0] == "weekly":
		weekday, ok := parseWeekday(words[1])
		if !ok {
			return s, errors.New("names no day of the week. " + forms)
		}
		s.days, s.weekday = 7, weekday
	case len(words) == 2 && words[0] == "weekly":
		return s, errors.New("needs both a day of the week and a time. " + forms)
	default:
		return s, errors.New("is not a daily or weekly time. " + forms)
	}
	clock, err := time.Parse("15:04", words[len(words)-1])
	if err != nil {
		return Schedule{}, errors.New("has no time between 00:00 and 23:59. " + forms)
	}
	s.hour, s.minute = clock.Hour(), clock.Minute()
	return s, nil
}

func parseWeekday(word string) (time.Weekday, bool) {
	for day := range time.Weekday(7) {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), word) {
			return day, true
		}
	}
	return 0, false
}

// IsZero reports whether there is no schedule.
func (s Schedule) IsZero() bool { return s.days == 0 }

// String describes the schedule as Parse reads it.
func (s Schedule) String() string {
	switch s.days {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("daily %02d:%02d", s.hour, s.minute)
	}
	return fmt.Sprintf("weekly %s %02d:%02d", strings.ToLower(s.weekday.String()), s.hour, s.minute)
}

// MarshalText implements encoding.TextMarshaler.
func (s Schedule) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Schedule) UnmarshalText(text []byte) (err error) {
	*s, err = Parse(string(text))
	return err
}

// Last is the latest due time that is not after now. A time that the clocks
// skip is due when they jump, and one that they repeat is due the first time.
func (s Schedule) Last(now time.Time, zone *time.Location) time.Time {
	if s.IsZero() {
		return time.Time{}
	}
	return instant(s.lastReading(now, zone), zone)
}

// Next is the first due time after now.
func (s Schedule) Next(now time.Time, zone *time.Location) time.Time {
	if s.IsZero() {
		return time.Time{}
	}
	return instant(s.lastReading(now, zone).AddDate(0, 0, s.days), zone)
}

// lastReading is what a wall clock was meant to show at the last due time, held in UTC, whose days are all alike.
func (s Schedule) lastReading(now time.Time, zone *time.Location) time.Time {
	year, month, day := now.In(zone).Date()
	// From tomorrow, since some clocks go back across midnight.
	reading := time.Date(year, month, day+1, s.hour, s.minute, 0, 0, time.UTC)
	for s.days == 7 && reading.Weekday() != s.weekday || instant(reading, zone).After(now) {
		reading = reading.AddDate(0, 0, -1)
	}
	return reading
}

// instant is when the zone's clocks first show a reading or a later one.
// time.Date leaves that open around a change.
func instant(reading time.Time, zone *time.Location) time.Time {
	offset := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offset(reading.AddDate(0, 0, -1)), offset(reading.AddDate(0, 0, 1))
	for _, candidate := range []time.Duration{before, after} {
		if t := reading.Add(-candidate); offset(t) == candidate {
			return t.In(zone)
		}
	}
	jump, _ := reading.Add(-before).In(zone).ZoneBounds()
	return jump
}
