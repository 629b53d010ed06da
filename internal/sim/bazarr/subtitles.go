package bazarr

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"bosun/internal/sim/host"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/rest"
)

var profile = []string{"en", "fr"}

// side is the series or the films.
type side struct {
	app    *App
	source *pvr.App
	tv     bool
	// id is the name of a title's id in a request.
	id string
	// downloaded holds language codes by video.
	downloaded map[int][]string
	history    []object
	tasked     bool
}

type video struct {
	title *pvr.Synced
	pvr.SyncedVideo
}

func (v video) unreachable() bool { return v.title.Name == "Charade" }

func profiled(title *pvr.Synced) bool { return title.Name != "Sintel" }

// videos lists one title's, or with zero every title's.
func (s *side) videos(titleID int) (videos []video) {
	for _, title := range s.source.Sync() {
		for _, v := range title.Videos {
			if titleID == 0 || title.ID == titleID {
				videos = append(videos, video{&title, v})
			}
		}
	}
	return videos
}

func (s *side) has(v video) []string {
	seeded := profile
	if name := v.title.Name; slices.Contains([]string{"Metropolis", "Nosferatu", "Charade"}, name) || name == "The Lighthouse Ledger" && v.Season == 2 {
		seeded = profile[:1]
	}
	return slices.Concat(seeded, s.downloaded[v.ID])
}

func (s *side) missing(v video) []string {
	return slices.DeleteFunc(slices.Clone(profile), func(code string) bool { return !profiled(v.title) || slices.Contains(s.has(v), code) })
}

func (s *side) wanted() []video {
	return slices.DeleteFunc(s.videos(0), func(v video) bool { return len(s.missing(v)) == 0 })
}

func renderLanguages(codes []string, path string) []object {
	return rest.Render(languages, func(l language) bool { return slices.Contains(codes, l.code2) }, func(l language) object {
		o := object{"name": l.name, "code2": l.code2, "code3": l.code3, "forced": false, "hi": false}
		if path != "" {
			o["path"], o["file_size"] = "/"+host.SecretFolder+path+"."+l.code2+".srt", 40_000
		}
		return o
	})
}

func (s *side) renderWanted(v video) object {
	o := object{"missing_subtitles": renderLanguages(s.missing(v), ""), "sceneName": nil, "tags": []string{}}
	if !s.tv {
		o["title"], o["radarrId"] = v.title.Name, v.title.ID
		return o
	}
	o["seriesTitle"], o["episodeTitle"], o["episode_number"] = v.title.Name, fmt.Sprint("Episode ", v.Number), fmt.Sprintf("%dx%d", v.Season, v.Number)
	o["sonarrSeriesId"], o["sonarrEpisodeId"] = v.title.ID, v.ID
	return o
}

func (s *side) withFile(o object, v video) object {
	o["path"], o["subtitles"], o["missing_subtitles"] = "/"+host.SecretFolder+v.Path, renderLanguages(s.has(v), v.Path), renderLanguages(s.missing(v), "")
	return o
}

// listTitles leaves out the films that have no file. A year is a string.
func (s *side) listTitles(r *http.Request) (int, any) {
	id := rest.Int(r.FormValue(s.id+"[]"), 0)
	listed := func(t pvr.Synced) bool { return (id == 0 || t.ID == id) && (s.tv || len(t.Videos) > 0) }
	return paged(r, rest.Render(s.source.Sync(), listed, func(t pvr.Synced) object {
		o := object{
			"title": t.Name, "year": strconv.Itoa(t.Year), "alternativeTitles": append([]string{}, t.Alternates...), "profileId": nil,
			"path": "/" + host.SecretFolder + t.Path, "poster": "/images/" + host.SecretHost + "/poster.jpg", "monitored": true,
		}
		if profiled(&t) {
			o["profileId"] = 1
		}
		if s.tv {
			return rest.Fill(o, t.ID, "sonarrSeriesId")
		}
		return s.withFile(rest.Fill(o, t.ID, "radarrId"), video{&t, t.Videos[0]})
	}))
}

func (s *side) listEpisodes(r *http.Request) (int, any) {
	id := rest.Int(r.FormValue("seriesid[]"), 0)
	if id == 0 {
		return http.StatusNotFound, "Series or Episode ID not provided"
	}
	videos := s.videos(id)
	slices.SortFunc(videos, func(a, b video) int { return slices.Compare([]int{b.Season, b.Number}, []int{a.Season, a.Number}) })
	return http.StatusOK, object{"data": rest.Render(videos, nil, func(v video) object {
		return s.withFile(object{"title": fmt.Sprint("Episode ", v.Number), "season": v.Season, "episode": v.Number, "sonarrSeriesId": id, "sonarrEpisodeId": v.ID}, v)
	})}
}

// download saves what the providers have, over any subtitle of that language.
func (s *side) download(v video, codes ...string) {
	for _, l := range languages {
		if !slices.Contains(codes, l.code2) || v.unreachable() || len(s.app.throttled) == len(providers) || v.title.Name == "Nosferatu" && l.code2 == "fr" {
			continue
		}
		s.downloaded[v.ID] = append(s.downloaded[v.ID], l.code2)
		event := s.renderWanted(v)
		delete(event, "missing_subtitles")
		event["action"], event["timestamp"], event["subtitles_path"] = 1, "just now", "/"+host.SecretFolder+v.Path
		event["description"] = l.name + " subtitles downloaded from gestdown with a score of 94.17%."
		s.history = slices.Insert(s.history, 0, event)
	}
}

// searchMissing answers 204 for an unknown title, and when nothing is found.
func (s *side) searchMissing(r *http.Request) (int, any) {
	if r.FormValue("action") != "search-missing" {
		return http.StatusBadRequest, "Unknown action"
	}
	for _, v := range s.videos(rest.Int(r.FormValue(s.id), -1)) {
		if v.unreachable() {
			return http.StatusInternalServerError, "Movie file not found. Path mapping issue?"
		}
		s.download(v, s.missing(v)...)
	}
	return http.StatusNoContent, nil
}

func (s *side) searchOne(r *http.Request) (int, any) {
	if r.FormValue(s.id) == "" || r.FormValue("language") == "" || r.FormValue("hi") == "" || r.FormValue("forced") == "" {
		return http.StatusBadRequest, object{"message": "Input payload validation failed"}
	}
	videos := slices.DeleteFunc(s.videos(rest.Int(r.FormValue(s.id), -1)), func(v video) bool { return s.tv && v.ID != rest.Int(r.FormValue("episodeid"), 0) })
	switch {
	case len(videos) == 0:
		return http.StatusNotFound, map[bool]string{true: "Episode not found", false: "Movie not found"}[s.tv]
	case videos[0].unreachable():
		return http.StatusInternalServerError, "Movie file not found. Path mapping issue?"
	case !profiled(videos[0].title):
		return http.StatusInternalServerError, object{"message": "Internal Server Error"}
	}
	s.download(videos[0], r.FormValue("language"))
	return http.StatusNoContent, nil
}
