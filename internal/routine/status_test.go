package routine

import (
	"testing"

	"bosun/internal/catalog"
)

func TestWhatIsUnreadOrUnfinishedIsNoSuccess(t *testing.T) {
	for answer, want := range map[string]string{
		`{"instance":"immich"}`: Success,
		`{"instance":"immich","unreadInstances":[{"instance":"immich-2"}]}`: Partial,
		`{"status":"running","job":"bak_1"}`:                                Partial,
	} {
		if got := statusOf(catalog.Reply{Structured: []byte(answer)}); got != want {
			t.Errorf("%s is %s, want %s", answer, got, want)
		}
	}
}
