package backup

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Archive is one file of the backup folder, as its contents describe it.
type Archive struct {
	Name    string     `json:"name"`
	Created media.Time `json:"created,omitzero"`
	Bytes   int64      `json:"bytes"`
	Reason  string     `json:"reason,omitzero"`
	// Apps are the instances whose own backup it holds.
	Apps []string `json:"apps,omitempty"`
	// Problem is why it cannot be restored. Only validating finds damage in the middle.
	Problem string `json:"problem,omitzero"`

	leftOut []string
}

func (r *reader) describe(name string) Archive {
	return Archive{Name: name, Created: r.Created, Bytes: r.size, Reason: redact.Plain(r.Reason, 20), Apps: r.instances(), leftOut: r.LeftOut}
}

// List returns the backup folder's archives, newest first, and then those that cannot be read.
func (s *Service) List() ([]Archive, error) {
	archives := []Archive{}
	entries, err := os.ReadDir(s.settings().Backups.Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.Storage, "The backup folder cannot be read (%s).", cause(err)).Fix("Check backups.folder and its permissions.")
	}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if r, err := s.open(s.Named(entry.Name())); err == nil {
			archives = append(archives, r.describe(entry.Name()))
			r.close()
		} else if strings.HasSuffix(entry.Name(), ".age") {
			archives = append(archives, Archive{Name: redact.Plain(entry.Name(), 255), Bytes: info.Size(), Problem: fault.From(err).Message})
		}
	}
	slices.SortFunc(archives, func(a, b Archive) int {
		x, y := strings.Replace(a.Name, "-before-restore", "", 1), strings.Replace(b.Name, "-before-restore", "", 1)
		return cmp.Or(cmp.Compare(b.Created, a.Created), len(y)-len(x), strings.Compare(y, x))
	})
	return archives, nil
}

// prune deletes the archives beyond the newest keep. It spares what bosun did not name or cannot
// open, what a restore set aside, and the last archive to hold an instance's own backup. It also
// spares the last archive of each of the newest keep days, since a run needs nobody's yes and a
// burst of them would otherwise replace weeks of archives with copies of one minute.
func (s *Service) prune(newest Archive, keep int) (pruned []string, err error) {
	if keep == 0 {
		return nil, nil
	}
	archives, err := s.List()
	dayOf := func(a Archive) string { return a.Created.UTC().In(s.settings().Zone).Format(time.DateOnly) }
	kept, covered, days := 1, slices.Clone(newest.Apps), map[string]bool{dayOf(newest): true}
	for _, archive := range archives {
		if archive.Name == newest.Name || archive.Problem != "" || archive.Reason == BeforeRestore || !ownName(archive.Name) {
			continue
		}
		endsDay := len(days) < keep && !days[dayOf(archive)]
		if kept < keep || endsDay || slices.ContainsFunc(archive.Apps, func(app string) bool { return !slices.Contains(covered, app) }) {
			kept, covered, days[dayOf(archive)] = kept+1, append(covered, archive.Apps...), true
			continue
		}
		if err := os.Remove(filepath.Join(s.settings().Backups.Folder, archive.Name)); err != nil {
			return pruned, err
		}
		pruned = append(pruned, archive.Name)
	}
	return pruned, err
}

func ownName(name string) bool {
	stamp, begins := strings.CutPrefix(name, namePrefix)
	stamp, ends := strings.CutSuffix(stamp, nameSuffix)
	return begins && ends && strings.Trim(stamp, "0123456789-") == ""
}

// Validate starts a job that decrypts a whole archive, and checks every checksum and the database.
func (s *Service) Validate(caller gate.Caller, from Source) (*Job, error) {
	job, err := s.newJob(caller, validating)
	if err != nil {
		return nil, err
	}
	s.start(job, func(ctx context.Context, result *Result) error {
		r, err := s.open(from)
		if err != nil {
			return err
		}
		defer r.close()
		work, remove, err := s.workspace()
		if err != nil {
			return err
		}
		defer remove()
		if err := r.unpack(ctx, &job.meter, true, work); err != nil {
			return err
		}
		result.Archive, result.Summary = new(r.describe(from.name)), from.name+" is sound."
		for _, f := range r.Files {
			result.Files = append(result.Files, f.Path)
		}
		return nil
	})
	return job, nil
}

// Extract starts a job that writes the apps' own backups into a folder that does not exist yet.
func (s *Service) Extract(caller gate.Caller, from Source, folder string) (*Job, error) {
	job, err := s.newJob(caller, extracting)
	if err != nil {
		return nil, err
	}
	s.start(job, func(ctx context.Context, result *Result) error {
		r, err := s.open(from)
		if err != nil {
			return err
		}
		defer r.close()
		if len(r.instances()) == 0 {
			return fault.New(fault.InvalidInput, "That archive holds no app's backup.").Fix("Set backup_folder for an instance to have its backups included.")
		}
		if err := os.Mkdir(folder, 0o700); err != nil {
			return fault.New(fault.InvalidInput, "The folder cannot be made (%s).", cause(err)).Fix("Name a new folder inside one that exists.")
		}
		job.begin("Extracting", r.size)
		err = r.extract(ctx, &job.meter, true, func(f file) string {
			if f.instance() == "" {
				return ""
			}
			name := filepath.FromSlash(strings.TrimPrefix(f.Path, appsPrefix))
			result.Files = append(result.Files, name)
			return filepath.Join(folder, name)
		})
		if err != nil {
			result.Files = nil
			_ = os.RemoveAll(folder)
			return err
		}
		result.Summary = "Extracted " + media.Count(len(result.Files), "file") + ". Restore each in its app, under System > Backup. They hold the apps' keys."
		return nil
	})
	return job, nil
}

// Warnings is what stands between the owner and backups that can be relied on.
func (s *Service) Warnings(schedulerRunning func() bool) (warnings []string) {
	if state, err := s.KeyState(); err != nil {
		warnings = append(warnings, err.Error())
	} else if state.Warning() != "" {
		warnings = append(warnings, state.Warning())
	}
	switch {
	case s.settings().Backups.Schedule.IsZero():
	case !schedulerRunning():
		warnings = append(warnings, "Backups have a schedule, but no scheduler is running. Start `bosun serve`.")
	case s.overdue():
		warnings = append(warnings, "No archive has been written since the last one was due. If none is being written, see run_ended in the activity, and run a backup.")
	}
	return warnings
}

// overdue allows a scheduled run the time that it may take.
func (s *Service) overdue() bool {
	due := media.At(s.settings().Backups.Schedule.Last(s.Now().Add(-2*appPatience), s.settings().Zone))
	archives, _ := s.List() // A folder that cannot be read has no archive to rely on.
	return !slices.ContainsFunc(archives, func(a Archive) bool { return a.Created >= due && a.Reason != BeforeRestore })
}
