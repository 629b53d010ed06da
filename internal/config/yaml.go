package config

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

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
		root = node{Node: document.Content[0]}
		ok = true
	}
}

func (l *loader) syntaxError(text string, err error) {
	line := 0
	if load, ok := errors.AsType[*yaml.LoadError](err); ok {
		line = load.Mark.Line
	}
	lines := strings.Split(text, "\n")
	if at := slices.IndexFunc(lines, func(line string) bool { return !utf8.ValidString(line) }); at >= 0 {
		l.fail(fmt.Sprintf("%s line %d", FileName, at+1), "is not UTF-8 text. Save the file as UTF-8")
	} else if tab := slices.IndexFunc(lines, indentedWithTab); tab >= 0 {
		l.fail(fmt.Sprintf("%s line %d", FileName, tab+1), "is indented with a tab. Indent with spaces")
	} else if at := slices.IndexFunc(lines, pastedFromPage); at >= 0 {
		l.fail(fmt.Sprintf("%s line %d", FileName, at+1), "has a ``` fence or a no-break space, as text copied from a web page does. Remove it or type a plain space")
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

func pastedFromPage(line string) bool {
	return strings.HasPrefix(line, "```") || strings.Contains(line, "\u00a0")
}

func isBlank(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && (n.Tag == "!!null" || strings.TrimSpace(n.Value) == "")
}

// entries calls visit for each key of a mapping. Errors show a key only if it
// resembles one of the expected names.
func (l *loader) entries(n node, expected []string, visit func(key string, value node)) {
	for _, pair := range l.pairs(n, 0) {
		key := strings.TrimSpace(pair[0].Value)
		value := *followAlias(pair[1])
		value.Line = pair[0].Line
		child := node{&value, strings.TrimPrefix(n.name+"."+l.Apps.printableKey(key, expected), ".")}
		if value.Style&yaml.TaggedStyle != 0 && value.Tag != "!!str" {
			l.fail(child.setting(), "begins with !, which YAML reads as a tag. Give the value itself, in 'single quotes'")
			continue
		}
		visit(key, child)
	}
}

// maxMergeDepth stops a mapping that merges itself.
const maxMergeDepth = 8

// maxValues bounds the walk, since a few lines of anchors can stand for billions of values.
const maxValues = 20_000

// affords counts a mapping or a list, and reports whether it may be read.
func (l *loader) affords(n node) bool {
	wasOver := l.walked > maxValues
	count := len(n.Content)
	if n.Kind == yaml.MappingNode {
		count /= 2
	}
	if l.walked += max(1, count); l.walked > maxValues && !wasOver {
		l.problems = nil // They would bury this one.
		l.fail(FileName, "is over the limit of %d settings, counting each use of its anchors. Remove what is repeated", maxValues)
	}
	return l.walked <= maxValues
}

// pairs returns a mapping's keys and values, then those that it takes over with "<<".
func (l *loader) pairs(n node, depth int) [][]*yaml.Node {
	if !l.affords(n) {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		l.fail(n.setting(), "must hold \"name: value\" lines, with a space after each colon")
		return nil
	}
	if depth > maxMergeDepth {
		l.fail(n.setting(), "merges itself with <<. Remove that line")
		return nil
	}
	var own, merged [][]*yaml.Node
	seen := map[string]bool{}
	isNew := func(key *yaml.Node) bool {
		name := strings.ToLower(strings.TrimSpace(key.Value))
		was := seen[name]
		seen[name] = true
		return !was
	}
	for pair := range slices.Chunk(n.Content, 2) {
		switch {
		case !isNew(pair[0]):
			l.fail(node{pair[0], n.name}.setting(), "has a name that is given twice. Keep one")
		case pair[0].Value == "<<":
			sources := []*yaml.Node{followAlias(pair[1])}
			if sources[0].Kind == yaml.SequenceNode {
				sources = sources[0].Content
			}
			for _, source := range sources {
				merged = append(merged, l.pairs(node{followAlias(source), n.name}, depth+1)...)
			}
		default:
			own = append(own, pair)
		}
	}
	return append(own, slices.DeleteFunc(merged, func(pair []*yaml.Node) bool { return !isNew(pair[0]) })...)
}

func followAlias(n *yaml.Node) *yaml.Node {
	if n.Alias != nil {
		return n.Alias
	}
	return n
}

// fields reads a mapping whose keys are fixed. A blank value means the default.
func (l *loader) fields(n node, readers map[string]func(node)) {
	names := slices.Sorted(maps.Keys(readers))
	l.entries(n, names, func(key string, value node) {
		read, known := readers[strings.ToLower(key)]
		switch {
		case n.name == "" && strings.HasPrefix(key, "x-"): // A place for anchors, as in Compose files.
		case !known:
			l.fail(value.setting(), "is not a setting. %sValid here: %s", l.Apps.keyAdvice(key, n.name, names), strings.Join(names, ", "))
		case !isBlank(value.Node):
			read(value)
		}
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
	if !l.affords(n) {
		return nil
	}
	for _, item := range n.Content {
		items = append(items, l.text(node{followAlias(item), n.name}))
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
