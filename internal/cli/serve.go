package cli

import (
	"context"
	"fmt"
	"net"
	"sync"

	"github.com/spf13/cobra"

	"bosun/internal/schedule"
	"bosun/internal/web"
)

func serveCommand(p *Process) *cobra.Command {
	var flags launch
	var listen string
	var remote bool
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the scheduler and serve HTTP: /healthz, and /mcp for remote assistants", Args: cobra.NoArgs,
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
			fmt.Fprintln(p.Stdout, "Listening on", url)
			if server.RemoteIsOn() {
				fmt.Fprintf(p.Stdout, "Assistants connect to %s/mcp with a token from `bosun connections create`.\n", url)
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
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:7744", "the address to listen on")
	cmd.Flags().BoolVar(&remote, "remote", false, "turn /mcp on")
	flags.addDemoFlag(cmd)
	return cmd
}
