// Package jsontree is a result on its way out: an ordered JSON tree that can be
// projected, redacted, and written both as JSON and as compact text.
package jsontree

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Kind is what a Node holds.
type Kind byte

// The kinds. A Literal is a number, a boolean or null.
const (
	Literal Kind = iota
	String
	Array
	Object
)

// Node is one JSON value. An object's Keys run parallel to its Items.
type Node struct {
	Kind  Kind
	Value string
	Keys  []string
	Items []*Node
}

// From turns any value that marshals to JSON into a tree.
func From(value any) (*Node, error) {
	encoded, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	return parse(jsontext.NewDecoder(bytes.NewBuffer(encoded)))
}

func parse(decoder *jsontext.Decoder) (*Node, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	n := &Node{Kind: Array}
	switch token.Kind() {
	case '[':
	case '{':
		n.Kind = Object
	case '"':
		return &Node{Kind: String, Value: token.String()}, nil
	default:
		return &Node{Kind: Literal, Value: token.String()}, nil
	}
	for decoder.PeekKind() != ']' && decoder.PeekKind() != '}' {
		if n.Kind == Object {
			key, err := decoder.ReadToken()
			if err != nil {
				return nil, err
			}
			n.Keys = append(n.Keys, key.String())
		}
		item, err := parse(decoder)
		if err != nil {
			return nil, err
		}
		n.Items = append(n.Items, item)
	}
	_, err = decoder.ReadToken()
	return n, err
}

// MarshalJSONTo writes the tree in its own order.
func (n *Node) MarshalJSONTo(encoder *jsontext.Encoder) error {
	open, end := jsontext.BeginArray, jsontext.EndArray
	switch n.Kind {
	case Literal:
		return encoder.WriteValue(jsontext.Value(n.Value))
	case String:
		return encoder.WriteToken(jsontext.String(n.Value))
	case Object:
		open, end = jsontext.BeginObject, jsontext.EndObject
	}
	if err := encoder.WriteToken(open); err != nil {
		return err
	}
	for i, item := range n.Items {
		if n.Kind == Object {
			if err := encoder.WriteToken(jsontext.String(n.Keys[i])); err != nil {
				return err
			}
		}
		if err := item.MarshalJSONTo(encoder); err != nil {
			return err
		}
	}
	return encoder.WriteToken(end)
}

// Get returns an object's member, or nil. It is safe on nil.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	if at := slices.Index(n.Keys, key); at >= 0 {
		return n.Items[at]
	}
	return nil
}

// Str returns a scalar member's text, or "".
func (n *Node) Str(key string) string {
	if member := n.Get(key); member != nil {
		return member.Value
	}
	return ""
}

// List returns an array member's items, or none.
func (n *Node) List(key string) []*Node {
	if member := n.Get(key); member != nil {
		return member.Items
	}
	return nil
}

// MapText replaces every string value.
func (n *Node) MapText(replace func(string) string) {
	n.Walk(func(n *Node) {
		if n.Kind == String {
			n.Value = replace(n.Value)
		}
	})
}

// Walk visits the node and then everything inside what visit left there.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, item := range n.Items {
		item.Walk(visit)
	}
}
