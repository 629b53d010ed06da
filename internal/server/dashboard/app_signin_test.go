package dashboard_test

import (
	"testing"

	"bosun/internal/sim"
	"bosun/internal/sim/plex"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

// serveBeforePlex has a Plex that bosun has not been told of.
func serveBeforePlex(t *testing.T) (*site, *plex.App) {
	world, err := sim.Start(sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(world.Close)

	options := bosuntest.Options{Apps: []string{"radarr"}, Env: []string{"PLEX_TV_ADDRESS=" + world.Plex.TV.URL}}
	return serve(t, options).signIn(), world.Plex
}

func TestPlexIsAddedBySigningInAtALink(t *testing.T) {
	s, server := serveBeforePlex(t)
	s.get("/apps/new?app=plex").want(200, "Use plex.tv", "Sign in by link")
	s.get("/apps/signin").want(409, "No sign-in is under way")
	begin := func() string {
		page := s.post("/apps", "app", "plex", "name", "plex", "address", server.URL, "enabled", "on", "do", "signin")
		return page.want(200, "security alert").find(`href="(http[^"]+)" target`)
	}

	link := begin()
	s.post("/apps/signin").want(409, "Nobody has signed in yet", "Open plex.tv")
	server.TV.SignIn(link, shelf.Guest)
	s.post("/apps/signin").want(422, "as the owner of plex")

	server.TV.SignIn(begin(), shelf.Owner)
	s.stranger().signIn().post("/apps/signin").want(409, "No sign-in is under way")
	if _, saved := s.Core.Settings().Instance("plex"); saved {
		t.Fatal("saved before the owner's own session had finished")
	}

	s.post("/apps/signin").want(200, "Saved plex, with plex.tv turned on.")
	if saved, _ := s.Core.Settings().Instance("plex"); !saved.UseAccounts || saved.APIKey.Reveal() != plex.Token {
		t.Errorf("saved as %+v", saved)
	}
}

func TestPlexTVIsTurnedOnAndOffByItsBox(t *testing.T) {
	s, server := serveBeforePlex(t)
	wantOn := func(want bool) {
		t.Helper()
		if saved, _ := s.Core.Settings().Instance("plex"); saved.UseAccounts != want {
			t.Errorf("plex.tv is on: %t", saved.UseAccounts)
		}
	}

	s.post("/apps", "app", "plex", "name", "plex", "address", server.URL, "key", plex.Token, "enabled", "on").want(200, "Saved plex.")
	wantOn(false)
	if len(server.TV.Requests()) > 0 {
		t.Error("plex.tv was contacted while it was off")
	}

	s.post("/apps", "name", "plex", "enabled", "on", "useAccounts", "on").want(200, "Saved plex.")
	wantOn(true)
	s.get("/apps/plex").want(200, `name="useAccounts" checked`)
	s.post("/apps", "name", "plex", "enabled", "on").want(200, "Saved plex.")
	wantOn(false)
}
