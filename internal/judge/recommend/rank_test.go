package recommend

import (
	"reflect"
	"slices"
	"testing"

	"bosun/internal/media"
)

func film(genres ...string) Title {
	return Title{Kind: media.KindMovie, Year: 2001, Rating: 7, Genres: media.TextsOf(genres...)}
}

// library has 20 horror films from 0, 20 comedies from 20, 20 dramas from 40, and then more.
func library(more ...Title) []Title {
	return slices.Concat(
		slices.Repeat([]Title{film("Horror")}, 20),
		slices.Repeat([]Title{film("Comedy")}, 20),
		slices.Repeat([]Title{film("Drama")}, 20),
		more,
	)
}

func watched(first, count, daysAgo int) []Play {
	var plays []Play
	for i := range count {
		plays = append(plays, finished(first+i, daysAgo))
	}
	return plays
}

func TestAnEveningTogetherGoesByWhatAllWouldLike(t *testing.T) {
	titles := library(film("Horror", "Comedy"))

	if got := rank(titles, 1, watched(0, 15, 1), watched(20, 2, 1)); !slices.Equal(got, []int{60}) {
		t.Errorf("a long history of horror and a short one of comedy give %v, want the horror comedy", got)
	}
}

func TestAViewerWithoutPlaysHasNoSay(t *testing.T) {
	comedies := watched(20, 5, 1)

	if alone, together := rank(library(), 30, comedies), rank(library(), 30, nil, comedies); !slices.Equal(alone, together) {
		t.Errorf("alone %v, together %v", alone, together)
	}
}

func TestWithoutPlaysTheRatingDecidesAndNoReasonIsGiven(t *testing.T) {
	titles := library()
	titles[45].Rating = 8.5
	titles[3].Rating = 10

	abandoned := []Play{{Title: 0, Viewing: media.Viewing{Begun: true, Resumable: true, Percent: 10, LastPlayed: now}}}
	got := Rank(Choice{Titles: titles, Candidates: unseen(titles, abandoned), Histories: [][]Play{abandoned}, Now: now, Limit: 1})

	if want := []Pick{{Title: 45}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRecentPlaysAndFavouritesCountForMore(t *testing.T) {
	history := slices.Concat(watched(0, 4, 900), watched(20, 4, 5))
	if got := rank(library(), 1, history); got[0] != 24 {
		t.Errorf("got %v, want a comedy", got)
	}

	history = slices.Concat(watched(0, 4, 5), watched(20, 4, 5))
	history[7].Viewing.Favourite = true
	if got := rank(library(), 1, history); got[0] != 24 {
		t.Errorf("with a favourite, got %v, want a comedy", got)
	}
}

func TestACollectionGoesOnWithItsEarliestUnseenFilm(t *testing.T) {
	part := func(year int, rating float32) Title {
		return Title{Kind: media.KindMovie, Year: year, Rating: rating, Genres: media.TextsOf("Drama"), Collection: "Harbour"}
	}
	titles := library(part(2001, 7), part(2009, 9), part(2004, 6))

	got := rank(titles, 100, watched(60, 1, 1))
	if got[0] != 62 {
		t.Errorf("got %v, want the second part first", got)
	}
}

func TestAPageHasEachOfAViewersTastes(t *testing.T) {
	got := rank(library(), 6, slices.Concat(watched(0, 6, 1), watched(20, 5, 1)))

	if slices.Min(got) >= 20 || slices.Max(got) < 20 || slices.Max(got) >= 40 {
		t.Errorf("got %v, want horror and comedy, and no drama", got)
	}
}

func TestEveryReasonIsTrue(t *testing.T) {
	w := newWorld(7, 500)
	histories := [][]Play{w.plays(20, 1), w.plays(20, 2)}
	x := newIndex(w.titles)
	has := func(title int, trait Trait) bool {
		return slices.ContainsFunc(x.traitsOf(title), func(number int32) bool { return x.traits[number] == trait })
	}

	checked := 0
	for _, pick := range Rank(Choice{Titles: w.titles, Candidates: unseen(w.titles, histories...), Histories: histories, Now: now, Limit: 100}) {
		for _, reason := range pick.Reasons {
			own := histories[reason.Viewer]
			having := slices.DeleteFunc(slices.Clone(own), func(play Play) bool { return !has(play.Title, reason.Trait) })

			if !has(pick.Title, reason.Trait) || !hasPlayed(having, reason.Like) || len(having) != reason.Others+1 || reason.Trait.Kind >= tag {
				t.Errorf("title %d has the reason %+v", pick.Title, reason)
			}
			checked++
		}
	}
	if checked < 100 {
		t.Errorf("only %d reasons were given", checked)
	}
}

func TestSimilarPutsTheNearestFirstAndLeavesOutTheUnrelated(t *testing.T) {
	directed := film("Drama")
	directed.Directors = []string{"Fritz Lang"}
	model := film("Science Fiction", "War")
	model.Directors = directed.Directors
	endorsed := film("Music")
	endorsed.Endorsed = true

	titles := library(model, film("War", "Romance"), film("Sci-Fi & Fantasy", "War & Politics"), directed, endorsed)

	want := []Match{
		{Title: 63, Shared: []Trait{{Kind: Director, Value: "Fritz Lang"}}},
		{Title: 62, Shared: []Trait{{Kind: Genre, Value: "Science Fiction"}, {Kind: Genre, Value: "War"}}},
		{Title: 61, Shared: []Trait{{Kind: Genre, Value: "War"}}},
		{Title: 64},
	}
	if got := Similar(titles, 60, unseen(titles)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
