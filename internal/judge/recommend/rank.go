package recommend

import (
	"cmp"
	"math"
	"slices"

	"bosun/internal/media"
)

// Choice is what to choose from, and for whom.
type Choice struct {
	// Titles is the whole library, against which a taste stands out, and any candidates from elsewhere.
	Titles     []Title
	Candidates []int
	// Histories has each viewer's plays.
	Histories [][]Play
	Now       media.Time
	// Limit is the most picks that are wanted.
	Limit int
}

// Pick is a candidate, with at most one reason for each viewer.
type Pick struct {
	Title   int
	Reasons []Reason
}

type scored struct {
	title int
	score float64
}

// Rank returns the candidates that the viewers are likeliest to enjoy together, the best first.
// A viewer with no plays has no say. If nobody has any, the public's rating decides.
func Rank(choice Choice) []Pick {
	x := newIndex(choice.Titles)

	var tastes []taste
	for viewer, plays := range choice.Histories {
		if t := x.tasteOf(viewer, plays, choice.Now); len(t.watched) > 0 {
			tastes = append(tastes, t)
		}
	}

	ranked := x.scoreTogether(choice.Candidates, tastes)
	x.startCollectionsAtTheBeginning(ranked)
	sortByScore(ranked)
	ranked = x.vary(ranked, choice.Limit)

	picks := make([]Pick, len(ranked))
	for i, candidate := range ranked {
		picks[i].Title = candidate.title
		for _, t := range tastes {
			if reason, found := x.reasonFor(candidate.title, t); found {
				picks[i].Reasons = append(picks[i].Reasons, reason)
			}
		}
	}
	return picks
}

// scoreTogether goes mostly by whoever would like a title least. Each viewer's
// scores are brought to one scale first, so that a long history does not outvote a short one.
func (x *index) scoreTogether(candidates []int, tastes []taste) []scored {
	const leastPleasedShare = 0.75

	if len(tastes) == 0 {
		tastes = []taste{{liking: make([]float64, len(x.traits))}}
	}

	scores := make([][]float64, len(tastes))
	for viewer, t := range tastes {
		scores[viewer] = make([]float64, len(candidates))
		for i, title := range candidates {
			scores[viewer][i] = x.score(title, t.liking) + x.titles[title].merit()
		}
		standardize(scores[viewer])
	}

	ranked := make([]scored, len(candidates))
	for i, title := range candidates {
		least := math.Inf(1)
		mean := 0.0
		for _, own := range scores {
			least = min(least, own[i])
			mean += own[i] / float64(len(scores))
		}
		ranked[i] = scored{title: title, score: leastPleasedShare*least + (1-leastPleasedShare)*mean}
	}
	return ranked
}

// standardize gives the scores a mean of 0 and a standard deviation of 1.
func standardize(scores []float64) {
	count := float64(len(scores))

	mean := 0.0
	for _, score := range scores {
		mean += score / count
	}

	variance := 0.0
	for _, score := range scores {
		variance += (score - mean) * (score - mean) / count
	}

	deviation := max(math.Sqrt(variance), 1e-6)
	for i := range scores {
		scores[i] = (scores[i] - mean) / deviation
	}
}

const (
	// A title loses repeatPenalty for each of the few just before it that have the same genres.
	repeatPenalty = 0.15
	repeatWindow  = 4
	// sequelPenalty is more than the most that repeats can cost, so a sequel stays behind.
	sequelPenalty = 1
)

// startCollectionsAtTheBeginning gives a collection's best score to its earliest candidate, and holds back the sequels.
func (x *index) startCollectionsAtTheBeginning(ranked []scored) {
	members := map[string][]*scored{}
	for i, candidate := range ranked {
		if name := x.titles[candidate.title].Collection; name != "" {
			members[name] = append(members[name], &ranked[i])
		}
	}

	for _, films := range members {
		slices.SortStableFunc(films, func(a, b *scored) int { return x.titles[a.title].Year - x.titles[b.title].Year })

		highest := slices.MaxFunc(films, func(a, b *scored) int { return cmp.Compare(a.score, b.score) }).score
		for i, film := range films {
			film.score = highest - float64(i)*sequelPenalty
		}
	}
}

func sortByScore(ranked []scored) {
	slices.SortFunc(ranked, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), a.title-b.title) })
}

// vary returns the head of a sorted list, reordered so that a page is not all of one sort.
func (x *index) vary(ranked []scored, limit int) []scored {
	limit = min(limit, len(ranked))

	for place := range limit {
		recent := ranked[max(place-repeatWindow, 0):place]

		next := place
		highest := math.Inf(-1)
		for i := place; i < len(ranked) && ranked[i].score > highest; i++ {
			score := ranked[i].score
			for _, earlier := range recent {
				if x.titles[earlier.title].Genres == x.titles[ranked[i].title].Genres {
					score -= repeatPenalty
				}
			}

			if score > highest {
				next = i
				highest = score
			}
		}

		chosen := ranked[next]
		copy(ranked[place+1:], ranked[place:next])
		ranked[place] = chosen
	}
	return ranked[:limit]
}
