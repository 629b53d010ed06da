package mediatools_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"bosun/internal/lists"
	"bosun/internal/sim"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

const (
	accentedFilm  = "L'Été des méduses"
	accentedLabel = accentedFilm + " (2016)"
)

// accentedFile returns the film's file as Radarr has it on record, and as macOS would name it in that folder.
func accentedFile(b *bosuntest.Bosun) (recorded, decomposed string) {
	recorded, _ = lists.Find(b.Sim.Radarr.DiskFiles(), func(file string) bool { return strings.Contains(file, accentedLabel+"/") })
	decomposed = path.Join(path.Dir(recorded), norm.NFD.String(path.Base(recorded)))
	if recorded == decomposed {
		b.T.Fatalf("%q has one spelling", recorded)
	}
	return recorded, decomposed
}

// startUnseeded starts a stack in which the film's own torrent has made way for another.
func startUnseeded(t *testing.T) *bosuntest.Bosun {
	b := reclaimStart(t, bosuntest.Options{})
	own := reclaimTorrent(t, b, func(i downloader.Item) bool { return strings.Contains(i.Name, "meduses") })
	b.Sim.QBittorrent.Update(own, func(i *downloader.Item) {
		i.ID = strings.Repeat("a", 40)
		i.Name = "Other"
		i.ContentPath = "/downloads/Other"
		i.Size = 1
	})
	return b
}

func renameOnDisk(app *sim.App, from, to string) {
	app.Locked(func() { app.Disk().Move(from, to) })
}

func decomposeOnServer(server *shelf.Shelf) {
	server.Locked(func(w *shelf.World) {
		film := w.Named(accentedFilm)
		film.Path = norm.NFD.String(film.Path)
	})
}

func TestDiagnoseKnowsAFileThatIsStoredDecomposed(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	recorded, decomposed := accentedFile(b)
	decomposeOnServer(b.Sim.Plex.Shelf)
	decomposeOnServer(b.Sim.Jellyfin.Shelf)
	renameOnDisk(b.Sim.Radarr, recorded, decomposed)

	says(t, diagnoseExpect(b, diagnoseAsk(norm.NFD.String(accentedFilm)), "none").Text, "watched on plex and jellyfin")

	renameOnDisk(b.Sim.Radarr, decomposed, strings.ReplaceAll(decomposed, "\u0301", ""))
	diagnoseExpect(b, diagnoseAsk(accentedFilm), "file_deleted")
}

func TestReclaimTellsAnotherSpellingFromAnotherFile(t *testing.T) {
	b := startUnseeded(t)
	radarr := b.Sim.Radarr
	recorded, decomposed := accentedFile(b)
	var size int64
	radarr.Locked(func() { size, _ = radarr.Disk().Size(recorded) })

	radarr.ResizeFile(decomposed, size)
	wantVerdict(b, accentedLabel, "untracked_files")

	radarr.RemoveFile(recorded)
	wantVerdict(b, accentedLabel, "deleted")

	radarr.ResizeFile(decomposed, size+1)
	wantVerdict(b, accentedLabel, "untracked_files")
}

func TestReclaimSeesATorrentInAFolderThatIsSpeltOtherwise(t *testing.T) {
	folder := norm.NFD.String(accentedLabel)

	for savePath, want := range map[string]string{
		"/media/movies/" + folder:                "seeds_in_place",
		"/films/" + folder:                       "seeding_unknown",
		"/media/movies/L'Ete des meduses (2016)": "deleted",
	} {
		b := startUnseeded(t)
		b.Sim.QBittorrent.Add(downloader.Item{Name: "video.mkv", SavePath: savePath, Size: 1e9 + 1, Private: true})
		wantVerdict(b, accentedLabel, want)
	}
}

func TestReclaimSeesAStreamOfAMismatchedFilmThatIsSpeltOtherwise(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	decomposeOnServer(b.Sim.Jellyfin.Shelf)
	b.Sim.Jellyfin.StartStream(shelf.Guest, accentedFilm, shelf.Playback{})
	b.Sim.Jellyfin.Mismatch(accentedFilm, "Another Summer", 777)

	wantVerdict(b, accentedLabel, "streaming")
}

func TestAKeepTagIsTakenInEitherSpelling(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	b.Sim.Shows().Tag(7, "mémé")

	plan := b.Call(reclaimName, bosuntest.Args{"freeGB": 500, "keepTags": []string{norm.NFD.String("Mémé")}})
	if cause := plan.Row("kept", "title", strasse).Str("cause"); cause != "keep_tag" {
		t.Errorf("it is kept for %q", cause)
	}
}

func TestDeletingAFileIsProvedByItsNameOnDisk(t *testing.T) {
	deleteFile := func(b *bosuntest.Bosun) bosuntest.Result {
		b.Person = bosuntest.Yes
		query := bosuntest.Args{"view": "movies", "instance": "radarr", "query": accentedFilm}
		film := b.Call("arr_library_query", query).Str("applications.0.data.items.0.reference")
		file := b.Call("arr_library_query", bosuntest.Args{"view": "movie_files", "movie": film}).Str("applications.0.data.items.0.reference")
		return b.Try("arr_library_change", bosuntest.Args{"intent": "delete_file", "files": []string{file}, "mode": "apply"})
	}

	t.Run("the app misses the other spelling", func(t *testing.T) {
		b := bosuntest.Start(t, bosuntest.Options{})
		recorded, decomposed := accentedFile(b)
		renameOnDisk(b.Sim.Radarr, recorded, decomposed)

		got := deleteFile(b)
		says(t, got.Text, "still on disk")
		if strings.Contains(got.Question, "only its record goes") {
			t.Error("on macOS the file would go too:", got.Question)
		}
	})

	t.Run("another file has the other spelling", func(t *testing.T) {
		b := bosuntest.Start(t, bosuntest.Options{})
		recorded, decomposed := accentedFile(b)
		b.Sim.Radarr.ResizeFile(decomposed, 7)

		got := deleteFile(b)
		left := b.Sim.Radarr.DiskFiles()
		if got.Str("status") != "ok" || slices.Contains(left, recorded) || !slices.Contains(left, decomposed) {
			t.Error(got.Text)
		}
	})
}

func TestAScanIsSentTheServersOwnSpelling(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Person = bosuntest.Yes
	decomposeOnServer(b.Sim.Jellyfin.Shelf)
	folder := "/media/movies/" + accentedLabel

	b.Call("apps_run", bosuntest.Args{"app": "jellyfin", "operation": "scan", "arguments": bosuntest.Args{"folder": folder}, "mode": "apply"})

	says(t, string(b.Sim.Jellyfin.Writes()[0].RequestBody), norm.NFD.String(folder))
}

func TestDownloadsAreFoundInEitherSpelling(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.QBittorrent.Add(downloader.Item{Name: norm.NFD.String("Élégie.mkv"), Size: 1})

	for search, want := range map[string]int{"élégie": 1, "èlègie": 0} {
		found := b.Call("downloads_query", bosuntest.Args{"view": "list", "search": search})
		if len(found.List("downloads")) != want {
			t.Errorf("%s: %s", search, found.Text)
		}
	}
}
