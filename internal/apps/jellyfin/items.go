package jellyfin

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// idsPerRequest keeps an address under the 2,000 characters that any proxy takes.
const idsPerRequest = 40

// maxFirstPages bounds the search for items among placeholders.
const maxFirstPages = 20

// kindVideo is what Jellyfin calls a film's second version, a further part, an extra or a home video.
const kindVideo media.Kind = "video"

type baseItem struct {
	ID               string `json:"Id"`
	Name, Type, Path string
	LocationType     string
	ProductionYear   int
	DateCreated      media.Time
	RunTimeTicks     int64
	ProviderIDs      map[string]string `json:"ProviderIds"`

	SeriesID                                       string `json:"SeriesId"`
	SeasonID                                       string `json:"SeasonId"`
	SeriesName                                     string
	ParentIndexNumber, IndexNumber, IndexNumberEnd int

	// MediaSourceCount is left out when it is 1. MediaSources has each version, the item's own among them.
	MediaSourceCount int
	MediaSources     []struct {
		ID string `json:"Id"`
		// ItemID is Emby's, where each version is an item.
		ItemID string `json:"ItemId"`
		Path   string
	}
	// PartCount is left out when it is 1.
	PartCount int

	OfficialRating, CustomRating string
	Tags                         []string
	// TagItems is where Emby puts the tags.
	TagItems []struct{ Name string }

	Genres           []string
	Overview, Status string
	CommunityRating  float32
	People           []credit
	ImageTags        struct{ Primary string }

	// UserData is there only when a user was named.
	UserData struct {
		Played                bool
		PlaybackPositionTicks int64
		LastPlayedDate        media.Time
		IsFavorite            bool
		// PlayCount is nil when no record was shown.
		PlayCount *int
		// UnplayedItemCount is a series'.
		UnplayedItemCount int
	}
}

// titleID is the id of the film or series that the item is or belongs to.
func (b *baseItem) titleID() string { return cmp.Or(b.SeriesID, b.ID) }

// isPlaceholder reports whether it is a film or an episode without a file. Emby has no documented filter for those.
func (b *baseItem) isPlaceholder() bool {
	return b.LocationType == "Virtual" && (b.Type == "Episode" || b.Type == "Movie")
}

func (b *baseItem) hasVersions() bool { return b.MediaSourceCount > 1 || len(b.MediaSources) > 1 }

func (b *baseItem) plays() int {
	if b.UserData.PlayCount == nil {
		return 0
	}
	return *b.UserData.PlayCount
}

func (b *baseItem) tags() []string {
	tags := slices.Clone(b.Tags)
	for _, tag := range b.TagItems {
		tags = lists.AppendNew(tags, tag.Name)
	}
	return tags
}

func (b *baseItem) item() *media.Item {
	item := &media.Item{ID: b.ID, Kind: kindOf(b.Type), Name: mediaserver.Name(b.Name), Year: b.ProductionYear, Added: b.DateCreated}
	if b.Path != "" {
		item.Paths = []string{b.Path}
	}
	item.MorePaths = b.hasVersions() || b.PartCount > 1
	switch item.Kind {
	case media.KindEpisode:
		item.SeriesID, item.SeriesName = b.SeriesID, mediaserver.Name(b.SeriesName)
		item.Season, item.Number, item.LastNumber = b.ParentIndexNumber, b.IndexNumber, b.IndexNumberEnd
	case media.KindSeason:
		item.SeriesID, item.SeriesName, item.Season = b.SeriesID, mediaserver.Name(b.SeriesName), b.IndexNumber
	case media.KindMovie, media.KindSeries, kindVideo:
		for provider, id := range b.ProviderIDs {
			switch { // Plug-ins and NFO files spell the names in any case.
			case strings.EqualFold(provider, "tmdb"):
				item.TMDB, _ = strconv.Atoi(id)
			case strings.EqualFold(provider, "tvdb"):
				item.TVDB, _ = strconv.Atoi(id)
			case strings.EqualFold(provider, "imdb"):
				item.IMDB = redact.Plain(id, 20)
			}
		}
	}
	return item
}

func kindOf(itemType string) media.Kind {
	return media.Kind(strings.ToLower(redact.Plain(itemType, 20)))
}

// query selects the items with a file that are of the types, at any depth.
func query(types string, pairs ...string) url.Values {
	q := url.Values{
		"recursive": {"true"}, "includeItemTypes": strings.Fields(types), "excludeLocationTypes": {"Virtual"},
		"fields": {"ProviderIds", "Path", "DateCreated"}, "enableImages": {"false"},
		"collapseBoxSetItems": {"false"}, // Or a collection stands in for its films.
	}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			q.Set(pairs[i], pairs[i+1])
		}
	}
	return q
}

func (c *Client) countingVersions(q url.Values) url.Values {
	q.Add("fields", c.dialect.versionsField)
	return q
}

func (c *Client) page(ctx context.Context, q url.Values, start, limit int) (items []baseItem, total int, err error) {
	return c.pageAt(ctx, "Items", q, start, limit)
}

func (c *Client) pageAt(ctx context.Context, path string, q url.Values, start, limit int) (items []baseItem, total int, err error) {
	q.Set("startIndex", strconv.Itoa(start))
	q.Set("limit", strconv.Itoa(limit))
	var page struct {
		Items            []baseItem
		TotalRecordCount *int
	}
	if err := c.get(ctx, path, q, &page); err != nil {
		return nil, 0, err
	}
	if page.TotalRecordCount == nil {
		return nil, 0, c.misshapen()
	}
	return page.Items, *page.TotalRecordCount, nil
}

func visitFiles(items []baseItem, visit func(*baseItem)) {
	for i := range items {
		if !items[i].isPlaceholder() {
			visit(&items[i])
		}
	}
}

func (c *Client) each(ctx context.Context, q url.Values, visit func(*baseItem)) error {
	// Names and dates both tie, and a tie may fall either side of a page boundary.
	q["sortBy"] = []string{"DateCreated", "SortName"}
	return mediaserver.Pages(c.instance.Name, func(start int) (int, int, error) {
		items, total, err := c.page(ctx, q, start, mediaserver.PageSize)
		visitFiles(items, visit)
		return len(items), total, err
	})
}

// eachShown is each for a user's list, and returns how many items Jellyfin counted.
// That can be more than it shows, because it takes what the user may not see out of a page that is already cut.
func (c *Client) eachShown(ctx context.Context, q url.Values, visit func(*baseItem)) (counted int, err error) {
	q["sortBy"] = []string{"DateCreated", "SortName"}
	err = mediaserver.Pages(c.instance.Name, func(start int) (int, int, error) {
		items, total, err := c.page(ctx, q, start, mediaserver.PageSize)
		visitFiles(items, visit)
		counted = total
		return mediaserver.PageSize, total, err
	})
	return counted, err
}

// eachByID visits those of the ids that Jellyfin has, whatever their type.
func (c *Client) eachByID(ctx context.Context, ids []string, q url.Values, visit func(*baseItem)) error {
	q.Set("enableImages", "false")
	for some := range slices.Chunk(ids, idsPerRequest) {
		q["ids"] = some
		items, _, err := c.page(ctx, q, 0, len(some))
		if err != nil {
			return err
		}

		for i := range items {
			if slices.Contains(some, items[i].ID) {
				visit(&items[i])
			}
		}
	}
	return nil
}

// titleOfVideo returns the film or series that a second version, a part or an extra belongs to.
// Any other item, and a video that belongs to none, is returned as it is.
func (c *Client) titleOfVideo(ctx context.Context, item *media.Item) (*media.Item, error) {
	if item.Kind != kindVideo {
		return item, nil
	}
	index, err := c.Index(ctx, false)
	if err != nil {
		return nil, err
	}

	for _, path := range item.Paths {
		// An extra can lie one folder further down.
		for _, folder := range []string{media.FolderOf(path), media.FolderOf(media.FolderOf(path))} {
			if found, exact := index.AtPath(folder); exact && len(found) == 1 {
				return found[0], nil
			}
		}
	}
	if found := index.Find(media.KindMovie, item.ProviderIDs); found != nil {
		return found[0], nil
	}
	return item, nil
}

// first reads on past placeholders, which can fill a page of what is newest.
func (c *Client) first(ctx context.Context, q url.Values, limit int) ([]*media.Item, error) {
	var items []*media.Item
	for start := 0; start < maxFirstPages*limit && len(items) < limit; start += limit {
		page, total, err := c.page(ctx, q, start, limit)
		if err != nil {
			return nil, err
		}

		before := len(items)
		visitFiles(page, func(b *baseItem) { items = append(items, b.item()) })
		if len(items)-before == len(page) || start+limit >= total {
			break
		}
	}

	if len(items) > limit {
		items = items[:limit]
	}
	return items, nil
}

func (c *Client) titles(ctx context.Context, library media.ServerLibrary, visit func(*media.Item)) error {
	return c.each(ctx, c.countingVersions(query("Movie Series", "parentId", library.ID)), func(b *baseItem) { visit(b.item()) })
}

// items returns those of the ids that Jellyfin has.
func (c *Client) items(ctx context.Context, ids []string) (items []*media.Item, err error) {
	for some := range slices.Chunk(slices.DeleteFunc(ids, func(id string) bool { return !c.isID(id) }), idsPerRequest) {
		q := c.countingVersions(query("Movie Series Season Episode"))
		q["ids"] = some
		found, err := c.first(ctx, q, len(some))
		if err != nil {
			return nil, err
		}
		items = append(items, slices.DeleteFunc(found, func(item *media.Item) bool { return !slices.Contains(some, item.ID) })...)
	}
	return items, nil
}

// Item implements media.Server. The route for one item wants a user, which an API key is not.
func (c *Client) Item(ctx context.Context, id string) (*media.Item, error) {
	if !c.isID(id) {
		return nil, mediaserver.NotAnID(c.instance.Name)
	}
	found, err := c.items(ctx, []string{id})
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, mediaserver.Gone(c.instance.Name, id)
	}
	return found[0], c.addFiles(ctx, found)
}

// Episodes implements media.Server. A file of two episodes is one item with a LastNumber.
func (c *Client) Episodes(ctx context.Context, seriesID string) ([]*media.Item, error) {
	series, err := c.Item(ctx, seriesID)
	if err == nil {
		err = mediaserver.Expect(series, media.KindSeries)
	}
	if err != nil {
		return nil, err
	}
	var episodes []*media.Item
	q := c.countingVersions(query("Episode", "parentId", seriesID))
	if err := c.each(ctx, q, func(b *baseItem) { episodes = append(episodes, b.item()) }); err != nil {
		return nil, err
	}
	return mediaserver.InOrder(episodes), c.addFiles(ctx, episodes)
}

// Search implements media.Server.
func (c *Client) Search(ctx context.Context, text string, limit int) ([]*media.Item, error) {
	return c.first(ctx, query("Movie Series Episode", "searchTerm", text), limit)
}

// RecentlyAdded implements media.Server.
func (c *Client) RecentlyAdded(ctx context.Context, libraryID string, limit int) ([]*media.Item, error) {
	if libraryID != "" && !c.isID(libraryID) {
		return nil, mediaserver.NotAnID(c.instance.Name)
	}
	return c.first(ctx, query("Movie Episode", "parentId", libraryID, "sortBy", "DateCreated", "sortOrder", "Descending"), limit)
}
