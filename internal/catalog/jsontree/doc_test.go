package jsontree

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func tree(t *testing.T, text string) *Node {
	t.Helper()
	n, err := From(jsontext.Value(text))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func expectJSON(t *testing.T, n *Node, want string) {
	t.Helper()
	if got, err := json.Marshal(n); err != nil || string(got) != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestATreeKeepsOrderAndLargeNumbers(t *testing.T) {
	const text = `{"z":9007199254740993,"a":[null,true,{},[]],"m":"é \" <"}`
	expectJSON(t, tree(t, text), text)
}

func TestShape(t *testing.T) {
	type head struct {
		ID int `json:"id"`
	}
	type data struct {
		Items []struct {
			head
			At     time.Time `json:"at"`
			Hidden string    `json:"-"`
			Detail *head     `json:"detail" detail:"full"`
		} `json:"items"`
	}
	shape := ShapeOf(reflect.TypeFor[data]())
	if got := shape.String(); got != "items.{id,at,*detail.id}" {
		t.Errorf("paths %s", got)
	}
	if ok, full, _ := shape.Check("items.detail.id"); !ok || !full {
		t.Errorf("items.detail.id: known %t, full %t", ok, full)
	}
	for path, want := range map[string]string{"id": "items", "items.name": "items.id items.at items.detail", "items.id.x": "items.id"} {
		if ok, _, offered := shape.Check(path); ok || strings.Join(offered, " ") != want {
			t.Errorf("%s: known %t, offered %v", path, ok, offered)
		}
	}
	n := tree(t, `{"items":[{"id":1,"detail":{"id":2}}]}`)
	shape.Summarize(n)
	expectJSON(t, n, `{"items":[{"id":1}]}`)
}

func TestProject(t *testing.T) {
	for paths, want := range map[string]string{
		"items.a.b":       `{"items":[{"a":{"b":1}},{}]}`,
		"items.a items.d": `{"items":[{"a":{"b":1,"c":2}},{"d":[3]}]}`,
		"n items.d.x":     `{"n":1,"items":[{},{}]}`,
		"none.x n.x item": `{"none":[]}`,
	} {
		n := tree(t, `{"n":1,"none":[],"items":[{"a":{"b":1,"c":2}},{"d":[3]}]}`)
		n.Project(strings.Fields(paths))
		expectJSON(t, n, want)
	}
}

func TestLines(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":{"b":"x y","c":""},"d":[1,"e=f"],"none":[]}`:                     `a.b="x y" a.c="" d=[1, "e=f"]`,
		`{"rows":[{"a":1,"b":[{"c":2}]},{"a":2}]}`:                             "rows:\n- a=1 b=[{c=2}]\n- a=2",
		`{"rows":[{"k":1,"a":"x|y"},{"k":1,"a":"z","b":2},{"k":1,"b":false}]}`: "rows (3): all have k=1\na | b\nx\\|y |\nz | 2\n | false",
		`{"rows":[{"a":"warning: x"},{"a":"y"},{"a":"z"}]}`:                    "rows (3):\na\n- warning: x\n- y\n- z",
	} {
		if got := strings.Join(tree(t, text).Lines(), "\n"); got != want {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
}
