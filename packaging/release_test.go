//go:build packages

// Package packaging_test builds the last commit's packages for this platform and uses them as a person would.
package packaging_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

const version = "0.8.15"

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "bosun-packages"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m.Run()
}

// cloned is a fresh clone, tagged with the version.
var cloned = sync.OnceValues(func() (string, error) {
	root, err := filepath.Abs("..")
	folder := filepath.Join(scratch, "clone")
	return folder, errors.Join(err,
		try(command(scratch, nil, "git", "clone", "--quiet", "--no-tags", "file://"+root, folder)),
		try(command(folder, nil, "git", "tag", "v"+version)),
	)
})

// released runs GoReleaser in the clone. Only its paid edition can archive a single target, hence the edit.
var released = sync.OnceValue(func() error {
	folder, err := cloned()
	if err != nil {
		return err
	}
	settings, err := os.ReadFile(filepath.Join(folder, ".goreleaser.yaml"))
	if err != nil {
		return err
	}
	cmd := command(folder, nil, "goreleaser", "release", "--clean", "--config", "-")
	cmd.Stdin = strings.NewReader(regexp.MustCompile(`targets: \[.*\]`).ReplaceAllString(string(settings), "targets: ["+runtime.GOOS+"_"+runtime.GOARCH+"]"))
	return try(cmd)
})

// pack runs the builder on the release, and returns the folder of both.
func pack(t *testing.T, flags ...string) (dist string) {
	t.Helper()
	need(t, "goreleaser")
	if err := released(); err != nil {
		t.Fatal(err)
	}
	folder, _ := cloned()
	output(t, command(folder, nil, "go", append([]string{"run", "./cmd/pack"}, flags...)...))
	return filepath.Join(folder, "dist")
}

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		contract.Skip(t, "needs "+program)
	}
}

// command inherits the environment if env is nil.
func command(folder string, env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = folder, env
	return cmd
}

func try(cmd *exec.Cmd) error {
	if text, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%v: %w\n%s", cmd.Args, err, text)
	}
	return nil
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd.Args, err, stdout, stderr.String())
	}
	return string(stdout)
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

func parse(t *testing.T, text string) (v bosuntest.Value) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &v.Raw))
	return v
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, got string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(got, word) {
			t.Errorf("%q is missing from:\n%.2000s", word, got)
		}
	}
}

// household is the environment of a new user with a simulated stack.
func household(t *testing.T) []string {
	t.Helper()
	stack, err := sim.Start(sim.Options{})
	must(t, err)
	t.Cleanup(stack.Close)
	return append(stack.Env(), "HOME="+t.TempDir(), "PATH="+os.Getenv("PATH"))
}

// wantServer starts the command in an empty folder, then reads from an app and from the database.
func wantServer(t *testing.T, env []string, program string, args ...string) *bosuntest.Host {
	t.Helper()
	cmd := command(t.TempDir(), env, program, args...)
	cmd.Stderr = t.Output()
	host := bosuntest.Connect(t, &mcp.CommandTransport{Command: cmd}, bosuntest.OldEra, nil)
	if got := host.InitializeResult().ServerInfo.Version; got != version {
		t.Errorf("the version is %s, want %s", got, version)
	}
	unmonitoring := bosuntest.Unmonitoring(host, "nosferatu")
	wantText(t, host.Call("arr_library_change", unmonitoring).String(), "succeeded")
	wantText(t, host.Call("stack_activity", nil).String(), "arr_library_change")
	return host
}

func TestTheArchiveServes(t *testing.T) {
	name, folder := fmt.Sprintf("bosun_%s_%s_%s.tar.gz", version, runtime.GOOS, runtime.GOARCH), t.TempDir()
	dist := pack(t)
	wantText(t, read(t, dist, "checksums.txt"), name)
	output(t, command(folder, nil, "tar", "-xzf", filepath.Join(dist, name)))
	program := filepath.Join(folder, "bosun")
	wantServer(t, household(t), program, "mcp", "serve")
	wantText(t, output(t, command(folder, nil, "go", "version", "-m", program)), "CGO_ENABLED=0", "-trimpath=true")
	for file, text := range map[string]string{
		"completions/bosun.bash": "complete -o default", "completions/_bosun": "#compdef bosun", "completions/bosun.fish": "complete -c bosun",
		"completions/bosun.ps1": "Register-ArgumentCompleter", "packaging/bosun.service": "ExecStart", "LICENSE": "MIT", "docs/install.md": "# Installing",
	} {
		wantText(t, read(t, folder, file), text)
	}
}

func TestGoInstallServes(t *testing.T) {
	folder, err := cloned()
	must(t, err)
	bin := t.TempDir()
	// The version comes from the tag, unless a machine's own Go settings turn that default off.
	output(t, command(folder, append(os.Environ(), "GOBIN="+bin), "go", "install", "-buildvcs=auto", "./cmd/bosun"))
	wantServer(t, household(t), filepath.Join(bin, "bosun"))
}
