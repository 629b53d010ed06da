package bazarr_test

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim/bazarr"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

// film stands for the recorded ones, and has the id 2.
const film = "Metropolis"

// listing is what Bazarr says that a film has and lacks.
type listing struct {
	Data []struct {
		Has     []struct{ Code2 string } `json:"subtitles"`
		Missing []struct{ Code2 string } `json:"missing_subtitles"`
	} `json:"data"`
}

// replay sends recorded requests, and holds the answers to the recorded ones.
func replay(t *testing.T, app *bazarr.App, numbers ...int) {
	t.Helper()
	takes := contract.Takes(t, "bazarr")

	for _, number := range numbers {
		take := takes[number]
		form := url.Values{}
		for name, value := range take.RequestBody {
			form.Set(name, fmt.Sprint(value))
		}
		form.Set("radarrid", "2")
		form.Set("radarrid[]", "2")
		form.Set("apikey", bazarr.Key)

		route, _, _ := strings.Cut(take.Path, "?")
		answer := httptest.NewRecorder()
		app.Handler().ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), take.Method, route+"?"+form.Encode(), nil))

		// A search has no body, which leaves both empty.
		var got, want listing
		_ = json.Unmarshal(answer.Body.Bytes(), &got)
		_ = json.Unmarshal(take.Body, &want)
		if answer.Code != take.Status || !reflect.DeepEqual(got, want) {
			t.Errorf("%03d: %d %v, recorded %d %v", number, answer.Code, got, take.Status, want)
		}
	}
}

func TestAgreesWithTheRecordedSearches(t *testing.T) {
	for name, test := range map[string]struct {
		singleLanguage bool
		byHand         string
		numbers        []int
		want           []string
	}{
		"after a scan":    {byHand: ".en.srt", numbers: []int{35, 36, 37, 38}, want: []string{".en.srt: en by hand", ".fr.srt: fr downloaded"}},
		"without a scan":  {byHand: ".en.srt", numbers: []int{35, 38}, want: []string{".en.srt: en downloaded", ".fr.srt: fr downloaded"}},
		"Single Language": {singleLanguage: true, byHand: ".srt", numbers: []int{36, 51, 52}, want: []string{".srt: fr downloaded"}},
	} {
		t.Run(name, func(t *testing.T) {
			app := bosuntest.Start(t, bosuntest.Options{}).Sim.Bazarr
			app.RemoveSubtitles(film)
			app.PutSubtitle(film, test.byHand, "en")
			if test.singleLanguage {
				app.UseSingleLanguage()
			}

			replay(t, app, test.numbers...)

			if got := app.Subtitles(film); !slices.Equal(got, test.want) {
				t.Errorf("on disk: %q, want %q", got, test.want)
			}
		})
	}
}
