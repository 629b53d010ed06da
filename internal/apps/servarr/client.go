// Package servarr is the adapter for Sonarr, Radarr and Prowlarr, which share
// one code base and most of one API. Their JSON shapes stay private here: what
// leaves is bosun's vocabulary, chosen field by field, with prose already cleaned.
package servarr

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/apps/upstream"
	"bosun/internal/cache"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Client talks to one instance. Methods for titles, files and the queue are
// for Sonarr and Radarr only.
type Client struct {
	instance config.Instance
	api      *upstream.Client
	dialect
	version     *cache.Value[string]
	names       *cache.Value[Names]
	described   *cache.Map[media.OutsideTitle]
	suggestions *cache.Value[[]media.FilmSuggestion]
}

// dialect is the words in which Sonarr and Radarr differ.
type dialect struct {
	kind media.Kind
	// title and file are routes; titleID is also the name of a property.
	title, file, titleID string
	externalID, lookupBy string
	exclusionFlag        string
	includes             []string
	includeUnknown       string
	moveCommand          string
}

// New returns a client. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance}
	c.api = upstream.New(instance, upstream.Dialect{
		Marked:    Marked,
		Authorize: func(r *http.Request) { r.Header.Set("X-Api-Key", instance.APIKey.Reveal()) },
		Explain:   explain,
	})
	c.version = cache.NewValue(now, c.readVersion)
	c.names = cache.NewValue(now, c.readNames)
	c.suggestions = cache.NewValue(now, c.readSuggestions)
	c.described = cache.NewMap[media.OutsideTitle](describedLimit, describedAge, now)
	switch instance.App.Name {
	case Sonarr:
		c.dialect = dialect{
			kind: media.KindSeries, title: "series", file: "episodefile", titleID: "seriesId",
			externalID: "tvdbId", lookupBy: "tvdb:", exclusionFlag: "addImportListExclusion",
			includes: []string{"includeSeries", "includeEpisode"}, includeUnknown: "includeUnknownSeriesItems",
			moveCommand: "MoveSeries",
		}
	case Radarr:
		c.dialect = dialect{
			kind: media.KindMovie, title: "movie", file: "moviefile", titleID: "movieId",
			externalID: "tmdbId", lookupBy: "tmdb:", exclusionFlag: "addImportExclusion",
			includes: []string{"includeMovie"}, includeUnknown: "includeUnknownMovieItems",
			moveCommand: "MoveMovie",
		}
	}
	return c
}

// Close drops idle connections.
func (c *Client) Close() { c.api.Close() }

// TitleKind is the kind of title that the app manages.
func (c *Client) TitleKind() media.Kind { return c.kind }

func (c *Client) is(app string) bool { return c.instance.App.Name == app }

// included adds the flags that embed each row's title and episode.
func (c *Client) included(query url.Values) url.Values {
	for _, flag := range c.includes {
		query.Set(flag, "true")
	}
	return query
}

// byID sends a request about one record, whose 404 means that the record is gone.
// An id of zero never leaves: to these apps it can mean "everything".
func (c *Client) byID(ctx context.Context, r upstream.Request, id int, noun string, out any) error {
	if id <= 0 {
		return fault.New(fault.InvalidInput, "There is no %s to act on.", noun).Fix("Query it again for a reference.")
	}
	r.Path += "/" + strconv.Itoa(id)
	return c.goneAs(noun, c.api.Do(ctx, r, out))
}

func (c *Client) goneAs(noun string, err error) error {
	if fault.HasStatus(err, http.StatusNotFound) {
		return c.Gone(noun)
	}
	return err
}

// Gone is the failure for a record that the app no longer has.
func (c *Client) Gone(noun string) *fault.Error {
	return fault.New(fault.StaleReference, "%s no longer has that %s.", c.instance.Name, noun).Fix("Query again for a current reference.")
}

func (c *Client) unconfirmed(what string) *fault.Error {
	return fault.New(fault.Unexpected, "%s's answer did not hold the %s.", c.instance.Name, what).
		Fix("Check %s and any proxy in front of it.", c.instance.App.Title)
}

// list streams a whole array, keeping only what convert returns.
func list[W, T any](ctx context.Context, c *Client, r upstream.Request, convert func(*W) T) ([]T, error) {
	return upstream.List(ctx, c.api, r, convert)
}

func get(path string, query url.Values) upstream.Request {
	return upstream.Request{Path: path, Query: query}
}

// ReadPage reads one page, counted from 1, of a route that the app pages.
func ReadPage[W, T any](ctx context.Context, c *Client, path string, query url.Values, number, size int, convert func(*W) T) (media.Page[T], error) {
	query.Set("page", strconv.Itoa(number))
	query.Set("pageSize", strconv.Itoa(size))
	var envelope struct {
		Total   *int `json:"totalRecords"`
		Records []W  `json:"records"`
	}
	if err := c.api.Get(ctx, path, query, &envelope); err != nil {
		return media.Page[T]{}, err
	}
	if envelope.Total == nil {
		return media.Page[T]{}, c.unconfirmed("page of " + path)
	}
	result := media.Page[T]{Total: *envelope.Total}
	if (number-1)*size >= result.Total {
		return result, nil // Past the end, the queue answers with an earlier page.
	}
	for i := range envelope.Records {
		result.Records = append(result.Records, convert(&envelope.Records[i]))
	}
	return result, nil
}

// explain finds the reason in any of the apps' refusal bodies. It leaves out
// attemptedValue and description, which hold input and stack traces.
func explain(body []byte) string {
	type refusal struct {
		Property     string                     `json:"propertyName"`
		ErrorMessage string                     `json:"errorMessage"`
		Message      string                     `json:"message"`
		Errors       loose[map[string][]string] `json:"errors"`
	}
	var refusals []refusal
	if json.Unmarshal(body, &refusals) != nil {
		refusals = make([]refusal, 1)
		if json.Unmarshal(body, &refusals[0]) != nil {
			return ""
		}
	}
	var reasons []string
	for _, r := range refusals {
		if r.Property != "" {
			r.ErrorMessage = r.Property + ": " + r.ErrorMessage
		}
		if said := r.ErrorMessage + r.Message; said != "" {
			reasons = append(reasons, redact.Message(said))
		}
		for _, messages := range r.Errors.value {
			reasons = append(reasons, redact.Message(strings.Join(messages, "; ")))
		}
	}
	return redact.Cap(strings.Join(reasons, "; "), redact.MessageCap)
}

func isConflict(err error) bool { return fault.HasStatus(err, http.StatusConflict) }

// asConflict rewords a 409, which these apps give before touching anything.
func asConflict(err error, remedy string) error {
	if !isConflict(err) {
		return err
	}
	return fault.New(fault.Conflict, "%s", fault.From(err).Message).Fix("%s", remedy)
}
