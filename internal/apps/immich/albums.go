package immich

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type albumJSON struct {
	ID     string     `json:"id"`
	Name   string     `json:"albumName"`
	Assets int        `json:"assetCount"`
	Shared bool       `json:"shared"`
	Linked bool       `json:"hasSharedLink"`
	From   media.Time `json:"startDate"`
	To     media.Time `json:"endDate"`
	Users  []struct {
		Role string `json:"role"`
	} `json:"albumUsers"`
}

func (row *albumJSON) album() media.PhotoAlbum {
	album := media.PhotoAlbum{ID: row.ID, Name: redact.Name(row.Name), Assets: row.Assets, Linked: row.Linked, From: row.From, To: row.To}
	for _, user := range row.Users {
		if user.Role != "owner" { // Version 3 lists the owner too.
			album.Users++
		}
	}
	album.Shared = row.Shared || row.Linked || album.Users > 0
	return album
}

// Albums lists the user's own albums and those shared with them.
func (c *Client) Albums(ctx context.Context) ([]media.PhotoAlbum, error) {
	version, err := c.Check(ctx, 5*time.Minute)
	if err != nil {
		return nil, err
	}
	albums, err := upstream.List(ctx, c.api, upstream.Request{Path: "albums"}, (*albumJSON).album)
	if err != nil || !strings.HasPrefix(version, "2.") {
		return albums, err
	}
	// Version 2 leaves other people's albums out unless asked.
	err = upstream.Stream(ctx, c.api, upstream.Request{Path: "albums", Query: url.Values{"shared": {"true"}}}, func(row *albumJSON) {
		if !slices.ContainsFunc(albums, func(a media.PhotoAlbum) bool { return a.ID == row.ID }) {
			albums = append(albums, row.album())
		}
	})
	return albums, err
}

// CreateAlbum makes a private album. Immich leaves out, without a word, the assets that the user may not share.
func (c *Client) CreateAlbum(ctx context.Context, name string, assetIDs []string) error {
	body := map[string]any{"albumName": name, "assetIds": assetIDs}
	return c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: "albums", Body: body}, nil)
}

// InAlbum reports whether an album holds an asset.
func (c *Client) InAlbum(ctx context.Context, albumID, assetID string) (held bool, err error) {
	assetID, err = route("%s", assetID)
	if err != nil {
		return false, err
	}

	err = upstream.Stream(ctx, c.api, upstream.Request{Path: "albums", Query: url.Values{"assetId": {assetID}}}, func(row *albumJSON) {
		held = held || row.ID == albumID
	})
	return held, err
}

// AddToAlbum counts the assets that were added and those that were in the album already. The rest were refused.
func (c *Client) AddToAlbum(ctx context.Context, albumID string, assetIDs []string) (added, present int, err error) {
	path, err := route("albums/%s/assets", albumID)
	if err != nil {
		return 0, 0, err
	}
	type resultJSON struct {
		Success bool   `json:"success"`
		Error   string `json:"error"`
	}
	err = upstream.Stream(ctx, c.api, upstream.Request{Method: http.MethodPut, Path: path, Body: map[string]any{"ids": assetIDs}}, func(row *resultJSON) {
		if row.Success {
			added++
		} else if row.Error == "duplicate" {
			present++
		}
	})
	return added, present, err
}
