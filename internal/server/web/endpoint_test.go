package web_test

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bosun/internal/config"
	"bosun/internal/server/mcpserver"
	"bosun/internal/server/web"
	"bosun/internal/testkit/bosuntest"
)

func TestTheEndpointIsOffUntilAskedFor(t *testing.T) {
	s := openWith(t, bosuntest.Options{}, false)
	token := s.manage("create", "script", nil)
	s.send(http.MethodGet, "/healthz", nil).want(t, 200, "ok")
	s.post(token, listTools).want(t, 404, "--remote")
	if err := s.Core.Save(config.Change{Path: []string{"remote", "enabled"}, Value: "true"}); err != nil {
		t.Fatal(err)
	}
	s.post(token, listTools).want(t, 200, "arr_library_query")
}

func TestRefusals(t *testing.T) {
	s := open(t, bosuntest.Options{File: "remote: {allowed_hosts: [Media.Example], allowed_origins: ['https://chat.example:443']}"})
	token := s.manage("create", "script", nil)
	bearer := "Authorization: Bearer " + token
	for _, method := range []string{"GET", "HEAD", "PUT", "PATCH", "OPTIONS", "DELETE"} {
		got := s.send(method, "/mcp", nil, bearer)
		got.want(t, 405)
		wantText(t, got.header.Get("Allow"), "POST")
	}
	for header, status := range map[string]int{
		"Host: other.example": 403, "Host: localhost.other.example": 403, "Host: media.example:8443": 200, "Host: localhost": 200, "Host: [::1]:7744": 200,
		"Origin: https://other.example": 403, "Origin: null": 403, "Origin: http://chat.example": 403, "Origin: http://localhost:3000": 403,
		"Origin: https://chat.example": 200, "Origin: " + s.url: 200,
		"Accept: application/json": 200, "Content-Type: application/x-www-form-urlencoded": 200, "Authorization: bearer  " + token: 200,
		"Mcp-Session-Id: unknown": 404, "Mcp-Protocol-Version: 1999-01-01": 400,
	} {
		if got := s.post(token, ping, header); got.status != status {
			t.Errorf("%s gave %d, want %d: %s", header, got.status, status, got.body)
		}
	}
	for _, header := range []string{"X-None: 1", "Authorization: Bearer", "Authorization: " + token, "Authorization: Basic " + token, bearer + "x", bearer[:len(bearer)-1]} {
		got := s.send(http.MethodPost, "/mcp?access_token="+token, strings.NewReader(listTools), header)
		got.want(t, 401, "bosun connections create")
		wantText(t, got.header.Get("WWW-Authenticate"), "Bearer")
	}
	largest := ping + strings.Repeat(" ", mcpserver.MaxBody-len(ping))
	s.post(token, largest).want(t, 200)
	s.post(token, largest+" ").want(t, 413, "1 MiB")
	chunked := io.MultiReader(strings.NewReader(largest + " "))
	s.send(http.MethodPost, "/mcp", chunked, bearer).want(t, 413)
	s.post(token, "["+ping+"]").want(t, 400, "one message")
	s.post(token, "{not json").want(t, 400)
	s.post(token, "").want(t, 400)
}

func TestTooManyRequestsHoldUpNobodyElse(t *testing.T) {
	s := open(t, bosuntest.Options{})
	busy, quiet := s.manage("create", "busy", nil), s.manage("create", "quiet", nil)
	for _, token := range []string{busy, "mistyped"} {
		var got answer
		for n := 0; got.status != 429 && n < 50*mcpserver.RequestBurst; n++ {
			got = s.post(token, "[]")
		}
		got.want(t, 429, "a second")
		wantText(t, got.header.Get("Retry-After"), "1")
		s.post(quiet, ping).want(t, 200)
	}
}

func TestApprovalByForm(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		s := open(t, bosuntest.Options{})
		token := s.manage("create", "laptop", nil)
		for code, person := range map[string]func(string) bool{"approval_unavailable": nil, "approval_declined": bosuntest.No} {
			h := s.connect(token, era, person)
			wantText(t, h.Try("arr_library_change", bosuntest.Deletion(h, "nosferatu")).Text, code)
		}
		s.wantWrites(0)
		h := s.connect(token, era, func(question string) bool { return strings.Contains(question, "Nosferatu") })
		h.Call("arr_library_change", bosuntest.Deletion(h, "nosferatu"))
		s.wantWrites(1)
		logged := s.Call("stack_activity", args{"caller": "laptop", "changesOnly": true})
		wantText(t, strings.Join(logged.Column("entries", "status"), " "), "success denied denied")
	})
}

func TestStatelessModeHoldsNoSession(t *testing.T) {
	s := open(t, bosuntest.Options{Env: []string{"MCP_SESSION_MODE=stateless"}})
	asks, queues := s.manage("create", "asks", nil), s.manage("create", "queues", args{"approvals": "queue"})
	for token, code := range map[string]string{asks: "approval_unavailable", queues: "approval_pending"} {
		h := s.connect(token, bosuntest.OldEra, bosuntest.Yes)
		if wantText(t, h.Try("arr_library_change", bosuntest.Deletion(h, "nosferatu")).Text, code); h.ID() != "" {
			t.Error("a session was opened")
		}
	}
	s.send(http.MethodDelete, "/mcp", nil, "Authorization: Bearer "+asks, "Mcp-Session-Id: any").want(t, 405)
	h := s.connect(asks, bosuntest.NewEra, bosuntest.Yes)
	h.Call("arr_library_change", bosuntest.Deletion(h, "nosferatu"))
	s.wantWrites(1)
}

func TestBehindAProxyUnderAPrefix(t *testing.T) {
	for name, strip := range map[string]string{"that strips it": "/bosun", "that keeps it": ""} {
		t.Run(name, func(t *testing.T) {
			inBothEras(t, func(t *testing.T, era string) {
				s := open(t, bosuntest.Options{File: "remote: {base_path: bosun/, allowed_hosts: media.example}"})
				target, _ := url.Parse(strings.TrimSuffix(s.url, "/bosun"))
				front := httptest.NewServer(http.StripPrefix(strip, &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
					r.SetURL(target)
					r.Out.Host = "media.example"
				}}))
				t.Cleanup(front.Close)
				s.url = front.URL + "/bosun"
				s.send(http.MethodGet, "/healthz", nil).want(t, 200)
				h := s.connect(s.manage("create", "laptop", nil), era, bosuntest.Yes)
				h.Call("arr_library_change", bosuntest.Deletion(h, "nosferatu"))
				s.wantWrites(1)
			})
		})
	}
}

func TestTLS(t *testing.T) {
	// httptest's certificate is for the loopback address, and its client trusts it.
	donor := httptest.NewUnstartedServer(nil)
	donor.EnableHTTP2 = true
	donor.StartTLS()
	defer donor.Close()
	certificate, key := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	options := bosuntest.Options{File: "remote:\n  tls_cert_file: '" + certificate + "'\n  tls_key_file: '" + key + "'"}
	if _, _, err := web.New(web.Options{Core: bosuntest.Start(t, options).Core}).Listen("127.0.0.1:0"); err == nil || !strings.Contains(err.Error(), "tls_cert_file") {
		t.Errorf("missing files gave %v", err)
	}
	keyBytes, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	if err = errors.Join(err,
		os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), 0o600),
		os.WriteFile(key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes}), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	inBothEras(t, func(t *testing.T, era string) {
		s := open(t, options)
		wantText(t, s.url, "https://")
		transport := bosuntest.OverHTTP(s.url+"/mcp", "")
		transport.HTTPClient.Transport = bosuntest.Bearer{Token: s.manage("create", "laptop", nil), Next: donor.Client().Transport}
		h := bosuntest.Connect(t, transport, era, bosuntest.Forms(bosuntest.Yes))
		h.Call("arr_library_change", bosuntest.Deletion(h, "nosferatu"))
		s.wantWrites(1)
	})
}
