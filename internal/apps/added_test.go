package apps_test

import (
	"slices"
	"strings"
	"testing"

	"bosun/internal/apps"
	"bosun/internal/apps/jellyfin"
	"bosun/internal/config"
	"bosun/internal/media"
	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

// startWithThirdServer adds one line to the list: a media server that is neither Plex nor Jellyfin.
// It borrows Jellyfin's adapter, and the server that is returned stands in for it.
func startWithThirdServer(t *testing.T) (*bosuntest.Bosun, *sim.Stack) {
	t.Helper()

	listed := apps.All
	t.Cleanup(func() { apps.All = listed })
	apps.All = append(slices.Clip(listed), config.App{
		Name:         "third",
		Title:        "Third",
		Subject:      "media server",
		Capabilities: media.ServesMedia,
		New:          config.Constructor(jellyfin.New),
		Key:          config.APIKey,
	})

	other, err := sim.Start(sim.Options{Now: bosuntest.NewClock().Now})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(other.Close)

	var env []string
	for _, line := range other.Jellyfin.Env() {
		env = append(env, strings.Replace(line, "JELLYFIN_", "THIRD_", 1))
	}

	return bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", "plex", "jellyfin"}, Env: env}), other
}

func TestAThirdMediaServerGetsItsOwnScan(t *testing.T) {
	b, third := startWithThirdServer(t)
	third.Jellyfin.Drop("Sintel")
	ask := bosuntest.Args{"title": "Sintel"}

	fix := b.Call("media_diagnose", ask).Get("findings.0.fix")
	if fix.Str("tool") != "apps_run" || fix.Str("arguments.app") != "third" {
		t.Fatalf("the fix is %s", fix)
	}

	arguments := fix.Get("arguments").Raw.(map[string]any)
	arguments["mode"] = "apply"
	b.Call("apps_run", arguments)
	third.Settle()

	if scans := third.Jellyfin.Writes(); len(scans) != 1 {
		t.Errorf("the third server was sent %v", scans)
	}
	if strays := slices.Concat(b.Sim.Plex.Writes(), b.Sim.Jellyfin.Writes()); len(strays) > 0 {
		t.Errorf("the other servers were sent %v", strays)
	}
}

func TestAThirdMediaServerGetsNoOtherServersAdvice(t *testing.T) {
	b, third := startWithThirdServer(t)
	b.Sim.Plex.Mismatch("Sintel", "Tinsel", 777)
	b.Sim.Jellyfin.Mismatch("Sintel", "Tinsel", 777)
	third.Jellyfin.Mismatch("Sintel", "Tinsel", 777)

	result := b.Call("media_diagnose", bosuntest.Args{"title": "Sintel"})

	for instance, want := range map[string]string{
		"plex":     "Correct it there, with Fix Match. A scan will not.",
		"jellyfin": "Correct it there, with Identify. A scan will not.",
		"third":    "Correct the match there. A scan will not.",
	} {
		if got := result.Row("findings", "instance", instance).Str("fix.advice"); got != want {
			t.Errorf("%s: the advice is %q, want %q", instance, got, want)
		}
	}
}

func TestAThirdMediaServerIsNotReadAsAnother(t *testing.T) {
	b, third := startWithThirdServer(t)

	b.Call("plex_query", bosuntest.Args{"view": "libraries"})
	b.Call("apps_read", bosuntest.Args{"app": "jellyfin", "operation": "libraries"})
	if asked := third.Jellyfin.Requests(); len(asked) > 0 {
		t.Errorf("the third server was asked %v", asked)
	}

	own := b.Call("apps_read", bosuntest.Args{"app": "third", "operation": "libraries"})
	if len(own.List("items")) == 0 || len(third.Jellyfin.Requests()) == 0 {
		t.Errorf("its own libraries: %s", own.Text)
	}

	health := b.Call("health_check", nil)
	if health.Row("checked", "instance", "third").Str("usable") != "true" {
		t.Error(health.Text)
	}
}
