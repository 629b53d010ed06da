package library

import (
	"math/rand/v2"
	"strings"
	"testing"

	"bosun/internal/media"
)

func TestGramsRuleOutNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"the ", "a ", "spider", "man", " ", "-", "her", "ring", "星", "é", "2", " 1999"}
	text := func(most int) string {
		var b strings.Builder
		for range 1 + random.IntN(most) {
			b.WriteString(parts[random.IntN(len(parts))])
		}
		return b.String()
	}
	matches, ruledOut := 0, 0
	for range 20_000 {
		e, m := newEntry(&media.Title{Name: text(6), Year: 1999, AlternateNames: media.TextsOf(text(4))}), newMatcher(text(4))
		unfiltered := *e
		for i := range unfiltered.grams {
			unfiltered.grams[i] = ^uint64(0)
		}
		got, _ := m.rank(e)
		want, ok := m.rank(&unfiltered)
		if got != want {
			t.Fatalf("%q or %q ranks %d for %q, want %d", e.title.Name, e.title.AlternateNames.List(), got, m.raw, want)
		}
		if ok {
			matches++
		} else if !e.grams.covers(&m.grams) {
			ruledOut++
		}
	}
	if matches < 1000 || ruledOut < 1000 {
		t.Errorf("only %d matched and %d were ruled out", matches, ruledOut)
	}
}
