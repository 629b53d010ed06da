//go:build packages

package packaging_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// quietNpm keeps npm to the registry that a test gives it, if any.
var quietNpm = []string{"npm_config_audit=false", "npm_config_fund=false", "npm_config_update_notifier=false"}

// installTarballs installs as the manual says, and returns the command and the binary's package.
func installTarballs(t *testing.T) (launcher, holder string) {
	t.Helper()
	need(t, "npm")
	tarballs, err := filepath.Glob(filepath.Join(pack(t), "npm", "bosun-mcp-*.tgz"))
	must(t, err)
	prefix := t.TempDir()
	output(t, command(prefix, append(household(t), quietNpm...), "npm", append([]string{"install", "--global", "--offline", "--prefix", prefix}, tarballs...)...))
	holders, _ := filepath.Glob(filepath.Join(prefix, "lib", "node_modules", "bosun-mcp-*"))
	if len(holders) != 1 {
		t.Fatalf("npm installed %v", holders)
	}
	return filepath.Join(prefix, "bin", "bosun"), holders[0]
}

func TestTheNpmTarballs(t *testing.T) {
	launcher, holder := installTarballs(t)
	env := append(append(household(t), quietNpm...), "npm_config_offline=true")
	ownManifest := filepath.Join(filepath.Dir(holder), "bosun-mcp", "package.json")

	t.Run("serve", func(t *testing.T) { wantServer(t, household(t), launcher, "mcp", "serve") })

	t.Run("run no script and lead to no registry", func(t *testing.T) {
		for _, path := range []string{ownManifest, filepath.Join(holder, "package.json")} {
			if m := parse(t, read(t, path)); m.Get("scripts").Raw != nil || m.Get("optionalDependencies").Raw != nil || m.Str("private") != "true" {
				t.Errorf("%s is %s", path, m)
			}
		}
		kit := parse(t, output(t, command(t.TempDir(), env, launcher, "mcp", "config", "generic", "--json")))
		if kit.Str("command") != "npx" || !filepath.IsAbs(kit.Str("args.1")) {
			t.Fatalf("the kit starts %s %s", kit.Str("command"), kit.Str("args"))
		}
		wantServer(t, env, "npx", words(kit.List("args"))...)
	})

	t.Run("pass on a signal", func(t *testing.T) {
		// bosun ends cleanly on the first two, and dies of the third.
		for signal, want := range map[syscall.Signal]string{syscall.SIGTERM: "exit status 0", syscall.SIGINT: "exit status 0", syscall.SIGHUP: "signal: hangup"} {
			cmd := command(t.TempDir(), env, launcher, "serve", "--listen", "127.0.0.1:0")
			stdout, err := cmd.StdoutPipe()
			must(t, err)
			must(t, cmd.Start())
			line, _ := bufio.NewReader(stdout).ReadString('\n')
			probe := []string{"healthz", "--listen", strings.TrimSpace(strings.TrimPrefix(line, "Listening on http://"))}
			upErr := try(command("", env, launcher, probe...))
			must(t, cmd.Process.Signal(signal))
			_ = cmd.Wait()
			must(t, upErr)
			wantText(t, cmd.ProcessState.String(), want)
			wantFailure(t, command("", env, launcher, probe...), "does not answer")
		}
	})

	t.Run("explain what is wrong", func(t *testing.T) {
		wantFailure(t, command("", env, launcher, "no such command"), `"no such command"`)
		wantFailure(t, command("", env, "node", "--eval", `Object.defineProperty(process, "arch", {value: "s390x"}); require(process.argv[1])`, launcher), "no binary for", "s390x")
		must(t, os.Chmod(filepath.Join(holder, "bosun"), 0o644))
		wantFailure(t, command("", env, launcher), "did not start (EACCES)")
		must(t, os.WriteFile(filepath.Join(holder, "package.json"), []byte(`{"version": "0.0.1"}`), 0o644))
		wantFailure(t, command("", env, launcher), "is 0.0.1", "Install both")
		must(t, os.RemoveAll(holder))
		wantFailure(t, command("", env, launcher), filepath.Base(holder), "not installed", "tarball")
	})
}

func TestNpxFetchesTheBinaryFromARegistry(t *testing.T) {
	need(t, "npx")
	const name = "@example/bosun"
	dist := pack(t, "-npm-name", name, "-registry-name", "com.example/bosun")
	env := append(append(household(t), quietNpm...), "npm_config_registry="+registry(t, filepath.Join(dist, "npm", "example-*.tgz")))

	entry := parse(t, read(t, dist, "server.json"))
	npm := entry.Get("packages.0")
	wantServer(t, env, npm.Str("runtimeHint"), append([]string{"-y", npm.Str("identifier") + "@" + npm.Str("version")}, npm.Column("packageArguments", "value")...)...)
	wantText(t, npm.Row("environmentVariables", "name", "PLEX_TOKEN").Str("isSecret"), "true")
	published := output(t, command("", env, "npm", "view", name, "mcpName"))
	if got := fmt.Sprint(entry.Str("name"), " ", entry.Str("version"), " ", published); got != "com.example/bosun "+version+" com.example/bosun\n" {
		t.Errorf("the names and version are %s", got)
	}

	kit := parse(t, output(t, command(t.TempDir(), env, "npx", "-y", name+"@"+version, "mcp", "config", "generic", "--json")))
	wantText(t, kit.Str("command")+" "+strings.Join(words(kit.List("args")), " "), "npx -y "+name+" mcp serve")

	project := t.TempDir()
	output(t, command(project, env, "npm", "install", "--prefix", project, "--omit=optional", name))
	wantFailure(t, command(project, env, filepath.Join(project, "node_modules", ".bin", "bosun")), "not installed", "--omit=optional")
}

// registry serves the tarballs as npm's registry would.
func registry(t *testing.T, pattern string) (url string) {
	t.Helper()
	tarballs, err := filepath.Glob(pattern)
	must(t, err)
	files := map[string]string{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if content, ok := files[r.URL.Path]; ok {
			fmt.Fprint(w, content)
		} else {
			http.NotFound(w, r)
		}
	}))
	url = "http://" + server.Listener.Addr().String()
	for _, tarball := range tarballs {
		manifest := parse(t, output(t, command("", nil, "tar", "-xzOf", tarball, "package/package.json"))).Raw.(map[string]any)
		path := "/" + filepath.Base(tarball)
		manifest["dist"] = map[string]any{"tarball": url + path}
		listing, err := json.Marshal(map[string]any{"name": manifest["name"], "dist-tags": map[string]any{"latest": version}, "versions": map[string]any{version: manifest}})
		must(t, err)
		files[fmt.Sprint("/", manifest["name"])], files[path] = string(listing), read(t, tarball)
	}
	server.Start()
	t.Cleanup(server.Close)
	return url
}

// wantFailure also wants standard output left empty, since a host reads it as MCP.
func wantFailure(t *testing.T, cmd *exec.Cmd, texts ...string) {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if stdout, err := cmd.Output(); cmd.ProcessState.ExitCode() != 1 || len(stdout) > 0 {
		t.Errorf("%v ended with %v and printed %q", cmd.Args, err, stdout)
	}
	wantText(t, stderr.String(), texts...)
}

func words[T fmt.Stringer](values []T) (all []string) {
	for _, value := range values {
		all = append(all, value.String())
	}
	return all
}
