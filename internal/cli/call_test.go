package cli_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

func TestCallPrintsTextOrJSON(t *testing.T) {
	m, query := machineWithApps(t), `{"view":"movies","query":"nosferatu"}`
	if text := m.run("call", "arr_library_query", query).want(0, "Nosferatu").stdout; json.Valid([]byte(text)) {
		t.Errorf("without --json: %s", text)
	}
	if text := m.run("call", "arr_library_query", query, "--json").want(0, `"title":"Nosferatu"`).stdout; !json.Valid([]byte(text)) {
		t.Errorf("with --json: %s", text)
	}
	m.run("call", "arr_capabilities").want(0, "available")
}

func TestCallFailsAndSaysWhy(t *testing.T) {
	m := machineWithApps(t)
	m.run("call", "arr_library_query", `{"view":"films"}`).want(1, "view", "movies")
	m.run("call", "arr_library_query", `{view: movies}`).want(1, "JSON object")
	m.run("call", "arr_library").want(1, "no tool named", "bosun tools")
	m.run("call", "--profile", "observe", "arr_library_change").want(1, "observe", "--profile")
	m.run("call", "--groups", "arr", "arr_release_search").want(1, "releases", "--groups")
	bareMachine(t).run("call", "arr_capabilities").want(1, "sonarr", "--demo")
}

func TestEachLineGetsOneAnswerAndAFailureSetsTheStatus(t *testing.T) {
	m := machineWithApps(t)
	m.pipe("# a comment\n\narr_capabilities\r\n", "call").want(0, "available")
	r := m.pipe("nothing {}\narr_library_query {\narr_library_query\t{\"view\": \"series\"}", "call", "--json").want(1)
	lines := strings.Split(strings.TrimSpace(r.stdout), "\n")
	for i, status := range []string{"error", "error", "ok"} {
		var result struct{ Status string }
		if len(lines) != 3 || json.Unmarshal([]byte(lines[i]), &result) != nil || result.Status != status {
			t.Fatalf("want line %d of 3 to have status %s:\n%s", i+1, status, r.stdout)
		}
	}
}

func TestOnlyAYesAtATerminalApproves(t *testing.T) {
	for _, c := range []struct {
		name, answer, code string
		terminal           bool
		writes             int
	}{
		{"yes", "Y", "", true, 1},
		{"no", "n", "approval_declined", true, 0},
		{"enter", "", "approval_declined", true, 0},
		{"other", "yes please, not", "approval_declined", true, 0},
		{"piped", "y", "approval_unavailable", false, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := machineWithApps(t)
			m.terminal = c.terminal
			d := m.converse()
			result := d.say("arr_library_change {\"mode\":\"apply\",\"plan\":%q}\n%s", d.planDeletion(), c.answer)
			if status := d.end(); (status == 0) != (c.code == "") || !strings.Contains(result.String(), c.code) {
				t.Errorf("exit status %d: %s", status, result)
			}
			if got := len(m.sim.Radarr.Writes()); got != c.writes {
				t.Errorf("Radarr got %d writes, want %d", got, c.writes)
			}
			if shown := d.stderr.String(); regexp.MustCompile(`(?s)Nosferatu.*\nApprove\?`).MatchString(shown) != c.terminal {
				t.Errorf("the person saw:\n%s", shown)
			}
		})
	}
}

func TestInterruptEndsAWaitForInput(t *testing.T) {
	d := machineWithApps(t).converse()
	d.say("arr_capabilities")
	d.interrupt()
	if status := <-d.status; status != 1 {
		t.Errorf("exit status %d", status)
	}
}
