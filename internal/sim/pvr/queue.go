package pvr

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"time"

	"bosun/internal/sim/servarr"
)

// queueRow is one item of a download, so a season pack has a row for each episode. An unmatched
// download has one row and no item.
type queueRow struct {
	*download
	id   int
	item *item
}

func hash31(text string) int { return int(crc32.ChecksumIEEE([]byte(text)) & math.MaxInt32) }

func (a *App) queueRows() (rows []queueRow) {
	for _, d := range a.downloads {
		if d.hidden || d.status == "completed" && !a.imports() || a.outages.clientsDown && !d.pending() {
			continue
		}
		key := d.downloadID + d.GUID
		if len(d.items) == 0 {
			rows = append(rows, queueRow{d, hash31(key), nil})
		}
		for _, i := range d.items {
			rows = append(rows, queueRow{d, hash31(fmt.Sprint(key, "-", i.id)), i})
		}
	}
	return rows
}

func (a *App) queued(id int) *download {
	for _, row := range a.queueRows() {
		if row.id == id {
			return row.download
		}
	}
	panic(servarr.NotFound())
}

func (r queueRow) titleID() int {
	if r.item == nil {
		return 0
	}
	return r.item.title.id
}

// fileID is the item's file as the queue shows it, or 0.
func (r queueRow) fileID() int {
	shown, done := r.filesWhenDone[r.item]
	if !done && r.item != nil {
		shown = r.item.file
	}

	if shown == nil {
		return 0
	}
	return shown.id
}

func (d *download) progress() float64 {
	if d.Size == 0 {
		return 0
	}
	return 1 - float64(d.left)/float64(d.Size)
}

// timeLeft is negative when nobody can tell.
func (d *download) timeLeft() time.Duration {
	switch {
	case d.status == "delay":
		return 95 * time.Minute
	case d.stepsLeft > 0 || d.status == "completed":
		return time.Duration(d.stepsLeft) * 20 * time.Second
	}
	return -1
}

type queueResource struct {
	subject
	SeasonNumber *int         `json:"seasonNumber,omitempty"`
	Languages    []language   `json:"languages"`
	Quality      qualityModel `json:"quality"`
	formats
	Size                    int64           `json:"size"`
	Title                   string          `json:"title"`
	EstimatedCompletionTime time.Time       `json:"estimatedCompletionTime,omitzero"`
	Added                   time.Time       `json:"added,omitzero"`
	Status                  string          `json:"status"`
	TrackedDownloadStatus   string          `json:"trackedDownloadStatus,omitempty"`
	TrackedDownloadState    string          `json:"trackedDownloadState,omitempty"`
	StatusMessages          []statusMessage `json:"statusMessages,omitzero"`
	ErrorMessage            string          `json:"errorMessage,omitempty"`
	DownloadID              string          `json:"downloadId,omitempty"`
	Protocol                string          `json:"protocol"`
	DownloadClient          string          `json:"downloadClient,omitempty"`
	HasPostImportCategory   bool            `json:"downloadClientHasPostImportCategory"`
	Indexer                 string          `json:"indexer,omitempty"`
	OutputPath              string          `json:"outputPath,omitempty"`
	EpisodeHasFile          *bool           `json:"episodeHasFile,omitempty"`
	Sizeleft                int64           `json:"sizeleft"`
	Timeleft                string          `json:"timeleft,omitempty"`
	ID                      int             `json:"id"`
}

func (a *App) queueRenderer(r *request) func(queueRow) queueResource {
	return func(row queueRow) queueResource {
		out := queueResource{
			ID: row.id, Languages: row.languages, Quality: row.quality, formats: a.formats(row.traits), Size: row.Size, Sizeleft: row.left,
			Title: row.Title, Status: row.status, TrackedDownloadStatus: row.verdict, TrackedDownloadState: row.state,
			ErrorMessage: a.Translate(row.errorMessage), DownloadID: row.downloadID, Protocol: row.Protocol,
		}
		if row.item != nil {
			out.subject, out.Indexer, out.Added = a.subject(row.item, r), row.Indexer, row.added
		}
		if a.tv {
			fileID := row.fileID()
			out.EpisodeHasFile = new(fileID != 0)
			if out.Episode != nil {
				out.Episode.HasFile = fileID != 0
				out.Episode.EpisodeFileID = fileID
			}
			if row.item != nil {
				out.SeasonNumber = &row.item.season
			}
		}
		if !row.pending() {
			out.DownloadClient = row.client()
			out.HasPostImportCategory = row.client() == torrentClient && a.importCategory != ""
			out.StatusMessages = append([]statusMessage{}, row.messages...)
		}
		if row.status == "completed" {
			out.OutputPath = a.reportedPath(row.download)
		}
		if left := row.timeLeft(); left >= 0 {
			out.Timeleft, out.EstimatedCompletionTime = servarr.TimeSpan(left), a.Now().Add(left)
		}
		return out
	}
}

func (a *App) routeQueue() {
	a.Route("GET queue", a.pageQueue)
	a.Route("GET queue/details", func(r *request) reply {
		titles, episodes := r.Ints(a.noun+"Id"), r.Ints("episodeIds")
		return servarr.OK(servarr.Map(servarr.Filter(a.queueRows(), func(row queueRow) bool {
			if a.tv && len(titles) == 0 && len(episodes) > 0 {
				return row.item != nil && slices.Contains(episodes, row.item.id)
			}
			return len(titles) == 0 || row.item != nil && row.titleID() == titles[0]
		}), a.queueRenderer(r)))
	})
	a.Route("GET queue/status", func(*request) reply {
		rows := a.queueRows()
		known := servarr.Filter(rows, func(row queueRow) bool { return row.item != nil })
		unknown := servarr.Filter(rows, func(row queueRow) bool { return row.item == nil })
		has := func(rows []queueRow, verdict string) bool {
			return slices.ContainsFunc(rows, func(row queueRow) bool { return row.verdict == verdict })
		}
		return servarr.OK(object{
			"totalCount": len(rows), "count": len(known), "unknownCount": len(unknown),
			"errors": has(known, "error"), "warnings": has(known, "warning"),
			"unknownErrors": has(unknown, "error"), "unknownWarnings": has(unknown, "warning"),
		})
	})
	a.Route("DELETE queue/{id}", func(r *request) reply {
		a.dequeue(a.queued(r.ID), r)
		return servarr.OK(nil)
	})
	a.Route("DELETE queue/bulk", func(r *request) reply {
		var body struct{ IDs []int }
		r.Decode(&body)
		for _, d := range servarr.Map(body.IDs, a.queued) {
			if slices.Contains(a.downloads, d) {
				a.dequeue(d, r)
			}
		}
		return servarr.OK(object{})
	})
	a.Route("POST queue/grab/{id}", func(r *request) reply {
		d := a.queued(r.ID)
		if !d.pending() {
			panic(servarr.NotFound())
		}
		a.grab(&d.release, d.source)
		return servarr.OK(object{})
	})
}

func (a *App) pageQueue(r *request) reply {
	unknown, titles := r.Bool("includeUnknown"+a.model+"Items", false), r.Ints(a.noun+"Ids")
	protocols, statuses, qualities := r.Strings("protocol"), r.Strings("status"), r.Ints("quality")
	rows := servarr.Filter(a.queueRows(), func(row queueRow) bool {
		return (unknown || row.item != nil) && servarr.Allows(titles, row.titleID()) && servarr.Allows(protocols, row.Protocol) &&
			servarr.Allows(statuses, row.status) && servarr.Allows(qualities, row.quality.Quality.ID)
	})
	page := servarr.ReadPage(r)
	// A page past the end becomes the last full one.
	if page.PageSize > 0 && (page.Page-1)*page.PageSize >= len(rows) {
		page.Page = max(len(rows)/page.PageSize, 1)
	}

	// In either direction, the furthest along come first among rows that sort alike.
	slices.SortStableFunc(rows, func(x, y queueRow) int { return cmp.Compare(y.progress(), x.progress()) })
	if page.SortDirection == "descending" {
		slices.Reverse(rows)
	}
	return servarr.Paged(page, rows, a.queueRenderer(r),
		// Unsigned, an unknown time sorts last.
		servarr.By("timeleft", func(row queueRow) uint64 { return uint64(row.timeLeft()) }),
		servarr.ByTime("added", func(row queueRow) time.Time { return row.added }),
		servarr.By("title", func(row queueRow) string { return row.Title }),
		servarr.By("status", func(row queueRow) string { return row.status }),
		servarr.By("size", func(row queueRow) int64 { return row.Size }),
		servarr.By("protocol", func(row queueRow) string { return row.Protocol }),
		servarr.By("indexer", func(row queueRow) string { return row.Indexer }),
		servarr.By("quality", func(row queueRow) int { return a.weight(row.quality.Quality.ID) }))
}

func (a *App) dequeue(d *download, r *request) {
	remove, blocklist := r.Bool("removeFromClient", true), r.Bool("blocklist", false)
	skipSearch, changeCategory := r.Bool("skipRedownload", false), r.Bool("changeCategory", false)
	if d.pending() {
		if blocklist {
			a.block(blocked{items: d.items, sourceTitle: d.Title, traits: d.traits, protocol: d.Protocol, indexer: d.Indexer, message: "Pending release manually blocklisted"})
		}
		a.downloads = slices.DeleteFunc(a.downloads, func(other *download) bool { return other.pending() && overlap(other.items, d.items) })
		return
	}

	switch {
	case remove:
		a.removeWithData(d)
	case changeCategory && d.client() == usenetClient:
		panic(servarr.Crash("%s does not support marking items as imported", usenetClient))
	case changeCategory && a.importCategory == "":
		d.hidden = true
	case changeCategory:
		a.untrack(d)
	case len(d.items) == 0:
		// With nothing to write in the history, the app finds the download again.
		d.hidden = true
	case !blocklist:
		a.ignore(d)
	}
	if grabs := a.grabsOf(d.downloadID); blocklist && len(grabs) > 0 {
		a.markFailed(grabs[0], "Manually marked as failed", skipSearch)
		a.untrack(d)
		// The clients are set to remove failed downloads whatever removeFromClient says, but a
		// torrent that has yet to finish seeding is spared.
		if d.client() == usenetClient {
			a.removeWithData(d)
		}
	}
}

func (a *App) ignore(d *download) {
	data := d.clientData()
	data["message"] = "Manually ignored"
	a.record("downloadIgnored", d.items, d.Title, d.traits, d.downloadID, data)
	a.untrack(d)
}
