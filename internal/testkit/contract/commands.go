package contract

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// The documents leave out the commands and their arguments, and the apps drop a misspelt argument
// in silence, often widening the command to the whole library. These come from the apps' source.
var (
	commonCommands = map[string]string{"Backup": "", "CheckHealth": "", "Housekeeping": "", "MessagingCleanup": ""}
	pvrCommands    = map[string]string{
		"ManualImport": "files importMode", "RssSync": "", "ImportListSync": "definitionId", "ClearBlocklist": "", "CleanUpRecycleBin": "",
		"RefreshMonitoredDownloads": "", "ProcessMonitoredDownloads": "", "CheckForFinishedDownload": "",
	}
	ownCommands = map[string]map[string]string{
		"sonarr": {
			"EpisodeSearch": "episodeIds", "SeasonSearch": "seriesId seasonNumber", "SeriesSearch": "seriesId",
			"MissingEpisodeSearch": "seriesId monitored", "CutoffUnmetEpisodeSearch": "seriesId monitored",
			"RefreshSeries": "seriesId seriesIds", "RescanSeries": "seriesId", "RenameFiles": "seriesId files", "RenameSeries": "seriesIds",
			"MoveSeries": "seriesId sourcePath destinationPath",
		},
		"radarr": {
			"MoviesSearch": "movieIds", "MissingMoviesSearch": "filterKey filterValue", "CutoffUnmetMoviesSearch": "filterKey filterValue",
			"RefreshMovie": "movieIds", "RescanMovie": "movieId", "RefreshCollections": "collectionIds",
			"RenameFiles": "movieId files", "RenameMovie": "movieIds", "MoveMovie": "movieId sourcePath destinationPath",
		},
		"prowlarr": {"ApplicationIndexerSync": "forceSync", "IndexerDefinitionUpdate": "", "CleanUpHistory": "", "ClearHistory": ""},
	}
)

// commandSchema is the schema of the command that a body names.
func (d *document) commandSchema(body any) (*openapi3.Schema, error) {
	fields, _ := body.(map[string]any)
	name, ok := fields["name"].(string)
	if !ok {
		return nil, errors.New("the command has no name")
	}
	commands := maps.Clone(ownCommands[d.app])
	maps.Copy(commands, commonCommands)
	if d.app != "prowlarr" {
		maps.Copy(commands, pvrCommands)
	}
	arguments, ok := commands[name]
	if !ok {
		return nil, fmt.Errorf("there is no command %q", name)
	}
	return d.closedObject(name, "name "+arguments), nil
}

func (d *document) closedObject(command, properties string) *openapi3.Schema {
	schema := openapi3.NewObjectSchema().WithoutAdditionalProperties()
	for property := range strings.FieldsSeq(properties) {
		schema.WithProperty(property, d.argumentSchema(command, property))
	}
	return schema
}

func (d *document) argumentSchema(command, name string) *openapi3.Schema {
	listOf := func(element *openapi3.Schema) *openapi3.Schema { return openapi3.NewArraySchema().WithItems(element) }
	switch {
	case name == "files" && command == "ManualImport":
		properties := "path folderName downloadId quality languages releaseGroup indexerFlags"
		if d.app == "sonarr" {
			return listOf(d.closedObject(command, properties+" seriesId episodeIds episodeFileId releaseType"))
		}
		return listOf(d.closedObject(command, properties+" movieId"))
	case name == "files" || strings.HasSuffix(name, "Ids"):
		return listOf(openapi3.NewIntegerSchema())
	case name == "quality":
		return d.schema("QualityModel")
	case name == "languages":
		return listOf(d.schema("Language"))
	case name == "releaseType":
		return d.schema("ReleaseType")
	case name == "importMode":
		return openapi3.NewStringSchema().WithEnum("auto", "move", "copy")
	case name == "monitored" || name == "forceSync":
		return openapi3.NewBoolSchema()
	case name == "seasonNumber" || name == "indexerFlags" || name != "downloadId" && strings.HasSuffix(name, "Id"):
		return openapi3.NewIntegerSchema()
	}
	return openapi3.NewStringSchema().WithNullable()
}
