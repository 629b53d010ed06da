package servarr

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/download"
	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// TorrentImports lists a title's imports from torrents, also of files that have since been replaced.
func (c *Client) TorrentImports(ctx context.Context, titleID int) (imports []media.TorrentImport, err error) {
	indexers := map[string]string{} // Only the grab names its indexer.
	err = upstream.Stream(ctx, c.api, get("history/"+c.title, numbers(c.titleID, titleID)), func(row *historyJSON) {
		hash, data := strings.ToLower(row.DownloadID), row.Data.value
		switch {
		case !download.IsHash(hash):
		case row.EventType == "grabbed":
			indexers[hash] = redact.Label(data.text("indexer"))
		case row.EventType == "downloadFolderImported":
			fileID, _ := strconv.Atoi(data.text("fileId"))
			dropped := data.text("droppedPath")
			imports = append(imports, media.TorrentImport{
				Hash:      hash,
				FileID:    fileID,
				ClientApp: strings.ToLower(data.text("downloadClient")),
				Names:     []string{row.SourceTitle, media.BaseName(dropped), media.BaseName(media.FolderOf(dropped))},
			})
		}
	})
	for i := range imports {
		imports[i].Indexer = indexers[imports[i].Hash]
	}
	return slices.Clip(imports), c.goneAs(string(c.kind), err)
}

// SeedRules returns each indexer's seeding rule by its name. Of the times for an episode and for a pack it has the longer.
func (c *Client) SeedRules(ctx context.Context) (map[string]media.SeedRule, error) {
	rules := map[string]media.SeedRule{}
	return rules, upstream.Stream(ctx, c.api, get("indexer", nil), func(row *linkJSON) {
		minutes := max(field[float64](row, "seedCriteria.seedTime"), field[float64](row, "seedCriteria.seasonPackSeedTime"))
		rules[redact.Label(row.Name)] = media.SeedRule{Ratio: field[float64](row, "seedCriteria.seedRatio"), Seconds: int64(minutes * 60)}
	})
}

// IndexerOf names the indexer that a torrent was grabbed from, or is blank if history does not say.
func (c *Client) IndexerOf(ctx context.Context, hash string) (string, error) {
	// Both apps number a grab 1, and keep a torrent's id in upper case.
	query := newestFirst(url.Values{"downloadId": {strings.ToUpper(hash)}, "eventType": {"1"}})
	grabs, err := ReadPage(ctx, c, "history", query, 1, 1, (*historyJSON).event)
	if len(grabs.Records) == 0 || !strings.EqualFold(grabs.Records[0].ClientID, hash) {
		return "", err
	}
	return grabs.Records[0].Details.Indexer, nil
}
