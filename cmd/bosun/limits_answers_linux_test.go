package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"bosun/internal/server/mcpserver"
)

// runaway is a Radarr whose library and queue are whatever the test says.
type runaway struct {
	env    []string
	answer atomic.Pointer[http.HandlerFunc]
}

func newRunaway(t *testing.T) *runaway {
	r := &runaway{}
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch strings.TrimPrefix(request.URL.Path, "/api/v3/") {
		case "system/status":
			fmt.Fprint(w, `{"appName":"Radarr","version":"6.3.0.10514"}`)
		case "movie", "queue":
			(*r.answer.Load())(w, request)
		default:
			fmt.Fprint(w, "[]")
		}
	}))
	t.Cleanup(app.Close)
	r.env = []string{"RADARR_URL=" + app.URL, "RADARR_API_KEY=runaway-key", "ARR_UPSTREAM_TIMEOUT_MS=600000", "BOSUN_HOME=" + t.TempDir()}
	return r
}

func (r *runaway) sends(answer http.HandlerFunc) { r.answer.Store(&answer) }

func forEver(start, piece string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.Copy(w, newEndless(start, piece)) }
}

// inflating is forEver under gzip, a thousandth of the size on the wire.
func inflating(start, piece string) http.HandlerFunc {
	pack := func(text string) string {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = io.WriteString(w, text)
		_ = w.Close()
		return packed.String()
	}
	first, next := pack(start), pack(strings.Repeat(piece, 1+(1<<20)/len(piece)))
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		for _, err := io.WriteString(w, first); err == nil; {
			_, err = io.WriteString(w, next)
		}
	}
}

// pages is a queue that says it has that many rows, and has one more small page whenever it is asked.
func pages(total int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"totalRecords":%d,"records":[%s{}]}`, total, strings.Repeat("{},", 499))
	}
}

var (
	readLibrary = toolCall("arr_library_query", `{"view":"movies","fresh":true}`)
	readQueue   = toolCall("arr_activity_query", `{"view":"queue","applications":["radarr"]}`)
)

func (r *runaway) wantRecovery(t *testing.T, s *server) {
	t.Helper()
	r.sends(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `[{"id":1,"title":"Nosferatu"}]`) })
	wantText(t, outcome(t, s.ask(readLibrary)).Str("data.items.0.title"), "Nosferatu")
}

func TestAnAnswerWithNoEndIsRefused(t *testing.T) {
	const outOfMemory = "fits in bosun's memory limit of"
	page := `{"totalRecords":2000000000,"records":[`
	for name, c := range map[string]struct {
		call   string
		answer http.HandlerFunc
		words  string
		slow   bool
	}{
		"a text":               {readLibrary, forEver(`[{"title":"`, "a"), "size limit of 8 MiB", false},
		"spaces, gzipped":      {readQueue, inflating(page, " "), "size limit of 8 MiB", false},
		"nesting":              {readLibrary, forEver(`[{"extra":`, "["), "limit of 1000 levels", false},
		"a list in one record": {readLibrary, inflating(`[{"extra":[`, "0,"), "limit of 500000 records", false},
		"empty rows, gzipped":  {readQueue, inflating(page, "{},"), outOfMemory, true},
		"unused text":          {readQueue, forEver(`{"extra":[`, `"`+strings.Repeat("a", 1000)+`",`), "size limit of 64 MiB", true},
		"films":                {readLibrary, forEver("[", `{"id":#,"title":"Film #"},`), outOfMemory, true},
		"films of 1 MB":        {readLibrary, inflating("[", `{"id":1,"path":"`+strings.Repeat("a", 1<<20)+`"},`), outOfMemory, true},
		"pages":                {readQueue, pages(2_000_000_000), "limit of 100000 records", false},
	} {
		t.Run(name, func(t *testing.T) {
			if c.slow && testing.Short() {
				t.Skip("fills the heap")
			}
			app := newRunaway(t)
			app.sends(c.answer)
			s := startCapped(t, app.env)
			wantText(t, string(s.ask(c.call)), "unexpected_response", c.words)
			app.wantRecovery(t, s)
		})
	}
}

// The cap counts each thread's stack and what the runtime maps at the start, as well as the heap.
func TestTheBudgetHoldsOnAnyMachine(t *testing.T) {
	if testing.Short() {
		t.Skip("fills the heap")
	}

	for _, c := range []struct {
		name      string
		mebibytes int
		cores     int
	}{
		{name: "many cores", mebibytes: memoryCap, cores: 32},
		{name: "a low cap", mebibytes: 160, cores: 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			app := newRunaway(t)
			app.sends(forEver("[", `{"id":#,"title":"Film #"},`))
			s := startCappedAt(t, c.mebibytes, append(app.env, fmt.Sprint("GOMAXPROCS=", c.cores)))

			wantText(t, string(s.ask(readLibrary)), "unexpected_response", "memory limit of")
			app.wantRecovery(t, s)
		})
	}
}

func TestSmallPagesCountTowardsTheOwnersMemoryLimit(t *testing.T) {
	app := newRunaway(t)
	app.sends(pages(100_000))
	s := startCapped(t, append(app.env, "GOMEMLIMIT=16MiB"))
	wantText(t, string(s.ask(readQueue)), "memory limit of 16 MiB", "GOMEMLIMIT")
	app.wantRecovery(t, s)
}

func TestManyAnswersWithNoEndAtOnceAreRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("fills the heap")
	}
	app := newRunaway(t)
	app.sends(forEver(`{"extra":"`, "a"))
	s := startCapped(t, app.env)
	for id := range mcpserver.MaxInFlight {
		s.tell(numbered(id, readQueue))
	}
	for range mcpserver.MaxInFlight {
		wantText(t, string(s.answer()), "unexpected_response", "limit of")
	}
	app.wantRecovery(t, s)
}
