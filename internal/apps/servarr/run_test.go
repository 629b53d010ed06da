package servarr

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/testkit/replay"
)

// recordedRun is an adapter whose app answers from its recorded run.
type recordedRun struct {
	app    string
	player *replay.Player
	client *Client
}

func startRun(t *testing.T, app string) *recordedRun {
	player := replay.NewPlayer(t, app)
	player.Header = versionHeader

	prefix := strings.ToUpper(app)
	env := []string{"BOSUN_HOME=" + t.TempDir(), prefix + "_URL=" + player.URL, prefix + "_API_KEY=a-key-for-the-replay"}
	settings, err := config.Load([]config.App{SonarrApp, RadarrApp, ProwlarrApp}, env)
	if err != nil {
		t.Fatal(err)
	}

	instance := settings.Instances[0]
	instance.AllowUnsupportedVersion = true
	client := New(instance, time.Now)
	t.Cleanup(client.Close)

	return &recordedRun{app: app, player: player, client: client}
}

// versionHeader follows the few recordings that kept their headers: a 401 and an exception have none.
func versionHeader(r replay.Recording) http.Header {
	if r.Status < http.StatusBadRequest || r.Status == http.StatusNotFound && r.Method == http.MethodGet {
		return http.Header{"X-Application-Version": {"1.0"}}
	}
	return nil
}

// exchange is a recording taken apart for the call that it answers.
type exchange struct {
	// route is as "GET series/{id}", with Radarr's words changed to Sonarr's.
	route string
	id    int
	query url.Values
	// sent is the request's body, or its first item.
	sent map[string]any
	// rows are the answer's records.
	rows []any
}

var (
	numberedRoute = regexp.MustCompile(`/\d+$`)
	sonarrWords   = strings.NewReplacer("moviefile", "episodefile", "movie", "series", "exclusions", "importlistexclusion")
)

func takeApart(t *testing.T, r replay.Recording) exchange {
	target, err := url.Parse(r.Path)
	if err != nil {
		t.Fatal(err)
	}

	route := sonarrWords.Replace(target.Path[len("/api/v3/"):])
	x := exchange{route: r.Method + " " + numberedRoute.ReplaceAllString(route, "/{id}"), query: target.Query()}
	x.id, _ = strconv.Atoi(path.Base(route))

	x.sent, _ = r.RequestBody.(map[string]any)
	if list, isList := r.RequestBody.([]any); isList {
		x.sent, _ = list[0].(map[string]any)
	}

	var body any
	if err := json.Unmarshal(r.Body, &body); err != nil {
		t.Fatal(err)
	}
	x.rows = rowsOf(body)

	return x
}

func rowsOf(body any) []any {
	object, isObject := body.(map[string]any)
	if !isObject {
		rows, _ := body.([]any)
		return rows
	}

	for _, list := range []string{"records", "indexers"} {
		if rows, ok := object[list].([]any); ok {
			return rows
		}
	}
	return []any{body}
}

func (x exchange) number(names ...string) int {
	for _, name := range names {
		if number, err := strconv.Atoi(x.query.Get(name)); err == nil {
			return number
		}
	}
	return 0
}

func (x exchange) titleID() int { return x.number("seriesId", "movieId") }

// fieldOf follows a path such as "quality.quality.name", "rejections.#" or "seriesId|movieId".
func fieldOf(row any, paths string) any {
	for alternative := range strings.SplitSeq(paths, "|") {
		value := row
		for name := range strings.SplitSeq(alternative, ".") {
			value = member(value, name)
		}
		if plain(value) != "" {
			return value
		}
	}
	return nil
}

func member(value any, name string) any {
	list, isList := value.([]any)
	if !isList {
		object, _ := value.(map[string]any)
		return object[name]
	}

	if name == "#" {
		return len(list)
	}
	if index, err := strconv.Atoi(name); err == nil && index < len(list) {
		return list[index]
	}
	return nil
}

// plain writes a value so that the app's and bosun's are equal: none and zero are blank, and words lose their case.
func plain(value any) string {
	switch value := value.(type) {
	case media.Time:
		if value == 0 {
			return ""
		}
		return plain(value.UTC().Format(time.RFC3339))
	case float64:
		return plain(strconv.FormatFloat(value, 'f', -1, 64))
	case *int:
		return plainOf(value)
	case *int64:
		return plainOf(value)
	case *bool:
		return plainOf(value)
	}

	text := strings.ToLower(strings.ReplaceAll(fmt.Sprint(value), "_", ""))
	if slices.Contains([]string{"<nil>", "0", "false", "[]", "0001-01-01t00:00:00z"}, text) {
		return ""
	}
	return text
}

func plainOf[T any](value *T) string {
	if value == nil {
		return ""
	}
	return plain(*value)
}

// TestEveryRecordedAnswerIsRead compares what the adapter reads with a plain decoding of the same answer.
func TestEveryRecordedAnswerIsRead(t *testing.T) {
	for _, app := range []string{Sonarr, Radarr, Prowlarr} {
		t.Run(app, func(t *testing.T) {
			run := startRun(t, app)

			for _, recording := range replay.Load(t, app) {
				if recording.IsCalled(app) {
					t.Run(recording.Name, func(t *testing.T) { run.check(t, recording) })
				}
			}

			run.player.Finish()
		})
	}
}

func (run *recordedRun) check(t *testing.T, recording replay.Recording) {
	x := takeApart(t, recording)
	run.player.Cue(recording.Number)

	read, err := run.call(upstream.Permit(t.Context()), t, &x, recording)

	if recording.Status >= http.StatusBadRequest {
		checkFailure(t, x, recording.Status, err)
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	if read == nil {
		return // The answer to a write says only that the app took it.
	}

	if len(read) != len(x.rows) {
		t.Fatalf("read %d records of %d", len(read), len(x.rows))
	}
	for i, record := range read {
		for field, got := range record {
			if want := fieldOf(x.rows[i], field); plain(got) != plain(want) {
				t.Errorf("record %d: %s was read as %q, and is %q", i, field, plain(got), plain(want))
			}
		}
	}
}

func checkFailure(t *testing.T, x exchange, status int, err error) {
	if err == nil {
		t.Fatalf("the %d was taken for a success", status)
	}
	failure := fault.From(err)

	// The app is up when it explains a 500 or a 503: what failed is behind it.
	want := fault.Unexpected
	switch status {
	case http.StatusBadRequest:
		want = fault.Rejection
	case http.StatusUnauthorized:
		want = fault.Authentication
	case http.StatusNotFound:
		want = fault.StaleReference
	case http.StatusConflict:
		want = fault.Conflict
	}
	if failure.Code != want {
		t.Errorf("%v is %s, want %s", failure, failure.Code, want)
	}

	for _, private := range []string{"NzbDrone", "127.0.0.1:9900", "/data/"} {
		if strings.Contains(failure.Error(), private) {
			t.Errorf("%q gives away %s", failure, private)
		}
	}

	// A record that is gone, a wrong key and an unreadable metadata service are put in bosun's own words.
	if want == fault.StaleReference || want == fault.Authentication || strings.Contains(failure.Message, "lists of films") {
		return
	}
	for _, row := range x.rows {
		reason, _ := fieldOf(row, "errorMessage|message").(string)
		opening, _, _ := strings.Cut(reason, " ")
		if !strings.Contains(failure.Message, opening) {
			t.Errorf("%q lacks the app's reason, %q", failure.Message, reason)
		}
	}
}

func TestAnUnknownRouteIsNoProofThatARecordIsGone(t *testing.T) {
	for app, numbers := range map[string][]int{Sonarr: {3, 281}, Radarr: {3, 264}} {
		run := startRun(t, app)

		for _, number := range numbers {
			run.player.Force(number)

			if _, err := run.client.Title(t.Context(), 1); !fault.Is(err, fault.Unexpected) {
				t.Errorf("%s %03d: %v", app, number, err)
			}
		}
	}
}

func TestRecordedFoldersArePresentGoneOrUnknown(t *testing.T) {
	for app, first := range map[string]int{Sonarr: 290, Radarr: 276} {
		run := startRun(t, app)

		for i, want := range []media.Presence{media.Present, media.Absent, media.PresenceUnknown} {
			run.player.Cue(first + i)
			folder := takeApart(t, run.player.Recording(first+i)).query.Get("path")

			if got, err := run.client.Presence(t.Context(), folder); got != want || err != nil {
				t.Errorf("%s %03d: presence %d (%v), want %d", app, first+i, got, err, want)
			}
		}
	}
}
