package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

func pipe(t *testing.T, env []string, lines ...string) (stdout []byte) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program(t))
	cmd.Env, cmd.Stdin = env, strings.NewReader(strings.Join(lines, "\n"))
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	bosuntest.Screen(t, "stdout", string(stdout))
	return stdout
}

func TestSaysNothingUntilSpokenTo(t *testing.T) {
	_, withApps := simulate(t, sim.Options{})
	for _, env := range [][]string{withApps, {"BOSUN_HOME=" + t.TempDir()}} {
		if stdout := pipe(t, env); len(stdout) > 0 {
			t.Errorf("wrote %s", stdout)
		}
	}
}

func TestPlainPipeGetsEveryAnswer(t *testing.T) {
	_, env := simulate(t, sim.Options{})
	lines, want := []string{handshake + " ", "not JSON"}, map[string]string{"0": "", "": "-32700"}
	for id := 1; id <= 20; id++ {
		lines = append(lines, strings.Replace(toolCall("arr_library_query", `{"view":"movies"}`), `"id":1`, fmt.Sprint(`"id":`, id), 1))
		want[fmt.Sprint(id)] = "ok"
	}
	got := map[string]string{}
	for line := range bytes.Lines(pipe(t, env, lines...)) {
		answer := parse(t, line)
		got[answer.Str("id")] += answer.Str("error.code") + answer.Str("result.structuredContent.status")
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLosingTheHostMidWriteEndsCleanly(t *testing.T) {
	for name, lose := range map[string]func(*server) error{
		"closed pipe": func(s *server) error {
			defer s.tell(`{"jsonrpc":"2.0","id":2,"method":"ping"}`)
			return s.stdout.Close()
		},
		"terminated": func(s *server) error { return s.Process.Signal(syscall.SIGTERM) },
	} {
		if name == "terminated" && runtime.GOOS == "windows" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			stack, env := simulate(t, sim.Options{})
			s := start(t, env, "mcp", "serve")
			movie := outcome(t, s.ask(toolCall("arr_library_query", `{"view":"movies"}`))).Str("data.items.0.reference")
			arrived := make(chan bool)
			released, release := context.WithCancel(t.Context())
			defer release()
			stack.Radarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if r.Method == http.MethodPut {
					close(arrived)
					<-released.Done()
				}
				next.ServeHTTP(w, r)
			})
			s.tell(toolCall("arr_library_change", `{"intent":"set_monitoring","mode":"apply","items":[%q],"monitored":false}`, movie))
			<-arrived
			if err := lose(s); err != nil {
				t.Fatal(err)
			}
			release()
			s.wait()
			logged := exec.Command(program(t), "activity", "--changes", "--json")
			logged.Env = env
			if rows, err := logged.Output(); err != nil || parse(t, rows).Str("0.status") != "success" {
				t.Errorf("the change's end was not recorded (%v):\n%s", err, rows)
			}
		})
	}
}
