package mediatools

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/tools/titles"
)

// diagnoseTimeout is the longest that a diagnosis takes, whatever hangs. Hosts give up at about 30 seconds.
var diagnoseTimeout = 24 * time.Second

type diagnoseArgs struct {
	titles.Name
	Season         *int   `json:"season" arg:"min=0"`
	Episode        int    `json:"episode" arg:"min=1"`
	Instance       string `json:"instance" arg:"len=64"`
	User           string `json:"user" arg:"len=120" doc:"who can't see it"`
	SearchReleases bool   `json:"searchReleases" doc:"ask indexers; spends their quota"`
	Scope          string `json:"scope" arg:"enum=title,open_requests" doc:"open_requests: every unfilled request, no title"`
	Page           int    `json:"page" arg:"min=1 max=10000" doc:"of open_requests"`
}

func diagnoseTool() *catalog.Tool {
	return &catalog.Tool{
		Name:       "media_diagnose",
		Doc:        "Why can't a film, season or episode be watched, or which requests are stuck? Gives causes, most decisive first, with evidence and a fix: a call to make, or advice.",
		OpenWorld:  true,
		Unsteady:   true,
		Operations: []*catalog.Operation{catalog.Read(catalog.Spec{}, runDiagnosis)},
	}
}

func (in *diagnoseArgs) aboutRequests() bool {
	return in.Scope == "open_requests"
}

// aboutEpisodes reports whether the call is surely about part of a series. Season 0 alone may be a host's filler.
func (in *diagnoseArgs) aboutEpisodes() bool {
	return in.Season != nil && *in.Season > 0 || in.Episode != 0
}

func (in *diagnoseArgs) check() error {
	invalid := func(problem, fix string) error {
		return fault.New(fault.InvalidInput, "%s", problem).Fix("%s", fix)
	}

	switch {
	case in.aboutRequests() && (in.Given() || in.aboutEpisodes()):
		return invalid("scope open_requests covers every title.", "Leave out the title, season and episode, or leave out scope.")
	case !in.aboutRequests() && !in.Given():
		return invalid("No title is named.", "Give title, tmdbId, tvdbId or imdbId, or scope open_requests.")
	case !in.aboutRequests() && in.Page > 1:
		return invalid("One title has no pages.", "Leave page out, and narrow it with season.")
	case in.Episode != 0 && in.Season == nil:
		return invalid("episode needs its season.", "Give season too.")
	case in.aboutEpisodes() && in.Type == "movie":
		return invalid("A movie has no seasons.", "Leave season out, or give type series.")
	}
	return in.Check()
}

// diagnoser is one call of media_diagnose.
type diagnoser struct {
	call *catalog.Call
	in   *diagnoseArgs
	// reader stops at the call's time limit.
	reader *facts.Reader
	// managers are the instances that the call covers, working or not.
	managers []*stack.Arr
	result   diagnosis
}

func runDiagnosis(ctx context.Context, c *catalog.Call, in *diagnoseArgs) (catalog.Result, error) {
	covered, err := newScope(c, in.Instance)
	if err != nil {
		return nil, err
	}
	if err := in.check(); err != nil {
		return nil, err
	}
	in.Name = in.WithWrittenID()
	if in.aboutEpisodes() {
		in.Type = string(media.KindSeries)
	}

	ctx, cancel := context.WithTimeout(ctx, diagnoseTimeout)
	defer cancel()
	d := &diagnoser{call: c, in: in, reader: c.Facts.WithContext(ctx), managers: covered.managing(in.Kind())}

	findCases := d.namedCase
	if in.aboutRequests() {
		findCases = d.requestedCases
	}
	cases, err := findCases(ctx)
	if err != nil {
		return nil, err
	}

	d.read(ctx, cases)
	if in.User != "" && len(cases) > 0 {
		d.checkUser()
	}
	return catalog.Answer(d.answer(d.judge(cases))), nil
}

// stage gives some reads a third of the call's time, so that an app that hangs leaves the later stages theirs.
func (d *diagnoser) stage(ctx context.Context, read func(*facts.Reader)) {
	ctx, cancel := context.WithTimeout(ctx, diagnoseTimeout/3)
	defer cancel()

	read(d.reader.WithContext(ctx))
}

func (d *diagnoser) note(format string, args ...any) {
	d.result.Notes = append(d.result.Notes, fmt.Sprintf(format, args...))
}

func (d *diagnoser) read(ctx context.Context, cases []*facts.Case) {
	coverage := facts.Coverage{Managers: d.managers, Requested: d.in.aboutRequests()}
	if d.in.Instance != "" {
		coverage.Counts = d.coversRequest
	}

	if !d.in.SearchReleases {
		d.reader.ReadCases(cases, coverage)
		return
	}
	d.stage(ctx, func(reader *facts.Reader) { reader.ReadCases(cases, coverage) })
	d.reader.SearchReleases(cases, func() { d.call.Progress("Asking the indexers") })
}

// finding is a finding with the title that it is about.
type finding struct {
	diagnose.Finding
	about *facts.Case
}

// judge returns every case's findings. Before it blames a server, it makes sure that the server's index is new.
func (d *diagnoser) judge(cases []*facts.Case) []finding {
	findings := d.findingsOf(cases)

	var blamed []string
	for _, f := range findings {
		if f.Cause != diagnose.None {
			blamed = append(blamed, f.Instance)
		}
	}

	if d.reader.RefreshServers(cases, blamed) {
		return d.findingsOf(cases)
	}
	return findings
}

func (d *diagnoser) findingsOf(cases []*facts.Case) []finding {
	var findings []finding
	for _, c := range cases {
		own := diagnose.Judge(&c.Facts)
		for _, f := range own {
			// In a list of what is stuck, the episodes that have arrived are not news.
			if f.Cause == diagnose.None && d.in.aboutRequests() && len(own) > 1 {
				continue
			}
			findings = append(findings, finding{Finding: f, about: c})
		}
	}

	slices.SortStableFunc(findings, func(a, b finding) int { return diagnose.Compare(a.Finding, b.Finding) })
	return findings
}
