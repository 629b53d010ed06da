package contract

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// correction is a known error in the documents of some apps.
type correction struct {
	apps, reason string
	apply        func(*document)
}

const (
	everyApp = "sonarr radarr prowlarr"
	bothPVRs = "sonarr radarr"
)

var corrections = []correction{
	fileSystemAnswer,
	discoveryAnswers,
	{everyApp, "Every success is documented as 200, but a PUT answers 202 and creating a resource 201.", func(d *document) {
		for path, item := range d.Paths.Map() {
			if item.Put != nil {
				restate(item.Put, http.StatusAccepted)
			}
			if item.Post != nil && d.Paths.Value(path+"/{id}") != nil {
				restate(item.Post, http.StatusCreated)
			}
		}
	}},
	{everyApp, "Only the base class of commands is documented. A command's body also holds its own arguments.", func(d *document) {
		d.schema("Command").AdditionalProperties = openapi3.AdditionalProperties{}
	}},
	{"sonarr", "A health check's wikiUrl is documented as an object, but is written as a string.", func(d *document) {
		d.schema("HealthResource").WithProperty("wikiUrl", openapi3.NewStringSchema())
	}},
	{"radarr", "A movie's isExcluded is hidden from the document, but lookups send it.", func(d *document) {
		d.schema("MovieResource").WithProperty("isExcluded", openapi3.NewBoolSchema())
	}},
	{bothPVRs, "Actions declared to return a plain object have no documented answer, but do send one.", func(d *document) {
		answers := map[string]string{"POST release": "ReleaseResource", "POST manualimport": "[]ManualImportReprocessResource"}
		if d.app == "sonarr" {
			answers["PUT series/editor"], answers["PUT episode/monitor"] = "[]SeriesResource", "[]EpisodeResource"
			answers["PUT episodefile/bulk"] = "[]EpisodeFileResource"
		} else {
			answers["PUT movie/editor"], answers["PUT moviefile/bulk"] = "[]MovieResource", "[]MovieFileResource"
		}
		for route, name := range answers {
			method, path, _ := strings.Cut(route, " ")
			name, isList := strings.CutPrefix(name, "[]")
			schema := d.schema(name)
			if isList {
				schema = openapi3.NewArraySchema().WithItems(schema)
			}
			_, response := success(d.Paths.Value("/api/v3/" + path).GetOperation(method))
			response.Content = openapi3.NewContentWithJSONSchema(schema)
		}
	}},
}

func restate(operation *openapi3.Operation, status int) {
	operation.Responses.Set(strconv.Itoa(status), operation.Responses.Status(http.StatusOK))
}
