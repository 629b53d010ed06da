// Package lidarr simulates Lidarr 2, with invented music.
//
// The library has "The Harbour Lights", with "Low Tide" on disk below its
// cutoff, "Signal Fires" missing, "Undertow" stuck in the queue and "Demos"
// unmonitored, and the unmonitored "Über/Unter". Lookups also find "Paper
// Kites & Co" with three albums, and two bands named "Meridian", each with a
// "First Light". A search grabs, and two steps later the album is on disk.
package lidarr

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/servarr"
)

// Key is the API key.
const Key = host.SecretPassword + "-lidarr"

const (
	root      = "/" + host.SecretFolder + "/music"
	tracks    = 10
	albumSize = 300_000_000
)

type (
	request = servarr.Request
	reply   = servarr.Reply
	object  = servarr.Object
)

// App is a simulated Lidarr.
type App struct {
	*servarr.App
	// artists is the metadata service. Those with an id are in the library.
	artists []*artist
	queue   []*download
	lastID  int
}

type download struct {
	id    int
	album *Album
	left  int64
	stuck bool
}

// MBID is the MusicBrainz id of the nth artist, or with album above zero of one of its albums.
func MBID(n, album int) string { return fmt.Sprintf("%08x-0000-4000-8000-%012x", n, album) }

// New returns the seeded app.
func New(config host.Config) *App {
	a := &App{App: servarr.New(servarr.Identity{Name: "Lidarr", Version: "2.14.5.4824", APIVersion: "v1", Key: Key, Workers: 3, CommandResults: true}, config)}
	a.seed()
	a.ServeList("rootfolder", func() []object {
		return []object{{
			"id": 1, "name": "Music", "path": root, "accessible": true, "freeSpace": int64(800_000_000_000),
			"defaultQualityProfileId": 2, "defaultMetadataProfileId": 1, "defaultTags": []int{},
		}}
	})
	a.ServeList("qualityprofile", func() []object { return []object{{"id": 1, "name": "Any"}, {"id": 2, "name": "Lossless"}} })
	a.ServeList("metadataprofile", func() []object { return []object{{"id": 1, "name": "Standard"}, {"id": 2, "name": "None"}} })
	a.Route("GET diskspace", func(*request) reply {
		return servarr.OK([]object{{"path": root, "label": "", "freeSpace": int64(800_000_000_000), "totalSpace": int64(2_000_000_000_000)}})
	})
	a.Route("GET health", func(*request) reply {
		return servarr.OK([]object{a.Health("UpdateCheck", "warning", "New update is available")})
	})
	a.Route("GET queue", a.listQueue)
	a.routeLibrary()
	type albumSearch struct {
		AlbumIDs []int `json:"albumIds"`
	}
	servarr.Define(a.App, "AlbumSearch", albumSearch{}, func(args albumSearch) string {
		return a.grab(func(b *Album) bool { return slices.Contains(args.AlbumIDs, b.id) })
	})
	// Without an artist it searches for everything.
	servarr.Define(a.App, "MissingAlbumSearch", artistCommand{}, func(args artistCommand) string {
		return a.grab(func(b *Album) bool { return a.isMissing(b) && (args.ArtistID == 0 || b.artist.id == args.ArtistID) })
	})
	a.OnStep(a.step)
	return a
}

type artistCommand struct {
	ArtistID int `json:"artistId,omitempty"`
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string { return []string{"LIDARR_URL=" + a.URL, "LIDARR_API_KEY=" + Key} }

func (a *App) nextID() int {
	a.lastID++
	return a.lastID
}

func (a *App) seed() {
	offer := func(name, about string, titles ...string) *artist {
		r := &artist{mbid: MBID(len(a.artists)+1, 0), name: name, about: about}
		for i, title := range titles {
			r.albums = append(r.albums, &Album{artist: r, mbid: MBID(len(a.artists)+1, i+1), title: title, released: time.Date(2010+3*i, 4, 2, 0, 0, 0, 0, time.UTC)})
		}
		a.artists = append(a.artists, r)
		return r
	}
	for _, r := range []*artist{offer("The Harbour Lights", "", "Low Tide", "Signal Fires", "Undertow", "Demos"), offer("Über/Unter", "", "Nachtfähre")} {
		r.id, r.quality, r.metadata = a.nextID(), 2, 1
		for _, b := range r.albums {
			b.id, b.Monitored = a.nextID(), b.title != "Demos"
		}
	}
	lights := a.artists[0]
	lights.monitored, lights.albums[0].OnDisk, lights.albums[0].lossy = true, true, true
	a.queue = []*download{{id: a.nextID(), album: lights.albums[2], stuck: true}}
	offer("Paper Kites & Co", "", "String Theory", "Updraft", "Tailwind")
	offer("Meridian", "Danish metal band", "First Light")
	offer("Meridian", "folk duo", "First Light")
}

func (a *App) grab(selects func(*Album) bool) string {
	before := len(a.queue)
	for _, b := range a.albums() {
		if b.id > 0 && selects(b) && (!b.OnDisk || b.lossy) && !slices.ContainsFunc(a.queue, func(d *download) bool { return d.album == b }) {
			a.queue = append(a.queue, &download{id: a.nextID(), album: b, left: albumSize})
		}
	}
	return fmt.Sprintf("Album search completed. %d reports downloaded.", len(a.queue)-before)
}

func (a *App) step() (moved bool) {
	a.queue = slices.DeleteFunc(a.queue, func(d *download) bool {
		if d.stuck {
			return false
		}
		moved = true
		if d.left -= albumSize / 2; d.left < 0 {
			d.album.OnDisk, d.album.lossy = true, false
		}
		return d.left < 0
	})
	for _, r := range a.artists {
		if r.refreshing {
			a.refresh(r)
			moved = true
		}
	}
	return moved
}

func (a *App) listQueue(r *request) reply {
	return servarr.Paged(servarr.ReadPage(r), slices.Clone(a.queue), func(d *download) object {
		b := d.album
		name := strings.ReplaceAll(b.artist.name+"-"+b.title, " ", ".") + "-FLAC"
		o := object{
			"id": d.id, "artistId": b.artist.id, "albumId": b.id, "title": name, "size": albumSize, "sizeleft": d.left, "timeleft": "00:05:00",
			"quality": object{"quality": object{"id": 6, "name": "FLAC"}}, "protocol": "torrent", "downloadClient": "qBittorrent",
			"status": "downloading", "trackedDownloadStatus": "ok", "trackedDownloadState": "downloading",
			"downloadId": fmt.Sprintf("%s%032X", host.SecretTorrentID, d.id), "outputPath": "/" + host.SecretFolder + "/downloads/" + name,
		}
		if d.stuck {
			o["status"], o["trackedDownloadStatus"], o["trackedDownloadState"], o["timeleft"] = "completed", "warning", "importFailed", "00:00:00"
			reasons := []string{"Has missing tracks", fmt.Sprint("Couldn't find similar album for [", o["outputPath"], "]")}
			o["statusMessages"] = []object{{"title": "01.flac", "messages": reasons}, {"title": "02.flac", "messages": reasons}}
		}
		if r.Bool("includeArtist", false) {
			o["artist"] = renderArtist(b.artist)
		}
		if r.Bool("includeAlbum", false) {
			o["album"] = renderAlbum(b)
		}
		return o
	}, servarr.By("timeleft", func(d *download) int64 { return d.left }))
}
