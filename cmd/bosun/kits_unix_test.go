//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"bosun/internal/cli/kit"
	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

// standIns read their arguments as the real programs do, and then start the server that they were given.
var standIns = map[string]string{
	"codex":  addsServer,
	"claude": addsServer,
	"hermes": `[ "$1 $2 $3 $4" = "mcp add bosun --command" ] || exit 9
		program=$5; shift 5
		[ "$1" != --env ] || { export "$2"; shift 2; }
		[ "$1" = --args ] && shift && exec "$program" "$@"`,
	"tunnel-client": `case $1 in
		init) [ "$8" = --mcp-command ] && printf 'exec %s' "$9" >"$HOME/tunnel" ;;
		run) . "$HOME/tunnel" ;;
		esac`,
	"openclaw": `exit 0`,
	"docker":   `[ "$1 $2 $3 $4" = "exec -i media-bosun bosun" ] && shift 4 && BOSUN_HOME=$CONTAINER_HOME exec "$INSTALLED" "$@"`,
	"npx":      `[ "$1 $2" = "-y bosun-mcp" ] && shift 2 && exec "$INSTALLED" "$@"`,
}

const addsServer = `[ "$1 $2 $3" = "mcp add bosun" ] || exit 9
	shift 3
	[ "$1" != --env ] || { export "$2"; shift 2; }
	[ "$1" = -- ] && shift && exec "$@"`

// desk is a computer with bosun and its home at awkward paths.
type desk struct {
	program, home, bin string
	// hostEnv is all that a desktop host passes on.
	hostEnv []string
}

func newDesk(t *testing.T) desk {
	root := filepath.Join(t.TempDir(), `the owner's "media" $tools & more`)
	d := desk{program: filepath.Join(root, "bo sun"), home: filepath.Join(root, "home #1?"), bin: t.TempDir()}
	_, env := simulate(t, sim.Options{})
	value := func(name string) string {
		return env[slices.IndexFunc(env, func(line string) bool { return strings.HasPrefix(line, name) })][len(name):]
	}
	settings := fmt.Sprintf("instances:\n  radarr:\n    url: %s\n    api_key: %s\n", value("RADARR_URL="), value("RADARR_API_KEY="))
	err := errors.Join(os.MkdirAll(d.home, 0o700), os.Link(program(t), d.program), os.WriteFile(filepath.Join(d.home, "config.yaml"), []byte(settings), 0o600))
	for name, script := range standIns {
		err = errors.Join(err, os.WriteFile(filepath.Join(d.bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", d.bin+":"+os.Getenv("PATH"))
	d.hostEnv = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "INSTALLED=" + d.program, "CONTAINER_HOME=" + d.home}
	return d
}

func (d desk) command(extraEnv []string, name string, words ...string) *exec.Cmd {
	cmd := exec.Command(name, words...)
	cmd.Env = slices.Concat(d.hostEnv, extraEnv)
	return cmd
}

func (d desk) kit(t *testing.T, env []string, words ...string) (made kit.Kit) {
	printed := output(t, d.command(append(env, "BOSUN_HOME="+d.home), d.program, append([]string{"mcp", "config", "--json"}, words...)...))
	bosuntest.Screen(t, "the kit", string(printed))
	if err := json.Unmarshal(printed, &made); err != nil {
		t.Fatal(err)
	}
	return made
}

// configured reads the server out of a step's JSON, YAML or TOML.
func configured(t *testing.T, step kit.Step) bosuntest.Value {
	text := step.Copy()
	if table, isTOML := strings.CutPrefix(text, "[mcp_servers.bosun]\n"); isTOML {
		text = "mcp_servers: {bosun: {" + strings.NewReplacer(" = ", ": ", "\n", ", ").Replace(table) + "}}"
	}
	var file bosuntest.Value
	if err := yaml.Unmarshal([]byte(text), &file.Raw); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	for _, path := range []string{"mcpServers", "servers", "mcp.servers", "mcp_servers"} {
		if entry := file.Get(path + ".bosun"); entry.Raw != nil {
			return entry
		}
	}
	t.Fatalf("no server in %s", text)
	return file
}

// launches returns a command for each way in which the kit starts bosun.
func (d desk) launches(t *testing.T, made kit.Kit) (all []*exec.Cmd) {
	var script []string
	for _, step := range made.Steps {
		// These two clients are configured by a file, and their commands only check it.
		if step.Shell != "" && made.Client != "openclaw" && made.Client != "gemini" {
			script = append(script, step.Shell)
		} else if step.Config != nil {
			entry := configured(t, step)
			var words []string
			for _, word := range entry.List("args") {
				words = append(words, word.String())
			}
			all = append(all, d.command([]string{"BOSUN_HOME=" + entry.Str("env.BOSUN_HOME")}, entry.Str("command"), words...))
		}
	}
	if script != nil {
		all = append(all, d.command(nil, "sh", "-ec", strings.Join(script, "\n")))
	}
	if all == nil {
		t.Fatal("the kit starts nothing")
	}
	return all
}

func TestEveryLocalKitStartsTheStatedCatalog(t *testing.T) {
	d := newDesk(t)
	forms := []struct {
		name       string
		env, flags []string
		program    string
		tools      string
	}{
		{"native", nil, []string{"--profile", "observe", "--groups", "releases,stack"}, d.program, "arr_release_search"},
		{"docker", nil, []string{"--container", "media-bosun", "--groups", "releases,stack"}, "docker", "arr_release_search arr_release_grab"},
		{"npx", []string{"BOSUN_NPM_PACKAGE=bosun-mcp"}, []string{"--profile", "admin", "--groups", "connections,releases,stack"}, "npx", "arr_release_search arr_release_grab connections_manage"},
	}
	for _, client := range slices.DeleteFunc(kit.Clients(), func(name string) bool { return name == "openwebui" }) {
		for _, form := range forms {
			t.Run(client+" "+form.name, func(t *testing.T) {
				made := d.kit(t, form.env, append([]string{client}, form.flags...)...)
				if made.Command != form.program {
					t.Errorf("the command is %s", made.Command)
				}
				for _, cmd := range d.launches(t, made) {
					h := overStdio(t, cmd, bosuntest.OldEra)
					var tools []string
					for _, listed := range h.Offer() {
						if !strings.HasPrefix(listed.Name, "stack_") {
							tools = append(tools, listed.Name)
						}
					}
					status := h.Call("stack_status", nil)
					got := fmt.Sprint(tools, " ", status.Str("caller"), " ", status.Str("profile"), " ", status.Str("approvals"))
					if want := fmt.Sprintf("[%s] %s %s %s", form.tools, client, made.Profile, made.Approvals); got != want {
						t.Errorf("%v gave\n%s, want\n%s", cmd.Args, got, want)
					}
				}
			})
		}
	}
}

func TestARemoteKitConnects(t *testing.T) {
	d := newDesk(t)
	steps := d.kit(t, nil, "lmstudio", "--profile", "observe").RemoteSteps
	_, url := listen(t, d.command(nil, "sh", "-c", "exec env "+steps[0].Shell+" --listen 127.0.0.1:0"))
	token := parse(t, output(t, d.command(nil, "sh", "-c", steps[1].Shell+" --json"))).Str("token")
	entry := configured(t, d.kit(t, nil, "lmstudio", "--url", url).RemoteSteps[2])
	wantText(t, entry.Str("headers.Authorization"), "Bearer TOKEN")
	status := bosuntest.Connect(t, bosuntest.OverHTTP(entry.Str("url"), token), bosuntest.NewEra, nil).Call("stack_status", nil)
	wantText(t, status.Text, "caller=lmstudio", "profile=observe", "approvals=queue", "radarr")
}
