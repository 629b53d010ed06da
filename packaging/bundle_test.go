//go:build packages

package packaging_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"bosun/internal/testkit/contract"
)

func TestTheBundleServes(t *testing.T) {
	mcpb := filepath.Join("testdata", "node_modules", ".bin", "mcpb")
	if _, err := os.Stat(mcpb); err != nil {
		contract.Skip(t, "needs: npm ci --prefix packaging/testdata")
	}
	folder := filepath.Join(t.TempDir(), "Claude Extensions")
	output(t, command("", nil, mcpb, "unpack", filepath.Join(pack(t), "bosun_"+version+"_"+runtime.GOOS+".mcpb"), folder))
	output(t, command("", nil, mcpb, "validate", filepath.Join(folder, "manifest.json")))
	// As some versions of Claude Desktop leave them.
	must(t, os.Chmod(filepath.Join(folder, "server", "start.sh"), 0o600))
	must(t, os.Chmod(filepath.Join(folder, "server", runtime.GOARCH, "bosun"), 0o600))

	fields := parse(t, read(t, folder, "manifest.json")).Get("user_config")
	for name := range fields.Raw.(map[string]any) {
		if secret := regexp.MustCompile(`key|token|password`).MatchString(name); fields.Str(name+".sensitive") != fmt.Sprint(secret) {
			t.Errorf("%s is %s", name, fields.Str(name))
		}
	}

	for name, filled := range map[string]string{"one app": "RADARR_", "every app": ""} {
		t.Run(name, func(t *testing.T) {
			typed := map[string]string{}
			for _, line := range household(t) {
				if variable, value, _ := strings.Cut(line, "="); strings.HasPrefix(variable, filled) {
					typed[strings.ToLower(variable)] = value
				}
			}
			asJSON, err := json.Marshal(typed)
			must(t, err)
			launch := parse(t, output(t, command("testdata", nil, "node", "launch.js", folder, string(asJSON))))
			env := []string{"HOME=" + t.TempDir()}
			for variable, value := range launch.Get("env").Raw.(map[string]any) {
				env = append(env, fmt.Sprint(variable, "=", value))
			}
			status := wantServer(t, env, launch.Str("command"), words(launch.List("args"))...).Call("stack_status", nil)
			wantText(t, status.Str("caller")+" "+status.Str("profile")+" "+status.Str("approvals"), "claude manage queue")
			if got := strings.Contains(status.String(), `"qbittorrent"`); got != (filled == "") {
				t.Errorf("the status is %s", status)
			}
		})
	}
}
