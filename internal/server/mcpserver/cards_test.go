package mcpserver_test

import (
	"bytes"
	"errors"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

const (
	posters = "bosun://posters/"

	bunnyPoster     = "movie-tmdb-10378"
	generalPoster   = "movie-tmdb-961"
	nosferatuPoster = "movie-tmdb-653"
	ledgerPoster    = "series-tvdb-810001"
	unknownPoster   = "movie-tmdb-123456"
)

var viewingApps = []string{"sonarr", "radarr", "jellyfin", "seerr"}

func (h *host) tool(name string) *mcp.Tool {
	tool, _ := lists.Find(h.tools(), func(tool *mcp.Tool) bool { return tool.Name == name })
	return tool
}

// posters returns the names of those that came.
func (h *host) posters(asked ...string) ([]string, *jsonrpc.Error) {
	h.t.Helper()
	read, err := h.ReadResource(h.t.Context(), &mcp.ReadResourceParams{URI: posters + strings.Join(asked, ",")})
	if err != nil {
		bosuntest.Screen(h.t, "a poster's failure", err.Error())
		failure, _ := errors.AsType[*jsonrpc.Error](err)
		return nil, failure
	}

	var came []string
	for _, content := range read.Contents {
		if _, err := png.Decode(bytes.NewReader(content.Blob)); err != nil || content.MIMEType != "image/png" {
			h.t.Errorf("%s is a %s: %v", content.URI, content.MIMEType, err)
		}
		came = append(came, strings.TrimPrefix(content.URI, posters))
	}
	if read.CacheScope != "private" {
		h.t.Errorf("posters may be cached as %q", read.CacheScope)
	}
	return came, nil
}

func TestOnlyDiscoveryHasThePageAndListingItAsksNoApp(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		b := bosuntest.Start(t, bosuntest.Options{})
		h := connect(b, era, nil)

		withPage := lists.Where(h.tools(), func(tool *mcp.Tool) bool { return tool.Meta != nil })
		if got := names(withPage); !slices.Equal(got, []string{"media_discover"}) {
			t.Fatalf("these tools have a page: %v", got)
		}

		uri := decoded(t, withPage[0].Meta).Str("ui.resourceUri")
		read, err := h.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		if err != nil || read.Contents[0].MIMEType != "text/html;profile=mcp-app" || !strings.HasPrefix(read.Contents[0].Text, "<!doctype html>") {
			t.Fatalf("%s: %v", uri, err)
		}
		for _, app := range b.Sim.Apps() {
			if asked := app.Requests(); len(asked) > 0 {
				t.Errorf("%s was asked for %s", app.Name(), asked[0].Path)
			}
		}

		without := connect(withGroups(b, gate.Admin, "media", "seerr"), era, nil)
		if _, err := without.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri}); err == nil {
			t.Error("a caller without media_discover read the page")
		}
		if came, _ := without.posters(generalPoster); came != nil {
			t.Errorf("a caller without media_discover read %v", came)
		}
	})
}

func TestPostersComeFromTheMediaServers(t *testing.T) {
	for _, server := range []string{"plex", "jellyfin"} {
		h := connect(bosuntest.Start(t, bosuntest.Options{Apps: []string{server}}), newEra, nil)

		came, failure := h.posters(generalPoster, unknownPoster, ledgerPoster)
		if !slices.Equal(came, []string{generalPoster, ledgerPoster}) {
			t.Errorf("%s gave %v, %v", server, came, failure)
		}

		for _, bad := range [][]string{{"movie-tmdb-x"}, {"../Items"}, {generalPoster, ""}, slices.Repeat([]string{generalPoster}, 13)} {
			if _, failure := h.posters(bad...); failure == nil || failure.Code != jsonrpc.CodeInvalidParams {
				t.Errorf("%v: got %v", bad, failure)
			}
		}
	}
}

func TestServerThatIsDownDoesNotMakeAPosterAbsent(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: viewingApps})
	b.Sim.Jellyfin.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(http.StatusInternalServerError)
	})

	_, failure := connect(b, newEra, nil).posters(generalPoster)
	if failure == nil || failure.Code != jsonrpc.CodeInternalError || !strings.Contains(failure.Message, "jellyfin") {
		t.Errorf("got %v", failure)
	}
}

func TestBoundViewerGetsOnlyPostersOfWhatTheyMayWatch(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: viewingApps, File: "people: {kids: {max_age: 7}}"})
	all := []string{bunnyPoster, generalPoster, nosferatuPoster, ledgerPoster}
	if came, failure := connect(b, newEra, nil).posters(all...); !slices.Equal(came, all) {
		t.Fatalf("the owner got %v, %v", came, failure)
	}

	child := connect(b.As(gate.Caller{Name: "tablet", Profile: gate.Manage, Viewer: "kids"}), newEra, nil)
	if came, failure := child.posters(all...); !slices.Equal(came, []string{bunnyPoster, generalPoster}) {
		t.Errorf("the child got %v, %v", came, failure)
	}

	_, forbidden := child.posters(nosferatuPoster)
	_, absent := child.posters(unknownPoster)
	if forbidden == nil || forbidden.Code != absent.Code || forbidden.Message != absent.Message {
		t.Errorf("a forbidden title answers %v, and one that does not exist %v", forbidden, absent)
	}

	b.Sim.Jellyfin.Block(shelf.Kids, "The General")
	if came, _ := child.posters(all...); slices.Contains(came, generalPoster) {
		t.Errorf("once the server hid a film from the child, they got %v", came)
	}

	stranger := connect(b.As(gate.Caller{Name: "old", Profile: gate.Manage, Viewer: "nobody"}), newEra, nil)
	if came, _ := stranger.posters(all...); came != nil {
		t.Errorf("a connection whose person is gone got %v", came)
	}
}

func TestResultNamesAToolThatGetsATitleOnlyWhereOneIsOffered(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: viewingApps})
	for caller, want := range map[*bosuntest.Bosun]any{
		b: "media_add",
		withGroups(b, gate.Manage, "household", "seerr"): "seerr_request_media",
		withGroups(b, gate.Manage, "household"):          nil,
		withGroups(b, gate.Observe):                      nil,
	} {
		if got := connect(caller, newEra, nil).call("media_discover", nil).Meta["bosun/getWith"]; got != want {
			t.Errorf("%v is told %v, want %v", caller.Caller, got, want)
		}
	}
}
