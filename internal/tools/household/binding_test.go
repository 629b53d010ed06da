package household_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bosun/internal/config"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

func homeWith(t *testing.T, people string, apps ...string) family {
	t.Parallel()
	return family{Bosun: bosuntest.Start(t, bosuntest.Options{File: people, Apps: apps}), t: t}
}

func (f family) editSettings(text string) {
	f.t.Helper()
	if err := os.WriteFile(filepath.Join(f.Home, config.FileName), []byte(text), 0o600); err != nil {
		f.t.Fatal(err)
	}
	if err := f.Core.Reload(); err != nil {
		f.t.Fatal(err)
	}
}

func (f family) renameOnJellyfin(names map[string]string) {
	f.Sim.Jellyfin.Locked(func(w *shelf.World) {
		for i, user := range w.Users {
			if name := names[user.Name]; name != "" {
				w.Users[i].Name = name
			}
		}
	})
}

func TestABindingDoesNotFollowItsNameToAnotherAccount(t *testing.T) {
	for name, people := range map[string]string{
		"an unlisted one":   "",
		"a listed person's": "people: {parent: {jellyfin: owner}}",
	} {
		t.Run(name, func(t *testing.T) {
			f := homeWith(t, people, "jellyfin").boundTo("kids")
			f.Call("media_discover", nil)

			f.renameOnJellyfin(map[string]string{shelf.Kids: "junior", shelf.Owner: "kids"})
			if people != "" {
				f.editSettings("people: {parent: {jellyfin: kids}}")
			}

			f.Fails("media_discover", bosuntest.Args{"source": "continue"}, "means someone else")
			f.refuses("mark_watched", bosuntest.Args{"title": "Charade"}, "means someone else")
			f.want("writes", f.writes(), 0)

			f.editSettings("people: {kids: {jellyfin: junior}}")
			f.Call("media_discover", nil)
		})
	}
}

func TestARemovedChildsNameDoesNotPassToAnAdult(t *testing.T) {
	f := homeWith(t, "people: {kids: {max_age: 7}}", "jellyfin").boundTo("kids")
	f.Call("media_discover", nil)

	f.editSettings("people: {junior: {max_age: 7, jellyfin: kids}}")
	f.Call("media_discover", nil)

	f.editSettings("people: {parent: {jellyfin: kids}}")
	f.Fails("media_discover", nil, "means someone else")
	f.Fails("media_discover", nil, "means someone else")

	f.editSettings("people: {kids: {max_age: 7}}")
	f.Call("media_discover", nil)
}

func TestALowerAgeLimitEndsABoundViewersCursors(t *testing.T) {
	f := homeWith(t, "people: {kids: {max_age: 18}}", "jellyfin").boundTo("kids")
	next := bosuntest.Args{"pageSize": 1, "cursor": f.Call("media_discover", bosuntest.Args{"pageSize": 1}).Str("cursor")}
	f.Call("media_discover", next)

	f.editSettings("people: {kids: {max_age: 3}}")
	f.Fails("media_discover", next, "start again")
}

func TestAPlanIsUndoableOnlyForACallerWhoCanUndo(t *testing.T) {
	f := newFamily(t, "jellyfin")
	mark := bosuntest.Args{"intent": "mark_watched", "title": "Charade", "viewer": "guest"}

	f.want("unbound", f.Call("viewer_change", mark).Str("undoable"), "true")
	f.want("bound", f.boundTo("guest").Call("viewer_change", mark).Str("undoable"), "false")
}

func TestEmbysAdministratorIsTheLikelyViewer(t *testing.T) {
	f := homeWith(t, "", "emby")
	f.has(f.Call("media_discover", nil).Text, "owner", "who runs emby")
}

func TestAChangeDoesNotTellABoundViewerWhatIsOnOrder(t *testing.T) {
	owner := homeWith(t, "", "jellyfin", "radarr", "seerr")
	f := owner.boundTo("guest")
	awaited := owner.Call("media_find", bosuntest.Args{"type": "movie"}).Row("titles", "status", "missing").Str("title")

	for intent, arguments := range map[string]bosuntest.Args{
		"mark_watched":   {},
		"report_problem": {"kind": "video", "message": "Green."},
	} {
		arguments["title"] = "Zzyzx"
		absent := f.refuses(intent, arguments).Str("effects")

		arguments["title"] = awaited
		f.want(intent, f.refuses(intent, arguments).Str("effects"), strings.ReplaceAll(absent, "Zzyzx", awaited))

		arguments["title"] = awaited[:len(awaited)-1]
		f.want("candidates", f.refuses(intent, arguments).Column("candidates", "title"), []string(nil))
	}
}
