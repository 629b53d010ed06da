package mediatools

import (
	"slices"
	"strings"

	"bosun/internal/judge/reclaim"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// mostFolders and mostDisks bound what an answer lists.
const (
	mostFolders = 5
	mostDisks   = 8
)

// diskRow is a disk, known by the root folders on it, as it was before the change.
type diskRow struct {
	RootFolders []string `json:"rootFolders"`
	FreeGB      float64  `json:"freeGB"`
}

func diskRowOf(disk *reclaim.Disk) diskRow {
	folders := lists.Map(disk.Folders, func(folder string) string { return redact.Plain(folder, redact.TitleCap) })
	return diskRow{RootFolders: media.Abridged(folders, mostFolders), FreeGB: roundGB(disk.Free)}
}

// onOneDisk narrows titles to those on the fullest of their disks: space that is freed on another helps nobody.
func (r *reclaiming) onOneDisk(titles []*reclaim.Title) []*reclaim.Title {
	change := r.planner.Change
	disks, unplaced := reclaim.ByDisk(titles)
	if len(unplaced) > 0 {
		change.Warn("The disk of %s is unknown, as it is outside a root folder that can be read. Such titles go only by name.", media.Count(len(unplaced), "title"))
	}
	if len(disks) == 0 {
		return nil
	}

	if unread := r.disksUnread(); unread != nil && r.in.RootFolder == "" {
		change.Warn("Nothing is selected, because a disk of %s could not be read, and may be the fullest. Give rootFolder to name a disk.", strings.Join(unread, " and "))
		r.answer.OtherDisks = lists.Map(disks[:min(len(disks), mostDisks)], diskRowOf)
		return nil
	}

	r.answer.Disk = new(diskRowOf(disks[0]))
	if len(disks) > 1 {
		r.answer.OtherDisks = lists.Map(disks[1:min(len(disks), mostDisks)], diskRowOf)
	}
	r.warnOfFullerDisk(disks[0])
	return disks[0].Titles
}

// warnOfFullerDisk speaks up when type or instance leaves out the disk that is really short of space.
func (r *reclaiming) warnOfFullerDisk(chosen *reclaim.Disk) {
	var everything []*reclaim.Title
	for _, arr := range r.Stack.Managers() {
		everything = append(everything, r.inventory.Titles(arr)...)
	}

	disks, _ := reclaim.ByDisk(everything)
	fullest := disks[0]
	r.answer.onFullest = slices.Contains(fullest.Titles, chosen.Titles[0])
	if !r.answer.onFullest && r.in.RootFolder == "" {
		r.planner.Change.Warn("The disk of %s is fuller, with %s free, and gains nothing: type or instance leaves its titles out.",
			strings.Join(diskRowOf(fullest).RootFolders, ", "), media.Size(fullest.Free))
	}
}

// disksUnread names the instances in scope whose disks are not all known.
func (r *reclaiming) disksUnread() (names []string) {
	for _, arr := range r.scope.managing(r.in.Kind()) {
		if !r.inventory.KnowsDisks(arr) {
			names = append(names, arr.Name)
		}
	}
	return names
}

// diskWords says where space is freed, after a space, or is blank for titles that were named.
func (a *reclaimed) diskWords() string {
	if a.Disk == nil {
		return ""
	}

	words := " All of it is on the disk of " + strings.Join(a.Disk.RootFolders, ", ")
	if a.onFullest && len(a.OtherDisks) > 0 {
		words += ", which has the least free space"
	}
	return words + "."
}
