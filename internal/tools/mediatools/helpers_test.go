package mediatools_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/testkit/bosuntest"
)

func applying(a bosuntest.Args) bosuntest.Args {
	a = maps.Clone(a)
	a["mode"] = "apply"
	return a
}

func sentTo(app *sim.App) (sent string) {
	for _, x := range app.Writes() {
		if sent += x.Method + " " + strings.TrimPrefix(x.Path, "/api/v3/") + "\n"; strings.HasSuffix(x.Path, "command") {
			sent += string(x.RequestBody) + "\n"
		}
	}
	return sent
}

func filesNamed(app *sim.App, part string) (count int) {
	for _, path := range app.DiskFiles() {
		if strings.Contains(path, part) && !strings.HasPrefix(path, "/downloads") {
			count++
		}
	}
	return count
}

func says(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is not in:\n%s", word, text)
		}
	}
}

// asOwner is a request that the app's owner makes in its own pages.
func asOwner(t *testing.T, app *sim.App, method, path string, body any) (answer any) {
	t.Helper()
	var encoded []byte
	if body != nil {
		encoded, _ = json.Marshal(body)
	}
	request, recorder := httptest.NewRequest(method, "/api/v3/"+path, strings.NewReader(string(encoded))), httptest.NewRecorder()
	request.Header.Set("X-Api-Key", app.Key)
	request.Header.Set("Content-Type", "application/json")
	if app.Handler().ServeHTTP(recorder, request); recorder.Code >= 300 {
		t.Fatalf("%s %s: %d %s", method, path, recorder.Code, recorder.Body)
	}
	_ = json.Unmarshal(recorder.Body.Bytes(), &answer)
	return answer
}

func editAsOwner(t *testing.T, app *sim.App, path, suffix string, fields map[string]any) {
	t.Helper()
	record := asOwner(t, app, http.MethodGet, path, nil).(map[string]any)
	maps.Copy(record, fields)
	asOwner(t, app, http.MethodPut, path+suffix, record)
}

func hostsOf(b *bosuntest.Bosun) map[string]*host.Server {
	s := b.Sim
	return map[string]*host.Server{
		"sonarr": s.Sonarr.Server, "radarr": s.Radarr.Server, "prowlarr": s.Prowlarr.Server, "seerr": s.Seerr.Server,
		"plex": s.Plex.Server, "jellyfin": s.Jellyfin.Server, "qbittorrent": s.QBittorrent.Server,
		"transmission": s.Transmission.Server, "deluge": s.Deluge.Server, "sabnzbd": s.SABnzbd.Server, "nzbget": s.NZBGet.Server, "docker": s.Docker.Server,
		"maintainerr": s.Maintainerr.Server,
	}
}

// refuse fails an app's requests with that method, or any, whose path holds part.
func refuse(app interface{ Intercept(host.Interceptor) }, method, part string) {
	app.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if (method == "" || r.Method == method) && strings.Contains(r.URL.Path, part) {
			http.Error(w, "no", http.StatusBadRequest)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// withSecond starts a bosun that also has the Sonarr and Radarr of another stack, as sonarr-4k and radarr-4k.
func withSecond(t *testing.T, options bosuntest.Options) (*bosuntest.Bosun, *sim.Stack) {
	second, err := sim.Start(sim.Options{Now: bosuntest.NewClock().Now})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(second.Close)
	options.Env = []string{
		"RADARR_4K_URL=" + second.Radarr.URL, "RADARR_4K_API_KEY=" + second.Radarr.Key,
		"SONARR_4K_URL=" + second.Sonarr.URL, "SONARR_4K_API_KEY=" + second.Sonarr.Key,
	}
	return bosuntest.Start(t, options), second
}

// answerSize is that of the longer of an answer's two forms.
func answerSize(r bosuntest.Result) int { return max(len(r.Text), len(r.String())) }

func applyingPlan(plan bosuntest.Result) bosuntest.Args {
	return bosuntest.Args{"mode": "apply", "plan": plan.Str("plan")}
}
