package seerr_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/seerr"
	"bosun/internal/testkit/replay"
)

const (
	ownClock   = "It is the time of the run."
	ownRowID   = "It numbers a row of Seerr's database, and bosun does not use it."
	ownService = "It is the stand-in's own id for the title. bosun looks only at whether there is one."
	fromTMDB   = "TMDB's stand-in invented it, and Seerr only passes it on."
)

// inEveryStory are the differences that both runs have.
var inEveryStory = []replay.Difference{
	{Field: "createdAt", ValueOnly: true, Reason: ownClock},
	{Field: "updatedAt", ValueOnly: true, Reason: ownClock},
	{Field: "lastSeasonChange", ValueOnly: true, Reason: ownClock},
	{Field: "seasons.id", ValueOnly: true, Reason: ownRowID},
	{Field: "externalServiceId", ValueOnly: true, Reason: ownService},
	{Field: "popularity", ValueOnly: true, Reason: fromTMDB},
	{Field: "knownFor", Reason: fromTMDB},
}

// run is one recorded run and the simulator that it is played against.
type run struct {
	*replay.Story
	app           *seerr.App
	movies, shows *shelf
}

func startRun(t *testing.T, folder string, differences []replay.Difference) *run {
	recordings := replay.Load(t, "seerr", folder)
	movies, shows := shelvesOf(recordings)

	now := time.Date(2026, 12, 30, 0, 0, 0, 0, time.UTC)
	app := seerr.New(host.Config{Now: func() time.Time { return now }}, movies, shows)

	var current replay.Recording
	story := replay.New(t, replay.Config{
		App:         "seerr",
		Folders:     []string{folder},
		Adapter:     []string{"internal/apps/seerr", "internal/cli/setup/links.go"},
		Differences: slices.Concat(inEveryStory, differences),
		Prepare: func(number int, request *http.Request) {
			now = now.Add(time.Second)
			current = recordings[slices.IndexFunc(recordings, func(r replay.Recording) bool { return r.Number == number })]
			passOn(app, current)

			// Seerr refuses some ways of encoding a query, so it is sent as it was.
			_, request.URL.RawQuery, _ = strings.Cut(current.Path, "?")
		},
	})

	story.Use(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		app.Handler().ServeHTTP(answer, r)
		checkPrivateFields(t, current, answer.Body.Bytes())

		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	}))
	story.Rename("test-seerr-key", seerr.Key)
	return &run{Story: story, app: app, movies: movies, shows: shows}
}

// checkPrivateFields has the simulator give away all that Seerr does of a user or a tracked title,
// though bosun reads none of it: the tests for leaks depend on that.
func checkPrivateFields(t *testing.T, recording replay.Recording, body []byte) {
	var got, want map[string]any
	if json.Unmarshal(body, &got) != nil || json.Unmarshal(recording.Body, &want) != nil {
		return
	}

	for _, part := range []string{"requestedBy", "modifiedBy", "media", "mediaInfo"} {
		sent, _ := got[part].(map[string]any)
		recorded, _ := want[part].(map[string]any)

		for _, name := range slices.Sorted(maps.Keys(recorded)) {
			if _, has := sent[name]; !has && recorded[name] != nil {
				t.Errorf("%s: %s.%s is missing", recording.Name, part, name)
			}
		}
	}
}

func (r *run) setHealth(health seerr.Health) {
	r.app.Configure(func(s *seerr.Settings) {
		s.Radarr[0].Health = health
		s.Radarr[1].Health = health
		s.Sonarr[0].Health = health
	})
}

func (r *run) holdFirstSeason(id int) {
	show := r.shows.stock(id)
	show.Files = show.Seasons[1].Episodes
	show.Seasons[1].Files = show.Files
}

func TestReplayOfSearchesAndRequests(t *testing.T) {
	r := startRun(t, "recorded", []replay.Difference{
		{In: []int{15}, Field: "message", ValueOnly: true, Reason: "It quotes the stand-in's address."},
		{In: []int{19, 20, 23}, Field: "rootFolders.path", ValueOnly: true, Reason: "Each stand-in had a folder of its own."},
		{In: []int{57, 58}, Field: "episodes.id", ValueOnly: true, Reason: fromTMDB},
		{In: []int{57, 58}, Field: "episodes.overview", ValueOnly: true, Reason: fromTMDB},
		{In: []int{156}, Field: "results", ValueOnly: true, Reason: "Requests of one second fall in the database's own order."},
		{Field: "media.id", ValueOnly: true, Reason: ownRowID},
		{Field: "mediaInfo.id", ValueOnly: true, Reason: ownRowID},
		{Field: "externalServiceId4k", ValueOnly: true, Reason: ownService},
	})

	for id := 1001; id <= 1024; id++ {
		r.movies.stock(id)
	}
	for id, numbers := range map[int][]int{2005: {1, 2}, 2006: {1, 2, 3}, 2007: {0, 1, 2}} {
		show := r.shows.stock(id)
		show.TVDB = 700000 + id
		for _, number := range numbers {
			show.Seasons = append(show.Seasons, pvr.DeskSeason{Number: number, Episodes: 3})
		}
	}
	r.app.Know(seerr.Other{ID: 9001, Name: "Ada Harbor"}, seerr.Other{ID: 8001, Name: "Harbor Collection", IsCollection: true})
	r.movies.stock(1001).LibraryID = 900
	r.movies.stock(1001).Files = 1
	r.holdFirstSeason(1001)
	r.app.Pin(seerr.Movie(1012), seerr.Status{Standard: seerr.Deleted})

	r.app.PutUser(seerr.User{ID: 1, ServerName: "admin", JellyfinID: strings.Repeat("a1", 16), Permissions: seerr.Admin})
	r.app.PutUser(seerr.User{ID: 2, Username: "robin", Permissions: seerr.MayRequest, MovieQuota: 2, SeasonQuota: 2})
	r.app.PutUser(seerr.User{ID: 5, ServerName: "sam@example.com", JellyfinID: strings.Repeat("b2", 16), Permissions: seerr.MayRequest})
	r.app.Configure(func(s *seerr.Settings) {
		s.Radarr[0].Root = "/srv/media/movies"
		s.Radarr[1].Root = "/srv/media/movies-4k"
		s.Sonarr[0].Root = "/srv/media/tv"
	})
	r.Rename("noname@example.com", seerr.Email(3))

	r.PlayTo(13)
	r.setHealth(seerr.Down)
	r.PlayTo(16)
	r.setHealth(seerr.Up)

	r.PlayTo(45)
	r.app.Configure(func(s *seerr.Settings) { s.MetadataDown = true })
	r.PlayTo(47)
	r.app.Configure(func(s *seerr.Settings) { s.MetadataDown = false })

	r.PlayTo(108)
	r.app.Blocklist(seerr.Movie(1010))
	r.PlayTo(137)
	r.movies.stock(1016).Files = 1
	r.app.Step()

	r.PlayTo(172)
	r.app.Configure(func(s *seerr.Settings) {
		s.PartialRequests = false
		s.Specials = true
	})
	r.PlayTo(177)

	r.app.Configure(func(s *seerr.Settings) { s.CSRF = true })
	r.PlayTo(902)
	r.Finish()
}

func withoutGenres(in int, names ...string) replay.Difference {
	return replay.Difference{In: []int{in}, Field: replay.Body, Without: map[string][]string{"name": names}, Reason: "TMDB's stand-in had only some of its genres."}
}

func TestReplayOfUsersWithFewerPermissions(t *testing.T) {
	const robin, sasha, manager = 2, 3, 5
	r := startRun(t, "run", []replay.Difference{
		{In: []int{264}, Field: ".createdBy", Reason: "The simulator's shows are invented, and name no people."},
		{In: []int{263, 264, 305}, Field: "credits", Reason: fromTMDB},
		{In: []int{263, 305}, Field: "release_dates.type", Reason: "bosun does not read it here."},
		{In: []int{206, 207}, Field: "episodeCount", Reason: "bosun does not read it here."},
		{In: []int{209}, Field: ".overview", ValueOnly: true, Reason: fromTMDB},
		withoutGenres(254, "Crime", "Documentary", "Fantasy", "History", "Music", "Mystery", "Romance", "TV Movie", "War", "Western"),
		withoutGenres(255, "Crime", "Documentary", "Family", "News", "Reality", "Soap", "War & Politics", "Western"),
		{In: []int{269, 270}, Field: "results.id", ValueOnly: true, Reason: ownRowID},
		{In: []int{308}, Field: "serverId", ValueOnly: true, Reason: "It is the id of Jellyfin's stand-in."},
	})

	for id := 3001; id <= 3008; id++ {
		r.movies.stock(id)
	}
	r.app.Know(seerr.Other{ID: 6001, Name: "Mara Quillon"}, seerr.Other{ID: 6003, Name: "Mara Quillfeather"})
	r.movies.stock(3007).Name = "Pip and the Paper Moon"
	r.movies.stock(3001).Files = 1
	r.shows.stock(4002).TVDB = 74002
	r.holdFirstSeason(4001)

	r.app.PutUser(seerr.User{ID: 1, Username: "admin", Permissions: seerr.Admin})
	r.app.PutUser(seerr.User{ID: robin, Username: "robin", Permissions: seerr.MayRequest | seerr.CreateIssues, MovieQuota: 2, SeasonQuota: 2})
	r.app.PutUser(seerr.User{ID: sasha, Username: "sasha", Permissions: seerr.MayRequest})
	r.app.PutUser(seerr.User{ID: manager, Username: "manager", Permissions: seerr.ManageRequests | seerr.ManageIssues})
	r.app.Configure(func(s *seerr.Settings) {
		s.Radarr[0].Address = seerr.Address{Host: "127.0.0.1", Port: 7878, Key: "invented0radarr0key0000000000001"}
		s.Radarr[1].Address = seerr.Address{Host: "127.0.0.1", Port: 7879, Base: "/uhd", Key: "invented0radarr4k0key00000000002"}
		s.Sonarr[0].Address = seerr.Address{Host: "127.0.0.1", Port: 8989, Key: "invented0sonarr0key0000000000003"}
		s.Jellyfin = seerr.Address{Host: "127.0.0.1", Port: 8096, Key: "invented0jellyfin0key00000000004"}
		s.Radarr[1].ProfileID = 4
		s.Radarr[0].Root = "/data/movies"
		s.Radarr[1].Root = "/data/movies4k"
		s.Sonarr[0].Root = "/data/tv"
	})

	// The issues name these two by the ids of their records, which are the first.
	r.app.Track(seerr.Movie(3001))
	r.app.Track(seerr.Show(4001))

	r.app.Put(seerr.Request{Title: seerr.Movie(3004), By: robin})
	r.app.Put(seerr.Request{Title: seerr.Show(4002), Seasons: []int{1}, By: robin})
	r.app.Put(seerr.Request{Title: seerr.Movie(3006), Status: seerr.Failed})
	r.app.Put(seerr.Request{Title: seerr.Movie(3005), By: sasha})

	r.app.SetRatings(seerr.Movie(3001), map[string][]string{"GB": {"12A"}, "US": {"", "PG", "PG"}})
	r.app.SetRatings(seerr.Show(4001), map[string][]string{"GB": {"15"}, "US": {"TV-14"}})
	r.app.Blocklist(seerr.Movie(3002))
	r.app.Blocklist(seerr.Show(4004))

	r.PlayTo(252)
	r.app.Configure(func(s *seerr.Settings) { s.MetadataDown = true })
	r.PlayTo(253)
	r.app.Configure(func(s *seerr.Settings) { s.MetadataDown = false })

	r.PlayTo(265)
	r.app.Watchlist(robin, seerr.Movie(3007))
	r.app.WatchlistUntitled(robin, seerr.Show(4001))

	r.PlayTo(290)
	r.app.Resolve(1)

	r.PlayTo(319)
	r.app.Approve(r.app.Put(seerr.Request{Title: seerr.Show(4001), Seasons: []int{2}}))
	r.PlayTo(320)
	r.Finish()
}
