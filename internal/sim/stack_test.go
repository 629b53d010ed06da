package sim_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"bosun/internal/sim"
)

func TestFront(t *testing.T) {
	w := start(t, sim.Options{URLBase: "/arr", Observe: func(sim.Exchange) {}})
	key := "?apikey=" + w.Sonarr.Key
	for _, c := range []struct {
		method, target string
		status         int
		body           string
	}{
		{"GET", "/arr/sonarr/api/v3/tag", 401, ""},
		{"GET", "/arr/sonarr/api/v3/tag?apikey=" + w.Radarr.Key, 401, ""},
		{"GET", "/api/v3/tag", 401, ""},
		{"GET", "/api/v3/tag" + key, 307, ""},
		{"GET", "/arr/sonarr/wrong/api/v3/tag", 404, `{"status":404`},
		{"GET", "/arr/sonarr/api/v3/exclusions/paged" + key, 404, ""},
		{"GET", "/arr/sonarr/api/v3/TAG" + key, 200, `[{"id":3`},
		{"PUT", "/arr/sonarr/api/v3/tag" + key, 405, ""},
		{"POST", "/arr/sonarr/api/v3/command" + key, 415, `{"status":415`},
	} {
		answer := httptest.NewRecorder()
		w.Sonarr.Handler().ServeHTTP(answer, httptest.NewRequest(c.method, c.target, nil))
		if body := answer.Body.String(); answer.Code != c.status || !strings.HasPrefix(body, c.body) || c.body == "" && body != "" {
			t.Errorf("%s %s: %d %.60q, want %d %q", c.method, c.target, answer.Code, body, c.status, c.body)
		}
	}
	w.Sonarr.SetVersion("3.0.0")
	w.sonarr.get("system/status").is("version", "3.0.0", "urlBase", "/arr/sonarr")
	equal(t, "the first setting", w.Env()[0], "SONARR_URL="+w.Sonarr.URL)
	equal(t, "the logged path", w.Sonarr.Writes()[0].Path, "/api/v3/tag")
}

func TestAnInterceptorCanApplyThenDrop(t *testing.T) {
	w := start(t, sim.Options{})
	w.Radarr.Intercept(func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	})
	r, _ := http.NewRequest(http.MethodDelete, w.Radarr.URL+"/api/v3/movie/1?apikey="+w.Radarr.Key, nil)
	if response, err := http.DefaultClient.Do(r); err == nil {
		response.Body.Close()
		t.Fatal("the answer arrived")
	}
	w.Radarr.Intercept(nil)
	w.radarr.call(404, "GET movie/1", "")
	equal(t, "the dropped write's status", w.Radarr.Writes()[0].Status, 0)
}

func TestStopRefusesConnections(t *testing.T) {
	w := start(t, sim.Options{})
	w.Prowlarr.Stop()
	response, err := http.Get(w.Prowlarr.URL)
	if err == nil {
		response.Body.Close()
	}
	if !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("got %v, want a refused connection", err)
	}
}

func TestGzip(t *testing.T) {
	plain, packed := start(t, sim.Options{}), start(t, sim.Options{Gzip: true})
	equal(t, "the library", packed.radarr.get("movie").String(), plain.radarr.get("movie").String())
	if packed.Radarr.BytesSent()*3 > plain.Radarr.BytesSent() {
		t.Errorf("sent %d bytes with gzip and %d without", packed.Radarr.BytesSent(), plain.Radarr.BytesSent())
	}
}

func TestPaceMovesTheWorldWhileItIsRead(t *testing.T) {
	w := start(t, sim.Options{Pace: time.Millisecond, Movies: 600, Observe: func(sim.Exchange) {}})
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() { w.radarr.get("movie").is("#", 625) })
	}
	readers.Wait()
	for deadline := time.Now().Add(20 * time.Second); w.radarr.get("movie/7").text("hasFile") != "true"; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the download never arrived")
		}
	}
}

func TestGeneratedTitles(t *testing.T) {
	w := start(t, sim.Options{Movies: 1000, Series: 50})
	w.radarr.get("movie").is("#", 1025, "25.tmdbId", 2000000)
	if mean := w.Radarr.BytesSent() / 1025; mean < 3500 || mean > 4100 {
		t.Errorf("a movie is %d bytes on average, want about 3800", mean)
	}

	// The list is served from encoded copies, which every kind of change must drop.
	w.sonarr.get("series").is("#", 58)
	w.radarr.call(202, "PUT movie/editor", `{"movieIds":[26],"monitored":false}`)
	w.radarr.call(202, "PUT movie/27", w.radarr.get("movie/27").with("tags", []int{3}))
	w.radarr.call(200, "DELETE moviefile/"+w.radarr.get("movie/28").text("movieFileId"), "")
	w.radarr.call(202, "PUT moviefile/bulk", `[{"releaseGroup":"X","id":`+w.radarr.get("movie/30").text("movieFileId")+`}]`)
	w.radarr.command(`{"name":"MoviesSearch","movieIds":[33]}`)
	w.sonarr.call(202, "PUT episode/monitor", `{"episodeIds":[66,67,68],"monitored":false}`)
	w.Settle()
	movies := w.radarr.get("movie")
	for id := 26; id <= 33; id++ {
		equal(t, "a listed movie", movies.where("id", id).text("0"), w.radarr.get("movie/%d", id).String())
	}
	equal(t, "a listed series", w.sonarr.get("series").text("8"), w.sonarr.get("series/9").String())
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		stack, err := sim.Start(sim.Options{})
		if err != nil {
			b.Fatal(err)
		}
		stack.Close()
	}
}

func BenchmarkList20000Movies(b *testing.B) {
	stack, err := sim.Start(sim.Options{Movies: 20_000})
	if err != nil {
		b.Fatal(err)
	}
	defer stack.Close()
	for b.Loop() {
		response, err := http.Get(stack.Radarr.URL + "/api/v3/movie?apikey=" + stack.Radarr.Key)
		if err != nil {
			b.Fatal(err)
		}
		size, _ := io.Copy(io.Discard, response.Body)
		response.Body.Close()
		b.SetBytes(size)
	}
}
