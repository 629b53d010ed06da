package downloader

import (
	"cmp"
	"crypto/sha1"
	"encoding/base32"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

// Select returns the items to keep.
func (w *World) Select(keep func(*Item) bool) []*Item {
	return slices.DeleteFunc(slices.Clone(w.Items), func(i *Item) bool { return !keep(i) })
}

// Find returns the item with that id, or nil.
func (w *World) Find(id string) *Item {
	return rest.Find(w.Items, func(i *Item) bool { return i.ID == id })
}

// History returns the Usenet jobs that have ended, newest first.
func (w *World) History() []*Item {
	ended := w.Select((*Item).Ended)
	slices.SortStableFunc(ended, func(a, b *Item) int { return b.LastActivity.Compare(a.LastActivity) })
	return ended
}

// Add is Client.Add for a handler.
func (w *World) Add(i Item) *Item {
	w.numbers++
	i.Number = w.numbers
	if i.ID == "" {
		digest := fmt.Sprintf("%x", sha1.Sum(fmt.Append(nil, w.name, i.Name, i.Number)))
		i.ID = rest.If(w.usenet, host.SecretUsenetID+digest[:8], strings.ToLower(host.SecretTorrentID)+digest[:32])
	}
	i.SavePath = cmp.Or(i.SavePath, Folder)
	if i.Phase != NoMetadata {
		i.ContentPath = cmp.Or(i.ContentPath, i.SavePath+"/"+i.Name)
	}
	i.Added = cmp.Or(i.Added, w.Now.Add(-i.SeedTime))
	i.LastActivity = cmp.Or(i.LastActivity, i.Added)
	if i.Done() {
		i.Completed = cmp.Or(i.Completed, i.Added)
	}
	w.Items = append(w.Items, &i)
	return &i
}

// AddMagnet returns nil for a link that cannot be read, and reports whether the torrent is new.
func (w *World) AddMagnet(link string) (_ *Item, fresh bool) {
	query, isMagnet := strings.CutPrefix(link, "magnet:?")
	values, _ := url.ParseQuery(query)
	hash := strings.TrimPrefix(values.Get("xt"), "urn:btih:")
	if raw, err := base32.StdEncoding.DecodeString(hash); err == nil && len(hash) == 32 {
		hash = fmt.Sprintf("%x", raw)
	}
	if hash = strings.ToLower(hash); !isMagnet || len(hash) != 40 {
		return nil, false
	}
	if known := w.Find(hash); known != nil {
		return known, false
	}
	return w.Add(Item{ID: hash, Name: cmp.Or(values.Get("dn"), hash), Phase: NoMetadata}), true
}

// Remove takes an item out of the client.
func (w *World) Remove(i *Item, withData bool) {
	w.Items = slices.DeleteFunc(w.Items, func(other *Item) bool { return other == i })
	if withData {
		w.Erase(i)
	}
	if i.link != nil {
		i.link.source.Withdraw(i.link.id, withData)
	}
}

// Erase deletes an item's files, which breaks any other torrent that uses them.
func (w *World) Erase(i *Item) {
	if i.ContentPath == "" {
		return
	}
	w.Erased = append(w.Erased, i.ContentPath)
	for _, other := range w.Items {
		if !w.usenet && other.ContentPath == i.ContentPath {
			other.Phase, other.Error = Failed, "No data found! Ensure your drives are connected: "+i.ContentPath
		}
	}
}

// Move puts an item first or last.
func (w *World) Move(i *Item, first bool) {
	others := w.Select(func(other *Item) bool { return other != i })
	w.Items = slices.Insert(others, rest.If(first, 0, len(others)), i)
}

// Positions numbers the unfinished items from 1.
func (w *World) Positions() map[*Item]int {
	positions := map[*Item]int{}
	for _, i := range w.Items {
		if !i.Done() {
			positions[i] = len(positions) + 1
		}
	}
	return positions
}

// Limits returns the pair of limits that is in force.
func (w *World) Limits() (down, up *int64) {
	if w.Alternative {
		return &w.AltDownLimit, &w.AltUpLimit
	}
	return &w.DownLimit, &w.UpLimit
}

// DownSpeed is in bytes a second.
func (w *World) DownSpeed(i *Item) int64 {
	return rest.If[int64](i.Phase == Running && i.Left > 0 && !i.Paused && !w.Held && !w.QuotaReached && !w.PausedToUnpack(), 4<<20, 0)
}

// UpSpeed is in bytes a second. One seeding torrent in three has a taker.
func (w *World) UpSpeed(i *Item) int64 {
	return rest.If[int64](!w.usenet && i.Phase == Running && i.Done() && !i.Paused && i.Number%3 == 0, 96<<10, 0)
}

// Speeds sums up the items' speeds.
func (w *World) Speeds() (down, up int64) {
	for _, i := range w.Items {
		down, up = down+w.DownSpeed(i), up+w.UpSpeed(i)
	}
	return down, up
}

// SecondsLeft is never when the item is not moving.
func (w *World) SecondsLeft(i *Item, never int64) int64 {
	if speed := w.DownSpeed(i); speed > 0 {
		return i.Left / speed
	}
	return never
}

func (w *World) advance(i *Item, left int64) {
	if left == i.Left {
		return
	}
	if i.Left, i.LastActivity = left, w.Now; i.Done() {
		i.Completed = w.Now
	}
}

// PausedToUnpack reports whether a Usenet client is holding its queue while it unpacks.
func (w *World) PausedToUnpack() bool {
	return w.PausesToUnpack && slices.ContainsFunc(w.Items, func(i *Item) bool { return i.Phase == Unpacking })
}
