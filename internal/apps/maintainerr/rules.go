package maintainerr

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"bosun/internal/apps/upstream"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Rule is a group of conditions that fills one collection.
type Rule struct {
	ID           int    `json:"id"`
	Name         string `json:"name"`
	Description  string `json:"description,omitzero"`
	Active       bool   `json:"active"`
	CollectionID int    `json:"collectionId"`
	Conditions   int    `json:"conditions"`
	// Kind is what it works on.
	Kind media.Kind `json:"-"`
	// Definition differs whenever the conditions or the library do.
	Definition string `json:"-"`
}

// Rules lists them all, without the notification settings that come with them.
func (c *Client) Rules(ctx context.Context) (rules []Rule, err error) {
	var all []struct {
		ID           int           `json:"id"`
		Name         string        `json:"name"`
		Description  string        `json:"description"`
		IsActive     bool          `json:"isActive"`
		LibraryID    upstream.Text `json:"libraryId"`
		CollectionID int           `json:"collectionId"`
		DataType     upstream.Text `json:"dataType"`
		Rules        []struct {
			JSON string `json:"ruleJson"`
		} `json:"rules"`
	}
	err = c.api.Get(ctx, "rules", nil, &all)
	for _, w := range all {
		rules = append(rules, Rule{
			ID:           w.ID,
			Name:         redact.Plain(w.Name, redact.LabelCap),
			Description:  redact.Label(w.Description),
			Active:       w.IsActive,
			CollectionID: w.CollectionID,
			Conditions:   len(w.Rules),
			Kind:         kindOf(string(w.DataType)),
			Definition:   fmt.Sprint(w.LibraryID, w.Rules),
		})
	}
	return rules, err
}

// Runs is what the rule handler is doing.
type Runs struct {
	Busy    bool  `json:"processingQueue"`
	Running int   `json:"executingRuleGroupId,omitzero"`
	Waiting []int `json:"pendingRuleGroupIds,omitempty"`
}

// Runs reads the rule handler's state.
func (c *Client) Runs(ctx context.Context) (Runs, error) {
	var status struct {
		Busy    bool  `json:"processingQueue"`
		Running int   `json:"executingRuleGroupId"`
		Pending []int `json:"pendingRuleGroupIds"`
		// Queue has the rules that wait for another, which Pending leaves out.
		Queue []int `json:"queue"`
	}
	err := c.api.Get(ctx, "rules/execute/status", nil, &status)
	return Runs{Busy: status.Busy, Running: status.Running, Waiting: lists.AppendNew(status.Pending, status.Queue...)}, err
}

// Run queues a rule, which adds to its collection what matches and takes out what no longer does.
func (c *Client) Run(ctx context.Context, ruleID int) error {
	return c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: fmt.Sprintf("rules/%d/execute", ruleID)}, nil)
}

// Exclusion keeps one item from one rule, or with no RuleID from all.
type Exclusion struct {
	ID      int    `json:"-"`
	MediaID string `json:"mediaId"`
	Title   string `json:"title"`
	RuleID  int    `json:"ruleId,omitzero"`
	Global  bool   `json:"everywhere"`
	// Kind is blank on a row from an old version.
	Kind media.Kind `json:"-"`
	// Origin is the item that was asked for, such as the series whose episode this is.
	Origin string `json:"-"`
}

// AppliesTo reports whether it keeps its item from a rule.
func (e Exclusion) AppliesTo(ruleID int) bool { return e.Global || e.RuleID == ruleID }

func (r *row) exclusion() Exclusion {
	return Exclusion{
		ID:      r.ID,
		MediaID: cleanID(r.MediaID),
		Title:   r.MediaData.label(),
		RuleID:  r.RuleID,
		Global:  r.RuleID == 0,
		Kind:    kindOf(string(r.Type)),
		Origin:  cleanID(string(r.Parent)),
	}
}

// Exclusions reads a page of those that apply to a collection.
func (c *Client) Exclusions(ctx context.Context, collectionID, page, size int) (media.Page[Exclusion], error) {
	return content(ctx, c, "exclusions", collectionID, page, size, url.Values{}, (*row).exclusion)
}

// ExclusionsOf lists, without titles, those of an item and of the seasons or episodes that were excluded with it.
func (c *Client) ExclusionsOf(ctx context.Context, mediaID string) ([]Exclusion, error) {
	return c.exclusions(ctx, "mediaServerId", mediaID)
}

// ExclusionsFrom lists, without titles, a rule's own and the global ones.
func (c *Client) ExclusionsFrom(ctx context.Context, ruleID int) ([]Exclusion, error) {
	return c.exclusions(ctx, "rulegroupId", strconv.Itoa(ruleID))
}

func (c *Client) exclusions(ctx context.Context, filter, value string) ([]Exclusion, error) {
	return upstream.List(ctx, c.api, upstream.Request{Path: "rules/exclusion", Query: url.Values{filter: {value}}}, (*row).exclusion)
}

type exclusionRequest struct {
	MediaID      string `json:"mediaId"`
	CollectionID int    `json:"collectionId,omitzero"`
	RuleID       int    `json:"ruleGroupId,omitzero"`
}

// Exclude keeps an item from one rule, or with the zero rule from all. The rule works on
// the item's kind or on its parts: for any other, Maintainerr reports success and stores nothing.
func (c *Client) Exclude(ctx context.Context, item Item, rule Rule) error {
	request := exclusionRequest{MediaID: item.ID, CollectionID: rule.CollectionID}

	// Given the collection, Maintainerr would store today's episodes and no later one.
	// Given the rule, it stores the series or the season too, which covers them all.
	if Contains(item.Kind, rule.Kind) {
		request = exclusionRequest{MediaID: item.ID, RuleID: rule.ID}
	}
	return c.act(ctx, http.MethodPost, "rules/exclusion", request)
}

// RemoveExclusion deletes one by its own id.
func (c *Client) RemoveExclusion(ctx context.Context, id int) error {
	return c.act(ctx, http.MethodDelete, fmt.Sprintf("rules/exclusion/%d", id), nil)
}
