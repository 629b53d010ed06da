package scenario

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/testkit/scenario/standin"
)

// These read the apps and the disk without bosun.

// records holds the title's record, if it is in the library.
func (w *world) records() []value {
	w.t.Helper()
	return where(w.app.List(w.t, TitleRoute(w.app.Service)), w.pick("tmdbId", "tvdbId"), w.title.ID)
}

func (w *world) record() value {
	w.t.Helper()
	records := w.records()
	if len(records) != 1 {
		w.t.Fatalf("%s has %d records of %s, want 1", w.app.Service, len(records), w.title.Name)
	}
	return records[0]
}

func (w *world) ownerField() string { return w.pick("movieId", "seriesId") }

// selector is the query that picks the title.
func (w *world) selector() string { return w.ownerField() + "=" + w.record().Str("id") }

func (w *world) queue() []value {
	w.t.Helper()
	return w.app.List(w.t, "queue/details?"+w.selector())
}

// history returns the title's events of one type, or with "" all of them.
func (w *world) history(eventType string) []value {
	w.t.Helper()
	events := w.app.List(w.t, "history/"+TitleRoute(w.app.Service)+"?"+w.selector())
	if eventType == "" {
		return events
	}
	return where(events, "eventType", eventType)
}

func (w *world) grabbed() []string { return column(w.history("grabbed"), "sourceTitle") }

func (w *world) blocklisted() []string {
	return column(where(w.app.List(w.t, "blocklist?pageSize=100"), w.ownerField(), w.record().Str("id")), "sourceTitle")
}

func (w *world) fileRecords() []value {
	w.t.Helper()
	return w.app.List(w.t, w.pick("moviefile?", "episodefile?")+w.selector())
}

// torrent returns the release's row in qBittorrent, which is empty if it has none.
func (w *world) torrent(release standin.Release) value {
	w.t.Helper()
	rows := where(w.setup.Apps[QBittorrent].List(w.t, "torrents/info"), "name", release.Name())
	if len(rows) == 0 {
		return value{}
	}
	return rows[0]
}

func (w *world) hasTorrent(release standin.Release) bool { return w.torrent(release).Raw != nil }

func (w *world) onDisk(folder string) map[string]int64 { return w.backend.Files(w.app.Service, folder) }

// hasImported reports whether the app's files of the title are the release's, and its queue is done with it.
func (w *world) hasImported(release standin.Release) bool {
	w.t.Helper()
	files := where(w.fileRecords(), "size", release.FileSize())
	return int64(len(files)) == release.Size()/release.FileSize() && len(w.queue()) == 0
}

// wantFiles checks that the title's folder holds the files of these releases and nothing else, and that the app knows each.
func (w *world) wantFiles(releases ...standin.Release) {
	w.t.Helper()
	recorded := map[string]int64{}
	for _, file := range w.fileRecords() {
		recorded[file.Str("path")], _ = strconv.ParseInt(file.Str("size"), 10, 64)
	}

	onDisk := w.onDisk(w.record().Str("path"))
	if !maps.Equal(onDisk, recorded) {
		w.t.Errorf("the disk has %v, but the app has %v", onDisk, recorded)
	}

	var want []int64
	for _, release := range releases {
		want = append(want, slices.Repeat([]int64{release.FileSize()}, int(release.Size()/release.FileSize()))...)
	}
	slices.Sort(want)
	if !slices.Equal(slices.Sorted(maps.Values(onDisk)), want) {
		w.t.Errorf("the disk has %v, want files of the sizes %v", onDisk, want)
	}
}

// wantInRoot checks that the title's folder is in that root folder.
func (w *world) wantInRoot(root string) {
	w.t.Helper()
	if path := w.record().Str("path"); !strings.HasPrefix(path, root+"/") {
		w.t.Errorf("the title is at %s, want it in %s", path, root)
	}
}

func (w *world) roots() []string { return w.setup.Roots[w.app.Service] }
