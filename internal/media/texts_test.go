package media

import (
	"slices"
	"testing"
)

func TestTextsKeepTheirCount(t *testing.T) {
	if got := TextsOf("Die Straße", "two\nlines").List(); !slices.Equal(got, []string{"Die Straße", "two lines"}) {
		t.Errorf("got %q", got)
	}
	if got := TextsOf().List(); got != nil {
		t.Errorf("got %q for none", got)
	}
}
