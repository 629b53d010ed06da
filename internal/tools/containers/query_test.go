package containers_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/docker"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

type args = bosuntest.Args

const query, change = "containers_query", "containers_change"

func admin(t *testing.T, options bosuntest.Options) *bosuntest.Bosun {
	options.Profile = gate.Admin
	b := bosuntest.Start(t, options)
	b.Person = bosuntest.Yes
	return b
}

func wantText(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is not in:\n%s", word, text)
		}
	}
}

func TestOverviewShowsStateAndHidesUnlistedContainers(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Profile: gate.Observe, Sim: sim.Options{URLBase: "/apps"}})
	b.Sim.Docker.Edit("radarr", func(c *docker.Container) {
		c.State, c.Health, c.ExitCode, c.OOMKilled, c.Restarts = "exited", "unhealthy", 137, true, 3
	})
	b.Sim.Docker.Edit("seeder", func(c *docker.Container) { c.NetworkOf = "gluetun" })
	b.Sim.Docker.Edit("client", func(c *docker.Container) { c.NetworkOf = "vaultwarden" })
	result := b.Call(query, args{"view": "overview"})
	for path, want := range map[string]string{
		"sonarr state": "running", "sonarr ports": `["9000:9000/tcp"]`, "sonarr instances": `["sonarr"]`, "sonarr exitCode": "",
		"gluetun health": "healthy", "seeder networkOf": "gluetun",
		"radarr exitCode": "137", "radarr outOfMemory": "true", "radarr restarts": "3", "radarr health": "",
	} {
		name, field, _ := strings.Cut(path, " ")
		if got := result.Row("containers", "name", name).Str(field); got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
	if size := len(result.String()); strings.Contains(result.String(), "vaultwarden") || size > 10_000 {
		t.Errorf("%d bytes:\n%s", size, result.Text)
	}
	mounts := b.Call(query, args{"view": "overview", "container": "sonarr"}).Column("containers.0.mounts", "destination")
	if want := []string{"/archive", "/config", "/downloads", "/media"}; !slices.Equal(mounts, want) {
		t.Errorf("mounts are %v", mounts)
	}
}

func TestSettingsMakeContainersVisibleAndLinkThem(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{File: "instances:\n  sonarr:\n    container: tv\n  docker:\n    containers: [vaultwarden, gone]\n"})
	b.Sim.Docker.Edit("tv", func(c *docker.Container) { c.Labelled = false })
	b.Sim.Docker.Remove("radarr")
	b.Sim.Docker.Edit("stack-films-1", func(c *docker.Container) { c.Image = "registry.example:5000/media/radarr:6@sha256:abc" })
	result := b.Call(query, args{"view": "overview"})
	for name, want := range map[string]string{"tv": `["sonarr"]`, "sonarr": "", "stack-films-1": `["radarr"]`, "vaultwarden": ""} {
		if row := result.Row("containers", "name", name); row.Raw == nil || row.Str("instances") != want {
			t.Errorf("%s is %s, want instances %q", name, row, want)
		}
	}
	if got := result.Str("configuredButMissing"); got != `["gone"]` {
		t.Errorf("missing: %s", got)
	}
	if got := b.Call(query, args{"view": "overview", "container": "Radarr"}).Str("containers.0.name"); got != "stack-films-1" {
		t.Errorf("the instance's name found %q", got)
	}
}

func TestManyContainersArePaged(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	for i := range 40 {
		b.Sim.Docker.Edit(fmt.Sprintf("worker-%02d", i), func(*docker.Container) {})
	}
	var names []string
	for ask := (args{"view": "overview"}); ask["cursor"] != ""; {
		page := b.Call(query, ask)
		names, ask["cursor"] = append(names, page.Column("containers", "name")...), page.Str("continuation.cursor")
		if len(page.List("containers")) > 25 {
			t.Fatal(page.Text)
		}
	}
	if !slices.IsSorted(names) || len(slices.Compact(slices.Clone(names))) != len(names) || names[len(names)-1] != "worker-39" {
		t.Error(names)
	}
}

func TestStats(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.Docker.Edit("radarr", func(c *docker.Container) { c.State = "exited" })
	result := b.Call(query, args{"view": "stats"})
	sonarr := result.Row("containers", "name", "sonarr")
	if sonarr.Str("cpuPercent") != "5" || sonarr.Str("memoryBytes") != "200000000" || sonarr.Str("receivedBytes") != "3000000000" {
		t.Error(sonarr)
	}
	if got := result.Row("containers", "name", "radarr").String(); got != `{"name":"radarr","state":"exited"}` {
		t.Error(got)
	}
	b.Sim.Docker.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/stats") {
			http.Error(w, `{"message":"cgroup is not mounted"}`, http.StatusInternalServerError)
			return
		}
		next.ServeHTTP(w, r)
	})
	result = b.Call(query, args{"view": "stats", "container": "sonarr"})
	if result.Str("containers.0.cpuPercent") != "" || !strings.Contains(result.Str("unchecked.0.message"), "cgroup is not mounted") {
		t.Error(result.Text)
	}
}

func TestLogsAreCleanedWithAndWithoutATerminal(t *testing.T) {
	b := admin(t, bosuntest.Options{})
	framed := b.Call(query, args{"view": "logs", "container": "sonarr"})
	if got := strings.Join(framed.Column("lines", "stream"), " "); got != "stdout stdout stderr stderr stdout" {
		t.Error(got)
	}
	wantText(t, framed.Text, "starting with [redacted] from", "this session: [redacted]", "[GET] [redacted url]", "2026-06-10T11:55:00Z")
	raw := b.Call(query, args{"view": "logs", "container": "gluetun", "lines": 2})
	if got, want := raw.Column("lines", "text"), []string{"INFO [ip getter] Public IP address is [redacted]", "INFO [healthcheck] healthy!"}; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
	if recent := b.Call(query, args{"view": "logs", "container": "sonarr", "sinceMinutes": 10}); len(recent.List("lines")) != 1 {
		t.Error(recent.Text)
	}
}

func TestLogsAreBounded(t *testing.T) {
	b := admin(t, bosuntest.Options{})
	b.Sim.Docker.Edit("sonarr", func(c *docker.Container) {
		for i := range 300 {
			c.Log = append(c.Log, docker.Line{At: b.Clock.Now(), Text: fmt.Sprint("line ", i, strings.Repeat(" word", 4000))})
		}
	})
	result := b.Call(query, args{"view": "logs", "container": "sonarr"})
	lines := result.Column("lines", "text")
	if len(result.String()) > 10_000 || !strings.HasPrefix(lines[len(lines)-1], "line 299 ") || result.Str("omittedLines") != fmt.Sprint(50-len(lines)) {
		t.Errorf("%d bytes, %d lines, %s omitted", len(result.String()), len(lines), result.Str("omittedLines"))
	}
	b.Fails(query, args{"view": "logs", "container": "sonarr", "lines": 201}, "invalid_input")
}

func TestOnlyAnAdminReadsLogsOrChanges(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Fails(query, args{"view": "logs", "container": "sonarr"}, "invalid_input")
	if !b.Try(change, args{"intent": "stop", "container": "sonarr"}).NotOffered || len(b.Sim.Docker.Requests()) > 0 {
		t.Error("manage got through")
	}
	if !admin(t, bosuntest.Options{Apps: []string{"sonarr"}}).Try(query, args{"view": "overview"}).NotOffered {
		t.Error("offered with no engine")
	}
}

func TestAMissingEngineIsAStatus(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Env: []string{"BOSUN_DOCKER_HOST=unix://" + t.TempDir() + "/none.sock"}})
	wantText(t, b.Call(query, args{"view": "overview"}).Text, "status=unavailable", "no socket at that path", "BOSUN_DOCKER_HOST")
}

func TestSocketProxy(t *testing.T) {
	b := admin(t, bosuntest.Options{})
	b.Sim.Docker.SetProxy(&docker.Proxy{})
	wantText(t, b.Call(query, args{"view": "overview"}).Text, "status=unavailable", "CONTAINERS=1")
	b.Sim.Docker.SetProxy(&docker.Proxy{Containers: true})
	wantText(t, b.Call(query, args{"view": "overview"}).Text, "status=ok", "gluetun")
	b.Fails(change, args{"intent": "stop", "container": "sonarr", "mode": "apply"}, "not_permitted", "POST=1")
	if state := b.Sim.Docker.Container("sonarr").State; state != "running" {
		t.Error(state)
	}
}

func TestLinuxServerSocketProxy(t *testing.T) {
	b := admin(t, bosuntest.Options{})
	logs := args{"view": "logs", "container": "sonarr"}

	b.Sim.Docker.SetProxy(&docker.Proxy{LinuxServer: true, Containers: true})
	b.Fails(query, logs, "not_permitted", "ALLOW_LOGS=1")
	for _, allowed := range []docker.Proxy{{LinuxServer: true, Containers: true, AllowLogs: true}, {Containers: true}} {
		b.Sim.Docker.SetProxy(&allowed)
		wantText(t, b.Call(query, logs).Text, "Scheduled tasks finished")
	}

	for _, test := range []struct {
		intent, variable, state string
		allowed                 docker.Proxy
	}{
		{intent: "stop", variable: "ALLOW_STOP=1", state: "exited", allowed: docker.Proxy{AllowStop: true}},
		{intent: "start", variable: "ALLOW_START=1", state: "running", allowed: docker.Proxy{AllowStart: true}},
		{intent: "restart", variable: "ALLOW_RESTARTS=1", state: "running", allowed: docker.Proxy{AllowRestarts: true}},
	} {
		call := args{"intent": test.intent, "container": "sonarr", "mode": "apply"}
		b.Sim.Docker.SetProxy(&docker.Proxy{LinuxServer: true, Containers: true})
		b.Fails(change, call, "not_permitted", test.variable)

		// The same switch does nothing in Tecnativa's without POST.
		tecnativa := test.allowed
		tecnativa.Containers = true
		b.Sim.Docker.SetProxy(&tecnativa)
		b.Fails(change, call, "not_permitted", "POST=1")

		linuxServer := tecnativa
		linuxServer.LinuxServer = true
		b.Sim.Docker.SetProxy(&linuxServer)
		b.Call(change, call)
		if state := b.Sim.Docker.Container("sonarr").State; state != test.state {
			t.Errorf("after %s it is %s, want %s", test.intent, state, test.state)
		}
	}
}

// Both sides of every exchange are held to the document of the level in use.
func TestEachLevelOfTheAPI(t *testing.T) {
	contract.Shared(t, "upstream", "docker")
	for _, engine := range []struct {
		oldest, newest int
		prefix         string
	}{{12, 41, "/v1.41/"}, {44, 57, "/v1.57/"}, {50, 70, "/v1.57/"}} {
		b := admin(t, bosuntest.Options{Apps: []string{"docker"}, Sim: sim.Options{Observe: func(x sim.Exchange) {
			for _, err := range []error{contract.CheckSent(x), contract.Of("docker").CheckAnswer(x)} {
				if err != nil {
					t.Error(err)
				}
			}
		}}})
		b.Sim.Docker.SetAPI(engine.oldest, engine.newest)
		if version, err := b.Core.Catalog.Stack().Members[0].Client.Check(t.Context(), 0); version != "29.1.0" {
			t.Errorf("version %q, %v", version, err)
		}
		for _, view := range []string{"overview", "stats", "logs"} {
			wantText(t, b.Call(query, args{"view": view, "container": "sonarr"}).Text, "running")
		}
		for _, intent := range []string{"stop", "start", "restart"} {
			b.Call(change, args{"intent": intent, "container": "sonarr", "mode": "apply"})
		}
		for _, x := range b.Sim.Docker.Requests() {
			if x.Path != "/_ping" && !strings.HasPrefix(x.Path, engine.prefix) {
				t.Errorf("%s went to an engine of level %d", x.Path, engine.newest)
			}
		}
	}
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.Docker.SetAPI(12, 39)
	wantText(t, b.Call(query, args{"view": "overview"}).Text, "needs 1.41 or later")
}
