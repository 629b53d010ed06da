package catalog

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"bosun/internal/catalog/ref"
	"bosun/internal/lists"
)

// Argument is one field of an operation's input struct. The json tag names
// it, doc describes it, and arg holds its rules, separated by spaces:
//
//	required        must be given
//	nonblank        may be left out or null, but not blank
//	ref=med         a reference of that kind
//	enum=a,b        one of those words
//	min=1 max=100   bounds of a number
//	len=200         most characters in a text
//	items=50        most items in a list, 50 unless given
//	or=all          a word that may stand in place of a list of numbers
//	date, time      a calendar date, or an instant
//
// On a list, the rules other than required and items apply to each item.
type Argument struct {
	Name, Doc string
	// Type is the JSON type of the value, or of each item when List is set.
	Type     string
	List     bool
	Required bool
	Ref      ref.Kind
	Enum     []string
	Min, Max *int
	Format   string
	Fields   []*Argument

	maxLength, maxItems int
	word                string
	nonblank            bool
}

var argumentsByType sync.Map

// Arguments lists the operation's own arguments.
func (op *Operation) Arguments() []*Argument { return argumentsOf(op.input) }

// ArgumentsOf lists the arguments that In's fields stand for.
func ArgumentsOf[In any]() []*Argument { return argumentsOf(reflect.TypeFor[In]()) }

func argumentsOf(t reflect.Type) []*Argument {
	if known, ok := argumentsByType.Load(t); ok {
		return known.([]*Argument)
	}
	var arguments []*Argument
	for field := range t.Fields() {
		if field.Anonymous || field.Tag.Get("json") == ",embed" {
			arguments = append(arguments, argumentsOf(field.Type)...)
		} else {
			arguments = append(arguments, newArgument(field))
		}
	}
	arguments = slices.Clip(arguments)
	argumentsByType.Store(t, arguments)
	return arguments
}

func newArgument(field reflect.StructField) *Argument {
	a := &Argument{Name: field.Tag.Get("json"), Doc: field.Tag.Get("doc"), maxLength: 512, maxItems: 50}
	t := field.Type
	if a.List = t.Kind() == reflect.Slice; a.List || t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch t.Kind() {
	case reflect.Bool:
		a.Type = "boolean"
	case reflect.Int:
		a.Type = "integer"
	case reflect.Float64:
		a.Type = "number"
	case reflect.Map:
		a.Type = "object" // With no Fields, it is checked by whoever takes it.
	case reflect.Struct:
		a.Type, a.Fields = "object", argumentsOf(t)
	default:
		a.Type = "string"
	}
	for rule := range strings.FieldsSeq(field.Tag.Get("arg")) {
		name, value, _ := strings.Cut(rule, "=")
		number, _ := strconv.Atoi(value)
		switch name {
		case "required":
			a.Required = true
		case "nonblank":
			a.nonblank = true
		case "ref":
			a.Ref = ref.Kind(value)
		case "enum":
			a.Enum = strings.Split(value, ",")
		case "min":
			a.Min = &number
		case "max":
			a.Max = &number
		case "len":
			a.maxLength = number
		case "items":
			a.maxItems = number
		case "or":
			a.word = value
		case "date", "time":
			a.Format = name
		default:
			panic("tool: unknown rule " + rule + " on " + field.Name)
		}
	}
	return a
}

func find(arguments []*Argument, name string) *Argument {
	found, _ := lists.Find(arguments, func(a *Argument) bool { return a.Name == name })
	return found
}

// Signature writes the argument as descriptions list it: name, [] for a list, ? if optional.
func (a *Argument) Signature() string {
	text := a.Name
	if a.List {
		text += "[]"
	}
	if !a.Required {
		text += "?"
	}
	if a.Fields != nil {
		text += "{" + signatures(a.Fields) + "}"
	}
	return text
}

func signatures(arguments []*Argument) string {
	return strings.Join(lists.Map(arguments, (*Argument).Signature), ", ")
}

// union merges the arguments of several operations into one flat list, in which none is required.
func union(into []*Argument, arguments []*Argument) []*Argument {
	for _, a := range arguments {
		merged := find(into, a.Name)
		if merged == nil {
			merged = new(*a)
			merged.Required, merged.Fields = false, nil
			into = append(into, merged)
		}
		if merged.Ref != a.Ref {
			merged.Ref = ""
		}
		if merged.Doc == "" {
			merged.Doc = a.Doc
		}
		merged.Fields = union(merged.Fields, a.Fields)
	}
	return into
}
