package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

func homeOf(env []string) string { return strings.TrimPrefix(env[len(env)-1], "BOSUN_HOME=") }

// terminalOf is the owner's terminal, which has none of a host's variables.
func terminalOf(env []string) []string { return env[len(env)-1:] }

func TestStartUpLeavesTheHomeAlone(t *testing.T) {
	_, env := simulate(t, sim.Options{})
	h := overStdio(t, command(t, env, "mcp", "serve", "--profile", "admin"), bosuntest.OldEra)
	h.Offer()
	if files, err := os.ReadDir(homeOf(env)); err != nil || len(files) != 0 {
		t.Errorf("the home holds %v (%v)", files, err)
	}
	h.Call("stack_status", nil)
	if _, err := os.Stat(filepath.Join(homeOf(env), "bosun.db")); err != nil {
		t.Errorf("a call made no database: %v", err)
	}
}

func TestProcessesShareANewHome(t *testing.T) {
	const processes, calls = 8, 25
	env := []string{"BOSUN_HOME=" + filepath.Join(t.TempDir(), "new")}
	var running sync.WaitGroup
	for range processes {
		cmd := command(t, env, "call")
		cmd.Stdin = strings.NewReader(strings.Repeat("services_query\n", calls))
		running.Go(func() {
			if said, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, said)
			}
		})
	}
	running.Wait()
	if logged := len(rows(t, env, "activity", "--limit", "1000", "--status", "success")); logged != processes*calls {
		t.Errorf("%d calls were logged, want %d", logged, processes*calls)
	}
}

func TestAYesFromTheTerminalOutlivesRestartsAndRunsOnce(t *testing.T) {
	stack, env := simulate(t, sim.Options{})
	// Radarr acts on nothing, so each racer finds the same facts and only the queue can stop it.
	var mu sync.Mutex
	deletions := 0
	stack.Radarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != http.MethodDelete {
			next.ServeHTTP(w, r)
			return
		}
		mu.Lock()
		defer mu.Unlock()
		deletions++
	})
	host := func(era string) *bosuntest.Host {
		return overStdio(t, command(t, env, "mcp", "serve", "--client", "claude", "--approvals", "queue"), era)
	}
	for _, era := range eras {
		h := host(era)
		wantText(t, h.Try("arr_library_change", bosuntest.Deletion(h, "nosferatu")).Text, "approval_pending")
		_ = h.Close()
	}
	waiting := rows(t, terminalOf(env), "approvals", "list")
	if len(waiting) != 1 {
		t.Fatalf("two processes' requests should share one entry: %v", waiting)
	}
	wantText(t, string(output(t, command(t, terminalOf(env), "approvals", "approve", waiting[0].Str("id")))), "Nosferatu", "Approved")

	var racers sync.WaitGroup
	begin := make(chan struct{})
	for range 6 {
		h := host(bosuntest.NewEra)
		deletion := bosuntest.Deletion(h, "nosferatu")
		racers.Go(func() {
			<-begin
			h.Try("arr_library_change", deletion)
		})
	}
	close(begin)
	racers.Wait()
	mu.Lock()
	defer mu.Unlock()
	if deletions != 1 {
		t.Errorf("one yes gave %d deletions", deletions)
	}
}

func TestAKillInFlightShowsAsUnknown(t *testing.T) {
	stack, env := simulate(t, sim.Options{})
	arrived := make(chan struct{})
	stack.Radarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodDelete {
			close(arrived)
			<-t.Context().Done()
		}
		next.ServeHTTP(w, r)
	})
	cmd := command(t, env, "mcp", "serve", "--profile", "unrestricted")
	h := overStdio(t, cmd, bosuntest.OldEra)
	deletion, ended := bosuntest.Deletion(h, "sintel"), make(chan bosuntest.Result)
	go func() { ended <- h.Try("arr_library_change", deletion) }()
	<-arrived
	wantText(t, rows(t, terminalOf(env), "activity")[0].String(), `"status":"started"`, "Sintel")
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	<-ended
	_ = h.Close() // It waits for the process to be gone.
	wantText(t, fmt.Sprint(rows(t, terminalOf(env), "activity", "--status", "outcome_unknown")), "delete_media", "Sintel", "Check the app")
}

func TestChangedSettingsReachConnectedHosts(t *testing.T) {
	_, env := simulate(t, sim.Options{})
	_, url := listen(t, command(t, env, serveWords...))
	token := newToken(t, env, "tablet")
	told := make(chan struct{}, 64)
	var hosts []*bosuntest.Host
	connect := func(transport mcp.Transport, era string) {
		var once sync.Once
		hosts = append(hosts, bosuntest.Connect(t, transport, era, &mcp.ClientOptions{
			ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { once.Do(func() { told <- struct{}{} }) },
		}))
		bosuntest.Film(hosts[len(hosts)-1], "nosferatu")
	}
	connect(&mcp.CommandTransport{Command: command(t, env, "mcp", "serve")}, bosuntest.OldEra)
	connect(&mcp.CommandTransport{Command: command(t, env, "mcp", "serve")}, bosuntest.NewEra)
	connect(bosuntest.OverHTTP(url, token), bosuntest.NewEra)
	connect(bosuntest.OverHTTP(url, token), bosuntest.OldEra)

	off := "instances: {sonarr: {enabled: false}, radarr: {enabled: false}, prowlarr: {enabled: false}}"
	if err := os.WriteFile(filepath.Join(homeOf(env), "config.yaml"), []byte(off), 0o600); err != nil {
		t.Fatal(err)
	}
	for range hosts {
		<-told
	}
	for _, h := range hosts {
		wantText(t, h.Call("stack_status", nil).Text, "configured=false")
		if result := h.Try("arr_capabilities", nil); !result.Failed {
			t.Errorf("a disabled app still answers: %s", result.Text)
		}
	}
}
