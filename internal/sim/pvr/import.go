package pvr

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"bosun/internal/sim/servarr"
)

// importReserve is the free space that an import must leave.
const importReserve = 100 << 20

func (a *App) fits(t *title, size int64) bool {
	return a.Disk().MountOf(t.path).FreeSpace >= size+importReserve
}

func (a *App) sizeOnDisk(file string) int64 {
	size, exists := a.Disk().Size(file)
	if !exists {
		panic(servarr.Crash("File doesn't exist: %s", file))
	}
	return size
}

// importFile replaces whatever files the items have, better or not, but overwrites no other. d may be nil.
func (a *App) importFile(source string, items []*item, tr traits, d *download, mode string) {
	a.importAs(baseName(source), source, items, tr, d, mode)
}

// importAs is importFile for a file that is to be known by another name than its own.
func (a *App) importAs(sceneName, source string, items []*item, tr traits, d *download, mode string) {
	t, size := items[0].title, a.sizeOnDisk(source)
	// A file that is in the title's folder already is taken where it lies.
	relative, inPlace := strings.CutPrefix(source, t.path+"/")
	for _, old := range t.files() {
		if old.path() == source {
			a.detach(old, "ManualOverride")
		} else if overlap(old.items(), items) {
			if !inPlace {
				a.recycle(old.path(), t.path)
			}
			a.detach(old, "Upgrade")
		}
	}
	f := &file{relativePath: relative, size: size, added: a.Now(), traits: tr}
	if inPlace {
		a.attach(items, f)
		return
	}
	f.relativePath = a.properPath(items, tr.quality)
	f.sceneName = sceneName
	f.fromPack = d != nil && isPack(d.items)
	if _, taken := a.Disk().Size(t.path + "/" + f.relativePath); taken {
		return
	}
	a.Disk().Write(a.attach(items, f).path(), size)
	if seeding := d != nil && d.Protocol == "torrent"; mode == "move" || mode == "auto" && !seeding {
		a.Disk().Remove(source)
	}
	data, downloadID := map[string]string{}, ""
	if d != nil {
		data, downloadID = d.clientData(), d.downloadID
	}
	data["fileId"], data["size"], data["droppedPath"], data["importedPath"] = fmt.Sprint(f.id), fmt.Sprint(size), source, f.path()
	a.record("downloadFolderImported", items, f.sceneName, tr, downloadID, data)
}

// importEntry is a file with its mapping, as sent for reprocessing or importing.
type importEntry struct {
	owner
	Path         string        `json:"path"`
	FolderName   string        `json:"folderName,omitempty"`
	SeasonNumber *int          `json:"seasonNumber,omitempty"`
	EpisodeIDs   []int         `json:"episodeIds,omitempty"`
	Quality      *qualityModel `json:"quality,omitempty"`
	Languages    []language    `json:"languages,omitempty"`
	ReleaseGroup string        `json:"releaseGroup,omitempty"`
	IndexerFlags int           `json:"indexerFlags"`
	ReleaseType  string        `json:"releaseType,omitempty"`
	DownloadID   string        `json:"downloadId,omitempty"`
	ID           int           `json:"id,omitempty"`
}

// Identity makes two imports of the same paths the same command, whatever their mappings.
func (e importEntry) Identity() any { return e.Path }

type importArgs struct {
	Files      []importEntry `json:"files,omitzero"`
	ImportMode string        `json:"importMode"`
}

func (a *App) mappedItems(e importEntry) (*title, []*item) {
	t := a.title(a.ownerID(e.owner))
	if !a.tv {
		return t, t.items
	}
	return t, servarr.Rows(a.items, e.EpisodeIDs)
}

// manualImport ignores rejections. A file that cannot be placed is skipped in silence, but one
// that has vanished fails the command.
func (a *App) manualImport(args importArgs) string {
	if args.Files == nil {
		panic(servarr.NullReference())
	}
	itemsImported := map[*download]int{}
	for _, e := range args.Files {
		t, items := a.mappedItems(e)
		size := a.sizeOnDisk(e.Path)
		if len(items) == 0 || e.Quality == nil || !a.fits(t, size) {
			continue
		}
		d := a.downloadByID(e.DownloadID)
		a.importFile(e.Path, items, traits{a.storedQuality(*e.Quality), a.storedLanguages(e.Languages), e.ReleaseGroup, e.IndexerFlags}, d, strings.ToLower(args.ImportMode))
		// A download leaves the queue only if this one command imports as many items as it has.
		if itemsImported[d] += len(items); d != nil && itemsImported[d] >= len(d.items) {
			a.untrack(d)
		}
	}
	// The count includes the files that it could not place.
	return fmt.Sprintf("Manually imported %d files", len(args.Files))
}

type importResource struct {
	subject
	formats
	ID            int                `json:"id,omitempty"`
	Path          string             `json:"path"`
	RelativePath  string             `json:"relativePath,omitempty"`
	FolderName    string             `json:"folderName,omitempty"`
	Name          string             `json:"name,omitempty"`
	Size          *int64             `json:"size,omitempty"`
	SeasonNumber  *int               `json:"seasonNumber,omitempty"`
	Episodes      []*episodeResource `json:"episodes,omitzero"`
	EpisodeFileID int                `json:"episodeFileId,omitempty"`
	MovieFileID   int                `json:"movieFileId,omitempty"`
	ReleaseGroup  string             `json:"releaseGroup,omitempty"`
	Quality       qualityModel       `json:"quality"`
	Languages     []language         `json:"languages"`
	QualityWeight int                `json:"qualityWeight,omitempty"`
	DownloadID    string             `json:"downloadId,omitempty"`
	IndexerFlags  int                `json:"indexerFlags"`
	ReleaseType   string             `json:"releaseType,omitempty"`
	Rejections    []object           `json:"rejections"`
}

func (a *App) renderImport(source string, t *title, items []*item, tr traits, reasons []string) importResource {
	out := importResource{
		Path: source, formats: a.formats(tr), ReleaseGroup: tr.group, Quality: tr.quality, Languages: tr.languages, IndexerFlags: tr.indexerFlags,
		Rejections: servarr.Map(reasons, func(reason string) object { return object{"reason": reason, "type": "permanent"} }),
	}
	if !a.tv {
		if t != nil {
			out.Movie = a.renderMovie(t, embedded)
		}
		return out
	}
	out.Episodes, out.ReleaseType = servarr.Map(items, a.renderEpisode), releaseType(items)
	if t != nil {
		out.Series = a.renderSeries(t, embedded)
	} else {
		out.Episodes = nil
		out.formats = a.formats(traits{})
	}
	if len(items) > 0 {
		out.SeasonNumber = &items[0].season
	}
	return out
}

// scanned adds what only a scan reports.
func (a *App) scanned(row importResource, folder string) importResource {
	row.ID, row.Size, row.Name = hash31(row.Path), new(a.sizeOnDisk(row.Path)), baseName(row.Path)
	row.RelativePath, row.FolderName = strings.TrimPrefix(row.Path, folder+"/"), path.Base(folder)
	row.QualityWeight = a.weight(row.Quality.Quality.ID) + row.Quality.Revision.Version
	return row
}

func (a *App) routeManualImport() {
	a.Route("GET manualimport", func(r *request) reply {
		// A title's id overrides the folder, and in Sonarr the download too.
		if r.Has(a.noun+"Id") && (a.tv || !r.Has("downloadId")) {
			return servarr.OK(a.scanLibrary(a.title(r.Int(a.noun+"Id", 0)), r.Ints("seasonNumber")))
		}
		return servarr.OK(a.scanFolder(r))
	})
	a.Route("POST manualimport", func(r *request) reply {
		var entries []importEntry
		r.Decode(&entries)
		if len(entries) == 0 && !a.tv {
			panic(servarr.BadRequest("items must be provided"))
		}
		return servarr.OK(servarr.Map(entries, a.reprocess))
	})
}

// videosUnder leaves out the folders that the apps take for extras.
func (a *App) videosUnder(folder string) []string {
	return servarr.Filter(a.Disk().Under(folder), func(file string) bool {
		passedOver := slices.Contains([]string{"extras", "featurettes", "samples"}, strings.ToLower(path.Base(path.Dir(file))))
		return !passedOver && slices.Contains([]string{".mkv", ".mp4", ".avi"}, path.Ext(file))
	})
}

// scanLibrary lists a title's own files, then the videos in its folder that it does not know.
func (a *App) scanLibrary(t *title, seasons []int) []importResource {
	rows, strays := []importResource{}, a.videosUnder(t.path)
	for _, f := range oldestFirst(t.files()) {
		strays = slices.DeleteFunc(strays, func(file string) bool { return file == f.path() })
		if a.tv && !servarr.Allows(seasons, f.items()[0].season) {
			continue
		}
		row := a.scanned(a.renderImport(f.path(), t, f.items(), f.traits, nil), t.path)
		if a.tv {
			row.EpisodeFileID = f.id
		} else {
			row.MovieFileID = f.id
		}
		if a.tv {
			row.ReleaseType = f.releaseType()
		}
		row.Name = ""
		rows = append(rows, row)
	}
	if a.tv && len(seasons) > 0 {
		return rows
	}
	if !a.Disk().HasFolder(t.path) {
		panic(servarr.Crash("Could not find a part of the path '%s'.", t.path))
	}
	for _, file := range strays {
		rows = append(rows, a.scanned(a.renderImport(file, t, nil, a.parseTraits("", nil), nil), t.path))
	}
	return rows
}

func (a *App) scanFolder(r *request) []importResource {
	rows, folder, downloadID := []importResource{}, r.String("folder"), r.String("downloadId")
	var known *title
	d := a.downloadByID(downloadID)
	if downloadID != "" {
		if d == nil {
			return rows
		}
		if d.status != "completed" {
			panic(servarr.NullReference())
		}
		if folder = a.reportedPath(d); len(d.items) > 0 {
			known = d.items[0].title
		}
	}
	if !a.tv && r.Has("movieId") {
		known = a.title(r.Int("movieId", 0))
	}
	if folder == "" {
		panic(servarr.Crash("Value can not be null or empty. (Parameter 'path')"))
	}
	folder = path.Clean(folder)
	videos := a.videosUnder(folder)
	_, isFile := a.Disk().Size(folder)
	if isFile {
		folder, videos = path.Dir(folder), []string{folder}
	}
	skipExisting := r.Bool("filterExistingFiles", true)
	for _, source := range videos {
		t := known
		if t == nil {
			t = a.parseTitle(baseName(source))
		}
		if skipExisting && t != nil && slices.ContainsFunc(t.files(), func(f *file) bool { return f.path() == source }) {
			continue
		}
		row := a.scanned(a.evaluate(source, t, nil, a.fileTraits(source, t, d), d), folder)
		if isFile {
			row.FolderName = ""
		}
		if a.tv && d != nil && len(d.items) > 0 {
			row.ReleaseType = releaseType(d.items)
		}
		row.DownloadID = downloadID
		rows = append(rows, row)
	}
	return rows
}

// fileTraits reads a file's name, or that of its download if the file's gives no quality. d may be nil.
func (a *App) fileTraits(source string, t *title, d *download) traits {
	tr := a.parseTraits(baseName(source), t)
	if tr.quality.Quality.ID == 0 && t != nil && d != nil {
		tr = a.parseTraits(d.Title, t)
	}
	if t != nil && d != nil && d.audio != nil {
		tr.languages = d.audio
	}
	return tr
}

// evaluate judges a file for a title, working out the items from its path if none are given. d may be nil.
func (a *App) evaluate(source string, t *title, items []*item, tr traits, d *download) importResource {
	if t == nil {
		return a.renderImport(source, nil, nil, tr, []string{"Unknown " + a.model})
	}

	if len(items) == 0 {
		items = a.parseItems(baseName(source), t)
	}
	if len(items) == 0 {
		items = a.seasonOfFolder(source, t)
	}
	if len(items) == 0 {
		return a.renderImport(source, t, nil, tr, []string{"Invalid season or episode"})
	}
	return a.renderImport(source, t, items, tr, a.importRejections(source, items, tr.quality, d))
}

// reprocess imports nothing. It returns the entry, judged afresh.
func (a *App) reprocess(e importEntry) importResource {
	t, items := a.mappedItems(e)
	a.sizeOnDisk(e.Path)
	if a.tv && (e.Quality == nil || e.Languages == nil) {
		panic(servarr.NullReference())
	}
	tr := a.parseTraits(baseName(e.Path), t)
	tr.group, tr.indexerFlags = cmp.Or(e.ReleaseGroup, tr.group), e.IndexerFlags
	if e.Quality != nil && e.Quality.Quality.ID != 0 {
		tr.quality = a.storedQuality(*e.Quality)
	}
	if len(e.Languages) > 1 || len(e.Languages) == 1 && e.Languages[0].ID != 0 {
		tr.languages = a.storedLanguages(e.Languages)
	}
	out := a.evaluate(e.Path, t, items, tr, a.downloadByID(e.DownloadID))
	if a.tv {
		if len(items) == 0 && e.SeasonNumber != nil {
			out = a.renderImport(e.Path, t, nil, tr, []string{"Episodes not selected"})
		}
		// Sonarr names the series by id alone, and does not fill in a missing group.
		out.Series, out.ReleaseGroup, out.ReleaseType = nil, e.ReleaseGroup, cmp.Or(e.ReleaseType, "unknown")
	}
	out.owner, out.ID, out.DownloadID = a.owner(t), e.ID, e.DownloadID
	return out
}
