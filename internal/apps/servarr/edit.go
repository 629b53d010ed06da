package servarr

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
)

// resource is a JSON object whose untouched properties keep their exact text.
type resource map[string]jsontext.Value

func (r resource) set(name string, value any) {
	r[name], _ = json.Marshal(value) // Only plain values are set.
}

func setIfGiven[T any](r resource, name string, value *T) {
	if value != nil {
		r.set(name, *value)
	}
}

func (c *Client) route(kind media.Kind) string {
	if kind == media.KindCollection {
		return "collection"
	}
	return c.title
}

func (c *Client) record(kind media.Kind, raw jsontext.Value) (*Record, error) {
	var row titleJSON
	if json.Unmarshal(raw, &row, jsontext.AllowInvalidUTF8(true)) != nil {
		return nil, c.unconfirmed(string(kind))
	}
	return &Record{Title: row.title(kind), raw: raw}, nil
}

func (r *Record) resource() (body resource, err error) {
	return body, json.Unmarshal(r.raw, &body, jsontext.AllowInvalidUTF8(true))
}

// BeingAdded reports whether the app has yet to apply the options that the title was added with.
func (r *Record) BeingAdded() bool {
	body, _ := r.resource()
	return body["addOptions"].Kind() == '{'
}

// Record reads one series, movie or collection, ready to be edited.
func (c *Client) Record(ctx context.Context, kind media.Kind, id int) (*Record, error) {
	var raw jsontext.Value
	if err := c.byID(ctx, upstream.Request{Path: c.route(kind)}, id, string(kind), &raw); err != nil {
		return nil, err
	}
	record, err := c.record(kind, raw)
	if err == nil && record.Title.ID != id {
		return nil, c.unconfirmed(string(kind))
	}
	return record, err
}

// apply lays an edit over the resource of that title.
func (r resource) apply(edit media.Edit, title *media.Title) error {
	setIfGiven(r, "monitored", edit.Monitored)
	setIfGiven(r, "qualityProfileId", edit.ProfileID)
	setIfGiven(r, "rootFolderPath", edit.RootFolder)
	setIfGiven(r, "path", edit.Path)
	setIfGiven(r, "seriesType", edit.SeriesType)
	setIfGiven(r, "minimumAvailability", edit.MinimumAvailability)
	setIfGiven(r, "tags", edit.TagIDs)
	if len(edit.Seasons) == 0 {
		return nil
	}
	var seasons []resource
	if err := json.Unmarshal(r["seasons"], &seasons); err != nil {
		return err
	}
	for i, season := range title.Series.Seasons {
		if monitored, ok := edit.Seasons[season.Number]; ok {
			seasons[i].set("monitored", monitored)
		}
	}
	r.set("seasons", seasons)
	return nil
}

// Edit changes what a patch names, and nothing else. It goes through the app's editor where one request of that can do it.
func (c *Client) Edit(ctx context.Context, title *media.Title, patch media.Patch) error {
	addsAndRemoves := patch.AddTags != nil && patch.RemoveTags != nil
	if title.Kind == media.KindCollection || patch.Path != nil || len(patch.Seasons) > 0 || addsAndRemoves {
		return c.rewrite(ctx, title, patch, nil)
	}

	body := resource{}
	body.set(c.titleID+"s", []int{title.ID})
	if err := body.apply(patch.Edit, title); err != nil {
		return err
	}
	if patch.AddTags != nil {
		body.set("tags", patch.AddTags)
		body.set("applyTags", "add")
	}
	if patch.RemoveTags != nil {
		body.set("tags", patch.RemoveTags)
		body.set("applyTags", "remove")
	}
	return c.api.Do(ctx, upstream.Request{Method: http.MethodPut, Path: c.title + "/editor", Body: body}, nil)
}

// Move gives a title a new path, and has the app move its folder there in the background.
func (c *Client) Move(ctx context.Context, title *media.Title, edit media.Edit) error {
	return c.rewrite(ctx, title, media.Patch{Edit: edit}, url.Values{"moveFiles": {"true"}})
}

// rewrite sends a whole record back. It reads that record first, since an older copy would revert other people's edits.
func (c *Client) rewrite(ctx context.Context, title *media.Title, patch media.Patch, query url.Values) error {
	record, err := c.Record(ctx, title.Kind, title.ID)
	if err != nil {
		return fault.Unsent(err)
	}
	if record.Title.ExternalID() != title.ExternalID() {
		return c.Gone(string(title.Kind))
	}

	body, err := record.resource()
	if err != nil {
		return fault.Unsent(err)
	}
	if err := body.apply(patch.On(record.Title), record.Title); err != nil {
		return fault.Unsent(err)
	}

	request := upstream.Request{Method: http.MethodPut, Path: c.route(title.Kind), Query: query, Body: body}
	return c.byID(ctx, request, title.ID, string(title.Kind), nil)
}

// LookupRecord finds a title in the metadata service by its TVDB or TMDB id, ready to be added.
func (c *Client) LookupRecord(ctx context.Context, externalID int) (*Record, error) {
	var rows []jsontext.Value
	if err := c.api.Do(ctx, c.lookup(c.lookupBy+strconv.Itoa(externalID)), &rows); err != nil {
		return nil, err
	}
	for _, raw := range rows {
		if record, err := c.record(c.kind, raw); err != nil || record.Title.ExternalID() == externalID {
			return record, err
		}
	}
	return nil, c.Gone("lookup result")
}

// Add puts a looked-up title in the library and returns the new record.
func (c *Client) Add(ctx context.Context, found *Record, how media.Addition) (*media.Title, error) {
	body, err := found.resource()
	if err != nil {
		return nil, err
	}
	monitored := how.Monitor != "none"
	delete(body, "path") // It would beat the root folder.
	body.set("id", 0)
	body.set("rootFolderPath", how.RootFolder)
	body.set("qualityProfileId", how.ProfileID)
	body.set("tags", how.TagIDs)
	body.set("monitored", monitored)
	if c.is(Sonarr) {
		// A lookup says false, which would put every episode in one folder; Sonarr's own form says true.
		body.set("seasonFolder", true)
		body.set("addOptions", map[string]any{
			"monitor": how.Monitor, "searchForMissingEpisodes": how.Search, "searchForCutoffUnmetEpisodes": false,
		})
	} else {
		// A lookup says "tba", which would grab fakes of a film that is not out.
		body.set("minimumAvailability", "released")
		monitor := "none"
		if monitored {
			monitor = "movieOnly"
		}
		body.set("addOptions", map[string]any{"monitor": monitor, "searchForMovie": how.Search})
	}
	if err := body.apply(how.With, found.Title); err != nil {
		return nil, err
	}
	var added titleJSON
	if err := c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: c.title, Body: body}, &added); err != nil {
		return nil, err
	}
	if added.ID <= 0 {
		return nil, c.unconfirmed("new record")
	}
	return c.toTitle(&added), nil
}

// DeleteTitle removes a series or a movie.
func (c *Client) DeleteTitle(ctx context.Context, id int, deleteFiles, exclude bool) error {
	query := url.Values{"deleteFiles": {strconv.FormatBool(deleteFiles)}, c.exclusionFlag: {strconv.FormatBool(exclude)}}
	return c.byID(ctx, upstream.Request{Method: http.MethodDelete, Path: c.title, Query: query}, id, string(c.kind), nil)
}
