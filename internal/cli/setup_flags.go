package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bosun/internal/apps"
	"bosun/internal/cli/kit"
	"bosun/internal/cli/setup"
	"bosun/internal/config"
	"bosun/internal/media"
)

// setupFlags is `bosun setup` for scripts.
type setupFlags struct {
	given *pflag.FlagSet
	// ofApp are the flags that describe one app.
	ofApp *pflag.FlagSet

	url, configXML, linked, username, proxyUser string
	headerFiles                                 []string
	client, profile                             string
	remove, fromEnvironment, links, noTest      bool
	signIn                                      bool
}

func (f *setupFlags) add(cmd *cobra.Command) {
	app := pflag.NewFlagSet("app", pflag.ContinueOnError)
	app.SortFlags, cmd.Flags().SortFlags, f.ofApp = false, false, app
	app.StringVar(&f.url, "url", "", "the app's `ADDRESS`, with its URL base")
	app.String("api-key-file", "", "a `FILE` that holds the API key or token, or - for standard input")
	app.String("api-key", "", "the `KEY` itself, which other users can see in the process list")
	app.StringVar(&f.username, "username", "", "the app's user `NAME`")
	app.String("password-file", "", "a `FILE` that holds the password, or - for standard input")
	app.String("password", "", "the `PASSWORD` itself, which other users can see in the process list")
	app.StringVar(&f.configXML, "config-xml", "", "take the key, port and URL base from the Servarr config.xml at `PATH`")
	app.StringVar(&f.linked, "linked", "", "accept the app that --links lists at this `ADDRESS`")
	app.String("quality-profile", "", "Sonarr's or Radarr's default profile, by `NAME`")
	app.String("root-folder", "", "Sonarr's or Radarr's default root folder, by `PATH`")
	app.String("public-url", "", "the `ADDRESS` at which people reach a media server, for links to its titles")
	app.StringVar(&f.proxyUser, "proxy-username", "", "the user `NAME` for a proxy in front of the app")
	app.String("proxy-password-file", "", "a `FILE` that holds the proxy's password, or - for standard input")
	app.StringArrayVar(&f.headerFiles, "header-file", nil, "a header for a proxy, as `NAME=FILE`; repeatable")
	app.String("ca-file", "", "a PEM `FILE` of certificates to trust")
	app.Bool("skip-tls-verify", false, "accept any certificate")
	app.Bool("allow-unsupported-version", false, "use an app older than the minimum")
	app.Bool("use-plex-tv", false, "let bosun contact plex.tv, to see what each Plex user is part-way through")
	app.BoolVar(&f.signIn, "sign-in", false, "get Plex's token by signing in at a link, and turn plex.tv on")
	app.Bool("read-only", false, "refuse every change to this app")
	app.Bool("enabled", true, "--enabled=false switches the app off")
	all := cmd.Flags()
	all.AddFlagSet(app)
	all.BoolVar(&f.noTest, "no-test", false, "save without contacting the app")
	all.BoolVar(&f.remove, "remove", false, "take the app out of the settings")
	all.BoolVar(&f.fromEnvironment, "from-environment", false, "copy the app, or all apps, from the environment to "+config.FileName)
	all.BoolVar(&f.links, "links", false, "list the apps that "+setup.LinkSources("or")+" links to and bosun lacks")
	all.StringVar(&f.client, "client", "", "end with the kit for this `CLIENT`: "+strings.Join(kit.Clients(), ", "))
	all.StringVar(&f.profile, "profile", "", "the kit's `PROFILE`: observe, manage, admin or unrestricted")
	all.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.Replace(name, "token", "api-key", 1))
	})
}

func (f *setupFlags) describesApp() (does bool) {
	f.ofApp.VisitAll(func(flag *pflag.Flag) { does = does || flag.Changed })
	return does
}

// text is nil for a flag that was not given.
func (f *setupFlags) text(name string) *string {
	if !f.given.Changed(name) {
		return nil
	}
	return new(f.given.Lookup(name).Value.String())
}

func (f *setupFlags) toggle(name string) *bool {
	if text := f.text(name); text != nil {
		return new(*text == "true")
	}
	return nil
}

func (f *setupFlags) check(name string) error {
	for _, flag := range []string{"url", "config-xml", "linked"} {
		if text := f.text(flag); text != nil && strings.TrimSpace(*text) == "" {
			return fmt.Errorf("--%s is empty. Give it a value, or leave it out.", flag)
		}
	}
	several := func(given ...bool) bool { return len(slices.DeleteFunc(given, func(is bool) bool { return !is })) > 1 }
	switch {
	case several(f.describesApp(), f.remove, f.fromEnvironment, f.links):
		return errors.New("--remove, --from-environment, --links and an app's own flags each do one job. Give one at a time.")
	case several(f.configXML != "", f.linked != ""):
		return errors.New("--config-xml and --linked both say where the app is. Keep one.")
	case f.signIn && (f.given.Changed("api-key") || f.given.Changed("api-key-file")):
		return errors.New("--sign-in gets the token, so leave the token out.")
	case f.signIn && (f.noTest || f.given.Changed("use-plex-tv") && !*f.toggle("use-plex-tv")):
		return errors.New("--sign-in contacts the app and turns plex.tv on, so it goes with neither --no-test nor --use-plex-tv=false.")
	case name == "" && (f.remove || f.describesApp() && f.configXML == ""):
		return errors.New("Name the app, as in `bosun setup sonarr --url …`.")
	case f.profile != "" && f.client == "":
		return errors.New("--profile is the kit's, so it needs --client. An app's default profile is --quality-profile.")
	case !f.describesApp() && !f.remove && !f.fromEnvironment && !f.links && f.client == "":
		return errors.New("These flags leave nothing to do. See `bosun setup --help`")
	}
	return nil
}

// script does what the flags say, and asks nothing.
func (s *setupRun) script(ctx context.Context, name string, f *setupFlags) error {
	err := f.check(name)
	if err == nil && f.client != "" {
		_, err = s.kit(f.client, f.profile) // A mistake here must not follow a save.
	}
	switch {
	case err != nil:
	case f.remove:
		err = s.remove(ctx, name)
	case f.fromEnvironment:
		err = s.takeOverAll(ctx, name, f.noTest)
	case f.links:
		err = s.listLinks(ctx)
	case f.describesApp():
		err = s.saveFromFlags(ctx, name, f)
	}
	if err != nil || f.client == "" {
		return err
	}
	return s.printKit(f.client, f.profile)
}

func (s *setupRun) saveFromFlags(ctx context.Context, name string, f *setupFlags) (err error) {
	entry := setup.Entry{Name: name}
	if f.configXML != "" {
		entry, err = setup.ReadConfigXML(typedPath(f.configXML), name)
		if i, taken := s.Settings().Instance(entry.Name); name == "" && taken && i.APIKey.Reveal() != entry.Key.Reveal() {
			return fmt.Errorf("%s is set up with another key. Name it to replace it, or name a new one such as %s.", i.Name, setup.FreeName(s.Settings(), i.Name))
		}
	} else if f.linked != "" {
		entry, err = s.linkAt(ctx, name, f.linked)
	}
	if err != nil {
		return err
	}
	if err := s.readSecrets(ctx, f, &entry); err != nil {
		return err
	}
	if err := entry.SetTypedAddress(s.Settings(), f.url); err != nil {
		return err
	}
	entry.Username = cmp.Or(f.username, entry.Username)
	entry.ProxyUser = f.proxyUser
	entry.SkipVerify, entry.AllowUnsupportedVersion = f.toggle("skip-tls-verify"), f.toggle("allow-unsupported-version")
	entry.ReadOnly, entry.Enabled = f.toggle("read-only"), f.toggle("enabled")
	entry.UseAccounts = f.toggle("use-plex-tv")
	entry.PublicURL = f.text("public-url")
	entry.QualityProfile, entry.RootFolder = f.text("quality-profile"), f.text("root-folder")
	if path := f.text("ca-file"); path != nil {
		entry.CAFile = new(typedPath(*path))
	}
	if i, _ := s.Settings().Instance(entry.Name); i.URL == nil && entry.Address == "" {
		return fmt.Errorf("%s is not set up yet. Give its address with --url.", entry.Name)
	}
	if f.signIn {
		if entry, err = s.signIn(ctx, entry); err != nil {
			return err
		}
	}
	if err := setup.Validate(s.Core, entry); err != nil {
		return err
	}
	// An app that is down can still be switched off.
	if !f.noTest && (entry.Enabled == nil || *entry.Enabled) {
		if _, err := s.test(ctx, &entry); err != nil {
			return fmt.Errorf("%w\nNothing was saved. `bosun setup --help` has the flags for a proxy or a certificate, and --no-test saves it as it is.", err)
		}
		if err := s.checkDefaults(ctx, &entry); err != nil {
			return err
		}
	}
	return s.save(ctx, entry)
}

// checkDefaults holds the entry to what the app has, in the app's own spelling.
func (s *setupRun) checkDefaults(ctx context.Context, entry *setup.Entry) error {
	given := func(value *string) bool { return value != nil && *value != "" }
	if !given(entry.QualityProfile) && !given(entry.RootFolder) {
		return nil
	}
	offered, err := setup.ReadDefaults(ctx, s.Core, *entry)
	if err != nil {
		return err
	}
	match := func(flag string, value *string, choices []string, same func(a, b string) bool) error {
		if !given(value) {
			return nil
		}
		if at := slices.IndexFunc(choices, func(choice string) bool { return same(choice, strings.TrimSpace(*value)) }); at >= 0 {
			*value = choices[at]
			return nil
		}
		return fmt.Errorf("%s names one that %s does not have, so nothing was saved. It has: %s", flag, entry.Name, s.shown(cmp.Or(strings.Join(choices, ", "), "none")))
	}
	return errors.Join(
		match("--quality-profile", entry.QualityProfile, offered.Profiles, strings.EqualFold),
		match("--root-folder", entry.RootFolder, offered.RootFolders, media.SamePath),
	)
}

// takeOverAll goes on after a failure, since each instance stands alone.
func (s *setupRun) takeOverAll(ctx context.Context, name string, noTest bool) (failures error) {
	instances := slices.DeleteFunc(setup.OnlyInEnvironment(s.Settings()), func(i config.Instance) bool { return name != "" && i.Name != name })
	if _, known := s.Settings().Instance(name); name != "" && !known {
		return fmt.Errorf("%s is not set in the environment.", name)
	} else if len(instances) == 0 {
		s.say("Nothing is set in the environment alone.")
	}
	for _, i := range instances {
		var err error
		if !noTest {
			_, err = s.test(ctx, &setup.Entry{Name: i.Name})
		}
		if err == nil {
			err = s.takeOver(ctx, i)
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s was not copied. %w", i.Name, err))
		}
		if ctx.Err() != nil {
			return cmp.Or(failures, errors.New("Interrupted."))
		}
	}
	return failures
}

func (s *setupRun) links(ctx context.Context) ([]setup.Link, error) {
	if !slices.ContainsFunc(s.Settings().Instances, setup.HasLinks) {
		return nil, fmt.Errorf("Only %s know other apps. Set one of them up first.", setup.LinkSources("and"))
	}
	links, err := setup.Links(ctx, s.Core)
	if err != nil {
		return links, errors.New("Not every link could be read. " + s.Catalog.Redactor().Line(err.Error()))
	}
	if len(links) == 0 {
		s.say("No linked app is left to set up.")
	}
	return links, nil
}

func (s *setupRun) listLinks(ctx context.Context) error {
	links, err := s.links(ctx)
	table := newTable(s.p.Stdout)
	for _, link := range links {
		credential := "needs its " + setup.SecretName(link.App)
		if link.Key.IsSet() {
			credential = "key included"
		} else if link.Username != "" {
			credential = "needs its password"
		}
		fmt.Fprintf(table, "%s\t%s\tfrom %s\t%s\n", setup.FreeName(s.Settings(), link.Name), link.Address, link.From, credential)
	}
	return cmp.Or(table.Flush(), err)
}

// linkAt returns the offer that a script accepts by giving its address.
func (s *setupRun) linkAt(ctx context.Context, name, address string) (setup.Entry, error) {
	app, _ := apps.All.Of(name)
	readings, err := app.ParseTyped(address)
	if err != nil {
		return setup.Entry{}, err
	}
	accepted := readings[0] // As --links lists it.

	if i, _ := s.Settings().Instance(name); i.URL != nil && *i.URL == *accepted {
		return setup.Entry{Name: name}, nil // The script has run before.
	}
	links, err := s.links(ctx)
	for _, link := range links {
		if link.App.Name == app.Name && strings.EqualFold(link.Address, accepted.String()) {
			link.Name = name
			return link.Entry, nil
		}
	}
	return setup.Entry{}, cmp.Or(err, fmt.Errorf("No %s is on offer at that address. `bosun setup --links` lists those that are.", app.Title))
}
