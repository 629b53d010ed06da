package mediatools_test

import (
	"strings"
	"testing"

	"bosun/internal/sim/seerr"
	"bosun/internal/testkit/bosuntest"
)

// The TMDB ids of Straße der Uhren, which is not monitored, Biały Młyn, which has season 1, and a show that is not in the library.
const (
	clockStreet       = 910007
	whiteMill         = 910008
	cartographersClub = 910101
)

func TestRequestersAreNamedOnlyToThoseWhoMaySeeThem(t *testing.T) {
	const requester, other = 6, 3

	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.Seerr.PutUser(seerr.User{ID: requester, Username: "lodger", Permissions: seerr.MayRequest})
	b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(992), By: requester})
	b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(10331), By: requester, Is4K: true})
	b.Sim.Seerr.Put(seerr.Request{Title: seerr.Show(whiteMill), Seasons: []int{2}, Status: seerr.Approved, By: requester})
	b.Sim.Seerr.Put(seerr.Request{Title: seerr.Show(whiteMill), Seasons: []int{2}, Status: seerr.Approved, By: other})
	b.Sim.Seerr.Report(seerr.Movie(653), seerr.Issue{Type: seerr.VideoIssue, By: requester})

	check := func(who string, inRequests, inIssues bool) {
		t.Helper()
		for _, call := range []struct {
			tool  string
			args  bosuntest.Args
			named bool
		}{
			{tool: "media_find", args: bosuntest.Args{"tmdbId": 10331}, named: inRequests},
			{tool: "media_diagnose", args: diagnoseAsk("Sherlock Jr."), named: inRequests},
			{tool: "media_diagnose", args: bosuntest.Args{"scope": "open_requests"}, named: inRequests},
			{tool: "media_diagnose", args: diagnoseAsk("Nosferatu"), named: inIssues},
		} {
			got := b.Call(call.tool, call.args)
			if strings.Contains(got.Text+got.String(), "lodger") != call.named {
				t.Errorf("%s, %s %v: want the name shown: %t\n%s", who, call.tool, call.args, call.named, got.Text)
			}
		}
	}

	check("the owner", true, true)
	b.Caller.SeerrUser = requester
	check("the requester", true, true)

	b.Caller.SeerrUser = other
	check("another user", false, false)
	says(t, b.Call("media_find", bosuntest.Args{"tmdbId": 10331}).Text, "by another user, pending")
	diagnoseExpect(b, diagnoseAsk("Sherlock Jr."), "request_pending")

	b.Sim.Seerr.Grant(other, seerr.ViewRequests)
	check("with View Requests", true, false)
	b.Sim.Seerr.Grant(other, seerr.ViewIssues)
	check("with View Issues too", true, true)

	refuse(b.Sim.Seerr, "GET", "auth/me")
	if got := b.Call("media_find", bosuntest.Args{"tmdbId": 10331}); strings.Contains(got.Text, "lodger") || got.Str("unchecked.0.instance") != "seerr" {
		t.Errorf("with the permissions unread:\n%s", got.Text)
	}
}

func TestFindSaysWhatPartOfATitleARequestIsFor(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})

	for _, test := range []struct {
		request seerr.Request
		want    string
	}{
		{request: seerr.Request{Seasons: []int{1, 2}}, want: "by owner, pending"},
		{request: seerr.Request{Seasons: []int{1}, Status: seerr.Completed}, want: "by owner, completed, for season 1"},
		{request: seerr.Request{Seasons: []int{2}, Is4K: true}, want: "by owner, pending, for season 2, in 4K"},
	} {
		test.request.Title = seerr.Show(whiteMill)
		b.Sim.Seerr.Put(test.request)

		if got := b.Call("media_find", bosuntest.Args{"title": "Biały Młyn"}).Str("titles.0.requested"); got != test.want {
			t.Errorf("requested = %q, want %q", got, test.want)
		}
	}
}

func TestDiagnosisGoesByARequestsOwnSeasons(t *testing.T) {
	there := seerr.Status{Standard: seerr.Available, FourK: seerr.Available}

	for _, test := range []struct {
		status seerr.RequestStatus
		second seerr.Status
		causes string
	}{
		{status: seerr.Pending, causes: "request_pending never_searched"},
		{status: seerr.Approved, causes: "request_not_routed never_searched"},
		{status: seerr.Pending, second: seerr.Status{FourK: seerr.Available}, causes: "never_searched"},
		{status: seerr.Approved, second: seerr.Status{FourK: seerr.Partial}, causes: "never_searched"},
	} {
		b := bosuntest.Start(t, bosuntest.Options{})
		b.Sim.Seerr.Pin(seerr.Show(whiteMill), seerr.Status{Standard: seerr.Partial, FourK: seerr.Partial, Seasons: map[int]seerr.Status{1: there, 2: test.second}})
		b.Sim.Seerr.Put(seerr.Request{Title: seerr.Show(whiteMill), Seasons: []int{2}, Is4K: true, Status: test.status})

		diagnoseExpect(b, diagnoseAsk("Biały Młyn", "season", 2), test.causes)
	}
}

func TestSeerrIsStaleOnlyAboutTheSeasonsThatItHas(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.Seerr.Pin(seerr.Show(cartographersClub), seerr.Status{Standard: seerr.Available, Seasons: map[int]seerr.Status{1: {Standard: seerr.Available}}})

	diagnoseExpect(b, diagnoseAsk("The Cartographers' Club", "season", 1), "not_requested not_in_library request_status_stale")
	diagnoseExpect(b, diagnoseAsk("The Cartographers' Club", "season", 2), "not_requested not_in_library")
}

func TestOpenRequestsAreNotHiddenByTheirTitlesStatus(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	open := bosuntest.Args{"scope": "open_requests"}
	whole := seerr.Status{Standard: seerr.Available, Seasons: map[int]seerr.Status{1: {Standard: seerr.Available}}}
	b.Sim.Seerr.Pin(seerr.Show(whiteMill), whole)
	b.Sim.Seerr.Pin(seerr.Movie(992), seerr.Status{Standard: seerr.Deleted})

	// Older servers leave a request approved once it is filled.
	b.Sim.Seerr.Put(seerr.Request{Title: seerr.Show(whiteMill), Seasons: []int{1}, Status: seerr.Approved, Created: b.Clock.Now().AddDate(0, 0, -9)})
	b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(653), Status: seerr.Approved})
	if examined := b.Call("media_diagnose", open).Str("examined"); examined != "5" {
		t.Errorf("examined %s titles, want the 5 that were open before", examined)
	}

	b.Sim.Seerr.Put(seerr.Request{Title: seerr.Show(whiteMill), Seasons: []int{2}, Status: seerr.Approved})
	b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(992)})
	says(t, b.Call("media_diagnose", open).Text, "Biały Młyn", "Sherlock Jr.")
}

func TestDiagnosisNamesARequestWithNoServer(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(992), Status: seerr.Approved, ServerID: new(9)})
	says(t, diagnoseExpect(b, diagnoseAsk("Sherlock Jr."), "request_not_routed").Text, "a server that Seerr does not have")

	episode := diagnoseAsk("Straße der Uhren", "season", 1, "episode", 3)
	b.Sim.Seerr.Put(seerr.Request{Title: seerr.Show(clockStreet), Seasons: []int{1}, Status: seerr.Approved})
	diagnoseExpect(b, episode, "title_unmonitored")

	b.Sim.Seerr.Configure(func(s *seerr.Settings) { s.Sonarr[0].IsDefault = false })
	got := diagnoseExpect(b, episode, "request_not_routed title_unmonitored")
	if got.Str("findings.1.fix.tool") != "media_add" {
		t.Errorf("an approved season cannot be monitored:\n%s", got.Text)
	}
}

func TestDiagnosisOffersOnlyARequestThatWouldWork(t *testing.T) {
	configure := func(change func(*seerr.Settings)) func(*bosuntest.Bosun) {
		return func(b *bosuntest.Bosun) { b.Sim.Seerr.Configure(change) }
	}
	club := func(season int) bosuntest.Args { return diagnoseAsk("The Cartographers' Club", "season", season) }
	firstSeasonRequested := func(b *bosuntest.Bosun) {
		b.Sim.Seerr.Put(seerr.Request{Title: seerr.Show(clockStreet), Seasons: []int{1}, Status: seerr.Approved})
	}
	unmonitored := diagnoseAsk("Straße der Uhren", "season", 2, "episode", 1)

	for name, test := range map[string]struct {
		arrange func(*bosuntest.Bosun)
		ask     bosuntest.Args
		causes  string
		// says is blank where a request is offered.
		says string
	}{
		"a season that TMDB has":   {ask: club(2), causes: "not_requested not_in_library"},
		"a season that nobody has": {ask: club(9), causes: "not_aired", says: "TMDB lists seasons 0, 1, 2"},
		"a season that only TheTVDB has": {
			arrange: func(b *bosuntest.Bosun) { b.Sim.Seerr.DropSeason(cartographersClub, 2) },
			ask:     club(2), causes: "not_requested not_in_library", says: "has no such season",
		},
		"an unmonitored season": {arrange: firstSeasonRequested, ask: unmonitored, causes: "not_requested title_unmonitored"},
		"an unmonitored season that only TheTVDB has": {
			arrange: func(b *bosuntest.Bosun) {
				b.Sim.Seerr.DropSeason(clockStreet, 2)
				firstSeasonRequested(b)
			},
			ask: unmonitored, causes: "not_requested title_unmonitored", says: "has no such season",
		},
		"a season that Seerr counts as owned": {
			arrange: func(b *bosuntest.Bosun) {
				b.Sim.Seerr.Pin(seerr.Show(cartographersClub), seerr.Status{Standard: seerr.Partial, Seasons: map[int]seerr.Status{2: {Standard: seerr.Partial}}})
			},
			ask: club(2), causes: "not_requested not_in_library", says: "takes no request",
		},
		"specials":          {ask: club(0), causes: "not_requested not_in_library", says: "no requests for specials"},
		"specials, allowed": {arrange: configure(func(s *seerr.Settings) { s.Specials = true }), ask: club(0), causes: "not_requested not_in_library"},
		"whole shows only":  {arrange: configure(func(s *seerr.Settings) { s.PartialRequests = false }), ask: club(2), causes: "not_requested not_in_library", says: "whole shows only"},
		"no default server": {
			arrange: configure(func(s *seerr.Settings) { s.Radarr[0].IsDefault = false }),
			ask:     diagnoseAsk("Sherlock Jr."), causes: "not_requested not_in_library", says: "would go nowhere",
		},
		"more seasons than the quota has": {
			arrange: func(b *bosuntest.Bosun) {
				b.Caller.SeerrUser = 2
				b.Sim.Seerr.Put(seerr.Request{Title: seerr.Show(910103), Seasons: []int{1}, By: 2})
			},
			ask: diagnoseAsk("The Cartographers' Club"), causes: "not_requested not_in_library", says: "1 season left",
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := bosuntest.Start(t, bosuntest.Options{})
			b.Person = bosuntest.Yes
			if test.arrange != nil {
				test.arrange(b)
			}

			got := diagnoseExpect(b, test.ask, test.causes)
			says(t, got.Text, test.says)
			fix := got.Get("findings.0.fix")
			if offered := fix.Str("tool") != ""; offered != (test.says == "") {
				t.Fatalf("the fix is %s", fix)
			}

			if arguments, offered := fix.Get("arguments").Raw.(map[string]any); offered {
				arguments["mode"] = "request"
				if filed := b.Call(fix.Str("tool"), arguments); filed.Str("created") == "" || b.Sim.Seerr.HandedOn() != 1 {
					t.Errorf("the fix did nothing:\n%s", filed.Text)
				}
			}
		})
	}
}
