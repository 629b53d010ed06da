package servarr_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/apps"
	"bosun/internal/apps/servarr"
	"bosun/internal/config"
	"bosun/internal/sim"
	"bosun/internal/testkit/capture"
	"bosun/internal/testkit/contract"
)

var fixtureApps = []string{servarr.Sonarr, servarr.Radarr, servarr.Prowlarr}

func instanceAt(t *testing.T, app, address, key string) config.Instance {
	t.Helper()
	prefix := strings.ToUpper(app)
	settings, err := config.Load(apps.All, []string{"BOSUN_HOME=" + t.TempDir(), prefix + "_URL=" + address, prefix + "_API_KEY=" + key})
	if err != nil {
		t.Fatal(err)
	}
	return settings.Instances[0]
}

// replay returns a client whose app answers a fixture's route, and no other, with that fixture.
func replay(t *testing.T, app, file string) (*servarr.Client, []byte) {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	route := capture.Routes()[app][strings.TrimSuffix(filepath.Base(file), ".json")]
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/{version}/"+route.Path, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	client := servarr.New(instanceAt(t, app, server.URL, "a-key-for-the-replay"), time.Now)
	t.Cleanup(client.Close)
	return client, content
}

// checkFixture compares what the adapter reads with a plain decoding of the same file, and counts the records.
func checkFixture(t *testing.T, app, file string) int {
	t.Helper()
	client, content := replay(t, app, file)
	var whole any
	decoder := json.NewDecoder(strings.NewReader(string(content)))
	decoder.UseNumber()
	if err := decoder.Decode(&whole); err != nil {
		t.Fatal(err)
	}
	raw, _ := whole.([]any)
	id := int64(0)
	if object, ok := whole.(map[string]any); ok {
		number, _ := object["id"].(json.Number)
		id, _ = number.Int64()
		if raw, ok = object["records"].([]any); !ok {
			if raw, ok = object["indexers"].([]any); !ok {
				raw = []any{object}
			}
		}
	}
	properties, got, err := read(t.Context(), client, app, strings.TrimSuffix(filepath.Base(file), ".json"), int(id))
	if err != nil {
		t.Errorf("%s: %v", file, err)
	}
	want, _ := facts(raw, nil)(func(record any) (values []any) {
		for path := range strings.FieldsSeq(properties) {
			values = append(values, property(record, path))
		}
		return values
	})
	if got, want := normalized(got), normalized(want); !slices.Equal(got, want) {
		t.Errorf("%s: %s\n got %.600q\nwant %.600q", file, properties, fmt.Sprint(got), fmt.Sprint(want))
	}
	return len(want)
}

// property follows a dotted path. With "?" before it, it says whether there is any text there.
func property(value any, path string) any {
	path, present := strings.CutPrefix(path, "?")
	for name := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		value = object[name]
	}
	switch {
	case present:
		return value != nil && value != ""
	case value == nil && (strings.HasSuffix(strings.ToLower(path), "id") || path == "size" || path == "freeSpace"):
		return 0 // The apps leave out an id of zero.
	case value == nil:
		return ""
	}
	return value
}

func normalized(rows []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(strings.Split(strings.ToLower(strings.Join(rows, "\n")), "\n"))))
}

// checkCaptured reads every fixture under a folder laid out as <app>/<api>/<version>/.
func checkCaptured(t *testing.T, root string) (files, records int) {
	t.Helper()
	for _, app := range fixtureApps {
		found, _ := filepath.Glob(filepath.Join(root, app, "*", "*", "*.json"))
		for _, file := range found {
			files, records = files+1, records+checkFixture(t, app, file)
		}
	}
	return files, records
}

func TestCapturedFixturesAreRead(t *testing.T) {
	t.Parallel()
	root := filepath.Join("..", "..", "..", "testdata", "recorded")
	read := map[string]bool{filepath.Join(root, "README.md"): true}

	for app, routes := range capture.Routes() {
		for name, route := range routes {
			files, _ := filepath.Glob(filepath.Join(root, app, "*", "*", name+".json"))
			records := 0
			for _, file := range files {
				records += checkFixture(t, app, file)
				read[file] = true
			}

			if records == 0 {
				t.Errorf("%s has no fixture of %s with a record in it. See docs/fixtures.md.", app, route.Path)
			}
		}
	}

	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !read[file] {
			t.Errorf("%s is not the fixture of an approved route, so nothing reads it", file)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestEveryRouteThatCanBeCapturedIsRead(t *testing.T) {
	t.Parallel()
	stack, err := sim.Start(sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer stack.Close()
	given := url.Values{
		"seriesId": {"2"}, "movieId": {"3"}, "episodeId": {"10"}, "term": {"the"}, "query": {"sintel"},
		"date": {"2000-01-01T00:00:00Z"}, "start": {"2000-01-01"}, "end": {"2100-01-01"},
	}
	into, routes := t.TempDir(), 0
	for i, app := range stack.Apps() {
		name := fixtureApps[i]
		for _, route := range capture.Routes()[name] {
			request := capture.Request{
				Instance: instanceAt(t, name, app.URL, app.Key), Version: minimumOf(name),
				Path: strings.Replace(route.Path, "{id}", "1", 1), Query: url.Values{}, Into: into,
			}
			for _, parameter := range route.Parameters {
				if given.Has(parameter) {
					request.Query[parameter] = given[parameter]
				}
			}
			switch route.Path {
			case "moviefile/{id}":
				request.Path = "moviefile/14"
			case "queue":
				request.Query.Set("sortKey", "status")
				request.Query.Set("sortDirection", "descending")
				request.Query.Set("pageSize", "1") // A later row quotes a planted secret, which capture refuses.
			}
			if _, err := capture.Record(t.Context(), request); err != nil {
				t.Errorf("%s %s: %v", name, route.Path, err)
			}
			routes++
		}
	}
	if files, records := checkCaptured(t, into); files != routes || records < routes {
		t.Errorf("read %d records in %d fixtures of %d routes", records, files, routes)
	}
}

func TestEveryRecordingIsRead(t *testing.T) {
	t.Parallel()
	for app, want := range map[string]int{servarr.Sonarr: 175, servarr.Radarr: 276, servarr.Prowlarr: 11} {
		files, _ := filepath.Glob(filepath.Join(contract.Shared(t, "upstream", app, "recorded"), "*.json"))
		got := 0
		for _, file := range files {
			// bosun does not read the scheduled tasks.
			if filepath.Base(file) != "system-task.json" {
				got += checkFixture(t, app, file)
			}
		}
		if got != want {
			t.Errorf("%s: %d records, want %d", app, got, want)
		}
	}
}

func minimumOf(name string) string {
	app, _ := apps.All.Of(name)
	return app.MinimumVersion
}
