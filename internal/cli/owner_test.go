package cli_test

import (
	"strings"
	"testing"
)

func TestConnectionsFromCreationToRevocation(t *testing.T) {
	m := bareMachine(t)
	m.run("connections", "list", "--json").want(0, "[]")
	m.run("connections", "create", "kids", "--profile", "observe", "--groups", "seerr,stack", "--seerr-user", "3").want(0, "bsn_mcp_", "shown only now")
	m.run("connections", "create", "KIDS").want(1, "exists")
	m.run("connections", "update", "kids", "--approvals", "queue", "--expires", "2999-01-01").want(0, "to (profile observe, groups seerr, stack, Seerr user 3, approval by queue, until")
	m.run("connections", "update", "kids", "--groups", "all", "--seerr-user", "0").want(0, "to (profile observe, groups all, approval by queue")
	m.run("connections", "rotate", "kids", "--json").want(0, `"token":"bsn_mcp_`)

	m.writeSettings("instances: [half typed")
	m.run("connections", "revoke", "kids").want(0, "Done", "bosun doctor")
	m.run("connections", "list").want(0, "revoked", "observe")
	m.run("approvals").want(0, "Nothing is waiting")
	log := m.run("activity", "--changes", "--since", "1h", "--caller", "terminal").want(0, "connections_manage revoke", "connections_manage rotate").stdout
	if lines := strings.Count(log, "\n"); lines != 6 {
		t.Errorf("want a heading and five changes:\n%s", log)
	}
	m.run("activity", "--until", "2020-01-01", "--json").want(0, "[]")
}

func TestApprovalsAreListedAndDenied(t *testing.T) {
	m := machineWithApps(t)
	d := m.converse("--approvals", "queue")
	defer d.end()
	plan := d.planDeletion()
	d.say(`arr_library_change {"mode":"apply","plan":%q}`, plan)
	id := strings.Fields(m.run("approvals", "list").want(0, "from terminal", "Nosferatu").stdout)[0]
	m.run("approvals", "deny", id).want(0, "Denied")
	m.run("approvals", "list", "--json").want(0, "[]")
	if answer := d.say(`arr_library_change {"mode":"apply","plan":%q}`, plan).String(); !strings.Contains(answer, "approval_declined") || len(m.sim.Radarr.Writes()) != 0 {
		t.Errorf("after a no: %s", answer)
	}
}

func TestBadInputToTheOwnersCommands(t *testing.T) {
	m := bareMachine(t)
	for line, words := range map[string]string{
		"connections create x --profile root":     "observe, manage, admin, unrestricted",
		"connections create x --groups films":     "media, household",
		"connections create x --approvals always": "prompt, queue",
		"connections update x --profile=":         "--profile is empty",
		"connections update x --groups=":          "--groups is empty",
		"connections revoke x":                    "no connection with that name",
		"approvals approve apr_1":                 "No such approval",
		"activity --status fine":                  "outcome_unknown",
		"activity --since yesterday":              "YYYY-MM-DD",
		"activity --limit 0":                      "1 or more",
		"mcp config":                              "codex, claude",
		"mcp config emacs":                        "codex, claude",
		"mcp config codex --profile root":         "observe, manage",
		"mcp config codex --groups films":         "media, household",
		"serve --listen 7744":                     "HOST:PORT",
	} {
		m.run(strings.Fields(line)...).want(1, words)
	}
}
