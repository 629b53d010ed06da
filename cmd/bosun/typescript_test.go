package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

var nodeModules = filepath.Join("testdata", "ts-client", "node_modules", "@modelcontextprotocol")

// nodeWith returns the path of Node.js, if it and that package are installed.
func nodeWith(t *testing.T, name string) string {
	node, err := exec.LookPath("node")
	if err != nil {
		contract.Skip(t, "needs Node.js")
	}
	if _, err := os.Stat(filepath.Join(nodeModules, name)); err != nil {
		contract.Skip(t, "needs: npm ci --prefix cmd/bosun/testdata/ts-client")
	}
	return node
}

func TestTypeScriptClientPlansApprovesAndApplies(t *testing.T) {
	t.Run("stdio", func(t *testing.T) {
		driveWithTypeScript(t, func([]string) []string { return []string{program(t), "mcp", "serve", "--profile", "admin"} })
	})
	t.Run("http", func(t *testing.T) {
		driveWithTypeScript(t, func(env []string) []string {
			_, url := listen(t, command(t, env, serveWords...))
			return []string{url, newToken(t, env, "typescript", "--profile", "admin")}
		})
	})
}

func driveWithTypeScript(t *testing.T, target func(env []string) []string) {
	node := nodeWith(t, "sdk")
	stack, _ := simulate(t, sim.Options{})
	env := append(stack.Env(), "BOSUN_HOME="+t.TempDir())
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), node, append([]string{filepath.Join("testdata", "ts-client", "client.js")}, target(env)...)...)
	cmd.Env, cmd.Stderr = env, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, stderr.String())
	}
	bosuntest.Screen(t, "the client's report", string(stdout)+stderr.String())
	report := parse(t, stdout)

	if n := strings.Count(report.Str("tools"), `"arr_`); n != 14 {
		t.Errorf("listed %d arr tools: %s", n, report.Str("tools"))
	}
	if questions := report.List("questions"); len(questions) != 2 || !strings.Contains(questions[1].String(), "Nosferatu") {
		t.Errorf("the person was asked %s", report.Str("questions"))
	}
	if !strings.Contains(report.Str("declined"), "approval_declined") || !strings.Contains(report.Str("progress"), "indexers") {
		t.Errorf("declined: %s\nprogress: %s", report.Str("declined"), report.Str("progress"))
	}
	for path, want := range map[string]string{"afterPlan": "1", "afterNo": "1", "applied.mutation.receipt.state": "succeeded", "afterYes": "0"} {
		if got := report.Str(path); got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
	if writes := stack.Radarr.Writes(); len(writes) != 1 || writes[0].Method != http.MethodDelete {
		t.Errorf("Radarr got %+v, want one deletion", writes)
	}
}
