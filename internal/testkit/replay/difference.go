package replay

import (
	"reflect"
	"slices"
	"strings"
)

// Places that a Difference can name beside fields.
const (
	// Status also covers the body, which is not compared when the statuses differ.
	Status = "(status)"
	Body   = "(body)"
)

// Difference is a deliberate one between the simulator and the real app.
type Difference struct {
	// In are the recordings' numbers, each of which must differ. Without any, it is all that do.
	In []int
	// Field is a place, as the package comment describes them.
	Field string
	// ValueOnly still requires a value where the recording has one, and of the same type.
	ValueOnly bool
	// NotZero, with ValueOnly, also requires that neither value is zero or empty.
	NotZero bool
	// Ties makes it a difference in the order of the list at Field, and in nothing else.
	Ties *Ties
	// Without makes it a difference in the rows of the list at Field that have one of these
	// values in a field. The other rows are compared.
	Without map[string][]string
	Reason  string
}

// Ties lets the neighbours in a list that the app ranks alike come in any order.
type Ties struct {
	// Alike is the field that they share, and By are the fields that tell them apart.
	Alike string
	By    []string
}

// order returns the indexes of a list's rows with each run of ties sorted.
func (t Ties) order(rows []any) []int {
	text := func(index int, names ...string) (key string) {
		row, _ := rows[index].(map[string]any)
		for _, name := range names {
			key += scalarText(row[name]) + "\n"
		}
		return key
	}

	indexes := make([]int, len(rows))
	start := 0
	for i := range rows {
		indexes[i] = i
		if text(i, t.Alike) != text(start, t.Alike) {
			start = i
		}
		slices.SortStableFunc(indexes[start:i+1], func(a, b int) int { return strings.Compare(text(a, t.By...), text(b, t.By...)) })
	}
	return indexes
}

// isAbout reports whether Field names the list at that place.
func (d Difference) isAbout(list place) bool {
	return list.is(d.Field) || d.Field == Body && list.field == ""
}

// align returns the simulator's list and the recorded one as Without and Ties let them be compared.
func (d Difference) align(got, want []any) (alignedGot, alignedWant []any, differed bool) {
	if d.Without != nil {
		keptGot := slices.DeleteFunc(slices.Clone(got), d.leavesOut)
		keptWant := slices.DeleteFunc(slices.Clone(want), d.leavesOut)
		return keptGot, keptWant, len(got)-len(keptGot) != len(want)-len(keptWant)
	}
	if d.Ties == nil || len(got) != len(want) {
		return got, want, false
	}

	gotOrder := d.Ties.order(got)
	wantOrder := d.Ties.order(want)
	untied := make([]any, len(got))
	for rank, index := range wantOrder {
		untied[index] = got[gotOrder[rank]]
	}
	return untied, want, !slices.Equal(gotOrder, wantOrder)
}

func (d Difference) leavesOut(row any) bool {
	fields, _ := row.(map[string]any)
	for name, values := range d.Without {
		if slices.Contains(values, scalarText(fields[name])) {
			return true
		}
	}
	return false
}

func (d Difference) appliesTo(number int) bool {
	return len(d.In) == 0 || slices.Contains(d.In, number)
}

func (d Difference) covers(number int, m mismatch) bool {
	if !d.appliesTo(number) || d.Ties != nil || d.Without != nil {
		return false
	}
	if d.NotZero && (isZero(m.got) || isZero(m.want)) {
		return false
	}
	if d.ValueOnly && reflect.TypeOf(m.got) != reflect.TypeOf(m.want) {
		return false
	}

	if d.Field == Body {
		return !m.at.is(Status)
	}
	return m.at.isWithin(d.Field)
}
