package capture

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

const (
	testKey      = "test-key-of-the-instance"
	sonarrStatus = `{"appName":"Sonarr","version":"4.0.19.2979"}`
)

// outcome is what one run of the command did.
type outcome struct {
	exit     int
	said     string
	files    map[string]string
	requests []string
}

// run captures from a server that answers system/status with status and anything else with answer.
func run(t *testing.T, status string, answer http.HandlerFunc, args ...string) outcome {
	t.Helper()
	got := outcome{files: map[string]string{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got.requests = append(got.requests, r.Method+" "+r.RequestURI)
		switch {
		case r.Header.Get("X-Api-Key") != testKey:
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasSuffix(r.URL.Path, "/system/status"):
			text(status)(w, r)
		default:
			answer(w, r)
		}
	}))
	environ := []string{"BOSUN_HOME=" + t.TempDir()}
	for _, prefix := range []string{"SONARR", "RADARR", "RADARR_4K", "PROWLARR"} {
		environ = append(environ, prefix+"_URL="+server.URL, prefix+"_API_KEY="+testKey)
	}
	dir := t.TempDir()
	var said bytes.Buffer
	got.exit = Main(t.Context(), append([]string{"-into", filepath.Join(dir, "recorded")}, args...), environ, &said, &said)
	server.Close()
	got.said = said.String()
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		got.files[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func text(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func TestFileIsNamedAfterAppVersionAndRoute(t *testing.T) {
	const radarr, prowlarr = `{"appName":"Radarr","version":"6.3.0.10514"}`, `{"appName":"Prowlarr","version":"2.5.2.5491"}`
	for _, c := range []struct{ status, args, request, file string }{
		{sonarrStatus, "sonarr 4.0.19.2979 series/lookup term=a&b", "/api/v3/series/lookup?term=a%26b", "sonarr/v3/4.0.19.2979/series-lookup.json"},
		{sonarrStatus, "sonarr 4.0.19.2979 blocklist seriesIds=1 seriesIds=2", "/api/v3/blocklist?seriesIds=1&seriesIds=2", "sonarr/v3/4.0.19.2979/blocklist.json"},
		{radarr, "radarr-4k 6.3.0.10514 movie/340", "/api/v3/movie/340", "radarr/v3/6.3.0.10514/movie-detail.json"},
		{radarr, "radarr 6.3.0.10514 queue/details", "/api/v3/queue/details", "radarr/v3/6.3.0.10514/queue-details.json"},
		{prowlarr, "prowlarr 2.5.2.5491 indexerstatus", "/api/v1/indexerstatus", "prowlarr/v1/2.5.2.5491/indexerstatus.json"},
	} {
		got := run(t, c.status, text("[]"), strings.Fields(c.args)...)
		if got.exit != 0 || len(got.files) != 1 || got.files[path.Join("recorded", c.file)] != "[]\n" ||
			len(got.requests) != 2 || got.requests[1] != "GET "+c.request {
			t.Errorf("%s: %+v", c.args, got)
		}
	}
}

func TestRefusalsWriteNothing(t *testing.T) {
	const sonarr = "sonarr 4.0.19.2979 "
	for _, c := range []struct {
		args, status string
		answer       http.HandlerFunc
		requests     int
		want         string
	}{
		{args: "sonarr", want: "Usage"},
		{args: "lidarr 1.0 health", want: "No enabled instance"},
		{args: sonarr + "config/host", want: "not approved"},
		{args: sonarr + "log/file", want: "not approved"},
		{args: sonarr + "system/backup", want: "not approved"},
		{args: sonarr + "movie", want: "not approved"},
		{args: sonarr + "system-status", want: "not approved"},
		{args: sonarr + "series/{id}", want: "not approved"},
		{args: sonarr + "series/0", want: "not approved"},
		{args: sonarr + "series/../config/host", want: "not approved"},
		{args: sonarr + "series?apikey=hunter2", want: "not approved"},
		{args: sonarr + "series apikey=hunter2", want: "parameter is not approved"},
		{args: sonarr + "series hunter2", want: "NAME=VALUE"},
		{args: "sonarr ../4.0 health", status: `{"appName":"Sonarr","version":"../4.0"}`, want: "safe folder name"},
		{args: "sonarr 4.0.19 health", requests: 1, want: "runs version 4.0.19.2979"},
		{args: sonarr + "health", status: `{"appName":"Sonarr","version":"hunter2/.."}`, requests: 1, want: "no version"},
		{args: sonarr + "health", status: `{"appName":"Radarr","version":"4.0.19.2979"}`, requests: 1, want: "not a Sonarr"},
		{args: sonarr + "series/9", answer: http.NotFound, requests: 2, want: "404"},
		{args: sonarr + "health", answer: text("<html>hunter2"), requests: 2, want: "HTML"},
		{args: sonarr + "health", answer: text(`[{"a":1},`), requests: 2, want: "cut short"},
		{args: sonarr + "health", answer: text(`"hunter2"`), requests: 2, want: "neither"},
		{args: sonarr + "health", answer: text(`[{"message":"sent passkey=hunter2"}]`), requests: 2, want: "answer.0.message"},
		{args: sonarr + "health", answer: text(`[{"note":"` + testKey + `"}]`), requests: 2, want: "own credentials"},
	} {
		got := run(t, cmp.Or(c.status, sonarrStatus), c.answer, strings.Fields(c.args)...)
		if got.exit == 0 || len(got.files) > 0 || len(got.requests) != c.requests || !strings.Contains(got.said, c.want) ||
			strings.Contains(got.said, "hunter2") || strings.Contains(got.said, testKey) {
			t.Errorf("%s, want %q: %+v", c.args, c.want, got)
		}
	}
}
