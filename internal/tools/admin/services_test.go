package admin_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bosun/internal/cli/kit"
	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
)

func service(intent, instance string) args {
	return args{"intent": intent, "mode": "apply", "instance": instance}
}

func TestBeforeSetUp(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Profile: gate.Admin, Apps: []string{}})
	wantText(t, b.Call("stack_status", nil).Text, "configured=false", "bosun setup", "profile=admin", "connections_manage")
	wantText(t, b.Call("services_query", args{"view": "supported"}).Text, "SONARR_URL SONARR_API_KEY", "PLEX_TOKEN", "BOSUN_DOCKER_HOST")
	b.Fails("services_change", service("enable", "sonarr"), "bosun setup")
}

func TestTheCatalogFollowsTheEnabledApps(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Profile: gate.Admin, Apps: []string{"radarr"}, File: "instances: {radarr: {read_only: true}}"})
	b.Call("services_change", args{"intent": "disable", "instance": "radarr"})
	b.Call("arr_capabilities", nil)
	for range 2 { // The second round is no repeat of the first.
		b.Call("services_change", service("disable", "Radarr"))
		if !b.Try("arr_capabilities", nil).NotOffered {
			t.Error("a disabled app's tools are offered")
		}
		wantText(t, b.Call("services_query", args{"view": "check"}).Text, "state=disabled")
		b.Call("services_change", service("enable", "radarr"))
		wantText(t, b.Call("stack_status", args{"check": true}).Text, "state=ok", "readOnly=true", "arr_capabilities")
	}
	wantText(t, b.Call("services_change", service("enable", "radarr")).Text, "status=unchanged")
	b.Fails("services_change", service("enable", "sonarr"), "Use one of: radarr")
	for _, name := range []string{"url", "apiKey", "readOnly"} {
		call := service("set_defaults", "radarr")
		call[name] = "x"
		b.Fails("services_change", call, "is not an argument")
	}
	b.Sim.Radarr.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusUnauthorized) })
	if checked := b.Call("services_query", args{"view": "check"}).Text; !strings.Contains(checked, "state=failing") || strings.Contains(checked, "127.0.0.1") {
		t.Errorf("an app that refuses its key shows as %s", checked)
	}
}

func TestDefaultsMustExistAndAreSaved(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Profile: gate.Admin})
	call := service("set_defaults", "radarr")
	b.Fails("services_change", call, "qualityProfile or rootFolder")
	call["qualityProfile"], call["rootFolder"] = "hd-1080P", "/nowhere"
	b.Fails("services_change", call, "no such rootFolder", `Use one of: "/`)
	wantText(t, b.Call("services_query", args{"instance": "radarr"}).Get("services.0").String(), `{"app":"radarr","instance":"radarr","state":"enabled"}`)
	delete(call, "rootFolder")
	b.Call("services_change", call)
	saved, _ := os.ReadFile(filepath.Join(b.Home, "config.yaml"))
	bosuntest.Screen(t, "config.yaml", string(saved))
	wantText(t, string(saved)+b.Call("services_query", args{"instance": "radarr"}).Text, "quality_profile: HD-1080p", "defaultQualityProfile=HD-1080p")
	b.Call("services_change", service("clear_defaults", "radarr"))
	if text := b.Call("services_query", nil).Text; strings.Contains(text, "HD-1080p") {
		t.Errorf("the default stayed: %s", text)
	}
	call["instance"] = "prowlarr"
	b.Fails("services_change", call, "not an enabled Sonarr or Radarr")
}

func TestAKitInChatIsTheTerminalsKit(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	for _, offered := range b.Core.Catalog.Offer(b.Caller) {
		if offered.Name == "stack_connection_kit" && !slices.Equal(offered.Arguments()[0].Enum, kit.Clients()) {
			t.Errorf("the tool offers %v", offered.Arguments()[0].Enum)
		}
	}
	for _, client := range kit.Clients() {
		want, err := kit.Make(kit.Request{Client: client}, b.Core.Launcher, b.Core.Settings())
		if got := b.Call("stack_connection_kit", args{"client": client}); err != nil || got.Text != fmt.Sprint(want) || got.Str("docs") != want.Docs {
			t.Errorf("in chat:\n%s\nin the terminal (%v):\n%s", got.Text, err, want)
		}
	}
}
