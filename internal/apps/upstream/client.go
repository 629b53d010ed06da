// Package upstream is the one HTTP client. It owns credentials, TLS, size
// limits, retries and the wording of failures, and it follows no redirect.
package upstream

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/config"
	"bosun/internal/fault"
)

const retryPause = 150 * time.Millisecond

// Dialect is what differs between apps at the level of HTTP.
type Dialect struct {
	// Marked reports whether a reply bears the app's own marks. One that does not is a failure
	// that proves nothing, so without Marked no write is ever accepted and no record is ever gone.
	Marked func(Reply) bool
	// Bare reports whether a reply is how the app accepts a write without any mark. It then counts
	// only if the app gives its version straight afterwards, which takes a Link.
	Bare func(Reply) bool
	// Authorize adds the app's own credential. It may be nil.
	Authorize func(*http.Request)
	// Explain returns the app's reason for a refusal from the start of its
	// body, already cleaned, or "". Without it no body is ever quoted.
	Explain func(body []byte) string
	// Refusal may word a failing status in the app's own terms. With nil the usual wording stands.
	Refusal func(r Request, status int, body []byte) *fault.Error
}

// Client talks to one instance.
type Client struct {
	instance config.Instance
	dialect  Dialect
	// readVersion is set by NewLink.
	readVersion func(context.Context) (string, error)
	// pooled reuses connections. once does not, because net/http silently
	// repeats a request when a reused connection drops.
	pooled, once *http.Client
	// The size limits, which tests lower.
	maxAnswer, maxStream int64
	// unweighed counts the bytes read since the heap was last looked at.
	unweighed atomic.Int64
}

// New returns a client. It opens no connection.
func New(instance config.Instance, dialect Dialect) *Client {
	return &Client{
		instance: instance, dialect: dialect, pooled: newHTTP(instance, true), once: newHTTP(instance, false),
		maxAnswer: MaxAnswerBytes, maxStream: MaxStreamBytes,
	}
}

func newHTTP(instance config.Instance, reuse bool) *http.Client {
	// No Proxy: HTTP_PROXY is meant for the internet and would be handed the key.
	transport := &http.Transport{
		TLSClientConfig:     &tls.Config{RootCAs: instance.RootCAs, InsecureSkipVerify: instance.SkipVerify},
		ForceAttemptHTTP2:   reuse,
		DisableKeepAlives:   !reuse,
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     30 * time.Second,
		ReadBufferSize:      32 << 10,

		MaxResponseHeaderBytes: maxHeaderBytes,
	}
	if reuse { // A write that timed out in the queue would pass for one that may have been made.
		transport.MaxConnsPerHost = maxConnections
	}
	if instance.URL.Scheme == "unix" {
		transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", instance.URL.Path)
		}
	}
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// Close drops idle connections.
func (c *Client) Close() { c.pooled.CloseIdleConnections() }

// Request is one call to an app.
type Request struct {
	// Method defaults to GET.
	Method string
	// Path is relative to the app's API root. A caller's text enters it only through Segment.
	Path  string
	Query url.Values
	// Body is sent as JSON unless nil.
	Body any
	// Form is sent URL-encoded in place of Body.
	Form   url.Values
	Header http.Header
	// Harmless marks a POST that changes nothing, and Changes a GET that does.
	Harmless, Changes bool
	// Large lets an answer that is decoded with Each grow to the stream limit.
	Large bool
	// Patience is added to the instance's time limit.
	Patience time.Duration
	// Seen is told each answer's status and header, a failing one's too.
	Seen func(status int, header http.Header)
	// Costly marks a read that spends quota, and so is never retried.
	Costly bool
	// Racy marks a read that the app now and then fails with a 500, which is then retried as a gateway's failure is.
	Racy bool
	// WebPage lets a *[]byte take an HTML page, which is otherwise a failure.
	WebPage bool
}

func (r Request) method() string {
	if r.Method == "" {
		return http.MethodGet
	}
	return r.Method
}

func (r Request) writes() bool { return r.Changes || r.method() != http.MethodGet && !r.Harmless }

func (r Request) repeatable() bool { return !r.writes() && !r.Costly }

// Segment checks that an id can stand in a path without changing the route.
func Segment(name, id string) (string, error) {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:"
	if strings.Trim(id, ".") == "" || len(id) > 128 || strings.Trim(id, plain) != "" {
		return "", fault.Unsent(fault.New(fault.InvalidInput, "%s is not an id.", name).Fix("Give it exactly as an earlier result showed it."))
	}
	return id, nil
}

type permitKey struct{}

// Permit returns a context under which writes may be sent. Only the gate calls it.
func Permit(ctx context.Context) context.Context {
	return context.WithValue(ctx, permitKey{}, true)
}

// Get reads path into out.
func (c *Client) Get(ctx context.Context, path string, query url.Values, out any) error {
	return c.Do(ctx, Request{Path: path, Query: query}, out)
}

// Do sends a request and decodes the answer into out. With a nil out the
// body is dropped, unless it is a web page; a *[]byte takes the body as it is.
func (c *Client) Do(ctx context.Context, r Request, out any) error {
	return c.exchange(ctx, r, func(body *answer) error {
		err := body.decode(out)
		if target := reflect.ValueOf(out); err != nil && target.Kind() == reflect.Pointer {
			target.Elem().SetZero() // A caller that looks before it checks must not find half a record.
		}
		return err
	})
}

// errOwnLimit tells the end of a request's time from the end of its caller's, which no setting extends.
var errOwnLimit = fmt.Errorf("the request's time limit: %w", context.DeadlineExceeded)

func (c *Client) limitOf(r Request) time.Duration { return c.instance.Timeout + r.Patience }

func (c *Client) exchange(ctx context.Context, r Request, read func(*answer) error) error {
	if r.writes() && (ctx.Value(permitKey{}) == nil || c.instance.ReadOnly) {
		return fault.New(fault.NotPermitted, "A change to %s was stopped because it had not passed the gate.", c.instance.Name).
			Fix("Report this as a fault in bosun.")
	}
	// One deadline covers both tries, so the setting is the longest wait there is.
	ctx, cancel := context.WithTimeoutCause(ctx, c.limitOf(r), errOwnLimit)
	defer cancel()
	passing, err := c.try(ctx, r, read)
	if !passing || !r.repeatable() {
		return err
	}
	select {
	case <-ctx.Done():
		return err
	case <-time.After(retryPause):
	}
	_, err = c.try(ctx, r, read)
	return err
}

// try also reports whether the failure may pass by itself and came before any body was read.
func (c *Client) try(ctx context.Context, r Request, read func(*answer) error) (passing bool, err error) {
	request, err := c.build(ctx, r)
	if err != nil {
		return false, fault.Unsent(fault.Internal())
	}
	sender := c.once
	if r.repeatable() {
		sender = c.pooled
	}
	response, err := sender.Do(request)
	if err != nil {
		failure := c.transportFailure(ctx, r, err)
		return failure.Code == fault.Unavailable, failure
	}
	defer response.Body.Close()
	if r.Seen != nil {
		r.Seen(response.StatusCode, response.Header)
	}
	if status := response.StatusCode; status/100 != 2 {
		fromGateway := status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
		return fromGateway || r.Racy && status == http.StatusInternalServerError, c.statusFailure(r, response)
	}

	body := newAnswer(ctx, c, r, response)
	if r.writes() {
		body.body = bufio.NewReaderSize(body.body, maxReplyBytes)
		if err := c.checkAcceptance(ctx, body); err != nil {
			return false, err
		}
	}
	return false, read(body)
}

func (c *Client) build(ctx context.Context, r Request) (*http.Request, error) {
	var body io.Reader
	contentType := "application/json"
	if r.Form != nil {
		body, contentType = strings.NewReader(r.Form.Encode()), "application/x-www-form-urlencoded"
	} else if r.Body != nil {
		encoded, err := json.Marshal(r.Body, lenientText)
		if err != nil {
			return nil, err
		}
		body = bytes.NewReader(encoded)
	}
	address := *c.instance.URL
	if address.Scheme == "unix" {
		address = url.URL{Scheme: "http", Host: "localhost"}
	}
	address.Path += c.instance.App.APIPath + "/" + r.Path
	// %20, because not every app reads + as a space.
	address.RawQuery = strings.ReplaceAll(r.Query.Encode(), "+", "%20")
	request, err := http.NewRequestWithContext(ctx, r.method(), address.String(), body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "bosun")
	if body != nil {
		request.Header.Set("Content-Type", contentType)
	}
	for name, value := range c.instance.Headers {
		if name == "Host" {
			request.Host = value.Reveal()
		}
		request.Header.Set(name, value.Reveal())
	}
	if c.instance.ProxyUser != "" {
		request.SetBasicAuth(c.instance.ProxyUser, c.instance.ProxyPassword.Reveal())
	}
	if c.dialect.Authorize != nil {
		c.dialect.Authorize(request)
	}
	for name, values := range r.Header {
		name = http.CanonicalHeaderKey(name)
		if name == "Cookie" { // A proxy's cookie and the app's session both have to arrive.
			values = []string{strings.Join(append(request.Header.Values(name), values...), "; ")}
		}
		request.Header[name] = values
	}
	return request, nil
}
