package tautulli

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"bosun/internal/lists"
	"bosun/internal/testkit/replay"
)

// rowsOf returns the list at a path in a recording's data.
func rowsOf(t *testing.T, number int, path ...string) []map[string]any {
	var value any
	if err := json.Unmarshal(replay.Load(t, "tautulli")[number-1].Body, &value); err != nil {
		t.Fatal(err)
	}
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

// recordedDatabase has the recorded users and sessions.
func recordedDatabase(t *testing.T) *database {
	d := &database{
		key:        "inventedtautullikey0000000000000",
		now:        time.Unix(1798613490, 0),
		serverID:   "inventedplexmachine000000000000000000001",
		serverName: "Den",
		connected:  true,
	}
	for _, row := range rowsOf(t, 8) {
		d.users = append(d.users, user{id: integer(row["user_id"]), name: row["username"].(string), admin: row["username"] == "admin", recorded: true})
	}
	for _, row := range slices.Backward(rowsOf(t, 11, "data")) {
		d.sessions = append(d.sessions, sessionOf(row))
	}
	return d
}

// unread lists the fields of a recording's rows that bosun reads only in other answers.
func unread(number int, rows, fields string) []replay.Difference {
	return lists.Map(strings.Fields(fields), func(field string) replay.Difference {
		return replay.Difference{In: []int{number}, Field: rows + "." + field, Reason: "bosun reads it only in other answers."}
	})
}

func TestReplay(t *testing.T) {
	d := recordedDatabase(t)
	story := replay.New(t, replay.Config{
		App:     "tautulli",
		Adapter: []string{"internal/apps/tautulli"},
		Differences: slices.Concat([]replay.Difference{
			{In: []int{5}, Field: "message", ValueOnly: true, Reason: "The simulator lists fewer commands after the words that bosun reads."},
			{In: []int{23, 24}, Field: "response.data", Reason: "bosun does not filter by guid, so the simulator ignores it."},
			{In: []int{29}, Field: "response.data", Reason: "bosun does not ask for one stream, so the simulator lists them all."},
			{In: []int{45}, Field: "response.data", Reason: "bosun asks for one ranking at a time. TestRecordedRankings compares each."},
			{Field: "data.total_duration", Reason: "bosun reads it only in a ranking."},
		}, unread(28, "sessions", "is_admin keep_history section_id username"),
			unread(46, "rows", "user_id title year rating_key media_type media_index parent_media_index grandparent_title grandparent_rating_key")),
	})
	story.Use(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := r.ParseForm(); err != nil {
			t.Error(err)
		}
		status, body := d.answer(r.Form)
		w.WriteHeader(status)
		if err := json.NewEncoder(w).Encode(body); err != nil {
			t.Error(err)
		}
	}))
	story.PlayTo(27)

	d.streams = lists.Map(rowsOf(t, 28, "sessions"), sessionOf)
	story.PlayTo(29)

	// The history dates the same two streams.
	d.streams = lists.Map(rowsOf(t, 30, "data")[:2], sessionOf)
	slices.Reverse(d.streams)
	story.PlayTo(51)

	d.streams = nil
	d.connected = false
	story.PlayTo(54)
	story.Finish()
}

func TestRecordedRankings(t *testing.T) {
	d := recordedDatabase(t)

	for stat, name := range map[string]string{"top_movies": "title", "top_tv": "title", "top_users": "user"} {
		ranking, _ := lists.Find(rowsOf(t, 45), func(r map[string]any) bool { return r["stat_id"] == stat })
		want := ranking["rows"].([]any)
		got := d.homeStats(url.Values{"stat_id": {stat}, "time_range": {"30"}, "stats_count": {"5"}})["rows"].([]object)
		if len(got) != len(want) {
			t.Fatalf("%s has %d rows, want %d", stat, len(got), len(want))
		}

		for i, row := range got {
			recorded := want[i].(map[string]any)
			sameTotals := row["total_plays"] == int64(integer(recorded["total_plays"])) && row["total_duration"] == int64(integer(recorded["total_duration"]))
			if row[name] != recorded[name] || !sameTotals {
				t.Errorf("%s: row %d is %v, recorded %v", stat, i, row, recorded)
			}
		}
	}
}
