package containers_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bosun/internal/sim/docker"
	"bosun/internal/testkit/bosuntest"
)

func apply(intent, container string) args {
	return args{"intent": intent, "container": container, "mode": "apply"}
}

func TestNothingChangesWithoutAYes(t *testing.T) {
	b := admin(t, bosuntest.Options{})
	plan := b.Call(change, args{"intent": "stop", "container": "sonarr"})
	confirm := args{"mode": "apply", "plan": plan.Str("plan")}
	b.Person = bosuntest.No
	wantText(t, b.Fails(change, confirm, "approval_declined").Question, "Stop the container sonarr")
	if writes := b.Sim.Docker.Writes(); len(writes) > 0 {
		t.Fatal(writes)
	}
	b.Person = bosuntest.Yes
	b.Call(change, confirm)
	if state := b.Sim.Docker.Container("sonarr").State; state != "exited" {
		t.Error(state)
	}
}

func TestStartStopAndRestart(t *testing.T) {
	b := admin(t, bosuntest.Options{})
	if result := b.Call(change, apply("start", "sonarr")); result.Str("status") != "unchanged" || result.Question != "" {
		t.Error(result.Text)
	}
	for _, step := range []struct{ intent, state string }{{"stop", "exited"}, {"start", "running"}, {"restart", "running"}, {"stop", "exited"}} {
		before := b.Sim.Docker.Container("sonarr")
		result := b.Call(change, apply(step.intent, "sonarr"))
		after := b.Sim.Docker.Container("sonarr")
		if result.Question == "" || after.State != step.state || after.Started.After(before.Started) != (step.state == "running") {
			t.Errorf("%s left it %s:\n%s", step.intent, after.State, result.Text)
		}
	}
	if writes := len(b.Sim.Docker.Writes()); writes != 4 {
		t.Errorf("%d writes", writes)
	}
}

func TestBadNamesReachNoContainer(t *testing.T) {
	b := admin(t, bosuntest.Options{})
	unknown := b.Fails(change, apply("stop", "nothing"), "invalid_input", "gluetun", "bosun.enable=true").Text
	for _, name := range []string{"vaultwarden", "all", "*", "son", "/", "sonarr/../vaultwarden", "sonarr?t=0"} {
		for tool, ask := range map[string]args{change: apply("stop", name), query: {"view": "logs", "container": name}} {
			if got := b.Fails(tool, ask).Text; got != unknown {
				t.Errorf("%s %q: %s", tool, name, got)
			}
		}
	}
	b.Fails(change, apply("stop", ""), "invalid_input")
	for _, x := range b.Sim.Docker.Requests() {
		if !strings.HasSuffix(x.Path, "/json") && x.Path != "/_ping" {
			t.Errorf("%s %s was sent", x.Method, x.Path)
		}
	}
}

func TestAVPNsQuestionNamesWhatGoesOffline(t *testing.T) {
	b := admin(t, bosuntest.Options{})
	b.Sim.Docker.Edit("seeder", func(c *docker.Container) { c.NetworkOf = "gluetun" })
	b.Sim.Docker.Edit("vaultwarden", func(c *docker.Container) { c.NetworkOf = "gluetun" })
	question := b.Call(change, apply("restart", "gluetun")).Question
	if wantText(t, question, "use its network", "seeder"); strings.Contains(question, "vaultwarden") {
		t.Error(question)
	}
}

func TestAnUnlinkedMediaServerIsNeverTakenForIdle(t *testing.T) {
	b := admin(t, bosuntest.Options{Apps: []string{"docker"}})
	b.Sim.Docker.Edit("cinema", func(c *docker.Container) { c.Image = "plexinc/pms-docker" })
	wantText(t, b.Call(change, apply("stop", "cinema")).Question, "who is watching could not be read")
}

func TestRefusals(t *testing.T) {
	b := admin(t, bosuntest.Options{})
	b.Sim.Docker.Edit("sonarr", func(c *docker.Container) { c.State, c.StartFailure = "exited", "port is already allocated" })
	b.Fails(change, apply("start", "sonarr"), "status=failed", "port is already allocated")
	b.Sim.Docker.Edit("radarr", func(c *docker.Container) { c.State = "paused" })
	b.Fails(change, apply("start", "radarr"), "is paused")

	plan := b.Call(change, args{"intent": "restart", "container": "prowlarr"}).Str("plan")
	b.Sim.Docker.Edit("prowlarr", func(c *docker.Container) { c.State = "exited" })
	b.Fails(change, args{"mode": "apply", "plan": plan}, "stale_plan")

	locked := admin(t, bosuntest.Options{File: "instances:\n  docker:\n    read_only: true\n"})
	if locked.Fails(change, apply("stop", "sonarr"), "not_permitted"); len(locked.Sim.Docker.Writes()) > 0 {
		t.Error("a read-only engine was written to")
	}
}

func TestALostAnswerIsReadBackAndNeverResent(t *testing.T) {
	for arrives, status := range map[bool]string{true: "applied", false: "outcome_unknown"} {
		b := admin(t, bosuntest.Options{})
		b.Sim.Docker.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.Method == http.MethodGet {
				next.ServeHTTP(w, r)
				return
			}
			if arrives {
				next.ServeHTTP(httptest.NewRecorder(), r)
			}
			panic(http.ErrAbortHandler)
		})
		if result := b.Try(change, apply("restart", "sonarr")); result.Str("status") != status || len(b.Sim.Docker.Writes()) != 1 {
			t.Errorf("%d writes:\n%s", len(b.Sim.Docker.Writes()), result.Text)
		}
	}
}

func TestAContainerThatStoppedMeanwhileIsNoFailure(t *testing.T) {
	b := admin(t, bosuntest.Options{})
	b.Sim.Docker.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost {
			b.Sim.Docker.Edit("sonarr", func(c *docker.Container) { c.State = "exited" })
		}
		next.ServeHTTP(w, r)
	})
	result := b.Call(change, apply("stop", "sonarr"))
	if b.Sim.Docker.Writes()[0].Status != http.StatusNotModified || result.Str("status") != "applied" || strings.Contains(result.Text, "lost") {
		t.Error(result.Text)
	}
}
