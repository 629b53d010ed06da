package tautulli_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/apps"
	"bosun/internal/apps/tautulli"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/testkit/contract"
)

// librariesTable is authored: the recordings have only the plain list.
const librariesTable = `{"response":{"result":"success","data":{"draw":1,"data":[
	{"server_id":"inventedplexmachine000000000000000000001","section_id":1,"section_type":"movie","keep_history":1},
	{"server_id":"inventedplexmachine000000000000000000001","section_id":2,"section_type":"show","keep_history":1},
	{"server_id":"an-earlier-server","section_id":3,"section_type":"movie","keep_history":1}]}}}`

// replay returns a client of a server that answers each command with the recording of that number.
func replay(t *testing.T, numbers map[string]string) *tautulli.Client {
	folder := contract.Shared(t, "upstream", "tautulli", "run")
	usual := map[string]string{"server_status": "004", "get_tautulli_info": "006", "get_server_info": "007", "get_users": "008"}

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		command := r.FormValue("cmd")
		if command == "get_libraries_table" {
			fmt.Fprint(w, librariesTable)
			return
		}

		files, _ := filepath.Glob(filepath.Join(folder, cmp.Or(numbers[command], usual[command])+"-*.json"))
		if len(files) != 1 {
			t.Errorf("no recording answers %s", command)
			return
		}
		var recording struct {
			Status int
			Body   json.RawMessage
		}
		text, _ := os.ReadFile(files[0])
		if err := json.Unmarshal(text, &recording); err != nil {
			t.Error(err)
			return
		}

		w.WriteHeader(recording.Status)
		fmt.Fprintf(w, "%s", recording.Body)
	}))
	t.Cleanup(server.Close)

	settings, err := config.FromEnvironment(apps.All, []string{"TAUTULLI_URL=" + server.URL, "TAUTULLI_API_KEY=key-of-a-test"})
	if err != nil {
		t.Fatal(err)
	}
	client := tautulli.New(settings.Instances[0], time.Now)
	t.Cleanup(client.Close)
	return client
}

func TestRecordedVersionAndRefusals(t *testing.T) {
	version, err := replay(t, nil).Check(t.Context(), 0)
	if version != "2.17.2" || err != nil {
		t.Errorf("version = %q, %v", version, err)
	}

	_, err = replay(t, map[string]string{"get_tautulli_info": "001"}).Check(t.Context(), 0)
	if !fault.Is(err, fault.Authentication) {
		t.Errorf("a wrong key gave %v", err)
	}

	_, err = replay(t, map[string]string{"get_tautulli_info": "005"}).Check(t.Context(), 0)
	if err == nil || !strings.Contains(fault.From(err).Remedy, "Update Tautulli") {
		t.Errorf("an unknown command gave %v", err)
	}
}

func TestRecordedHistoryAsASource(t *testing.T) {
	histories, err := replay(t, map[string]string{"get_history": "011"}).WatchHistory(t.Context())
	if err != nil || len(histories) != 1 {
		t.Fatalf("%d histories: %v", len(histories), err)
	}
	history := histories[0]

	if history.ServerID != "inventedplexmachine000000000000000000001" {
		t.Errorf("server = %q", history.ServerID)
	}

	// Of 13 sittings, one was resumed and finished, and one film was finished twice.
	if len(history.Plays) != 11 {
		t.Errorf("%d plays, want 11", len(history.Plays))
	}
	for _, want := range []media.PastPlay{
		{UserID: "900002", User: "robin", Kind: media.KindMovie, TitleID: "102", Name: "Copper Vault", Year: 2021, At: 1781339439, Finished: true},
		{UserID: "900002", User: "robin", Kind: media.KindMovie, TitleID: "101", Name: "The Salt Lantern", Year: 2016, At: 1797666489, Finished: true},
		{UserID: media.OwnerID, User: "admin", Kind: media.KindMovie, TitleID: "103", Name: "Tuesday Again", Year: 2023, At: 1797925589},
		{UserID: "900002", User: "robin", Kind: media.KindSeries, TitleID: "200", Name: "Harbour Watch", Season: 1, Episode: 2, At: 1798182689},
	} {
		if !slices.Contains(history.Plays, want) {
			t.Errorf("no %+v in %+v", want, history.Plays)
		}
	}

	var covered []string
	for _, account := range history.Coverage {
		covered = append(covered, account.UserID)
		if account.Sees != media.AllPlays || account.Since != 1781333489 || !slices.Equal(account.OnlyLibraries, []string{"1", "2"}) {
			t.Errorf("coverage = %+v", account)
		}
	}
	if !slices.Equal(covered, []string{media.OwnerID, "900002", "900003", "900004"}) {
		t.Errorf("covers %q", covered)
	}
}

func TestEveryRecordedHistoryIsRead(t *testing.T) {
	totals := map[string]int{
		"010": 12, "011": 13, "012": 12, "013": 12, "014": 4, "015": 0, "016": 2, "017": 2, "018": 3, "019": 3,
		"020": 0, "021": 1, "022": 1, "023": 2, "024": 9, "025": 3, "026": 12, "030": 14, "031": 12, "054": 12,
	}

	for number, total := range totals {
		page, err := replay(t, map[string]string{"get_history": number}).History(t.Context(), tautulli.Filter{}, 1, 25)
		if err != nil || page.Total != total {
			t.Errorf("%s: total = %d, want %d (%v)", number, page.Total, total, err)
		}
		for _, play := range page.Records {
			if play.Title == "" || play.Started == 0 || strings.Contains(play.User, "@") {
				t.Errorf("%s: %+v", number, play)
			}
		}
	}
}

func TestRecordedStreams(t *testing.T) {
	streams, err := replay(t, map[string]string{"get_activity": "028"}).Streams(t.Context())
	if err != nil || len(streams) != 2 {
		t.Fatalf("%d streams: %v", len(streams), err)
	}
	want := tautulli.Play{
		User: "robin", Title: "The Salt Lantern (2016)", State: "playing", Percent: 25,
		Client: "Plex for Android", Delivery: media.DirectPlay, Kbps: 8400,
	}
	if streams[0] != want {
		t.Errorf("stream = %+v, want %+v", streams[0], want)
	}
	if second := streams[1]; second.Title != "Harbour Watch S02E01 Part 1" || second.Delivery != media.Transcode || !second.Remote {
		t.Errorf("stream = %+v", second)
	}

	streams, err = replay(t, map[string]string{"get_activity": "027"}).Streams(t.Context())
	if len(streams) != 0 || err != nil {
		t.Errorf("an idle server gave %v, %v", streams, err)
	}

	_, err = replay(t, map[string]string{"get_activity": "052"}).Streams(t.Context())
	if !fault.Is(err, fault.Unavailable) {
		t.Errorf("with Plex down: %v", err)
	}
}

func TestRecordedTotals(t *testing.T) {
	client := replay(t, map[string]string{"get_home_stats": "046", "get_history": "023"})

	top, err := client.Top(t.Context(), tautulli.Users, 365)
	if err != nil || len(top) != 4 || top[0] != (tautulli.Ranked{Name: "robin", Plays: 4, Minutes: 260}) {
		t.Errorf("top = %+v, %v", top, err)
	}

	// The film was added again between the two plays.
	watchers, err := client.Watchers(t.Context(), "copper")
	want := []tautulli.Watcher{
		{Title: "Copper Vault (2021)", User: "admin", Finished: 1, LastPlayed: 1798360279},
		{Title: "Copper Vault (2021)", User: "robin", Finished: 1, LastPlayed: 1781339439},
	}
	if err != nil || !reflect.DeepEqual(watchers, want) {
		t.Errorf("watchers = %+v, %v", watchers, err)
	}
}
