package arr_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/bosuntest"
)

func TestAnEmptyReleaseSearchAccountsForItsIndexers(t *testing.T) {
	const call = `releases "target":"sonarr_episode","episode":$episode/8.62`

	for _, c := range []struct {
		name         string
		broken       []int
		states, says string
	}{
		{name: "all answer", states: "succeeded; succeeded; succeeded", says: "3 indexers answered, with no release"},
		{name: "one fails", broken: []int{2}, states: "succeeded; failed; succeeded", says: `lack indexer "Harbour Tracker`},
		{name: "all fail", broken: []int{1, 2, 3}, states: "failed; failed; failed", says: "does not mean that there is no release"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newReader(t, bosuntest.Options{})
			r.Sim.Shows().OfferOnly(8)
			r.Sim.Shows().BreakIndexers(c.broken...)

			result := r.ask(call)

			account := result.Get("applications.0.data.completeness")
			states := r.show(account.List("indexers"), "state")
			if states != c.states || (account.Str("complete") == "true") != (c.broken == nil) || !strings.Contains(result.Text, c.says) {
				t.Errorf("want %s and %q:\n%s", c.states, c.says, result.Text)
			}
		})
	}
}

func TestAReleaseSearchSaysWhatItMayLack(t *testing.T) {
	const call = `releases "target":"radarr_movie","movie":$movie/4,"pageSize":1`
	r := newReader(t, bosuntest.Options{})
	w := changeWorld{Bosun: r.Bosun}
	r.expectOutcomes(readCase{call, "warnings data.releases.0.decision.approved", "[]|true"})

	r.Sim.Films().BreakIndexers(2)
	r.ask(call)
	r.Clock.Advance(10 * time.Second)
	w.says(r.ask(call).Text, `lack indexer "Harbour Tracker`)

	r.answerWith(r.Sim.Radarr, "health", http.StatusInternalServerError, "")
	w.says(r.ask(call).Text, "Whether every indexer answered is unknown")
}

func TestAnEmptyAnswerFromProwlarrProvesNothingWithoutItsStatus(t *testing.T) {
	const call = `releases "target":"prowlarr_aggregate","term":"nothing"`
	r := newReader(t, bosuntest.Options{})
	r.expectOutcomes(readCase{call, "data.completeness.succeeded data.completeness.indexers.0.state", "3|succeeded"})

	r.answerWith(r.Sim.Prowlarr, "indexerstatus", http.StatusInternalServerError, "")
	r.expectOutcomes(readCase{call, "data.completeness.succeeded data.completeness.indexers.0.state", "0|unknown"})
}

func (w changeWorld) searchEpisodes(ids ...int) bosuntest.Result {
	var episodes []string
	for _, id := range ids {
		episodes = append(episodes, w.episode(8, id))
	}
	return w.apply(changeOf("arr_search_start", "target", "sonarr_episode", "episodes", episodes))
}

func (w changeWorld) finishedJob(started bosuntest.Result) bosuntest.Result {
	w.Sim.Step()
	w.Sim.Step()
	return w.job(started)
}

const grabCount = "grabbed.count"

func TestASearchJobSaysWhatItGrabbed(t *testing.T) {
	w := startChanges(t)

	first := w.searchEpisodes(62, 63)
	second := w.searchEpisodes(64)
	w.same("grabs before the end", w.job(first).Str(grabCount), "")

	// The app's own message counts only the last episode, and is gone after five minutes.
	w.finishedJob(second)
	w.Clock.Advance(time.Hour)
	job := w.job(first)

	w.same("grabs", job.Str(grabCount), "2")
	w.same("status", job.Str("status"), "completed")
	w.says(job.Text, "S02E01", "S02E02")
	w.same("the other's grabs", w.job(second).Str(grabCount), "1")
}

func TestASearchJobSaysWhyItGrabbedNothing(t *testing.T) {
	for says, arrange := range map[string]func(changeWorld){
		"does not record why": func(w changeWorld) { w.Sim.Shows().OfferOnly(8) },
		"no indexer to ask":   func(w changeWorld) { w.Sim.Shows().BreakIndexers(1, 2, 3) },
		"download client":     func(w changeWorld) { w.Sim.Shows().SetClientsDown(true) },
	} {
		w := startChanges(t)
		started := w.searchEpisodes(62)
		arrange(w)

		w.same("grabs", w.finishedJob(started).Str(grabCount), "0")
		w.says(w.job(started).Text, "grabbed nothing", says)
	}
}

func TestASearchThatAnOutageDefeatedCanBeRepeated(t *testing.T) {
	w := startChanges(t)
	w.Sim.Shows().BreakIndexers(1, 2, 3)
	w.finishedJob(w.searchEpisodes(62))

	w.Sim.Shows().BreakIndexers()
	w.Clock.Advance(time.Minute)

	w.same("grabs", w.finishedJob(w.searchEpisodes(62)).Str(grabCount), "1")
}

func TestAJobIsNotFinishedUntilItsGrabsAreRead(t *testing.T) {
	w := startChanges(t)
	started := w.searchEpisodes(62)

	reader{w.Bosun}.answerWith(w.sonarr, "history/since", http.StatusInternalServerError, "")
	w.same("status", w.finishedJob(started).Str("status"), "unknown")

	w.sonarr.Intercept(nil)
	w.same("grabs", w.job(started).Str(grabCount), "1")
}

func TestBacklogWaitsForItsDownloadClient(t *testing.T) {
	w := startChanges(t)
	w.sonarr.Revise("downloadclient", func(clients []servarr.Object) []servarr.Object { return clients[:1] })
	w.Sim.Shows().SetClientsDown(true)

	w.says(w.backlog("sonarr").Text, "Nothing is searched", "no download client")
	w.same("searches", searched(w.sonarr), "")
}

func TestAddMediaChoosesOrTakesTheSeriesType(t *testing.T) {
	for asked, want := range map[string]string{"": "anime", "daily": "daily"} {
		w := startChanges(t)
		w.Sim.Shows().OfferNumbered(820001, "Starfall", 2023, "anime")

		add := libraryChange("add_media", "lookup", w.lookup("sonarr", "Starfall"), "monitor", "all", "searchOnAdd", false,
			"rootFolder", w.setting("sonarr", "root_folders", "/media/tv"), "qualityProfile", w.setting("sonarr", "quality_profiles", "HD-1080p"))
		if asked != "" {
			add = add.with("seriesType", asked)
		}

		w.says(w.apply(add).Text, "Series type: "+want)
		w.same("type", w.state(w.sonarr, "series/9").Str("seriesType"), want)
	}

	w := startChanges(t)
	film := libraryChange("add_media", "lookup", w.lookup("radarr", "Sherlock Jr"), "monitor", "all", "searchOnAdd", false, "seriesType", "anime")
	w.refused(film, "unsupported_capability", "seriesType")
}

func TestTheBlocklistNumbersItsEpisodes(t *testing.T) {
	const call = `activity "view":"blocklist","applications":["sonarr"]`
	r := newReader(t, bosuntest.Options{})
	r.expect(readCase{call, "episodes.0.id episodes.0.name", "10|S02E03; 10|S02E03"})

	r.answerWith(r.Sim.Sonarr, "episode", http.StatusInternalServerError, "")
	r.expect(readCase{call, "episodes.0.name", "number unknown; number unknown"})
}

func TestFailingAGrabWarnsThatItsNewSearchIsInVain(t *testing.T) {
	w := startChanges(t)
	w.Sim.Shows().SetClientsDown(true)

	_, plan := w.plan(w.failing(w.grabs(w.series(2))[0]))
	w.says(plan.Text, "download client")
}

func TestAnIndexerAtItsQueryLimitHasNotAnswered(t *testing.T) {
	const (
		call  = `releases "target":"prowlarr_aggregate","term":"nothing"`
		first = "data.completeness.succeeded data.completeness.indexers.0.state"
	)

	// The first indexer's only query of the day was for its feed, two hours ago.
	for name, c := range map[string]struct {
		queries int
		period  time.Duration
		want    string
	}{
		"at the day's limit":        {queries: 1, period: 24 * time.Hour, want: "2|blocked"},
		"this is the day's last":    {queries: 2, period: 24 * time.Hour, want: "3|succeeded"},
		"the hour's limit has gone": {queries: 1, period: time.Hour, want: "3|succeeded"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newReader(t, bosuntest.Options{})
			r.Sim.LimitQueries(1, c.queries, c.period)
			r.expectOutcomes(readCase{call, first, c.want})

			// By now each is at its limit.
			changeWorld{Bosun: r.Bosun}.says(r.ask(call).Text, "query limit", `lack indexer "Lantern News`)

			r.answerWith(r.Sim.Prowlarr, "indexerstats", http.StatusInternalServerError, "")
			r.expectOutcomes(readCase{call, first, "2|unknown"})
		})
	}
}

func TestAJobSurvivesOneFailedReadOfItsCommand(t *testing.T) {
	w := startChanges(t)
	started := w.searchEpisodes(62)

	var reads atomic.Int32
	w.sonarr.Intercept(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.Contains(r.URL.Path, "/command/") && reads.Add(1) == 1 {
			rw.Header().Set("Content-Type", "application/json")
			rw.WriteHeader(http.StatusInternalServerError)
			fmt.Fprint(rw, `{"message":"Collection was modified"}`)
			return
		}
		next.ServeHTTP(rw, r)
	})

	w.same("status", w.finishedJob(started).Str("status"), "completed")
	w.same("reads", reads.Load(), 2)
}
