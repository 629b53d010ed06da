package upstream

import (
	"context"
	"crypto/x509"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/sim/host"
)

// sonarr stands in for a real descriptor, whose package imports this one.
var sonarr = config.App{
	Name: "sonarr", Title: "Sonarr", APIPath: "/api/v3", Key: config.APIKey, KeyPlace: "Settings > General",
	TimeoutVariable: "ARR_UPSTREAM_TIMEOUT_MS", DefaultTimeout: 30 * time.Second,
}

const testKey = "test-api-key"

func clientFor(t *testing.T, address string, adjust ...func(*config.Instance)) *Client {
	t.Helper()
	settings, err := config.FromEnvironment(config.Apps{sonarr}, []string{"SONARR_URL=" + address, "SONARR_API_KEY=" + testKey})
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range adjust {
		change(&settings.Instances[0])
	}
	client := New(settings.Instances[0], Dialect{
		Marked:    func(Reply) bool { return true },
		Authorize: func(r *http.Request) { r.Header.Set("X-Api-Key", testKey) },
		Explain:   func(body []byte) string { return strings.ToUpper(string(body)) },
	})
	t.Cleanup(client.Close)
	return client
}

// serve returns a server's address and its count of requests.
func serve(t *testing.T, handler http.HandlerFunc) (string, *atomic.Int32) {
	hits := new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hits.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, hits
}

func reply(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func drop(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func wantFailure(t *testing.T, err error, code fault.Code, words string) *fault.Error {
	t.Helper()
	if !fault.Is(err, code) || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want %s with %q", err, code, words)
	}
	for _, private := range []string{testKey, "127.0.0.1", "private"} {
		if strings.Contains(strings.ToLower(err.Error()), private) {
			t.Errorf("%v shows %s", err, private)
		}
	}
	return fault.From(err)
}

func TestRequestCarriesPrefixHeadersAndCredentials(t *testing.T) {
	address, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		body, _ := io.ReadAll(r.Body)
		seen := []string{r.Method, r.Host, r.RequestURI, r.Header.Get("X-Api-Key"), r.Header.Get("X-Gate"), user, password, r.Header.Get("Content-Type"), string(body)}
		reply(201, `"`+strings.Join(seen, " ")+`"`)(w, r)
	})
	client := clientFor(t, address+"/my tv/", func(i *config.Instance) {
		i.Headers = map[string]config.Secret{"X-Gate": config.NewSecret("open"), "Host": config.NewSecret("tv.example")}
		i.ProxyUser, i.ProxyPassword = "me", config.NewSecret("a:b")
	})
	var got string
	err := client.Do(Permit(t.Context()), Request{Method: http.MethodPost, Path: "series", Query: url.Values{"term": {"a b+c&d"}}, Body: []int{1}}, &got)
	if want := "POST tv.example /my%20tv/api/v3/series?term=a%20b%2Bc%26d test-api-key open me a:b application/json [1]"; err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFailedReads(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		code    fault.Code
		words   string
		tries   int32
	}{
		"wrong key":    {reply(401, ""), fault.Authentication, "SONARR_API_KEY", 1},
		"forbidden":    {reply(403, "private"), fault.Authentication, "403", 1},
		"refused":      {reply(400, "bad path"), fault.Rejection, "It said: BAD PATH", 1},
		"limited":      {reply(429, ""), fault.RateLimit, "429", 1},
		"missing":      {reply(404, ""), fault.Unexpected, "SONARR_URL", 1},
		"crash":        {reply(500, ""), fault.Unexpected, "500", 1},
		"proxy's page": {reply(502, "<html>private"), fault.Unexpected, "502", 2},
		"redirect":     {reply(307, "", "Location", "/private"), fault.Unexpected, "redirect", 1},
		"dropped":      {drop, fault.Unavailable, "dropped", 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			address, hits := serve(t, c.handler)
			_ = wantFailure(t, clientFor(t, address).Get(t.Context(), "series", nil, new([]int)), c.code, c.words)
			if hits.Load() != c.tries {
				t.Errorf("%d requests, want %d", hits.Load(), c.tries)
			}
		})
	}
}

func TestReadSurvivesAPassingFailure(t *testing.T) {
	var started atomic.Bool
	address, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if started.Swap(true) {
			reply(200, "7")(w, r)
		} else {
			reply(503, "")(w, r)
		}
	})
	var got int
	if err := clientFor(t, address).Get(t.Context(), "series", nil, &got); err != nil || got != 7 {
		t.Errorf("got %d, %v", got, err)
	}
}

func TestTimeoutIsNotRetried(t *testing.T) {
	for _, begun := range []string{"", "[1,"} {
		address, hits := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if begun != "" {
				reply(200, begun)(w, r)
				w.(http.Flusher).Flush()
			}
			<-r.Context().Done()
		})
		client := clientFor(t, address, func(i *config.Instance) { i.Timeout = 50 * time.Millisecond })
		_ = wantFailure(t, client.Get(t.Context(), "series", nil, new([]int)), fault.Timeout, "ARR_UPSTREAM_TIMEOUT_MS")
		if hits.Load() > 1 {
			t.Errorf("%d requests", hits.Load())
		}
	}
}

func TestTimeoutNamesTheLimitThatRanOut(t *testing.T) {
	address, _ := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	impatient := clientFor(t, address, func(i *config.Instance) { i.Timeout = 10 * time.Millisecond })
	_ = wantFailure(t, impatient.Do(t.Context(), Request{Patience: 5 * time.Millisecond}, nil), fault.Timeout, "within 15ms")

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	failure := wantFailure(t, clientFor(t, address).Get(ctx, "series", nil, nil), fault.Timeout, "the time that this call allows")
	if strings.Contains(failure.Remedy, "TIMEOUT") {
		t.Errorf("it names a setting that would not help: %s", failure.Remedy)
	}
}

func TestBothTriesShareTheDeadlineThatWasSet(t *testing.T) {
	address, _ := serve(t, reply(503, ""))
	client := clientFor(t, address, func(i *config.Instance) { i.Timeout = time.Hour })
	var deadlines []time.Time
	client.dialect.Authorize = func(r *http.Request) {
		deadline, _ := r.Context().Deadline()
		deadlines = append(deadlines, deadline)
	}
	const limit = 3 * time.Hour
	earliest := time.Now().Add(limit)
	_ = client.Do(t.Context(), Request{Patience: 2 * time.Hour}, nil)
	if len(deadlines) != 2 || !deadlines[0].Equal(deadlines[1]) || deadlines[0].Before(earliest) || deadlines[0].After(time.Now().Add(limit)) {
		t.Errorf("the deadlines were %v, want %v twice", deadlines, earliest)
	}
}

func TestWritesAndCostlyReadsAreSentOnce(t *testing.T) {
	for _, request := range []Request{{Method: http.MethodPost, Body: 1}, {Method: http.MethodPut, Body: 1}, {Method: http.MethodDelete}, {Costly: true}} {
		for _, fail := range []http.HandlerFunc{drop, reply(503, "")} {
			address, hits := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if !strings.HasSuffix(r.URL.Path, "/warm") {
					fail(w, r)
				}
			})
			client := clientFor(t, address)
			// An idle connection is what tempts net/http to send a request again.
			if err := client.Get(t.Context(), "warm", nil, nil); err != nil {
				t.Fatal(err)
			}
			err := client.Do(Permit(t.Context()), request, nil)
			if err == nil || !fault.From(err).Doubtful() || hits.Load() != 2 {
				t.Errorf("%+v: sent %d times, %v", request, hits.Load()-1, err)
			}
		}
	}
}

func TestWritesNeedAPermit(t *testing.T) {
	for name, c := range map[string]struct {
		ctx                      context.Context
		readOnly, harmless, sent bool
	}{
		"no permit": {ctx: t.Context()},
		"read-only": {ctx: Permit(t.Context()), readOnly: true},
		"permitted": {ctx: Permit(t.Context()), sent: true},
		"harmless":  {ctx: t.Context(), readOnly: true, harmless: true, sent: true},
	} {
		address, hits := serve(t, reply(200, ""))
		client := clientFor(t, address, func(i *config.Instance) { i.ReadOnly = c.readOnly })
		err := client.Do(c.ctx, Request{Method: http.MethodPost, Harmless: c.harmless}, nil)
		if (hits.Load() == 1) != c.sent || (err == nil) != c.sent || fault.Is(err, fault.NotPermitted) == c.sent {
			t.Errorf("%s: %d requests, %v", name, hits.Load(), err)
		}
	}
}

func TestWriteThatNeverLeftIsNotInDoubt(t *testing.T) {
	vacant, err := host.VacantAddress()
	if err != nil {
		t.Fatal(err)
	}
	for words, body := range map[string]any{"refused": 1, "internal fault": make(chan int)} {
		err := clientFor(t, "http://"+vacant).Do(Permit(t.Context()), Request{Method: http.MethodPost, Body: body}, nil)
		if err == nil || !strings.Contains(err.Error(), words) || fault.From(err).Doubtful() {
			t.Errorf("%s: %v", words, err)
		}
	}
}

func TestTLS(t *testing.T) {
	server := httptest.NewUnstartedServer(reply(200, "{}"))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	authority := x509.NewCertPool()
	authority.AddCert(server.Certificate())
	for name, trust := range map[string]func(*config.Instance){
		"private CA":  func(i *config.Instance) { i.RootCAs = authority },
		"skip verify": func(i *config.Instance) { i.SkipVerify = true },
	} {
		for _, costly := range []bool{false, true} {
			if err := clientFor(t, server.URL, trust).Do(t.Context(), Request{Costly: costly}, nil); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	if !wantFailure(t, clientFor(t, server.URL).Do(t.Context(), Request{Costly: true}, nil), fault.Unavailable, "ca_file").Unsent {
		t.Error("a request to an untrusted server counts as sent")
	}
	plain, _ := serve(t, reply(200, "{}"))
	err := clientFor(t, strings.Replace(plain, "http", "https", 1)).Do(t.Context(), Request{Costly: true}, nil)
	_ = wantFailure(t, err, fault.Unavailable, "plain HTTP")
}
