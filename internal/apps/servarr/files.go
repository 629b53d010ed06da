package servarr

import (
	"cmp"
	"context"
	"net/http"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type fileJSON struct {
	ID           int                  `json:"id"`
	SeriesID     int                  `json:"seriesId"`
	MovieID      int                  `json:"movieId"`
	Season       int                  `json:"seasonNumber"`
	RelativePath string               `json:"relativePath"`
	Path         string               `json:"path"`
	Size         int64                `json:"size"`
	DateAdded    media.Time           `json:"dateAdded"`
	Quality      qualityJSON          `json:"quality"`
	Languages    loose[[]namedJSON]   `json:"languages"`
	ReleaseGroup string               `json:"releaseGroup"`
	Edition      string               `json:"edition"`
	MediaInfo    loose[media.Streams] `json:"mediaInfo"`
	formatsJSON
}

func (row *fileJSON) toFile() media.File {
	return media.File{
		ID: row.ID, TitleID: cmp.Or(row.SeriesID, row.MovieID), Season: row.Season,
		RelativePath: row.RelativePath, Path: row.Path, Size: row.Size, Added: row.DateAdded,
		Quality: row.Quality.quality(), Languages: allNamed(row.Languages),
		ReleaseGroup: redact.Plain(row.ReleaseGroup, redact.LabelCap), Edition: redact.Plain(row.Edition, redact.LabelCap),
		Formats: row.formats(), Streams: row.MediaInfo.value,
	}
}

// Files lists a title's files. Their EpisodeIDs are not set: see FilesWithEpisodes.
func (c *Client) Files(ctx context.Context, titleID int) ([]media.File, error) {
	files, err := list(ctx, c, get(c.file, numbers(c.titleID, titleID)), (*fileJSON).toFile)
	return files, c.goneAs(string(c.kind), err)
}

// FilesWithEpisodes also says which episodes each file holds, which only the episodes know.
func (c *Client) FilesWithEpisodes(ctx context.Context, titleID int) ([]media.File, error) {
	files, err := c.Files(ctx, titleID)
	if err != nil || !c.is(Sonarr) || len(files) == 0 {
		return files, err
	}
	episodes, err := c.Episodes(ctx, titleID, nil)
	byFile := map[int][]int{}
	for _, episode := range episodes {
		byFile[episode.FileID] = append(byFile[episode.FileID], episode.ID)
	}
	for i := range files {
		files[i].EpisodeIDs = byFile[files[i].ID]
	}
	return files, err
}

func (c *Client) File(ctx context.Context, id int) (media.File, error) {
	var row fileJSON
	if err := c.byID(ctx, upstream.Request{Path: c.file}, id, "file", &row); err != nil {
		return media.File{}, err
	}
	if row.ID != id {
		return media.File{}, c.unconfirmed("file")
	}
	return row.toFile(), nil
}

// EditFile changes what is recorded about a file. It uses the bulk route,
// because Sonarr's single one ignores languages.
func (c *Client) EditFile(ctx context.Context, id int, edit media.FileEdit) error {
	entry := map[string]any{"id": id}
	if edit.Quality != nil {
		entry["quality"] = qualityBody(*edit.Quality)
	}
	if edit.Languages != nil {
		entry["languages"] = edit.Languages
	}
	if edit.ReleaseGroup != "" {
		entry["releaseGroup"] = edit.ReleaseGroup
	}
	return c.api.Do(ctx, upstream.Request{Method: http.MethodPut, Path: c.file + "/bulk", Body: []any{entry}}, nil)
}

// DeleteFile removes a file from the disk.
func (c *Client) DeleteFile(ctx context.Context, id int) error {
	err := c.byID(ctx, upstream.Request{Method: http.MethodDelete, Path: c.file}, id, "file", nil)
	return asConflict(err, "Check that the title's root folder is mounted.")
}

// Renames lists the files whose names do not follow the app's naming format.
func (c *Client) Renames(ctx context.Context, titleID int, season *int) ([]media.Rename, error) {
	type renameJSON struct {
		EpisodeFileID int    `json:"episodeFileId"`
		MovieFileID   int    `json:"movieFileId"`
		From          string `json:"existingPath"`
		To            string `json:"newPath"`
	}
	renames, err := list(ctx, c, get("rename", withSeason(numbers(c.titleID, titleID), season)), func(row *renameJSON) media.Rename {
		return media.Rename{FileID: cmp.Or(row.EpisodeFileID, row.MovieFileID), From: row.From, To: row.To}
	})
	return renames, c.goneAs(string(c.kind), err)
}

// Qualities lists the qualities that the app knows.
func (c *Client) Qualities(ctx context.Context) ([]media.Quality, error) {
	return list(ctx, c, get("qualitydefinition", nil), (*qualityJSON).quality)
}

// Languages lists the languages that the app knows.
func (c *Client) Languages(ctx context.Context) ([]media.Named, error) {
	return list(ctx, c, get("language", nil), (*namedJSON).named)
}
