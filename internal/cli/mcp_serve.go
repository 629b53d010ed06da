package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"bosun/internal/redact"
	"bosun/internal/server/mcpserver"
)

const maxClientName = 80

func mcpServeCommand(p *Process) *cobra.Command {
	var flags launch
	var client string
	cmd := &cobra.Command{
		Use: "serve", Short: "Serve MCP on standard input and output", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if client = strings.TrimSpace(client); client == "" || client != redact.Plain(client, maxClientName) {
				return errors.New("--client is not a name. Use 1 to 80 visible characters, such as claude")
			}
			r, err := flags.start(p, client)
			if err != nil {
				return err
			}
			defer r.close()
			r.logWarnings()
			server := mcpserver.New(mcpserver.Options{Core: r.Core, Caller: r.caller})
			defer server.Close()
			go r.FollowSettings(cmd.Context(), settingsPoll)
			return server.ServeStdio(cmd.Context(), p.Stdin, p.Stdout)
		},
	}
	flags.addFlags(cmd)
	cmd.Flags().StringVar(&client, "client", "local", "the host's name, as changes are recorded")
	return cmd
}
