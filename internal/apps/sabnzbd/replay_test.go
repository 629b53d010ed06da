package sabnzbd_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/testkit/downloadtest"
	"bosun/internal/testkit/replay"
)

func TestRecordedOutcomes(t *testing.T) {
	// The adapter posts what the recordings ask for in the address, to keep its key out of logs.
	recordings := replay.Load(t, "sabnzbd")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		recording, _ := lists.Find(recordings, func(recording replay.Recording) bool {
			return strings.Contains(recording.Path, "mode="+r.FormValue("mode")+"&")
		})
		recording.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	if len(recordings) != 2 {
		t.Fatalf("there are %d recordings, and this reads a queue and a history", len(recordings))
	}
	client := downloadtest.Connect(t, "SABNZBD_URL="+server.URL, "SABNZBD_API_KEY="+downloadtest.Password)

	queue, err := client.Transfers(t.Context())
	if err != nil || len(queue) != 2 {
		t.Fatalf("queue: %+v, %v", queue, err)
	}
	for _, job := range queue {
		halfDone := job.Progress > 0.5 && job.Progress < 0.55
		if !halfDone || job.InHistory || !strings.Contains(strings.ToLower(job.Message), "encrypted") {
			t.Errorf("an encrypted job: %+v", job)
		}
	}

	history, err := client.(media.UsenetClient).TransferHistory(t.Context(), 1, 25)
	states := lists.Map(history.Records, func(job media.Transfer) media.TransferState { return job.State })
	want := []media.TransferState{media.TransferFailed, media.TransferFailed, media.TransferFinished, media.TransferFailed}
	if err != nil || history.Total != 4 || !slices.Equal(states, want) {
		t.Fatalf("history: %v of %d, %v; want %v", states, history.Total, err, want)
	}
	for i, reason := range []string{"requires a password", "cannot be completed", "", "cannot be completed"} {
		if got := history.Records[i].Message; !strings.Contains(got, reason) || (got == "") != (reason == "") {
			t.Errorf("job %d says %q, want %q", i, got, reason)
		}
	}
}
