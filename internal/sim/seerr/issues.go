package seerr

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

// The types of issue.
const (
	VideoIssue = iota + 1
	AudioIssue
	SubtitleIssue
	OtherIssue
)

// Issue is a user's report about a title. By defaults to the owner.
type Issue struct {
	Type, By, Season, Episode int
	Resolved                  bool
	// Message defaults to one that holds the reporter's email address.
	Message string

	id      int
	created time.Time
}

// Report adds an issue to a title.
func (a *App) Report(title Title, issue Issue) {
	a.locked(func() { a.addIssue(a.track(title), issue) })
}

// Resolve closes an issue. They are numbered from 1.
func (a *App) Resolve(id int) {
	a.locked(func() {
		issue, _ := a.issue(id)
		issue.Resolved = true
	})
}

// Issues returns a title's issues, oldest first.
func (a *App) Issues(title Title) (issues []Issue) {
	a.locked(func() {
		if m := a.records[title]; m != nil {
			issues = slices.Clone(m.issues)
		}
	})
	return issues
}

func (a *App) addIssue(m *record, issue Issue) Issue {
	a.last.issue++
	issue.id = a.last.issue
	issue.created = a.Now()
	issue.By = cmp.Or(issue.By, 1)
	m.issues = append(m.issues, issue)
	return issue
}

func (a *App) issue(id int) (*Issue, *record) {
	for _, m := range a.records {
		for i := range m.issues {
			if m.issues[i].id == id {
				return &m.issues[i], m
			}
		}
	}
	return nil, nil
}

// createIssue takes Seerr's own id for the title, and the same issue twice.
func (a *App) createIssue(c *call) reply {
	var in struct {
		Type     int    `json:"issueType"`
		Message  string `json:"message"`
		RecordID int    `json:"mediaId"`
		Season   int    `json:"problemSeason"`
		Episode  int    `json:"problemEpisode"`
	}
	if err := json.Unmarshal(c.body, &in); err != nil {
		return invalid(400, ".body", "request.body is not valid")
	}
	if !c.user.can(ManageIssues | CreateIssues) {
		return noRight
	}

	for _, m := range a.records {
		if m.id != in.RecordID {
			continue
		}

		issue := a.addIssue(m, Issue{Type: in.Type, By: c.user.ID, Season: in.Season, Episode: in.Episode, Message: in.Message})
		out := a.renderIssue(issue, m)
		out["media"] = a.renderRecordWithSeasons(m)
		return ok(out)
	}
	return refuse(404, "Media does not exist.")
}

func (a *App) getIssue(c *call) reply {
	issue, m := a.issue(c.number("issueId"))

	switch {
	case !c.user.can(ManageIssues | ViewIssues | CreateIssues):
		return noRight
	case issue == nil:
		return refuse(500, "Issue not found.")
	case issue.By != c.user.ID && !c.user.can(ManageIssues|ViewIssues):
		return refuse(403, "You do not have permission to view this issue.")
	}
	return ok(a.renderIssue(*issue, m))
}
