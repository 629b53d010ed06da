package contract

import (
	"net/http"

	"github.com/getkin/kin-openapi/openapi3"
)

var (
	immich  = &Published{File: "immich/openapi.json", Base: "/api"}
	immich2 = &Published{File: "immich/openapi-2.5.6.json", Base: "/api"}
)

var romm = &Published{File: "romm/openapi.json", Corrections: map[string]func(*openapi3.T){
	"An optional query parameter is documented as its type or null, but a query cannot say null.": func(spec *openapi3.T) {
		for _, item := range spec.Paths.Map() {
			for _, operation := range item.Operations() {
				for _, parameter := range operation.Parameters {
					if choices := parameter.Value.Schema.Value.AnyOf; len(choices) == 2 && choices[1].Value.Type.Is(openapi3.TypeNull) {
						parameter.Value.Schema = choices[0]
					}
				}
			}
		}
	},
}}

var lidarr = &Published{File: "lidarr/openapi.json", Corrections: map[string]func(*openapi3.T){
	"Every success is documented as 200, but a PUT answers 202 and creating a resource 201.": func(spec *openapi3.T) {
		restate(spec.Paths.Value("/api/v1/album/monitor").Put, http.StatusAccepted)
		for _, path := range []string{"artist", "album", "command"} {
			restate(spec.Paths.Value("/api/v1/"+path).Post, http.StatusCreated)
		}
	},
	"Only the base class of commands is documented. The two searches also take their own arguments.": func(spec *openapi3.T) {
		for _, name := range []string{"CommandResource", "Command"} {
			spec.Components.Schemas[name].Value.
				WithProperty("albumIds", openapi3.NewArraySchema().WithItems(openapi3.NewInt32Schema())).
				WithProperty("artistId", openapi3.NewInt32Schema())
		}
	},
}}
