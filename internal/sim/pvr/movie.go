package pvr

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"bosun/internal/sim/servarr"
)

// view is how much of a title a route fills in.
type view int

const (
	// embedded is the bare record, as inside a queue or history row.
	embedded view = iota
	// listed adds statistics, as in the calendar.
	listed
	// complete adds the root folder too, as in the library itself.
	complete
	// lookedUp has the folder and poster of a search result.
	lookedUp
)

// titleResource is what a series and a movie have in common.
type titleResource struct {
	Title            string      `json:"title"`
	SortTitle        string      `json:"sortTitle"`
	CleanTitle       string      `json:"cleanTitle"`
	TitleSlug        string      `json:"titleSlug"`
	Status           string      `json:"status"`
	Overview         string      `json:"overview"`
	OriginalLanguage language    `json:"originalLanguage"`
	Images           []image     `json:"images"`
	RemotePoster     string      `json:"remotePoster,omitempty"`
	Year             int         `json:"year"`
	Path             string      `json:"path,omitempty"`
	RootFolderPath   string      `json:"rootFolderPath,omitempty"`
	Folder           string      `json:"folder,omitempty"`
	QualityProfileID int         `json:"qualityProfileId"`
	Monitored        bool        `json:"monitored"`
	Runtime          int         `json:"runtime"`
	ImdbID           string      `json:"imdbId,omitempty"`
	Certification    string      `json:"certification,omitempty"`
	Genres           []string    `json:"genres"`
	Tags             []int       `json:"tags"`
	Added            time.Time   `json:"added"`
	AddOptions       *addOptions `json:"addOptions,omitempty"`
	ID               int         `json:"id,omitempty"`
}

type image struct {
	CoverType string `json:"coverType"`
	URL       string `json:"url,omitempty"`
	RemoteURL string `json:"remoteUrl"`
}

func (a *App) renderTitle(t *title, v view) any {
	if a.tv {
		return a.renderSeries(t, v)
	}
	return a.renderMovie(t, v)
}

func (a *App) renderCommon(t *title, v view, covers ...string) titleResource {
	out := titleResource{
		ID: t.id, Title: t.name, SortTitle: sortTitle(t.name), CleanTitle: cleanTitle(t.name),
		Overview: cmp.Or(t.overview, inventedOverview(t.externalID)), OriginalLanguage: a.originalLanguage(t.metadata),
		Year: t.year, Path: t.path, QualityProfileID: t.profileID, Monitored: t.monitored, Runtime: t.runtime,
		ImdbID: t.imdbID, Genres: t.genres, Tags: tagSet(t.tags), Added: t.added, AddOptions: t.options,
		Certification: pick(a.word("TV-PG,TV-14,TV-G,", "PG,G,PG-13,R,"), t.externalID),
	}
	for _, cover := range covers {
		art := image{CoverType: cover, RemoteURL: fmt.Sprintf("https://images.example/t/p/original/%020d-%s.jpg", t.externalID, cover)}
		if t.id == 0 {
			art.URL = fmt.Sprintf("/MediaCoverProxy/%064d/%s.jpg", t.externalID, cover)
		} else if v == complete || v == lookedUp {
			art.URL = fmt.Sprintf("/MediaCover/%d/%s.jpg?lastWrite=639000000000000000", t.id, cover)
		}
		out.Images = append(out.Images, art)
	}
	switch v {
	case complete:
		out.RootFolderPath = a.rootOf(t.path)
	case lookedUp:
		out.Folder, out.RemotePoster = a.folderName(t.metadata), out.Images[0].RemoteURL
	}
	return out
}

type movieResource struct {
	titleResource
	OriginalTitle         string           `json:"originalTitle"`
	AlternateTitles       []alternateTitle `json:"alternateTitles"`
	SecondaryYearSourceID int              `json:"secondaryYearSourceId"`
	SizeOnDisk            *int64           `json:"sizeOnDisk,omitempty"`
	InCinemas             time.Time        `json:"inCinemas,omitzero"`
	PhysicalRelease       time.Time        `json:"physicalRelease,omitzero"`
	DigitalRelease        time.Time        `json:"digitalRelease,omitzero"`
	ReleaseDate           time.Time        `json:"releaseDate,omitzero"`
	Website               string           `json:"website"`
	YouTubeTrailerID      string           `json:"youTubeTrailerId"`
	Studio                string           `json:"studio"`
	HasFile               *bool            `json:"hasFile,omitempty"`
	MovieFileID           int              `json:"movieFileId"`
	MinimumAvailability   string           `json:"minimumAvailability"`
	IsAvailable           bool             `json:"isAvailable"`
	FolderName            string           `json:"folderName"`
	TmdbID                int              `json:"tmdbId"`
	Keywords              []string         `json:"keywords"`
	Ratings               movieRatings     `json:"ratings"`
	MovieFile             *fileResource    `json:"movieFile,omitempty"`
	Collection            object           `json:"collection,omitempty"`
	Popularity            float64          `json:"popularity"`
	LastSearchTime        time.Time        `json:"lastSearchTime,omitzero"`
	Statistics            *movieStatistics `json:"statistics,omitempty"`
	IsExcluded            bool             `json:"isExcluded,omitempty"`
}

type alternateTitle struct {
	SourceType      string `json:"sourceType"`
	MovieMetadataID int    `json:"movieMetadataId"`
	Title           string `json:"title"`
	ID              int    `json:"id,omitempty"`
}

type rating struct {
	Votes int     `json:"votes"`
	Value float64 `json:"value"`
	Type  string  `json:"type,omitempty"`
}

type movieRatings struct {
	Imdb           rating `json:"imdb"`
	Tmdb           rating `json:"tmdb"`
	Metacritic     rating `json:"metacritic"`
	RottenTomatoes rating `json:"rottenTomatoes"`
	Trakt          rating `json:"trakt"`
}

type movieStatistics struct {
	MovieFileCount int      `json:"movieFileCount"`
	SizeOnDisk     int64    `json:"sizeOnDisk"`
	ReleaseGroups  []string `json:"releaseGroups"`
}

func inventedRatings(seed int) movieRatings {
	score, votes := 45+seed*7%45, 200+seed*131%90000
	value := float64(score) / 10
	return movieRatings{
		Imdb: rating{votes, value, "user"}, Tmdb: rating{votes / 9, value, "user"}, Trakt: rating{votes / 5, value, "user"},
		Metacritic: rating{0, float64(score), "user"}, RottenTomatoes: rating{0, float64(score + 5), "user"},
	}
}

// releaseDate is when the movie meets its minimum availability; zero if nobody knows.
func (t *title) releaseDate() time.Time {
	home := earliest(t.digital, t.physical)
	switch {
	case t.minimumAvailability == "tba" || t.minimumAvailability == "announced":
		return earliest(t.inCinemas, home)
	case t.minimumAvailability == "inCinemas" && !t.inCinemas.IsZero():
		return t.inCinemas
	case !home.IsZero() || t.inCinemas.IsZero():
		return home
	}
	return t.inCinemas.Add(90 * day)
}

func (a *App) passed(t time.Time) bool { return !t.IsZero() && !t.After(a.Now()) }

func (a *App) movieStatus(m *metadata) string {
	switch {
	case m.delisted:
		return "deleted"
	case a.passed(earliest(m.digital, m.physical)):
		return "released"
	case a.passed(m.inCinemas):
		return "inCinemas"
	}
	return "announced"
}

func (a *App) renderMovie(t *title, v view) *movieResource {
	out := &movieResource{
		titleResource: a.renderCommon(t, v, "poster", "fanart"),
		OriginalTitle: t.name, AlternateTitles: []alternateTitle{}, TmdbID: t.externalID, FolderName: t.path,
		InCinemas: t.inCinemas, PhysicalRelease: t.physical, DigitalRelease: t.digital, ReleaseDate: t.releaseDate(),
		Studio: pick(studios, t.externalID), MinimumAvailability: t.minimumAvailability,
		IsAvailable: t.minimumAvailability == "tba" || t.minimumAvailability == "announced" || a.passed(t.releaseDate()),
		Keywords:    inventedKeywords(t.externalID), Ratings: inventedRatings(t.externalID), Popularity: float64(t.externalID%4000) / 100,
	}
	out.Status, out.TitleSlug = a.movieStatus(t.metadata), strconv.Itoa(t.externalID)
	out.IsExcluded = v == lookedUp && a.excluded(t.metadata)
	for i, name := range t.alternates {
		alternate := alternateTitle{SourceType: "tmdb", MovieMetadataID: t.id, Title: name}
		if t.id > 0 {
			alternate.ID = t.id*20 + i
		}
		out.AlternateTitles = append(out.AlternateTitles, alternate)
	}
	if c := t.collection; c != nil {
		out.Collection = object{"title": c.name, "tmdbId": c.tmdbID}
	}
	stats := movieStatistics{ReleaseGroups: []string{}}
	for _, i := range t.items {
		out.LastSearchTime = i.lastSearch
		if f := i.file; f != nil {
			out.MovieFileID, out.MovieFile = f.id, a.renderFile(f)
			// The embedded file has no custom formats.
			out.MovieFile.formats = nil
			stats = movieStatistics{1, f.size, servarr.Filter([]string{f.group}, func(g string) bool { return g != "" })}
		}
	}
	if v == listed || v == complete {
		out.Statistics, out.SizeOnDisk, out.HasFile = &stats, &stats.SizeOnDisk, new(stats.MovieFileCount > 0)
	}
	return out
}
