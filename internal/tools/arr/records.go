package arr

import (
	"context"
	"time"

	"bosun/internal/apps/servarr"
	"bosun/internal/catalog/ref"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// record is what every library row begins with.
type record struct {
	Kind        media.Kind `json:"kind"`
	Application string     `json:"application"`
	Reference   string     `json:"reference"`
	ID          string     `json:"id"`
	Title       string     `json:"title"`
	Monitoring  struct {
		Monitored bool `json:"monitored"`
		Children  *int `json:"monitoredChildren,omitzero"`
		Total     *int `json:"totalChildren,omitzero"`
	} `json:"monitoring"`
}

type statistics struct {
	FileCount  int   `json:"fileCount"`
	SizeOnDisk int64 `json:"sizeOnDiskBytes"`
}

type recordDetail struct {
	Overview        string   `json:"overview,omitzero"`
	Genres          []string `json:"genres,omitempty"`
	Runtime         int      `json:"runtimeMinutes,omitzero"`
	Certification   string   `json:"certification,omitzero"`
	Path            string   `json:"path,omitzero"`
	AlternateTitles []string `json:"alternateTitles,omitempty"`
}

// titleFields are a series', a film's or a collection's.
type titleFields struct {
	SortTitle  string      `json:"sortTitle,omitzero"`
	Year       int         `json:"year,omitzero"`
	Status     string      `json:"status,omitzero"`
	Added      media.Time  `json:"added,omitzero"`
	Statistics *statistics `json:"statistics,omitzero"`
	Profile    *link       `json:"qualityProfile,omitzero"`
	Tags       []*link     `json:"tags,omitzero"`
	RootFolder *link       `json:"rootFolder,omitzero" detail:"full"`
}

type titleRow struct {
	record
	titleFields
	Detail recordDetail `json:"detail,omitzero" detail:"full"`
}

type seriesRow struct {
	titleRow
	Sonarr struct {
		SeriesType  string `json:"seriesType,omitzero"`
		Network     string `json:"network,omitzero"`
		TVDB        int    `json:"tvdbId,omitzero"`
		Ended       bool   `json:"ended"`
		SeasonCount int    `json:"seasonCount"`
	} `json:"sonarr"`
}

type movieRow struct {
	titleRow
	Radarr movieFacts `json:"radarr"`
}

type movieFacts struct {
	TMDB                int    `json:"tmdbId,omitzero"`
	IMDB                string `json:"imdbId,omitzero"`
	MinimumAvailability string `json:"minimumAvailability,omitzero"`
	HasFile             bool   `json:"hasFile"`
	Available           bool   `json:"isAvailable"`
	Studio              string `json:"studio,omitzero"`
	Collection          struct {
		TMDB  int    `json:"tmdbId,omitzero"`
		Title string `json:"title,omitzero"`
	} `json:"collection,omitzero"`
	ReleaseDates struct {
		Cinema   media.Time `json:"inCinemas,omitzero"`
		Physical media.Time `json:"physicalRelease,omitzero"`
		Digital  media.Time `json:"digitalRelease,omitzero"`
	} `json:"releaseDates,omitzero"`
}

type collectionRow struct {
	titleRow
	Radarr struct {
		TMDB        int  `json:"tmdbId,omitzero"`
		MovieCount  int  `json:"movieCount"`
		SearchOnAdd bool `json:"searchOnAdd"`
	} `json:"radarr"`
}

type seasonRow struct {
	record
	Statistics statistics `json:"statistics"`
	Sonarr     struct {
		SeriesID     int `json:"seriesId"`
		SeasonNumber int `json:"seasonNumber"`
		EpisodeCount int `json:"episodeCount"`
		FileCount    int `json:"episodeFileCount"`
		Total        int `json:"totalEpisodeCount"`
	} `json:"sonarr"`
}

type episodeRow struct {
	record
	Detail struct {
		Overview string `json:"overview,omitzero"`
		Runtime  int    `json:"runtimeMinutes,omitzero"`
	} `json:"detail,omitzero" detail:"full"`
	Sonarr episodeFacts `json:"sonarr"`
}

type episodeFacts struct {
	SeriesID       int        `json:"seriesId"`
	SeriesTitle    string     `json:"seriesTitle,omitzero"`
	SeasonNumber   int        `json:"seasonNumber"`
	EpisodeNumber  int        `json:"episodeNumber"`
	AbsoluteNumber int        `json:"absoluteEpisodeNumber,omitzero"`
	AirDate        string     `json:"airDate,omitzero"`
	AirDateUTC     media.Time `json:"airDateUtc,omitzero"`
	HasFile        bool       `json:"hasFile"`
	FinaleType     string     `json:"finaleType,omitzero"`
}

func (t *task) record(h handle, title string, monitored bool) record {
	l := t.link(ref.Media, h, "")
	r := record{Kind: h.kind, Application: t.app, Reference: l.Reference, ID: l.ID, Title: title}
	r.Monitoring.Monitored = monitored
	return r
}

// names reads what profile and tag ids stand for. Rows are still useful without them.
func (t *task) names(ctx context.Context, maxAge time.Duration) servarr.Names {
	names, err := t.arr.Names(ctx, maxAge)
	if err != nil {
		t.warn("Profile and tag names are left out: %s", fault.From(err).Message)
	}
	return names
}

func nameOf(things []media.Named, id int) string {
	found, _ := lists.Find(things, func(n media.Named) bool { return n.ID == id })
	return found.Name
}

func (t *task) tagLinks(ids []int, tags []media.Named) []*link {
	return lists.Map(ids, func(id int) *link { return t.link(ref.Setting, handle{kind: kindTag, id: id}, nameOf(tags, id)) })
}

func rootHandle(path string) handle { return handle{kind: kindRootFolder, key: media.CleanPath(path)} }

func detailOf(title *media.Title) recordDetail {
	return recordDetail{title.Overview, title.Genres.List(), title.Runtime, title.Certification, title.Path, title.AlternateNames.List()}
}

func (t *task) titleRow(title *media.Title, names servarr.Names) titleRow {
	h := handle{kind: title.Kind, id: title.ID, titleID: title.ID, externalID: title.ExternalID()}
	row := titleRow{Detail: detailOf(title), titleFields: titleFields{
		SortTitle: title.SortName, Year: title.Year, Status: title.Status, Added: title.Added,
		Statistics: &statistics{title.FileCount, title.SizeOnDisk}, Tags: t.tagLinks(title.TagIDs, names.Tags),
	}}
	if title.Kind == media.KindCollection {
		h.titleID, row.Statistics = 0, nil
	}
	row.record = t.record(h, title.Name, title.Monitored)
	if title.ProfileID > 0 {
		row.Profile = t.link(ref.Setting, handle{kind: kindProfile, id: title.ProfileID}, nameOf(names.Profiles, title.ProfileID))
	}
	if title.RootFolder != "" {
		row.RootFolder = t.link(ref.Setting, rootHandle(title.RootFolder), "")
	}
	return row
}

func (t *task) seriesRow(title *media.Title, names servarr.Names) seriesRow {
	row, facts := seriesRow{titleRow: t.titleRow(title, names)}, title.Series
	monitored := lists.Where(facts.Seasons, func(s media.Season) bool { return s.Monitored })
	row.Monitoring.Children, row.Monitoring.Total = new(len(monitored)), new(len(facts.Seasons))
	s := &row.Sonarr
	s.SeriesType, s.Network, s.TVDB, s.Ended, s.SeasonCount = facts.Type, facts.Network, title.TVDB, facts.Ended, facts.SeasonCount
	return row
}

func (t *task) movieRow(title *media.Title, names servarr.Names) movieRow {
	m := title.Movie
	facts := movieFacts{
		TMDB: title.TMDB, IMDB: title.IMDB, MinimumAvailability: m.MinimumAvailability,
		HasFile: title.FileCount > 0, Available: m.Available, Studio: m.Studio,
	}
	facts.Collection.TMDB, facts.Collection.Title = m.CollectionTMDB, m.CollectionName
	facts.ReleaseDates.Cinema, facts.ReleaseDates.Physical, facts.ReleaseDates.Digital = m.Cinema, m.Physical, m.Digital
	return movieRow{t.titleRow(title, names), facts}
}

func (t *task) collectionRow(title *media.Title, names servarr.Names) collectionRow {
	row := collectionRow{titleRow: t.titleRow(title, names)}
	row.Radarr.TMDB, row.Radarr.MovieCount, row.Radarr.SearchOnAdd = title.TMDB, title.Movie.MovieCount, title.Movie.SearchOnAdd
	return row
}

func (t *task) seasonRow(series *media.Title, season media.Season) seasonRow {
	h := handle{kind: media.KindSeason, id: season.Number, titleID: series.ID, externalID: series.ExternalID()}
	row := seasonRow{record: t.record(h, media.SeasonName(series.Name, season.Number), season.Monitored), Statistics: statistics{season.FileCount, season.SizeOnDisk}}
	s := &row.Sonarr
	s.SeriesID, s.SeasonNumber, s.EpisodeCount, s.FileCount = series.ID, season.Number, season.EpisodeCount, season.FileCount
	s.Total = season.TotalEpisodes
	return row
}

func (t *task) episodeRow(e media.Episode) episodeRow {
	row := episodeRow{
		record: t.record(episodeHandle(e), e.Name, e.Monitored),
		Sonarr: episodeFacts{e.SeriesID, e.SeriesName, e.Season, e.Number, e.AbsoluteNumber, e.AirDate, e.Airs, e.HasFile, e.FinaleType},
	}
	row.Detail.Overview, row.Detail.Runtime = e.Overview, e.Runtime
	return row
}
