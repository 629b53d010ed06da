package arr

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/catalog/ref"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
	"bosun/internal/redact"
)

func importInspectTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "arr_import_inspect", Selector: "source", Unsteady: true,
		Doc: "List the files in a finished download or a title's folder, what each maps to and why it is rejected. " +
			"candidate_reprocess corrects a mapping. Imports nothing: see arr_import_execute.",
		Operations: []*catalog.Operation{
			query(catalog.Spec{Name: "queue_item", Apps: managers}, inspectDownload),
			query(catalog.Spec{Name: "library_context", Apps: managers}, inspectLibrary),
			query(catalog.Spec{Name: "candidate_reprocess", Apps: managers}, reprocess),
		},
	}
}

// source is where files are scanned: a download, or else a title's folder.
type source struct {
	download *handle
	titleID  int
	season   *int
}

// candidate is a file as the caller last saw it.
type candidate struct {
	source
	// scanned is the file as the scan read it, and shown is after corrections and the app's verdict.
	scanned, shown media.Candidate
	corrections    corrections
}

// corrections are the caller's choices, which beat the scan's.
type corrections struct {
	title    *media.Title
	episodes []media.Episode
	media.FileEdit
}

func (c corrections) apply(file media.Candidate) media.Candidate {
	if c.title != nil && c.title.ID != file.TitleID {
		file.TitleID = c.title.ID
		file.TitleName = c.title.Label()
		file.TitleExternalID = c.title.ExternalID()
		file.Episodes = nil
		file.Season = nil
	}
	if c.episodes != nil {
		file.Episodes, file.Season = c.episodes, &c.episodes[0].Season
	}
	if c.Quality != nil {
		file.Quality = c.Quality.WithRevisionOf(file.Quality)
	}
	if c.Languages != nil {
		file.Languages = c.Languages
	}
	file.ReleaseGroup = cmp.Or(c.ReleaseGroup, file.ReleaseGroup)
	return file
}

func (t *task) scan(ctx context.Context, from source) ([]media.Candidate, error) {
	if from.download != nil {
		download, err := t.download(ctx, from.download)
		if err != nil {
			return nil, err
		}
		if download.OutputPath == "" {
			return nil, fault.New(fault.InvalidInput, "That queue row has no files on disk yet.").Fix("Wait until it has finished downloading.")
		}

		// Some clients give the path at once, and the app then fails on it.
		files, err := t.arr.Scan(ctx, media.Scan{Folder: download.OutputPath, ClientID: download.ClientID})
		if crashed(err) && download.Evidence.Status != "completed" {
			return nil, fault.New(fault.InvalidInput, "That download has not finished.").Fix("Wait until it has.")
		}
		return files, err
	}

	title, err := t.Facts.Title(t.arr, from.titleID)
	if err != nil {
		return nil, err
	}
	owned, err := t.arr.Files(ctx, title.ID)
	if err != nil {
		return nil, err
	}
	files, err := t.arr.Scan(ctx, media.Scan{Folder: title.Path, TitleID: title.ID, Season: from.season})
	if crashed(err) {
		return nil, t.explainFailedScan(ctx, title, owned, err)
	}

	for i, file := range files {
		// The scan does not always say which files are the library's own.
		files[i].InLibrary = file.InLibrary || slices.ContainsFunc(owned, func(f media.File) bool { return media.SamePath(f.Path, file.Path) })
	}
	return files, err
}

func crashed(err error) bool {
	return err != nil && fault.From(err).Status == 500
}

// explainFailedScan looks for the folder or file whose absence makes the app's scan fail.
// It returns nil for a title that has no folder yet, and so nothing to list.
func (t *task) explainFailedScan(ctx context.Context, title *media.Title, owned []media.File, failure error) error {
	presence, err := t.arr.Presence(ctx, title.Path)
	switch {
	case err != nil:
		return failure
	case presence != media.Present && len(owned) > 0:
		return fault.New(fault.Conflict, "%s cannot find the folder of %q, which should hold %s.", t.arr.Name, title.Label(), media.Count(len(owned), "file")).
			Fix("Check that its disk is mounted.")
	case presence != media.Present:
		t.warn("%q has no folder that %s can see. It gets one with its first file.", title.Label(), t.arr.Name)
		return nil
	}

	onDisk, err := t.arr.FilesUnder(ctx, title.Path)
	if err != nil {
		return failure
	}
	for _, file := range owned {
		if !slices.ContainsFunc(onDisk, func(other media.DiskFile) bool { return media.SamePath(other.Path, file.Path) }) {
			return fault.New(fault.Conflict, "%s cannot scan %q, because its file %q is not on the disk.", t.arr.Name, title.Label(), file.RelativePath).
				Fix("Put the file back, or have the app rescan the title.")
		}
	}
	return failure
}

func (t *task) findFile(files []media.Candidate, c *candidate) (media.Candidate, error) {
	if at := slices.IndexFunc(files, func(f media.Candidate) bool { return f.Path == c.scanned.Path }); at >= 0 {
		return files[at], nil
	}
	return media.Candidate{}, fault.New(fault.StaleReference, "The file %q is no longer there.", c.scanned.FileName).Fix("Inspect again.")
}

type candidatesData struct {
	Source     string         `json:"source"`
	Candidates []candidateRow `json:"candidates"`
}

type candidateRow struct {
	Reference    string        `json:"reference"`
	FileName     string        `json:"fileName"`
	Size         int64         `json:"sizeBytes"`
	Media        *link         `json:"media,omitzero"`
	Season       *int          `json:"seasonNumber,omitzero"`
	Episodes     []*link       `json:"episodes,omitzero"`
	Quality      media.Quality `json:"quality,omitzero"`
	Languages    []string      `json:"languages"`
	ReleaseGroup string        `json:"releaseGroup,omitzero"`
	ReleaseType  string        `json:"releaseType,omitzero"`
	media.Formats
	IndexerFlags []string `json:"indexerFlags,omitempty"`
	Decision     struct {
		Importable bool              `json:"importable"`
		Rejections []media.Rejection `json:"rejections"`
	} `json:"decision"`
	InLibrary  bool   `json:"existingLibraryFile"`
	SourceKind string `json:"sourceKind"`
}

func (t *task) candidateRow(c *candidate) candidateRow {
	f := c.shown
	// A reference stands for one reading of a file, so another reading gets another.
	key := fmt.Sprint(f.Path, f.ClientID, c.scanned.Reading(), f.Reading(), f.Rejections)
	row := candidateRow{
		Reference: t.mint(ref.Candidate, handle{key: key, detail: c}), FileName: f.FileName, Size: f.Size,
		Media: t.titleLink(f.TitleID, f.TitleExternalID, f.TitleName), Season: f.Season, Episodes: t.episodeLinks(f.Episodes),
		Quality: f.Quality, Languages: media.Names(f.Languages), ReleaseGroup: redact.Reason(f.ReleaseGroup), ReleaseType: f.ReleaseType,
		Formats: f.Formats, IndexerFlags: f.IndexerFlags, InLibrary: f.InLibrary, SourceKind: "library_context",
	}

	row.Decision.Rejections = f.Rejections
	if !media.IsVideo(f.Path) {
		row.Decision.Rejections = append([]media.Rejection{{Reason: ops.NotVideo, Type: "permanent"}}, f.Rejections...)
	}
	row.Decision.Importable = len(row.Decision.Rejections) == 0

	if len(f.Rejections) > 0 && f.TitleID > 0 && !ops.MayBeProgram(f) {
		t.warn("A rejection can outlive a right mapping. Check the mapping, and give arr_import_execute overrule: true if the file is wanted.")
	}

	if c.download != nil {
		row.SourceKind = "tracked_download"
	}
	return row
}

func (t *task) inspect(ctx context.Context, from source) (candidatesData, error) {
	files, err := paged(t, func() ([]media.Candidate, error) {
		t.Progress(t.arr.Name + " is scanning the files")
		files, err := t.scan(ctx, from)
		total := len(files)
		if files = lists.Where(files, func(f media.Candidate) bool { return f.Path != "" }); len(files) < total {
			t.warn("Left out for having no path: %s.", media.Count(total-len(files), "file"))
		}
		// The apps list a stray file in a title's folder without reading its name, and so without rejections.
		if from.download == nil && slices.ContainsFunc(files, func(f media.Candidate) bool { return !f.InLibrary && f.Quality.ID == 0 }) {
			t.warn("Files of Unknown quality have not been judged yet. Put each through candidate_reprocess before importing it.")
		}
		if err == nil && total == 0 && from.download == nil {
			t.warn("The scan found no video.")
		} else if err == nil && total == 0 {
			t.warn("The scan found nothing. It looks the same when the folder is gone or out of the app's reach, or holds only archives or an executable.")
		}
		return files, err
	})
	return candidatesData{t.Operation.Name, lists.Map(files, func(f media.Candidate) candidateRow {
		return t.candidateRow(&candidate{source: from, scanned: f, shown: f})
	})}, err
}

func inspectDownload(ctx context.Context, t *task, in *queueArgs) (candidatesData, error) {
	return t.inspect(ctx, source{download: t.held[in.Queue]})
}

type libraryScanArgs struct {
	Media  string `json:"media" arg:"required ref=med"`
	Season *int   `json:"seasonNumber" arg:"min=0 max=1000"`
	queryArgs
}

func inspectLibrary(ctx context.Context, t *task, in *libraryScanArgs) (candidatesData, error) {
	h, err := t.want("media", in.Media, t.arr.TitleKind())
	if err != nil {
		return candidatesData{}, err
	}
	if t.arr.App.Can(media.ManagesFilms) {
		if in.Season != nil && *in.Season > 0 {
			return candidatesData{}, fault.New(fault.InvalidInput, "A film has no seasons.").Fix("Leave seasonNumber out.")
		}
		return t.inspect(ctx, source{titleID: h.id})
	}
	return t.inspect(ctx, source{titleID: h.id, season: in.Season})
}
