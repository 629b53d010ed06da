package seerr_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/seerr"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

// shelf stands in for the recording run's TMDB and its Radarr or Sonarr.
type shelf map[int]*pvr.DeskTitle

func (s shelf) Title(id int) (pvr.DeskTitle, bool) {
	if s[id] == nil {
		return pvr.DeskTitle{}, false
	}
	return *s[id], true
}

func (s shelf) Search(term string) []pvr.DeskTitle {
	if term == "zzzz" {
		return nil
	}
	return []pvr.DeskTitle{*s[1001]}
}

func (s shelf) Episodes(id, season int) []pvr.DeskEpisode {
	return make([]pvr.DeskEpisode, s[id].Seasons[season].Episodes)
}

func (shelf) Choices() (map[int]string, []string) {
	return map[int]string{1: "Any", 4: "HD-1080p", 5: "Ultra-HD"}, []string{"/srv/media"}
}

func (s shelf) Accept(id, _ int, _ string, _ []int) bool {
	if id != 1009 {
		s[id].LibraryID = id
	}
	return id != 1009
}

func recordedWorld() (movies, shows shelf) {
	movies, shows = shelf{}, shelf{}
	for id := 1001; id <= 1024; id++ {
		movies[id] = &pvr.DeskTitle{TMDB: id, Name: "Film", Released: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)}
	}
	for id, numbers := range map[int][]int{1001: {0, 1, 2, 3}, 2002: {0, 1, 2, 3}, 2003: {1, 2, 3, 4}, 2004: {1}, 2005: {1, 2}, 2006: {1, 2, 3}, 2007: {0, 1, 2}} {
		shows[id] = &pvr.DeskTitle{TMDB: id, TVDB: 700000 + id, Name: "Show"}
		for _, number := range numbers {
			shows[id].Seasons = append(shows[id].Seasons, pvr.DeskSeason{Number: number, Episodes: 3})
		}
	}
	shows[2002].Seasons[3].Episodes = 0
	movies[1001].LibraryID, movies[1001].Files = 900, 1
	shows[1001].Files, shows[1001].Seasons[1].Files = 3, 3
	return movies, shows
}

type recording struct {
	Method, Path   string
	RequestHeaders map[string]string
	RequestBody    json.RawMessage
	Status         int
	Body           any
}

// TestAgreesWithTheRecordings replays the recorded run in order, from the state that it began in.
func TestAgreesWithTheRecordings(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(contract.Shared(t, "upstream", "seerr", "recorded"), "*.json"))
	movies, shows := recordedWorld()
	clock := bosuntest.NewClock()
	app := seerr.New(host.Config{Now: clock.Now}, movies, shows)
	app.DropTVDB(2004)
	app.Pin(seerr.Movie(1012), seerr.Status{Standard: seerr.Deleted})
	health := func(h seerr.Health) func(*seerr.Settings) {
		return func(s *seerr.Settings) { s.Radarr[0].Health, s.Radarr[1].Health, s.Sonarr[0].Health = h, h, h }
	}
	before := map[string]func(){
		"014": func() { app.Configure(health(seerr.Down)) },
		"017": func() { app.Configure(health(seerr.Up)) },
		"046": func() { app.Configure(func(s *seerr.Settings) { s.MetadataDown = true }) },
		"048": func() { app.Configure(func(s *seerr.Settings) { s.MetadataDown = false }) },
		"108": func() { app.Blocklist(seerr.Movie(1010)) },
		"138": func() { movies[1016].Files = 1; app.Step() },
		"173": func() { app.Configure(func(s *seerr.Settings) { s.PartialRequests, s.Specials = false, true }) },
		"902": func() { app.Configure(func(s *seerr.Settings) { s.CSRF = true }) },
	}
	leftOut := regexp.MustCompile(`^(GET /api/v1/(settings/about|discover/.*|request/count|.*/recommendations|.*/approve)|POST /api/v1/blocklist)$`)
	replayed := 0
	for _, file := range files {
		name := filepath.Base(file)
		var want recording
		if raw, err := os.ReadFile(file); err != nil || json.Unmarshal(raw, &want) != nil {
			t.Fatalf("%s cannot be read", name)
		}
		if prepare := before[name[:3]]; prepare != nil {
			prepare()
		}
		if leftOut.MatchString(want.Method + " " + want.Path) {
			continue
		}
		replayed++
		clock.Advance(time.Second)
		status, body := replay(app, want)
		if status != want.Status {
			t.Errorf("%s: status %d, recorded %d: %v", name, status, want.Status, body)
			continue
		}
		for _, difference := range compare(name, "", body, want.Body) {
			t.Errorf("%s: %s", name, difference)
		}
	}
	if replayed < 160 {
		t.Errorf("only %d recordings were replayed", replayed)
	}
}

func replay(app *seerr.App, r recording) (status int, body any) {
	// The caller has already gone, so a route that never answers returns, having written nothing.
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	request := httptest.NewRequestWithContext(ctx, r.Method, r.Path, bytes.NewReader(r.RequestBody))
	for name, value := range r.RequestHeaders {
		request.Header.Set(name, strings.Replace(value, "test-seerr-key", seerr.Key, 1))
	}
	answer := httptest.NewRecorder()
	app.Handler().ServeHTTP(answer, request)
	if answer.Code == http.StatusOK && answer.Body.Len() == 0 {
		return 0, nil
	}
	_ = json.Unmarshal(answer.Body.Bytes(), &body) // A 204 has none.
	return answer.Code, body
}

var (
	// decided are the values that Seerr works out. The rest are the stand-ins' inventions.
	decided = regexp.MustCompile(`^(\.results\[\]|\.mediaInfo\.requests\[\])?\.(id|status|type|is4k|serverId|profileId|profileName|seasonCount|requestedBy\.id|modifiedBy\.id|seasons\[\]\.seasonNumber)$` +
		`|(media|mediaInfo|mediaInfo\.seasons\[\])\.(status|status4k|tmdbId|tvdbId|mediaType)$|^\.(message|error|pageInfo\..*|movie\..*|tv\..*|.*Enabled|enableSpecialEpisodes|mediaServerType|version|permissions)$` +
		`|serviceErrors|^(\[\]|\.server)\.(id|name|is4k|isDefault|activeProfileId)$`)
	// loose are keys that come and go with a row's history, and parts that are not modelled.
	loose = regexp.MustCompile(`\.(serviceUrl|serviceUrl4k|mediaUrl|downloadStatus|notificationTypes|errorCode|media\.(seasons|requests))$`)
)

// compare holds the simulator to every key of a recording, and to the values that Seerr decides.
func compare(name, path string, got, want any) (differences []string) {
	searching := strings.Contains(name, "-search-")
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		for key := range got {
			if _, recorded := want[key]; !recorded && !loose.MatchString(path+"."+key) && (!searching || key != "mediaInfo") {
				differences = append(differences, path+"."+key+" is not in the recording")
			}
		}
		for key, value := range want {
			member, sent := got[key]
			switch {
			case loose.MatchString(path + "." + key), key == "settings" && value == nil:
			case !sent:
				differences = append(differences, path+"."+key+" is missing")
			default:
				differences = append(differences, compare(name, path+"."+key, member, value)...)
			}
		}
	case []any:
		got, _ := got.([]any)
		if searching && path == ".results" {
			return compareHits(name, got, want)
		}
		// Ties in updatedAt fall in the database's own order.
		if strings.Contains(name, "sort-modified") && path == ".results" {
			got, want = make([]any, len(got)), make([]any, len(want))
		}
		if counted := regexp.MustCompile(`^$|results|requests|seasons|serviceErrors|profiles`); len(got) != len(want) && counted.MatchString(path) {
			return []string{fmt.Sprintf("%s has %d items, recorded %d", path, len(got), len(want))}
		}
		for i := range min(len(got), len(want)) {
			differences = append(differences, compare(name, path+"[]", got[i], want[i])...)
		}
	default:
		text, isText := want.(string)
		quotesNetwork := strings.HasPrefix(text, "[Sonarr]")
		fromTMDB := path == ".status" && isText || path == ".id" && strings.Contains(name, "-tv-season-") || strings.HasPrefix(path, ".hit")
		if got != want && decided.MatchString(path) && !quotesNetwork && !fromTMDB {
			differences = append(differences, fmt.Sprintf("%s is %v, recorded %v", path, got, want))
		}
	}
	return differences
}

// compareHits compares shapes alone, since the recorded titles and ranking were invented.
func compareHits(name string, got, want []any) (differences []string) {
	if len(got) == 0 != (len(want) == 0) {
		return []string{fmt.Sprintf("%d hits, recorded %d", len(got), len(want))}
	}
	kind := func(hit any) any { return hit.(map[string]any)["mediaType"] }
	for _, hit := range want {
		if at := slices.IndexFunc(got, func(other any) bool { return kind(other) == kind(hit) }); at >= 0 {
			differences = append(differences, compare(name, ".hit", got[at], hit)...)
		}
	}
	return differences
}
