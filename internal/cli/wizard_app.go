package cli

import (
	"cmp"
	"fmt"
	"strings"

	"bosun/internal/apps"
	"bosun/internal/cli/setup"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
)

// open adds an instance, or offers what can be done with one that is there.
func (w *wizard) open(name string) {
	i, exists := w.Settings().Instance(name)
	if !exists || i.URL == nil {
		w.enter(name, "")
		return
	}
	flip := func(entry setup.Entry) func() { entry.Name = name; return func() { w.ok(w.save(w.ctx, entry)) } }
	var menu actions
	menu.add(true, "Test it", func() { _, err := w.test(w.ctx, &setup.Entry{Name: name}); w.ok(err) })
	menu.add(!i.InEnvironment, "Change its address or credential", func() { w.enter(name, i.URL.String()) })
	menu.add(i.InEnvironment && !i.InFile, "Copy it from the environment to "+config.FileName, func() { w.copyFromEnvironment(i) })
	menu.add(setup.HasDefaults(i.App), "Choose its default profile and root folder", func() { w.offerDefaults(name, true) })
	w.addAccountActions(&menu, i)
	menu.add(!i.ReadOnly, "Make it read-only", flip(setup.Entry{ReadOnly: new(true)}))
	menu.add(i.ReadOnly, "Allow changes to it", flip(setup.Entry{ReadOnly: new(false)}))
	menu.add(i.Enabled, "Switch it off", flip(setup.Entry{Enabled: new(false)}))
	menu.add(!i.Enabled, "Switch it on", flip(setup.Entry{Enabled: new(true)}))
	menu.add(!i.InEnvironment, "Remove it", func() {
		if w.yes("Remove "+name+" and its credentials from "+config.FileName+"?", false) {
			w.ok(w.remove(w.ctx, name))
		}
	})
	menu.add(!i.App.Can(media.RunsContainers), "Add another "+i.App.Title, func() {
		if other := w.askName(i.App); other != "" {
			w.open(other)
		}
	})
	w.choose(fmt.Sprintf("\n%s: %s", name, describeInstance(i)), menu, "back")
}

func (w *wizard) askName(app config.App) string {
	for w.going() {
		name, _ := instanceNamed(w.ask("Name", setup.FreeName(w.Settings(), app.Name)))
		if named, _ := apps.All.Of(name); named.Name == app.Name {
			return name
		}
		w.say("Give %s with a suffix of letters and digits, as in %[1]s-4k.", app.Name)
	}
	return ""
}

// enter asks where an instance is and how to sign in.
func (w *wizard) enter(name, address string) {
	app, _ := apps.All.Of(name)
	example := setup.UsualAddress(app)
	switch {
	case app.Socket != "":
		example += " or tcp://localhost:2375"
	case app.ConfigXML:
		example += ", or the path of its config.xml"
	}
	w.say("\nGive %s's address, such as %s.", app.Title, example)
	entry := setup.Entry{Name: name}
	if !w.askAddress(&entry, address) {
		return
	}
	if !entry.Key.IsSet() {
		w.askCredential(&entry, app)
	}
	w.connect(entry)
}

// askAddress reports false if none was given. A config.xml gives the key too.
func (w *wizard) askAddress(entry *setup.Entry, suggestion string) bool {
	app, _ := apps.All.Of(entry.Name)
	for {
		answer := w.ask("Address", suggestion)
		if answer == "" {
			return false
		}
		if app.ConfigXML && namesConfigXML(answer) {
			if read, err := setup.ReadConfigXML(typedPath(answer), entry.Name); w.ok(err) {
				entry.Address, entry.Key = read.Address, read.Key
				return w.confirmConfigXML(entry)
			}
		} else if w.ok(entry.SetTypedAddress(w.Settings(), answer)) {
			return true
		}
	}
}

// askCredential asks for whatever the app signs in with. The entry may bring a user name from a link.
func (w *wizard) askCredential(entry *setup.Entry, app config.App) {
	secret := setup.SecretName(app)
	if secret == "" {
		return
	}
	entry.Key, entry.Password = config.Secret{}, config.Secret{}
	if app.Accounts != nil && w.offerAccounts(entry, app.Accounts) {
		return
	}
	w.say("See %s's %s.", app.Title, app.KeyPlace)
	address, _ := app.ParseAddress(entry.Address)
	if i, _ := w.Settings().Instance(entry.Name); i.URL != nil && address != nil && *i.URL == *address {
		w.say("With no answer, what is saved stays.")
	} else if i.URL != nil {
		w.say("A saved credential is never sent to a new address, so give it again.")
	} else if app.Open {
		w.say("Give no answer if it asks for no sign-in.")
	}
	if app.Login == config.UserAndPassword {
		question := "User name"
		if entry.Username != "" {
			question += " (Enter for the same one)"
		} else if app.Key != "" {
			question += " (Enter to give its " + secret + " instead)"
		}
		entry.Username = cmp.Or(w.ask(question, ""), entry.Username)
	}
	if entry.Username != "" || app.Login == config.PasswordAlone {
		entry.Password = w.askSecret("Password")
	}
	if !entry.Password.IsSet() {
		if entry.Username = ""; app.Key != "" {
			entry.Key = w.askSecret(strings.ToUpper(secret[:1]) + secret[1:])
		}
	}
}

// connect tests an entry until it works or the person gives up, then saves it and offers what follows from it.
func (w *wizard) connect(entry setup.Entry) {
	app, _ := apps.All.Of(entry.Name)
	before, _ := w.Settings().Instance(entry.Name)
	entry.Enabled = new(true)
	for {
		if !w.going() {
			return
		}
		better, err := w.test(w.ctx, &entry)
		if w.ok(err) {
			break
		}
		if better != "" && w.yes("Try "+better+"?", true) {
			entry.Address = better
		} else if !w.mend(&entry, app, err) {
			return
		}
	}
	if !w.ok(w.save(w.ctx, entry)) {
		return
	}
	saved, _ := w.Settings().Instance(entry.Name)
	if moved := before.URL == nil || *before.URL != *saved.URL; moved && setup.HasDefaults(app) {
		w.offerDefaults(entry.Name, false)
	} else if moved && setup.HasLinks(saved) && w.going() {
		w.offerLinks()
	}
}

// mend offers the ways on from a failed test, and reports whether to test again.
func (w *wizard) mend(entry *setup.Entry, app config.App, failure error) (again bool) {
	secure, again := strings.HasPrefix(strings.ToLower(entry.Address), "https:"), true
	var menu actions
	menu.add(true, "Try again", func() {})
	menu.add(true, "Change the address", func() { w.askAddress(entry, entry.Address) })
	menu.add(setup.SecretName(app) != "", "Give the credential again", func() { w.askCredential(entry, app) })
	menu.add(true, "Sign in to a proxy in front of it", func() {
		entry.ProxyUser, entry.ProxyPassword = w.ask("The proxy's user name", ""), w.askSecret("The proxy's password")
	})
	menu.add(true, "Send a header that a proxy accepts", func() {
		entry.Headers = map[string]config.Secret{}
		for name := w.ask("Header name", ""); name != ""; name = w.ask("Another header's name (Enter for none)", "") {
			entry.Headers[name] = w.askSecret("Its value")
		}
	})
	menu.add(secure, "Trust a CA file", func() {
		entry.CAFile, entry.SkipVerify = new(typedPath(w.ask("Path of the PEM file", ""))), new(false)
	})
	menu.add(secure, "Accept any certificate, which lets anyone in between read the credential", func() { entry.CAFile, entry.SkipVerify = new(""), new(true) })
	menu.add(fault.Is(failure, fault.Unsupported) && app.Takes(config.VersionOption), "Use this old version", func() { entry.AllowUnsupportedVersion = new(true) })
	menu.add(setup.Validate(w.Core, *entry) == nil, "Save it as it is", func() { w.ok(w.save(w.ctx, *entry)); again = false })
	return w.choose("What now?", menu, "leaving it unsaved") && again
}

// offerDefaults skips a list of one, which bosun uses by itself, unless the person asked.
func (w *wizard) offerDefaults(name string, asked bool) {
	offered, err := setup.ReadDefaults(w.ctx, w.Core, setup.Entry{Name: name})
	if err != nil {
		w.say("Its profiles and root folders could not be read. %s", w.Catalog.Redactor().Line(err.Error()))
		return
	}
	i, _ := w.Settings().Instance(name)
	pick := func(what, current string, choices []string) *string {
		const none = "None: choose each time"
		switch {
		case len(choices) == 0:
			w.say("%s has no %s yet. Create one there before adding a title.", name, what)
			return nil
		case current != "":
			choices = append(choices, none)
		case len(choices) == 1 && !asked:
			w.say("New titles get its only %s, %s.", what, w.shown(choices[0]))
			return nil
		}
		switch choice := w.pick("\nWhich "+what+" do new titles get?", choices, w.shown(cmp.Or(current, "choosing each time"))); choice {
		case "":
			return nil
		case none:
			return new("")
		default:
			return &choice
		}
	}
	entry := setup.Entry{Name: name, QualityProfile: pick("quality profile", i.QualityProfile, offered.Profiles), RootFolder: pick("root folder", i.RootFolder, offered.RootFolders)}
	if entry.QualityProfile != nil || entry.RootFolder != nil {
		w.ok(w.save(w.ctx, entry))
	}
}
