package config

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// environment holds the variables that have a value.
type environment map[string]string

func parseEnvironment(environ []string) environment {
	env := environment{}
	for _, line := range environ {
		name, value, _ := strings.Cut(line, "=")
		if value = unquote(strings.TrimSpace(value)); value == "" {
			delete(env, name)
		} else {
			env[name] = value
		}
	}
	return env
}

// unquote drops the quotes that Docker's env files and cmd.exe pass on as text.
func unquote(value string) string {
	if n := len(value); n >= 2 && value[0] == value[n-1] && (value[0] == '"' || value[0] == '\'') {
		return strings.TrimSpace(value[1 : n-1])
	}
	return value
}

func (l *loader) readEnvironment(env environment) {
	if value, ok := env["BOSUN_MCP_PROFILE"]; ok {
		l.Profile = Choice{value, "BOSUN_MCP_PROFILE"}
	}
	if value, ok := env["BOSUN_MCP_GROUPS"]; ok {
		l.Groups = Choice{value, "BOSUN_MCP_GROUPS"}
	}
	if value, ok := env["TZ"]; ok {
		l.setZone("TZ", value)
	}
	for _, app := range Apps {
		for _, prefix := range env.prefixes(app) {
			l.readInstance(env, app, prefix)
		}
	}
	timeouts := map[string]time.Duration{}
	for _, app := range Apps {
		name := app.TimeoutVariable
		if _, read := timeouts[name]; !read && env[name] != "" {
			timeouts[name] = l.milliseconds(name, env[name])
		}
	}
	for _, d := range l.drafts {
		if timeout, ok := timeouts[d.App.TimeoutVariable]; ok {
			d.Timeout = timeout
		}
	}
}

// prefixes finds RADARR, RADARR_4K and so on among the variables.
func (env environment) prefixes(app App) []string {
	found := map[string]bool{}
	for name := range env {
		for _, suffix := range []string{"_URL", "_API_KEY", "_API_KEY_FILE"} {
			if prefix, ok := strings.CutSuffix(name, suffix); ok && prefix == strings.ToUpper(prefix) && app.owns(instanceName(prefix)) {
				found[prefix] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func (l *loader) readInstance(env environment, app App, prefix string) {
	name := instanceName(prefix)
	address, key, keyFile := env[prefix+"_URL"], env[prefix+"_API_KEY"], env[prefix+"_API_KEY_FILE"]
	half := address == "" || key+keyFile == ""
	if half && name != app.Name && l.drafts[name] == nil {
		return // Other software's variable, such as SONARR_PUBLIC_URL.
	}
	d := l.draft(app, name)
	if address != "" {
		l.setAddress(d, prefix+"_URL", address)
	}
	switch {
	case key != "" && keyFile != "":
		d.key = true
		l.fail(prefix+"_API_KEY", "and %s_API_KEY_FILE are both set. Keep one", prefix)
	case key != "":
		l.setKey(d, prefix+"_API_KEY", key)
	case keyFile != "":
		// A path in the environment is relative to where bosun was started.
		if absolute, err := filepath.Abs(expandHome(keyFile)); err == nil {
			keyFile = absolute
		}
		l.setKey(d, prefix+"_API_KEY_FILE", l.secretFile(prefix+"_API_KEY_FILE", keyFile))
	}
}

func instanceName(text string) string {
	return strings.ToLower(strings.ReplaceAll(text, "_", "-"))
}

// owns reports whether name is a well-formed name for an instance of the app.
func (a App) owns(name string) bool {
	suffix, named := strings.CutPrefix(name, a.Name+"-")
	return name == a.Name || named && suffix != "" && strings.Trim(suffix, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}
