package seerr

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/catalog/jsontree"
	"bosun/internal/lists"
)

// answer is a flat result whose text writes a status as "label (raw)" and escapes Markdown.
type answer struct{ value any }

func (a answer) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return json.MarshalEncode(encoder, a.value)
}

func (answer) Failed() bool { return false }

// Text keeps the result's order: neighbouring values share a line, and each record has its own.
func (answer) Text(tree *jsontree.Node) string {
	var lines []string
	sharing := false
	for i, key := range tree.Keys {
		member, shared := tree.Items[i], sharing
		sharing = false
		switch {
		case key == "notice" || key == "stateGuidance": // Our own sentences, with no text of Seerr's in them.
			lines = append(lines, key+": "+member.Value)
		case member.Kind == jsontree.Array && (len(member.Items) == 0 || member.Items[0].Kind == jsontree.Object):
			lines = append(lines, key+" ("+strconv.Itoa(len(member.Items))+"):")
			for _, record := range member.Items {
				lines = append(lines, "- "+pairs(record))
			}
		case member.Kind == jsontree.Object && !isStatus(member):
			lines = append(lines, key+": "+pairs(member))
		case shared:
			lines[len(lines)-1], sharing = lines[len(lines)-1]+" "+key+"="+inline(member), true
		default:
			lines, sharing = append(lines, key+"="+inline(member)), true
		}
	}
	return strings.Join(lines, "\n")
}

func isStatus(n *jsontree.Node) bool { return n.Get("raw") != nil }

func pairs(object *jsontree.Node) string {
	parts := make([]string, len(object.Keys))
	for i, key := range object.Keys {
		if key == "openRequest" {
			key = "latestRequest" // It may well be closed.
		}
		parts[i] = key + "=" + inline(object.Items[i])
	}
	return strings.Join(parts, " ")
}

func inline(n *jsontree.Node) string {
	switch {
	case isStatus(n):
		return n.Str("label") + " (" + n.Str("raw") + ")"
	case n.Kind == jsontree.Object:
		return "{" + pairs(n) + "}"
	case n.Kind == jsontree.Array:
		return "[" + strings.Join(lists.Map(n.Items, inline), ", ") + "]"
	case n.Value == "" || strings.ContainsAny(n.Value, " ,={}"+markdown):
		return quoted(n.Value)
	}
	return n.Value
}

// markdown is what has a meaning inside a line, and the quote that would end a value.
const markdown = "\\`*_[]<>|~\""

func quoted(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune(markdown, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return `"` + out.String() + `"`
}
