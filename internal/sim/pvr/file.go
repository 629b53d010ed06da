package pvr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/sim/servarr"
)

// owner names a title in whichever way the app does.
type owner struct {
	SeriesID int `json:"seriesId,omitempty"`
	MovieID  int `json:"movieId,omitempty"`
}

func (a *App) owner(t *title) owner {
	if a.tv {
		return owner{SeriesID: t.id}
	}
	return owner{MovieID: t.id}
}

// ownerID ignores the other app's spelling.
func (a *App) ownerID(o owner) int {
	if a.tv {
		return o.SeriesID
	}
	return o.MovieID
}

type fileResource struct {
	owner
	SeasonNumber *int         `json:"seasonNumber,omitempty"`
	RelativePath string       `json:"relativePath"`
	Path         string       `json:"path"`
	Size         int64        `json:"size"`
	DateAdded    time.Time    `json:"dateAdded"`
	SceneName    string       `json:"sceneName,omitempty"`
	ReleaseGroup string       `json:"releaseGroup,omitempty"`
	Edition      *string      `json:"edition,omitempty"`
	Languages    []language   `json:"languages"`
	Quality      qualityModel `json:"quality"`
	*formats
	IndexerFlags        int       `json:"indexerFlags"`
	ReleaseType         string    `json:"releaseType,omitempty"`
	MediaInfo           MediaInfo `json:"mediaInfo"`
	OriginalFilePath    string    `json:"originalFilePath,omitempty"`
	QualityCutoffNotMet bool      `json:"qualityCutoffNotMet"`
	ID                  int       `json:"id"`
}

// MediaInfo is what the app found inside a file.
type MediaInfo struct {
	AudioBitrate          int     `json:"audioBitrate"`
	AudioChannels         float64 `json:"audioChannels"`
	AudioCodec            string  `json:"audioCodec"`
	AudioLanguages        string  `json:"audioLanguages"`
	AudioStreamCount      int     `json:"audioStreamCount"`
	VideoBitDepth         int     `json:"videoBitDepth"`
	VideoBitrate          int     `json:"videoBitrate"`
	VideoCodec            string  `json:"videoCodec"`
	VideoFps              float64 `json:"videoFps"`
	VideoDynamicRange     string  `json:"videoDynamicRange"`
	VideoDynamicRangeType string  `json:"videoDynamicRangeType"`
	Resolution            string  `json:"resolution"`
	RunTime               string  `json:"runTime"`
	ScanType              string  `json:"scanType"`
	Subtitles             string  `json:"subtitles"`
}

func (a *App) renderFile(f *file) *fileResource {
	height, minutes := max(f.quality.Quality.Resolution, 480), f.title.runtime
	out := &fileResource{
		ID: f.id, owner: a.owner(f.title), RelativePath: f.relativePath, Path: f.path(), Size: f.size, DateAdded: f.added,
		SceneName: f.sceneName, ReleaseGroup: f.group, Languages: f.languages, Quality: f.quality, formats: new(a.formats(f.traits)),
		IndexerFlags: f.indexerFlags, QualityCutoffNotMet: a.belowCutoff(f.title, f.quality),
		MediaInfo: MediaInfo{
			AudioBitrate: 640000, AudioChannels: 5.1, AudioCodec: pick("EAC3,AC3,DTS", f.id), AudioLanguages: "eng", AudioStreamCount: 1,
			VideoBitDepth: 8, VideoCodec: "x264", VideoFps: 23.976, Resolution: fmt.Sprintf("%dx%d", height*16/9, height),
			RunTime: strings.TrimPrefix(fmt.Sprintf("%d:%02d:07", minutes/60, minutes%60), "0:"), ScanType: "Progressive", Subtitles: "eng/fre/spa",
		},
	}
	if f.probed != nil {
		f.probed(&out.MediaInfo)
	}
	if items := f.items(); a.tv {
		out.SeasonNumber, out.ReleaseType = &items[0].season, f.releaseType()
	} else {
		out.Edition = &f.edition
		if f.sceneName != "" {
			out.OriginalFilePath = f.sceneName + "/" + f.sceneName + ".mkv"
		}
	}
	return out
}

func (f *file) releaseType() string {
	if f.fromPack {
		return "seasonPack"
	}
	return releaseType(f.items())
}

type fileInput struct {
	ID                    int
	Quality               *qualityModel
	Languages             []language
	ReleaseGroup, Edition *string
	IndexerFlags          *int
}

func (a *App) fileModel() string { return a.word("EpisodeFile", "MovieFile") }

func (a *App) routeFiles() {
	route := strings.ToLower(a.fileModel())
	a.Route("GET "+route, func(r *request) reply { return servarr.OK(servarr.Map(oldestFirst(a.selectFiles(r)), a.renderFile)) })
	a.Route("GET "+route+"/{id}", func(r *request) reply { return servarr.OK(a.renderFile(servarr.Found(a.files[r.ID]))) })
	a.Route("PUT "+route+"/{id}", a.updateFile)
	a.Route("PUT "+route+"/bulk", func(r *request) reply {
		var edits []fileInput
		r.Decode(&edits)
		files := a.someFiles(servarr.Map(edits, func(in fileInput) int { return in.ID }))
		for i, f := range files {
			a.editFile(f, edits[i])
		}
		return servarr.Accepted(servarr.Map(files, a.renderFile))
	})
	a.Route("DELETE "+route+"/{id}", func(r *request) reply {
		f := servarr.Row(a.files, a.fileModel(), r.ID)
		a.deleteFile(f, f.title)
		return servarr.OK(nil)
	})
	a.Route("DELETE "+route+"/bulk", func(r *request) reply {
		var body map[string][]int
		r.Decode(&body)
		files := a.someFiles(body[a.word("episodeFileIds", "movieFileIds")])
		for _, f := range files {
			// Every path is resolved against the first file's title, so other titles' files stay on disk.
			a.deleteFile(f, files[0].title)
		}
		return servarr.OK(object{})
	})
	a.Route("GET rename", a.previewRename)
}

func oldestFirst(files []*file) []*file {
	slices.SortFunc(files, func(x, y *file) int { return x.id - y.id })
	return files
}

func (a *App) someFiles(ids []int) []*file {
	if len(ids) == 0 {
		panic(servarr.Crash("Sequence contains no elements"))
	}
	return servarr.Rows(a.files, ids)
}

func (a *App) selectFiles(r *request) (files []*file) {
	byTitle, byID := a.noun+"Id", a.word("episodeFileIds", "movieFileIds")
	switch {
	case r.Has(byTitle) && a.tv:
		return a.title(r.Int(byTitle, 0)).files()
	case r.Has(byTitle):
		for _, id := range r.Ints(byTitle) {
			if t := a.titles[id]; t != nil {
				files = append(files, t.files()...)
			}
		}
		return files
	case r.Has(byID):
		return servarr.Rows(a.files, r.Ints(byID))
	}
	panic(servarr.BadRequest(byTitle + " or " + byID + " must be provided"))
}

// updateFile is the single PUT. It overwrites the quality even if none is sent; Sonarr's ignores
// languages, and Radarr's overwrites those and the edition too.
func (a *App) updateFile(r *request) reply {
	var in fileInput
	r.Decode(&in)
	f := servarr.Row(a.files, a.fileModel(), cmp.Or(in.ID, r.ID))
	in.Quality = cmp.Or(in.Quality, new(a.quality(0)))
	if a.tv {
		in.Languages, in.IndexerFlags = nil, nil
	} else {
		if in.IndexerFlags == nil {
			panic(servarr.Crash("Nullable object must have a value."))
		}
		in.Languages, in.Edition = append([]language{}, in.Languages...), cmp.Or(in.Edition, new(""))
	}
	a.editFile(f, in)
	return servarr.Accepted(a.renderFile(f))
}

func (a *App) editFile(f *file, in fileInput) {
	f.title.changed()
	if in.Quality != nil {
		f.quality = a.storedQuality(*in.Quality)
	}
	if in.Languages != nil {
		f.languages = a.storedLanguages(in.Languages)
	}
	f.group, f.edition = *cmp.Or(in.ReleaseGroup, &f.group), *cmp.Or(in.Edition, &f.edition)
	f.indexerFlags = *cmp.Or(in.IndexerFlags, &f.indexerFlags)
}

// attach records a file for the items. The caller puts it on disk.
func (a *App) attach(items []*item, f *file) *file {
	f.id, f.title = next(&a.last.file), items[0].title
	a.files[f.id] = f
	for _, i := range items {
		i.file = f
	}
	f.title.changed()
	return f
}

// detach forgets a file and says why in the history.
func (a *App) detach(f *file, reason string) {
	items := f.items()
	a.record(a.word("episodeFileDeleted", "movieFileDeleted"), items, f.path(), f.traits, "", map[string]string{"reason": reason, "size": fmt.Sprint(f.size)})
	for _, i := range items {
		i.file = nil
	}
	delete(a.files, f.id)
	f.title.changed()
}

func (a *App) previewRename(r *request) reply {
	previews, seasons := []object{}, r.Ints("seasonNumber")
	if !a.tv && !r.Has("movieId") {
		panic(servarr.BadRequest("movieId must be provided"))
	}
	if a.tv {
		a.title(r.Int("seriesId", 0))
	}
	for _, f := range a.selectFiles(r) {
		items := f.items()
		proper := a.properPath(items, f.quality)
		if proper == f.relativePath || a.tv && !servarr.Allows(seasons, items[0].season) {
			continue
		}
		preview := object{a.noun + "Id": f.title.id, a.word("episodeFileId", "movieFileId"): f.id, "existingPath": f.relativePath, "newPath": proper}
		if a.tv {
			preview["seasonNumber"], preview["episodeNumbers"] = items[0].season, episodeNumbers(items)
		}
		previews = append(previews, preview)
	}
	if a.tv {
		slices.Reverse(previews)
	}
	return servarr.OK(previews)
}

func episodeNumbers(items []*item) []int {
	return servarr.Map(items, func(i *item) int { return i.number })
}

// rename gives files their proper names and counts those it changed. One that is not on disk is skipped.
func (a *App) rename(files []*file) (renamed int) {
	for _, f := range files {
		from, old, proper := f.path(), f.relativePath, a.properPath(f.items(), f.quality)
		if _, exists := a.Disk().Size(from); !exists || proper == old {
			continue
		}
		if _, taken := a.Disk().Size(f.title.path + "/" + proper); taken {
			continue
		}
		f.relativePath = proper
		f.title.changed()
		a.Disk().Move(from, f.path())
		a.recordRename(f, old)
		renamed++
	}
	return renamed
}

func (a *App) recordRename(f *file, old string) {
	from := f.title.path + "/" + old
	a.record(a.word("episodeFileRenamed", "movieFileRenamed"), f.items(), from, f.traits, "", map[string]string{
		"sourcePath": from, "sourceRelativePath": old, "path": f.path(), "relativePath": f.relativePath, "size": fmt.Sprint(f.size),
	})
}
