package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"bosun/internal/apps"
	"bosun/internal/config"
	"bosun/internal/lists"
	"bosun/internal/tools/admin"
)

func doctorCommand(p *Process) *cobra.Command {
	var flags launch
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the settings and the health of the whole stack", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var ignored []string
			if !flags.demo {
				ignored = config.IgnoredVariables(apps.All, p.Environ)
			}

			r, err := flags.start(p, terminalCaller)
			if err != nil {
				for _, note := range ignored {
					fmt.Fprintln(p.Stdout, note)
				}
				return err
			}
			defer r.close()

			if err := printSettings(p, r, ignored); err != nil {
				return err
			}

			report := admin.CheckHealth(cmd.Context(), r.Catalog.Stack(), r.Store, r.Now)
			err = printInstances(p, r, report.Checked)
			printHealth(p, r, report)

			if r.Store.Verify() != nil {
				fmt.Fprintf(p.Stdout, "\nBOSUN_HOME is %s.\n", r.Settings().Home) // Few have set it, and a finding names no path.
				return errReported
			}
			return err
		},
	}
	flags.addFlags(cmd)
	return cmd
}

func printSettings(p *Process, r *running, ignored []string) error {
	settings, source := r.Settings(), "the environment"
	file := filepath.Join(settings.Home, config.FileName)
	if r.sim != nil {
		source = "the simulated stack"
	} else if _, err := os.Stat(file); err == nil && settings.Home != "" {
		source += " and " + file
	} else if settings.Home != "" {
		source += " (there is no " + file + ")"
	}
	table := newTable(p.Stdout)
	fmt.Fprintf(table, "Version\t%s\nSettings\t%s\n", version(), source)
	fmt.Fprintf(table, "Profile\t%s\nGroups\t%s\n", r.caller.Profile, r.caller.GroupNames())
	if r.caller.Viewer != "" {
		fmt.Fprintf(table, "Viewer\t%s\n", r.caller.Viewer)
	}
	fmt.Fprintf(table, "Tools\t%d\nTime zone\t%s (%s)\n", len(r.Catalog.Offer(r.caller)), settings.Zone, r.Now().In(settings.Zone).Format("-07:00"))
	for _, warning := range append(r.warnings(), ignored...) {
		fmt.Fprintf(table, "Warning\t%s\n", r.Catalog.Redactor().Line(warning))
	}
	return table.Flush()
}

// printInstances fails unless some app is enabled and bosun can use them all.
func printInstances(p *Process, r *running, checked []admin.CheckedInstance) (err error) {
	if len(checked) == 0 {
		err = errReported
	}
	table := newTable(p.Stdout)
	fmt.Fprintln(table)
	for _, instance := range r.Settings().Instances {
		result, enabled := lists.Find(checked, func(c admin.CheckedInstance) bool { return c.Instance == instance.Name })
		state := "ok"
		if !enabled {
			state = "disabled"
		} else if !result.Usable {
			state, err = "FAILED", errReported
		}
		var notes []string
		if instance.Container != "" {
			notes = append(notes, "container "+instance.Container)
		}
		if instance.ReadOnly {
			notes = append(notes, "read-only")
		}
		if instance.SkipVerify {
			notes = append(notes, "certificate not verified")
		}
		fmt.Fprintln(table, strings.TrimSpace(strings.Join([]string{instance.Name, state, r.Catalog.Redactor().Line(result.Version), strings.Join(notes, ", ")}, "\t")))
	}
	return cmp.Or(table.Flush(), err)
}

// printHealth writes what health_check returns, uncut.
func printHealth(p *Process, r *running, report admin.HealthReport) {
	if len(report.Checked) == 0 && len(report.Findings) == 0 {
		return // The settings' warning has said it.
	}
	safe := r.Catalog.Redactor().Line
	fmt.Fprintf(p.Stdout, "\n%s\n", report.Summary)
	for i, f := range report.Findings {
		fmt.Fprintf(p.Stdout, "\n%2d. %s in %s: %s\n    Cause: %s\n    Fix: %s\n", i+1, f.Severity, strings.Join(f.Instances, ", "), safe(f.Problem), safe(f.Cause), safe(f.Fix))
	}
	if len(report.Unchecked) > 0 {
		fmt.Fprintln(p.Stdout)
	}
	for _, gap := range report.Unchecked {
		fmt.Fprintf(p.Stdout, "%s: %s\n", gap.Instance, safe(gap.Message+" "+gap.Remediation))
	}
}
