package emby_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/sim/jellyfin"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract/browsing"
)

type args = bosuntest.Args

func says(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is not in:\n%s", word, text)
		}
	}
}

func TestBrowsingContract(t *testing.T) {
	browsing.Run(t, "emby", func(b *bosuntest.Bosun) browsing.Server {
		app := b.Sim.Emby
		return browsing.Server{
			Shelf:    app.Shelf,
			Host:     app.Server,
			Restrict: app.Block,
			Disable:  func(user string) { app.SetPolicy(user, jellyfin.Policy{Disabled: true}) },
			RateBritish: func(title, label string) {
				app.SetCountry("GB")
				app.Rate(title, label)
			},
			PosterPath: "/Images/",
		}
	})
}

func TestEachGivenAsTheOtherIsNamed(t *testing.T) {
	// Each is sent the other's requests, which its document does not have.
	stack, err := sim.Start(sim.Options{Emby: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stack.Close)

	for _, c := range []struct{ app, address, key, want string }{
		{app: "emby", address: stack.Jellyfin.URL, key: jellyfin.Key, want: "is that of Jellyfin, not of Emby"},
		{app: "jellyfin", address: stack.Emby.URL, key: jellyfin.EmbyKey, want: "is that of Emby, not of Jellyfin"},
		{app: "jellyfin", address: stack.Emby.URL, key: "a-wrong-key", want: "Set that server up as emby"},
		{app: "emby", address: stack.Emby.URL, key: "a-wrong-key", want: "Manage Emby Server"},
	} {
		prefix := strings.ToUpper(c.app)
		b := bosuntest.Start(t, bosuntest.Options{Apps: []string{}, Env: []string{prefix + "_URL=" + c.address, prefix + "_API_KEY=" + c.key}})

		says(t, b.Try("health_check", nil).Text, c.want)
		b.Fails("apps_read", args{"app": c.app, "operation": "find", "arguments": args{"tmdbId": 653}})
	}
}

func TestTheSimulatorHasEmbysTraps(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"emby", "plex"}, Sim: sim.Options{Observe: func(sim.Exchange) {}}})
	get := func(path string) (int, string) {
		request := httptest.NewRequest(http.MethodGet, "/emby/"+path, nil)
		request.Header.Set("X-Emby-Token", jellyfin.EmbyKey)
		answer := httptest.NewRecorder()
		b.Sim.Emby.Handler().ServeHTTP(answer, request)
		return answer.Code, answer.Body.String()
	}

	id := b.Call("apps_read", args{"app": "emby", "operation": "find", "arguments": args{"tmdbId": 653}}).Str("items.0.id")
	says(t, b.Call("plex_change", args{"intent": "refresh", "id": id}).Text, "Metropolis")

	for path, want := range map[string]int{"Items/" + id: http.StatusNotFound, "Items?Ids=nosferatu": http.StatusInternalServerError} {
		if status, _ := get(path); status != want {
			t.Errorf("%s gave %d, want %d", path, status, want)
		}
	}

	_, played := get("Users/e3b1c0de5e2f4e2b9a00000300000001/Items?Ids=" + id + "&Fields=Path&Fields=UserDataLastPlayedDate")
	says(t, played, `"Played":true`, `"PlayCount":0`)
	if strings.Contains(played, "LastPlayedDate") || strings.Contains(played, "ProductionYear") {
		t.Errorf("fields that were not asked for with commas: %s", played)
	}

	_, episodes := get("Items?IncludeItemTypes=Episode&ExcludeLocationTypes=Virtual")
	says(t, episodes, `"LocationType":"Virtual"`)
}

func TestDiagnoseNamesWhatKeepsAUserOut(t *testing.T) {
	for want, restrict := range map[string]func(server *jellyfin.Emby){
		`no access to the library`: func(server *jellyfin.Emby) {
			server.Hide("Movies", shelf.Kids)
			server.Hide("TV Shows", shelf.Kids)
		},
		`rating "R" does not pass their limit`: func(server *jellyfin.Emby) { server.SetPolicy(shelf.Kids, jellyfin.Policy{MaxRating: "PG"}) },
		`tag "scary" is blocked`: func(server *jellyfin.Emby) {
			server.SetPolicy(shelf.Kids, jellyfin.Policy{BlockedTags: []string{"scary"}})
		},
		`none of their allowed tags: "gentle"`: func(server *jellyfin.Emby) {
			server.SetPolicy(shelf.Kids, jellyfin.Policy{AllowedTags: []string{"gentle"}})
		},
		`account is disabled`: func(server *jellyfin.Emby) { server.SetPolicy(shelf.Kids, jellyfin.Policy{Disabled: true}) },
	} {
		b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", "sonarr", "emby"}})
		server := b.Sim.Emby
		restrict(server)

		// The guest has limits too, which these titles pass.
		server.Hide("Music", shelf.Guest)
		server.SetPolicy(shelf.Guest, jellyfin.Policy{AllowedTags: []string{"scary"}})

		for _, title := range []string{"Sintel", "Signal/Noise"} {
			server.Rate(title, "R")
			server.Tag(title, "scary")
			says(t, b.Call("media_diagnose", args{"title": title, "user": shelf.Guest}).Text, "can be watched")

			evidence := b.Call("media_diagnose", args{"title": title, "user": shelf.Kids}).Str("findings.0.evidence.0")
			says(t, evidence, want)
			if strings.Contains(evidence, "of age") {
				t.Errorf("Emby's scale is taken for an age: %s", evidence)
			}
		}
	}
}

func TestARequesterIsKnownByTheirEmbyAccount(t *testing.T) {
	const requested = "Big Buck Bunny"
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", "sonarr", "seerr", "emby"}})
	b.Sim.Seerr.UseEmby()

	b.Sim.Emby.Block(shelf.Guest, requested)
	b.Sim.Emby.Locked(func(w *shelf.World) { w.Users[1].Name = "lodger" })

	says(t, b.Call("media_diagnose", args{"title": requested}).Text, "lodger may not watch it")
}

func TestAnOrdinaryUsersTokenProvesNothing(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"emby"}})
	b.Sim.Emby.UseTokenOf(shelf.Kids)

	b.Fails("apps_read", args{"app": "emby", "operation": "playing"}, "not an administrator's", "EMBY_API_KEY")

	unwatched := b.Call("apps_read", args{"app": "emby", "operation": "watch_state", "arguments": args{"state": "unwatched"}})
	if unwatched.Str("page.total") != "0" {
		t.Error(unwatched.Text)
	}
}

func TestALinkKeepsAURLBaseNamedEmby(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{
		Apps: []string{"emby"},
		File: "instances:\n  emby:\n    public_url: https://watch.example.com/emby/web/index.html#!/home\n",
	})

	page := b.Core.Settings().Instances[0].TitlePage()
	if got, want := page.Link("ab12", "914048"), "https://watch.example.com/emby/web/index.html#!/item?id=914048&serverId=ab12"; got != want {
		t.Errorf("link = %s, want %s", got, want)
	}
}

func TestAViewerGoesOnFromWhereTheyStopped(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"emby"}})

	got := b.Call("media_discover", args{"source": "continue", "viewer": []string{shelf.Guest}})

	says(t, got.Text, "Metropolis", "The Lighthouse Ledger")
}
