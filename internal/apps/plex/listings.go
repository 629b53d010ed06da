package plex

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"sync"
	"time"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// tag is a genre, a label or a person on an item.
type tag struct {
	Name string `json:"tag"`
}

func tagNames(tags []tag) []string {
	return lists.Map(tags, func(t tag) string { return t.Name })
}

// wholeTags are a title's genres and labels as of its last change.
type wholeTags struct {
	updatedAt      upstream.Text
	genres, labels media.Texts
}

// tagMemory spares reading every title's record again. A listing has at most two genres of each.
type tagMemory struct {
	mu   sync.Mutex
	byID map[string]wholeTags
}

// readListings describes every film and series that has its files.
func (c *Client) readListings(ctx context.Context) ([]*media.Listing, error) {
	libraries, err := c.videoLibraries(ctx)
	if err != nil {
		return nil, err
	}

	var all []*media.Listing
	updated := map[string]upstream.Text{}
	for _, library := range libraries {
		query := stateQuery("type", titleType(library), "excludeFields", "tagline")
		query.Set("includeGuids", "1")

		err := c.each(ctx, contents(library), query, func(m *metadata) {
			if _, seen := updated[string(m.RatingKey)]; !seen && !m.inTrash() {
				all = append(all, m.listing(library.ID))
				updated[string(m.RatingKey)] = m.UpdatedAt
			}
		})
		if err != nil {
			return nil, err
		}
	}

	tags, err := c.readTags(ctx, updated)
	if err != nil {
		return nil, err
	}
	for _, listing := range all {
		listing.Genres = tags[listing.Item.ID].genres
		listing.Tags = tags[listing.Item.ID].labels
	}
	return all, nil
}

// readTags reads the records of the titles that have changed, given by id when each last did.
func (c *Client) readTags(ctx context.Context, updated map[string]upstream.Text) (map[string]wholeTags, error) {
	c.tags.mu.Lock()
	defer c.tags.mu.Unlock()

	tags := make(map[string]wholeTags, len(updated))
	var changed []string
	for id, at := range updated {
		if known := c.tags.byID[id]; at != "" && known.updatedAt == at {
			tags[id] = known
		} else {
			changed = append(changed, id)
		}
	}

	query := url.Values{
		"excludeFields":   {"summary,tagline"},
		"excludeElements": {"Media,Country,Rating,Collection,Director,Writer,Role,Producer,Similar"},
	}
	err := c.recordsWith(ctx, changed, query, func(m *metadata) {
		id := string(m.RatingKey)
		tags[id] = wholeTags{updatedAt: updated[id], genres: mediaserver.Labels(tagNames(m.Genre)), labels: mediaserver.Labels(tagNames(m.Label))}
	})
	if err != nil {
		return nil, err
	}

	c.tags.byID = tags
	return tags, nil
}

func (m *metadata) listing(libraryID string) *media.Listing {
	listing := &media.Listing{
		Item: m.item(),
		Description: media.Description{
			Runtime:  m.minutes(),
			Rating:   float32(cmp.Or(m.AudienceRating.Float(), m.Rating.Float())),
			Overview: mediaserver.ListedOverview(m.Summary),
			Episodes: int(m.LeafCount.Int()),
		},
		AgeRating: m.ageRating(),
		HasPoster: m.hasPoster(),
	}
	listing.Item.LibraryID = libraryID
	listing.Item.Paths = nil
	return listing
}

func (m *metadata) minutes() int {
	return mediaserver.Minutes(time.Duration(m.Duration.Int()) * time.Millisecond)
}

// ageRating reads "gb/15". A rating without a country is American.
func (m *metadata) ageRating() media.AgeRating {
	if country, label, found := strings.Cut(m.ContentRating, "/"); found && len(country) == 2 {
		return mediaserver.AgeRating(label, country)
	}
	return mediaserver.AgeRating(m.ContentRating, "US")
}

// hasPoster takes only a picture in the server's own library, because Plex would fetch any address that it is given.
func (m *metadata) hasPoster() bool {
	return strings.HasPrefix(m.Thumb, "/library/") && !strings.Contains(m.Thumb, "..")
}
