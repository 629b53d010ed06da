package seerr

import (
	"cmp"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/catalog/jsontree"
	"bosun/internal/fault"
)

// The reasons that these tools add to the adapter's.
const (
	seasonsRequired         = "seasons_required"
	fourKNotEnabled         = "four_k_not_enabled"
	partialRequestsDisabled = "partial_requests_disabled"
	specialsNotEnabled      = "special_episodes_not_enabled"
	notForViewer            = "not_for_viewer"
	outcomeUnknown          = "outcome_unknown"
)

func reasonOf(failure *fault.Error) string {
	switch failure.Code {
	case fault.InvalidInput:
		return cmp.Or(failure.Reason, "invalid_arguments")
	case fault.ApprovalDeclined, fault.StalePlan:
		return "request_cancelled"
	case fault.ApprovalUnavailable:
		return "client_capability_missing"
	}
	return cmp.Or(failure.Reason, string(failure.Code))
}

type failed struct {
	Status string  `json:"status"`
	Error  problem `json:"error"`
}

type problem struct {
	Reason string `json:"reason"`
	catalog.Problem
	ExistingRequestID int `json:"existingRequestId,omitzero"`
}

func failure(err *fault.Error) catalog.Result { return failedWith(err) }

func failedWith(err *fault.Error) failed {
	// The gate's own advice includes a profile that does not ask, and every profile asks here.
	switch err.Code {
	case fault.ApprovalDeclined:
		err = err.Fix("Nothing was sent. Do not try again unless the user asks. If no question was shown, the host declined by itself: start bosun with --approvals queue.")
	case fault.ApprovalUnavailable:
		err = err.Fix("Nothing was sent. Use the approval queue (start bosun with --approvals queue), or another client that shows forms (MCP elicitation).")
	}
	return failed{"error", problem{Reason: reasonOf(err), Problem: *catalog.ProblemOf("", err)}}
}

func (failed) Failed() bool { return true }

func (failed) Text(tree *jsontree.Node) string {
	e := tree.Get("error")
	parts := []string{"error " + e.Str("reason") + ":", e.Str("message"), e.Str("remediation")}
	for _, key := range []string{"existingRequestId", "approvalId"} {
		if id := e.Str(key); id != "" {
			parts = append(parts, key+"="+id)
		}
	}
	return strings.Join(parts, " ")
}
