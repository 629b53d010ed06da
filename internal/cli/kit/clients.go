package kit

import (
	"cmp"
	"slices"

	"bosun/internal/lists"
)

// client is one host. local or remote is nil if the host cannot connect that way.
type client struct {
	name, title, docs string
	// showsForms is set for a host that is known to ask by elicitation, or that is unknown.
	showsForms, smallModels bool
	local, remote           func(*maker) []Step
}

// Clients lists the hosts that have a kit.
func Clients() []string {
	return lists.Map(clients, func(c client) string { return c.name })
}

var clients = []client{
	{name: "codex", title: "Codex", docs: "https://developers.openai.com/codex/mcp", showsForms: true, local: codex, remote: codexRemote},
	{name: "claude", title: "Claude Desktop", docs: "https://modelcontextprotocol.io/docs/develop/connect-local-servers", local: claudeDesktop},
	{name: "claude-code", title: "Claude Code", docs: "https://code.claude.com/docs/en/mcp", showsForms: true, local: claudeCode, remote: claudeCodeRemote},
	usual(client{name: "lmstudio", title: "LM Studio", docs: "https://lmstudio.ai/docs/app/mcp", smallModels: true}, "Open Program > Install > Edit mcp.json and add this."),
	{name: "chatgpt", title: "ChatGPT", docs: "https://github.com/openai/tunnel-client", local: chatGPT},
	{name: "hermes", title: "Hermes Agent", docs: "https://hermes-agent.nousresearch.com/docs/user-guide/features/mcp", smallModels: true, local: hermes, remote: hermesRemote},
	{name: "openclaw", title: "OpenClaw", docs: "https://docs.openclaw.ai/cli/mcp", local: openClaw, remote: openClawRemote},
	usual(client{name: "cursor", title: "Cursor", docs: "https://cursor.com/docs/context/mcp", showsForms: true}, "Add this to .cursor/mcp.json, in a project or in your home folder."),
	{name: "vscode", title: "Visual Studio Code", docs: "https://code.visualstudio.com/docs/copilot/customization/mcp-servers", showsForms: true, local: vsCode, remote: vsCodeRemote},
	{name: "gemini", title: "Gemini CLI", docs: "https://github.com/google-gemini/gemini-cli/blob/main/docs/tools/mcp-server.md", local: gemini, remote: geminiRemote},
	{name: "openwebui", title: "Open WebUI", docs: "https://docs.openwebui.com/features/extensibility/mcp", smallModels: true, remote: openWebUI},
	usual(client{name: "generic", title: "Any MCP host", docs: "https://modelcontextprotocol.io/clients", showsForms: true, smallModels: true}, "Add this to the host's list of MCP servers."),
}

// usual completes a client that takes an mcpServers object for both ways.
func usual(c client, do string) client {
	c.local = func(m *maker) []Step { return []Step{{Do: do, Config: m.local().under("mcpServers")}} }
	c.remote = func(m *maker) []Step { return []Step{{Do: do, Config: m.remote().under("mcpServers")}} }
	return c
}

func codex(m *maker) []Step {
	config := []string{"[mcp_servers.bosun]", "command = " + literal(m.Kit.Command), "args = " + literal(m.Kit.Args)}
	for name, value := range m.Kit.Env {
		config = append(config, "env = { "+name+" = "+literal(value)+" }")
	}
	return []Step{
		{Do: "Run this.", Shell: m.shell(slices.Concat([]string{"codex", "mcp", "add", "bosun"}, m.envFlags(), []string{"--"}, m.command()))},
		{Do: "Or add this to ~/.codex/config.toml.", Config: config},
	}
}

func codexRemote(m *maker) []Step {
	return []Step{{
		Do:    "Put the token in the variable BOSUN_TOKEN wherever Codex runs, and run this.",
		Shell: m.shell([]string{"codex", "mcp", "add", "bosun", "--url", m.URL, "--bearer-token-env-var", "BOSUN_TOKEN"}),
	}}
}

func claudeDesktop(m *maker) []Step {
	do := "In Claude, open Settings > Developer > Edit Config, and add this to claude_desktop_config.json."
	if folder := m.claudeFolder(); folder != "" {
		do = "Add this to claude_desktop_config.json in " + folder + " (Settings > Developer > Edit Config opens it)."
	}
	return []Step{
		{Do: do, Config: m.local().under("mcpServers")},
		{Do: "Quit Claude and start it again."},
	}
}

// claudeFolder is blank inside a container, whose system says nothing of the desktop's.
func (m *maker) claudeFolder() string {
	switch {
	case m.inContainer:
		return ""
	case m.windows:
		return `%APPDATA%\Claude`
	case m.macOS:
		return "~/Library/Application Support/Claude"
	}
	return "~/.config/Claude"
}

func claudeCode(m *maker) []Step {
	words := slices.Concat([]string{"claude", "mcp", "add", "bosun"}, m.envFlags(), []string{"--"}, m.command())
	return []Step{{Do: "Run this. Add --scope user after the name to have bosun in every project.", Shell: m.shell(words)}}
}

func claudeCodeRemote(m *maker) []Step {
	return []Step{{Do: "Run this.", Shell: m.shell([]string{"claude", "mcp", "add", "--transport", "http", "bosun", m.URL, "--header", "Authorization: Bearer TOKEN"})}}
}

func chatGPT(m *maker) []Step {
	// tunnel-client splits the command itself, by POSIX rules on every system.
	inner := (&maker{}).shell(m.command())
	return []Step{
		{Do: "Create a tunnel in OpenAI Platform, if your account allows it, and tie it to your ChatGPT workspace."},
		{Do: "On bosun's machine, set CONTROL_PLANE_API_KEY to a runtime key with Tunnels Read and Use. Never give that key to bosun or to a chat."},
		{Do: "Set the tunnel up, with its id.", Shell: m.shell([]string{
			"tunnel-client", "init", "--sample", "sample_mcp_stdio_local", "--profile", "bosun", "--tunnel-id", cmp.Or(m.TunnelID, "TUNNEL_ID"), "--mcp-command", inner,
		})},
		{Do: "Check it.", Shell: "tunnel-client doctor --profile bosun --explain"},
		{Do: "Start it, and leave it running.", Shell: m.inHome([]string{"tunnel-client", "run", "--profile", "bosun"})},
		{Do: "In ChatGPT's developer mode, add a connection of type Tunnel and pick this one."},
	}
}

func hermes(m *maker) []Step {
	return []Step{
		{Do: "Run this.", Shell: m.shell(slices.Concat([]string{"hermes", "mcp", "add", "bosun", "--command", m.Kit.Command}, m.envFlags(), []string{"--args"}, m.Kit.Args))},
		{Do: "Or add this to ~/.hermes/config.yaml.", Config: hermesConfig(m.local())},
		{Do: "Restart Hermes."},
	}
}

func hermesRemote(m *maker) []Step {
	return []Step{{Do: "Add this to ~/.hermes/config.yaml, and restart Hermes.", Config: hermesConfig(m.remote())}}
}

// hermesConfig is YAML on one line, since indentation does not survive a tool's result.
func hermesConfig(e entry) []string { return []string{"mcp_servers: " + e.under()[0]} }

func openClawWith(e entry) []Step {
	return []Step{
		{Do: "Add this to OpenClaw's configuration.", Config: e.under("mcp", "servers")},
		{Do: "Check it.", Shell: "openclaw mcp doctor bosun --probe"},
	}
}

func openClaw(m *maker) []Step { return openClawWith(m.local()) }

func openClawRemote(m *maker) []Step {
	e := m.remote()
	e.Transport = "streamable-http"
	return openClawWith(e)
}

func vsCodeWith(e entry, kind string) []Step {
	e.Type = kind
	return []Step{{Do: "Add this to .vscode/mcp.json.", Config: e.under("servers")}}
}

func vsCode(m *maker) []Step { return vsCodeWith(m.local(), "stdio") }

func vsCodeRemote(m *maker) []Step { return vsCodeWith(m.remote(), "http") }

const geminiFile = "Add this to ~/.gemini/settings.json."

func gemini(m *maker) []Step {
	return []Step{
		{Do: geminiFile, Config: m.local().under("mcpServers")},
		{Do: "Check it, in a folder that Gemini trusts. Elsewhere it starts no local server.", Shell: "gemini mcp list"},
	}
}

func geminiRemote(m *maker) []Step {
	e := m.remote()
	e.Type = "http"
	return []Step{{Do: geminiFile, Config: e.under("mcpServers")}}
}

func openWebUI(m *maker) []Step {
	return []Step{{
		Do: "In Open WebUI 0.6.31 or later, open Admin Settings > Integrations (External Tools in older versions) and add a server. " +
			"Set Type to MCP (Streamable HTTP), Auth to Bearer with the token as Key, and URL to this address. " +
			"If Open WebUI runs in a container, localhost is that container: use the IP address of bosun's machine.",
		Config: []string{m.URL},
	}}
}

// Title is what one of Clients is called.
func Title(name string) string {
	return clients[slices.IndexFunc(clients, func(c client) bool { return c.name == name })].title
}
