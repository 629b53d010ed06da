package tautulli

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/testkit/contract"
)

type recording struct {
	Path        string
	RequestBody map[string]string
	Status      int
	Body        any
}

func readRecording(t *testing.T, folder string, number int) recording {
	t.Helper()

	files, _ := filepath.Glob(filepath.Join(folder, fmt.Sprintf("%03d-*.json", number)))
	if len(files) != 1 {
		t.Fatalf("recording %d is missing", number)
	}
	text, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}

	var r recording
	if err := json.Unmarshal(text, &r); err != nil {
		t.Fatal(err)
	}
	return r
}

// rowsOf returns the list at a path in a recording's data.
func rowsOf(r recording, path ...string) []map[string]any {
	value := r.Body
	for _, name := range slices.Concat([]string{"response", "data"}, path) {
		value = value.(map[string]any)[name]
	}

	var rows []map[string]any
	for _, row := range value.([]any) {
		rows = append(rows, row.(map[string]any))
	}
	return rows
}

func integer(value any) int {
	if text, ok := value.(string); ok {
		number, _ := strconv.Atoi(text)
		return number
	}
	number, _ := value.(float64)
	return int(number)
}

func sessionOf(row map[string]any) session {
	state, _ := row["state"].(string)
	return session{
		id:        integer(row["row_id"]),
		reference: integer(row["reference_id"]),
		userID:    integer(row["user_id"]),
		user:      row["user"].(string),
		started:   int64(integer(row["started"])),
		stopped:   int64(integer(row["stopped"])),
		paused:    int64(integer(row["paused_counter"])),
		percent:   max(integer(row["percent_complete"]), integer(row["progress_percent"])),
		decision:  row["transcode_decision"].(string),
		remote:    row["location"] == "wan",
		state:     state,
		item: item{
			key:       integer(row["rating_key"]),
			name:      row["title"].(string),
			year:      integer(row["year"]),
			seriesKey: integer(row["grandparent_rating_key"]),
			series:    row["grandparent_title"].(string),
			season:    integer(row["parent_media_index"]),
			episode:   integer(row["media_index"]),
		},
	}
}

// TestAgreesWithTheRecordings gives the simulator the recorded users and sessions, and asks what the real server was asked.
func TestAgreesWithTheRecordings(t *testing.T) {
	folder := contract.Shared(t, "upstream", "tautulli", "run")
	d := &database{
		key:        "inventedtautullikey0000000000000",
		now:        time.Unix(1798613490, 0),
		serverID:   "inventedplexmachine000000000000000000001",
		serverName: "Den",
		connected:  true,
	}
	for _, row := range rowsOf(readRecording(t, folder, 8)) {
		d.users = append(d.users, user{id: integer(row["user_id"]), name: row["username"].(string), admin: row["username"] == "admin", recorded: true})
	}
	for _, row := range slices.Backward(rowsOf(readRecording(t, folder, 11), "data")) {
		d.sessions = append(d.sessions, sessionOf(row))
	}

	// Left out are the commands and the guid filter that bosun does not use.
	for _, number := range []int{1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 25, 26, 27, 28, 30, 31, 46, 52, 54} {
		switch number {
		case 28:
			for _, row := range rowsOf(readRecording(t, folder, 28), "sessions") {
				d.streams = append(d.streams, sessionOf(row))
			}
		case 30:
			d.streams = nil
			for _, row := range slices.Backward(rowsOf(readRecording(t, folder, 30), "data")[:2]) {
				d.streams = append(d.streams, sessionOf(row))
			}
		case 52:
			d.streams = nil
			d.connected = false
		}

		want := readRecording(t, folder, number)
		_, query, _ := strings.Cut(want.Path, "?")
		arguments, _ := url.ParseQuery(query)
		for name, value := range want.RequestBody {
			arguments.Set(name, value)
		}

		status, body := d.answer(arguments)

		if status != want.Status {
			t.Errorf("%03d: status %d, want %d", number, status, want.Status)
		}
		var got any
		text, _ := json.Marshal(body)
		if err := json.Unmarshal(text, &got); err != nil {
			t.Fatal(err)
		}
		compare(t, fmt.Sprintf("%03d", number), got, want.Body)
	}
}

// compare holds all that the simulator sends to the recording, which has more fields.
func compare(t *testing.T, path string, got, want any) {
	t.Helper()

	switch got := got.(type) {
	case map[string]any:
		recorded, ok := want.(map[string]any)
		if !ok || len(got) == 0 && len(recorded) > 0 {
			t.Errorf("%s = %v, want %v", path, got, want)
			return
		}
		for name, value := range got {
			if _, sent := recorded[name]; !sent {
				t.Errorf("%s.%s is not in the recording", path, name)
				continue
			}
			compare(t, path+"."+name, value, recorded[name])
		}
	case []any:
		recorded, ok := want.([]any)
		if !ok || len(got) != len(recorded) {
			t.Errorf("%s has %d items, want %d", path, len(got), len(recorded))
			return
		}
		for i := range got {
			compare(t, fmt.Sprint(path, ".", i), got[i], recorded[i])
		}
	case string:
		// The list of commands is cut short, and private values are markers.
		start, _, _ := strings.Cut(got, "Possible commands")
		recorded, isText := want.(string)
		isMarker := slices.ContainsFunc(host.Secrets(), func(secret string) bool { return strings.Contains(got, secret) })
		if !isMarker && (!isText || got != recorded && (start == got || !strings.HasPrefix(recorded, start))) {
			t.Errorf("%s = %q, want %#v", path, got, want)
		}
	default:
		if got != want {
			t.Errorf("%s = %#v, want %#v", path, got, want)
		}
	}
}
