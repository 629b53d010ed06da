package triage

import (
	"path"
	"slices"
	"strings"

	"bosun/internal/media"
)

// Sharing finds, among the torrents of every client, those that use the same files as another.
type Sharing struct {
	// at is by content path, and below by each folder above that.
	at, below map[string][]string
	// alike is by name and size, which finds a torrent behind a symbolic link or another mount.
	alike map[likeness][]string
}

type likeness struct {
	name string
	size int64
}

// NewSharing returns an empty index.
func NewSharing() *Sharing {
	return &Sharing{map[string][]string{}, map[string][]string{}, map[likeness][]string{}}
}

// place ignores case and the kind of slash. Where that joins two places, it only keeps a file that could have gone.
func place(t *media.Transfer) string {
	return path.Clean("/" + strings.ToLower(strings.ReplaceAll(t.ContentPath, `\`, "/")))
}

func holdsFiles(t *media.Transfer) bool {
	return t.ContentPath != "" && t.State != media.TransferMetadata
}

// Add indexes one client's torrents.
func (s *Sharing) Add(client string, torrents []media.Transfer) {
	for i := range torrents {
		t := &torrents[i]
		if !holdsFiles(t) {
			continue
		}
		id, at := client+" "+t.ID, place(t)
		like := likeness{path.Base(at), t.Size}
		s.at[at], s.alike[like] = append(s.at[at], id), append(s.alike[like], id)
		for at != "/" {
			at = path.Dir(at)
			s.below[at] = append(s.below[at], id)
		}
	}
}

// Sharers identifies, in a steady order, the other torrents that could lose files if this one's were erased.
func (s *Sharing) Sharers(client string, t *media.Transfer) []string {
	if !holdsFiles(t) {
		return nil
	}
	at := place(t)
	ids := slices.Concat(s.at[at], s.below[at], s.alike[likeness{path.Base(at), t.Size}])
	for at != "/" {
		at = path.Dir(at)
		ids = append(ids, s.at[at]...)
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == client+" "+t.ID })
}
