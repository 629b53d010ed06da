package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bosun/internal/backup"
	"bosun/internal/media"
)

func backupCommand(p *Process) *cobra.Command {
	return group("backup", "Back up and restore bosun's settings and database",
		runBackupCommand(p), listBackupsCommand(p), validateBackupCommand(p), restoreCommand(p), extractCommand(p),
		group("key", "Export or import the key that opens the archives", exportKeyCommand(p), importKeyCommand(p)),
	)
}

// archive takes a name in the backup folder, or else any path.
func (r *running) archive(given string) backup.Source {
	if inFolder := filepath.Join(r.Settings().Backups.Folder, given); filepath.Base(given) == given {
		if _, err := os.Stat(inFolder); err == nil {
			return backup.AtPath(inFolder)
		}
	}
	return backup.AtPath(given)
}

// follow draws a job's progress until it ends. An interrupt cancels it.
func follow(ctx context.Context, p *Process, job *backup.Job) {
	defer context.AfterFunc(ctx, job.Cancel)()
	drawn := false
	draw := func(progress backup.Progress) {
		if p.Terminal {
			drawn = true
			fmt.Fprintf(p.Stderr, "\r%-*s", barLine, bar(progress))
		}
	}
	draw(job.Progress())
	job.Watch(context.WithoutCancel(ctx), 100*time.Millisecond, draw)
	if drawn {
		fmt.Fprintf(p.Stderr, "\r%*s\r", barLine, "")
	}
}

const barCells, barLine = 24, 70

func bar(p backup.Progress) string {
	filled := p.Percent() * barCells / 100
	line := "[" + strings.Repeat("#", filled) + strings.Repeat("-", barCells-filled) + "] " + p.Stage
	if p.Total > 0 {
		line += fmt.Sprintf(" %d%% of %s", p.Percent(), media.Size(p.Total))
	}
	return line
}

// jobCommand runs one job to its end, and prints the result.
func jobCommand(p *Process, cmd *cobra.Command, as func(*Process, ownerRun) runE,
	start func(context.Context, *running, []string) (*backup.Job, error),
) *cobra.Command {
	var asJSON bool
	cmd.RunE = as(p, func(cmd *cobra.Command, r *running, args []string) error {
		job, err := start(cmd.Context(), r, args)
		if err != nil {
			return err
		}
		follow(cmd.Context(), p, job)
		result, err := job.Result()
		if err != nil {
			return err
		}
		return printResult(p, result, asJSON)
	})
	return addJSONFlag(cmd, &asJSON)
}

func printResult(p *Process, result backup.Result, asJSON bool) (err error) {
	if asJSON {
		err = printJSON(p, result)
	} else {
		fmt.Fprintln(p.Stdout, result.Summary)
		for _, name := range result.Files {
			fmt.Fprintln(p.Stdout, " ", name)
		}
		for _, app := range result.Apps {
			fmt.Fprintln(p.Stdout, " ", strings.TrimSpace(app.Instance+": "+app.State+". "+app.Note))
		}
		for _, warning := range result.Warnings {
			fmt.Fprintln(p.Stderr, warning)
		}
	}
	if err == nil && result.Partial() {
		return errReported
	}
	return err
}

func runBackupCommand(p *Process) *cobra.Command {
	var skipApps bool
	cmd := &cobra.Command{Use: "run", Short: "Write an archive, with the apps' own backups", Args: cobra.NoArgs}
	cmd.Flags().BoolVar(&skipApps, "skip-apps", false, "back up bosun alone")
	return jobCommand(p, cmd, owned, func(ctx context.Context, r *running, _ []string) (*backup.Job, error) {
		return r.Backups.Run(ctx, r.caller, skipApps)
	})
}

func validateBackupCommand(p *Process) *cobra.Command {
	cmd := &cobra.Command{Use: "validate [ARCHIVE]", Short: "Read a whole archive, by default the newest, and check it", Args: cobra.MaximumNArgs(1)}
	return jobCommand(p, cmd, ownedDespiteSettings, func(_ context.Context, r *running, args []string) (*backup.Job, error) {
		if len(args) == 0 {
			newest, err := r.Backups.Newest()
			if newest == "" {
				return nil, cmp.Or(err, errors.New("There is no archive in the backup folder. Name one, or run `bosun backup run`."))
			}
			args = []string{newest}
		}
		return r.Backups.Validate(r.caller, r.archive(args[0]))
	})
}

func extractCommand(p *Process) *cobra.Command {
	cmd := &cobra.Command{Use: "extract ARCHIVE FOLDER", Short: "Write the apps' own backups into a new folder", Args: cobra.ExactArgs(2)}
	return jobCommand(p, cmd, ownedDespiteSettings, func(_ context.Context, r *running, args []string) (*backup.Job, error) {
		return r.Backups.Extract(r.caller, r.archive(args[0]), args[1])
	})
}

func listBackupsCommand(p *Process) *cobra.Command {
	var asJSON bool
	return addJSONFlag(&cobra.Command{
		Use: "list", Short: "List the archives", Args: cobra.NoArgs,
		RunE: ownedDespiteSettings(p, func(_ *cobra.Command, r *running, _ []string) error {
			archives, err := r.Backups.List()
			if err != nil {
				return err
			}
			for _, warning := range r.Backups.Warnings(r.Scheduler.Running) {
				fmt.Fprintln(p.Stderr, warning)
			}
			if asJSON {
				return printJSON(p, archives)
			}
			fmt.Fprintln(p.Stdout, media.Count(len(archives), "archive"), "in", r.Settings().Backups.Folder)
			table := newTable(p.Stdout)
			for _, a := range archives {
				made, holds := r.local(a.Created), strings.Join(append([]string{"bosun"}, a.Apps...), ", ")
				if a.Problem != "" {
					made, holds = "unknown", a.Problem
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", a.Name, made, media.Size(a.Bytes), holds)
			}
			return table.Flush()
		}),
	}, &asJSON)
}

func restoreCommand(p *Process) *cobra.Command {
	var yes, asJSON bool
	cmd := &cobra.Command{
		Use: "restore ARCHIVE", Short: "Show what an archive would replace and, after a yes, restore it", Args: cobra.ExactArgs(1),
		RunE: ownedDespiteSettings(p, func(cmd *cobra.Command, r *running, args []string) error {
			ctx := cmd.Context()
			preview, err := r.Backups.Preview(ctx, r.archive(args[0]))
			if err != nil {
				return err
			}
			shown := p.Stdout
			if asJSON {
				shown = p.Stderr
			}
			fmt.Fprintln(shown, "-", strings.Join(preview.Effects, "\n- "))
			if !yes && !newInput(p).confirm(ctx, "") {
				return errors.New("Nothing was replaced. To restore, answer yes in a terminal or add --yes.")
			}
			result, err := r.Backups.Restore(ctx, r.caller, preview, func(job *backup.Job) { follow(ctx, p, job) })
			if err != nil {
				return err
			}
			return printResult(p, result, asJSON)
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "restore without asking")
	return addJSONFlag(cmd, &asJSON)
}
