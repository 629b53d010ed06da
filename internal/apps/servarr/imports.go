package servarr

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type candidateJSON struct {
	Path       string `json:"path"`
	FolderName string `json:"folderName"`
	Size       int64  `json:"size"`
	embedded
	Season        *int               `json:"seasonNumber"`
	Episodes      []episodeJSON      `json:"episodes"`
	EpisodeFileID int                `json:"episodeFileId"`
	MovieFileID   int                `json:"movieFileId"`
	Quality       qualityJSON        `json:"quality"`
	Languages     loose[[]namedJSON] `json:"languages"`
	ReleaseGroup  string             `json:"releaseGroup"`
	ReleaseType   loose[string]      `json:"releaseType"`
	IndexerFlags  flagsJSON          `json:"indexerFlags"`
	Rejections    []rejectionJSON    `json:"rejections"`
	formatsJSON
}

// judge copies the app's reading of a file onto what is known of the file itself.
func (row *candidateJSON) judge(file media.Candidate) media.Candidate {
	if row.titleName() != "" {
		file.TitleName = row.titleName()
		file.TitleExternalID = row.externalID()
	}
	file.TitleID, file.Season, file.Episodes = cmp.Or(row.titleID(), file.TitleID), row.Season, nil
	for i := range row.Episodes {
		episode := row.Episodes[i].episode()
		episode.SeriesTVDB = file.TitleExternalID
		file.Episodes = append(file.Episodes, episode)
	}
	slices.SortFunc(file.Episodes, byAirOrder)
	file.Quality, file.Languages, file.ReleaseGroup = row.Quality.quality(), allNamed(row.Languages), row.ReleaseGroup
	file.ReleaseType, file.Formats = row.ReleaseType.value, row.formats()
	file.FlagBits, file.IndexerFlags = row.IndexerFlags.bits.value, cleanAll(row.IndexerFlags.names.value)
	file.Rejections = rejections(row.Rejections, file.Path, file.ClientID, file.FolderName)
	return file
}

// Scan lists the files that could be imported. A row without a path has Path "".
func (c *Client) Scan(ctx context.Context, scan media.Scan) ([]media.Candidate, error) {
	if scan.Folder == "" && scan.ClientID == "" {
		return nil, fault.New(fault.InvalidInput, "%s knows no folder for that yet.", c.instance.Name).Fix("Wait until the download has finished.")
	}
	query := url.Values{"filterExistingFiles": {"false"}}
	if scan.Folder != "" {
		query.Set("folder", scan.Folder)
	}
	if scan.ClientID != "" {
		query.Set("downloadId", scan.ClientID)
	}
	// Never with a download: Sonarr would list the series' own files instead.
	if scan.TitleID > 0 && scan.ClientID == "" {
		query.Set(c.titleID, strconv.Itoa(scan.TitleID))
		withSeason(query, scan.Season)
	}
	return list(ctx, c, get("manualimport", query), func(row *candidateJSON) media.Candidate {
		// The rows may leave out the download id, without which the queue row would stay behind.
		return row.judge(media.Candidate{
			Path: row.Path, FolderName: row.FolderName, ClientID: scan.ClientID, Size: row.Size,
			FileName: redact.Title(media.BaseName(row.Path), scan.ClientID), InLibrary: row.EpisodeFileID+row.MovieFileID > 0,
		})
	})
}

func (c *Client) importEntry(file media.Candidate) map[string]any {
	languages := file.Languages
	if len(languages) == 0 {
		languages = []media.Named{{ID: 0, Name: "Unknown"}} // Asks for detection; none at all is a 500.
	}
	entry := map[string]any{
		"path": file.Path, c.titleID: file.TitleID, "quality": qualityBody(file.Quality),
		"languages": languages, "indexerFlags": file.FlagBits,
	}
	optional := map[string]string{"releaseGroup": file.ReleaseGroup, "downloadId": file.ClientID}
	if c.is(Sonarr) {
		entry["episodeIds"] = media.EpisodeIDs(file.Episodes)
		optional["releaseType"] = file.ReleaseType
	}
	for name, value := range optional {
		if value != "" {
			entry[name] = value
		}
	}
	return entry
}

// Reprocess asks the app to judge a file under the mapping that it now has. It imports nothing.
func (c *Client) Reprocess(ctx context.Context, file media.Candidate) (media.Candidate, error) {
	entry := c.importEntry(file)
	if c.is(Sonarr) && file.Season != nil {
		entry["seasonNumber"] = *file.Season
	}
	var rows []candidateJSON
	request := upstream.Request{Method: http.MethodPost, Path: "manualimport", Body: []any{entry}, Harmless: true}
	if err := c.api.Do(ctx, request, &rows); err != nil {
		return file, c.goneAs("file or title", err)
	}
	if len(rows) != 1 {
		return file, c.unconfirmed("verdict on the file")
	}
	return rows[0].judge(file), nil
}

// Import brings files into the library. The app ignores rejections here and
// replaces existing files, even better ones.
func (c *Client) Import(files []media.Candidate, mode string) Order {
	var entries []map[string]any
	for _, file := range files {
		entry := c.importEntry(file)
		if file.FolderName != "" {
			entry["folderName"] = file.FolderName
		}
		entries = append(entries, entry)
	}
	return Order{"ManualImport", map[string]any{"importMode": mode, "files": entries}}
}
