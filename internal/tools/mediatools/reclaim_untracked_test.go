package mediatools_test

import (
	"path"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
)

const sintelFolder = "/archive/movies/Sintel (2010)/"

func TestUntrackedVideoKeepsATitleFromFreeGB(t *testing.T) {
	for _, c := range []struct {
		file string
		size int64
		want string
	}{
		{file: "Sintel - Director's Cut.mkv", size: 75e9, want: "untracked_files"},
		{file: "Extras/Making of.MP4", size: 20e6, want: "untracked_files"},
		{file: "Masters.tar", size: 9e9, want: "untracked_files"},
		{file: "Sintel.en.srt", size: 80e3, want: "deleted"},
		{file: "._Sintel (2010) Bluray-2160p.mkv", size: 4096, want: "deleted"},
		{file: "../Sintel (2010) copy/Sintel.mkv", size: 75e9, want: "deleted"},
	} {
		b := reclaimStart(t, bosuntest.Options{})
		b.Sim.Radarr.ResizeFile(path.Join(sintelFolder, c.file), c.size)
		wantVerdict(b, sintel, c.want)
	}

	b := reclaimStart(t, bosuntest.Options{})
	b.Sim.Sonarr.ResizeFile("/archive/tv/Straße der Uhren/Season 1/Unaired pilot.avi", 50e6)
	wantVerdict(b, strasse, "untracked_files")
}

func TestEveryDeletionOfAFolderNamesItsUntrackedVideo(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	b.Person = bosuntest.No
	b.Sim.Radarr.ResizeFile(sintelFolder+"Director's Cut.mkv", 75e9)
	found := b.Call("arr_library_query", bosuntest.Args{"view": "movies", "instance": "radarr", "query": "Sintel"})
	reference := found.Str("applications.0.data.items.0.reference")

	for tool, args := range map[string]bosuntest.Args{
		reclaimName:          {"title": "Sintel"},
		"arr_library_change": {"intent": "delete_media", "items": []string{reference}, "deleteFiles": true, "addImportListExclusion": false},
	} {
		question := b.Fails(tool, applying(args), "approval_declined").Question
		says(t, question, "1 file, 4.0 GB, 1 untracked file, 75.0 GB", `"Director's Cut.mkv" (75.0 GB)`)
	}

	b.Person = bosuntest.Yes
	lost := reclaimLosses(b)
	applied := b.Call(reclaimName, bosuntest.Args{"title": "Sintel", "mode": "apply"})
	says(t, applied.Question, "1 title and 2 files", "4.0 GB to 79.0 GB")
	lost("Sintel")
}

func TestVideoThatArrivesJustBeforeTheStepKeepsItsTitle(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{Profile: gate.Unrestricted})
	lost := reclaimLosses(b)
	b.Meanwhile(b.Sim.Radarr.Server, func() {
		b.Sim.Radarr.ResizeFile(sintelFolder+"Director's Cut.mkv", 75e9)
		b.Sim.Radarr.ResizeFile("/archive/movies/Salt & Cinder (2021)/poster.jpg", 1e6)
	})

	result := b.Try(reclaimName, bosuntest.Args{"titles": []string{"Sintel", "Salt & Cinder"}, "mode": "apply"})
	says(t, result.Text, "its folder has come to hold", "75.0 GB")
	lost("Salt & Cinder")
}
