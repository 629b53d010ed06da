package jellyfin

import (
	"cmp"
	"context"
	"time"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/media"
)

// tick is Jellyfin's unit of time.
const tick = 100 * time.Nanosecond

// readListings describes every film and series in the libraries that are switched on.
func (c *Client) readListings(ctx context.Context) ([]*media.Listing, error) {
	libraries, err := c.titleLibraries(ctx)
	if err != nil {
		return nil, err
	}
	country, err := c.metadataCountry(ctx)
	if err != nil {
		return nil, err
	}

	var all []*media.Listing
	seen := map[string]bool{}
	for _, library := range libraries {
		if library.Disabled {
			continue
		}

		q := withPoster(query("Movie Series", "parentId", library.ID))
		q["fields"] = []string{"ProviderIds", "DateCreated", "Genres", "Tags", "Overview", "CustomRating"}
		err := c.each(ctx, q, func(b *baseItem) {
			// Two libraries can have one folder.
			if !seen[b.ID] {
				all = append(all, b.listing(library.ID, cmp.Or(library.Country, country)))
			}
			seen[b.ID] = true
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// metadataCountry is whose age ratings the server fetches, for a library that names no country of its own.
func (c *Client) metadataCountry(ctx context.Context) (string, error) {
	var settings struct{ MetadataCountryCode string }
	err := c.get(ctx, "System/Configuration", nil, &settings)
	return settings.MetadataCountryCode, err
}

func (b *baseItem) listing(libraryID, country string) *media.Listing {
	listing := &media.Listing{
		Item: b.item(),
		Description: media.Description{
			Genres:   mediaserver.Labels(b.Genres),
			Tags:     mediaserver.Labels(b.tags()),
			Runtime:  b.minutes(),
			Rating:   b.CommunityRating,
			Overview: mediaserver.ListedOverview(b.Overview),
		},
		AgeRating: b.ageRating(country),
		HasPoster: b.ImageTags.Primary != "",
	}
	listing.Item.LibraryID = libraryID

	switch b.Status {
	case "Ended":
		listing.Airing = media.Ended
	case "Continuing", "Unreleased":
		listing.Airing = media.Continuing
	}
	return listing
}

func (b *baseItem) minutes() int {
	return mediaserver.Minutes(time.Duration(b.RunTimeTicks) * tick)
}

// ageRating prefers the owner's own, as Jellyfin's parental controls do.
func (b *baseItem) ageRating(country string) media.AgeRating {
	return mediaserver.AgeRating(cmp.Or(b.CustomRating, b.OfficialRating), country)
}
