package recommend

import (
	"math"
	"slices"
)

// Match is a title that is like another.
type Match struct {
	Title int
	// Shared has their collection, directors and genres, in that order. Only an endorsed title can have none.
	Shared []Trait
}

// Similar returns the candidates that are like one title, the most alike first.
func Similar(titles []Title, to int, candidates []int) []Match {
	// A trait that the title lacks counts against a candidate, so that a comedy is nearer to a comedy than to a comedy of horror.
	const strayGenre = -0.4
	// Likeness goes before acclaim.
	const meritShare = 0.7

	x := newIndex(titles)

	// The rarer a trait is, the more it says.
	worth := make([]float64, len(x.traits))
	for number, trait := range x.traits {
		if trait.Kind == Genre {
			worth[number] = strayGenre
		}
	}
	for _, trait := range x.traitsOf(to) {
		worth[trait] = min(math.Log(1+float64(len(titles))/float64(x.counts[trait])), 3)
	}

	isTelling := func(trait int32) bool { return x.traits[trait].Kind <= Genre && worth[trait] > 0 }

	var ranked []scored
	for _, title := range candidates {
		if title != to && (titles[title].Endorsed || slices.ContainsFunc(x.traitsOf(title), isTelling)) {
			ranked = append(ranked, scored{title: title, score: x.score(title, worth) + meritShare*titles[title].merit()})
		}
	}

	sortByScore(ranked)

	matches := make([]Match, len(ranked))
	for i, candidate := range ranked {
		matches[i].Title = candidate.title
		for _, trait := range x.traitsOf(candidate.title) {
			if isTelling(trait) {
				matches[i].Shared = append(matches[i].Shared, x.traits[trait])
			}
		}
	}
	return matches
}
