package apps_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"bosun/internal/testkit/bosuntest"
)

func (c client) hasSubtitles(video string, want ...string) {
	c.T.Helper()
	if got := c.Sim.Bazarr.Subtitles(video); !slices.Equal(got, want) {
		c.T.Errorf("%s has %q, want %q", video, got, want)
	}
}

func (c client) try(operation string, pairs ...any) bosuntest.Result {
	c.T.Helper()
	return c.Try("apps_run", c.applying(operation, pairs))
}

// episodeSearches are the ways to ask for what season 2 of The Lighthouse Ledger lacks.
var episodeSearches = map[string]func(client) bosuntest.Result{
	"a title":    func(c client) bosuntest.Result { return c.try("search", "title", ledger) },
	"a season":   func(c client) bosuntest.Result { return c.try("search", "title", ledger, "season", 2) },
	"a language": func(c client) bosuntest.Result { return c.try("search", "title", ledger, "language", "fr") },
	"the wanted list": func(c client) bosuntest.Result {
		defer c.Sim.Bazarr.Step()
		return c.try("search_wanted", "kind", "series")
	},
}

func TestBazarrKeepsASubtitleAddedSinceItsLastScan(t *testing.T) {
	for name, search := range episodeSearches {
		t.Run(name, func(t *testing.T) {
			c := clientOf(t, "bazarr")
			c.Sim.Bazarr.PutSubtitle(s02e01, ".fr.srt", "fr")

			search(c)

			c.hasSubtitles(s02e01, ".en.srt: en seeded", ".fr.srt: fr by hand")
			c.hasSubtitles(s02e02, ".en.srt: en seeded", ".fr.srt: fr downloaded")
		})
	}
}

func TestBazarrSearchesForNothingIfItsScanFails(t *testing.T) {
	for name, search := range episodeSearches {
		t.Run(name, func(t *testing.T) {
			c := clientOf(t, "bazarr")
			c.Sim.Bazarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if r.FormValue("action") == "scan-disk" {
					w.WriteHeader(http.StatusInternalServerError)
					return
				}
				next.ServeHTTP(w, r)
			})

			c.says(search(c), "needs a step that is not known to be done")

			c.hasSubtitles(s02e01, ".en.srt: en seeded")
		})
	}
}

func TestBazarrScansAgainForEachSearch(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.run("search", "title", "Metropolis", "language", "de")
	c.Sim.Bazarr.PutSubtitle("Metropolis", ".fr.srt", "fr")

	c.says(c.try("search", "title", "Metropolis", "language", "fr"), "has that subtitle by now")

	c.hasSubtitles("Metropolis", ".de.srt: de downloaded", ".en.srt: en seeded", ".fr.srt: fr by hand")
}

func TestBazarrScansAgainWhenASearchIsRetried(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/subtitles") {
			w.WriteHeader(http.StatusConflict)
			_, _ = w.Write([]byte(`"Unable to save subtitles file."`))
			return
		}
		next.ServeHTTP(w, r)
	})
	c.says(c.try("search", "title", "Metropolis", "language", "fr"), "Unable to save")

	c.Sim.Bazarr.Intercept(nil)
	c.Sim.Bazarr.PutSubtitle("Metropolis", ".fr.srt", "fr")
	c.try("search", "title", "Metropolis", "language", "fr")

	c.hasSubtitles("Metropolis", ".en.srt: en seeded", ".fr.srt: fr by hand")
}

func TestBazarrUnderSingleLanguageKeepsTheOneSubtitle(t *testing.T) {
	for name, search := range episodeSearches {
		t.Run(name, func(t *testing.T) {
			c := clientOf(t, "bazarr")
			c.Sim.Bazarr.UseSingleLanguage()
			c.Sim.Bazarr.RemoveSubtitles(s02e01)
			c.Sim.Bazarr.PutSubtitle(s02e01, ".srt", "en")

			c.says(search(c), "Single Language")

			c.hasSubtitles(s02e01, ".srt: en by hand")
		})
	}
}

func TestBazarrUnderSingleLanguageKeepsASubtitleThatItDoesNotList(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.UseSingleLanguage()
	c.Sim.Bazarr.PutSubtitle("Metropolis", ".srt", "")

	c.runFails("Turn off Single Language", "search", "title", "Metropolis", "language", "es")

	c.hasSubtitles("Metropolis", ".en.srt: en seeded", ".srt:  by hand")
}

func TestBazarrDoesNotSearchIfSingleLanguageIsTurnedOnMeanwhile(t *testing.T) {
	for name, search := range episodeSearches {
		t.Run(name, func(t *testing.T) {
			c := clientOf(t, "bazarr")
			c.Sim.Bazarr.PutSubtitle(s02e01, ".srt", "en")
			c.Sim.Bazarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if r.Method == http.MethodPatch {
					c.Sim.Bazarr.UseSingleLanguage()
				}
				next.ServeHTTP(w, r)
			})

			c.says(search(c), "Single Language")

			c.hasSubtitles(s02e01, ".en.srt: en seeded", ".srt: en by hand")
		})
	}
}

func TestBazarrSearchesBesideASubtitleThatNamesNoLanguage(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.RemoveSubtitles("Metropolis")
	c.Sim.Bazarr.PutSubtitle("Metropolis", ".srt", "en")

	c.run("search", "title", "Metropolis")

	c.hasSubtitles("Metropolis", ".fr.srt: fr downloaded", ".srt: en by hand")
}

func TestBazarrKeepsAPlainSubtitleFromASearchForTheHardOfHearing(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.WantHearingImpaired()

	c.says(c.try("search", "title", "Metropolis"), "could save the", "hearing impaired")
	c.runFails("hearing impaired", "search_wanted", "kind", "movie")

	c.hasSubtitles("Metropolis", ".en.srt: en seeded", ".fr.srt: fr downloaded")
}

func TestBazarrSearchesForNothingWithoutItsNamingSetting(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/settings") {
			_, _ = w.Write([]byte(`{"general":{}}`))
			return
		}
		next.ServeHTTP(w, r)
	})

	c.runFails("Single Language setting", "search", "title", "Metropolis")

	wantNoWrites(t, c.Sim.Bazarr.Writes())
}
