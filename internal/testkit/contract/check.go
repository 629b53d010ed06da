package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"bosun/internal/sim/host"
)

// Exchange is one request and its answer; it is the simulator's type.
type Exchange = host.Exchange

// Check checks a request and its answer. app is "sonarr", "radarr" or "prowlarr". Without the
// documents every check is an error, so ask [HasShared] or [Shared] first.
func Check(app string, x Exchange) error {
	return errors.Join(CheckRequest(app, x), CheckAnswer(app, x))
}

// CheckRequest checks the route, the method, each query parameter and the body. Anything
// undocumented is an error, because the apps would drop it without a word.
func CheckRequest(app string, x Exchange) error {
	return check(app, x, "request", func(d *document, operation *openapi3.Operation) error {
		return errors.Join(checkQuery(operation, x), d.checkRequestBody(operation, x))
	})
}

// CheckAnswer checks the status and the body. The documents describe no errors, so those are held
// to the shapes in the apps' source. An exchange that was never answered passes.
func CheckAnswer(app string, x Exchange) error {
	return check(app, x, "answer", func(_ *document, operation *openapi3.Operation) error {
		status, response := success(operation)
		schema := jsonSchema(response.Content)
		switch {
		case x.Status == 0:
			return nil
		case x.Status >= http.StatusBadRequest:
			return checkErrorBody(x)
		case x.Status != status:
			return fmt.Errorf("the status is %d, not %d", x.Status, status)
		case schema == nil && !isBlank(x.ResponseBody):
			return errors.New("there is a body, but none is documented")
		case schema == nil:
			return nil
		}
		var body any
		if err := json.Unmarshal(x.ResponseBody, &body); err != nil {
			return fmt.Errorf("the body is not JSON: %w", err)
		}
		return conform("body", schema, body)
	})
}

func check(app string, x Exchange, part string, inspect func(*document, *openapi3.Operation) error) error {
	d, err := documentOf(app)
	if err != nil {
		return err
	}
	operation, err := d.operation(x.Method, x.Path)
	if err == nil {
		err = inspect(d, operation)
	}
	if err != nil {
		return fmt.Errorf("%s %s %s, %s: %w", app, x.Method, x.Path, part, err)
	}
	return nil
}

func isBlank(body []byte) bool {
	body = bytes.TrimSpace(body)
	return len(body) == 0 || string(body) == "{}"
}

func checkQuery(operation *openapi3.Operation, x Exchange) error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(x.Query)) {
		parameter := operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name)
		if parameter == nil {
			problems = append(problems, fmt.Errorf("the parameter %q is not documented", name))
			continue
		}
		schema := parameter.Schema.Value
		if schema.Type.Is(openapi3.TypeArray) {
			schema = schema.Items.Value
		} else if len(x.Query[name]) > 1 {
			problems = append(problems, fmt.Errorf("the parameter %q is repeated, but is not a list", name))
		}
		for _, text := range x.Query[name] {
			problems = append(problems, conform("parameter "+name, schema, typed(schema, text)))
		}
	}
	return errors.Join(problems...)
}

// typed reads a parameter as its schema's type. Text that is no such value stays text, and so fails.
func typed(schema *openapi3.Schema, text string) any {
	switch {
	case schema.Type.Is(openapi3.TypeInteger):
		if n, err := strconv.Atoi(text); err == nil {
			return float64(n)
		}
	case schema.Type.Is(openapi3.TypeNumber):
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			return n
		}
	case schema.Type.Is(openapi3.TypeBoolean) && (text == "true" || text == "false"):
		return text == "true"
	case schema.Format == "date-time":
		// The apps take a bare date as its first second.
		if date, err := time.Parse(time.DateOnly, text); err == nil {
			return date.Format(time.RFC3339)
		}
	}
	return text
}

func (d *document) checkRequestBody(operation *openapi3.Operation, x Exchange) error {
	if operation.RequestBody == nil {
		if !isBlank(x.RequestBody) {
			return errors.New("there is a body, but none is documented")
		}
		return nil
	}
	if !strings.Contains(x.Header.Get("Content-Type"), "json") {
		return errors.New("the body needs a JSON Content-Type")
	}
	var body any
	err := json.Unmarshal(x.RequestBody, &body)
	if err != nil {
		return fmt.Errorf("the body is not JSON: %w", err)
	}
	schema := jsonSchema(operation.RequestBody.Value.Content)
	if strings.HasSuffix(x.Path, "/command") {
		if schema, err = d.commandSchema(body); err != nil {
			return err
		}
	}
	return conform("body", schema, body)
}

// conform reports the first mismatch by its place, without the library's dump of the schema.
func conform(what string, schema *openapi3.Schema, value any) error {
	err := schema.VisitJSON(value)
	if mismatch, ok := errors.AsType[*openapi3.SchemaError](err); ok {
		return fmt.Errorf("%s: %s", strings.Join(append([]string{what}, mismatch.JSONPointer()...), "."), mismatch.Reason)
	}
	return err
}

func checkErrorBody(x Exchange) error {
	if len(x.ResponseBody) == 0 && slices.Contains([]int{http.StatusUnauthorized, http.StatusNotFound, http.StatusMethodNotAllowed}, x.Status) {
		return nil
	}
	var failures []struct{ ErrorMessage string }
	if json.Unmarshal(x.ResponseBody, &failures) == nil && x.Status == http.StatusBadRequest && len(failures) > 0 && failures[0].ErrorMessage != "" {
		return nil
	}
	var single struct {
		Message, ErrorMessage string
		Status                int
	}
	if json.Unmarshal(x.ResponseBody, &single) == nil && (single.Message != "" || single.ErrorMessage != "" || single.Status == x.Status) {
		return nil
	}
	return fmt.Errorf("the body of the %d is none of the apps' error shapes", x.Status)
}
