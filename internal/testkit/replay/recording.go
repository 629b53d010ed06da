package replay

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bosun/internal/testkit/contract"
)

// Recording is one exchange with a real app.
type Recording struct {
	// Number starts the file's name.
	Number int    `json:"-"`
	Name   string `json:"-"`

	Method string `json:"method"`
	// Path includes the query.
	Path           string            `json:"path"`
	RequestHeaders map[string]string `json:"requestHeaders"`
	RequestBody    any               `json:"requestBody"`

	// Status is 0 if the app never answered.
	Status          int               `json:"status"`
	ResponseHeaders map[string]string `json:"responseHeaders"`
	Body            json.RawMessage   `json:"body"`
}

// Load reads an app's recordings, in order. Without any folders it reads "run".
func Load(t testing.TB, app string, folders ...string) []Recording {
	t.Helper()
	if len(folders) == 0 {
		folders = []string{"run"}
	}

	var recordings []Recording
	for _, folder := range folders {
		files, err := filepath.Glob(filepath.Join(contract.Shared(t, "upstream", app, folder), "*.json"))
		if err != nil || len(files) == 0 {
			t.Fatalf("%s has no recordings in %s: %v", app, folder, err)
		}

		for _, file := range files {
			recording, err := readRecording(file)
			if err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			recordings = append(recordings, recording)
		}
	}
	return recordings
}

func readRecording(file string) (Recording, error) {
	recording := Recording{Name: strings.TrimSuffix(filepath.Base(file), ".json")}
	if _, err := fmt.Sscanf(recording.Name, "%d-", &recording.Number); err != nil {
		return recording, err
	}

	text, err := os.ReadFile(file)
	if err != nil {
		return recording, err
	}

	err = json.Unmarshal(text, &recording)
	return recording, err
}

// target splits Path.
func (r Recording) target() (path string, query url.Values) {
	path, rawQuery, _ := strings.Cut(r.Path, "?")
	query, _ = url.ParseQuery(rawQuery) // The app also ignored what it could not parse.
	return path, query
}

// decode reads a body. One that is not JSON is its text, and an empty one is nil.
func decode(body []byte) any {
	var value any
	if json.Unmarshal(body, &value) != nil {
		value = string(body)
	}

	if value == "" {
		return nil
	}
	return value
}
