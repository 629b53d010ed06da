package bazarr

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// searchPatience allows for versions that answer only once every provider has.
const searchPatience = 2 * time.Minute

// scanPatience allows for a long series on a slow disk, since a scan opens every video.
const scanPatience = 10 * time.Minute

// maxIDsInQuery keeps an address short enough for any proxy.
const maxIDsInQuery = 100

// dialect is the words in which series and films differ.
type dialect struct{ titles, videos, id string }

func dialectOf(kind media.Kind) dialect {
	if kind == media.KindMovie {
		return dialect{"movies", "movies", "radarrid"}
	}
	return dialect{"series", "episodes", "seriesid"}
}

type subtitleJSON struct {
	Name   string `json:"name"`
	Code   string `json:"code2"`
	Forced bool   `json:"forced"`
	HI     bool   `json:"hi"`
	Path   string `json:"path"`
}

func (row *subtitleJSON) subtitle() media.Subtitle {
	return media.Subtitle{Language: redact.Plain(row.Name, redact.LabelCap), Code: row.Code, Forced: row.Forced, HearingImpaired: row.HI}
}

// subtitlesOf lists each kind once, though a video may have it both embedded and as a file.
func subtitlesOf(rows []subtitleJSON) (subtitles []media.Subtitle) {
	for i := range rows {
		subtitles = lists.AppendNew(subtitles, rows[i].subtitle())
	}
	return subtitles
}

// videoJSON is a row of the films, the episodes or either's wanted list.
type videoJSON struct {
	Title     string         `json:"title"`
	RadarrID  int            `json:"radarrId"`
	SonarrID  int            `json:"sonarrSeriesId"`
	EpisodeID int            `json:"sonarrEpisodeId"`
	Season    *int           `json:"season"`
	Episode   int            `json:"episode"`
	Path      string         `json:"path"`
	Has       []subtitleJSON `json:"subtitles"`
	Missing   []subtitleJSON `json:"missing_subtitles"`
	// The wanted episodes have these in place of title, season and episode.
	Series string `json:"seriesTitle"`
	Name   string `json:"episodeTitle"`
	Number string `json:"episode_number"`
}

func (row *videoJSON) video() media.SubtitledVideo {
	v := media.SubtitledVideo{
		RadarrID: row.RadarrID, SonarrID: row.SonarrID, EpisodeID: row.EpisodeID, Season: row.Season, Episode: row.Episode,
		Has: subtitlesOf(row.Has), Missing: subtitlesOf(row.Missing),
		Path: row.Path, Files: filesOf(row.Path, row.Has),
	}
	if v.EpisodeID == 0 {
		v.Title = redact.Name(row.Title)
		return v
	}
	v.Title, v.Name = redact.Name(row.Series), redact.Name(row.Title+row.Name)
	if season, episode, ok := strings.Cut(row.Number, "x"); ok {
		v.Season, v.Episode = new(int(upstream.Text(season).Int())), int(upstream.Text(episode).Int())
	}
	return v
}

// Wanted reads one page of the episodes or films that lack subtitles.
func (c *Client) Wanted(ctx context.Context, kind media.Kind, number, size int) (media.Page[media.SubtitledVideo], error) {
	return read(ctx, c, dialectOf(kind).videos+"/wanted", paging(number, size), (*videoJSON).video)
}

// AllWanted reads the whole list.
func (c *Client) AllWanted(ctx context.Context, kind media.Kind) ([]media.SubtitledVideo, error) {
	page, err := read(ctx, c, dialectOf(kind).videos+"/wanted", nil, (*videoJSON).video)
	return page.Records, err
}

// Titles lists the series or the films: the one with that id, or with zero all of them.
func (c *Client) Titles(ctx context.Context, kind media.Kind, id int) ([]media.SubtitledTitle, error) {
	type titleJSON struct {
		Title      string        `json:"title"`
		Year       upstream.Text `json:"year"`
		Alternates []string      `json:"alternativeTitles"`
		RadarrID   int           `json:"radarrId"`
		SonarrID   int           `json:"sonarrSeriesId"`
		Profile    *int          `json:"profileId"`
	}
	d, query := dialectOf(kind), url.Values{}
	if id > 0 {
		query.Set(d.id+"[]", strconv.Itoa(id))
	}
	page, err := read(ctx, c, d.titles, query, func(row *titleJSON) media.SubtitledTitle {
		return media.SubtitledTitle{
			Kind: kind, ID: row.RadarrID + row.SonarrID, Name: redact.Name(row.Title), Year: int(row.Year.Int()), Alternates: row.Alternates, Profiled: row.Profile != nil,
		}
	})
	return page.Records, err
}

// Videos lists the files of some titles: a film's one, or a series' episodes in order.
func (c *Client) Videos(ctx context.Context, kind media.Kind, titleIDs ...int) ([]media.SubtitledVideo, error) {
	d := dialectOf(kind)

	var videos []media.SubtitledVideo
	for ids := range slices.Chunk(titleIDs, maxIDsInQuery) {
		page, err := read(ctx, c, d.videos, url.Values{d.id + "[]": lists.Map(ids, strconv.Itoa)}, (*videoJSON).video)
		if err != nil {
			return nil, err
		}

		slices.Reverse(page.Records) // Bazarr puts the last episode first.
		videos = append(videos, page.Records...)
	}
	return videos, nil
}

// Languages lists every language that Bazarr knows.
func (c *Client) Languages(ctx context.Context) ([]media.Subtitle, error) {
	return upstream.List(ctx, c.api, upstream.Request{Path: "system/languages"}, (*subtitleJSON).subtitle)
}

func (c *Client) patch(ctx context.Context, path string, id int, form url.Values, patience time.Duration) error {
	if id <= 0 {
		return fault.New(fault.InvalidInput, "There is no title to search for.").Fix("Name it again.")
	}
	return c.api.Do(ctx, upstream.Request{Method: http.MethodPatch, Path: path, Form: form, Patience: patience}, nil)
}

// Scan reads which subtitles are beside a title's files now. What Bazarr calls missing is as of its last scan.
func (c *Client) Scan(ctx context.Context, kind media.Kind, titleID int) error {
	d := dialectOf(kind)
	return c.patch(ctx, d.titles, titleID, url.Values{d.id: {strconv.Itoa(titleID)}, "action": {"scan-disk"}}, scanPatience)
}

// SearchMissing looks for all that a title's profile wants. It succeeds whether or not anything is found.
func (c *Client) SearchMissing(ctx context.Context, title media.SubtitledTitle) error {
	d := dialectOf(title.Kind)
	return c.patch(ctx, d.titles, title.ID, url.Values{d.id: {strconv.Itoa(title.ID)}, "action": {"search-missing"}}, searchPatience)
}

// Search looks for one subtitle, and would overwrite one of that kind. It succeeds whether or not one is found.
func (c *Client) Search(ctx context.Context, video media.SubtitledVideo, s media.Subtitle) error {
	flag := map[bool]string{true: "True", false: "False"}
	form := url.Values{"language": {s.Code}, "forced": {flag[s.Forced]}, "hi": {flag[s.HearingImpaired]}}
	if video.EpisodeID == 0 {
		form.Set("radarrid", strconv.Itoa(video.RadarrID))
		return c.patch(ctx, "movies/subtitles", video.RadarrID, form, searchPatience)
	}
	form.Set("seriesid", strconv.Itoa(video.SonarrID))
	form.Set("episodeid", strconv.Itoa(video.EpisodeID))
	return c.patch(ctx, "episodes/subtitles", video.SonarrID, form, searchPatience)
}

// SearchWanted starts Bazarr's own task that goes through a whole wanted list.
func (c *Client) SearchWanted(ctx context.Context, kind media.Kind) error {
	task := "wanted_search_missing_subtitles_" + dialectOf(kind).titles
	return c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: "system/tasks", Form: url.Values{"taskid": {task}}}, nil)
}
