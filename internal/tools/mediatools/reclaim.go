package mediatools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/reclaim"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const gigabyte = 1e9

type reclaimArgs struct {
	FreeGB float64 `json:"freeGB" arg:"min=0 max=1000000" doc:"give this or name titles"`
	titleArgs
	Titles         []string `json:"titles" arg:"items=25 len=200" doc:"several, as in media_add"`
	UnwatchedDays  int      `json:"unwatchedDays" arg:"min=1 max=36500" doc:"default 90"`
	KeepTags       []string `json:"keepTags" arg:"len=120" doc:"besides keep and favourites"`
	RemoveTorrents bool     `json:"removeTorrents" doc:"with their data, if they owe no seeding"`
	RootFolder     string   `json:"rootFolder" doc:"with freeGB: only titles under this path"`
	Instance       string   `json:"instance" arg:"len=64"`
}

func reclaimTool() *catalog.Tool {
	return &catalog.Tool{
		Name:       "media_reclaim",
		Doc:        "Delete whole films or series with their files: enough unwanted ones to free freeGB, or those named. Weighs watching, requests and seeding, and says what is kept and why.",
		Operations: []*catalog.Operation{catalog.Change(catalog.Spec{Risk: gate.Destructive, PlanReads: true}, proposeReclaim)},
	}
}

// reclaiming is one call of media_reclaim.
type reclaiming struct {
	*catalog.Call
	scope  scope
	in     *reclaimArgs
	rules  reclaim.Rules
	change gate.Change
	answer reclaimed
}

func proposeReclaim(c *catalog.Call, in *reclaimArgs) (*catalog.Proposal, error) {
	s, err := newScope(c, in.Instance)
	if err != nil {
		return nil, err
	}
	named := namedTitles(in.titleArgs, in.Titles)
	switch {
	case named == nil && in.goal() <= 0:
		return nil, fault.New(fault.InvalidInput, "Nothing says what to reclaim.").Fix("Give freeGB above 0, or title, titles, tmdbId, tvdbId or imdbId.")
	case named != nil && (in.FreeGB != 0 || in.RootFolder != ""):
		return nil, fault.New(fault.InvalidInput, "freeGB and rootFolder choose titles, so they do not go with named ones.").Fix("Give one or the other.")
	case named == nil && in.Year != 0:
		return nil, fault.New(fault.InvalidInput, "year tells titles of one name apart, and does not narrow freeGB.").Fix("Leave year out.")
	}
	if err := s.mustManage(in.kind()); err != nil {
		return nil, err
	}
	targets := writable(s.managing(in.kind()))
	for _, m := range stack.Having[media.TorrentClient](c.Stack) {
		if in.RemoveTorrents && !m.ReadOnly {
			targets = append(targets, m.Instance)
		}
	}
	r := &reclaiming{Call: c, scope: s, in: in, rules: reclaim.Rules{
		Now: c.Now(), UnwatchedDays: cmp.Or(in.UnwatchedDays, reclaim.DefaultUnwatchedDays), KeepTags: in.KeepTags, RemoveTorrents: in.RemoveTorrents,
	}}
	return &catalog.Proposal{
		Targets: targets,
		Prepare: func(ctx context.Context) (*gate.Change, error) { return &r.change, r.prepare(ctx, named) },
		Present: presentReclaim,
	}, nil
}

func (in *reclaimArgs) goal() int64 { return int64(in.FreeGB * gigabyte) }

func (r *reclaiming) prepare(ctx context.Context, named []titleArgs) error {
	r.change.Detail = &r.answer
	defer func() { r.answer.Unchecked = catalog.ProblemsOf(r.Facts.Unchecked()) }()
	stock, err := r.Facts.Inventory(r.scope.managing(r.in.kind())...)
	if err == nil {
		err = r.checkKeepTags(stock)
	}
	if err != nil {
		return err
	}
	var plan reclaim.Plan
	if named == nil {
		plan, err = r.forSpace(ctx, stock)
	} else {
		plan, err = r.byName(ctx, stock, named)
	}
	if err != nil || len(r.change.Steps) > 0 {
		return err
	}
	r.addSteps(stock, plan)
	if named != nil {
		r.refuseKept(plan)
	}
	r.describe(stock, plan)
	return nil
}

// checkKeepTags catches a misspelt tag, which would protect nothing.
func (r *reclaiming) checkKeepTags(stock *facts.Inventory) error {
	all, complete := stock.TagNames()
	among := "No instance"
	if !complete {
		among += " that could be read"
	}
	for _, tag := range r.in.KeepTags {
		if !slices.ContainsFunc(all, func(known string) bool { return strings.EqualFold(known, strings.TrimSpace(tag)) }) {
			return fault.New(fault.InvalidInput, "%s has the tag %q, so it would keep nothing.", among, tag).
				Fix("The tags are: %s.", cmp.Or(strings.Join(all, ", "), "none"))
		}
	}
	return nil
}

func (r *reclaiming) forSpace(ctx context.Context, stock *facts.Inventory) (reclaim.Plan, error) {
	var titles []*reclaim.Title
	var roots []string
	for _, arr := range r.scope.managing(r.in.kind()) {
		titles = append(titles, stock.Titles(arr)...)
		roots = append(roots, stock.RootPaths(arr)...)
	}
	if folder := r.in.RootFolder; folder != "" {
		if !slices.ContainsFunc(roots, func(root string) bool { return media.Within(root, folder) }) {
			return reclaim.Plan{}, fault.New(fault.InvalidInput, "rootFolder is not a root folder that could be read, nor above one.").
				Fix("Use one of: %s.", cmp.Or(strings.Join(roots, ", "), "none"))
		}
		titles = slices.DeleteFunc(titles, func(t *reclaim.Title) bool { return !media.Within(t.Path, folder) })
	}
	stock.Describe(titles)
	selection := reclaim.Select(titles, r.rules, r.in.goal())
	for wanted := selection.Wanted(); wanted != nil && ctx.Err() == nil; wanted = selection.Wanted() {
		stock.Inspect(wanted)
	}
	return selection.Plan(), ctx.Err()
}

// byName adds a refusal for each name that is not just one record, and then plans nothing.
func (r *reclaiming) byName(ctx context.Context, stock *facts.Inventory, named []titleArgs) (reclaim.Plan, error) {
	var titles []*reclaim.Title
	for _, n := range named {
		found, err := r.scope.resolve(n, forDeleting)
		switch {
		case err != nil:
			return reclaim.Plan{}, err
		case found.title == nil:
			r.answer.refuse(&r.change, n, found, len(named) > 1)
		case len(found.title.Copies) > 1:
			if r.answer.Choices == nil {
				r.answer.Choices = []choice{{found.title.Copies[0].Arr.App.Name, "instance", candidateOf(found.title).ManagedBy}}
			}
			r.change.Add(&gate.Step{Key: "unresolved " + n.String(), Refusal: fault.New(fault.InvalidInput, "%q is in several instances.", found.title.Label()).
				Fix("Ask which copy is meant, and give instance as one of: %s.", strings.Join(candidateOf(found.title).ManagedBy, ", "))})
		default:
			held := found.title.Copies[0]
			t := stock.Title(held.Arr, held.ID)
			if t == nil || facts.KeyOf(t.Title) != facts.KeyOf(held.Title) {
				return reclaim.Plan{}, fault.New(fault.Conflict, "The library changed while %s was looked up.", n).Fix("Try again.")
			} else if !slices.Contains(titles, t) {
				titles = append(titles, t)
			}
		}
	}
	if len(r.change.Steps) > 0 {
		return reclaim.Plan{}, nil
	}
	stock.Describe(titles)
	stock.Inspect(titles)
	return reclaim.Named(titles, r.rules), ctx.Err()
}

// refuseKept fails a step for each named title that must stay.
func (r *reclaiming) refuseKept(plan reclaim.Plan) {
	for _, v := range plan.Kept {
		concern := v.Concerns[0]
		r.change.Add(&gate.Step{
			Instance: v.Instance, Key: fmt.Sprintf("keep %s/%d", v.Kind, v.ID),
			Refusal: fault.New(fault.Conflict, "%q is kept: %s.", v.Label(), concern.Text).Fix("%s", remedyFor(concern.Cause)),
		})
	}
}

func remedyFor(cause reclaim.Cause) string {
	return cmp.Or(map[reclaim.Cause]string{
		reclaim.ReadOnly:     "Its owner can remove read_only from " + config.FileName + ".",
		reclaim.Streaming:    "Try again when the stream has ended.",
		reclaim.KeepTag:      "If the user wants it gone, the tag must be removed first.",
		reclaim.Downloading:  "Let the download finish, or remove it from the queue first.",
		reclaim.Moving:       "Wait until the move has finished.",
		reclaim.Offline:      "Mount the folder first. If the files really are gone, have its app rescan the title.",
		reclaim.SharedFolder: "Give it a folder of its own first, or delete just its files.",
		reclaim.SeedsInPlace: "Move or remove that torrent first.",
	}[cause], "See unchecked, and try again when that can be read.")
}
