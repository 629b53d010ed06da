package maintainerr

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"bosun/internal/apps/upstream"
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
		Rules        []struct {
			JSON string `json:"ruleJson"`
		} `json:"rules"`
	}
	err = c.api.Get(ctx, "rules", nil, &all)
	for _, w := range all {
		rules = append(rules, Rule{
			w.ID, redact.Plain(w.Name, redact.LabelCap), redact.Label(w.Description), w.IsActive, w.CollectionID, len(w.Rules), fmt.Sprint(w.LibraryID, w.Rules),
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
func (c *Client) Runs(ctx context.Context) (runs Runs, err error) {
	err = c.api.Get(ctx, "rules/execute/status", nil, &runs)
	return runs, err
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
	return content(ctx, c, "exclusions", collectionID, page, url.Values{"size": {strconv.Itoa(size)}}, (*row).exclusion)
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

// Exclude keeps an item from one collection's rule, or with 0 from all.
func (c *Client) Exclude(ctx context.Context, mediaID string, collectionID int) error {
	return c.act(ctx, http.MethodPost, "rules/exclusion", struct {
		MediaID      string `json:"mediaId"`
		CollectionID int    `json:"collectionId,omitzero"`
	}{mediaID, collectionID})
}

// RemoveExclusion deletes one by its own id.
func (c *Client) RemoveExclusion(ctx context.Context, id int) error {
	return c.act(ctx, http.MethodDelete, fmt.Sprintf("rules/exclusion/%d", id), nil)
}
