package household

import (
	"context"
	"slices"
	"strings"

	"bosun/internal/apps"
	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
	"bosun/internal/redact"
	"bosun/internal/tools/titles"
)

// maxVideos bounds the films and episodes of one call on one server.
const maxVideos = 300

// partArgs narrow a series.
type partArgs struct {
	Season  *int `json:"season" arg:"min=0"`
	Episode int  `json:"episode" arg:"min=1"`
}

type markArgs struct {
	titles.Name
	partArgs
	Titles []string `json:"titles" arg:"items=25 len=200" doc:"several: \"Name (year)\""`
	Viewer string   `json:"viewer" arg:"len=100"`
}

type playlistArgs struct {
	markArgs
	Playlist string `json:"playlist" arg:"required len=100" doc:"its name; made if new"`
}

func changeTool() *catalog.Tool {
	servers := apps.All.With(media.ServesMedia).Names()
	requests := apps.All.With(media.TakesRequests).Names()

	// A mark is listed as destructive because it can be. Its steps say when it is.
	mark := func(name string, watched bool) *catalog.Operation {
		spec := catalog.Spec{Name: name, Needs: servers, Risk: gate.Destructive}
		return catalog.Change(spec, func(c *catalog.Call, in *markArgs) (*catalog.Proposal, error) { return proposeMark(c, in, watched) })
	}

	return &catalog.Tool{
		Name: "viewer_change", Selector: "intent", Needs: slices.Concat(servers, requests),
		Doc: "For one viewer: mark a film, series, season or episode, add to their private playlist, or report a problem with it. Safe to repeat.",
		Operations: []*catalog.Operation{
			mark("mark_watched", true),
			mark("mark_unwatched", false),
			catalog.Change(catalog.Spec{Name: "playlist", Needs: servers, Risk: gate.Write}, proposePlaylist),
			catalog.Change(catalog.Spec{Name: "report_problem", Needs: requests, Risk: gate.Write}, proposeReport),
		},
	}
}

// check also settles that the title is a series.
func (a partArgs) check(name *titles.Name) error {
	switch {
	case a.Season == nil && a.Episode != 0:
		return fault.New(fault.InvalidInput, "episode needs season.").Fix("Give both.")
	case a.Season == nil:
		return name.Check()
	case name.Type == "movie":
		return fault.New(fault.InvalidInput, "A movie has no seasons.").Fix("Leave season out, or give type series.")
	}

	name.Type = string(media.KindSeries)
	return name.Check()
}

// covers leaves specials out of a whole series.
func (a partArgs) covers(video *media.Item) bool {
	switch {
	case video.Kind != media.KindEpisode:
		return true
	case a.Season == nil:
		return video.Season > 0
	case a.Episode == 0:
		return video.Season == *a.Season
	}
	return video.Covers(*a.Season, a.Episode)
}

func (a partArgs) label(entry *facts.Entry) string {
	switch {
	case a.Season == nil:
		return entry.Label()
	case a.Episode == 0:
		return media.SeasonName(entry.Name, *a.Season)
	}
	return entry.Name + " " + media.Episode{Season: *a.Season, Number: a.Episode}.Code()
}

func (a *markArgs) names() ([]titles.Name, error) {
	if err := a.check(&a.Name); err != nil {
		return nil, err
	}

	names := titles.Names(a.Name, a.Titles)
	switch {
	case len(names) == 0:
		return nil, fault.New(fault.InvalidInput, "No title is named.").Fix("Give title, titles, tmdbId, tvdbId or imdbId.")
	case len(names) > 1 && a.Season != nil:
		return nil, fault.New(fault.InvalidInput, "season goes with one title.").Fix("Make a call for each series.")
	}
	return names, nil
}

// actingFor returns the person whom a change is for.
func actingFor(c *catalog.Call, viewer string) (*facts.Person, error) {
	person, err := c.Viewer(viewer)
	if person != nil || err != nil {
		return person, err
	}
	return c.Facts.OnlyPerson()
}

// serverTargets leaves out read-only servers, whose steps are refused singly, unless there are no others.
func serverTargets(c *catalog.Call) []config.Instance {
	all := lists.Map(c.Facts.Servers(), func(server facts.Server) config.Instance { return server.Instance })
	if writable := lists.Where(all, func(server config.Instance) bool { return !server.ReadOnly }); len(writable) > 0 {
		return writable
	}
	return all
}

// viewerChange is one call that changes a person's accounts.
type viewerChange struct {
	call    *catalog.Call
	person  *facts.Person
	planner *ops.Planner
	detail  *changeDetail
}

func newViewerChange(ctx context.Context, c *catalog.Call, person *facts.Person) *viewerChange {
	v := &viewerChange{call: c, person: person, planner: ops.NewPlanner(ctx, c.Facts), detail: &changeDetail{}}
	v.planner.Change.Detail = v.detail
	return v
}

// heldTitle is what one account can play of what was named.
type heldTitle struct {
	account facts.ServerAccount
	label   string
	videos  []*media.Item
}

// proposeOnServers finds the named titles on the person's accounts, and has plan add the steps.
func proposeOnServers(c *catalog.Call, in *markArgs, plan func(*viewerChange, []heldTitle)) (*catalog.Proposal, error) {
	names, err := in.names()
	if err != nil {
		return nil, err
	}

	prepare := func(ctx context.Context) (*gate.Change, error) {
		person, err := actingFor(c, in.Viewer)
		if err != nil {
			return nil, err
		}
		if err := c.Facts.CanActAs(person); err != nil {
			return nil, err
		}

		v := newViewerChange(ctx, c, person)
		held, err := v.findAll(names, in.partArgs)
		if err != nil {
			return nil, err
		}

		plan(v, held)
		return v.planner.Change, nil
	}
	return &catalog.Proposal{Group: gate.Household, Risk: gate.Write, Targets: serverTargets(c), Prepare: prepare, Present: presenter(c)}, nil
}

func (v *viewerChange) findAll(names []titles.Name, part partArgs) ([]heldTitle, error) {
	selection := v.call.Facts.TitlesFor(v.person)
	known := changeable(v.call, selection)

	var entries []*facts.Entry
	for _, name := range names {
		if entry := v.resolve(name, known); entry != nil {
			entries = lists.AppendNew(entries, entry)
		}
	}

	var all []heldTitle
	counts := map[string]int{}
	for _, entry := range entries {
		for _, held := range v.find(selection, entry, part) {
			all = append(all, held)

			counts[held.account.Server.Name] += len(held.videos)
			if counts[held.account.Server.Name] > maxVideos {
				return nil, fault.New(fault.InvalidInput, "That is more than %d films and episodes.", maxVideos).Fix("Name fewer titles, or one season.")
			}
		}
	}
	return all, nil
}

// find adds a refusal for each server that could not be read, and for a title that none has.
func (v *viewerChange) find(selection *facts.Selection, entry *facts.Entry, part partArgs) []heldTitle {
	label := part.label(entry)

	var found []heldTitle
	var seasons []int
	unread := false
	for _, holding := range selection.Holdings(entry) {
		if holding.Err != nil {
			v.planner.RefuseOn(holding.Account, label, holding.Err)
			unread = true
		}
		if videos := lists.Where(holding.Videos, part.covers); len(videos) > 0 {
			found = append(found, heldTitle{account: holding.Account, label: label, videos: videos})
		}
		for _, video := range holding.Videos {
			seasons = lists.AppendNew(seasons, video.Season)
		}
	}
	if found != nil || unread {
		return found
	}

	refusal := fault.New(fault.InvalidInput, "No media server has %q for %q to play.", label, v.person.Name).Fix("Try again once it has arrived.")
	if seasons != nil {
		slices.Sort(seasons)
		refusal = refusal.Fix("Check the numbers. They can play episodes of %s.", media.SeasonWords(seasons))
	}
	v.planner.Change.Add(&gate.Step{Key: "absent " + label, Refusal: refusal})
	return nil
}

func proposeMark(c *catalog.Call, in *markArgs, watched bool) (*catalog.Proposal, error) {
	return proposeOnServers(c, in, func(v *viewerChange, all []heldTitle) {
		how := ops.Marking{Person: v.person.Name, Watched: watched, ForOther: c.Facts.Bound() == nil && in.Viewer != ""}
		for _, held := range all {
			v.planner.Mark(held.account, held.label, held.videos, how)
		}
	})
}

func proposePlaylist(c *catalog.Call, in *playlistArgs) (*catalog.Proposal, error) {
	name := strings.Join(strings.Fields(in.Playlist), " ")
	if name == "" || redact.Plain(name, redact.TitleCap) != name {
		return nil, fault.New(fault.InvalidInput, "That cannot be a playlist's name.").Fix("Give it in plain words.")
	}

	return proposeOnServers(c, &in.markArgs, func(v *viewerChange, all []heldTitle) {
		for _, account := range v.person.Accounts {
			var videos []*media.Item
			for _, held := range all {
				if held.account.Server.Name == account.Server.Name && held.account.ID == account.ID {
					videos = append(videos, held.videos...)
				}
			}

			if videos != nil {
				v.planner.AddToPlaylist(account, v.person.Name, name, videos)
			}
		}
	})
}
