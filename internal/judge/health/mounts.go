package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// mountPointOf returns the deepest of the mount points that holds a path, or "".
func mountPointOf(points []string, path string) string {
	deepest := ""
	for _, point := range points {
		if media.Within(path, point) && len(point) > len(deepest) {
			deepest = point
		}
	}

	return deepest
}

func (i *Instance) mountPoints() []string {
	return lists.Map(i.Disks.Value, func(disk media.Disk) string { return disk.Path })
}

func destinations(c media.Container) []string {
	return lists.Map(c.Mounts, func(mount media.Mount) string { return mount.Destination })
}

// mountAt returns the mount that holds a path in a container.
func mountAt(c media.Container, path string) (media.Mount, bool) {
	point := mountPointOf(destinations(c), path)

	return lists.Find(c.Mounts, func(mount media.Mount) bool { return mount.Destination == point })
}

// hardlinks finds torrents that share a mount with no root folder. A link cannot cross mounts,
// even two of one disk. One root folder on a disk of its own is a choice, and not a finding.
func (f *Facts) hardlinks() []Finding {
	var findings []Finding
	for _, instance := range f.managers() {
		roots := media.RootPaths(instance.Roots.Value)
		if !instance.UsesHardlinks || len(roots) == 0 {
			continue
		}

		container, inContainer := f.containerOf(instance.Name)
		points := slices.Concat(instance.mountPoints(), destinations(container))
		rootMounts := lists.Map(roots, func(root string) string { return mountPointOf(points, root) })

		torrent, apart := lists.Find(instance.TorrentPaths, func(path string) bool {
			return !slices.Contains(rootMounts, mountPointOf(points, path))
		})
		if !apart {
			continue
		}

		torrentMount := cmp.Or(mountPointOf(points, torrent), media.TopFolder(torrent))
		libraryMount := cmp.Or(rootMounts[0], media.TopFolder(roots[0]))

		fix := "Keep torrents and the library on one file system, and in a container under one mount, such as /data/torrents and /data/media."
		if inContainer {
			fix = "Give the container one mount that holds both, such as /data with /data/torrents and /data/media, from one file system of the host."
		}

		findings = append(findings, instance.about(Finding{
			Severity: Warning,
			Area:     Wiring,
			Problem:  "Torrents are copied on import, and so take twice the space while they seed.",
			Cause:    fmt.Sprintf("Hardlinks cannot cross mounts: the torrents are on %s and the library is on %s.", torrentMount, libraryMount),
			Fix:      fix,
		}))
	}

	return findings
}

func (f *Facts) unseenDownloads() []Finding {
	var findings []Finding
	for _, instance := range f.managers() {
		for _, folder := range instance.Unseen {
			downloads := media.Count(folder.Downloads, "download")
			why := f.explainUnseen(instance, folder)

			findings = append(findings, instance.about(Finding{
				Severity: Error,
				Area:     Wiring,
				Problem:  fmt.Sprintf("It cannot see %s that %s finished under %s.", downloads, folder.Client, media.TopFolder(folder.Path)),
				Cause:    why.cause,
				Fix:      why.fix,
			}))
		}
	}

	return findings
}

// explainUnseen follows a folder from the client's container through the host into the app's, where both are known.
func (f *Facts) explainUnseen(instance *Instance, folder UnseenFolder) explanation {
	appContainer, inContainer := f.containerOf(instance.Name)
	clientContainer := f.clientContainer(instance, folder.Client)

	clientMount, mounted := mountAt(clientContainer, folder.Path)
	if !inContainer || !mounted || clientMount.Source == "" {
		return explanation{
			cause: "That folder is not mounted for it, has another path there, is closed to its user, or has been emptied.",
			fix:   "Mount the folder at the same path for both apps, or correct the remote path mapping under Settings > Download Clients. The releases are not at fault.",
		}
	}

	onHost := clientMount.Source + strings.TrimPrefix(folder.Path, clientMount.Destination)
	appMount, mounted := lists.Find(appContainer.Mounts, func(mount media.Mount) bool { return media.Within(onHost, mount.Source) })
	if !mounted {
		return explanation{
			cause: fmt.Sprintf("The container %s keeps them in the host's %s, which is not mounted in the container %s.",
				clientContainer.Name, clientMount.Source, appContainer.Name),
			fix: fmt.Sprintf("Mount %s at %s in the container %s too.", clientMount.Source, clientMount.Destination, appContainer.Name),
		}
	}

	// Both are cut at the deeper of the two mounts, above which the paths need not agree.
	remote := clientMount.Destination
	local := appMount.Destination
	if below, deeper := strings.CutPrefix(clientMount.Source, appMount.Source); deeper {
		local += below
	} else {
		remote += strings.TrimPrefix(appMount.Source, clientMount.Source)
	}

	if !media.SamePath(remote, local) {
		return explanation{
			cause: fmt.Sprintf("The same folder is %s in the container %s and %s in the container %s.", remote, clientContainer.Name, local, appContainer.Name),
			fix:   fmt.Sprintf("Mount it at one path in both, or map the remote path %s to %s under Settings > Download Clients.", remote, local),
		}
	}

	return explanation{
		cause: "Both containers mount the folder alike, so the files were deleted or its user may not read them.",
		fix:   "Give both containers the same user and group, or remove the downloads from the queue.",
	}
}

// clientContainer returns the container of a download client in an app's settings. It is zero unless only one can be meant.
func (f *Facts) clientContainer(instance *Instance, client string) media.Container {
	link, _ := lists.Find(instance.Clients.Value, func(link media.ClientLink) bool { return link.Name == client })

	candidates := f.instancesOf(link.App)
	if len(candidates) != 1 {
		return media.Container{}
	}

	container, _ := f.containerOf(candidates[0].Name)

	return container
}
