package upstream

import (
	"errors"

	"bosun/internal/apps/upstream/heap"
	"bosun/internal/fault"
)

// Limits on an answer, after decompression.
const (
	// MaxAnswerBytes bounds an answer read whole, and one record of a streamed list.
	MaxAnswerBytes = 64 << 20
	// MaxStreamBytes bounds a list read record by record, and MaxStreamRecords any list.
	MaxStreamBytes   = 1 << 30
	MaxStreamRecords = 500_000
	// MaxValueBytes bounds what has to be in memory in one piece: a text in JSON, or a body that is not JSON.
	MaxValueBytes = 8 << 20
	// MaxDepth bounds nesting.
	MaxDepth = 1000

	// weighEvery is after how many of an app's bytes the heap is looked at, in one answer or over many pages.
	weighEvery = 32 << 10
	// Past longList items or longValue bytes, what is held in one piece costs several times its size while it grows.
	longList  = 20_000
	longValue = 512 << 10
	// readSize is the most that is decoded between two checks.
	readSize = 4 << 10

	maxHeaderBytes = 256 << 10
	// maxConnections keeps a flood of calls from becoming a flood on the app. Further reads wait their turn.
	maxConnections = 32
)

var (
	errTooLarge = errors.New("answer too large")
	errTooLong  = errors.New("value too long")
	errTooMany  = errors.New("too many records")
	errTooDeep  = errors.New("nested too deeply")
	errNoMemory = errors.New("memory used up")
)

// withinLimits is asked before each read.
func (a *answer) withinLimits() error {
	undecoded := a.read
	depth := 0
	if a.decoder != nil {
		undecoded -= a.decoder.InputOffset()
		depth = a.decoder.StackDepth()
	}

	var longest int64
	for level := depth; level > a.streamed; level-- {
		kind, length := a.decoder.StackIndex(level)
		if kind == '{' {
			length /= 2 // Names are counted too.
		}
		longest = max(longest, length)
	}

	switch {
	case a.read > a.allowed:
		return errTooLarge
	case undecoded > MaxValueBytes:
		return errTooLong
	case depth > MaxDepth:
		return errTooDeep
	case longest > MaxStreamRecords:
		return errTooMany
	case a.client.unweighed.Load() < weighEvery:
		return nil
	case a.read < weighEvery && a.request.writes():
		return nil // Without its answer a change's outcome would be unknown.
	}

	a.client.unweighed.Store(0)
	budget := heap.Budget()
	if longest > longList || undecoded > longValue {
		budget /= 3
	}
	if heap.Exceeds(budget) {
		return errNoMemory
	}
	return nil
}

// overLimit words the failure of an answer that has passed a limit, or returns nil.
func (a *answer) overLimit(err error) *fault.Error {
	c, path := a.client, a.request.Path
	askForLess := "Ask for less at a time. " + c.checkAddress()
	switch {
	case errors.Is(err, errTooLarge):
		limit := c.maxAnswer
		if a.allowed == c.maxStream {
			limit = c.maxStream
		}
		return c.unusable("sent more than bosun's size limit of %d MiB for %s", limit>>20, path).Fix("%s", askForLess)
	case errors.Is(err, errTooLong):
		return c.unusable("sent a text over bosun's size limit of %d MiB for %s", MaxValueBytes>>20, path).Fix("%s", askForLess)
	case errors.Is(err, errTooMany):
		return c.TooManyRecords(path, MaxStreamRecords)
	case errors.Is(err, errTooDeep):
		return c.unusable("sent an answer for %s that is nested deeper than bosun's limit of %d levels", path, MaxDepth).Fix("%s", c.checkAddress())
	case errors.Is(err, errNoMemory):
		return c.unusable("sent more for %s than fits in bosun's memory limit of %d MiB", path, heap.Budget()>>20).
			Fix("Try again with fewer calls at once. If the library is that large, give bosun more memory, or set GOMEMLIMIT higher.")
	}
	return nil
}

// TooManyRecords is the failure for a list that goes on past its limit, in one answer or over its pages.
func (c *Client) TooManyRecords(what string, limit int) *fault.Error {
	return c.unusable("sent more than bosun's limit of %d records for %s", limit, what).Fix("Ask for less at a time. %s", c.checkAddress())
}
