package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// source is where settings come from.
type source struct {
	apps Apps
	env  environment
	home string
	// unstored stands in for the file when there is no home.
	unstored string
	// staged is a folder whose files stand in for those of the home.
	staged string
}

// load reads text in place of the file, if it is given.
func (src *source) load(text *string) (*Settings, error) { return src.read(text).finish() }

func (src *source) read(text *string) *loader {
	l := &loader{drafts: map[string]*draft{}, staged: src.staged}
	l.Apps = src.apps
	l.Home = src.home
	l.Dashboard = true
	l.source = func() *source { return src }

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
	return l
}

// loader gathers settings and mistakes from both sources.
type loader struct {
	Settings
	drafts   map[string]*draft
	problems []error
	staged   string
	// walked counts the values of the file that have been read.
	walked int
	// used names the variables that gave an instance its address or a credential.
	used []string
}

// draft is an instance that either source may still add to.
type draft struct {
	Instance
	// These record that one was given, even a wrong one, so that a mistake is reported once.
	address, key, password bool
	// onlyPreferences marks an entry that holds no address or credential, only choices. It may be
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
		return cmp.Or(l.Apps.Compare(a.App, b.App), strings.Compare(a.Name, b.Name))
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
	l.warnOfUnusedAccounts()
	if err := errors.Join(l.problems...); err != nil {
		return nil, err
	}
	return &l.Settings, nil
}

func (l *loader) missingCredential(d *draft) {
	suffix := d.App.Key
	noun := "key"
	switch {
	case d.password:
		suffix = "USERNAME"
		noun = "user name"
	case d.Username != "" || d.App.Key == "":
		suffix = "PASSWORD"
		noun = "password"
	}
	l.fail(d.Variable(suffix), "is missing. Set it, or instances.%s.%s in %s, to the %s in %s's %s",
		d.Name, strings.ToLower(suffix), FileName, noun, d.App.Title, d.App.KeyPlace)
}

// maxProblems is how many mistakes are reported at a time.
const maxProblems = 100

func (l *loader) fail(setting, format string, args ...any) {
	// A mistake in what is merged is met once for each use.
	problem := fmt.Errorf("%s %s.", setting, fmt.Sprintf(format, args...))
	if len(l.problems) < maxProblems && !slices.ContainsFunc(l.problems, func(known error) bool { return known.Error() == problem.Error() }) {
		l.problems = append(l.problems, problem)
	}
}
