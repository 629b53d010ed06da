package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

// These tests and benchmarks run the built program, with the simulator in the test's process.

var buildFolder string

func TestMain(m *testing.M) {
	var err error
	if buildFolder, err = os.MkdirTemp("", "bosun-test"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(buildFolder) }()
	m.Run()
}

var build = sync.OnceValues(func() (string, error) {
	program := filepath.Join(buildFolder, "bosun.exe") // Windows needs the ending, and no other system minds it.
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, ".").CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return program, nil
})

func program(t testing.TB) string {
	t.Helper()
	program, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// simulate returns a stack, and the environment of an mcp-arr user who runs it.
func simulate(t testing.TB, options sim.Options) (*sim.Stack, []string) {
	t.Helper()
	stack, err := sim.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stack.Close)
	env := slices.DeleteFunc(stack.Env(), func(line string) bool {
		app, _, _ := strings.Cut(line, "_")
		return !slices.Contains([]string{"SONARR", "RADARR", "PROWLARR"}, app)
	})
	return stack, append(env, "BOSUN_HOME="+t.TempDir())
}

const handshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

// server is a running bosun, spoken to a line at a time.
type server struct {
	*exec.Cmd
	t      testing.TB
	in     io.WriteCloser
	stdout io.ReadCloser
	lines  *bufio.Reader
	stderr strings.Builder
}

// start runs bosun and greets it.
func start(t testing.TB, env []string, args ...string) *server {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program(t), args...)
	cmd.Env = env
	return greet(t, cmd)
}

func greet(t testing.TB, cmd *exec.Cmd) *server {
	t.Helper()
	s := &server{Cmd: cmd, t: t}
	s.Stderr = &s.stderr
	var inErr, outErr error
	s.in, inErr = s.StdinPipe()
	s.stdout, outErr = s.StdoutPipe()
	if inErr != nil || outErr != nil {
		t.Fatal(inErr, outErr)
	}
	if err := s.Start(); err != nil {
		t.Fatal(err)
	}
	s.lines = bufio.NewReaderSize(s.stdout, 1<<16)
	s.ask(handshake)
	s.tell(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return s
}

func (s *server) tell(line string) { fmt.Fprintln(s.in, line) }

func (s *server) ask(line string) []byte {
	s.t.Helper()
	s.tell(line)
	return s.answer()
}

func (s *server) answer() []byte {
	s.t.Helper()
	answer, err := s.lines.ReadBytes('\n')
	if err != nil {
		s.t.Fatalf("no answer (%v, %v):\n%.3000s", err, s.Wait(), s.stderr.String())
	}
	return answer
}

func (s *server) wait() {
	s.t.Helper()
	if err := s.Wait(); err != nil {
		s.t.Errorf("bosun ended with %v:\n%s", err, s.stderr.String())
	}
	bosuntest.Screen(s.t, "the log", s.stderr.String())
}

func (s *server) stop() {
	s.t.Helper()
	_ = s.in.Close()
	s.wait()
}

func toolCall(name, format string, values ...any) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, fmt.Sprintf(format, values...))
}

func parse(t testing.TB, text []byte) (v bosuntest.Value) {
	t.Helper()
	if err := json.Unmarshal(text, &v.Raw); err != nil {
		t.Fatalf("%v in %.400s", err, text)
	}
	return v
}

// outcome is the first application's part of an arr_* result, which must have succeeded.
func outcome(t testing.TB, answer []byte) bosuntest.Value {
	t.Helper()
	result := parse(t, answer).Get("result.structuredContent")
	if result.Str("status") != "ok" {
		t.Fatalf("the call failed: %.800s", answer)
	}
	return result.Get("applications.0")
}
