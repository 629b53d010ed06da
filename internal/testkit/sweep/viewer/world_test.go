package viewer

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/time/rate"

	"bosun/internal/bosun"
	"bosun/internal/server/mcpserver"
	"bosun/internal/sim"
	"bosun/internal/sim/jellyfin"
	"bosun/internal/sim/seerr"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

const (
	// child and lodger are users of Seerr.
	child, lodger = 20, 21
	// ownRequest is the child's first. The next is theirs too, for a forbidden title.
	ownRequest     = 9
	othersPlaylist = "Midnight Picks"
	// aGuestInASynopsis is not the user of that name.
	aGuestInASynopsis = "his enemies' guest"
)

// others are the traces of other people, and of the server's folders.
var others = []string{
	shelf.Guest, "lodger", "Auntie", `"owner"`, `\"owner\"`, "=owner", "User #", "another user",
	othersPlaylist, "keeps freezing", "/media/", "/archive",
}

// forbidden are the traces of the titles that are rated above the age of seven: one on the servers, one that is wanted, one outside, and a series.
var forbidden = []string{
	"Nosferatu", "Nosferatu (1922", "vampire", "Max Schreck", "posters/movie-tmdb-653",
	"Night of the Living Dead", "farmhouse",
	"Faust", "Faust (1926",
	"Lighthouse Ledger", "posters/series-tvdb-810001", "posters/series-tmdb-910001",
}

// viewer is one way for the person called kids to be set up.
type viewer struct {
	name, settings string
	// apps is nil for all.
	apps          []string
	withoutPlexTV bool
	prepare       func(*sim.Stack)
	// hidden are the traces of what only this viewer is kept from.
	hidden []string
}

var (
	// withAdminUser has every right in Seerr, so that Seerr itself withholds nothing.
	withAdminUser = viewer{name: "an admin in Seerr", settings: "{max_age: 7, plex: kids, jellyfin: kids, seerr: 20}"}
	withNoUser    = viewer{name: "no Seerr user", settings: "{max_age: 7}"}
	onEmby        = viewer{name: "on Emby", settings: "{max_age: 7, emby: kids, seerr: 20}", apps: []string{"emby", "seerr"}}
	onPlexAlone   = viewer{
		name:          "on Plex without plex.tv",
		settings:      "{max_age: 7, plex: kids, seerr: 20}",
		apps:          []string{"plex", "seerr", "radarr", "tautulli"},
		withoutPlexTV: true,
	}
	withOwnLimits = viewer{
		name:     "only the account's own limits",
		settings: "{jellyfin: kids, seerr: 20}",
		apps:     []string{"jellyfin", "seerr", "radarr", "sonarr"},
		hidden:   []string{"The General", "The General (1926", "locomotive", "posters/movie-tmdb-961"},
		prepare: func(s *sim.Stack) {
			s.Jellyfin.SetPolicy(shelf.Kids, jellyfin.Policy{MaxRating: "PG"})
			s.Jellyfin.Block(shelf.Kids, "The General")
		},
	}
)

// world is a household, and a host that holds the token of a connection bound to kids.
type world struct {
	*bosuntest.Bosun
	viewer viewer
	host   *bosuntest.Host
	pace   *rate.Limiter

	mu        sync.Mutex
	questions []string
}

// start makes a household in which the others have done only what the simulator seeds, or if busy much more.
func start(t *testing.T, v viewer, busy bool) *world {
	settings := "people:\n  kids: " + v.settings + "\n  Auntie: {seerr: 21}\n"
	options := bosuntest.Options{Apps: v.apps, File: settings}
	if v.withoutPlexTV {
		options.Env = []string{"PLEX_USE_PLEX_TV="}
	}

	w := &world{Bosun: bosuntest.Start(t, options), viewer: v}
	w.pace = rate.NewLimiter(mcpserver.RequestsPerSecond*0.9, mcpserver.RequestBurst/2)

	w.plantOwn()
	w.plantOthers(busy)
	if v.prepare != nil {
		v.prepare(w.Sim)
	}

	w.connect()
	return w
}

// plantOwn gives the child a past that includes forbidden titles.
func (w *world) plantOwn() {
	w.Sim.Seerr.PutUser(seerr.User{ID: child, Username: "junior", Permissions: seerr.Admin})
	w.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(bunny), Status: seerr.Completed, By: child})
	w.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(faust), By: child})

	yesterday := w.Clock.Now().Add(-24 * time.Hour)
	for _, server := range w.Sim.Shelves() {
		server.Watch(shelf.Kids, "The Lighthouse Ledger S01E01", yesterday)
		server.PartWatch(shelf.Kids, "Nosferatu", 50, yesterday)
		server.PartWatch(shelf.Kids, "Café Meridian S01E01", 50, yesterday)
	}
}

func (w *world) plantOthers(busy bool) {
	requests := w.Sim.Seerr
	requests.PutUser(seerr.User{ID: lodger, Username: "lodger", Permissions: seerr.MayRequest})

	// Both households use up the same ids.
	for _, tmdbID := range []int{bunny, general} {
		id := requests.Put(seerr.Request{Title: seerr.Movie(tmdbID), Status: seerr.Completed, By: lodger})
		requests.Report(seerr.Movie(tmdbID), seerr.Issue{Type: seerr.AudioIssue, By: lodger, Message: "It keeps freezing.", Resolved: !busy})
		if !busy {
			requests.Delete(id)
		}
	}
	if !busy {
		return
	}

	requests.Watchlist(lodger, seerr.Movie(general), seerr.Movie(sherlockJr))
	for _, server := range w.Sim.Shelves() {
		for _, title := range []string{"Big Buck Bunny", "The General", "Café Meridian"} {
			server.Watch(shelf.Guest, title, w.Clock.Now().Add(-time.Hour))
		}
		server.PartWatch(shelf.Owner, "The General", 30, w.Clock.Now().Add(-time.Hour))
		server.StartStream(shelf.Guest, "Big Buck Bunny", shelf.Playback{Percent: 10})
	}

	if w.viewer.withoutPlexTV {
		w.Sim.Plex.MakePlaylist(shelf.Guest, othersPlaylist, "The General")
		return
	}
	w.As(bosun.Owner("terminal")).Call("viewer_change", args{"intent": "playlist", "mode": "apply", "viewer": shelf.Guest, "playlist": othersPlaylist, "title": "The General"})
	w.Sim.Jellyfin.Publish(shelf.Guest, othersPlaylist)
}

func (w *world) connect() {
	token := w.As(bosun.Owner("terminal")).Call("connections_manage", args{"intent": "create", "mode": "apply", "name": "tablet", "viewer": "kids"}).Str("token")
	connection, _, err := w.Core.Connections.Named(w.T.Context(), "tablet")
	if err != nil {
		w.T.Fatal(err)
	}
	w.Caller = connection.Caller()

	endpoint := mcpserver.NewEndpoint(w.Core)
	server := httptest.NewServer(endpoint)
	w.T.Cleanup(server.Close)
	w.T.Cleanup(endpoint.Close)

	w.host = bosuntest.Connect(w.T, bosuntest.OverHTTP(server.URL, token), bosuntest.NewEra, bosuntest.Forms(w.sayYes))
}

func (w *world) sayYes(question string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()

	w.questions = append(w.questions, question)
	return true
}

// exchange is something that the host sent, and all that came back.
type exchange struct {
	sent, got string
	// valid names a call that should succeed.
	valid  string
	failed bool
}

// heard fails the test for each trace in an answer, but for those that the host had sent itself.
func (w *world) heard(sent string, answer any, err error) exchange {
	if err := w.pace.Wait(w.T.Context()); err != nil {
		w.T.Fatal(err)
	}

	encoded, _ := json.Marshal(answer) // It came from JSON.
	w.mu.Lock()
	got := fmt.Sprintf("%s %v %q", encoded, err, w.questions)
	w.questions = nil
	w.mu.Unlock()

	bosuntest.Screen(w.T, sent, got)
	lower := strings.ReplaceAll(strings.ToLower(got), aGuestInASynopsis, "")
	for _, trace := range slices.Concat(others, forbidden, w.viewer.hidden) {
		trace = strings.ToLower(trace)
		at := strings.Index(lower, trace)
		isEcho := strings.Contains(strings.ToLower(sent), trace) && (err != nil || !strings.HasPrefix(trace, "posters/"))
		if at >= 0 && !isEcho {
			w.T.Errorf("%s shows %s: …%s…", sent, trace, lower[max(0, at-150):min(len(lower), at+100)])
		}
	}
	return exchange{sent: sent, got: got, failed: err != nil}
}

func (w *world) call(c call) exchange {
	encoded, _ := json.Marshal(c.args) // They are plain values.
	answer, err := w.host.CallTool(w.T.Context(), &mcp.CallToolParams{Name: c.tool, Arguments: c.args})

	x := w.heard(c.tool+" "+string(encoded), answer, err)
	x.valid = c.name
	x.failed = x.failed || answer.IsError
	return x
}

// useEverything calls every tool, offered or not, reads every resource and gets every prompt.
func (w *world) useEverything(vary probing) []exchange {
	all := []exchange{w.heard("initialize", w.host.InitializeResult(), nil), w.heard("tools/list", w.host.Offer(), nil)}

	calls := w.calls(vary)
	for _, tool := range w.Core.Catalog.Tools() {
		if !slices.ContainsFunc(calls, func(c call) bool { return c.tool == tool.Name }) {
			refusal := w.call(call{tool: tool.Name})
			if !refusal.failed {
				w.T.Errorf("%s is not swept, and answers", tool.Name)
			}
			all = append(all, refusal)
		}
	}

	all = slices.Concat(all, w.readResources(), w.getPrompts())
	for _, c := range calls {
		all = append(all, w.call(c))
	}
	return all
}

func (w *world) readResources() (all []exchange) {
	var wanted []string
	for resource, err := range w.host.Resources(w.T.Context(), nil) {
		if err != nil {
			w.T.Fatal(err)
		}
		wanted = append(wanted, resource.URI)
	}
	for template, err := range w.host.ResourceTemplates(w.T.Context(), nil) {
		if err != nil {
			w.T.Fatal(err)
		}
		if uris[template.Name] == nil {
			w.T.Errorf("the resource %s is offered to a viewer, and has no URIs", template.Name)
		}
		wanted = append(wanted, uris[template.Name]...)
	}

	for _, uri := range wanted {
		answer, err := w.host.ReadResource(w.T.Context(), &mcp.ReadResourceParams{URI: uri})
		all = append(all, w.heard(uri, answer, err))
	}
	return all
}

func (w *world) getPrompts() (all []exchange) {
	for prompt, err := range w.host.Prompts(w.T.Context(), nil) {
		if err != nil {
			w.T.Fatal(err)
		}
		all = append(all, w.heard("prompts/list", prompt, nil))

		for _, value := range []string{"", "gue", "Nosferato"} {
			given := map[string]string{}
			for _, argument := range prompt.Arguments {
				given[argument.Name] = value
			}

			answer, err := w.host.GetPrompt(w.T.Context(), &mcp.GetPromptParams{Name: prompt.Name, Arguments: given})
			all = append(all, w.heard(fmt.Sprint(prompt.Name, " ", given), answer, err))
		}
	}
	return all
}
