package replay

import (
	"fmt"
	"strconv"
	"strings"
)

// place is where a value stands in an exchange.
type place struct {
	route string
	// field has a dot before each name, and nothing for lists: ".records.movie.id".
	field string
	// label is field with the lists' indexes, for messages.
	label string
}

func (p place) member(name string) place {
	return place{route: p.route, field: p.field + "." + name, label: p.label + "." + name}
}

func (p place) item(index int) place {
	p.label += fmt.Sprintf("[%d]", index)
	return p
}

// is reports whether a pattern, as the package comment describes them, names this place.
func (p place) is(pattern string) bool {
	if strings.HasPrefix(pattern, "/") {
		route, field, hasField := strings.Cut(pattern, " ")
		return hasField && matchesPrefix(route, p.route) && p.is(field)
	}

	if strings.HasPrefix(pattern, ".") {
		return p.field == pattern
	}
	return strings.HasSuffix(p.field, "."+pattern)
}

// isWithin reports whether a pattern names this place or one around it.
func (p place) isWithin(pattern string) bool {
	for p.field != "" {
		if p.is(pattern) {
			return true
		}
		p.field = p.field[:strings.LastIndex(p.field, ".")]
	}
	return false
}

// scalarText writes a value as a path or a form would have it.
func scalarText(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}
