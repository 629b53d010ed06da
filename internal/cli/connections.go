package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/gate/binding"
	"bosun/internal/gate/connections"
	"bosun/internal/lists"
)

const connectionsTool = "connections_manage"

func connectionsCommand(p *Process) *cobra.Command {
	return group("connections", "Manage what remote assistants may do",
		connectionCommand(p, "create", "Create a connection and show its token, once"),
		listConnectionsCommand(p),
		connectionCommand(p, "update", "Change a connection's authority"),
		connectionCommand(p, "rotate", "End a connection's token and show a new one"),
		connectionCommand(p, "revoke", "End a connection at once"),
		enableConnectionsCommand(p),
	)
}

// connectionFlags are a connection's terms. Those left out stay as they are.
type connectionFlags struct {
	profile, groups, approvals, expires string
	seerrUser                           int
	viewer                              viewerFlag
	enable, noViewer                    bool
}

func (f *connectionFlags) arguments(cmd *cobra.Command) (map[string]any, error) {
	arguments := map[string]any{}
	given := cmd.Flags().Changed
	for flag, value := range map[string]string{"profile": f.profile, "groups": f.groups, "approvals": f.approvals, "expires": f.expires} {
		// A script's unset variable must not read as the default, which may be wider.
		if given(flag) && strings.TrimSpace(value) == "" {
			return nil, fmt.Errorf("--%s is empty. Give it a value, or leave it out", flag)
		}
	}
	profile, profileErr := choose("--profile", f.profile, config.Choice{}, gate.ParseProfile)
	approvals, approvalsErr := choose("--approvals", f.approvals, config.Choice{}, gate.ParseApprovals)
	groups, groupsErr := choose("--groups", f.groups, config.Choice{}, gate.ParseGroups)
	if groups == nil {
		groups = []gate.Group{"all"}
	}
	for flag, value := range map[string]any{"profile": profile, "approvals": approvals, "groups": groups, "expires": f.expires, "enable": f.enable} {
		if given(flag) {
			arguments[flag] = value
		}
	}
	if f.seerrUser != 0 {
		arguments["seerrUserId"] = f.seerrUser
	} else if given("seerr-user") && cmd.Name() == "update" {
		arguments["clearSeerrUser"] = true
	}
	if f.viewer != "" {
		arguments["viewer"] = string(f.viewer)
	}
	if f.noViewer {
		arguments["clearViewer"] = true
	}
	return arguments, errors.Join(profileErr, approvalsErr, groupsErr)
}

func connectionCommand(p *Process, intent, summary string) *cobra.Command {
	var flags connectionFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use: intent + " NAME", Short: summary, Args: cobra.ExactArgs(1),
		RunE: ownedDespiteSettings(p, func(cmd *cobra.Command, r *running, args []string) error {
			arguments, err := flags.arguments(cmd)
			if err != nil {
				return err
			}
			arguments["intent"], arguments["mode"], arguments["name"] = intent, "apply", args[0]
			var result struct {
				catalog.Report
				Token string `json:"token"`
			}
			reply, err := r.use(cmd, connectionsTool, arguments, &result)
			if err != nil {
				return err
			}
			if asJSON {
				_, err = fmt.Fprintln(p.Stdout, string(reply.Structured))
				return err
			}
			fmt.Fprintln(p.Stdout, "Done:", result.Effects[0].Summary)
			for _, warning := range result.Warnings {
				fmt.Fprintln(p.Stdout, warning)
			}
			if result.Token != "" {
				_, err = fmt.Fprintf(p.Stdout, "\n  %s\n", result.Token)
			}
			return err
		}),
	}
	if intent == "create" || intent == "update" {
		cmd.Flags().StringVar(&flags.profile, "profile", "", "observe, manage (a new one's default), admin or unrestricted")
		cmd.Flags().StringVar(&flags.groups, "groups", "", "tool groups to offer, separated by commas, or all; below admin, requests must be named")
		cmd.Flags().StringVar(&flags.approvals, "approvals", "", approvalsUsage)
		cmd.Flags().StringVar(&flags.expires, "expires", "", "the last day (YYYY-MM-DD), an RFC 3339 time, or never")
		cmd.Flags().IntVar(&flags.seerrUser, "seerr-user", 0, seerrUserUsage)
		cmd.Flags().Var(&flags.viewer, "viewer", viewerUsage)
	}
	if intent == "update" {
		cmd.Flags().BoolVar(&flags.enable, "enable", false, "undo a revocation, or switch on a restored connection")
		cmd.Flags().BoolVar(&flags.noViewer, "no-viewer", false, "remove its binding to a person, and with it their age limit")
		cmd.MarkFlagsMutuallyExclusive("viewer", "no-viewer")
	}
	return addJSONFlag(cmd, &asJSON)
}

func enableConnectionsCommand(p *Process) *cobra.Command {
	return &cobra.Command{
		Use: "enable", Short: "Switch on the connections that a restore brought back, and accept its settings for viewers", Args: cobra.NoArgs,
		RunE: ownedDespiteSettings(p, func(cmd *cobra.Command, r *running, _ []string) error {
			all, err := r.Connections.List(cmd.Context())
			if err != nil {
				return err
			}

			stops, err := r.Bindings.Stops(cmd.Context(), r.Settings())
			if err != nil {
				return err
			}

			waiting := lists.Where(all, func(c connections.Connection) bool { return c.Enabled && c.SwitchedOff })
			if len(waiting) == 0 && len(stops) == 0 {
				fmt.Fprintln(p.Stdout, "No connection is switched off. To undo a revocation, run `bosun connections update NAME --enable`.")
			}

			for _, c := range waiting {
				var report catalog.Report
				arguments := map[string]any{"intent": "update", "mode": "apply", "name": c.Name, "enable": true}
				if _, err := r.use(cmd, connectionsTool, arguments, &report); err != nil {
					return err
				}
				fmt.Fprintln(p.Stdout, "Done:", report.Effects[0].Summary)
			}
			return r.acceptViewers(cmd.Context(), p, stops)
		}),
	}
}

// acceptViewers lets calls go on under the looser settings that a restore brought.
func (r *running) acceptViewers(ctx context.Context, p *Process, stops []binding.Stop) error {
	for _, stop := range stops {
		if !stop.Acceptable {
			fmt.Fprintln(p.Stdout, stop)
			continue
		}

		summary := fmt.Sprintf("Accept the restored settings for the viewer %q, in which %s.", stop.Name, stop.Reason)
		record := gate.Record{
			Caller:    r.caller,
			Operation: gate.Operation{Tool: connectionsTool, Name: "accept", Group: "connections", Risk: gate.Destructive},
			Steps:     []gate.StepRecord{{Summary: summary}},
		}
		if err := gate.Recorded(ctx, r.Activity, record, func() error { return r.Bindings.Accept(ctx, stop.Name) }); err != nil {
			return err
		}
		fmt.Fprintln(p.Stdout, "Done:", summary)
	}
	return nil
}

func listConnectionsCommand(p *Process) *cobra.Command {
	var asJSON bool
	return addJSONFlag(&cobra.Command{
		Use: "list", Short: "List the connections", Args: cobra.NoArgs,
		RunE: ownedDespiteSettings(p, func(cmd *cobra.Command, r *running, _ []string) error {
			var result struct {
				Connections []connections.Connection `json:"connections"`
				Warnings    []string                 `json:"warnings"`
			}
			if _, err := r.use(cmd, connectionsTool, map[string]any{"intent": "list"}, &result); err != nil {
				return err
			}
			if asJSON {
				return printJSON(p, result.Connections)
			}
			table := newTable(p.Stdout)
			fmt.Fprintln(table, "NAME\tSTATE\tPROFILE\tGROUPS\tVIEWER\tAPPROVALS\tTOKEN\tEXPIRES\tLAST USED\tDEPENDS ON")
			for _, c := range result.Connections {
				grantors := strings.Join(connections.GrantorNames(result.Connections, c), ", ")
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s…\t%s\t%s\t%s\n", c.Name, c.State(r.Now()), c.Profile,
					c.Caller().GroupNames(), cmp.Or(c.Viewer, "-"), c.Approvals, c.TokenPrefix, r.local(c.Expires), r.local(c.LastUsed), cmp.Or(grantors, "-"))
			}
			if err := table.Flush(); err != nil {
				return err
			}

			for _, warning := range result.Warnings {
				fmt.Fprintln(p.Stdout, warning)
			}
			return nil
		}),
	}, &asJSON)
}
