package health

import (
	"fmt"
	"slices"

	"bosun/internal/lists"
	"bosun/internal/media"
)

const gigabyte = 1e9

func (f *Facts) rootFolders() []Finding {
	var findings []Finding
	for _, instance := range f.managers() {
		if instance.Roots.Known && len(instance.Roots.Value) == 0 {
			findings = append(findings, instance.about(Finding{
				Severity: Error,
				Area:     Storage,
				Problem:  "Nothing can be added.",
				Cause:    "It has no root folder.",
				Fix:      "Add one under Settings > Media Management.",
			}))
		}

		for _, root := range instance.Roots.Value {
			if root.Accessible {
				continue
			}
			findings = append(findings, instance.about(Finding{
				Severity: Error,
				Area:     Storage,
				Problem:  fmt.Sprintf("The root folder %s cannot be opened.", root.Path),
				Cause:    "Its disk or share is not mounted, or the app's user may not read it.",
				Fix:      "Mount it again before any scan or search, or its titles will count as missing.",
			}))
		}
	}

	return findings
}

// diskSpace is a disk as one instance sees it.
type diskSpace struct {
	instance *Instance
	// name begins a sentence.
	name string
	// disk has its Free. A download client and a share that the app does not list give no Total.
	disk       media.Disk
	holdsMedia bool
}

func (d diskSpace) free() int64 { return *d.disk.Free }

// total is 0 if it is unknown.
func (d diskSpace) total() int64 {
	if d.disk.Total == nil {
		return 0
	}
	return *d.disk.Total
}

// isOn has only the free space to go by for a download folder that no other app sees.
func (d diskSpace) isOn(disk media.Disk) bool {
	if d.disk.Path == "" {
		return d.disk.Resembles(disk)
	}
	return d.disk.SameAs(disk)
}

// space finds full disks, each once however many apps see it.
func (f *Facts) space() []Finding {
	var findings []Finding
	var reported []media.Disk // The disk of each finding.

	for _, disk := range f.diskSpaces() {
		severity, short := disk.shortage()
		if !short {
			continue
		}

		at := slices.IndexFunc(reported, disk.isOn)
		if at >= 0 && findings[at].Severity.compare(severity) <= 0 {
			findings[at].Instances = lists.AppendNew(findings[at].Instances, disk.instance.Name)
			continue
		}

		reported = append(reported, disk.disk)
		findings = append(findings, disk.finding(severity))
	}

	return findings
}

// diskSpaces lists the disks that matter, the download clients' last.
func (f *Facts) diskSpaces() []diskSpace {
	var disks []diskSpace
	for _, instance := range f.managers() {
		disks = append(disks, instance.disksInUse()...)
	}

	for _, instance := range f.Instances {
		if status := instance.Status.Value; status.Free != nil {
			disks = append(disks, diskSpace{instance: instance, name: "The disk for downloads", disk: f.downloadDisk(status), holdsMedia: true})
		}
	}

	return disks
}

// downloadDisk has the path of a mount if another app sees the client's default folder on one, with as much free.
func (f *Facts) downloadDisk(status media.ClientStatus) media.Disk {
	disk := media.Disk{Free: status.Free}
	for _, instance := range f.managers() {
		mount := media.MountOf(instance.Disks.Value, status.SavePath)
		if mount.Path != "/" && mount.Resembles(disk) {
			return media.Disk{Path: mount.Path, Free: mount.Free}
		}
	}

	return disk
}

// disksInUse leaves out other mounts, such as read-only images, which are full by design.
func (i *Instance) disksInUse() []diskSpace {
	var disks []diskSpace
	add := func(disk media.Disk, holdsMedia bool) {
		listed := slices.ContainsFunc(disks, func(other diskSpace) bool { return other.disk.Path == disk.Path })
		hasNoSize := disk.Total != nil && *disk.Total <= 0
		if disk.Free != nil && !hasNoSize && !listed {
			disks = append(disks, diskSpace{instance: i, name: "The disk at " + disk.Path, disk: disk, holdsMedia: holdsMedia})
		}
	}

	for _, folder := range slices.Concat(media.RootPaths(i.Roots.Value), i.DownloadPaths, i.TorrentPaths) {
		add(media.DiskOf(i.Disks.Value, i.Roots.Value, folder), true)
	}
	for _, disk := range i.Disks.Value {
		if disk.Path == "/" || disk.Path == "/config" {
			add(disk, false)
		}
	}

	return disks
}

// shortage judges free space. A large array is not short at 4%, and a small system disk not at 5 GB.
func (d diskSpace) shortage() (severity Severity, short bool) {
	full := int64(gigabyte / 4)
	nearlyFull := int64(gigabyte)
	if d.holdsMedia {
		full = 2 * gigabyte
		nearlyFull = min(max(d.total()/20, 10*gigabyte), 100*gigabyte)
	}

	if d.free() < full {
		return Error, true
	}

	return Warning, d.free() < nearlyFull
}

func (d diskSpace) finding(severity Severity) Finding {
	finding := Finding{
		Severity: severity,
		Area:     Storage,
		Problem:  d.name + " is nearly full.",
		Cause:    media.Size(d.free()) + " is free.",
		Fix:      "Free space: remove finished downloads, or see what can go with media_reclaim.",
	}

	if severity == Error {
		finding.Problem = d.name + " is full."
	}
	if d.total() > 0 {
		finding.Cause = fmt.Sprintf("%s is free of %s.", media.Size(d.free()), media.Size(d.total()))
	}
	if !d.holdsMedia {
		finding.Fix = "Free space on the host, as in old images, logs and backups, before the app's database is damaged."
	}

	return d.instance.about(finding)
}
