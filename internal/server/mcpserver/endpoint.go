package mcpserver

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"bosun/internal/bosun"
	"bosun/internal/fault"
	"bosun/internal/gate/connections"
)

// Limits of the remote endpoint.
const (
	MaxBody = 1 << 20
	// bodyPatience bounds the wait for a message, which is read before its token is known to be good.
	bodyPatience = 30 * time.Second
	// Each connection may make RequestBurst requests at once, and then RequestsPerSecond.
	RequestsPerSecond = 200
	RequestBurst      = 1000
	// Wrong tokens share one smaller allowance, which never holds up a right one.
	failuresPerSecond = 5
	failureBurst      = 100
	// MaxLargeBodies is how many messages over ordinarySize are read or served at once.
	MaxLargeBodies = 8
)

// Endpoint is /mcp: Streamable HTTP for whoever has a connection's token. Host and
// Origin are checked in front of it.
type Endpoint struct {
	core     *bosun.Core
	failures *rate.Limiter
	large    places

	mu sync.Mutex
	// doors is keyed by connection, so no connection can reach another's sessions.
	doors map[string]*door
	// closing counts the doors whose writes are still being seen through.
	closing sync.WaitGroup
}

// NewEndpoint returns an endpoint. It does no I/O.
func NewEndpoint(c *bosun.Core) *Endpoint {
	return &Endpoint{core: c, failures: rate.NewLimiter(failuresPerSecond, failureBurst), large: make(places, MaxLargeBodies), doors: map[string]*door{}}
}

func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	holdsSessions := !e.core.Settings().Remote.Stateless
	inSession := holdsSessions && r.Header.Get(sessionHeader) != ""
	if r.Method != http.MethodPost && (!inSession || r.Method != http.MethodGet && r.Method != http.MethodDelete) {
		w.Header().Set("Allow", http.MethodPost)
		Refuse(w, http.StatusMethodNotAllowed, "Send MCP messages with POST.")
		return
	}
	body, done, ok := e.receive(w, r)
	defer done()
	if !ok {
		return
	}
	p, ok := e.authenticate(w, r)
	if !ok {
		return
	}
	d := e.doorOf(p)
	if !d.requests.Allow() {
		tooMany(w, fmt.Sprintf("This connection is over bosun's limit of %d requests a second. Wait a second.", RequestsPerSecond))
		return
	}
	if body = unwrap(body); r.Method == http.MethodPost {
		if refused := vet(body); refused != nil {
			refused.send(w, http.StatusBadRequest)
			return
		}
	}
	r = r.Clone(r.Context())
	r.Body = io.NopCloser(bytes.NewReader(body))
	w.Header().Set("X-Accel-Buffering", "no") // nginx would hold a question back until the call ended.
	d.serve(w, r, body, holdsSessions)
}

// receive reads a message, or refuses it. Either way done is to be called when the request ends.
func (e *Endpoint) receive(w http.ResponseWriter, r *http.Request) (body []byte, done func(), ok bool) {
	done = func() {}
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Now().Add(bodyPatience))
	var message bytes.Buffer
	from := http.MaxBytesReader(w, r.Body, MaxBody)
	_, err := message.ReadFrom(io.LimitReader(from, ordinarySize+1))
	if err == nil && message.Len() > ordinarySize {
		if !e.large.take() {
			tooMany(w, fmt.Sprintf("bosun is at its limit of %d messages over %d KiB at once. Wait a second, or send a smaller one.", MaxLargeBodies, ordinarySize>>10))
			return nil, done, false
		}
		done = e.large.leave
		_, err = message.ReadFrom(from)
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		Refuse(w, http.StatusRequestEntityTooLarge, tooLarge(MaxBody))
	} else if err != nil {
		Refuse(w, http.StatusBadRequest, "The message did not arrive whole. Send it again.")
	} else {
		_ = connection.SetReadDeadline(time.Time{}) // Or it would end a long call.
	}
	return message.Bytes(), done, err == nil
}

// authenticate reads the connection afresh on every request, so that a revocation ends open sessions too.
func (e *Endpoint) authenticate(w http.ResponseWriter, r *http.Request) (connections.Connection, bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		token = ""
	}
	p, ok, err := e.core.Connections.Authenticate(r.Context(), strings.TrimSpace(token))
	switch {
	case ok:
	case err != nil:
		e.core.Log.Error("A token could not be checked. " + fault.From(err).Error())
		Refuse(w, http.StatusServiceUnavailable, "bosun cannot read its connections. See its log.")
	case !e.failures.Allow():
		tooMany(w, "Too many requests have come with a wrong token. Check yours, and wait a second.")
	default:
		w.Header().Set("WWW-Authenticate", `Bearer realm="bosun"`)
		Refuse(w, http.StatusUnauthorized, "The token is missing, wrong, expired or revoked. Send one from `bosun connections create` as Authorization: Bearer TOKEN.")
	}
	return p, ok
}
