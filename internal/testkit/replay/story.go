package replay

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/testkit/contract"
)

// patience is how long a request waits where the real app never answered.
const patience = 50 * time.Millisecond

// Config describes the replay of one app.
type Config struct {
	// App names its folder of recordings.
	App string
	// Folders are passed to Load.
	Folders []string
	// Adapter has the packages or files whose structs read the answers, from the module's root.
	Adapter []string
	// AlsoRead names the fields that bosun reads in some other way.
	AlsoRead []string
	// AlsoPlay are routes of Uncalled that the simulator serves, and whose recordings are played all the same.
	AlsoPlay []string
	// Header is sent with every request, under the recorded headers.
	Header http.Header
	// Prepare, if set, may change a request last, such as to give it the wrong key that was not recorded.
	Prepare func(number int, request *http.Request)
	// IDs gives the places of each kind of id. No place may be of two kinds.
	IDs         map[string][]string
	Differences []Difference
}

// Story plays an app's recordings against its simulator.
type Story struct {
	t        testing.TB
	config   Config
	fields   fieldSet
	uncalled []string
	unplayed []Recording

	app         http.Handler
	translation *translation
	// differed has the recordings that each of config.Differences has covered.
	differed [][]int
}

// New reads an app's recordings, or skips the test.
func New(t testing.TB, config Config) *Story {
	t.Helper()
	return newStory(t, config, Load(t, config.App, config.Folders...))
}

func newStory(t testing.TB, config Config, recordings []Recording) *Story {
	t.Helper()

	var sources []string
	for _, path := range config.Adapter {
		sources = append(sources, filepath.Join(contract.ModuleRoot(), path))
	}
	fields, err := readFields(sources)
	if err != nil || len(fields.named) == 0 {
		t.Fatalf("found no fields in the adapter %v: %v", config.Adapter, err)
	}
	for _, name := range config.AlsoRead {
		fields.named[name] = true
	}

	return &Story{
		t:        t,
		config:   config,
		fields:   fields,
		uncalled: Uncalled(config.App),
		unplayed: recordings,
		differed: make([][]int, len(config.Differences)),
	}
}

// Use plays what follows against app, as a new database: pairs and renames are forgotten.
func (s *Story) Use(app http.Handler) {
	s.app = app
	s.translation = newTranslation(s.config.IDs)
}

// Pair says which of the simulator's ids a recorded one is.
func (s *Story) Pair(kind string, recorded, simulated any) {
	s.t.Helper()

	if s.config.IDs[kind] == nil || !s.translation.pair(kind, scalarText(recorded), scalarText(simulated)) {
		s.t.Fatalf("cannot pair %s %v with %v: the kind is unknown, or one of them is taken", kind, recorded, simulated)
	}
}

// ID is the simulator's id for a recorded one, or the same if they were never paired.
func (s *Story) ID(kind string, recorded any) string {
	return s.translation.id(kind, scalarText(recorded))
}

// Rename replaces text in the requests and the recorded answers that follow.
func (s *Story) Rename(recorded, simulated string) {
	s.translation.renamed = append(s.translation.renamed, recorded, simulated)
}

// PlayTo plays every recording that is left, up to and including that number.
func (s *Story) PlayTo(last int) {
	s.t.Helper()

	if len(s.unplayed) == 0 || s.unplayed[0].Number > last {
		s.t.Fatalf("nothing is left to play up to %03d", last)
	}

	for len(s.unplayed) > 0 && s.unplayed[0].Number <= last {
		recording := s.unplayed[0]
		s.unplayed = s.unplayed[1:]

		if !recording.isOnAny(s.uncalled) || recording.isOnAny(s.config.AlsoPlay) {
			s.play(recording)
		}
	}
}

// Finish fails the test for each recording that was not played, and each Difference that was none.
func (s *Story) Finish() {
	s.t.Helper()

	for _, recording := range s.unplayed {
		if !recording.isOnAny(s.uncalled) {
			s.t.Errorf("%s was not played", recording.Name)
		}
	}

	for i, difference := range s.config.Differences {
		if difference.Reason == "" {
			s.t.Errorf("the difference in %s has no reason", difference.Field)
		}
		if len(difference.In) == 0 && len(s.differed[i]) == 0 {
			s.t.Errorf("%s no longer differs: take it off the list", difference.Field)
		}

		for _, number := range difference.In {
			if !slices.Contains(s.differed[i], number) {
				s.t.Errorf("%s no longer differs in %03d: take it off the list", difference.Field, number)
			}
		}
	}
}

func (s *Story) play(recording Recording) {
	s.t.Helper()

	route, _ := recording.target()
	top := place{route: route}
	status, body := s.send(recording)

	c := comparison{
		fields:      s.fields,
		translation: s.translation,
		align:       func(at place, got, want []any) ([]any, []any) { return s.align(recording.Number, at, got, want) },
	}
	if status == recording.Status {
		c.compare(top, body, decode(recording.Body), false)
	} else {
		at := top.member(Status)
		at.label = "the status of " + brief(body)
		c.mismatches = []mismatch{{at: at, got: status, want: recording.Status}}
	}

	for _, m := range c.mismatches {
		if !s.isDeliberate(recording.Number, m) {
			s.t.Errorf("%s: %s", recording.Name, m)
		}
	}
}

func (s *Story) align(number int, at place, got, want []any) (alignedGot, alignedWant []any) {
	for i, difference := range s.config.Differences {
		if !difference.appliesTo(number) || !difference.isAbout(at) {
			continue
		}

		var differed bool
		got, want, differed = difference.align(got, want)
		if differed {
			s.differed[i] = append(s.differed[i], number)
		}
	}
	return got, want
}

func (s *Story) isDeliberate(number int, m mismatch) bool {
	for i, difference := range s.config.Differences {
		if difference.covers(number, m) {
			s.differed[i] = append(s.differed[i], number)
			return true
		}
	}
	return false
}

// send returns the status 0 if the simulator did not answer where the real app did not.
func (s *Story) send(recording Recording) (status int, body any) {
	ctx := s.t.Context()
	if recording.Status == 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}

	answer := httptest.NewRecorder()
	s.app.ServeHTTP(answer, s.request(ctx, recording))

	if ctx.Err() != nil && answer.Code == http.StatusOK && answer.Body.Len() == 0 {
		return 0, nil
	}
	return answer.Code, decode(answer.Body.Bytes())
}

func (s *Story) request(ctx context.Context, recording Recording) *http.Request {
	route, query := recording.target()
	top := place{route: route}

	for name, values := range query {
		for i, value := range values {
			values[i] = s.translation.parameter(top.member(name), value)
		}
	}
	target := s.translation.path(route)
	if len(query) > 0 {
		target += "?" + strings.ReplaceAll(query.Encode(), "+", "%20")
	}

	header := http.Header{}
	if recording.RequestBody != nil {
		header.Set("Content-Type", "application/json")
	}
	for name, values := range s.config.Header {
		header.Set(name, values[0])
	}
	for name, value := range recording.RequestHeaders {
		header.Set(name, s.translation.parameter(top.member(name), value))
	}

	body := encode(s.translation.value(top, recording.RequestBody), header.Get("Content-Type"))
	request := httptest.NewRequestWithContext(ctx, recording.Method, target, bytes.NewReader(body))
	request.Header = header

	if s.config.Prepare != nil {
		s.config.Prepare(recording.Number, request)
	}
	return request
}

func encode(body any, contentType string) []byte {
	if body == nil {
		return nil
	}

	fields, isObject := body.(map[string]any)
	if !isObject || !strings.Contains(contentType, "urlencoded") {
		text, _ := json.Marshal(body) // It came from JSON.
		return text
	}

	form := url.Values{}
	for name, value := range fields {
		values, isList := value.([]any)
		if !isList {
			values = []any{value}
		}
		for _, value := range values {
			form.Add(name, scalarText(value))
		}
	}
	return []byte(form.Encode())
}
