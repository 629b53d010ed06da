package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"bosun/internal/media"
	"bosun/internal/routine"
)

func routinesCommand(p *Process) *cobra.Command {
	cmd := listRoutinesCommand(p)
	cmd.Use, cmd.Short = "routines", "Save tool calls to run on demand or on a schedule"
	enabling := func(on bool) routinePlan {
		return func(ctx context.Context, r *running, name string) (*routine.Change, error) {
			return r.Routines.PlanEnable(ctx, r.caller, name, on)
		}
	}
	cmd.AddCommand(
		listRoutinesCommand(p), showRoutineCommand(p), saveRoutineCommand(p), runRoutineCommand(p), routineRunsCommand(p),
		changeRoutineCommand(p, "enable", "Switch a routine's schedule on", enabling(true)),
		changeRoutineCommand(p, "disable", "Switch a routine's schedule off", enabling(false)),
		changeRoutineCommand(p, "delete", "Delete a routine and its runs", func(ctx context.Context, r *running, name string) (*routine.Change, error) {
			return r.Routines.PlanDelete(ctx, r.caller, name)
		}),
	)
	return cmd
}

func listRoutinesCommand(p *Process) *cobra.Command {
	var asJSON bool
	return addJSONFlag(&cobra.Command{
		Use: "list", Short: "List every author's routines, and the ready ones", Args: cobra.NoArgs,
		RunE: owned(p, func(cmd *cobra.Command, r *running, _ []string) error {
			routines, err := r.Routines.List(cmd.Context(), r.caller)
			if err != nil {
				return err
			}
			return r.printRoutines(p, routines, asJSON)
		}),
	}, &asJSON)
}

func (r *running) printRoutines(p *Process, routines []routine.Routine, asJSON bool) error {
	notes := r.Routines.Warnings(routines...)
	if asJSON {
		for _, warning := range notes {
			fmt.Fprintln(p.Stderr, warning)
		}
		return r.printRedactedJSON(p, routines)
	}
	var text strings.Builder
	table := newTable(&text)
	fmt.Fprintln(table, "NAME\tSTATE\tSCHEDULE\tNEXT RUN\tLAST RUN\tAUTHOR\tID")
	for _, one := range routines {
		state, next, last := "disabled", "-", "-"
		if one.Enabled {
			state = "enabled"
		} else if one.ID == "" {
			state = "ready"
		}
		if !one.Next.IsZero() {
			next = r.local(media.At(one.Next))
		}
		if one.LastRun != 0 {
			last = r.local(one.LastRun) + " " + one.LastStatus
		}
		if one.Blocked != "" {
			notes = append(notes, fmt.Sprintf("%s cannot run. %s", one.Name, one.Blocked))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", one.Name, state, cmp.Or(one.Schedule.String(), "-"), next, last, cmp.Or(one.AuthorName, "-"), cmp.Or(one.ID, "-"))
	}
	_ = table.Flush() // It writes to memory.
	r.printLines(p, append([]string{strings.TrimSpace(text.String())}, notes...)...)
	return nil
}

func showRoutineCommand(p *Process) *cobra.Command {
	return &cobra.Command{
		Use: "show NAME", Short: "Show a routine's steps", Args: cobra.ExactArgs(1),
		RunE: owned(p, func(cmd *cobra.Command, r *running, args []string) error {
			one, err := r.Routines.Named(cmd.Context(), r.caller, args[0])
			if err != nil {
				return err
			}
			err = r.printRoutines(p, []routine.Routine{*one}, false)
			r.printLines(p, "Notify: "+one.Notify)
			for i, step := range one.Steps {
				r.printLines(p, fmt.Sprintf("Step %d: %s %s", i+1, step.Tool, step.JSON()))
			}
			return err
		}),
	}
}

type routinePlan func(ctx context.Context, r *running, name string) (*routine.Change, error)

func changeRoutineCommand(p *Process, verb, summary string, plan routinePlan) *cobra.Command {
	return &cobra.Command{
		Use: verb + " NAME", Short: summary, Args: cobra.ExactArgs(1),
		RunE: owned(p, func(cmd *cobra.Command, r *running, args []string) error {
			change, err := plan(cmd.Context(), r, strings.TrimSpace(args[0]))
			if err == nil {
				err = r.Routines.Do(cmd.Context(), r.caller, change)
			}
			if err != nil {
				return err
			}
			outcome := "Done: "
			if change.Apply == nil {
				outcome = "Nothing to do: "
			}
			r.printLines(p, append([]string{outcome + change.Summary}, change.Warnings...)...)
			return nil
		}),
	}
}

func saveRoutineCommand(p *Process) *cobra.Command {
	var draft routine.Draft
	var steps []string
	cmd := changeRoutineCommand(p, "save", "Save a routine, or change what is given of one", func(ctx context.Context, r *running, name string) (*routine.Change, error) {
		for i, text := range steps {
			name, arguments, _ := strings.Cut(strings.TrimSpace(text), " ")
			step := routine.Step{Tool: name}
			if arguments != "" && json.Unmarshal([]byte(arguments), &step.Arguments) != nil {
				return nil, fmt.Errorf(`The arguments of step %d are not one JSON object. Write it as --step 'TOOL {"name": value}'.`, i+1)
			}
			draft.Steps = append(draft.Steps, step)
		}
		draft.Name = name
		return r.Routines.PlanSave(ctx, r.caller, draft)
	})
	cmd.Flags().StringArrayVar(&steps, "step", nil, "'TOOL [JSON]', once for each step in order")
	cmd.Flags().StringVar(&draft.Schedule, "schedule", "", "'daily 07:30', 'weekly sunday 18:00' or none")
	cmd.Flags().StringVar(&draft.Notify, "notify", "", "when to send a run's summary: always (the default), trouble or never")
	return cmd
}

func runRoutineCommand(p *Process) *cobra.Command {
	var asJSON bool
	return addJSONFlag(&cobra.Command{
		Use: "run NAME", Short: "Run a routine now, even a disabled one", Args: cobra.ExactArgs(1),
		RunE: owned(p, func(cmd *cobra.Command, r *running, args []string) error {
			run, err := r.Routines.Run(cmd.Context(), r.caller, args[0])
			if run != nil && asJSON {
				return cmp.Or(r.printRedactedJSON(p, run), err)
			} else if run != nil {
				r.printLines(p, run.Lines()...)
			}
			return err
		}),
	}, &asJSON)
}

func routineRunsCommand(p *Process) *cobra.Command {
	var asJSON bool
	var query routine.RunQuery
	cmd := addJSONFlag(&cobra.Command{
		Use: "runs [NAME]", Short: "Show past runs, newest first, with each step's outcome", Args: cobra.MaximumNArgs(1),
		RunE: owned(p, func(cmd *cobra.Command, r *running, args []string) error {
			query.Name = strings.Join(args, "")
			runs, err := r.Routines.Runs(cmd.Context(), r.caller, query)
			switch {
			case err != nil:
				return err
			case asJSON:
				return r.printRedactedJSON(p, runs)
			case len(runs) == 0:
				r.printLines(p, "There are no such runs.")
			}
			for i, run := range runs {
				if lines := run.Lines(); i == 0 {
					r.printLines(p, lines...)
				} else {
					r.printLines(p, lines[0])
				}
			}
			return nil
		}),
	}, &asJSON)
	cmd.Flags().Int64Var(&query.ID, "run", 0, "the id of the run to show; otherwise the newest is shown and the rest are listed")
	cmd.Flags().IntVar(&query.Limit, "limit", 20, "the most runs to list")
	return cmd
}
