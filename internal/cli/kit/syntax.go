package kit

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// shell writes a command for a POSIX shell, or for PowerShell on Windows.
func (m *maker) shell(words []string, more ...string) string {
	words = slices.Concat(words, more)
	for i, word := range words {
		words[i] = quote(word, m.windows)
	}
	if m.windows && strings.HasPrefix(words[0], "'") {
		words[0] = "& " + words[0] // PowerShell would print a quoted command and not run it.
	}
	return strings.Join(words, " ")
}

// inHome is shell for a command that must see the kit's environment.
func (m *maker) inHome(words []string, more ...string) string {
	line := m.shell(words, more...)
	for name, value := range m.Kit.Env {
		if m.windows {
			line = "$env:" + name + " = " + powerShellString(value) + "; " + line
		} else {
			line = name + "=" + quote(value, false) + " " + line
		}
	}
	return line
}

func quote(word string, powerShell bool) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:="
	switch {
	case powerShell && word != "--" && word != "" && strings.Trim(word, plain+`\`) == "":
		return word
	case powerShell: // It would swallow a bare --.
		return powerShellString(word)
	case word != "" && strings.Trim(word, plain+",") == "":
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// powerShellString doubles curly apostrophes too, which PowerShell takes for straight ones.
func powerShellString(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(text) + "'"
}

// entry is a server as most hosts' JSON describes it.
type entry struct {
	Type      string            `json:"type,omitzero"`
	Command   string            `json:"command,omitzero"`
	Args      []string          `json:"args,omitzero"`
	Env       map[string]string `json:"env,omitzero"`
	URL       string            `json:"url,omitzero"`
	Transport string            `json:"transport,omitzero"`
	Headers   map[string]string `json:"headers,omitzero"`
}

func (m *maker) local() entry { return entry{Command: m.Kit.Command, Args: m.Kit.Args, Env: m.Kit.Env} }

func (m *maker) remote() entry {
	return entry{URL: m.URL, Headers: map[string]string{"Authorization": "Bearer TOKEN"}}
}

// under writes the entry, named bosun, inside objects with those keys.
func (e entry) under(keys ...string) []string {
	var value any = map[string]entry{"bosun": e}
	for _, key := range slices.Backward(keys) {
		value = map[string]any{key: value}
	}
	return []string{literal(value)}
}

// literal is JSON, whose strings and lists are also TOML's and YAML's.
func literal(value any) string {
	encoded, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true)) // Only strings, lists and maps come here.
	return string(encoded)
}

// command is the words that start bosun.
func (m *maker) command() []string { return append([]string{m.Kit.Command}, m.Kit.Args...) }

// envFlags passes the kit's environment with a host's --env flag.
func (m *maker) envFlags() (flags []string) {
	for name, value := range m.Kit.Env {
		flags = append(flags, "--env", name+"="+value)
	}
	return flags
}

// Copy is the step's command or configuration as a person pastes it, or "".
func (s Step) Copy() string {
	text := jsontext.Value(s.Shell + strings.Join(s.Config, "\n"))
	if len(s.Config) == 1 {
		_ = text.Indent(jsontext.WithIndent("  ")) // What is not JSON stays as it is.
	}
	return string(text)
}
