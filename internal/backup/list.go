package backup

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/store"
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
	lineage string
}

func (r *reader) describe(name string) Archive {
	return Archive{Name: name, Created: r.Created, Bytes: r.size, Reason: redact.Plain(r.Reason, 20), Apps: r.instances(), leftOut: r.LeftOut, lineage: r.Lineage}
}

// List returns the backup folder's archives, newest first, and then those that cannot be read.
func (s *Service) List() ([]Archive, error) {
	archives := []Archive{}
	entries, err := os.ReadDir(s.settings().Backups.Folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.Storage, "The backup folder cannot be read (%s).", cause(err)).Fix("Check its permissions, or name another with BOSUN_BACKUP_FOLDER or backups.folder in config.yaml.")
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

// Newest returns the name of the newest archive, or blank if there is none.
// One that cannot be read has no date, so it goes by the time in its name.
func (s *Service) Newest() (string, error) {
	archives, err := s.List()
	if len(archives) == 0 {
		return "", err
	}
	stem := func(a Archive) string {
		switch {
		case a.Problem == "":
			return stemOf(a.Created)
		case strings.HasPrefix(a.Name, namePrefix):
			return a.Name
		}
		return ""
	}
	return slices.MaxFunc(archives, func(a, b Archive) int { return strings.Compare(stem(a), stem(b)) }).Name, nil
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
		warnings = append(warnings, "No archive has been written since the last one was due. If none is being written, the activity shows how the last backup ended. Mend that and back up again.")
	}
	return append(warnings, s.lineageWarnings(context.Background())...)
}

// overdue allows a scheduled run the time that it may take. One that was due before a restore is not made up for.
func (s *Service) overdue() bool {
	due := media.At(s.settings().Backups.Schedule.Last(s.Now().Add(-2*appPatience), s.settings().Zone))
	restores, _ := store.Rows(context.Background(), s.Store, store.Column[string], `SELECT id FROM restores WHERE at BETWEEN ? AND ?`, due, s.Now().Unix())
	if len(restores) > 0 {
		return false
	}

	archives, _ := s.List() // A folder that cannot be read has no archive to rely on.
	return !slices.ContainsFunc(archives, func(a Archive) bool { return a.Created >= due && a.Reason != BeforeRestore })
}
