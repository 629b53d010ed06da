package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bosun/internal/server/mcpserver"
	"bosun/internal/sim"
)

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

// pingWith is a ping that carries a value three levels down.
func pingWith(value string) string {
	return `{"jsonrpc":"2.0","id":7,"method":"ping","params":{"_meta":{"x":` + value + `}}}`
}

func readRequest(id string) string {
	return `{"jsonrpc":"2.0","id":7,"method":"resources/read","params":{"uri":"seerr://request/` + id + `"}}`
}

func TestAnEndlessLineIsRefusedBeforeItEnds(t *testing.T) {
	s := startCapped(t, []string{"BOSUN_HOME=" + t.TempDir()})
	line := newEndless(`{"jsonrpc":"2.0","id":7,"method":"ping","params":{"x":"`, "a")
	if _, err := io.CopyN(s.in, line, 2*mcpserver.MaxLine); err != nil {
		t.Fatal(err)
	}
	wantText(t, string(s.answer()), `"id":7`, "over 4 MiB", "Send a smaller one")
	if _, err := io.CopyN(s.in, line, 2*memoryCap<<20); err != nil {
		t.Fatal(err)
	}
	s.tell("")
}

func TestAMessageOfAnyShapeIsAnswered(t *testing.T) {
	_, env := simulate(t, sim.Options{})
	s := startCapped(t, env)
	const envelope = 7 // The values of pingWith, with the list.
	for _, c := range [][]string{
		{pingWith(nested(mcpserver.MaxDepth - 3)), `"id":7,"result"`},
		{pingWith(nested(mcpserver.MaxDepth - 2)), `"id":7`, "limit of 64 levels", "flatter"},
		{pingWith(nested(2_000_000)), `"id":7`, "limit of 64 levels"},
		{pingWith("[" + strings.Repeat("{},", mcpserver.MaxValues-envelope-1) + "{}]"), `"id":7,"result"`},
		{pingWith("[" + strings.Repeat("{},", mcpserver.MaxValues-envelope) + "{}]"), `"id":7`, "limit of 10000 values", "Split it"},
		{pingWith("[" + strings.Repeat("{},", 1_300_000) + "{}]"), `"id":7`, "limit of 10000 values"},
		{toolCall("arr_library_query", `{"view":"movies","projection":%q}`, nested(2_000_000)), "invalid_input", "limit of 64 KiB", "Shorten"},
		{toolCall("arr_library_query", `{"view":"movies","projection":%q}`, nested(9000)), "invalid_input", "projection[0] is not valid"},
		{toolCall(strings.Repeat("x", 4_000_000), "{}"), "unknown tool", "x…"},
		{readRequest(strings.Repeat("1", mcpserver.MaxURI-len("seerr://request/"))), `"id":7`, "Resource not found"},
		{readRequest(strings.Repeat("1", mcpserver.MaxURI)), `"id":7`, "limit of 512 bytes"},
	} {
		answer := s.ask(c[0])
		if wantText(t, string(answer[:min(len(answer), 2000)]), c[1:]...); len(answer) > 2000 {
			t.Errorf("%.60s was answered with %d bytes", c[0], len(answer))
		}
	}
	outcome(t, s.ask(toolCall("arr_library_query", `{"view":"movies"}`)))
}

func numbered(id int, line string) string {
	return strings.Replace(line, `"id":1,`, fmt.Sprintf(`"id":%d,`, id), 1)
}

func cancellation(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

// hang makes an app answer nothing until the test ends.
func hang(t *testing.T, app *sim.App) {
	app.Intercept(func(http.ResponseWriter, *http.Request, http.Handler) { <-t.Context().Done() })
}

func TestAFloodOfCallsToAHungAppIsRefused(t *testing.T) {
	t.Parallel()
	stack, env := simulate(t, sim.Options{})
	hang(t, stack.Radarr)
	s := startCapped(t, append(env, "ARR_UPSTREAM_TIMEOUT_MS=600000"))
	const calls = 3000
	go func() {
		for id := range calls {
			s.tell(numbered(id, toolCall("arr_activity_query", `{"view":"queue"}`)))
		}
	}()
	for id := mcpserver.MaxInFlight; id < calls && !t.Failed(); id++ {
		wantText(t, string(s.answer()), fmt.Sprintf(`"id":%d,`, id), "limit of 64 requests in flight", "cancel a call")
	}
	for id := range mcpserver.MaxInFlight {
		s.tell(cancellation(id))
	}
	// A cancelled call makes room once it has stopped.
	for strings.Contains(string(s.ask(`{"jsonrpc":"2.0","id":"again","method":"ping"}`)), "in flight") {
	}
	outcome(t, s.ask(numbered(calls, toolCall("arr_library_query", `{"view":"series"}`))))
}

func TestLargeRequestsCountAsSeveral(t *testing.T) {
	t.Parallel()
	stack, env := simulate(t, sim.Options{})
	hang(t, stack.Radarr)
	s := startCapped(t, append(env, "ARR_UPSTREAM_TIMEOUT_MS=600000"))
	large := strings.Replace(readQueue, `"params":{`, `"params":{"_meta":{"x":"`+strings.Repeat("a", 3<<20)+`"},`, 1)
	s.tell(numbered(1, large))
	s.tell(numbered(2, large))
	wantText(t, string(s.ask(numbered(3, large))), `"id":3,`, "requests in flight")
	for id := range 3 {
		s.tell(cancellation(id))
	}
}

func TestEndlessInputAtTheTerminalIsRefused(t *testing.T) {
	home := t.TempDir()
	refused := func(stdin io.Reader, env []string, words ...string) {
		t.Helper()
		cmd := capped(t, append(env, "BOSUN_HOME="+home), "call")
		cmd.Stdin = stdin
		said, _ := cmd.CombinedOutput()
		if wantText(t, string(said), words...); cmd.ProcessState.ExitCode() != 1 {
			t.Errorf("it ended with %v", cmd.ProcessState)
		}
	}
	refused(newEndless("stack_status ", "a"), nil, "limit of 1 MiB", "one short line")
	refused(nil, []string{"RADARR_URL=http://127.0.0.1:1", "RADARR_API_KEY_FILE=/dev/zero"}, "RADARR_API_KEY_FILE", "limit of 1 MiB")
	merges := []byte("x-0: &a0 {read_only: true}\n")
	for level := range 7 {
		merges = fmt.Appendf(merges, "x-%d: &a%[1]d {<<: [%s]}\n", level+1, strings.Repeat(fmt.Sprintf("*a%d,", level), 100))
	}
	if err := os.WriteFile(filepath.Join(home, "config.yaml"), append(merges, "instances: {radarr: *a7}"...), 0o600); err != nil {
		t.Fatal(err)
	}
	refused(nil, nil, "config.yaml", "limit of 20000 settings", "anchors")
}
