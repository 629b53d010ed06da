package cli_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"bosun/internal/cli"
	"bosun/internal/sim"
)

// typing runs the wizard with an answer a line.
func (m *machine) typing(answers ...string) ran {
	m.terminal = true
	return m.pipe(strings.Join(answers, "\n")+"\n", "setup")
}

func TestWizardConnectsEveryApp(t *testing.T) {
	m := newMachine(t, sim.Options{})
	m.link()
	var answers []string
	apps := m.simulated().Instances
	for at := range apps {
		i := apps[len(apps)-1-at] // Backwards, so that only Sonarr and Radarr are left to offer.
		answers = append(answers, i.Name, i.URL.String())
		switch {
		case i.Username != "":
			answers = append(answers, i.Username, i.Password.Reveal())
		case i.Name == "plex", i.Name == "romm":
			answers = append(answers, "", i.APIKey.Reveal())
		case !i.App.Open:
			answers = append(answers, i.APIKey.Reveal()+i.Password.Reveal())
		}
		answers = append(answers, map[string][]string{"seerr": {"n"}, "prowlarr": {"n"}, "sonarr": {"", ""}, "radarr": {"", ""}}[i.Name]...)
	}
	r := m.typing(append(answers, "", "claude", "")...).want(0)
	m.wantAllApps()
	if !strings.HasPrefix(r.stdout, "\nClaude Desktop, with the profile manage") {
		t.Errorf("the output is not the kit alone:\n%s\n%s", r.stdout, r.stderr)
	}
}

func TestWizardOffersLinksAndContactsOnlyTheAccepted(t *testing.T) {
	m := newMachine(t, sim.Options{})
	m.link()
	transmission, _ := m.simulated().Instance("transmission")
	seerr, _ := m.simulated().Instance("seerr")
	m.typing(
		"prowlarr", m.sim.Prowlarr.URL, m.sim.Prowlarr.Key, "", "n", "y", "", transmission.Password.Reveal(),
		"", "",
	).want(0, "prowlarr links to Sonarr at "+m.sim.Sonarr.URL, "Saved transmission.")
	if len(m.sim.Sonarr.Requests())+len(m.sim.Radarr.Requests()) > 0 {
		t.Error("an address was contacted that was not accepted")
	}
	elsewhere := strings.Replace(m.sim.Radarr.URL, "127.0.0.1", "localhost", 1)
	m.typing(
		"seerr", m.sim.Seerr.URL, seerr.APIKey.Reveal(),
		"maybe", "y", m.sim.Sonarr.Key, "", "", elsewhere, "hd-1080p", "1", "n",
		"", "",
	).want(0, "Saved sonarr.", "seerr gave its key.")
	if i := m.savedAs("radarr-4k"); i.URL.String() != elsewhere || i.APIKey.Reveal() != m.sim.Radarr.Key || i.QualityProfile != "HD-1080p" || i.RootFolder == "" {
		t.Error(m.settingsText())
	}
	if len(m.sim.Plex.Requests()) > 0 {
		t.Error("Plex was contacted")
	}
}

func TestWizardMendsAFailure(t *testing.T) {
	m := newMachine(t, sim.Options{URLBase: "/arr"})
	sonarr := m.sim.Sonarr
	sonarr.SetVersion("3.0.10.1567")
	sonarr.Intercept(needsProxySignIn)
	proxy := tlsInFront(t, sonarr)
	m.typing(
		"sonar", "sonarr", sonarr.Key, proxy.URL, "wrong",
		"99", "trust", authorityOf(m, proxy),
		"sign in", "owner", "SECRETpassword",
		"send", "X-Access", "SECRETcookie", "",
		"give", sonarr.Key,
		"y",
		"use this old",
		"", "", "", "",
	).want(0, "Did you mean sonarr?", "not a web address", "certificate is not trusted", "rejected the API key", "Try "+proxy.URL+sonarr.Base+"?", "Saved sonarr.")
	m.run("doctor").want(0, "3.0.10.1567")
}

func TestWizardChangesAndRemoves(t *testing.T) {
	m := newMachine(t, sim.Options{})
	sonarr := m.sim.Sonarr
	m.writeSettings("instances:\n  # Series.\n  sonarr:\n    url: " + sonarr.URL + "\n    api_key: old # from Settings\n    quality_profile: Any\n")
	m.typing(
		"sonarr", "test",
		"sonarr", "change", m.sim.Radarr.URL, "", "",
		"sonarr", "change", "", sonarr.Key,
		"sonarr", "choose", "none", "",
		"sonarr", "make it read-only",
		"sonarr", "remove", "",
		"", "",
	).want(0, "rejected the API key", "needs the API key again")
	if want := "instances:\n  # Series.\n  sonarr:\n    url: " + sonarr.URL + "\n    api_key: " + sonarr.Key + " # from Settings\n    read_only: true\n"; m.settingsText() != want {
		t.Error(m.settingsText())
	}
	if len(m.sim.Radarr.Requests()) > 0 {
		t.Error("the stored key went to a new address")
	}
	m.typing("sonarr", "add another", "radarr", "sonarr anime", sonarr.URL, "wrong", "save", "sonarr", "remove", "y", "", "").want(0)
	if all := m.saved().Instances; len(all) != 1 || all[0].Name != "sonarr-anime" {
		t.Error(m.settingsText())
	}
}

func TestWizardOffersTheEnvironment(t *testing.T) {
	m := machineWithApps(t)
	m.typing("n", "", "claude", "").want(0, "only in the environment", "Note: These apps are set in the environment")
	if m.settingsText() != "" {
		t.Error(m.settingsText())
	}
	m.typing("", "", "").want(0)
	m.wantAllApps()
}

// interrupting is input that has run dry while a person presses Ctrl-C.
type interrupting struct {
	interrupt func()
	ended     <-chan struct{}
}

func (i interrupting) Read([]byte) (int, error) {
	i.interrupt()
	<-i.ended
	return 0, io.EOF
}

func TestWizardStoppedAtAnyQuestionKeepsWholeApps(t *testing.T) {
	apps := newMachine(t, sim.Options{})
	sonarr, radarr := apps.sim.Sonarr, apps.sim.Radarr
	answers := []string{
		"sonarr", sonarr.URL, sonarr.Key, "1", "1",
		`'` + apps.file("my apps/config.xml", configXML(radarr, "Radarr")) + `' `, "", "1", "1",
		"", "codex", "1",
	}
	for typed := range len(answers) {
		for _, interrupted := range []bool{false, true} {
			m, lines := bareMachine(t), strings.Join(append(answers[:typed:typed], ""), "\n")
			ctx, interrupt := context.WithCancel(t.Context())
			var stdin io.Reader = strings.NewReader(lines)
			if interrupted {
				stdin = io.MultiReader(stdin, interrupting{interrupt, t.Context().Done()})
			}
			var stdout, stderr output
			status := cli.Run(ctx, &cli.Process{Args: []string{"setup"}, Environ: m.env, Stdin: stdin, Stdout: &stdout, Stderr: &stderr, Terminal: true})
			interrupt()
			ran{t, status, stdout.String(), stderr.String()}.want(1, "Stopped.")
			count := func(after ...int) (n int) {
				for _, needed := range after {
					if typed >= needed {
						n++
					}
				}
				return n
			}
			text := m.settingsText()
			if len(m.saved().Instances) != count(3, 7) || strings.Count(text, "quality_profile") != count(5, 9) || strings.Count(text, "root_folder") != count(5, 9) || stdout.String() != "" {
				t.Errorf("after %d answers:\n%s\n%s", typed, text, stderr.String())
			}
		}
	}
}
