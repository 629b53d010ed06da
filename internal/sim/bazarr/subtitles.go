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
	// folders is keyed by the video's path, so episodes that share a file share its subtitles.
	folders map[string]*folder
	history []object
	tasked  bool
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

func (s *side) wanted() []video {
	return slices.DeleteFunc(s.videos(0), func(v video) bool { return len(s.missing(v)) == 0 })
}

func (s *side) renderWanted(v video) object {
	o := object{"missing_subtitles": renderSubtitles(v, s.missing(v)), "sceneName": nil, "tags": []string{}}
	if !s.tv {
		o["title"], o["radarrId"] = v.title.Name, v.title.ID
		return o
	}
	o["seriesTitle"], o["episodeTitle"], o["episode_number"] = v.title.Name, fmt.Sprint("Episode ", v.Number), fmt.Sprintf("%dx%d", v.Season, v.Number)
	o["sonarrSeriesId"], o["sonarrEpisodeId"] = v.title.ID, v.ID
	return o
}

func (s *side) withFile(o object, v video) object {
	o["path"] = "/" + host.SecretFolder + v.Path
	o["subtitles"] = renderSubtitles(v, s.folder(v).indexed)
	o["missing_subtitles"] = renderSubtitles(v, s.missing(v))
	return o
}

// listTitles leaves out the films that have no file. A year is a string.
func (s *side) listTitles(r *http.Request) (int, any) {
	ids := r.URL.Query()[s.id+"[]"]
	listed := func(t pvr.Synced) bool {
		return (ids == nil || slices.Contains(ids, strconv.Itoa(t.ID))) && (s.tv || len(t.Videos) > 0)
	}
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
	ids := r.URL.Query()["seriesid[]"]
	if ids == nil {
		return http.StatusNotFound, "Series or Episode ID not provided"
	}
	videos := slices.DeleteFunc(s.videos(0), func(v video) bool { return !slices.Contains(ids, strconv.Itoa(v.title.ID)) })
	slices.SortFunc(videos, func(a, b video) int { return slices.Compare([]int{b.Season, b.Number}, []int{a.Season, a.Number}) })
	return http.StatusOK, object{"data": rest.Render(videos, nil, func(v video) object {
		return s.withFile(object{"title": fmt.Sprint("Episode ", v.Number), "season": v.Season, "episode": v.Number, "sonarrSeriesId": v.title.ID, "sonarrEpisodeId": v.ID}, v)
	})}
}

// download saves what the providers have.
func (s *side) download(v video, wanted ...subtitle) {
	for _, want := range wanted {
		if v.unreachable() || !s.app.askProviders() || v.title.Name == "Nosferatu" && want.code == "fr" {
			continue
		}
		s.save(v, want.code)

		event := s.renderWanted(v)
		delete(event, "missing_subtitles")
		event["action"], event["timestamp"], event["subtitles_path"] = 1, "just now", "/"+host.SecretFolder+v.Path
		event["description"] = languageOf(want.code).name + " subtitles downloaded from gestdown with a score of 94.17%."
		s.history = slices.Insert(s.history, 0, event)
	}
}

// act answers 204 for an unknown title, and when nothing is found.
func (s *side) act(r *http.Request) (int, any) {
	videos := s.videos(rest.Int(r.FormValue(s.id), -1))

	switch r.FormValue("action") {
	case "search-missing":
		return s.searchMissing(videos)
	case "scan-disk":
		for _, v := range videos {
			s.folder(v).scan()
		}
		return http.StatusNoContent, nil
	}
	return http.StatusBadRequest, "Unknown action"
}

func (s *side) searchMissing(videos []video) (int, any) {
	for _, v := range videos {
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
	s.download(videos[0], subtitle{code: r.FormValue("language")})
	return http.StatusNoContent, nil
}
