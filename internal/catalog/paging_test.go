package catalog

import (
	"testing"
	"time"

	"bosun/internal/fault"
)

func TestTheReadingThatWasPagedLongestAgoMakesWay(t *testing.T) {
	catalog := NewCatalog(nil, nil, nil, time.Now)
	page := func(cursor string) (next string, err error) {
		pager, err := callOf(catalog, "owner", "q").Pager("radarr", Paging{1, cursor})
		if err != nil {
			t.Fatal(err)
		}
		_, continuation, err := PageOf(pager, func() (Listing[int, bool], error) { return Listing[int, bool]{Records: []int{1, 2}}, nil })
		if err != nil {
			return "", err
		}
		return continuation.Cursor, nil
	}
	cursors := make([]string, 32)
	for i := range cursors {
		cursors[i], _ = page("")
	}
	for _, cursor := range []string{cursors[0], "", cursors[0], cursors[2]} {
		if _, err := page(cursor); err != nil {
			t.Errorf("%q gives %v", cursor, err)
		}
	}
	if _, err := page(cursors[1]); !fault.Is(err, fault.StaleReference) {
		t.Errorf("the idlest cursor gives %v", err)
	}
}
