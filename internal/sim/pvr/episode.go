package pvr

import (
	"slices"
	"time"

	"bosun/internal/sim/servarr"
)

type episodeResource struct {
	SeriesID                 int             `json:"seriesId"`
	TvdbID                   int             `json:"tvdbId"`
	EpisodeFileID            int             `json:"episodeFileId"`
	SeasonNumber             int             `json:"seasonNumber"`
	EpisodeNumber            int             `json:"episodeNumber"`
	Title                    string          `json:"title"`
	AirDate                  string          `json:"airDate"`
	AirDateUtc               time.Time       `json:"airDateUtc"`
	LastSearchTime           time.Time       `json:"lastSearchTime,omitzero"`
	Runtime                  int             `json:"runtime"`
	FinaleType               string          `json:"finaleType,omitempty"`
	Overview                 string          `json:"overview"`
	EpisodeFile              *fileResource   `json:"episodeFile,omitempty"`
	HasFile                  bool            `json:"hasFile"`
	Monitored                bool            `json:"monitored"`
	AbsoluteEpisodeNumber    int             `json:"absoluteEpisodeNumber,omitempty"`
	UnverifiedSceneNumbering bool            `json:"unverifiedSceneNumbering"`
	Series                   *seriesResource `json:"series,omitempty"`
	ID                       int             `json:"id"`
}

func episodeName(i *item) string {
	if i.title.episodeName != nil {
		return i.title.episodeName(i.season, i.number)
	}
	return pick(episodeNames, i.title.externalID*3+i.season*7+i.number)
}

func (a *App) renderEpisode(i *item) *episodeResource {
	out := &episodeResource{
		ID: i.id, SeriesID: i.title.id, TvdbID: 7_000_000 + i.id, SeasonNumber: i.season, EpisodeNumber: i.number,
		Title: episodeName(i), AirDate: i.airs.Add(networkOffset).Format(time.DateOnly), AirDateUtc: i.airs,
		LastSearchTime: i.lastSearch, Overview: pick(complications, i.id), HasFile: i.file != nil, Monitored: i.monitored,
	}
	// An episode's own runtime is often unknown until it has aired.
	if a.passed(i.airs) {
		out.Runtime = i.title.runtime
	}
	if i.file != nil {
		out.EpisodeFileID = i.file.id
	}
	if i.season == 0 {
		return out
	}
	all := i.title.items
	out.AbsoluteEpisodeNumber = slices.Index(all, i) + 1 - len(i.title.season(0))
	if i.title.ended && i == all[len(all)-1] {
		out.FinaleType = "series"
	} else if i.number == len(i.title.season(i.season)) {
		out.FinaleType = "season"
	}
	return out
}

// itemRenderer renders an item as the calendar and the wanted lists do.
func (a *App) itemRenderer(r *request) func(*item) any {
	if !a.tv {
		return func(i *item) any {
			out := a.renderMovie(i.title, listed)
			out.MovieFile = nil
			return out
		}
	}
	withSeries, withFile := r.Bool("includeSeries", false), r.Bool("includeEpisodeFile", false)
	return func(i *item) any {
		out := a.renderEpisode(i)
		if withSeries {
			out.Series = a.renderSeries(i.title, listed)
		}
		if withFile && i.file != nil {
			out.EpisodeFile = a.renderFile(i.file)
		}
		return out
	}
}

func (a *App) routeEpisodes() {
	a.Route("GET episode", func(r *request) reply { return servarr.OK(servarr.Map(a.selectEpisodes(r), a.itemRenderer(r))) })
	a.Route("GET episode/{id}", func(r *request) reply {
		i := servarr.Found(a.items[r.ID])
		out := a.renderEpisode(i)
		out.Series = a.renderSeries(i.title, listed)
		if i.file != nil {
			out.EpisodeFile = a.renderFile(i.file)
		}
		return servarr.OK(out)
	})
	a.Route("PUT episode/{id}", func(r *request) reply {
		var body struct{ Monitored bool }
		r.Decode(&body)
		i := servarr.Row(a.items, "Episode", r.ID)
		i.monitor(body.Monitored)
		return servarr.Accepted(a.renderEpisode(i))
	})
	a.Route("PUT episode/monitor", func(r *request) reply {
		var body struct {
			EpisodeIDs []int
			Monitored  bool
		}
		r.Decode(&body)
		if len(body.EpisodeIDs) == 1 {
			servarr.Row(a.items, "Episode", body.EpisodeIDs[0])
		}
		// The change comes first, so an unknown id gives 500 with the others already changed.
		for _, id := range body.EpisodeIDs {
			if i := a.items[id]; i != nil {
				i.monitor(body.Monitored)
			}
		}
		return servarr.Accepted(servarr.Map(servarr.Rows(a.items, body.EpisodeIDs), a.renderEpisode))
	})
}

func (i *item) monitor(monitored bool) {
	i.monitored = monitored
	i.title.changed()
}

func (a *App) selectEpisodes(r *request) []*item {
	switch {
	case r.Has("seriesId"):
		t := a.titles[r.Int("seriesId", 0)]
		if t == nil {
			return nil
		}
		if r.Has("seasonNumber") {
			return t.season(r.Int("seasonNumber", 0))
		}
		return t.items
	case r.Has("episodeIds"):
		return servarr.Rows(a.items, r.Ints("episodeIds"))
	case r.Has("episodeFileId"):
		if f := a.files[r.Int("episodeFileId", 0)]; f != nil {
			return f.items()
		}
		return nil
	}
	panic(servarr.BadRequest("seriesId or episodeIds must be provided"))
}

// createEpisodes adds the episodes that the metadata service has and the series lacks.
func (a *App) createEpisodes(t *title) {
	for _, s := range t.seasons {
		if _, known := t.seasonMonitored[s.number]; !known {
			t.seasonMonitored[s.number] = s.number > 0 && t.monitorNewItems == "all"
		}
		for number := len(t.season(s.number)) + 1; number <= s.episodes; number++ {
			i := &item{id: next(&a.last.item), title: t, season: s.number, number: number, airs: t.airs(s, number), monitored: t.seasonMonitored[s.number]}
			a.items[i.id], t.items = i, append(t.items, i)
		}
	}

	slices.SortStableFunc(t.items, func(x, y *item) int { return x.season - y.season })
}

// applyMonitorOption overwrites the flags of a new series' episodes and seasons.
func (a *App) applyMonitorOption(t *title, option string) {
	if option == "skip" || option == "unknown" {
		return
	}
	lastSeason := t.seasons[len(t.seasons)-1].number
	clear(t.seasonMonitored)
	for _, i := range t.items {
		regular := i.season > 0
		switch option {
		case "all":
			i.monitored = regular
		case "future":
			i.monitored = regular && !a.passed(i.airs)
		case "missing":
			i.monitored = regular && i.file == nil
		case "existing":
			i.monitored = regular && i.file != nil
		case "pilot":
			i.monitored = i.season == 1 && i.number == 1
		case "firstSeason":
			i.monitored = i.season == 1
		case "lastSeason", "latestSeason":
			i.monitored = i.season == lastSeason
		case "recent":
			i.monitored = regular && !a.passed(i.airs.Add(90*day))
		case "monitorSpecials":
			i.monitored = i.monitored || !regular
		case "unmonitorSpecials":
			i.monitored = i.monitored && regular
		case "none":
			i.monitored = false
		}
		t.seasonMonitored[i.season] = t.seasonMonitored[i.season] || i.monitored && option != "pilot"
	}
	if option == "future" && !t.ended {
		t.seasonMonitored[lastSeason] = true
	}
}
