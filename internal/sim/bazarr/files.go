package bazarr

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"bosun/internal/sim/host"
)

// downloaded is the origin of a subtitle that a search saved.
const downloaded = "downloaded"

// subtitle is a file beside a video.
type subtitle struct {
	// ending follows the video's name, as ".en.srt" does.
	ending string
	code   string
	hi     bool
	origin string
}

// folder is what is beside one video, and what Bazarr saw there at its last scan.
type folder struct{ onDisk, indexed []subtitle }

func (s *side) folder(v video) *folder {
	if known := s.folders[v.Path]; known != nil {
		return known
	}

	codes := profile
	if name := v.title.Name; slices.Contains([]string{"Metropolis", "Nosferatu", "Charade"}, name) || name == "The Lighthouse Ledger" && v.Season == 2 {
		codes = profile[:1]
	}

	seeded := &folder{}
	for _, code := range codes {
		seeded.put(subtitle{ending: "." + code + ".srt", code: code, origin: "seeded"})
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
	f.indexed = slices.DeleteFunc(slices.Clone(f.onDisk), func(file subtitle) bool { return file.code == "" })
	for i, file := range f.indexed {
		if at := slices.IndexFunc(before, func(old subtitle) bool { return old.ending == file.ending }); at >= 0 {
			f.indexed[i] = before[at]
		}
	}
}

// save is what a search does with its find. The providers have only the plain kind, whichever was asked for.
func (s *side) save(v video, code string) {
	ending := "." + code + ".srt"
	if s.app.singleLanguage {
		ending = ".srt"
	}

	s.folder(v).put(subtitle{ending: ending, code: code, origin: downloaded})
	s.folder(v).scan()
}

// missing lists what the profile wants and the last scan did not find.
func (s *side) missing(v video) []subtitle {
	if !profiled(v.title) {
		return nil
	}

	var wanted []subtitle
	for _, code := range profile {
		wanted = append(wanted, subtitle{code: code})
	}
	if s.app.wantsHI {
		wanted = append(wanted, subtitle{code: "en", hi: true})
	}

	return slices.DeleteFunc(wanted, func(want subtitle) bool {
		return slices.ContainsFunc(s.folder(v).indexed, func(have subtitle) bool { return have.code == want.code && (have.hi || !want.hi) })
	})
}

func renderSubtitles(v video, subtitles []subtitle) []object {
	rows := []object{}
	for _, file := range subtitles {
		l := languageOf(file.code)
		row := object{"name": l.name, "code2": l.code2, "code3": l.code3, "forced": false, "hi": file.hi}
		if file.ending != "" {
			row["path"] = "/" + host.SecretFolder + strings.TrimSuffix(v.Path, path.Ext(v.Path)) + file.ending
			row["file_size"] = 40_000
		}
		rows = append(rows, row)
	}
	return rows
}

// inFolder runs f on the folder of a film, or of an episode named as "Signal/Noise S01E02".
func (a *App) inFolder(name string, f func(*folder)) {
	a.Locked(func() {
		for _, s := range []*side{a.movies, a.series} {
			for _, v := range s.videos(0) {
				if name == v.title.Name && !s.tv || name == fmt.Sprintf("%s S%02dE%02d", v.title.Name, v.Season, v.Number) {
					f(s.folder(v))
					return
				}
			}
		}
		panic("no video named " + name)
	})
}

// PutSubtitle puts a file beside a video by hand. Bazarr does not know of it before a scan.
// With no code, its language cannot be told.
func (a *App) PutSubtitle(video, ending, code string) {
	a.inFolder(video, func(f *folder) { f.put(subtitle{ending: ending, code: code, origin: "by hand"}) })
}

// RemoveSubtitles leaves a video with none, which Bazarr knows.
func (a *App) RemoveSubtitles(video string) {
	a.inFolder(video, func(f *folder) { *f = folder{} })
}

// Subtitles lists the files beside a video in order, each as ".en.srt: en by hand".
func (a *App) Subtitles(video string) (files []string) {
	a.inFolder(video, func(f *folder) {
		for _, file := range f.onDisk {
			files = append(files, fmt.Sprintf("%s: %s %s", file.ending, file.code, file.origin))
		}
	})
	slices.Sort(files)
	return files
}

// UseSingleLanguage has every language saved under the video's own name.
func (a *App) UseSingleLanguage() { a.Locked(func() { a.singleLanguage = true }) }

// WantHearingImpaired adds English for the hard of hearing to the profile.
func (a *App) WantHearingImpaired() { a.Locked(func() { a.wantsHI = true }) }
