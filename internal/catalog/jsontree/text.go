package jsontree

import (
	"slices"
	"strconv"
	"strings"
)

// From this many records on, a table is shorter than a line of names and values for each.
const tableFrom = 3

type cell struct {
	path string
	node *Node
}

// cells flattens an object to its leaves and arrays, leaving out the empty.
func (n *Node) cells(prefix string, out []cell) []cell {
	for i, key := range n.Keys {
		switch member := n.Items[i]; {
		case member.Kind == Object:
			out = member.cells(prefix+key+".", out)
		case member.Kind != Array || len(member.Items) > 0:
			out = append(out, cell{prefix + key, member})
		}
	}
	return out
}

func (n *Node) isRecords() bool {
	return n.Kind == Array && len(n.Items) > 0 && n.Items[0].Kind == Object
}

// Lines writes an object as compact text: its own values on one line, then
// each list of records as a table with a row a record. Nothing is left out.
func (n *Node) Lines() []string {
	var own []cell
	var tables []string
	for _, c := range n.cells("", nil) {
		if c.node.isRecords() {
			tables = append(tables, table(c.path, c.node.Items)...)
		} else {
			own = append(own, c)
		}
	}
	if len(own) == 0 {
		return tables
	}
	return append([]string{pairs(own)}, tables...)
}

// Inline writes a value on one line.
func (n *Node) Inline() string {
	switch n.Kind {
	case Object:
		return pairs(n.cells("", nil))
	case Array:
		parts := make([]string, len(n.Items))
		for i, item := range n.Items {
			if parts[i] = item.Inline(); item.Kind == Object {
				parts[i] = "{" + parts[i] + "}"
			}
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	// Quoted whenever it could pass for the end of its own field.
	if n.Value == "" || strings.ContainsAny(n.Value, " ,=|\"[]{}") {
		return strconv.Quote(n.Value)
	}
	return n.Value
}

func pairs(cells []cell) string {
	parts := make([]string, len(cells))
	for i, c := range cells {
		parts[i] = c.path + "=" + c.node.Inline()
	}
	return strings.Join(parts, " ")
}

func table(name string, records []*Node) []string {
	lines := []string{name + ":"}
	if len(records) < tableFrom {
		for _, record := range records {
			lines = append(lines, "- "+record.Inline())
		}
		return lines
	}
	var paths []string
	columns := map[string][]*Node{}
	for row, record := range records {
		for _, c := range record.cells("", nil) {
			if columns[c.path] == nil {
				paths, columns[c.path] = append(paths, c.path), make([]*Node, len(records))
			}
			columns[c.path][row] = c.node
		}
	}
	var header []string
	var constant []cell
	rows := make([][]string, len(records))
	for _, path := range paths {
		texts := make([]string, len(records))
		for row, node := range columns[path] {
			texts[row] = tableCell(node)
		}
		if texts[0] != "" && !slices.ContainsFunc(texts, func(text string) bool { return text != texts[0] }) {
			constant = append(constant, cell{path, columns[path][0]})
			continue
		}
		header = append(header, path)
		for row, text := range texts {
			rows[row] = append(rows[row], text)
		}
	}
	if lines[0] = name + " (" + strconv.Itoa(len(records)) + "):"; constant != nil {
		lines[0] += " all have " + pairs(constant)
	}
	if header == nil {
		return lines
	}
	lines = append(lines, strings.Join(header, " | "))
	for _, row := range rows {
		if len(row) == 1 {
			row[0] = "- " + row[0] // Alone on its line, an app's text could pass for bosun's.
		}
		lines = append(lines, strings.TrimRight(strings.Join(row, " | "), " "))
	}
	return lines
}

func tableCell(n *Node) string {
	if n == nil {
		return ""
	}
	text := n.Value
	if n.Kind == Array {
		text = n.Inline()
	}
	if strings.Contains(text, "|") {
		return strings.NewReplacer(`\`, `\\`, "|", `\|`).Replace(text)
	}
	return text
}
