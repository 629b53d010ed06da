package jsontree

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"bosun/internal/testkit/fuzztest"
)

// leaves lists each scalar as its path, a space, its place in any lists and its value.
func leaves(n *Node, path, place string) (all []string) {
	for i, item := range n.Items {
		if n.Kind == Object {
			all = append(all, leaves(item, path+n.Keys[i]+".", place)...)
		} else {
			all = append(all, leaves(item, path, fmt.Sprint(place, "#", i))...)
		}
	}
	if n.Kind == Literal || n.Kind == String {
		return []string{path + " " + place + "=" + n.Value}
	}
	return all
}

func FuzzProjection(f *testing.F) {
	type tag struct {
		Name string `json:"name"`
		ID   int    `json:"id"`
	}
	type item struct {
		Title  string   `json:"title"`
		Titles []string `json:"titles"`
		Tags   []tag    `json:"tags"`
		Tag    *tag     `json:"tag,omitzero"`
	}
	page := struct {
		View  string `json:"view"`
		Items []item `json:"items"`
	}{"movies", []item{{Title: "bare"}, {"a", []string{"b", "c"}, []tag{{"d", 1}, {"e", 2}}, &tag{"f", 3}}}}
	shape := ShapeOf(reflect.TypeOf(page))
	project := func(t *testing.T, rounds ...[]string) *Node {
		tree, err := From(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, paths := range rounds {
			tree.Project(paths)
		}
		return tree
	}
	fuzztest.Seed(f, []string{"view", "items.title,items.tags.name", "items,items.tag.id", "items.titles.x,view.", "items..title,.items", "items.tag"},
		",items", ".tags", ".tag", ".name", ".title", ",view", "*", "[0]", ".0")
	f.Fuzz(func(t *testing.T, list string) {
		paths := strings.Split(list, ",")
		under := func(path string) func(string) bool {
			return func(leaf string) bool { return strings.HasPrefix(strings.Fields(leaf)[0], path+".") }
		}
		all := leaves(project(t), "", "")
		want := slices.DeleteFunc(slices.Clone(all), func(leaf string) bool {
			return !slices.ContainsFunc(paths, func(path string) bool { return under(path)(leaf) })
		})
		for _, tree := range []*Node{project(t, paths), project(t, paths, paths)} {
			if _, err := json.Marshal(tree); err != nil || !slices.Equal(leaves(tree, "", ""), want) {
				t.Fatalf("kept %q (%v), want %q", leaves(tree, "", ""), err, want)
			}
		}
		for _, path := range paths {
			known, _, offered := shape.Check(path)
			if known != slices.ContainsFunc(all, under(path)) || !known && len(offered) == 0 {
				t.Fatalf("%q is known: %t, with %q offered", path, known, offered)
			}
			for _, other := range offered {
				if !slices.ContainsFunc(all, under(other)) {
					t.Fatalf("%q is offered for %q, and does not exist", other, path)
				}
			}
		}
	})
}
