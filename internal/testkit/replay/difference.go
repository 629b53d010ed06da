package replay

import (
	"reflect"
	"slices"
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
	Reason    string
}

func (d Difference) covers(number int, m mismatch) bool {
	if len(d.In) > 0 && !slices.Contains(d.In, number) {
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
