package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func approvalsCommand(p *Process) *cobra.Command {
	cmd := listApprovalsCommand(p)
	cmd.Use, cmd.Short = "approvals", "Decide on changes that wait for a person"
	cmd.AddCommand(
		listApprovalsCommand(p),
		decideCommand(p, "approve", "Allow a change, once", true),
		decideCommand(p, "deny", "Refuse a change", false),
	)
	return cmd
}

func listApprovalsCommand(p *Process) *cobra.Command {
	var asJSON bool
	return addJSONFlag(&cobra.Command{
		Use: "list", Short: "Show what is waiting, with its consequences", Args: cobra.NoArgs,
		RunE: ownedDespiteSettings(p, func(cmd *cobra.Command, r *running, _ []string) error {
			entries, err := r.Queue.Waiting(cmd.Context(), r.caller)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(p, entries)
			}
			for _, e := range entries {
				fmt.Fprintf(p.Stdout, "%s  from %s, %s %s, until %s\n%s\n\n", e.ID, e.Caller, e.Tool, e.Operation, r.local(e.Expires), e.Question)
			}
			if len(entries) == 0 {
				fmt.Fprintln(p.Stdout, "Nothing is waiting.")
			} else {
				fmt.Fprintln(p.Stdout, "Answer with `bosun approvals approve ID` or `bosun approvals deny ID`.")
			}
			return nil
		}),
	}, &asJSON)
}

func decideCommand(p *Process, verb, summary string, yes bool) *cobra.Command {
	return &cobra.Command{
		Use: verb + " ID", Short: summary, Args: cobra.ExactArgs(1),
		RunE: ownedDespiteSettings(p, func(cmd *cobra.Command, r *running, args []string) error {
			entry, err := r.Queue.Decide(cmd.Context(), r.caller, args[0], yes)
			if err != nil {
				return err
			}
			answer := "Denied."
			if yes {
				answer = fmt.Sprintf("Approved. It runs, once, when %s asks for it again.", entry.Caller)
			}
			_, err = fmt.Fprintf(p.Stdout, "%s\n%s\n", entry.Question, answer)
			return err
		}),
	}
}
