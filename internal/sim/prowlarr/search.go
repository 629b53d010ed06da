package prowlarr

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"bosun/internal/sim/rest"
	"bosun/internal/sim/servarr"
)

// The indexerIds that stand for a whole protocol.
const (
	allUsenet   = -1
	allTorrents = -2
)

type release struct {
	servarr.Listing
	SortTitle    string   `json:"sortTitle"`
	Files        int      `json:"files"`
	Grabs        int      `json:"grabs"`
	ImdbID       int      `json:"imdbId"`
	TmdbID       int      `json:"tmdbId"`
	TvdbID       int      `json:"tvdbId"`
	TvMazeID     int      `json:"tvMazeId"`
	IndexerFlags []string `json:"indexerFlags"`
	Categories   []object `json:"categories"`
	FileName     string   `json:"fileName"`
}

func (a *App) routeSearch() {
	a.Route("GET search", a.search)
	a.Route("POST search", func(r *request) reply {
		var in struct {
			GUID      string
			IndexerID int
		}
		r.Decode(&in)
		grabbed := a.CachedRelease(in.IndexerID, in.GUID).(release).Listing
		a.recordGrab(grabbed, a.Now())
		if a.tracker != nil {
			a.tracker.grabs = append(a.tracker.grabs, grabbed)
		}
		return servarr.OK(object{"guid": in.GUID, "indexerId": in.IndexerID, "size": 0, "age": 0, "protocol": "unknown", "publishDate": time.Time{}})
	})
}

func (a *App) search(r *request) reply {
	ids, limit := r.Ints("indexerIds"), r.Int("limit", 100)
	asked := servarr.Filter(a.indexers, func(ix indexer) bool {
		wholeProtocol := allTorrents
		if ix.Protocol == "usenet" {
			wholeProtocol = allUsenet
		}
		return ix.enabled && !a.backedOff(ix) && (servarr.Allows(ids, ix.ID) || slices.Contains(ids, wholeProtocol))
	})
	if len(ids) > 0 && len(asked) == 0 {
		panic(servarr.Exception(http.StatusBadRequest, "Search failed due to all selected indexers being unavailable"))
	}
	found := []release{}
	for _, ix := range asked {
		if a.atQueryLimit(ix) {
			continue
		}

		// The limit applies to each indexer, not to the whole.
		rows := rest.Window(a.listings(ix, r.String("query")), 0, limit)
		for _, row := range rows {
			a.CacheRelease(ix.ID, row.GUID, row)
		}
		a.recordQuery(ix, "indexerQuery", r.String("query"), len(rows), a.Now())
		found = append(found, rows...)
	}
	return servarr.OK(found)
}

// listings invents twelve releases for any query but one with the word "nothing".
func (a *App) listings(ix indexer, query string) (rows []release) {
	if a.tracker != nil && !a.tracker.ask() {
		return nil
	}

	words := strings.Fields(query)
	if a.stock != nil {
		return servarr.Filter(a.stock, func(r release) bool { return strings.HasPrefix(r.Title, strings.Join(words, ".")) })
	}
	if slices.Contains(words, "nothing") {
		return nil
	}
	if len(words) == 0 {
		words = []string{"Open", "Movie", "Sampler"}
	}
	for f, format := range []string{"2160p.BluRay", "1080p.BluRay", "1080p.WEB-DL", "720p.HDTV"} {
		for g, group := range []string{"LANTERN", "HARBOUR", "REEL"} {
			n := f*3 + g
			title := fmt.Sprintf("%s.%s.x264-%s", strings.Join(words, "."), format, group)
			row := release{
				Listing:   ix.List(title, int64(13-n)<<30, a.Now(), time.Duration(n*31+ix.ID*7)*time.Hour, 120/(n+1)),
				SortTitle: strings.ToLower(strings.ReplaceAll(title, ".", " ")), Files: 1 + g, Grabs: 400 / (n + 1),
				IndexerFlags: []string{}, Categories: []object{category(2040, "Movies/HD")}, FileName: title + ".nzb",
			}
			if ix.Protocol == "torrent" {
				row.FileName, row.MagnetURL = title+".torrent", row.DownloadURL
				if g == 0 {
					row.IndexerFlags = []string{"freeleech"}
				}
			}
			rows = append(rows, row)
		}
	}
	return rows
}
