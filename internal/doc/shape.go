package doc

import (
	"encoding"
	"reflect"
	"slices"
	"strings"
)

// Shape is the field paths that a result type can produce. Arrays add no segment.
type Shape struct {
	name string
	// full marks a field tagged detail:"full".
	full   bool
	fields []*Shape
}

// ShapeOf reads the paths of the given types, merged.
func ShapeOf(types ...reflect.Type) *Shape {
	root := &Shape{}
	for _, t := range types {
		root.add(t)
	}
	return root
}

func (s *Shape) add(t reflect.Type) {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return
	}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			s.add(field.Type)
		case field.IsExported() && name != "-":
			child := s.field(name)
			if child == nil {
				child = &Shape{name: name, full: field.Tag.Get("detail") == "full"}
				s.fields = append(s.fields, child)
			}
			child.add(field.Type)
		}
	}
}

func (s *Shape) field(name string) *Shape {
	if at := slices.IndexFunc(s.fields, func(f *Shape) bool { return f.name == name }); at >= 0 {
		return s.fields[at]
	}
	return nil
}

// String lists the paths as a.{b,c}, with * before those only at full detail.
func (s *Shape) String() string {
	parts := make([]string, len(s.fields))
	for i, f := range s.fields {
		if parts[i] = f.name; f.full {
			parts[i] = "*" + f.name
		}
		if len(f.fields) == 1 {
			parts[i] += "." + f.String()
		} else if len(f.fields) > 1 {
			parts[i] += ".{" + f.String() + "}"
		}
	}
	return strings.Join(parts, ",")
}

// Check reports whether a path exists. If it does not, offered lists the paths
// where it stopped matching; if it does, full says that it needs full detail.
func (s *Shape) Check(path string) (ok, full bool, offered []string) {
	prefix := ""
	for segment := range strings.SplitSeq(path, ".") {
		next := s.field(segment)
		if next == nil {
			for _, f := range s.fields {
				offered = append(offered, prefix+f.name)
			}
			if offered == nil {
				offered = []string{strings.TrimSuffix(prefix, ".")}
			}
			return false, false, offered
		}
		s, full, prefix = next, full || next.full, prefix+segment+"."
	}
	return true, full, nil
}

// Summarize removes from n whatever is only for full detail.
func (s *Shape) Summarize(n *Node) {
	if n.Kind == Array {
		for _, item := range n.Items {
			s.Summarize(item)
		}
	}
	n.keep(func(key string, member *Node) bool {
		f := s.field(key)
		if f != nil && !f.full {
			f.Summarize(member)
		}
		return f == nil || !f.full
	})
}

// Project keeps only the given paths. An inner path keeps all that is under it.
func (n *Node) Project(paths []string) {
	if n.Kind == Array {
		for _, item := range n.Items {
			item.Project(paths)
		}
	}
	n.keep(func(key string, member *Node) bool {
		if slices.Contains(paths, key) {
			return true
		}
		var inner []string
		for _, path := range paths {
			if rest, ok := strings.CutPrefix(path, key+"."); ok {
				inner = append(inner, rest)
			}
		}
		if inner == nil {
			return false
		}
		member.Project(inner)
		return member.Kind == Array && (len(member.Items) == 0 || member.Items[0].Kind == Object) || len(member.Keys) > 0
	})
}

// keep filters an object's members.
func (n *Node) keep(wanted func(key string, member *Node) bool) {
	if n.Kind != Object {
		return
	}
	kept := 0
	for i, key := range n.Keys {
		if wanted(key, n.Items[i]) {
			n.Keys[kept], n.Items[kept] = key, n.Items[i]
			kept++
		}
	}
	n.Keys, n.Items = n.Keys[:kept], n.Items[:kept]
}
