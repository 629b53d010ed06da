package standin

import (
	"cmp"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const capabilities = `<caps>
<limits max="100" default="100"/>
<searching>
<search available="yes" supportedParams="q"/>
<tv-search available="yes" supportedParams="q,tvdbid,season,ep"/>
<movie-search available="yes" supportedParams="q,tmdbid"/>
</searching>
<categories>
<category id="2000" name="Movies"><subcat id="2040" name="Movies/HD"/></category>
<category id="5000" name="TV"><subcat id="5040" name="TV/HD"/></category>
</categories>
</caps>`

func (s *Server) serveTorznab(w http.ResponseWriter, r *http.Request) {
	if s.IndexerDown.Load() {
		http.Error(w, "down", http.StatusServiceUnavailable)
		return
	}

	w.Header().Set("Content-Type", "application/xml")
	query := r.URL.Query()
	switch {
	case query.Get("apikey") != s.IndexerKey:
		fmt.Fprint(w, `<error code="100" description="Incorrect user credentials"/>`)
	case query.Get("t") == "caps":
		fmt.Fprint(w, capabilities)
	default:
		fmt.Fprint(w, `<rss version="2.0" xmlns:torznab="http://torznab.com/schemas/2015/feed"><channel>`)
		for _, found := range s.results(query) {
			s.writeItem(w, found)
		}
		fmt.Fprint(w, `</channel></rss>`)
	}
}

func (s *Server) results(query url.Values) []torrent {
	if cmp.Or(query.Get("offset"), "0") != "0" {
		return nil
	}
	if cmp.Or(query.Get("q"), query.Get("tmdbid"), query.Get("tvdbid")) == "" {
		return feed()
	}

	allows := func(parameter string, value int) bool {
		asked, err := strconv.Atoi(query.Get(parameter))
		return err != nil || asked == value
	}
	return s.findTorrents(func(t torrent) bool {
		release := t.release
		return allows("tmdbid", release.Title.ID) && allows("tvdbid", release.Title.ID) &&
			allows("season", release.Season) && allows("ep", release.Episode) && hasWords(release.Name(), query.Get("q"))
	})
}

// feed is the RSS feed. The apps refuse an indexer whose feed is empty, and would grab a title that they know.
func feed() []torrent {
	film := Release{Title: Title{ID: 1, Name: "Unwanted Film", Year: 2001}, Height: 720, Group: "FEED"}
	episode := Release{Title: Title{ID: 2, Name: "Unwanted Series", Seasons: []int{1}}, Season: 1, Episode: 1, Height: 720, Group: "FEED"}
	return []torrent{{release: film, hash: fmt.Sprintf("%040d", 1)}, {release: episode, hash: fmt.Sprintf("%040d", 2)}}
}

func (s *Server) writeItem(w io.Writer, t torrent) {
	release := t.release
	link := s.URL + "/torrent/" + t.hash
	published := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -3)

	fmt.Fprintf(w, `<item><title>%s</title><guid>%s</guid><link>%[2]s</link>`, html.EscapeString(release.Name()), link)
	fmt.Fprintf(w, `<size>%d</size><pubDate>%s</pubDate>`, release.Size(), published.Format(time.RFC1123Z))
	fmt.Fprintf(w, `<enclosure url="%s" length="%d" type="application/x-bittorrent"/>`, link, release.Size())

	attribute := func(name string, value any) { fmt.Fprintf(w, `<torznab:attr name="%s" value="%v"/>`, name, value) }
	attribute("infohash", t.hash)
	attribute("seeders", 25)
	attribute("peers", 30)
	if release.Title.IsSeries() {
		attribute("category", 5040)
		attribute("tvdbid", release.Title.ID)
	} else {
		attribute("category", 2040)
		attribute("tmdbid", release.Title.ID)
	}
	fmt.Fprint(w, `</item>`)
}
