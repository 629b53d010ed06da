package cli_test

import (
	"regexp"
	"strings"
	"testing"

	"bosun/internal/cli"
	"bosun/internal/sim"
	"bosun/internal/sim/plex"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

func machineWithPlexTV(t *testing.T) *machine {
	m := newMachine(t, sim.Options{})
	m.env = append(m.env, "PLEX_TV_ADDRESS="+m.sim.Plex.TV.URL)
	return m
}

// linkOpener is a person who acts on each sign-in link that is printed.
type linkOpener struct {
	output
	open func(link string)
}

func (o *linkOpener) Write(text []byte) (int, error) {
	if link := regexp.MustCompile(`http\S+/auth#\S+`).Find(text); link != nil {
		o.open(string(link))
	}
	return o.output.Write(text)
}

func (m *machine) signingIn(open func(link string), stdin string, args ...string) ran {
	out := &linkOpener{open: open}
	process := &cli.Process{Args: args, Environ: m.env, Stdin: strings.NewReader(stdin), Stdout: out, Stderr: out, Terminal: stdin != ""}
	status := cli.Run(m.t.Context(), process)

	bosuntest.Screen(m.t, "the sign-in", out.String())
	return ran{t: m.t, status: status, stdout: out.String()}
}

func (m *machine) as(user string) func(link string) {
	return func(link string) {
		if !m.sim.Plex.TV.SignIn(link, user) {
			m.t.Errorf("plex.tv does not know %s", link)
		}
	}
}

func (m *machine) wantPlex(on bool) {
	m.t.Helper()
	if saved := m.savedAs("plex"); saved.UseAccounts != on || saved.APIKey.Reveal() != plex.Token {
		m.t.Errorf("want the owner's token, and plex.tv on: %t, in:\n%s", on, m.settingsText())
	}
}

func TestSetupSignsInOnlyTheOwner(t *testing.T) {
	m := machineWithPlexTV(t)
	signIn := []string{"setup", "plex", "--url", m.sim.Plex.URL, "--sign-in"}

	m.signingIn(m.as(shelf.Guest), "", signIn...).want(1, "as the owner of plex")
	m.signingIn(func(string) { m.sim.Plex.TV.ExpireLinks() }, "", signIn...).want(1, "has expired")
	m.run(append(signIn, "--token", "another")...).want(1, "leave the token out")
	m.run(append(signIn, "--use-plex-tv=false")...).want(1, "turns plex.tv on")
	m.run("setup", "sonarr", "--url", m.sim.Sonarr.URL, "--sign-in").want(1, "no sign-in by link")
	if text := m.settingsText(); text != "" {
		t.Fatalf("saved:\n%s", text)
	}

	m.signingIn(m.as(shelf.Owner), "", signIn...).want(0, "security alert", "Saved plex.")
	m.wantPlex(true)
	m.run("call", "plex_query", `{"view":"watch_state","state":"part_watched"}`).want(0, "Metropolis")
}

func TestSetupTurnsPlexTVOnAndOff(t *testing.T) {
	m := machineWithPlexTV(t)
	m.run("setup", "plex", "--url", m.sim.Plex.URL, "--token", plex.GuestToken, "--use-plex-tv").want(1, "as the owner of plex", "Nothing was saved")

	m.run("setup", "plex", "--url", m.sim.Plex.URL, "--token", plex.Token).want(0)
	m.wantPlex(false)
	m.run("setup", "plex", "--use-plex-tv").want(0)
	m.wantPlex(true)
	m.run("setup", "plex", "--use-plex-tv=false").want(0)
	m.wantPlex(false)

	m.env = append(m.env, "PLEX_USE_PLEX_TV=false")
	m.run("setup", "plex", "--use-plex-tv").want(1, "PLEX_USE_PLEX_TV")
	m.wantPlex(false)
}

func TestWizardOffersPlexTV(t *testing.T) {
	m := machineWithPlexTV(t)
	m.typing("plex", m.sim.Plex.URL, "", plex.Token, "", "").want(0, "Let bosun contact plex.tv? [y/N]")
	m.wantPlex(false)
	if len(m.sim.Plex.TV.Requests()) > 0 {
		t.Error("plex.tv was contacted after a no")
	}

	m.typing("plex", "turn on", "", "").want(0)
	m.wantPlex(true)
	m.typing("plex", "turn off", "", "").want(0)
	m.wantPlex(false)
	m.signingIn(m.as(shelf.Owner), "plex\nsign in\n\n\n", "setup").want(0)
	m.wantPlex(true)

	m.run("setup", "plex", "--remove").want(0)
	m.signingIn(m.as(shelf.Owner), "plex\n"+m.sim.Plex.URL+"\ny\n\n\n\n", "setup").want(0, "Saved plex.")
	m.wantPlex(true)
}

func TestTheCopyFromTheEnvironmentHasPlexTVAsItWas(t *testing.T) {
	m := bareMachine(t)
	m.env = append(m.env, "PLEX_URL=http://127.0.0.1:32400", "PLEX_TOKEN="+plex.Token, "PLEX_USE_PLEX_TV=true")
	m.run("setup", "--from-environment", "--no-test").want(0)
	m.wantPlex(true)
}
