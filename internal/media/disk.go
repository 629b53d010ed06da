package media

// freeSpaceDrift is how far two readings of a busy disk may differ when taken moments apart.
const freeSpaceDrift = 100e6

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
	if root.Free == nil || Within(mount.Path, root.Path) && mount.Free != nil {
		return mount
	}

	own := Disk{Path: CleanPath(root.Path), Label: BaseName(root.Path), Free: root.Free}
	if own.Resembles(mount) {
		return mount
	}
	return own
}

// Resembles reports whether two disks have the same free space and size. No app says more of which disk a mount is on.
func (d Disk) Resembles(other Disk) bool {
	if d.Free == nil || other.Free == nil {
		return false
	}

	sizesDiffer := d.Total != nil && other.Total != nil && *d.Total != *other.Total
	difference := max(*d.Free-*other.Free, *other.Free-*d.Free)
	return !sizesDiffer && difference < freeSpaceDrift
}

// SameAs reports whether two mounts, in one app or in two, are taken for one disk.
// All full disks resemble each other, so those must have the same path too.
func (d Disk) SameAs(other Disk) bool {
	if !d.Resembles(other) {
		return false
	}
	return SamePath(d.Path, other.Path) || min(*d.Free, *other.Free) >= freeSpaceDrift
}
