package standin

import (
	"bytes"
	"crypto/sha1"
	"crypto/tls"
	"encoding/xml"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
)

var (
	film   = Title{ID: 11, Name: "Paper Harbour", Year: 2018}
	series = Title{ID: 12, Name: "Fog Signal", Year: 2020, Seasons: []int{2}}
)

func start(t *testing.T) *Server {
	s := Start()
	t.Cleanup(s.Close)
	return s
}

// get asks as an app does that has the server as its proxy and checks no certificate.
func get(t *testing.T, s *Server, address string) (int, []byte) {
	t.Helper()
	proxy, _ := url.Parse(s.URL)
	client := http.Client{Transport: &http.Transport{
		Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true,
	}}

	response, err := client.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, body
}

func TestMetadataAnswersThroughTheProxy(t *testing.T) {
	s := start(t)
	s.Offer(film)
	s.Offer(series)

	for address, name := range map[string]string{
		"https://api.radarr.video/v1/movie/11":                  film.Name,
		"https://api.radarr.video/v1/search?q=paper":            film.Name,
		"https://skyhook.sonarr.tv/v1/tvdb/shows/en/12":         series.Name,
		"https://skyhook.sonarr.tv/v1/tvdb/search/en/?term=fog": series.Name,
	} {
		s.MetadataDown.Store(false)
		if status, body := get(t, s, address); status != http.StatusOK || !bytes.Contains(body, []byte(name)) {
			t.Errorf("%s: %d %s", address, status, body)
		}

		s.MetadataDown.Store(true)
		if status, _ := get(t, s, address); status != http.StatusServiceUnavailable {
			t.Errorf("%s in an outage: %d", address, status)
		}
	}

	if status, _ := get(t, s, "https://elsewhere.example/v1/movie/11"); status != http.StatusNotFound {
		t.Errorf("another host: %d, want the stand-in's own 404", status)
	}
}

func TestIndexerListsWhatWasAskedFor(t *testing.T) {
	s := start(t)
	movie := Release{Title: film, Height: 720, Group: "A"}
	pack := Release{Title: series, Season: 1, Height: 720, Group: "A"}
	episode := Release{Title: series, Season: 1, Episode: 2, Height: 720, Group: "A"}
	for _, release := range []Release{movie, pack, episode} {
		s.Publish(release)
	}

	for query, want := range map[string][]string{
		"t=movie&tmdbid=11":                  {movie.Name()},
		"t=search&q=paper+harbour":           {movie.Name()},
		"t=tvsearch&tvdbid=12&season=1":      {pack.Name(), episode.Name()},
		"t=tvsearch&tvdbid=12&season=1&ep=2": {episode.Name()},
		"t=tvsearch&tvdbid=12&season=2":      nil,
	} {
		_, body := get(t, s, s.URL+"/api?apikey="+s.IndexerKey+"&"+query)
		var feed struct {
			Titles []string `xml:"channel>item>title"`
		}
		if err := xml.Unmarshal(body, &feed); err != nil || !slices.Equal(feed.Titles, want) {
			t.Errorf("%s: got %q, %v, want %q", query, feed.Titles, err, want)
		}
	}
}

func TestWebSeedHasTheTorrentsData(t *testing.T) {
	s := start(t)
	release := Release{Title: film, Height: 1080, Group: "A"}
	s.Publish(release)
	s.Publish(Release{Title: film, Height: 1080, Group: "B", Flaw: Dead})

	_, metainfo := get(t, s, s.URL+"/torrent/"+s.torrents[0].hash)
	_, data := get(t, s, s.URL+"/seed/"+s.torrents[0].hash+"/"+release.Name()+"/"+release.Name()+".mkv")

	if int64(len(data)) != release.Size() || !strings.HasPrefix(string(data), idHeader) {
		t.Fatalf("the file has %d bytes, want %d of Matroska", len(data), release.Size())
	}
	for piece := range slices.Chunk(data, pieceLength) {
		if sum := sha1.Sum(piece); !bytes.Contains(metainfo, sum[:]) {
			t.Error("a piece is not in the torrent")
		}
	}

	_, dead := get(t, s, s.URL+"/torrent/"+s.torrents[1].hash)
	if !bytes.Contains(metainfo, []byte("url-list")) || bytes.Contains(dead, []byte("url-list")) {
		t.Error("the sound torrent alone should name the web seed")
	}
}
