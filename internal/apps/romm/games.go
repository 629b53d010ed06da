package romm

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type romJSON struct {
	ID           int      `json:"id"`
	Name         string   `json:"name"`
	File         string   `json:"fs_name"`
	Size         int64    `json:"fs_size_bytes"`
	Platform     string   `json:"platform_display_name"`
	Summary      string   `json:"summary"`
	Regions      []string `json:"regions"`
	Unidentified bool     `json:"is_unidentified"`
	Missing      bool     `json:"missing_from_fs"`
	Facts        struct {
		Genres []string `json:"genres"`
		// Released is in Unix milliseconds.
		Released int64 `json:"first_release_date"`
	} `json:"metadatum"`
	User struct {
		Backlogged bool       `json:"backlogged"`
		NowPlaying bool       `json:"now_playing"`
		Rating     int        `json:"rating"`
		Status     string     `json:"status"`
		LastPlayed media.Time `json:"last_played"`
	} `json:"rom_user"`
	Saves []struct{} `json:"user_saves"`
}

func (row *romJSON) game() media.Game {
	user := row.User
	game := media.Game{
		ID: row.ID, Name: redact.Name(cmp.Or(row.Name, row.File)), Platform: redact.Name(row.Platform),
		Size: row.Size, Unmatched: row.Unidentified, Missing: row.Missing,
		GameProgress: media.GameProgress{Backlogged: user.Backlogged, NowPlaying: user.NowPlaying, Rating: user.Rating, Status: redact.Label(user.Status)},
	}
	if row.Facts.Released != 0 {
		game.Year = time.UnixMilli(row.Facts.Released).UTC().Year()
	}
	return game
}

// Games reads one page, counted from 1.
func (c *Client) Games(ctx context.Context, q media.GameQuery, number, size int) (page media.Page[media.Game], err error) {
	query := url.Values{
		"limit": {strconv.Itoa(size)}, "offset": {strconv.Itoa((number - 1) * size)}, "order_by": {"name"}, "order_dir": {"asc"},
		// Left on, each of these describes the whole library with every page.
		"with_char_index": {"false"}, "with_filter_values": {"false"}, "with_rom_id_index": {"false"},
	}
	set := func(wanted bool, name, value string) {
		if wanted {
			query.Set(name, value)
		}
	}
	set(q.Search != "", "search_term", q.Search)
	set(q.PlatformID > 0, "platform_ids", strconv.Itoa(q.PlatformID))
	set(q.CollectionID > 0, "collection_id", strconv.Itoa(q.CollectionID))
	set(q.Status != "", "statuses", q.Status)
	set(q.Missing, "missing", "true")
	set(q.Unmatched, "matched", "false")
	set(q.Newest, "order_by", "created_at")
	set(q.Newest, "order_dir", "desc")
	var found struct {
		Items []romJSON `json:"items"`
		Total *int      `json:"total"`
	}
	if err := c.do(ctx, upstream.Request{Path: "roms", Query: query}, &found); err != nil {
		return page, err
	}
	if found.Total == nil {
		return page, c.api.Lacks("a page of games")
	}
	page.Total = *found.Total
	for i := range found.Items {
		page.Records = append(page.Records, found.Items[i].game())
	}
	return page, nil
}

func (c *Client) Game(ctx context.Context, id int) (media.GameDetail, error) {
	var row romJSON
	err := c.do(ctx, upstream.Request{Path: fmt.Sprint("roms/", id)}, &row)
	if err == nil && row.ID != id {
		err = c.api.Lacks("the game")
	}
	return media.GameDetail{
		Game: row.game(), File: redact.Name(row.File), Summary: redact.Message(row.Summary), Genres: redact.Names(row.Facts.Genres),
		Regions: redact.Names(row.Regions), LastPlayed: row.User.LastPlayed, Saves: len(row.Saves),
	}, err
}

// SetProgress changes what differs between from and to, and nothing else.
func (c *Client) SetProgress(ctx context.Context, id int, from, to media.GameProgress) error {
	body := map[string]any{}
	if from.Backlogged != to.Backlogged {
		body["backlogged"] = to.Backlogged
	}
	if from.NowPlaying != to.NowPlaying {
		body["now_playing"] = to.NowPlaying
	}
	if from.Rating != to.Rating {
		body["rating"] = to.Rating
	}
	if from.Status != to.Status {
		if body["status"] = to.Status; to.Status == "" {
			body["status"] = nil
		}
	}
	return c.do(ctx, upstream.Request{Method: http.MethodPut, Path: fmt.Sprintf("roms/%d/props", id), Body: body}, nil)
}

func (c *Client) Platforms(ctx context.Context) ([]media.GamePlatform, error) {
	type platformJSON struct {
		ID       int    `json:"id"`
		Name     string `json:"display_name"`
		Slug     string `json:"slug"`
		Games    int    `json:"rom_count"`
		Firmware int    `json:"firmware_count"`
		Size     int64  `json:"fs_size_bytes"`
		Missing  bool   `json:"missing_from_fs"`
	}
	return list(ctx, c, "platforms", nil, func(row *platformJSON) media.GamePlatform {
		return media.GamePlatform{
			Named: media.Named{ID: row.ID, Name: redact.Name(row.Name)}, Slug: redact.Name(row.Slug),
			Games: row.Games, Firmware: row.Firmware, Size: row.Size, Missing: row.Missing,
		}
	})
}

// Firmware lists one platform's BIOS files, or with id zero all of them.
func (c *Client) Firmware(ctx context.Context, platformID int) ([]media.Firmware, error) {
	type firmwareJSON struct {
		Name     string `json:"file_name"`
		Size     int64  `json:"file_size_bytes"`
		Verified bool   `json:"is_verified"`
		Missing  bool   `json:"missing_from_fs"`
	}
	query := url.Values{}
	if platformID > 0 {
		query.Set("platform_id", strconv.Itoa(platformID))
	}
	return list(ctx, c, "firmware", query, func(row *firmwareJSON) media.Firmware {
		row.Name = redact.Name(row.Name)
		return media.Firmware(*row)
	})
}

// Collections lists the user's own collections and other people's public ones.
func (c *Client) Collections(ctx context.Context) ([]media.GameCollection, error) {
	type collectionJSON struct {
		ID      int    `json:"id"`
		Name    string `json:"name"`
		Public  bool   `json:"is_public"`
		GameIDs []int  `json:"rom_ids"`
	}
	return list(ctx, c, "collections", nil, func(row *collectionJSON) media.GameCollection {
		return media.GameCollection{Named: media.Named{ID: row.ID, Name: redact.Name(row.Name)}, Games: len(row.GameIDs), Public: row.Public, GameIDs: row.GameIDs}
	})
}

// Collect adds games to a collection, and keeps those that it has.
func (c *Client) Collect(ctx context.Context, collectionID int, gameIDs []int) error {
	return c.do(ctx, upstream.Request{Method: http.MethodPost, Path: fmt.Sprintf("collections/%d/roms", collectionID), Body: map[string]any{"rom_ids": gameIDs}}, nil)
}
