package plex

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
)

// Plex's numbers for the kinds of item.
const (
	typeMovie   = "1"
	typeShow    = "2"
	typeEpisode = "4"
)

// idsPerRequest keeps an address under the 2,000 characters that any proxy takes.
const idsPerRequest = 150

// slim asks for provider ids, and leaves out the cast and prose that are most of an answer.
func slim(pairs ...string) url.Values {
	query := url.Values{
		"includeGuids":    {"1"},
		"excludeFields":   {"summary,tagline"},
		"excludeElements": {"Genre,Country,Rating,Collection,Director,Writer,Role,Producer,Similar"},
	}
	for i := 0; i < len(pairs); i += 2 {
		query.Set(pairs[i], pairs[i+1])
	}
	return query
}

func (c *Client) page(ctx context.Context, path string, query url.Values, start, size int) (listing, error) {
	return get[listing](ctx, c, upstream.Request{Path: path, Query: query, Header: http.Header{
		"X-Plex-Container-Start": {strconv.Itoa(start)}, "X-Plex-Container-Size": {strconv.Itoa(size)},
	}})
}

func (c *Client) each(ctx context.Context, path string, query url.Values, visit func(*metadata)) error {
	return mediaserver.Pages(c.instance.Name, func(start int) (got, total int, err error) {
		page, err := c.page(ctx, path, query, start, mediaserver.PageSize)
		for i := range page.Metadata {
			visit(&page.Metadata[i])
		}
		got, total = len(page.Metadata), int(page.TotalSize.Int())
		if err == nil && page.TotalSize == "" && got == mediaserver.PageSize {
			err = c.notPlex() // A full page, and no telling how much follows.
		}
		return got, total, err
	})
}

// list visits the items that still have their files.
func (c *Client) list(ctx context.Context, path string, query url.Values, visit func(*media.Item)) error {
	return c.each(ctx, path, query, func(m *metadata) {
		if !m.inTrash() {
			visit(m.item())
		}
	})
}

func contents(library media.ServerLibrary) string { return "library/sections/" + library.ID + "/all" }

// leafType is the kind of item that has files.
func leafType(library media.ServerLibrary) string {
	if library.Holds == media.KindSeries {
		return typeEpisode
	}
	return typeMovie
}

func (c *Client) titles(ctx context.Context, library media.ServerLibrary, visit func(*media.Item)) error {
	if library.Holds == media.KindMovie {
		return c.list(ctx, contents(library), slim("type", typeMovie), visit)
	}
	// A listing has no folders of series; only their own records do.
	var ids []string
	if err := c.list(ctx, contents(library), slim("type", typeShow), func(series *media.Item) { ids = append(ids, series.ID) }); err != nil {
		return err
	}
	return c.records(ctx, ids, func(m *metadata) { visit(m.item()) })
}

// records visits those of the ids that Plex has. It answers 404 only when it has none.
func (c *Client) records(ctx context.Context, ids []string, visit func(*metadata)) error {
	return c.recordsWith(ctx, ids, slim(), visit)
}

func (c *Client) recordsWith(ctx context.Context, ids []string, query url.Values, visit func(*metadata)) error {
	// Without skipRefresh, reading a record can set off a refresh of it.
	query.Set("skipRefresh", "1")

	for some := range slices.Chunk(slices.DeleteFunc(ids, func(id string) bool { return !isID(id) }), idsPerRequest) {
		found, err := get[listing](ctx, c, upstream.Request{Path: "library/metadata/" + strings.Join(some, ","), Query: query})
		if err != nil && !fault.HasStatus(err, http.StatusNotFound) {
			return err
		}
		for i := range found.Metadata {
			if m := &found.Metadata[i]; slices.Contains(some, string(m.RatingKey)) {
				visit(m)
			}
		}
	}
	return nil
}

func (c *Client) record(ctx context.Context, id string) (found *metadata, err error) {
	if !isID(id) {
		return nil, mediaserver.NotAnID(c.instance.Name)
	}
	if err = c.records(ctx, []string{id}, func(m *metadata) { found = m }); err == nil && found == nil {
		err = mediaserver.Gone(c.instance.Name, id)
	}
	return found, err
}

// Item implements media.Server.
func (c *Client) Item(ctx context.Context, id string) (*media.Item, error) {
	found, err := c.record(ctx, id)
	if err != nil {
		return nil, err
	}
	return found.item(), nil
}

func leaves(seriesID string) string { return "library/metadata/" + seriesID + "/allLeaves" }

// Episodes implements media.Server. A file of two episodes is two items with one path.
func (c *Client) Episodes(ctx context.Context, seriesID string) ([]*media.Item, error) {
	series, err := c.Item(ctx, seriesID)
	if err == nil {
		err = mediaserver.Expect(series, media.KindSeries)
	}
	if err != nil {
		return nil, err
	}
	var episodes []*media.Item
	err = c.list(ctx, leaves(seriesID), slim(), func(episode *media.Item) { episodes = append(episodes, episode) })
	return mediaserver.InOrder(episodes), err
}

// Search implements media.Server.
func (c *Client) Search(ctx context.Context, text string, limit int) (items []*media.Item, err error) {
	type hit struct {
		Record metadata      `json:",embed"`
		Score  upstream.Text `json:"score"`
	}
	found, err := get[struct{ Hub []struct{ Metadata []hit } }](ctx, c, upstream.Request{
		Path: "hubs/search", Query: slim("query", text, "limit", strconv.Itoa(limit)),
	})
	var hits []hit
	for _, hub := range found.Hub {
		hits = append(hits, hub.Metadata...)
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.Score.Float(), a.Score.Float()) })
	for _, hit := range hits {
		// A hit without a library is Plex's own streaming catalogue.
		if m := &hit.Record; m.Section != "" && !m.inTrash() && (m.Type == "movie" || m.Type == "show" || m.Type == "episode") {
			items = append(items, m.item())
		}
	}
	return items[:min(len(items), limit)], err
}

// videoLibraries leaves out music and photos.
func (c *Client) videoLibraries(ctx context.Context) ([]media.ServerLibrary, error) {
	libraries, err := c.Libraries(ctx)
	return slices.DeleteFunc(libraries, func(l media.ServerLibrary) bool { return !l.HasTitles() }), err
}

// RecentlyAdded asks each library, because /library/recentlyAdded folds episodes into seasons.
func (c *Client) RecentlyAdded(ctx context.Context, libraryID string, limit int) (items []*media.Item, err error) {
	libraries, err := c.videoLibraries(ctx)
	for _, library := range libraries {
		if libraryID != "" && library.ID != libraryID {
			continue
		}
		page, err := c.page(ctx, contents(library), slim("type", leafType(library), "sort", "addedAt:desc"), 0, limit)
		if err != nil {
			return nil, err
		}
		for i := range page.Metadata {
			if m := &page.Metadata[i]; !m.inTrash() {
				m.Section = upstream.Text(library.ID)
				items = append(items, m.item())
			}
		}
	}
	return mediaserver.Newest(items, limit, func(item *media.Item) media.Time { return item.Added }), err
}
