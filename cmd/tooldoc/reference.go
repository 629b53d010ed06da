package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/catalog/jsontree"
)

const preface = `# Tools

<!-- Generated from the catalog by "go run ./cmd/tooldoc". Do not edit. -->

A connection is offered the operations that its [profile and groups](architecture.md#authority) and the enabled apps all allow; ` + "`bosun tools`" + ` lists them. A destructive operation asks a person first.

` + "`x?` is optional and `x[]` is a list. A `med_ ref` is a reference from an earlier result. In result paths, `a.{b,c}` is `a.b` and `a.c`, and `*` marks what needs `detail: \"full\"`." + `
`

type markdown struct{ strings.Builder }

func reference(tools []*catalog.Tool) string {
	var m markdown
	m.WriteString(preface)
	var index [][]string
	for _, t := range tools {
		summary, _, _ := strings.Cut(t.Doc, ". ")
		index = append(index, []string{fmt.Sprintf("[`%s`](#%[1]s)", t.Name), string(t.Group), whole(t).Risk().String(), strings.TrimSuffix(summary, ".")})
	}
	m.table([]string{"Tool", "Group", "Highest risk", "Does"}, index)
	for _, t := range tools {
		m.tool(whole(t))
	}
	return m.String()
}

func whole(t *catalog.Tool) catalog.Offered {
	return catalog.Offered{Tool: t, Operations: t.Operations}
}

func (m *markdown) tool(t catalog.Offered) {
	fmt.Fprintf(m, "\n## %s\n\n%s\n", t.Name, t.Doc)
	if t.Needs != nil {
		fmt.Fprintf(m, "\nNeeds one of: %s.\n", strings.Join(t.Needs, ", "))
	}
	if t.Resource != nil {
		fmt.Fprintf(m, "\nAlso the resource `%s`.\n", t.Resource.Template)
	}
	var operations [][]string
	for _, op := range t.Operations {
		var own []string
		for _, a := range t.Own(op) {
			own = append(own, a.Signature())
		}
		operations = append(operations, []string{code(op.Name), strings.Join(op.Apps, ", "), authority(op), code(own...), op.Doc})
	}
	m.table([]string{cmp.Or(code(t.Selector), "Operation"), "Apps", "Risk", "Own arguments", "Note"}, operations)
	m.table([]string{"Argument", "Type", "Values", "Meaning"}, argumentRows("", t.Arguments()))
	m.paths(t.Operations)
}

func authority(op *catalog.Operation) string {
	text := op.Risk.String()
	if op.AdminOnly {
		text += ", admin only"
	}
	if op.AlwaysAsks {
		text += ", always asks"
	}
	return text
}

func argumentRows(prefix string, arguments []*catalog.Argument) (rows [][]string) {
	for _, a := range arguments {
		signature, _, _ := strings.Cut(a.Signature(), "{")
		rows = append(rows, []string{code(prefix + signature), a.Type, values(a), a.Description()})
		rows = append(rows, argumentRows(prefix+a.Name+".", a.Fields)...)
	}
	return rows
}

func values(a *catalog.Argument) string {
	switch {
	case a.Min != nil && a.Max != nil:
		return fmt.Sprintf("%d to %d", *a.Min, *a.Max)
	case a.Min != nil:
		return fmt.Sprintf("from %d", *a.Min)
	case a.Max != nil:
		return fmt.Sprintf("up to %d", *a.Max)
	}
	return cmp.Or(code(a.Enum...), a.Format)
}

// paths lists what each operation returns, joining those that return the same.
func (m *markdown) paths(operations []*catalog.Operation) {
	var shapes []string
	names := map[string][]string{}
	for _, op := range operations {
		shape := jsontree.ShapeOf(op.Data...).String()
		if shape != "" && names[shape] == nil {
			shapes = append(shapes, shape)
		}
		names[shape] = append(names[shape], op.Name)
	}
	if shapes == nil {
		return
	}
	m.WriteString("\nResult paths:\n\n")
	for _, shape := range shapes {
		label := ""
		if len(names[shape]) < len(operations) {
			label = code(names[shape]...) + ": "
		}
		fmt.Fprintf(m, "- %s%s\n", label, code(shape))
	}
}

// table leaves out the columns that no row fills.
func (m *markdown) table(heading []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	m.WriteString("\n")
	for _, row := range slices.Concat([][]string{heading, slices.Repeat([]string{"---"}, len(heading))}, rows) {
		for column, cell := range row {
			if slices.ContainsFunc(rows, func(other []string) bool { return other[column] != "" }) {
				fmt.Fprintf(m, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
			}
		}
		m.WriteString("|\n")
	}
}

func code(words ...string) string {
	if strings.Join(words, "") == "" {
		return ""
	}
	return "`" + strings.Join(words, "`, `") + "`"
}
