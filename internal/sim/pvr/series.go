package pvr

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// The simulated networks are all five hours behind UTC, so an episode's airDate can be the day
// before its airDateUtc.
const networkOffset = -5 * time.Hour

type seriesResource struct {
	titleResource
	AlternateTitles   []object         `json:"alternateTitles,omitzero"`
	Ended             bool             `json:"ended"`
	NextAiring        time.Time        `json:"nextAiring,omitzero"`
	PreviousAiring    time.Time        `json:"previousAiring,omitzero"`
	Network           string           `json:"network"`
	AirTime           string           `json:"airTime"`
	Seasons           []seasonResource `json:"seasons"`
	SeasonFolder      bool             `json:"seasonFolder"`
	MonitorNewItems   string           `json:"monitorNewItems"`
	UseSceneNumbering bool             `json:"useSceneNumbering"`
	TvdbID            int              `json:"tvdbId"`
	TvRageID          int              `json:"tvRageId"`
	TvMazeID          int              `json:"tvMazeId"`
	TmdbID            int              `json:"tmdbId"`
	FirstAired        time.Time        `json:"firstAired"`
	LastAired         time.Time        `json:"lastAired"`
	SeriesType        string           `json:"seriesType"`
	Ratings           rating           `json:"ratings"`
	Statistics        *statistics      `json:"statistics,omitempty"`
	LanguageProfileID int              `json:"languageProfileId"`
}

type seasonResource struct {
	SeasonNumber int         `json:"seasonNumber"`
	Monitored    bool        `json:"monitored"`
	Statistics   *statistics `json:"statistics,omitempty"`
}

type statistics struct {
	NextAiring        time.Time `json:"nextAiring,omitzero"`
	PreviousAiring    time.Time `json:"previousAiring,omitzero"`
	SeasonCount       *int      `json:"seasonCount,omitempty"`
	EpisodeFileCount  int       `json:"episodeFileCount"`
	EpisodeCount      int       `json:"episodeCount"`
	TotalEpisodeCount int       `json:"totalEpisodeCount"`
	SizeOnDisk        int64     `json:"sizeOnDisk"`
	ReleaseGroups     []string  `json:"releaseGroups,omitzero"`
	PercentOfEpisodes float64   `json:"percentOfEpisodes"`
}

// tally counts as Sonarr does: episodeCount is what has a file or is monitored and has aired, and
// episodeFileCount counts episodes, so a double episode's file counts twice.
func (a *App) tally(items []*item) *statistics {
	s := &statistics{TotalEpisodeCount: len(items), ReleaseGroups: []string{}}
	var previous *file
	for _, i := range items {
		aired := a.passed(i.airs)
		if i.file != nil || i.monitored && aired {
			s.EpisodeCount++
		}
		if i.monitored && !aired {
			s.NextAiring = earliest(s.NextAiring, i.airs)
		} else if i.monitored && i.airs.After(s.PreviousAiring) {
			s.PreviousAiring = i.airs
		}
		if i.file == nil {
			continue
		}
		s.EpisodeFileCount++
		if i.file != previous {
			s.SizeOnDisk += i.file.size
		}
		if g := i.file.group; g != "" && !slices.Contains(s.ReleaseGroups, g) {
			s.ReleaseGroups = append(s.ReleaseGroups, g)
		}
		previous = i.file
	}
	if s.EpisodeCount > 0 {
		s.PercentOfEpisodes = float64(s.EpisodeFileCount) * 100 / float64(s.EpisodeCount)
	}
	return s
}

func (m *metadata) airs(s season, number int) time.Time {
	if m.numbering == daily {
		return s.premiere.AddDate(0, 0, number-1)
	}
	return s.premiere.AddDate(0, 0, 7*(number-1))
}

func (a *App) renderSeries(t *title, v view) *seriesResource {
	first, last := t.seasons[slices.IndexFunc(t.seasons, func(s season) bool { return s.number > 0 })], t.seasons[len(t.seasons)-1]
	imdb := inventedRatings(t.externalID).Imdb
	out := &seriesResource{
		titleResource: a.renderCommon(t, v, "poster", "banner", "fanart", "clearlogo"),
		Ended:         t.ended, Network: pick(networks, t.externalID), AirTime: last.premiere.Add(networkOffset).Format("15:04"),
		Seasons: []seasonResource{}, SeasonFolder: t.seasonFolder, MonitorNewItems: t.monitorNewItems, SeriesType: t.seriesType,
		TvdbID: t.externalID, TmdbID: t.externalID + seriesTMDBOffset, Ratings: rating{Votes: imdb.Votes, Value: imdb.Value}, LanguageProfileID: 1,
		FirstAired: first.premiere.Truncate(day), LastAired: t.airs(last, last.episodes).Truncate(day),
	}
	out.Status, out.TitleSlug = "continuing", strings.Join(words(strings.ToLower(t.name)), "-")
	if t.ended {
		out.Status = "ended"
	}
	if t.delisted {
		out.Status = "deleted"
	}
	seasonCount := 0
	for _, number := range slices.Sorted(maps.Keys(t.seasonMonitored)) {
		entry := seasonResource{SeasonNumber: number, Monitored: t.seasonMonitored[number]}
		if items := t.season(number); v == complete && len(items) > 0 {
			entry.Statistics = a.tally(items)
		}
		if number > 0 {
			seasonCount++
		}
		out.Seasons = append(out.Seasons, entry)
	}
	switch v {
	case lookedUp:
		// A search result's figures are zero even for a series in the library.
		out.Statistics = &statistics{SeasonCount: &seasonCount}
	case complete:
		s := a.tally(t.items)
		out.NextAiring, out.PreviousAiring = s.NextAiring, s.PreviousAiring
		s.NextAiring, s.PreviousAiring, s.SeasonCount = time.Time{}, time.Time{}, &seasonCount
		out.Statistics, out.AlternateTitles = s, []object{}
		for _, name := range t.alternates {
			out.AlternateTitles = append(out.AlternateTitles, object{"title": name, "seasonNumber": -1})
		}
	}
	return out
}
