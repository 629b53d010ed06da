package mediatools

import (
	"cmp"
	"fmt"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
)

// fix is words for a person, with a call that carries them out if this caller may make one.
type fix struct {
	Advice    string `json:"advice,omitzero"`
	Tool      string `json:"tool,omitzero"`
	Arguments any    `json:"arguments,omitzero"`
}

func (q *inquiry) fixFor(f finding, offer []catalog.Offered) fix {
	name, operation, arguments := q.callFor(f)
	instance, _ := q.Stack.Settings.Instance(f.Instance)
	if instance.ReadOnly && f.Action != diagnose.AskIndexers || !q.mayCall(offer, name, operation) {
		return fix{Advice: f.Advice}
	}
	switch {
	case name == "media_add" && f.Bystanders > 0:
		f.Advice += fmt.Sprintf(" The call takes whole seasons, so it also monitors %s.", media.Count(f.Bystanders, "other episode"))
	case name == "media_add" && arguments.QualityProfile+arguments.RootFolder != "":
		f.Advice += " The call puts it where most of the library is, in the usual quality."
	case name == "media_triage":
		f.Advice += " The call covers every download with this cause."
	}
	return fix{f.Advice, name, arguments}
}

// mayCall reports whether the caller may apply one operation of a tool, or with a blank one, any.
func (q *inquiry) mayCall(offer []catalog.Offered, name, operation string) bool {
	return slices.ContainsFunc(offer, func(offered catalog.Offered) bool {
		return offered.Name == name && slices.ContainsFunc(offered.Operations, func(op *catalog.Operation) bool {
			return cmp.Or(operation, op.Name) == op.Name && q.Caller.May(offered.Authority(op))
		})
	})
}

// fixArguments is the arguments of every call that a fix can be.
type fixArguments struct {
	App            string            `json:"app,omitzero"`
	Operation      string            `json:"operation,omitzero"`
	Intent         string            `json:"intent,omitzero"`
	MediaType      media.RequestType `json:"mediaType,omitzero"`
	Type           media.Kind        `json:"type,omitzero"`
	TMDB           int               `json:"tmdbId,omitzero"`
	TVDB           int               `json:"tvdbId,omitzero"`
	Seasons        any               `json:"seasons,omitzero"`
	Season         *int              `json:"season,omitzero"`
	Episode        int               `json:"episode,omitzero"`
	Causes         []diagnose.Cause  `json:"causes,omitzero"`
	Library        string            `json:"library,omitzero"`
	Arguments      *fixArguments     `json:"arguments,omitzero"`
	Instance       string            `json:"instance,omitzero"`
	QualityProfile string            `json:"qualityProfile,omitzero"`
	RootFolder     string            `json:"rootFolder,omitzero"`
	Search         *bool             `json:"search,omitzero"`
	SearchReleases bool              `json:"searchReleases,omitzero"`
}

// callFor returns the tool and operation that carry out a finding's action. A change is left in its default mode, which previews.
func (q *inquiry) callFor(f finding) (name, operation string, in fixArguments) {
	title := f.of.work.Title
	if in.TMDB = title.TMDB; title.Kind == media.KindSeries && title.TVDB != 0 {
		in.TMDB, in.TVDB = 0, title.TVDB
	}
	switch f.Action {
	case diagnose.Get, diagnose.Monitor:
		if in.Instance = f.Instance; q.Stack.Arr(f.Instance) == nil && len(f.of.Lacking) > 0 {
			in.Instance = f.of.Lacking[0]
		}
		if arr := q.Stack.Arr(in.Instance); arr == nil || arr.ReadOnly || title.ExternalID() == 0 {
			return "", "", in
		}
		if f.Seasons != nil {
			in.Seasons = f.Seasons
		}
		if slices.Contains(f.of.Lacking, in.Instance) {
			in.QualityProfile, in.RootFolder = f.of.usual.profile, f.of.usual.folder
		}
		if f.Action == diagnose.Monitor {
			in.Search = new(false)
		}
		return "media_add", "", in
	case diagnose.AskIndexers:
		if in.Instance, in.SearchReleases = f.Instance, true; len(f.Seasons) == 1 {
			in.Season, in.Episode = &f.Seasons[0], f.of.Episode
		}
		return "media_diagnose", "", in
	case diagnose.Triage:
		return "media_triage", "", fixArguments{Instance: f.Instance, Causes: []diagnose.Cause{f.Cause}}
	case diagnose.Request:
		// That tool has no instance to choose another Seerr by.
		if len(q.seerrs) > 1 || len(f.of.Desks) == 0 {
			return "", "", in
		}
		in = fixArguments{MediaType: facts.RequestType(title.Kind), TMDB: f.of.Desks[0].Title.TMDBID}
		if f.Seasons != nil {
			in.Seasons = f.Seasons
		} else if title.Kind == media.KindSeries {
			in.Seasons = "all"
		}
		return "seerr_request_media", "", in
	case diagnose.Scan:
		if q.servers[slices.IndexFunc(q.servers, func(s server) bool { return s.Name == f.Instance })].App.Name == "plex" {
			return "plex_change", "scan", fixArguments{Intent: "scan", Library: f.Library, Instance: f.Instance}
		}
		return "apps_run", "jellyfin.scan", fixArguments{App: "jellyfin", Operation: "scan", Arguments: &fixArguments{Library: f.Library}, Instance: f.Instance}
	}
	return "", "", in
}
