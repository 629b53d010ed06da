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
			lines: lines, out: out, first: handshake, window: newWindow(),
			calls: map[jsonrpc.ID]call{}, asked: map[jsonrpc.ID]bool{}, changed: make(chan struct{}, 1),
		}
		c.ctx, c.cancel = context.WithCancel(ctx)
		// Ending the input cancels the calls, where the SDK's own shutdown would wait for them.
		if err := s.Run(context.WithoutCancel(ctx), c); err != nil || c.handshake == nil {
			return err
		}
		handshake = c.handshake
	}
}

// call is a request of the host's that has not been answered.
type call struct {
	state callState
	// weight is its share of the window.
	weight int64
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
	window *window

	// These belong to Read. first is a message that the last session left for this one,
	// and handshake is the one that this session leaves.
	first, handshake        jsonrpc.Message
	discovered, initialized bool
	// deadline is set once no more input will come.
	deadline <-chan time.Time

	writing sync.Mutex
	out     io.Writer

	mu    sync.Mutex
	calls map[jsonrpc.ID]call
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
		switch message := next.message.(type) {
		case *jsonrpc.Response:
			c.update(func() { delete(c.asked, message.ID) })
			return message, nil
		case *jsonrpc.Request:
			if message.IsCall() {
				if next.refusal = c.admit(message, next.size); next.refusal == nil {
					return message, nil
				}
			} else if c.heeds(message) {
				return message, nil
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

// admit notes a request that is to be answered, once there is room for it.
func (c *connection) admit(request *jsonrpc.Request, size int) *refusal {
	c.mu.Lock()
	_, running := c.calls[request.ID]
	c.mu.Unlock()
	if running {
		// Echoing the id would pass for the answer to the call that has it.
		return refuse(nil, jsonrpc.CodeInvalidRequest, "That id belongs to a request that is still running. Give each request its own.")
	}
	admitted := call{awaited, weightOf(size)}
	if request.Method == "subscriptions/listen" {
		admitted.state = standing
	}
	if !c.window.enter(c.ctx, admitted.weight) {
		return refuse(request.ID.Raw(), codeRefused, tooManyInFlight)
	}
	c.update(func() { c.calls[request.ID] = admitted })
	return nil
}

// heeds reports whether a notification changes anything. The SDK would queue the others without bound.
func (c *connection) heeds(notification *jsonrpc.Request) (news bool) {
	switch notification.Method {
	case "notifications/initialized":
		news, c.initialized = !c.initialized, true
	case "notifications/cancelled":
		id := cancelledID(notification)
		c.update(func() {
			running, ok := c.calls[id]
			if news = ok && running.state != cancelled; news {
				c.calls[id] = call{cancelled, running.weight}
			}
		})
	}
	return news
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
	for _, call := range c.calls {
		busy = busy || call.state == awaited
	}
	return jsonrpc.ID{}, busy || c.unwritten > 0
}

func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	var answered call
	// The id is freed before the answer is out, since the host may use it again at once.
	c.update(func() {
		c.unwritten++
		switch message := message.(type) {
		case *jsonrpc.Response:
			answered = c.calls[message.ID]
			delete(c.calls, message.ID)
		case *jsonrpc.Request:
			if message.IsCall() {
				c.asked[message.ID] = true
			}
		}
	})
	defer c.update(func() { c.unwritten-- })
	// Only once the answer is out, or a host that does not read could pile answers up.
	defer c.window.leave(answered.weight)
	if answered.state == cancelled {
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
