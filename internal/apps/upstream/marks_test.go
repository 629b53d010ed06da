package upstream

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"bosun/internal/fault"
)

func TestAnUnmarkedAnswerProvesNothing(t *testing.T) {
	dialects := map[string]Dialect{
		"no marks declared": {},
		"other marks":       {Marked: func(r Reply) bool { return r.Has("ours") }},
	}
	for name, dialect := range dialects {
		for _, status := range []int{200, 204, 304, 404, 409} {
			address, hits := serve(t, reply(status, `{"theirs":{"ours":1}}`))
			client := clientFor(t, address)
			client.dialect = dialect

			err := client.Do(Permit(t.Context()), Request{Method: http.MethodDelete, Path: "series/1"}, nil)

			failure := fault.From(err)
			if failure == nil || failure.Status != 0 || !failure.Doubtful() || hits.Load() != 1 {
				t.Errorf("%s, status %d: got %+v after %d requests, want a doubtful failure with no status after one", name, status, failure, hits.Load())
			}
		}
	}
}

func TestAMarkedAnswerIsStillDecodedWhole(t *testing.T) {
	long := strings.Repeat("x", 2*maxReplyBytes)
	address, _ := serve(t, reply(201, `{"ours":1,"text":"`+long+`"}`))
	client := clientFor(t, address)
	client.dialect.Marked = func(r Reply) bool { return r.Has("ours") }

	var answer struct {
		Text string `json:"text"`
	}
	err := client.Do(Permit(t.Context()), Request{Method: http.MethodPost, Path: "series"}, &answer)

	if err != nil || answer.Text != long {
		t.Errorf("got %d bytes of text and %v, want %d", len(answer.Text), err, len(long))
	}
}

func TestABareAnswerCountsOnlyIfTheAppGivesItsVersion(t *testing.T) {
	rejected := fault.Unsent(fault.New(fault.Authentication, "No."))
	for _, versionErr := range []error{nil, rejected} {
		address, _ := serve(t, reply(204, ""))
		client := clientFor(t, address)
		client.dialect = Dialect{Bare: func(r Reply) bool { return r.Status == 204 }}
		NewLink(client, time.Now, func(context.Context) (string, error) { return "1", versionErr })

		err := client.Do(Permit(t.Context()), Request{Method: http.MethodPost, Path: "scan"}, nil)

		if versionErr == nil && err != nil {
			t.Errorf("with a version: %v", err)
		}
		// A failure that looked unsent, or like a lapsed sign-in, would have the write sent again.
		if versionErr != nil && (err == nil || !fault.From(err).Doubtful()) {
			t.Errorf("without a version: got %v, want a doubtful failure", err)
		}
	}
}
