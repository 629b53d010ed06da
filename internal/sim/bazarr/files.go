package bazarr

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// downloaded is the origin of a subtitle that a search saved.
const downloaded = "downloaded"

// subtitle is a file beside a video.
type subtitle struct {
	// ending follows the video's name, as ".en.srt" does.
	ending string
	kind   Kind
	origin string
}

// folder is what is beside one video, and what Bazarr saw there at its last scan.
type folder struct{ onDisk, indexed []subtitle }

func (s *side) folder(v video) *folder {
	if known := s.folders[v.Path]; known != nil {
		return known
	}

	seeded := &folder{}
	for _, code := range s.app.world.Beside(v.title.Name, v.Season) {
		kind := Kind{Code: code}
		seeded.put(subtitle{ending: kind.ending(), kind: kind, origin: "seeded"})
	}
	seeded.scan()

	s.folders[v.Path] = seeded
	return seeded
}

// put writes over any file of the same name.
func (f *folder) put(file subtitle) {
	f.onDisk = slices.DeleteFunc(f.onDisk, func(other subtitle) bool { return other.ending == file.ending })
	f.onDisk = append(f.onDisk, file)
}

// scan leaves out a file whose language it cannot tell.
// It goes on listing a file that has been written over as the language that it had.
func (f *folder) scan() {
	before := f.indexed
	f.indexed = slices.DeleteFunc(slices.Clone(f.onDisk), func(file subtitle) bool { return file.kind.Code == "" })
	for i, file := range f.indexed {
		if at := slices.IndexFunc(before, func(old subtitle) bool { return old.ending == file.ending }); at >= 0 {
			f.indexed[i] = before[at]
		}
	}
}

// save is what a search does with its find.
func (s *side) save(v video, kind Kind) {
	ending := kind.ending()
	if s.app.singleLanguage {
		ending = ".srt"
	}

	s.folder(v).put(subtitle{ending: ending, kind: kind, origin: downloaded})
	s.folder(v).scan()
}

// missing lists what the profile wants and the last scan did not find.
func (s *side) missing(v video) []subtitle {
	var missing []subtitle
	for _, want := range s.app.world.Profiles[s.app.world.profileID(v.title)] {
		serves := func(have subtitle) bool {
			return have.kind.Code == want.Code && have.kind.Forced == want.Forced && (have.kind.HI || !want.HI)
		}
		if !slices.ContainsFunc(s.folder(v).indexed, serves) {
			missing = append(missing, subtitle{kind: want})
		}
	}
	return missing
}

// countMissing counts subtitles, and not the videos that lack them.
func (s *side) countMissing() (count int) {
	for _, v := range s.videos(0) {
		count += len(s.missing(v))
	}
	return count
}

func renderSubtitles(v video, subtitles []subtitle) []object {
	rows := []object{}
	for _, file := range subtitles {
		l := languageOf(file.kind.Code)
		row := object{"name": l.name, "code2": l.code2, "code3": l.code3, "forced": file.kind.Forced, "hi": file.kind.HI}
		if file.ending != "" {
			row["path"] = shown(strings.TrimSuffix(v.Path, path.Ext(v.Path)) + file.ending)
			row["file_size"] = 40_000
		}
		rows = append(rows, row)
	}
	return rows
}

// withVideo runs f on a film, or on an episode named as "Signal/Noise S01E02".
func (a *App) withVideo(name string, f func(*side, video)) {
	a.Locked(func() {
		for _, s := range []*side{a.movies, a.series} {
			for _, v := range s.videos(0) {
				if name == v.title.Name && !s.tv || name == fmt.Sprintf("%s S%02dE%02d", v.title.Name, v.Season, v.Number) {
					f(s, v)
					return
				}
			}
		}
		panic("no video named " + name)
	})
}

func (a *App) inFolder(name string, f func(*folder)) {
	a.withVideo(name, func(s *side, v video) { f(s.folder(v)) })
}

// Scan has Bazarr look beside a video, as it does on its own schedule.
func (a *App) Scan(video string) { a.inFolder(video, (*folder).scan) }

// DeleteSubtitle deletes a file as Bazarr's own pages do, which its history tells.
func (a *App) DeleteSubtitle(name string, kind Kind) {
	a.withVideo(name, func(s *side, v video) {
		f := s.folder(v)
		f.onDisk = slices.DeleteFunc(f.onDisk, func(file subtitle) bool { return file.kind == kind })
		f.scan()
		s.record(v, kind.label()+" subtitles deleted from disk.")
	})
}

// SetUnreachable says which titles' files Bazarr cannot see.
func (a *App) SetUnreachable(titles ...string) { a.Locked(func() { a.world.Unreachable = titles }) }

// PutSubtitle puts a file beside a video by hand. Bazarr does not know of it before a scan.
// With no code, its language cannot be told.
func (a *App) PutSubtitle(video, ending, code string) {
	a.inFolder(video, func(f *folder) { f.put(subtitle{ending: ending, kind: Kind{Code: code}, origin: "by hand"}) })
}

// RemoveSubtitles leaves a video with none, which Bazarr knows.
func (a *App) RemoveSubtitles(video string) {
	a.inFolder(video, func(f *folder) { *f = folder{} })
}

// Subtitles lists the files beside a video in order, each as ".en.srt: en by hand".
func (a *App) Subtitles(video string) (files []string) {
	a.inFolder(video, func(f *folder) {
		for _, file := range f.onDisk {
			files = append(files, fmt.Sprintf("%s: %s %s", file.ending, file.kind.Code, file.origin))
		}
	})
	slices.Sort(files)
	return files
}

// UseSingleLanguage has every language saved under the video's own name.
func (a *App) UseSingleLanguage() { a.Locked(func() { a.singleLanguage = true }) }

// WantHearingImpaired adds English for the hard of hearing to the profile.
func (a *App) WantHearingImpaired() {
	a.Locked(func() { a.world.Profiles[1] = append(a.world.Profiles[1], Kind{Code: "en", HI: true}) })
}
