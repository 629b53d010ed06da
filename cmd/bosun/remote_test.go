package main

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

func TestCurlCallsAToolWithNoHandshake(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		contract.Skip(t, "needs curl")
	}
	_, env := simulate(t, sim.Options{})
	_, endpoint := listen(t, command(t, env, serveWords...))
	answer := output(t, exec.Command("curl", "--silent", "--fail", "--noproxy", "*", endpoint, "--header", "Authorization: Bearer "+newToken(t, env, "script"),
		"--data", toolCall("arr_library_query", `{"view":"movies","query":"nosferatu"}`)))
	wantText(t, outcome(t, answer).Str("data.items.0.title"), "Nosferatu")
}

func TestConformanceScenarios(t *testing.T) {
	node := nodeWith(t, "conformance")
	if major, _ := strconv.Atoi(strings.TrimSpace(string(output(t, exec.Command(node, "-p", "process.versions.node.split('.')[0]"))))); major < 22 {
		contract.Skip(t, "needs Node.js 22")
	}
	suite, err := filepath.Abs(filepath.Join(nodeModules, "conformance", "dist", "index.js"))
	if err != nil {
		t.Fatal(err)
	}
	_, env := simulate(t, sim.Options{})
	_, endpoint := listen(t, command(t, env, serveWords...))
	target, _ := url.Parse(strings.TrimSuffix(endpoint, "/mcp"))
	// The suite cannot send a token. This proxy adds it, and passes Host and Origin on as they came.
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = bosuntest.Bearer{Token: newToken(t, env, "conformance"), Next: &http.Transport{}}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Otherwise a quick answer closes the request's body while the proxy still reads it, and the stream is cut.
		if err := http.NewResponseController(w).EnableFullDuplex(); err != nil {
			t.Error(err)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	for _, scenario := range []string{
		"server-initialize", "ping", "tools-list", "resources-list", "prompts-list", "logging-set-level", "server-sse-multiple-streams", "dns-rebinding-protection",
	} {
		t.Run(scenario, func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command(node, suite, "server", "--url", front.URL+"/mcp", "--scenario", scenario)
			cmd.Dir = t.TempDir()
			report := string(output(t, cmd))
			if wantText(t, report, ", 0 failed"); strings.Contains(report, "Passed: 0/") {
				t.Errorf("nothing was checked:\n%s", report)
			}
		})
	}
}
