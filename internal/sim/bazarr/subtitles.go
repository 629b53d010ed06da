package bazarr

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/sim/host"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/rest"
)

// side is the series or the films.
type side struct {
	app    *App
	source Source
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

func (s *side) unreachable(v video) bool {
	return slices.Contains(s.app.world.Unreachable, v.title.Name)
}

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

// wanted has the newest first.
func (s *side) wanted() []video {
	wanted := slices.DeleteFunc(s.videos(0), func(v video) bool { return len(s.missing(v)) == 0 })
	slices.SortFunc(wanted, func(a, b video) int { return b.ID - a.ID })
	return wanted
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
	o["path"] = shown(v.Path)
	o["subtitles"] = renderSubtitles(v, s.folder(v).indexed)
	o["missing_subtitles"] = renderSubtitles(v, s.missing(v))
	return o
}

func sortTitle(t pvr.Synced) string { return strings.TrimPrefix(strings.ToLower(t.Name), "the ") }

// listTitles leaves out the films that have no file. A year is a string, and the total ignores the ids asked for.
func (s *side) listTitles(r *http.Request) (int, any) {
	titles := slices.DeleteFunc(slices.Clone(s.source.Sync()), func(t pvr.Synced) bool { return !s.tv && len(t.Videos) == 0 })
	slices.SortStableFunc(titles, func(a, b pvr.Synced) int { return strings.Compare(sortTitle(a), sortTitle(b)) })

	ids := r.URL.Query()[s.id+"[]"]
	listed := func(t pvr.Synced) bool { return ids == nil || slices.Contains(ids, strconv.Itoa(t.ID)) }
	rows := rest.Render(titles, listed, func(t pvr.Synced) object {
		o := object{
			"title": t.Name, "year": strconv.Itoa(t.Year), "alternativeTitles": append([]string{}, t.Alternates...), "profileId": nil,
			"path": shown(t.Path), "poster": "/images/" + host.SecretHost + "/poster.jpg", "monitored": true,
		}
		if id := s.app.world.profileID(&t); id != 0 {
			o["profileId"] = id
		}
		if s.tv {
			return rest.Fill(o, t.ID, "sonarrSeriesId")
		}
		return s.withFile(rest.Fill(o, t.ID, "radarrId"), video{&t, t.Videos[0]})
	})
	return http.StatusOK, object{"data": window(r, rows), "total": len(titles)}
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
	world := &s.app.world
	for _, want := range wanted {
		found := want.kind
		if s.unreachable(v) || !s.app.askProviders() || slices.Contains(world.NotOffered[v.title.Name], found.Code) {
			continue
		}

		found.HI = found.HI && world.OffersHI
		s.save(v, found)
		s.record(v, fmt.Sprintf("%s subtitles downloaded from %s with a score of 94.17%%.", found.label(), world.Providers[0]))
	}
}

// record adds to the history.
func (s *side) record(v video, description string) {
	event := s.renderWanted(v)
	delete(event, "missing_subtitles")
	event["timestamp"] = "now"
	event["subtitles_path"] = shown(v.Path)
	event["description"] = description

	s.history = slices.Insert(s.history, 0, event)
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
		if s.unreachable(v) {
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
	case s.unreachable(videos[0]):
		return http.StatusInternalServerError, "Movie file not found. Path mapping issue?"
	case s.app.world.profileID(videos[0].title) == 0:
		return http.StatusInternalServerError, object{"message": "Internal Server Error"}
	}

	kind := Kind{Code: r.FormValue("language"), Forced: r.FormValue("forced") == "True", HI: r.FormValue("hi") == "True"}
	s.download(videos[0], subtitle{kind: kind})
	return http.StatusNoContent, nil
}
