package schedule_test

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"bosun/internal/routine/schedule"
	"bosun/internal/testkit/fuzztest"
)

func FuzzSchedule(f *testing.F) {
	var zones []*time.Location
	// Clocks that change by an hour, by half an hour, at midnight and by a whole day.
	for _, name := range []string{"UTC", "Europe/Berlin", "Australia/Lord_Howe", "America/Havana", "Pacific/Apia"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			f.Fatal(err)
		}
		zones = append(zones, zone)
	}
	for i, text := range fuzztest.Inputs([]string{"daily 02:30", "Weekly on Sunday at 0:00", "weekly fri 23:59", ""}, " at ", "1", "24:00", "pm") {
		f.Add(text, uint32(1_325_000_000+i*1_234_567))
	}
	f.Fuzz(func(t *testing.T, text string, seconds uint32) {
		s, err := schedule.Parse(text)
		if err != nil {
			if !s.IsZero() || !strings.Contains(err.Error(), `"daily 07:30"`) {
				t.Fatalf("got %v with the error %q", s, err)
			}
			return
		}
		if again, err := schedule.Parse(s.String()); again != s || err != nil || s.IsZero() != (strings.TrimSpace(text) == "") {
			t.Fatalf("%q reads back as %v, %v", s, again, err)
		}
		now := time.Unix(int64(seconds), 0)
		for _, zone := range zones {
			last, next := s.Last(now, zone), s.Next(now, zone)
			if !s.IsZero() && (last.After(now) || !next.After(now) || next.Sub(last) > 8*24*time.Hour || !s.Last(next, zone).Equal(next) || !s.Last(next.Add(-time.Second), zone).Equal(last)) {
				t.Fatalf("%v in %v at %v: last %v, next %v", s, zone, now, last, next)
			}
		}
	})
}
