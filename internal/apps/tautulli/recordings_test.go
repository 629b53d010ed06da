package tautulli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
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
	"bosun/internal/testkit/replay"
)

// librariesTable is authored: the recordings have only the plain list.
const librariesTable = `{"response":{"result":"success","data":{"draw":1,"data":[
	{"server_id":"inventedplexmachine000000000000000000001","section_id":1,"section_type":"movie","keep_history":1},
	{"server_id":"inventedplexmachine000000000000000000001","section_id":2,"section_type":"show","keep_history":1},
	{"server_id":"an-earlier-server","section_id":3,"section_type":"movie","keep_history":1}]}}}`

// recordedServer gives the adapter recorded answers.
type recordedServer struct {
	*replay.Player
	t *testing.T
}

func TestRecordings(t *testing.T) {
	s := recordedServer{Player: replay.NewPlayer(t, "tautulli"), t: t}

	t.Run("version and refusals", s.versionAndRefusals)
	t.Run("history as a source", s.historyAsASource)
	t.Run("every history", s.everyHistory)
	t.Run("streams", s.streams)
	t.Run("totals", s.totals)
	s.Finish()
}

// answering returns a client that gets these recordings, besides those of the server and its users.
func (s recordedServer) answering(numbers ...int) *tautulli.Client {
	s.Cue(append(numbers, 4, 7, 8)...)
	return s.client()
}

func (s recordedServer) client() *tautulli.Client {
	t := s.t
	target, _ := url.Parse(s.URL)
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Body = nil
		r.Out.ContentLength = 0

		// bosun posts every command, and all but one were recorded as a GET.
		if r.In.URL.Query().Get("cmd") != "server_status" {
			r.Out.Method = http.MethodGet
		}
	}}

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("cmd") == "get_libraries_table" {
			fmt.Fprint(w, librariesTable)
			return
		}
		proxy.ServeHTTP(w, r)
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

func (s recordedServer) versionAndRefusals(t *testing.T) {
	check := func(number int) (string, error) {
		s.Cue(number)
		return s.client().Check(t.Context(), 0)
	}

	if version, err := check(6); version != "2.17.2" || err != nil {
		t.Errorf("version = %q, %v", version, err)
	}
	if _, err := check(1); !fault.Is(err, fault.Authentication) {
		t.Errorf("a wrong key gave %v", err)
	}
	for _, number := range []int{2, 3} {
		if _, err := check(number); !fault.HasStatus(err, http.StatusBadRequest) {
			t.Errorf("%03d: a key that did not arrive gave %v", number, err)
		}
	}
	if _, err := check(5); err == nil || !strings.Contains(fault.From(err).Remedy, "Update Tautulli") {
		t.Errorf("an unknown command gave %v", err)
	}
}

func (s recordedServer) historyAsASource(t *testing.T) {
	histories, err := s.answering(11).WatchHistory(t.Context())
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

func (s recordedServer) everyHistory(t *testing.T) {
	totals := map[int]int{
		10: 12, 11: 13, 12: 12, 13: 12, 14: 4, 15: 0, 16: 2, 17: 2, 18: 3, 19: 3,
		20: 0, 21: 1, 22: 1, 23: 2, 24: 9, 25: 3, 26: 12, 30: 14, 31: 12, 54: 12,
	}

	for number, total := range totals {
		page, err := s.answering(number).History(t.Context(), tautulli.Filter{}, 1, 25)
		if err != nil || page.Total != total {
			t.Errorf("%03d: total = %d, want %d (%v)", number, page.Total, total, err)
		}
		for _, play := range page.Records {
			if play.Title == "" || play.Started == 0 || strings.Contains(play.User, "@") {
				t.Errorf("%03d: %+v", number, play)
			}
		}
	}
}

func (s recordedServer) streams(t *testing.T) {
	streams, err := s.answering(28).Streams(t.Context())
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

	streams, err = s.answering(27).Streams(t.Context())
	if len(streams) != 0 || err != nil {
		t.Errorf("an idle server gave %v, %v", streams, err)
	}

	// One stream alone comes without the list, which must not pass for an idle server.
	if streams, err = s.answering(29).Streams(t.Context()); err == nil {
		t.Errorf("one stream alone gave %v", streams)
	}

	_, err = s.answering(52).Streams(t.Context())
	if !fault.Is(err, fault.Unavailable) {
		t.Errorf("with Plex down: %v", err)
	}
}

func (s recordedServer) totals(t *testing.T) {
	client := s.answering(46, 23)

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

	if top, err := s.answering(45).Top(t.Context(), tautulli.Users, 30); err == nil {
		t.Errorf("every ranking at once gave %+v", top)
	}
}
