package facts

import (
	"slices"

	"bosun/internal/judge/reclaim"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// places finds the disks of one instance's titles.
type places struct {
	mounts []media.Disk
	// roots is empty unless the mounts were read too.
	roots []media.RootFolder
	// complete is set if the free space of every root folder that can be reached is known.
	complete bool
	byFolder map[string]*reclaim.Place
}

func (r *Reader) titlePlaces(arr *stack.Arr) *places {
	p := &places{byFolder: map[string]*reclaim.Place{}}
	if !allSucceed(into(&p.mounts, r.Disks, arr), into(&p.roots, r.RootFolders, arr)) {
		p.roots = nil
		return p
	}

	p.complete = !slices.ContainsFunc(p.roots, func(root media.RootFolder) bool { return root.Accessible && root.Free == nil })
	return p
}

// of gives the titles in one folder one place, unless a title's own folder is a mount.
func (p *places) of(title *media.Title) *reclaim.Place {
	folder := media.ParentPath(title.Path)
	if slices.ContainsFunc(p.mounts, func(mount media.Disk) bool { return mount.Path == title.Path }) {
		folder = title.Path
	}

	place, found := p.byFolder[folder]
	if !found {
		place = reclaim.PlaceOf(p.mounts, p.roots, folder)
		p.byFolder[folder] = place
	}
	return place
}
