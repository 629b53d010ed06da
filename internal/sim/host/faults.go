package host

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"maps"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// Fault is one way for an exchange to go wrong. The zero value is none.
type Fault string

// Faults that stop a request before the app sees it.
const (
	Hang         Fault = "hang"
	Reset        Fault = "reset"
	WebPage      Fault = "web-page"
	Refused      Fault = "400"
	Unauthorized Fault = "401"
	// NoRoute is what a proxy answers for a container that is down.
	NoRoute Fault = "404"
	// EmptyNotFound and EmptyOK are a proxy's answers with neither a body nor a header.
	EmptyNotFound Fault = "empty-404"
	EmptyOK       Fault = "empty-200"
	RateLimited   Fault = "429"
	Crash         Fault = "500"
	Unavailable   Fault = "503"
)

// Faults that let the app act, and then spoil its answer.
const (
	Delay Fault = "delay"
	// Stall sends half of the answer and then nothing.
	Stall      Fault = "stall"
	Drop       Fault = "drop"
	Truncate   Fault = "truncate"
	BadGateway Fault = "502"
	// Retype gives some fields another JSON type, and Blank makes some null.
	Retype Fault = "retype"
	Blank  Fault = "blank"
)

// Pretend gives a request the answer that it got in Faults.Rehearsal, and never lets the app see it.
const Pretend Fault = "yes-and-nothing"

// AllFaults lists those that need no rehearsal.
func AllFaults() []Fault {
	return []Fault{
		Hang, Reset, WebPage, Refused, Unauthorized, NoRoute, EmptyNotFound, EmptyOK, RateLimited, Crash, Unavailable,
		Delay, Stall, Drop, Truncate, BadGateway, Retype, Blank,
	}
}

// Passage is one exchange as the app saw it: Status is 0 unless the request reached it.
type Passage struct {
	Exchange
	ResponseHeader http.Header
	Fault          Fault
}

// Key is the same for the same request, whatever its headers.
func (x Exchange) Key() string {
	return fmt.Sprintf("%s %s %s?%s %s", x.App, x.Method, x.Path, x.Query.Encode(), x.RequestBody)
}

// Faults is a Front that spoils the exchanges that it is told to.
type Faults struct {
	// Edit, if set, changes each object of each JSON answer. It is set before the first request.
	Edit func(x Exchange, object map[string]any)
	// Rehearsal is the exchange, from a stack just like this one, whose answer Pretend gives.
	Rehearsal Passage

	mu     sync.Mutex
	seed   uint64
	choose func(Exchange) Fault
	passed []*Passage
}

// Set starts a new record of passages. choose is called for one request at a time, and may be nil.
// The seed picks the fields that Retype and Blank change.
func (f *Faults) Set(seed uint64, choose func(Exchange) Fault) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.seed, f.choose, f.passed = seed, choose, nil
}

// Passed returns the exchanges since Set, in order of arrival.
func (f *Faults) Passed() (passed []Passage) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, p := range f.passed {
		passed = append(passed, *p)
	}
	return passed
}

// Random gives one request in every few one of the faults. The choice follows from the seed, the
// request and how often that has come, so the order in which requests race does not change it.
func Random(seed uint64, every uint64, faults ...Fault) func(Exchange) Fault {
	times := map[string]int{}
	return func(x Exchange) Fault {
		times[x.Key()]++
		if n := Draw(seed, x.Key(), times[x.Key()]); n%every == 0 {
			return faults[n/every%uint64(len(faults))]
		}
		return ""
	}
}

// Draw is a number that looks random and follows from its arguments.
func Draw(values ...any) uint64 {
	sum := fnv.New64a()
	fmt.Fprintln(sum, values...)
	return sum.Sum64() * 0x9e3779b97f4a7c15 >> 24 // FNV's low bits follow its input's.
}

// Serve is the Front.
func (f *Faults) Serve(x Exchange, w http.ResponseWriter, r *http.Request, app http.Handler) {
	p := &Passage{Exchange: x}
	f.mu.Lock()
	if f.choose != nil {
		p.Fault = f.choose(x)
	}
	seed := f.seed
	f.passed = append(f.passed, p)
	f.mu.Unlock()

	if p.Fault == Pretend {
		maps.Copy(w.Header(), f.Rehearsal.ResponseHeader)
		w.WriteHeader(f.Rehearsal.Status)
		_, _ = w.Write(f.Rehearsal.ResponseBody)
		return
	}
	if turnAway(p.Fault, w, r) {
		return
	}

	r.Header.Del("Accept-Encoding")
	answer := &heldAnswer{header: http.Header{}, status: http.StatusOK}
	app.ServeHTTP(answer, r)
	body := answer.Bytes()
	f.mu.Lock()
	p.Status = answer.status
	p.ResponseHeader = answer.header
	p.ResponseBody = body
	f.mu.Unlock()
	if f.Edit != nil {
		body = EditJSON(body, func(object map[string]any) { f.Edit(x, object) })
	}
	switch p.Fault {
	case Drop:
		panic(http.ErrAbortHandler)
	case BadGateway:
		page(w, http.StatusBadGateway)
		return
	case Delay:
		time.Sleep(20 * time.Millisecond)
	case Retype, Blank:
		body = EditJSON(body, spoiler(p.Fault, seed))
	}
	maps.Copy(w.Header(), answer.header)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(answer.status)
	if p.Fault != Truncate && p.Fault != Stall || len(body) == 0 {
		_, _ = w.Write(body)
		return
	}
	_, _ = w.Write(body[:len(body)/2])
	_ = http.NewResponseController(w).Flush()
	if p.Fault == Stall {
		<-r.Context().Done()
	}
	panic(http.ErrAbortHandler)
}

// Failures quote what real ones do: an address with a key, a folder and a stack.
const (
	privateURL = "http://" + SecretHost + ":9696/1/api?apikey=" + SecretIndexerKey
	complaint  = "Request to " + privateURL + " failed for /downloads/" + SecretFolder + "/file.mkv"
)

func turnAway(fault Fault, w http.ResponseWriter, r *http.Request) bool {
	switch fault {
	case Hang:
		<-r.Context().Done()
		panic(http.ErrAbortHandler)
	case Reset:
		panic(http.ErrAbortHandler)
	case WebPage:
		page(w, http.StatusOK)
	case Unavailable:
		page(w, http.StatusServiceUnavailable)
	case NoRoute:
		http.NotFound(w, r)
	case EmptyNotFound:
		w.WriteHeader(http.StatusNotFound)
	case EmptyOK:
		w.WriteHeader(http.StatusOK)
	case Refused:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `[{"propertyName":"Path","errorMessage":%q,"attemptedValue":%q}]`, complaint, SecretPassword)
	case Unauthorized, RateLimited, Crash:
		status, _ := strconv.Atoi(string(fault))
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"message":%q,"error":%[1]q,"detail":%[1]q,"description":%q}`, complaint, complaint+"\n   at NzbDrone.Core."+SecretStackFrame+".Execute()")
	default:
		return false
	}
	return true
}

func page(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "text/html")
	w.WriteHeader(status)
	fmt.Fprintf(w, `<!DOCTYPE html><html><body>Sign in as %s at <a href=%q>%s</a></body></html>`, SecretUsername, privateURL, SecretHost)
}

type heldAnswer struct {
	bytes.Buffer
	header http.Header
	status int
}

func (h *heldAnswer) Header() http.Header    { return h.header }
func (h *heldAnswer) WriteHeader(status int) { h.status = status }
