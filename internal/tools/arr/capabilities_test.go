package arr_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

func TestCapabilitiesReportEachState(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	const call = `capabilities "detail":"full"`
	r.expectOutcomes(readCase{call, "data.state data.version data.unimplementedOperationCount data.unimplementedOperations data.unsupportedOperations",
		"available|4.0.19.2979|0|[]|[]; available|6.3.0.10514|0|[]|[]; available|2.5.2.5491|0|[]|[]"})

	radarr := r.show(r.ask(call).List("applications.1.data.supportedOperations"), "tool variant sideEffect") + ";"
	for entry, want := range map[string]bool{
		"arr_library_query|movies|read": true, "arr_release_search|radarr_movie|external": true, "arr_release_grab||start_job": true,
		"arr_queue_resolve|force_pending_grab|start_job": true, "arr_queue_resolve|route_to_manual_import|read": true,
		"arr_queue_resolve|blocklist_and_remove|destructive": true, "arr_queue_resolve|blocklist_pending|mutate": true,
		"arr_library_change|add_media|mutate": true, "arr_library_change|rename|destructive": true, "arr_import_execute||destructive": true,
		"arr_library_query|series|read": false, "arr_capabilities||read": false,
	} {
		if strings.Contains(radarr, entry+";") != want {
			t.Errorf("%s listed: %t", entry, !want)
		}
	}
	if text := (reader{r.As(gate.Caller{Name: "guest", Profile: gate.Observe})}).ask(call).Text; strings.Contains(text, "arr_library_change") {
		t.Errorf("an observer is told of changes:\n%s", text)
	}

	r.Sim.Sonarr.SetVersion("4.0.9.9999")
	r.Sim.Radarr.SetVersion("nightly")
	r.Sim.Prowlarr.Stop()
	r.expectOutcomes(
		readCase{call, "status data.state data.supportedOperations.0.tool", "ok|unsupported|; ok|available|arr_library_query; ok|unavailable|"},
		readCase{`library "view":"series"`, "status error.code", "unsupported|unsupported_capability"},
	)
	r.Sim.Sonarr.SetVersion("4.0.100.1")
	r.expectOutcomes(readCase{`library "view":"series"`, "status", "ok"})
}

// publishedSchema is what matters here of a schema in mcp-arr's tool list.
type publishedSchema struct {
	Type             string
	Enum, Required   []string
	Minimum, Maximum *int
	Items            *publishedSchema
	AnyOf            []*publishedSchema
	Properties       map[string]*publishedSchema
}

func (want *publishedSchema) check(t *testing.T, at string, got *catalog.Schema) {
	for _, choice := range want.AnyOf {
		choice.check(t, at, got)
	}
	if want.AnyOf != nil {
		return
	}
	same := func(a, b *int) bool { return a == b || a != nil && b != nil && *a == *b }
	added := map[string][]string{"arr_activity_query.view": {"digest"}, "arr_search_start.target": {"backlog"}}[at]
	if got.Type != want.Type || !slices.Equal(got.Enum, slices.Concat(want.Enum, added)) || !same(got.Minimum, want.Minimum) || !same(got.Maximum, want.Maximum) ||
		!slices.Equal(slices.Sorted(slices.Values(got.Required)), slices.Sorted(slices.Values(want.Required))) {
		t.Errorf("%s is %s %v, requiring %v; want %s %v, requiring %v, and the same bounds", at, got.Type, got.Enum, got.Required, want.Type, want.Enum, want.Required)
		return
	}
	if want.Items != nil {
		want.Items.check(t, at+"[]", got.Items)
	}
	for name, property := range want.Properties {
		if i := slices.IndexFunc(got.Properties, func(p catalog.Property) bool { return p.Name == name }); i < 0 {
			t.Errorf("%s lacks %s", at, name)
		} else {
			property.check(t, at+"."+name, got.Properties[i].Schema)
		}
	}
}

func TestInputsKeepMcpArrsNamesAndEnums(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	content, err := os.ReadFile(contract.Shared(t, "reference", "arr-tool-inputs.json"))
	if err != nil {
		t.Fatal(err)
	}
	var published struct {
		Tools []struct {
			Name        string
			InputSchema publishedSchema
		}
	}
	if err := json.Unmarshal(content, &published); err != nil || len(published.Tools) != 14 {
		t.Fatalf("%d tools, %v", len(published.Tools), err)
	}
	offer := r.Core.Catalog.Offer(r.Caller)
	for _, want := range published.Tools {
		at := slices.IndexFunc(offer, func(o catalog.Offered) bool { return o.Name == want.Name })
		if at < 0 {
			t.Fatalf("%s is not offered", want.Name)
		}
		want.InputSchema.check(t, want.Name, offer[at].InputSchema())
		(&publishedSchema{Type: "object", Required: want.InputSchema.Required, Properties: map[string]*publishedSchema{"instance": {Type: "string"}}}).
			check(t, want.Name, offer[at].InputSchema())
	}
}
