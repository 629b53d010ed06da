package cli_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

const listTools = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`

func TestBareCommandServesAPipeAndHelpsAPerson(t *testing.T) {
	m := machineWithApps(t)
	m.pipe(listTools).want(0, `"name":"arr_library_change"`)
	m.terminal = true
	if r := m.pipe(listTools).want(0, "Usage:", "demo"); strings.Contains(r.stdout, "jsonrpc") {
		t.Errorf("served a terminal: %s", r.stdout)
	}
}

func TestServerStartsWithNoApp(t *testing.T) {
	r := bareMachine(t).pipe(listTools, "mcp", "serve").want(0, `"tools":[`)
	if !strings.Contains(r.stderr, "SONARR_URL") || strings.Contains(r.stdout, "arr_library_query") {
		t.Errorf("stdout: %s\nstderr: %s", r.stdout, r.stderr)
	}
}

func TestFlagsBeatTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	m := machineWithApps(t)
	check := func(profile, groups string, flags ...string) {
		t.Helper()
		shown := m.run(append([]string{"doctor"}, flags...)...).stdout
		if !regexp.MustCompile(`Profile +` + profile + `\nGroups +` + groups + `\n`).MatchString(shown) {
			t.Errorf("want %s and %s:\n%s", profile, groups, shown)
		}
	}
	check("manage", "all")
	m.writeSettings("profile: admin\ngroups: [media]\n")
	check("admin", "media")
	m.env = append(m.env, "BOSUN_MCP_PROFILE=unrestricted", "BOSUN_MCP_GROUPS=arr")
	check("unrestricted", "arr")
	check("observe", "releases", "--profile", "observe", "--groups", "releases")

	served := m.pipe(listTools, "mcp", "serve", "--profile", "observe", "--groups", "releases").want(0, `"name":"arr_release_search"`).stdout
	if n := strings.Count(served, `"inputSchema"`); n != 1 {
		t.Errorf("served %d tools, want 1", n)
	}
}

func TestMistakesNameTheirSourceAndServeNothing(t *testing.T) {
	for _, c := range []struct{ args, env, file, words string }{
		{args: "--profile root", words: "--profile observe unrestricted"},
		{args: "--groups arr,tv", words: "--groups releases"},
		{args: "--approvals never", words: "--approvals prompt"},
		{args: "--client=", words: "--client"},
		{args: "--profil observe", words: "--profil --help"},
		{args: "observe", words: "observe"},
		{env: "BOSUN_MCP_PROFILE=root", words: "BOSUN_MCP_PROFILE observe"},
		{args: "--demo", env: "BOSUN_MCP_GROUPS=tv", words: "BOSUN_MCP_GROUPS releases"},
		{env: "SONARR_URL=http://127.0.0.1:1", words: "SONARR_API_KEY"},
		{file: "profile: root", words: "config.yaml profile observe"},
	} {
		m := bareMachine(t)
		m.env = append(m.env, c.env)
		m.writeSettings(c.file)
		if r := m.pipe(listTools, strings.Fields("mcp serve "+c.args)...).want(1, strings.Fields(c.words)...); r.stdout != "" {
			t.Errorf("%+v wrote to stdout: %s", c, r.stdout)
		}
	}
	bareMachine(t).run("doctr").want(1, "doctor")
	bareMachine(t).run("mcp", "srve").want(1, "srve")
}

func TestChangesAreRecordedUnderTheClientsName(t *testing.T) {
	m := machineWithApps(t)
	search := `{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"arr_search_start","arguments":{"mode":"apply","target":"missing","application":"radarr","monitoredOnly":true}}}`
	m.pipe(listTools+search, "mcp", "serve", "--client", "desk").want(0, "receipt")
	m.run("activity", "--caller", "desk", "--changes").want(0, "arr_search_start", "success")
}

func TestToolsListsTheOfferAndShowsOneTool(t *testing.T) {
	m := machineWithApps(t)
	if r := m.run("tools", "--profile", "observe").want(0, "arr_library_query"); strings.Contains(r.stdout, "arr_library_change") {
		t.Errorf("observe is offered a change:\n%s", r.stdout)
	}
	m.run("tools", "arr_library_change").want(0, "deleteFiles", "minimumAvailability", "plan|apply")
	m.run("tools", "--json").want(0, `"inputSchema"`)
	m.run("tools", "nothing").want(1, "no tool named")
}

func TestDoctorReportsEachInstance(t *testing.T) {
	m := machineWithApps(t)
	m.writeSettings("instances:\n  sonarr:\n    container: tv\n  prowlarr:\n    enabled: false\n")
	healthy := m.run("doctor").want(0, "config.yaml").stdout
	for _, row := range []string{`sonarr +ok +4\.0\.\S+ +container tv\n`, `radarr +ok +6\.`, `prowlarr +disabled`, `1\. error in sonarr, radarr: .*Seedbox.*\n +Cause: .+\n +Fix: `} {
		if !regexp.MustCompile(row).MatchString(healthy) {
			t.Errorf("no row like %q in:\n%s", row, healthy)
		}
	}
	m.env = append(m.env, "RADARR_API_KEY=0123456789abcdef-wrong")
	m.sim.Sonarr.SetVersion("3.0.10.1567")
	if r := m.run("doctor").want(1, "FAILED", "RADARR_API_KEY", "3.0.10.1567", "4.0.19.2979 or later"); strings.Contains(r.stdout, "-wrong") {
		t.Errorf("the key came out:\n%s", r.stdout)
	}
	bareMachine(t).run("doctor").want(1, "No app is set up")
}

func TestDemoTouchesNoRealAppOrStoredState(t *testing.T) {
	m := machineWithApps(t)
	m.env = append(m.env, "SEERR_URL=half a pair")
	tour := m.run("demo").want(0, "Sherlock Jr. (1924) is not in the library", "Added Sherlock Jr.", "is downloading", "Imported: Sherlock Jr. (1924)", `"--demo"`)

	stops := strings.Split(tour.stdout, "\n\n")[1:]
	for i, title := range []string{"playable", "Big Buck Bunny", "playable", "playable", "The Lighthouse Ledger", "Sherlock Jr."} {
		if strings.Count(stops[i], "   > ") != 1 || !strings.Contains(stops[i], "> media_discover") || !strings.Contains(stops[i], title) {
			t.Errorf("want one call of media_discover that answers with %q:\n%s", title, stops[i])
		}
	}
	if !strings.HasSuffix(tour.stdout, "bosun setup\n") {
		t.Errorf("the tour ends with %q", stops[len(stops)-1])
	}

	m.run("call", "--demo", "arr_library_query", `{"view":"movies"}`).want(0, "Nosferatu")
	m.pipe(listTools, "mcp", "serve", "--demo").want(0, `"name":"arr_library_change"`)
	for _, app := range m.sim.Apps() {
		if asked := app.Requests(); len(asked) > 0 {
			t.Errorf("the user's %s was asked for %s", app.Name(), asked[0].Path)
		}
	}
	if left, err := os.ReadDir(m.home); err != nil || len(left) > 0 {
		t.Errorf("the home holds %v, %v", left, err)
	}
	m.writeSettings("not: [valid")
	m.env = append(m.env, "BOSUN_MCP_PROFILE=observe")
	m.run("demo").want(0, "Imported")
}

func TestVersion(t *testing.T) {
	m := bareMachine(t)
	if got := m.run("version").want(0).stdout; !regexp.MustCompile(`^bosun \d+\.\d+\.\d+\S*\n$`).MatchString(got) || m.run("--version").stdout != got {
		t.Errorf("got %q", got)
	}
}
