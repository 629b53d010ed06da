package maintainerr

import (
	"context"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Item is a film, series, season or episode of Maintainerr's media server.
type Item struct {
	ID    string
	Kind  media.Kind
	Title string
	// SeasonID is set for an episode, and SeriesID for a season or an episode.
	SeasonID, SeriesID string
	// IDs are the item's own, so an episode's are not those of its series.
	IDs media.ProviderIDs
}

type mediaItem struct {
	ID               string `json:"id"`
	ParentID         string `json:"parentId"`
	GrandparentID    string `json:"grandparentId"`
	Type             string `json:"type"`
	Title            string `json:"title"`
	Year             int    `json:"year"`
	ParentTitle      string `json:"parentTitle"`
	GrandparentTitle string `json:"grandparentTitle"`
	Index            int    `json:"index"`
	ParentIndex      int    `json:"parentIndex"`
	ProviderIDs      struct {
		IMDB []string `json:"imdb"`
		TMDB []string `json:"tmdb"`
		TVDB []string `json:"tvdb"`
	} `json:"providerIds"`
}

func kindOf(itemType string) media.Kind {
	if itemType == "show" {
		return media.KindSeries
	}
	return media.Kind(redact.Plain(itemType, 20))
}

func (m *mediaItem) label() string {
	item := media.Item{Kind: kindOf(m.Type), Name: m.Title, Year: m.Year, SeriesName: m.GrandparentTitle, Season: m.ParentIndex, Number: m.Index}
	if item.Kind == media.KindSeason {
		item.SeriesName = m.ParentTitle
		item.Season = m.Index
	}
	return redact.Plain(item.Label(), redact.TitleCap)
}

func (m *mediaItem) item() Item {
	item := Item{ID: cleanID(m.ID), Kind: kindOf(m.Type), Title: m.label()}

	// An id that is not a number is unknown.
	item.IDs.TMDB, _ = strconv.Atoi(first(m.ProviderIDs.TMDB))
	item.IDs.TVDB, _ = strconv.Atoi(first(m.ProviderIDs.TVDB))
	item.IDs.IMDB = cleanID(first(m.ProviderIDs.IMDB))

	// On Jellyfin a film or a series has a parent too, which is its folder.
	switch item.Kind {
	case media.KindSeason:
		item.SeriesID = cleanID(m.ParentID)
	case media.KindEpisode:
		item.SeasonID = cleanID(m.ParentID)
		item.SeriesID = cleanID(m.GrandparentID)
	}
	return item
}

func cleanID(id string) string { return redact.Plain(id, 64) }

func first(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[0]
}

// Item reads one item of the media server.
func (c *Client) Item(ctx context.Context, mediaID string) (Item, error) {
	item, found, err := c.findItem(ctx, mediaID)
	if err != nil || found {
		return item, err
	}

	if err := c.CheckMediaServer(ctx); err != nil {
		return Item{}, err
	}
	return Item{}, fault.New(fault.StaleReference, "%s's media server has no item with that id.", c.instance.Name).
		Fix("Give mediaId as collection_items, or a search of that server, shows it.")
}

// findItem takes an empty success for no item. Maintainerr sends the same when its media server does not answer.
func (c *Client) findItem(ctx context.Context, mediaID string) (item Item, found bool, err error) {
	id, err := upstream.Segment("mediaId", mediaID)
	if err != nil {
		return Item{}, false, err
	}

	var body []byte
	if err := c.api.Get(ctx, "media-server/meta/"+id, nil, &body); err != nil {
		return Item{}, false, err
	}
	if len(body) == 0 {
		return Item{}, false, nil
	}

	var answer mediaItem
	if json.Unmarshal(body, &answer) != nil || answer.ID == "" || answer.Type == "" {
		return Item{}, false, c.notMaintainerr()
	}
	return answer.item(), true, nil
}

// Family is an item with all that contains it and all that it contains.
type Family struct {
	Item Item
	// Parents are its season and its series, and Children its seasons and episodes.
	Parents, Children []Item
}

// All lists the item and its relatives.
func (f Family) All() []Item { return slices.Concat([]Item{f.Item}, f.Parents, f.Children) }

// Family reads an item and its relatives.
func (c *Client) Family(ctx context.Context, mediaID string) (Family, error) {
	item, err := c.Item(ctx, mediaID)
	if err != nil {
		return Family{}, err
	}

	family := Family{Item: item}
	for _, known := range item.Parents() {
		parent, err := c.Item(ctx, known.ID)
		if err != nil {
			return Family{}, err
		}
		family.Parents = append(family.Parents, parent)
	}

	family.Children, err = c.descendants(ctx, item)
	return family, err
}

// Parents returns the item's season and series, without their titles.
func (i Item) Parents() []Item {
	var parents []Item
	if i.SeasonID != "" {
		parents = append(parents, Item{ID: i.SeasonID, Kind: media.KindSeason, SeriesID: i.SeriesID})
	}
	if i.SeriesID != "" {
		parents = append(parents, Item{ID: i.SeriesID, Kind: media.KindSeries})
	}
	return parents
}

// Contains reports whether items of one kind are made of items of another, as a season is of episodes.
func Contains(whole, part media.Kind) bool {
	switch whole {
	case media.KindSeries:
		return part == media.KindSeason || part == media.KindEpisode
	case media.KindSeason:
		return part == media.KindEpisode
	}
	return false
}

func (c *Client) descendants(ctx context.Context, parent Item) ([]Item, error) {
	if !Contains(parent.Kind, media.KindEpisode) {
		return nil, nil
	}

	id, err := upstream.Segment("mediaId", parent.ID)
	if err != nil {
		return nil, err
	}
	children, err := upstream.List(ctx, c.api, upstream.Request{Path: "media-server/meta/" + id + "/children"}, (*mediaItem).item)
	if err != nil {
		return nil, err
	}

	// An empty list is also Maintainerr's answer when its media server gives none.
	if len(children) == 0 {
		return nil, c.CheckMediaServer(ctx)
	}

	var all []Item
	for _, child := range children {
		if !Contains(parent.Kind, child.Kind) {
			continue
		}

		below, err := c.descendants(ctx, child)
		if err != nil {
			return nil, err
		}
		all = append(all, child)
		all = append(all, below...)
	}
	return all, nil
}
