package backup

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// prune deletes the archives beyond the newest keep. It spares what bosun did not name or cannot open,
// those of another database, what a restore set aside, and the last archive to hold an instance's own backup.
// It also spares the last archive of each of the newest keep days, since a run needs nobody's yes and a
// burst of them would otherwise replace weeks of archives with copies of one minute.
func (s *Service) prune(ctx context.Context, newest Archive, keep int) (pruned []string, err error) {
	if keep == 0 {
		return nil, nil
	}
	archives, _, err := s.byLineage(ctx)
	if err != nil {
		return nil, err
	}

	dayOf := func(a Archive) string { return a.Created.UTC().In(s.settings().Zone).Format(time.DateOnly) }
	kept := 1
	covered := slices.Clone(newest.Apps)
	days := map[string]bool{dayOf(newest): true}

	for _, archive := range archives {
		if archive.Name == newest.Name || archive.Reason == BeforeRestore || !ownName(archive.Name) {
			continue
		}

		endsDay := len(days) < keep && !days[dayOf(archive)]
		lastOfAnApp := slices.ContainsFunc(archive.Apps, func(app string) bool { return !slices.Contains(covered, app) })
		if kept < keep || endsDay || lastOfAnApp {
			kept++
			covered = append(covered, archive.Apps...)
			days[dayOf(archive)] = true
			continue
		}

		if err := os.Remove(filepath.Join(s.settings().Backups.Folder, archive.Name)); err != nil {
			return pruned, err
		}
		pruned = append(pruned, archive.Name)
	}
	return pruned, nil
}

func ownName(name string) bool {
	stamp, begins := strings.CutPrefix(name, namePrefix)
	stamp, ends := strings.CutSuffix(stamp, nameSuffix)
	return begins && ends && strings.Trim(stamp, "0123456789-") == ""
}
