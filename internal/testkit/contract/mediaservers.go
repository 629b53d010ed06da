package contract

import (
	"net/http"

	"github.com/getkin/kin-openapi/openapi3"
)

const plexContents = "/library/sections/{sectionId}/all"

var plexCorrections = map[string]func(*openapi3.T){
	"clients list the libraries at /library/sections, which it has only with /all": func(d *openapi3.T) {
		d.Paths.Set("/library/sections", &openapi3.PathItem{Get: d.Paths.Value("/library/sections/all").Get})
	},
	"it omits /accounts, which python-plexapi reads": func(d *openapi3.T) {
		d.Paths.Set("/accounts", &openapi3.PathItem{Get: answeringOK()})
	},
	"it omits the choices of a filter and the filters by person, which python-plexapi uses": func(d *openapi3.T) {
		for _, role := range []string{"director", "actor"} {
			d.Paths.Set("/library/sections/{sectionId}/"+role, &openapi3.PathItem{Get: answeringOK()})
			addParameters(d.Paths.Value(plexContents).Get, map[string]*openapi3.Schema{role: openapi3.NewIntegerSchema()})
		}
	},
	"it omits /:/progress and a new playlist's type, title and smart, which python-plexapi sends": func(d *openapi3.T) {
		text := openapi3.NewStringSchema()
		number := openapi3.NewIntegerSchema()

		progress := answeringOK()
		addParameters(progress, map[string]*openapi3.Schema{"key": number, "identifier": text, "time": number, "state": text})
		d.Paths.Set("/:/progress", &openapi3.PathItem{Get: progress})

		addParameters(d.Paths.Value("/playlists").Post, map[string]*openapi3.Schema{"type": text, "title": text, "smart": number})
	},
	"a scan is also a GET, as python-plexapi sends it": func(d *openapi3.T) {
		route := d.Paths.Value("/library/sections/{sectionId}/refresh")
		route.Get = route.Post
	},
	"a media query's fields are parameters of their own, not one object": func(d *openapi3.T) {
		addParameters(d.Paths.Value(plexContents).Get, map[string]*openapi3.Schema{
			"type": openapi3.NewIntegerSchema(), "sort": openapi3.NewStringSchema(),
			"inProgress": openapi3.NewIntegerSchema(), "unwatched": openapi3.NewIntegerSchema(),
		})
	},
	"every route with items takes the options that trim them, and a record's takes includeGuids": func(d *openapi3.T) {
		for _, path := range []string{plexContents, "/library/metadata/{ids}", "/library/metadata/{ids}/allLeaves", "/hubs/search"} {
			addParameters(d.Paths.Value(path).Get, map[string]*openapi3.Schema{
				"includeGuids": openapi3.NewIntegerSchema(), "excludeFields": openapi3.NewStringSchema(), "excludeElements": openapi3.NewStringSchema(),
			})
		}
	},
}

var jellyfinCorrections = map[string]func(*openapi3.T){
	"it omits ApiKey, the parameter that AuthorizationContext reads when the header has no key": func(d *openapi3.T) {
		for _, route := range d.Paths.Map() {
			route.Parameters = append(route.Parameters, &openapi3.ParameterRef{Value: openapi3.NewQueryParameter("ApiKey").WithSchema(openapi3.NewStringSchema())})
		}
	},
}

var tracearrCorrections = map[string]func(*openapi3.T){
	"it is of version 1 alone; these routes are from Tracearr's source": func(d *openapi3.T) {
		history := answeringOK()
		addParameters(history, map[string]*openapi3.Schema{
			"cursor": openapi3.NewStringSchema(), "pageSize": openapi3.NewIntegerSchema().WithMax(100), "since": openapi3.NewDateTimeSchema(),
		})
		d.Paths.Set("/api/v2/public/history", &openapi3.PathItem{Get: history})

		users := answeringOK()
		addParameters(users, map[string]*openapi3.Schema{
			"cursor": openapi3.NewStringSchema(), "pageSize": openapi3.NewIntegerSchema().WithMax(100), "include_removed": openapi3.NewBoolSchema(),
		})
		d.Paths.Set("/api/v2/public/users", &openapi3.PathItem{Get: users})

		d.Paths.Set("/api/v2/public/media/{ref}/watchers", &openapi3.PathItem{Get: answeringOK()})
	},
}

// answeringOK is an operation that answers 200 with any body.
func answeringOK() *openapi3.Operation {
	return &openapi3.Operation{Responses: openapi3.NewResponses(openapi3.WithStatus(http.StatusOK, &openapi3.ResponseRef{Value: openapi3.NewResponse()}))}
}

func addParameters(operation *openapi3.Operation, schemas map[string]*openapi3.Schema) {
	for name, schema := range schemas {
		operation.AddParameter(openapi3.NewQueryParameter(name).WithSchema(schema))
	}
}
