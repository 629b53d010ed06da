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

// traits returns what a torrent has, and what one that shares its files would have.
func traits(t *Transfer) (has, seeks []trait) {
	if t.State == TransferMetadata {
		return nil, nil
	}
	has = append(has, trait{kind: hasHash, text: t.ID})
	if t.Name != "" {
		has = append(has, trait{kind: hasName, text: t.Name})
	}
	if t.ContentPath == "" {
		return has, has
	}
	// Clients on two systems may differ in case and in the kind of slash.
	at := path.Clean("/" + strings.ToLower(strings.ReplaceAll(t.ContentPath, `\`, "/")))
	has = append(has, trait{hasContent, path.Base(at), t.Size}, trait{kind: liesAt, text: at})
	seeks = append(slices.Clone(has), trait{kind: liesBelow, text: at})
	for at != "/" {
		at = path.Dir(at)
		has, seeks = append(has, trait{kind: liesBelow, text: at}), append(seeks, trait{kind: liesAt, text: at})
	}
	return has, seeks
}

// Add indexes a torrent.
func (s *Sharing) Add(client string, t *Transfer) {
	if s.holders == nil {
		s.holders = map[trait][]Holder{}
	}
	has, _ := traits(t)
	for _, one := range has {
		s.holders[one] = append(s.holders[one], Holder{client, t})
	}
}

// Sharers returns, in a steady order, the other torrents that could lose files if this one's were erased.
func (s *Sharing) Sharers(client string, t *Transfer) (others []Holder) {
	_, seeks := traits(t)
	for _, one := range seeks {
		others = append(others, s.holders[one]...)
	}
	slices.SortFunc(others, func(a, b Holder) int { return cmp.Or(strings.Compare(a.Client, b.Client), strings.Compare(a.ID, b.ID)) })
	return slices.DeleteFunc(slices.Compact(others), func(h Holder) bool { return h.Client == client && h.ID == t.ID })
}
