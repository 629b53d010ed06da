package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/gate"
)

// Schema is the part of JSON Schema that every host accepts. Lengths, patterns
// and unknown keys are enforced in code, because some hosts choke on them.
type Schema struct {
	Type        string     `json:"type"`
	Description string     `json:"description,omitzero"`
	Enum        []string   `json:"enum,omitzero"`
	Minimum     *int       `json:"minimum,omitzero"`
	Maximum     *int       `json:"maximum,omitzero"`
	Items       *Schema    `json:"items,omitzero"`
	Properties  Properties `json:"properties,omitempty"`
	Required    []string   `json:"required,omitzero"`
}

// Property is one named part of an object.
type Property struct {
	Name   string
	Schema *Schema
}

// Properties keep their order, so that the selector comes first.
type Properties []Property

// MarshalJSONTo writes them as one object.
func (p Properties) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, property := range p {
		if err := encoder.WriteToken(jsontext.String(property.Name)); err != nil {
			return err
		}
		if err := json.MarshalEncode(encoder, property.Schema); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndObject)
}

func (a *Argument) schema() *Schema {
	s := &Schema{Type: a.Type, Enum: a.Enum, Minimum: a.Min, Maximum: a.Max}
	for _, field := range a.Fields {
		s.Properties = append(s.Properties, Property{field.Name, field.schema()})
	}
	if a.word != "" {
		s = &Schema{Type: "string"} // Hosts mangle unions, and text can hold either. A real list is taken too.
	} else if a.List {
		s = &Schema{Type: "array", Items: s}
	}
	s.Description = a.Description()
	return s
}

// Description is the argument's documentation, led by its kind of reference.
func (a *Argument) Description() string {
	if a.Ref == "" {
		return a.Doc
	}
	return strings.TrimSpace(fmt.Sprintf("%s_ ref %s", a.Ref, a.Doc))
}

// Offered is a tool with the operations that one caller may use.
type Offered struct {
	*Tool
	Operations []*Operation
	// planOnly is set when the caller may apply none of them.
	planOnly bool
}

// Changes reports whether any of the operations goes through the gate.
func (o Offered) Changes() bool { return slices.ContainsFunc(o.Operations, (*Operation).Changes) }

func (o Offered) modes() Modes { return *cmp.Or(o.Modes, &PlanFirst) }

// takesPlan reports whether a call may consist of a plan alone.
func (o Offered) takesPlan() bool { return o.Changes() && !o.planOnly && !o.modes().NoPlans }

// controls are the arguments that the catalog itself reads.
func (o Offered) controls() []*Argument {
	var controls []*Argument
	if o.Selector != "" {
		selector := &Argument{Name: o.Selector, Type: "string", Required: !o.takesPlan(), maxLength: 64}
		for _, op := range o.Operations {
			selector.Enum = append(selector.Enum, op.Name)
		}
		controls = append(controls, selector)
	}
	if modes := o.modes(); o.Changes() {
		mode := &Argument{Name: "mode", Type: "string", Required: modes.Required, Enum: []string{modes.Plan, modes.Apply}, Doc: modes.Doc, maxLength: 64}
		if o.planOnly {
			mode.Enum, mode.Doc = mode.Enum[:1], ""
		}
		controls = append(controls, mode)
	}
	if o.takesPlan() {
		controls = append(controls, &Argument{Name: "plan", Type: "string", Ref: "pln", Doc: "to apply, alone with mode", maxLength: 128})
	}
	return controls
}

// Arguments lists the controls and then every operation's arguments, merged.
func (o Offered) Arguments() []*Argument {
	if o.Dispatch != nil {
		return slices.Concat(o.Dispatch.Arguments, o.controls())
	}
	var merged []*Argument
	for _, op := range o.Operations {
		merged = union(merged, op.Arguments())
	}
	if o.Selector == "" && !o.takesPlan() {
		return slices.Concat(o.Operations[0].Arguments(), o.controls())
	}
	return append(o.controls(), merged...)
}

// InputSchema is one flat object.
func (o Offered) InputSchema() *Schema {
	s := &Schema{Type: "object"}
	for _, a := range o.Arguments() {
		s.Properties = append(s.Properties, Property{a.Name, a.schema()})
		if a.Required {
			s.Required = append(s.Required, a.Name)
		}
	}
	return s
}

// Own lists the arguments that not every operation of the tool takes, and the required ones.
func (o Offered) Own(op *Operation) []*Argument {
	return slices.DeleteFunc(slices.Clone(op.Arguments()), func(a *Argument) bool {
		return !a.Required && !slices.ContainsFunc(o.Operations, func(other *Operation) bool { return find(other.Arguments(), a.Name) == nil })
	})
}

// variants lists each operation's arguments, joining neighbours that take the same.
func (o Offered) variants() string {
	if o.Selector == "" {
		if own := o.Own(o.Operations[0]); o.Dispatch == nil && o.takesPlan() && len(own) > 0 {
			return "Without plan, needs " + signatures(own) + "."
		}
		return ""
	}
	var lines []string
	owns, names := make([]string, len(o.Operations)), ""
	for i, op := range o.Operations {
		owns[i] = signatures(o.Own(op))
	}
	for i, op := range o.Operations {
		names += op.Name
		own := owns[i]
		if next := i + 1; next < len(o.Operations) && op.Doc+o.Operations[next].Doc == "" && owns[next] == own {
			names += "|"
			continue
		}
		if op.Doc != "" {
			names += " (" + op.Doc + ")"
		}
		if own != "" {
			names += ": " + own
		}
		lines, names = append(lines, names), ""
	}
	if len(lines) == 1 && owns[0]+o.Operations[0].Doc == "" {
		return "" // It would only repeat the selector's enum.
	}
	return fmt.Sprintf("Arguments by %s. %s.", o.Selector, strings.Join(lines, "; "))
}

// Description is the tool's text for a model. The variants go here, since
// some hosts drop a schema's own description.
func (o Offered) Description() string {
	return strings.TrimSpace(o.Doc + " " + o.variants())
}

// Risk is the highest risk among the operations on offer.
func (o Offered) Risk() gate.Risk {
	risk := gate.Read
	if o.planOnly {
		return risk
	}
	for _, op := range o.Operations {
		if risk = min(risk, op.Risk); op.AlwaysAsks {
			return gate.Destructive
		}
	}
	return risk
}
