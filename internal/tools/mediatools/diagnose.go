package mediatools

import (
	"cmp"
	"context"
	"time"

	"bosun/internal/apps/seerr"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// diagnosePatience is the longest that a diagnosis takes, whatever hangs. Hosts give up at about 30 seconds.
var diagnosePatience = 24 * time.Second

const openRequestsScope = "open_requests"

type diagnoseArgs struct {
	titleArgs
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
		Name: "media_diagnose", OpenWorld: true, Unsteady: true,
		Doc:        "Why can't a film, season or episode be watched, or which requests are stuck? Gives causes, most decisive first, with evidence and a fix: a call to make, or advice.",
		Operations: []*catalog.Operation{catalog.Read(catalog.Spec{}, runDiagnosis)},
	}
}

// narrows reports whether the call is surely about part of a series. Season 0 alone may be a host's filler.
func (in *diagnoseArgs) narrows() bool { return in.Season != nil && *in.Season > 0 || in.Episode != 0 }

func (in *diagnoseArgs) check() error {
	invalid := func(problem, fix string) error { return fault.New(fault.InvalidInput, "%s", problem).Fix("%s", fix) }
	switch requests := in.Scope == openRequestsScope; {
	case requests && (in.given() || in.narrows()):
		return invalid("scope open_requests covers every title.", "Leave out the title, season and episode, or leave out scope.")
	case !requests && !in.given():
		return invalid("No title is named.", "Give title, tmdbId, tvdbId or imdbId, or scope open_requests.")
	case !requests && in.Page > 1:
		return invalid("One title has no pages.", "Leave page out, and narrow it with season.")
	case in.Episode != 0 && in.Season == nil:
		return invalid("episode needs its season.", "Give season too.")
	case in.narrows() && in.Type == "movie":
		return invalid("A movie has no seasons.", "Leave season out, or give type series.")
	}
	return in.titleArgs.check()
}

// inquiry is one call of media_diagnose.
type inquiry struct {
	*survey
	in      *diagnoseArgs
	seerrs  []stack.Member[*seerr.Client]
	servers []server
	// down is the managers whose library could not be read. They are asked nothing more.
	down   []*stack.Arr
	result diagnosis
}

// matter is one title under inquiry.
type matter struct {
	*work
	diagnose.Facts
	// usual is for adding it to the first of the instances that lack it.
	usual usualPlace
}

func runDiagnosis(ctx context.Context, c *catalog.Call, in *diagnoseArgs) (catalog.Result, error) {
	s, err := newSurvey(c, in.Instance)
	if err = cmp.Or(err, in.check()); err != nil {
		return nil, err
	}
	if in.titleArgs = in.withWrittenID(); in.narrows() {
		in.Type = string(media.KindSeries)
	}
	q := &inquiry{survey: s, in: in, seerrs: stack.Having[*seerr.Client](c.Stack), servers: stack.Having[media.Server](c.Stack)}
	for at := range q.seerrs {
		q.seerrs[at].Client = q.seerrs[at].Client.As(c.Caller.SeerrUser)
	}
	ctx, cancel := context.WithTimeout(ctx, diagnosePatience)
	defer cancel()

	choose := q.namedTitle
	if in.Scope == openRequestsScope {
		choose = q.requestedTitles
	}
	matters, err := choose(ctx)
	if err != nil {
		return nil, err
	}
	if in.SearchReleases {
		briefly(ctx, func(ctx context.Context) { q.gather(ctx, matters) })
		q.askIndexers(ctx, matters)
	} else {
		q.gather(ctx, matters)
	}
	return catalog.Answer(q.answer(q.judge(ctx, matters))), nil
}

// briefly gives one stage a third of the call's time, so that an app that hangs leaves the later stages theirs.
func briefly(ctx context.Context, stage func(context.Context)) {
	ctx, cancel := context.WithTimeout(ctx, diagnosePatience/3)
	defer cancel()
	stage(ctx)
}
