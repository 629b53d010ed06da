package requests_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim/seerr"
	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

// The seeded requests, and a user who is added.
const (
	declined = 4
	approved = 5
	failed   = 6
	pending  = 8

	guest   = 2
	manager = 9
)

func start(t *testing.T, apps ...string) *bosuntest.Bosun {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{Apps: append(apps, "seerr"), Profile: gate.Unrestricted})
	b.Person = bosuntest.Yes
	b.Sim.Seerr.PutUser(seerr.User{ID: manager, Username: "manager", Permissions: seerr.ManageRequests})
	return b
}

func apply(b *bosuntest.Bosun, intent string, ids ...int) bosuntest.Result {
	arguments := args{"intent": intent, "mode": "apply"}
	if ids != nil {
		arguments["requestIds"] = ids
	}
	return b.Try("requests_change", arguments)
}

func statusOf(b *bosuntest.Bosun, id int) seerr.RequestStatus {
	all := b.Sim.Seerr.Filed()
	return all[slices.IndexFunc(all, func(r seerr.Request) bool { return r.ID == id })].Status
}

func wantWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is not in:\n%s", word, text)
		}
	}
}

func wantNothingSent(t *testing.T, b *bosuntest.Bosun) {
	t.Helper()
	if writes := b.Sim.Seerr.Writes(); len(writes) > 0 {
		t.Errorf("Seerr was sent %s %s", writes[0].Method, writes[0].Path)
	}
}

func TestEachVerdictIsAskedAboutAndCarriedOut(t *testing.T) {
	for _, c := range []struct {
		intent   string
		id       int
		want     seerr.RequestStatus
		handedOn int
		words    []string
	}{
		{"approve", pending, seerr.Approved, 1, []string{`"The Gold Rush" (1925)`, "User #3", `goes to the Radarr server "Radarr"`}},
		{"decline", pending, seerr.Declined, 0, []string{`"The Gold Rush" (1925)`, "User #3", `Nothing goes to the Radarr server "Radarr"`}},
		{"retry", failed, seerr.Approved, 1, []string{"Steamboat Bill, Jr.", `"owner"`, `goes to the Radarr server "Radarr"`}},
	} {
		t.Run(c.intent, func(t *testing.T) {
			b := start(t)
			plan := b.Call("requests_change", args{"intent": c.intent})

			b.Person = func(string) bool { return false }
			wantWords(t, apply(b, c.intent, c.id).Text, "not approved")
			wantNothingSent(t, b)

			b.Person = bosuntest.Yes
			got := b.Call("requests_change", args{"mode": "apply", "plan": plan.Str("plan")})
			wantWords(t, got.Question, c.words...)
			if got.Str("status") != "applied" || statusOf(b, c.id) != c.want || b.Sim.Seerr.HandedOn() != c.handedOn || len(b.Sim.Seerr.Writes()) != 1 {
				t.Errorf("status %d, handed on %d: %s", statusOf(b, c.id), b.Sim.Seerr.HandedOn(), got.Text)
			}
		})
	}
}

func TestAVerdictIsOnlyForItsOwnState(t *testing.T) {
	b := start(t)

	for intent, ids := range map[string][]int{"approve": {declined, failed, 99}, "decline": {approved, failed, 1}, "retry": {pending, approved, declined, 1}} {
		if got := apply(b, intent, ids...); !got.Failed || got.Question != "" || len(got.List("effects")) != len(ids) {
			t.Errorf("%s: %s", intent, got.Text)
		}
	}
	if got := apply(b, "approve", approved); got.Str("status") != "unchanged" {
		t.Errorf("approving again: %s", got.Text)
	}
	b.Fails("requests_change", args{"intent": "decline", "mode": "apply", "requestIds": []int{0}}, "requestIds")
	wantNothingSent(t, b)
}

func TestWithoutIDsEveryWaitingRequestIsNamed(t *testing.T) {
	b := start(t)
	show := b.Sim.Seerr.Put(seerr.Request{Title: seerr.Show(910101), Seasons: []int{2}, By: guest})
	routed := b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(992), By: guest, ServerID: new(1), ProfileID: new(1), RootFolder: new("/media/movies")})

	got := apply(b, "approve")
	wantWords(t, got.Question, "The Gold Rush", `by "guest" for season 2 of the show "The Cartographers' Club"`, `Sonarr server "Sonarr"`,
		`"Radarr 4K", which is meant for the other quality, with quality profile 1`, `"/media/movies"`, "Approve 3 requests")
	if statusOf(b, show) != seerr.Approved || statusOf(b, routed) != seerr.Approved || statusOf(b, failed) != seerr.Failed || b.Sim.Seerr.HandedOn() != 3 {
		t.Error(got.Text)
	}

	later := b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(775), By: guest})
	if got := apply(b, "approve"); statusOf(b, later) != seerr.Approved || !strings.Contains(got.Question, "A Trip to the Moon") {
		t.Errorf("a later request: %s", got.Text)
	}
	wantWords(t, apply(b, "decline").Text, "no pending request")
}

func TestALongQueueIsDecidedInParts(t *testing.T) {
	b := start(t)
	for id := 77001; id <= 77022; id++ {
		b.Sim.OfferMovie(id, "A Film with a Name of the Usual Length", 2000)
		b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(id), By: guest})
	}

	first := apply(b, "approve")
	wantWords(t, first.Question, "oldest 20 of 23")
	if size := max(len(first.Text), len(first.String())); size > 10_000 || b.Sim.Seerr.HandedOn() != 20 {
		t.Errorf("%d bytes, %d handed on", size, b.Sim.Seerr.HandedOn())
	}
	if rest := apply(b, "approve"); b.Sim.Seerr.HandedOn() != 23 {
		t.Error(rest.Text)
	}
}

func TestAYesCoversOnlyWhatWasAsked(t *testing.T) {
	b := start(t)
	var unseen int
	b.Person = func(string) bool {
		if unseen == 0 {
			unseen = b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(775), By: guest})
			return true
		}
		return false
	}

	if got := apply(b, "approve"); statusOf(b, unseen) != seerr.Pending {
		t.Error(got.Text)
	}
}

func TestARequestDecidedJustBeforeItsStepIsLeftAlone(t *testing.T) {
	b := start(t)
	second := b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(775), By: guest})
	b.Sim.Seerr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost {
			b.Sim.Seerr.Approve(second)
		}
		next.ServeHTTP(w, r)
	})

	got := apply(b, "decline", pending, second)
	if statusOf(b, pending) != seerr.Declined || statusOf(b, second) != seerr.Approved || got.Str("effects.1.state") != "skipped" {
		t.Error(got.Text)
	}
}

func TestItActsAsTheConnectionsUser(t *testing.T) {
	b := start(t)

	asGuest := b.As(gate.Caller{Name: "tablet", Profile: gate.Admin, SeerrUser: guest})
	if got := apply(asGuest, "approve", pending); !got.Failed || got.Question != "" || !strings.Contains(got.Text, "Manage Requests") {
		t.Error(got.Text)
	}
	wantNothingSent(t, b)

	apply(b.As(gate.Caller{Name: "phone", Profile: gate.Admin, SeerrUser: manager}), "approve", pending)
	if writes := b.Sim.Seerr.Writes(); len(writes) != 1 || writes[0].Header.Get("X-Api-User") != "9" {
		t.Errorf("writes = %+v", writes)
	}
}

func TestAFailedHandOffIsToldAsSuch(t *testing.T) {
	b := start(t)
	b.Sim.Seerr.Configure(func(s *seerr.Settings) { s.Radarr[0].Health = seerr.Refusing })

	for intent, id := range map[string]int{"approve": pending, "retry": failed} {
		got := apply(b, intent, id)
		if wantWords(t, got.Text, "could not hand it to", "retry"); !got.Failed || statusOf(b, id) != seerr.Failed {
			t.Error(got.Text)
		}
	}

	b.Sim.Seerr.Configure(func(s *seerr.Settings) { s.Radarr[0].Health = seerr.Hanging })
	wantWords(t, apply(b, "retry", pending).Text, "has yet to hand it")

	// The same call again, once the server is mended, is a new try.
	b.Sim.Seerr.Configure(func(s *seerr.Settings) { s.Radarr[0].Health = seerr.Up })
	if got := apply(b, "retry", failed); statusOf(b, failed) != seerr.Approved || got.Question == "" {
		t.Error(got.Text)
	}
}

func TestRetryingEverythingCanBeRepeated(t *testing.T) {
	b := start(t)
	b.Sim.Seerr.Configure(func(s *seerr.Settings) { s.Radarr[0].Health = seerr.Refusing })
	apply(b, "retry")

	b.Sim.Seerr.Configure(func(s *seerr.Settings) { s.Radarr[0].Health = seerr.Up })
	if got := apply(b, "retry"); statusOf(b, failed) != seerr.Approved || got.Question == "" {
		t.Error(got.Text)
	}
}

func TestAHandOffThatCannotShowIsNotClaimed(t *testing.T) {
	b := start(t)
	id := b.Sim.Seerr.Put(seerr.Request{Title: seerr.Show(910007), Seasons: []int{2}})
	wantWords(t, apply(b, "approve", id).Text, "succeeded", "only a failed hand-off would show")
}

func TestAnApprovalThatWouldDoHarmIsRefused(t *testing.T) {
	b := start(t)
	b.Sim.Seerr.Blocklist(seerr.Movie(962))
	b.Sim.Seerr.DropTVDB(910101)
	unmatched := b.Sim.Seerr.Put(seerr.Request{Title: seerr.Show(910101), Seasons: []int{1}})
	dropped := b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(424242)})

	wantWords(t, apply(b, "approve", pending, unmatched, dropped).Text, "blocklist", "no TVDB id", "from TMDB")
	wantNothingSent(t, b)

	if got := apply(b, "decline", dropped); statusOf(b, dropped) != seerr.Declined || !strings.Contains(got.Question, "424242") {
		t.Error(got.Text)
	}
}

func TestTheQuestionSaysWhenNothingWillBeDownloaded(t *testing.T) {
	b := start(t)
	nowhere := b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(992), ServerID: new(7)})
	present := b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(961)})

	got := apply(b, "approve", nowhere, present)
	if wantWords(t, got.Question, "no Radarr server for it", "counts the title as available"); got.Str("status") != "applied" {
		t.Error(got.Text)
	}
}

func TestNoRoutineCanDecide(t *testing.T) {
	b := start(t)
	for _, intent := range []string{"approve", "decline", "retry"} {
		steps := []args{{"tool": "requests_change", "arguments": args{"intent": intent, "mode": "apply"}}}
		b.Fails("automations_manage", args{"intent": "save", "mode": "apply", "name": "nightly", "steps": steps}, "a person's yes each time")
	}
}

func TestOtherToolsPointToIt(t *testing.T) {
	b := start(t, "radarr")
	b.Sim.Seerr.Configure(func(s *seerr.Settings) { s.Radarr[1].ProfileID = 77 })
	everything, _ := gate.ParseGroups("all,requests")

	advice := func(caller gate.Caller) []string {
		as := b.As(caller)
		return []string{
			as.Call("seerr_request_status", args{"requestId": pending}).Text,
			as.Call("media_diagnose", args{"tmdbId": 962}).Text,
			as.Call("health_check", args{"all": true}).Text,
		}
	}
	for _, text := range advice(gate.Caller{Name: "default", Profile: gate.Manage}) {
		wantWords(t, text, "--groups all,requests")
	}
	for _, text := range advice(gate.Caller{Name: "named", Profile: gate.Manage, Groups: everything}) {
		if wantWords(t, text, "requests_change"); strings.Contains(text, "--groups") {
			t.Error(text)
		}
	}

	own := b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(775), By: guest})
	if got := b.As(gate.Caller{Name: "tablet", Profile: gate.Admin, SeerrUser: guest}).Call("seerr_request_status", args{"requestId": own}); strings.Contains(got.Text, "requests_change") {
		t.Errorf("a requester is told: %s", got.Text)
	}

	for tmdb, id := range map[int]int{962: pending, 25768: failed} {
		fix := b.Call("media_diagnose", args{"tmdbId": tmdb}).Get("findings.0.fix")
		plan := b.Call(fix.Str("tool"), fix.Get("arguments").Raw.(map[string]any))
		b.Call(fix.Str("tool"), args{"mode": "apply", "plan": plan.Str("plan")})
		if statusOf(b, id) != seerr.Approved || statusOf(b, own) != seerr.Pending {
			t.Errorf("after %s, request %d is in state %d", fix, id, statusOf(b, id))
		}
	}
}
