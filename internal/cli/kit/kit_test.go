package kit_test

import (
	"strings"
	"testing"

	"bosun/internal/apps"
	"bosun/internal/cli/kit"
	"bosun/internal/config"
	"bosun/internal/gate"
)

func TestKits(t *testing.T) {
	settings, err := config.FromEnvironment(apps.All, []string{"SONARR_URL=http://sonarr:8989", "SONARR_API_KEY=never-shown"})
	if err != nil {
		t.Fatal(err)
	}
	unix := kit.Launcher{Words: []string{"/opt/bosun"}}
	windows := kit.Launcher{Words: []string{`C:\Program Files\owner's\bosun.exe`}, Windows: true}
	tunnel := "tunnel_" + strings.Repeat("0a", 16)
	for _, c := range []struct {
		request  kit.Request
		launcher kit.Launcher
		want     string
	}{
		{kit.Request{Client: " Claude "}, windows, `"command": "C:\\Program Files\\owner's\\bosun.exe"`},
		{kit.Request{Client: "claude"}, windows, `%APPDATA%\Claude`},
		{kit.Request{Client: "claude"}, unix, "wait in the approval queue"},
		{kit.Request{Client: "claude", Approvals: gate.ByPrompt}, unix, "MCP elicitation"},
		{kit.Request{Client: "claude"}, unix, "does not pass on: sonarr."},
		{kit.Request{Client: "codex", Groups: []gate.Group{"arr", "stack"}}, windows, `'--' 'C:\Program Files\owner''s\bosun.exe' mcp serve --profile manage --client codex --groups 'arr,stack'`},
		{kit.Request{Client: "codex"}, windows, `& 'C:\Program Files\owner''s\bosun.exe' serve --remote`},
		{kit.Request{Client: "codex"}, kit.Npx("bosun-mcp", true), "command = \"cmd\"\nargs = [\"/c\",\"npx\",\"-y\",\"bosun-mcp\",\"mcp\""},
		{kit.Request{Client: "codex", Profile: gate.Unrestricted}, unix, "never asks"},
		{kit.Request{Client: "chatgpt", TunnelID: tunnel}, unix, "--tunnel-id " + tunnel + " --mcp-command '/opt/bosun mcp serve --profile manage --client chatgpt --approvals queue'"},
		{kit.Request{Client: "gemini", URL: "https://media.example/bosun/mcp"}, unix, "\"type\": \"http\",\n      \"url\": \"https://media.example/bosun/mcp\""},
		{kit.Request{Client: "openwebui"}, unix, "Admin Settings > Integrations"},
		{kit.Request{Client: "claude"}, unix, "in ~/.config/Claude ("},
		{kit.Request{Client: "claude"}, kit.Launcher{Words: unix.Words, MacOS: true}, "in ~/Library/Application Support/Claude ("},
		{kit.Request{Client: "claude", Container: "bosun"}, kit.Launcher{Words: unix.Words, InContainer: true}, "1. In Claude, open Settings > Developer > Edit Config"},
		{kit.Request{Client: "codex", URL: "http:/media.example/mcp"}, unix, "Write it as https://host/mcp"},
		{kit.Request{Client: "codex", URL: "http://https://media.example/mcp"}, unix, "Write it as https://host/mcp"},
		{kit.Request{Client: "openclaw"}, unix, `"transport": "streamable-http"`},
		{kit.Request{Client: "vscode"}, unix, `"type": "stdio"`},
		{kit.Request{Client: "lmstudio"}, unix, "Small models"},
		{kit.Request{Client: "openwebui", Container: "bosun"}, unix, "1. Set remote.enabled"},
		{kit.Request{Client: "emacs"}, unix, "Use one of: codex, claude,"},
		{kit.Request{Client: "codex", TunnelID: tunnel}, unix, "only for chatgpt"},
		{kit.Request{Client: "chatgpt", TunnelID: "tunnel_1"}, unix, "32 lower-case hex"},
		{kit.Request{Client: "codex", Container: "--privileged"}, unix, "not a container's name"},
		{kit.Request{Client: "codex", URL: "https://owner:never-shown@media.example/mcp"}, unix, "no user or query"},
		{kit.Request{Client: "codex", SeerrUser: -1}, unix, "not a Seerr user"},
	} {
		var got string
		if made, err := kit.Make(c.request, c.launcher, settings); err != nil {
			got = err.Error()
		} else {
			got = made.String()
		}
		if !strings.Contains(got, c.want) || strings.Contains(got, "never-shown") {
			t.Errorf("%+v should say %s:\n%s", c.request, c.want, got)
		}
	}
}
