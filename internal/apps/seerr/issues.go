package seerr

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
)

// issueKinds are in the order of Seerr's codes, which count from 1.
var issueKinds = []string{"video", "audio", "subtitles", "other"}

type idOnly struct {
	ID int `json:"id"`
}

// filedIssue leaves the comments unread, and all of the reporter but their id.
type filedIssue struct {
	ID        int    `json:"id"`
	Type      int    `json:"issueType"`
	Status    int    `json:"status"`
	Season    int    `json:"problemSeason"`
	Episode   int    `json:"problemEpisode"`
	CreatedBy idOnly `json:"createdBy"`
	Media     idOnly `json:"media"`
}

func (i filedIssue) filed() media.FiledIssue {
	return media.FiledIssue{
		ID:       i.ID,
		RecordID: i.Media.ID,
		ByUser:   i.CreatedBy.ID,
		Kind:     nth(i.Type, "other", issueKinds...),
		Season:   i.Season,
		Episode:  i.Episode,
		Open:     i.Status == issueOpen,
	}
}

// MayReport reads who the acting user is, and whether they may report a problem.
func (c *Client) MayReport(ctx context.Context) (media.Requester, bool, error) {
	me, err := c.me(ctx)
	return me.requester(), me.can(manageIssues | createIssues), err
}

// RecordID reads Seerr's own id for a title, which an issue needs. It is 0 for a title that Seerr does not track.
func (c *Client) RecordID(ctx context.Context, kind media.RequestType, tmdbID int) (int, error) {
	var answer struct {
		ID     int    `json:"id"`
		Record idOnly `json:"mediaInfo"`
	}
	path := titlePath(kind, tmdbID)
	if err := c.get(ctx, path, &answer); err != nil {
		return 0, err
	}
	if answer.ID == 0 {
		return 0, c.misshapen(path)
	}
	return answer.Record.ID, nil
}

// Report files an issue as the acting user. Seerr takes the same one twice.
func (c *Client) Report(ctx context.Context, issue media.NewIssue) (media.FiledIssue, error) {
	code := slices.Index(issueKinds, issue.Kind) + 1
	if code == 0 {
		unknown := fault.New(fault.InvalidInput, "Seerr has no kind of problem called %q.", issue.Kind).Fix("Use video, audio, subtitles or other.")
		return media.FiledIssue{}, fault.Unsent(unknown)
	}

	body := struct {
		Type     int    `json:"issueType"`
		Message  string `json:"message"`
		RecordID int    `json:"mediaId"`
		Season   int    `json:"problemSeason,omitzero"`
		Episode  int    `json:"problemEpisode,omitzero"`
	}{Type: code, Message: issue.Message, RecordID: issue.RecordID, Season: issue.Season, Episode: issue.Episode}
	return c.issue(ctx, upstream.Request{Method: http.MethodPost, Path: "issue", Body: body})
}

// Issue reads an issue back.
func (c *Client) Issue(ctx context.Context, id int) (media.FiledIssue, error) {
	return c.issue(ctx, upstream.Request{Path: fmt.Sprintf("issue/%d", id)})
}

func (c *Client) issue(ctx context.Context, r upstream.Request) (media.FiledIssue, error) {
	var answer filedIssue
	if err := c.do(ctx, r, &answer); err != nil {
		return media.FiledIssue{}, err
	}
	if answer.ID == 0 {
		return media.FiledIssue{}, c.misshapen(r.Path)
	}
	return answer.filed(), nil
}
