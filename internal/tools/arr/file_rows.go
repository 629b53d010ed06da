package arr

import (
	"strconv"

	"bosun/internal/catalog/ref"
	"bosun/internal/media"
	"bosun/internal/ops"
)

type fileRow struct {
	Kind         media.Kind `json:"kind"`
	Application  string     `json:"application"`
	Reference    string     `json:"reference"`
	ID           string     `json:"id"`
	Parent       *link      `json:"parent"`
	RelativePath string     `json:"relativePath,omitzero"`
	Size         int64      `json:"sizeBytes"`
	Added        media.Time `json:"dateAdded,omitzero"`
	Quality      string     `json:"quality,omitzero"`
	Languages    []string   `json:"languages"`
	ReleaseGroup string     `json:"releaseGroup,omitzero"`
	Detail       struct {
		Path string `json:"path,omitzero"`
		media.Formats
		Streams media.Streams `json:"mediaInfo,omitzero"`
	} `json:"detail" detail:"full"`
}

type episodeFileRow struct {
	fileRow
	Sonarr struct {
		SeriesID     int   `json:"seriesId"`
		SeasonNumber int   `json:"seasonNumber"`
		EpisodeIDs   []int `json:"episodeIds"`
	} `json:"sonarr"`
}

type movieFileRow struct {
	fileRow
	Radarr struct {
		MovieID int    `json:"movieId"`
		Edition string `json:"edition,omitzero"`
	} `json:"radarr"`
}

func (t *task) fileRow(f media.File, parent *media.Title) fileRow {
	kind := ops.FileKind(t.arr)
	h := handle{kind: kind, id: f.ID, titleID: f.TitleID, externalID: parent.ExternalID(), key: fileMark(f)}
	row := fileRow{
		Kind: kind, Application: t.app, Reference: t.mint(ref.File, h), ID: strconv.Itoa(f.ID),
		Parent: t.titleLink(f.TitleID, parent.ExternalID(), parent.Label()), RelativePath: f.RelativePath, Size: f.Size, Added: f.Added,
		Quality: f.Quality.Name, Languages: media.Names(f.Languages), ReleaseGroup: f.ReleaseGroup,
	}
	row.Detail.Path, row.Detail.Formats, row.Detail.Streams = f.Path, f.Formats, f.Streams
	return row
}
