package qbittorrent_test

import (
	"crypto/pbkdf2"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"testing"

	"bosun/internal/testkit/downloadtest"

	"bosun/internal/sim/host"
	"bosun/internal/sim/qbittorrent"
)

func TestSimulator(t *testing.T) {
	for _, version := range []string{"4.5.2", "5.1.4", "5.2.3"} {
		t.Run(version, func(t *testing.T) {
			app := qbittorrent.New(host.Config{URLBase: "behind"})
			downloadtest.Run(t, downloadtest.Simulated(t, app.Client, app.Env, version))
		})
	}
}

func TestSimulatorWithKey(t *testing.T) {
	app := qbittorrent.New(host.Config{})
	env := func() []string {
		return []string{"QBITTORRENT_URL=" + app.URL, "QBITTORRENT_API_KEY=" + qbittorrent.Key}
	}
	downloadtest.Run(t, downloadtest.Simulated(t, app.Client, env, "5.2.3"))
}

func TestDaemon(t *testing.T) {
	d := downloadtest.NewDaemon(t, "qbittorrent-nox")
	port, salt := d.Port(), []byte("sixteen byte pad")
	hash, err := pbkdf2.Key(sha512.New, downloadtest.Password, salt, 100_000, 64)
	if err != nil {
		t.Fatal(err)
	}
	d.Write("qBittorrent/config/qBittorrent.conf", fmt.Sprintf(`[LegalNotice]
Accepted=true
[BitTorrent]
Session\DHTEnabled=false
Session\PeXEnabled=false
Session\LSDEnabled=false
Session\InterfaceAddress=127.0.0.1
Session\Port=%s
Session\DefaultSavePath=%s
Session\QueueingSystemEnabled=true
Session\MaxActiveDownloads=9
Session\MaxActiveTorrents=9
Session\RefreshInterval=200
[Network]
PortForwardingEnabled=false
[Preferences]
Connection\ResolvePeerCountries=false
WebUI\Address=127.0.0.1
WebUI\Port=%s
WebUI\UseUPnP=false
WebUI\Username=%s
WebUI\Password_PBKDF2="@ByteArray(%s:%s)"
`, d.Port(), d.Downloads, port, downloadtest.Username, base64.StdEncoding.EncodeToString(salt), base64.StdEncoding.EncodeToString(hash)))
	d.Start(port, "qbittorrent-nox", "--profile="+d.Home)
	address := "http://127.0.0.1:" + port
	d.Post(address+"/api/v2/auth/login", "application/x-www-form-urlencoded", "username="+downloadtest.Username+"&password="+downloadtest.Password)
	for _, file := range d.Torrents() {
		d.Upload(address+"/api/v2/torrents/add", "torrents", "sample.torrent", file)
	}
	downloadtest.Run(t, d.Subject("QBITTORRENT_URL="+address, "QBITTORRENT_USERNAME="+downloadtest.Username, "QBITTORRENT_PASSWORD="+downloadtest.Password))
}
