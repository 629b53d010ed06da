package pvr

import (
	"strconv"
	"time"

	"bosun/internal/sim/servarr"
)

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
