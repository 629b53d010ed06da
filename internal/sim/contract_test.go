package sim_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/sim/immich"
	"bosun/internal/testkit/contract"
)

// tour calls every route of every app with a request that succeeds.
func tour(w *world) {
	for _, c := range []client{w.sonarr, w.radarr, w.prowlarr} {
		queries := map[string]string{
			"episode": "seriesId=1&includeSeries=true&includeEpisodeFile=true", "episodefile": "seriesId=2", "moviefile": "movieId=1",
			"series/lookup": "term=the", "movie/lookup": "term=e", "movie/lookup/tmdb": "tmdbId=992", "movie/lookup/imdb": "imdbId=tt0015324",
			"history/series": "seriesId=1&includeSeries=true&includeEpisode=true", "history/movie": "movieId=1&includeMovie=true",
			"calendar": "start=2026-01-01&end=2026-12-31", "search": "query=sintel", "manualimport": "folder=/downloads",
			"rename": "movieId=3", "queue/details": "includeMovie=true", "release": "movieId=4",
			"importlist/movie": "includeRecommendations=true&includeTrending=true&includePopular=true",
		}
		if c.App == w.Sonarr {
			queries["rename"], queries["queue/details"], queries["release"] = "seriesId=2", "includeSeries=true&includeEpisode=true", "episodeId=10"
		}
		for _, route := range c.Routes() {
			if path, ok := strings.CutPrefix(route, "GET "); ok {
				c.get("%s?%s", strings.NewReplacer("moviefile/{id}", "moviefile/2", "{id}", "1").Replace(path), queries[path])
			}
		}
		c.call(200, "DELETE command/"+c.command(`{"name":"Backup"}`), "")
		c.call(201, "POST tag", `{"label":"new"}`)
	}
	w.prowlarr.call(200, "POST search", grabOf(w.prowlarr.get("search?query=sintel").at("0")))
	w.sonarr.call(202, "PUT episode/1", `{"monitored":true}`)
	w.sonarr.call(202, "PUT episode/monitor", `{"episodeIds":[1,2],"monitored":true}`)
	w.radarr.call(202, "PUT collection/1", w.radarr.get("collection/1").String())
	w.radarr.call(202, "PUT config/metadata/1", w.radarr.get("config/metadata").String())
	tourWrites(w.sonarr, "series", "episodefile", "episodeFileIds", "tvdb:810101", "episodeId=10")
	tourWrites(w.radarr, "movie", "moviefile", "movieFileIds", "tmdb:992", "movieId=4")
}

func tourWrites(c client, noun, files, fileIDs, term, selector string) {
	for _, settings := range []string{"config/downloadclient", "config/mediamanagement"} {
		c.call(202, "PUT "+settings+"/1", c.get("%s", settings).String())
	}
	added := c.call(201, "POST "+noun, c.get("%s/lookup?term=%s", noun, term).at("0").with("qualityProfileId", 4, "rootFolderPath", c.get("rootfolder/1").text("path")))
	c.call(202, "PUT "+noun+"/"+added.text("id"), added.String())
	c.call(202, "PUT "+noun+"/editor", fmt.Sprintf(`{"%sIds":[1,2],"monitored":true}`, noun))
	c.call(202, "PUT "+files+"/2", c.get("%s/2", files).String())
	c.call(202, "PUT "+files+"/bulk", `[{"id":2,"releaseGroup":"X"}]`)
	row := c.get("manualimport?folder=/downloads").where("rejections.#", 0).at("0")
	c.call(200, "POST manualimport", fmt.Sprintf(`[{"path":%q,"%sId":%s,"quality":%s,"languages":[]}]`, row.text("path"), noun, row.text(noun+".id"), row.text("quality")))
	c.call(200, "POST release", grabOf(c.get("release?%s", selector).at("0")))
	queue := c.get("queue/details")
	c.call(200, "POST queue/grab/"+queue.where("status", "delay").text("0.id"), "")
	c.call(200, "DELETE queue/"+queue.where("status", "paused").text("0.id"), "")
	c.call(200, "DELETE queue/bulk", `{"ids":[`+queue.where("status", "warning").text("0.id")+`]}`)
	c.call(200, "POST history/failed/1", "")
	c.call(200, "DELETE blocklist/1", "")
	c.call(200, "DELETE blocklist/bulk", `{"ids":[2]}`)
	c.call(200, "DELETE "+files+"/2", "")
	c.call(200, "DELETE "+files+"/bulk", `{"`+fileIDs+`":[3]}`)
	c.call(200, "DELETE "+noun+"/1", "")
	c.call(200, "DELETE "+noun+"/editor", fmt.Sprintf(`{"%sIds":[2]}`, noun))
}

func grabOf(release value) string {
	return fmt.Sprintf(`{"guid":%q,"indexerId":%s}`, release.text("guid"), release.text("indexerId"))
}

func TestEveryRouteKeepsTheContract(t *testing.T) {
	contract.Shared(t, "upstream")
	w := start(t, sim.Options{Movies: 20, Series: 20, Observe: func(x sim.Exchange) {
		if err := contract.Check(x.App, x); err != nil {
			t.Error(err)
		}
	}})
	tour(w)
	id := regexp.MustCompile(`/\d+$`)
	for _, app := range w.Apps() {
		for _, route := range app.Routes() {
			if !slices.ContainsFunc(app.Requests(), func(x sim.Exchange) bool {
				return x.Method+" "+id.ReplaceAllString(x.Path[len("/api/v3/"):], "/{id}") == route
			}) {
				t.Errorf("the tour misses %s %s", app.Name(), route)
			}
		}
	}
}

func TestEverySecretIsPlanted(t *testing.T) {
	var mu sync.Mutex
	var seen strings.Builder
	w := start(t, sim.Options{Observe: func(x sim.Exchange) {
		mu.Lock()
		defer mu.Unlock()
		seen.Write(x.ResponseBody)
	}})
	tour(w)
	w.sonarr.call(500, "DELETE series/999", "")
	request, err := http.NewRequest(http.MethodGet, w.Plex.URL+"/identity", nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Accept", "application/json")
	identity, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	identity.Body.Close()
	photo, err := http.NewRequest(http.MethodGet, w.Immich.URL+"/api/assets/"+immich.ID(1, 1), nil)
	if err != nil {
		t.Fatal(err)
	}
	photo.Header.Set("X-Api-Key", immich.Key)
	response, err := http.DefaultClient.Do(photo)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	w.Close()
	for _, secret := range sim.Secrets() {
		if secret != w.Sonarr.Key && secret != w.Radarr.Key && !strings.Contains(seen.String(), secret) {
			t.Errorf("no answer holds %s", secret)
		}
	}
}

// shape counts how often each path occurs, and with which JSON type.
type shape struct {
	kinds   map[string]string
	present map[string]int
}

func shapeOf(v any) shape {
	s := shape{map[string]string{}, map[string]int{}}
	s.add("", v)
	return s
}

func (s shape) add(path string, v any) {
	s.kinds[path] = fmt.Sprintf("%T", v)
	s.present[path]++
	switch node := v.(type) {
	case map[string]any:
		for key, child := range node {
			s.add(path+"."+key, child)
		}
	case []any:
		for _, child := range node {
			s.add(path+".[]", child)
		}
	}
}

func TestRecordsHaveTheRecordedShape(t *testing.T) {
	w := start(t, sim.Options{Movies: 30, Series: 10})
	for _, c := range []struct {
		client
		recording, route string
		// unrecorded paths are in the source, but the recorded instance had no occasion to send them.
		unrecorded []string
	}{
		{w.sonarr, "series", "series", nil},
		{w.sonarr, "series-lookup", "series/lookup?term=club", nil},
		{w.sonarr, "episode", "episode?seriesId=2&seasonNumber=1", nil},
		{w.sonarr, "episodefile", "episodefile?seriesId=1", nil},
		{w.sonarr, "calendar", "calendar?end=2026-03-20", nil},
		{w.sonarr, "diskspace", "diskspace", nil},
		{w.sonarr, "system-status", "system/status", nil},
		{w.radarr, "movie", "movie", nil},
		{w.radarr, "movie-lookup", "movie/lookup?term=sherlock", nil},
		{w.radarr, "calendar", "calendar?end=2026-03-20", []string{".[].digitalRelease", ".[].physicalRelease", ".[].ratings."}},
		{w.radarr, "system-status", "system/status", nil},
		{w.prowlarr, "indexer", "indexer", []string{".[].status", ".[].fields.[].value"}},
		{w.prowlarr, "indexerstats", "indexerstats", nil},
		{w.prowlarr, "system-status", "system/status", nil},
	} {
		data, err := os.ReadFile(contract.Shared(t, "upstream", strings.ToLower(c.Name()), "recorded", c.recording+".json"))
		var recording any
		if err == nil {
			err = json.Unmarshal(data, &recording)
		}
		if err != nil {
			t.Fatal(err)
		}
		recorded, simulated := shapeOf(recording), shapeOf(c.get("%s", c.route).json)
		for path, kind := range simulated.kinds {
			excused := slices.ContainsFunc(c.unrecorded, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
			// A list that was recorded empty says nothing about its elements.
			list := strings.LastIndex(path, ".[]")
			if !excused && recorded.kinds[path] != kind && (list < 0 || recorded.present[path[:list+3]] > 0) {
				t.Errorf("%s %s: %s is %s, but was recorded as %q", c.Name(), c.route, path, kind, recorded.kinds[path])
			}
		}
		for path, count := range recorded.present {
			parent := path[:max(strings.LastIndexByte(path, '.'), 0)]
			always := count == recorded.present[parent] && !strings.HasSuffix(path, "[]")
			if always && recorded.present[parent] > 2 && simulated.present[parent] > 0 && simulated.present[path] == 0 {
				t.Errorf("%s %s: every recorded record has %s, but no simulated one", c.Name(), c.route, path)
			}
		}
	}
}
