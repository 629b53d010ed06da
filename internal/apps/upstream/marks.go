package upstream

import (
	"bytes"
	"context"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/fault"
)

// maxReplyBytes is how much of a body is searched for marks, or for the reason of a refusal.
const maxReplyBytes = 64 << 10

// Reply is an answer that would be taken as the app's word: a success for a write, or a 304,
// 404 or 409. A proxy can send any of those while the app is down or the address is wrong.
type Reply struct {
	Write  bool
	Status int
	Header http.Header
	// Body may be cut short.
	Body []byte
}

// Succeeded reports whether the status is 2xx.
func (r Reply) Succeeded() bool { return r.Status/100 == 2 }

// Has reports whether the body is a JSON object with one of these fields.
func (r Reply) Has(names ...string) bool {
	for _, name := range names {
		if r.field(name) != nil {
			return true
		}
	}
	return false
}

// Text returns a string field of a body that is a JSON object, or "".
func (r Reply) Text(name string) string {
	var text string
	_ = json.Unmarshal(r.field(name), &text, lenientText) // Any other value has no text.
	return text
}

// field reads no further than it must, since the body may be cut short.
func (r Reply) field(name string) jsontext.Value {
	decoder := jsontext.NewDecoder(bytes.NewReader(r.Body), lenientText)
	if open, err := decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return nil
	}

	for decoder.PeekKind() == '"' {
		key, err := decoder.ReadToken()
		if err != nil {
			return nil
		}
		found := key.String() == name

		value, err := decoder.ReadValue()
		if err != nil {
			return nil
		}
		if found {
			return value
		}
	}
	return nil
}

// isVerdict reports whether adapters read a failing status as a fact about a record.
func isVerdict(status int) bool {
	return status == http.StatusNotModified || status == http.StatusNotFound || status == http.StatusConflict
}

func newReply(r Request, response *http.Response, body []byte) Reply {
	return Reply{Write: r.writes(), Status: response.StatusCode, Header: response.Header, Body: body}
}

func (c *Client) marked(reply Reply) bool {
	return c.dialect.Marked != nil && c.dialect.Marked(reply)
}

// checkAcceptance fails unless the success that answered a write is the app's own.
func (c *Client) checkAcceptance(ctx context.Context, a *answer) error {
	start, _ := a.body.Peek(maxReplyBytes) // A shorter body is as good, and decoding reports a cut one.
	reply := newReply(a.request, a.response, start)
	if c.marked(reply) {
		return nil
	}

	if c.dialect.Bare != nil && c.dialect.Bare(reply) && c.readVersion != nil {
		if _, err := c.readVersion(ctx); err == nil {
			return nil
		}
	}

	if ctx.Err() != nil {
		return c.transportFailure(ctx, a.request, ctx.Err())
	}
	if err := a.screen(); err != nil {
		return err
	}
	return c.unmarked(a.request, reply.Status)
}

// unmarked is the failure for an answer that proves nothing. It has no Status, which callers
// would take for the app's word, and it leaves the outcome of a write in doubt.
func (c *Client) unmarked(r Request, status int) *fault.Error {
	title := c.instance.App.Title
	failure := fault.New(fault.Unexpected, "The answer from %s for %s (%d) is not one that %s's API gives, so it proves nothing.",
		c.instance.Name, r.Path, status, title)

	return failure.Fix("%s Check that %s is running, and that any proxy in front of it passes on its answers and their headers.", c.checkAddress(), title)
}
