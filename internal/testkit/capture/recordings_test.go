package capture

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"bosun/internal/testkit/contract"
)

func TestRealAnswersCanBeCaptured(t *testing.T) {
	for app, routes := range Routes() {
		t.Run(app, func(t *testing.T) {
			t.Parallel()
			dir := contract.Shared(t, "upstream", app, "recorded")
			read := func(name string) string {
				content, err := os.ReadFile(filepath.Join(dir, name))
				if err != nil {
					t.Fatal(err)
				}
				return string(content)
			}
			status := read("system-status.json")
			var running struct {
				Version string `json:"version"`
			}
			if err := json.Unmarshal([]byte(status), &running); err != nil {
				t.Fatal(err)
			}
			entries, err := os.ReadDir(dir)
			if err != nil {
				t.Fatal(err)
			}
			for _, entry := range entries {
				if entry.Name() == "system-task.json" {
					continue // bosun does not read the scheduled tasks.
				}
				route := routes[strings.TrimSuffix(entry.Name(), ".json")]
				got := run(t, status, text(read(entry.Name())), app, running.Version, strings.Replace(route.Path, "{id}", "1", 1))
				if got.exit != 0 || len(got.files) != 1 {
					t.Errorf("%s: %s", entry.Name(), got.said)
				}
				for name, fixture := range got.files {
					if filepath.Base(name) != entry.Name() || strings.Contains(fixture, "/storage") {
						t.Errorf("%s was written as %s, or kept a path", entry.Name(), name)
					}
				}
			}
		})
	}
}
