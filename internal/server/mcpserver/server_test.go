package mcpserver_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/server/mcpserver"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

func names(tools []*mcp.Tool) (names []string) {
	for _, t := range tools {
		names = append(names, t.Name)
	}
	return names
}

func TestListsTheOfferInOrderAndPrivately(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		b := bosuntest.Start(t, bosuntest.Options{})
		h := connect(b, era, nil)
		list, err := h.ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		var want []string
		for _, offered := range b.Core.Catalog.Offer(b.Caller) {
			want = append(want, offered.Name)
		}
		if got := names(list.Tools); len(got) < 14 || !slices.Equal(got, want) {
			t.Errorf("listed %v, want %v", got, want)
		}
		if era == newEra && list.CacheScope != "private" {
			t.Errorf("cacheScope is %q", list.CacheScope)
		}
		if capabilities := decoded(t, h.InitializeResult().Capabilities); capabilities.Str("logging") != "" || capabilities.Str("tools.listChanged") != "true" {
			t.Errorf("capabilities are %s", capabilities)
		}
		for _, app := range b.Sim.Apps() {
			if asked := app.Requests(); len(asked) > 0 {
				t.Errorf("listing tools asked %s for %s", app.Name(), asked[0].Path)
			}
		}
	})
}

func TestAnnotationsMatchThePublishedOnes(t *testing.T) {
	var published struct{ Tools []*mcp.Tool }
	file, err := os.ReadFile(contract.Shared(t, "reference", "arr-tool-inputs.json"))
	if err = errors.Join(err, json.Unmarshal(file, &published)); err != nil || len(published.Tools) != 14 {
		t.Fatalf("read %d tools: %v", len(published.Tools), err)
	}
	listed := decoded(t, args{"tools": connect(bosuntest.Start(t, bosuntest.Options{}), newEra, nil).tools()})
	for _, want := range published.Tools {
		if want.Name == "arr_activity_change" { // bosun counts marking a download failed as destructive.
			want.Annotations.DestructiveHint = new(true)
		}
		if got, want := listed.Row("tools", "name", want.Name), decoded(t, want); got.Str("annotations") != want.Str("annotations") {
			t.Errorf("%s has %s, want %s", want.Str("name"), got.Str("annotations"), want.Str("annotations"))
		}
	}
}

func TestListsKeepToTheirBudgets(t *testing.T) {
	for _, budget := range []struct {
		groups       []gate.Group
		least, most  int
		underInBytes int
	}{
		{[]gate.Group{"arr", "releases"}, 14, 14, 27_000},
		{nil, 30, 43, 58_000},
	} {
		tools := connect(bosuntest.Start(t, bosuntest.Options{Profile: gate.Manage, Groups: budget.groups}), newEra, nil).tools()
		size := len(decoded(t, tools).String())
		t.Logf("groups %v: %d tools in %d bytes", budget.groups, len(tools), size)
		if len(tools) < budget.least || len(tools) > budget.most || size >= budget.underInBytes {
			t.Errorf("want %+v", budget)
		}
	}
}

func TestMediaGroupIsListedInUnder10KB(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		tools := connect(bosuntest.Start(t, bosuntest.Options{Groups: []gate.Group{"media"}}), era, nil).tools()
		size := len(decoded(t, tools).String())
		if t.Logf("%d bytes", size); len(tools) != 5 || size >= 10_000 {
			t.Errorf("%d tools take %d bytes, want 5 in under 10,000", len(tools), size)
		}
	})
}

func TestObserverNeitherSeesNorCallsAChange(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		b := bosuntest.Start(t, bosuntest.Options{Profile: gate.Observe})
		h := connect(b, era, nil)
		for _, listed := range h.tools() {
			if !listed.Annotations.ReadOnlyHint {
				t.Errorf("%s is not read-only", listed.Name)
			}
		}
		_, err := h.CallTool(t.Context(), deletion(b, "Nosferatu"))
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); !ok || refusal.Code != jsonrpc.CodeInvalidParams {
			t.Errorf("got %v, want an unknown tool", err)
		}
		wantWrites(b, 0)
	})
}

func TestListFollowsTheCatalog(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		b := bosuntest.Start(t, bosuntest.Options{Groups: []gate.Group{"arr"}})
		changed := make(chan bool, 16)
		h := connect(b, era, &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- true }})
		tools := b.Core.Catalog
		all, before := tools.Tools(), names(h.tools())
		// A new client subscribes in the background, so the first changes can come too early for it.
		for heard, start := false, time.Now(); !heard; {
			tools.Swap(all, tools.Stack())
			tools.Swap(slices.DeleteFunc(slices.Clone(all), func(t *catalog.Tool) bool { return t.Name == before[0] }), tools.Stack())
			select {
			case heard = <-changed:
			case <-time.After(200 * time.Millisecond):
				if time.Since(start) > patience {
					t.Fatal("no list change was announced")
				}
			}
		}
		if got := names(h.tools()); !slices.Equal(got, before[1:]) {
			t.Errorf("after removing %s: %v", before[0], got)
		}
		tools.Swap(all, tools.Stack())
		await(t, "a list change", changed)
		if got := names(h.tools()); !slices.Equal(got, before) {
			t.Errorf("after putting it back: %v", got)
		}
	})
}

func releaseSearch(b *bosuntest.Bosun) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: "arr_release_search", Arguments: args{"target": "radarr_movie", "movie": movie(b, "Living Dead")}}
}

func TestSlowCallReportsProgressAndAHeartbeat(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		b := bosuntest.Start(t, bosuntest.Options{})
		search := releaseSearch(b)
		search.SetProgressToken("search")
		_, release := hold(b, http.MethodGet, "/release")
		var last float64
		repeats := 0
		h := connectTo(t, newServer(b, mcpserver.Options{Heartbeat: 5 * time.Millisecond}), era, &mcp.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
				if req.Params.ProgressToken != "search" || req.Params.Progress <= last {
					t.Errorf("got %+v after %v", req.Params, last)
				}
				// The tool says this once, so the rest are heartbeats.
				if last = req.Params.Progress; strings.Contains(req.Params.Message, "indexers") {
					if repeats++; repeats == 3 {
						release()
					}
				}
			},
		})
		if result := h.send(search); result.IsError {
			t.Errorf("the search was never released: %s", text(result))
		}
	})
}

func TestCancellingACallStopsItsRequest(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		b := bosuntest.Start(t, bosuntest.Options{Env: []string{"ARR_UPSTREAM_TIMEOUT_MS=600000"}})
		search, h := releaseSearch(b), connect(b, era, nil)
		arrived, _ := hold(b, http.MethodGet, "/release")
		ctx, cancel := context.WithCancel(t.Context())
		go func() { _, _ = h.CallTool(ctx, search) }()
		upstream := await(t, "the search", arrived)
		cancel()
		await(t, "the search to be dropped", upstream.Done())
		if result := h.call("arr_capabilities", nil); result.IsError {
			t.Errorf("the next call failed: %s", text(result))
		}
	})
}
