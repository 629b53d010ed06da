package redact

import (
	"log/slog"
	"net/url"
	"strings"
	"testing"

	"bosun/internal/config"
)

func testRedactor() *Redactor {
	return New([]config.Instance{
		{
			URL: &url.URL{Scheme: "http", Host: "NAS.lan:8989", Path: "/sonarr"}, APIKey: config.NewSecret("first-api-key"),
			ProxyUser: "me", ProxyPassword: config.NewSecret(`p@ss "word"/1`),
			Headers: map[string]config.Secret{"X-Auth": config.NewSecret("Token open-sesame"), "Cookie": config.NewSecret("a=1; sso=cookie-value")},
		},
		{URL: &url.URL{Scheme: "http", Host: "radarr:7878"}, APIKey: config.NewSecret("media")},
		{URL: &url.URL{Scheme: "https", Host: "10.0.0.1"}},
	})
}

func TestLineRemovesWhatIsPrivate(t *testing.T) {
	r := testRedactor()
	for _, private := range []string{
		"first-api-key", "FIRST-API-KEY", "first-\u200bapi-key", "open-sesame", "cookie-value", "media",
		`p@ss "word"/1`, "p%40ss+%22word%22%2F1", "bWU6cEBzcyAid29yZCIvMQ==",
		"http://NAS.lan:8989/sonarr", "http://nas.lan:8989", "nas.lan", "radarr:7878", "10.0.0.1", "https%3A%2F%2F10.0.0.1",
		"https://idx.org/get?id=1", "https://me:pw@idx.org", "udp://t.org/abc/announce", "https://idx.org/" + hash, "magnet:?xt=urn:btih:abc",
	} {
		if got := r.Line("saw " + private + " there"); got != "saw [redacted] there" && got != "saw [redacted url] there" {
			t.Errorf("%s became %q", private, got)
		}
	}
}

func TestLineLeavesLibraryTextAlone(t *testing.T) {
	r := testRedactor()
	for _, text := range []string{
		"", "radarr", "media", "sonarr and radarr are fine", "Face/Off", "E=mc2", "Is It Cake?", "Mission: Impossible", "110.0.0.12", "100%25 Wolf",
		"/media/TV Shows/Mr. Robot (2015) {tvdb-289590}/Season 01", `D:\media\Up (2009)`, `\\box\media\a b.mkv`,
		"/films/" + hash + ".mkv", "https://wiki.servarr.com/sonarr/system#health", "Людина, що біжить",
	} {
		if got := r.Line(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestLineDoesNotAllocateForPlainText(t *testing.T) {
	r := testRedactor()
	if n := testing.AllocsPerRun(10, func() { r.Line("/tv/Mission: Impossible (1966)/Season 01") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestLinesKeepsLayout(t *testing.T) {
	if got := testRedactor().Lines("a\n  b first-api-key\n"); got != "a\n  b [redacted]\n" {
		t.Errorf("got %q", got)
	}
}

func TestZeroRedactorHidesCredentials(t *testing.T) {
	if got := new(Redactor).Line("http://a/b?c=d token=abc"); got != "[redacted url] token=[redacted]" {
		t.Errorf("got %q", got)
	}
}

func TestWriterSeesThroughALoggersQuoting(t *testing.T) {
	var log strings.Builder
	slog.New(slog.NewTextHandler(Writer{To: &log, Current: testRedactor}, nil)).Info("failed", "cause", `p@ss "word"/1`)
	if !strings.HasSuffix(log.String(), `cause="[redacted]"`+"\n") {
		t.Errorf("logged %q", log.String())
	}
}

func BenchmarkLine(b *testing.B) {
	r := testRedactor()
	for b.Loop() {
		r.Line("The Ministry of Ungentlemanly Warfare")
	}
}

func TestOnlyAWholeLinkToATitleIsSpared(t *testing.T) {
	const key = "0123456789abcdef0123456789abcdef"
	address := &url.URL{Scheme: "https", Host: "watch.example"}
	app := config.App{TitlePage: "{public_url}/web/#!/details?key={item}&serverId={server}"}
	instance := config.Instance{App: app, URL: address, PublicURL: address, APIKey: config.NewSecret(key)}
	link := instance.TitlePage().Link(hash, "42")

	r := New([]config.Instance{instance})
	if got := r.Line(link); got != "https://watch.example/web/#!/details?key=42&serverId="+hash {
		t.Errorf("the link became %q", got)
	}
	for _, text := range []string{
		address.String(), "see " + link, link + "&api_key=x", link + " " + link, instance.TitlePage().Link(hash, key),
		"https://watch.example/web/#!/details?key=open-sesame&serverId=1",
	} {
		if got := r.Line(text); strings.Contains(got, "watch.example") || strings.Contains(got, key) {
			t.Errorf("%q became %q", text, got)
		}
	}

	instance.PublicURL = nil
	if got := New([]config.Instance{instance}).Line(link); strings.Contains(got, "watch.example") {
		t.Errorf("without public_url the link became %q", got)
	}
}
