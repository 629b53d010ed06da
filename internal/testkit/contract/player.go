package contract

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"
)

// Take is one recorded exchange with a real app.
type Take struct {
	Method      string          `json:"method"`
	Path        string          `json:"path"`
	RequestBody map[string]any  `json:"requestBody"`
	Status      int             `json:"status"`
	Body        json.RawMessage `json:"body"`
}

// Takes reads an app's recorded run, by the number that each file's name starts with.
func Takes(t testing.TB, app string) map[int]Take {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(Shared(t, "upstream", app, "run"), "*.json"))
	if err != nil {
		t.Fatal(err)
	}

	takes := map[int]Take{}
	for _, file := range files {
		raw, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}

		var number int
		if _, err := fmt.Sscanf(filepath.Base(file), "%d-", &number); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		var take Take
		if err := json.Unmarshal(raw, &take); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		takes[number] = take
	}
	return takes
}

// Player answers an adapter from a recorded run, and fails the test on a request that is not the recorded one.
type Player struct {
	URL string

	t     testing.TB
	takes map[int]Take

	mu     sync.Mutex
	cued   []int
	played map[int]bool
}

// NewPlayer starts one for an app.
func NewPlayer(t testing.TB, app string) *Player {
	p := &Player{t: t, takes: Takes(t, app), played: map[int]bool{}}

	server := httptest.NewServer(http.HandlerFunc(p.answer))
	t.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

// Cue chooses the exchanges that answer from now on.
func (p *Player) Cue(numbers ...int) {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.cued = numbers
}

// Unplayed lists the exchanges that no request has matched.
func (p *Player) Unplayed() []int {
	p.mu.Lock()
	defer p.mu.Unlock()

	var numbers []int
	for number := range p.takes {
		if !p.played[number] {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

func (p *Player) answer(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()

	body, _ := io.ReadAll(r.Body) // A body that is cut short matches nothing.
	for _, number := range p.cued {
		take := p.takes[number]
		if !take.matches(r, body) {
			continue
		}

		p.played[number] = true
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(take.Status)
		if string(take.Body) != "null" {
			_, _ = w.Write(take.Body)
		}
		return
	}

	p.t.Errorf("%s %s %s is none of the recordings %v", r.Method, r.URL, body, p.cued)
	w.WriteHeader(http.StatusNotImplemented)
}

// matches takes the recorded body as JSON or as a form.
func (take Take) matches(r *http.Request, body []byte) bool {
	recorded, err := url.Parse(take.Path)
	if err != nil || r.Method != take.Method || r.URL.Path != recorded.Path || r.URL.Query().Encode() != recorded.Query().Encode() {
		return false
	}

	var sent map[string]any
	if json.Unmarshal(body, &sent) == nil {
		return reflect.DeepEqual(sent, take.RequestBody)
	}

	form := url.Values{}
	for name, value := range take.RequestBody {
		form.Set(name, fmt.Sprint(value))
	}
	return string(body) == form.Encode()
}
