package maintainerr

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const secondsInDay = 24 * 60 * 60

// Collection is a set of items that meet their Action some days after they join it.
type Collection struct {
	ID     int    `json:"id"`
	Title  string `json:"title"`
	Kind   string `json:"kind"`
	Active bool   `json:"active"`
	Action string `json:"action"`
	// AfterDays is 0 where none is set, as Maintainerr's worker takes it.
	AfterDays int   `json:"afterDays"`
	Items     int   `json:"itemCount"`
	Bytes     int64 `json:"sizeBytes,omitzero"`
}

const noAction = "do nothing"

// Acts reports whether anything happens to an item whose time is up.
func (c Collection) Acts() bool { return c.Active && c.Action != noAction }

// Due is when an item that joined at added meets the action, or zero for never.
func (c Collection) Due(added media.Time) media.Time {
	if !c.Acts() || added == 0 {
		return 0
	}
	return added + media.Time(c.AfterDays*secondsInDay)
}

func actionName(code int) string {
	names := [...]string{
		"delete", "unmonitor and delete all", "unmonitor and delete existing", "unmonitor", noAction,
		"delete, and the series if empty", "delete, and unmonitor the series if empty", "change quality profile",
	}
	if code < 0 || code >= len(names) {
		return fmt.Sprintf("unknown action %d", code)
	}
	return names[code]
}

func (c *Client) Collections(ctx context.Context) (collections []Collection, err error) {
	var all []struct {
		ID        int           `json:"id"`
		Title     string        `json:"title"`
		Type      upstream.Text `json:"type"`
		IsActive  bool          `json:"isActive"`
		ArrAction int           `json:"arrAction"`
		AfterDays int           `json:"deleteAfterDays"`
		Count     int           `json:"mediaCount"`
		Bytes     upstream.Text `json:"totalSizeBytes"`
	}
	err = c.api.Get(ctx, "collections", nil, &all)
	for _, w := range all {
		collections = append(collections, Collection{
			w.ID, redact.Plain(w.Title, redact.LabelCap), string(kindOf(string(w.Type))), w.IsActive, actionName(w.ArrAction), w.AfterDays, w.Count, w.Bytes.Int(),
		})
	}
	return collections, err
}

// Collection returns one. Asked for an unknown one's items, Maintainerr would send an empty list.
func (c *Client) Collection(ctx context.Context, id int) (Collection, error) {
	all, err := c.Collections(ctx)
	if at := slices.IndexFunc(all, func(c Collection) bool { return c.ID == id }); at >= 0 {
		return all[at], nil
	}
	return Collection{}, cmp.Or(err, error(fault.New(fault.StaleReference, "%s has no collection %d.", c.instance.Name, id).Fix("Read collections for the ids.")))
}

// row is a member of a collection, or an exclusion.
type row struct {
	ID        int           `json:"id"`
	MediaID   string        `json:"mediaServerId"`
	TMDB      int           `json:"tmdbId"`
	TVDB      int           `json:"tvdbId"`
	AddDate   media.Time    `json:"addDate"`
	Bytes     upstream.Text `json:"sizeBytes"`
	IsManual  bool          `json:"isManual"`
	RuleID    int           `json:"ruleGroupId"`
	Parent    upstream.Text `json:"parent"`
	Type      upstream.Text `json:"type"`
	MediaData mediaItem     `json:"mediaData"`
}

// content reads a page. It is short where the media server has lost an item.
func content[T any](ctx context.Context, c *Client, list string, id, page int, query url.Values, convert func(*row) T) (media.Page[T], error) {
	var answer struct {
		Total *int  `json:"totalSize"`
		Items []row `json:"items"`
	}
	if err := c.api.Get(ctx, fmt.Sprintf("collections/%s/%d/content/%d", list, id, page), query, &answer); err != nil {
		return media.Page[T]{}, err
	}
	if answer.Total == nil {
		return media.Page[T]{}, c.notMaintainerr()
	}
	records := make([]T, len(answer.Items))
	for i := range records {
		records[i] = convert(&answer.Items[i])
	}
	return media.Page[T]{Records: records, Total: *answer.Total}, nil
}

// Member is an item in a collection.
type Member struct {
	MediaID string            `json:"mediaId"`
	Title   string            `json:"title"`
	IDs     media.ProviderIDs `json:",embed"`
	Due     media.Time        `json:"due,omitzero"`
	Bytes   int64             `json:"sizeBytes,omitzero"`
	ByHand  bool              `json:"addedByHand,omitzero"`
	// Excluded is set on an item that is still listed, and safe.
	Excluded bool `json:"excluded,omitzero"`
}

// Members reads a page of a collection, the soonest due first.
func (c *Client) Members(ctx context.Context, collection Collection, page, size int) (media.Page[Member], error) {
	query := url.Values{"size": {strconv.Itoa(size)}, "sort": {"deleteSoonest"}, "sortOrder": {"asc"}}
	return content(ctx, c, "media", collection.ID, page, query, func(r *row) Member {
		return Member{
			MediaID: redact.Plain(r.MediaID, 64), Title: r.MediaData.label(), IDs: media.ProviderIDs{TMDB: r.TMDB, TVDB: r.TVDB},
			Due: collection.Due(r.AddDate), Bytes: r.Bytes.Int(), ByHand: r.IsManual,
		}
	})
}

// Joined returns when an item's countdown in a collection began, or zero if it is not in it.
func (c *Client) Joined(ctx context.Context, collectionID int, mediaID string) (joined media.Time, err error) {
	request := upstream.Request{Path: "collections/media", Query: url.Values{"collectionId": {strconv.Itoa(collectionID)}}}
	err = upstream.Stream(ctx, c.api, request, func(r *row) {
		if r.MediaID == mediaID {
			joined = r.AddDate
		}
	})
	return joined, err
}

// Postpone adds days to an item's countdown, or to today if it has run out.
func (c *Client) Postpone(ctx context.Context, collectionID int, mediaID string, days int) error {
	body := map[string]any{"collectionId": collectionID, "mediaId": mediaID, "days": days}
	err := c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: "collections/media/postpone", Body: body, Patience: lockWait}, nil)
	if fault.HasStatus(err, http.StatusNotFound) {
		return fault.New(fault.Rejection, "The item has left the collection, or %s is too old to postpone.", c.instance.Name).Fix("Read collection_items again, or exclude it.")
	}
	return err
}
