package servers_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"bosun/internal/media"
	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/sim/shelf"
	"bosun/internal/stack"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

type args = bosuntest.Args

// subject is one media server under the shared suite.
type subject struct {
	*bosuntest.Bosun
	app    string
	shelf  *shelf.Shelf
	server *host.Server
}

// suite runs a test once for each server, holding every request and answer to its published document.
func suite(t *testing.T, options bosuntest.Options, test func(*testing.T, subject)) {
	for _, app := range []string{"plex", "jellyfin", "emby"} {
		t.Run(app, func(t *testing.T) { test(t, start(t, app, options)) })
	}
}

func start(t *testing.T, app string, options bosuntest.Options) subject {
	if contract.HasShared() && options.Sim.Observe == nil {
		options.Sim.Observe = func(x sim.Exchange) {
			if err := contract.CheckSent(x); err != nil {
				t.Error(err)
			} else if x.App == app {
				if err := contract.Of(app).CheckAnswer(x); err != nil {
					t.Error(err)
				}
			}
		}
	}
	options.Sim.Emby = true
	b := bosuntest.Start(t, options)

	switch app {
	case "plex":
		return subject{b, app, b.Sim.Plex.Shelf, b.Sim.Plex.Server}
	case "emby":
		return subject{b, app, b.Sim.Emby.Shelf, b.Sim.Emby.Server}
	}
	return subject{b, app, b.Sim.Jellyfin.Shelf, b.Sim.Jellyfin.Server}
}

// request words an operation for this server's tools.
func request(app, operation string, arguments args) (string, args) {
	changes := operation == "scan" || operation == "refresh"
	all := args{}
	maps.Copy(all, arguments)
	switch {
	case app == "plex" && changes:
		all["intent"] = operation
		return "plex_change", all
	case app == "plex":
		all["view"] = operation
		return "plex_query", all
	}
	outer := args{"app": app, "operation": operation, "arguments": all}
	if mode, given := all["mode"]; given {
		outer["mode"] = mode
		delete(all, "mode")
	}
	if changes {
		return "apps_run", outer
	}
	return "apps_read", outer
}

func (s subject) do(operation string, arguments args) bosuntest.Result {
	s.T.Helper()
	return s.Call(request(s.app, operation, arguments))
}

func (s subject) refuses(operation string, arguments args, words ...string) {
	s.T.Helper()
	name, all := request(s.app, operation, arguments)
	s.Fails(name, all, words...)
}

func (s subject) id(title string) string {
	s.T.Helper()
	return s.do("search", args{"query": title}).Str("items.0.id")
}

func (s subject) has(arguments args) bool {
	s.T.Helper()
	return len(s.do("find", arguments).List("items")) > 0
}

// capability is the server as other tools see it.
func (s subject) capability() media.Server {
	all := stack.Having[media.Server](s.Core.Catalog.Stack())
	return all[slices.IndexFunc(all, func(m stack.Member[media.Server]) bool { return m.Name == s.app })].Client
}

// changes counts the requests that change something.
func (s subject) changes() int {
	if s.app == "plex" {
		return len(s.server.Writes()) + len(s.Sim.Plex.Scans())
	}
	return len(s.server.Writes())
}

// quiet skips the documents, for a test with many or with broken answers.
func quiet(sim.Exchange) {}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// fields is a row's values, joined by spaces.
func fields(row bosuntest.Value, names string) string {
	var values []string
	for name := range strings.FieldsSeq(names) {
		values = append(values, row.Str(name))
	}
	return strings.Join(values, " ")
}

func column(result bosuntest.Result, name string) string {
	return strings.Join(result.Column("items", name), "; ")
}

func says(t *testing.T, result bosuntest.Result, words string) {
	t.Helper()
	if !strings.Contains(result.Text, words) {
		t.Errorf("the answer does not say %q:\n%s", words, result.Text)
	}
}
