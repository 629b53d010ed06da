package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// remove takes a key and its value out of a mapping. Comments on lines of
// their own stay: they may be about a neighbour, or be settings put aside.
func remove(document, mapping *yaml.Node, at int) {
	key := mapping.Content[at]
	comments := joinComments(key.HeadComment, ownLineComments(mapping.Content[at+1]), key.FootComment)
	mapping.Content = slices.Delete(mapping.Content, at, at+2)
	switch {
	case at < len(mapping.Content):
		mapping.Content[at].HeadComment = joinComments(comments, mapping.Content[at].HeadComment)
	case at > 0:
		mapping.Content[at-2].FootComment = joinComments(mapping.Content[at-2].FootComment, comments)
	default:
		document.FootComment = joinComments(comments, document.FootComment)
	}
}

func ownLineComments(n *yaml.Node) string {
	comments := n.HeadComment
	for _, child := range n.Content {
		comments = joinComments(comments, ownLineComments(child))
	}
	return joinComments(comments, n.FootComment)
}

func joinComments(comments ...string) string {
	return strings.Join(slices.DeleteFunc(comments, func(c string) bool { return c == "" }), "\n")
}

// spacedLike puts back the blank lines above keys and their comments, which the YAML library drops.
func spacedLike(old, written string) string {
	oldLines := strings.Split(old, "\n")
	lines := strings.Split(written, "\n")
	oldKeys := keyLines(old)
	for name, at := range keyLines(written) {
		// Both texts are read upwards from the key, for as long as they have the same comments.
		for was := min(oldKeys[name], len(oldLines)) - 1; was >= 0 && at > 0 && at < len(lines); was-- {
			line := strings.TrimSpace(oldLines[was])
			above := strings.TrimSpace(lines[at-1])
			if line == above && (line == "" || line[0] == '#') {
				at--
				continue
			}
			if line != "" {
				break
			}
			if lines[at] != "" && lines[at][0] != '\n' {
				lines[at] = "\n" + lines[at]
			}
		}
	}
	return strings.Join(lines, "\n")
}

// keyLines maps each key's dotted name to the index of its line.
func keyLines(text string) map[string]int {
	found := map[string]int{}
	var walk func(n *yaml.Node, name string)
	walk = func(n *yaml.Node, name string) {
		if n.Kind != yaml.MappingNode || n.Style&yaml.FlowStyle != 0 {
			return
		}
		for pair := range slices.Chunk(n.Content, 2) {
			found[name+"."+pair[0].Value] = pair[0].Line - 1
			walk(pair[1], name+"."+pair[0].Value)
		}
	}
	if root, ok := (&loader{}).parse(text); ok {
		walk(root.Node, "")
	}
	return found
}
