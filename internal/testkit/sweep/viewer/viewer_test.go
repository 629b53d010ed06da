package viewer

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/sim/shelf"
)

func everyArgument(_ string, values []any) []any { return values }

func pointedArguments(name string, values []any) []any {
	if !slices.Contains(pointed, name) {
		return nil
	}
	return values
}

// fewIDs is for an app that is down, when each call waits to try it again.
func fewIDs(name string, values []any) []any {
	if name != "tmdbId" && name != "requestId" {
		return nil
	}
	return values[:3]
}

// random matches the references and cursors that bosun makes up.
var random = regexp.MustCompile(`\b[a-z]{3,4}_[A-Za-z0-9_-]{16,}|\b[a-z2-7]{10}-[a-z2-7]{8}-`)

// Traces show only names. A count, an order or a reason that others have swayed shows as a difference between two households.
func TestAViewerIsAnsweredTheSameWhateverOthersDo(t *testing.T) {
	t.Parallel()
	quiet := start(t, withAdminUser, false).useEverything(everyArgument)
	w := start(t, withAdminUser, true)
	busy := w.watchingOthers(func() []exchange { return w.useEverything(everyArgument) })

	for i, x := range busy {
		if x.valid != "" && x.failed {
			t.Errorf("%s failed, so it was not swept: %s", x.sent, x.got)
		}

		got := random.ReplaceAllString(x.got, "")
		want := random.ReplaceAllString(quiet[i].got, "")
		if got != want {
			t.Errorf("%s depends on what others do:\n%s", x.sent, difference(got, want))
		}
	}
	t.Logf("%d exchanges", len(busy))
}

func difference(got, want string) string {
	at := 0
	for at < len(got) && at < len(want) && got[at] == want[at] {
		at++
	}

	from := max(0, at-150)
	return fmt.Sprintf("…%s…\n…%s…", got[from:min(len(got), at+150)], want[from:min(len(want), at+150)])
}

func TestNoKindOfViewerSeesOthers(t *testing.T) {
	for _, v := range []viewer{withNoUser, withOwnLimits, onEmby, onPlexAlone} {
		t.Run(v.name, func(t *testing.T) {
			t.Parallel()
			w := start(t, v, true)
			w.watchingOthers(func() []exchange { return w.useEverything(pointedArguments) })
		})
	}
}

// watchingOthers fails the test if use writes to Seerr as anyone but the child, or changes another's playlists.
func (w *world) watchingOthers(use func() []exchange) []exchange {
	playlists := func() [][]shelf.Playlist {
		return [][]shelf.Playlist{w.Sim.Plex.Playlists(shelf.Guest), w.Sim.Plex.Playlists(shelf.Owner), w.Sim.Jellyfin.Playlists(shelf.Guest)}
	}
	before := playlists()

	all := use()

	if after := playlists(); !reflect.DeepEqual(after, before) {
		w.T.Errorf("the playlists of others went from %v to %v", before, after)
	}
	for _, write := range w.Sim.Seerr.Writes() {
		user := write.Header.Get("X-Api-User")
		if user != strconv.Itoa(child) || w.viewer.name == withNoUser.name {
			w.T.Errorf("%s %s was sent as the user %q", write.Method, write.Path, user)
		}
	}
	return all
}

func TestAViewerSeesNoMoreWhileAnAppIsDown(t *testing.T) {
	stops := map[string]func(*sim.Stack){
		"seerr":       func(s *sim.Stack) { s.Seerr.Stop() },
		"plex":        func(s *sim.Stack) { s.Plex.Stop() },
		"jellyfin":    func(s *sim.Stack) { s.Jellyfin.Stop() },
		"emby":        func(s *sim.Stack) { s.Emby.Stop() },
		"radarr":      func(s *sim.Stack) { s.Radarr.Stop() },
		"sonarr":      func(s *sim.Stack) { s.Sonarr.Stop() },
		"tautulli":    func(s *sim.Stack) { s.Tautulli.Stop() },
		"tracearr":    func(s *sim.Stack) { s.Tracearr.Stop() },
		"maintainerr": func(s *sim.Stack) { s.Maintainerr.Stop() },
	}

	for app, stop := range stops {
		for _, v := range []viewer{withAdminUser, withOwnLimits, onEmby} {
			if isSetUp := slices.Contains(v.apps, app) || v.apps == nil && app != "emby"; !isSetUp {
				continue
			}

			t.Run(app+", "+v.name, func(t *testing.T) {
				t.Parallel()
				w := start(t, v, true)
				stop(w.Sim)
				w.watchingOthers(func() []exchange { return w.useEverything(fewIDs) })
			})
		}
	}
}
