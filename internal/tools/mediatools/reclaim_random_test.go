package mediatools_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim/downloader"
	"bosun/internal/sim/maintainerr"
	"bosun/internal/sim/seerr"
	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/bosuntest"
)

// spareFilm is one that nothing protects in the seeded stack.
type spareFilm struct {
	label  string
	tmdb   int
	folder string
}

var spareFilms = []spareFilm{
	{label: sintel, tmdb: sintelID, folder: "/archive/movies/Sintel (2010)"},
	{label: "Salt & Cinder (2021)", tmdb: 900019, folder: "/archive/movies/Salt & Cinder (2021)"},
	{label: "Mała Latarnia (2018)", tmdb: 900016, folder: "/media/movies/Mała Latarnia (2018)"},
	{label: ebbFlow, tmdb: 900020, folder: "/media/movies/Ebb+Flow (2014)"},
}

// protections are the ways in which a test makes a film wanted.
var protections = []func(*bosuntest.Bosun, spareFilm){
	func(b *bosuntest.Bosun, f spareFilm) { b.Sim.Seerr.Watchlist(2, seerr.Movie(f.tmdb)) },
	func(b *bosuntest.Bosun, f spareFilm) { b.Sim.Seerr.PlexWatchlist(3, seerr.Movie(f.tmdb)) },
	func(b *bosuntest.Bosun, f spareFilm) { b.Sim.Maintainerr.Exclude(f.label, maintainerr.Everywhere) },
	func(b *bosuntest.Bosun, f spareFilm) { b.Sim.Radarr.ResizeFile(f.folder+"/cut.mkv", 1e9) },
	func(b *bosuntest.Bosun, f spareFilm) {
		b.Sim.Deluge.Add(downloader.Item{Name: "video.mkv", SavePath: "/films/" + path.Base(f.folder), Size: 5})
	},
	func(b *bosuntest.Bosun, f spareFilm) {
		remote := fmt.Sprint("/seed/", f.tmdb)
		b.Sim.Films().MapPath(remote+"/", f.folder+"/")
		b.Sim.QBittorrent.Add(downloader.Item{Name: "video.mkv", SavePath: remote, Size: 5})
	},
}

// Each of these would have shown one of the protections, or which disk is the fullest.
var unreadable = []string{
	"seerr /watchlist", "seerr /user", "maintainerr /exclusion", "radarr /filesystem", "radarr /remotepathmapping",
	"radarr /rootfolder", "radarr /diskspace", "sonarr /rootfolder", "deluge /json", "qbittorrent /torrents/info",
}

func TestRandomStacksLoseOnlyUnwantedFilmsOnTheFullestDisk(t *testing.T) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 3))
			b := reclaimStart(t, bosuntest.Options{})

			points := []string{"/media", "/archive"}
			random.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
			mountEverywhere(b,
				servarr.Mount{Path: points[0], FreeSpace: random.Int64N(50e9), TotalSpace: terabyte, Unlisted: random.IntN(2) == 0},
				servarr.Mount{Path: points[1], FreeSpace: 200e9 + random.Int64N(500e9), TotalSpace: terabyte, Unlisted: random.IntN(2) == 0},
			)

			broken := ""
			if random.IntN(2) == 0 {
				broken = unreadable[random.IntN(len(unreadable))]
				app, route, _ := strings.Cut(broken, " ")
				refuse(hostsOf(b)[app], "", route)
			}

			mayGo := map[string]bool{}
			for _, film := range spareFilms {
				if random.IntN(2) == 0 {
					protections[random.IntN(len(protections))](b, film)
					continue
				}
				mayGo[film.label] = broken == "" && strings.HasPrefix(film.folder, points[0])
			}

			plan := b.Call(reclaimName, bosuntest.Args{"freeGB": 500})
			for _, film := range spareFilms {
				if chosen := slices.Contains(plan.Column("items", "title"), film.label); chosen != mayGo[film.label] {
					t.Errorf("with %s the fullest and %q unreadable, %s is chosen: %t\n%s", points[0], broken, film.label, chosen, plan.Text)
				}
			}
		})
	}
}
