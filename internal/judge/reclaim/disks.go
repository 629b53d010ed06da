package reclaim

import (
	"cmp"
	"slices"

	"bosun/internal/media"
)

// Place is where a title's files lie.
type Place struct {
	// Folder is its root folder, or a mount inside that.
	Folder string
	Disk   media.Disk
}

// PlaceOf finds a title's folder among its instance's root folders and mounts. It is nil if the disk
// is unknown, as it is outside the root folders, where a share that the app does not list could be mounted.
func PlaceOf(mounts []media.Disk, roots []media.RootFolder, path string) *Place {
	root := media.RootOf(roots, path)
	if root.Free == nil {
		return nil
	}

	place := &Place{Folder: media.CleanPath(root.Path), Disk: media.DiskOf(mounts, roots, path)}
	if media.Within(place.Disk.Path, root.Path) {
		place.Folder = media.CleanPath(place.Disk.Path)
	}
	return place
}

// Disk is one disk with the titles on it, in every instance.
type Disk struct {
	// Folders are those of its titles' places, sorted.
	Folders []string
	Free    int64
	Titles  []*Title

	// mounts are the ways in which the instances see it.
	mounts []media.Disk
}

// ByDisk groups the titles that have files, the disk with the least free space first. unplaced is those whose disk is unknown.
func ByDisk(titles []*Title) (disks []*Disk, unplaced []*Title) {
	for _, title := range titles {
		switch {
		case title.SizeOnDisk == 0:
			continue
		case title.Place == nil:
			unplaced = append(unplaced, title)
			continue
		}

		mount := title.Place.Disk
		at := slices.IndexFunc(disks, func(disk *Disk) bool { return mount.IsOneOf(disk.mounts) })
		if at < 0 {
			at = len(disks)
			disks = append(disks, &Disk{Free: *mount.Free})
		}

		disk := disks[at]
		if !slices.Contains(disk.mounts, mount) {
			disk.mounts = append(disk.mounts, mount)
		}
		if !slices.Contains(disk.Folders, title.Place.Folder) {
			disk.Folders = append(disk.Folders, title.Place.Folder)
		}
		disk.Titles = append(disk.Titles, title)
	}

	for _, disk := range disks {
		slices.Sort(disk.Folders)
	}
	slices.SortStableFunc(disks, func(a, b *Disk) int {
		return cmp.Or(cmp.Compare(a.Free, b.Free), slices.Compare(a.Folders, b.Folders))
	})
	return disks, unplaced
}
