package plex_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/apps"
	"bosun/internal/apps/plex"
	"bosun/internal/config"
	"bosun/internal/media"
	"bosun/internal/testkit/contract"
)

// serve returns a client of a server that has these bodies, by path.
func serve(t *testing.T, bodies map[string]string) *plex.Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, ok := bodies[r.URL.Path]; ok {
			fmt.Fprint(w, body)
			return
		}
		w.WriteHeader(http.StatusNotFound)
	}))
	t.Cleanup(server.Close)
	settings, err := config.Load(apps.All, []string{"BOSUN_HOME=" + t.TempDir(), "PLEX_URL=" + server.URL, "PLEX_TOKEN=token-of-a-test"})
	if err != nil {
		t.Fatal(err)
	}
	client := plex.New(settings.Instances[0], time.Now)
	t.Cleanup(client.Close)
	return client
}

func recorded(t *testing.T, name string) string {
	body, err := os.ReadFile(contract.Shared(t, "upstream", "plex", "recorded", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

// There is no recording of the libraries, or of one series, so the first is authored and the listing stands for the second.
func replay(t *testing.T) *plex.Client {
	series := recorded(t, "tv_library")
	return serve(t, map[string]string{
		"/library/sections":              `{"MediaContainer":{"Directory":[{"key":"1","type":"movie"},{"key":"2","type":"show"}]}}`,
		"/library/sections/1/all":        recorded(t, "movie_library"),
		"/library/sections/2/all":        series,
		"/library/metadata/22,68":        series,
		"/library/metadata/22":           series,
		"/library/metadata/22/allLeaves": recorded(t, "tv_episodes"),
		"/library/metadata/89":           recorded(t, "tv_seasons"),
		"/library/metadata/108":          recorded(t, "metadata_108"),
		"/status/sessions":               recorded(t, "empty_sessions"),
	})
}

func TestEveryRecordingIsReplayed(t *testing.T) {
	if files, _ := filepath.Glob(filepath.Join(contract.Shared(t, "upstream", "plex", "recorded"), "*")); len(files) != 7 {
		t.Errorf("these tests replay 7 recordings, and there are %v", files)
	}
}

func TestRecordedLibraries(t *testing.T) {
	index, err := replay(t).Index(t.Context(), false)
	if err != nil || len(index.Items) != 6 {
		t.Fatal(index, err)
	}
	bunny := index.Find(media.KindMovie, media.ProviderIDs{IMDB: "tt1254207"})
	if len(bunny) != 1 || bunny[0].Label() != "Big Buck Bunny (2008)" || bunny[0].Added != 1579514088 {
		t.Fatalf("by an old agent's IMDb id: %+v", bunny)
	}
	if found, exact := index.AtPath(bunny[0].Paths[0]); !exact || found[0] != bunny[0] {
		t.Errorf("by path: %+v", found)
	}
	if found := index.Find(media.KindSeries, media.ProviderIDs{TVDB: 268592}); len(found) != 1 || found[0].Name != "The 100" {
		t.Errorf("by an old agent's TVDB id: %+v", found)
	}
}

func TestRecordedItems(t *testing.T) {
	client := replay(t)
	film, err := client.Item(t.Context(), "108")
	if err != nil || film.Label() != "Interstate 60 (2002)" || film.IMDB != "tt0165832" || film.LibraryID != "1" || len(film.Paths) != 1 {
		t.Errorf("a film: %+v, %v", film, err)
	}
	if season, err := client.Item(t.Context(), "89"); err != nil || season.Label() != "The 100 season 1" || season.TitleID() != "22" {
		t.Errorf("a season: %+v, %v", season, err)
	}
	episodes, err := client.Episodes(t.Context(), "22")
	if err != nil || len(episodes) != 3 || episodes[0].Label() != "The 100 S01E01 Pilot" || episodes[0].TitleID() != "22" || episodes[2].Paths == nil {
		t.Errorf("episodes: %+v, %v", episodes, err)
	}
}

func TestRecordedSessions(t *testing.T) {
	if streams, err := replay(t).Playing(t.Context()); err != nil || streams != nil {
		t.Errorf("an idle server: %+v, %v", streams, err)
	}
	// The recording is of the transcoder's own list, so its record is set into an authored session.
	var transcoder struct {
		MediaContainer struct{ TranscodeSession []jsontext.Value }
	}
	if err := json.Unmarshal([]byte(recorded(t, "video_sessions")), &transcoder); err != nil {
		t.Fatal(err)
	}
	session := fmt.Sprintf(`{"MediaContainer":{"Metadata":[{"type":"clip","TranscodeSession":%s}]}}`, transcoder.MediaContainer.TranscodeSession[0])
	streams, err := serve(t, map[string]string{"/status/sessions": session}).Playing(t.Context())
	want := &media.Transcoding{
		Video: "hevc to h264", Audio: "eac3 to mp3", Decoder: media.Software, Encoder: media.Software,
		BurnIn: true, Speed: 1.2, KeepsUp: new(true), Reasons: []string{"subtitles are burnt in"},
	}
	if err != nil || streams[0].Delivery != media.Transcode || !reflect.DeepEqual(streams[0].Transcoding, want) {
		t.Errorf("a transcode: %+v, %v", streams, err)
	}
}

func TestAgentsIDs(t *testing.T) {
	for guid, want := range map[string]media.ProviderIDs{
		`"plex://show/5d9c","Guid":[{"id":"imdb://tt0944947"},{"id":"tmdb://1399"},{"id":"tvdb://121361"}]`: {TMDB: 1399, TVDB: 121361, IMDB: "tt0944947"},
		`"com.plexapp.agents.themoviedb://1399?lang=de"`:                                                    {TMDB: 1399},
		`"com.plexapp.agents.hama://tvdb-79895?lang=en"`:                                                    {TVDB: 79895},
		`"com.plexapp.agents.hama://anidb-4?lang=en"`:                                                       {},
		`"local://7"`: {},
	} {
		client := serve(t, map[string]string{"/library/metadata/7": `{"MediaContainer":{"Metadata":[{"ratingKey":7,"type":"show","guid":` + guid + `}]}}`})
		if item, err := client.Item(t.Context(), "7"); err != nil || item.ProviderIDs != want {
			t.Errorf("%s: %+v, %v", guid, item, err)
		}
	}
}

func TestTheTrashIsNotInTheIndex(t *testing.T) {
	index, err := serve(t, map[string]string{
		"/library/sections":       `{"MediaContainer":{"Directory":[{"key":1,"type":"movie","refreshing":"0"}]}}`,
		"/library/sections/1/all": `{"MediaContainer":{"Metadata":[{"ratingKey":"1","type":"movie","deletedAt":1700000000},{"ratingKey":"2","type":"movie"}]}}`,
	}).Index(t.Context(), false)
	if err != nil || len(index.Items) != 1 || index.ByID("2") == nil {
		t.Errorf("%+v, %v", index, err)
	}
}
