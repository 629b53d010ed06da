package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"

	"github.com/spf13/cobra"

	"bosun/internal/routine/schedule"
	"bosun/internal/server/dashboard"
	"bosun/internal/server/web"
)

const usualListen = "127.0.0.1:7744"

func serveCommand(p *Process) *cobra.Command {
	var flags launch
	var listen string
	var remote, noDashboard bool
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the scheduler and serve HTTP: the dashboard, /healthz, and /mcp for remote assistants", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := flags.start(p, terminalCaller)
			if err != nil {
				return err
			}
			defer r.close()
			r.logWarnings()
			server := web.New(web.Options{Core: r.Core, Remote: remote})
			listener, url, err := server.Listen(listen)
			if err != nil {
				return err
			}
			if !noDashboard {
				pages := dashboard.New(dashboard.Options{Core: r.Core, Remote: remote, Demo: flags.demo})
				if server.Dashboard = pages; flags.demo {
					assistant, err := pages.Stage(cmd.Context())
					if err != nil {
						return errors.Join(fmt.Errorf("the demo could not be staged: %w", err), listener.Close())
					}
					go assistant()
				}
			}
			fmt.Fprintln(p.Stdout, "Listening on", url)
			if server.RemoteIsOn() {
				fmt.Fprintf(p.Stdout, "Assistants connect to %s/mcp with a token from `bosun connections create`.\n", url)
			}
			if !noDashboard {
				if err := r.invite(cmd.Context(), p, url); err != nil {
					r.Log.Warn("Nobody can sign in to the dashboard. "+err.Error(), "BOSUN_HOME", r.Settings().Home)
				}
			}
			if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() && r.Settings().Remote.CertificateFile == "" {
				r.Log.Warn("Other machines can reach bosun without TLS. Keep it on a private network or behind a proxy that adds TLS.")
			}
			go r.FollowSettings(cmd.Context(), settingsPoll)
			ctx, stop := context.WithCancel(cmd.Context())
			var scheduler sync.WaitGroup
			scheduler.Go(func() { r.Scheduler.Run(ctx, schedule.Poll) })
			defer scheduler.Wait()
			defer stop()
			return server.Serve(cmd.Context(), listener)
		},
	}
	cmd.Flags().StringVar(&listen, "listen", usualListen, "the address to listen on")
	cmd.Flags().BoolVar(&remote, "remote", false, "turn /mcp on")
	cmd.Flags().BoolVar(&noDashboard, "no-dashboard", false, "serve no dashboard and no JSON API")
	flags.addDemoFlag(cmd)
	return cmd
}
