package seerr

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// A list's overviews are cut shorter than one title's.
const (
	overviewCap       = 1000
	listedOverviewCap = 300
)

// summary is what a search row and a detail answer share.
type summary struct {
	ID           int               `json:"id"`
	MediaType    media.RequestType `json:"mediaType"`
	Title        string            `json:"title"`
	Name         string            `json:"name"`
	ReleaseDate  string            `json:"releaseDate"`
	FirstAirDate string            `json:"firstAirDate"`
	Overview     string            `json:"overview"`
	VoteAverage  *float64          `json:"voteAverage"`
	MediaInfo    *mediaInfo        `json:"mediaInfo"`
}

type mediaInfo struct {
	stock
	TVDBID   int           `json:"tvdbId"`
	Requests []request     `json:"requests"`
	Issues   []issue       `json:"issues"`
	Seasons  []seasonStock `json:"seasons"`
}

type issue struct {
	ID        int        `json:"id"`
	Type      int        `json:"issueType"`
	Status    int        `json:"status"`
	Season    int        `json:"problemSeason"`
	Episode   int        `json:"problemEpisode"`
	CreatedBy *user      `json:"createdBy"`
	CreatedAt media.Time `json:"createdAt"`
}

const issueOpen = 1

type details struct {
	summary
	Runtime     int    `json:"runtime"`
	Status      string `json:"status"`
	ExternalIDs struct {
		TVDBID int `json:"tvdbId"`
	} `json:"externalIds"`
	Seasons []struct {
		Number   int    `json:"seasonNumber"`
		Name     string `json:"name"`
		Episodes int    `json:"episodeCount"`
		AirDate  string `json:"airDate"`
	} `json:"seasons"`
}

func (s summary) name() string { return redact.Plain(cmp.Or(s.Title, s.Name), redact.TitleCap) }

func (l labeller) title(s summary, overviewLength int) media.Requestable {
	t := media.Requestable{
		Type: s.MediaType, TMDBID: s.ID, Name: s.name(), Overview: redact.Plain(s.Overview, overviewLength),
		Vote: s.VoteAverage, Tracked: s.MediaInfo != nil, Stock: unknownStock,
	}
	if date := cmp.Or(s.ReleaseDate, s.FirstAirDate); len(date) >= 4 {
		t.Year, _ = strconv.Atoi(date[:4])
	}
	if t.Tracked {
		t.Stock = l.stock(s.MediaInfo.stock)
		t.Stock.Standard = cmp.Or(t.Stock.Standard, unknownStock.Standard)
	}
	return t
}

func day(date string) *string {
	if date == "" {
		return nil
	}
	return new(redact.Plain(date, 32))
}

// Found is one page of a search.
type Found struct {
	// Titles leaves out people and collections, which Total counts.
	Titles       []media.Requestable
	Total, Pages int
}

// Search reads a page, from 1. The query may hold tmdb:, imdb:, tvdb: or year:, and language may be blank.
func (c *Client) Search(ctx context.Context, query string, page int, language string) (Found, error) {
	values := url.Values{"query": {query}, "page": {strconv.Itoa(page)}}
	if language != "" {
		values.Set("language", language)
	}
	var answer struct {
		Total   int       `json:"totalResults"`
		Pages   int       `json:"totalPages"`
		Results []summary `json:"results"`
	}
	if err := c.do(ctx, upstream.Request{Path: "search", Query: values}, &answer); err != nil {
		return Found{}, err
	}
	if answer.Results == nil {
		return Found{}, c.misshapen("search")
	}
	found, labels := Found{Total: answer.Total, Pages: answer.Pages}, c.labeller(ctx)
	for _, row := range answer.Results {
		if row.MediaType == media.RequestMovie || row.MediaType == media.RequestTV {
			found.Titles = append(found.Titles, labels.title(row, listedOverviewCap))
		}
	}
	return found, nil
}

// titlePath never lets a type from an answer choose another route.
func titlePath(kind media.RequestType, tmdbID int) string {
	if kind == media.RequestTV {
		return fmt.Sprintf("tv/%d", tmdbID)
	}
	return fmt.Sprintf("movie/%d", tmdbID)
}

// Brief is a title's name, and the state of a show's seasons.
type Brief struct {
	Name    string
	Seasons media.SeasonStock
}

// Brief reads a title in one try.
func (c *Client) Brief(ctx context.Context, kind media.RequestType, tmdbID int) (Brief, error) {
	var s summary
	path := titlePath(kind, tmdbID)
	if err := c.do(ctx, upstream.Request{Path: path, Costly: true}, &s); err != nil {
		return Brief{}, err
	}
	if s.name() == "" {
		return Brief{}, c.misshapen(path)
	}

	brief := Brief{Name: s.name()}
	if kind == media.RequestTV && s.MediaInfo != nil {
		brief.Seasons = c.labeller(ctx).seasons(s.MediaInfo.Seasons)
	}
	return brief, nil
}

// Title reads a title with its seasons, everyone's requests for it and its open issues, whoever asks: see Sight and OnlyAs.
func (c *Client) Title(ctx context.Context, kind media.RequestType, tmdbID int) (media.Requestable, error) {
	var d details
	path := titlePath(kind, tmdbID)
	if err := c.get(ctx, path, &d); err != nil {
		return media.Requestable{}, err
	}
	if d.name() == "" {
		return media.Requestable{}, c.misshapen(path)
	}
	labels, info := c.labeller(ctx), cmp.Or(d.MediaInfo, &mediaInfo{})
	t := labels.title(d.summary, overviewCap)
	t.Type, t.TMDBID, t.TVDBID = kind, tmdbID, cmp.Or(d.ExternalIDs.TVDBID, info.TVDBID)
	t.Runtime, t.ProductionStatus = d.Runtime, redact.Plain(d.Status, redact.LabelCap)
	for _, s := range d.Seasons {
		t.Seasons = append(t.Seasons, media.RequestableSeason{
			Number: s.Number, Name: redact.Plain(s.Name, redact.TitleCap), Episodes: s.Episodes, AirDate: day(s.AirDate), Stock: unknownStock,
		})
	}
	for _, held := range info.Seasons {
		if season := t.Season(held.Number); season != nil {
			season.Stock = labels.stock(held.stock)
		}
	}
	for _, row := range info.Requests {
		r := labels.request(row)
		r.Type, r.TMDBID, r.TVDBID, r.Stock = kind, tmdbID, t.TVDBID, t.Stock
		if kind == media.RequestTV {
			r.SeasonStock = labels.seasons(info.Seasons)
		}
		t.Requests = append(t.Requests, r)
	}
	slices.SortFunc(t.Requests, func(a, b media.Request) int { return a.ID - b.ID })
	for _, i := range info.Issues {
		if i.Status == issueOpen {
			t.OpenIssues = append(t.OpenIssues, media.RequestIssue{
				ID: i.ID, Kind: nth(i.Type, "other", issueKinds...), Season: i.Season, Episode: i.Episode,
				By: i.CreatedBy.requester(), Created: i.CreatedAt,
			})
		}
	}
	c.withholdOthers(&t)
	return t, nil
}

// Episodes reads one season of a show.
func (c *Client) Episodes(ctx context.Context, tmdbID, season int) ([]media.RequestableEpisode, error) {
	var answer struct {
		Episodes []struct {
			Number   int    `json:"episodeNumber"`
			Name     string `json:"name"`
			AirDate  string `json:"airDate"`
			Overview string `json:"overview"`
		} `json:"episodes"`
	}
	if err := c.get(ctx, fmt.Sprintf("tv/%d/season/%d", tmdbID, season), &answer); err != nil {
		return nil, err
	}
	episodes := make([]media.RequestableEpisode, len(answer.Episodes))
	for i, e := range answer.Episodes {
		episodes[i] = media.RequestableEpisode{
			Number: e.Number, Name: redact.Plain(e.Name, redact.TitleCap), AirDate: day(e.AirDate), Overview: redact.Plain(e.Overview, listedOverviewCap),
		}
	}
	return episodes, nil
}
