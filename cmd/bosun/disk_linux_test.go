package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

// onOwnDisk runs bosun with a copy of its home on a small disk that only it can see, after a shell
// command has spoiled that. Permissions would not stop root, but a real file system does.
func onOwnDisk(t *testing.T, env []string, spoil string, words ...string) (cmd *exec.Cmd, home string) {
	home = t.TempDir()
	if exec.Command("unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "tmpfs", home).Run() != nil {
		contract.Skip(t, "needs unshare and user namespaces")
	}
	script := `mount -t tmpfs -o size=1m tmpfs "$BOSUN_HOME"; cp -R "$ORIGINAL/." "$BOSUN_HOME"; ` + spoil + `; exec "$@"`
	cmd = exec.Command("unshare", append([]string{"--map-root-user", "--mount", "sh", "-ec", script, "sh", program(t)}, words...)...)
	cmd.Env = append(slices.Clip(env), "ORIGINAL="+homeOf(env), "BOSUN_HOME="+home, "PATH="+os.Getenv("PATH"))
	return cmd, home
}

var spoils = map[string]string{
	"full":      `cat /dev/zero >"$BOSUN_HOME/filler" 2>/dev/null || true`,
	"read-only": `mount -o remount,bind,ro "$BOSUN_HOME"`,
}

func wantReadsOnly(t *testing.T, stack *sim.Stack, h *bosuntest.Host) {
	t.Helper()
	wantText(t, h.Try("arr_library_change", bosuntest.Unmonitoring(h, "nosferatu")).Text, "could not be recorded, so it was not sent", "disk is not full")
	wantText(t, h.Call("stack_status", nil).Text, "Changes are refused")
	if writes := stack.Radarr.Writes(); len(writes) != 0 {
		t.Errorf("Radarr got %v", writes)
	}
}

func TestABadDiskRefusesChangesAndLeavesReads(t *testing.T) {
	for name, spoil := range spoils {
		t.Run(name+" before any database", func(t *testing.T) {
			stack, env := simulate(t, sim.Options{})
			cmd, _ := onOwnDisk(t, env, spoil, "mcp", "serve")
			wantReadsOnly(t, stack, overStdio(t, cmd, bosuntest.OldEra))
		})
		t.Run(name+" over HTTP", func(t *testing.T) {
			stack, env := simulate(t, sim.Options{})
			token, revoked := newToken(t, env, "tablet", "--profile", "admin"), newToken(t, env, "lost")
			output(t, command(t, env, "connections", "revoke", "lost"))
			cmd, _ := onOwnDisk(t, env, spoil, serveWords...)
			_, url := listen(t, cmd)
			h := bosuntest.Connect(t, bosuntest.OverHTTP(url, token), bosuntest.NewEra, nil)
			wantReadsOnly(t, stack, h)
			wantText(t, h.Call("stack_activity", nil).Text, "Revoke the connection")
			answer, err := bosuntest.OverHTTP(url, revoked).HTTPClient.Post(url, "application/json", strings.NewReader(listTools))
			if err != nil {
				t.Fatal(err)
			}
			defer answer.Body.Close()
			wantText(t, answer.Status, "401")
		})
	}
}

func TestADiskThatFillsAndIsEmptiedNeedsNoRestart(t *testing.T) {
	stack, env := simulate(t, sim.Options{})
	const settings = "# Mine.\ntimezone: UTC\n"
	if err := os.WriteFile(filepath.Join(homeOf(env), "config.yaml"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd, home := onOwnDisk(t, env, "true", "mcp", "serve", "--profile", "admin")
	h := overStdio(t, cmd, bosuntest.NewEra)
	h.Call("stack_status", nil)
	home = fmt.Sprintf("/proc/%d/root%s", cmd.Process.Pid, home)
	filler := filepath.Join(home, "filler")
	if os.WriteFile(filler, make([]byte, 2<<20), 0o600) == nil {
		t.Fatal("the disk did not fill")
	}
	wantReadsOnly(t, stack, h)
	wantText(t, h.Try("services_change", args{"intent": "disable", "instance": "radarr", "mode": "apply"}).Text, "could not be recorded")
	if text, _ := os.ReadFile(filepath.Join(home, "config.yaml")); string(text) != settings {
		t.Errorf("config.yaml is now %q", text)
	}
	if err := os.Remove(filler); err != nil {
		t.Fatal(err)
	}
	h.Call("arr_library_change", bosuntest.Unmonitoring(h, "nosferatu"))
	if status := h.Call("stack_status", nil).Text; len(stack.Radarr.Writes()) != 1 || strings.Contains(status, "refused") {
		t.Errorf("Radarr got %v, and the status is %s", stack.Radarr.Writes(), status)
	}
}
