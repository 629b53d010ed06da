package servarr

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"unique"

	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const (
	nameCap     = 300
	overviewCap = 1000
)

// titleJSON is a series, a movie or a collection.
type titleJSON struct {
	ID             int        `json:"id"`
	Title          string     `json:"title"`
	OriginalTitle  string     `json:"originalTitle"`
	SortTitle      string     `json:"sortTitle"`
	Year           int        `json:"year"`
	Status         string     `json:"status"`
	Added          media.Time `json:"added"`
	Monitored      bool       `json:"monitored"`
	ProfileID      int        `json:"qualityProfileId"`
	Tags           []int      `json:"tags"`
	RootFolderPath string     `json:"rootFolderPath"`
	Path           string     `json:"path"`
	TVDB           int        `json:"tvdbId"`
	TMDB           int        `json:"tmdbId"`
	IMDB           string     `json:"imdbId"`
	Overview       string     `json:"overview"`
	Genres         []string   `json:"genres"`
	Runtime        int        `json:"runtime"`
	Certification  string     `json:"certification"`
	Alternates     []struct {
		Title string `json:"title"`
	} `json:"alternateTitles"`
	Statistics statisticsJSON `json:"statistics"`
	// Sonarr has one rating, and Radarr one for each source.
	Ratings struct {
		ratingJSON
		IMDB ratingJSON `json:"imdb"`
		TMDB ratingJSON `json:"tmdb"`
	} `json:"ratings"`

	SeriesType string `json:"seriesType"`
	Language   struct {
		Name string `json:"name"`
	} `json:"originalLanguage"`
	Network    string `json:"network"`
	NewSeasons string `json:"monitorNewItems"`
	Ended      bool   `json:"ended"`
	Seasons    []struct {
		Number     int            `json:"seasonNumber"`
		Monitored  bool           `json:"monitored"`
		Statistics statisticsJSON `json:"statistics"`
	} `json:"seasons"`

	MinimumAvailability string     `json:"minimumAvailability"`
	IsAvailable         bool       `json:"isAvailable"`
	Studio              string     `json:"studio"`
	HasFile             bool       `json:"hasFile"`
	MovieFileID         int        `json:"movieFileId"`
	SizeOnDisk          int64      `json:"sizeOnDisk"`
	InCinemas           media.Time `json:"inCinemas"`
	PhysicalRelease     media.Time `json:"physicalRelease"`
	DigitalRelease      media.Time `json:"digitalRelease"`
	LastSearched        media.Time `json:"lastSearchTime"`
	MovieFile           struct {
		Quality   qualityJSON `json:"quality"`
		DateAdded media.Time  `json:"dateAdded"`
	} `json:"movieFile"`
	Collection struct {
		Title string `json:"title"`
		TMDB  int    `json:"tmdbId"`
	} `json:"collection"`

	SearchOnAdd bool       `json:"searchOnAdd"`
	Movies      []struct{} `json:"movies"`
}

type ratingJSON struct {
	Value float32 `json:"value"`
}

type statisticsJSON struct {
	SeasonCount      int   `json:"seasonCount"`
	EpisodeCount     int   `json:"episodeCount"`
	TotalEpisodes    int   `json:"totalEpisodeCount"`
	EpisodeFileCount int   `json:"episodeFileCount"`
	MovieFileCount   int   `json:"movieFileCount"`
	SizeOnDisk       int64 `json:"sizeOnDisk"`
}

// shared keeps one copy of a text that many titles repeat.
func shared[T comparable](text T) T { return unique.Make(text).Value() }

func (row *titleJSON) title(kind media.Kind) *media.Title {
	t := &media.Title{
		Kind: kind, ID: row.ID, Name: redact.Plain(row.Title, nameCap), SortName: redact.Plain(row.SortTitle, nameCap),
		Year: row.Year, Status: row.Status, Added: row.Added, Monitored: row.Monitored,
		Rating:    cmp.Or(row.Ratings.IMDB.Value, row.Ratings.TMDB.Value, row.Ratings.Value),
		ProfileID: row.ProfileID, TagIDs: row.Tags, RootFolder: shared(media.CleanPath(row.RootFolderPath)), Path: row.Path,
		FileCount:  row.Statistics.EpisodeFileCount + row.Statistics.MovieFileCount,
		SizeOnDisk: cmp.Or(row.Statistics.SizeOnDisk, row.SizeOnDisk),
		TVDB:       row.TVDB, TMDB: row.TMDB, IMDB: row.IMDB,
		Overview: redact.Cap(row.Overview, overviewCap), Genres: shared(media.TextsOf(row.Genres...)), Runtime: row.Runtime, Certification: row.Certification,
	}
	t.AlternateNames = row.alternateNames()
	if kind == media.KindSeries {
		t.Series = row.seriesFacts()
		return t
	}
	// A movie embedded in another record has no statistics and no hasFile.
	if row.HasFile || row.MovieFileID > 0 {
		t.FileCount = max(t.FileCount, 1)
	}
	t.Movie = &media.MovieFacts{
		MinimumAvailability: row.MinimumAvailability, Studio: row.Studio, Available: row.IsAvailable,
		Quality: shared(redact.Plain(row.MovieFile.Quality.Quality.Name, redact.LabelCap)),
		Cinema:  row.InCinemas, Physical: row.PhysicalRelease, Digital: row.DigitalRelease,
		CollectionTMDB: row.Collection.TMDB, CollectionName: row.Collection.Title,
		MovieCount: len(row.Movies), SearchOnAdd: row.SearchOnAdd, LastSearched: row.LastSearched,
		FileAdded: row.MovieFile.DateAdded,
	}
	return t
}

func (row *titleJSON) alternateNames() media.Texts {
	names := make([]string, 0, 32) // On the stack.
	add := func(name string) {
		if name != "" && name != row.Title && !slices.Contains(names, name) {
			names = append(names, redact.Cap(name, nameCap))
		}
	}
	for _, alternate := range row.Alternates {
		add(alternate.Title)
	}
	add(row.OriginalTitle)
	return media.TextsOf(names...)
}

func (row *titleJSON) seriesFacts() *media.SeriesFacts {
	facts := &media.SeriesFacts{Type: row.SeriesType, Network: row.Network, Ended: row.Ended, IgnoresNewSeasons: row.NewSeasons == "none"}
	facts.Language = shared(row.Language.Name)
	for _, season := range row.Seasons {
		facts.Seasons = append(facts.Seasons, media.Season{
			Number: season.Number, Monitored: season.Monitored, EpisodeCount: season.Statistics.EpisodeCount,
			TotalEpisodes: season.Statistics.TotalEpisodes, FileCount: season.Statistics.EpisodeFileCount, SizeOnDisk: season.Statistics.SizeOnDisk,
		})
		if season.Number > 0 {
			facts.SeasonCount++
		}
	}
	facts.SeasonCount = cmp.Or(row.Statistics.SeasonCount, facts.SeasonCount)
	return facts
}

func (c *Client) toTitle(row *titleJSON) *media.Title { return row.title(c.kind) }

// embedded is the title that a queue, history or import row carries.
type embedded struct {
	SeriesID int          `json:"seriesId"`
	MovieID  int          `json:"movieId"`
	Series   embeddedJSON `json:"series"`
	Movie    embeddedJSON `json:"movie"`
}

type embeddedJSON struct {
	TVDB      int        `json:"tvdbId"`
	TMDB      int        `json:"tmdbId"`
	ID        int        `json:"id"`
	Title     string     `json:"title"`
	Year      int        `json:"year"`
	Runtime   int        `json:"runtime"`
	Monitored *bool      `json:"monitored"`
	Path      string     `json:"path"`
	Available *bool      `json:"isAvailable"`
	FileID    int        `json:"movieFileId"`
	Status    string     `json:"status"`
	Digital   media.Time `json:"digitalRelease"`
	Physical  media.Time `json:"physicalRelease"`
}

func (e embedded) titleID() int { return cmp.Or(e.SeriesID, e.MovieID, e.Series.ID, e.Movie.ID) }

func (e embedded) externalID() int { return cmp.Or(e.Series.TVDB, e.Movie.TMDB) }

func (e embedded) titleName() string {
	title := media.Title{Name: redact.Plain(cmp.Or(e.Series.Title, e.Movie.Title), nameCap), Year: e.Movie.Year}
	return title.Label()
}

// EachTitle streams the whole library, which is the only way the apps give it.
func (c *Client) EachTitle(ctx context.Context, visit func(*media.Title)) error {
	query := url.Values{}
	if c.is(Radarr) {
		query.Set("excludeLocalCovers", "true") // Spares Radarr a scan of its cover folder.
	}
	return upstream.Stream(ctx, c.api, get(c.title, query), func(row *titleJSON) { visit(c.toTitle(row)) })
}

// Title reads one series or movie.
func (c *Client) Title(ctx context.Context, id int) (*media.Title, error) {
	record, err := c.Record(ctx, c.kind, id)
	if err != nil {
		return nil, err
	}
	return record.Title, nil
}

// TitleByExternalID finds a library title by its TVDB or TMDB id, or returns nil.
func (c *Client) TitleByExternalID(ctx context.Context, id int) (*media.Title, error) {
	titles, err := list(ctx, c, get(c.title, numbers(c.externalID, id)), c.toTitle)
	if at := slices.IndexFunc(titles, func(t *media.Title) bool { return t.ExternalID() == id }); at >= 0 {
		return titles[at], nil
	}
	return nil, err
}

// Collections lists Radarr's collections.
func (c *Client) Collections(ctx context.Context) ([]*media.Title, error) {
	return list(ctx, c, get("collection", nil), func(row *titleJSON) *media.Title { return row.title(media.KindCollection) })
}

// Lookup searches the app's metadata service.
func (c *Client) Lookup(ctx context.Context, term string) ([]*media.Title, error) {
	return list(ctx, c, c.lookup(term), c.toTitle)
}

func (c *Client) lookup(term string) upstream.Request {
	return get(c.title+"/lookup", url.Values{"term": {term}})
}

// Record is a title together with everything else that the app said about
// it. Writes replace a whole resource, so what bosun does not know must go back too.
type Record struct {
	Title *media.Title
	raw   jsontext.Value
}
