package seerr_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"bosun/internal/sim/pvr"
	"bosun/internal/testkit/replay"
)

// refusedMovie is the one that the recorded Radarr would not add.
const refusedMovie = 1009

// shelf stands in for a recorded run's TMDB, and for its Radarr or Sonarr.
type shelf struct {
	titles map[int]*pvr.DeskTitle
	// episodes is by show and season.
	episodes map[[2]int][]pvr.DeskEpisode
}

func newShelf() *shelf {
	return &shelf{titles: map[int]*pvr.DeskTitle{}, episodes: map[[2]int][]pvr.DeskEpisode{}}
}

// stock returns a title, which it adds if need be.
func (s *shelf) stock(id int) *pvr.DeskTitle {
	if s.titles[id] == nil {
		s.titles[id] = &pvr.DeskTitle{TMDB: id}
	}
	return s.titles[id]
}

func (s *shelf) Title(id int) (pvr.DeskTitle, bool) {
	if s.titles[id] == nil {
		return pvr.DeskTitle{}, false
	}
	return *s.titles[id], true
}

func (s *shelf) Search(term string) (found []pvr.DeskTitle) {
	for _, id := range slices.Sorted(maps.Keys(s.titles)) {
		if strings.Contains(strings.ToLower(s.titles[id].Name), strings.ToLower(strings.TrimSpace(term))) {
			found = append(found, *s.titles[id])
		}
	}
	return found
}

func (s *shelf) Episodes(id, season int) []pvr.DeskEpisode {
	return s.episodes[[2]int{id, season}]
}

func (*shelf) Choices() (map[int]string, []string) {
	return map[int]string{1: "Any", 4: "HD-1080p", 5: "Ultra-HD"}, []string{"/media"}
}

func (s *shelf) Accept(id, _ int, _ string, _ []int) bool {
	if id == refusedMovie {
		return false
	}

	s.titles[id].LibraryID = id
	return true
}

// metadata is the part of an answer that Seerr only passed on from TMDB.
type metadata struct {
	ID, Runtime, SeasonNumber, EpisodeCount, ShowID int
	MediaType, Title, Name, Overview, Status        string
	ReleaseDate, FirstAirDate, AirDate              string
	ExternalIDs                                     struct{ TVDBID int }
	Results, Seasons, Episodes                      []metadata
}

var metadataRoute = regexp.MustCompile(`^/api/v1/(search\?|movie/\d+$|tv/\d+$|tv/\d+/season/)`)

// shelvesOf gives the stand-ins what TMDB's had said, and nothing of what Seerr made of it.
func shelvesOf(recordings []replay.Recording) (movies, shows *shelf) {
	movies = newShelf()
	shows = newShelf()

	for _, recording := range recordings {
		var answer metadata
		if recording.Status != http.StatusOK || !metadataRoute.MatchString(recording.Path) || json.Unmarshal(recording.Body, &answer) != nil {
			continue
		}

		for _, episode := range answer.Episodes {
			key := [2]int{episode.ShowID, episode.SeasonNumber}
			shows.episodes[key] = append(shows.episodes[key], pvr.DeskEpisode{Name: episode.Name, Airs: dayOf(episode.AirDate)})
		}
		for _, row := range append(answer.Results, answer) {
			switch {
			case row.MediaType == "movie" || row.MediaType == "" && row.Title != "":
				row.describe(movies.stock(row.ID))
			case row.MediaType == "tv" || row.Seasons != nil:
				row.describe(shows.stock(row.ID))
			}
		}
	}
	return movies, shows
}

func (m metadata) describe(title *pvr.DeskTitle) {
	title.Name = cmp.Or(m.Title, m.Name)
	title.Overview = m.Overview
	title.Released = dayOf(cmp.Or(m.ReleaseDate, m.FirstAirDate))
	title.Runtime = cmp.Or(m.Runtime, title.Runtime)
	title.TVDB = cmp.Or(m.ExternalIDs.TVDBID, title.TVDB)
	title.Ended = title.Ended || m.Status == "Ended"

	if title.Seasons == nil {
		for _, season := range m.Seasons {
			title.Seasons = append(title.Seasons, pvr.DeskSeason{Number: season.SeasonNumber, Episodes: season.EpisodeCount, Premiere: dayOf(season.AirDate)})
		}
	}
}

func dayOf(date string) time.Time {
	day, _ := time.Parse(time.DateOnly, date) // TMDB has no date for some.
	return day
}
