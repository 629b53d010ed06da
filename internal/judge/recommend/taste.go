package recommend

import (
	"cmp"
	"math"
	"slices"

	"bosun/internal/media"
)

// Play is how far a viewer is with a title.
type Play struct {
	Title   int
	Viewing media.Viewing
}

// Weight is how much a play tells of a taste. It is 0 unless they finished the film or an episode.
func Weight(viewing media.Viewing, now media.Time) float64 {
	const (
		halfLife = 180 * 24 * 60 * 60
		// What was watched long ago, or on no known day, still counts for this much.
		oldest = 0.35
		// Someone who has watched this many episodes follows the series.
		followed = 4
	)

	weight := min(float64(viewing.Seen)/followed, 1)
	if viewing.Finished {
		weight = 1
	}
	if viewing.Favourite {
		weight *= 2
	}

	recency := 0.0
	if viewing.LastPlayed != 0 {
		recency = math.Exp2(-float64(max(now-viewing.LastPlayed, 0)) / halfLife)
	}
	return weight * (oldest + (1-oldest)*recency)
}

// taste is what one viewer's plays show.
type taste struct {
	viewer int
	// watched has the titles that count, the weightiest first.
	watched []int
	// liking is above 0 for a trait that they choose more often than the library would give by chance, and below for one that they avoid.
	liking []float64
}

func (x *index) tasteOf(viewer int, plays []Play, now media.Time) taste {
	plays = slices.Clone(plays)
	slices.SortStableFunc(plays, func(a, b Play) int { return cmp.Compare(Weight(b.Viewing, now), Weight(a.Viewing, now)) })

	t := taste{viewer: viewer, liking: make([]float64, len(x.traits))}
	chosen := make([]float64, len(x.traits))
	total := 0.0
	for _, play := range plays {
		weight := Weight(play.Viewing, now)
		if weight == 0 {
			break
		}

		t.watched = append(t.watched, play.Title)
		total += weight
		for _, trait := range x.traitsOf(play.Title) {
			chosen[trait] += weight
		}
	}

	// Adding one play to both sides keeps a single coincidence from passing for a passion.
	for trait, count := range x.counts {
		byChance := total * float64(count) / float64(len(x.titles))
		t.liking[trait] = math.Log((chosen[trait] + 1) / (byChance + 1))
	}
	return t
}

// Reason is what a title has in common with some that one viewer has watched.
type Reason struct {
	// Viewer is the place of their history.
	Viewer int
	Trait  Trait
	// Like is the nearest of the titles that they watched and that have the trait. Others counts the rest of those.
	Like, Others int
}

// reasonFor gives the trait that counts most for a title. found is false if none that can be named counts for it.
func (x *index) reasonFor(title int, t taste) (reason Reason, found bool) {
	var best int32
	most := 0.0
	for _, trait := range x.traitsOf(title) {
		kind := x.traits[trait].Kind
		worth := weights[kind] * t.liking[trait]

		// A studio or a decade tells a person little.
		if kind > Genre {
			worth /= 10
		}
		if kind < tag && worth > most {
			best = trait
			most = worth
		}
	}
	if most == 0 {
		return Reason{}, false
	}

	reason = Reason{Viewer: t.viewer, Trait: x.traits[best], Others: -1}
	nearest := 0
	for _, watched := range t.watched {
		if !slices.Contains(x.traitsOf(watched), best) {
			continue
		}

		reason.Others++
		if shared := x.countShared(title, watched); shared > nearest {
			reason.Like = watched
			nearest = shared
		}
	}
	return reason, true
}

func (x *index) countShared(a, b int) int {
	count := 0
	for _, trait := range x.traitsOf(a) {
		if slices.Contains(x.traitsOf(b), trait) {
			count++
		}
	}
	return count
}
