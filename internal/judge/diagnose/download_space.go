package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/media"
)

// fullDiskPhrases are how the clients and their operating systems say it.
var fullDiskPhrases = [...]string{"no space left on device", "disk is full", "disk full", "not enough space on the disk", "warning: space"}

func (d *Download) outOfSpace(said []string) (full bool, evidence string) {
	if seenBy, free := d.roomToDownload(); free != nil && *free < d.Transfer.Remaining {
		return true, fmt.Sprintf("%s has %s free, and %s is still to come", seenBy, media.Size(*free), media.Size(d.Transfer.Remaining))
	}
	return slices.ContainsFunc(said, d.saysDiskIsFull), ""
}

func (d *Download) saysDiskIsFull(text string) bool {
	text = withoutName(text, d.Name)

	// The *arrs translate the words around NZBGet's unpack status, but not the status.
	return !d.IsTorrent() && strings.Contains(text, "SPACE") || hasFullDiskPhrase(text)
}

func hasFullDiskPhrase(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(fullDiskPhrases[:], func(phrase string) bool { return strings.Contains(text, phrase) })
}

// withoutName keeps a release's name from passing for a client's words.
func withoutName(text, name string) string {
	if name == "" {
		return text
	}
	return strings.ReplaceAll(text, name, "")
}

// roomToDownload returns the free space where it is saved, and which app reports that. It is nil if none does.
// A torrent client reports only that of its default folder.
func (d *Download) roomToDownload() (seenBy string, free *int64) {
	if d.Client == nil {
		return "", nil
	}

	folder := d.Transfer.SavePath
	usual := d.Client.Status.SavePath
	if !d.IsTorrent() || folder == "" || usual == "" {
		return d.Client.Name, d.Client.Status.Free
	}

	m := d.Manager
	disk := media.DiskOf(m.Disks, m.Roots, folder)
	holdsUsual := disk.Path != "" && media.Within(usual, disk.Path)

	switch {
	// Every path is under /, even one that only the client has.
	case disk.Free == nil || disk.Path == "/":
		if media.Within(folder, usual) {
			return d.Client.Name, d.Client.Status.Free
		}
		return "", nil
	case holdsUsual && (media.Within(folder, usual) || disk.Resembles(media.Disk{Free: d.Client.Status.Free})):
		return d.Client.Name, d.Client.Status.Free
	}
	return m.Name + "'s disk " + disk.Label, disk.Free
}

// freeAt returns the space left on the disk that holds a place, or nil.
func (m *Manager) freeAt(place string) *int64 {
	// Without the root folders, a share that the app does not list would pass for the disk above it.
	if m.Unread && m.Roots == nil {
		return nil
	}
	return media.DiskOf(m.Disks, m.Roots, place).Free
}
