package cli_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"bosun/internal/sim/host"
)

func TestHealthzFollowsTheServer(t *testing.T) {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	m := bareMachine(t)
	m.writeSettings("not: [settings")
	for _, server := range []*httptest.Server{httptest.NewServer(routes), httptest.NewTLSServer(routes)} {
		t.Cleanup(server.Close)
		m.run("healthz", "--listen", server.Listener.Addr().String()).want(0, "ok")
	}

	other := httptest.NewServer(http.RedirectHandler("/login", http.StatusFound))
	defer other.Close()
	m.run("healthz", "--listen", other.Listener.Addr().String()).want(1, "status 302")
	vacant, err := host.VacantAddress()
	if err != nil {
		t.Fatal(err)
	}
	m.run("healthz", "--listen", vacant).want(1, "does not answer", "--listen")
}
