package mediatools

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/tools/requests"
)

// fix is words for a person, with a call that carries them out if this caller may make one.
type fix struct {
	Advice    string `json:"advice,omitzero"`
	Tool      string `json:"tool,omitzero"`
	Arguments any    `json:"arguments,omitzero"`
}

// fixCall is a call that carries out a finding's action. The zero value is none.
// A change is left in its default mode, which previews.
type fixCall struct {
	tool string
	// operation is blank for a tool that has only one.
	operation string
	arguments fixArguments
	// caveat says what the call does beyond the advice.
	caveat string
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
	SeriesType     string            `json:"seriesType,omitzero"`
	Search         *bool             `json:"search,omitzero"`
	SearchReleases bool              `json:"searchReleases,omitzero"`
	RequestIDs     []int             `json:"requestIds,omitzero"`
}

func (d *diagnoser) fixFor(f finding, offer []catalog.Offered) fix {
	if f.Action == diagnose.Approve || f.Action == diagnose.Retry {
		return d.verdictFix(f)
	}

	call := d.callFor(f, offer)

	instance, _ := d.call.Stack.Settings.Instance(f.Instance)
	if f.Overrulable && !instance.ReadOnly && mayImport(d.call, offer) {
		return fix{Advice: f.Advice + " " + overruleAdvice}
	}

	writesToReadOnly := instance.ReadOnly && f.Action != diagnose.AskIndexers
	if writesToReadOnly || !mayApply(d.call, call, offer) {
		return fix{Advice: f.Advice}
	}

	advice := f.Advice
	if call.caveat != "" {
		advice += " " + call.caveat
	}
	return fix{Advice: advice, Tool: call.tool, Arguments: call.arguments}
}

func (d *diagnoser) verdictFix(f finding) fix {
	access := requests.AccessTo(d.call, f.Instance)
	if !access.Offered {
		return fix{Advice: strings.TrimSpace(f.Advice + " " + access.HowToGet)}
	}

	advice := f.Advice
	if f.Action == diagnose.Approve {
		advice = "Approve it, if it is wanted."
	}
	return fix{Advice: advice, Tool: requests.Tool, Arguments: fixArguments{Intent: string(f.Action), RequestIDs: []int{f.RequestID}}}
}

const overruleAdvice = "To import it, check each file's mapping with arr_import_inspect, and give arr_import_execute overrule: true if it stays rejected."

func mayImport(c *catalog.Call, offer []catalog.Offered) bool {
	return mayApply(c, fixCall{tool: "arr_import_execute"}, offer)
}

func mayApply(c *catalog.Call, call fixCall, offer []catalog.Offered) bool {
	tool, offered := lists.Find(offer, func(tool catalog.Offered) bool { return tool.Name == call.tool })
	if !offered {
		return false
	}

	return slices.ContainsFunc(tool.Operations, func(op *catalog.Operation) bool {
		named := call.operation == "" || call.operation == op.Name
		return named && c.Caller.May(tool.Authority(op))
	})
}

func (d *diagnoser) callFor(f finding, offer []catalog.Offered) fixCall {
	switch f.Action {
	case diagnose.Get, diagnose.Monitor:
		return d.addCall(f)
	case diagnose.AskIndexers:
		return searchReleasesCall(f)
	case diagnose.Triage:
		return triageCall(f)
	case diagnose.Request:
		return d.requestCall(f)
	case diagnose.Scan:
		return d.scanCall(f, offer)
	}
	return fixCall{}
}

// byID names a title by the id that its library goes by.
func byID(title *facts.Title) fixArguments {
	if title.Kind == media.KindSeries && title.TVDB != 0 {
		return fixArguments{TVDB: title.TVDB}
	}
	return fixArguments{TMDB: title.TMDB}
}

func (d *diagnoser) addCall(f finding) fixCall {
	lacking := f.about.Facts.Lacking
	arr := d.call.Stack.Arr(f.Instance)
	if arr == nil && len(lacking) > 0 {
		arr = d.call.Stack.Arr(lacking[0])
	}
	if arr == nil || arr.ReadOnly || f.about.Title.ExternalID() == 0 {
		return fixCall{}
	}

	in := byID(f.about.Title)
	in.Instance = arr.Name
	in.SeriesType = f.SeriesType
	if f.Seasons != nil {
		in.Seasons = f.Seasons
	}
	if slices.Contains(lacking, arr.Name) {
		in.QualityProfile = f.about.Usual.Profile
		in.RootFolder = f.about.Usual.Folder
	}
	if f.Action == diagnose.Monitor {
		in.Search = new(false)
	}

	call := fixCall{tool: "media_add", arguments: in}
	switch {
	case f.Bystanders > 0:
		call.caveat = fmt.Sprintf("The call takes whole seasons, so it also monitors %s.", media.Count(f.Bystanders, "other episode"))
	case in.QualityProfile != "" || in.RootFolder != "":
		call.caveat = "The call puts it where most of the library is, in the usual quality."
	}
	return call
}

func searchReleasesCall(f finding) fixCall {
	in := byID(f.about.Title)
	in.Instance = f.Instance
	in.SearchReleases = true
	if len(f.Seasons) == 1 {
		in.Season = &f.Seasons[0]
		in.Episode = f.about.Facts.Episode
	}
	return fixCall{tool: "media_diagnose", arguments: in}
}

func triageCall(f finding) fixCall {
	return fixCall{
		tool:      "media_triage",
		arguments: fixArguments{Instance: f.Instance, Causes: []diagnose.Cause{f.Cause}},
		caveat:    "The call covers every download with this cause.",
	}
}

func (d *diagnoser) requestCall(f finding) fixCall {
	// That tool has no instance to choose another Seerr by.
	desks := f.about.Facts.Desks
	if len(d.reader.Seerrs()) > 1 || len(desks) == 0 {
		return fixCall{}
	}

	kind := f.about.Title.Kind
	in := fixArguments{MediaType: facts.RequestType(kind), TMDB: desks[0].Title.TMDBID}
	switch {
	case f.Seasons != nil:
		in.Seasons = f.Seasons
	case kind == media.KindSeries:
		in.Seasons = "all"
	}
	return fixCall{tool: "seerr_request_media", arguments: in}
}

// scanCall looks among the tools on offer for the scan of that server's own app.
func (d *diagnoser) scanCall(f finding, offer []catalog.Offered) fixCall {
	const scan = "scan"

	server, _ := d.call.Stack.Settings.Instance(f.Instance)
	app := server.App.Name

	for _, tool := range offer {
		for _, op := range tool.Operations {
			if !slices.Contains(op.Apps, app) {
				continue
			}

			switch op.Name {
			case scan: // A tool of the app's own.
				in := fixArguments{Intent: scan, Library: f.Library, Instance: f.Instance}
				return fixCall{tool: tool.Name, operation: op.Name, arguments: in}
			case app + "." + scan:
				in := fixArguments{App: app, Operation: scan, Arguments: &fixArguments{Library: f.Library}, Instance: f.Instance}
				return fixCall{tool: tool.Name, operation: op.Name, arguments: in}
			}
		}
	}

	return fixCall{}
}
