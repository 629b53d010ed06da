package deluge_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"bosun/internal/testkit/downloadtest"

	"bosun/internal/sim/deluge"
	"bosun/internal/sim/host"
)

func TestSimulator(t *testing.T) {
	for _, version := range []string{"2.0.3"} {
		t.Run(version, func(t *testing.T) {
			app := deluge.New(host.Config{URLBase: "behind"})
			downloadtest.Run(t, downloadtest.Simulated(t, app.Client, app.Env, version))
		})
	}
}

func TestDaemon(t *testing.T) {
	d := downloadtest.NewDaemon(t, "deluged", "deluge-web")
	daemon, web, peers := d.Port(), d.Port(), d.Port()
	d.Write("auth", "localclient:"+downloadtest.Password+":10\n")
	d.Write("core.conf", fmt.Sprintf(`{"file":1,"format":1}{"dht":false,"upnp":false,"natpmp":false,"utpex":false,"lsd":false,
"new_release_check":false,"send_info":false,"random_port":false,"listen_interface":"127.0.0.1","outgoing_interface":"127.0.0.1",
"listen_ports":[%s,%[1]s],"daemon_port":%s,"download_location":%q,"enabled_plugins":["Label"],"max_active_downloading":8}`, peers, daemon, d.Downloads))
	d.Write("hostlist.conf", fmt.Sprintf(`{"file":3,"format":1}{"hosts":[["h1","127.0.0.1",%s,"localclient",%q]]}`, daemon, downloadtest.Password))
	d.Start(daemon, "deluged", "-d", "-c", d.Home, "-u", "127.0.0.1")
	d.Start(web, "deluge-web", "-d", "-c", d.Home, "-i", "127.0.0.1", "-p", web)
	address := "http://127.0.0.1:" + web
	call := func(method, params string) {
		if answer, _ := d.Post(address+"/json", "application/json", fmt.Sprintf(`{"id":1,"method":%q,"params":[%s]}`, method, params)); !strings.Contains(answer, `"error": null`) {
			t.Fatal(method, answer)
		}
	}
	call("auth.login", `"deluge"`)
	call("web.connect", `"h1"`)
	for _, file := range d.Torrents() {
		call("core.add_torrent_file", fmt.Sprintf(`"sample.torrent",%q,{}`, base64.StdEncoding.EncodeToString(file)))
	}
	call("web.disconnect", "") // The adapter has to attach the daemon itself.
	downloadtest.Run(t, d.Subject("DELUGE_URL="+address, "DELUGE_PASSWORD=deluge"))
}
