package servarr

import (
	"context"
	"net/url"

	"bosun/internal/media"
)

// maxFolders bounds a walk, which a link to a parent folder would make endless.
const maxFolders = 500

// FilesUnder lists every file in a folder and below it. A folder that is missing or closed to the app has none.
func (c *Client) FilesUnder(ctx context.Context, folder string) ([]media.DiskFile, error) {
	type entryJSON struct {
		Name string `json:"name"`
		Size int64  `json:"size"`
	}

	var files []media.DiskFile
	folders := []string{folder}
	for i := 0; i < len(folders); i++ {
		if len(folders) > maxFolders {
			return nil, c.api.TooManyRecords("filesystem", maxFolders)
		}

		var answer struct {
			Directories []entryJSON `json:"directories"`
			Files       []entryJSON `json:"files"`
		}
		query := url.Values{"path": {media.JoinPath(folders[i], "")}, "includeFiles": {"true"}}
		if err := c.api.Get(ctx, "filesystem", query, &answer); err != nil {
			return nil, err
		}

		for _, entry := range answer.Directories {
			folders = append(folders, media.JoinPath(folders[i], entry.Name))
		}
		for _, entry := range answer.Files {
			files = append(files, media.DiskFile{Path: media.JoinPath(folders[i], entry.Name), Size: entry.Size})
		}
	}
	return files, nil
}
