package media

import (
	"testing"
	"time"
)

func TestTimeText(t *testing.T) {
	for text, want := range map[string]string{
		"2026-08-05T04:00:00Z":         "2026-08-05T04:00:00Z",
		"2026-08-05T04:00:00.1234567Z": "2026-08-05T04:00:00Z",
		"2026-08-05T06:00:00+02:00":    "2026-08-05T04:00:00Z",
		"2026-08-05T04:00:00":          "2026-08-05T04:00:00Z",
		"1927-01-10":                   "1927-01-10T00:00:00Z",
		"0001-01-01T00:00:00Z":         "",
		"0001-01-01T05:00:00Z":         "",
		"soon":                         "",
		"":                             "",
	} {
		parsed := Time(1)
		err := parsed.UnmarshalText([]byte(text))
		got, _ := parsed.MarshalText()
		if err != nil || (want == "") != (parsed == 0) || want != "" && string(got) != want {
			t.Errorf("%q became %s, %v", text, got, err)
		}
	}
	if got := At(time.Time{}); got != 0 {
		t.Errorf("the zero time became %d", got)
	}
}

func TestWindowHolds(t *testing.T) {
	for _, c := range []struct {
		window Window
		time   Time
		want   bool
	}{
		{Window{10, 20}, 10, true}, {Window{10, 20}, 20, true}, {Window{10, 20}, 0, true},
		{Window{10, 20}, 9, false}, {Window{10, 20}, 21, false},
		{Window{From: 10}, 99, true}, {Window{To: 20}, -5, true},
	} {
		if c.window.Holds(c.time) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestWording(t *testing.T) {
	for want, got := range map[string]string{
		"0 bytes": Size(0), "1.5 MB": Size(1_500_000), "500.0 GB": Size(500e9), "1.25 TB": Size(1.25e12),
		"0 files": Count(0, "file"), "1 file": Count(1, "file"),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestADayStartsAtItsFirstInstant(t *testing.T) {
	zone, err := time.LoadLocation("America/Santiago") // 6 September 2026 has no midnight.
	if err != nil {
		t.Fatal(err)
	}
	for later, want := range map[int]string{
		-6: "2026-08-31T04:00:00Z", -1: "2026-09-05T04:00:00Z", 0: "2026-09-06T04:00:00Z", 1: "2026-09-07T03:00:00Z",
	} {
		if got := DayStart(time.Date(2026, 9, 6, 23, 30, 0, 0, zone), later, zone).Stamp(); got != want {
			t.Errorf("%d days later: got %s, want %s", later, got, want)
		}
	}
}
