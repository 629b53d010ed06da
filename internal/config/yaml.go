package config

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// node is one value of the file with its dotted name. The file is walked by
// hand because the YAML library's own errors quote values.
type node struct {
	*yaml.Node
	name string
}

// setting is how errors refer to the value.
func (n node) setting() string {
	if n.name == "" {
		return fmt.Sprintf("%s line %d", FileName, n.Line)
	}
	return fmt.Sprintf("%s line %d: %s", FileName, n.Line, n.name)
}

// parse returns the file's one document.
func (l *loader) parse(text string) (root node, ok bool) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return root, ok
		}
		if err != nil {
			l.syntaxError(text, err)
			return root, false
		}
		if len(document.Content) == 0 || isBlank(document.Content[0]) {
			continue
		}
		if ok {
			l.fail(node{Node: &document}.setting(), "starts a second document. Remove the --- line")
			return root, false
		}
		root, ok = node{Node: document.Content[0]}, true
	}
}

func (l *loader) syntaxError(text string, err error) {
	line := 0
	if load, ok := errors.AsType[*yaml.LoadError](err); ok {
		line = load.Mark.Line
	}
	lines := strings.Split(text, "\n")
	if tab := slices.IndexFunc(lines, indentedWithTab); tab >= 0 {
		l.fail(fmt.Sprintf("%s line %d", FileName, tab+1), "is indented with a tab. Indent with spaces")
	} else if line > 0 {
		l.fail(fmt.Sprintf("%s line %d", FileName, line),
			"is not valid YAML. Check the indentation, leave a space after each colon, and put odd values in 'single quotes'")
	} else {
		l.fail(FileName, "is not valid YAML text. Save it as UTF-8")
	}
}

func indentedWithTab(line string) bool {
	return strings.HasPrefix(strings.TrimLeft(line, " "), "\t") && strings.TrimSpace(line) != ""
}

func isBlank(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && (n.Tag == "!!null" || strings.TrimSpace(n.Value) == "")
}

// entries calls visit for each key of a mapping, blank ones left out.
func (l *loader) entries(n node, visit func(key string, value node)) {
	if n.Kind != yaml.MappingNode {
		l.fail(n.setting(), "must hold \"name: value\" lines, with a space after each colon")
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := strings.TrimSpace(pair[0].Value), *pair[1]
		if value.Alias != nil {
			value = *value.Alias
		}
		value.Line = pair[0].Line
		child := node{&value, strings.TrimPrefix(n.name+"."+printableKey(key), ".")}
		if seen[strings.ToLower(key)] {
			l.fail(child.setting(), "is given twice. Keep one")
		} else if !isBlank(&value) {
			visit(key, child)
		}
		seen[strings.ToLower(key)] = true
	}
}

// printableKey withholds a key that may be a secret typed on the wrong side of a colon.
func printableKey(key string) string {
	if len(key) > 28 || strings.ContainsAny(key, ":= /") {
		return "(unreadable name)"
	}
	return key
}

// fields reads a mapping whose keys are fixed.
func (l *loader) fields(n node, readers map[string]func(node)) {
	l.entries(n, func(key string, value node) {
		if read, ok := readers[strings.ToLower(key)]; ok {
			read(value)
			return
		}
		l.fail(value.setting(), "is not a setting. Valid here: %s", strings.Join(slices.Sorted(maps.Keys(readers)), ", "))
	})
}

// text is a scalar as it was typed: a key of digits is not a number.
func (l *loader) text(n node) string {
	value := strings.TrimSpace(n.Value)
	switch {
	case n.Kind != yaml.ScalarNode:
		l.fail(n.setting(), "must be a single value. Put it in 'single quotes' if it holds brackets or a colon")
	case strings.IndexAny(value, "“”‘’„") == 0:
		l.fail(n.setting(), "is in curly quotes, which would become part of it. Use straight quotes")
	}
	return value
}

// list reads a sequence, or one value with commas.
func (l *loader) list(n node) []string {
	var items []string
	if n.Kind != yaml.SequenceNode {
		return strings.FieldsFunc(l.text(n), func(r rune) bool { return r == ',' || r == ' ' })
	}
	for _, item := range n.Content {
		items = append(items, l.text(node{item, n.name}))
	}
	return items
}

func (l *loader) textInto(target *string) func(node) {
	return func(n node) { *target = l.text(n) }
}

func (l *loader) switchInto(target *bool) func(node) {
	return func(n node) {
		switch strings.ToLower(l.text(n)) {
		case "true", "yes", "on":
			*target = true
		case "false", "no", "off":
			*target = false
		default:
			l.fail(n.setting(), "must be true or false")
		}
	}
}
