package dashboard

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"bosun/internal/apps"
	"bosun/internal/catalog"
	"bosun/internal/cli/setup"
	"bosun/internal/config"
	"bosun/internal/fault"
)

// appView is an instance without its address or its secrets.
type appView struct {
	Name string
	App  config.App
	// State is ok, failing, checking or off.
	State, Version, Secret       string
	Exists, Enabled, ReadOnly    bool
	SkipVerify, HasCA, HasProxy  bool
	InEnvironment, SecretInFile  bool
	UseAccounts, HasPublicURL    bool
	Headers                      []string
	TakesUserName, TakesPassword bool
	Example                      own
}

func viewOf(i config.Instance) appView {
	return appView{
		Name: i.Name, App: i.App, Secret: setup.SecretName(i.App), Exists: i.Name != "", Enabled: i.Enabled, ReadOnly: i.ReadOnly,
		SkipVerify: i.SkipVerify, HasCA: i.RootCAs != nil, HasProxy: i.ProxyUser != "", InEnvironment: i.InEnvironment, SecretInFile: i.SecretInFile,
		Headers: slices.Sorted(maps.Keys(i.Headers)), TakesUserName: i.App.Login == config.UserAndPassword, TakesPassword: i.App.Login != config.NoLogin,
		Example: own(setup.UsualAddress(i.App)), UseAccounts: i.UseAccounts, HasPublicURL: i.PublicURL != nil,
	}
}

// appRows takes a nil checkup for one that is under way.
func (d *Dashboard) appRows(c *checkup) (rows []appView) {
	for _, instance := range d.Core.Settings().Instances {
		row := viewOf(instance)
		if row.State = "checking"; !instance.Enabled {
			row.State = "off"
		} else if c != nil {
			for _, checked := range c.Health.Checked {
				if checked.Instance == instance.Name {
					row.Version, row.State = checked.Version, map[bool]string{true: "ok", false: "failing"}[checked.Usable]
				}
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (v *visit) appsPage() error {
	c, err := v.promptCheckup()
	if err != nil {
		return err
	}
	return v.show("apps", "apps", "Apps", v.appRows(c))
}

func (v *visit) newAppPage() error {
	app, chosen := apps.All.Of(v.field("app"))
	if !chosen {
		return v.show("choose", "apps", "Add an app", apps.All)
	}
	view := viewOf(config.Instance{App: app, Enabled: true})
	if _, taken := v.Core.Settings().Instance(app.Name); !taken {
		view.Name = app.Name
	}
	return v.show("app", "apps", "Add "+app.Title, view)
}

func (v *visit) appPage() error {
	instance, found := v.Core.Settings().Instance(cmp.Or(v.r.PathValue("name"), v.field("name")))
	if !found {
		return notFound("app")
	}
	return v.show("app", "apps", instance.App.Title, viewOf(instance))
}

// appForm is the page that an app's form was sent from.
func (v *visit) appForm() error {
	if v.field("app") != "" {
		return v.newAppPage()
	}
	return v.appPage()
}

func (v *visit) appEntry() (setup.Entry, error) {
	secret := func(name string) config.Secret { return config.NewSecret(v.r.PostForm.Get(name)) }
	ticked := func(name string) *bool { return new(v.field(name) != "") }
	entry := setup.Entry{
		Name: setup.TypedName(v.field("name")), Key: secret("key"), Username: v.field("username"), Password: secret("password"),
		ProxyUser: v.field("proxyUser"), ProxyPassword: secret("proxyPassword"),
		Enabled: ticked("enabled"), ReadOnly: ticked("readOnly"), SkipVerify: ticked("skipVerify"),
	}
	if name, value := v.field("headerName"), secret("headerValue"); name != "" || value.IsSet() {
		entry.Headers = map[string]config.Secret{name: value}
	}
	if file := v.field("caFile"); file != "" || *ticked("dropCA") {
		entry.CAFile = &file
	}
	if address := v.field("publicURL"); address != "" || *ticked("dropPublicURL") {
		entry.PublicURL = &address
	}
	if app, _ := apps.All.Of(entry.Name); app.Accounts != nil {
		entry.UseAccounts = ticked("useAccounts")
	}
	adding := v.field("app")
	if _, taken := v.Core.Settings().Instance(entry.Name); adding != "" && taken {
		return entry, fault.New(fault.Conflict, "An app has that name already.").Fix("Add a suffix, as in %s-2, or edit that one.", adding)
	}
	if app, _ := apps.All.Of(entry.Name); adding != "" && app.Name != adding {
		return entry, fault.New(fault.InvalidInput, "That name does not fit this app.").Fix("Use %[1]s, alone or with a suffix of letters and digits as in %[1]s-2.", adding)
	}

	err := entry.SetTypedAddress(v.Core.Settings(), v.field("address"))
	return entry, err
}

// saveApp tests first, unless it is told not to or the app is being switched off.
func (v *visit) saveApp() error {
	entry, err := v.appEntry()
	if err != nil {
		return err
	}
	do, answered := v.field("do"), ""
	if do == "signin" {
		return v.beginAppSignIn(entry)
	}
	if do == "test" || do != "untested" && *entry.Enabled {
		version, err := setup.TestTyped(v.ctx, v.Core, &entry)
		if err != nil {
			v.explain(entry, err)
			return nil
		}
		answered = "It answers as version " + version + "."
	}
	if do == "test" {
		v.say(http.StatusOK, &notice{Tone: "good", Title: "The connection works.", Lines: []string{answered, "Nothing has been saved."}})
		return nil
	}
	name, err := setup.Save(v.ctx, v.Core, v.owner, entry)
	if err != nil {
		return err
	}
	return v.done("/apps", "Saved "+name+".", answered)
}

// explain says why a test failed. A better address is shown only in place of one that was just typed.
func (v *visit) explain(entry setup.Entry, err error) {
	failure, better := setup.Explain(v.ctx, v.Core, entry, err)
	n := noticeOf(failure)
	if better != "" {
		// Redaction would hide it in a sentence, if another app shares its host.
		elsewhere := strings.NewReplacer(better, "another address")
		if entry.Address != "" {
			elsewhere, n.Copy = strings.NewReplacer(better, "the address below"), own(better)
		}
		n.Title, n.Lines = elsewhere.Replace(failure.Message), []string{elsewhere.Replace(failure.Remedy)}
	}
	v.say(statusOf(failure), n)
}

func (v *visit) removeApp() error {
	instance, found := v.Core.Settings().Instance(v.r.PathValue("name"))
	if !found {
		return notFound("app")
	}
	name := instance.Name
	return v.ask(proposal{
		Title: "Remove " + name + "?", Verb: "Remove", Back: "/apps", Danger: true,
		Report: catalog.Report{Effects: []catalog.EffectLine{{
			Instance: name, Summary: "bosun forgets its address, secrets and defaults, and assistants can no longer reach it. " + instance.App.Title + " and its library are not touched.",
		}}},
		apply: func(v *visit) error {
			if err := setup.Remove(v.ctx, v.Core, v.owner, name); err != nil {
				return err
			}
			return v.done("/apps", "Removed "+name+".")
		},
	})
}
