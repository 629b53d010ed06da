package media

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Sharing finds, among the torrents of every client, those that may use the same files as another, as
// cross-seeds do. It errs towards yes, which only keeps a file that could have gone. The zero value is empty.
type Sharing struct {
	// Paths is set before the first Add.
	Paths   PathMap
	holders map[trait][]Holder
}

// Holder is a torrent in a client.
type Holder struct {
	Client string
	*Transfer
}

// Key tells it from every other.
func (h Holder) Key() string { return h.Client + " " + h.ID }

// trait is something by which one torrent finds another.
type trait struct {
	kind traitKind
	text string
	size int64
}

type traitKind int

const (
	liesAt traitKind = iota
	liesBelow
	// The rest find a torrent behind a link, or on a disk that its client mounts elsewhere.
	hasHash
	hasName
	hasContent
)

// traits returns what a torrent has in common with a copy of itself, and the places where its files may lie.
func (s *Sharing) traits(t *Transfer) (own []trait, places []string) {
	if t.State == TransferMetadata {
		return nil, nil
	}
	own = append(own, trait{kind: hasHash, text: t.ID})
	if t.Name != "" {
		own = append(own, trait{kind: hasName, text: Composed(t.Name)})
	}

	for _, place := range s.Paths.Places(t) {
		// Clients on two systems may differ in case, in how accents are stored and in the kind of slash.
		at := path.Clean("/" + FoldName(strings.ReplaceAll(place, `\`, "/")))
		places = append(places, at)
		own = append(own, trait{kind: liesAt, text: at})
	}
	if len(places) > 0 {
		own = append(own, trait{kind: hasContent, text: path.Base(places[0]), size: t.Size})
	}
	return own, places
}

// withFolders adds a trait for each folder above the places.
func withFolders(all []trait, kind traitKind, places []string) []trait {
	for _, at := range places {
		for at != "/" {
			at = path.Dir(at)
			all = append(all, trait{kind: kind, text: at})
		}
	}
	return all
}

// Add indexes a torrent.
func (s *Sharing) Add(client string, t *Transfer) {
	if s.holders == nil {
		s.holders = map[trait][]Holder{}
	}
	own, places := s.traits(t)
	for _, one := range withFolders(own, liesBelow, places) {
		s.holders[one] = append(s.holders[one], Holder{client, t})
	}
}

// Sharers returns, in a steady order, the other torrents that could lose files if this one's were erased.
func (s *Sharing) Sharers(client string, t *Transfer) (others []Holder) {
	own, places := s.traits(t)
	for _, one := range withFolders(own, liesAt, places) {
		others = append(others, s.holders[one]...)
	}
	for _, at := range places {
		others = append(others, s.holders[trait{kind: liesBelow, text: at}]...)
	}

	slices.SortFunc(others, func(a, b Holder) int { return cmp.Or(strings.Compare(a.Client, b.Client), strings.Compare(a.ID, b.ID)) })
	return slices.DeleteFunc(slices.Compact(others), func(h Holder) bool { return h.Client == client && h.ID == t.ID })
}
