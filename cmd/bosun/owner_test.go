package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

var eras = []string{bosuntest.OldEra, bosuntest.NewEra}

func command(t testing.TB, env []string, words ...string) *exec.Cmd {
	cmd := exec.Command(program(t), words...)
	cmd.Env = env
	return cmd
}

// output runs a command that must succeed.
func output(t testing.TB, cmd *exec.Cmd) []byte {
	t.Helper()
	stdout, err := cmd.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		t.Fatalf("%v: %v\n%s%s", cmd.Args, err, stdout, exit.Stderr)
	} else if err != nil {
		t.Fatal(err)
	}
	return stdout
}

// rows runs a command of the owner's that prints a JSON array.
func rows(t testing.TB, env []string, words ...string) []bosuntest.Value {
	t.Helper()
	return bosuntest.Value{Raw: args{"rows": parse(t, output(t, command(t, env, append(words, "--json")...))).Raw}}.List("rows")
}

func newToken(t testing.TB, env []string, name string, flags ...string) string {
	t.Helper()
	return parse(t, output(t, command(t, env, append([]string{"connections", "create", name, "--json"}, flags...)...))).Str("token")
}

func overStdio(t testing.TB, cmd *exec.Cmd, era string) *bosuntest.Host {
	t.Helper()
	return bosuntest.Connect(t, &mcp.CommandTransport{Command: cmd}, era, nil)
}

var serveWords = []string{"serve", "--remote", "--listen", "127.0.0.1:0"}

// listen starts a `bosun serve`, which must end cleanly when the test does, and returns its endpoint.
func listen(t testing.TB, cmd *exec.Cmd) (s *server, url string) {
	t.Helper()
	s = &server{Cmd: cmd, t: t}
	s.Stderr = &s.stderr
	stdout, err := s.StdoutPipe()
	if err = errors.Join(err, s.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = s.Process.Signal(os.Interrupt)
		s.wait()
	})
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	url, listening := strings.CutPrefix(strings.TrimSpace(line), "Listening on ")
	if !listening {
		t.Fatalf("bosun said %q", line)
	}
	return s, url + "/mcp"
}

func wantText(t testing.TB, got string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(got, word) {
			t.Errorf("%q is missing from:\n%s", word, got)
		}
	}
}
