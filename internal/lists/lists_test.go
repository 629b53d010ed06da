package lists

import (
	"slices"
	"strconv"
	"testing"
)

func isEven(n int) bool { return n%2 == 0 }

// A result's omitzero field tells an empty list from a nil one.
func TestMapOfNothingIsEmptyAndNotNil(t *testing.T) {
	if got := Map(nil, strconv.Itoa); got == nil || len(got) != 0 {
		t.Errorf("got %#v", got)
	}
}

func TestWhereLeavesItsInputWhole(t *testing.T) {
	all := []int{1, 2, 3, 4}
	if got := Where(all, isEven); !slices.Equal(got, []int{2, 4}) || !slices.Equal(all, []int{1, 2, 3, 4}) {
		t.Errorf("got %v, leaving %v", got, all)
	}
}

func TestFindTellsAZeroItemFromNone(t *testing.T) {
	if got, ok := Find([]int{1, 0, 2}, isEven); got != 0 || !ok {
		t.Errorf("got %d, %t", got, ok)
	}
	if _, ok := Find([]int{1}, isEven); ok {
		t.Error("found an even number in [1]")
	}
}

func TestAppendNewKeepsTheOrderOfFirstSight(t *testing.T) {
	if got := AppendNew([]int{2}, 3, 2, 1, 3); !slices.Equal(got, []int{2, 3, 1}) {
		t.Errorf("got %v", got)
	}
}
