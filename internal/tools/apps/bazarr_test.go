package apps_test

import (
	"net/http"
	"os"
	"path"
	"strings"
	"testing"

	"bosun/internal/sim/bazarr"
	"bosun/internal/sim/host"
	"bosun/internal/testkit/contract"
)

func TestBazarrReads(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.Throttle("opensubtitlescom", bazarr.LimitExceeded)
	c.says(c.read("status"), "missingForEpisodes=2 missingForMovies=3 throttledProviders=1")
	c.lists(c.read("wanted", "kind", "movie"), "title", "Charade, Metropolis, Nosferatu")
	c.says(c.read("wanted", "kind", "series"), "season=2 episode=1", "missing=[French]")
	c.lists(c.read("providers"), "reason", ", DownloadLimitExceeded")
	c.lists(c.read("subtitles", "title", "lighthouse ledger", "season", 2), "episode", "1, 2")
	for _, title := range []string{"Nosferatu", "nosferatu 1922", "Nosferatu (1922)", "A Symphony of Horror"} {
		c.says(c.read("subtitles", "title", title), "Nosferatu (1922)", "has=[English] missing=[French]")
	}
	c.says(c.read("subtitles", "radarrId", 2), "Metropolis")
	c.says(c.read("subtitles", "sonarrId", 2), "Copper & Tide")
	c.expect(len(c.Sim.Sonarr.Requests())+len(c.Sim.Radarr.Requests()) == 0, "Sonarr or Radarr was asked")
}

func TestBazarrSearchSaysWhatItFound(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.Throttle("opensubtitlescom", bazarr.LimitExceeded)
	plan := c.plan("search", "title", "Metropolis")
	c.says(plan, "1 missing subtitle for Metropolis (1927): French.", "opensubtitlescom is throttled")
	c.expect(len(c.Sim.Bazarr.Writes()) == 0, "planning wrote")
	c.says(c.applyPlan(plan), "None is missing now.")
	c.says(c.run("search", "radarrId", 1), "Still missing: 1 (French)")
	c.says(c.run("search", "radarrId", 1, "language", "fr"), "None has been found")
	c.says(c.run("search", "radarrId", 1, "language", "german"), `\"German\" subtitles for \"Nosferatu (1922)\". Downloaded.`)
	c.says(c.run("search", "sonarrId", 1, "season", 2, "episode", 2), `S02E02\". Downloaded.`)
	c.lists(c.read("wanted", "kind", "series"), "episode", "1")
	c.lists(c.read("history", "kind", "movie"), "title", "Nosferatu, Metropolis")
	c.says(c.run("search", "title", "The Lighthouse Ledger"), "None is missing now.")
	c.says(c.run("search", "title", "Charade"), "status=partial", "state=failed", "Path mapping issue")
}

func TestBazarrReplacesNoSubtitle(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.says(c.run("search", "title", "Metropolis", "language", "English"), "status=unchanged")
	c.says(c.run("search", "title", "The General"), "status=unchanged")
	c.run("search", "sonarrId", 1, "language", "fr")
	c.expect(c.Sim.Bazarr.Downloads() == 2, "%d subtitles were saved", c.Sim.Bazarr.Downloads())
}

func TestBazarrBadInput(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.runFails("must be named", "search")
	c.runFails("must be named", "search", "sonarrId", 0)
	c.runFails("must be named", "search", "sonarrId", 1, "radarrId", 1)
	c.runFails("without season", "search", "sonarrId", 1, "episode", 1)
	c.runFails("no season", "search", "radarrId", 1, "season", 1)
	c.runFails("no movie with the id 999", "search", "radarrId", 999)
	c.runFails("once it has a file", "search", "title", "Detour")
	c.runFails("No film or series matches", "search", "title", "*")
	c.runFails("No film or series matches", "search", "title", "Metropolis", "radarrId", 1)
	c.runFails("[radarrId ", "search", "title", "straße")
	c.runFails("no such file", "search", "sonarrId", 1, "season", 9)
	c.runFails("no such language", "search", "radarrId", 1, "language", "Elvish")
	c.runFails("no languages profile", "search", "title", "Sintel", "language", "nl")
	c.Sim.Bazarr.ThrottleAll()
	c.runFails("no provider that it can ask", "search", "title", "Metropolis")
	c.expect(len(c.Sim.Bazarr.Writes()) == 0, "wrote %v", c.Sim.Bazarr.Writes())
}

func TestBazarrWholeLists(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.Throttle("opensubtitlescom", bazarr.LimitExceeded)
	c.says(c.run("reset_providers"), `\"opensubtitlescom\" (DownloadLimitExceeded)`)
	c.lists(c.read("providers"), "usable", "true, true")
	c.says(c.run("search_wanted", "kind", "movie"), "3 films")
	c.Sim.Bazarr.Step()
	c.says(c.read("status"), "missingForEpisodes=2 missingForMovies=2")
}

func TestBazarrProvidersThatAreThrottledAgainCanBeResetAgain(t *testing.T) {
	c := clientOf(t, "bazarr")
	for range 2 {
		c.Sim.Bazarr.ThrottleAll()
		c.run("reset_providers")
		c.lists(c.read("providers"), "usable", "true, true")
	}
}

func TestBazarrRecordings(t *testing.T) {
	folder := contract.Shared(t, "upstream", "bazarr", "recorded")
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	recorded := map[string][]byte{}
	for _, entry := range entries {
		route := "/api/" + strings.NewReplacer(".json", "", "-", "/", "_", "/").Replace(entry.Name())
		if recorded[route], err = os.ReadFile(folder + "/" + entry.Name()); err != nil {
			t.Fatal(err)
		}
	}
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		_, _ = w.Write(recorded[strings.TrimPrefix(r.URL.Path, c.Sim.Bazarr.Base)])
	})
	for _, test := range []struct {
		operation string
		arguments []any
		want      string
	}{
		{"status", nil, "version=1.6.0 missingForEpisodes=120 missingForMovies=24 throttledProviders=1"},
		{"providers", nil, "all have usable=true"},
		{"wanted", []any{"kind", "series"}, "Rick and Morty | 67 | 5 | 2 | Mortyplicity | [Dutch]"},
		{"wanted", []any{"kind", "movie"}, "1147 | [Dutch, English]"},
		{"history", []any{"kind", "series"}, "13x2"},
		{"history", []any{"kind", "movie"}, "Jefftowne"},
		{"subtitles", []any{"title", "Los 100", "season", 7, "episode", 16}, `episodeTitle="The Last War" has=[English]`},
		{"subtitles", []any{"title", "10000 bc"}, "10,000 BC (2008)"},
	} {
		result := c.read(test.operation, test.arguments...)
		c.says(result, test.want)
		c.expect(len(result.Text) < 10_000, "%s takes %d bytes", test.operation, len(result.Text))
		for _, private := range []string{"/tv/", "/movies/", "/images/", "/config", "unchecked"} {
			c.expect(!strings.Contains(result.String(), private), "%s shows %s", test.operation, private)
		}
	}
	for route := range recorded {
		c.expect(requestsTo(c.Sim.Bazarr.Requests(), route) > 0, "the recording of %s was not read", route)
	}
}

func TestBazarrStatusNamesWarningsAndGaps(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		switch path.Base(r.URL.Path) {
		case "health":
			_, _ = w.Write([]byte(`{"data":[{"object":"/` + host.SecretFolder + `/tv","issue":"This path does not exist."}]}`))
		case "badges":
			w.WriteHeader(http.StatusInternalServerError)
		default:
			next.ServeHTTP(w, r)
		}
	})
	status := c.read("status")
	c.says(status, "source=tv", "This path does not exist.", "counts: bazarr answered")
	c.expect(status.Str("missingForMovies") == "", "an unread count is shown: %s", status.Text)
}
