package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bosun/internal/apps"
	"bosun/internal/cli/kit"
	"bosun/internal/config"
	"bosun/internal/gate"
)

func mcpConfigCommand(p *Process) *cobra.Command {
	var flags launch
	var request kit.Request
	var asJSON bool
	clients := strings.Join(kit.Clients(), ", ")
	cmd := &cobra.Command{
		Use: "config CLIENT", Short: "Show how to connect an assistant", Long: "Show how to connect an assistant. CLIENT is one of: " + clients + ".",
		ValidArgs: kit.Clients(),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("Name one client. Use one of: %s", clients)
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			settings, err := config.Load(apps.All, p.Environ)
			if err != nil {
				return err
			}
			var profileErr, groupsErr, approvalsErr error
			request.Profile, profileErr = choose("--profile", flags.profile, settings.Profile, gate.ParseProfile)
			request.Groups, groupsErr = flags.chooseGroups(settings)
			request.Client = args[0]
			request.SeerrUser = flags.seerrUser
			request.Viewer = string(flags.viewer)
			if flags.approvals != "" {
				request.Approvals, approvalsErr = choose("--approvals", flags.approvals, config.Choice{}, gate.ParseApprovals)
			}
			if err := errors.Join(profileErr, groupsErr, approvalsErr); err != nil {
				return err
			}
			made, err := kit.Make(request, kit.ThisProcess(p.Environ), settings)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(p, made)
			}
			_, err = fmt.Fprintln(p.Stdout, made)
			return err
		},
	}
	flags.addAuthorityFlags(cmd)
	cmd.Flags().Lookup("approvals").Usage = "prompt or queue (default: what the client can do)"
	cmd.Flags().StringVar(&request.TunnelID, "tunnel-id", "", "for chatgpt, the tunnel's id")
	cmd.Flags().StringVar(&request.Container, "container", "", "the Docker container that bosun runs in")
	cmd.Flags().StringVar(&request.URL, "url", "", "the remote endpoint's address, as the client sees it")
	return addJSONFlag(cmd, &asJSON)
}
