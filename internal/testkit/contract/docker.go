package contract

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"go.yaml.in/yaml/v4"
)

// docker is the newest level of the Engine API that bosun speaks, and the oldest.
var docker = &Published{
	File: "docker/openapi.yml", Base: "/v1.57",
	Older: &Published{File: "docker/openapi-1.41.yml", Base: "/v1.41", Load: loadSwagger, Corrections: map[string]func(*openapi3.T){
		"A log inherits the document's default type, JSON, but is a stream of frames or plain text.": func(d *openapi3.T) {
			d.Paths.Value("/containers/{id}/logs").Get.Responses.Status(http.StatusOK).Value.Content = nil
		},
	}},
}

func loadSwagger(path string) (*openapi3.T, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var tree any
	if err := yaml.Unmarshal(text, &tree); err != nil {
		return nil, err
	}
	if text, err = json.Marshal(withTextKeys(tree)); err != nil {
		return nil, err
	}
	var swagger openapi2.T
	if err := json.Unmarshal(text, &swagger); err != nil {
		return nil, err
	}
	return openapi2conv.ToV3(&swagger)
}

// withTextKeys makes YAML fit for JSON: the document's statuses are keys that are numbers.
func withTextKeys(node any) any {
	switch node := node.(type) {
	case map[any]any:
		object := map[string]any{}
		for key, value := range node {
			object[fmt.Sprint(key)] = withTextKeys(value)
		}
		return object
	case map[string]any:
		for key, value := range node {
			node[key] = withTextKeys(value)
		}
	}
	return node
}
