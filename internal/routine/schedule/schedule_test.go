package schedule_test

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"bosun/internal/routine/schedule"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func at(text string) time.Time { return must(time.Parse("2006-01-02 15:04 -07:00", text)) }

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "daily 07:30": "daily 07:30", " Daily at 7:05 ": "daily 07:05", "daily 00:00": "daily 00:00",
		"weekly sun 23:59": "weekly sunday 23:59", "weekly on Thursday at 04:00": "weekly thursday 04:00",
	} {
		if got, err := schedule.Parse(text); err != nil || got.String() != want {
			t.Errorf("%q gave %q, %v; want %q", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"daily 24:00": "between 00:00 and 23:59", "daily 07:60": "between 00:00", "daily 7pm": "between 00:00", "daily 7:5": "between 00:00",
		"weekly 07:00": "needs both", "weekly t 07:00": "no day of the week", "weekly someday 07:00": "no day of the week",
		"daily monday 07:00": "not a daily or weekly", "hourly": "not a daily or weekly", "0 7 * * *": "not a daily or weekly", "at": "not a daily or weekly",
	} {
		if got, err := schedule.Parse(text); err == nil || !strings.Contains(err.Error(), want) || !got.IsZero() {
			t.Errorf("%q gave %q, %v; want an error with %q", text, got, err, want)
		}
	}
}

func TestDueTimes(t *testing.T) {
	for _, c := range []struct{ name, zone, schedule, now, last, next string }{
		{"on the minute", "UTC", "daily 07:30", "2026-01-05 07:30 +00:00", "2026-01-05 07:30 +00:00", "2026-01-06 07:30 +00:00"},
		{"weekly", "Asia/Tokyo", "weekly monday 07:30", "2026-01-05 07:29 +09:00", "2025-12-29 07:30 +09:00", "2026-01-05 07:30 +09:00"},
		{"skipped, west", "America/New_York", "daily 02:30", "2026-03-08 01:59 -05:00", "2026-03-07 02:30 -05:00", "2026-03-08 03:00 -04:00"},
		{"skipped, east", "Europe/Berlin", "daily 02:30", "2026-03-29 03:00 +02:00", "2026-03-29 03:00 +02:00", "2026-03-30 02:30 +02:00"},
		{"repeated, west", "America/New_York", "daily 01:30", "2026-11-01 01:45 -05:00", "2026-11-01 01:30 -04:00", "2026-11-02 01:30 -05:00"},
		{"repeated, east", "Europe/Berlin", "daily 02:30", "2026-10-25 02:15 +01:00", "2026-10-25 02:30 +02:00", "2026-10-26 02:30 +01:00"},
		{"skipped midnight", "America/Santiago", "weekly sunday 00:00", "2026-09-05 12:00 -04:00", "2026-08-30 00:00 -04:00", "2026-09-06 01:00 -03:00"},
		{"half an hour", "Australia/Lord_Howe", "daily 02:15", "2026-10-04 01:00 +10:30", "2026-10-03 02:15 +10:30", "2026-10-04 02:30 +11:00"},
	} {
		s, zone := must(schedule.Parse(c.schedule)), must(time.LoadLocation(c.zone))
		if last, next := s.Last(at(c.now), zone), s.Next(at(c.now), zone); !last.Equal(at(c.last)) || !next.Equal(at(c.next)) {
			t.Errorf("%s: last %v and next %v, want %s and %s", c.name, last, next, c.last, c.next)
		}
	}
}
