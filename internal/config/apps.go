package config

import (
	"context"
	"slices"
	"time"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// App is the descriptor of one kind of app: all that bosun knows of it before it asks the app.
// Each stands beside its adapter, and package apps lists them.
type App struct {
	Name  string
	Title string
	// FormerNames are what a person may still call it.
	FormerNames []string
	// ShortNames are what other software calls it in a variable's name.
	ShortNames []string
	// Subject says in a word or two what it is for, to a model that does not know its name.
	Subject      string
	Capabilities media.Capability
	// MinimumVersion is the oldest release that its client accepts, or blank for any.
	MinimumVersion string
	// New returns a client. It does no I/O.
	New func(instance Instance, now func() time.Time) Adapter

	// APIPath is appended to the address, and forgiven when pasted with it.
	APIPath string
	// AddressVariable, if any, is the only variable that the app has, for one whose name other software's variables begin with.
	AddressVariable string
	// AddressSuffix, if any, may end the name of the address's variable in place of URL.
	AddressSuffix string
	// TimeoutVariable, if any, overrides DefaultTimeout for every instance of the app.
	TimeoutVariable string
	DefaultTimeout  time.Duration
	// Options are its settings beyond those that every app has.
	Options Option

	// Key is what the app calls its key in a variable's name, or blank if it has none.
	Key string
	// KeyPlace says where a person finds the credential.
	KeyPlace string
	Login    Login
	// Open is set when the app may be used with no credential.
	Open bool

	// Port is where it listens unless it was told otherwise.
	Port int
	// Socket is the usual path of an app that listens on a Unix socket.
	Socket string
	// PastedEndings are its own pages and routes that people copy along with its address.
	PastedEndings []string
	// Pages are the paths of its web interface, which set-up drops from a pasted address.
	// "*" is any one segment, and "/..." any number of further ones.
	Pages []string
	// Images are the names of its container images, where they differ from its own.
	Images []string
	// ConfigXML is set when it keeps its port and key in a Servarr config.xml.
	ConfigXML bool
	// FixMatch is what a media server calls its command that corrects what a file was taken for.
	FixMatch string
	// TitlePage is the address at which people open a title of a media server. It has {server} and {item}
	// for their ids, and begins with {public_url} unless the page is on the app maker's own site.
	TitlePage string
	// Links is how set-up asks it for the other apps that it reaches.
	Links LinkAPI
	// Accounts is nil unless its users are kept by a service on the internet.
	Accounts *AccountService
}

// Adapter is what every app's client can do.
type Adapter interface {
	// Check proves the address and the credential, and returns the app's
	// version, read no longer than maxAge ago.
	Check(ctx context.Context, maxAge time.Duration) (version string, err error)
	Close()
}

// Constructor fits an adapter's own New to App.New.
func Constructor[Client Adapter](newClient func(Instance, func() time.Time) Client) func(Instance, func() time.Time) Adapter {
	return func(instance Instance, now func() time.Time) Adapter { return newClient(instance, now) }
}

// What apps call their keys.
const (
	APIKey = "API_KEY"
	Token  = "TOKEN"
)

// Login is the kind of sign-in that an app takes.
type Login int

// The kinds.
const (
	NoLogin Login = iota
	UserAndPassword
	PasswordAlone
)

// Option is a set of settings that only some apps have.
type Option uint

// The options.
const (
	// DefaultsOption is quality_profile and root_folder.
	DefaultsOption Option = 1 << iota
	// VersionOption is allow_unsupported_version.
	VersionOption
	// UserOption is user_id.
	UserOption
	// ContainersOption is containers.
	ContainersOption
)

// LinkAPI is the form in which an app gives the addresses of other apps.
type LinkAPI int

// The forms.
const (
	NoLinks LinkAPI = iota
	// ProviderLinks are a Servarr's lists of applications and download clients.
	ProviderLinks
	// SettingsLinks are Seerr's pages of settings, one for each app.
	SettingsLinks
)

// Apps on a home network answer in far less, and a hanging one holds up a whole health check.
const usualTimeout = 15 * time.Second

// Can reports whether the app has any of the capabilities.
func (a App) Can(wanted media.Capability) bool { return a.Capabilities.Can(wanted) }

// Takes reports whether the app has a setting.
func (a App) Takes(option Option) bool { return a.Options&option != 0 }

// KeyName is what a person calls the app's key, or blank if it has none.
func (a App) KeyName() string {
	switch a.Key {
	case APIKey:
		return "API key"
	case Token:
		return "token"
	}

	return ""
}

// pastedEndings are all the paths that are dropped from the end of an address.
func (a App) pastedEndings() []string {
	// Any version's, since one app's API path is pasted for another too.
	return slices.Concat(a.PastedEndings, []string{"/api/v1", "/api/v2", "/api/v3", "/api", a.APIPath})
}

// Apps is a list of descriptors, in the order that results use.
type Apps []App

// Of returns the app that an instance's name belongs to.
func (apps Apps) Of(instance string) (App, bool) {
	return lists.Find(apps, func(app App) bool { return app.owns(instance) })
}

// With returns the apps that have any of the capabilities.
func (apps Apps) With(wanted media.Capability) Apps {
	return lists.Where(apps, func(app App) bool { return app.Can(wanted) })
}

// Names lists the apps' names.
func (apps Apps) Names() []string {
	return lists.Map(apps, func(app App) string { return app.Name })
}

// Titles lists the apps' names as people write them.
func (apps Apps) Titles() []string {
	return lists.Map(apps, func(app App) string { return app.Title })
}

// AnyOf offers the apps as a choice: "Plex, Jellyfin or Emby".
func (apps Apps) AnyOf() string {
	return media.WordList(apps.Titles(), "or")
}

// Compare orders two apps as the list does.
func (apps Apps) Compare(a, b App) int {
	position := func(wanted App) int {
		return slices.IndexFunc(apps, func(app App) bool { return app.Name == wanted.Name })
	}

	return position(a) - position(b)
}
