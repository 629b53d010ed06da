package seerr_test

import (
	"strings"
	"testing"
	"time"

	"bosun/internal/gate"
	sim "bosun/internal/sim/seerr"
	"bosun/internal/testkit/bosuntest"
)

func statusOf(b *bosuntest.Bosun, id int) bosuntest.Result {
	b.T.Helper()
	return b.Call("seerr_request_status", args{"requestId": id})
}

func wantNoText(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if strings.Contains(text, word) {
			t.Errorf("%q is in:\n%s", word, text)
		}
	}
}

func TestStatusGoesByTheRequestsOwnSeasons(t *testing.T) {
	there := sim.Status{Standard: sim.Available}
	gone := sim.Status{Standard: sim.Deleted}

	for name, test := range map[string]struct {
		request        sim.Request
		show           sim.MediaStatus
		first, second  sim.Status
		own, says, not string
	}{
		"another season is there": {
			request: sim.Request{Seasons: []int{2}, Status: sim.Approved}, show: sim.Partial, first: there,
			own: "unknown", says: "Nothing of season 2 has arrived", not: "ready to watch",
		},
		"its own season is there": {
			request: sim.Request{Seasons: []int{1}, Status: sim.Approved}, show: sim.Partial, first: there,
			own: "available", says: "It is ready to watch", not: "some of it",
		},
		"one of its two is there": {
			request: sim.Request{Seasons: []int{1, 2}, Status: sim.Approved}, show: sim.Partial, first: there,
			own: "partially_available", says: "ready to watch: season 1.", not: "season 2",
		},
		"a new season of a show that was whole": {
			request: sim.Request{Seasons: []int{2}, Status: sim.Approved}, show: sim.Available, first: there,
			own: "unknown", says: "tells Sonarr of no request", not: "ready to watch",
		},
		"it is there in the other quality": {
			request: sim.Request{Seasons: []int{2}, Status: sim.Approved, Is4K: true}, show: sim.Partial, first: sim.Status{FourK: sim.Available}, second: there,
			own: "unknown", says: "Nothing of season 2 has arrived in 4K", not: "ready to watch",
		},
		"its own season was deleted": {
			request: sim.Request{Seasons: []int{2}, Status: sim.Completed}, show: sim.Partial, first: there, second: gone,
			own: "deleted", says: "deleted since", not: "watchable",
		},
		"one of its two was deleted": {
			request: sim.Request{Seasons: []int{1, 2}, Status: sim.Completed}, show: sim.Partial, first: there, second: gone,
			own: "partially_available", says: "season 2 as deleted", not: "watchable",
		},
		"another season was deleted": {
			request: sim.Request{Seasons: []int{1}, Status: sim.Completed}, show: sim.Partial, first: there, second: gone,
			own: "available", says: "watchable", not: "deleted",
		},
		"a deleted season is requested again": {
			request: sim.Request{Seasons: []int{2}, Status: sim.Approved}, show: sim.Partial, first: there, second: gone,
			own: "deleted", says: "Nothing of season 2 has arrived", not: "new request",
		},
		"it failed, and came some other way": {
			request: sim.Request{Seasons: []int{1}, Status: sim.Failed}, show: sim.Partial, first: there,
			own: "available", says: "available all the same", not: "Nothing of",
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t)
			b.Sim.Seerr.Pin(sim.Show(cartographers), sim.Status{Standard: test.show, FourK: test.show, Seasons: map[int]sim.Status{1: test.first, 2: test.second}})
			test.request.Title = sim.Show(cartographers)

			status := statusOf(b, b.Sim.Seerr.Put(test.request))
			want(t, status.Value, "seasonsStatus.label", test.own)
			wantText(t, status.Str("stateGuidance"), test.says)
			wantNoText(t, status.Str("stateGuidance"), test.not)

			want(t, b.Call("seerr_list_requests", args{"includeTitles": true, "take": 1}).Value, "requests.0.seasonsStatus.label", test.own)
		})
	}
}

func TestAShowsStatusIsNotPassedOffAsASeasons(t *testing.T) {
	b := start(t)

	list := b.Call("seerr_list_requests", args{"mediaType": "tv"})
	want(t, list.Value, "requests.1.mediaStatus.label", "partially_available", "requests.1.seasonsStatus", "")
	wantText(t, list.Str("notice"), "whole show")
	wantNoText(t, b.Call("seerr_list_requests", args{"mediaType": "movie"}).Str("notice"), "whole show")

	want(t, b.Call("seerr_get_media", args{"mediaType": "tv", "tmdbId": ledger}).Value,
		"seasons.0.status", "", "seasons.1.status.label", "available", "seasons.1.status4k", "", "seasons.2.status.label", "partially_available",
		"availability.openRequest.seasons", "[1,2]")
}

func TestOnlyARequestThatAServerTookIsHandedToIt(t *testing.T) {
	noDefault := func(s *sim.Settings) { s.Radarr[0].IsDefault = false }

	for name, test := range map[string]struct {
		ask           args
		before, after func(*sim.Settings)
		says          string
	}{
		"no default server":    {before: noDefault, says: "no default Radarr server"},
		"no server at all":     {before: func(s *sim.Settings) { s.Radarr = nil }, says: "no default Radarr server"},
		"an unknown server":    {ask: args{"serverId": 9}, says: "no Radarr server 9"},
		"a default came later": {before: noDefault, after: func(s *sim.Settings) { s.Radarr[0].IsDefault = true }, says: "no record that Radarr took it"},
		"a named server":       {ask: args{"serverId": 0}, before: noDefault, says: "handed to Radarr"},
		"the 4K default":       {ask: args{"is4k": true}, before: noDefault, says: "handed to Radarr"},
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t)
			if test.before != nil {
				b.Sim.Seerr.Configure(test.before)
			}
			filed := b.Call(requestMedia, filing(with(movie(sherlockJr), test.ask)))
			if test.after != nil {
				b.Sim.Seerr.Configure(test.after)
			}

			guidance := statusOf(b, 9).Str("stateGuidance")
			wantText(t, guidance, test.says)

			title, _ := b.Sim.Films().Desk().Title(sherlockJr)
			inRadarr := title.LibraryID != 0
			if strings.Contains(guidance, "handed to") != inRadarr || strings.Contains(filed.Str("notice"), "nothing would be downloaded") == inRadarr {
				t.Errorf("in Radarr: %t, but it says %q and then %q", inRadarr, filed.Str("notice"), guidance)
			}
		})
	}
}

func TestStatusWarnsOfAPendingRequestWithNoServer(t *testing.T) {
	b := start(t)
	wantNoText(t, statusOf(b, 8).Text, "no default")

	b.Sim.Seerr.Configure(func(s *sim.Settings) { s.Radarr[0].IsDefault = false })
	wantText(t, statusOf(b, 8).Text, "needs approval", "no default Radarr server")

	intercept(b, "GET", "service/", answering(400, "{}"))
	wantText(t, statusOf(b, 8).Str("notice"), "Could not read where Seerr sends it")
}

func TestStatusSaysHowLongARequestHasWaited(t *testing.T) {
	const twentyDaysOld = 5

	b := bosuntest.Start(t, bosuntest.Options{})
	b.Person = bosuntest.Yes
	old := statusOf(b, twentyDaysOld).Str("stateGuidance")
	wantText(t, old, "20 days ago", "media_diagnose")
	wantNoText(t, old, "again later")
	wantText(t, statusOf(b, 8).Text, "needs approval", "24 hours ago")

	b.Call(requestMedia, filing(movie(sherlockJr)))
	b.Clock.Advance(3 * time.Hour)
	wantText(t, statusOf(b, 9).Text, "3 hours ago", "Check again later")

	for name, without := range map[string]*bosuntest.Bosun{
		"the media group": b.As(gate.Caller{Name: "guest", Profile: gate.Manage, Groups: []gate.Group{"seerr"}}),
		"Radarr":          bosuntest.Start(t, bosuntest.Options{Apps: []string{"seerr", "sonarr"}}),
	} {
		guidance := statusOf(without, twentyDaysOld).Str("stateGuidance")
		if !strings.Contains(guidance, "20 days ago") || strings.Contains(guidance, "media_diagnose") || strings.Contains(guidance, "again later") {
			t.Errorf("without %s: %s", name, guidance)
		}
	}
}
