package catalog

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/testkit/fuzztest"
)

// everyRule has an argument for each rule that a tag can state.
type everyRule struct {
	Name    string   `json:"name" arg:"required len=12"`
	Kind    string   `json:"kind" arg:"enum=film,series"`
	Count   *int     `json:"count" arg:"min=1 max=100"`
	Share   float64  `json:"share" arg:"min=0 max=10"`
	Flag    *bool    `json:"flag"`
	Day     string   `json:"day" arg:"date"`
	At      string   `json:"at" arg:"time"`
	Items   []string `json:"items" arg:"ref=med items=3"`
	Words   []string `json:"words" arg:"len=30"`
	Seasons []int    `json:"seasons" arg:"min=0"`
	Changes struct {
		Tags []string `json:"tags"`
		Rank int      `json:"rank" arg:"min=1"`
	} `json:"changes"`
}

// obeysItsTags states the rules again, apart from the checker.
func (in everyRule) obeysItsTags() bool {
	_, dayErr := time.Parse(time.DateOnly, in.Day)
	_, atErr := time.Parse(time.RFC3339, in.At)
	return in.Name != "" && in.Name == strings.TrimSpace(in.Name) && utf8.RuneCountInString(in.Name) <= 12 &&
		slices.Contains([]string{"", "film", "series"}, in.Kind) &&
		(in.Count == nil || *in.Count >= 1 && *in.Count <= 100) && in.Share >= 0 && in.Share <= 10 &&
		(in.Day == "" || dayErr == nil) && (in.At == "" || atErr == nil && strings.HasSuffix(in.At, "Z")) &&
		len(in.Items) <= 3 && !slices.ContainsFunc(in.Items, func(item string) bool { return !strings.HasPrefix(item, "med_") }) &&
		!slices.Contains(in.Words, "") && len(slices.Compact(slices.Sorted(slices.Values(in.Seasons)))) == len(in.Seasons) &&
		!slices.ContainsFunc(in.Seasons, func(n int) bool { return n < 0 }) && in.Changes.Rank >= 0
}

func bindEveryRule(raw []byte) (*everyRule, map[string]any, error) {
	given, err := decode(raw)
	if err != nil {
		return nil, nil, err
	}
	call := &Call{Tool: &Tool{Name: "test"}, catalog: &Catalog{}}
	op := Read[everyRule](Spec{}, nil)
	input, err := call.bind(Offered{Tool: call.Tool, Operations: []*Operation{op}}, "", given)
	if err != nil {
		return nil, nil, err
	}
	return input.(*everyRule), call.Arguments, nil
}

func FuzzArguments(f *testing.F) {
	fuzztest.Seed(f, []string{
		`{"name":"a","kind":"film","count":3,"share":0.5,"flag":true}`,
		`{"name":1917,"count":"7","flag":"false","items":"[\"med_12345678\"]","seasons":[1,"2",1]}`,
		`{"name":" x ","day":"2026-02-28","at":"2026-01-31T18:00+02:00","kind":null,"count":0}`,
		`{"name":"a","changes":{"tags":["a",2],"rank":1},"words":["[a]","null"]}`,
		`{"name":"a","changes":"{\"rank\":\"2\"}","words":"b","seasons":"3"}`,
		`{"name":"a","at":"9999-12-31T23:59:59-01:00"}`,
		`{"name":"a","at":"0000-01-01T00:00:00+01:00"}`,
	}, "null", `""`, "[]", "{}", "[[1]]", "true", "2147483648", "1.5", `"count":`, `,"words":`, `\"`, `\u0000`)
	f.Fuzz(func(t *testing.T, raw string) {
		in, checked, err := bindEveryRule([]byte(raw))
		if failure := fault.From(err); failure != nil {
			if failure.Code != fault.InvalidInput || failure.Remedy == "" || len(failure.Error()) > 1000 {
				t.Fatalf("the refusal is %s: %v", failure.Code, err)
			}
			return
		}
		if !in.obeysItsTags() {
			t.Fatalf("this was let through: %+v", in)
		}
		// A plan is applied with its checked arguments, and some hosts send every value as text.
		asText := maps.Clone(checked)
		for name, value := range asText {
			if _, isText := value.(string); !isText {
				encoded, _ := json.Marshal(value)
				asText[name] = string(encoded)
			}
		}
		for _, same := range []map[string]any{checked, asText} {
			encoded, _ := json.Marshal(same)
			if again, _, err := bindEveryRule(encoded); !reflect.DeepEqual(again, in) && len(encoded) <= MaxArguments {
				t.Fatalf("%s gives %+v (%v), want %+v", encoded, again, err, in)
			}
		}
	})
}

func callOf(catalog *Catalog, caller, query string) *Call {
	return &Call{Refs: catalog.refs.For(caller), Tool: &Tool{}, Operation: &Operation{}, Arguments: map[string]any{"query": query}, catalog: catalog}
}

// FuzzCursors pages a list of the pattern's length in each of three ways, and then brings back a cursor with the pattern in it.
func FuzzCursors(f *testing.F) {
	for i, pattern := range fuzztest.Inputs([]string{"", "-", "--1", "0-0-0", "+", "abcdefghij--25", strings.Repeat("ab", 300)}, "-", "9999999999999999999", "00") {
		f.Add(pattern, uint8(i*7), uint8(i))
	}
	f.Fuzz(func(t *testing.T, pattern string, size, cut uint8) {
		all, paging := []byte(pattern[:min(len(pattern), 1000)]), Paging{PageSize: 1 + int(size)%100}
		fromApp := func(ctx context.Context, number, size int) (media.Page[byte], error) {
			return media.Page[byte]{Records: all[min(len(all), (number-1)*size):min(len(all), number*size)], Total: len(all)}, ctx.Err()
		}
		for way, read := range map[string]func(*Pager) ([]byte, *Continuation, error){
			"whole": func(p *Pager) ([]byte, *Continuation, error) {
				page, next, err := PageOf(p, func() (Listing[byte, bool], error) { return Listing[byte, bool]{Records: all}, nil })
				return page.Records, next, err
			},
			"paged": func(p *Pager) ([]byte, *Continuation, error) { return Walk(t.Context(), p, fromApp, nil) },
			"filtered": func(p *Pager) ([]byte, *Continuation, error) {
				return Walk(t.Context(), p, fromApp, func(b byte) Verdict { return []Verdict{Keep, Skip}[b%2] })
			},
		} {
			catalog, want := NewCatalog(nil, nil, nil, time.Now), slices.Clone(all)
			if way == "filtered" {
				want = slices.DeleteFunc(want, func(b byte) bool { return b%2 == 1 })
			}
			var got []byte
			issued := []string{""}
			for more := true; more; {
				pager, err := callOf(catalog, "owner", "q").Pager("radarr", Paging{paging.PageSize, issued[len(issued)-1]})
				if err != nil {
					t.Fatal(way, err)
				}
				page, next, err := read(pager)
				if err != nil || len(page) > paging.PageSize || len(issued) > len(all)+1 {
					t.Fatalf("%s: page %d has %d rows, %v", way, len(issued), len(page), err)
				}
				if got, more = append(got, page...), next.HasMore; more {
					issued = append(issued, next.Cursor)
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s: the pages hold %q, want %q", way, got, want)
			}
			last := issued[len(issued)-1]
			at := int(cut) % (len(last) + 1)
			refuses := func(caller, query, instance, cursor string) {
				if _, err := callOf(catalog, caller, query).Pager(instance, Paging{paging.PageSize, cursor}); !fault.Is(err, fault.InvalidInput) {
					t.Fatalf("%s: %q from %s for %q on %s gave %v", way, cursor, caller, query, instance, err)
				}
			}
			for _, altered := range []string{pattern, last[:at] + pattern, last[:at] + pattern + last[at:]} {
				if !slices.Contains(issued, altered) {
					refuses("owner", "q", "radarr", altered)
				}
			}
			if last != "" {
				refuses("guest", "q", "radarr", last)
				refuses("owner", "q2", "radarr", last)
				refuses("owner", "q", "sonarr", last)
			}
		}
	})
}
