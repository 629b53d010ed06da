package backup

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bosun/internal/lists"
)

// prune deletes the archives that are surplus under the retention of their lineage. It spares what
// bosun did not name or cannot open, those of another database, and what a restore set aside.
func (s *Service) prune(ctx context.Context, newest Archive) (pruned []string, err error) {
	settings := s.settings().Backups
	if settings.Keep == 0 {
		return nil, nil
	}
	archives, ancestors, err := s.readable(ctx)
	if err != nil {
		return nil, err
	}

	archives = lists.Where(archives, func(a Archive) bool {
		ancestor, related := ancestors[a.lineage]
		return related && ancestor.retention(settings) > 0 && a.Name != newest.Name && a.Reason != BeforeRestore && ownName(a.Name)
	})

	surplusByKeep := map[int][]string{}
	for _, archive := range archives {
		keep := ancestors[archive.lineage].retention(settings)
		if _, known := surplusByKeep[keep]; !known {
			surplusByKeep[keep] = s.surplus(newest, archives, keep)
		}
		if !slices.Contains(surplusByKeep[keep], archive.Name) {
			continue
		}

		if err := os.Remove(filepath.Join(settings.Folder, archive.Name)); err != nil {
			return pruned, err
		}
		pruned = append(pruned, archive.Name)
	}
	return pruned, nil
}

// surplus names the older archives beyond the newest keep, except the last to hold an instance's own backup.
// It also spares the last archive of each of the newest keep days, since a run needs nobody's yes and a
// burst of them would otherwise replace weeks of archives with copies of one minute.
func (s *Service) surplus(newest Archive, older []Archive, keep int) (names []string) {
	dayOf := func(a Archive) string { return a.Created.UTC().In(s.settings().Zone).Format(time.DateOnly) }
	kept := 1
	covered := slices.Clone(newest.Apps)
	days := map[string]bool{dayOf(newest): true}

	for _, archive := range older {
		endsDay := len(days) < keep && !days[dayOf(archive)]
		lastOfAnApp := slices.ContainsFunc(archive.Apps, func(app string) bool { return !slices.Contains(covered, app) })
		if kept >= keep && !endsDay && !lastOfAnApp {
			names = append(names, archive.Name)
			continue
		}

		kept++
		covered = append(covered, archive.Apps...)
		days[dayOf(archive)] = true
	}
	return names
}

func ownName(name string) bool {
	stamp, begins := strings.CutPrefix(name, namePrefix)
	stamp, ends := strings.CutSuffix(stamp, nameSuffix)
	return begins && ends && strings.Trim(stamp, "0123456789-") == ""
}
