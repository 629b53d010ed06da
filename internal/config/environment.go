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
		// A bundle's host leaves the placeholder of a field that has no value.
		value = unquote(strings.TrimSpace(value))
		if value == "" || strings.HasPrefix(value, "${user_config.") {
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
	if value, ok := env["MCP_SESSION_MODE"]; ok {
		l.setSessionMode("MCP_SESSION_MODE", value)
	}
	for _, prefix := range env.prefixes(l.Apps) {
		l.readInstance(env, prefix)
	}

	for _, app := range l.Apps {
		if address, ok := env[app.AddressVariable]; ok && app.AddressVariable != "" {
			d := l.draft(app, app.Name)
			d.InEnvironment = true
			l.setAddress(d, app.AddressVariable, address)
		}
	}

	timeouts := map[string]time.Duration{}
	for _, app := range l.Apps {
		name := app.TimeoutVariable
		if _, read := timeouts[name]; !read && env[name] != "" {
			timeouts[name] = l.milliseconds(name, env[name])
		}
	}
	for _, d := range l.drafts {
		if timeout, ok := timeouts[d.App.TimeoutVariable]; ok {
			d.Timeout = timeout
		}
		l.readAccountVariables(env, d)
	}
}

// prefixes finds RADARR, RADARR_4K and so on among the variables.
func (env environment) prefixes(apps Apps) []string {
	// An app's own suffix comes first, since it may end in one of the others.
	var suffixes []string
	for _, app := range apps {
		if app.AddressSuffix != "" {
			suffixes = append(suffixes, "_"+app.AddressSuffix)
		}
	}
	suffixes = append(suffixes, "_URL", "_API_KEY", "_TOKEN", "_USERNAME", "_PASSWORD", "_USER_ID")

	found := map[string]bool{}
	for name := range env {
		for _, suffix := range suffixes {
			prefix, ok := strings.CutSuffix(strings.TrimSuffix(name, "_FILE"), suffix)
			if !ok || prefix != strings.ToUpper(prefix) {
				continue
			}
			if app, known := apps.Of(instanceName(prefix)); known && app.AddressVariable == "" {
				found[prefix] = true
			}
			break
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// first returns the name of the first of the variables that is set, or "".
func (env environment) first(prefix string, suffixes ...string) string {
	for _, suffix := range suffixes {
		if env[prefix+suffix] != "" {
			return prefix + suffix
		}
	}
	return ""
}

// instanceVariables names the variables that are set for one instance.
type instanceVariables struct{ address, key, username, password string }

func (env environment) variablesOf(app App, prefix string) instanceVariables {
	v := instanceVariables{address: env.first(prefix, "_URL")}
	if app.AddressSuffix != "" {
		v.address = env.first(prefix, "_URL", "_"+app.AddressSuffix)
	}
	if app.Key != "" {
		v.key = env.first(prefix, "_"+app.Key, "_"+app.Key+"_FILE", "_API_KEY", "_API_KEY_FILE", "_TOKEN", "_TOKEN_FILE")
	}
	if app.Login == UserAndPassword {
		v.username = env.first(prefix, "_USERNAME")
	}
	if app.Login != NoLogin {
		v.password = env.first(prefix, "_PASSWORD", "_PASSWORD_FILE")
	}
	return v
}

// foreignSuffixes are those that other software puts between an app's name and _URL.
var foreignSuffixes = []string{"public", "external", "internal", "rpc", "web", "webui", "blocklist"}

// isForeign tells other software's variable, such as SONARR_PUBLIC_URL, from a further instance.
func (v instanceVariables) isForeign(app App, name string) bool {
	if app.Open { // Its address alone is a whole instance, so only the name can tell.
		return v.address == "" || slices.Contains(foreignSuffixes, strings.TrimPrefix(name, app.Name+"-"))
	}
	return v.address == "" || v.key+v.password == ""
}

func (l *loader) readInstance(env environment, prefix string) {
	name := instanceName(prefix)
	app, _ := l.Apps.Of(name)
	v := env.variablesOf(app, prefix)
	given := v != instanceVariables{}
	if l.drafts[name] == nil && (!given || name != app.Name && v.isForeign(app, name)) {
		return
	}
	d := l.draft(app, name)
	d.InEnvironment = given
	l.used = append(l.used, v.address, v.key, v.username, v.password)
	if v.address != "" {
		l.setAddress(d, v.address, env[v.address])
	}
	if v.key != "" {
		l.setKey(d, v.key, l.secretVariable(env, v.key))
	}
	if v.username != "" {
		d.Username = env[v.username]
	}
	if v.password != "" {
		d.Password = NewSecret(l.secretVariable(env, v.password))
		d.password = true
	}
	if user := env.first(prefix, "_USER_ID"); user != "" && app.Takes(UserOption) {
		d.UserID = l.userID(user, env[user])
	}
}

func (l *loader) secretVariable(env environment, name string) string {
	if !strings.HasSuffix(name, "_FILE") {
		if env[name+"_FILE"] != "" {
			l.fail(name, "and %s_FILE are both set. Keep one", name)
		}
		return env[name]
	}
	// A path in the environment is relative to where bosun was started.
	path := env[name]
	if absolute, err := filepath.Abs(expandHome(path)); err == nil {
		path = absolute
	}
	return l.secretFile(name, path)
}

func instanceName(text string) string {
	return strings.ToLower(strings.ReplaceAll(text, "_", "-"))
}

// owns reports whether name is a well-formed name for an instance of the app.
func (a App) owns(name string) bool {
	suffix, named := strings.CutPrefix(name, a.Name+"-")
	return name == a.Name || named && suffix != "" && strings.Trim(suffix, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}
