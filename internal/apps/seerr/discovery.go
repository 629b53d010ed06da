package seerr

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/apps/upstream"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Lists are never kept: each row says where its title stands now, and Seerr keeps TMDB's part of them itself.
const genresAge = 24 * time.Hour

// listRow is a title, a person or a collection in a list. It leaves a title's requests and issues unread.
type listRow struct {
	ID           int     `json:"id"`
	MediaType    string  `json:"mediaType"`
	Title        string  `json:"title"`
	Name         string  `json:"name"`
	ReleaseDate  string  `json:"releaseDate"`
	FirstAirDate string  `json:"firstAirDate"`
	Overview     string  `json:"overview"`
	VoteAverage  float32 `json:"voteAverage"`
	GenreIDs     []int   `json:"genreIds"`
	Adult        bool    `json:"adult"`
	MediaInfo    *stock  `json:"mediaInfo"`
}

func (row listRow) name() string { return redact.Title(cmp.Or(row.Title, row.Name)) }

// isTitle is false for pornography too, which TMDB leaves in a person's credits.
func (row listRow) isTitle() bool {
	return !row.Adult && (row.MediaType == string(media.RequestMovie) || row.MediaType == string(media.RequestTV))
}

func (row listRow) title(kind media.RequestType) media.OutsideTitle {
	title := media.OutsideTitle{
		Kind:     media.KindMovie,
		IDs:      media.ProviderIDs{TMDB: row.ID},
		Name:     row.name(),
		Overview: redact.Plain(row.Overview, listedOverviewCap),
		Rating:   row.VoteAverage,
	}
	if kind == media.RequestTV {
		title.Kind = media.KindSeries
	}
	if day, err := time.Parse(time.DateOnly, cmp.Or(row.ReleaseDate, row.FirstAirDate)); err == nil {
		title.Released = media.At(day)
		title.Year = day.Year()
	}
	return title
}

// TitlePage is one page of a list.
type TitlePage struct {
	Titles []media.OutsideTitle
	More   bool
}

// Genres lists the genres of films or of series, in English as Sonarr and Radarr have them.
func (c *Client) Genres(ctx context.Context, kind media.RequestType) ([]media.Named, error) {
	path := "genres/movie"
	if kind == media.RequestTV {
		path = "genres/tv"
	}
	if genres, known := c.genres.Get(path); known {
		return genres, nil
	}

	var rows []namedRow
	if err := c.do(ctx, upstream.Request{Path: path, Query: url.Values{"language": {"en"}}}, &rows); err != nil {
		return nil, err
	}

	genres := lists.Map(rows, namedRow.named)
	c.genres.Put(path, genres)
	return genres, nil
}

type namedRow struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

func (row namedRow) named() media.Named {
	return media.Named{ID: row.ID, Name: redact.Title(row.Name)}
}

// outsideTitles converts the rows that are titles.
func (c *Client) outsideTitles(ctx context.Context, rows []listRow) ([]media.OutsideTitle, error) {
	labels := c.labeller(ctx)

	var titles []media.OutsideTitle
	for _, row := range lists.Where(rows, listRow.isTitle) {
		genres, err := c.Genres(ctx, media.RequestType(row.MediaType))
		if err != nil {
			return nil, err
		}

		title := row.title(media.RequestType(row.MediaType))
		title.Standing = labels.standing(row.MediaInfo)
		for _, genre := range genres {
			if slices.Contains(row.GenreIDs, genre.ID) {
				title.Genres = append(title.Genres, genre.Name)
			}
		}
		titles = append(titles, title)
	}
	return titles, nil
}

// standing goes by whichever quality is further along.
func (l labeller) standing(record *stock) media.Standing {
	if record == nil {
		return media.StandingAbsent
	}

	both := l.stock(*record)
	either := func(label media.RequestLabel) bool { return both.Standard.Label == label || both.FourK.Label == label }
	switch {
	case either(media.StockBlocklisted):
		return media.StandingBlocklisted
	case either(media.RequestUnrecognized):
		return media.StandingUnknown
	case either(media.StockAvailable):
		return media.StandingAvailable
	case either(media.StockPartial):
		return media.StandingPartial
	case either(media.StockProcessing):
		return media.StandingWanted
	case either(media.StockPending):
		return media.StandingRequested
	}
	return media.StandingAbsent
}

func (c *Client) titlePage(ctx context.Context, path string, query url.Values, page int) (TitlePage, error) {
	query.Set("page", strconv.Itoa(page))

	var answer struct {
		Pages   int       `json:"totalPages"`
		Results []listRow `json:"results"`
	}
	if err := c.do(ctx, upstream.Request{Path: path, Query: query}, &answer); err != nil {
		return TitlePage{}, err
	}
	if answer.Results == nil {
		return TitlePage{}, c.misshapen(path)
	}

	titles, err := c.outsideTitles(ctx, answer.Results)
	return TitlePage{Titles: titles, More: page < answer.Pages}, err
}

// Trending reads a page, from 1, of today's films and series. The route takes no filter.
func (c *Client) Trending(ctx context.Context, page int) (TitlePage, error) {
	return c.titlePage(ctx, "discover/trending", url.Values{}, page)
}

// Similar reads a page of the titles that share genres and keywords with one.
func (c *Client) Similar(ctx context.Context, kind media.RequestType, tmdbID, page int) (TitlePage, error) {
	return c.titlePage(ctx, titlePath(kind, tmdbID)+"/similar", url.Values{}, page)
}

// Recommendations reads a page of what the people who liked a title also liked.
func (c *Client) Recommendations(ctx context.Context, kind media.RequestType, tmdbID, page int) (TitlePage, error) {
	return c.titlePage(ctx, titlePath(kind, tmdbID)+"/recommendations", url.Values{}, page)
}

// Popular reads a page of the most popular titles that pass a query. A genre that the type lacks has none.
func (c *Client) Popular(ctx context.Context, kind media.RequestType, q media.OutsideQuery, page int) (TitlePage, error) {
	path := "discover/movies"
	date := "primaryReleaseDate"
	if kind == media.RequestTV {
		path = "discover/tv"
		date = "firstAirDate"
	}

	query := url.Values{}
	if q.Genre != "" {
		genres, err := c.Genres(ctx, kind)
		genre, known := lists.Find(genres, func(genre media.Named) bool { return media.SameGenre(genre.Name, q.Genre) })
		if !known {
			return TitlePage{}, err
		}
		query.Set("genre", strconv.Itoa(genre.ID))
	}
	// Seerr reads a bare year as its first day, at both ends.
	if q.From != 0 {
		query.Set(date+"Gte", q.From.Day())
	}
	if q.To != 0 {
		query.Set(date+"Lte", q.To.Day())
	}
	if q.MinRating > 0 {
		query.Set("voteAverageGte", fmt.Sprint(q.MinRating))
	}
	if q.MaxRuntime > 0 {
		query.Set("withRuntimeLte", strconv.Itoa(q.MaxRuntime))
	}
	return c.titlePage(ctx, path, query, page)
}

// Collection reads a collection's films.
func (c *Client) Collection(ctx context.Context, tmdbID int) (media.OutsideCollection, error) {
	var answer struct {
		Name  string    `json:"name"`
		Parts []listRow `json:"parts"`
	}
	path := fmt.Sprintf("collection/%d", tmdbID)
	if err := c.get(ctx, path, &answer); err != nil {
		return media.OutsideCollection{}, err
	}
	if answer.Parts == nil {
		return media.OutsideCollection{}, c.misshapen(path)
	}

	titles, err := c.outsideTitles(ctx, answer.Parts)
	return media.OutsideCollection{TMDB: tmdbID, Name: redact.Title(answer.Name), Titles: titles}, err
}

// Matches is the first page of a search, by what each row is.
type Matches struct {
	Titles      []media.OutsideTitle
	People      []media.OutsidePerson
	Collections []media.Named
}

// Match searches titles, people and collections at once, which is the only way that Seerr can.
// While TMDB is down it finds nothing.
func (c *Client) Match(ctx context.Context, text string) (Matches, error) {
	var answer struct {
		Results []struct {
			listRow
			Popularity float64   `json:"popularity"`
			KnownFor   []listRow `json:"knownFor"`
		} `json:"results"`
	}
	if err := c.do(ctx, upstream.Request{Path: "search", Query: url.Values{"query": {text}, "page": {"1"}}}, &answer); err != nil {
		return Matches{}, err
	}
	if answer.Results == nil {
		return Matches{}, c.misshapen("search")
	}

	var matches Matches
	var rows []listRow
	for _, row := range answer.Results {
		switch {
		case row.Adult:
		case row.MediaType == "person":
			knownFor := lists.Map(lists.Where(row.KnownFor, listRow.isTitle), listRow.name)
			matches.People = append(matches.People, media.OutsidePerson{TMDB: row.ID, Name: row.name(), Popularity: row.Popularity, KnownFor: knownFor})
		case row.MediaType == "collection":
			matches.Collections = append(matches.Collections, media.Named{ID: row.ID, Name: row.name()})
		default:
			rows = append(rows, row.listRow)
		}
	}

	titles, err := c.outsideTitles(ctx, rows)
	matches.Titles = titles
	return matches, err
}

type creditRow struct {
	listRow
	Character  string `json:"character"`
	Department string `json:"department"`
	Job        string `json:"job"`
}

// Credits lists a person's work, each title once with all their roles in it. Thanks and appearances as themselves are no work.
func (c *Client) Credits(ctx context.Context, personID int) ([]media.OutsideTitle, error) {
	var answer struct {
		Cast []creditRow `json:"cast"`
		Crew []creditRow `json:"crew"`
	}
	path := fmt.Sprintf("person/%d/combined_credits", personID)
	if err := c.get(ctx, path, &answer); err != nil {
		return nil, err
	}
	if answer.Cast == nil && answer.Crew == nil {
		return nil, c.misshapen(path)
	}

	// A film and a show can share an id.
	type titleKey struct {
		mediaType string
		id        int
	}
	var rows []listRow
	roles := map[titleKey][]media.Role{}
	add := func(row listRow, role media.Role) {
		key := titleKey{mediaType: row.MediaType, id: row.ID}
		if roles[key] == nil && row.isTitle() {
			rows = append(rows, row)
		}
		roles[key] = lists.AppendNew(roles[key], role)
	}

	for _, row := range answer.Crew {
		if row.Job != "Thanks" {
			add(row.listRow, row.crewRole())
		}
	}
	for _, row := range answer.Cast {
		if !row.isAppearance() {
			add(row.listRow, media.RoleActor)
		}
	}

	titles, err := c.outsideTitles(ctx, rows)
	for i := range titles {
		titles[i].Roles = roles[titleKey{mediaType: rows[i].MediaType, id: rows[i].ID}]
	}
	return titles, err
}

func (row creditRow) crewRole() media.Role {
	switch {
	case row.Job == "Director":
		return media.RoleDirector
	case row.Job == "Creator":
		return media.RoleCreator
	case row.Department == "Writing":
		return media.RoleWriter
	case row.Job == "Producer", row.Job == "Executive Producer":
		return media.RoleProducer
	}
	return media.RoleCrew
}

// isAppearance knows characters such as "Self - Guest" and "Himself (archive footage)".
func (row creditRow) isAppearance() bool {
	first, _, _ := strings.Cut(strings.ToLower(row.Character), " ")
	return first == "self" || first == "himself" || first == "herself"
}
