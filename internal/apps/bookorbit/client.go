// Package bookorbit is the adapter for BookOrbit, which has no API keys: bosun
// signs in as a user. Paths and personal notes are in its answers, and are never decoded.
package bookorbit

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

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
	session  *upstream.Session
}

// New returns a client. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	c := &Client{instance: instance}
	c.api = upstream.New(instance, upstream.Dialect{Marked: marked, Bare: bare, Explain: explain, Refusal: c.refusal})
	c.session = upstream.NewSession(c.login)
	c.Link = upstream.NewLink(c.api, now, func(ctx context.Context) (string, error) {
		version, _, err := c.Version(ctx)
		return version, err
	})
	return c
}

// login is never repeated by itself, since five failures lock the account.
func (c *Client) login(ctx context.Context) (string, error) {
	var granted struct {
		Token string `json:"accessToken"`
	}
	err := c.api.Do(ctx, upstream.Request{
		Method: http.MethodPost, Path: "auth/login", Harmless: true, Costly: true,
		Body: map[string]string{"username": c.instance.Username, "password": c.instance.Password.Reveal()},
	}, &granted)
	if err == nil && granted.Token == "" {
		err = c.api.Lacks("a token")
	}
	return granted.Token, err
}

func (c *Client) do(ctx context.Context, r upstream.Request, out any) error {
	return c.session.Run(ctx, func(token string) error {
		r.Header = http.Header{"Authorization": {"Bearer " + token}}
		return c.api.Do(ctx, r, out)
	})
}

func explain(body []byte) string {
	var refusal struct {
		Message any `json:"message"` // A text, or a list of them.
	}
	if json.Unmarshal(body, &refusal) != nil || refusal.Message == nil {
		return ""
	}
	return redact.Message(fmt.Sprint(refusal.Message))
}

// refusal keeps a missing permission from passing for a lapsed sign-in, of which only five a minute are allowed.
func (c *Client) refusal(r upstream.Request, status int, body []byte) *fault.Error {
	switch said, name := explain(body), c.instance.Name; {
	case said == "":
	case status == http.StatusForbidden:
		return fault.New(fault.NotPermitted, "%s does not let this account do that. It said: %s", name, said).
			Fix("Change the account in BookOrbit. A new one must first sign in there and replace its password.")
	case status == http.StatusConflict:
		return fault.New(fault.Conflict, "%s said: %s", name, said).Fix("Wait for it to finish.")
	case status == http.StatusNotFound && r.Path != "auth/login":
		return fault.New(fault.InvalidInput, "%s said: %s", name, said).Fix("Read it again for a current id.")
	}
	return nil
}

// Version also reports whether there is a newer one, if BookOrbit knows.
func (c *Client) Version(ctx context.Context) (version string, outdated *bool, err error) {
	var info struct {
		Version  string `json:"version"`
		Outdated *bool  `json:"updateAvailable"`
	}
	if err = c.do(ctx, upstream.Request{Path: "app-info"}, &info); err == nil && info.Version == "" {
		err = c.api.Lacks("a version")
	}
	return redact.Label(info.Version), info.Outdated, err
}

// Libraries lists those that the account may see.
func (c *Client) Libraries(ctx context.Context) (libraries []media.Named, err error) {
	err = c.do(ctx, upstream.Request{Path: "libraries"}, &libraries)
	for i := range libraries {
		libraries[i].Name = redact.Name(libraries[i].Name)
	}
	return libraries, err
}

// Counts sizes a library.
func (c *Client) Counts(ctx context.Context, libraryID int) (media.BookCounts, error) {
	var stats struct {
		Books   int            `json:"totalBooks"`
		Size    int64          `json:"totalSizeBytes"`
		Formats map[string]int `json:"formatCounts"`
	}
	err := c.do(ctx, upstream.Request{Path: fmt.Sprintf("libraries/%d/stats", libraryID)}, &stats)
	counts := media.BookCounts{Books: stats.Books, Size: stats.Size}
	for _, format := range slices.Sorted(maps.Keys(stats.Formats)) {
		counts.Formats = append(counts.Formats, fmt.Sprint(redact.Label(format), " ", stats.Formats[format]))
	}
	return counts, err
}

// Scan starts a scan of a library.
func (c *Client) Scan(ctx context.Context, libraryID int) error {
	return c.do(ctx, upstream.Request{Method: http.MethodPost, Path: fmt.Sprintf("scanner/libraries/%d/scan", libraryID)}, nil)
}
