package sim_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/testkit/replay"
)

type listedProvider struct {
	Implementation string
	Fields         []struct{ Name, Privacy string }
}

// The stories list the providers that were posted to the real apps, so the seeded ones are checked here.
func TestSeededProvidersHaveTheRecordedFields(t *testing.T) {
	w := start(t, sim.Options{})

	for _, app := range w.Apps() {
		compared := 0

		for _, recording := range replay.Load(t, strings.ToLower(app.Name())) {
			var recorded []listedProvider
			if recording.Method != http.MethodGet || json.Unmarshal(recording.Body, &recorded) != nil || len(recorded) == 0 || recorded[0].Implementation == "" {
				continue
			}

			answer := httptest.NewRecorder()
			app.Handler().ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, recording.Path+"?apikey="+app.Key, nil))
			var seeded []listedProvider
			if err := json.Unmarshal(answer.Body.Bytes(), &seeded); err != nil {
				t.Fatal(err)
			}

			for _, provider := range seeded {
				for _, want := range recorded {
					if want.Implementation == provider.Implementation {
						compareFields(t, app.Name()+" "+recording.Name, provider, want)
						compared++
					}
				}
			}
		}

		if compared == 0 {
			t.Errorf("none of %s's providers was recorded", app.Name())
		}
	}
}

func compareFields(t *testing.T, name string, seeded, recorded listedProvider) {
	t.Helper()

	for _, field := range seeded.Fields {
		if !slices.Contains(recorded.Fields, field) {
			t.Errorf("%s: the real %s has no field %v", name, seeded.Implementation, field)
		}
	}
}
