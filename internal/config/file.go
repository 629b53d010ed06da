package config

import (
	"errors"
	"fmt"
	"io/fs"
	"net/textproto"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"go.yaml.in/yaml/v4"

	"bosun/internal/media"
)

// FileName is the settings file inside the home folder.
const FileName = "config.yaml"

func (l *loader) readFile(path string) {
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		// Going on in silence could lose a read_only that the owner relies on.
		if _, err := os.Stat(strings.TrimSuffix(path, ".yaml") + ".yml"); err == nil {
			l.fail("config.yml", "is not read. Rename it to %s", FileName)
		}
		return
	}
	if err != nil {
		l.fail(FileName, "cannot be read (%s). Check BOSUN_HOME and the file's permissions", reason(err))
		return
	}
	if info, err := os.Stat(path); err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		l.Warnings = append(l.Warnings, fmt.Sprintf("Other users of this machine can read %s. Run chmod 600 on it.", FileName))
	}
	l.readDocument(text)
}

func (l *loader) readDocument(text string) {
	root, ok := l.parse(text)
	if !ok {
		return
	}
	l.fields(root, map[string]func(node){
		"profile":   func(n node) { l.Profile = Choice{l.text(n), n.setting()} },
		"groups":    func(n node) { l.Groups = Choice{strings.Join(l.list(n), ","), n.setting()} },
		"timezone":  func(n node) { l.setZone(n.setting(), l.text(n)) },
		"dashboard": l.switchInto(&l.Dashboard),
		"remote":    l.readRemote,
		"backups":   l.readBackups,
		"notify":    l.readNotify,
		"people":    l.readPeople,
		"instances": func(n node) { l.entries(n, l.Apps.Names(), l.readFileInstance) },
	})
}

func (l *loader) readFileInstance(key string, n node) {
	name := instanceName(key)
	app, known := l.Apps.Of(name)
	if !known {
		l.fail(n.setting(), "does not name an app. %sUse one of %s, alone or with a suffix as in radarr-4k", l.Apps.nameAdvice(name), strings.Join(l.Apps.Names(), ", "))
		return
	}
	if isBlank(n.Node) {
		return
	}
	if l.drafts[name] != nil {
		l.fail(n.setting(), "is given twice. Keep one")
		return
	}
	d := l.draft(app, name)
	readers := map[string]func(node){
		"url":             func(n node) { l.setAddress(d, n.setting(), l.text(n)) },
		"enabled":         l.switchInto(&d.Enabled),
		"headers":         func(n node) { l.readHeaders(d, n) },
		"basic_auth":      func(n node) { l.readBasicAuth(d, n) },
		"ca_file":         func(n node) { d.RootCAs = l.authorities(n.setting(), l.text(n)) },
		"skip_tls_verify": l.switchInto(&d.SkipVerify),
		"timeout":         func(n node) { d.Timeout = l.duration(n) },
		"read_only":       l.switchInto(&d.ReadOnly),
		"container":       l.textInto(&d.Container),
	}
	l.addAppSettings(d, readers)
	if l.fields(n, readers); l.walked > maxValues {
		return
	}
	preferences := []string{"enabled", "quality_profile", "root_folder", "public_url"}
	if app.Accounts != nil {
		preferences = append(preferences, app.Accounts.Setting)
	}
	d.onlyPreferences = !slices.ContainsFunc((&loader{}).pairs(n, 0), func(pair []*yaml.Node) bool {
		return !slices.Contains(preferences, pair[0].Value)
	})
	d.InFile = d.address && d.signsIn()
	if d.SkipVerify && d.RootCAs != nil {
		l.fail(n.setting(), "has both ca_file and skip_tls_verify. Keep one")
	}
	if d.ProxyUser != "" && d.Headers["Authorization"].IsSet() {
		l.fail(n.setting(), "has both basic_auth and an Authorization header. Keep one")
	}
}

// addAppSettings adds the settings that only some apps have.
func (l *loader) addAppSettings(d *draft, readers map[string]func(node)) {
	if d.App.Key != "" {
		set := func(setting, value string) { l.setKey(d, setting, value) }
		l.addSecret(d, readers, strings.ToLower(d.App.Key), set)
		l.addSecret(d, readers, "api_key", set)
	}
	if d.App.Login == UserAndPassword {
		readers["username"] = l.textInto(&d.Username)
	}
	if d.App.Login != NoLogin {
		l.addSecret(d, readers, "password", func(_, value string) { d.Password, d.password = NewSecret(value), true })
	}

	if d.App.Can(media.MakesBackups) {
		readers["backup_folder"] = func(n node) { d.BackupFolder = l.absolute(l.text(n)) }
	}
	if d.App.Takes(DefaultsOption) {
		readers["quality_profile"] = l.textInto(&d.QualityProfile)
		readers["root_folder"] = l.textInto(&d.RootFolder)
	}
	if d.App.Takes(VersionOption) {
		readers["allow_unsupported_version"] = l.switchInto(&d.AllowUnsupportedVersion)
	}
	if d.App.TakesPublicURL() {
		readers["public_url"] = func(n node) { l.setPublicURL(d, n.setting(), l.text(n)) }
	}
	if d.App.Takes(UserOption) {
		readers["user_id"] = func(n node) { d.UserID = l.userID(n.setting(), l.text(n)) }
	}
	if d.App.Accounts != nil {
		readers[d.App.Accounts.Setting] = l.switchInto(&d.UseAccounts)
	}
	if d.App.Takes(ContainersOption) {
		readers["containers"] = func(n node) { d.Containers = l.list(n) }
	}
}

// addSecret lets a secret be given as name or as name_file, but not as both.
func (l *loader) addSecret(d *draft, readers map[string]func(node), name string, set func(setting, value string)) {
	given := false
	once := func(n node, value string) {
		if given {
			l.fail(n.setting(), "repeats a secret. Keep %s or %s_file", name, name)
		}
		given = true
		set(n.setting(), value)
	}
	readers[name] = func(n node) { once(n, l.text(n)) }
	readers[name+"_file"] = func(n node) { once(n, l.secretOf(d, n)) }
}

func (l *loader) secretOf(d *draft, n node) string {
	d.SecretInFile = true
	return l.secretFile(n.setting(), l.text(n))
}

func (l *loader) readHeaders(d *draft, n node) {
	d.Headers = map[string]Secret{}
	l.entries(n, nil, func(name string, n node) {
		var value string
		if len(n.Content) == 0 {
			value = l.text(n)
		} else {
			l.fields(n, map[string]func(node){"file": func(n node) { value = l.secretOf(d, n) }})
		}
		name = textproto.CanonicalMIMEHeaderKey(name)
		switch {
		case name == "" || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "":
			l.fail(n.setting(), "is not a header name. Use letters, digits and hyphens")
		case strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r == 0x7f }):
			l.fail(n.setting(), "holds a line break or control character. Put the value on one line")
		case isBlank(n.Node):
			l.fail(n.setting(), "has no value. Give one, in 'single quotes' if it holds a comma or begins with #")
		case name == "X-Api-Key":
			l.fail(n.setting(), "is sent by bosun itself. Give the key as api_key")
		}
		d.Headers[name] = NewSecret(value)
	})
}

func (l *loader) readBasicAuth(d *draft, n node) {
	readers := map[string]func(node){"username": l.textInto(&d.ProxyUser)}
	given := false
	l.addSecret(d, readers, "password", func(_, value string) { d.ProxyPassword, given = NewSecret(value), true })
	l.fields(n, readers)
	if d.ProxyUser == "" || !given {
		l.fail(n.setting(), "needs both username and password")
	}
}

func (l *loader) duration(n node) time.Duration {
	timeout, err := time.ParseDuration(strings.ReplaceAll(l.text(n), " ", ""))
	if err != nil || timeout < time.Millisecond || timeout > maxTimeout {
		l.fail(n.setting(), "must be a time from 1ms to 10m with its unit, such as 45s")
	}
	return timeout
}
