package mediatools_test

import (
	"testing"

	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
)

func TestAnIDThatContradictsItsTitleOrYearChangesNothing(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Profile: gate.Unrestricted, File: addDefaults})
	b.Fails(reclaimName, applying(bosuntest.Args{"title": "Sintel", "tmdbId": 19}), "Metropolis", "does not fit")
	b.Fails(reclaimName, applying(bosuntest.Args{"title": "Nosferatu", "year": 2024, "tmdbId": 653}), "Nosferatu (1922)", "does not fit")
	b.Fails(reclaimName, applying(bosuntest.Args{"titles": []string{"Sintel"}, "year": 2024}), "in the library from 2024")
	b.Fails("media_add", applying(bosuntest.Args{"title": "The Gold Rush", "tmdbId": 992}), "Sherlock Jr.", "does not fit")
	says(t, diagnoseExpect(b, diagnoseAsk("Sintel", "tmdbId", 19), "").Text, "does not fit")
	if sent := sentTo(b.Sim.Radarr); sent != "" {
		t.Fatal(sent)
	}
	for _, agreeing := range []bosuntest.Args{
		{"title": "Battleship Potemkin", "tmdbId": 643}, {"title": "caligari", "imdbId": "tt0010323"},
		{"title": "Sintel the movie", "year": 2011, "tmdbId": 45745}, {"titles": []string{"Alice in Wonderland", "Sintel (2010)"}, "year": 1915, "type": "movie"},
	} {
		if got := b.Call("media_add", agreeing); got.Get("candidates").Raw != nil {
			t.Errorf("%v:\n%s", agreeing, got.Text)
		}
	}
}

func TestSeriesThatDifferOnlyByTheirBracketsAreAmbiguous(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{File: addDefaults})
	b.Sim.OfferSeries(77001, "The Depot", 2001)
	b.Sim.OfferSeries(77002, "The Depot (US)", 2005)
	b.Sim.OfferSeries(77003, "The Depot (2019)", 2019)
	if got := b.Fails("media_add", applying(bosuntest.Args{"title": "The Depot"})); len(got.List("candidates")) != 3 {
		t.Error(got.Text)
	}
	says(t, b.Call("media_add", bosuntest.Args{"title": "The Depot", "year": 2005}).Text, "The Depot (US)")
	says(t, b.Call("media_add", bosuntest.Args{"titles": []string{"The Depot (2019)", "The Depot (US)", "The Depot (2001)"}}).String(),
		`Add \"The Depot (2019)\"`, `Add \"The Depot (US) (2005)\"`, `Add \"The Depot (2001)\"`)
}

func TestSloppyCallsAreUnderstoodOrToldWhatToChange(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	for _, title := range []string{"tmdb:653", "tt0013442", "nosferatu 1922"} {
		diagnoseExpect(b, diagnoseAsk(title), "none")
		says(t, foundTitles(b, diagnoseAsk(title)), "Nosferatu")
	}
	says(t, b.Call(reclaimName, diagnoseAsk("tmdb:45745")).Text, "Sintel")

	// Some hosts fill every optional argument with a zero.
	for _, kind := range []string{"any", "movie"} {
		diagnoseExpect(b, diagnoseAsk("Nosferatu", "type", kind, "season", 0, "episode", 0, "year", 0, "tmdbId", 0), "none")
	}
	b.Call("media_diagnose", bosuntest.Args{"scope": "open_requests", "title": "", "season": 0, "episode": 0})
	says(t, b.Call("media_diagnose", diagnoseAsk("The Lighthouse Ledger", "season", 0)).Text, "S00E01", "leave season out")

	for _, title := range []string{"Biały Młyn season 1", "Biały Młyn S01E02"} {
		b.Fails("media_diagnose", diagnoseAsk(title), "Give only the name")
		b.Fails("media_add", diagnoseAsk(title), "Give only the name")
		b.Fails(reclaimName, diagnoseAsk(title), "Only whole titles")
		says(t, b.Call("media_find", diagnoseAsk(title)).Text, "Give only the name")
	}
	b.Fails("media_add", diagnoseAsk("Sherlock Jr.", "seasons", 0), "with type series")
	says(t, b.Call("media_find", bosuntest.Args{"genre": "sci-fi"}).Text, "Science Fiction")
	if got := b.Call("media_find", bosuntest.Args{"genre": "horror", "year": 2001}); got.Str("total") != "0" || got.Get("notes").Raw != nil {
		t.Error(got.Text)
	}
}

func TestAnEmptyAnswerSaysWhatWasNotLookedAt(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"sonarr"}})
	says(t, b.Call("media_find", diagnoseAsk("Nosferatu")).Text, "films need Radarr")
	b.Fails("media_add", diagnoseAsk("Nosferatu"), "films need Radarr")

	b = bosuntest.Start(t, bosuntest.Options{Apps: []string{"sonarr", "radarr", "plex"}})
	says(t, b.Call("media_find", bosuntest.Args{"tmdbId": 910005}).Text, "give type series")
	refuse(b.Sim.Sonarr, "", "/")
	refuse(b.Sim.Plex, "", "/")
	says(t, diagnoseExpect(b, diagnoseAsk("Nosferatu"), "", "plex", "sonarr").Text, "does not mean that all is well")
	if got := diagnoseExpect(b, diagnoseAsk("lighthouse"), "", "sonarr"); got.Str("candidates.0.title") != "Mała Latarnia" {
		t.Error(got.Text)
	}
}
