package plex

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// The filters for a person's roles.
const (
	roleDirector = "director"
	roleActor    = "actor"
)

var _ media.Describer = (*Client)(nil)

// Details implements media.Describer.
func (c *Client) Details(ctx context.Context, id string) (media.Details, error) {
	if !isID(id) {
		return media.Details{}, mediaserver.NotAnID(c.instance.Name)
	}

	var title *metadata
	err := c.recordsWith(ctx, []string{id}, url.Values{"excludeElements": {"Media"}}, func(m *metadata) { title = m })
	if err != nil {
		return media.Details{}, err
	}
	if title == nil {
		return media.Details{}, mediaserver.Gone(c.instance.Name, id)
	}

	return media.Details{
		Overview:  mediaserver.Overview(title.Summary),
		Genres:    redact.Names(tagNames(title.Genre)),
		AgeRating: title.ageRating(),
		Directors: redact.Names(tagNames(title.Director)),
		Cast:      redact.Names(tagNames(title.Role[:min(len(title.Role), mediaserver.MainCast)])),
	}, nil
}

// personFilter selects one person's titles in one role and one library.
type personFilter struct {
	name, role, tagID string
	library           media.ServerLibrary
}

// Filmographies implements media.Describer. It has Plex filter, because a listing names only the first three actors.
func (c *Client) Filmographies(ctx context.Context, name string) ([]media.Filmography, error) {
	filters, err := c.personFilters(ctx, name)
	if err != nil {
		return nil, err
	}

	var all []media.Filmography
	for _, person := range mediaserver.PeopleMeant(lists.Map(filters, func(f personFilter) string { return f.name }), name) {
		work := media.Filmography{Name: mediaserver.Name(person)}

		for _, filter := range lists.Where(filters, func(f personFilter) bool { return f.name == person }) {
			ids := &work.ActedIn
			if filter.role == roleDirector {
				ids = &work.Directed
			}

			query := stateQuery("type", titleType(filter.library), filter.role, filter.tagID)
			if err := c.list(ctx, contents(filter.library), query, func(item *media.Item) { *ids = append(*ids, item.ID) }); err != nil {
				return nil, err
			}
		}
		all = append(all, work)
	}
	return all, nil
}

// personFilters finds the directors and actors whose names contain a text.
func (c *Client) personFilters(ctx context.Context, text string) ([]personFilter, error) {
	wanted := media.NameKey(text)
	if wanted == "" {
		return nil, nil
	}
	libraries, err := c.videoLibraries(ctx)
	if err != nil {
		return nil, err
	}

	var filters []personFilter
	for _, library := range libraries {
		for _, role := range []string{roleDirector, roleActor} {
			choices, err := get[struct {
				Directory []struct {
					Key   upstream.Text `json:"key"`
					Title string        `json:"title"`
				}
			}](ctx, c, upstream.Request{Path: "library/sections/" + library.ID + "/" + role})
			if err != nil {
				return nil, err
			}

			for _, choice := range choices.Directory {
				if isID(string(choice.Key)) && strings.Contains(media.NameKey(choice.Title), wanted) {
					filters = append(filters, personFilter{name: choice.Title, role: role, tagID: string(choice.Key), library: library})
				}
			}
		}
	}
	return filters, nil
}

// Similar implements media.Describer.
func (c *Client) Similar(ctx context.Context, id string, limit int) ([]string, error) {
	if !isID(id) {
		return nil, mediaserver.NotAnID(c.instance.Name)
	}

	request := upstream.Request{Path: "library/metadata/" + id + "/similar", Query: url.Values{"count": {strconv.Itoa(limit)}}}
	found, err := get[listing](ctx, c, request)
	if err != nil {
		return nil, c.orGone(id, err)
	}

	ids := lists.Map(found.Metadata, func(m metadata) string { return string(m.RatingKey) })
	ids = slices.DeleteFunc(ids, func(other string) bool { return other == id })
	return ids[:min(len(ids), limit)], nil
}

// Poster implements media.Describer.
func (c *Client) Poster(ctx context.Context, id string) (media.Image, error) {
	title, err := c.record(ctx, id)
	if err != nil || !title.hasPoster() {
		return media.Image{}, err
	}

	var data []byte
	query := url.Values{"url": {title.Thumb}, "width": {mediaserver.PosterWidth}, "height": {mediaserver.PosterHeight}, "minSize": {"1"}, "quality": {"70"}}
	if err := c.api.Get(ctx, "photo/:/transcode", query, &data); err != nil {
		return media.Image{}, err
	}
	return mediaserver.Poster(c.instance.Name, data)
}
