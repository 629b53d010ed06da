package ops_test

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/sim"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/pvr"
)

// titleRoute is one way to make a film lose its files or its record.
type titleRoute struct {
	name string
	call func(world, film) call
	// picks is set for the tool that chooses by itself, and so lets no yes override a firm protection.
	picks bool
}

var titleRoutes = []titleRoute{
	{name: "media_reclaim", picks: true, call: func(w world, f film) call { return w.reclaiming(f) }},
	{name: "delete_media", call: func(w world, f film) call { return w.deleting(f) }},
	{name: "delete_file", call: world.deletingFile},
	{name: "delete_media without files", call: func(w world, f film) call {
		c := w.deleting(f)
		c.args["deleteFiles"] = false
		return c
	}},
	{name: "arr_import_execute over its file", call: world.replacing},
	{name: "downloads_change on a torrent in its folder", call: world.erasingInPlace},
}

func (w world) replacing(f film) call {
	id := w.Sim.SnagMovie(pvr.Snag{Plight: pvr.MatchedByID}, f.id)
	download, _ := w.Sim.QBittorrent.Item(id)
	scan := w.Call("arr_import_inspect", args{"source": "queue_item", "queue": w.queued(download.Name)})
	return call{"arr_import_execute", args{"candidates": scan.Str("applications.0.data.candidates.0.reference"), "importMode": "copy"}}
}

func (w world) erasingInPlace(f film) call {
	file, _ := lists.Find(w.Sim.Radarr.DiskFiles(), func(name string) bool { return strings.Contains(name, "/movies/"+f.name) })
	w.Sim.QBittorrent.Add(downloader.Item{Name: "In.Place", SavePath: path.Dir(file), ContentPath: file, Size: 1e9})
	return w.removingTransfer("In.Place")
}

func (w world) queued(name string) string {
	queue := w.Call("arr_activity_query", args{"view": "queue", "instance": "radarr", "pageSize": 100})
	return queue.Row(items, "title", name).Str("reference")
}

func (w world) removingTransfer(name string) call {
	listed := w.Call("downloads_query", args{"view": "list", "instance": "qbittorrent", "search": name})
	return call{"downloads_change", args{"intent": "remove", "downloads": listed.Str("downloads.0.reference"), "deleteData": true}}
}

// titleProtections are those that need a person's word on every route.
var titleProtections = []struct {
	name  string
	begin func(world, film)
	words string
}{
	{name: "stream", words: "is watching", begin: func(w world, f film) {
		if !w.Sim.StreamTitle(w.Sim.Films(), f.id) {
			w.T.Fatal("no server has the film")
		}
	}},
	{name: "keep tag", words: "tagged keep", begin: func(w world, f film) { w.Sim.Films().Tag(f.id, "keep") }},
	{name: "unreadable streams", words: "whether anyone is watching it now is unknown", begin: func(w world, _ film) {
		w.Sim.Plex.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
			if strings.HasSuffix(r.URL.Path, "/status/sessions") {
				http.Error(out, "no", http.StatusBadRequest)
				return
			}
			next.ServeHTTP(out, r)
		})
	}},
}

// destructions counts what bosun has sent that could destroy something.
func (w world) destructions() int {
	erased := len(w.Sim.QBittorrent.State().Erased)
	return erased + len(lists.Where(w.Sim.Radarr.Writes(), func(x sim.Exchange) bool { return !strings.HasSuffix(x.Path, "/manualimport") }))
}

func TestEveryRouteToATitlesFilesHasTheSameProtections(t *testing.T) {
	for _, route := range titleRoutes {
		t.Run(route.name+"/unprotected", func(t *testing.T) {
			t.Parallel()
			w := startAs(t, gate.Unrestricted)

			w.ended(w.apply(route.call(w, cinder)), gate.StatusSuccess)
			w.same("destructions", w.destructions(), 1)
		})

		for _, protection := range titleProtections {
			t.Run(route.name+"/"+protection.name+"/nobody is asked", func(t *testing.T) {
				t.Parallel()
				w := startAs(t, gate.Unrestricted)
				change := route.call(w, cinder)
				protection.begin(w, cinder)

				w.ended(w.apply(change), gate.StatusError, protection.words)
				w.same("destructions", w.destructions(), 0)
			})

			t.Run(route.name+"/"+protection.name+"/a person says yes", func(t *testing.T) {
				t.Parallel()
				w := start(t)
				change := route.call(w, cinder)
				protection.begin(w, cinder)

				result := w.apply(change)
				if route.picks {
					w.ended(result, gate.StatusError, protection.words)
					w.same("destructions", w.destructions(), 0)
					return
				}
				w.says(result.Question, protection.words)
				w.ended(result, gate.StatusSuccess)
				w.same("destructions", w.destructions(), 1)
			})

			t.Run(route.name+"/"+protection.name+"/it comes after the yes", func(t *testing.T) {
				t.Parallel()
				w := start(t)
				change := route.call(w, cinder)
				w.Meanwhile(w.Sim.Radarr.Server, func() { protection.begin(w, cinder) })

				w.ended(w.apply(change), gate.StatusError, protection.words)
				w.same("destructions", w.destructions(), 0)
			})
		}
	}
}

// downloadRoutes are the ways to erase a download of the missing film 4.
var downloadRoutes = []struct {
	name string
	call func(w world, download string) call
}{
	{name: "downloads_change", call: world.removingTransfer},
	{name: "media_triage", call: func(world, string) call { return call{"media_triage", args{}} }},
	{name: "remove_from_client_and_delete_data", call: func(w world, download string) call {
		return call{"arr_queue_resolve", args{"intent": "remove_from_client_and_delete_data", "items": w.queued(download)}}
	}},
	{name: "blocklist_and_remove", call: func(w world, download string) call {
		return call{"arr_queue_resolve", args{"intent": "blocklist_and_remove", "items": w.queued(download), "replacementSearch": "suppress"}}
	}},
	{name: "mark_history_failed", call: func(w world, download string) call {
		history := w.Call("arr_activity_query", args{"view": "history", "media": w.title("movies", "Living Dead").Str("reference")})
		return call{"arr_activity_change", args{"intent": "mark_history_failed", "records": history.Row(items, "title", download).Str("reference")}}
	}},
}

// snagMalware leaves Radarr with one download: a private torrent that triage would erase whatever it owes.
func (w world) snagMalware() downloader.Item {
	w.Sim.ClearQueues()
	id := w.Sim.SnagMovie(pvr.Snag{Plight: pvr.Executable, Private: true}, 4)
	download, _ := w.Sim.QBittorrent.Item(id)
	return download
}

func (w world) crossSeed(download downloader.Item) {
	w.Sim.QBittorrent.Add(downloader.Item{Name: "Cross.Seed", SavePath: download.SavePath, ContentPath: download.ContentPath, Size: download.Size, Private: true})
}

func TestEveryRouteToADownloadsFilesHasTheSameProtections(t *testing.T) {
	for _, route := range downloadRoutes {
		t.Run(route.name+"/the question", func(t *testing.T) {
			t.Parallel()
			w := start(t)
			download := w.snagMalware()
			change := route.call(w, download.Name)
			w.crossSeed(download)

			result := w.apply(change)
			w.says(result.Question, "It is private: its tracker may count this as a hit and run.", `may lose them and stop seeding: "Cross.Seed" in qbittorrent (private)`)
			w.ended(result, gate.StatusSuccess)
		})

		t.Run(route.name+"/a sharer comes after the yes", func(t *testing.T) {
			t.Parallel()
			w := start(t)
			download := w.snagMalware()
			change := route.call(w, download.Name)
			w.Meanwhile(w.Sim.QBittorrent.Server, func() { w.crossSeed(download) })

			w.ended(w.apply(change), gate.StatusError, "Cross.Seed", "has come to use its files")
			w.same("destructions", w.destructions(), 0)
		})
	}
}

// TestTheRoutesCoverTheCatalog fails when a destructive operation is added to these tools without a thought for the tables above.
func TestTheRoutesCoverTheCatalog(t *testing.T) {
	routed := []string{
		"media_reclaim", "media_triage", "arr_import_execute", "downloads_change remove", "arr_activity_change mark_history_failed",
		"arr_library_change delete_media", "arr_library_change delete_file",
		"arr_queue_resolve remove_from_client_and_delete_data", "arr_queue_resolve blocklist_and_remove",
	}
	eraseNothing := []string{"downloads_change add_magnet", "arr_queue_resolve blocklist_pending", "arr_library_change rename", "arr_library_change move_media"}

	w := start(t)
	var destructive []string
	for _, tool := range w.Core.Catalog.Offer(w.Caller) {
		if !slices.Contains([]gate.Group{"media", "arr", "releases", "downloads"}, tool.Group) {
			continue
		}
		for _, operation := range tool.Operations {
			if operation.Risk == gate.Destructive {
				destructive = append(destructive, strings.TrimSpace(tool.Name+" "+operation.Name))
			}
		}
	}

	w.same("destructive operations", slices.Sorted(slices.Values(destructive)), slices.Sorted(slices.Values(slices.Concat(routed, eraseNothing))))
}

func TestMovingAndRenamingDoNotCutAStreamUnasked(t *testing.T) {
	general := film{id: 3, name: "The General"}
	for _, intent := range []string{"rename", "move_media"} {
		t.Run(intent, func(t *testing.T) {
			w := startAs(t, gate.Unrestricted)
			change := call{"arr_library_change", args{"intent": intent, "media": w.reference(general)}}
			if intent == "move_media" {
				change.args["rootFolder"] = w.setting("root_folders", "/archive")
			}
			w.Sim.StreamTitle(w.Sim.Films(), general.id)

			w.ended(w.apply(change), gate.StatusError, "is watching")
			w.same("destructions", w.destructions(), 0)
		})
	}
}

func TestMovingFilesFromUnderATorrentNamesIt(t *testing.T) {
	t.Run("move_media", func(t *testing.T) {
		w := start(t)
		w.erasingInPlace(cinder)

		moving := call{"arr_library_change", args{"intent": "move_media", "media": w.reference(cinder), "rootFolder": w.setting("root_folders", "/media/movies")}}
		w.says(w.apply(moving).Question, `"In.Place" in qbittorrent`)
	})

	t.Run("arr_import_execute", func(t *testing.T) {
		w := start(t)
		download, _ := w.Sim.QBittorrent.Item(w.Sim.SnagMovie(pvr.Snag{Plight: pvr.MatchedByID, Private: true}, 4))
		w.crossSeed(download)
		scan := w.Call("arr_import_inspect", args{"source": "queue_item", "queue": w.queued(download.Name)})

		importing := call{"arr_import_execute", args{"candidates": scan.Str("applications.0.data.candidates.0.reference"), "importMode": "move"}}
		w.says(w.apply(importing).Question, "hit and run", `"Cross.Seed" in qbittorrent (private)`)
	})
}
