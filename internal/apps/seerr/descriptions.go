package seerr

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const (
	describedAge   = time.Hour
	describedLimit = 1000
	mainCast       = 5
)

// describedJSON is a title's own record. It leaves its requests and issues unread.
type describedJSON struct {
	listRow
	Runtime        int        `json:"runtime"`
	EpisodeRuntime []int      `json:"episodeRunTime"`
	Status         string     `json:"status"`
	Genres         []namedRow `json:"genres"`
	Collection     namedRow   `json:"collection"`
	Creators       []namedRow `json:"createdBy"`
	ExternalIDs    struct {
		TVDB int    `json:"tvdbId"`
		IMDB string `json:"imdbId"`
	} `json:"externalIds"`
	Credits struct {
		Cast []namedRow  `json:"cast"`
		Crew []creditRow `json:"crew"`
	} `json:"credits"`
	Releases       countryRatings `json:"releases"`
	ContentRatings countryRatings `json:"contentRatings"`
}

// countryRatings has a show's rating, or one for each release of a film.
type countryRatings struct {
	Results []struct {
		Country  string `json:"iso_3166_1"`
		Rating   string `json:"rating"`
		Releases []struct {
			Certification string `json:"certification"`
		} `json:"release_dates"`
	} `json:"results"`
}

// in returns a country's ratings, without those that name no age.
func (all countryRatings) in(country string) []media.AgeRating {
	var ratings []media.AgeRating
	add := func(label string) {
		rating := media.AgeRating{Label: redact.Label(label), Country: country}
		if _, rated := rating.Age(); rated {
			ratings = lists.AppendNew(ratings, rating)
		}
	}

	for _, row := range all.Results {
		if row.Country != country {
			continue
		}

		add(row.Rating)
		for _, release := range row.Releases {
			add(release.Certification)
		}
	}
	return ratings
}

// Description reads what a title is like, as read in the last hour. It has no Standing, which would be as old.
// The result is shared, so it must not be changed.
func (c *Client) Description(ctx context.Context, kind media.RequestType, tmdbID int) (media.OutsideTitle, error) {
	settings, err := c.settings.Get(ctx, settingsAge)
	if err != nil {
		return media.OutsideTitle{}, err
	}
	region := strings.ToUpper(cmp.Or(settings.DiscoverRegion, settings.Region))

	// Each user is answered in their own language.
	key := fmt.Sprint(titlePath(kind, tmdbID), " ", c.user, " ", region)
	if title, known := c.described.Get(key); known {
		return title, nil
	}

	title, err := c.readDescription(ctx, kind, tmdbID, region)
	if err != nil {
		return media.OutsideTitle{}, err
	}
	c.described.Put(key, title)
	return title, nil
}

func (c *Client) readDescription(ctx context.Context, kind media.RequestType, tmdbID int, region string) (media.OutsideTitle, error) {
	var answer describedJSON
	path := titlePath(kind, tmdbID)
	if err := c.get(ctx, path, &answer); err != nil {
		return media.OutsideTitle{}, err
	}
	if answer.name() == "" {
		return media.OutsideTitle{}, c.misshapen(path)
	}

	title := answer.title(kind)
	title.IDs = media.ProviderIDs{TMDB: tmdbID, TVDB: answer.ExternalIDs.TVDB, IMDB: answer.ExternalIDs.IMDB}
	title.Overview = redact.Plain(answer.Overview, overviewCap)
	title.Genres = namesOf(answer.Genres)
	title.Described = true
	title.OutsideDetails = answer.details(kind, region)
	return title, nil
}

func (d *describedJSON) details(kind media.RequestType, region string) media.OutsideDetails {
	details := media.OutsideDetails{
		Runtime:    d.Runtime,
		Cast:       namesOf(d.Credits.Cast[:min(len(d.Credits.Cast), mainCast)]),
		Collection: d.Collection.named(),
	}

	ratings := d.Releases
	if kind == media.RequestTV {
		ratings = d.ContentRatings
		details.Directors = namesOf(d.Creators)
		details.Airing = airing(d.Status)
		if len(d.EpisodeRuntime) > 0 {
			details.Runtime = d.EpisodeRuntime[0]
		}
	}
	for _, member := range d.Credits.Crew {
		if kind != media.RequestTV && member.crewRole() == media.RoleDirector {
			details.Directors = lists.AppendNew(details.Directors, member.name())
		}
	}

	details.AgeRatings = ratings.in(region)
	if details.AgeRatings == nil {
		details.AgeRatings = ratings.in("US")
	}
	if d.Adult {
		details.AgeRatings = append(details.AgeRatings, media.AgeRating{Label: "18"})
	}
	return details
}

func airing(status string) media.Airing {
	switch status {
	case "Ended", "Canceled":
		return media.Ended
	case "Returning Series", "In Production", "Planned", "Pilot":
		return media.Continuing
	}
	return ""
}

func namesOf(rows []namedRow) []string {
	return lists.Map(rows, func(row namedRow) string { return row.named().Name })
}
