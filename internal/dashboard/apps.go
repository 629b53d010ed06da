package dashboard

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/setup"
	"bosun/internal/tool"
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
	Headers                      []string
	TakesUserName, TakesPassword bool
	Example                      own
}

// usualPorts are only for the example in the address field.
const usualPorts = "sonarr:8989 radarr:7878 prowlarr:9696 lidarr:8686 bazarr:6767 seerr:5055 qbittorrent:8080 transmission:9091 deluge:8112 " +
	"sabnzbd:8080 nzbget:6789 plex:32400 jellyfin:8096 immich:2283 romm:8080 maintainerr:6246 tracearr:3000 bookorbit:3000"

func viewOf(i config.Instance) appView {
	view := appView{
		Name: i.Name, App: i.App, Secret: setup.SecretName(i.App), Exists: i.Name != "", Enabled: i.Enabled, ReadOnly: i.ReadOnly,
		SkipVerify: i.SkipVerify, HasCA: i.RootCAs != nil, HasProxy: i.ProxyUser != "", InEnvironment: i.InEnvironment, SecretInFile: i.SecretInFile,
		Headers: slices.Sorted(maps.Keys(i.Headers)), TakesUserName: i.App.Login == config.UserAndPassword, TakesPassword: i.App.Login != config.NoLogin,
		Example: "unix:///var/run/docker.sock",
	}
	for pair := range strings.FieldsSeq(usualPorts) {
		if port, ok := strings.CutPrefix(pair, i.App.Name+":"); ok {
			view.Example = own("http://localhost:" + port)
		}
	}
	return view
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
	app, chosen := config.AppOf(v.field("app"))
	if !chosen {
		return v.show("choose", "apps", "Add an app", config.Apps)
	}
	view := viewOf(config.Instance{App: app, Enabled: true})
	if _, taken := v.Core.Settings().Instance(app.Name); !taken {
		view.Name = app.Name
	}
	return v.show("app", "apps", "Add "+app.Title, view)
}

func (v *visit) appPage() error {
	instance, found := v.Core.Settings().Instance(v.r.PathValue("name"))
	if !found {
		return notFound("app")
	}
	return v.show("app", "apps", instance.App.Title, viewOf(instance))
}

func (v *visit) appEntry() (setup.Entry, error) {
	secret := func(name string) config.Secret { return config.NewSecret(v.r.PostForm.Get(name)) }
	ticked := func(name string) *bool { return new(v.field(name) != "") }
	entry := setup.Entry{
		Name: v.field("name"), Address: v.field("address"), Key: secret("key"), Username: v.field("username"), Password: secret("password"),
		ProxyUser: v.field("proxyUser"), ProxyPassword: secret("proxyPassword"),
		Enabled: ticked("enabled"), ReadOnly: ticked("readOnly"), SkipVerify: ticked("skipVerify"),
	}
	if name, value := v.field("headerName"), secret("headerValue"); name != "" || value.IsSet() {
		entry.Headers = map[string]config.Secret{name: value}
	}
	if file := v.field("caFile"); file != "" || *ticked("dropCA") {
		entry.CAFile = &file
	}
	adding := v.field("app")
	if _, taken := v.Core.Settings().Instance(entry.Name); adding != "" && taken {
		return entry, fault.New(fault.Conflict, "An app has that name already.").Fix("Add a suffix, as in %s-2, or edit that one.", adding)
	}
	if app, _ := config.AppOf(strings.ToLower(strings.ReplaceAll(entry.Name, "_", "-"))); adding != "" && app.Name != adding {
		return entry, fault.New(fault.InvalidInput, "That name does not fit this app.").Fix("Use %[1]s, alone or with a suffix of letters and digits as in %[1]s-2.", adding)
	}
	return entry, nil
}

// saveApp tests first, unless it is told not to or the app is being switched off.
func (v *visit) saveApp() error {
	entry, err := v.appEntry()
	if err != nil {
		return err
	}
	do, answered := v.field("do"), ""
	if do == "test" || do != "untested" && *entry.Enabled {
		version, err := setup.Test(v.ctx, v.Core, entry)
		if err != nil {
			return err
		}
		answered = "It answers as version " + version + "."
	}
	if do == "test" {
		v.say(http.StatusOK, &notice{"good", "The connection works.", []string{answered, "Nothing has been saved."}})
		return nil
	}
	name, err := setup.Save(v.ctx, v.Core, v.owner, entry)
	if err != nil {
		return err
	}
	return v.done("/apps", "Saved "+name+".", answered)
}

func (v *visit) removeApp() error {
	instance, found := v.Core.Settings().Instance(v.r.PathValue("name"))
	if !found {
		return notFound("app")
	}
	name := instance.Name
	return v.ask(proposal{
		Title: "Remove " + name + "?", Verb: "Remove", Back: "/apps", Danger: true,
		Report: tool.Report{Effects: []tool.EffectLine{{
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
