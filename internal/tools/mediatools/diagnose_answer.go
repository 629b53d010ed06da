package mediatools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"bosun/internal/diagnose"
	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/stack"
	"bosun/internal/tool"
)

const (
	// diagnosisBytes leaves room under 10 KB for the count of what is omitted.
	diagnosisBytes = 9000
	evidenceCap    = 200
)

type diagnosis struct {
	// Examined counts the requested titles.
	Examined   *int        `json:"examined,omitzero"`
	Findings   []shown     `json:"findings"`
	Candidates []candidate `json:"candidates,omitzero"`
	// Omitted counts by cause the findings that there was no room for.
	Omitted   map[diagnose.Cause]int `json:"omitted,omitempty"`
	Notes     []string               `json:"notes,omitzero"`
	Unchecked []tool.Problem         `json:"unchecked"`
}

type shown struct {
	Cause    diagnose.Cause `json:"cause"`
	Subject  string         `json:"subject"`
	Instance string         `json:"instance"`
	Summary  string         `json:"summary"`
	Evidence []string       `json:"evidence"`
	Until    string         `json:"until,omitzero"`
	Fix      fix            `json:"fix,omitzero"`
}

// fix is words for a person, with a call that carries them out if this caller may make one.
type fix struct {
	Advice    string `json:"advice,omitzero"`
	Tool      string `json:"tool,omitzero"`
	Arguments any    `json:"arguments,omitzero"`
}

// finding remembers its title.
type finding struct {
	diagnose.Finding
	of *matter
}

func (q *inquiry) note(format string, args ...any) {
	q.result.Notes = append(q.result.Notes, fmt.Sprintf(format, args...))
}

func (q *inquiry) findingsOf(matters []*matter) (findings []finding) {
	for _, m := range matters {
		own := diagnose.Judge(&m.Facts)
		for _, f := range own {
			// In a list of what is stuck, the episodes that have arrived are not news.
			if f.Cause != diagnose.None || q.in.Scope != openRequestsScope || len(own) == 1 {
				findings = append(findings, finding{f, m})
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return diagnose.Compare(a.Finding, b.Finding) })
	return findings
}

// answer shows as many findings as fit: each title's first before any title's second.
func (q *inquiry) answer(findings []finding) diagnosis {
	d := q.result
	d.Unchecked, d.Omitted = q.unchecked(), map[diagnose.Cause]int{}
	size := func(value any) int {
		encoded, _ := json.Marshal(value) // Both types are plain data.
		return len(encoded) + 1
	}
	room, offer := diagnosisBytes-size(d), q.Offer()
	rows, seen := make([]*shown, len(findings)), map[*matter]bool{}
	var firsts, others []int
	for at, f := range findings {
		if seen[f.of] {
			others = append(others, at)
		} else {
			firsts, seen[f.of] = append(firsts, at), true
		}
	}
	for _, at := range append(firsts, others...) {
		row := q.show(findings[at], offer)
		if room -= size(row); room >= 0 || at == 0 {
			rows[at] = &row
		} else {
			d.Omitted[row.Cause]++
		}
	}
	for _, row := range rows {
		if row != nil {
			d.Findings = append(d.Findings, *row)
		}
	}
	if len(d.Omitted) > 0 {
		d.Notes = append(d.Notes, "The least decisive findings are only counted. Ask about one title or season to see them.")
	}
	return d
}

func (q *inquiry) show(f finding, offer []tool.Offered) shown {
	row := shown{Cause: f.Cause, Subject: f.Subject, Instance: f.Instance, Summary: f.Summary, Until: f.Until, Fix: fix{Advice: f.Advice}}
	evidence := f.Evidence
	if q.in.Scope == openRequestsScope {
		evidence = evidence[:min(len(evidence), 2)]
		if by := requestersOf(f.of); by != "" && !slices.ContainsFunc(f.of.Desks, func(d diagnose.Desk) bool { return d.Name == f.Instance }) {
			evidence = append(slices.Clip(evidence), "requested by "+by)
		}
	}
	for _, text := range evidence {
		row.Evidence = append(row.Evidence, redact.Cap(text, evidenceCap))
	}
	name, operation, arguments := q.callFor(f)
	target := slices.IndexFunc(q.Stack.Members, func(m stack.Member[stack.Adapter]) bool { return m.Name == f.Instance })
	if target >= 0 && q.Stack.Members[target].ReadOnly && f.Action != diagnose.AskIndexers {
		return row
	}
	for _, offered := range offer {
		if offered.Name == name && slices.ContainsFunc(offered.Operations, func(op *tool.Operation) bool {
			return cmp.Or(operation, op.Name) == op.Name && q.Caller.May(offered.Authority(op))
		}) {
			row.Fix.Tool, row.Fix.Arguments = name, arguments
		}
	}
	if row.Fix.Tool == "media_add" && f.Bystanders > 0 {
		row.Fix.Advice += fmt.Sprintf(" The call takes whole seasons, so it also monitors %s.", media.Count(f.Bystanders, "other episode"))
	} else if row.Fix.Tool == "media_add" && arguments.QualityProfile+arguments.RootFolder != "" {
		row.Fix.Advice += " The call puts it where most of the library is, in the usual quality."
	}
	return row
}

func requestersOf(m *matter) string {
	var names []string
	for _, desk := range m.Desks {
		for _, r := range desk.Title.Requests {
			if r.Open() && !slices.Contains(names, r.By.DisplayName) {
				names = append(names, r.By.DisplayName)
			}
		}
	}
	return strings.Join(names, ", ")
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
		in = fixArguments{MediaType: requestType(title.Kind), TMDB: f.of.Desks[0].Title.TMDBID}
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
