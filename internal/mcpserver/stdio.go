package mcpserver

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainLimit is how long calls may go on once their host has stopped sending.
const drainLimit = 2 * time.Minute

// ServeStdio serves one host, a message a line, until in ends and what it asked
// is answered, or until ctx ends. Either way a write that has begun is seen through.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lines := make(chan line)
	go readLines(in, lines, ctx.Done())
	var handshake jsonrpc.Message
	for {
		c := &connection{
			lines: lines, out: out, first: handshake,
			calls: map[jsonrpc.ID]callState{}, asked: map[jsonrpc.ID]bool{}, changed: make(chan struct{}, 1),
		}
		c.ctx, c.cancel = context.WithCancel(ctx)
		// Ending the input cancels the calls, where the SDK's own shutdown would wait for them.
		if err := s.Run(context.WithoutCancel(ctx), c); err != nil || c.handshake == nil {
			return err
		}
		handshake = c.handshake
	}
}

type callState int

const (
	awaited callState = iota + 1
	// standing is a subscription, which is answered only when it ends.
	standing
	// cancelled is still running, but its host wants no answer.
	cancelled
)

// connection is one SDK session on stdio. The SDK's own ends at a bad line, and drops its replies at EOF.
type connection struct {
	lines  <-chan line
	ctx    context.Context
	cancel func()

	// These belong to Read. first is a message that the last session left for this one,
	// and handshake is the one that this session leaves.
	first, handshake jsonrpc.Message
	discovered       bool
	// deadline is set once no more input will come.
	deadline <-chan time.Time

	writing sync.Mutex
	out     io.Writer

	mu    sync.Mutex
	calls map[jsonrpc.ID]callState
	// unwritten counts answers that have left calls and are on their way out.
	unwritten int
	// asked holds our requests that the host has not answered.
	asked   map[jsonrpc.ID]bool
	changed chan struct{}
}

func (c *connection) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (c *connection) SessionID() string { return "" }

func (c *connection) Close() error {
	c.cancel()
	return nil
}

func (c *connection) Read(context.Context) (jsonrpc.Message, error) {
	for c.deadline == nil {
		next, more := c.nextLine()
		if request, ok := next.message.(*jsonrpc.Request); ok {
			// The SDK takes initialize after server/discover for a duplicate, so it gets a session of its own.
			if request.Method == "initialize" && c.discovered {
				c.handshake, more = request, false
			}
			c.discovered = c.discovered || request.Method == "server/discover"
		}
		if !more {
			c.deadline = time.After(drainLimit)
			break
		}
		if next.message != nil {
			if next.refusal = c.admit(next.message); next.refusal == nil {
				return next.message, nil
			}
		}
		if next.refusal != nil {
			if err := c.send(json.Marshal(next.refusal)); err != nil {
				return nil, err
			}
		}
	}
	return c.drain()
}

func (c *connection) nextLine() (next line, more bool) {
	if c.first != nil {
		next.message, c.first = c.first, nil
		return next, true
	}
	select {
	case next, more = <-c.lines:
	case <-c.ctx.Done():
	}
	return next, more
}

// admit keeps the account of what is still to be answered, in both directions.
func (c *connection) admit(message jsonrpc.Message) *refusal {
	c.mu.Lock()
	defer c.mu.Unlock()
	request, ok := message.(*jsonrpc.Request)
	switch {
	case !ok:
		delete(c.asked, message.(*jsonrpc.Response).ID)
	case request.IsCall() && c.calls[request.ID] != 0:
		// Echoing the id would pass for the answer to the call that has it.
		return refuse(nil, jsonrpc.CodeInvalidRequest, "That id belongs to a request that is still running. Give each request its own.")
	case request.IsCall() && request.Method == "subscriptions/listen":
		c.calls[request.ID] = standing
	case request.IsCall():
		c.calls[request.ID] = awaited
	case request.Method == "notifications/cancelled":
		if id := cancelledID(request); c.calls[id] != 0 {
			c.calls[id] = cancelled
		}
	}
	return nil
}

func cancelledID(notification *jsonrpc.Request) jsonrpc.ID {
	var params struct {
		RequestID any `json:"requestId"`
	}
	// A malformed cancellation gives the zero id, which no call has.
	_ = json.Unmarshal(notification.Params, &params)
	id, _ := jsonrpc.MakeID(params.RequestID)
	return id
}

// drain holds EOF back until every call is answered, and fails our own requests, which now cannot be.
func (c *connection) drain() (jsonrpc.Message, error) {
	for {
		unanswerable, busy := c.takeStock()
		if unanswerable.IsValid() {
			return &jsonrpc.Response{ID: unanswerable, Error: &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "the host has gone"}}, nil
		}
		if !busy {
			return nil, io.EOF
		}
		select {
		case <-c.changed:
		case <-c.deadline:
			return nil, io.EOF
		case <-c.ctx.Done():
			return nil, io.EOF
		}
	}
}

func (c *connection) takeStock() (unanswerable jsonrpc.ID, busy bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id := range c.asked {
		delete(c.asked, id)
		return id, true
	}
	for _, state := range c.calls {
		busy = busy || state == awaited
	}
	return jsonrpc.ID{}, busy || c.unwritten > 0
}

func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	wanted := true
	// The id is freed before the answer is out, since the host may use it again at once.
	c.update(func() {
		c.unwritten++
		switch message := message.(type) {
		case *jsonrpc.Response:
			wanted = c.calls[message.ID] != cancelled
			delete(c.calls, message.ID)
		case *jsonrpc.Request:
			if message.IsCall() {
				c.asked[message.ID] = true
			}
		}
	})
	defer c.update(func() { c.unwritten-- })
	if !wanted {
		return nil
	}
	return c.send(jsonrpc.EncodeMessage(message))
}

func (c *connection) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

// send writes one line. A host that has stopped reading has gone, which ends the session and is no fault.
func (c *connection) send(encoded []byte, err error) error {
	if err != nil {
		return err
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	if _, err := c.out.Write(append(encoded, '\n')); err != nil {
		c.cancel()
	}
	return nil
}
