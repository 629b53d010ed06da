package scenario

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"testing"
	"time"
)

// relay stands before an app, so that the app can be down for all who reach it through here.
type relay struct {
	address  string
	handler  http.Handler
	listener net.Listener
	server   *http.Server
}

// startRelays puts a relay before each app, until the test ends.
func startRelays(t *testing.T, apps Apps) map[Service]*relay {
	relays := map[Service]*relay{}
	for service, app := range apps {
		target, err := url.Parse(app.URL)
		if err != nil {
			t.Fatal(err)
		}

		r := &relay{address: "127.0.0.1:0", handler: forwardTo(target)}
		r.setDown(t, false)
		t.Cleanup(func() { r.setDown(t, true) })
		relays[service] = r
	}
	return relays
}

func forwardTo(target *url.URL) http.Handler {
	return &httputil.ReverseProxy{
		Transport: &http.Transport{DisableKeepAlives: true},
		ErrorLog:  log.New(io.Discard, "", 0),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			// qBittorrent refuses a request that names another address than its own.
			r.Out.Header.Del("Referer")
			r.Out.Header.Del("Origin")
		},
	}
}

func (r *relay) url() string { return "http://" + r.address }

// setDown closes the relay's port, or opens it again.
func (r *relay) setDown(t *testing.T, down bool) {
	if r.server != nil {
		_ = r.server.Close()
		_ = r.listener.Close() // The server closes only a listener that Serve has already picked up.
		r.server = nil
	}
	if down {
		return
	}

	listener, err := net.Listen("tcp", r.address)
	if err != nil {
		t.Fatal(err)
	}
	server := &http.Server{Handler: r.handler, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()

	r.address = listener.Addr().String()
	r.listener = listener
	r.server = server
}

// relayedEnv points bosun at the apps through their relays.
func relayedEnv(apps Apps, relays map[Service]*relay) (env []string) {
	for service, app := range apps {
		env = append(env, app.env(relays[service].url())...)
	}
	return env
}
