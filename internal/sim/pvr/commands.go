package pvr

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"bosun/internal/sim/servarr"
)

type episodeSearchArgs struct {
	EpisodeIDs []int `json:"episodeIds,omitzero"`
}

type movieSearchArgs struct {
	MovieIDs []int `json:"movieIds,omitzero"`
}

type seasonSearchArgs struct {
	SeriesID     int `json:"seriesId"`
	SeasonNumber int `json:"seasonNumber"`
}

type seriesArgs struct {
	SeriesID int `json:"seriesId"`
}

type episodeBacklogArgs struct {
	SeriesID  *int `json:"seriesId,omitempty"`
	Monitored bool `json:"monitored"`
}

// movieBacklogArgs are accepted and never read.
type movieBacklogArgs struct {
	FilterKey   string `json:"filterKey,omitempty"`
	FilterValue string `json:"filterValue,omitempty"`
}

// refreshSeriesArgs and refreshMovieArgs pick titles. Picking none means the whole library.
type refreshSeriesArgs struct {
	SeriesID  int   `json:"seriesId,omitempty"`
	SeriesIDs []int `json:"seriesIds,omitempty"`
}

// refreshMovieArgs has no singular, so movieId alone refreshes everything.
type refreshMovieArgs = movieSearchArgs

type renameArgs struct {
	owner
	Files []int `json:"files,omitzero"`
}

type moveArgs struct {
	owner
	SourcePath      string `json:"sourcePath,omitempty"`
	DestinationPath string `json:"destinationPath,omitempty"`
}

// Identity makes two bulk moves of the same titles the same command.
func (m moveArgs) Identity() any { return m.owner }

type bulkMoveArgs struct {
	Series                []moveArgs `json:"series,omitempty"`
	Movies                []moveArgs `json:"movies,omitempty"`
	DestinationRootFolder string     `json:"destinationRootFolder"`
}

// newBulkMove leaves the other app's list empty, not null, which would make any two moves equal.
func (a *App) newBulkMove(moves []moveArgs, root string) bulkMoveArgs {
	if a.tv {
		return bulkMoveArgs{moves, []moveArgs{}, root}
	}
	return bulkMoveArgs{[]moveArgs{}, moves, root}
}

func (a *App) selection(t *title) any {
	if a.tv {
		return refreshSeriesArgs{SeriesIDs: []int{t.id}}
	}
	return refreshMovieArgs{[]int{t.id}}
}

func (a *App) selected(ids []int) []*title {
	if ids = servarr.Filter(ids, func(id int) bool { return id != 0 }); len(ids) == 0 {
		return inOrder(a.titles, nil)
	}
	return servarr.Map(ids, a.title)
}

func (a *App) defineCommands() {
	a.DefineChores("RssSync", "ImportListSync", "CleanUpRecycleBin")
	for _, name := range []string{"RefreshMonitoredDownloads", "ProcessMonitoredDownloads", "CheckForFinishedDownload"} {
		servarr.Define(a.App, name, struct{}{}, func(struct{}) string {
			a.refreshDownloads()
			return ""
		})
	}
	servarr.Define(a.App, "ClearBlocklist", struct{}{}, func(struct{}) string {
		clear(a.blocklist)
		return ""
	})
	servarr.Define(a.App, "ManualImport", importArgs{ImportMode: "auto"}, a.manualImport)
	servarr.Define(a.App, "Rescan"+a.model, owner{}, func(args owner) string { return a.refresh(a.selected([]int{a.ownerID(args)})) })
	servarr.Define(a.App, "RenameFiles", renameArgs{}, func(args renameArgs) string {
		t := a.title(a.ownerID(args.owner))
		return fmt.Sprintf("%d selected %s files renamed for %s", a.rename(servarr.Rows(a.files, args.Files)), a.word("episode", "movie"), t.name)
	})
	servarr.Define(a.App, "Move"+a.model, moveArgs{}, a.moveFolder)
	servarr.Define(a.App, "BulkMove"+a.model, bulkMoveArgs{}, func(args bulkMoveArgs) string {
		moves := slices.Concat(args.Series, args.Movies)
		for _, move := range moves {
			move.DestinationPath = path.Join(args.DestinationRootFolder, a.folderName(a.title(a.ownerID(move.owner)).metadata))
			a.moveFolder(move)
		}
		return fmt.Sprintf("Finished moving %d %s to '%s'", len(moves), a.word("series", "movies"), args.DestinationRootFolder)
	})
	if a.tv {
		servarr.Define(a.App, "RefreshSeries", refreshSeriesArgs{}, func(args refreshSeriesArgs) string {
			a.refresh(a.selected(append([]int{args.SeriesID}, args.SeriesIDs...)))
			return "Completed"
		})
		a.defineEpisodeSearches()
	} else {
		servarr.Define(a.App, "RefreshMovie", refreshMovieArgs{}, func(args refreshMovieArgs) string {
			a.refresh(a.selected(args.MovieIDs))
			return "Completed"
		})
		a.defineMovieSearches()
	}
	a.SeedCommand("RssSync")
	a.SeedCommand("RefreshMonitoredDownloads")
}

func (a *App) searchEach(items []*item) (grabbed int) {
	for _, i := range items {
		grabbed += a.search([]*item{i})
	}
	return grabbed
}

// searchBacklog leaves out what is in a download client already.
func (a *App) searchBacklog(wanted func(*item) bool) string {
	busy := map[*item]bool{}
	for _, row := range a.queueRows() {
		busy[row.item] = busy[row.item] || !row.pending()
	}
	items := inOrder(a.items, func(i *item) bool { return wanted(i) && !busy[i] })
	if !a.tv {
		return a.searchAll(items)
	}

	// Sonarr searches by the season, so it takes a pack where a whole one is wanted.
	grabbed := 0
	for rest := items; len(rest) > 0; {
		first := rest[0]
		inSeason := func(i *item) bool { return i.title == first.title && i.season == first.season }

		grabbed += a.searchPackFirst(servarr.Filter(rest, inSeason))
		rest = servarr.Filter(rest, func(i *item) bool { return !inSeason(i) })
	}
	return fmt.Sprintf("Completed search for %d episodes. %d reports downloaded.", len(items), grabbed)
}

func (a *App) searchAll(items []*item) string {
	return fmt.Sprintf("Completed search for %d %s. %d reports downloaded.", len(items), a.word("episodes", "movies"), a.searchEach(items))
}

func (a *App) defineMovieSearches() {
	servarr.Define(a.App, "MoviesSearch", movieSearchArgs{}, func(args movieSearchArgs) string {
		if args.MovieIDs == nil {
			panic(servarr.NullReference())
		}
		return a.searchAll(servarr.Rows(a.items, args.MovieIDs))
	})
	for name, wanted := range map[string]func(*item) bool{"MissingMoviesSearch": a.missing, "CutoffUnmetMoviesSearch": a.cutoffUnmet} {
		servarr.Define(a.App, name, movieBacklogArgs{}, func(movieBacklogArgs) string {
			return a.searchBacklog(func(i *item) bool { return i.watched() && wanted(i) })
		})
	}
}

func (a *App) defineEpisodeSearches() {
	servarr.Define(a.App, "EpisodeSearch", episodeSearchArgs{}, func(args episodeSearchArgs) (message string) {
		if args.EpisodeIDs == nil {
			panic(servarr.NullReference())
		}
		// Each episode reports on its own, so the message left at the end is the last one's.
		for _, id := range args.EpisodeIDs {
			message = fmt.Sprintf("Episode search completed. %d reports downloaded.", a.search([]*item{servarr.Row(a.items, "Episode", id)}))
		}
		return message
	})
	servarr.Define(a.App, "SeasonSearch", seasonSearchArgs{}, func(args seasonSearchArgs) string {
		return fmt.Sprintf("Season search completed. %d reports downloaded.", a.searchSeason(a.title(args.SeriesID).season(args.SeasonNumber)))
	})
	servarr.Define(a.App, "SeriesSearch", seriesArgs{}, func(args seriesArgs) string {
		t, grabbed := a.title(args.SeriesID), 0
		for _, s := range t.seasons {
			if t.seasonMonitored[s.number] {
				grabbed += a.searchSeason(t.season(s.number))
			}
		}
		return fmt.Sprintf("Series search completed. %d reports downloaded.", grabbed)
	})
	for name, wanted := range map[string]func(*item) bool{"MissingEpisodeSearch": a.missing, "CutoffUnmetEpisodeSearch": a.cutoffUnmet} {
		servarr.Define(a.App, name, episodeBacklogArgs{Monitored: true}, func(args episodeBacklogArgs) string {
			return a.searchBacklog(func(i *item) bool {
				return (args.SeriesID == nil || *args.SeriesID == i.title.id) && i.watched() == args.Monitored && wanted(i)
			})
		})
	}
}

// searchSeason takes a pack if the whole season is wanted, else single episodes, upgrades included. It does not mind whether they have aired.
func (a *App) searchSeason(season []*item) int {
	return a.searchPackFirst(servarr.Filter(season, func(i *item) bool { return i.monitored }))
}

func (a *App) searchPackFirst(wanted []*item) int {
	aired := !slices.ContainsFunc(wanted, func(i *item) bool { return !a.passed(i.airs) })
	if aired && isPack(wanted) && a.search(wanted) > 0 {
		return 1
	}
	return a.searchEach(wanted)
}

// refresh forgets files that have left the disk, and finishes adding new titles.
func (a *App) refresh(titles []*title) (message string) {
	for _, t := range titles {
		if a.tv {
			a.createEpisodes(t)
		}
		for _, f := range t.files() {
			if _, exists := a.Disk().Size(f.path()); !exists {
				a.detach(f, "MissingFromDisk")
			}
		}
		if t.options != nil {
			a.finishAdding(t)
		}
		message = "Completed scanning disk for " + t.name
	}
	return message
}

func (a *App) finishAdding(t *title) {
	options := t.options
	t.options = nil
	if !a.tv {
		if options.SearchForMovie {
			a.Push("MoviesSearch", "unspecified", movieSearchArgs{[]int{t.id}})
		}
		return
	}
	a.applyMonitorOption(t, options.Monitor)
	switch backlog := (episodeBacklogArgs{new(t.id), true}); {
	case options.SearchForMissingEpisodes && options.SearchForCutoffUnmetEpisodes:
		a.Push("SeriesSearch", "unspecified", seriesArgs{t.id})
	case options.SearchForMissingEpisodes:
		a.Push("MissingEpisodeSearch", "unspecified", backlog)
	case options.SearchForCutoffUnmetEpisodes:
		a.Push("CutoffUnmetEpisodeSearch", "unspecified", backlog)
	}
}

// moveFolder moves files and leaves the title's path alone, unless the move fails: then it puts
// the old path back, and the command still completes.
func (a *App) moveFolder(args moveArgs) string {
	t, disk := a.title(a.ownerID(args.owner)), a.Disk()
	from, to := path.Clean(args.SourcePath), path.Clean(args.DestinationPath)
	files := disk.Under(from)
	if len(files) == 0 {
		return ""
	}
	if !path.IsAbs(to) {
		panic(servarr.Crash("value [%s] is not a valid *nix path. paths must start with /", args.DestinationPath))
	}
	if from == to {
		return fmt.Sprintf("%s is already in the specified location '%s'.", t.name, to)
	}
	var size int64
	for _, file := range files {
		size += a.sizeOnDisk(file)
	}
	if target := disk.MountOf(to); target != disk.MountOf(from) && target.FreeSpace < size {
		t.path = from
		t.changed()
		return fmt.Sprintf("Moving %s from '%s' to '%s'", t.name, from, to)
	}
	for _, file := range files {
		disk.Move(file, to+strings.TrimPrefix(file, from))
	}
	return fmt.Sprintf("%s moved successfully to %s", t.name, to)
}
