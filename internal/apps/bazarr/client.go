// Package bazarr is the adapter for Bazarr. Its ids are Sonarr's and Radarr's.
// Paths and artwork addresses are in its answers, and are never shown.
package bazarr

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Client talks to one instance.
type Client struct {
	upstream.Link
	instance config.Instance
	api      *upstream.Client
}

// New returns a client. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance}
	c.api = upstream.New(instance, upstream.Dialect{
		Marked: marked, Bare: bare,
		Authorize: func(r *http.Request) { r.Header.Set("X-Api-Key", instance.APIKey.Reveal()) },
		Explain:   explain, Refusal: c.refusal,
	})
	c.Link = upstream.NewLink(c.api, now, c.readVersion)
	return c
}

// explain reads Bazarr's own refusals, which are a bare JSON string.
func explain(body []byte) string {
	var said string
	_ = json.Unmarshal(body, &said)
	return redact.Message(said)
}

// refusal words a video that Bazarr cannot find (500) or write beside (409). In both cases nothing was saved.
func (c *Client) refusal(_ upstream.Request, status int, body []byte) *fault.Error {
	if said := explain(body); said != "" && (status == http.StatusInternalServerError || status == http.StatusConflict) {
		return fault.New(fault.Rejection, "%s could not do it. It said: %s", c.instance.Name, said).
			Fix("Check that Bazarr sees the video's folder and may write to it, and its path mappings under Settings > Sonarr or Radarr.")
	}
	return nil
}

// read converts the rows of an answer one at a time, since a library only comes whole.
func read[Row, T any](ctx context.Context, c *Client, path string, query url.Values, convert func(*Row) T) (page media.Page[T], err error) {
	rows := rows[Row]{visit: func(_ string, row *Row) { page.Records = append(page.Records, convert(row)) }}
	envelope := struct {
		Data  any `json:"data"`
		Total int `json:"total"`
	}{Data: &rows}
	if err := c.api.Do(ctx, upstream.Request{Path: path, Query: query, Large: true}, &envelope); err != nil {
		return media.Page[T]{}, err
	}
	if !rows.seen {
		return media.Page[T]{}, c.api.Lacks("a list of " + path)
	}
	page.Total = envelope.Total
	return page, nil
}

// rows tells an empty list from none.
type rows[Row any] struct {
	visit upstream.Each[Row]
	seen  bool
}

func (r *rows[Row]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	r.seen = decoder.PeekKind() == '['
	return r.visit.UnmarshalJSONFrom(decoder)
}

func paging(number, size int) url.Values {
	return url.Values{"start": {strconv.Itoa((number - 1) * size)}, "length": {strconv.Itoa(size)}}
}

func (c *Client) readVersion(ctx context.Context) (string, error) {
	var status struct {
		Data struct {
			Version string `json:"bazarr_version"`
		} `json:"data"`
	}
	err := c.api.Get(ctx, "system/status", nil, &status)
	if err == nil && status.Data.Version == "" {
		err = c.api.Lacks("a version")
	}
	return redact.Label(status.Data.Version), err
}

// Health returns Bazarr's own warnings.
func (c *Client) Health(ctx context.Context) ([]media.Health, error) {
	type issueJSON struct {
		Object string `json:"object"` // A folder's path, or a name.
		Issue  string `json:"issue"`
	}
	page, err := read(ctx, c, "system/health", nil, func(row *issueJSON) media.Health {
		return media.Health{Severity: "warning", Source: redact.Label(media.BaseName(row.Object)), Message: redact.Message(row.Issue)}
	})
	return page.Records, err
}

// Counts counts the missing subtitles and the throttled providers.
func (c *Client) Counts(ctx context.Context) (media.SubtitleCounts, error) {
	badges := struct {
		Episodes  int `json:"episodes"`
		Movies    int `json:"movies"`
		Throttled int `json:"providers"`
	}{Episodes: -1}
	err := c.api.Get(ctx, "badges", nil, &badges)
	if err == nil && badges.Episodes < 0 {
		err = c.api.Lacks("counts")
	}
	return media.SubtitleCounts(badges), err
}

// Providers lists the enabled sources of subtitles.
func (c *Client) Providers(ctx context.Context) ([]media.SubtitleProvider, error) {
	type providerJSON struct {
		Name   string `json:"name"`
		Status string `json:"status"`
		Retry  string `json:"retry"`
	}
	page, err := read(ctx, c, "providers", nil, func(row *providerJSON) media.SubtitleProvider {
		if row.Status == "Good" {
			return media.SubtitleProvider{Name: redact.Label(row.Name), Usable: true}
		}
		return media.SubtitleProvider{
			Name:       redact.Label(row.Name),
			Reason:     redact.Label(row.Status),
			Retry:      redact.Label(row.Retry),
			NeedsOwner: slices.Contains([]string{"AuthenticationError", "ConfigurationError", "PaymentRequired"}, row.Status),
		}
	})
	return page.Records, err
}

// ResetProviders ends every provider's throttling.
func (c *Client) ResetProviders(ctx context.Context) error {
	return c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: "providers", Form: url.Values{"action": {"reset"}}}, nil)
}

// History reads one page of what was downloaded, upgraded or deleted, newest first.
func (c *Client) History(ctx context.Context, kind media.Kind, number, size int) (media.Page[media.SubtitleEvent], error) {
	type eventJSON struct {
		Title   string `json:"title"`
		Series  string `json:"seriesTitle"`
		Episode string `json:"episode_number"`
		When    string `json:"timestamp"`
		What    string `json:"description"`
	}
	return read(ctx, c, dialectOf(kind).videos+"/history", paging(number, size), func(row *eventJSON) media.SubtitleEvent {
		return media.SubtitleEvent{Title: redact.Name(row.Title + row.Series), Episode: redact.Label(row.Episode), When: redact.Label(row.When), What: redact.Message(row.What)}
	})
}
