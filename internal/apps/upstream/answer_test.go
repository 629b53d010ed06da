package upstream

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"bosun/internal/fault"
)

type row struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

// readBothWays reads the same list whole and as a stream.
func readBothWays(t *testing.T, handler http.HandlerFunc, check func([]row, error)) {
	address, _ := serve(t, handler)
	client := clientFor(t, address)
	var whole, streamed []row
	err := client.Get(t.Context(), "series", nil, &whole)
	check(whole, err)
	err = Stream(t.Context(), client, Request{Path: "series"}, func(r *row) { streamed = append(streamed, *r) })
	check(streamed, err)
}

func gzipped(body string) http.HandlerFunc {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write([]byte(body))
	_ = w.Close()
	return reply(200, packed.String(), "Content-Encoding", "gzip")
}

func TestUsableAnswers(t *testing.T) {
	const body = "[{\"id\":0,\"id\":1,\"name\":\"a\xff\",\"new\":{}},\n{\"id\":2}]\n"
	for _, handler := range []http.HandlerFunc{reply(200, body), gzipped(body)} {
		readBothWays(t, handler, func(got []row, err error) {
			if err != nil || !slices.Equal(got, []row{{1, "a\ufffd"}, {2, ""}}) {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
}

func TestUnusableAnswers(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		words   string
	}{
		"login page":        {reply(200, "\n<!doctype html>private", "Content-Type", "application/json"), "HTML"},
		"page without tags": {reply(200, "private", "Content-Type", "text/html"), "HTML"},
		"empty":             {reply(200, ""), "empty"},
		"text":              {reply(200, "private"), "not JSON"},
		"two documents":     {reply(200, "[] []"), "not JSON"},
		"null":              {reply(200, "null"), "shape"},
		"object":            {reply(200, `{"private":1}`), "shape"},
		"wrong type":        {reply(200, `[{"id":"private"}]`), "shape"},
		"short of length":   {reply(200, `[{"id":1}`, "Content-Length", "99"), "cut short"},
		"declared too long": {reply(200, `[`, "Content-Length", strconv.Itoa(MaxStreamBytes+1)), "size limit"},
	} {
		t.Run(name, func(t *testing.T) {
			readBothWays(t, c.handler, func(_ []row, err error) { _ = wantFailure(t, err, fault.Unexpected, c.words) })
		})
	}
}

func TestCutListIsNeverAShorterList(t *testing.T) {
	const body = `[{"id":1}, {"name":"b"} ]`
	for length := 1; length < len(body); length++ {
		t.Run(body[:length], func(t *testing.T) {
			readBothWays(t, reply(200, body[:length]), func(_ []row, err error) { _ = wantFailure(t, err, fault.Unexpected, "cut short") })
		})
	}
}

func TestSizeLimitsCountUnpackedBytes(t *testing.T) {
	record := func(size int) string { return `{"name":"` + strings.Repeat("a", size) + `"}` }
	list := func(records int) string { return "[" + strings.Repeat(record(1<<16)+",", records) + "{}]" }
	for name, c := range map[string]struct{ body, streamed string }{
		"one huge record": {"[" + record(3<<19) + "]", "1 MiB"},
		"a long list":     {list(24), ""},
		"too long a list": {list(48), "2 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			address, _ := serve(t, gzipped(c.body))
			client := clientFor(t, address)
			client.maxAnswer, client.maxStream = 1<<20, 2<<20
			_ = wantFailure(t, client.Get(t.Context(), "series", nil, new([]row)), fault.Unexpected, "1 MiB")
			if err := Stream(t.Context(), client, Request{}, func(*row) {}); err != nil || c.streamed != "" {
				_ = wantFailure(t, err, fault.Unexpected, cmp.Or(c.streamed, "no failure"))
			}
		})
	}
}

func TestStreamBoundsItsRecords(t *testing.T) {
	t.Parallel()
	address, _ := serve(t, reply(200, "["+strings.Repeat("1,", MaxStreamRecords)+"1]"))
	_ = wantFailure(t, Stream(t.Context(), clientFor(t, address), Request{}, func(*int) {}), fault.Unexpected, "500000 records")
}

func TestLoginPageDoesNotConfirmAWrite(t *testing.T) {
	address, _ := serve(t, reply(200, "<html>"))
	_ = wantFailure(t, clientFor(t, address).Do(Permit(t.Context()), Request{Method: http.MethodDelete}, nil), fault.Unexpected, "HTML")
}
