package mediatools_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/sim/maintainerr"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

const publicJellyfin = "instances: {jellyfin: {public_url: 'https://watch.example/jf'}}"

func wantFields(t *testing.T, row bosuntest.Value, want map[string]string) {
	t.Helper()
	for field, value := range want {
		if row.Str(field) != value {
			t.Errorf("%s: %s is %q, want %q", row.Str("title"), field, row.Str(field), value)
		}
	}
}

func firstFound(b *bosuntest.Bosun, title string) bosuntest.Value {
	b.T.Helper()
	return b.Call("media_find", bosuntest.Args{"title": title}).Get("titles.0")
}

func TestAFewHitsSayWhatTheyAreAbout(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{})
	wantFields(t, firstFound(b, "Charade"), map[string]string{
		"genres": `["Comedy","Mystery","Romance"]`, "runtimeMinutes": "113", "ageRating": "PG", "directors": `["Stanley Donen"]`,
		"cast.1": "Audrey Hepburn", "overview": "A widow is hunted through Paris for a fortune she has never seen.", "deletion": "",
	})

	// No server has this one, and no library the next.
	wantFields(t, firstFound(b, "Detour"), map[string]string{"directors": `["Edgar G. Ulmer"]`, "links": ""})
	wantFields(t, b.Call("media_find", bosuntest.Args{"title": "Sherlock Jr."}).Get("outside.0"), map[string]string{
		"directors": `["Buster Keaton"]`, "ageRating": "G", "reference": "",
	})

	b.Sim.Jellyfin.Rate("Charade", "R")
	wantFields(t, firstFound(b, "Charade"), map[string]string{"ageRating": "R"})

	for _, row := range b.Call("media_find", bosuntest.Args{"type": "movie"}).List("titles") {
		if row.Str("overview")+row.Str("cast")+row.Str("links") != "" || row.Str("genres") == "" {
			t.Errorf("in a list: %s", row)
		}
	}
}

func TestAPlainSearchDoesNotReadTheServersDescriptions(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", "jellyfin"}})
	readsAllTags := func() bool {
		return slices.ContainsFunc(b.Sim.Jellyfin.Requests(), func(x sim.Exchange) bool { return strings.Contains(fmt.Sprint(x.Query), "Tags") })
	}

	if firstFound(b, "Charade"); readsAllTags() {
		t.Error("a search by name read every title's description")
	}
	if foundTitles(b, bosuntest.Args{"forAge": 7}); !readsAllTags() {
		t.Error("forAge did not")
	}
}

func TestLinksOpenTheTitleOnEachServer(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{File: publicJellyfin})
	idOn := func(server string) string {
		return b.Call("apps_read", bosuntest.Args{"app": server, "operation": "search", "arguments": bosuntest.Args{"query": "Charade"}}).Str("items.0.id")
	}
	plex := "https://app.plex.tv/desktop/#!/server/" + host.PlexServerID + "/details?key=%2Flibrary%2Fmetadata%2F" + b.Sim.Maintainerr.MediaID("Charade")
	jellyfin := "https://watch.example/jf/web/index.html#!/details?id=" + idOn("jellyfin") + "&serverId=" + host.JellyfinServerID

	got := b.Call("media_find", bosuntest.Args{"title": "Charade"})
	wantFields(t, got.Get("titles.0"), map[string]string{"links.0": plex, "links.1": jellyfin})
	says(t, got.Text, plex, jellyfin)

	b.Sim.Jellyfin.Block(shelf.Guest, "Charade")
	wantFields(t, b.Call("media_find", bosuntest.Args{"title": "Charade", "viewer": "guest"}).Get("titles.0"), map[string]string{
		"links.0": plex, "links.1": "", "playableOn": `["plex"]`,
	})

	private := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", "jellyfin"}})
	wantFields(t, firstFound(private, "Charade"), map[string]string{"status": "playable", "links": ""})
}

func TestFindTellsOfDeletionsThatAreSet(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{})
	cleaner := b.Sim.Maintainerr
	episodes := cleaner.AddCollection("Old episodes", maintainerr.Episode, maintainerr.Delete)
	cleaner.Join(episodes, "Signal/Noise S01E01", 20)
	cleaner.Join(episodes, "Signal/Noise S01E02", 10)
	cleaner.Join(1, "Charade", 45)

	for title, want := range map[string]string{
		"Ebb/Flow":                 "due 2026-06-15, by maintainerr (Leaving soon)",
		"Charade":                  "due at the next run, by maintainerr (Leaving soon)",
		"Alice in Wonderland 1903": "", // It is excluded.
		"Biały Młyn":               "", // It will only be unmonitored.
		"Nosferatu":                "",
	} {
		wantFields(t, firstFound(b, title), map[string]string{"deletion": want})
	}
	says(t, firstFound(b, "Signal/Noise").Str("deletion"), "S01E01", "due 2026-06-20, by maintainerr (Old episodes)", "1 more")

	cleaner.Exclude("Signal/Noise", 0)
	wantFields(t, firstFound(b, "Signal/Noise"), map[string]string{"deletion": ""})

	cleaner.Stop()
	says(t, b.Call("media_find", bosuntest.Args{"title": "Ebb/Flow"}).Text, "maintainerr", "what it is going to delete")
}

func TestTheReferenceWorksInTheArrTools(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{})
	film := firstFound(b, "Charade").Str("reference")
	if want := bosuntest.Film(b, "Charade"); film != want {
		t.Errorf("the reference is %q, and arr_library_query's is %q", film, want)
	}

	b.Call("arr_library_change", bosuntest.Args{"intent": "set_monitoring", "mode": "apply", "items": []string{film}, "monitored": false})
	for _, record := range asOwner(t, b.Sim.Radarr, "GET", "movie?tmdbId=4808", nil).([]any) {
		if record.(map[string]any)["monitored"] != false {
			t.Error("Charade is still monitored")
		}
	}

	series := firstFound(b, "Copper & Tide").Str("reference")
	says(t, b.Call("arr_library_query", bosuntest.Args{"view": "episodes", "series": series}).String(), `"episodeNumber":1`)

	caller := b.Caller
	caller.Groups = []gate.Group{"media"}
	wantFields(t, firstFound(b.As(caller), "Charade"), map[string]string{"title": "Charade", "reference": ""})
}

func TestEachCopyHasItsOwnReference(t *testing.T) {
	t.Parallel()
	b, second := withSecond(t, bosuntest.Options{})
	row := firstFound(b, "Charade")
	wantFields(t, row, map[string]string{"reference": ""})

	copies := []string{row.Str("references.radarr-4k")}
	b.Call("arr_library_change", bosuntest.Args{"intent": "set_monitoring", "mode": "apply", "items": copies, "monitored": false})
	if sentTo(b.Sim.Radarr) != "" || sentTo(second.Radarr) == "" {
		t.Errorf("radarr got %q, and radarr-4k %q", sentTo(b.Sim.Radarr), sentTo(second.Radarr))
	}
}

func TestLongDescriptionsAreCutToFit(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{File: publicJellyfin})
	for _, name := range []string{"Nosferatu", "Metropolis", "Charade"} {
		b.Sim.Films().EditDescription(name, func(about *pvr.Description) {
			about.Overview = strings.Repeat("長い話", 400)
			about.Genres = []string{"Saga"}
		})
	}

	got := b.Call("media_find", bosuntest.Args{"genre": "saga"})
	if answerSize(got) >= 10_000 || got.Str("total") != "3" || !strings.HasPrefix(got.Str("titles.2.overview"), "長い話") {
		t.Errorf("%d bytes:\n%s", answerSize(got), got.Text)
	}
	says(t, got.Text, "cut to fit")
}

func TestAMisspeltTitleOffersNearOnes(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{File: children})
	for text, want := range map[string]string{"Nosferato": "Nosferatu", "the lighthouse leger": "The Lighthouse Ledger", "Zanzibar": ""} {
		if got := b.Call("media_find", bosuntest.Args{"title": text}); got.Str("near.0.title") != want || got.Str("total") != "0" {
			t.Errorf("%s:\n%s", text, got.Text)
		}
	}

	if got := b.Call("media_find", bosuntest.Args{"title": "Nosferato", "viewer": "kids"}); got.Get("near").Raw != nil {
		t.Error(got.Text)
	}
	b.Fails(reclaimName, bosuntest.Args{"title": "Nosferato"}, "The library has", "Nosferatu (1922)")
}

func TestAPersonsNameAsATitleSaysHowToAsk(t *testing.T) {
	t.Parallel()
	for _, other := range []string{"plex", "jellyfin", "seerr"} {
		b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", other}})
		says(t, b.Call("media_find", bosuntest.Args{"title": "cary grant"}).Text, "Cary Grant", "give it as person")

		if got := b.Call("media_find", bosuntest.Args{"title": "Zanzibar"}); strings.Contains(got.Text, "person") {
			t.Error(got.Text)
		}
	}
}
