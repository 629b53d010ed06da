package plex

import (
	"context"
	"net/url"
	"slices"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/media"
)

// datedPageSize is small because most of a library has no date for most users.
const datedPageSize = 200

// progress is one user's own state, by the id of the film or series. Unlike the history
// it has marks made by hand, and plays left unfinished.
type progress map[string]media.Viewer

// state is that of the token's user, for a film, an episode or a series.
func (m *metadata) state() media.Viewer {
	finished := min(m.ViewCount.Int(), 1)
	if m.Type == "show" {
		finished = m.ViewedLeafCount.Int()
	}
	return media.Viewer{Finished: int(finished), PartWatched: m.ViewOffset.Int() > 0, LastPlayed: media.Time(m.LastViewedAt.Int())}
}

// add may be given a record twice.
func (p progress) add(id string, state media.Viewer) {
	if state == (media.Viewer{}) {
		return
	}

	known := p[id]
	known.Finished = max(known.Finished, state.Finished)
	known.PartWatched = known.PartWatched || state.PartWatched
	known.LastPlayed = max(known.LastPlayed, state.LastPlayed)
	p[id] = known
}

func (p progress) addTitle(m *metadata) { p.add(string(m.RatingKey), m.state()) }

// addEpisode leaves the counting to the series' own record.
func (p progress) addEpisode(m *metadata) {
	state := m.state()
	state.Finished = 0
	p.add(m.seriesID(), state)
}

// stateQuery asks for no more than ids and watch state.
func stateQuery(pairs ...string) url.Values {
	query := slim(pairs...)
	query.Del("includeGuids")
	query.Set("excludeElements", query.Get("excludeElements")+",Media")
	return query
}

func titleType(library media.ServerLibrary) string {
	if library.Holds == media.KindSeries {
		return typeShow
	}
	return typeMovie
}

// eachDated visits the items that have a date of viewing, and returns how many there are with or without one.
// It sorts and stops early, because Plex ignores a filter on that date.
func (c *Client) eachDated(ctx context.Context, library media.ServerLibrary, itemType string, visit func(*metadata)) (count int, err error) {
	query := stateQuery("type", itemType, "sort", "lastViewedAt:desc")
	err = mediaserver.Pages(c.instance.Name, func(start int) (got, total int, err error) {
		size := datedPageSize
		if start > 0 {
			size = mediaserver.PageSize
		}
		page, err := c.page(ctx, contents(library), query, start, size)
		if err != nil {
			return 0, 0, err
		}

		got = len(page.Metadata)
		if page.TotalSize == "" && got == size {
			return 0, 0, c.notPlex()
		}
		count = max(int(page.TotalSize.Int()), start+got)
		for i := range page.Metadata {
			visit(&page.Metadata[i])
		}

		if got > 0 && page.Metadata[got-1].LastViewedAt.Int() == 0 {
			got = count - start
		}
		return got, count, nil
	})
	return count, err
}

// readEpisodes adds what a series' own record lacks.
func (c *Client) readEpisodes(ctx context.Context, library media.ServerLibrary, p progress) error {
	if library.Holds != media.KindSeries {
		return nil
	}

	if _, err := c.eachDated(ctx, library, typeEpisode, p.addEpisode); err != nil {
		return err
	}
	return c.each(ctx, contents(library), stateQuery("type", typeEpisode, "inProgress", "1"), p.addEpisode)
}

// readLibrary adds a user's state of a library, and returns those of its titles that are hidden from them.
func (c *Client) readLibrary(ctx context.Context, library media.ServerLibrary, titleIDs []string, p progress) (hidden []string, err error) {
	visible, err := c.eachDated(ctx, library, titleType(library), p.addTitle)
	if err != nil {
		return nil, err
	}
	if err := c.readEpisodes(ctx, library, p); err != nil {
		return nil, err
	}

	if visible != len(titleIDs) {
		shown := map[string]bool{}
		err := c.each(ctx, contents(library), stateQuery("type", titleType(library)), func(m *metadata) {
			shown[string(m.RatingKey)] = true
			p.addTitle(m)
		})
		return slices.DeleteFunc(slices.Clone(titleIDs), func(id string) bool { return shown[id] }), err
	}

	// What was marked in bulk, or copied from another server, may have no date.
	err = c.each(ctx, contents(library), stateQuery("type", titleType(library), "unwatched", "0"), p.addTitle)
	if err == nil && library.Holds == media.KindMovie {
		err = c.each(ctx, contents(library), stateQuery("type", typeMovie, "inProgress", "1"), p.addTitle)
	}
	return nil, err
}

// readItem returns the state of one film, series or episode, given its record as this client's user sees it.
func (c *Client) readItem(ctx context.Context, record *metadata) (progress, error) {
	p := progress{}
	p.addTitle(record)
	if record.Type != "show" {
		return p, nil
	}

	err := c.each(ctx, leaves(string(record.RatingKey)), stateQuery(), p.addEpisode)
	return p, err
}
