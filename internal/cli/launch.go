package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bosun/internal/apps"
	"bosun/internal/backup"
	"bosun/internal/bosun"
	"bosun/internal/cli/kit"
	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/sim"
)

// demoPace lets a grab on the simulated stack be seen downloading before it is imported.
const demoPace = 2 * time.Second

// settingsPoll is how often a long-lived process looks at config.yaml.
const settingsPoll = time.Second

const (
	approvalsUsage = "how a person approves: prompt (the default), by a form in the host, or queue, with bosun approvals or the dashboard"
	seerrUserUsage = "the number of the Seerr user to act as"
	viewerUsage    = "the one person that it is for: it acts as them, and shows nothing of anyone else"
)

// launch is the flags that say what a command works on, and with what authority.
type launch struct {
	profile, groups, approvals string
	seerrUser                  int
	viewer                     viewerFlag
	demo                       bool
}

// viewerFlag refuses a blank name, so that a script's unset variable does not leave a caller unbound.
type viewerFlag string

func (f *viewerFlag) Set(text string) error {
	name, err := gate.ParseViewer(text)
	if err != nil {
		return fmt.Errorf("--viewer %w", err)
	}

	*f = viewerFlag(name)
	return nil
}

func (f *viewerFlag) String() string { return string(*f) }

func (*viewerFlag) Type() string { return "name" }

func (l *launch) addFlags(cmd *cobra.Command) {
	l.addAuthorityFlags(cmd)
	l.addDemoFlag(cmd)
}

func (l *launch) addAuthorityFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.profile, "profile", "", "observe, manage (the default), admin or unrestricted")
	cmd.Flags().StringVar(&l.groups, "groups", "", "tool groups to offer, separated by commas (default all; below admin, requests must be named)")
	cmd.Flags().StringVar(&l.approvals, "approvals", "", approvalsUsage)
	cmd.Flags().IntVar(&l.seerrUser, "seerr-user", 0, seerrUserUsage)
	cmd.Flags().Var(&l.viewer, "viewer", viewerUsage)
}

func (l *launch) addDemoFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&l.demo, "demo", false, "use a simulated stack, and no real app or stored state")
}

// running is a started bosun, and the caller that the command acts as.
type running struct {
	*bosun.Core
	caller gate.Caller
	// sim is nil outside a demo.
	sim *sim.Stack
}

// start reads the settings and wires bosun up. It asks nothing of any app.
func (l *launch) start(p *Process, callerName string) (*running, error) {
	if l.demo {
		return l.startSimulated(p, callerName, sim.Options{Pace: demoPace})
	}
	if err := backup.Recover(config.Home(p.Environ)); err != nil {
		return nil, err
	}
	settings, err := config.Load(apps.All, p.Environ)
	if err != nil {
		return nil, err
	}
	return l.startWith(p, callerName, settings, false)
}

// startSimulated takes nothing from the user's settings but authority and the time zone.
func (l *launch) startSimulated(p *Process, callerName string, options sim.Options) (r *running, err error) {
	stack, err := sim.Start(options)
	if err != nil {
		return nil, fmt.Errorf("the simulated stack did not start: %w", err)
	}
	kept := slices.DeleteFunc(slices.Clone(p.Environ), func(line string) bool {
		name, _, _ := strings.Cut(line, "=")
		return !slices.Contains([]string{"BOSUN_MCP_PROFILE", "BOSUN_MCP_GROUPS", "TZ"}, name)
	})
	settings, err := config.FromEnvironment(apps.All, append(kept, stack.Env()...))
	if err == nil {
		r, err = l.startWith(p, callerName, settings, true)
	}
	if err != nil {
		stack.Close()
		return nil, err
	}
	r.sim = stack
	return r, nil
}

func (l *launch) startWith(p *Process, callerName string, settings *config.Settings, simulated bool) (*running, error) {
	profile, profileErr := choose("--profile", l.profile, settings.Profile, gate.ParseProfile)
	groups, groupsErr := l.chooseGroups(settings)
	approvals, approvalsErr := choose("--approvals", l.approvals, config.Choice{}, gate.ParseApprovals)
	if err := errors.Join(profileErr, groupsErr, approvalsErr); err != nil {
		return nil, err
	}
	if l.seerrUser < 0 {
		return nil, errors.New("--seerr-user must be a user's number, as in the address of their profile in Seerr")
	}

	caller := gate.Caller{Name: callerName, Profile: profile, Groups: groups, Approvals: approvals, SeerrUser: l.seerrUser, Viewer: string(l.viewer)}
	if err := caller.CheckBinding(); err != nil {
		return nil, fmt.Errorf("%w. Change that, or leave out --viewer", err)
	}

	c := bosun.New(bosun.Options{Settings: settings, Log: p.Stderr, Ephemeral: simulated, Launcher: kit.ThisProcess(p.Environ), Version: version()})
	if simulated && approvals == gate.ByQueue {
		c.Log.Warn("A demo stores nothing, so no other process can reach its approval queue.")
	}
	slog.SetDefault(c.Log) // So that the report of a panic is redacted too.
	return &running{Core: c, caller: caller}, nil
}

// chooseGroups narrows the settings' groups for a viewer, since they are every host's default.
func (l *launch) chooseGroups(settings *config.Settings) ([]gate.Group, error) {
	groups, err := choose("--groups", l.groups, settings.Groups, gate.ParseGroups)
	if l.viewer != "" && strings.TrimSpace(l.groups) == "" {
		groups = gate.GroupsForViewer(groups)
	}
	return groups, err
}

// choose parses a flag's value, or else the setting's, and names the one at fault.
func choose[T any](flag, value string, setting config.Choice, parse func(string) (T, error)) (T, error) {
	if strings.TrimSpace(value) != "" {
		setting = config.Choice{Value: value, Source: flag}
	}
	chosen, err := parse(setting.Value)
	if err != nil {
		err = fmt.Errorf("%s %w", setting.Source, err)
	}
	return chosen, err
}

// warnings is what the owner should know about the settings.
func (r *running) warnings() []string {
	warnings := slices.Clone(r.Settings().Warnings)
	if !slices.ContainsFunc(r.Settings().Instances, func(i config.Instance) bool { return i.Enabled }) {
		warnings = append(warnings, "No app is set up. Add one with `bosun setup` or in the dashboard, or set SONARR_URL and SONARR_API_KEY, or try `bosun demo`.")
	}
	if key, _ := r.Backups.KeyState(); key.Warning() != "" {
		warnings = append(warnings, key.Warning())
	}
	return warnings
}

func (r *running) logWarnings() {
	for _, warning := range r.warnings() {
		r.Log.Warn(warning)
	}
}

func (r *running) close() {
	r.Close()
	if r.sim != nil {
		r.sim.Close()
	}
}
