package seerr

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

const allTypes = "all"

type searchInput struct {
	Query     string `json:"query" arg:"required" doc:"a name; may hold year:1999, tmdb:ID, imdb:ID or tvdb:ID"`
	MediaType string `json:"mediaType" arg:"enum=movie,tv,all"`
	Page      int    `json:"page" arg:"min=1 max=1000"`
	Limit     int    `json:"limit" arg:"min=1 max=20" doc:"default 10"`
	Language  string `json:"language" doc:"such as en or pt-BR"`
}

type searchResult struct {
	Results        []hit  `json:"results"`
	EffectiveQuery string `json:"effectiveQuery"`
	TotalCount     int    `json:"totalCount"`
	cut
	Notice string `json:"notice,omitzero"`
}

// resolved says which title is meant.
type resolved struct {
	TMDBID    int               `json:"tmdbId"`
	MediaType media.RequestType `json:"mediaType"`
	Title     string            `json:"title"`
	Year      int               `json:"year,omitzero"`
}

func resolve(t media.Requestable) resolved { return resolved{t.TMDBID, t.Type, t.Name, t.Year} }

type hit struct {
	resolved
	Overview     string    `json:"overview,omitzero"`
	VoteAverage  *float64  `json:"voteAverage,omitzero"`
	Tracked      bool      `json:"tracked"`
	Availability *statuses `json:"availability,omitzero"`
}

type statuses struct {
	Status   media.RequestState `json:"status"`
	Status4K media.RequestState `json:"status4k,omitzero"`
}

// statusesOf leaves out a 4K status that means nothing: Seerr sends one whether or not 4K is set up.
func statusesOf(t media.Requestable, settings media.RequestSettings) statuses {
	s := statuses{Status: t.Stock.Standard}
	if t.Tracked && (settings.Allows4K(t.Type) || slices.ContainsFunc(t.Requests, func(r media.Request) bool { return r.Is4K })) {
		s.Status4K = t.Stock.FourK
	}
	return s
}

const settingsUnread = "Seerr's settings, so the 4K status may be missing"

var languageTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z]{2}(-[A-Z]{2})?$`) })

func search(ctx context.Context, c *catalog.Call, in *searchInput) (*searchResult, error) {
	client := server(c).Client
	if in.Language != "" && !languageTag().MatchString(in.Language) {
		return nil, fault.New(fault.InvalidInput, "language is not valid.").Fix("Give it as a code such as en or pt-BR.")
	}
	page, limit, kind := cmp.Or(in.Page, 1), cmp.Or(in.Limit, 10), cmp.Or(in.MediaType, allTypes)
	found, err := client.Search(ctx, in.Query, page, in.Language)
	if err != nil {
		return nil, err
	}
	out := &searchResult{EffectiveQuery: in.Query, TotalCount: found.Total}
	titles := slices.DeleteFunc(found.Titles, func(t media.Requestable) bool { return kind != allTypes && string(t.Type) != kind })
	var notices []string
	if c.Facts.Bound() != nil {
		allowed, failure := suitable(c.Facts, lists.Map(titles, inputOf))
		titles = slices.DeleteFunc(titles, func(t media.Requestable) bool { return !allowed[inputOf(t)] })
		if failure != nil && len(titles) == 0 {
			return nil, failure
		}

		// Seerr's own count would tell of what was left out.
		found.Total = len(titles)
		out.TotalCount = len(titles)
		notices = append(notices, limitedNotice)
		if failure != nil {
			notices = append(notices, unread("whom some titles are for, so they are left out", failure))
		}
	}

	switch {
	case len(titles) == 0 && page < found.Pages && c.Facts.Bound() != nil:
		notices = append(notices, fmt.Sprintf("No match on this page. Try page %d.", page+1))
	case len(titles) > limit:
		notices = append(notices, fmt.Sprintf("This page has %d matches. Raise limit to see them all.", len(titles)))
		titles, out.cut = titles[:limit], cut{true, limit, limit}
	case found.Total == 0 && len(titles) == 0:
		notices = append(notices, "No match. Check the spelling or try fewer words. A TMDB outage looks the same.")
	case len(titles) == 0:
		notices = append(notices, fmt.Sprintf("No match for mediaType %s on page %d of %d. Try another page, mediaType or query.", kind, page, found.Pages))
	}
	if len(titles) > 0 && page < found.Pages {
		notices = append(notices, fmt.Sprintf("There is more on page %d.", page+1))
	}
	var settings media.RequestSettings
	if slices.ContainsFunc(titles, func(t media.Requestable) bool { return t.Tracked }) {
		if settings, err = client.Settings(ctx); err != nil {
			notices = append(notices, unread(settingsUnread, err))
		}
	}
	for _, t := range titles {
		row := hit{resolved: resolve(t), Overview: t.Overview, VoteAverage: t.Vote, Tracked: t.Tracked}
		if t.Tracked {
			row.Availability = new(statusesOf(t, settings))
		}
		out.Results = append(out.Results, row)
	}
	out.Notice = strings.Join(notices, " ")
	return out, nil
}
