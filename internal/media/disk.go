package media

import "slices"

// These are how far two readings of one busy disk may differ.
const (
	// freeSpaceDrift allows for two apps, or one that keeps its figure for a while.
	freeSpaceDrift = 100e6
	// freeSpaceJitter allows only for readings of the same moment.
	freeSpaceJitter = 1e6
)

// MountOf returns the innermost of the mounts that holds a path. It is zero if none does.
func MountOf(mounts []Disk, path string) (innermost Disk) {
	for _, mount := range mounts {
		if Within(path, mount.Path) && len(mount.Path) > len(innermost.Path) {
			innermost = mount
		}
	}
	return innermost
}

// RootOf returns the innermost of the root folders that holds a path. It is zero if none does.
func RootOf(roots []RootFolder, path string) (innermost RootFolder) {
	for _, root := range roots {
		if Within(path, root.Path) && len(root.Path) > len(innermost.Path) {
			innermost = root
		}
	}
	return innermost
}

// DiskOf returns the disk that holds a path, as one app sees it. Its Free is nil if that is unknown.
//
// The apps leave some file systems out of their mounts, such as NFS, SMB and tmpfs. A root folder whose
// own free space is not that of the mount above it is on one of those, and stands for the disk itself.
func DiskOf(mounts []Disk, roots []RootFolder, path string) Disk {
	mount := MountOf(mounts, path)
	root := RootOf(roots, path)
	switch {
	case root.Path == "" || Within(mount.Path, root.Path) && mount.Free != nil:
		return mount
	case root.Free == nil && mount.Path == "/":
		// Every path is under /, so that says nothing of a root folder that cannot be read.
		return Disk{}
	case root.Free == nil:
		return mount
	}

	// The fuller the disk, the more a small difference matters.
	own := Disk{Path: CleanPath(root.Path), Label: BaseName(root.Path), Free: root.Free}
	if own.Resembles(mount) && own.gap(mount) < max(*own.Free/100, freeSpaceJitter) {
		return mount
	}
	return own
}

// WithShares returns an app's mounts, and then the disks that it leaves out of them and has a root folder on.
func WithShares(mounts []Disk, roots []RootFolder) []Disk {
	disks := slices.Clone(mounts)
	for _, root := range roots {
		disk := DiskOf(mounts, roots, root.Path)
		if disk.Free != nil && !slices.Contains(disks, disk) {
			disks = append(disks, disk)
		}
	}
	return disks
}

func (d Disk) gap(other Disk) int64 { return max(*d.Free-*other.Free, *other.Free-*d.Free) }

func (d Disk) sizeDiffers(other Disk) bool {
	return d.Total != nil && other.Total != nil && *d.Total != *other.Total
}

// Resembles reports whether two disks have the same size and about the same free space. No app says more of which disk a mount is on.
func (d Disk) Resembles(other Disk) bool {
	return d.Free != nil && other.Free != nil && !d.sizeDiffers(other) && d.gap(other) < freeSpaceDrift
}

// SameAs reports whether two mounts, in one app or in two, are taken for one disk.
//
// Disks that are bought together and filled in turn resemble each other, as all full ones do. Taking two
// for one would free space on the wrong one, so mounts with different paths must agree closely and have room.
func (d Disk) SameAs(other Disk) bool {
	if !d.Resembles(other) {
		return false
	}
	return SamePath(d.Path, other.Path) || d.gap(other) < freeSpaceJitter && min(*d.Free, *other.Free) >= freeSpaceDrift
}

// IsOneOf reports whether a mount is on the disk that others are. It compares sizes with
// them all, since a share of unknown size resembles two disks that differ from each other.
func (d Disk) IsOneOf(mounts []Disk) bool {
	return slices.ContainsFunc(mounts, d.SameAs) && !slices.ContainsFunc(mounts, d.sizeDiffers)
}
