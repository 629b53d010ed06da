package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/stack"
)

func doctorCommand(p *Process) *cobra.Command {
	var flags launch
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the settings against the running apps", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := flags.start(p, terminalCaller)
			if err != nil {
				return err
			}
			defer r.close()
			if err := printSettings(p, r); err != nil {
				return err
			}
			return printCheckups(p, r, checkInstances(cmd.Context(), r))
		},
	}
	flags.addFlags(cmd)
	return cmd
}

func printSettings(p *Process, r *running) error {
	settings, source := r.Settings(), "the environment"
	file := filepath.Join(settings.Home, config.FileName)
	if r.sim != nil {
		source = "the simulated stack"
	} else if _, err := os.Stat(file); err == nil && settings.Home != "" {
		source += " and " + file
	} else if settings.Home != "" {
		source += " (there is no " + file + ")"
	}
	var groups []string
	for _, group := range r.caller.Groups {
		groups = append(groups, string(group))
	}
	table := newTable(p)
	fmt.Fprintf(table, "Version\t%s\nSettings\t%s\n", version(), source)
	fmt.Fprintf(table, "Profile\t%s\nGroups\t%s\n", r.caller.Profile, cmp.Or(strings.Join(groups, ", "), "all"))
	fmt.Fprintf(table, "Tools\t%d\nTime zone\t%s (%s)\n", len(r.Catalog.Offer(r.caller)), settings.Zone, r.Now().In(settings.Zone).Format("-07:00"))
	for _, warning := range r.warnings() {
		fmt.Fprintf(table, "Warning\t%s\n", r.Catalog.Redactor().Line(warning))
	}
	return table.Flush()
}

// checkup is what doctor learnt of one instance.
type checkup struct {
	config.Instance
	state, version string
	failure        *fault.Error
}

// checkInstances asks all instances at once, so that dead ones cost one time-out between them.
func checkInstances(ctx context.Context, r *running) (checkups []checkup) {
	answers := stack.Gather(r.Catalog.Stack().Members, func(member stack.Member[stack.Adapter]) (string, error) {
		return member.Client.Check(ctx, 0)
	})
	for _, answer := range answers {
		state := "ok"
		if answer.Err != nil {
			state = "FAILED"
		}
		checkups = append(checkups, checkup{answer.From.Instance, state, answer.Value, answer.Err})
	}
	for _, instance := range r.Settings().Instances {
		if !instance.Enabled {
			checkups = append(checkups, checkup{Instance: instance, state: "disabled"})
		}
	}
	return checkups
}

// printCheckups fails unless some app is enabled and none has failed.
func printCheckups(p *Process, r *running, checkups []checkup) error {
	var problems []string
	enabled := false
	table := newTable(p)
	fmt.Fprintln(table)
	for _, c := range checkups {
		var notes []string
		if c.Container != "" {
			notes = append(notes, "container "+c.Container)
		}
		if c.ReadOnly {
			notes = append(notes, "read-only")
		}
		if c.SkipVerify {
			notes = append(notes, "certificate not verified")
		}
		if c.failure != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", c.Name, c.failure))
		}
		enabled = enabled || c.Enabled
		fmt.Fprintln(table, strings.TrimSpace(strings.Join([]string{c.Name, c.state, r.Catalog.Redactor().Line(c.version), strings.Join(notes, ", ")}, "\t")))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, problem := range problems {
		fmt.Fprintf(p.Stdout, "\n%s\n", r.Catalog.Redactor().Line(problem))
	}
	if len(problems) > 0 || !enabled {
		return errReported
	}
	return nil
}
