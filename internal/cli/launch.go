package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bosun/internal/config"
	"bosun/internal/core"
	"bosun/internal/gate"
	"bosun/internal/sim"
)

// demoPace lets a grab on the simulated stack be seen downloading before it is imported.
const demoPace = 2 * time.Second

// launch is the flags that say what a command works on, and with what authority.
type launch struct {
	profile, groups string
	demo            bool
}

func (l *launch) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.profile, "profile", "", "observe, manage (the default), admin or unrestricted")
	cmd.Flags().StringVar(&l.groups, "groups", "", "tool groups to offer, separated by commas (default all)")
	cmd.Flags().BoolVar(&l.demo, "demo", false, "use a simulated stack, and no real app or stored state")
}

// running is a started bosun, and the caller that the command acts as.
type running struct {
	*core.Core
	caller gate.Caller
	// sim is nil outside a demo.
	sim *sim.Stack
}

// start reads the settings and wires bosun up. It asks nothing of any app.
func (l *launch) start(p *Process, callerName string) (*running, error) {
	if l.demo {
		return l.startSimulated(p, callerName, sim.Options{Pace: demoPace})
	}
	settings, err := config.Load(p.Environ)
	if err != nil {
		return nil, err
	}
	return l.startWith(p, callerName, settings)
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
	settings, err := config.FromEnvironment(append(kept, stack.Env()...))
	if err == nil {
		r, err = l.startWith(p, callerName, settings)
	}
	if err != nil {
		stack.Close()
		return nil, err
	}
	r.sim = stack
	return r, nil
}

func (l *launch) startWith(p *Process, callerName string, settings *config.Settings) (*running, error) {
	profile, profileErr := choose("--profile", l.profile, settings.Profile, gate.ParseProfile)
	groups, groupsErr := choose("--groups", l.groups, settings.Groups, gate.ParseGroups)
	if err := errors.Join(profileErr, groupsErr); err != nil {
		return nil, err
	}
	c := core.New(core.Options{Settings: settings, Log: p.Stderr})
	slog.SetDefault(c.Log) // So that the report of a panic is redacted too.
	return &running{Core: c, caller: gate.Caller{Name: callerName, Profile: profile, Groups: groups}}, nil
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

func (r *running) settings() *config.Settings { return r.Catalog.Stack().Settings }

// warnings is what the owner should know about the settings.
func (r *running) warnings() []string {
	warnings := slices.Clone(r.settings().Warnings)
	if !slices.ContainsFunc(r.settings().Instances, func(i config.Instance) bool { return i.Enabled }) {
		warnings = append(warnings, "No app is set up. Set SONARR_URL and SONARR_API_KEY, or the same for another app, or try `bosun demo`.")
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
