package maintainerr

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const secondsInDay = 24 * 60 * 60

// Collection is a set of items that meet their Action some days after they join it.
type Collection struct {
	ID     int        `json:"id"`
	Title  string     `json:"title"`
	Kind   media.Kind `json:"kind"`
	Active bool       `json:"active"`
	Action string     `json:"action"`
	// AfterDays is 0 where none is set, as Maintainerr's worker takes it.
	AfterDays int   `json:"afterDays"`
	Items     int   `json:"itemCount"`
	Bytes     int64 `json:"sizeBytes,omitzero"`
}

// The actions that leave the files where they are.
const (
	noAction      = "do nothing"
	unmonitor     = "unmonitor"
	changeProfile = "change quality profile"
)

// Acts reports whether anything happens to an item whose time is up.
func (c Collection) Acts() bool { return c.Active && c.Action != noAction }

// Deletes reports whether its action can remove files, now or once it is active. An unknown action can.
func (c Collection) Deletes() bool {
	return c.Action != noAction && c.Action != unmonitor && c.Action != changeProfile
}

// Affects reports whether it can hold an item of that kind, a part of one, or what one is part of.
func (c Collection) Affects(kind media.Kind) bool {
	return (c.Kind == media.KindMovie) == (kind == media.KindMovie)
}

// Due is when an item that joined at added meets the action, or zero for never.
func (c Collection) Due(added media.Time) media.Time {
	if !c.Acts() || added == 0 {
		return 0
	}
	return added + media.Time(c.AfterDays*secondsInDay)
}

func actionName(code int) string {
	names := [...]string{
		"delete", "unmonitor and delete all", "unmonitor and delete existing", unmonitor, noAction,
		"delete, and the series if empty", "delete, and unmonitor the series if empty", changeProfile,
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

	// This answer too is empty once Maintainerr has dropped the connection to its media server.
	if fault.Is(err, fault.Unexpected) {
		if reached, probeErr := c.ReachesMediaServer(ctx); probeErr == nil && !reached {
			return nil, c.noMediaServer()
		}
	}

	for _, w := range all {
		collections = append(collections, Collection{
			ID:        w.ID,
			Title:     redact.Plain(w.Title, redact.LabelCap),
			Kind:      kindOf(string(w.Type)),
			Active:    w.IsActive,
			Action:    actionName(w.ArrAction),
			AfterDays: w.AfterDays,
			Items:     w.Count,
			Bytes:     w.Bytes.Int(),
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
func content[T any](ctx context.Context, c *Client, list string, id, page, size int, query url.Values, convert func(*row) T) (media.Page[T], error) {
	query.Set("size", strconv.Itoa(size))

	var body []byte
	if err := c.api.Get(ctx, fmt.Sprintf("collections/%s/%d/content/%d", list, id, page), query, &body); err != nil {
		return media.Page[T]{}, err
	}

	var answer struct {
		Total *int  `json:"totalSize"`
		Items []row `json:"items"`
	}
	if len(body) > 0 && (json.Unmarshal(body, &answer) != nil || answer.Total == nil) {
		return media.Page[T]{}, c.notMaintainerr()
	}

	// Without its media server, Maintainerr sends nothing, or only the items that it has cached.
	if answer.Total == nil || len(answer.Items) < min(size, *answer.Total-(page-1)*size) {
		if err := c.CheckMediaServer(ctx); err != nil {
			return media.Page[T]{}, err
		}
	}
	if answer.Total == nil {
		return media.Page[T]{}, c.api.Lacks("a page of items")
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
	// Excluded is set on an item that is still listed. It is safe only if it has no Due.
	Excluded bool `json:"excluded,omitzero"`
	// DeletedWith names the season or series that is due for deletion no later than the item itself.
	DeletedWith string `json:"deletedWith,omitzero"`

	Item Item `json:"-"`
}

// Members reads a page of a collection, the soonest due first.
func (c *Client) Members(ctx context.Context, collection Collection, page, size int) (media.Page[Member], error) {
	query := url.Values{"sort": {"deleteSoonest"}, "sortOrder": {"asc"}}
	return content(ctx, c, "media", collection.ID, page, size, query, func(r *row) Member {
		return Member{
			MediaID: cleanID(r.MediaID),
			Title:   r.MediaData.label(),
			IDs:     media.ProviderIDs{TMDB: r.TMDB, TVDB: r.TVDB},
			Due:     collection.Due(r.AddDate),
			Bytes:   r.Bytes.Int(),
			ByHand:  r.IsManual,
			Item:    r.MediaData.item(),
		}
	})
}

// Joined returns when each countdown in a collection began, by the item's id.
func (c *Client) Joined(ctx context.Context, collectionID int) (map[string]media.Time, error) {
	joined := map[string]media.Time{}
	err := c.eachMember(ctx, collectionID, func(r *row) { joined[r.MediaID] = r.AddDate })
	return joined, err
}

// eachMember visits rows that have no MediaData, which spares the media server.
func (c *Client) eachMember(ctx context.Context, collectionID int, visit func(*row)) error {
	request := upstream.Request{Path: "collections/media", Query: url.Values{"collectionId": {strconv.Itoa(collectionID)}}}
	return upstream.Stream(ctx, c.api, request, visit)
}

// RemoveMember takes an item out of one collection, which ends its countdown there. No file is touched.
func (c *Client) RemoveMember(ctx context.Context, collectionID int, mediaID string) error {
	// Without a collection, Maintainerr would take it out of all of them.
	if collectionID <= 0 || mediaID == "" {
		return fault.New(fault.InvalidInput, "There is no item or collection to work on.").Fix("Name them again.")
	}

	query := url.Values{"mediaId": {mediaID}, "collectionId": {strconv.Itoa(collectionID)}}
	return c.api.Do(ctx, upstream.Request{Method: http.MethodDelete, Path: "collections/media", Query: query}, nil)
}

// Handling reports whether Maintainerr is acting on what is due. It chose those items when it began.
func (c *Client) Handling(ctx context.Context) (bool, error) {
	var task struct {
		Running *bool `json:"running"`
	}
	if err := c.api.Get(ctx, "tasks/Collection Handler/status", nil, &task); err != nil {
		return false, err
	}
	if task.Running == nil {
		return false, c.notMaintainerr()
	}
	return *task.Running, nil
}

// Postpone adds days to an item's countdown, or to today if it has run out.
// It returns the new end, which is a midnight in Maintainerr's time zone.
func (c *Client) Postpone(ctx context.Context, collectionID int, mediaID string, days int) (media.Time, error) {
	var answer struct {
		Due media.Time `json:"deletionDate"`
	}
	body := map[string]any{"collectionId": collectionID, "mediaId": mediaID, "days": days}
	err := c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: "collections/media/postpone", Body: body, Patience: lockWait}, &answer)
	if fault.HasStatus(err, http.StatusNotFound) {
		return 0, fault.New(fault.Rejection, "The item has left the collection, or %s is too old to postpone.", c.instance.Name).Fix("Read collection_items again, or exclude it.")
	}
	return answer.Due, err
}
