package deluge_test

import (
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"bosun/internal/lists"
	"bosun/internal/media"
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
	env := []string{"DELUGE_URL=" + address, "DELUGE_PASSWORD=deluge"}
	downloadtest.Run(t, d.Subject(env...))

	// Of two files of one piece each, the unwanted one is there and the wanted one is not.
	const size = 16 << 10
	content := strings.Repeat("x", size)
	d.Write("downloads/Pack/unwanted", content)
	file := fmt.Sprintf("d4:infod5:filesld6:lengthi%de4:pathl8:unwantedeed6:lengthi%[1]de4:pathl6:wantedeee4:name4:Pack12:piece lengthi%[1]de6:pieces40:%s%[2]see",
		size, sha1.Sum([]byte(content)))
	call("core.add_torrent_file", fmt.Sprintf(`"pack.torrent",%q,{"file_priorities":[0,4]}`, base64.StdEncoding.EncodeToString([]byte(file))))

	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		held, _ := d.Post(address+"/json", "application/json", `{"id":1,"method":"core.get_torrents_status","params":[{"name":"Pack"},["total_done"]]}`)
		if strings.Contains(held, fmt.Sprint(`"total_done": `, size)) {
			break
		}
		if time.Now().After(deadline) {
			t.Fatalf("the unwanted file was never checked: %s", held)
		}
	}

	all, err := downloadtest.Connect(t, env...).Transfers(t.Context())
	pack, _ := lists.Find(all, func(transfer media.Transfer) bool { return transfer.Name == "Pack" })
	if err != nil || pack.Size != size || pack.Remaining != size {
		t.Errorf("%d of %d bytes are left (%v), want all %d", pack.Remaining, pack.Size, err, size)
	}
}
