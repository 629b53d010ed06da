package mediatools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/reclaim"
	"bosun/internal/media"
	"bosun/internal/ops"
	"bosun/internal/stack"
	"bosun/internal/tools/titles"
)

const gigabyte = 1e9

type reclaimArgs struct {
	FreeGB float64 `json:"freeGB" arg:"min=0 max=1000000" doc:"give this or name titles"`
	titles.Name
	Titles         []string `json:"titles" arg:"items=25 len=200" doc:"several, as in media_add"`
	UnwatchedDays  int      `json:"unwatchedDays" arg:"min=1 max=36500" doc:"default 90"`
	KeepTags       []string `json:"keepTags" arg:"len=120" doc:"besides keep and favourites"`
	RemoveTorrents bool     `json:"removeTorrents" doc:"with their data, if they owe no seeding"`
	RootFolder     string   `json:"rootFolder" doc:"where freeGB frees; default: fullest disk"`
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
	scope scope
	in    *reclaimArgs
	// named is nil when freeGB chooses.
	named []titles.Name
	// retries is set when an earlier try at the same call was partly done.
	retries   bool
	rules     reclaim.Rules
	planner   *ops.Planner
	inventory *facts.Inventory
	answer    reclaimed
}

func proposeReclaim(c *catalog.Call, in *reclaimArgs) (*catalog.Proposal, error) {
	scope, err := newScope(c, in.Instance)
	if err != nil {
		return nil, err
	}
	named := titles.Names(in.Name, in.Titles)
	if err := in.check(named != nil); err != nil {
		return nil, err
	}
	if err := scope.mustManage(in.Kind()); err != nil {
		return nil, err
	}

	targets := writable(scope.managing(in.Kind()))
	for _, client := range stack.Having[media.TorrentClient](c.Stack) {
		if in.RemoveTorrents && !client.ReadOnly {
			targets = append(targets, client.Instance)
		}
	}

	rules := reclaim.Rules{
		Now:            c.Now(),
		UnwatchedDays:  cmp.Or(in.UnwatchedDays, reclaim.DefaultUnwatchedDays),
		KeepTags:       in.KeepTags,
		RemoveTorrents: in.RemoveTorrents,
	}
	r := &reclaiming{Call: c, scope: scope, in: in, named: named, rules: rules}
	return &catalog.Proposal{
		Targets: targets,
		Prepare: func(ctx context.Context) (*gate.Change, error) { return r.prepare(ctx, nil) },
		Retry:   r.prepare,
		Present: presentReclaim,
	}, nil
}

func (in *reclaimArgs) check(namesTitles bool) error {
	switch {
	case !namesTitles && in.goal() <= 0:
		return fault.New(fault.InvalidInput, "Nothing says what to reclaim.").Fix("Give freeGB above 0, or title, titles, tmdbId, tvdbId or imdbId.")
	case namesTitles && (in.FreeGB != 0 || in.RootFolder != ""):
		return fault.New(fault.InvalidInput, "freeGB and rootFolder choose titles, so they do not go with named ones.").Fix("Give one or the other.")
	case !namesTitles && in.Year != 0:
		return fault.New(fault.InvalidInput, "year tells titles of one name apart, and does not narrow freeGB.").
			Fix("To delete only titles of a year, find them with media_find, and name them in titles.")
	}
	return nil
}

func (in *reclaimArgs) goal() int64 { return int64(in.FreeGB * gigabyte) }

// prepare works out the deletions. earlier is a try at the same call that was partly done, or nil.
func (r *reclaiming) prepare(ctx context.Context, earlier *gate.Outcome) (*gate.Change, error) {
	r.retries = earlier != nil
	r.planner = ops.NewPlanner(ctx, r.Facts)
	r.planner.Change.Detail = &r.answer
	defer func() { r.answer.Unchecked = catalog.ProblemsOf(r.Facts.Unchecked()) }()

	inventory, err := r.Facts.Inventory(r.scope.managing(r.in.Kind())...)
	if err != nil {
		return nil, err
	}
	r.inventory = inventory
	if err := r.checkKeepTags(); err != nil {
		return nil, err
	}

	titles, err := r.titles(earlier)
	if err != nil {
		return nil, err
	}
	plan := r.judge(ctx, titles)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}

	r.addSteps(plan)
	r.describe(plan)
	return r.planner.Change, nil
}

func (r *reclaiming) titles(earlier *gate.Outcome) ([]*reclaim.Title, error) {
	switch {
	case earlier != nil:
		return r.unfinished(earlier), nil
	case r.named != nil:
		return r.namedTitles()
	}
	return r.titlesInReach()
}

func (r *reclaiming) judge(ctx context.Context, titles []*reclaim.Title) reclaim.Plan {
	if len(titles) == 0 {
		return reclaim.Plan{}
	}

	r.inventory.Describe(titles)
	if r.named != nil {
		r.inventory.Inspect(titles)
		return reclaim.Named(titles, r.rules)
	}

	selection := reclaim.Select(titles, r.rules, r.in.goal()-r.answer.space().Least)
	for wanted := selection.Wanted(); wanted != nil && ctx.Err() == nil; wanted = selection.Wanted() {
		r.inventory.Inspect(wanted)
	}
	return selection.Plan()
}

const watchlistWarning = "Only the watchlists that Seerr shows were read. Its Plex watchlist sync ignores exclusions: " +
	"a title on someone's watchlist can be requested again, unless it is blocklisted in Seerr."

// addSteps adds each title's deletion, and a refusal for each named title that must stay.
func (r *reclaiming) addSteps(plan reclaim.Plan) {
	for _, verdict := range plan.Delete {
		deleted := r.try(verdict)
		r.answer.Items = append(r.answer.Items, reclaimItem{
			titleRow:     titleRowOf(verdict),
			Files:        deleted.Files,
			Reasons:      verdict.Reasons(),
			Warnings:     deleted.Warnings,
			step:         deleted.Step,
			torrentSteps: deleted.Torrents,
		})
	}
	if len(r.answer.Items) > 0 {
		r.sumUp(plan)
	}

	if r.named != nil {
		for _, verdict := range plan.Kept {
			r.try(verdict)
		}
	}
}

func (r *reclaiming) try(verdict *reclaim.Verdict) ops.Deleted {
	deleted := r.planner.Reclaim(verdict, r.rules)
	tried := attempt{instance: verdict.Instance, id: verdict.ID, key: facts.KeyOf(verdict.Title.Title), step: deleted.Step}
	r.answer.attempts = append(r.answer.attempts, tried)
	return deleted
}

func (r *reclaiming) sumUp(plan reclaim.Plan) {
	change := r.planner.Change
	if len(r.Facts.Seerrs()) > 0 {
		change.Warn(watchlistWarning)
	}
	change.Warnings = append(change.Warnings, r.inventory.UnseenLists()...)

	var files, torrents int
	for _, item := range r.answer.Items {
		files += item.Files
		torrents += len(item.torrentSteps)
	}

	seeding := "Nothing known stops seeding."
	switch {
	case torrents > 0:
		seeding = "Seeding stops for " + media.Count(torrents, "torrent") + "."
	case r.inventory.Unread().Seeding:
		seeding = "No torrent is removed, but what is seeding could not be read."
	case slices.ContainsFunc(plan.Delete, (*reclaim.Verdict).MaySeedInPlace):
		seeding = "No torrent is removed, but one may seed from a folder that goes."
	}
	change.Total = fmt.Sprintf("In all: %s and %s. %s%s %s",
		media.Count(len(r.answer.Items), "title"), media.Count(files, "file"), spaceWords(r.answer.space()), r.answer.diskWords(), seeding)

	// The person who is asked sees the total only for several steps.
	if len(change.Steps) == 1 {
		change.Steps[0].Say(gate.Informational, "%s", change.Total)
	}
}

func spaceWords(space reclaim.Space) string {
	words := "This frees " + media.Size(space.Least)
	if space.Most > space.Least {
		words += " to " + media.Size(space.Most) + ", depending on hardlinks"
	}
	if space.Binned > 0 {
		words += ", and a recycle bin holds back " + media.Size(space.Binned)
	}
	return words + "."
}
