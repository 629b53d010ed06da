package seerr_test

import (
	"net/http"
	"slices"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim/jellyfin"
	"bosun/internal/sim/seerr"
	"bosun/internal/testkit/bosuntest"
)

const (
	childUser = 9
	// faust is rated PG-13, and is in no library.
	faust, general = 10728, 961
	shoppingHour   = 910105
)

// startBound binds the caller to kids, of whom the settings say that.
func startBound(t *testing.T, person string, apps ...string) *bosuntest.Bosun {
	b := bosuntest.Start(t, bosuntest.Options{Apps: append(apps, "seerr"), File: "people:\n  kids: " + person})
	b.Sim.Seerr.PutUser(seerr.User{ID: childUser, Username: "junior", Permissions: seerr.Admin})
	b.Caller = gate.Caller{Name: "tablet", Profile: gate.Manage, Viewer: "kids"}
	b.Person = bosuntest.Yes
	return b
}

func found(b *bosuntest.Bosun, query string) []string {
	b.T.Helper()
	return b.Call("seerr_search_media", args{"query": query}).Column("results", "title")
}

func TestAViewerRequestsAsTheirOwnUser(t *testing.T) {
	b := startBound(t, "{seerr: 9, max_age: 7}")

	b.Call(requestMedia, filing(movie(sherlockJr)))

	filed := b.Sim.Seerr.Filed()
	if last := filed[len(filed)-1]; last.Title != seerr.Movie(sherlockJr) || last.By != childUser {
		t.Errorf("filed %+v", last)
	}
}

func TestAViewerWithoutAUserIsNeverTheKeysOwn(t *testing.T) {
	b := startBound(t, "{max_age: 7}")

	b.Fails(requestMedia, movie(sherlockJr), "no_seerr_user")
	b.Fails(requestMedia, filing(movie(sherlockJr)), "no_seerr_user")
	b.Fails("seerr_list_requests", nil, "no_seerr_user")
	b.Fails("seerr_list_requests", args{"requestedById": 1}, "no_seerr_user")
	b.Fails("seerr_request_status", args{"requestId": 1}, "no_seerr_user")
	wantPosts(b, 0)

	// The key's own user has requested it.
	want(t, b.Call("seerr_get_media", movie(25768)).Value, "title", "Steamboat Bill, Jr.", "availability.openRequest", "")
}

func TestAViewerWhoIsAnAdminSeesOnlyTheirOwn(t *testing.T) {
	b := startBound(t, "{seerr: 9}")
	own := b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(sherlockJr), Status: seerr.Pending, By: childUser})

	want(t, b.Call("seerr_list_requests", nil).Value, "totalCount", 1, "requests.0.requestId", own)
	want(t, b.Call("seerr_request_status", args{"requestId": own}).Value, "title", "Sherlock Jr.")
	b.Fails("seerr_list_requests", args{"requestedById": 2}, "only its own person's")
	b.Fails("seerr_request_status", args{"requestId": 2}, "request_not_found", "has no request 2.")
	b.Fails("seerr_request_status", args{"requestId": 999}, "request_not_found", "has no request 999.")

	// Someone else has requested it, in request 8.
	want(t, b.Call("seerr_get_media", movie(goldRush)).Value, "availability.status.label", "pending", "availability.openRequest", "")
	preview := b.Call(requestMedia, movie(goldRush))
	want(t, preview.Value, "existingRequest", "")
	wantText(t, preview.Text, "It is already requested, so Seerr will refuse it.")
	refused := b.Fails(requestMedia, filing(movie(goldRush)), "duplicate_request")
	wantNoText(t, preview.Text+refused.Question+refused.Text, "request 8", "existingRequestId")

	wantNoText(t, b.Call("seerr_service_options", args{"includePaths": true}).Text, "/media", "/archive", "freeSpace")
	b.Fails(requestMedia, with(movie(faust), args{"rootFolder": "/archive"}), "Leave out rootFolder")
}

func TestAViewerCannotTellAnothersRequestFromNone(t *testing.T) {
	b := startBound(t, "{seerr: 3}")

	b.Fails("seerr_request_status", args{"requestId": 2}, "request_not_found", "has no request 2.")
}

func TestMaxAgeHoldsForSearchDetailsAndRequests(t *testing.T) {
	b := startBound(t, "{seerr: 9, max_age: 7}")

	for name, title := range map[string]args{"Faust": movie(faust), "Shopping Hour": {"mediaType": "tv", "tmdbId": shoppingHour}} {
		search := b.Call("seerr_search_media", args{"query": name})
		want(t, search.Value, "totalCount", 0, "results.0", "")

		wantNoText(t, b.Fails("seerr_get_media", title, "not_for_viewer").Text, name)
		wantNoText(t, b.Fails(requestMedia, filing(with(title, args{"seasons": "all"})), "not_for_viewer").Text, name)
	}
	wantPosts(b, 0)

	if got := found(b, "Sherlock"); !slices.Equal(got, []string{"Sherlock Jr."}) {
		t.Errorf("found %q", got)
	}

	own := b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(faust), Status: seerr.Pending, By: childUser})
	wantNoText(t, b.Call("seerr_list_requests", args{"includeTitles": true}).Text+b.Call("seerr_request_status", args{"requestId": own}).Text, "Faust")
}

func TestARatingThatCannotBeReadSuitsNoChild(t *testing.T) {
	b := startBound(t, "{seerr: 9, max_age: 7}")
	intercept(b, http.MethodGet, "/movie/992$", answering(http.StatusBadRequest, `{"message":"no"}`))
	b.Fails("seerr_search_media", args{"query": "Sherlock"}, "seerr")

	b = startBound(t, "{seerr: 9, max_age: 7}", "radarr")
	b.Sim.Radarr.Stop()
	b.Fails("seerr_search_media", args{"query": "Sherlock"}, "radarr")
	b.Fails(requestMedia, filing(movie(sherlockJr)), "radarr")
	wantPosts(b, 0)
}

func TestAnAccountsOwnLimitsHoldInSeerr(t *testing.T) {
	b := startBound(t, "{seerr: 9, jellyfin: kids}", "jellyfin")
	b.Sim.Jellyfin.SetPolicy("kids", jellyfin.Policy{MaxRating: "PG"})
	b.Sim.Jellyfin.Block("kids", "The General")

	b.Fails("seerr_get_media", movie(faust), "not_for_viewer")
	b.Fails("seerr_get_media", movie(general), "not_for_viewer")
	b.Call("seerr_get_media", movie(sherlockJr))

	b = startBound(t, "{seerr: 9, jellyfin: kids}", "jellyfin")
	b.Sim.Jellyfin.Stop()
	b.Fails(requestMedia, filing(movie(faust)), "jellyfin")
	wantPosts(b, 0)
}
