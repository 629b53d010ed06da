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
	"bosun/internal/sim/seerr"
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

// Notable is empty: the recordings say what TMDB's stand-in listed.
func (*shelf) Notable() []pvr.DeskTitle { return nil }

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
	ExternalIDs                                     struct {
		TVDBID int
		IMDBID string
	}
	Character, Department, Job                    string
	VoteAverage                                   float64
	GenreIDs                                      []int
	Genres                                        []metadata
	EpisodeRunTime                                []int
	Collection                                    *metadata
	Results, Seasons, Episodes, Cast, Crew, Parts []metadata
}

var metadataRoute = regexp.MustCompile(`^/api/v1/(search\?|movie/|tv/|discover/|collection/|person/\d+/)`)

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
		for _, row := range slices.Concat(answer.Results, answer.Cast, answer.Crew, answer.Parts, []metadata{answer}) {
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
	title.IMDb = cmp.Or(m.ExternalIDs.IMDBID, title.IMDb)
	title.Ended = title.Ended || m.Status == "Ended"

	if len(m.EpisodeRunTime) > 0 {
		title.Runtime = m.EpisodeRunTime[0]
	}
	if m.Collection != nil {
		title.CollectionTMDB = m.Collection.ID
		title.CollectionName = m.Collection.Name
	}

	title.About.Rating = m.VoteAverage
	title.About.Genres = nil
	for _, genre := range m.Genres {
		m.GenreIDs = append(m.GenreIDs, genre.ID)
	}
	for _, id := range m.GenreIDs {
		title.About.Genres = append(title.About.Genres, genreNames[id])
	}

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

var genreNames = map[int]string{
	12: "Adventure", 16: "Animation", 18: "Drama", 27: "Horror", 28: "Action", 35: "Comedy", 53: "Thriller", 878: "Science Fiction",
	9648: "Mystery", 10751: "Family", 10759: "Action", 10762: "Kids", 10765: "Fantasy", 10767: "Talk",
}

func (m metadata) title() seerr.Title { return seerr.Title{TV: m.MediaType == "tv", TMDB: m.ID} }

var listRoute = regexp.MustCompile(`^discover/|/similar$|/recommendations$`)

// passOn has TMDB say what its stand-in did in a recording: which titles are in a list, and whose work they are.
func passOn(app *seerr.App, recording replay.Recording) {
	var answer metadata
	if recording.Status != http.StatusOK || json.Unmarshal(recording.Body, &answer) != nil {
		return
	}

	if route, _, _ := strings.Cut(strings.TrimPrefix(recording.Path, "/api/v1/"), "?"); listRoute.MatchString(route) {
		var titles []seerr.Title
		for _, row := range answer.Results {
			if row.MediaType != "person" {
				titles = append(titles, row.title())
			}
		}
		app.SetList(route, titles...)
	}

	other := seerr.Other{ID: answer.ID, Name: answer.Name, IsCollection: answer.Parts != nil}
	for _, row := range slices.Concat(answer.Cast, answer.Crew, answer.Parts) {
		other.Credits = append(other.Credits, seerr.Credit{Title: row.title(), Character: row.Character, Department: row.Department, Job: row.Job})
	}
	if other.Credits != nil {
		app.Know(other)
	}
}
