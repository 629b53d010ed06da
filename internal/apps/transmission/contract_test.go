package transmission_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"bosun/internal/media"
	"bosun/internal/sim/host"
	"bosun/internal/sim/transmission"
	"bosun/internal/stack"
	"bosun/internal/testkit/contract"
	"bosun/internal/testkit/downloadtest"
)

func TestSimulator(t *testing.T) {
	for _, version := range []string{"3.00", "4.1.3"} {
		t.Run(version, func(t *testing.T) {
			app := transmission.New(host.Config{URLBase: "behind"})
			downloadtest.Run(t, downloadtest.Simulated(t, app.Client, app.Env, version))
		})
	}
}

func TestDaemon(t *testing.T) {
	d := downloadtest.NewDaemon(t, "transmission-daemon")
	port := d.Port()
	d.Write("settings.json", fmt.Sprintf(`{"rpc-bind-address":"127.0.0.1","bind-address-ipv4":"127.0.0.1","bind-address-ipv6":"::1",
"rpc-port":%s,"peer-port":%s,"download-dir":%q,"rpc-authentication-required":true,"rpc-username":%q,"rpc-password":%q,
"dht-enabled":false,"pex-enabled":false,"lpd-enabled":false,"utp-enabled":false,"port-forwarding-enabled":false}`,
		port, d.Port(), d.Downloads, downloadtest.Username, downloadtest.Password))
	d.Start(port, "transmission-daemon", "-f", "-g", d.Home)
	rpc := fmt.Sprintf("http://%s:%s@127.0.0.1:%s/transmission/rpc", downloadtest.Username, downloadtest.Password, port)
	const session = "X-Transmission-Session-Id"
	_, header := d.Post(rpc, "application/json", "{}")
	for _, file := range d.Torrents() {
		d.Post(rpc, "application/json", fmt.Sprintf(`{"method":"torrent-add","arguments":{"metainfo":%q}}`, base64.StdEncoding.EncodeToString(file)), session, header.Get(session))
	}
	downloadtest.Run(t, d.Subject("TRANSMISSION_URL=http://127.0.0.1:"+port, "TRANSMISSION_USERNAME="+downloadtest.Username, "TRANSMISSION_PASSWORD="+downloadtest.Password))
}

func TestRecordedSession(t *testing.T) {
	recorded, err := os.ReadFile(contract.Shared(t, "upstream", "transmission", "recorded", "session-get.json"))
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "session-get") {
			_, _ = w.Write(recorded)
			return
		}
		_, _ = io.WriteString(w, `{"result":"success","arguments":{}}`)
	}))
	defer server.Close()
	client := downloadtest.Connect(t, "TRANSMISSION_URL="+server.URL)
	if version, err := client.(stack.Adapter).Check(t.Context(), 0); version != "4.1.3" {
		t.Errorf("version %q, %v", version, err)
	}
	// Its limits of 100 and 50 kB/s are all switched off.
	want := media.ClientStatus{Connection: media.ConnectionUnknown, SavePath: "/storage/downloads/complete"}
	if status, err := client.ClientStatus(t.Context()); status != want {
		t.Errorf("%+v, %v", status, err)
	}
}
