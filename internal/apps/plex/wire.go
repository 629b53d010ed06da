package plex

import (
	"strconv"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// flag is a boolean, which Plex also writes as 1 and as "1".
type flag struct{ upstream.Text }

func (f flag) on() bool { return f.Text == "true" || f.Text == "1" }

type location struct {
	Path string `json:"path"`
}

func folders(locations []location) (paths []string) {
	for _, l := range locations {
		paths = append(paths, l.Path)
	}
	return paths
}

// metadata is an item, or a row of the history. Numbers are strings on some routes.
type metadata struct {
	RatingKey upstream.Text `json:"ratingKey"`
	Type      string        `json:"type"`
	Title     string        `json:"title"`
	Year      upstream.Text `json:"year"`
	Section   upstream.Text `json:"librarySectionID"`
	AddedAt   upstream.Text `json:"addedAt"`
	DeletedAt upstream.Text `json:"deletedAt"`
	Duration  upstream.Text `json:"duration"`

	UpdatedAt      upstream.Text `json:"updatedAt"`
	Summary        string        `json:"summary"`
	ContentRating  string        `json:"contentRating"`
	Rating         upstream.Text `json:"rating"`
	AudienceRating upstream.Text `json:"audienceRating"`
	Thumb          string        `json:"thumb"`
	LeafCount      upstream.Text `json:"leafCount"`
	// Smart is a playlist's.
	Smart flag `json:"smart"`
	// A listing cuts these short.
	Genre, Label, Director, Role []tag

	AgentGUID string `json:"guid"`
	GUIDs     []struct {
		ID string `json:"id"`
	} `json:"Guid"`

	Index                upstream.Text `json:"index"`
	ParentIndex          upstream.Text `json:"parentIndex"`
	ParentRatingKey      upstream.Text `json:"parentRatingKey"`
	ParentTitle          string        `json:"parentTitle"`
	GrandparentRatingKey upstream.Text `json:"grandparentRatingKey"`
	GrandparentKey       string        `json:"grandparentKey"`
	GrandparentTitle     string        `json:"grandparentTitle"`

	Location []location
	Media    []version

	// These are the token's user's alone.
	ViewCount       upstream.Text `json:"viewCount"`
	ViewedLeafCount upstream.Text `json:"viewedLeafCount"`
	ViewOffset      upstream.Text `json:"viewOffset"`
	LastViewedAt    upstream.Text `json:"lastViewedAt"`

	AccountID upstream.Text `json:"accountID"`
	ViewedAt  upstream.Text `json:"viewedAt"`
	// Released is a history row's only sign of a film's year.
	Released string `json:"originallyAvailableAt"`
}

// version is one of an item's files, or set of parts. In a session it describes what is sent.
type version struct {
	ID       upstream.Text `json:"id"`
	Kbps     upstream.Text `json:"bitrate"`
	Selected flag          `json:"selected"`
	Part     []struct {
		File string `json:"file"`
	}
}

type listing struct {
	TotalSize upstream.Text `json:"totalSize"`
	Metadata  []metadata
}

func kindOf(plexType string) media.Kind {
	switch plexType {
	case "show":
		return media.KindSeries
	case "artist":
		return "music"
	}
	return media.Kind(redact.Plain(plexType, 20))
}

// inTrash is set on an item whose file has gone, until the trash is emptied.
func (m *metadata) inTrash() bool { return m.DeletedAt.Int() > 0 }

// seriesID reads either key: history rows have only the path, and at times neither.
func (m *metadata) seriesID() string {
	if m.GrandparentRatingKey != "" {
		return string(m.GrandparentRatingKey)
	}
	return strings.TrimPrefix(m.GrandparentKey, "/library/metadata/")
}

func (m *metadata) item() *media.Item {
	item := &media.Item{
		ID: string(m.RatingKey), Kind: kindOf(m.Type), Name: mediaserver.Name(m.Title), Year: int(m.Year.Int()),
		LibraryID: string(m.Section), Added: media.Time(m.AddedAt.Int()), Paths: folders(m.Location),
	}
	for _, version := range m.Media {
		for _, part := range version.Part {
			if part.File != "" {
				item.Paths = append(item.Paths, part.File)
			}
		}
	}
	switch item.Kind {
	case media.KindEpisode:
		item.SeriesID, item.SeriesName = m.seriesID(), mediaserver.Name(m.GrandparentTitle)
		item.Season, item.Number = int(m.ParentIndex.Int()), int(m.Index.Int())
	case media.KindSeason:
		item.SeriesID, item.SeriesName, item.Season = string(m.ParentRatingKey), mediaserver.Name(m.ParentTitle), int(m.Index.Int())
	case media.KindMovie, media.KindSeries:
		readGUID(m.AgentGUID, &item.ProviderIDs)
		for _, guid := range m.GUIDs {
			readGUID(guid.ID, &item.ProviderIDs)
		}
	}
	return item
}

// readGUID reads "tmdb://1399", and the older agents' "com.plexapp.agents.thetvdb://268592?lang=en".
func readGUID(guid string, ids *media.ProviderIDs) {
	agent, id, _ := strings.Cut(guid, "://")
	id, _, _ = strings.Cut(id, "?")
	agent = strings.TrimPrefix(agent, "com.plexapp.agents.")
	if agent == "hama" { // The anime agent writes "tvdb-79895".
		agent, id, _ = strings.Cut(id, "-")
	}
	number, _ := strconv.Atoi(id)
	switch agent {
	case "tmdb", "themoviedb":
		ids.TMDB = number
	case "tvdb", "thetvdb":
		ids.TVDB = number
	case "imdb":
		ids.IMDB = redact.Plain(id, 20)
	}
}
