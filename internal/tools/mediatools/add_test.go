package mediatools_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

const addDefaults = `instances:
  radarr: {quality_profile: HD-1080p, root_folder: /media/movies}
  sonarr: {quality_profile: HD-1080p, root_folder: /media/tv}
`

func startAdding(t *testing.T) *bosuntest.Bosun {
	b := bosuntest.Start(t, bosuntest.Options{File: addDefaults})
	b.Sim.Settle()
	return b
}

func TestAddGetsAFilmInOneCallAndRepeatsHarmlessly(t *testing.T) {
	b := startAdding(t)
	film := bosuntest.Args{"title": "sherlock jr"}
	if plan := b.Call("media_add", film); plan.Str("status") != "planned" || plan.Str("undoable") != "true" || sentTo(b.Sim.Radarr) != "" {
		t.Fatalf("the default is not a plan:\n%s", plan.Text)
	}
	b.Call("media_add", applying(film))
	b.Call("media_add", applying(film))
	b.Sim.Settle()
	b.Clock.Advance(time.Hour)
	if again := b.Call("media_add", applying(film)); again.Str("status") != "unchanged" || !strings.Contains(again.Text, "on disk") {
		t.Errorf("got\n%s", again.Text)
	}
	if sent, files := sentTo(b.Sim.Radarr), filesNamed(b.Sim.Radarr, "/media/movies/Sherlock Jr"); sent != "POST movie\n" || files != 1 {
		t.Errorf("%d files after:\n%s", files, sent)
	}
}

func TestAddMonitorsJustTheSeasonAskedAndExtendsLater(t *testing.T) {
	b := startAdding(t)
	count := func() [3]int {
		b.Sim.Settle()
		in := func(code string) int { return filesNamed(b.Sim.Sonarr, "Club - "+code) }
		return [3]int{in("S00"), in("S01"), in("S02")}
	}
	b.Call("media_add", applying(bosuntest.Args{"title": "The Cartographers' Club", "seasons": []int{2}}))
	if got := count(); got != [3]int{0, 0, 4} {
		t.Errorf("files by season: %v", got)
	}
	b.Call("media_add", applying(bosuntest.Args{"tvdbId": 810101, "seasons": 1}))
	if got := count(); got != [3]int{0, 4, 4} {
		t.Errorf("files by season: %v", got)
	}
	b.Fails("media_add", bosuntest.Args{"tvdbId": 810101, "seasons": 9}, "no season 9", "seasons 0, 1, 2")
}

func TestAddWakesNoOtherSeasonAndCanBeUndone(t *testing.T) {
	b := startAdding(t)
	monitored := func() string {
		series := b.Call("arr_library_query", bosuntest.Args{"view": "series", "query": "Uhren"}).Get("applications.0.data.items.0")
		seasons := b.Call("arr_library_query", bosuntest.Args{"view": "seasons", "series": series.Str("reference")})
		return series.Str("monitoring.monitored") + " " + strings.Join(seasons.Column("applications.0.data.items", "monitoring.monitored"), " ")
	}
	before := monitored()
	b.Call("media_add", applying(bosuntest.Args{"title": "Strasse der Uhren", "seasons": []int{2}}))
	if got, sent := monitored(), sentTo(b.Sim.Sonarr); got != "true false true" || !strings.Contains(sent, "[53,54,55,56]") {
		t.Errorf("monitored %s after:\n%s", got, sent)
	}
	if b.Call("stack_undo", bosuntest.Args{"mode": "apply"}); monitored() != before {
		t.Errorf("after undo: %s, want %s", monitored(), before)
	}
}

func TestAddSearchesForNothingUnreleasedOrUnderWay(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{File: addDefaults})
	b.Person = bosuntest.Yes
	got := b.Call("media_add", applying(bosuntest.Args{"titles": []string{"Winter Signal", "The Glass Orchard", "Tears of Steel", "Nosferatu"}}))
	b.Call("media_add", applying(bosuntest.Args{"title": "Night of the Living Dead", "search": false}))
	if sent := sentTo(b.Sim.Radarr); sent != "" || !strings.Contains(got.Text, "until 2026-06-13") {
		t.Errorf("sent %s\n%s", sent, got.Text)
	}
	orchard := b.Call("arr_library_query", bosuntest.Args{"view": "movies", "query": "Glass Orchard"}).Str("applications.0.data.items.0.reference")
	b.Call("arr_library_change", applying(bosuntest.Args{"intent": "delete_media", "items": orchard, "deleteFiles": false, "addImportListExclusion": false}))
	b.Call("media_add", applying(bosuntest.Args{"title": "The Glass Orchard"}))
	if added := string(b.Sim.Radarr.Writes()[1].RequestBody); !strings.Contains(added, `"searchForMovie":false`) {
		t.Errorf("added as %s", added)
	}
}

func TestAmbiguousTitleChangesNothing(t *testing.T) {
	b := startAdding(t)
	b.Sim.OfferMovie(77001, "Nosferatu", 1979)
	b.Sim.OfferSeries(77002, "The Gold Rush", 2010)
	for title, want := range map[string]int{"Nosferatu": 2, "The Gold Rush": 2, "Sherlock": 2, "Steamboat": 1} {
		if got := b.Fails("media_add", applying(bosuntest.Args{"title": title})); len(got.List("candidates")) != want {
			t.Errorf("%s:\n%s", title, got.Text)
		}
	}
	if sent := sentTo(b.Sim.Radarr) + sentTo(b.Sim.Sonarr); sent != "" {
		t.Fatal(sent)
	}
	got := b.Call("media_add", applying(bosuntest.Args{"titles": []string{"Nosferatu (1979)", "tmdb:962", "tt0015324", "Sherlock Jr.", "Sherlock"}}))
	if sent := sentTo(b.Sim.Radarr); got.Str("status") != "partial" || sent != strings.Repeat("POST movie\n", 3) || got.Str("candidates.0.for") != "Sherlock" {
		t.Errorf("sent %s\n%s", sent, got.Text)
	}
}

func TestAddAsksWithTheChoices(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	got := b.Fails("media_add", applying(bosuntest.Args{"tmdbId": 992, "rootFolder": "movies"}), "Ultra-HD", "/archive/movies")
	if asked := strings.Join(got.Column("choices", "argument"), " "); asked != "qualityProfile rootFolder" || sentTo(b.Sim.Radarr) != "" {
		t.Errorf("asked for %s", asked)
	}
	b.Call("media_add", applying(bosuntest.Args{"tmdbId": 992, "rootFolder": "/archive/movies/", "qualityProfile": "any"}))
	if b.Sim.Settle(); filesNamed(b.Sim.Radarr, "/archive/movies/Sherlock Jr") != 1 {
		t.Error("it is not in the archive")
	}
}

func TestAddDoesNotGuessAcrossAnAppThatIsDownOrWriteToAReadOnlyOne(t *testing.T) {
	b := startAdding(t)
	b.Sim.Sonarr.Stop()
	b.Fails("media_add", applying(bosuntest.Args{"title": "Sherlock Jr."}), "sonarr", "Give type")
	b.Call("media_add", applying(bosuntest.Args{"title": "Sherlock Jr.", "type": "movie"}))

	b = bosuntest.Start(t, bosuntest.Options{File: "instances: {radarr: {read_only: true}}"})
	b.Fails("media_add", applying(bosuntest.Args{"tmdbId": 992}), "read-only")
}

func TestAddAsksBeforeSplittingASeriesBetweenInstances(t *testing.T) {
	b, second := withSecond(t, bosuntest.Options{File: addDefaults})
	asOwner(t, b.Sim.Sonarr, http.MethodDelete, "series/8", nil)
	asOwner(t, b.Sim.Radarr, http.MethodDelete, "movie/5", nil)
	season := bosuntest.Args{"title": "Biały Młyn", "seasons": 2}
	if got := b.Fails("media_add", applying(season)); got.Str("choices.0.options") != `["sonarr-4k","sonarr"]` || len(b.Sim.Sonarr.Writes()) != 1 {
		t.Error(got.Text)
	}
	season["instance"] = "sonarr-4k"
	b.Call("media_add", applying(season))
	says(t, sentTo(second.Sonarr), "SeasonSearch")
	says(t, b.Call("media_add", diagnoseAsk("Sintel")).Text, "status=planned", "is in radarr-4k too")
	second.Radarr.Stop()
	says(t, b.Call("media_add", diagnoseAsk("Sintel")).Text, "status=planned", "radarr-4k has could not be read")
}

func TestAddOfTwentyFiveStaysUnderTenKilobytes(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{File: addDefaults, Sim: sim.Options{Observe: func(sim.Exchange) {}}})
	var series, unclear []string
	for n := range 25 {
		name := fmt.Sprintf("The Long Voyage of the Barque Number %d", 300+n)
		series, unclear = append(series, fmt.Sprint("tvdb:", 77000+n)), append(unclear, name)
		b.Sim.OfferSeries(77000+n, name, 2001, 1, 1, 1, 1)
		b.Sim.OfferMovie(78000+n, name, 1950)
		b.Sim.OfferMovie(79000+n, name, 1980)
	}
	b.Call("media_add", applying(bosuntest.Args{"titles": series, "search": false}))
	b.Sim.Settle()
	searches := b.Call("media_add", bosuntest.Args{"titles": append(series[1:], "No Such Show")})
	if omitted, _ := searches.Get("omitted.planned").Raw.(float64); answerSize(searches) >= 10_000 || int(omitted)+len(searches.List("effects")) != 24*4+1 {
		t.Errorf("%d bytes:\n%s", answerSize(searches), searches.Text)
	}
	says(t, searches.Text, "No Such Show")
	if asked := b.Fails("media_add", bosuntest.Args{"titles": unclear}); answerSize(asked) >= 10_000 || len(asked.List("effects")) != 25 {
		t.Errorf("%d bytes:\n%s", answerSize(asked), asked.Text)
	}
}

func TestAnAddIsUndoneUnlessItsMonitoringHasChanged(t *testing.T) {
	b := startAdding(t)
	b.Person = bosuntest.Yes
	season := func(number int) string {
		b.Call("media_add", applying(bosuntest.Args{"tvdbId": 810101, "seasons": number, "search": false}))
		b.Sim.Settle()
		return b.Call("stack_activity", bosuntest.Args{"changesOnly": true}).Str("entries.0.id")
	}
	add, extension := season(2), season(1)
	b.Fails("stack_undo", applying(bosuntest.Args{"id": add}), "has been edited")
	b.Call("stack_undo", applying(bosuntest.Args{"id": extension}))
	b.Call("stack_undo", applying(bosuntest.Args{"id": add}))
	if got := b.Call("media_find", bosuntest.Args{"tvdbId": 810101}); got.Str("total") != "0" {
		t.Error(got.Text)
	}
}
