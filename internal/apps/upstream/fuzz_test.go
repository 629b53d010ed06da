package upstream

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"bosun/internal/fault"
	"bosun/internal/testkit/fuzztest"
)

// canned answers every request with itself.
type canned string

func (c canned) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(c)))}, nil
}

// FuzzListReaders holds the two readers that go record by record to what the JSON library makes of the whole.
func FuzzListReaders(f *testing.F) {
	fuzztest.Seed(f, []string{`[{"id":1,"name":"a"},{"id":2,"x":[{}]},null]`, "[]", ` [ {"name":"\u00e9"} ] `, "null", "<html>"}, "{}", ",{}", "[", "]", "}", "null", "PRIVATE")
	f.Fuzz(func(t *testing.T, body string) {
		client := clientFor(t, "http://127.0.0.1:1")
		client.pooled.Transport = canned(body)
		var want, streamed, visited []row
		isList := json.Unmarshal([]byte(body), &want, lenientText) == nil && want != nil
		each := Each[row](func(_ string, r *row) { visited = append(visited, *r) })
		streamErr := Stream(t.Context(), client, Request{}, func(r *row) { streamed = append(streamed, *r) })
		eachErr := client.Do(t.Context(), Request{Large: true}, &each)
		if isList && strings.Count(body, "[")+strings.Count(body, "{") < MaxDepth && (streamErr != nil || eachErr != nil || !slices.Equal(streamed, want) || !slices.Equal(visited, want)) {
			t.Fatalf("got %v (%v) and %v (%v), want %v", streamed, streamErr, visited, eachErr, want)
		}
		if !isList && (!fault.Is(streamErr, fault.Unexpected) || strings.Contains(streamErr.Error(), "PRIVATE") || eachErr == nil && strings.TrimSpace(body)[0] != '{') {
			t.Fatalf("what is no list gave %v and %v", streamErr, eachErr)
		}
	})
}
