package jsontree

import (
	"encoding"
	"reflect"
	"slices"
	"strings"
	"sync"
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
		root.merge(shapeOfType(t))
	}
	return root
}

// shapes keeps each type's, since results share most of theirs and all are read at start-up.
var shapes sync.Map

func shapeOfType(t reflect.Type) *Shape {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return &Shape{}
	}
	if known, ok := shapes.Load(t); ok {
		return known.(*Shape)
	}
	s := &Shape{}
	if !t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		for field := range t.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case field.Anonymous && name == "":
				s.merge(shapeOfType(field.Type))
			case field.IsExported() && name != "-":
				s.mergeField(&Shape{name, field.Tag.Get("detail") == "full", shapeOfType(field.Type).fields})
			}
		}
	}
	shapes.Store(t, s)
	return s
}

func (s *Shape) merge(other *Shape) {
	for _, field := range other.fields {
		s.mergeField(field)
	}
}

// mergeField copies a field before it adds to it, because the shapes of types are shared.
func (s *Shape) mergeField(field *Shape) {
	at := slices.IndexFunc(s.fields, func(f *Shape) bool { return f.name == field.name })
	if at < 0 {
		s.fields = append(s.fields, field)
	} else if own := s.fields[at]; !slices.Equal(own.fields, field.fields) {
		s.fields[at] = &Shape{own.name, own.full, slices.Clone(own.fields)}
		s.fields[at].merge(field)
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
