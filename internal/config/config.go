// Package config turns the environment and config.yaml into settings. Its
// errors name the setting and never its value.
package config

import (
	"crypto/x509"
	"net/url"
	"path/filepath"
	"strings"
	"time"
	_ "time/tzdata" // Windows and minimal containers have no zone database.

	"bosun/internal/lists"
)

// Instance is one running copy of an app.
type Instance struct {
	// Name is the app's name, or that and a suffix, as in "radarr-4k".
	Name    string
	App     App
	Enabled bool

	// URL has the scheme unix for a container engine's socket.
	URL *url.URL
	// PublicURL is where people reach the app, or nil. bosun shows it in links, and never contacts it.
	PublicURL *url.URL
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
	// UseAccounts lets bosun contact the app's AccountService, which is at AccountsURL.
	UseAccounts bool
	AccountsURL *url.URL

	// InFile is set when config.yaml alone says where the instance is and how to sign in.
	InFile bool
	// InEnvironment is set when the environment gives its address or a credential.
	InEnvironment bool
	// SecretInFile is set when one of its secrets is read from a file of its own.
	SecretInFile bool
}

// Variable returns the name of one of the instance's environment variables.
func (i Instance) Variable(suffix string) string {
	if suffix == "URL" && i.Name == i.App.Name && i.App.AddressVariable != "" {
		return i.App.AddressVariable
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

// ProxyScheme is the scheme, in lower case, of the Authorization header that is meant for a proxy, or blank.
func (i Instance) ProxyScheme() string {
	if i.ProxyUser != "" {
		return "basic"
	}

	scheme, _, _ := strings.Cut(i.Headers["Authorization"].Reveal(), " ")
	return strings.ToLower(scheme)
}

// Choice is a setting whose valid values another package knows.
type Choice struct {
	Value string
	// Source names the setting that gave the value, for errors.
	Source string
}

// Settings is everything that the environment and the file say.
type Settings struct {
	// Apps are the kinds of app that an instance may be of.
	Apps Apps

	Home      string
	Profile   Choice
	Groups    Choice
	Zone      *time.Location
	Instances []Instance
	Remote    Remote
	Backups   Backups
	Notify    Notify
	People    []Person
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
func Load(apps Apps, environ []string) (*Settings, error) {
	env := parseEnvironment(environ)
	return (&source{apps: apps, env: env, home: home(env)}).load(nil)
}

// FromEnvironment is Load without the file, for a stack that must not touch stored state.
func FromEnvironment(apps Apps, environ []string) (*Settings, error) {
	return (&source{apps: apps, env: parseEnvironment(environ)}).load(nil)
}

// Reload reads the same environment and the file again.
func (s *Settings) Reload() (*Settings, error) { return s.source().load(nil) }

// HomeIsSet reports whether BOSUN_HOME chose the home folder.
func (s *Settings) HomeIsSet() bool { return s.source().env["BOSUN_HOME"] != "" }

// Instance returns the instance with that name, enabled or not.
func (s *Settings) Instance(name string) (Instance, bool) {
	return lists.Find(s.Instances, func(i Instance) bool { return i.Name == instanceName(name) })
}

// Bare is the home and nothing of any app, for the commands that must work when the settings do not load.
func Bare(apps Apps, environ []string) (*Settings, error) {
	full := &source{apps: apps, env: parseEnvironment(environ), home: Home(environ)}
	kept := environment{"BOSUN_BACKUP_FOLDER": full.env["BOSUN_BACKUP_FOLDER"]}
	settings, err := (&source{apps: apps, env: kept, home: full.home}).load(new(""))
	if err == nil {
		settings.source = func() *source { return full }
	}
	return settings, err
}

// Staged returns the settings as they would be if the files in a folder replaced those of the home.
func (s *Settings) Staged(folder string) (*Settings, error) {
	src := *s.source()
	src.staged = folder
	text, _ := readText(filepath.Join(folder, FileName)) // No file is no settings.
	return src.load(&text)
}
