package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bosun/internal/media"
)

// ownVariables are the settings that belong to no app.
var ownVariables = []string{
	"BOSUN_HOME", "BOSUN_MCP_PROFILE", "BOSUN_MCP_GROUPS", "MCP_SESSION_MODE",
	"BOSUN_BACKUP_FOLDER", "BOSUN_BACKUP_SCHEDULE", "BOSUN_BACKUP_KEEP",
	"BOSUN_WEBHOOK_URL", "BOSUN_WEBHOOK_URL_FILE", "BOSUN_WEBHOOK_TOKEN", "BOSUN_WEBHOOK_TOKEN_FILE",
	"BOSUN_NTFY_URL", "BOSUN_NTFY_URL_FILE", "BOSUN_NTFY_TOKEN", "BOSUN_NTFY_TOKEN_FILE",
}

// passedVariables are no settings: bosun's launchers and kits set them.
var passedVariables = []string{"BOSUN_IN_CONTAINER", "BOSUN_NPM_PACKAGE", "BOSUN_TOKEN"}

// IgnoredVariables has a sentence for each variable that looks meant for bosun and is not read, with what to use
// instead. It holds no value. It works on settings that do not load, since such a variable is often the cause.
func IgnoredVariables(apps Apps, environ []string) []string {
	env := parseEnvironment(environ)
	l := (&source{apps: apps, env: env, home: home(env)}).read(nil)
	read := l.readVariables()

	var notes []string
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if slices.Contains(read, name) || slices.Contains(passedVariables, name) {
			continue
		}
		if advice := l.adviceOn(name, env); advice != "" {
			notes = append(notes, name+" is ignored. "+advice)
		}
	}
	return notes
}

// generalVariables lists the settings that belong to no one instance.
func (apps Apps) generalVariables() []string {
	names := slices.Clone(ownVariables)
	for _, app := range apps {
		names = append(names, app.AddressVariable, app.TimeoutVariable)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (l *loader) readVariables() []string {
	names := slices.Concat(l.Apps.generalVariables(), l.used)
	for _, d := range l.drafts {
		if d.App.Takes(UserOption) {
			names = append(names, d.Variable("USER_ID"))
		}
		if d.App.Can(media.MakesBackups) {
			names = append(names, d.Variable("BACKUP_FOLDER"))
		}
		if d.App.Accounts != nil {
			standIn := d.App.Accounts.StandInSuffix
			names = append(names, d.AccountsVariable(), d.Variable(standIn), Instance{Name: d.App.Name}.Variable(standIn))
		}
	}
	return names
}

// adviceOn is blank for a variable that is probably other software's.
func (l *loader) adviceOn(name string, env environment) string {
	spelt := strings.ToUpper(strings.ReplaceAll(name, "-", "_"))

	// The Servarr apps' own settings have double underscores. Kubernetes names variables after each service.
	isServiceLink := strings.Contains(spelt, "_SERVICE_") || strings.Contains(spelt, "_PORT")
	if strings.Contains(spelt, "__") || isServiceLink || strings.Trim(spelt, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		return ""
	}

	rest, hasOwnPrefix := strings.CutPrefix(spelt, "BOSUN_")
	if meant := l.Apps.generalVariable(rest, hasOwnPrefix); meant != "" {
		return useInstead(meant, env)
	}
	if v, found := l.Apps.parseVariable(rest); found {
		return l.adviceOnInstance(name, v, env)
	}
	if hasOwnPrefix {
		return "bosun has no such setting: see docs/settings.md."
	}
	return ""
}

// generalVariable returns the one that was meant by a name, given without BOSUN_, or blank.
func (apps Apps) generalVariable(name string, hadOwnPrefix bool) string {
	for _, known := range apps.generalVariables() {
		short := strings.TrimPrefix(known, "BOSUN_")

		// Without the prefix, HOME, DOCKER_HOST and the like are other software's.
		distinctive := strings.HasPrefix(short, "MCP_") || strings.HasPrefix(short, "NTFY_") || strings.HasSuffix(short, "_MS")
		if name == short && (hadOwnPrefix || distinctive) {
			return known
		}
	}
	if !hadOwnPrefix {
		return ""
	}

	switch name {
	case "TZ", "TIMEZONE":
		return "TZ"
	case "CONFIG", "CONFIG_DIR", "DATA", "DATA_DIR", "DIR":
		return "BOSUN_HOME"
	case "BACKUP_DIR", "BACKUP_PATH":
		return "BOSUN_BACKUP_FOLDER"
	}

	for _, known := range apps.generalVariables() {
		short := strings.TrimPrefix(strings.TrimPrefix(known, "BOSUN_"), "MCP_")
		if Slips(strings.TrimPrefix(name, "MCP_"), short) <= 1 {
			return known
		}
	}
	return ""
}

func useInstead(meant string, env environment) string {
	if env[meant] != "" {
		return "bosun reads " + meant + ", which is set."
	}
	return "Use " + meant + "."
}

func (l *loader) adviceOnInstance(name string, v appVariable, env environment) string {
	app := v.instance.App
	if app.AddressVariable != "" {
		if v.word == "URL" && v.instance.Name == app.Name {
			return useInstead(app.AddressVariable, env)
		}
		return ""
	}

	if v.instance.Name != app.Name && l.drafts[v.instance.Name] == nil && !l.looksLikeInstance(v, env) {
		return ""
	}
	if v.setting == fileSetting {
		return fmt.Sprintf("Set instances.%s.%s in %s.", v.instance.Name, strings.ToLower(v.word), FileName)
	}

	meant := v.meant()
	switch {
	case meant == "":
		return app.Title + " takes no such setting."
	case meant == name && v.setting == addressSetting:
		return fmt.Sprintf("Set %s too, to add %s.", v.instance.Variable(app.credentialWord()), v.instance.Name)
	case meant == name && l.drafts[v.instance.Name] == nil:
		return fmt.Sprintf("Set %s too, to add %s.", v.instance.Variable("URL"), v.instance.Name)
	case meant == name:
		return "" // It is set beside its other form, which loading refuses.
	case v.setting == userSetting && app.Login != UserAndPassword && env[meant] != "":
		return app.Title + " takes no user name."
	}
	return useInstead(meant, env)
}

// looksLikeInstance tells RADARR_4K_URL from other software's SONARR_PUBLIC_URL or ROMM_DB_PASSWORD.
func (l *loader) looksLikeInstance(v appVariable, env environment) bool {
	suffix := strings.TrimPrefix(v.instance.Name, v.instance.App.Name+"-")
	if slices.Contains(foreignSuffixes, suffix) {
		return false
	}
	if v.word == "URL" || v.word == "API_KEY" {
		return true
	}

	// Any other is believed only beside an address.
	for name := range env {
		other, found := l.Apps.parseVariable(strings.ToUpper(name))
		if found && other.instance.Name == v.instance.Name && other.word == "URL" {
			return true
		}
	}
	return false
}
