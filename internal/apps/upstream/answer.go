package upstream

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/fault"
)

// An app's stray byte or repeated name must not cost the whole answer.
var lenientText = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// answer is a successful response's body, counted as it is read.
type answer struct {
	ctx      context.Context
	client   *Client
	request  Request
	response *http.Response
	body     *bufio.Reader
	// read may not pass allowed.
	read, allowed int64
	// decoder is nil for a body that is not JSON. streamed is 1 if its outermost list is read record by record.
	decoder  *jsontext.Decoder
	streamed int
	// refused is the limit that was passed. It stands, since a decoder may ask again.
	refused error
}

func newAnswer(ctx context.Context, c *Client, r Request, response *http.Response) *answer {
	return &answer{ctx: ctx, client: c, request: r, response: response, body: bufio.NewReader(response.Body), allowed: c.maxAnswer}
}

func (a *answer) Read(p []byte) (int, error) {
	if a.refused == nil {
		a.refused = a.withinLimits()
	}
	if a.refused != nil {
		return 0, a.refused
	}
	n, err := a.body.Read(p[:min(len(p), readSize)])
	a.read += int64(n)
	a.client.unweighed.Add(int64(n))
	return n, err
}

// screen refuses what is plainly not the API's answer.
func (a *answer) screen() error {
	start, _ := a.body.Peek(64)
	start = bytes.TrimLeft(start, " \t\r\n\ufeff")
	if bytes.HasPrefix(start, []byte("<")) || len(start) > 0 && isHTML(a.response) {
		return a.client.webPage()
	}
	return nil
}

func isHTML(response *http.Response) bool {
	return strings.Contains(response.Header.Get("Content-Type"), "html")
}

func (a *answer) decode(out any) error {
	if raw, ok := out.(*[]byte); ok {
		return a.readAll(raw)
	}
	if err := a.screen(); err != nil {
		return err
	}
	if out == nil {
		_, _ = io.Copy(io.Discard, a) // This frees the connection.
		return nil
	}
	decoder := jsontext.NewDecoder(a, lenientText)
	if a.decoder = decoder; a.request.Large {
		a.allowed = a.client.maxStream
	}
	if a.response.ContentLength > a.allowed {
		return a.failure(errTooLarge)
	}
	if decoder.PeekKind() == 'n' {
		return a.failure(&json.SemanticError{}) // null would pass for an empty list.
	}
	if err := json.UnmarshalDecode(decoder, out); err != nil {
		return a.failure(err)
	}
	return a.end(decoder)
}

func (a *answer) readAll(raw *[]byte) (err error) {
	if *raw, err = io.ReadAll(a); err != nil {
		return a.failure(err)
	}
	if a.request.WebPage {
		return nil
	}
	// Plain text is often labelled as HTML, so only the content tells.
	if start := bytes.ToLower(bytes.TrimSpace((*raw)[:min(len(*raw), 64)])); bytes.HasPrefix(start, []byte("<!doctype")) || bytes.HasPrefix(start, []byte("<html")) {
		return a.client.webPage()
	}
	return nil
}

func (a *answer) end(decoder *jsontext.Decoder) error {
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return a.failure(err)
	}
	return nil
}

// Stream reads a JSON array one record at a time, so that memory follows what
// visit keeps and not what the app sent. A cut list is an error, never a shorter list.
func Stream[T any](ctx context.Context, c *Client, r Request, visit func(*T)) error {
	return c.exchange(ctx, r, func(a *answer) error {
		if err := a.screen(); err != nil {
			return err
		}
		if a.response.ContentLength > c.maxStream {
			a.allowed = c.maxStream
			return a.failure(errTooLarge)
		}
		decoder := jsontext.NewDecoder(a, lenientText)
		a.decoder, a.streamed = decoder, 1
		if open, err := decoder.ReadToken(); err != nil {
			return a.failure(err)
		} else if open.Kind() != '[' {
			return a.failure(&json.SemanticError{})
		}
		var record, blank T
		for count := 0; decoder.PeekKind() != ']'; count++ {
			if count == MaxStreamRecords {
				return a.failure(errTooMany)
			}
			record = blank
			a.allowed = min(a.read+c.maxAnswer, c.maxStream)
			if err := json.UnmarshalDecode(decoder, &record); err != nil {
				return a.failure(err)
			}
			visit(&record)
		}
		if _, err := decoder.ReadToken(); err != nil {
			return a.failure(err)
		}
		return a.end(decoder)
	})
}

// failure words a body that could not be used, quoting none of it.
func (a *answer) failure(err error) *fault.Error {
	c, path := a.client, a.request.Path
	_, wrongShape := errors.AsType[*json.SemanticError](err)
	_, wrongSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch over := a.overLimit(err); {
	case a.ctx.Err() != nil:
		return c.transportFailure(a.ctx, a.request, err)
	case over != nil:
		return over
	case errors.Is(err, io.EOF) || a.read == 0 && errors.Is(err, io.ErrUnexpectedEOF):
		return c.unusable("sent an empty answer for %s", path).Fix("%s", c.checkAddress())
	case errors.Is(err, io.ErrUnexpectedEOF):
		return c.unusable("sent an answer for %s that was cut short", path).Fix("Check the app and any proxy in front of it, then try again.")
	case wrongShape:
		return c.unusable("sent an answer for %s that does not have the expected shape", path).Fix("%s", c.checkAddress())
	case wrongSyntax || err == nil:
		return c.unusable("sent an answer for %s that is not JSON", path).Fix("%s", c.checkAddress())
	}
	return c.transportFailure(a.ctx, a.request, err)
}
