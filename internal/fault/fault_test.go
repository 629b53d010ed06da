package fault

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
)

func TestFromKeepsOursAndDropsForeignText(t *testing.T) {
	for err, want := range map[error]Code{
		fmt.Errorf("private: %w", New(Conflict, "Busy.")):   Conflict,
		fmt.Errorf("private: %w", context.Canceled):         Timeout,
		fmt.Errorf("private: %w", context.DeadlineExceeded): Timeout,
		errors.New("private"):                               Unexpected,
	} {
		if got := From(err); !Is(err, want) || strings.Contains(got.Error(), "private") {
			t.Errorf("%v became %s: %v", err, got.Code, got)
		}
	}
	if From(nil) != nil || Is(nil, Unexpected) || HasStatus(nil, 0) || !HasStatus(&Error{Status: 404}, 404) {
		t.Error("nil counts as a failure, or a status was lost")
	}
}

func TestWhatACodePromises(t *testing.T) {
	for code, want := range map[Code]struct{ recoverable, doubtful bool }{
		InvalidInput: {true, false}, Rejection: {true, false}, RateLimit: {true, false}, Conflict: {true, false},
		StaleReference: {true, false}, StalePlan: {true, false}, ApprovalDeclined: {true, false},
		Unavailable: {true, true}, Timeout: {true, true}, PartialFailure: {true, true}, Unexpected: {false, true},
		Unconfigured: {}, Unsupported: {}, Authentication: {}, NotPermitted: {}, ApprovalUnavailable: {},
	} {
		if code.Recoverable() != want.recoverable || New(code, "").Doubtful() != want.doubtful || (&Error{Code: code, Unsent: true}).Doubtful() {
			t.Errorf("%s is not %+v", code, want)
		}
	}
}

func TestFixLeavesTheOriginalAlone(t *testing.T) {
	original := New(Conflict, "%d busy.", 2)
	if fixed := original.Fix("Wait %ds.", 5); fixed.Error() != "2 busy. Wait 5s." || original.Error() != "2 busy." {
		t.Errorf("%v and %v", fixed, original)
	}
}

func TestGuardLogsAPanicAndHidesItFromTheCaller(t *testing.T) {
	var log strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	err := Guard(func() error { panic("private") })
	if !Is(err, Unexpected) || strings.Contains(err.Error(), "private") || !strings.Contains(log.String(), "private") {
		t.Errorf("got %v, logged %s", err, log.String())
	}
	if err := Guard(func() error { return context.Canceled }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
