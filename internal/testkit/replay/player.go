package replay

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"sync"
	"testing"
)

// Player is a server that gives an adapter recorded answers.
type Player struct {
	URL string
	// Fallback, if set, answers the requests that no cued recording does. Otherwise they fail the test.
	Fallback http.Handler

	// Exact has a recording answer only a request with its very query and body.
	Exact bool
	// JSONStrings is for an app that answers with bare JSON strings, which a recording does not tell from text.
	JSONStrings bool

	// Header, if set, gives the headers of a recording that kept none.
	Header func(Recording) http.Header

	t          testing.TB
	uncalled   []string
	recordings []Recording

	mu   sync.Mutex
	cued []Recording
	// anyRoute is set while the one cued recording answers every request.
	anyRoute bool
	played   map[int]bool
}

// NewPlayer starts one for an app, or skips the test. The folders are passed to Load.
func NewPlayer(t testing.TB, app string, folders ...string) *Player {
	t.Helper()
	return newPlayer(t, app, Load(t, app, folders...))
}

func newPlayer(t testing.TB, app string, recordings []Recording) *Player {
	p := &Player{t: t, uncalled: Uncalled(app), recordings: recordings, played: map[int]bool{}}

	server := httptest.NewServer(http.HandlerFunc(p.answer))
	t.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

// Recording returns the one with that number.
func (p *Player) Recording(number int) Recording {
	p.t.Helper()

	index := slices.IndexFunc(p.recordings, func(r Recording) bool { return r.Number == number })
	if index < 0 {
		p.t.Fatalf("there is no recording %03d", number)
	}
	return p.recordings[index]
}

// Play is Recording for a test that gives it to the adapter through a server of its own.
func (p *Player) Play(number int) Recording {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.played[number] = true
	return p.Recording(number)
}

// Cue chooses the recordings that answer from now on. A request gets one with its method and path:
// of several, the one whose query is most like its own, and then the first that is still unplayed.
func (p *Player) Cue(numbers ...int) {
	p.t.Helper()

	var cued []Recording
	for _, number := range numbers {
		cued = append(cued, p.Recording(number))
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	p.cued = cued
	p.anyRoute = false
}

// Force has one recording answer every request until the next Cue, whatever its route.
func (p *Player) Force(number int) {
	p.t.Helper()
	p.Cue(number)

	p.mu.Lock()
	defer p.mu.Unlock()
	p.anyRoute = true
}

// Finish fails the test for each recording on a route that bosun calls which the adapter never got.
func (p *Player) Finish() {
	p.t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()

	for _, recording := range p.recordings {
		if !p.played[recording.Number] && !recording.isOnAny(p.uncalled) {
			p.t.Errorf("%s did not go through the adapter", recording.Name)
		}
	}
}

func (p *Player) answer(w http.ResponseWriter, r *http.Request) {
	recording, found := p.choose(r)

	switch {
	case found:
		if p.Header != nil && recording.ResponseHeaders == nil {
			maps.Copy(w.Header(), p.Header(recording))
		}
		if p.JSONStrings && bytes.HasPrefix(recording.Body, []byte(`"`)) {
			w.Header().Set("Content-Type", "application/json")
			recording.Body, _ = json.Marshal(string(recording.Body)) // Any text can be.
		}
		recording.ServeHTTP(w, r)
	case p.Fallback != nil:
		p.Fallback.ServeHTTP(w, r)
	default:
		p.t.Errorf("no cued recording answers %s %s", r.Method, r.URL)
		w.WriteHeader(http.StatusNotImplemented)
	}
}

func (p *Player) choose(r *http.Request) (best Recording, found bool) {
	p.mu.Lock()
	defer p.mu.Unlock()

	body, _ := io.ReadAll(r.Body) // A body that is cut short matches nothing.
	r.Body = io.NopCloser(bytes.NewReader(body))

	bestScore := -1
	for _, recording := range p.cued {
		path, query := recording.target()
		if !p.anyRoute && (recording.Method != r.Method || path != r.URL.EscapedPath()) {
			continue
		}

		if p.Exact && !p.anyRoute && (query.Encode() != r.URL.Query().Encode() || !recording.hasBody(body)) {
			continue
		}

		score := 0
		for name, values := range r.URL.Query() {
			if slices.Equal(values, query[name]) {
				score += 2
			}
		}
		if !p.played[recording.Number] {
			score++
		}

		if score > bestScore {
			best = recording
			bestScore = score
		}
	}

	if bestScore < 0 {
		return best, false
	}
	p.played[best.Number] = true
	return best, true
}

// hasBody takes the recorded request's body as JSON or as a form.
func (r Recording) hasBody(body []byte) bool {
	return reflect.DeepEqual(decode(body), r.RequestBody) || bytes.Equal(body, encode(r.RequestBody, "application/x-www-form-urlencoded"))
}

// ServeHTTP gives the recorded answer to any request. Where there was none, it drops the connection.
func (r Recording) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	if r.Status == 0 {
		panic(http.ErrAbortHandler)
	}

	// A body that was not JSON is recorded as a string, and none at all as null.
	body := []byte(r.Body)
	var text string
	if json.Unmarshal(r.Body, &text) == nil {
		body = []byte(text)
	} else {
		w.Header().Set("Content-Type", "application/json")
	}

	for name, value := range r.ResponseHeaders {
		w.Header().Set(name, value)
	}
	// The body was recorded decoded, and is sent as the file has it.
	w.Header().Del("Content-Length")
	w.Header().Del("Content-Encoding")
	w.WriteHeader(r.Status)
	_, _ = w.Write(body)
}
