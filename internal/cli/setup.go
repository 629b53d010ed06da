package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"bosun/internal/apps"
	"bosun/internal/cli/kit"
	"bosun/internal/cli/setup"
	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/redact"
)

const setupExamples = `  bosun setup
  bosun setup sonarr --url http://localhost:8989 --api-key-file - < sonarr.key
  bosun setup radarr-4k --config-xml /srv/radarr4k/config.xml --quality-profile Ultra-HD
  bosun setup plex --url http://localhost:32400 --sign-in
  bosun setup --from-environment --client claude
  bosun setup sonarr --remove`

func setupCommand(p *Process) *cobra.Command {
	var flags setupFlags
	cmd := &cobra.Command{
		Use: "setup [APP]", Short: "Connect apps and an assistant", Example: setupExamples, ValidArgs: apps.All.Names(),
		Long: "Connect apps and an assistant. At a terminal and with no flag, setup asks what it needs. With a flag it asks nothing.\n\n" +
			"APP is one of " + strings.Join(apps.All.Names(), ", ") + ", alone or with a suffix as in radarr-4k.",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 { // Not quoted: one may be a key.
				return errors.New("Name one app, and give the rest as flags. See `bosun setup --help`")
			}
			return nil
		},
		RunE: owned(p, func(cmd *cobra.Command, r *running, args []string) (err error) {
			if r.Settings().Home == "" {
				return errors.New("There is no folder to save the settings in. Set BOSUN_HOME to one.")
			}
			var name string
			if len(args) == 1 {
				if name, err = instanceNamed(args[0]); err != nil {
					return err
				}
			}
			s := &setupRun{running: r, p: p, in: newInput(p), out: p.Stdout}
			switch {
			case cmd.Flags().NFlag() > 0:
				flags.given = cmd.Flags()
				return s.script(cmd.Context(), name, &flags)
			case p.Terminal:
				return runWizard(cmd.Context(), s, name)
			}
			return errors.New("There is no terminal to ask at. Run `bosun setup` in one (with Docker, `docker exec -it`), or give flags:\n" + setupExamples)
		}),
	}
	flags.add(cmd)
	return cmd
}

// setupRun is what the wizard and the flags share.
type setupRun struct {
	*running
	p   *Process
	in  *input
	out io.Writer
}

func (s *setupRun) say(format string, args ...any) { fmt.Fprintf(s.out, format+"\n", args...) }

// shown cleans an app's text of secrets and control characters. Addresses stay, for the owner to judge.
func (s *setupRun) shown(text string) string {
	var secrets []config.Secret
	for _, instance := range s.Settings().Instances {
		secrets = append(secrets, instance.APIKey)
	}
	return redact.New(nil, secrets...).Line(text)
}

// test tries an entry live. After a failure it may know a better address.
func (s *setupRun) test(ctx context.Context, entry *setup.Entry) (better string, err error) {
	version, err := setup.TestTyped(ctx, s.Core, entry)
	if err != nil {
		failure, better := setup.Explain(ctx, s.Core, *entry, err)
		return better, failure
	}
	app, _ := apps.All.Of(entry.Name)
	s.say("%s answers.", strings.TrimSpace(app.Title+" "+version))
	return "", nil
}

// write makes one change to the settings. It does not begin after an interrupt, and is not cut short by one.
func (s *setupRun) write(ctx context.Context, done string, change func(context.Context) error) error {
	if ctx.Err() != nil {
		return errors.New("Interrupted.")
	}
	if err := change(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	s.say("%s", done)
	return nil
}

func (s *setupRun) save(ctx context.Context, entry setup.Entry) error {
	before, _ := s.Settings().Instance(entry.Name)
	err := s.write(ctx, "Saved "+entry.Name+".", func(ctx context.Context) error {
		_, err := setup.Save(ctx, s.Core, s.caller, entry)
		return err
	})
	if after, _ := s.Settings().Instance(entry.Name); len(after.Headers) < len(before.Headers) || after.ProxyUser == "" && before.ProxyUser != "" {
		s.say("The proxy's sign-in and headers were for the old address, and are gone.")
	}
	return err
}

func (s *setupRun) remove(ctx context.Context, name string) error {
	return s.write(ctx, "Removed "+name+". The app itself is untouched.", func(ctx context.Context) error { return setup.Remove(ctx, s.Core, s.caller, name) })
}

func (s *setupRun) takeOver(ctx context.Context, i config.Instance) error {
	done := fmt.Sprintf("Copied %s to %s. Where its variables are set, they still come first.", i.Name, config.FileName)
	return s.write(ctx, done, func(ctx context.Context) error { return setup.TakeOver(ctx, s.Core, s.caller, i) })
}

// kit is what `bosun mcp config` gives for the settings as they now stand.
func (s *setupRun) kit(client, profile string) (*kit.Kit, error) {
	request, settings := kit.Request{Client: client}, s.Settings()
	var profileErr, groupsErr error
	request.Profile, profileErr = choose("--profile", profile, settings.Profile, gate.ParseProfile)
	request.Groups, groupsErr = choose("--groups", "", settings.Groups, gate.ParseGroups)
	if err := cmp.Or(profileErr, groupsErr); err != nil {
		return nil, err
	}
	return kit.Make(request, s.Launcher, settings)
}

func (s *setupRun) printKit(client, profile string) error {
	made, err := s.kit(client, profile)
	if err == nil {
		_, err = fmt.Fprintf(s.p.Stdout, "\n%s\n", made)
	}
	return err
}

// instanceNamed spells a name as the settings do. Its error does not quote it.
func instanceNamed(text string) (string, error) {
	name := setup.TypedName(text)
	if _, known := apps.All.Of(name); known {
		return name, nil
	}
	guess := apps.All.Nearest(name)
	if guess != "" {
		guess = "Did you mean " + guess + "? "
	}
	return "", fmt.Errorf("That is not an app. %sUse one of %s, alone or with a suffix as in radarr-4k.", guess, strings.Join(apps.All.Names(), ", "))
}

// typedPath is the file that a person means by a path that was typed, pasted in quotes or dragged in.
func typedPath(text string) string {
	path := strings.Trim(strings.TrimSpace(text), `"'`)
	if path == "" {
		return ""
	}
	if filepath.Separator == '/' {
		path = strings.ReplaceAll(path, `\ `, " ")
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	}
	full, _ := filepath.Abs(path)
	return cmp.Or(full, path)
}
