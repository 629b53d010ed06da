package mediatools_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim/host"
	"bosun/internal/sim/maintainerr"
	"bosun/internal/sim/seerr"
	"bosun/internal/testkit/bosuntest"
)

// reclaimStart is a stack in which Maintainerr keeps nothing. As it is seeded, it keeps Sintel and Alice in Wonderland.
func reclaimStart(t *testing.T, options bosuntest.Options) *bosuntest.Bosun {
	b := bosuntest.Start(t, options)
	b.Sim.Maintainerr.ClearExclusions()
	return b
}

// verdictOn is why a plan for as much as possible keeps a title, or "deleted".
func verdictOn(b *bosuntest.Bosun, title string) string {
	b.T.Helper()
	plan := b.Call(reclaimName, bosuntest.Args{"freeGB": 500})
	if slices.Contains(plan.Column("items", "title"), title) {
		return "deleted"
	}
	return plan.Row("kept", "title", title).Str("cause")
}

func wantVerdict(b *bosuntest.Bosun, title, want string) {
	b.T.Helper()
	if got := verdictOn(b, title); got != want {
		b.T.Errorf("%s: the verdict is %q, want %q", title, got, want)
	}
}

const (
	sintel   = "Sintel (2010)"
	ebbFlow  = "Ebb/Flow (2014)"
	strasse  = "Straße der Uhren (2015)"
	sintelID = 45745
)

func TestReclaimKeepsWhatMaintainerrExcludes(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	b.Person = bosuntest.No
	b.Sim.Maintainerr.Exclude("Sintel", 1)
	b.Sim.Maintainerr.Exclude("Straße der Uhren S01E02", maintainerr.Everywhere)

	wantVerdict(b, sintel, "excluded")
	wantVerdict(b, strasse, "excluded")
	wantVerdict(b, ebbFlow, "deleted") // It is in a collection, and not excluded.
	says(t, b.Fails(reclaimName, bosuntest.Args{"title": "Sintel", "mode": "apply"}).Question, "excluded from clean-ups in maintainerr")

	b.Sim.Plex.Mismatch("Sintel", "Another Film", 77)
	wantVerdict(b, sintel, "excluded")

	b.Sim.Maintainerr.Stop()
	wantVerdict(b, ebbFlow, "exclusions_unknown")
}

func TestReclaimKeepsWhatIsOnAWatchlist(t *testing.T) {
	const guest, nameless, strasseID = 2, 3, 910007
	b := reclaimStart(t, bosuntest.Options{})
	b.Person = bosuntest.No

	// TMDB numbers films and series apart.
	b.Sim.Seerr.Watchlist(guest, seerr.Show(sintelID))
	wantVerdict(b, sintel, "deleted")
	wantVerdict(b, strasse, "deleted")

	// It is on the second page.
	for id := range 25 {
		b.Sim.Seerr.Watchlist(guest, seerr.Movie(5_000_000+id))
	}
	b.Sim.Seerr.Watchlist(guest, seerr.Movie(sintelID))
	b.Sim.Seerr.PlexWatchlist(nameless, seerr.Show(strasseID))
	wantVerdict(b, sintel, "on_watchlist")
	wantVerdict(b, strasse, "on_watchlist")
	wantVerdict(b, ebbFlow, "deleted")

	question := b.Fails(reclaimName, bosuntest.Args{"title": "Sintel", "mode": "apply"}).Question
	says(t, question, "on the watchlist of guest", "Only the watchlists that Seerr shows")
}

func TestReclaimSelectsNothingWhileAWatchlistIsUnknown(t *testing.T) {
	const viewer = 4
	b := reclaimStart(t, bosuntest.Options{})
	b.Caller.SeerrUser = viewer
	b.Sim.Seerr.Grant(viewer, seerr.ViewRequests)
	says(t, b.Call(reclaimName, bosuntest.Args{"freeGB": 500}).Text, "watchlists_unknown", "View Watchlists")

	b.Sim.Seerr.Grant(viewer, seerr.ViewWatchlists)
	wantVerdict(b, sintel, "deleted")

	refuse(b.Sim.Seerr, "", "/user/3/watchlist")
	wantVerdict(b, sintel, "watchlists_unknown")
}

// answerTags has an app answer for its tags with a list of the test's, whenever that is not blank.
func answerTags(app *host.Server, list func() string) {
	app.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if body := list(); body != "" && strings.HasSuffix(r.URL.Path, "/tag") {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(body))
			return
		}
		next.ServeHTTP(w, r)
	})
}

func TestReclaimKeepsATitleWhoseTagHasNoName(t *testing.T) {
	for _, list := range []string{`[]`, `[{"id":2,"label":"kids"}]`} {
		b := reclaimStart(t, bosuntest.Options{})
		editAsOwner(t, b.Sim.Radarr, "movie/19", "", bosuntest.Args{"tags": []int{1}})
		answerTags(b.Sim.Radarr.Server, func() string { return list })

		wantVerdict(b, "Salt & Cinder (2021)", "record_unknown")
		wantVerdict(b, ebbFlow, "deleted") // It has no tag.
		b.Fails(reclaimName, bosuntest.Args{"title": "Salt & Cinder", "mode": "apply"}, "tag whose name could not be read")
	}
}

func TestTheGuardKeepsATitleWhoseTagHasLostItsName(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{Profile: gate.Unrestricted})
	editAsOwner(t, b.Sim.Radarr, "movie/19", "", bosuntest.Args{"tags": []int{2}})
	answerTags(b.Sim.Radarr.Server, func() string {
		if b.ChangeInFlight() {
			return `[]`
		}
		return ""
	})

	lost := reclaimLosses(b)
	result := b.Try(reclaimName, bosuntest.Args{"titles": []string{"Salt & Cinder", "Ebb/Flow"}, "mode": "apply"})
	says(t, result.Text, "kept after all: it has a tag whose name could not be read")
	lost("Ebb+Flow")
}

func TestADownloadKeepsItsTitleWhileItsClientIsOutOfReach(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	b.Person = bosuntest.Yes
	b.Sim.Films().SetClientsDown(true)
	b.Sim.Shows().SetClientsDown(true)

	wantVerdict(b, "Signal/Noise (2020)", "downloading")
	wantVerdict(b, sintel, "deleted")
	says(t, b.Fails(reclaimName, bosuntest.Args{"title": "Signal/Noise", "mode": "apply"}).Text, "a client that its app cannot reach")
}
