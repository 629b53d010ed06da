// Package tautulli is the adapter for Tautulli, which records what is played on one Plex server.
// It only reads. Its exported types are shown to callers as they are.
package tautulli

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Client is one Tautulli.
type Client struct {
	upstream.Link
	instance config.Instance
	api      *upstream.Client
}

var _ media.HistoryKeeper = (*Client)(nil)

// New returns a client. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance}
	c.api = upstream.New(instance, upstream.Dialect{Refusal: c.refusal})
	c.Link = upstream.NewLink(c.api, now, c.readVersion)
	return c
}

// envelope is every answer.
type envelope[T any] struct {
	Response struct {
		Result  string `json:"result"`
		Message string `json:"message"`
		Data    T      `json:"data"`
	} `json:"response"`
}

// request sends the key in a form. Tautulli reads none from a header, and a proxy would log one in the query.
func (c *Client) request(command string, arguments url.Values) upstream.Request {
	query := url.Values{"cmd": {command}}
	for name, values := range arguments {
		if values[0] != "" {
			query[name] = values
		}
	}

	return upstream.Request{
		Method:   http.MethodPost,
		Harmless: true,
		Path:     "v2",
		Query:    query,
		Form:     url.Values{"apikey": {c.instance.APIKey.Reveal()}},
	}
}

// read runs a command, leaving out its blank arguments.
func read[T any](ctx context.Context, c *Client, command string, arguments url.Values) (T, error) {
	var answer envelope[T]
	err := send(ctx, c, c.request(command, arguments), &answer)
	return answer.Response.Data, err
}

func send[T any](ctx context.Context, c *Client, request upstream.Request, answer *envelope[T]) error {
	if err := c.api.Do(ctx, request, answer); err != nil {
		return err
	}
	if answer.Response.Result != "success" {
		return c.api.Lacks("result")
	}
	return nil
}

// refusal tells the causes apart by the message, which is never translated. They all have status 400.
func (c *Client) refusal(_ upstream.Request, status int, body []byte) *fault.Error {
	var answer envelope[any]
	_ = json.Unmarshal(body, &answer) // A proxy's answer has no message, and gets the usual wording.

	message := answer.Response.Message
	switch {
	case message == "Invalid apikey":
		return c.api.Rejected(status)
	case message == "API not enabled" || strings.HasPrefix(message, "API key not generated"):
		return fault.New(fault.Authentication, "%s's API is switched off, or has no key.", c.instance.Name).
			Fix("Enable the API in Tautulli's %s, and copy its key into %s.", c.instance.App.KeyPlace, c.instance.Setting(config.APIKey))
	case strings.HasPrefix(message, "Unknown command"):
		return fault.New(fault.Unexpected, "%s is too old: it lacks a command that bosun needs.", c.instance.Name).Fix("Update Tautulli.")
	}
	return nil
}

// unreadable is the failure for a list that Tautulli reports as empty, with success, when its database fails.
func (c *Client) unreadable(what string) error {
	return fault.New(fault.Unexpected, "%s could not read its %s.", c.instance.Name, what).Fix("See Tautulli's own log for the cause.")
}

func (c *Client) readVersion(ctx context.Context) (string, error) {
	info, err := read[struct {
		Version string `json:"tautulli_version"`
	}](ctx, c, "get_tautulli_info", nil)
	if err != nil {
		return "", err
	}
	if info.Version == "" {
		return "", c.api.Lacks("version")
	}
	return word(strings.TrimPrefix(info.Version, "v")), nil
}

func word(text string) string { return redact.Plain(text, 40) }

// number reads a value that is an integer in one answer, and a string or blank in another.
func number(text upstream.Text) int { return int(text.Int()) }
