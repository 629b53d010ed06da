package catalog

import (
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/redact"
)

// Graded is a result that knows how its call stands better than the gate or its Failed method can tell,
// such as a read that lacks one app's part. A blank status leaves it to those.
type Graded interface {
	Grade() gate.Status
}

// PartialIf is the Grade of a read that may have left something unread.
func PartialIf(incomplete bool) gate.Status {
	if incomplete {
		return gate.StatusPartial
	}
	return ""
}

// reply renders a result and says how the call stands.
func (c *Call) reply(result Result) (Reply, error) {
	if failure, ok := content(result).(failed); ok {
		c.failure = failure.cause
	}

	reply, err := render(result, c.Stack.Redactor)
	reply.Status = c.statusOf(result)
	reply.Failure = redacted(c.failure, c.Stack.Redactor)
	return reply, err
}

func (c *Call) statusOf(result Result) gate.Status {
	var grade gate.Status
	if graded, ok := content(result).(Graded); ok {
		grade = graded.Grade()
	}

	switch {
	case c.failure != nil:
		return gate.StatusOf(c.failure)
	case c.status == gate.StatusUnknown || grade == gate.StatusUnknown:
		return gate.StatusUnknown
	case result.Failed():
		return gate.StatusError
	case c.planning && grade == "":
		return gate.StatusPlanned
	case grade != "":
		return grade
	case c.status != "":
		return c.status
	}
	return gate.StatusSuccess
}

func redacted(failure *fault.Error, redactor *redact.Redactor) *fault.Error {
	if failure == nil {
		return nil
	}
	clean := *failure
	clean.Message = redactor.Line(failure.Message)
	clean.Remedy = redactor.Line(failure.Remedy)
	return &clean
}
