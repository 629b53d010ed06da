// Package config turns the environment and config.yaml into settings. Its
// errors name the setting and never its value.
package config

import (
	"cmp"
	"crypto/x509"
	"errors"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and minimal containers have no zone database.
)

// Instance is one running copy of an app.
type Instance struct {
	// Name is the app's name, or that and a suffix, as in "radarr-4k".
	Name    string
	App     App
	Enabled bool

	// URL has the scheme unix for a container engine's socket.
	URL *url.URL
	// APIKey is the key or token. Username and Password are the app's own sign-in.
	APIKey        Secret
	Username      string
	Password      Secret
	Headers       map[string]Secret
	ProxyUser     string
	ProxyPassword Secret
	// RootCAs is nil unless a private authority was added to the system's.
	RootCAs    *x509.CertPool
	SkipVerify bool
	Timeout    time.Duration

	ReadOnly                bool
	AllowUnsupportedVersion bool
	QualityProfile          string
	RootFolder              string
	Container               string
	// BackupFolder is where bosun sees the app's own backups.
	BackupFolder string
	// UserID is the Seerr user to act as, or 0 for the key's own.
	UserID int
	// Containers are those that Docker shows besides the linked and the labelled.
	Containers []string

	// InFile is set when config.yaml alone says where the instance is and how to sign in.
	InFile bool
	// InEnvironment is set when the environment gives its address or a credential.
	InEnvironment bool
	// SecretInFile is set when one of its secrets is read from a file of its own.
	SecretInFile bool
}

// Variable returns the name of one of the instance's environment variables.
func (i Instance) Variable(suffix string) string {
	if i.Name == Docker && suffix == "URL" {
		return dockerHost
	}
	return strings.ToUpper(strings.ReplaceAll(i.Name, "-", "_")) + "_" + suffix
}

// OnlyInFile reports whether the environment has no part in where the instance is or how to sign in.
func (i Instance) OnlyInFile() bool { return i.InFile && !i.InEnvironment }

// Setting is Variable for a remedy: it names the place where the owner did set it.
func (i Instance) Setting(suffix string) string {
	if i.OnlyInFile() {
		return "instances." + i.Name + "." + strings.ToLower(suffix) + " in " + FileName
	}
	return i.Variable(suffix)
}

// Secrets returns every credential of the instance.
func (i Instance) Secrets() []Secret {
	secrets := []Secret{i.APIKey, i.Password, i.ProxyPassword}
	for _, value := range i.Headers {
		secrets = append(secrets, value)
	}
	return secrets
}

// Choice is a setting whose valid values another package knows.
type Choice struct {
	Value string
	// Source names the setting that gave the value, for errors.
	Source string
}

// Settings is everything that the environment and the file say.
type Settings struct {
	Home      string
	Profile   Choice
	Groups    Choice
	Zone      *time.Location
	Instances []Instance
	Remote    Remote
	Backups   Backups
	Notify    Notify
	// Dashboard is set unless the file turns it off.
	Dashboard bool
	// Files are the secrets and certificates that settings point to.
	Files []string
	// Warnings are worth telling the owner but do not stop bosun.
	Warnings []string

	// A function, so that printing the settings cannot print the environment.
	source func() *source
}

// Load reads the settings. The environment, given as "NAME=value" lines,
// beats the file. All mistakes are reported together.
func Load(environ []string) (*Settings, error) {
	env := parseEnvironment(environ)
	return (&source{env: env, home: home(env)}).load(nil)
}

// FromEnvironment is Load without the file, for a stack that must not touch stored state.
func FromEnvironment(environ []string) (*Settings, error) {
	return (&source{env: parseEnvironment(environ)}).load(nil)
}

// HomeAlone is settings that name the home folder and no app, for when the rest will not load.
func HomeAlone(environ []string) *Settings {
	env := parseEnvironment(environ)
	src := &source{env: env, home: home(env)}
	return &Settings{Home: src.home, Zone: time.Local, source: func() *source { return src }}
}

// Reload reads the same environment and the file again.
func (s *Settings) Reload() (*Settings, error) { return s.source().load(nil) }

// source is where settings come from.
type source struct {
	env  environment
	home string
	// unstored stands in for the file when there is no home.
	unstored string
	// staged is a folder whose files stand in for those of the home.
	staged string
}

// load reads text in place of the file, if it is given.
func (src *source) load(text *string) (*Settings, error) {
	l := &loader{drafts: map[string]*draft{}, staged: src.staged}
	l.Home, l.source, l.Dashboard = src.home, func() *source { return src }, true
	switch {
	case text != nil:
		l.readDocument(*text)
	case l.Home == "":
		l.readDocument(src.unstored)
	default:
		l.readFile(filepath.Join(l.Home, FileName))
	}
	l.readEnvironment(src.env)
	l.readBackupEnvironment(src.env)
	l.readNotifyVariables(src.env)
	return l.finish()
}

// HomeIsSet reports whether BOSUN_HOME chose the home folder.
func (s *Settings) HomeIsSet() bool { return s.source().env["BOSUN_HOME"] != "" }

// Instance returns the instance with that name, enabled or not.
func (s *Settings) Instance(name string) (Instance, bool) {
	at := slices.IndexFunc(s.Instances, func(i Instance) bool { return i.Name == instanceName(name) })
	if at < 0 {
		return Instance{}, false
	}
	return s.Instances[at], true
}

func home(env environment) string {
	if dir := env["BOSUN_HOME"]; dir != "" {
		return expandHome(dir)
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "" // No home is fine: the environment alone is enough.
	}
	return filepath.Join(dir, "bosun")
}

// loader gathers settings and mistakes from both sources.
type loader struct {
	Settings
	drafts   map[string]*draft
	problems []error
	staged   string
	// walked counts the values of the file that have been read.
	walked int
}

// draft is an instance that either source may still add to.
type draft struct {
	Instance
	// These record that one was given, even a wrong one, so that a mistake is reported once.
	address, key, password bool
	// onlyPreferences marks an entry that holds no more than a tool can save. It may be
	// for an instance in one host's environment, and must not stop a bosun outside that host.
	onlyPreferences bool
}

// signsIn reports whether the draft has what its app needs to let bosun in.
func (d *draft) signsIn() bool {
	login := d.password && (d.Username != "" || d.App.Login == PasswordAlone)
	return d.key || login || d.App.Open && !d.password && d.Username == ""
}

func (l *loader) draft(app App, name string) *draft {
	if l.drafts[name] == nil {
		l.drafts[name] = &draft{Instance: Instance{Name: name, App: app, Enabled: true, Timeout: cmp.Or(app.DefaultTimeout, usualTimeout)}}
	}
	return l.drafts[name]
}

func (l *loader) finish() (*Settings, error) {
	l.Zone = cmp.Or(l.Zone, time.Local)
	for _, name := range slices.Sorted(maps.Keys(l.drafts)) {
		d := l.drafts[name]
		if d.Enabled && d.onlyPreferences && !d.InEnvironment {
			l.Warnings = append(l.Warnings, name+" is in "+FileName+" without an address, so it is left out. Set "+d.Variable("URL")+" to use it here.")
			continue
		}
		l.Instances = append(l.Instances, d.Instance)
	}
	slices.SortFunc(l.Instances, func(a, b Instance) int {
		return cmp.Or(slices.Index(Apps, a.App)-slices.Index(Apps, b.App), strings.Compare(a.Name, b.Name))
	})
	for _, instance := range l.Instances {
		d := l.drafts[instance.Name]
		if d.Enabled && !d.address {
			l.fail(d.Variable("URL"), "is missing. Set it, or instances.%s.url in %s, to %s's address", d.Name, FileName, d.App.Title)
		}
		if d.Enabled && !d.signsIn() {
			l.missingCredential(d)
		}
	}
	if err := errors.Join(l.problems...); err != nil {
		return nil, err
	}
	return &l.Settings, nil
}

func (l *loader) missingCredential(d *draft) {
	suffix, noun := d.App.Key, "key"
	switch {
	case d.password:
		suffix, noun = "USERNAME", "user name"
	case d.Username != "" || d.App.Key == "":
		suffix, noun = "PASSWORD", "password"
	}
	l.fail(d.Variable(suffix), "is missing. Set it, or instances.%s.%s in %s, to the %s in %s's %s",
		d.Name, strings.ToLower(suffix), FileName, noun, d.App.Title, d.App.KeyPlace)
}
