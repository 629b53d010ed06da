package capture

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/config"
)

func testInstance() config.Instance {
	return config.Instance{
		URL: &url.URL{Scheme: "http", Host: "nas.attic:8989"}, APIKey: config.NewSecret(testKey),
		Headers: map[string]config.Secret{"Authorization": config.NewSecret("Bearer open-sesame")},
	}
}

var digests = regexp.MustCompile(`-[0-9a-f]{10}|(192\.0\.2\.|2001:db8::)[0-9a-f]+`)

func TestSanitize(t *testing.T) {
	for _, c := range []struct{ in, want string }{
		{`{"z":1.50,"a":9007199254740993,"m":1e3,"e":[],"o":{},"n":null,"t":true}`, ""},
		{`{"title":"Face/Off","subtitles":"eng/fre/ger","runTime":"1:31:20","added":"2021-09-24T16:04:10Z","path":"","version":"6.3.0.105"}`, ""},
		{`{"sceneName":"Elio.2025.1080p.WEB.DD5.1.h264-GROUP","sortKey":"date","authentication":"forms"}`, ""},
		{`{"profileName":"HD","numberOfFailedRssQueries":1,"fields":[{"name":"preferOriginalMp3Files"}]}`, ""},
		{`{"apiKey":"a","id":1,"data":{"Password":{"x":1},"userAgent":"b"},"instanceName":"c","exception":"d"}`, `{"id":1,"data":{}}`},
		{`{"path":"/tv/Mr. Robot/john.doe/a b.mkv","relativePath":"Season 1/a.en.srt"}`, `{"path":"/path/path/path/path.mkv","relativePath":"path/path.srt"}`},
		{`{"path":"D:\\TV\\","label":"\\\\nas\\tv","folder":"Up (2009)"}`, `{"path":"D:\\path\\","label":"\\\\path\\path","folder":"path"}`},
		{`{"url":"/MediaCover/1/poster.jpg?lastWrite=1"}`, `{"url":"/path/path/path.jpg"}`},
		{`{"downloadUrl":"https://u:p@idx.org/get/a.nzb?apikey=s"}`, `{"downloadUrl":"https://host.example/path/path.nzb?q=id"}`},
		{`{"guid":"magnet:?xt=urn:btih:ab&tr=udp://t.org/s","downloadId":"SABnzbd_nzo_x1"}`, `{"guid":"magnet:?xt=urn:btih:id","downloadId":"id"}`},
		{`{"title":"0123456789abcdef0123456789abcdef.mkv"}`, `{"title":"id.mkv"}`},
		{`{"hosts":[{"host":"10.0.0.2"},{"host":"seedbox"},{"host":"fd00::1"}]}`, `{"hosts":[{"host":"192.0.2."},{"host":"host.example"},{"host":"2001:db8::"}]}`},
		{`{"/home/me/token":1,"http://idx.org/a":2,"10.0.0.2":3}`, `{"/path/path/path":1,"http://host.example/path":2,"192.0.2.":3}`},
		{`{"message":"Puts files in /dl/My Stuff but see http://a.org/b. Refused (qbit:8080) by nas.attic for me@a.org, in Show/a.mkv."}`,
			`{"message":"Puts files in /path/path but see http://host.example/path. Refused (host.example:8080) by host.example for user@mail.example, in path/path.mkv."}`},
		{`{"fields":[{"value":"s","name":"password","type":"textbox"},{"value":""},{"value":"********"},{"name":"a"},{"value":5},{"value":[]}]}`,
			`{"fields":[{"value":"text","name":"password","type":"textbox"},{"value":""},{"value":"********"},{"name":"a"},{"value":5},{"value":[]}]}`},
		{`{"fields":[{"value":[{"key":"X-A","value":"s"},"t",true]},{"value":"https://a.org/hook/s"}]}`,
			`{"fields":[{"value":[{"key":"text","value":"text"},"text",true]},{"value":"https://host.example/path/path"}]}`},
	} {
		fixture, err := sanitize([]byte(c.in), newStandIns(testInstance()))
		if err == nil {
			err = screen(fixture, testInstance())
		}
		compact := jsontext.Value(fixture)
		_ = compact.Compact()
		if c.want == "" {
			c.want = c.in
		}
		if got := digests.ReplaceAllString(string(compact), "$1"); err != nil || got != c.want {
			t.Errorf("%s\n got %s, %v\nwant %s", c.in, got, err, c.want)
		}
	}
}

func TestStandInsAgreeAcrossRuns(t *testing.T) {
	first, second := newStandIns(testInstance()), newStandIns(testInstance())
	root, file := first.path("/data/tv/"), second.path("/data/tv/Show/Season 1/a.mkv")
	if !strings.HasPrefix(file, root) || !strings.HasSuffix(file, first.path("Season 1/a.mkv")) || strings.HasPrefix(file, first.path("/data/tv2")) {
		t.Errorf("root %s, file %s", root, file)
	}
	if first.id("ABC") != second.id("abc") {
		t.Error("one download has two stand-ins")
	}
	second.key = config.NewSecret("another key")
	if second.path("/data/tv/") == root {
		t.Error("a stand-in can be guessed without the key")
	}
}

func TestScreenRefusesByItself(t *testing.T) {
	for _, body := range []string{
		`["http://indexer.org/api"]`,
		`["http://host-0123456789.example.org/"]`,
		`["https%3A%2F%2Findexer.org"]`,
		`["magnet:?xt=urn:btih:abc"]`,
		`["sent apikey=abc"]`,
		`["Bearer abc123defghi"]`,
		`["eyJhbGciOiJIUzI1NiJ9.e30.x"]`,
		`["0123456789abcdef0123"]`,
		`["Zq8Lm2Xv9Rt4Wn7Ky3Pb6Hd5"]`,
		`["me@mail.org"]`,
		`["at 192.168.1.4"]`,
		`["in /home/me/tv"]`,
		`["C:\\Users\\me"]`,
		`["NAS.attic"]`,
		`["said OPEN-SESAME"]`,
		`{"http://indexer.org":1}`,
		`{"passwordHint":"abc"}`,
		`{"pin":1234}`,
		`[{"fields":[{"name":"a","value":["abc"]}]}]`,
	} {
		if err := screen([]byte(body), testInstance()); err == nil || strings.Contains(err.Error(), "indexer.org") {
			t.Errorf("%s: %v", body, err)
		}
	}
}
