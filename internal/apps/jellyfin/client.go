// Package jellyfin is the adapter for Jellyfin, and through a dialect for Emby.
package jellyfin

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Client is one Jellyfin or Emby server. It implements media.Server.
type Client struct {
	upstream.Link
	*mediaserver.Indexer
	instance config.Instance
	dialect  dialect
	api      *upstream.Client
	listings *mediaserver.Listings
}

var _ media.Server = (*Client)(nil)

// New returns a client of Jellyfin. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	return newClient(instance, now, (*Client).jellyfinDialect)
}

// NewEmby returns a client of Emby. It does no I/O.
func NewEmby(instance config.Instance, now func() time.Time) *Client {
	return newClient(instance, now, (*Client).embyDialect)
}

func newClient(instance config.Instance, now func() time.Time, dialectOf func(*Client) dialect) *Client {
	c := &Client{instance: instance}
	c.dialect = dialectOf(c)
	c.api = upstream.New(instance, c.dialect.http)
	c.Link = upstream.NewLink(c.api, now, c.readVersion)
	c.Indexer = mediaserver.NewIndexer(now, c.Libraries, c.titles)
	c.listings = mediaserver.NewListings(now, c.readListings)
	return c
}

// authorize uses the one header that Jellyfin 12 still reads, unless a proxy's login has taken it.
// Then the key goes in the one parameter that it still reads.
func (c *Client) authorize(r *http.Request) {
	key := url.QueryEscape(c.instance.APIKey.Reveal())
	if r.Header.Get("Authorization") == "" {
		r.Header.Set("Authorization", `MediaBrowser Token="`+key+`"`)
		return
	}
	r.URL.RawQuery = strings.TrimPrefix(r.URL.RawQuery+"&ApiKey="+key, "&")
}

// LastScan implements media.ScanKeeper. A task's name is translated, and its key is not.
func (c *Client) LastScan(ctx context.Context) (media.ScanResult, error) {
	var tasks []struct {
		Key                 string
		LastExecutionResult struct {
			Status string
			Ended  media.Time `json:"EndTimeUtc"`
		}
	}
	err := c.get(ctx, "ScheduledTasks", nil, &tasks)
	for _, task := range tasks {
		if last := task.LastExecutionResult; task.Key == "RefreshLibrary" {
			return media.ScanResult{Ended: last.Ended, Outcome: strings.ToLower(redact.Plain(last.Status, 20))}, nil
		}
	}
	return media.ScanResult{}, err
}

// folder is a library.
type folder struct {
	ID string `json:"ItemId"`
	// GUID is Emby's second id for it.
	GUID                                string `json:"Guid"`
	Name, CollectionType, RefreshStatus string
	Locations                           []string
	LibraryOptions                      struct {
		Enabled             *bool
		MetadataCountryCode string
	}
}

func (c *Client) readFolders(ctx context.Context) ([]folder, error) {
	var folders []folder
	if err := c.get(ctx, "Library/VirtualFolders", nil, &folders); err != nil {
		return nil, err
	}

	// Emby answers this route too, and would pass for a Jellyfin with no libraries.
	if slices.ContainsFunc(folders, func(f folder) bool { return isDecimal(f.ID) }) {
		return nil, c.mustBeOwnProduct(embyProduct)
	}
	return folders, nil
}

// Libraries implements media.Server.
func (c *Client) Libraries(ctx context.Context) (libraries []media.ServerLibrary, err error) {
	folders, err := c.dialect.readFolders(ctx)
	if err != nil {
		return nil, err
	}

	for _, f := range folders {
		// A library has no id until its first scan has begun, and no id means every library.
		if !c.isID(f.ID) {
			continue
		}
		holds := map[string]media.Kind{"movies": media.KindMovie, "tvshows": media.KindSeries, "": media.KindMixed}[f.CollectionType]
		libraries = append(libraries, media.ServerLibrary{
			ID: f.ID, Name: mediaserver.Name(f.Name), Holds: cmp.Or(holds, media.Kind(redact.Plain(f.CollectionType, 20))),
			Folders: f.Locations, Scanning: f.RefreshStatus == "Active" || f.RefreshStatus == "Queued",
			Disabled: f.LibraryOptions.Enabled != nil && !*f.LibraryOptions.Enabled,
			Country:  f.LibraryOptions.MetadataCountryCode,
		})
	}
	return libraries, nil
}

// titleLibraries lists those that are for films or series.
func (c *Client) titleLibraries(ctx context.Context) ([]media.ServerLibrary, error) {
	libraries, err := c.Libraries(ctx)
	return lists.Where(libraries, media.ServerLibrary.HasTitles), err
}

// Scan implements media.Server. A folder is reported as changed, which Jellyfin acts on after its monitor's delay.
func (c *Client) Scan(ctx context.Context, libraryID, folder string) error {
	if folder == "" {
		return c.refresh(ctx, libraryID, "Default")
	}
	defer c.Drop()
	update := map[string]any{"Updates": []map[string]string{{"Path": folder, "UpdateType": "Modified"}}}
	return c.do(ctx, upstream.Request{Method: http.MethodPost, Path: "Library/Media/Updated", Body: update}, nil)
}

// Refresh is "Search for missing metadata": nothing that a person has edited is replaced.
func (c *Client) Refresh(ctx context.Context, id string) error {
	return c.refresh(ctx, id, "FullRefresh")
}

func (c *Client) refresh(ctx context.Context, id, mode string) error {
	if !c.isID(id) {
		return mediaserver.NotAnID(c.instance.Name)
	}
	defer c.Drop()
	err := c.do(ctx, upstream.Request{Method: http.MethodPost, Path: "Items/" + id + "/Refresh", Query: url.Values{
		"metadataRefreshMode": {mode}, "imageRefreshMode": {mode}, "replaceAllMetadata": {"false"}, "replaceAllImages": {"false"},
	}}, nil)
	if fault.HasStatus(err, http.StatusNotFound) {
		return mediaserver.Gone(c.instance.Name, id)
	}
	return err
}
