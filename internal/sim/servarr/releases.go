package servarr

import (
	"crypto/sha1"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"bosun/internal/sim/host"
)

const releaseLifetime = 30 * time.Minute

type cachedRelease struct {
	release any
	expires time.Time
}

func releaseKey(indexerID int, guid string) string { return fmt.Sprint(indexerID, "_", guid) }

// CacheRelease keeps a search result so that it can be grabbed.
func (a *App) CacheRelease(indexerID int, guid string, release any) {
	a.releases[releaseKey(indexerID, guid)] = cachedRelease{release, a.Now().Add(releaseLifetime)}
}

// CachedRelease validates a grab and returns what CacheRelease kept. A grab does not use it up.
func (a *App) CachedRelease(indexerID int, guid string) any {
	var v Validation
	if indexerID <= 0 {
		v.Fail("IndexerId", "GreaterThanValidator", indexerID, "'Indexer Id' must be greater than '0'.")
	}
	if guid == "" {
		v.Fail("Guid", "NotEmptyValidator", guid, "'Guid' must not be empty.")
	}
	v.Enforce()
	cached, ok := a.releases[releaseKey(indexerID, guid)]
	if !ok || a.Now().After(cached.expires) {
		panic(Exception(http.StatusNotFound, "Couldn't find requested release in cache, try searching again"))
	}
	return cached.release
}

// ExpireReleases forgets every search result, as half an hour or a restart would.
func (a *App) ExpireReleases() { a.Locked(func() { clear(a.releases) }) }

// Digest is a stable 40-digit stand-in for a random value.
func Digest(text string) string { return fmt.Sprintf("%X", sha1.Sum([]byte(text))) }

// Listing is the part of a search result that comes from the indexer.
type Listing struct {
	GUID        string    `json:"guid"`
	Title       string    `json:"title"`
	Size        int64     `json:"size"`
	IndexerID   int       `json:"indexerId"`
	Indexer     string    `json:"indexer"`
	Protocol    string    `json:"protocol"`
	PublishDate time.Time `json:"publishDate"`
	Age         int       `json:"age"`
	AgeHours    float64   `json:"ageHours"`
	AgeMinutes  float64   `json:"ageMinutes"`
	DownloadURL string    `json:"downloadUrl"`
	InfoURL     string    `json:"infoUrl"`
	CommentURL  string    `json:"commentUrl"`
	MagnetURL   string    `json:"magnetUrl,omitempty"`
	InfoHash    string    `json:"infoHash,omitempty"`
	Seeders     *int      `json:"seeders,omitempty"`
	Leechers    *int      `json:"leechers,omitempty"`
}

// Indexer is a source of listings.
type Indexer struct {
	ID             int
	Name, Protocol string
}

// List makes the indexer's listing of a release. Usenet listings have no peers.
func (ix Indexer) List(title string, size int64, now time.Time, age time.Duration, seeders int) Listing {
	digest := Digest(ix.Name + title)
	page := fmt.Sprintf("https://indexer%d.example/details/%s-%s", ix.ID, host.SecretGUID, digest[:10])
	l := Listing{
		GUID: page, Title: title, Size: size, IndexerID: ix.ID, Indexer: ix.Name, Protocol: ix.Protocol,
		PublishDate: now.Add(-age), Age: int(age.Hours() / 24), AgeHours: age.Hours(), AgeMinutes: age.Minutes(),
		DownloadURL: fmt.Sprintf("http://%s:9696/%d/download?apikey=%s&link=%s&file=%s", host.SecretHost, ix.ID, host.ProwlarrKey, digest, url.QueryEscape(title)),
		InfoURL:     page + "?key=" + host.SecretIndexerKey, CommentURL: page + "#comments",
	}
	if ix.Protocol == "torrent" {
		l.InfoHash = host.SecretTorrentID + digest[:32]
		l.MagnetURL = "magnet:?xt=urn:btih:" + l.InfoHash + "&tr=" + url.QueryEscape("https://tracker.example/"+host.SecretPasskey+"/announce")
		l.Seeders, l.Leechers = &seeders, new(seeders/4)
	}
	return l
}
