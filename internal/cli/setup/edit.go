package setup

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps"
	"bosun/internal/config"
	"bosun/internal/fault"
)

// edit is an entry as changes to config.yaml, and what they would come to.
type edit struct {
	Entry
	app           config.App
	exists, moved bool
	before, after config.Instance
	changes       []config.Change
	settings      *config.Settings
}

func invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidInput, format, args...)
}

func prepare(settings *config.Settings, entry Entry) (*edit, error) {
	e := &edit{Entry: entry}
	e.Name = TypedName(e.Name)
	e.Username = strings.TrimSpace(e.Username)
	e.ProxyUser = strings.TrimSpace(e.ProxyUser)
	e.Key = config.NewSecret(strings.TrimSpace(e.Key.Reveal()))
	var known bool
	e.app, known = apps.All.Of(e.Name)
	if !known || len(e.Name) > 64 {
		return nil, invalid("That is not a name for an instance.").
			Fix("Use one of %s, alone or with a short suffix of letters and digits as in radarr-4k.", strings.Join(apps.All.Names(), ", "))
	}
	current, err := settings.Preview() // The file as it stands, which may be newer than the settings in force.
	if err != nil {
		return nil, err
	}
	e.before, e.exists = current.Instance(e.Name)
	if err := cmp.Or(e.address(), e.credentials()); err != nil {
		return nil, err
	}
	if e.UseAccounts != nil && e.app.Accounts == nil {
		return nil, invalid("%s has no account service to turn on or off.", e.app.Title).Fix("Leave that out.")
	}
	if e.PublicURL != nil && !e.app.TakesPublicURL() {
		return nil, invalid("%s takes no public address.", e.app.Title).Fix("Leave that out.")
	}
	e.options()
	e.settings, err = settings.Preview(e.changes...)
	if err != nil {
		if e.before.SecretInFile && strings.Contains(err.Error(), "repeats a secret") {
			err = fault.New(fault.NotPermitted, "That secret of %s is read from a file of its own.", e.Name).
				Fix("Put the new one in that file, or remove its _file setting from %s.", config.FileName)
		}
		return nil, err
	}
	e.after, _ = e.settings.Instance(e.Name)
	return e, e.tookEffect()
}

func (e *edit) set(value string, path ...string) {
	e.changes = append(e.changes, config.Change{Path: append([]string{"instances", e.Name}, path...), Value: value})
}

func (e *edit) clear(settings ...string) {
	for _, setting := range settings {
		e.set("", setting)
	}
}

func (e *edit) keySettings() []string {
	if e.app.Key == "" {
		return nil
	}
	return []string{strings.ToLower(e.app.Key), "api_key"}
}

func (e *edit) loginSettings() []string {
	return map[config.Login][]string{config.UserAndPassword: {"username", "password"}, config.PasswordAlone: {"password"}}[e.app.Login]
}

func (e *edit) address() error {
	text := strings.TrimSpace(e.Address)
	if text == "" && e.before.URL != nil {
		return nil
	}
	address, err := e.app.ParseAddress(text)
	if err != nil {
		return invalid("%s", err)
	}
	e.moved = e.before.URL == nil || !strings.EqualFold(address.String(), e.before.URL.String()) || address.Path != e.before.URL.Path
	if !e.moved {
		return nil
	}
	if err := e.mayMove(e.before); err != nil {
		return err
	}
	e.clear(slices.Concat(e.keySettings(), e.loginSettings(), []string{"headers", "basic_auth"})...)
	e.set(address.String(), "url")
	return nil
}

// mayMove refuses a new address while there is a secret that bosun cannot clear.
func (e *edit) mayMove(i config.Instance) error {
	switch {
	case i.InEnvironment:
		return fault.New(fault.NotPermitted, "The address of %s cannot be set here, because the environment gives its address or a credential.", e.Name).
			Fix("Set %s there and restart bosun, or remove its variables first.", i.Variable("URL"))
	case i.SecretInFile:
		return fault.New(fault.NotPermitted, "The address of %s cannot be changed here, because one of its secrets is read from a file.", e.Name).
			Fix("Change instances.%s.url in %s.", e.Name, config.FileName)
	}
	return nil
}

func (e *edit) credentials() error {
	app := e.app
	key := e.Key.IsSet()
	password := e.Password.IsSet()
	if password && !e.moved {
		e.Username = cmp.Or(e.Username, e.before.Username)
	}
	where := "It is in " + app.Title + "'s " + app.KeyPlace + "."
	switch {
	case key && app.Key == "":
		return invalid("%s takes no key.", app.Title).Fix("Leave it out.")
	case password && app.Login == config.NoLogin || e.Username != "" && app.Login != config.UserAndPassword:
		return invalid("%s takes no such sign-in.", app.Title).Fix("Give only its %s.", cmp.Or(SecretName(app), "address"))
	case strings.ContainsFunc(e.Key.Reveal(), func(r rune) bool { return r <= ' ' || r > '~' }):
		return invalid("The key holds a space or a character that no key has.").Fix("Copy it again. %s", where)
	case password && app.Login == config.UserAndPassword && e.Username == "":
		return invalid("The user name is missing.").Fix("Give it with the password.")
	case e.Username != "" && !password && !key && (e.moved || !e.before.Password.IsSet()):
		return invalid("The password is missing.").Fix("Give it with the user name.")
	case e.moved && !key && !password && !app.Open && e.exists:
		return invalid("A new address needs the %s again, since a stored one is never sent anywhere new.", SecretName(app)).Fix("%s", where)
	case e.moved && !key && !password && !app.Open:
		return invalid("The %s is missing.", SecretName(app)).Fix("%s", where)
	case (e.ProxyUser != "") != e.ProxyPassword.IsSet():
		return invalid("The proxy's sign-in is half given.").Fix("Give both its user name and its password, or neither.")
	}
	if key || password {
		e.clear(append(e.keySettings(), e.loginSettings()...)...)
	}
	if key {
		e.set(e.Key.Reveal(), e.keySettings()[0])
	}
	if password {
		e.set(e.Password.Reveal(), "password")
	}
	if e.Username != "" && (password || !key) {
		e.set(e.Username, "username")
	}
	if e.ProxyUser != "" {
		e.set(e.ProxyUser, "basic_auth", "username")
		e.set(e.ProxyPassword.Reveal(), "basic_auth", "password")
	}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		if !e.Headers[name].IsSet() || strings.TrimSpace(name) == "" {
			return invalid("A header is half given.").Fix("Give both its name and its value, or neither.")
		}
		e.set(e.Headers[name].Reveal(), "headers", strings.TrimSpace(name))
	}
	return nil
}

// SecretName is what an app's credential is called, or blank if it has none.
func SecretName(app config.App) string {
	if app.Key == "" && app.Login != config.NoLogin {
		return "password"
	}

	return app.KeyName()
}

func (e *edit) options() {
	// A switch in its usual position is left out of the file.
	flip := func(setting string, wanted *bool, was, usual bool) {
		switch {
		case wanted == nil || *wanted == was:
		case *wanted == usual:
			e.set("", setting)
		default:
			e.set(strconv.FormatBool(*wanted), setting)
		}
	}
	flip("enabled", e.Enabled, e.before.Enabled || !e.exists, true)
	flip("read_only", e.ReadOnly, e.before.ReadOnly, false)
	flip("skip_tls_verify", e.SkipVerify, e.before.SkipVerify, false)
	flip("allow_unsupported_version", e.AllowUnsupportedVersion, e.before.AllowUnsupportedVersion, false)
	if e.app.Accounts != nil {
		flip(e.app.Accounts.Setting, e.UseAccounts, e.before.UseAccounts, false)
	}
	text := func(setting string, wanted *string) {
		if wanted != nil {
			e.set(strings.TrimSpace(*wanted), setting)
		}
	}
	text("ca_file", e.CAFile)
	text("quality_profile", e.QualityProfile)
	text("root_folder", e.RootFolder)
	text("public_url", e.PublicURL)
}

// tookEffect refuses an edit that the environment would add a secret to, or overrule.
func (e *edit) tookEffect() error {
	if e.moved {
		if err := e.mayMove(e.after); err != nil {
			return err
		}
	}
	if e.UseAccounts != nil && *e.UseAccounts != e.after.UseAccounts {
		return fault.New(fault.NotPermitted, "Whether %s uses %s is set in the environment.", e.Name, e.app.Accounts.Name).
			Fix("Change %s there and restart bosun.", e.after.AccountsVariable())
	}
	overruled := func(given, inForce string) bool {
		return given != "" && strings.TrimSpace(given) != strings.TrimSpace(inForce)
	}
	if overruled(e.Key.Reveal(), e.after.APIKey.Reveal()) || overruled(e.Password.Reveal(), e.after.Password.Reveal()) {
		return fault.New(fault.NotPermitted, "The credential of %s comes from the environment or a file of its own, which would overrule this one.", e.Name).
			Fix("Change it there and restart bosun.")
	}
	return nil
}
