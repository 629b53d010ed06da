package servarr

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Request reads a request as ASP.NET binds one: names ignore case, unknown names are dropped, and
// a value of the wrong type ends the request with 400.
type Request struct {
	// ID is the route's {id}.
	ID int

	query       map[string][]string
	contentType string
	body        []byte
}

func newRequest(r *http.Request) *Request {
	request := &Request{query: map[string][]string{}, contentType: r.Header.Get("Content-Type")}
	request.body, _ = io.ReadAll(r.Body)
	for name, values := range r.URL.Query() {
		name = strings.ToLower(name)
		request.query[name] = append(request.query[name], Filter(values, func(v string) bool { return v != "" })...)
	}
	return request
}

// Strings returns every value of a repeated parameter.
func (r *Request) Strings(name string) []string { return r.query[strings.ToLower(name)] }

// Has reports whether the parameter has a value.
func (r *Request) Has(name string) bool { return len(r.Strings(name)) > 0 }

// String returns the parameter, or "".
func (r *Request) String(name string) string {
	if !r.Has(name) {
		return ""
	}
	return r.Strings(name)[0]
}

func invalidValue(name, value string) *Fault {
	return Unbindable(name, fmt.Sprintf("The value '%s' is not valid.", value))
}

// Ints returns every value of a repeated parameter. A comma list is not one.
func (r *Request) Ints(name string) []int {
	return Map(r.Strings(name), func(value string) int {
		n, err := strconv.ParseInt(value, 10, 32)
		if err != nil {
			panic(invalidValue(name, value))
		}
		return int(n)
	})
}

// Int returns the parameter, or fallback.
func (r *Request) Int(name string, fallback int) int {
	if !r.Has(name) {
		return fallback
	}
	return r.Ints(name)[0]
}

// Bool returns the parameter, or fallback.
func (r *Request) Bool(name string, fallback bool) bool {
	switch strings.ToLower(r.String(name)) {
	case "":
		return fallback
	case "true":
		return true
	case "false":
		return false
	}
	panic(invalidValue(name, r.String(name)))
}

// Time returns the parameter, or fallback. A bare date is that day's first second.
func (r *Request) Time(name string, fallback time.Time) time.Time {
	if !r.Has(name) {
		return fallback
	}
	for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04:05", time.DateOnly} {
		if t, err := time.Parse(layout, r.String(name)); err == nil {
			return t
		}
	}
	panic(invalidValue(name, r.String(name)))
}

// Enum returns the member that the parameter names or numbers, or "".
func (r *Request) Enum(name string, members ...string) string {
	return Enum(name, r.String(name), "", members...)
}

// Enum returns the member that value names or numbers, or fallback for no value.
func Enum(field, value, fallback string, members ...string) string {
	if value == "" {
		return fallback
	}
	for i, member := range members {
		if member != "" && (strings.EqualFold(member, value) || value == strconv.Itoa(i)) {
			return member
		}
	}
	panic(invalidValue(field, value))
}

// Decode reads the JSON body into v.
func (r *Request) Decode(v any) {
	if !strings.Contains(r.contentType, "json") {
		panic(Problem(http.StatusUnsupportedMediaType))
	}
	if err := json.Unmarshal(r.body, v); err != nil {
		panic(Unbindable("$", "The JSON value could not be converted."))
	}
}

// Allows reports whether a list filter lets the value through. An empty one lets everything.
func Allows[T comparable](filter []T, value T) bool {
	return len(filter) == 0 || slices.Contains(filter, value)
}
