package sabnzbd_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"bosun/internal/sim/host"
	"bosun/internal/sim/sabnzbd"
	"bosun/internal/stack"
	"bosun/internal/testkit/contract"
	"bosun/internal/testkit/downloadtest"
)

func TestSimulator(t *testing.T) {
	for _, version := range []string{"3.7.1", "5.0.4"} {
		t.Run(version, func(t *testing.T) {
			app := sabnzbd.New(host.Config{URLBase: "behind"})
			downloadtest.Run(t, downloadtest.Simulated(t, app.Client, app.Env, version))
		})
	}
}

func TestDaemon(t *testing.T) {
	d := downloadtest.NewDaemon(t, "sabnzbdplus")
	port := d.Port()
	d.Write("sabnzbd.ini", fmt.Sprintf("__version__ = 19\n[misc]\napi_key = %s\ndownload_dir = %s/incomplete\ncomplete_dir = %s\nselftest_host = 127.0.0.1\n"+
		"check_new_rel = 0\nauto_browser = 0\nenable_broadcast = 0\nipv6_servers = 0\n", downloadtest.Password, d.Home, d.Downloads))
	// A higher log level would probe the internet.
	d.Start(port, "sabnzbdplus", "-f", d.Home+"/sabnzbd.ini", "-s", "127.0.0.1:"+port, "-b", "0", "-l", "0")
	address := "http://127.0.0.1:" + port
	for _, name := range downloadtest.Waiting {
		d.Upload(address+"/api?mode=addfile&apikey="+downloadtest.Password, "name", name+".nzb", downloadtest.NZB(name))
	}
	downloadtest.Run(t, d.Subject("SABNZBD_URL="+address, "SABNZBD_API_KEY="+downloadtest.Password))
}

func TestRecordings(t *testing.T) {
	recorded := map[string][]byte{}
	for _, mode := range []string{"queue", "version"} {
		var err error
		if recorded[mode], err = os.ReadFile(contract.Shared(t, "upstream", "sabnzbd", "recorded", mode+".json")); err != nil {
			t.Fatal(err)
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.FormValue("apikey") == "key-of-another-app":
			_, _ = w.Write(recorded["version"])
		case r.FormValue("mode") == "queue":
			_, _ = w.Write(recorded["queue"])
		default:
			_, _ = io.WriteString(w, "{}")
		}
	}))
	defer server.Close()
	client := downloadtest.Connect(t, "SABNZBD_URL="+server.URL, "SABNZBD_API_KEY="+downloadtest.Password)
	if version, err := client.(stack.Adapter).Check(t.Context(), 0); version != "5.0.4" {
		t.Errorf("version %q, %v", version, err)
	}
	if status, err := client.ClientStatus(t.Context()); err != nil || status.Paused || status.Limits.Down != 0 || status.Free == nil || *status.Free>>30 != 4711 {
		t.Errorf("%+v, %v", status, err)
	}
	other := downloadtest.Connect(t, "SABNZBD_URL="+server.URL, "SABNZBD_API_KEY=key-of-another-app")
	if _, err := other.(stack.Adapter).Check(t.Context(), 0); err == nil {
		t.Error("the version alone, which needs no key, passed for a sign-in")
	}
}
