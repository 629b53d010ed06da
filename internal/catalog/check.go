package catalog

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"bosun/internal/fault"
)

// checker turns what hosts really send into checked arguments. Hosts send
// numbers, lists and objects as strings, and fill optional arguments with
// null, "" or 0; none of that is an error, and none of it means anything.
type checker struct {
	// subject is the operation, as errors name it.
	subject string
	// changes is set when the arguments are for a change, and call once its operation is known.
	changes bool
	call    *Call

	references []string
	// blanks counts the arguments that were given, not as null, and count as absent.
	blanks int
}

// minPadding is how many blank arguments show that a host fills in all that it has no value for.
const minPadding = 3

func invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidInput, format, args...)
}

// object checks given against wanted. A name among tolerated, which are other
// operations' arguments, passes only with a value that says nothing.
func (c *checker) object(prefix string, given map[string]any, wanted, tolerated []*Argument) (map[string]any, error) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if find(wanted, name) == nil && (find(tolerated, name) == nil || !isZero(given[name])) {
			return nil, c.unknownArgument(prefix, name, wanted)
		}
	}
	checked := map[string]any{}
	for _, a := range wanted {
		var inner []*Argument
		if wide := find(tolerated, a.Name); wide != nil {
			inner = wide.Fields
		}
		value, err := c.argument(prefix+a.Name, a, given[a.Name], inner)
		switch {
		case err != nil:
			return nil, err
		case value != nil:
			checked[a.Name] = value
		case a.Required:
			return nil, invalid("%s needs %s.", c.subject, prefix+a.Name).Fix("Give it as %s.", a.expectation())
		case given[a.Name] != nil && given[a.Name] != "null":
			c.blanks++
		}
	}
	return checked, nil
}

// argument returns nil for a value that counts as absent.
func (c *checker) argument(name string, a *Argument, value any, inner []*Argument) (any, error) {
	if text, isText := value.(string); isText {
		text = strings.TrimSpace(text)
		if text == "" && a.nonblank {
			return nil, invalid("%s is blank.", name).Fix("Give its value. If none is meant, leave it out or give null.")
		}
		if value = text; text == "" || text == "null" && !a.Required {
			return nil, nil
		}
		if a.word != "" && text[0] != '[' && strings.Contains(text, ",") {
			text = "[" + text + "]"
		}
		var decoded any
		if (a.Type != "string" || a.List && text[0] == '[') && json.Unmarshal([]byte(text), &decoded) == nil {
			value = decoded
		}
	}
	if value == nil {
		return nil, nil
	}
	if a.List {
		return c.list(name, a, value)
	}
	wrong := func() (any, error) {
		return nil, invalid("%s is not valid.", name).Fix("Give it as %s.", a.expectation())
	}
	switch a.Type {
	case "boolean":
		if _, ok := value.(bool); !ok {
			return wrong()
		}
	case "number":
		if n, ok := value.(float64); !ok || a.Min != nil && n < float64(*a.Min) || a.Max != nil && n > float64(*a.Max) {
			return wrong()
		}
	case "integer":
		n, ok := value.(float64)
		if ok && n == 0 && !a.Required && a.Min != nil && *a.Min > 0 {
			return nil, nil
		}
		if !ok || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 || a.Min != nil && int(n) < *a.Min || a.Max != nil && int(n) > *a.Max {
			return wrong()
		}
		value = int(n)
	case "object":
		given, ok := value.(map[string]any)
		if !ok {
			return wrong()
		}
		if a.Fields == nil {
			return given, nil
		}
		checked, err := c.object(name+".", given, a.Fields, inner)
		if len(checked) == 0 {
			return nil, err
		}
		value = checked
	default:
		text, ok := a.text(value)
		if !ok {
			return wrong()
		}
		if value = text; a.Ref != "" {
			c.references = append(c.references, text)
		}
	}
	return value, nil
}

func (c *checker) list(name string, a *Argument, value any) (any, error) {
	given, isList := value.([]any)
	if !isList {
		given = []any{value}
	}
	if len(given) == 1 && a.word != "" && strings.EqualFold(fmt.Sprint(given[0]), a.word) {
		return a.word, nil
	}
	if len(given) > a.maxItems {
		return nil, invalid("%s has %d items, and at most %d are allowed.", name, len(given), a.maxItems).Fix("Split them over several calls.")
	}
	each := *a
	each.List, each.Required, each.word = false, true, ""
	var checked []any
	for i, item := range given {
		value, err := c.argument(fmt.Sprintf("%s[%d]", name, i), &each, item, nil)
		if err != nil && a.word != "" {
			return nil, fault.From(err).Fix("Give %s as %s.", name, a.expectation())
		}
		if err != nil {
			return nil, err
		}
		if value == nil {
			// Dropping it could leave an empty filter, which selects everything.
			return nil, invalid("%s[%d] is blank.", name, i).Fix("Give it as %s.", each.expectation())
		}
		if a.Type == "object" || !slices.Contains(checked, value) {
			checked = append(checked, value)
		}
	}
	if checked == nil {
		return nil, nil
	}
	return checked, nil
}

// text checks a string. A number passes as one, since titles such as 1917 arrive so.
func (a *Argument) text(value any) (string, bool) {
	text, ok := value.(string)
	if n, isNumber := value.(float64); isNumber {
		text, ok = strconv.FormatFloat(n, 'f', -1, 64), true
	}
	switch {
	case !ok || utf8.RuneCountInString(text) > a.maxLength:
		return "", false
	case a.Ref != "":
		return text, a.Ref.Matches(text)
	case a.Enum != nil:
		return text, slices.Contains(a.Enum, text)
	case a.Format == "date":
		day, err := time.Parse(time.DateOnly, text)
		return text, err == nil && day.Year() > 1
	case a.Format == "time":
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
			if at, err := time.Parse(layout, text); err == nil {
				// Its zone can move a time into a year that cannot be written.
				return at.UTC().Format(time.RFC3339), at.UTC().Year() >= 0 && at.UTC().Year() <= 9999
			}
		}
		return "", false
	}
	return text, true
}

func (a *Argument) expectation() string {
	text := fmt.Sprintf("text of at most %d characters", a.maxLength)
	switch {
	case a.Type == "boolean":
		text = "true or false"
	case a.Type == "integer" && a.Min != nil && a.Max != nil:
		text = fmt.Sprintf("a whole number from %d to %d", *a.Min, *a.Max)
	case a.Type == "integer" && a.Min != nil:
		text = fmt.Sprintf("a whole number from %d up", *a.Min)
	case a.Type == "integer":
		text = "a whole number"
	case a.Type == "number" && a.Min != nil:
		text = fmt.Sprintf("a number from %d up", *a.Min)
	case a.Type == "number":
		text = "a number"
	case a.Type == "object" && a.Fields == nil:
		text = "an object"
	case a.Type == "object":
		text = "an object with at least one of: " + signatures(a.Fields)
	case a.Ref != "":
		text = fmt.Sprintf("a %s_ reference from an earlier result", a.Ref)
	case a.Enum != nil:
		text = "one of: " + strings.Join(a.Enum, ", ")
	case a.Format == "date":
		text = "a real date, YYYY-MM-DD"
	case a.Format == "time":
		text = "a timestamp with its zone, such as 2026-01-31T18:00:00Z"
	}
	if a.word != "" {
		return fmt.Sprintf("%q or a list, each item %s", a.word, text)
	}
	if a.List {
		return fmt.Sprintf("a list of 1 to %d items, each %s", a.maxItems, text)
	}
	return text
}

func isZero(value any) bool {
	switch value := value.(type) {
	case string:
		return slices.Contains([]string{"", "null", "false", "0", "[]", "{}", "default"}, strings.TrimSpace(value))
	case []any:
		return len(value) == 0
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), func(v any) bool { return !isZero(v) })
	}
	return value == nil || value == false || value == 0.0
}

// Canonical writes checked arguments, without the named ones, so that the
// order of names and of list items makes no difference.
func Canonical(arguments map[string]any, without ...string) string {
	var sorted func(value any) any
	sorted = func(value any) any {
		switch value := value.(type) {
		case map[string]any:
			out := map[string]any{}
			for name, member := range value {
				out[name] = sorted(member)
			}
			return out
		case []any:
			return slices.SortedFunc(slices.Values(value), func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		}
		return value
	}
	all := sorted(arguments).(map[string]any)
	for _, name := range without {
		delete(all, name)
	}
	encoded, _ := json.Marshal(all, json.Deterministic(true)) // They came from JSON.
	return string(encoded)
}
