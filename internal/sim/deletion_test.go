package sim_test

import (
	"encoding/json"
	"net/http"
	"path"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/sim/pvr"
)

// eachLibrary runs a test on Radarr and on Sonarr. Title 1 and file 2 exist in both.
func eachLibrary(t *testing.T, test func(c client, app *pvr.App, noun, fileNoun string)) {
	t.Run("radarr", func(t *testing.T) {
		w := start(t, sim.Options{})
		test(w.radarr, w.Films(), "movie", "moviefile")
	})
	t.Run("sonarr", func(t *testing.T) {
		w := start(t, sim.Options{})
		test(w.sonarr, w.Shows(), "series", "episodefile")
	})
}

// look asks the folder browser about a folder, and reads its answer as one of the three.
func (c client) look(folder string) string {
	c.t.Helper()
	answer := c.get("filesystem?path=%s&allowFoldersWithoutTrailingSlashes=true", folder)

	root := path.Dir(folder)
	if answer.text("parent") == root+"/" {
		return "there"
	}

	answer.is("parent", path.Dir(root)+"/")
	if answer.text("directories.#") == "0" {
		return "unknown"
	}
	return "gone"
}

func TestADeletedTitlesFolderGoesAfterTheAnswer(t *testing.T) {
	eachLibrary(t, func(c client, app *pvr.App, noun, _ string) {
		folder := c.get("%s/1", noun).text("path")
		app.DelayDeletions(2)

		c.call(200, "DELETE "+noun+"/1?deleteFiles=true", "")

		c.call(404, "GET "+noun+"/1", "")
		equal(c.t, "the folder", []string{c.look(folder), c.look(folder), c.look(folder)}, []string{"there", "there", "gone"})
		c.onDisk(folder, 0)
		c.get("filesystem?path=%s/&includeFiles=true", folder).is("parent", path.Dir(folder)+"/", "files.#", 0)
	})
}

func TestAReadOnlyLibraryLosesTheRecordAndKeepsTheFiles(t *testing.T) {
	eachLibrary(t, func(c client, app *pvr.App, noun, fileNoun string) {
		folder := c.get("%s/1", noun).text("path")
		before := c.DiskFiles()
		app.SetReadOnly(true)

		c.call(500, "DELETE "+fileNoun+"/2", "").mentions("message", "Unable to delete")
		c.get("%s/2", fileNoun)

		c.call(200, "DELETE "+noun+"/1?deleteFiles=true", "")
		c.call(404, "GET "+noun+"/1", "")
		equal(c.t, "the folder", c.look(folder), "there")
		equal(c.t, "the disk", c.DiskFiles(), before)
	})
}

func TestAnEmptyMountPointProvesNothing(t *testing.T) {
	eachLibrary(t, func(c client, app *pvr.App, noun, _ string) {
		folder := c.get("%s/1", noun).text("path")
		before := c.DiskFiles()
		app.Unmount(path.Dir(folder))

		c.call(200, "DELETE "+noun+"/1?deleteFiles=true", "")
		equal(c.t, "the folder", c.look(folder), "unknown")

		app.Remount()
		equal(c.t, "the folder", c.look(folder), "there")
		equal(c.t, "the disk", c.DiskFiles(), before)
	})
}

func TestDeletingAFileLeavesItsFolder(t *testing.T) {
	c := start(t, sim.Options{}).radarr
	movie := c.get("movie/1")

	c.call(200, "DELETE moviefile/"+movie.text("movieFile.id"), "")

	c.onDisk(movie.text("movieFile.path"), 0)
	equal(t, "the folder", c.look(movie.text("path")), "there")
}

func TestRenumberingGivesAnIDToAnotherTitle(t *testing.T) {
	eachLibrary(t, func(c client, app *pvr.App, noun, _ string) {
		first := c.get("%s/1", noun)
		app.Tag(1, "keep")

		app.Renumber()

		c.get("%s/2", noun).is("title", first.text("title"), "statistics.sizeOnDisk", first.at("statistics.sizeOnDisk").json)
		equal(c.t, "the last tag", app.Tags(2)[len(app.Tags(2))-1], "keep")
		if c.get("%s/1", noun).text("title") == first.text("title") {
			c.t.Error("id 1 still names the same title")
		}
	})
}

func TestATitleCanBeStreamedAndQueued(t *testing.T) {
	w := start(t, sim.Options{})
	w.ClearQueues()
	w.Plex.StopStreams("")

	w.StreamTitle(w.Films(), 1)
	w.StreamTitle(w.Shows(), 2)
	w.Films().Enqueue(1)

	equal(t, "the streams", w.Plex.Streaming(), []string{"guest: Nosferatu", "guest: Copper & Tide S01E01"})
	w.radarr.get("queue/details").is("#", 1, "0.movieId", 1)
}

func TestOnlyAnswersThatAreNoExceptionCarryTheVersion(t *testing.T) {
	w := start(t, sim.Options{Observe: func(sim.Exchange) {}}) // Some of these routes are in no document.
	for _, c := range []struct {
		app          *sim.App
		method, path string
		status       int
		version      bool
		// field is one that the body has. Without it the body is no JSON object.
		field string
	}{
		{w.Radarr, "GET", "/api/v3/movie/1", 200, true, "title"},
		{w.Radarr, "GET", "/api/v3/movie/999", 404, true, "traceId"},
		{w.Radarr, "GET", "/api/v3/nothing", 404, true, ""},
		{w.Radarr, "GET", "/wrong/api/v3/movie/1", 404, false, "traceId"},
		{w.Radarr, "GET", "/api/v3/movie/1?apikey=wrong", 401, false, ""},
		{w.Radarr, "DELETE", "/api/v3/movie/999", 404, false, "description"},
		{w.Radarr, "DELETE", "/api/v3/queue/1", 404, false, "message"},
		{w.Radarr, "DELETE", "/api/v3/movie/1", 200, true, ""},
		{w.Sonarr, "GET", "/api/v3/series/999", 404, true, "traceId"},
		{w.Sonarr, "DELETE", "/api/v3/series/999", 500, false, "description"},
		{w.Prowlarr, "GET", "/api/v1/indexer/999", 404, true, "traceId"},
		{w.Lidarr.App, "GET", "/api/v1/rootfolder/999", 404, true, "traceId"},
	} {
		request, err := http.NewRequest(c.method, c.app.URL+c.path, nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("X-Api-Key", c.app.Key)

		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		var body map[string]any
		_ = json.NewDecoder(response.Body).Decode(&body)
		response.Body.Close()

		what := c.app.Name() + " " + c.method + " " + c.path
		equal(t, what+": the status", response.StatusCode, c.status)
		equal(t, what+": having the header", response.Header.Get("X-Application-Version") != "", c.version)
		equal(t, what+": having a body", body != nil, c.field != "")
		if c.field != "" && body[c.field] == nil {
			t.Errorf("%s: the body %v has no %s", what, body, c.field)
		}
	}
}
