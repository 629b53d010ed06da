package jellyfin_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"bosun/internal/apps"
	"bosun/internal/apps/jellyfin"
	"bosun/internal/config"
	"bosun/internal/media"
	"bosun/internal/testkit/contract"
)

const (
	libraryID = "f137a2dd21bbc1b99aa5c0f6bf02a805"
	otherID   = "a656b907eb3a73532e40e44b968d0225"
	libraries = `[{"Name":"Both","ItemId":"` + libraryID + `"},{"Name":"Other","ItemId":"` + otherID + `","CollectionType":"music"},{"Name":"Not scanned yet"}]`
)

// serve returns a client of a server that has these bodies, by path. The filters for played and resumable items find nothing.
func serve(t *testing.T, bodies map[string]string) *jellyfin.Client {
	return clientOf(t, listen(t, func(w http.ResponseWriter, r *http.Request) {
		if filter := r.URL.Query().Get("filters"); filter == "IsPlayed" || filter == "IsResumable" {
			fmt.Fprint(w, `{"Items":[],"TotalRecordCount":0}`)
			return
		}
		fmt.Fprint(w, bodies[r.URL.Path])
	}))
}

func listen(t *testing.T, handler http.HandlerFunc) (address string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func clientOf(t *testing.T, address string) *jellyfin.Client {
	settings, err := config.Load(apps.All, []string{"BOSUN_HOME=" + t.TempDir(), "JELLYFIN_URL=" + address, "JELLYFIN_API_KEY=key-of-a-test"})
	if err != nil {
		t.Fatal(err)
	}
	client := jellyfin.New(settings.Instances[0], time.Now)
	t.Cleanup(client.Close)
	return client
}

func recorded(t *testing.T, name string) string {
	body, err := os.ReadFile(contract.Shared(t, "upstream", "jellyfin", "recorded", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

func TestEveryRecordingIsReplayed(t *testing.T) {
	if files, _ := filepath.Glob(filepath.Join(contract.Shared(t, "upstream", "jellyfin", "recorded"), "*")); len(files) != 4 {
		t.Errorf("these tests replay 4 recordings, and there are %v", files)
	}
}

func TestRecordedStatus(t *testing.T) {
	client := serve(t, map[string]string{"/System/Info": recorded(t, "system-info"), "/ScheduledTasks": recorded(t, "scheduled-tasks")})
	if about, err := client.About(t.Context()); err != nil || about != (media.ServerInfo{ID: "03b5e7fd4c8a4de8b4164d4d21b72608", Name: "homelab", Version: "10.11.11"}) {
		t.Errorf("%+v, %v", about, err)
	}
	want := media.ScanResult{Ended: media.At(time.Date(2026, 8, 5, 9, 7, 11, 0, time.UTC)), Outcome: "completed"}
	if last, err := client.LastScan(t.Context()); err != nil || last != want {
		t.Errorf("the scan of a Dutch server: %+v, %v", last, err)
	}
}

func TestRecordedSearch(t *testing.T) {
	found, err := serve(t, map[string]string{"/Items": recorded(t, "items-search")}).Search(t.Context(), "a", 5)
	if err != nil || len(found) != 5 || found[0].TMDB != 661539 || found[2].Kind != media.KindSeries {
		t.Errorf("%+v, %v", found, err)
	}
}

// The libraries and the user are authored, and the recorded page is sent for every other list.
func TestRecordedLibrary(t *testing.T) {
	client := serve(t, map[string]string{
		"/Items": recorded(t, "items-library"), "/Library/VirtualFolders": libraries, "/Users": `[{"Id":"` + otherID + `","Name":"owner"}]`,
	})
	index, err := client.Index(t.Context(), false)
	if err != nil || len(index.Items) != 20 {
		t.Fatal(index, err)
	}
	found := index.Find(media.KindSeries, media.ProviderIDs{TVDB: 411959})
	if len(found) != 1 || found[0].Label() != "3 Body Problem (2024)" || found[0].ProviderIDs != (media.ProviderIDs{TMDB: 108545, TVDB: 411959, IMDB: "tt13016388"}) {
		t.Errorf("%+v", found)
	}
	log, err := client.WatchAll(t.Context())
	for tmdb, want := range map[int]media.WatchState{1368213: media.Watched, 2093: media.Unwatched} {
		if got := log.Of(index.Find(media.KindMovie, media.ProviderIDs{TMDB: tmdb})[0].ID).State(); err != nil || got != want {
			t.Errorf("film %d is %s, want %s (%v)", tmdb, got, want, err)
		}
	}
}

func TestWhoCannotSeeALibrary(t *testing.T) {
	hidden, told, err := serve(t, map[string]string{"/Library/VirtualFolders": libraries, "/Users": `[
		{"Name":"all","Policy":{"EnableAllFolders":true}},
		{"Name":"listed","Policy":{"EnabledFolders":["f137a2dd-21bb-c1b9-9aa5-c0f6bf02a805"]}},
		{"Name":"blocked","Policy":{"BlockedMediaFolders":["` + libraryID + `"]}},
		{"Name":"disabled","Policy":{"IsDisabled":true}}]`,
	}).Hidden(t.Context())
	if got := fmt.Sprint(hidden[libraryID], hidden[otherID], len(hidden)); err != nil || !told || got != "[blocked] [listed] 2" {
		t.Errorf("%s, %v", got, err)
	}
}
