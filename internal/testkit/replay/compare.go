package replay

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// mismatch is one way in which the simulator's answer is not the recorded one.
type mismatch struct {
	at        place
	got, want any
}

func (m mismatch) String() string {
	return fmt.Sprintf("%s is %s, recorded %s", m.at.label, brief(m.got), brief(m.want))
}

func brief(value any) string {
	const limit = 240

	text, _ := json.Marshal(value) // It came from JSON.
	if len(text) > limit {
		return string(text[:limit]) + "…"
	}
	return string(text)
}

// comparison collects the mismatches of one answer.
type comparison struct {
	fields      fieldSet
	translation *translation
	// align applies the differences that are about a list's rows and their order.
	align      func(at place, got, want []any) (alignedGot, alignedWant []any)
	mismatches []mismatch
}

// compare looks at every key if whole is set, and otherwise at those that the adapter reads.
func (c *comparison) compare(at place, got, want any, whole bool) {
	if reflect.TypeOf(got) != reflect.TypeOf(want) {
		c.mismatches = append(c.mismatches, mismatch{at: at, got: got, want: want})
		return
	}

	switch want := want.(type) {
	case map[string]any:
		c.compareObjects(at, got.(map[string]any), want, whole)
	case []any:
		c.compareLists(at, got.([]any), want, whole)
	default:
		c.compareScalars(at, got, want)
	}
}

func (c *comparison) compareObjects(at place, got, want map[string]any, whole bool) {
	both := maps.Clone(got)
	maps.Copy(both, want)

	for _, name := range slices.Sorted(maps.Keys(both)) {
		if whole || c.fields.named[name] {
			c.compare(at.member(name), got[name], want[name], c.fields.whole[name])
		}
	}
}

func (c *comparison) compareLists(at place, got, want []any, whole bool) {
	got, want = c.align(at, got, want)
	if len(got) != len(want) {
		c.mismatches = append(c.mismatches, mismatch{at: at.member("#"), got: len(got), want: len(want)})
	}

	for i := range min(len(got), len(want)) {
		c.compare(at.item(i), got[i], want[i], whole)
	}
}

func (c *comparison) compareScalars(at place, got, want any) {
	kind := c.translation.kindAt(at)
	if kind != "" && !isZero(got) && !isZero(want) {
		if !c.translation.pair(kind, scalarText(want), scalarText(got)) {
			at.label += fmt.Sprintf(" (%s %s)", kind, c.translation.id(kind, scalarText(want)))
			c.mismatches = append(c.mismatches, mismatch{at: at, got: got, want: want})
		}
		return
	}

	if text, ok := want.(string); ok {
		want = c.translation.text(text)
	}
	if got != want {
		c.mismatches = append(c.mismatches, mismatch{at: at, got: got, want: want})
	}
}

// isZero knows the values by which apps say that there is none.
func isZero(value any) bool {
	return value == nil || value == "" || value == 0.0 || value == "0001-01-01T00:00:00Z"
}
