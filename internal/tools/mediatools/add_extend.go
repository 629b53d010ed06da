package mediatools

import (
	"slices"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
	"bosun/internal/stack"
)

// extension makes a title that is in the library want what was asked.
type extension struct {
	*adding
	arr   *stack.Arr
	title *media.Title
	// beingAdded is set while Sonarr has yet to fetch the episodes and apply the options of an add.
	beingAdded bool
	// seasons are those asked for. episodes are all the series' own, and queue is what is already on its way.
	seasons  []int
	episodes []media.Episode
	queue    []media.Download
	// monitoring is the steps without which a search would download nothing.
	monitoring []*gate.Step
}

func (a *adding) extend(arr *stack.Arr, id int) error {
	x, err := a.readExtension(arr, id)
	if err != nil {
		return err
	}

	change := a.planner.Change
	first := len(change.Steps)
	if err := x.monitor(); err != nil {
		return err
	}
	whyNoSearch := x.search()

	if len(change.Steps) == first {
		step := change.Add(gate.NewStep(arr.Instance, ops.Subject(x.title.Kind, id), "keep"))
		step.Say(gate.Informational, "%q is already in %s and monitored.", x.title.Label(), arr.Name)
	}
	noteNoSearch(change.Steps[first], whyNoSearch)

	if x.title.Series != nil && a.in.SeriesType == "" && x.title.LikelySeriesType() != x.title.Series.Type {
		change.Warn("%q keeps the series type %s, though it looks like %s. If its releases are not found, give seriesType.",
			x.title.Label(), x.title.Series.Type, x.title.LikelySeriesType())
	}

	folder := a.in.RootFolder
	if folder != "" && !media.SamePath(folder, x.title.RootFolder) && !endsIn(x.title.RootFolder, folder) {
		change.Warn("%q stays in %q: rootFolder is only for new titles.", x.title.Label(), x.title.RootFolder)
	}
	return nil
}

func (a *adding) readExtension(arr *stack.Arr, id int) (*extension, error) {
	record, err := a.Facts.Record(arr, arr.TitleKind(), id)
	if err != nil {
		return nil, err
	}
	x := &extension{adding: a, arr: arr, title: record.Title}

	if x.title.Series != nil {
		x.beingAdded = record.BeingAdded()
		if x.seasons, err = a.seasonsOf(x.title); err != nil {
			return nil, err
		}
		if x.episodes, err = a.Facts.Episodes(arr, id); err != nil {
			return nil, err
		}
	}

	x.queue, err = a.Facts.QueueOf(arr, id)
	return x, err
}

func (x *extension) monitor() error {
	edit, err := x.edit()
	if err != nil {
		return err
	}

	if _, differs := edit.Overwrites(x.title); differs {
		if x.beingAdded {
			return fault.New(fault.Conflict, "%s is still adding %q, and would overwrite this.", x.arr.Name, x.title.Label()).Fix("Try again in a minute.")
		}
		step, err := x.planner.Edit(x.arr, x.title.Kind, x.title.ID, media.Patch{Edit: edit})
		if err != nil {
			return err
		}
		x.monitoring = append(x.monitoring, step)
	}

	// Sonarr passes a season's flag on to its episodes only when the flag changes.
	passedOver := lists.Where(x.episodes, func(episode media.Episode) bool {
		return slices.Contains(x.seasons, episode.Season) && !episode.Monitored && !episode.HasFile && !edit.Seasons[episode.Season]
	})
	if len(passedOver) > 0 {
		step := x.planner.MonitorEpisodes(x.arr, x.title, passedOver, true)
		step.Requires = slices.Clone(x.monitoring)
		x.monitoring = append(x.monitoring, step)
	}
	return nil
}

// edit holds only what differs from the title as it is.
func (x *extension) edit() (media.Edit, error) {
	edit := media.Edit{Seasons: x.seasonChanges()}
	if !x.title.Monitored {
		edit.Monitored = new(true)
	}
	if asked := x.seriesTypeFor(x.title); asked != nil && *asked != x.title.SeriesType() {
		edit.SeriesType = asked
	}
	if x.in.QualityProfile == "" {
		return edit, nil
	}

	profile, err := x.profileOf(x.arr, x.in.QualityProfile)
	if profile.ID != x.title.ProfileID {
		edit.ProfileID = &profile.ID
	}
	return edit, err
}

func (x *extension) seasonChanges() map[int]bool {
	if x.title.Series == nil {
		return nil
	}

	changes := map[int]bool{}
	for _, season := range x.title.Series.Seasons {
		asked := slices.Contains(x.seasons, season.Number)
		switch {
		case asked && !season.Monitored:
			changes[season.Number] = true
		case !asked && season.Monitored && !x.title.Monitored && x.in.Seasons != nil:
			// Dormant while the series was unmonitored, it would wake up along with the one asked for.
			changes[season.Number] = false
		}
	}
	return changes
}

// search adds a search for whatever is out, has no file and is not on its way. If there is none, it says why.
func (x *extension) search() (whyNot string) {
	early := x.title.NotOut(media.At(x.Now()))
	switch {
	case !x.searches():
		return ""
	case x.beingAdded:
		return "it is still being added"
	case x.title.Series != nil:
		return x.searchSeasons()
	case x.title.FileCount > 0:
		return "it is on disk"
	case len(x.queue) > 0:
		return "it is in the queue (" + describeDownloads(x.queue) + ")"
	case early != "":
		return early
	}

	x.searchFor(ops.SoughtFilm(x.title, media.At(x.Now())))
	return ""
}

func (x *extension) searchSeasons() (whyNot string) {
	now := media.At(x.Now())
	whyNot = "every episode that has aired is on disk"
	searched := false

	for _, number := range x.seasons {
		episodes := lists.Where(x.episodes, func(episode media.Episode) bool { return episode.Season == number })
		missing := lists.Where(episodes, func(episode media.Episode) bool { return !episode.HasFile && episode.Aired(now) })
		lacking := lists.Where(missing, func(episode media.Episode) bool { return !x.isQueued(episode) })
		if len(lacking) < len(missing) {
			whyNot = "what has aired is on disk or in the queue"
		}
		if len(lacking) == 0 {
			continue
		}

		searched = true
		// A season search may take a pack, which is right only when all of it is wanted.
		if len(lacking) == len(episodes) {
			x.searchFor(ops.SoughtSeason(x.title, media.Season{Number: number}))
		} else {
			x.searchFor(lists.Map(lacking, x.soughtEpisode)...)
		}
	}

	if searched {
		return ""
	}
	return whyNot
}

func (x *extension) isQueued(episode media.Episode) bool {
	return slices.ContainsFunc(x.queue, func(download media.Download) bool {
		return slices.Contains(media.EpisodeIDs(download.Episodes), episode.ID)
	})
}

func (x *extension) soughtEpisode(episode media.Episode) ops.Sought {
	episode.SeriesName = x.title.Name
	episode.SeriesTVDB = x.title.TVDB
	return ops.SoughtEpisode(episode)
}

func (x *extension) searchFor(targets ...ops.Sought) {
	// By the search's turn, the steps before it have had them monitored.
	for i := range targets {
		targets[i].Unmonitored = false
	}
	x.planner.Search(x.arr, targets).Step.Requires = x.monitoring
}
