package servarr

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/download"
	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// The apps' own provider tests are never run. They are not harmless: one creates categories in the
// download client, a wrong password counts towards a ban, and a failure makes the app back off.

const (
	// syncedSuffix ends the name of every indexer that Prowlarr adds to an *arr.
	syncedSuffix = " (Prowlarr)"
	// importedEvent is downloadFolderImported in both Sonarr and Radarr.
	importedEvent = "3"
	importsRead   = 50
)

type linkJSON struct {
	ID             int             `json:"id"`
	Priority       int             `json:"priority"`
	Name           string          `json:"name"`
	Implementation string          `json:"implementation"`
	Protocol       string          `json:"protocol"`
	SyncLevel      string          `json:"syncLevel"`
	Enable         bool            `json:"enable"`
	RSS            bool            `json:"enableRss"`
	Search         bool            `json:"enableAutomaticSearch"`
	Interactive    bool            `json:"enableInteractiveSearch"`
	Tags           []int           `json:"tags"`
	Fields         []providerField `json:"fields"`
}

func field[T any](row *linkJSON, name string) (value T) {
	if at := slices.IndexFunc(row.Fields, func(f providerField) bool { return f.Name == name }); at >= 0 {
		value, _ = row.Fields[at].Value.(T)
	}
	return value
}

func (row *linkJSON) baseURL() *url.URL {
	address, _ := url.Parse(field[string](row, "baseUrl"))
	return cmp.Or(address, &url.URL{})
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// ClientLinks lists the download clients that the app has enabled.
func (c *Client) ClientLinks(ctx context.Context) (links []media.ClientLink, err error) {
	err = upstream.Stream(ctx, c.api, get("downloadclient", nil), func(row *linkJSON) {
		if row.Enable {
			host := strings.ToLower(field[string](row, "host"))
			links = append(links, media.ClientLink{
				Name: redact.Label(row.Name), App: strings.ToLower(row.Implementation), Protocol: media.Protocol(protocol(row.Protocol)),
				Host: host, Loopback: isLoopback(host), Port: int(field[float64](row, "port")), URLBase: field[string](row, "urlBase"),
				Category:      redact.Label(cmp.Or(field[string](row, "tvCategory"), field[string](row, "movieCategory"))),
				Priority:      row.Priority,
				WarnsOfStalls: strings.EqualFold(row.Implementation, "qBittorrent"),
			})
		}
	})
	return links, err
}

// IndexerLinks lists the indexers of Sonarr or Radarr.
func (c *Client) IndexerLinks(ctx context.Context) ([]media.IndexerLink, error) {
	return list(ctx, c, get("indexer", nil), func(row *linkJSON) media.IndexerLink {
		link := media.IndexerLink{
			ID: row.ID, Name: redact.Label(row.Name), Protocol: media.Protocol(protocol(row.Protocol)),
			Enabled: row.RSS || row.Search || row.Interactive, Synced: strings.HasSuffix(row.Name, syncedSuffix),
			RSS: row.RSS, Automatic: row.Search, Interactive: row.Interactive, TagIDs: row.Tags,
		}
		link.SkipsAnime = slices.ContainsFunc(row.Fields, func(f providerField) bool {
			categories, isList := f.Value.([]any)
			return f.Name == "animeCategories" && isList && len(categories) == 0
		})

		// An indexer behind Prowlarr has Prowlarr's address, followed by its id there.
		link.ProwlarrID, _ = strconv.Atoi(path.Base(row.baseURL().Path))
		return link
	})
}

// AppLinks lists the apps that Prowlarr knows.
func (c *Client) AppLinks(ctx context.Context) ([]media.AppLink, error) {
	return list(ctx, c, get("applications", nil), func(row *linkJSON) media.AppLink {
		host := strings.ToLower(row.baseURL().Hostname())

		return media.AppLink{
			Name: redact.Label(row.Name), App: strings.ToLower(row.Implementation),
			Syncs: row.SyncLevel != "disabled", Host: host, Loopback: isLoopback(host),
		}
	})
}

// LastTorrentImport returns the private path that the app last imported a torrent from, or "" if no recent import was one.
func (c *Client) LastTorrentImport(ctx context.Context) (string, error) {
	query := newestFirst(url.Values{"eventType": {importedEvent}})
	imports, err := ReadPage(ctx, c, "history", query, 1, importsRead, func(row *historyJSON) string {
		// An import does not record its protocol, but only a torrent's id is a 40-digit hash.
		if !download.IsHash(row.DownloadID) {
			return ""
		}
		return row.Data.value.text("droppedPath")
	})
	return cmp.Or(imports.Records...), err
}

// PathMappings lists the app's remote path mappings.
func (c *Client) PathMappings(ctx context.Context) ([]media.PathMapping, error) {
	type mappingJSON struct {
		Remote string `json:"remotePath"`
		Local  string `json:"localPath"`
	}
	return list(ctx, c, get("remotepathmapping", nil), func(row *mappingJSON) media.PathMapping {
		return media.PathMapping{Remote: row.Remote, Local: row.Local}
	})
}
