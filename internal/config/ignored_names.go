package config

import (
	"cmp"
	"slices"
	"strings"

	"bosun/internal/media"
)

// settingKind is what a variable of an instance is for.
type settingKind int

const (
	addressSetting settingKind = iota
	keySetting
	userSetting
	passwordSetting
	// optionalSetting is a variable that only some apps have, and fileSetting a setting that has no variable.
	optionalSetting
	fileSetting
)

// settingWords are what people end a variable's name with.
var settingWords = map[settingKind][]string{
	addressSetting:  {"URL", "BASE_URL", "BASEURL", "API_URL", "SERVER_URL", "URI", "HOST", "HOSTNAME", "ADDRESS", "ADDR", "IP", "SERVER", "ENDPOINT"},
	keySetting:      {"API_KEY", "APIKEY", "KEY", "API", "TOKEN", "API_TOKEN", "ACCESS_TOKEN", "AUTH_TOKEN"},
	userSetting:     {"USERNAME", "USER_NAME", "USER"},
	passwordSetting: {"PASSWORD", "PASSWD", "PASS"},
	optionalSetting: {"USER_ID", "BACKUP_FOLDER"},
	fileSetting:     {"READ_ONLY", "ENABLED", "TIMEOUT", "QUALITY_PROFILE", "ROOT_FOLDER", "SKIP_TLS_VERIFY", "CA_FILE", "ALLOW_UNSUPPORTED_VERSION"},
}

// otherSoftware are names that are one slip from an app's.
var otherSoftware = []string{"readarr", "radar"}

// appVariable is a variable's name as it was probably meant.
type appVariable struct {
	instance Instance
	setting  settingKind
	// word is the setting as it was spelt.
	word   string
	inFile bool
}

// parseVariable reads a name in upper case, such as OVERSEERR_URL, RADARR4K_APIKEY or RADARR_URL_4K.
func (apps Apps) parseVariable(name string) (appVariable, bool) {
	first, rest, _ := strings.Cut(name, "_")
	app, attached, misspelt := apps.namedIn(strings.ToLower(first))
	if app.Name == "" {
		return appVariable{}, false
	}

	v, suffix := parseSetting(rest)
	if v.word == "" || misspelt && (suffix != "" || v.word != "URL" && v.word != "API_KEY") {
		return appVariable{}, false
	}

	parts := slices.DeleteFunc([]string{app.Name, attached, instanceName(suffix)}, func(part string) bool { return part == "" })
	v.instance = Instance{Name: strings.Join(parts, "-"), App: app}
	return v, true
}

// namedIn returns the app that a word stands for, and a suffix that is attached to its name.
func (apps Apps) namedIn(word string) (app App, attached string, misspelt bool) {
	for _, app := range apps {
		for _, name := range slices.Concat([]string{app.Name}, app.FormerNames, app.ShortNames) {
			// Letters after another app's name are usually other software's, as in PLEXAMP.
			attached, found := strings.CutPrefix(word, name)
			if found && (attached == "" || startsWithDigit(attached) || app.Can(media.ManagesTitles)) {
				return app, attached, false
			}
		}
	}

	// A short name is one slip from too many words.
	const shortest = 5
	for _, app := range apps {
		for _, name := range append([]string{app.Name}, app.FormerNames...) {
			if len(name) >= shortest && Slips(word, name) == 1 && !slices.Contains(otherSoftware, word) {
				return app, "", true
			}
		}
	}
	return App{}, "", false
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

// parseSetting reads what follows the app's name. An instance's suffix may stand before the setting or,
// if it begins with a digit, after it.
func parseSetting(text string) (v appVariable, suffix string) {
	var trailing string
	if at := strings.LastIndex(text, "_"); at >= 0 && startsWithDigit(text[at+1:]) {
		trailing = text[at+1:]
		text = text[:at]
	}
	if !strings.HasSuffix(text, "CA_FILE") {
		text, v.inFile = strings.CutSuffix(text, "_FILE")
	}

	for setting, words := range settingWords {
		for _, word := range words {
			before, found := strings.CutSuffix("_"+text, "_"+word)
			if found && len(word) > len(v.word) {
				v.setting = setting
				v.word = word
				suffix = strings.TrimPrefix(before, "_")
			}
		}
	}
	return v, cmp.Or(suffix, trailing)
}

// meant is the variable that bosun reads for it, or blank if the app has none.
func (v appVariable) meant() string {
	app := v.instance.App

	word := app.credentialWord()
	switch {
	case v.setting == addressSetting:
		return v.instance.Variable("URL")
	case v.setting == userSetting && app.Login == UserAndPassword:
		return v.instance.Variable("USERNAME")
	case v.word == "USER_ID" && app.Takes(UserOption), v.word == "BACKUP_FOLDER" && app.Can(media.MakesBackups):
		return v.instance.Variable(v.word)
	case v.setting == optionalSetting, word == "":
		return ""
	case v.setting == passwordSetting && app.Login != NoLogin:
		word = "PASSWORD"
	}

	if v.inFile {
		word += "_FILE"
	}
	return v.instance.Variable(word)
}

// credentialWord ends the name of the variable for the app's main credential. It is blank if there is none.
func (a App) credentialWord() string {
	if a.Key == "" && a.Login != NoLogin {
		return "PASSWORD"
	}
	return a.Key
}
