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

// Limits on an answer, after decompression.
const (
	// MaxAnswerBytes bounds an answer read whole, and one record of a streamed list.
	MaxAnswerBytes = 64 << 20
	// MaxStreamBytes and MaxStreamRecords bound a list read record by record.
	MaxStreamBytes   = 1 << 30
	MaxStreamRecords = 500_000
)

// An app's stray byte or repeated name must not cost the whole answer.
var lenientText = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

var (
	errTooLarge = errors.New("answer too large")
	errTooMany  = errors.New("too many records")
)

// answer is a successful response's body, counted as it is read.
type answer struct {
	ctx      context.Context
	client   *Client
	request  Request
	response *http.Response
	body     *bufio.Reader
	// read may not pass allowed.
	read, allowed int64
	// decoder is set while a large answer is decoded, no one value of which may pass the smaller limit.
	decoder *jsontext.Decoder
}

func newAnswer(ctx context.Context, c *Client, r Request, response *http.Response) *answer {
	return &answer{ctx: ctx, client: c, request: r, response: response, body: bufio.NewReader(response.Body), allowed: c.maxAnswer}
}

func (a *answer) Read(p []byte) (int, error) {
	if a.decoder != nil && a.read-a.decoder.InputOffset() > a.client.maxAnswer {
		a.allowed = a.client.maxAnswer
	}
	if a.read > a.allowed {
		return 0, errTooLarge
	}
	n, err := a.body.Read(p)
	a.read += int64(n)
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
		_, _ = io.Copy(io.Discard, a) // The status has said it all; this frees the connection.
		return nil
	}
	decoder := jsontext.NewDecoder(a, lenientText)
	if a.request.Large {
		a.allowed, a.decoder = a.client.maxStream, decoder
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
	switch {
	case a.ctx.Err() != nil:
		return c.transportFailure(a.ctx, err)
	case errors.Is(err, errTooMany):
		return c.unusable("sent more than bosun's limit of %d records for %s", MaxStreamRecords, path).Fix("Ask for less at a time.")
	case errors.Is(err, errTooLarge):
		limit := c.maxAnswer
		if a.allowed == c.maxStream {
			limit = c.maxStream
		}
		return c.unusable("sent more than bosun's size limit of %d MiB for %s", limit>>20, path).Fix("Ask for less at a time.")
	case a.read == 0 && (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)):
		return c.unusable("sent an empty answer for %s", path).Fix("%s", c.checkAddress())
	case errors.Is(err, io.ErrUnexpectedEOF):
		return c.unusable("sent an answer for %s that was cut short", path).Fix("Check the app and any proxy in front of it, then try again.")
	case wrongShape:
		return c.unusable("sent an answer for %s that does not have the expected shape", path).Fix("%s", c.checkAddress())
	case wrongSyntax || err == nil:
		return c.unusable("sent an answer for %s that is not JSON", path).Fix("%s", c.checkAddress())
	}
	return c.transportFailure(a.ctx, err)
}
