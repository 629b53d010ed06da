package mediatools_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/sim/jellyfin"
	"bosun/internal/sim/plex"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

const (
	accessFilm   = "Sintel"
	accessSeries = "Signal/Noise"
	watchable    = "can be watched"
)

func startWithServer(t *testing.T, server string, options bosuntest.Options) *bosuntest.Bosun {
	options.Apps = []string{"radarr", "sonarr", "seerr", server}
	return bosuntest.Start(t, options)
}

func neverSaysWatchable(t *testing.T, got bosuntest.Result) {
	t.Helper()
	if strings.Contains(got.Text, watchable) || strings.Contains(got.Text, "plays on") {
		t.Error(got.Text)
	}
}

func TestDiagnoseNamesWhatKeepsAJellyfinUserOut(t *testing.T) {
	afternoons := []jellyfin.Schedule{{Day: "Weekday", Start: 16, End: 19.5}}
	always := []jellyfin.Schedule{{Day: "Everyday", End: 24}}

	for name, c := range map[string]struct {
		policy jellyfin.Policy
		rating string
		// reason is blank where nothing is in the way.
		reason string
	}{
		"above the limit":        {policy: jellyfin.Policy{MaxRating: "PG"}, rating: "R", reason: `rating "R" does not pass their limit of age 10`},
		"above a limit of 0":     {policy: jellyfin.Policy{MaxRating: "G"}, rating: "PG", reason: "limit of age 0"},
		"at the limit":           {policy: jellyfin.Policy{MaxRating: "PG"}, rating: "PG"},
		"unrated, with a limit":  {policy: jellyfin.Policy{MaxRating: "PG"}},
		"unrated and blocked":    {policy: jellyfin.Policy{MaxRating: "PG", BlockUnrated: []string{"Movie", "Series"}}, rating: "NR", reason: "it has no rating"},
		"a rating unknown":       {policy: jellyfin.Policy{BlockUnrated: []string{"Movie", "Series"}}, rating: "Odd", reason: `does not know its rating "Odd"`},
		"rated, unrated blocked": {policy: jellyfin.Policy{BlockUnrated: []string{"Movie", "Series"}}, rating: "R"},
		"a blocked tag":          {policy: jellyfin.Policy{MaxRating: "PG", BlockedTags: []string{"Scary"}}, rating: "G", reason: `tag "Scary" is blocked`},
		"another tag blocked":    {policy: jellyfin.Policy{BlockedTags: []string{"sad"}}},
		"no allowed tag":         {policy: jellyfin.Policy{AllowedTags: []string{"gentle"}}, reason: `none of their allowed tags: "gentle"`},
		"an allowed tag":         {policy: jellyfin.Policy{AllowedTags: []string{"gentle", "scary"}}},
		"disabled":               {policy: jellyfin.Policy{Disabled: true}, reason: "account is disabled"},
		"no playback":            {policy: jellyfin.Policy{NoPlayback: true}, reason: "may not play"},
		"a schedule":             {policy: jellyfin.Policy{Schedules: afternoons}, reason: "Weekday 16:00-19:30"},
		"a schedule of always":   {policy: jellyfin.Policy{Schedules: always}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := startWithServer(t, "jellyfin", bosuntest.Options{})
			b.Sim.Jellyfin.SetPolicy(shelf.Kids, c.policy)

			for _, title := range []string{accessFilm, accessSeries} {
				b.Sim.Jellyfin.Rate(title, c.rating)
				b.Sim.Jellyfin.Tag(title, "scary")
				says(t, diagnoseExpect(b, diagnoseAsk(title, "user", shelf.Guest), "none").Text, watchable)

				if c.reason == "" {
					says(t, diagnoseExpect(b, diagnoseAsk(title, "user", "Kids"), "none").Text, watchable)
					continue
				}
				got := diagnoseExpect(b, diagnoseAsk(title, "user", "Kids"), "server_no_access")
				says(t, got.Str("findings.0.evidence.0"), c.reason)
				neverSaysWatchable(t, got)
			}
		})
	}
}

func TestDiagnoseJudgesAccessEpisodeByEpisode(t *testing.T) {
	b := startWithServer(t, "jellyfin", bosuntest.Options{})
	server := b.Sim.Jellyfin
	server.SetPolicy(shelf.Kids, jellyfin.Policy{MaxRating: "TV-PG"})
	server.Rate(accessSeries, "TV-PG")
	server.Rate(accessSeries+" S01E03", "TV-MA")

	got := diagnoseExpect(b, diagnoseAsk(accessSeries, "user", shelf.Kids), "server_no_access none")
	says(t, got.Str("findings.0"), "S01E03", "TV-MA")

	// A list shows a mild episode of a series that does not open.
	server.Rate(accessSeries, "TV-MA")
	server.Rate(accessSeries+" S01E01", "TV-Y")
	got = diagnoseExpect(b, diagnoseAsk(accessSeries, "user", shelf.Kids, "season", 1, "episode", 1), "server_no_access")
	says(t, got.Str("findings.0.evidence.0"), `rating "TV-MA"`)
}

func TestADisabledLibraryIsPlayableForNobody(t *testing.T) {
	b := startWithServer(t, "jellyfin", bosuntest.Options{})
	b.Sim.Jellyfin.DisableLibrary("Movies")

	for _, user := range []string{"", shelf.Owner} {
		got := diagnoseExpect(b, diagnoseAsk(accessFilm, "user", user), "server_no_access")
		says(t, got.Text, "library that is disabled")
	}
	diagnoseExpect(b, diagnoseAsk(accessSeries), "none")

	for title, want := range map[string]string{accessFilm: "on_disk", accessSeries: "playable"} {
		if status := b.Call("media_find", diagnoseAsk(title)).Str("titles.0.status"); status != want {
			t.Errorf("%s is %s, want %s", title, status, want)
		}
	}
	says(t, b.Call("apps_read", bosuntest.Args{"app": "jellyfin", "operation": "libraries"}).Str("items.0"), `"disabled":true`)
}

func TestWithNoUserTheRequesterCountsOrElseEveryone(t *testing.T) {
	const requested = "Big Buck Bunny"
	b := startWithServer(t, "jellyfin", bosuntest.Options{})
	server := b.Sim.Jellyfin

	server.SetPolicy(shelf.ByEmail, jellyfin.Policy{Disabled: true})
	says(t, diagnoseExpect(b, diagnoseAsk(accessFilm), "none").Text, watchable)

	server.Block(shelf.Kids, accessFilm)
	got := diagnoseExpect(b, diagnoseAsk(accessFilm), "none")
	says(t, got.Text, "only some users may watch it", "hidden from kids")
	neverSaysWatchable(t, got)

	server.Block(shelf.Kids, requested)
	says(t, diagnoseExpect(b, diagnoseAsk(requested), "none").Text, watchable)

	// Seerr knows the requester by an id, whatever the server calls them.
	server.Block(shelf.Guest, requested)
	server.Locked(func(w *shelf.World) { w.Users[1].Name = "lodger" })
	says(t, diagnoseExpect(b, diagnoseAsk(requested), "server_no_access").Text, "lodger may not watch it")
	diagnoseExpect(b, diagnoseAsk(requested, "user", shelf.Guest), "server_no_access")
}

func TestAnUnknownUserGetsTheChoices(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})

	got := diagnoseExpect(b, diagnoseAsk(accessFilm, "user", "kid"), "")
	neverSaysWatchable(t, got)
	if servers := got.Column("choices", "instance"); !slices.Equal(servers, []string{"plex", "jellyfin"}) {
		t.Errorf("choices of %q", servers)
	}
	says(t, got.Str("choices.1.options"), `"guest","kids","owner","user-`)

	// What holds it up for everyone is still said.
	got = diagnoseExpect(b, diagnoseAsk("London After Midnight", "user", "kid"), "never_searched")
	says(t, got.Text, "No media server lists a user")

	if known := diagnoseExpect(b, diagnoseAsk(accessFilm, "user", "kids"), "none"); known.Str("choices") != "" {
		t.Error(known.Text)
	}
}

func TestAUserIsJudgedOnlyWhereTheyHaveAnAccount(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{File: "people:\n  Mum:\n    plex: guest\n    jellyfin: lodger\n"})
	b.Sim.Jellyfin.Hide("TV Shows", "lodger")
	b.Sim.Jellyfin.Hide("TV Shows", "aunt")

	says(t, diagnoseExpect(b, diagnoseAsk(accessFilm, "user", "aunt"), "none").Text, "It can be watched on jellyfin.")
	says(t, diagnoseExpect(b, diagnoseAsk(accessFilm, "user", "kids@plex"), "none").Text, "It can be watched on plex.")
	neverSaysWatchable(t, diagnoseExpect(b, diagnoseAsk(accessSeries, "user", "aunt"), "server_no_access"))
	says(t, diagnoseExpect(b, diagnoseAsk(accessSeries, "user", "mum"), "server_no_access").Text, "lodger may not", "it plays on plex")
}

func TestAnAmbiguousUserGetsTheChoices(t *testing.T) {
	b := startWithServer(t, "plex", bosuntest.Options{})
	b.Sim.Plex.Hide("Movies", "Kids")

	got := diagnoseExpect(b, diagnoseAsk(accessFilm, "user", "KIDS"), "")
	says(t, got.Str("choices.0.options"), `["Kids","kids"]`)

	diagnoseExpect(b, diagnoseAsk(accessFilm, "user", "Kids"), "server_no_access")
	diagnoseExpect(b, diagnoseAsk(accessFilm, "user", "kids"), "none")
}

func TestDiagnoseAsksPlexAsTheUser(t *testing.T) {
	both := []string{accessFilm, accessSeries}

	for name, c := range map[string]struct {
		access       plex.Access
		causes, says string
		unchecked    []string
	}{
		"free":                 {causes: "none", says: watchable},
		"restricted":           {access: plex.Access{Restricted: both}, causes: "server_no_access", says: "rating or label restriction"},
		"restricted elsewhere": {access: plex.Access{Restricted: []string{"Nosferatu"}}, causes: "none", says: watchable},
		"no longer shared":     {access: plex.Access{Unshared: true}, causes: "server_no_access", says: "no longer shared"},
		"behind a PIN":         {access: plex.Access{Home: true, PIN: true, NoToken: true}, says: "needs a PIN", unchecked: []string{"plex"}},
		"refused":              {access: plex.Access{Refused: true}, says: "no token", unchecked: []string{"plex"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := startWithServer(t, "plex", bosuntest.Options{})
			b.Sim.Plex.SetAccess(shelf.Kids, c.access)

			for _, title := range both {
				got := diagnoseExpect(b, diagnoseAsk(title, "user", shelf.Kids), c.causes, c.unchecked...)
				says(t, got.Text, c.says)
				if c.causes != "none" {
					neverSaysWatchable(t, got)
				}
			}
		})
	}
}

func TestPlexMayRefuseABatchForOneOfItsItems(t *testing.T) {
	b := startWithServer(t, "plex", bosuntest.Options{})
	token := b.Sim.Plex.TokenOf(shelf.Kids)
	episodes := b.Call("plex_query", bosuntest.Args{"view": "episodes", "id": b.Call("plex_query", bosuntest.Args{"view": "find", "tvdbId": 810005}).Str("items.0.id")})
	b.Sim.Plex.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Header.Get("X-Plex-Token") == token && strings.Contains(r.URL.Path, episodes.Str("items.2.id")) {
			w.Header().Set("X-Plex-Protocol", "1.0")
			w.WriteHeader(http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})

	got := diagnoseExpect(b, diagnoseAsk(accessSeries, "user", shelf.Kids), "server_no_access none")
	says(t, got.Str("findings.0.subject"), "S01E03")
}

func TestALongSeriesOnPlexIsCountedForEachUser(t *testing.T) {
	b := startWithServer(t, "plex", bosuntest.Options{})
	b.Sim.Plex.SetAccess(shelf.Kids, plex.Access{Restricted: []string{accessSeries}})
	b.Sim.Plex.Locked(func(w *shelf.World) {
		for number := range 400 {
			episode := *w.Named(accessSeries + " S01E01")
			episode.ID = 7_000_000 + number
			episode.Season = 2
			episode.Number = number + 1
			episode.Path += fmt.Sprint(number)
			w.Put(&episode)
		}
	})

	diagnoseExpect(b, diagnoseAsk(accessSeries, "user", shelf.Guest), "none")
	for _, request := range b.Sim.Plex.Requests() {
		if strings.Contains(request.Path, "7000399") {
			t.Error("each episode was read")
		}
	}
	diagnoseExpect(b, diagnoseAsk(accessSeries, "user", shelf.Kids), "server_no_access")
}

func TestWithoutPlexTVOnlyTheOwnersAccessIsKnown(t *testing.T) {
	b := startWithServer(t, "plex", bosuntest.Options{Env: []string{"PLEX_USE_PLEX_TV=false"}})

	says(t, diagnoseExpect(b, diagnoseAsk(accessFilm, "user", shelf.Owner), "none").Text, watchable)
	says(t, diagnoseExpect(b, diagnoseAsk(accessFilm), "none").Text, watchable, "only plex.tv can tell")
	neverSaysWatchable(t, diagnoseExpect(b, diagnoseAsk("Big Buck Bunny"), "none"))

	got := diagnoseExpect(b, diagnoseAsk(accessFilm, "user", shelf.Kids), "", "plex")
	says(t, got.Text, "whether kids may watch it is not known", "bosun setup plex")
	says(t, b.Call("plex_query", bosuntest.Args{"view": "libraries"}).Text, "does not tell who may see")

	if asked := b.Sim.Plex.TV.Requests(); len(asked) > 0 {
		t.Errorf("plex.tv was asked %d times", len(asked))
	}
}

func TestAccessThatCannotBeReadIsNotClaimed(t *testing.T) {
	for _, route := range []string{"/Users", "/UserData"} {
		b := startWithServer(t, "jellyfin", bosuntest.Options{})
		b.Sim.Jellyfin.SetPolicy(shelf.Kids, jellyfin.Policy{MaxRating: "PG"})
		refuse(b.Sim.Jellyfin, "", route)

		if got := diagnoseExpect(b, diagnoseAsk(accessFilm, "user", shelf.Kids), "", "jellyfin"); got.Str("choices") != "" {
			t.Error(got.Text)
		}
		neverSaysWatchable(t, diagnoseExpect(b, diagnoseAsk(accessFilm), "none", "jellyfin"))
	}
}

func TestAccessCountsForAFilmThatNoLibraryManages(t *testing.T) {
	b := startWithServer(t, "jellyfin", bosuntest.Options{})
	b.Sim.Jellyfin.Block(shelf.Kids, accessFilm)
	id := asOwner(t, b.Sim.Radarr, http.MethodGet, "movie?tmdbId=45745", nil).([]any)[0].(map[string]any)["id"]
	asOwner(t, b.Sim.Radarr, http.MethodDelete, fmt.Sprint("movie/", id), nil)

	diagnoseExpect(b, bosuntest.Args{"tmdbId": sintelID, "user": shelf.Kids}, "server_no_access")
	diagnoseExpect(b, bosuntest.Args{"tmdbId": sintelID, "user": shelf.Guest}, "none")
}

func TestASecondVersionOrPartIsTheSameFilm(t *testing.T) {
	for name, demote := range map[string]func(*jellyfin.App, string){"version": (*jellyfin.App).DemoteToVersion, "part": (*jellyfin.App).DemoteToPart} {
		t.Run(name, func(t *testing.T) {
			b := startWithServer(t, "jellyfin", bosuntest.Options{})
			demote(b.Sim.Jellyfin, accessFilm)
			says(t, diagnoseExpect(b, diagnoseAsk(accessFilm), "none").Text, watchable)

			file := sintelFolder + "Sintel (2010) Bluray-2160p.mkv"
			found := b.Call("apps_read", bosuntest.Args{"app": "jellyfin", "operation": "find", "arguments": bosuntest.Args{"path": file}})
			if found.Str("items.0.paths.1") != file || strings.Contains(found.Text, "Nothing is at") {
				t.Error(found.Text)
			}

			b.Sim.Jellyfin.Mismatch(accessFilm, "Tinsel", 777)
			b.Clock.Advance(2 * time.Minute)
			diagnoseExpect(b, diagnoseAsk(accessFilm), "server_mismatched")
		})
	}

	t.Run("neither version is the file", func(t *testing.T) {
		b := startWithServer(t, "jellyfin", bosuntest.Options{})
		b.Sim.Jellyfin.Locked(func(w *shelf.World) { w.Named("Nosferatu").Path += ".old.mkv" })
		b.Sim.Jellyfin.AddVersion("Nosferatu")
		diagnoseExpect(b, diagnoseAsk("Nosferatu"), "server_not_scanned")
	})
}
