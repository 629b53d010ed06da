package recommend

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"bosun/internal/media"
)

const (
	day = 24 * 60 * 60
	now = media.Time(1_780_000_000)
)

var genres = []string{
	"Drama", "Comedy", "Thriller", "Action", "Romance", "Horror", "Crime", "Adventure", "Science Fiction",
	"Family", "Fantasy", "Mystery", "Animation", "Documentary", "History", "Music", "War", "Western",
}

// world is a library whose titles each have a hidden style and a hidden appeal.
// The ranking sees neither: only genres, years and ratings that follow them loosely.
type world struct {
	random *rand.Rand
	titles []Title
	styles []int
	appeal []float64
}

const styleCount = 24

func newWorld(seed uint64, size int) *world {
	w := &world{random: rand.New(rand.NewPCG(seed, 1))}

	// The first genres are the commonest.
	anyGenre := func() string { return genres[int(math.Pow(w.random.Float64(), 1.6)*float64(len(genres)))] }

	type style struct {
		genres []string
		year   int
		age    string
	}
	ages := []string{"G", "PG", "PG-13", "R"}
	styles := make([]style, styleCount)
	for i := range styles {
		styles[i] = style{genres: []string{anyGenre(), anyGenre(), anyGenre()}, year: 1960 + w.random.IntN(60), age: ages[w.random.IntN(4)]}
	}

	for range size {
		number := w.random.IntN(styleCount)
		own := []string{anyGenre()}
		for _, genre := range styles[number].genres {
			if w.random.Float64() < 0.65 {
				own = append(own, genre)
			}
		}
		slices.Sort(own)

		age := styles[number].age
		if w.random.Float64() < 0.4 {
			age = ages[w.random.IntN(4)]
		}

		quality := w.random.NormFloat64()
		w.styles = append(w.styles, number)
		w.appeal = append(w.appeal, math.Exp(0.6*quality+0.6*w.random.NormFloat64()))
		w.titles = append(w.titles, Title{
			Kind:      media.KindMovie,
			Year:      styles[number].year + int(12*w.random.NormFloat64()),
			Rating:    float32(6.5 + 0.7*quality + 0.5*w.random.NormFloat64()),
			Genres:    media.TextsOf(slices.Compact(own)...),
			AgeRating: media.AgeRating{Label: age, Country: "US"},
		})
	}
	return w
}

// plays draws titles by their appeal, the oldest play first. Three in ten pay no heed to the viewer's styles.
func (w *world) plays(count int, styles ...int) []Play {
	var all, own pool
	for title, appeal := range w.appeal {
		all.add(title, appeal)
		if slices.Contains(styles, w.styles[title]) {
			own.add(title, appeal)
		}
	}

	var plays []Play
	for len(plays) < count {
		from := &own
		if w.random.Float64() < 0.3 {
			from = &all
		}

		at, _ := slices.BinarySearch(from.sums, w.random.Float64()*from.total)
		if drawn := from.titles[at]; !hasPlayed(plays, drawn) {
			plays = append(plays, finished(drawn, (count-len(plays))*7))
		}
	}
	return plays
}

// pool is titles with the running sum of their appeal.
type pool struct {
	titles []int
	sums   []float64
	total  float64
}

func (p *pool) add(title int, appeal float64) {
	p.total += appeal
	p.titles = append(p.titles, title)
	p.sums = append(p.sums, p.total)
}

func finished(title, daysAgo int) Play {
	return Play{Title: title, Viewing: media.Viewing{Finished: true, Begun: true, LastPlayed: now - media.Time(daysAgo*day)}}
}

func hasPlayed(plays []Play, title int) bool {
	return slices.ContainsFunc(plays, func(play Play) bool { return play.Title == title })
}

func unseen(titles []Title, histories ...[]Play) []int {
	played := make([]bool, len(titles))
	for _, play := range slices.Concat(histories...) {
		played[play.Title] = true
	}

	var candidates []int
	for title := range titles {
		if !played[title] {
			candidates = append(candidates, title)
		}
	}
	return candidates
}

func rank(titles []Title, limit int, histories ...[]Play) []int {
	var order []int
	for _, pick := range Rank(Choice{Titles: titles, Candidates: unseen(titles, histories...), Histories: histories, Now: now, Limit: limit}) {
		order = append(order, pick.Title)
	}
	return order
}

// With -v it prints the figures in docs/household.md.
func TestTheRankingFindsHeldOutPlaysThatTheMostPopularMiss(t *testing.T) {
	const (
		libraries = 5
		viewers   = 40
		heldOut   = 10
		page      = 12
	)

	for _, known := range []int{10, 40} {
		var ours, mostPlayed, bestRated int
		for seed := range uint64(libraries) {
			w := newWorld(seed, 1500)

			histories := make([][]Play, viewers)
			playCounts := make([]int, len(w.titles))
			for i := range histories {
				styles := w.random.Perm(styleCount)[:1+w.random.IntN(3)]
				histories[i] = w.plays(known+heldOut, styles...)
				for _, play := range histories[i][:known] {
					playCounts[play.Title]++
				}
			}

			for _, history := range histories {
				hits := func(order []int) int {
					return len(slices.DeleteFunc(slices.Clone(order[:page]), func(title int) bool { return !hasPlayed(history[known:], title) }))
				}
				ours += hits(rank(w.titles, page, history[:known]))

				order := unseen(w.titles, history[:known])
				slices.SortFunc(order, func(a, b int) int { return cmp.Compare(w.titles[b].Rating, w.titles[a].Rating) })
				bestRated += hits(order)

				slices.SortStableFunc(order, func(a, b int) int { return playCounts[b] - playCounts[a] })
				mostPlayed += hits(order)
			}
		}

		share := func(hits int) string { return fmt.Sprintf("%.1f%%", 100*float64(hits)/(libraries*viewers*heldOut)) }
		t.Logf("with %d plays known: ranking %s, most played %s, best rated %s", known, share(ours), share(mostPlayed), share(bestRated))

		if baseline := max(mostPlayed, bestRated); ours < 2*baseline {
			t.Errorf("with %d plays known, the ranking finds %d and a baseline %d", known, ours, baseline)
		}
	}
}

func BenchmarkRank20000(b *testing.B) {
	w := newWorld(1, 20_000)
	histories := [][]Play{w.plays(300, 1, 2), w.plays(300, 3)}
	choice := Choice{Titles: w.titles, Candidates: unseen(w.titles, histories...), Histories: histories, Now: now, Limit: 200}

	b.ReportAllocs()
	for b.Loop() {
		Rank(choice)
	}
}

func BenchmarkSimilar20000(b *testing.B) {
	w := newWorld(1, 20_000)
	candidates := unseen(w.titles)

	b.ReportAllocs()
	for b.Loop() {
		Similar(w.titles, 0, candidates)
	}
}
