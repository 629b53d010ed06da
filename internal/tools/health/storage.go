package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/lists"
	"bosun/internal/media"
)

const gigabyte = 1e9

func rootFolders(w world) (found []Finding) {
	for _, f := range w.managers() {
		if f.roots.Known && len(f.roots.Value) == 0 {
			found = append(found, f.found(Error, Storage, "Nothing can be added.", "It has no root folder.", "Add one under Settings > Media Management."))
		}
		for _, root := range f.roots.Value {
			if !root.Accessible {
				found = append(found, f.found(Error, Storage, fmt.Sprintf("The root folder %s cannot be opened.", root.Path),
					"Its disk or share is not mounted, or the app's user may not read it.", "Mount it again before any scan or search, or its titles will count as missing."))
			}
		}
	}
	return found
}

// holder returns the deepest of the mount points that holds a place, or "".
func holder(points []string, place string) (best string) {
	for _, point := range points {
		if media.Within(place, point) && len(point) > len(best) {
			best = point
		}
	}
	return best
}

func (f *facts) mountPoints() []string {
	return lists.Map(f.disks.Value, func(d media.Disk) string { return d.Path })
}

// shortage judges free space. A large array is not short at 4%, and a small system disk not at 5 GB.
func shortage(free, total int64, holdsMedia bool) Severity {
	switch {
	case holdsMedia && free < 2*gigabyte, free < gigabyte/4:
		return Error
	case holdsMedia && free < min(max(total/20, 10*gigabyte), 100*gigabyte), free < gigabyte:
		return Warning
	}
	return ""
}

// space finds full disks, each once however many apps see it.
func space(w world) (found []Finding) {
	type measure struct{ free, total int64 }
	var measures []measure
	report := func(f *facts, m measure, holdsMedia bool, name string) {
		severity := shortage(m.free, m.total, holdsMedia)
		if severity == "" {
			return
		}
		// Apps read a busy disk moments apart, and a download client does not know its size.
		if at := slices.IndexFunc(measures, func(other measure) bool {
			return (m.total == 0 || m.total == other.total) && max(m.free-other.free, other.free-m.free) < gigabyte/10
		}); at >= 0 && slices.Index(bySeverity, found[at].Severity) <= slices.Index(bySeverity, severity) {
			found[at].Instances = lists.AppendNew(found[at].Instances, f.Name)
			return
		}
		state, cause := "is nearly full", media.Size(m.free)+" is free"
		if severity == Error {
			state = "is full"
		}
		if m.total > 0 {
			cause += " of " + media.Size(m.total)
		}
		fix := "Free space: remove finished downloads, or see what can go with media_reclaim."
		if !holdsMedia {
			fix = "Free space on the host, as in old images, logs and backups, before the app's database is damaged."
		}
		measures, found = append(measures, m), append(found, f.found(severity, Storage, fmt.Sprintf("%s %s.", name, state), cause+".", fix))
	}
	for _, f := range w.managers() {
		points := f.mountPoints()
		used := lists.Map(slices.Concat(media.RootPaths(f.roots.Value), f.downloads, f.torrents), func(place string) string { return holder(points, place) })
		for _, disk := range f.disks.Value {
			// Other mounts, such as read-only images, are full by design.
			holdsMedia := slices.Contains(used, disk.Path)
			if disk.Free != nil && disk.Total != nil && *disk.Total > 0 && (holdsMedia || disk.Path == "/" || disk.Path == "/config") {
				report(f, measure{*disk.Free, *disk.Total}, holdsMedia, "The disk at "+disk.Path)
			}
		}
	}
	for _, f := range w {
		if free := f.status.Value.Free; free != nil {
			report(f, measure{free: *free}, true, "The disk for downloads")
		}
	}
	return found
}

// hardlinks finds torrents that share a mount with no root folder. A link cannot cross mounts,
// even two of one disk. One root folder on a disk of its own is a choice, and not a finding.
func hardlinks(w world) (found []Finding) {
	for _, f := range w.managers() {
		roots := media.RootPaths(f.roots.Value)
		if !f.hardlinks || len(roots) == 0 {
			continue
		}
		container, inContainer := w.containerOf(f.Name)
		points := slices.Concat(f.mountPoints(), lists.Map(container.Mounts, func(m media.Mount) string { return m.Destination }))
		rootMounts := lists.Map(roots, func(root string) string { return holder(points, root) })
		apart, isApart := lists.Find(f.torrents, func(torrent string) bool { return !slices.Contains(rootMounts, holder(points, torrent)) })
		if !isApart {
			continue
		}
		mountOf := func(place string) string { return cmp.Or(holder(points, place), media.TopFolder(place)) }
		fix := "Keep torrents and the library on one file system, and in a container under one mount, such as /data/torrents and /data/media."
		if inContainer {
			fix = "Give the container one mount that holds both, such as /data with /data/torrents and /data/media, from one file system of the host."
		}
		found = append(found, f.found(Warning, Wiring, "Torrents are copied on import, and so take twice the space while they seed.",
			fmt.Sprintf("Hardlinks cannot cross mounts: the torrents are on %s and the library is on %s.", mountOf(apart), mountOf(roots[0])), fix))
	}
	return found
}

func unseenDownloads(w world) (found []Finding) {
	for _, f := range w.managers() {
		for _, folder := range f.unseen {
			cause, fix := explainUnseen(w, f, folder)
			found = append(found, f.found(Error, Wiring,
				fmt.Sprintf("It cannot see %s that %s finished under %s.", media.Count(folder.downloads, "download"), folder.client, media.TopFolder(folder.path)), cause, fix))
		}
	}
	return found
}

// explainUnseen follows a folder from the client's container through the host into the *arr's, where both are known.
func explainUnseen(w world, f *facts, folder unseenFolder) (cause, fix string) {
	link, _ := lists.Find(f.clients.Value, func(c media.ClientLink) bool { return c.Name == folder.client })
	own, known := w.containerOf(f.Name)
	var theirs media.Container
	if clients := w.of(link.App); len(clients) == 1 {
		theirs, _ = w.containerOf(clients[0].Name)
	}
	if shared, ok := mountAt(theirs, folder.path); known && ok && shared.Source != "" {
		onHost := shared.Source + strings.TrimPrefix(folder.path, shared.Destination)
		ours, ok := lists.Find(own.Mounts, func(m media.Mount) bool { return media.Within(onHost, m.Source) })
		if !ok {
			return fmt.Sprintf("The container %s keeps them in the host's %s, which is not mounted in the container %s.", theirs.Name, shared.Source, own.Name),
				fmt.Sprintf("Mount %s at %s in the container %s too.", shared.Source, shared.Destination, own.Name)
		}
		// Both are cut at the deeper of the two mounts, above which the paths need not agree.
		remote, local := shared.Destination, ours.Destination
		if below, deeper := strings.CutPrefix(shared.Source, ours.Source); deeper {
			local += below
		} else {
			remote += strings.TrimPrefix(ours.Source, shared.Source)
		}
		if !media.SamePath(remote, local) {
			return fmt.Sprintf("The same folder is %s in the container %s and %s in the container %s.", remote, theirs.Name, local, own.Name),
				fmt.Sprintf("Mount it at one path in both, or map the remote path %s to %s under Settings > Download Clients.", remote, local)
		}
		return "Both containers mount the folder alike, so the files were deleted or its user may not read them.", "Give both containers the same user and group, or remove the downloads from the queue."
	}
	return "That folder is not mounted for it, has another path there, is closed to its user, or has been emptied.",
		"Mount the folder at the same path for both apps, or correct the remote path mapping under Settings > Download Clients. The releases are not at fault."
}

func mountAt(c media.Container, place string) (media.Mount, bool) {
	point := holder(lists.Map(c.Mounts, func(m media.Mount) string { return m.Destination }), place)
	return lists.Find(c.Mounts, func(m media.Mount) bool { return m.Destination == point })
}
