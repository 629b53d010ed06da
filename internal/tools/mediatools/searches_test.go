package mediatools_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/bosuntest"
)

// hasCauses diagnoses, and checks every finding's cause in order.
func hasCauses(t *testing.T, b *bosuntest.Bosun, ask bosuntest.Args, want string) bosuntest.Result {
	t.Helper()

	got := b.Call("media_diagnose", ask)
	if diagnoseCauses(got) != want {
		t.Fatalf("want %s:\n%s", want, got.Text)
	}
	return got
}

func omits(t *testing.T, text string, words ...string) {
	t.Helper()

	for _, word := range words {
		if strings.Contains(text, word) {
			t.Errorf("it says %q:\n%s", word, text)
		}
	}
}

func keepOnlyQBittorrent(app *sim.App) {
	app.Revise("downloadclient", func(clients []servarr.Object) []servarr.Object { return clients[:1] })
}

func TestIndexersThatFailDuringADiagnosisAreNotNoRelease(t *testing.T) {
	ask := diagnoseAsk("London After Midnight", "searchReleases", true)

	t.Run("all", func(t *testing.T) {
		b := bosuntest.Start(t, bosuntest.Options{})
		b.Sim.Films().BreakIndexers(1, 2, 3)

		got := hasCauses(t, b, ask, "indexers_failing")
		omits(t, got.Text, "no release", "Enable")
	})

	t.Run("one", func(t *testing.T) {
		b := bosuntest.Start(t, bosuntest.Options{})
		b.Sim.Films().OfferOnly(diagnoseFilm)
		b.Sim.Films().BreakIndexers(2)

		got := hasCauses(t, b, ask, "no_releases indexers_failing")
		says(t, got.Text, "that answered", "2 indexers", "Harbour Tracker")
	})

	t.Run("unknown", func(t *testing.T) {
		b := bosuntest.Start(t, bosuntest.Options{})
		b.Sim.Films().OfferOnly(diagnoseFilm)
		b.Sim.Radarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if strings.HasSuffix(r.URL.Path, "/health") && diagnoseSearches(b) > 0 {
				w.WriteHeader(http.StatusInternalServerError)
				return
			}
			next.ServeHTTP(w, r)
		})

		got := hasCauses(t, b, ask, "")
		says(t, got.Str("unchecked"), "radarr")
	})
}

func TestListingReleasesIsNotASearchThatFoundNone(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	hasCauses(t, b, diagnoseAsk("Biały Młyn", "season", 2, "episode", 1, "searchReleases", true), "never_searched")

	got := hasCauses(t, b, diagnoseAsk("Biały Młyn", "season", 2, "episode", 1), "not_grabbed")
	omits(t, got.Text, "grabbed nothing", "no release")
}

func TestAClientThatIsDownIsBlamedThoughNothingIsQueued(t *testing.T) {
	episode := diagnoseAsk("Biały Młyn", "season", 2, "episode", 1)
	searched := diagnoseAsk("Biały Młyn", "season", 2, "episode", 1, "searchReleases", true)
	add := bosuntest.Args{"title": "Biały Młyn", "seasons": []int{2}}

	t.Run("the only one", func(t *testing.T) {
		b := bosuntest.Start(t, bosuntest.Options{})
		keepOnlyQBittorrent(b.Sim.Sonarr)
		b.Sim.Shows().SetClientsDown(true)

		says(t, b.Call("media_add", applying(add)).Text, "no download client", "has to be repeated")
		b.Sim.Settle()
		hasCauses(t, b, episode, "client_unavailable")

		b.Sim.Shows().SetClientsDown(false)
		omits(t, b.Call("media_add", applying(add)).Text, "no download client")
		b.Sim.Settle()
		if got := filesNamed(b.Sim.Sonarr, "Biały Młyn - S02"); got != 4 {
			t.Errorf("the repeated search brought %d files", got)
		}
	})

	t.Run("the one for torrents", func(t *testing.T) {
		b := bosuntest.Start(t, bosuntest.Options{})
		b.Sim.Shows().SetClientsDown(true)

		// The first is on Usenet, and the second a torrent.
		b.Sim.Shows().OfferOnly(diagnoseSeries, []string{}, []string{})
		hasCauses(t, b, searched, "never_searched")
		hasCauses(t, b, episode, "client_unavailable not_grabbed")

		b.Sim.Shows().OfferOnly(diagnoseSeries, []string{"Sample"}, []string{})
		hasCauses(t, b, searched, "client_unavailable")
	})
}

func TestPlansSayThatTheirSearchIsInVain(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.ClearQueues()
	b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Executable, Age: time.Hour}, diagnoseFilm)

	plans := map[string]bosuntest.Args{
		"media_add":    {"title": "Sherlock Jr.", "qualityProfile": "HD-1080p", "rootFolder": "/media/movies"},
		"media_triage": {"instance": "radarr"},
	}
	for tool, args := range plans {
		omits(t, b.Call(tool, args).Text, "indexer to ask", "download client to")
	}

	diagnoseWarn(b.Sim.Radarr, "IndexerStatusCheck", "error", "Alle Indexer sind nicht verfügbar")
	for tool, args := range plans {
		says(t, b.Call(tool, args).Text, "no indexer to ask")
	}
}

const numberedTVDB = 820001

func addNumbered(b *bosuntest.Bosun, seriesType string) bosuntest.Result {
	args := bosuntest.Args{"tvdbId": numberedTVDB, "qualityProfile": "HD-1080p", "rootFolder": "/media/tv", "search": false}
	if seriesType != "" {
		args["seriesType"] = seriesType
	}

	plan := b.Call("media_add", args)
	b.Call("media_add", applyingPlan(plan))
	b.Sim.Settle()
	return plan
}

func storedType(t *testing.T, b *bosuntest.Bosun) string {
	t.Helper()
	return bosuntest.Value{Raw: asOwner(t, b.Sim.Sonarr, http.MethodGet, "series/9", nil)}.Str("seriesType")
}

func TestAddChoosesTheSeriesType(t *testing.T) {
	for _, c := range []struct {
		name, numbering, language, genre string
		asked, want, says                string
	}{
		{name: "anime", numbering: "anime", want: "anime", says: "Series type: anime"},
		{name: "daily", numbering: "daily", want: "daily", says: "Series type: daily"},
		{name: "Japanese animation", language: "Japanese", genre: "Animation", want: "anime", says: "Series type: anime"},
		{name: "English animation", language: "English", genre: "Animation", want: "standard"},
		{name: "Japanese drama", language: "Japanese", genre: "Drama", want: "standard"},
		{name: "a weekly talk show", language: "English", genre: "Talk Show", want: "standard"},
		{name: "overruled", numbering: "anime", asked: "standard", want: "standard", says: "Series type: standard"},
		{name: "asked for", language: "English", genre: "Drama", asked: "daily", want: "daily", says: "Series type: daily"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b := bosuntest.Start(t, bosuntest.Options{})
			b.Sim.Shows().OfferNumbered(numberedTVDB, "Starfall", 2023, c.numbering)
			if c.genre != "" {
				b.Sim.Shows().Describe(numberedTVDB, c.language, c.genre)
			}

			plan := addNumbered(b, c.asked)

			if got := storedType(t, b); got != c.want {
				t.Errorf("it was added as %s, want %s", got, c.want)
			}
			if strings.Contains(plan.Text, "Series type") != (c.says != "") || !strings.Contains(plan.Text, c.says) {
				t.Errorf("want %q:\n%s", c.says, plan.Text)
			}
		})
	}
}

func TestAFilmHasNoSeriesType(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})

	b.Fails("media_add", bosuntest.Args{"title": "Nosferatu", "type": "movie", "seriesType": "anime"}, "no series type")
	says(t, b.Call("media_add", bosuntest.Args{"title": "Nosferatu", "seriesType": "anime"}).Text, "does not apply")
}

func TestDiagnosisFindsAndCorrectsTheWrongSeriesType(t *testing.T) {
	ask := bosuntest.Args{"tvdbId": numberedTVDB, "season": 1, "episode": 2, "searchReleases": true}

	for _, numbering := range []string{"anime", "daily"} {
		t.Run(numbering, func(t *testing.T) {
			b := bosuntest.Start(t, bosuntest.Options{})
			b.Sim.Shows().OfferNumbered(numberedTVDB, "Starfall", 2023, numbering)
			addNumbered(b, "standard")

			fix := hasCauses(t, b, ask, "rejected_mismatch").Get("findings.0.fix")
			b.Call(fix.Str("tool"), applying(fix.Get("arguments").Raw.(map[string]any)))
			b.Sim.Settle()

			if got := storedType(t, b); got != numbering || filesNamed(b.Sim.Sonarr, "Starfall - S01E02") != 1 {
				t.Errorf("after %s its type is %s, with %d files", fix, got, filesNamed(b.Sim.Sonarr, "Starfall"))
			}
		})
	}

	t.Run("the indexers return nothing", func(t *testing.T) {
		b := bosuntest.Start(t, bosuntest.Options{})
		b.Sim.Shows().OfferNumbered(numberedTVDB, "Starfall", 2023, "anime")
		addNumbered(b, "standard")
		b.Sim.Shows().OfferOnly(9)

		says(t, hasCauses(t, b, ask, "no_releases").Text, "looks like anime")
		says(t, b.Call("media_add", bosuntest.Args{"tvdbId": numberedTVDB}).Text, "keeps the series type standard")
	})

	t.Run("an anime with standard releases", func(t *testing.T) {
		b := bosuntest.Start(t, bosuntest.Options{})
		b.Sim.OfferSeries(numberedTVDB, "Starfall", 2023)
		b.Sim.Shows().Describe(numberedTVDB, "Japanese", "Anime")
		addNumbered(b, "standard")
		b.Sim.Shows().OfferOnly(9, []string{"Wrong episode"})

		omits(t, hasCauses(t, b, ask, "rejected_mismatch").Text, "seriesType")
	})
}

func TestAnAnimeNeedsAnIndexerWithAnimeCategories(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.Shows().OfferNumbered(numberedTVDB, "Starfall", 2023, "anime")
	b.Sim.Sonarr.Revise("indexer", func(indexers []servarr.Object) []servarr.Object {
		for _, indexer := range indexers[:3] {
			servarr.SetField(indexer, "animeCategories", []int{})
		}
		return indexers
	})
	ask := bosuntest.Args{"tvdbId": numberedTVDB, "season": 1, "episode": 2, "searchReleases": true}

	says(t, addNumbered(b, "").Text, "Anime Categories")
	says(t, hasCauses(t, b, ask, "no_usable_indexer").Text, "Anime Categories")
	hasCauses(t, b, diagnoseAsk("Biały Młyn", "season", 2, "episode", 1), "never_searched")

	omits(t, addNumbered(b, "standard").Text, "Anime Categories")
	says(t, hasCauses(t, b, ask, "rejected_mismatch").Text, "Anime Categories")
	says(t, addNumbered(b, "anime").Text, "Anime Categories")
}

func TestDiagnosisKnowsWhatBosunDeleted(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Person = bosuntest.Yes

	const rows = "applications.0.data.items"
	library := func(view string, args bosuntest.Args) bosuntest.Result {
		args["view"] = view
		return b.Call("arr_library_query", args)
	}
	deleteFile := func(file bosuntest.Value) {
		b.Call("arr_library_change", applying(bosuntest.Args{"intent": "delete_file", "files": []string{file.Str("reference")}}))
	}
	movie := library("movies", bosuntest.Args{"pageSize": 50}).Row(rows, "id", "1").Str("reference")
	series := library("series", bosuntest.Args{}).Row(rows, "id", "8").Str("reference")

	deleteFile(library("movie_files", bosuntest.Args{"movie": movie}).Get(rows + ".0"))
	deleteFile(library("episode_files", bosuntest.Args{"series": series}).Get(rows + ".0"))
	b.Sim.Shows().EraseFile(60, "Manual")

	other := b.As(gate.Caller{Name: "other", Connection: "other", Profile: gate.Observe})
	for _, ask := range []bosuntest.Args{diagnoseAsk("Nosferatu"), diagnoseAsk("Biały Młyn", "season", 1, "episode", 1)} {
		for _, caller := range []*bosuntest.Bosun{b, other} {
			got := caller.Call("media_diagnose", ask)
			says(t, got.Text, "deleted through bosun", "arr_library_change")
			omits(t, got.Text, "Find out")
		}
	}
	says(t, b.Call("media_diagnose", diagnoseAsk("Biały Młyn", "season", 1, "episode", 2)).Text, "Find out")

	// The file that replaces it is deleted by someone else.
	b.Call("media_add", applying(bosuntest.Args{"title": "Nosferatu"}))
	b.Sim.Settle()
	b.Sim.Films().EraseFile(1, "Manual")
	says(t, b.Call("media_diagnose", diagnoseAsk("Nosferatu")).Text, "Find out")
}
