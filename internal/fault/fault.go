// Package fault is the one error type that reaches a caller: a stable code,
// what happened and what to do about it.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// Code classifies a failure. The values are public interface.
type Code string

// The codes.
const (
	InvalidInput        Code = "invalid_input"
	Unconfigured        Code = "unconfigured_application"
	Unsupported         Code = "unsupported_capability"
	Unavailable         Code = "unavailable_application"
	Authentication      Code = "upstream_authentication"
	Rejection           Code = "upstream_rejection"
	RateLimit           Code = "rate_limit"
	Timeout             Code = "timeout"
	StaleReference      Code = "stale_reference"
	StalePlan           Code = "stale_plan"
	Conflict            Code = "conflict"
	PartialFailure      Code = "partial_failure"
	Unexpected          Code = "unexpected_response"
	NotPermitted        Code = "not_permitted"
	ApprovalDeclined    Code = "approval_declined"
	ApprovalUnavailable Code = "approval_unavailable"
	Storage             Code = "storage_unavailable"
	ApprovalPending     Code = "approval_pending"
)

// Recoverable reports whether the caller can get past the failure without a
// person changing settings or software.
func (c Code) Recoverable() bool {
	switch c {
	case Unconfigured, Unsupported, Authentication, Unexpected, NotPermitted, ApprovalUnavailable, Storage:
		return false
	}
	return true
}

// Error is a failure worded for whoever made the call.
type Error struct {
	Code    Code
	Message string
	Remedy  string
	// Reason is finer than Code, for the tools that publish one.
	Reason string
	// Approval is the queue entry that an approval_pending failure waits for.
	Approval string
	// Status is the app's HTTP status, when it gave one.
	Status int
	// Unsent is set when the request is known never to have left bosun.
	Unsent bool
}

// New returns a failure with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Fix returns a copy that carries the way forward.
func (e *Error) Fix(format string, args ...any) *Error {
	fixed := *e
	fixed.Remedy = fmt.Sprintf(format, args...)
	return &fixed
}

func (e *Error) Error() string {
	if e.Remedy == "" {
		return e.Message
	}
	return e.Message + " " + e.Remedy
}

// Doubtful reports whether a write that failed this way may still have taken effect.
func (e *Error) Doubtful() bool {
	switch e.Code {
	case Unavailable, Timeout, PartialFailure, Unexpected:
		return !e.Unsent
	}
	return false
}

// From returns err as a failure, or nil for nil. A foreign error's text is
// dropped, because it can quote an address or a body.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return New(Timeout, "The call was cancelled or ran out of time.").Fix("Try again.")
	}
	return Internal()
}

// Internal is the failure for a fault in bosun itself.
func Internal() *Error {
	return New(Unexpected, "bosun hit an internal fault.").
		Fix("Read the current state before repeating a change, and report this with bosun's log.")
}

// Is reports whether err is a failure with the given code.
func Is(err error, code Code) bool {
	return err != nil && From(err).Code == code
}

// HasStatus reports whether err is an app's answer with the given HTTP status.
func HasStatus(err error, status int) bool {
	return err != nil && From(err).Status == status
}

// Unsent marks a failure that came before the request that it prevented.
func Unsent(err error) *Error {
	failure := *From(err)
	failure.Unsent = true
	return &failure
}

// Gone turns a read of one record into whether it has disappeared.
func Gone[T any](_ T, err error) (bool, error) {
	if Is(err, StaleReference) {
		return true, nil
	}
	return false, err
}
