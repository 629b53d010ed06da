package lidarr

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"bosun/internal/apps/servarr"
	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type object = map[string]any

type statisticsJSON struct {
	Albums int   `json:"albumCount"`
	Wanted int   `json:"trackCount"`
	Total  int   `json:"totalTrackCount"`
	Files  int   `json:"trackFileCount"`
	Size   int64 `json:"sizeOnDisk"`
}

type artistJSON struct {
	ID         int            `json:"id"`
	Name       string         `json:"artistName"`
	About      string         `json:"disambiguation"`
	MBID       string         `json:"foreignArtistId"`
	Monitored  bool           `json:"monitored"`
	Path       string         `json:"path"`
	Quality    int            `json:"qualityProfileId"`
	Metadata   int            `json:"metadataProfileId"`
	Statistics statisticsJSON `json:"statistics"`
}

func (row *artistJSON) artist() media.Artist {
	s := row.Statistics
	return media.Artist{
		ID: row.ID, Name: redact.Name(row.Name), About: redact.Name(row.About), MBID: redact.Name(row.MBID), Monitored: row.Monitored && row.ID > 0,
		Albums: s.Albums, Tracks: media.Tracks{Wanted: s.Wanted, Files: s.Files, Size: s.Size},
		Home: media.ArtistHome{Path: row.Path, QualityProfile: row.Quality, MetadataProfile: row.Metadata},
	}
}

type albumJSON struct {
	ID         int            `json:"id"`
	Title      string         `json:"title"`
	Type       string         `json:"albumType"`
	Released   media.Time     `json:"releaseDate"`
	MBID       string         `json:"foreignAlbumId"`
	Monitored  bool           `json:"monitored"`
	Artist     artistJSON     `json:"artist"`
	Statistics statisticsJSON `json:"statistics"`
}

func (row *albumJSON) album() media.Album {
	s, artist := row.Statistics, row.Artist.artist()
	album := media.Album{
		ID: row.ID, Title: redact.Name(row.Title), ArtistName: artist.Name, Artist: artist, Type: redact.Label(row.Type),
		MBID: redact.Name(row.MBID), Monitored: row.Monitored && row.ID > 0, Tracks: media.Tracks{Wanted: s.Total, Files: s.Files, Size: s.Size},
	}
	if row.Released != 0 {
		album.Released = row.Released.Day()
	}
	return album
}

// Artists lists the library.
func (c *Client) Artists(ctx context.Context) ([]media.Artist, error) {
	return upstream.List(ctx, c.api, upstream.Request{Path: "artist"}, (*artistJSON).artist)
}

func (c *Client) Albums(ctx context.Context, artistID int) ([]media.Album, error) {
	return upstream.List(ctx, c.api, upstream.Request{Path: "album", Query: url.Values{"artistId": {strconv.Itoa(artistID)}}}, (*albumJSON).album)
}

// Wanted reads one page of the monitored albums that lack tracks or, with cutoff, are below their profile's cutoff.
func (c *Client) Wanted(ctx context.Context, cutoff bool, number, size int) (media.Page[media.Album], error) {
	path := "wanted/missing"
	if cutoff {
		path = "wanted/cutoff"
	}
	query := url.Values{"includeArtist": {"true"}, "monitored": {"true"}, "sortKey": {"releaseDate"}, "sortDirection": {"descending"}}
	return servarr.ReadPage(ctx, c.family, path, query, number, size, (*albumJSON).album)
}

func lookup(path, term string) upstream.Request {
	if upstream.IsUUID(term) {
		term = "lidarr:" + term
	}
	return upstream.Request{Path: path, Query: url.Values{"term": {term}}}
}

// LookupArtists asks the metadata service, by name or MusicBrainz id.
func (c *Client) LookupArtists(ctx context.Context, term string) ([]media.Artist, error) {
	return upstream.List(ctx, c.api, lookup("artist/lookup", term), (*artistJSON).artist)
}

// LookupAlbums asks the metadata service, by title or MusicBrainz id.
func (c *Client) LookupAlbums(ctx context.Context, term string) ([]media.Album, error) {
	return upstream.List(ctx, c.api, lookup("album/lookup", term), (*albumJSON).album)
}

func artistBody(artist media.Artist) object {
	body := object{
		"foreignArtistId": artist.MBID, "artistName": artist.Name, "monitored": true, "tags": artist.Home.Tags,
		"qualityProfileId": artist.Home.QualityProfile, "metadataProfileId": artist.Home.MetadataProfile,
	}
	if artist.ID > 0 {
		body["id"], body["path"] = artist.ID, artist.Home.Path
	} else {
		body["rootFolderPath"] = artist.Home.Path
	}
	return body
}

// AddArtist adds an artist with its Home. monitor says which of the albums are wanted.
func (c *Client) AddArtist(ctx context.Context, artist media.Artist, monitor string, search bool) error {
	body := artistBody(artist)
	body["addOptions"] = object{"monitor": monitor, "searchForMissingAlbums": search}
	if body["monitorNewItems"] = "all"; monitor != "all" && monitor != "future" && monitor != "missing" {
		body["monitorNewItems"] = "none"
	}
	return c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: "artist", Body: body}, nil)
}

// AddAlbum adds one album and, if need be, its artist, whose other albums are left unmonitored.
func (c *Client) AddAlbum(ctx context.Context, album media.Album, search bool) error {
	artist, isNew := artistBody(album.Artist), album.Artist.ID == 0
	if isNew {
		// Not monitor "none", which would unmonitor the artist and this album too.
		// A new artist's own search is the one that runs: Lidarr skips the album's.
		artist["addOptions"] = object{"monitor": "unknown", "albumsToMonitor": []string{album.MBID}, "searchForMissingAlbums": search}
		artist["monitorNewItems"] = "none"
	}
	return c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: "album", Body: object{
		"foreignAlbumId": album.MBID, "title": album.Title, "monitored": true, "anyReleaseOk": true,
		"artist": artist, "addOptions": object{"searchForNewAlbum": search && !isNew},
	}}, nil)
}

// Monitor marks an album as wanted.
func (c *Client) Monitor(ctx context.Context, albumID int) error {
	return c.api.Do(ctx, upstream.Request{Method: http.MethodPut, Path: "album/monitor", Body: object{"albumIds": []int{albumID}, "monitored": true}}, nil)
}
