package dashboard_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"bosun/internal/config"
	"bosun/internal/testkit/bosuntest"
)

func TestAConnectionIsBoundToAViewerFromItsPage(t *testing.T) {
	s := serve(t, bosuntest.Options{File: "people:\n  Kids: {max_age: 7, plex: kids, seerr: 3}\n"}).signIn()
	viewer := func() string {
		connection, _, _ := s.Core.Connections.Named(t.Context(), "tablet")
		return connection.Viewer
	}

	s.post("/connect/policy", "name", "tablet", "viewer", "nobody").want(400, "Nobody is called", "Kids", `value="nobody"`)
	s.post("/connect/policy", "name", "tablet", "viewer", "kids", "groups", "arr").want(400, "and not arr")
	s.yes(s.post("/connect/policy", "name", "tablet", "viewer", "kids").want(200, "rated for age 7"))

	id := s.get("/connect").want(200, "household, seerr · only for Kids").find(`id=(pol_\w+)`)
	s.get("/connect/policy?id="+id).want(200, `name="viewer" value="Kids"`)
	s.get("/connect?client=codex&viewer=kids").want(200, "--viewer kids")

	// Its other terms can be changed while the person is missing.
	if err := errors.Join(os.Remove(filepath.Join(s.Home, config.FileName)), s.Core.Reload()); err != nil {
		t.Fatal(err)
	}
	s.get("/connect").want(200, "no longer under people")
	s.yes(s.post("/connect/policy", "id", id, "profile", "observe", "viewer", "Kids"))
	if viewer() != "Kids" {
		t.Errorf("it is bound to %q", viewer())
	}

	s.yes(s.post("/connect/policy", "id", id, "profile", "observe").want(200, "no age limit holds"))
	if viewer() != "" {
		t.Errorf("it is still bound to %q", viewer())
	}
}
