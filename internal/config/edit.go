package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// set changes one setting, and no other that shares its value through an anchor.
func set(document, mapping *yaml.Node, path []string, value string) {
	named := func(key *yaml.Node) bool { return instanceName(strings.TrimSpace(key.Value)) == instanceName(path[0]) }
	at := -1
	for i := 0; i < len(mapping.Content); i += 2 {
		if named(mapping.Content[i]) {
			at = i
		}
	}
	if at < 0 && value == "" && !merges(mapping) {
		return
	}
	if at < 0 {
		start := &yaml.Node{}
		for _, pair := range (&loader{}).pairs(node{Node: mapping}, 0) {
			if named(pair[0]) && len(path) > 1 && !isBlank(followAlias(pair[1])) {
				start = merging(pair[1]) // A bare entry would hide all that is merged in.
			}
		}
		at = len(mapping.Content)
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: path[0]}, start)
	}
	old := mapping.Content[at+1]
	if len(path) == 1 {
		handOver(document, old)
	}
	switch {
	case len(path) > 1:
		mapping.Content[at+1] = ownMapping(old, firstAlias(document, old) != nil)
		set(document, mapping.Content[at+1], path[1:], value)
	case value == "" && !merges(mapping):
		remove(document, mapping, at)
	default: // A blank value hides one that is merged in.
		mapping.Content[at+1] = scalar(value, old)
	}
}

// handOver moves each anchor in a value that is about to go to where it is next used.
func handOver(document, old *yaml.Node) {
	user := firstAlias(document, old)
	if user == nil {
		for _, child := range old.Content {
			handOver(document, child)
		}
		return
	}
	*user = yaml.Node{Kind: old.Kind, Style: old.Style, Tag: old.Tag, Value: old.Value, Content: old.Content, Anchor: old.Anchor, LineComment: user.LineComment}
	old.Content = nil
	for next := firstAlias(document, old); next != nil; next = firstAlias(document, old) {
		next.Alias = user
	}
}

func merges(mapping *yaml.Node) bool {
	return slices.ContainsFunc(mapping.Content, func(n *yaml.Node) bool { return n.Value == "<<" })
}

// ownMapping returns a mapping that can be edited without editing what others share.
func ownMapping(n *yaml.Node, shared bool) *yaml.Node {
	switch {
	case n.Kind == yaml.AliasNode, n.Kind == yaml.MappingNode && shared:
		return merging(n)
	case n.Kind == yaml.MappingNode && len(n.Content) > 0: // An empty {} would keep what is added on one line.
		return n
	}
	return &yaml.Node{Kind: yaml.MappingNode, HeadComment: n.LineComment, FootComment: n.FootComment}
}

func merging(n *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: "<<"}, n}}
}

func firstAlias(within, of *yaml.Node) *yaml.Node {
	if within.Alias == of {
		return within
	}
	for _, child := range within.Content {
		if alias := firstAlias(child, of); alias != nil {
			return alias
		}
	}
	return nil
}

func scalar(value string, old *yaml.Node) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: value, HeadComment: old.HeadComment, LineComment: old.LineComment, FootComment: old.FootComment}
	if value != "true" && value != "false" {
		n.Tag = "!!str" // Quoted wherever YAML would read it as anything else.
	}
	return n
}
