package pvr

import (
	"maps"
	"slices"
	"strings"
	"time"

	"bosun/internal/sim/servarr"
)

// event is a history row. Sonarr writes one per episode.
type event struct {
	id          int
	kind        string
	item        *item
	sourceTitle string
	date        time.Time
	downloadID  string
	data        map[string]string
	traits
}

type blocked struct {
	id                         int
	items                      []*item
	sourceTitle                string
	date                       time.Time
	protocol, indexer, message string
	traits
}

// eventKinds are in the order of their numbers, which differ between the apps.
func (a *App) eventKinds() []string {
	return strings.Split(a.word(
		"unknown,grabbed,seriesFolderImported,downloadFolderImported,downloadFailed,episodeFileDeleted,episodeFileRenamed,downloadIgnored",
		"unknown,grabbed,,downloadFolderImported,downloadFailed,,movieFileDeleted,movieFolderImported,movieFileRenamed,downloadIgnored"), ",")
}

func (a *App) record(kind string, items []*item, sourceTitle string, t traits, downloadID string, data map[string]string) {
	if t.group != "" {
		data["releaseGroup"] = t.group
	}
	for _, i := range items {
		e := &event{next(&a.last.event), kind, i, sourceTitle, a.Now(), downloadID, data, t}
		a.history[e.id] = e
	}
}

func (a *App) block(b blocked) {
	b.id, b.date = next(&a.last.blocked), a.Now()
	a.blocklist[b.id] = &b
}

func (a *App) forgetHistory(t *title) {
	maps.DeleteFunc(a.history, func(_ int, e *event) bool { return e.item.title == t })
	maps.DeleteFunc(a.blocklist, func(_ int, b *blocked) bool { return b.items[0].title == t })
}

// subject names the title and item of a queue or history row, and embeds them on request.
type subject struct {
	owner
	EpisodeID int              `json:"episodeId,omitempty"`
	Series    *seriesResource  `json:"series,omitempty"`
	Episode   *episodeResource `json:"episode,omitempty"`
	Movie     *movieResource   `json:"movie,omitempty"`
}

func (a *App) subject(i *item, r *request) subject {
	out := subject{owner: a.owner(i.title)}
	if !a.tv {
		if r.Bool("includeMovie", false) {
			out.Movie = a.renderMovie(i.title, embedded)
		}
		return out
	}
	out.EpisodeID = i.id
	if r.Bool("includeSeries", false) {
		out.Series = a.renderSeries(i.title, embedded)
	}
	if r.Bool("includeEpisode", false) {
		out.Episode = a.renderEpisode(i)
	}
	return out
}

type eventResource struct {
	subject
	SourceTitle string       `json:"sourceTitle"`
	Languages   []language   `json:"languages"`
	Quality     qualityModel `json:"quality"`
	formats
	QualityCutoffNotMet bool              `json:"qualityCutoffNotMet"`
	Date                time.Time         `json:"date"`
	DownloadID          string            `json:"downloadId,omitempty"`
	EventType           string            `json:"eventType"`
	Data                map[string]string `json:"data"`
	ID                  int               `json:"id"`
}

func (a *App) eventRenderer(r *request) func(*event) eventResource {
	return func(e *event) eventResource {
		return eventResource{
			a.subject(e.item, r), e.sourceTitle, e.languages, e.quality, a.formats(e.traits),
			a.belowCutoff(e.item.title, e.quality), e.date, e.downloadID, e.kind, e.data, e.id,
		}
	}
}

func (a *App) routeHistory() {
	a.Route("GET history", a.pageHistory)
	a.Route("GET history/since", func(r *request) reply {
		since := r.Time("date", time.Time{})
		return servarr.OK(a.listHistory(r, func(e *event) bool { return !e.date.Before(since) }))
	})
	a.Route("GET history/"+a.noun, func(r *request) reply {
		id, seasons := r.Int(a.noun+"Id", 0), r.Ints("seasonNumber")
		if a.tv {
			a.title(id)
		}
		rows := a.listHistory(r, func(e *event) bool { return e.item.title.id == id && (!a.tv || servarr.Allows(seasons, e.item.season)) })
		slices.Reverse(rows)

		// Sonarr embeds the episodes only when it is asked for a season, whatever includeEpisode says.
		if len(seasons) == 0 {
			for i := range rows {
				rows[i].Episode = nil
			}
		}
		return servarr.OK(rows)
	})
	a.Route("POST history/failed/{id}", func(r *request) reply {
		a.failFromHistory(servarr.Row(a.history, a.word("EpisodeHistory", "MovieHistory"), r.ID))
		return servarr.OK(object{})
	})

	a.Route("GET blocklist", a.pageBlocklist)
	a.Route("DELETE blocklist/{id}", func(r *request) reply {
		delete(a.blocklist, r.ID)
		return servarr.OK(nil)
	})
	a.Route("DELETE blocklist/bulk", func(r *request) reply {
		var body struct{ IDs []int }
		r.Decode(&body)
		for _, id := range body.IDs {
			delete(a.blocklist, id)
		}
		return servarr.OK(object{})
	})
}

// listHistory is oldest first.
func (a *App) listHistory(r *request, keep func(*event) bool) []eventResource {
	kind := r.Enum("eventType", a.eventKinds()...)
	rows := inOrder(a.history, func(e *event) bool { return (kind == "" || e.kind == kind) && keep(e) })
	slices.SortStableFunc(rows, func(x, y *event) int { return x.date.Compare(y.date) })
	return servarr.Map(rows, a.eventRenderer(r))
}

func (a *App) pageHistory(r *request) reply {
	kinds, numbers, titles, qualities := a.eventKinds(), r.Ints("eventType"), r.Ints(a.noun+"Ids"), r.Ints("quality")
	episodes, downloads := r.Ints("episodeId"), r.Strings("downloadId")
	rows := inOrder(a.history, func(e *event) bool {
		return servarr.Allows(numbers, slices.Index(kinds, e.kind)) && servarr.Allows(titles, e.item.title.id) &&
			servarr.Allows(downloads, e.downloadID) && servarr.Allows(qualities, e.quality.Quality.ID) &&
			(!a.tv || servarr.Allows(episodes, e.item.id))
	})
	return servarr.Paged(servarr.ReadPage(r), rows, a.eventRenderer(r),
		servarr.ByTime("date", func(e *event) time.Time { return e.date }),
		servarr.By(a.titleSortKey(), func(e *event) string { return sortTitle(e.item.title.name) }))
}

func (a *App) pageBlocklist(r *request) reply {
	titles, protocols := r.Ints(a.noun+"Ids"), r.Strings("protocols")
	rows := inOrder(a.blocklist, func(b *blocked) bool {
		return servarr.Allows(titles, b.items[0].title.id) && servarr.Allows(protocols, b.protocol)
	})
	render := func(b *blocked) object {
		t := b.items[0].title
		out := object{
			"id": b.id, a.noun + "Id": t.id, a.noun: a.renderTitle(t, embedded), "sourceTitle": b.sourceTitle, "date": b.date,
			"languages": b.languages, "quality": b.quality, "customFormats": a.formats(b.traits).CustomFormats,
			"protocol": b.protocol, "message": b.message,
		}
		if b.indexer != "" {
			out["indexer"] = b.indexer
		}
		if a.tv {
			out["episodeIds"] = itemIDs(b.items)
		}
		return out
	}
	return servarr.Paged(servarr.ReadPage(r), rows, render,
		servarr.ByTime("date", func(b *blocked) time.Time { return b.date }),
		servarr.By("sourceTitle", func(b *blocked) string { return b.sourceTitle }),
		servarr.By("indexer", func(b *blocked) string { return b.indexer }),
		servarr.By(a.titleSortKey(), func(b *blocked) string { return sortTitle(b.items[0].title.name) }))
}

func (a *App) grabsOf(downloadID string) []*event {
	return inOrder(a.history, func(e *event) bool { return e.kind == "grabbed" && e.downloadID == downloadID })
}

// failFromHistory is markFailed without the download at hand, so the rows say less of it.
func (a *App) failFromHistory(e *event) {
	a.markFailed(e, "Manually marked as failed", false)

	data := a.history[a.last.event].data // The rows share it.
	delete(data, "downloadClientName")
	if a.tv {
		delete(data, "size")
		delete(data, "releaseGroup")
	}
}

// markFailed fails the whole download that an event of any kind belongs to. Repeats add rows.
func (a *App) markFailed(e *event, message string, skipSearch bool) {
	var items []*item
	for _, grab := range slices.Backward(append([]*event{e}, a.grabsOf(e.downloadID)...)) {
		if !slices.Contains(items, grab.item) {
			items = append(items, grab.item)
		}
	}
	data := map[string]string{"message": message}
	for _, key := range []string{"downloadClient", "downloadClientName", "size"} {
		if value, ok := e.data[key]; ok {
			data[key] = value
		}
	}
	if indexer := e.data["indexer"]; !a.tv && indexer != "" {
		data["indexer"] = indexer
	}
	a.record("downloadFailed", items, e.sourceTitle, e.traits, e.downloadID, data)
	a.block(blocked{
		items: items, sourceTitle: e.sourceTitle, traits: e.traits, indexer: e.data["indexer"], message: message,
		protocol: servarr.Enum("protocol", e.data["protocol"], "unknown", "unknown", "usenet", "torrent"),
	})
	if d := a.downloadByID(e.downloadID); d != nil && d.state == "downloading" {
		d.failed = true
	}

	interactive := e.data["releaseSource"] == "InteractiveSearch"
	switch {
	case skipSearch || a.downloadConfig["autoRedownloadFailed"] != true:
	case interactive && a.downloadConfig["autoRedownloadFailedFromInteractiveSearch"] != true:
	case !a.tv:
		a.Push("MoviesSearch", "unspecified", movieSearchArgs{itemIDs(items)})
	case isPack(items):
		a.Push("SeasonSearch", "unspecified", seasonSearchArgs{e.item.title.id, e.item.season})
	default:
		a.Push("EpisodeSearch", "unspecified", episodeSearchArgs{itemIDs(items)})
	}
}
