//go:build packages

package packaging_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bosun/internal/apps"
	"bosun/internal/config"
)

func TestBosunTakesTheComposeExamplesSettings(t *testing.T) {
	need(t, "docker-compose")
	service := parse(t, output(t, command("", nil, "docker-compose", "--file", "compose.yaml", "config", "--format", "json"))).Get("services.bosun")
	secrets := t.TempDir()
	for _, name := range service.Column("secrets", "source") {
		must(t, os.WriteFile(filepath.Join(secrets, name), []byte("0123456789abcdef0123456789abcdef\n"), 0o644))
	}
	env := []string{"BOSUN_HOME=" + t.TempDir()}
	for name, value := range service.Get("environment").Raw.(map[string]any) {
		env = append(env, name+"="+strings.Replace(value.(string), "/run/secrets", secrets, 1))
	}
	settings, err := config.Load(apps.All, env) // It asks nothing of any address.
	must(t, err)
	var names []string
	for _, instance := range settings.Instances {
		names = append(names, instance.Name)
	}
	wantText(t, strings.Join(names, " "), "sonarr radarr docker")
}

func TestSystemdTakesTheUnit(t *testing.T) {
	need(t, "systemd-analyze")
	// The command must exist for the unit to verify.
	program, err := os.Executable()
	must(t, err)
	unit := filepath.Join(t.TempDir(), "bosun.service")
	must(t, os.WriteFile(unit, []byte(strings.Replace(read(t, "bosun.service"), "/usr/local/bin/bosun", program, 1)), 0o644))
	// A misspelt setting is only a warning.
	if text, err := command("", nil, "systemd-analyze", "verify", unit).CombinedOutput(); err != nil || strings.Contains(string(text), "bosun.service") {
		t.Errorf("%v\n%s", err, text)
	}
	output(t, command("", nil, "systemd-analyze", "security", "--offline=true", "--threshold=20", unit))
}
