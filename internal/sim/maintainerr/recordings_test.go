package maintainerr_test

import (
	"bytes"
	"encoding/json"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"bosun/internal/sim/maintainerr"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

// decided keeps what Maintainerr works out. Row ids and metadata differ between the two worlds.
func decided(answer any) any {
	switch value := answer.(type) {
	case []any:
		for i := range value {
			value[i] = decided(value[i])
		}
	case map[string]any:
		delete(value, "id")
		delete(value, "mediaData")
		for key := range value {
			value[key] = decided(value[key])
		}
	}
	return answer
}

// TestAgreesWithTheRecordedExclusions tells the recorded story with a simulated film and series in place of its own.
func TestAgreesWithTheRecordedExclusions(t *testing.T) {
	const show = "The Lighthouse Ledger"

	takes := contract.Takes(t, "maintainerr")
	stack := bosuntest.Start(t, bosuntest.Options{}).Sim
	app := stack.Maintainerr
	app.ClearExclusions()
	app.AddCollection("Episodes", maintainerr.Episode, maintainerr.Delete)
	app.AddCollection("Seasons", maintainerr.Season, maintainerr.Delete)
	for _, extra := range []string{" S01E03", " S01E04", " S01E05", " S01E06"} {
		if stack.Plex.Has(show + extra) {
			stack.Plex.Drop(show + extra)
		}
	}

	// The seeded exclusions had the ids 1 and 2, and the seeded collections too.
	pairs := []string{
		"exclusion/2", "exclusion/4", "exclusions/2/", "exclusions/3/", "rulegroupId=1", "rulegroupId=11",
		`"collectionId":2`, `"collectionId":3`, `"collectionId":3`, `"collectionId":4`, `"ruleGroupId":1`, `"ruleGroupId":11`, `"ruleGroupId":2`, `"ruleGroupId":13`,
	}
	for id, name := range map[string]string{
		"101": "Ebb/Flow", "200": show, "210": show + " season 1", "220": show + " season 2",
		"211": show + " S01E01", "212": show + " S01E02", "221": show + " S02E01", "222": show + " S02E02",
	} {
		pairs = append(pairs, `"`+id+`"`, `"`+app.MediaID(name)+`"`, "="+id, "="+app.MediaID(name))
	}
	translate := strings.NewReplacer(pairs...).Replace

	for number := 25; number <= 45; number++ {
		take := takes[number]
		switch number {
		case 28:
			continue // Its members are the recording's own.
		case 41:
			app.ClearExclusions() // bosun does not use that route.
			continue
		}

		sent, _ := json.Marshal(take.RequestBody)
		answer := httptest.NewRecorder()
		app.Handler().ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), take.Method, translate(take.Path), strings.NewReader(translate(string(sent)))))

		var recorded bytes.Buffer
		var got, want any
		if json.Compact(&recorded, take.Body) != nil || json.Unmarshal([]byte(translate(recorded.String())), &want) != nil || json.Unmarshal(answer.Body.Bytes(), &got) != nil {
			t.Fatalf("%03d: an answer is not JSON: %s", number, answer.Body)
		}
		if answer.Code != take.Status || !reflect.DeepEqual(decided(got), decided(want)) {
			t.Errorf("%03d: %d %v, recorded %d %v", number, answer.Code, got, take.Status, want)
		}
	}
}
