package ops

import (
	"maps"
	"slices"

	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// checkRoomToImport takes the bytes needed by folder. Space that cannot be read is not enough.
func (p *Planner) checkRoomToImport(arr *stack.Arr, needs map[string]int64) error {
	var disks []media.Disk
	var needed []int64
	for _, folder := range slices.Sorted(maps.Keys(needs)) {
		disk, err := p.facts.DiskOf(arr, folder)
		if err != nil {
			return fault.New(fault.Conflict, "The free space could not be read. %s", fault.From(err).Message).Fix("Try again.")
		}
		if disk.Free == nil {
			return fault.New(fault.Conflict, "%s reports no free space for %q.", arr.Name, folder).Fix("Check that the disk is mounted.")
		}

		at := slices.IndexFunc(disks, disk.SameAs)
		if at < 0 {
			at = len(disks)
			disks = append(disks, disk)
			needed = append(needed, 0)
		}

		needed[at] += needs[folder]
		if needed[at] > *disk.Free {
			return shortOfSpace(disk, needed[at])
		}
	}
	return nil
}

// checkRoomToMove stops a move that is known to fail half-way.
func (p *Planner) checkRoomToMove(arr *stack.Arr, title *media.Title, root media.RootFolder) error {
	if !root.Accessible {
		return fault.New(fault.Conflict, "%s cannot reach the root folder %q.", arr.Name, root.Path).Fix("Mount it first.")
	}

	// With an error the free space is unknown.
	to, _ := p.facts.DiskOf(arr, root.Path)
	from, _ := p.facts.DiskOf(arr, title.Path)
	if to.Free == nil {
		p.Change.Warn("The free space at the destination is unknown.")
		return nil
	}

	// Between two mounts the files are copied, even on one disk.
	if !media.SamePath(to.Path, from.Path) && *to.Free < title.SizeOnDisk {
		return shortOfSpace(to, title.SizeOnDisk)
	}
	return nil
}

func shortOfSpace(disk media.Disk, need int64) error {
	return fault.New(fault.Conflict, "The files need %s, and the disk %q has %s free.", media.Size(need), disk.Label, media.Size(*disk.Free)).
		Fix("Free some space first.")
}
