package servarr

import (
	"context"
	"net/url"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
)

// Entries lists the private names of what the app sees in a folder, which is given with
// its closing separator. A folder that is missing or closed to the app is empty.
func (c *Client) Entries(ctx context.Context, folder string) (map[string]bool, error) {
	type entryJSON struct {
		Name string `json:"name"`
	}
	names := map[string]bool{}
	note := func(_ string, entry *entryJSON) { names[entry.Name] = true }
	answer := struct {
		Directories upstream.Each[entryJSON] `json:"directories"`
		Files       upstream.Each[entryJSON] `json:"files"`
	}{note, note}
	err := c.api.Get(ctx, "filesystem", url.Values{"path": {folder}, "includeFiles": {"true"}}, &answer)
	return names, err
}

// Presence reads whether the app sees a folder. Asked about one that is missing, the app lists its parent instead.
func (c *Client) Presence(ctx context.Context, folder string) (media.Presence, error) {
	type entryJSON struct {
		Path string `json:"path"`
	}
	parent := media.ParentPath(folder)

	siblings := 0
	count := func(_ string, entry *entryJSON) {
		if media.SamePath(media.ParentPath(entry.Path), parent) {
			siblings++
		}
	}
	answer := struct {
		Parent      string                   `json:"parent"`
		Directories upstream.Each[entryJSON] `json:"directories"`
		Files       upstream.Each[entryJSON] `json:"files"`
	}{Directories: count, Files: count}

	query := url.Values{"path": {media.CleanPath(folder)}, "allowFoldersWithoutTrailingSlashes": {"true"}, "includeFiles": {"true"}}
	switch err := c.api.Get(ctx, "filesystem", query, &answer); {
	case err != nil:
		return media.PresenceUnknown, err
	case media.SamePath(answer.Parent, parent):
		return media.Present, nil
	case siblings > 0:
		return media.Absent, nil
	}
	return media.PresenceUnknown, nil
}
