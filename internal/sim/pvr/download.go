package pvr

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
	"bosun/internal/sim/servarr"
)

// stepsToDownload is how long a grabbed release takes to arrive.
const stepsToDownload = 3

// download is a release in a download client, or one that the app is holding back.
type download struct {
	release
	// downloadID is empty while the release is pending.
	downloadID string
	added      time.Time
	left       int64
	// shelf is a folder, with its slash, that keeps it apart from new downloads.
	shelf string
	// stepsLeft is 0 for a download that is not moving.
	stepsLeft int

	// source is how a pending release was found.
	source string
	// fileName, if set, is the name of its only file, whatever number of items that holds.
	fileName string
	// audio, if set, is what its files are tagged with, which outranks the release's name.
	audio []language

	// detail is the client's state where the app's status is coarser.
	detail string

	status, verdict, state string
	errorMessage           string
	messages               []statusMessage

	// filesWhenDone are its items' files as they were when it finished, which the queue goes on showing.
	filesWhenDone map[*item]*file

	// failed downloads leave at the next step, and hidden ones come back then.
	failed, hidden bool
}

type statusMessage struct {
	Title    string   `json:"title"`
	Messages []string `json:"messages"`
}

func (d *download) pending() bool { return d.downloadID == "" }

func (d *download) client() string {
	if d.Protocol == "usenet" {
		return usenetClient
	}
	return torrentClient
}

func (d *download) outputPath() string {
	return "/downloads/" + d.shelf + host.SecretFolder + "/" + d.Title
}

// reportedPath is what the client tells the app: for a torrent of one file, that file and not its folder.
func (a *App) reportedPath(d *download) string {
	if files := a.Disk().Under(d.outputPath()); d.Protocol == "torrent" && len(files) == 1 {
		return files[0]
	}
	return d.outputPath()
}

func (d *download) clientData() map[string]string {
	return map[string]string{"downloadClient": d.client(), "downloadClientName": d.client(), "size": fmt.Sprint(d.Size)}
}

// warn leaves a finished download waiting for a person.
func (d *download) warn(state, message string) {
	d.verdict, d.state, d.messages = "warning", state, []statusMessage{{d.Title, []string{message}}}
}

func (a *App) downloadByID(id string) *download {
	return rest.Find(a.downloads, func(d *download) bool { return id != "" && d.downloadID == id })
}

// track hands a release to its download client. A torrent that is there already stays as it is.
func (a *App) track(r *release) *download {
	id := r.InfoHash
	if r.Protocol == "usenet" {
		id = host.SecretUsenetID + strings.ToLower(servarr.Digest(a.noun + strconv.Itoa(next(&a.last.download)))[:8])
	}
	if d := a.downloadByID(id); d != nil {
		return d
	}
	d := &download{release: *r, downloadID: id, added: a.Now(), left: r.Size, stepsLeft: stepsToDownload, status: "downloading", verdict: "ok", state: "downloading"}
	if r.plight == Stalled {
		d.steer("warning")
	}
	a.downloads = append(a.downloads, d)
	a.handOver(d)
	return d
}

// hold queues a release without handing it to a client.
func (a *App) hold(r *release, status string, age time.Duration) {
	a.downloads = append(a.downloads, &download{release: *r, status: status, source: "Rss", left: r.Size, added: a.Now().Add(-age)})
}

func (a *App) grab(r *release, source string) *download {
	a.downloads = slices.DeleteFunc(a.downloads, func(d *download) bool { return d.pending() && overlap(d.items, r.items) })
	d := a.track(r)
	data := d.clientData()
	data["indexer"], data["releaseSource"], data["publishedDate"] = r.Indexer, source, r.PublishDate.Format(time.RFC3339)
	data["guid"], data["downloadUrl"], data["nzbInfoUrl"] = r.GUID, r.DownloadURL, r.InfoURL
	data["age"], data["protocol"] = strconv.Itoa(r.Age), "1"
	if r.Protocol == "torrent" {
		data["protocol"], data["torrentInfoHash"] = "2", r.InfoHash
	}
	a.record("grabbed", r.items, r.Title, r.traits, d.downloadID, data)
	return d
}

func (a *App) untrack(d *download) {
	a.downloads = slices.DeleteFunc(a.downloads, func(other *download) bool { return other == d })
}

func (a *App) removeWithData(d *download) {
	a.untrack(d)
	a.takeBack(d.downloadID)
	if d.status != "completed" {
		return
	}
	a.Disk().RemoveUnder(d.outputPath())
}

func (a *App) stepDownloads() bool {
	moved := a.refreshDownloads()
	for _, d := range a.downloads {
		if d.stepsLeft == 0 {
			continue
		}
		moved = true
		d.left -= d.left / int64(d.stepsLeft)
		if d.stepsLeft--; d.stepsLeft == 0 {
			a.complete(d)
		}
	}
	return moved
}

// refreshDownloads is the app's look at its clients: it drops what has failed, finds again what
// it was told to forget, and imports what is ready.
func (a *App) refreshDownloads() (moved bool) {
	for _, d := range slices.Clone(a.downloads) {
		switch {
		case d.failed:
			a.removeWithData(d)
		case d.hidden:
			d.hidden = false
		case d.state == "importPending" && d.verdict == "ok" && a.imports():
			a.importDownload(d)
		default:
			continue
		}
		moved = true
	}
	return moved
}

// payload lists the files of a download, one for each of its items.
func (a *App) payload(d *download) []string {
	if d.fileName != "" {
		return []string{d.outputPath() + "/" + d.fileName}
	}
	if len(d.items) < 2 {
		return []string{d.outputPath() + "/" + d.Title + ".mkv"}
	}

	season := fmt.Sprintf(".S%02d.", d.items[0].season)
	return servarr.Map(d.items, func(i *item) string {
		name := a.releaseName([]*item{i}, d.traits)
		if strings.Contains(d.Title, season) {
			name = strings.Replace(d.Title, season, "."+episodeCode([]*item{i})+".", 1)
		}
		return d.outputPath() + "/" + name + ".mkv"
	})
}

func (a *App) complete(d *download) {
	d.left, d.stepsLeft, d.status, d.state = 0, 0, "completed", "importPending"
	d.filesWhenDone = map[*item]*file{}
	for _, i := range d.items {
		d.filesWhenDone[i] = i.file
	}

	paths := a.payload(d)
	for _, path := range paths {
		a.Disk().Write(path, d.Size/int64(len(paths)))
	}
	if len(d.items) == 0 {
		a.blockAsUnmatched(d)
	} else if d.plight >= Executable {
		a.hinder(d, d.plight)
	}
}

func (a *App) blockAsUnmatched(d *download) {
	d.warn("importBlocked", a.word(
		"Series title mismatch; automatic import is not possible. Check the download troubleshooting entry on the wiki for common causes.",
		"Movie title mismatch, automatic import is not possible. Manual Import required."))
}

// contentOf is what a file of a download's payload turns out to be.
func (a *App) contentOf(d *download, n int) ([]*item, traits) {
	items := d.items[n : n+1]
	tr := d.traits

	if d.fileName != "" {
		items = a.parseItems(baseName(d.fileName), items[0].title)
		tr.quality = a.parseTraits(baseName(d.fileName), nil).quality
	}
	if d.audio != nil {
		tr.languages = d.audio
	}
	return items, tr
}

func (a *App) importDownload(d *download) {
	for n, path := range a.payload(d) {
		if _, exists := a.Disk().Size(path); !exists {
			d.warn("importPending", "No files found are eligible for import in "+d.outputPath())
			continue
		}
		items, tr := a.contentOf(d, n)
		if rejections := a.importRejections(path, items, tr.quality, d); len(rejections) > 0 {
			d.warn("importPending", rejections[0])
			continue
		}

		sceneName := baseName(path)
		if d.fileName != "" {
			sceneName = d.Title
		}
		a.importAs(sceneName, path, items, tr, d, "auto")
	}
	if d.verdict == "ok" {
		a.untrack(d)
	}
}

// orphanDownloads leaves a deleted title's downloads running, matched to nothing.
func (a *App) orphanDownloads(t *title) {
	for _, d := range slices.Clone(a.downloads) {
		if !overlap(d.items, t.items) {
			continue
		}
		d.items = nil
		if d.pending() {
			a.untrack(d)
		} else if d.status == "completed" {
			a.blockAsUnmatched(d)
		}
	}
}
