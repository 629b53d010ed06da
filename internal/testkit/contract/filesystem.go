package contract

import "github.com/getkin/kin-openapi/openapi3"

var fileSystemAnswer = correction{bothPVRs, "The folder browser has no documented answer, but sends its folders and files.", func(d *document) {
	entries := openapi3.NewArraySchema().WithItems(openapi3.NewObjectSchema().WithRequired([]string{"type", "name", "path"}))
	_, response := success(d.Paths.Value("/api/v3/filesystem").Get)
	response.Content = openapi3.NewContentWithJSONSchema(openapi3.NewObjectSchema().WithProperty("parent", openapi3.NewStringSchema()).WithProperty("directories", entries).WithProperty("files", entries))
}}
