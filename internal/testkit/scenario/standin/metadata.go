package standin

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// tunnel answers a proxy's CONNECT. Whatever host was asked for, the other end is the stand-in for the services.
func (s *Server) tunnel(w http.ResponseWriter) {
	services, err := net.Dial("tcp", s.services.Listener.Addr().String())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer func() { _ = services.Close() }()

	app, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer func() { _ = app.Close() }()

	_, _ = io.WriteString(app, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(services, buffered)
		_ = services.Close()
	}()
	_, _ = io.Copy(app, services)
}

func (s *Server) metadataHandler() http.Handler {
	mux := http.NewServeMux()
	metadata := func(pattern string, handler http.HandlerFunc) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if s.MetadataDown.Load() {
				http.Error(w, "down", http.StatusServiceUnavailable)
				return
			}
			handler(w, r)
		})
	}
	metadata("GET api.radarr.video/v1/search", s.search(false, "q"))
	metadata("GET api.radarr.video/v1/movie/{id}", s.byID(false, describe))
	metadata("GET api.radarr.video/v1/movie/collection/{id}", s.byID(false, describeCollection))
	metadata("GET skyhook.sonarr.tv/v1/tvdb/search/en/", s.search(true, "term"))
	metadata("GET skyhook.sonarr.tv/v1/tvdb/shows/en/{id}", s.byID(true, describe))

	// The apps' health checks and scene mappings ask their makers' other services.
	mux.HandleFunc("GET /v1/time", func(w http.ResponseWriter, _ *http.Request) {
		sendJSON(w, object{"dateTimeUtc": time.Now().UTC().Format(time.RFC3339)})
	})
	mux.HandleFunc("GET /v1/update/{branch}", func(w http.ResponseWriter, _ *http.Request) { sendJSON(w, object{"available": false}) })
	for _, path := range []string{"/v1/ping", "/v1/notification", "/v1/scenemapping", "/v1/dailyseries"} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) { sendJSON(w, []object{}) })
	}
	return mux
}

func (s *Server) search(series bool, parameter string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		matches := func(title Title) bool {
			return title.IsSeries() == series && hasWords(fmt.Sprint(title.Name, " ", title.Year), r.FormValue(parameter))
		}

		found := []object{}
		for _, title := range s.findTitles(matches) {
			found = append(found, describe(title))
		}
		sendJSON(w, found)
	}
}

func (s *Server) byID(series bool, render func(Title) object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		found := s.findTitles(func(title Title) bool {
			return title.IsSeries() == series && strconv.Itoa(title.ID) == r.PathValue("id")
		})
		if len(found) == 0 {
			http.NotFound(w, r)
			return
		}
		sendJSON(w, render(found[0]))
	}
}

func describe(title Title) object {
	if title.IsSeries() {
		return describeSeries(title)
	}
	return describeFilm(title)
}

func describeFilm(film Title) object {
	none := []object{}
	firstOf := func(month time.Month) time.Time { return time.Date(film.Year, month, 1, 0, 0, 0, 0, time.UTC) }

	return object{
		"tmdbId": film.ID, "imdbId": film.imdbID(), "title": film.Name, "originalTitle": film.Name, "titleSlug": strconv.Itoa(film.ID),
		"year": film.Year, "runtime": film.minutes(), "overview": "An invented film.", "genres": []string{"Drama"}, "originalLanguage": "en",
		"inCinema": firstOf(time.March), "digitalRelease": firstOf(time.June), "physicalRelease": firstOf(time.July),
		"movieRatings":   object{"tmdb": object{"count": 1200, "value": 7.1, "type": "User"}},
		"certifications": []object{{"country": "US", "certification": "PG"}},
		"collection":     object{"tmdbId": film.ID, "name": film.Name + " Collection"},
		"credits":        object{"cast": none, "crew": none},
		"ratings":        none, "images": none, "keywords": none, "alternativeTitles": none, "translations": none, "recommendations": none,
	}
}

// describeCollection gives each film a collection of its own, under the film's id.
func describeCollection(film Title) object {
	return object{"tmdbId": film.ID, "name": film.Name + " Collection", "images": []object{}, "parts": []object{describeFilm(film)}}
}

func describeSeries(series Title) object {
	var seasons, episodes []object
	for i, count := range series.Seasons {
		season := i + 1
		seasons = append(seasons, object{"seasonNumber": season})

		for n := range count {
			aired := time.Date(series.Year+i, time.January, 10+7*n, 20, 0, 0, 0, time.UTC)
			episodes = append(episodes, object{
				"tvdbId": series.ID*1000 + len(episodes), "seasonNumber": season, "episodeNumber": n + 1, "title": fmt.Sprint("Part ", len(episodes)+1),
				"runtime": series.minutes(), "airDate": aired.Format(time.DateOnly), "airDateUtc": aired,
			})
		}
	}

	return object{
		"tvdbId": series.ID, "imdbId": series.imdbID(), "title": series.Name, "slug": strings.Join(words(series.Name), "-"),
		"overview": "An invented series.", "status": "Ended", "runtime": series.minutes(), "genres": []string{"Drama"}, "originalLanguage": "eng",
		"firstAired": episodes[0]["airDate"], "lastAired": episodes[len(episodes)-1]["airDate"], "timeOfDay": object{"hours": 20, "minutes": 0},
		"contentRating": "TV-PG", "rating": object{"count": 300, "value": 8}, "malIds": []int{}, "aniListIds": []int{},
		"seasons": seasons, "episodes": episodes,
	}
}
