package ops

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"bosun/internal/apps/servarr"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Edit changes the settings of a series, a film or a collection. It sends only what
// it changes, so that an edit which someone makes meanwhile is not lost.
// A new root folder changes the title's path and moves no file.
func (p *Planner) Edit(arr *stack.Arr, kind media.Kind, id int, patch media.Patch) (*gate.Step, error) {
	wanted, _ := json.Marshal(patch, json.Deterministic(true)) // It holds only plain values.
	step := p.addStep(arr, Subject(kind, id), "edit "+string(wanted))

	record, err := p.facts.Record(arr, kind, id)
	if err != nil {
		return refuse(step, err)
	}
	title := record.Title
	patch, err = p.withPath(arr, title, patch)
	if err != nil {
		return refuse(step, err)
	}
	summary, err := p.describeEdit(arr, title, patch)
	if err != nil {
		return step, err
	}

	step.Label = title.Label()
	step.Say(gate.Consequential, "Change %q: %s.", title.Label(), summary)
	dependOnEdited(step, title, patch)
	p.warnOfEdit(step, arr, record, patch)

	after := patch.On(title)
	before, differs := after.Overwrites(title)
	if !differs {
		alreadySo(step)
		return step, nil
	}
	if kind == media.KindCollection && before.Monitored != nil && *patch.Monitored {
		step.Say(gate.Consequential, "From now on %s adds the films of the collection %q that it lacks, monitored.", arr.Name, title.Label())
	}

	p.warnOfSeriesType(arr, patch.SeriesType)

	step.Before = before
	step.After = after
	step.Undo = media.UndoEdit(title, before, after)
	if len(patch.Seasons) > 0 {
		episodes, err := p.facts.Episodes(arr, id)
		if err != nil {
			return step, err
		}
		step.Undo.KeepEpisodes(episodes)
	}

	step.Send = func(ctx context.Context) error { return arr.Edit(ctx, title, patch) }
	if kind != media.KindCollection {
		step.Send = arr.Touching(step.Send, id)
	}
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := arr.Record(ctx, kind, id)
		if err != nil {
			return false, err
		}
		_, differs := patch.On(now.Title).Overwrites(now.Title)
		return !differs, nil
	}
	return step, nil
}

// withPath gives a patch that changes a title's root folder the path that follows from it.
func (p *Planner) withPath(arr *stack.Arr, title *media.Title, patch media.Patch) (media.Patch, error) {
	if title.Kind == media.KindCollection || patch.RootFolder == nil && patch.Path == nil {
		return patch, nil
	}
	if title.Path == "" {
		return patch, noFolder(arr, title)
	}
	if patch.Path == nil {
		patch.Path = new(pathUnder(*patch.RootFolder, title))
	}
	return patch, p.atRest(arr, title)
}

// pathUnder is where a title's folder would be under a root. One that is already there, however deep, stays.
func pathUnder(root string, title *media.Title) string {
	if media.SamePath(title.RootFolder, root) && media.Within(title.Path, root) {
		return title.Path
	}
	return media.JoinPath(root, media.BaseName(title.Path))
}

// dependOnEdited notes a title's settings, or only its seasons' flags where nothing else is changed.
func dependOnEdited(step *gate.Step, title *media.Title, patch media.Patch) {
	for _, number := range slices.Sorted(maps.Keys(patch.Seasons)) {
		season, _ := title.Season(number)
		step.Depend(fmt.Sprintf("season/%d/%d", title.ID, number), season.Monitored)
	}
	if patch.OnlySeasons() {
		return
	}
	tags := slices.Sorted(slices.Values(title.TagIDs))
	step.Depend(step.Subject, title.ExternalID(), title.Monitored, title.ProfileID, title.Path, title.RootFolder, title.SeriesType(), title.MinimumAvailability(), tags)
}

func (p *Planner) warnOfEdit(step *gate.Step, arr *stack.Arr, record *servarr.Record, patch media.Patch) {
	title := record.Title
	if patch.Path != nil && *patch.Path != title.Path {
		step.Warn("No files are moved: the app will look for them in the new folder. To move them, use move_media instead.")
	}
	if len(patch.Seasons) == 0 {
		return
	}

	if record.BeingAdded() {
		p.Change.Warn("%q is still being added, and %s may overwrite this when it finishes. Check the seasons in a minute.", title.Label(), arr.Name)
	}
	monitorsSeason := slices.Contains(slices.Collect(maps.Values(patch.Seasons)), true)
	if monitorsSeason && patch.Monitored == nil && !title.Monitored {
		p.Change.Warn("%q itself is not monitored, so nothing of it is downloaded automatically.", title.Label())
	}
}

func monitorVerb(monitored bool) string {
	if monitored {
		return "monitor"
	}
	return "stop monitoring"
}

func (p *Planner) describeEdit(arr *stack.Arr, title *media.Title, patch media.Patch) (string, error) {
	var parts []string
	say := func(format string, args ...any) { parts = append(parts, fmt.Sprintf(format, args...)) }

	if patch.Monitored != nil {
		say("%s it", monitorVerb(*patch.Monitored))
	}
	parts = append(parts, describeSeasons(title, patch.Seasons)...)
	if patch.SeriesType != nil {
		say("set the series type to %s", *patch.SeriesType)
	}
	if patch.MinimumAvailability != nil {
		say("set the minimum availability to %s", *patch.MinimumAvailability)
	}

	if patch.ProfileID != nil {
		profiles, err := p.facts.Profiles(arr)
		if err != nil {
			return "", err
		}
		say("use the profile %s", nameOf(profiles, *patch.ProfileID))
	}
	if patch.Path != nil {
		say("use the folder %q", *patch.Path)
	} else if patch.RootFolder != nil {
		say("use the root folder %q", *patch.RootFolder)
	}

	if patch.AddTags == nil && patch.RemoveTags == nil {
		return strings.Join(parts, ", "), nil
	}
	tags, err := p.facts.Tags(arr)
	if patch.RemoveTags != nil {
		say("remove the tags %s", namesOf(tags, patch.RemoveTags))
	}
	if patch.AddTags != nil {
		say("add the tags %s", namesOf(tags, patch.AddTags))
	}
	return strings.Join(parts, ", "), err
}

// describeSeasons tells the seasons whose flag changes from the others: only then does the app pass it on to the episodes.
func describeSeasons(title *media.Title, wanted map[int]bool) (parts []string) {
	for _, monitored := range []bool{true, false} {
		asked := lists.Where(slices.Sorted(maps.Keys(wanted)), func(number int) bool { return wanted[number] == monitored })

		var changed, same []int
		for _, number := range asked {
			if season, _ := title.Season(number); season.Monitored == monitored {
				same = append(same, number)
			} else {
				changed = append(changed, number)
			}
		}

		if changed != nil {
			parts = append(parts, fmt.Sprintf("%s %s with the episodes", monitorVerb(monitored), media.SeasonWords(changed)))
		}
		if same != nil {
			parts = append(parts, fmt.Sprintf("%s %s (it is so already, and the episodes keep their own flags)", monitorVerb(monitored), media.SeasonWords(same)))
		}
	}
	return parts
}

// episodesNamed is how many episodes a sentence spells out.
const episodesNamed = 20

// MonitorEpisodes sets the flag of episodes of one series, which are given as they will be when the step's turn comes.
func (p *Planner) MonitorEpisodes(arr *stack.Arr, series *media.Title, episodes []media.Episode, monitored bool) *gate.Step {
	ids := media.EpisodeIDs(episodes)
	subject := Subject(media.KindEpisode, ids[0])
	if len(ids) > 1 {
		subject = fmt.Sprint("episodes/", ids)
	}
	codes := strings.Join(media.Abridged(lists.Map(episodes, media.Episode.Code), episodesNamed), ", ")

	step := p.addStep(arr, subject, fmt.Sprint("monitor ", monitored))
	step.Label = series.Label() + " " + codes
	step.Touches = []string{titleSubject(arr, series.ID)}
	step.Say(gate.Consequential, "Change %q: %s %s.", series.Label(), monitorVerb(monitored), codes)
	step.Depend(subject, lists.Map(episodes, func(episode media.Episode) bool { return episode.Monitored }))

	differs := func(episode media.Episode) bool {
		return slices.Contains(ids, episode.ID) && episode.Monitored != monitored
	}
	if !slices.ContainsFunc(episodes, differs) {
		alreadySo(step)
		return step
	}

	step.Before = media.Edit{Monitored: new(!monitored)}
	step.After = media.Edit{Monitored: &monitored}
	step.Undo = media.UndoEpisodeMonitoring(series, episodes, monitored)
	step.Send = arr.Touching(func(ctx context.Context) error { return arr.MonitorEpisodes(ctx, ids, monitored) }, series.ID)
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := arr.Episodes(ctx, series.ID, nil)
		return len(now) > 0 && !slices.ContainsFunc(now, differs), err
	}
	return step
}
