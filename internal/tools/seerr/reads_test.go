package seerr_test

import (
	"strings"
	"testing"

	"bosun/internal/apps/seerr"
	"bosun/internal/media"
	sim "bosun/internal/sim/seerr"
	"bosun/internal/stack"
)

func TestSearch(t *testing.T) {
	b := start(t)
	for query, id := range map[string]int{"Salt & Cinder": 900019, "星の郵便局": 910006, "Броненосец Потёмкин": 643, "Safety Last!": 22596, "tvdb:810101": cartographers} {
		want(t, b.Call("seerr_search_media", args{"query": query}).Value, "results.0.tmdbId", id, "effectiveQuery", query)
	}
	want(t, b.Call("seerr_search_media", args{"query": "lighthouse", "mediaType": "tv", "limit": 1}).Value,
		"results.0.availability", `{"status":{"label":"partially_available","raw":4}}`, "results.1", "", "truncated", true, "shown", 1, "cap", 1, "totalCount", 3)
	want(t, b.Call("seerr_search_media", args{"query": "zzzz"}).Value, "results", "[]")
	b.Fails("seerr_search_media", args{"query": "a", "language": "english"}, "invalid_arguments", "language")
	b.Sim.OfferMovie(5, "Zed *bold*\n[link](x)", 2001)
	wantText(t, b.Call("seerr_search_media", args{"query": "zed bold"}).Text, `title="Zed \*bold\* \[link\](x)"`)
}

func TestListLooksUpEachTitleOnceAndOnlyIfAsked(t *testing.T) {
	b := start(t)
	b.Sim.Seerr.Put(sim.Request{Title: sim.Movie(nosferatu), Is4K: true})
	want(t, b.Call("seerr_list_requests", nil).Value, "totalCount", 9, "requests.1.requestedBy.displayName", "User #3", "requests.2.requestedBy.displayName", "User #5")
	if calls := len(b.Sim.Seerr.Requests()); calls != 1 {
		t.Errorf("a list without titles made %d calls", calls)
	}
	intercept(b, "GET", "movie/962", answering(503, "{}"))
	list := b.Call("seerr_list_requests", args{"includeTitles": true})
	want(t, list.Value, "requests.0.title", "Nosferatu", "requests.1.title", "", "requests.1.tmdbId", goldRush)
	wantText(t, list.Str("notice"), "1 request")
	if calls := len(b.Sim.Seerr.Requests()); calls != 2+8 {
		t.Errorf("two lists and eight titles made %d calls", calls)
	}
	want(t, b.Call("seerr_list_requests", args{"take": 2, "skip": 1, "requestedById": 2, "sortDirection": "asc"}).Value, "requests.0.requestId", 3, "truncated", true)
}

func TestFlavoursDiffer(t *testing.T) {
	for flavour, c := range map[sim.Flavour]struct{ server, status string }{
		sim.Seerr: {"jellyfin", `{"label":"deleted","raw":7}`}, sim.Jellyseerr: {"jellyfin", `{"label":"unknown","raw":1}`}, sim.Overseerr: {"plex", `{"label":"deleted","raw":6}`},
	} {
		b := start(t)
		b.Sim.Seerr.Configure(func(s *sim.Settings) { s.Flavour = flavour })
		b.Sim.Seerr.Pin(sim.Movie(nosferatu), sim.Status{Standard: sim.Deleted})
		want(t, b.Call("seerr_service_options", nil).Value, "instance.mediaServer", c.server, "notice", "")
		want(t, b.Call("seerr_list_requests", nil).Value, "requests.7.mediaStatus", c.status)
		if flavour != sim.Seerr {
			b.Fails("seerr_list_requests", args{"mediaType": "tv"}, "unsupported_filter")
		}
	}
}

func TestHangingServiceBecomesANotice(t *testing.T) {
	b := start(t, "SEERR_REQUEST_TIMEOUT_MS=2000")
	b.Sim.Seerr.Configure(func(s *sim.Settings) { s.Radarr[1].Health, s.Sonarr[0].Health = sim.Hanging, sim.Down })
	options := b.Call("seerr_service_options", nil)
	want(t, options.Value, "instance.version", "3.1.0", "services.0.profiles.1.name", "HD-1080p", "services.1.name", "Radarr 4K", "services.1.profiles", "")
	wantText(t, options.Str("notice"), "radarr server 1", "timeout", "sonarr server 0")
	if strings.Contains(options.String()+options.Text, "/media") {
		t.Errorf("a path was shown unasked: %s", options.Text)
	}
}

func TestPathsComeOnlyWhenAskedFor(t *testing.T) {
	want(t, start(t).Call("seerr_service_options", args{"service": "sonarr", "includePaths": true}).Value,
		"services.0.rootFolders.0", `{"freeSpace":3500000000000,"path":"/media/tv"}`, "services.1", "")
}

func TestStatusSaysWhatComesNext(t *testing.T) {
	b := start(t)
	b.Sim.Seerr.Pin(sim.Movie(10378), sim.Status{Standard: sim.Deleted})
	b.Sim.Seerr.Pin(sim.Movie(sherlockJr), sim.Status{Standard: sim.Available, FourK: sim.Unknown})
	b.Sim.Seerr.Put(sim.Request{Title: sim.Movie(sherlockJr), Status: sim.Approved, Is4K: true})
	for id, words := range map[int]string{
		1: "watchable", 2: "deleted", 3: "some of it", 4: "reopen", 5: "handed to Radarr", 6: "needs a retry", 8: "needs approval", 9: "not started",
	} {
		wantText(t, b.Call("seerr_request_status", args{"requestId": id}).Str("stateGuidance"), words)
	}
	intercept(b, "GET", "movie/", answering(500, "{}"))
	want(t, b.Call("seerr_request_status", args{"requestId": 1}).Value, "title", "", "tmdbId", nosferatu)
	b.Sim.Seerr.Stop()
	b.Fails("seerr_request_status", args{"requestId": 1}, "unavailable_application", "SEERR_URL")
}

func TestAdapterServesOtherTools(t *testing.T) {
	b := start(t)
	client := stack.Having[*seerr.Client](b.Core.Catalog.Stack())[0].Client
	b.Sim.Seerr.Report(sim.Show(ledger), sim.Issue{Type: sim.AudioIssue, By: 3, Season: 2})
	b.Sim.Seerr.Report(sim.Show(ledger), sim.Issue{Resolved: true})
	title, err := client.Title(t.Context(), media.RequestTV, ledger)
	if err != nil || title.TVDBID != 810001 || title.Season(1).Stock.Standard.Label != media.StockAvailable || title.Season(2).Stock.Standard.Label != media.StockPartial ||
		len(title.Requests[0].Seasons) != 2 || len(title.OpenIssues) != 1 || title.OpenIssues[0].Kind != "audio" || title.OpenIssues[0].By.DisplayName != "User #3" {
		t.Errorf("%+v, %v", title, err)
	}
	for range 300 {
		b.Sim.Seerr.Put(sim.Request{Title: sim.Show(cartographers)})
	}
	if all, err := client.AllRequests(t.Context(), "pending"); err != nil || len(all) != 301 || all[0].TVDBID != 810101 {
		t.Errorf("%d pending requests, %v", len(all), err)
	}
	for _, flavour := range []sim.Flavour{sim.Seerr, sim.Overseerr} {
		for health, reachable := range map[sim.Health]bool{sim.Up: true, sim.Down: false} {
			b.Sim.Seerr.Configure(func(s *sim.Settings) { s.Flavour, s.Sonarr[0].Health = flavour, health })
			if routes, err := client.Routes(t.Context(), seerr.Sonarr); err != nil || routes[0].Reachable != reachable || !routes[0].IsDefault {
				t.Errorf("flavour %d, health %d: %+v, %v", flavour, health, routes, err)
			}
		}
	}
}
