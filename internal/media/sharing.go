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

// traits returns what a torrent has in common with a copy of itself, and where its files lie, if that is known.
func traits(t *Transfer) (own []trait, at string) {
	if t.State == TransferMetadata {
		return nil, ""
	}
	own = append(own, trait{kind: hasHash, text: t.ID})
	if t.Name != "" {
		own = append(own, trait{kind: hasName, text: t.Name})
	}
	if t.ContentPath == "" {
		return own, ""
	}
	// Clients on two systems may differ in case and in the kind of slash.
	at = path.Clean("/" + strings.ToLower(strings.ReplaceAll(t.ContentPath, `\`, "/")))
	return append(own, trait{hasContent, path.Base(at), t.Size}, trait{kind: liesAt, text: at}), at
}

// withFolders adds a trait for each folder above a place.
func withFolders(all []trait, kind traitKind, at string) []trait {
	for at != "" && at != "/" {
		at = path.Dir(at)
		all = append(all, trait{kind: kind, text: at})
	}
	return all
}

// Add indexes a torrent.
func (s *Sharing) Add(client string, t *Transfer) {
	if s.holders == nil {
		s.holders = map[trait][]Holder{}
	}
	own, at := traits(t)
	for _, one := range withFolders(own, liesBelow, at) {
		s.holders[one] = append(s.holders[one], Holder{client, t})
	}
}

// Sharers returns, in a steady order, the other torrents that could lose files if this one's were erased.
func (s *Sharing) Sharers(client string, t *Transfer) (others []Holder) {
	own, at := traits(t)
	for _, one := range append(withFolders(own, liesAt, at), trait{kind: liesBelow, text: at}) {
		others = append(others, s.holders[one]...)
	}
	slices.SortFunc(others, func(a, b Holder) int { return cmp.Or(strings.Compare(a.Client, b.Client), strings.Compare(a.ID, b.ID)) })
	return slices.DeleteFunc(slices.Compact(others), func(h Holder) bool { return h.Client == client && h.ID == t.ID })
}
