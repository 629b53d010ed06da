package contract

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
)

// Published is the OpenAPI document of an app outside the Sonarr family.
type Published struct {
	// File is relative to ../shared/upstream.
	File string
	// Base is the start of a request's path that the document's routes leave out.
	Base string
	// Corrections maps each known error in the document to its repair.
	Corrections map[string]func(*openapi3.T)
	// Older is the document for requests whose path starts with its own Base.
	Older *Published
	// Load reads a document that is not OpenAPI 3.
	Load func(path string) (*openapi3.T, error)

	once sync.Once
	spec *openapi3.T
	err  error
}

// published lists the documents that every test's requests are held to, by the simulator's name for the app.
var published = map[string]*Published{
	// Requests.
	"seerr": {File: "seerr/openapi.yml", Base: "/api/v1"},

	// Media servers.
	"plex":     {File: "plex/openapi.yml", Corrections: plexCorrections},
	"jellyfin": {File: "jellyfin/openapi.json", Corrections: jellyfinCorrections},
	"emby":     emby,
	"tracearr": {File: "tracearr/openapi.json", Corrections: tracearrCorrections},

	// Companions of the *arrs.

	// Other apps.
	"lidarr":   lidarr,
	"immich":   immich,
	"immich 2": immich2,
	"romm":     romm,

	// Containers.
	"docker": docker,
}

// CheckSent checks a request to any app. One to an app without a document passes.
func CheckSent(x Exchange) error {
	if p := published[x.App]; p != nil {
		return p.CheckRequest(x)
	}
	if documents[x.App] == nil {
		return nil
	}
	return CheckRequest(x.App, x)
}

// Of returns an app's document, or nil.
func Of(app string) *Published { return published[app] }

// CheckRequest checks the route, the method, each query parameter and a JSON body.
func (p *Published) CheckRequest(x Exchange) error {
	return p.check(x, "request", func(operation *openapi3.Operation) error {
		var schema *openapi3.Schema
		if operation.RequestBody != nil {
			schema = jsonSchema(operation.RequestBody.Value.Content)
		}
		switch {
		case isBlank(x.RequestBody) && (schema == nil || !operation.RequestBody.Value.Required):
			return checkQuery(operation, x)
		case schema == nil:
			return errors.New("there is a body, but no JSON one is documented")
		}
		return errors.Join(checkQuery(operation, x), conformJSON(schema, x.RequestBody))
	})
}

// CheckAnswer checks that a success has a documented status, and its body where a JSON one is documented.
func (p *Published) CheckAnswer(x Exchange) error {
	return p.check(x, "answer", func(operation *openapi3.Operation) error {
		if x.Status == 0 || x.Status >= http.StatusBadRequest {
			return nil
		}
		response := operation.Responses.Status(x.Status)
		if response == nil {
			return fmt.Errorf("the status %d is not documented", x.Status)
		}
		if schema := jsonSchema(response.Value.Content); schema != nil {
			return conformJSON(schema, x.ResponseBody)
		}
		return nil
	})
}

func conformJSON(schema *openapi3.Schema, raw []byte) error {
	var body any
	if err := json.Unmarshal(raw, &body); err != nil {
		return fmt.Errorf("the body is not JSON: %w", err)
	}
	return conform("body", schema, body)
}

func (p *Published) check(x Exchange, part string, inspect func(*openapi3.Operation) error) error {
	if p.Older != nil && strings.HasPrefix(x.Path, p.Older.Base) {
		return p.Older.check(x, part, inspect)
	}
	p.once.Do(func() {
		load := p.Load
		if load == nil {
			load = openapi3.NewLoader().LoadFromFile
		}
		if p.spec, p.err = load(filepath.Join(sharedDir, "upstream", p.File)); p.err == nil {
			for _, repair := range p.Corrections {
				repair(p.spec)
			}
		}
	})
	if p.err != nil {
		return fmt.Errorf("loading %s: %w", p.File, p.err)
	}
	operation, err := p.operation(x.Method, strings.TrimPrefix(x.Path, p.Base))
	if err == nil {
		err = inspect(operation)
	}
	if err != nil {
		return fmt.Errorf("%s %s %s, %s: %w", x.App, x.Method, x.Path, part, err)
	}
	return nil
}

// operation finds the route that matches with the fewest parameters.
func (p *Published) operation(method, path string) (*openapi3.Operation, error) {
	var best *openapi3.Operation
	fewest := len(path) + 1
	for template, item := range p.spec.Paths.Map() {
		operation, parameters := item.Operations()[method], strings.Count(template, "{")
		if operation != nil && parameters < fewest && matches(template, path) {
			best, fewest = new(*operation), parameters
			best.Parameters = append(append(openapi3.Parameters{}, operation.Parameters...), item.Parameters...)
		}
	}
	if best == nil {
		return nil, errors.New("the route is not documented for that method")
	}
	return best, nil
}

func matches(template, path string) bool {
	wanted, given := strings.Split(template, "/"), strings.Split(path, "/")
	if len(wanted) != len(given) {
		return false
	}
	for i, segment := range wanted {
		if segment != given[i] && (!strings.HasPrefix(segment, "{") || given[i] == "") {
			return false
		}
	}
	return true
}
