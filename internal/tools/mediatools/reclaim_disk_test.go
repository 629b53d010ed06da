package mediatools_test

import (
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/bosuntest"
)

const terabyte = 1e12

func mountEverywhere(b *bosuntest.Bosun, mounts ...servarr.Mount) {
	for _, app := range []*sim.App{b.Sim.Sonarr, b.Sim.Radarr} {
		system := servarr.Mount{Path: "/", FreeSpace: 100e9, TotalSpace: 200e9}
		app.SetMounts(append([]servarr.Mount{system}, mounts...)...)
	}
}

func TestReclaimFreesSpaceOnOneDisk(t *testing.T) {
	onMedia := []string{"Mała Latarnia", "Ebb+Flow", "Die Straße"}
	onArchive := []string{"Salt & Cinder", "Sintel", "Alice in Wonderland", "Straße der Uhren"}
	mediaFolders := []string{"/media/movies", "/media/tv"}
	archiveFolders := []string{"/archive/movies", "/archive/tv"}

	full := servarr.Mount{Path: "/media", FreeSpace: 2e9, TotalSpace: 8 * terabyte}
	roomy := servarr.Mount{Path: "/archive", FreeSpace: 6 * terabyte, TotalSpace: 8 * terabyte}
	share := full
	share.Unlisted = true

	for name, c := range map[string]struct {
		mounts     []servarr.Mount
		rootFolder string
		folders    []string
		gone       []string
	}{
		"the fullest":                     {mounts: []servarr.Mount{full, roomy}, folders: mediaFolders, gone: onMedia},
		"the one named":                   {mounts: []servarr.Mount{full, roomy}, rootFolder: "/archive", folders: archiveFolders, gone: onArchive},
		"the fullest under a folder":      {mounts: []servarr.Mount{full, roomy}, rootFolder: "/", folders: mediaFolders, gone: onMedia},
		"a share that no app lists":       {mounts: []servarr.Mount{share, {Path: "/archive", FreeSpace: 50e9, TotalSpace: terabyte}}, folders: mediaFolders, gone: onMedia},
		"one of two disks with none free": {mounts: []servarr.Mount{{Path: "/media", TotalSpace: terabyte}, {Path: "/archive", TotalSpace: terabyte}}, folders: archiveFolders, gone: onArchive},
		"the fuller of two that are alike": {
			mounts: []servarr.Mount{full, {Path: "/archive", FreeSpace: 2e9 + 40e6, TotalSpace: 8 * terabyte}}, folders: mediaFolders, gone: onMedia,
		},
		"two mounts of one disk": {
			mounts:  []servarr.Mount{full, {Path: "/archive", FreeSpace: 2e9 - 4096, TotalSpace: 8 * terabyte}},
			folders: slices.Concat(archiveFolders, mediaFolders), gone: slices.Concat(onMedia, onArchive),
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := reclaimStart(t, bosuntest.Options{})
			b.Person = bosuntest.Yes
			mountEverywhere(b, c.mounts...)
			lost := reclaimLosses(b)

			args := bosuntest.Args{"freeGB": 100, "mode": "apply"}
			if c.rootFolder != "" {
				args["rootFolder"] = c.rootFolder
			}
			applied := b.Call(reclaimName, args)

			lost(c.gone...)
			says(t, applied.Question, "on the disk of "+c.folders[0])
			if applied.Str("disk.rootFolders.0") != c.folders[0] || len(applied.List("disk.rootFolders")) != len(c.folders) || applied.Str("goalReached") != "false" {
				t.Error(applied.Text)
			}
		})
	}
}

func TestReclaimDoesNotGuessWhichDiskIsFullest(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	b.Person = bosuntest.Yes
	b.Sim.Sonarr.Stop()
	lost := reclaimLosses(b)

	says(t, b.Call(reclaimName, bosuntest.Args{"freeGB": 100, "mode": "apply"}).Text, "a disk of sonarr could not be read", "/archive/movies")
	lost()

	b.Call(reclaimName, bosuntest.Args{"freeGB": 100, "rootFolder": "/archive/movies", "mode": "apply"})
	lost("Salt & Cinder", "Sintel", "Alice in Wonderland")
}

func TestReclaimTakesATitleOutsideTheRootFoldersOnlyByName(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	editAsOwner(t, b.Sim.Radarr, "movie/19", "?moveFiles=true", bosuntest.Args{"path": "/archive/loose/Salt"})
	b.Sim.Radarr.Step()
	b.Sim.Radarr.Step()

	plan := b.Call(reclaimName, bosuntest.Args{"freeGB": 500})
	if slices.Contains(plan.Column("items", "title"), "Salt & Cinder (2021)") {
		t.Error(plan.Text)
	}
	says(t, plan.Text, "The disk of 1 title is unknown")
	says(t, b.Call(reclaimName, bosuntest.Args{"title": "Salt & Cinder"}).Text, "frees 6.9 GB")
}

func TestOtherToolsSeeAFullShareThatNoAppLists(t *testing.T) {
	for free, full := range map[int64]bool{1e9: true, 900e9: false} {
		b := bosuntest.Start(t, bosuntest.Options{})
		mountEverywhere(b, servarr.Mount{Path: "/media", FreeSpace: free, TotalSpace: terabyte, Unlisted: true})

		health := b.Call("health_check", nil).Text
		if strings.Contains(health, "The disk at /media/") != full {
			t.Errorf("with %d bytes free:\n%s", free, health)
		}

		film := b.Call("arr_library_query", bosuntest.Args{"view": "movies", "query": "Sintel"}).Str("applications.0.data.items.0.reference")
		roots := b.Call("arr_config_observe", bosuntest.Args{"domain": "root_folders", "instance": "radarr"})
		root := roots.Row("applications.0.data.records", "name", "/media/movies").Str("reference")
		move := b.Try("arr_library_change", bosuntest.Args{"intent": "move_media", "mode": "plan", "media": film, "rootFolder": root})
		if move.Failed != full || strings.Contains(move.Text, "1.0 GB free") != full {
			t.Errorf("with %d bytes free:\n%s", free, move.Text)
		}
	}
}
