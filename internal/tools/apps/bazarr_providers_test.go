package apps_test

import (
	"net/http"
	"strings"
	"testing"

	"bosun/internal/sim/bazarr"
	"bosun/internal/testkit/bosuntest"
)

func TestBazarrProvidersThatFailAreNotNothingFound(t *testing.T) {
	for name, arguments := range map[string][]any{
		"a title":    {"title", "Metropolis"},
		"a language": {"title", "Metropolis", "language", "fr"},
	} {
		t.Run(name, func(t *testing.T) {
			c := clientOf(t, "bazarr")
			c.Sim.Bazarr.FailProvider("gestdown", bazarr.WrongPassword)
			c.Sim.Bazarr.FailProvider("opensubtitlescom", bazarr.LimitExceeded)

			failed := c.run("search", arguments...)
			c.says(failed, "state=failed", "providers failed during the search", "gestdown is throttled (AuthenticationError)")
			c.expect(!strings.Contains(failed.Text, "None has been found") && !strings.Contains(failed.Text, "Still missing"), "says that there is none: %s", failed.Text)

			c.run("reset_providers")
			c.says(c.run("search", arguments...), "status=applied")
			c.expect(c.Sim.Bazarr.Downloads() == 1, "%d subtitles were saved", c.Sim.Bazarr.Downloads())
		})
	}
}

func TestBazarrSendsNoSearchOnceEveryProviderIsThrottled(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.Throttle("opensubtitlescom", bazarr.LimitExceeded)
	c.Sim.Bazarr.FailProvider("gestdown", bazarr.LimitExceeded)

	c.says(c.run("search", "sonarrId", 1, "season", 2), "providers failed during the search", "no provider that it can ask")

	searches := requestsTo(c.Sim.Bazarr.Writes(), "/episodes/subtitles")
	c.expect(searches == 1, "%d searches were sent, want the first alone", searches)
}

func TestBazarrStartsNoTaskOnceEveryProviderIsThrottled(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPatch {
			c.Sim.Bazarr.ThrottleAll()
		}
		next.ServeHTTP(w, r)
	})

	c.says(c.run("search_wanted", "kind", "movie"), "no provider that it can ask")

	c.expect(requestsTo(c.Sim.Bazarr.Writes(), "/system/tasks") == 0, "the task was started")
}

func TestBazarrNamesTheProvidersThatASearchSkipped(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.Throttle("opensubtitlescom", bazarr.LimitExceeded)
	search := []any{"radarrId", 1, "language", "fr"}

	c.says(c.run("search", search...), "status=applied", "None has been found so far. Throttled providers may have more: opensubtitlescom (DownloadLimitExceeded).")
	c.run("search", search...)
	c.expect(requestsTo(c.Sim.Bazarr.Writes(), "/movies/subtitles") == 1, "a blind repeat searched again")

	c.run("reset_providers")
	again := c.run("search", search...)
	c.says(again, "None has been found so far.")
	c.expect(!strings.Contains(again.Text, "hrottled"), "with every provider asked: %s", again.Text)
	c.expect(requestsTo(c.Sim.Bazarr.Writes(), "/movies/subtitles") == 2, "the provider that is back was not asked")
}

func TestHealthFindsThrottledSubtitleProviders(t *testing.T) {
	c := clientOf(t, "bazarr")
	c.Sim.Bazarr.Throttle("opensubtitlescom", bazarr.LimitExceeded)
	health := func() bosuntest.Result { return c.Call("health_check", bosuntest.Args{}) }
	c.says(health(), "status=ok", "notice", "skip 1 of 2 providers", "opensubtitlescom (DownloadLimitExceeded) is tried again in 3 hours")

	c.run("reset_providers")
	c.expect(len(health().List("findings")) == 0, "with none throttled: %s", health().Text)

	c.Sim.Bazarr.FailProvider("gestdown", bazarr.WrongPassword)
	c.run("search", "title", "Metropolis")
	c.says(health(), "status=warning", "gestdown (AuthenticationError)", "Correct the provider's account")

	c.Sim.Bazarr.ThrottleAll()
	c.says(health(), "status=error", "every provider is throttled")

	c.Sim.Bazarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/providers") {
			_, _ = w.Write([]byte(`{"data":[]}`))
			return
		}
		next.ServeHTTP(w, r)
	})
	c.says(health(), "status=error", "No subtitle provider is enabled")
}
