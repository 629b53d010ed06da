package seerr_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim/host"
	sim "bosun/internal/sim/seerr"
	"bosun/internal/testkit/bosuntest"
)

func TestRequestIsPreviewedFiledAndFollowedToItsFiles(t *testing.T) {
	for flavour, final := range map[sim.Flavour]string{sim.Seerr: "completed", sim.Jellyseerr: "approved", sim.Overseerr: "completed"} {
		b := start(t, "SEERR_USER_ID=2")
		b.Sim.Seerr.Configure(func(s *sim.Settings) { s.Flavour = flavour })
		ask := show(cartographers, []int{2, 1, 2})
		preview := b.Call(requestMedia, ask)
		want(t, preview.Value, "mode", "preview", "created", "", "payload", `{"is4k":false,"mediaId":910101,"mediaType":"tv","seasons":[1,2]}`,
			"needsApproval", true, "quota.remaining", 2, "actingAs.displayName", "guest")
		wantText(t, preview.Text, "Nothing was created")
		wantPosts(b, 0)

		filed := b.Call(requestMedia, filing(ask))
		wantText(t, filed.Question, "The Cartographers' Club", "2020", "seasons 1, 2", "standard quality")
		want(t, filed.Value, "created.requestId", 9, "created.requestStatus.label", "pending", "created.seasons", "[1,2]")
		if body := string(b.Sim.Seerr.Writes()[0].RequestBody); body != `{"mediaType":"tv","mediaId":910101,"is4k":false,"seasons":[1,2]}` {
			t.Errorf("posted %s", body)
		}
		b.Sim.Seerr.Approve(9)
		wantText(t, b.Call("seerr_request_status", args{"requestId": 9}).Text, "approved (2)", "handed to Sonarr")
		b.Sim.Settle()
		want(t, b.Call("seerr_request_status", args{"requestId": 9}).Value, "requestStatus.label", final, "mediaStatus.label", "available", "requestedBy.id", 2)
		wantPosts(b, 1)
		if calls := len(b.Sim.Sonarr.Requests()) + len(b.Sim.Radarr.Requests()); calls > 0 {
			t.Errorf("Sonarr and Radarr got %d calls", calls)
		}
	}
}

func TestPayloadHoldsWhatWasGiven(t *testing.T) {
	b := start(t)
	for given, sent := range map[string]string{"all": "all", "[2,1]": "[1,2]", "2, 1": "[1,2]", "2": "[2]", `["all"]`: "all"} {
		want(t, b.Call(requestMedia, show(cartographers, given)).Value, "payload.seasons", sent)
	}
	wantText(t, b.Call(requestMedia, show(ledger, "all")).Text, "already has request 3", "will file nothing")
	wantText(t, b.Call(requestMedia, with(movie(sherlockJr), args{"serverId": 9})).Text, "no Radarr server 9")
	filed := b.Call(requestMedia, filing(with(movie(sherlockJr), args{"seasons": []int{1}, "is4k": true, "serverId": 0, "profileId": 5, "rootFolder": "/archive/movies"})))
	want(t, filed.Value, "payload", `{"is4k":true,"mediaId":992,"mediaType":"movie","profileId":5,"rootFolder":"/archive/movies","serverId":0}`)
	wantText(t, filed.Question, "4K", "server 0", "profile 5", "/archive/movies")
	b.Sim.Settle()
	want(t, b.Call("seerr_request_status", args{"requestId": 9}).Value, "routing", `{"is4k":true,"serverId":0}`, "mediaStatus4k.label", "available")
}

func TestEveryRefusalHasItsReason(t *testing.T) {
	configure := func(f func(*sim.Settings)) func(*sim.App) { return func(a *sim.App) { a.Configure(f) } }
	for _, c := range []struct {
		reason, hint string
		ask          args
		user, posts  int
		prepare      func(*sim.App)
	}{
		{reason: "invalid_arguments", hint: "userId", ask: with(movie(sherlockJr), args{"userId": 2})},
		{reason: "invalid_arguments", hint: "confirmed", ask: with(movie(sherlockJr), args{"confirmed": true})},
		{reason: "invalid_arguments", hint: "seasons", ask: show(cartographers, []int{-1})},
		{reason: "invalid_arguments", hint: `"all"`, ask: show(cartographers, "some")},
		{reason: "media_not_found", hint: "mediaType", ask: movie(cartographers)},
		{reason: "seasons_required", hint: `"all"`, ask: with(show(cartographers, []int{}), args{"is4k": true})},
		{reason: "four_k_not_enabled", hint: "Drop is4k", ask: with(show(cartographers, []int{0}), args{"is4k": true})},
		{reason: "partial_requests_disabled", hint: `"all"`, ask: show(cartographers, []int{0}), prepare: configure(func(s *sim.Settings) { s.PartialRequests = false })},
		{reason: "special_episodes_not_enabled", hint: "Drop 0", ask: show(cartographers, []int{0, 99})},
		{reason: "season_not_found", hint: "0, 1, 2", ask: show(cartographers, []int{1, 99})},
		{reason: "auth_failed", hint: "SEERR_USER_ID", ask: movie(sherlockJr), user: 99},
		{reason: "duplicate_request", hint: "existingRequestId=8", ask: movie(goldRush), posts: 1,
			prepare: func(a *sim.App) { a.Put(sim.Request{Title: sim.Movie(goldRush), Is4K: true}) }},
		{reason: "no_seasons_available", hint: "already requested", ask: show(ledger, "all"), posts: 1},
		{reason: "quota_exceeded", hint: "raise", ask: movie(sherlockJr), user: 2, posts: 1, prepare: func(a *sim.App) { a.UseUpQuota(2) }},
		{reason: "permission_denied", hint: "grant", ask: movie(sherlockJr), user: 4, posts: 1},
		{reason: "media_blocklisted", hint: "blocklist", ask: movie(reefer), posts: 1},
		{reason: "media_blocklisted", hint: "blocklist", ask: movie(reefer), posts: 1, prepare: configure(func(s *sim.Settings) { s.Flavour = sim.Jellyseerr })},
		{reason: "csrf_enabled", hint: "turn off", ask: movie(sherlockJr), posts: 1, prepare: configure(func(s *sim.Settings) { s.CSRF = true })},
		{reason: "request_not_created", hint: "TVDB", ask: show(cartographers, "all"), posts: 1, prepare: func(a *sim.App) { a.DropTVDB(cartographers) }},
	} {
		t.Run(c.reason, func(t *testing.T) {
			b := start(t)
			if b.Caller.SeerrUser = c.user; c.prepare != nil {
				c.prepare(b.Sim.Seerr)
			}
			before := len(b.Sim.Seerr.Filed())
			result := b.Fails(requestMedia, filing(c.ask), c.reason, c.hint)
			want(t, result.Value, "error.reason", c.reason)
			wantPosts(b, c.posts)
			if asked := result.Question != ""; asked != (c.posts > 0) || len(b.Sim.Seerr.Filed()) != before {
				t.Errorf("asked: %t; requests went from %d to %d", asked, before, len(b.Sim.Seerr.Filed()))
			}
		})
	}
}

func TestQuestionSaysWhatFollows(t *testing.T) {
	b := start(t)
	b.Person = bosuntest.No
	wantText(t, b.Fails(requestMedia, filing(show(cartographers, "all"))).Question, "That is 2 seasons", "needs no approval", "at once")
	wantText(t, b.Fails(requestMedia, filing(movie(nosferatu))).Question, "already available")
	b.Caller.SeerrUser = 2
	wantText(t, b.Fails(requestMedia, filing(movie(sherlockJr))).Question, "Once it is approved")
}

func TestAYesLapsesWhenSomeoneElseRequestsTheTitle(t *testing.T) {
	b := start(t)
	var questions []string
	b.Person = func(question string) bool {
		if questions = append(questions, question); len(questions) > 1 {
			return false
		}
		b.Sim.Seerr.Put(sim.Request{Title: sim.Movie(sherlockJr), Status: sim.Declined})
		return true
	}
	b.Fails(requestMedia, filing(movie(sherlockJr)), "request_cancelled")
	wantPosts(b, 0)
}

func TestLostAnswerIsNeverResent(t *testing.T) {
	b := start(t)
	intercept(b, "POST", "request", func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	})
	want(t, b.Call(requestMedia, filing(movie(sherlockJr))).Value, "created.requestId", 9)
	wantPosts(b, 1)

	intercept(b, "POST", "request", answering(502, `{"message":"connect `+host.SecretHost+`"}`))
	for range 2 {
		b.Fails(requestMedia, filing(show(cartographers, "all")), "outcome_unknown", "may exist", "seerr_get_media")
	}
	wantPosts(b, 2)
}

func TestEveryProfileNeedsAYes(t *testing.T) {
	b := start(t)
	for _, profile := range gate.Profiles {
		b.Caller.Profile, b.Person = profile, nil
		if profile == gate.Observe {
			if !b.Try(requestMedia, movie(sherlockJr)).NotOffered {
				t.Error("observe is offered requests")
			}
			continue
		}
		b.Fails(requestMedia, filing(movie(sherlockJr)), "client_capability_missing", "queue")
		b.Person = bosuntest.No
		b.Fails(requestMedia, filing(movie(sherlockJr)), "request_cancelled", "Nothing was sent")
	}
	b.Caller.Approvals = gate.ByQueue
	if pending := b.Fails(requestMedia, filing(movie(sherlockJr)), "approval_pending"); pending.Str("error.approvalId") == "" {
		t.Errorf("no approvalId in %s", pending.Value)
	}
	wantPosts(b, 0)
}
