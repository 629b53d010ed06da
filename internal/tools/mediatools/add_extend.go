package mediatools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/apps/servarr"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// extension is the steps that make a title in the library want what was asked.
type extension struct {
	*adding
	arr    *stack.Arr
	record *servarr.Record
	title  *media.Title
	// seasons and episodes are those asked for; queue is what is already on its way.
	seasons  []int
	episodes []media.Episode
	queue    []media.Download
}

func (a *adding) extend(ctx context.Context, arr *stack.Arr, id int) (err error) {
	x := &extension{adding: a, arr: arr}
	if x.record, err = arr.Record(ctx, arr.TitleKind(), id); err != nil {
		return err
	}
	x.title = x.record.Title
	if x.title.Series != nil {
		if x.seasons, err = a.seasonsOf(x.title); err != nil {
			return err
		}
		if x.episodes, err = arr.Episodes(ctx, id, nil); err != nil {
			return err
		}
	}
	if x.queue, err = arr.QueueOf(ctx, id); err != nil {
		return err
	}
	first := len(a.change.Steps)
	if err := x.monitor(); err != nil {
		return err
	}
	why := x.search()
	if len(a.change.Steps) == first {
		a.step(arr, x.title, "keep", "%q is already in %s and monitored.", x.title.Label(), arr.Name).Effects[0].Severity = gate.Informational
	}
	if step := a.change.Steps[first]; why != "" {
		step.Effects[0].Summary += " No search: " + why + "."
	}
	if folder := a.in.RootFolder; folder != "" && !media.SamePath(folder, x.title.RootFolder) && !strings.EqualFold(folder, media.BaseName(x.title.RootFolder)) {
		a.change.Warnings = append(a.change.Warnings, fmt.Sprintf("%q stays in %q: rootFolder is only for new titles.", x.title.Label(), x.title.RootFolder))
	}
	return nil
}

func (x *extension) asked(e media.Episode) bool { return slices.Contains(x.seasons, e.Season) }

func (x *extension) monitor() error {
	title, arr := x.title, x.arr
	edit, words := media.Edit{Seasons: map[int]bool{}}, []string{}
	var switchedOn, switchedOff []int
	if title.Series != nil {
		for _, season := range title.Series.Seasons {
			switch asked := slices.Contains(x.seasons, season.Number); {
			case asked && !season.Monitored:
				edit.Seasons[season.Number], switchedOn = true, append(switchedOn, season.Number)
			case !asked && season.Monitored && !title.Monitored && x.in.Seasons != nil:
				// Dormant while the series was unmonitored, it would wake up along with the one asked for.
				edit.Seasons[season.Number], switchedOff = false, append(switchedOff, season.Number)
			}
		}
	}
	if !title.Monitored {
		edit.Monitored, words = new(true), append(words, "monitor it")
	}
	if switchedOn != nil {
		words = append(words, "monitor "+media.SeasonWords(switchedOn))
	}
	if switchedOff != nil {
		words = append(words, "keep "+media.SeasonWords(switchedOff)+" from downloading")
	}
	if x.in.QualityProfile != "" {
		profile, err := x.profileOf(arr, x.in.QualityProfile)
		if err != nil {
			return err
		}
		if profile.ID != title.ProfileID {
			edit.ProfileID, words = &profile.ID, append(words, fmt.Sprintf("use the profile %q", profile.Name))
		}
	}
	if before, differs := edit.Overwrites(title); differs {
		if title.Series != nil && x.record.BeingAdded() {
			return fault.New(fault.Conflict, "%s is still adding %q, and would overwrite this.", arr.Name, title.Label()).Fix("Try again in a minute.")
		}
		summary := strings.Join(words, ", ")
		step := x.step(arr, title, summary, "%q is in %s already: %s.", title.Label(), arr.Name, summary)
		step.Before, step.After, step.Undo = before, edit, media.UndoEdit(title, before, edit)
		step.Undo.KeepEpisodes(x.episodes)
		x.send(step, func(ctx context.Context) error { return arr.Edit(ctx, x.record, edit, false) }, func(ctx context.Context) (bool, error) {
			now, err := arr.Title(ctx, title.ID)
			if err != nil {
				return false, err
			}
			_, differs := edit.Overwrites(now)
			return !differs, nil
		})
	}
	// Sonarr passes a season's flag on to its episodes only when the flag changes.
	x.monitorEpisodes(slices.DeleteFunc(slices.Clone(x.episodes), func(e media.Episode) bool {
		return !x.asked(e) || e.Monitored || e.HasFile || edit.Seasons[e.Season]
	}))
	return nil
}

func (x *extension) monitorEpisodes(episodes []media.Episode) {
	if len(episodes) == 0 {
		return
	}
	ids := media.EpisodeIDs(episodes)
	step := x.step(x.arr, x.title, fmt.Sprint("monitor episodes ", ids), "Monitor %s of %q without a file.", media.Count(len(ids), "episode"), x.title.Label())
	step.Undo, step.Additive = media.UndoEpisodeMonitoring(episodes, true), true
	x.send(step, func(ctx context.Context) error { return x.arr.MonitorEpisodes(ctx, ids, true) }, func(ctx context.Context) (bool, error) {
		now, err := x.arr.Episodes(ctx, x.title.ID, nil)
		return !slices.ContainsFunc(now, func(e media.Episode) bool { return !e.Monitored && slices.Contains(ids, e.ID) }), err
	})
}

func (x *extension) send(step *gate.Step, write func(context.Context) error, holds func(context.Context) (bool, error)) {
	step.Send, step.Holds, step.Confirm = x.arr.Touching(write, x.title.ID), holds, holds
}

// search adds a search for whatever is out, has no file and is not on its way. If there is none, it says why.
func (x *extension) search() (why string) {
	title := x.title
	early := unreleased(title, x.Now())
	switch {
	case !x.searches():
		return ""
	case title.Series != nil && x.record.BeingAdded():
		return "it is still being added"
	case title.Series != nil:
		return x.searchSeasons()
	case title.FileCount > 0:
		return "it is on disk"
	case len(x.queue) > 0:
		return "it is in the queue (" + describeDownloads(x.queue) + ")"
	case early != "":
		return early
	}
	x.order(servarr.SearchMovies([]int{title.ID}), "search", "Search for %q.", title.Label())
	return ""
}

func (x *extension) searchSeasons() (why string) {
	why = "every episode that has aired is on disk"
	now, searched := media.At(x.Now()), false
	for _, season := range x.seasons {
		var lacking []int
		count := 0
		for _, e := range x.episodes {
			if e.Season != season {
				continue
			}
			count++
			queued := slices.ContainsFunc(x.queue, func(d media.Download) bool { return slices.Contains(media.EpisodeIDs(d.Episodes), e.ID) })
			switch {
			case e.HasFile || !e.Aired(now):
			case queued:
				why = "what has aired is on disk or in the queue"
			default:
				lacking = append(lacking, e.ID)
			}
		}
		// A season search may take a pack, which is right only when all of it is wanted.
		order := servarr.SearchEpisodes(lacking)
		if len(lacking) == count {
			order = servarr.SearchSeason(x.title.ID, season)
		}
		if lacking != nil {
			searched = true
			x.order(order, fmt.Sprint("search ", lacking), "Search for %s of %q season %d.", media.Count(len(lacking), "episode"), x.title.Label(), season)
		}
	}
	if searched {
		return ""
	}
	return why
}

func (x *extension) order(order servarr.Order, verb, format string, args ...any) {
	step := x.step(x.arr, x.title, verb, format, args...)
	step.Additive = true
	step.Send = func(ctx context.Context) error {
		_, err := x.arr.Start(ctx, order)
		return err
	}
}
