package backup

import (
	"archive/zip"
	"context"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const (
	// appPatience is how long an app may take over its backup, which can wait behind other commands.
	appPatience = 30 * time.Minute
	// askPatience keeps one dead app from using up a call.
	askPatience = 8 * time.Second
	slowestPoll = 2 * time.Second
	// An app can be too busy copying its database to answer.
	maxMissedPolls = 5
	// manyManual is when an app's pile of manual backups is worth a word.
	manyManual = 30
)

// What became of an app's own backup.
const (
	Included  = "included"
	Confirmed = "confirmed"
	Skipped   = "skipped"
	Failed    = "failed"
)

// AppOutcome is one instance's share of a run.
type AppOutcome struct {
	Instance string `json:"instance"`
	State    string `json:"state"`
	Bytes    int64  `json:"bytes,omitzero"`
	Note     string `json:"note,omitzero"`
}

// appRun is one instance's backup from the order to the open file.
type appRun struct {
	stack.Member[media.BackupMaker]
	before  []media.AppBackup
	command media.Command
	// err is set until the app has accepted the order.
	err  error
	file *os.File
	part part
}

// collect waits for the app, finds the new backup in its list, and opens it if its folder is known.
func (a *appRun) collect(ctx context.Context) (outcome AppOutcome, err error) {
	if a.err != nil {
		return outcome, a.err
	}
	if err := a.wait(ctx); err != nil {
		return outcome, err
	}
	listed, err := a.Client.Backups(ctx)
	if err != nil {
		return outcome, err
	}
	var made media.AppBackup
	manual := 0
	for _, backup := range listed {
		known := slices.ContainsFunc(a.before, func(old media.AppBackup) bool { return old.Name == backup.Name })
		// An order joins a backup that is under way, whose file is listed already. Both times are the app's own.
		if (!known || a.command.Queued != 0 && backup.Time >= a.command.Queued) && backup.Size > 0 && backup.Time >= made.Time {
			made = backup
		}
		if backup.Kind == "manual" {
			manual++
		}
	}
	if made.Name == "" {
		return outcome, fault.New(fault.Unexpected, "%s said that it had finished, but lists no new backup.", a.Name).Fix("See System > Backup and its log.")
	}
	outcome = AppOutcome{Instance: a.Name, State: Included, Bytes: made.Size}
	if a.BackupFolder == "" {
		outcome.State, outcome.Note = Confirmed, "It stays on the app's disk. To have it in the archive, set "+a.Setting("BACKUP_FOLDER")+"."
	} else if err := a.open(made); err != nil {
		return outcome, err
	}
	if manual >= manyManual {
		outcome.Note = strings.TrimSpace(outcome.Note + " It has " + media.Count(manual, "manual backup") + " and never deletes those. Remove old ones under System > Backup.")
	}
	return outcome, nil
}

func (a *appRun) wait(ctx context.Context) error {
	deadline, missed := time.After(appPatience), 0
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, slowestPoll) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-deadline:
			return fault.New(fault.Timeout, "%s had not finished its backup after %d minutes.", a.Name, int(appPatience.Minutes())).Fix("See System > Tasks.")
		case <-time.After(pause):
		}
		command, err := a.Client.Command(ctx, a.command.ID)
		switch {
		case err != nil:
			if missed++; missed == maxMissedPolls || !fault.From(err).Doubtful() {
				return err
			}
		case command.Status == "completed":
			return nil
		case command.Status == "queued" || command.Status == "started":
			missed = 0
		default:
			return fault.New(fault.Rejection, "%s's backup ended as %s.", a.Name, command.Status).Fix("See its log, and check that it can write its backup folder.")
		}
	}
}

// open takes the file's name from the app, so it must not lead out of the folder.
func (a *appRun) open(made media.AppBackup) error {
	unusable := func(why string) error {
		return fault.New(fault.Storage, "%s made its backup, but bosun cannot take it from the app's backup folder (%s).", a.Name, why).
			Fix("Set %s to where bosun sees that folder, the one that holds manual and scheduled.", a.Setting("BACKUP_FOLDER"))
	}
	if !local(made.Name) || path.Base(made.Name) != made.Name {
		return unusable("the app gave a path for its name")
	}
	root, err := os.OpenRoot(a.BackupFolder)
	if err != nil {
		return unusable(cause(err))
	}
	defer func() { _ = root.Close() }()
	if a.file, err = openRegular(root.Stat, root.Open, path.Join(made.Kind, made.Name)); err != nil {
		return unusable(cause(err))
	}
	if info, err := a.file.Stat(); err != nil || info.Size() != made.Size {
		return unusable("its size is not the one that the app lists")
	}
	if _, err := zip.NewReader(a.file, made.Size); err != nil {
		return unusable("it is not a whole zip file")
	}
	a.part = part{appsPrefix + a.Name + "/" + made.Name, io.NewSectionReader(a.file, 0, made.Size)}
	return nil
}
