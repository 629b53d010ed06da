package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/spf13/cobra"

	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/server/dashboard"
	"bosun/internal/server/signin"
)

func dashboardCommand(p *Process) *cobra.Command {
	var address string
	link := &cobra.Command{
		Use: "link", Short: "Print a one-time sign-in link for a running server", Args: cobra.NoArgs,
		RunE: owned(p, func(cmd *cobra.Command, r *running, _ []string) error {
			if u, err := url.Parse(address); address != "" && (err != nil || u.Host == "" || config.MistypedScheme(address) || u.Scheme != "http" && u.Scheme != "https" || u.RawQuery+u.Fragment != "") {
				return errors.New("--url is not the dashboard's address. Write it as http://host:port or https://host/prefix")
			}
			if !r.Settings().Dashboard {
				return errors.New("The dashboard is off. Remove `dashboard: false` from config.yaml.")
			}
			served, err := r.keeper().Address(cmd.Context())
			if err != nil {
				return err
			}
			if served == "" && address == "" {
				return errors.New("No dashboard has been served from this home. Start `bosun serve`, or set BOSUN_HOME to the one that it uses. " +
					"If the database was started afresh while it ran, give its address with --url.")
			}
			return r.recordAccess(cmd.Context(), "link", "Make a sign-in link for the dashboard.", func() error {
				made, err := r.keeper().LinkTo(cmd.Context(), cmp.Or(address, served))
				if err == nil {
					fmt.Fprintln(p.Stdout, made)
				}
				return err
			})
		}),
	}
	link.Flags().StringVar(&address, "url", "", "the dashboard's address as your browser sees it (default: where it was last served)")
	return group("dashboard", "Get into the dashboard, or shut everyone out", link, &cobra.Command{
		Use: "reset", Short: "Remove the password, and end every session, link and API key", Args: cobra.NoArgs,
		RunE: owned(p, func(cmd *cobra.Command, r *running, _ []string) error {
			err := r.recordAccess(cmd.Context(), "reset", "Remove the dashboard's password, sessions, links and API keys.", func() error { return r.keeper().Reset(cmd.Context()) })
			if err == nil {
				fmt.Fprintln(p.Stdout, "Done. `bosun dashboard link` lets you in again.")
			}
			return err
		}),
	})
}

func (r *running) keeper() signin.Keeper { return signin.Keeper{Store: r.Store, Now: r.Now} }

func (r *running) recordAccess(ctx context.Context, name, summary string, act func() error) error {
	return gate.Recorded(ctx, r.Activity, gate.Record{
		Caller: r.caller, Operation: gate.Operation{Tool: dashboard.Caller, Name: name, Risk: gate.Write}, Steps: []gate.StepRecord{{Summary: summary}},
	}, act)
}

// invite says how to get into the dashboard. Once there is a password, no link is left in a log.
func (r *running) invite(ctx context.Context, p *Process, address string) error {
	keeper := r.keeper()
	hasPassword, err := keeper.HasPassword(ctx)
	if err = cmp.Or(err, keeper.SetAddress(ctx, address)); err != nil || !r.Settings().Dashboard {
		return err
	}
	if hasPassword {
		fmt.Fprintf(p.Stdout, "The dashboard is at %s/. Sign in with your password, or with `bosun dashboard link`.\n", address)
		return nil
	}
	link, err := keeper.LinkTo(ctx, address)
	if err == nil {
		fmt.Fprintf(p.Stdout, "Open the dashboard with this link. It works once, within %.0f minutes:\n\n  %s\n\n", signin.LinkLifetime.Minutes(), link)
	}
	return err
}
