package bazarr_test

import (
	"encoding/json"
	"slices"
	"testing"

	"bosun/internal/sim/bazarr"
	"bosun/internal/sim/host"
	"bosun/internal/sim/pvr"
	"bosun/internal/testkit/replay"
)

var differences = []replay.Difference{
	{In: []int{7}, Field: ".#", Reason: "The simulator knows six languages."},
	{In: []int{7}, Field: "name", ValueOnly: true, Reason: "The same."},
	{In: []int{7}, Field: "code2", ValueOnly: true, Reason: "The same."},
	{In: []int{13, 14, 40, 45}, Field: "/api/episodes title", ValueOnly: true, Reason: "The simulator names episodes by their number."},
	{In: []int{19, 48, 63}, Field: "episodeTitle", ValueOnly: true, Reason: "The same."},
}

// library stands in for Sonarr or Radarr.
type library []pvr.Synced

func (l library) Sync() []pvr.Synced { return l }

// listed is a row of the series, the episodes or the films.
type listed struct {
	Title, Path     string
	Year            int `json:",string"`
	SeriesID        int `json:"sonarrSeriesId"`
	EpisodeID       int `json:"sonarrEpisodeId"`
	RadarrID        int
	Season, Episode int
}

// recordedLibraries has the titles and files that the real Bazarr had synced, and nothing that it worked out.
func recordedLibraries(t *testing.T) (series, movies library) {
	recordings := replay.Load(t, "bazarr")
	rows := func(number int) []listed {
		var answer struct{ Data []listed }
		if err := json.Unmarshal(recordings[number-1].Body, &answer); err != nil {
			t.Fatal(err)
		}
		return answer.Data
	}

	// One series' only file is never listed with its path.
	unlisted := listed{SeriesID: 5, EpisodeID: 49, Season: 1, Episode: 1, Path: "/data/unlisted.mkv"}
	episodes := slices.Concat(rows(13), rows(14), rows(45), []listed{unlisted})

	for _, row := range rows(10) {
		title := pvr.Synced{ID: row.SeriesID, Name: row.Title, Year: row.Year, Path: row.Path}
		for _, e := range episodes {
			if e.SeriesID == title.ID {
				title.Videos = append(title.Videos, pvr.SyncedVideo{ID: e.EpisodeID, Season: e.Season, Number: e.Episode, Path: e.Path})
			}
		}
		slices.SortFunc(title.Videos, func(a, b pvr.SyncedVideo) int { return a.ID - b.ID })
		series = append(series, title)
	}
	for _, row := range rows(16) {
		movies = append(movies, pvr.Synced{ID: row.RadarrID, Name: row.Title, Year: row.Year, Videos: []pvr.SyncedVideo{{ID: row.RadarrID, Path: row.Path}}})
	}

	// The order of the answers must be the simulator's own.
	byID := func(a, b pvr.Synced) int { return a.ID - b.ID }
	slices.SortFunc(series, byID)
	slices.SortFunc(movies, byID)
	return series, movies
}

func TestReplay(t *testing.T) {
	series, movies := recordedLibraries(t)
	app := bazarr.NewIn(host.Config{}, bazarr.World{
		Series: series,
		Movies: movies,
		Profiles: map[int][]bazarr.Kind{
			1: {{Code: "en"}, {Code: "fr"}},
			2: {{Code: "en", HI: true}, {Code: "en", Forced: true}, {Code: "de"}, {Code: "pb"}},
		},
		ProfileOf: map[string]int{"Copper Valley": 0, "Marble Hours": 2},
		Beside: func(title string, _ int) []string {
			if title == "Lantern Road" {
				return []string{"en"}
			}
			return nil
		},
		Providers:  []string{"harboursubs", "tidesubs"},
		NotOffered: map[string][]string{"Marble Hours": {"de"}, "Harbour Lights": {"fr"}},
		OffersHI:   true,
	})
	wantFiles := func(video string, want ...string) {
		t.Helper()
		if got := app.Subtitles(video); !slices.Equal(got, want) {
			t.Errorf("beside %s: %q, want %q", video, got, want)
		}
	}

	story := replay.New(t, replay.Config{App: "bazarr", Adapter: []string{"internal/apps/bazarr"}, Differences: differences})
	story.Use(app.Handler())
	story.Rename(replay.Load(t, "bazarr")[0].RequestHeaders["X-API-KEY"], bazarr.Key)
	story.Rename("/data/", "/"+host.SecretFolder+"/data/")
	story.Rename("98.33%", "94.17%")
	story.Rename("99.72%", "94.17%")
	story.PlayTo(32)

	app.SetUnreachable("Northern Static")
	story.PlayTo(34)

	app.SetUnreachable()
	app.PutSubtitle("Northern Static", ".en.srt", "en")
	story.PlayTo(45)
	wantFiles("Northern Static", ".en.srt: en by hand", ".fr.srt: fr downloaded")

	app.DeleteSubtitle("Lantern Road", bazarr.Kind{Code: "fr"})
	story.PlayTo(48)

	app.UseSingleLanguage()
	app.PutSubtitle("Lantern Road II", ".srt", "en")
	app.Scan("Lantern Road II")
	story.PlayTo(52)
	wantFiles("Lantern Road II", ".srt: fr downloaded")

	app.FailProvider("harboursubs", bazarr.LimitExceeded)
	app.FailProvider("tidesubs", bazarr.WrongPassword)
	story.PlayTo(61)

	app.Step()
	story.PlayTo(65)

	app.LoseRootFolder("/data/media/anime")
	story.PlayTo(66)
	story.Finish()
}
