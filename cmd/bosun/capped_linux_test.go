package main

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"
)

// memoryCap is what the kernel lets bosun have in the tests of its limits, in MiB. Past it bosun would die.
const memoryCap = 256

// capped is a command of bosun's under the cap.
func capped(t testing.TB, env []string, words ...string) *exec.Cmd {
	return cappedAt(t, memoryCap, env, words...)
}

func cappedAt(t testing.TB, mebibytes int, env []string, words ...string) *exec.Cmd {
	script := fmt.Sprintf(`ulimit -d %d && exec "$0" "$@"`, mebibytes<<10)
	cmd := exec.Command("/bin/sh", append([]string{"-c", script, program(t)}, words...)...)
	cmd.Env = env
	return cmd
}

// startCapped starts a capped bosun on stdio, which must still answer when the test ends, and then end cleanly.
func startCapped(t testing.TB, env []string) *server {
	return startCappedAt(t, memoryCap, env)
}

func startCappedAt(t testing.TB, mebibytes int, env []string) *server {
	s := greet(t, cappedAt(t, mebibytes, env, "mcp", "serve"))
	t.Cleanup(func() {
		if t.Failed() {
			_ = s.Process.Kill()
			_ = s.Wait()
			return
		}
		wantText(t, string(s.ask(`{"jsonrpc":"2.0","id":"last","method":"ping"}`)), `"id":"last","result"`)
		t.Logf("peak memory: %.0f MB", s.peakMB())
		s.stop()
	})
	return s
}

// endless is start and then piece, over and over. A # in piece stands for a number that rises.
type endless struct {
	pending bytes.Buffer
	piece   string
	count   int
}

func newEndless(start, piece string) io.Reader {
	if !strings.Contains(piece, "#") {
		piece = strings.Repeat(piece, 1+(64<<10)/len(piece))
	}
	return io.MultiReader(strings.NewReader(start), &endless{piece: piece})
}

func (e *endless) Read(p []byte) (int, error) {
	for e.pending.Len() < len(p) {
		e.count++
		e.pending.WriteString(strings.ReplaceAll(e.piece, "#", fmt.Sprint(e.count)))
	}
	return e.pending.Read(p)
}
