package media_test

import (
	"testing"

	"bosun/internal/media"
)

func TestARatingMeansItsCountrysAge(t *testing.T) {
	const unrated = -1
	for _, c := range []struct {
		label, country string
		age            int
	}{
		{"G", "US", 0}, {"PG", "US", 10}, {"PG", "GB", 8}, {"PG", "au", 15}, {"PG", "", 10},
		{"PG-13", "US", 13}, {"PG-13", "DE", 13}, {"Rated R", "", 17}, {"NC-17", "GB", 18},
		{"TV-Y7-FV", "", 7}, {"tv-14", "GB", 14}, {"TV-MA", "", 17},
		{"gb/PG", "", 8}, {"gb/12A", "US", 12}, {"de/16", "", 16}, {"DE-0", "US", 0}, {"US:PG", "AU", 10}, {"au/MA 15+", "", 15},
		{"MA-15+", "AU", 15}, {"FSK-12", "DE", 12}, {"FSK-16", "US", 16}, {"AL", "NL", 0}, {"A", "ES", 0}, {"A", "IN", 18}, {"16+", "", 16}, {"21", "SG", 18},
		{"", "US", unrated}, {"NR", "US", unrated}, {"Not Rated", "", unrated}, {"N/A", "", unrated},
		{"A", "", unrated}, {"U", "US", unrated}, {"1994", "", unrated}, {"Approved", "US", unrated},
	} {
		age, rated := media.AgeRating{Label: c.label, Country: c.country}.Age()
		if !rated {
			age = unrated
		}
		if age != c.age {
			t.Errorf("%q in %q: age %d, want %d", c.label, c.country, age, c.age)
		}
	}
}

func TestTheStrictestRatingCountsAndUnratedSuitsNoChild(t *testing.T) {
	general := media.AgeRating{Label: "G"}
	twelve := media.AgeRating{Label: "gb/12"}
	none := media.AgeRating{Label: "NR"}

	for name, c := range map[string]struct{ got, want bool }{
		"rated for all":        {media.Suits(0, general), true},
		"just old enough":      {media.Suits(12, twelve), true},
		"one app is stricter":  {media.Suits(11, general, twelve), false},
		"one app has none":     {media.Suits(7, none, general), true},
		"unrated, for a child": {media.Suits(17, none), false},
		"no app knows":         {media.Suits(7), false},
		"unrated, for adults":  {media.Suits(18, none), true},
	} {
		if c.got != c.want {
			t.Errorf("%s: %t", name, c.got)
		}
	}
}
