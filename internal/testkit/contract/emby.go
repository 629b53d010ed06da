package contract

import (
	"github.com/getkin/kin-openapi/openapi3"
)

var emby = &Published{File: "emby/openapi.json", Base: "/emby", Corrections: embyCorrections}

var embyCorrections = map[string]func(*openapi3.T){
	"it omits CollapseBoxSetItems, which Maintainerr relies on": func(d *openapi3.T) {
		for _, path := range []string{"/Items", "/Users/{UserId}/Items"} {
			addParameters(d.Paths.Value(path).Get, map[string]*openapi3.Schema{"CollapseBoxSetItems": openapi3.NewBoolSchema()})
		}
	},
	"it omits the owner of a new playlist, whom Emby's own clients name": func(d *openapi3.T) {
		addParameters(d.Paths.Value("/Playlists").Post, map[string]*openapi3.Schema{"UserId": openapi3.NewStringSchema()})
	},
}
