// Package recommend ranks titles: by the tastes of some viewers, or by likeness to one title.
//
// It learns a taste from that viewer's own plays and from nobody else's, and the same input always gives the same order.
package recommend

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/media"
)

// Title is what the ranking knows of a film or a series. A zero field is unknown.
// Everything else in the package names a title by its place in one list of them.
type Title struct {
	Kind media.Kind
	Year int
	// Rating is the public's, out of 10.
	Rating       float32
	Genres, Tags media.Texts
	AgeRating    media.AgeRating
	Directors    []string
	// Studio is a series' network.
	Collection, Studio string
	// Endorsed is set when an app recommends it for what is asked.
	Endorsed bool
}

// Trait is something that titles can have in common.
type Trait struct {
	Kind  TraitKind
	Value string
}

// TraitKind is what a trait is about.
type TraitKind int

// The kinds of trait. A decade's value is like "1920s".
const (
	Collection TraitKind = iota
	Director
	Genre
	Studio
	Decade
	// The rest count, and are never given as a reason. A tag can be someone's name.
	tag
	audience
	format
	traitKinds
)

// weights says how much each kind of trait tells of whether someone will like a title.
var weights = [traitKinds]float64{Collection: 2.5, Director: 1.6, Genre: 1, Studio: 0.5, Decade: 0.5, tag: 0.5, audience: 0.5, format: 0.4}

// index numbers the traits of some titles.
type index struct {
	titles []Title
	traits []Trait
	// counts has, for each trait, how many titles have it.
	counts []int
	// all has every title's traits, one title after another, and starts where each begins.
	all    []int32
	starts []int

	numbers   map[Trait]int32
	genres    map[media.Texts][]int32
	audiences map[media.AgeRating]string
}

func newIndex(titles []Title) *index {
	x := &index{
		titles:    titles,
		starts:    make([]int, 1, len(titles)+1),
		numbers:   map[Trait]int32{},
		genres:    map[media.Texts][]int32{},
		audiences: map[media.AgeRating]string{},
	}

	for i := range titles {
		x.addTitle(&titles[i])
		x.starts = append(x.starts, len(x.all))
	}
	for _, trait := range x.all {
		x.counts[trait]++
	}
	return x
}

func (x *index) addTitle(title *Title) {
	add := func(kind TraitKind, value string) {
		if value != "" {
			x.all = append(x.all, x.number(Trait{Kind: kind, Value: value}, value))
		}
	}

	add(Collection, title.Collection)
	for _, name := range title.Directors {
		add(Director, name)
	}
	x.all = append(x.all, x.genresOf(title.Genres)...)
	add(Studio, title.Studio)
	if title.Year > 0 {
		add(Decade, strconv.Itoa(title.Year/10*10)+"s")
	}
	for text := range title.Tags.All() {
		add(tag, text)
	}
	add(audience, x.audienceOf(title.AgeRating))
	add(format, string(title.Kind))
}

// number keeps the first spelling that it meets.
func (x *index) number(key Trait, spelling string) int32 {
	number, known := x.numbers[key]
	if !known {
		number = int32(len(x.traits))
		x.numbers[key] = number
		x.traits = append(x.traits, Trait{Kind: key.Kind, Value: spelling})
		x.counts = append(x.counts, 0)
	}
	return number
}

// genresOf joins the apps' spellings. TMDB files series under pairs, such as "Sci-Fi & Fantasy".
func (x *index) genresOf(genres media.Texts) []int32 {
	if numbers, known := x.genres[genres]; known {
		return numbers
	}

	var numbers []int32
	for genre := range genres.All() {
		for half := range strings.SplitSeq(genre, " & ") {
			folded := strings.ReplaceAll(media.FoldName(half), "sci-fi", "science fiction")
			number := x.number(Trait{Kind: Genre, Value: strings.ReplaceAll(folded, "-", " ")}, half)
			if !slices.Contains(numbers, number) {
				numbers = append(numbers, number)
			}
		}
	}

	x.genres[genres] = numbers
	return numbers
}

func (x *index) audienceOf(rating media.AgeRating) string {
	if known, seen := x.audiences[rating]; seen {
		return known
	}

	age, rated := rating.Age()
	switch {
	case !rated:
		x.audiences[rating] = ""
	case age <= 10:
		x.audiences[rating] = "children"
	case age <= 14:
		x.audiences[rating] = "teenagers"
	default:
		x.audiences[rating] = "adults"
	}
	return x.audiences[rating]
}

func (x *index) traitsOf(title int) []int32 {
	return x.all[x.starts[title]:x.starts[title+1]]
}

// score adds up what a title's traits are worth. Many traits of one kind count for less each, so that a long list of genres or tags wins nothing.
func (x *index) score(title int, worth []float64) float64 {
	var sums, counts [traitKinds]float64
	for _, trait := range x.traitsOf(title) {
		kind := x.traits[trait].Kind
		sums[kind] += worth[trait]
		counts[kind]++
	}

	total := 0.0
	for kind, count := range counts {
		if count > 0 {
			total += weights[kind] * sums[kind] / math.Sqrt(count)
		}
	}
	return total
}

// merit is what speaks for a title whoever watches.
func (t *Title) merit() float64 {
	const (
		usualRating = 6.5
		// A higher rating than any classic has comes from a handful of votes.
		bestRating  = 9.6
		perPoint    = 0.3
		endorsement = 0.6
	)

	merit := -perPoint
	if t.Rating > 0 && t.Rating <= bestRating {
		merit = perPoint * (float64(t.Rating) - usualRating)
	}
	if t.Endorsed {
		merit += endorsement
	}
	return merit
}
