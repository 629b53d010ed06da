package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	kidsOfSeven = "people:\n  Kids: {max_age: 7, plex: kids, seerr: 3}\n"
	listing     = "seerr_list_requests"
)

func household(t *testing.T, settings string) *machine {
	m := machineWithApps(t)
	m.writeSettings(settings)
	return m
}

func (m *machine) asKids() ran { return m.run("call", "--viewer", "kids", listing) }

// archiveWith returns an archive of the home as it is, but with other settings.
func (m *machine) archiveWith(settings string) string {
	present, err := os.ReadFile(filepath.Join(m.home, "config.yaml"))
	if err != nil {
		m.t.Fatal(err)
	}

	m.writeSettings(settings)
	m.run("backup", "run", "--skip-apps").want(0)
	m.writeSettings(string(present))
	return m.onlyArchive()
}

func TestAViewerIsRefusedWithWhatDoesNotGoWithOne(t *testing.T) {
	m := household(t, kidsOfSeven)

	commands := [][]string{{"mcp", "serve"}, {"call", listing}, {"tools"}, {"doctor"}, {"mcp", "config", "codex"}, {"connections", "create", "tablet"}}
	for _, command := range commands {
		with := func(flags ...string) ran { return m.run(append(command[:len(command):len(command)], flags...)...) }

		with("--viewer", "").want(1, "--viewer is empty")
		with("--viewer", " ").want(1, "--viewer is empty")
		with("--viewer", "a\nb").want(1, "is not a name")
		with("--viewer", "kids", "--seerr-user", "1").want(1, "their own Seerr user")
		with("--viewer", "kids", "--groups", "seerr,media,requests").want(1, "and not media, requests")
	}

	m.run("connections", "create", "tablet", "--viewer", "nobody").want(1, `Nobody is called "nobody"`, `"Kids"`, `"guest"`)
	m.run("connections", "list", "--json").want(0, "[]")
}

func TestALocalHostIsBoundToItsViewer(t *testing.T) {
	m := household(t, kidsOfSeven)
	m.env = append(m.env, "BOSUN_MCP_GROUPS=arr,seerr")

	if offer := m.run("tools", "--viewer", "kids").want(0, listing).stdout; strings.Contains(offer, "arr_") {
		t.Errorf("a viewer is offered:\n%s", offer)
	}
	m.asKids().want(0, "totalCount=1")
	m.run("call", "--viewer", "kids", "arr_capabilities").want(1, "which a viewer cannot have")
	m.run("activity", "--caller", "TERMINAL").want(0, "terminal (viewer kids)")

	if refusal := m.run("call", "--viewer", "nobody", listing).want(1, "not the name of one person"); strings.Contains(refusal.stdout+refusal.stderr, "guest") {
		t.Error("the refusal names someone else")
	}

	m.run("mcp", "config", "codex", "--viewer", "kids").want(0, "--client codex --groups seerr --viewer kids", "create codex --profile manage --groups seerr --viewer kids")
	m.run("mcp", "config", "codex", "--viewer", "guest").want(0, `Nobody called "guest" has max_age`)
}

func TestAConnectionIsBoundChangedAndFreed(t *testing.T) {
	m := household(t, kidsOfSeven)

	m.run("connections", "create", "tablet", "--viewer", "kids").
		want(0, `groups household, seerr, viewer "Kids"`, `as "kids" on plex`, "rated for age 7", "can request as Seerr user 3")
	m.run("connections", "list").want(0, "VIEWER", "household, seerr  Kids")
	m.run("connections", "update", "tablet", "--viewer", "").want(1, "--viewer is empty")
	m.run("connections", "update", "tablet", "--groups", "arr").want(1, "and not arr")
	m.run("connections", "update", "tablet", "--seerr-user", "1").want(1, "their own Seerr user")
	m.run("connections", "update", "tablet", "--viewer", "guest").want(0, `viewer "guest"`, "no age limit", "Seerr user 2")
	m.run("connections", "update", "tablet", "--approvals", "queue").want(0, `to (profile manage, groups household, seerr, viewer "guest", approval by queue`)
	m.run("connections", "update", "tablet", "--no-viewer").want(0, "to (profile manage, groups all, approval", `no longer only for "guest"`)

	m.writeSettings("people:\n  Kids: {max_age: 7}\n")
	m.run("connections", "update", "tablet", "--viewer", "kids").want(0, `"kids" on jellyfin`, "so they cannot request")
}

func TestANamesakeDoesNotTakeOverFromAMissingPerson(t *testing.T) {
	for name, bind := range map[string][]string{
		"a connection that was never used": {"connections", "create", "tablet", "--viewer", "KIDS"},
		"a local host":                     {"call", "--viewer", "Kids", listing},
	} {
		t.Run(name, func(t *testing.T) {
			m := household(t, "people:\n  Guest: {max_age: 9}\n"+strings.TrimPrefix(kidsOfSeven, "people:\n"))
			m.env = withoutApp(m.env, "JELLYFIN")
			m.run(bind...).want(0)

			m.writeSettings("")
			m.asKids().want(1, "no longer under people", "lists them there again")
			m.run("connections", "create", "second", "--viewer", "kids").want(1, "no longer under people")
			m.run("connections", "enable").want(0, "List them again")
			m.asKids().want(1, "no longer under people")
			m.run("call", "--viewer", "guest", listing).want(0)

			m.writeSettings("people:\n  Kids: {max_age: 16, seerr: 3}\n")
			m.asKids().want(0)
		})
	}
}

func withoutApp(env []string, app string) (kept []string) {
	for _, line := range env {
		if !strings.Contains(line, app+"_") {
			kept = append(kept, line)
		}
	}
	return kept
}

func TestASeerrUserDoesNotTakeOverFromAMissingAccount(t *testing.T) {
	m := household(t, "")
	m.run("call", "--viewer", "guest", listing).want(0)

	m.env = withoutApp(withoutApp(m.env, "JELLYFIN"), "PLEX")
	m.run("call", "--viewer", "guest", listing).want(1, "account on the media server is gone")
}

func TestARestoreNeverLoosensAPerson(t *testing.T) {
	for reason, looser := range map[string]string{
		"their max_age is 12 and not 7": "people:\n  Kids: {max_age: 12, plex: kids, seerr: 3}\n",
		"their max_age of 7 is gone":    "people:\n  Kids: {plex: kids, seerr: 3}\n",
		"their accounts differ":         "people:\n  Kids: {max_age: 7, plex: kids, seerr: 1}\n",
	} {
		t.Run(reason, func(t *testing.T) {
			m := household(t, looser)
			archive := m.archiveWith(looser)
			m.asKids().want(0)

			// The stricter settings count though no call was made under them.
			m.writeSettings(kidsOfSeven)
			m.run("backup", "restore", archive).want(1, `Calls for the viewer "Kids" are refused, since `+reason)
			m.run("connections", "enable").want(0, "No connection is switched off")
			m.run("backup", "restore", archive, "--yes").want(0)
			m.asKids().want(1, reason, "`bosun connections enable`")
			m.run("connections", "list").want(0, reason)

			m.run("backup", "restore", archive, "--yes").want(0)
			m.asKids().want(1, reason)

			m.writeSettings(kidsOfSeven)
			m.asKids().want(0)
			m.writeSettings(looser)
			m.asKids().want(0)

			m.writeSettings(kidsOfSeven)
			m.run("backup", "restore", archive, "--yes").want(0)
			m.asKids().want(1, reason)
			m.run("connections", "enable").want(0, "Accept the restored settings", reason)
			m.asKids().want(0)
			m.run("activity", "--changes").want(0, "connections_manage accept")
		})
	}
}

func TestARestoreOfStricterSettingsStopsNobody(t *testing.T) {
	m := household(t, kidsOfSeven)
	m.asKids().want(0)

	m.run("backup", "restore", m.archiveWith("people:\n  Kids: {max_age: 5, seerr: 3, plex: KIDS}\n"), "--yes").want(0)
	m.asKids().want(0)
}

func TestARestoreNeverRemovesOrSwapsABinding(t *testing.T) {
	m := household(t, kidsOfSeven)
	m.run("connections", "create", "unbound", "--profile", "admin", "--seerr-user", "1").want(0)
	m.run("connections", "create", "swapped", "--viewer", "guest").want(0)
	m.run("connections", "create", "freed", "--viewer", "kids").want(0)
	archive := m.archiveWith(kidsOfSeven)

	m.run("connections", "update", "unbound", "--profile", "observe", "--seerr-user", "0", "--viewer", "kids").want(0)
	m.run("connections", "update", "swapped", "--viewer", "kids").want(0)
	m.run("connections", "update", "freed", "--no-viewer").want(0)

	m.run("backup", "restore", archive, "--yes").want(0, `"unbound" stays bound to the viewer "Kids"`, `"swapped" stays bound to the viewer "Kids"`)
	listed := m.run("connections", "list", "--json").want(0).stdout
	if strings.Count(listed, `"Kids"`) != 3 || strings.Contains(listed, "admin") || strings.Contains(listed, "seerrUserId") {
		t.Errorf("want three connections for Kids, none with the archived authority:\n%s", listed)
	}
}

func TestARestoreKeepsWhatBothSidesRememberOfAPerson(t *testing.T) {
	old := household(t, kidsOfSeven)
	old.env = withoutApp(old.env, "JELLYFIN")
	old.asKids().want(0)
	archive := old.archiveWith("")

	m := bareMachine(t)
	m.env = append(m.env, withoutApp(old.sim.Env(), "JELLYFIN")...)
	m.pipe(old.run("backup", "key", "export").stdout, "backup", "key", "import").want(0)
	m.run("backup", "restore", archive, "--yes").want(0)
	m.asKids().want(1, "no longer under people")

	old.run("backup", "restore", archive, "--yes").want(0, "until they are listed under people again")
	old.asKids().want(1, "no longer under people")
}
