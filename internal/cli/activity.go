package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/media"
	"bosun/internal/redact"
)

func activityCommand(p *Process) *cobra.Command {
	var filter activity.Filter
	var since, until string
	var limit int
	var asJSON bool
	cmd := &cobra.Command{
		Use: "activity", Short: "Show what each caller did, newest first", Args: cobra.NoArgs,
		RunE: ownedDespiteSettings(p, func(cmd *cobra.Command, r *running, _ []string) (err error) {
			var sinceErr, untilErr error
			filter.Window.From, sinceErr = r.moment("--since", since, 0)
			filter.Window.To, untilErr = r.moment("--until", until, 1)
			if filter.Status != "" && !slices.Contains(activity.Statuses, filter.Status) {
				err = fmt.Errorf("--status is not a status. Use one of: %s", gate.Join(activity.Statuses))
			} else if limit < 1 {
				err = errors.New("--limit must be 1 or more")
			}
			if err := errors.Join(err, sinceErr, untilErr); err != nil {
				return err
			}
			filter.Viewer = r.caller
			entries, err := r.Activity.List(cmd.Context(), filter, limit)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(p, entries)
			}
			table := newTable(p.Stdout)
			fmt.Fprintln(table, "ID\tTIME\tCALLER\tCALL\tRISK\tSTATUS\tOUTCOME")
			for _, e := range entries {
				if e.Remote {
					e.Caller += " (remote)"
				}
				fmt.Fprintf(table, "%d\t%s\t%s\t%s %s\t%s\t%s\t%s\n", e.ID, r.local(e.Time), e.Caller, e.Tool, e.Operation, e.Risk, e.Status, redact.Cap(e.Outcome, 100))
			}
			return table.Flush()
		}),
	}
	cmd.Flags().StringVar(&filter.Caller, "caller", "", "only this client's or connection's calls")
	cmd.Flags().StringVar(&filter.Tool, "tool", "", "only calls of this tool")
	cmd.Flags().StringVar((*string)(&filter.Status), "status", "", gate.Join(activity.Statuses))
	cmd.Flags().BoolVar(&filter.ChangesOnly, "changes", false, "leave out reads and plans")
	cmd.Flags().StringVar(&since, "since", "", "a day (YYYY-MM-DD), an RFC 3339 time, or an age such as 24h")
	cmd.Flags().StringVar(&until, "until", "", "as --since")
	cmd.Flags().IntVar(&filter.Before, "before", 0, "only entries older than this id, for the next page")
	cmd.Flags().IntVar(&limit, "limit", 50, "how many to show")
	return addJSONFlag(cmd, &asJSON)
}

// moment reads a time flag. A day stands for its start, moved on by days.
func (r *running) moment(flag, text string, days int) (media.Time, error) {
	if text == "" {
		return 0, nil
	}
	if age, err := time.ParseDuration(text); err == nil {
		return media.At(r.Now().Add(-age.Abs())), nil
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return media.DayStart(day, days, r.Settings().Zone) - media.Time(days), nil
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return 0, fmt.Errorf("%s is not a time. Give YYYY-MM-DD, an RFC 3339 time, or an age such as 24h", flag)
	}
	return media.At(at), nil
}
