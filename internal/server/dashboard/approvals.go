package dashboard

import (
	"net/http"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/gate/approval"
)

// question is a waiting change with all of its consequences.
type question struct {
	approval.Entry
	Effects []effect
	Totals  []string
}

type effect struct {
	Instance, Summary string
	Covers            []string
}

func (v *visit) questions() ([]question, error) {
	entries, err := v.Core.Queue.Waiting(v.ctx, v.owner)
	questions := make([]question, len(entries))
	for i, entry := range entries {
		q := question{Entry: entry}
		for _, line := range strings.Split(entry.Question, "\n")[1:] { // The first line only asks.
			if item, listed := strings.CutPrefix(line, "- "); listed {
				instance, summary, _ := strings.Cut(item, ": ")
				q.Effects = append(q.Effects, effect{Instance: instance, Summary: summary})
			} else if name, covered := strings.CutPrefix(line, "  - "); covered && q.Effects != nil {
				last := &q.Effects[len(q.Effects)-1]
				last.Covers = append(last.Covers, name)
			} else {
				q.Totals = append(q.Totals, line)
			}
		}
		questions[i] = q
	}
	return questions, err
}

func (v *visit) approvalsPage() error {
	questions, err := v.questions()
	if err != nil {
		return err
	}
	return v.show("approvals", "approvals", "Approvals", questions)
}

// liveApprovals is what every open page polls.
func (v *visit) liveApprovals() error {
	questions, err := v.questions()
	if err == nil {
		v.write(http.StatusOK, "approvals", "questions", frame{CSRF: own(v.csrf), Data: questions})
	}
	return err
}

func (v *visit) decide() error {
	answer := v.field("answer")
	if answer != "approve" && answer != "deny" {
		return fault.New(fault.InvalidInput, "That is neither a yes nor a no.").Fix("Choose Approve or Deny.")
	}
	entry, err := v.Core.Queue.Decide(v.ctx, v.owner, v.r.PathValue("id"), answer == "approve")
	switch {
	case fault.Is(err, fault.StaleReference):
		return v.goTo("/approvals", &notice{Tone: "warn", Title: "That change is no longer waiting: it has expired or was answered already, or its connection was revoked or changed."})
	case fault.Is(err, fault.ApprovalDeclined):
		return v.goTo("/approvals", &notice{Tone: "warn", Title: "That change was denied already, and a no is final."})
	case err != nil:
		return err
	case answer == "deny":
		return v.done("/approvals", "Denied.", "Nothing changes.")
	}
	return v.done("/approvals", "Approved.", "It runs, once, when "+entry.Caller+" asks for it again. Tell the assistant to go ahead.")
}
