package mcpserver_test

import (
	"errors"
	"strings"
	"testing"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/fuzztest"
)

// FuzzEveryTool puts a line of `bosun call` through the checks of the real tools.
func FuzzEveryTool(f *testing.F) {
	b := bosuntest.Start(f, bosuntest.Options{Profile: gate.Admin})
	corpus := []string{
		`media_add {"titles":["Nosferatu (1922)","tmdb:653","tt0013442"],"seasons":[1],"mode":"apply"}`,
		`seerr_request_media {"mediaType":"tv","tmdbId":1,"seasons":"1,2"}`,
		`arr_library_change {"intent":"edit_media","mode":"plan","items":["med_12345678"],"changes":{"tags":{"add":"cfg_12345678"}}}`,
		`automations_manage {"intent":"save","name":"a","schedule":"daily 07:00","steps":[{"tool":"stack_status","arguments":{}}]}`,
		`apps_read {"app":"immich","operation":"albums","arguments":{"pageSize":"5"}}`,
		`downloads_change {"intent":"add_magnet","magnet":"magnet:?xt=urn:btih:0123456789012345678901234567890123456789"}`,
	}
	var words []string
	for _, offered := range b.Core.Catalog.Offer(b.Caller) {
		for _, op := range offered.Operations {
			corpus = append(corpus, strings.Replace(offered.Name+` {"`+offered.Selector+`":"`+op.Name+`"}`, `"":"`+op.Name+`"`, "", 1))
			for _, a := range op.Arguments() {
				words = append(words, `,"`+a.Name+`":"1"`)
			}
		}
	}
	fuzztest.Seed(f, corpus, words...)
	f.Fuzz(func(t *testing.T, line string) {
		name, arguments, _ := strings.Cut(line, " ")
		vetted, err := b.Core.Catalog.Vet(b.Caller, name, []byte(arguments))
		if failure := fault.From(err); failure != nil && !errors.Is(err, catalog.ErrNotOffered) && (failure.Code == fault.Unexpected || failure.Remedy == "") {
			t.Fatalf("the refusal is %s: %v", failure.Code, err)
		}
		if err == nil && vetted.Plan == "" && vetted.Operation.Tool != name {
			t.Fatalf("it would run %+v", vetted.Operation)
		}
		if _, asObserver := b.Core.Catalog.Vet(gate.Caller{Name: "guest", Profile: gate.Observe}, name, []byte(arguments)); asObserver == nil && vetted.Applies {
			t.Fatal("an observer could apply it")
		}
	})
}
