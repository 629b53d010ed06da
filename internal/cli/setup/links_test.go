package setup

import (
	"net/url"
	"testing"

	"bosun/internal/config"
)

func TestALinksAddressAndName(t *testing.T) {
	for _, c := range []struct{ source, label, address, want string }{
		{"nas:9696", "Radarr", "http://localhost:7878/films/", "radarr http://nas:7878/films"},
		{"[fd00::5]:9696", "4K Radarr", "http://127.0.0.1:7878", "radarr-4k http://[fd00::5]:7878"},
		{"127.0.0.1:9696", "Films", "http://localhost:7878", "radarr http://localhost:7878"},
		{"nas:9696", "Radarr (\x1b[2J)", "https://owner:hunter@films/?apikey=hunter", "radarr-2j https://films"},
		{"nas:9696", "", joinAddress(true, "fd00::7", 7878, "films"), "radarr https://[fd00::7]:7878/films"},
		{"nas:9696", "", joinAddress(false, "", 7878, ""), ""},
		{"nas:9696", "", "http://films/\x1b[2J", ""},
	} {
		r, got := &linkReader{source: config.Instance{URL: &url.URL{Host: c.source}}}, ""
		if r.add("radarr", c.label, c.address, "", ""); len(r.links) > 0 {
			got = r.links[0].Name + " " + r.links[0].Address
		}
		if got != c.want {
			t.Errorf("%q gave %q, want %q", c.address, got, c.want)
		}
	}
}
