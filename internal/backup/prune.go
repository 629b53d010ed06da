package backup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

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
