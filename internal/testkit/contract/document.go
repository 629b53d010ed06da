package contract

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
)

// document is an app's OpenAPI document with its known errors corrected.
type document struct {
	*openapi3.T
	app string
}

var documents = map[string]func() (*document, error){
	"sonarr":   sync.OnceValues(func() (*document, error) { return load("sonarr", corrections) }),
	"radarr":   sync.OnceValues(func() (*document, error) { return load("radarr", corrections) }),
	"prowlarr": sync.OnceValues(func() (*document, error) { return load("prowlarr", corrections) }),
}

func documentOf(app string) (*document, error) {
	get, ok := documents[strings.ToLower(app)]
	if !ok {
		return nil, fmt.Errorf("no document for the app %q", app)
	}
	return get()
}

func load(app string, fixes []correction) (*document, error) {
	spec, err := openapi3.NewLoader().LoadFromFile(filepath.Join(sharedDir, "upstream", app, "openapi.json"))
	if err != nil {
		return nil, fmt.Errorf("loading the document of %s: %w", app, err)
	}
	d := &document{spec, app}
	for _, fix := range fixes {
		if slices.Contains(strings.Fields(fix.apps), app) {
			fix.apply(d)
		}
	}
	return d, nil
}

// operation finds a route. Every path parameter of the API proper is a numeric id, so the
// catch-all routes of the web UI never match.
func (d *document) operation(method, path string) (*openapi3.Operation, error) {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if _, err := strconv.Atoi(segment); err == nil {
			segments[i] = "{id}"
		}
	}
	item := d.Paths.Value(strings.Join(segments, "/"))
	if item == nil {
		return nil, errors.New("the route is not documented")
	}
	operation := item.Operations()[method]
	if operation == nil {
		return nil, fmt.Errorf("the route has no %s", method)
	}
	return operation, nil
}

func (d *document) schema(name string) *openapi3.Schema { return d.Components.Schemas[name].Value }

func jsonSchema(content openapi3.Content) *openapi3.Schema {
	if media := content["application/json"]; media != nil && media.Schema != nil {
		return media.Schema.Value
	}
	return nil
}

// success returns the one successful status an operation has, and its response.
func success(operation *openapi3.Operation) (int, *openapi3.Response) {
	for _, status := range []int{http.StatusCreated, http.StatusAccepted} {
		if response := operation.Responses.Status(status); response != nil {
			return status, response.Value
		}
	}
	return http.StatusOK, operation.Responses.Status(http.StatusOK).Value
}
