// Package mediaserver is what the media servers' adapters share: the cached
// index, paging, the tally of watch state and the joining of streams to titles.
package mediaserver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// PageSize keeps one request well inside its time limit on a slow server.
const PageSize = 1000

// Pages reads a list to its end. page reports how many records it got and how many there are.
// A list that ends early is an error, because what it lacks would pass for absent.
func Pages(instance string, page func(start int) (got, total int, err error)) error {
	for start, expected := 0, 0; ; {
		got, total, err := page(start)
		switch {
		case err != nil:
			return err
		case total < expected:
			// Records have moved up across the page boundary, unseen.
			return fault.New(fault.Conflict, "%s's list shrank while it was being read.", instance).Fix("Try again once its scan has finished.")
		case start+got >= total:
			return nil
		case got == 0 || total > upstream.MaxStreamRecords:
			return fault.New(fault.Unexpected, "%s has a list of %d records, of which %d could be read.", instance, total, start+got).
				Fix("Check the app and any proxy in front of it, then try again.")
		}
		start, expected = start+got, total
	}
}

// NotAnID is the failure for text that must not reach the server, where it could mean everything.
func NotAnID(instance string) error {
	return fault.Unsent(fault.New(fault.InvalidInput, "That is not one id of %s.", instance).Fix("Give it exactly as a search or find showed it."))
}

// Gone is the failure for an id that the server does not have.
func Gone(instance, id string) error {
	return fault.New(fault.StaleReference, "%s has nothing with the id %s.", instance, id).Fix("Search for it again: ids change when a file is added anew.")
}

// Expect fails unless the item is of one of the kinds.
func Expect(item *media.Item, kinds ...media.Kind) error {
	if slices.Contains(kinds, item.Kind) {
		return nil
	}
	return fault.New(fault.InvalidInput, "%s is of the kind %s.", item.Label(), item.Kind).Fix("Give the id of one of: %v.", kinds)
}

// UserName is an account's name as it may be shown. One that holds an e-mail address gets a steady stand-in.
func UserName(name string) string {
	if strings.Contains(name, "@") {
		sum := sha256.Sum256([]byte(strings.ToLower(name)))
		return fmt.Sprintf("user-%x", sum[:2])
	}
	return cmp.Or(redact.Label(name), "someone")
}

// NoSuchUser is the failure for a name that is not among the server's users.
func NoSuchUser(instance string, users []string) error {
	slices.Sort(users)
	return fault.New(fault.InvalidInput, "%s has no such user.", instance).Fix("Use one of: %s.", media.Quoted(redact.Names(users)))
}

// Name cleans a title's name.
func Name(text string) string { return redact.Plain(text, redact.TitleCap) }

// Percent is how far position is through length.
func Percent(position, length int64) int {
	if length <= 0 {
		return 0
	}
	return int(min(max(position*100/length, 0), 100))
}

// Conversion words what happens to one track of a stream.
func Conversion(copied bool, from, to string) string {
	switch {
	case copied:
		return "copy"
	case from == "":
		return "to " + redact.Plain(cmp.Or(to, "another codec"), 20)
	}
	return redact.Plain(from, 20) + " to " + redact.Plain(to, 20)
}

// Join gives each stream its title. read returns those of the ids that the server has.
func Join(ctx context.Context, streams []media.Playback, read func(context.Context, []string) ([]*media.Item, error)) error {
	var ids []string
	for i := range streams {
		item := streams[i].Item
		streams[i].Title = item
		if item.Kind == media.KindEpisode {
			streams[i].Title = &media.Item{ID: item.SeriesID, Kind: media.KindSeries, Name: item.SeriesName}
		}
		if title := streams[i].Title; title.ID != "" && (title.Kind == media.KindMovie || title.Kind == media.KindSeries) {
			ids = append(ids, title.ID)
		}
	}
	slices.Sort(ids)
	titles, err := read(ctx, slices.Compact(ids))
	for i := range streams {
		if at := slices.IndexFunc(titles, func(title *media.Item) bool { return title.ID == streams[i].Title.ID }); at >= 0 {
			streams[i].Title = titles[at]
		}
	}
	return err
}

// Newest keeps the latest records, newest first.
func Newest[T any](records []T, limit int, at func(T) media.Time) []T {
	slices.SortStableFunc(records, func(a, b T) int { return cmp.Compare(at(b), at(a)) })
	return records[:min(len(records), limit)]
}

// InOrder sorts episodes by season and number.
func InOrder(episodes []*media.Item) []*media.Item {
	slices.SortStableFunc(episodes, func(a, b *media.Item) int { return cmp.Or(a.Season-b.Season, a.Number-b.Number) })
	return episodes
}
