package undo

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bosun/internal/apps/servarr"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

func (r *reversal) arr(ctx context.Context) (*stack.Arr, error) {
	arr := r.Stack.Arr(r.instance.Name)
	_, err := arr.Check(ctx, servarr.VersionMaxAge)
	return arr, err
}

func (r *reversal) edit(ctx context.Context) error {
	arr, err := r.arr(ctx)
	if err != nil {
		return err
	}
	record, err := arr.Record(ctx, r.Kind, r.ID)
	if err != nil {
		return err
	}
	title := record.Title
	// Ids are reused, and the instance's name may by now stand for another server.
	if cmp.Or(r.ExternalID, title.ExternalID()) != title.ExternalID() {
		return r.changedSince("has been replaced")
	}
	var episodes []media.Episode
	if r.To.Episodes != nil {
		if episodes, err = arr.Episodes(ctx, r.ID, nil); err != nil {
			return err
		}
	}
	switch r.Name = title.Label(); {
	case holds(r.To, title, episodes):
		return r.alreadyUndone()
	case !holds(r.From, title, episodes):
		return r.changedSince("has been changed again")
	}
	if r.To.Path != nil {
		if err := atRest(ctx, arr, title); err != nil {
			return err
		}
	}
	if _, differs := r.To.Overwrites(title); differs {
		names, err := arr.Names(ctx, 0)
		if err != nil {
			return err
		}
		send := arr.Touching(func(ctx context.Context) error { return arr.Edit(ctx, record, r.To.Edit, false) }, r.ID)
		r.step(gate.Consequential, send, "Set %q back to: %s.", r.Name, words(r.To.Edit, names)).Confirm = r.reads(arr, media.Flags{Edit: r.To.Edit})
	}
	r.editEpisodes(arr, episodes)
	return nil
}

// editEpisodes puts back the flags that putting back their seasons' does not.
func (r *reversal) editEpisodes(arr *stack.Arr, episodes []media.Episode) {
	for _, monitored := range []bool{true, false} {
		var ids []int
		var codes []string
		wanted := map[int]bool{}
		for _, e := range episodes {
			if season, ok := r.To.Seasons[e.Season]; ok && season != r.From.Seasons[e.Season] {
				e.Monitored = season
			}
			if was, noted := r.To.Episodes[e.ID]; noted && was == monitored && was != e.Monitored {
				ids, codes, wanted[e.ID] = append(ids, e.ID), append(codes, e.Code()), monitored
			}
		}
		if ids != nil {
			send := arr.Touching(func(ctx context.Context) error { return arr.MonitorEpisodes(ctx, ids, monitored) }, r.ID)
			r.step(gate.Consequential, send, "Set %s of %q back to monitored %t: %s.", media.Count(len(ids), "episode"), r.Name, monitored,
				strings.Join(codes[:min(len(codes), 20)], ", ")).Confirm = r.reads(arr, media.Flags{Episodes: wanted})
		}
	}
}

func (r *reversal) reads(arr *stack.Arr, flags media.Flags) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		record, err := arr.Record(ctx, r.Kind, r.ID)
		if err != nil {
			return false, err
		}
		var episodes []media.Episode
		if flags.Episodes != nil {
			episodes, err = arr.Episodes(ctx, r.ID, nil)
		}
		return holds(flags, record.Title, episodes), err
	}
}

func holds(flags media.Flags, title *media.Title, episodes []media.Episode) bool {
	found := 0
	for _, e := range episodes {
		if monitored, noted := flags.Episodes[e.ID]; noted && monitored == e.Monitored {
			found++
		}
	}
	_, differs := flags.Overwrites(title)
	return !differs && found == len(flags.Episodes)
}

func words(e media.Edit, names servarr.Names) string {
	var parts []string
	say := func(format string, value any) { parts = append(parts, fmt.Sprintf(format, value)) }
	nameOf := func(among []media.Named, id int) string {
		if at := slices.IndexFunc(among, func(n media.Named) bool { return n.ID == id }); at >= 0 {
			return among[at].Name
		}
		return fmt.Sprintf("number %d, which no longer exists", id)
	}
	if e.Monitored != nil {
		say("monitored %t", *e.Monitored)
	}
	for _, season := range slices.Sorted(maps.Keys(e.Seasons)) {
		say(fmt.Sprintf("season %d monitored %%t", season), e.Seasons[season])
	}
	if e.ProfileID != nil {
		say("profile %q", nameOf(names.Profiles, *e.ProfileID))
	}
	if e.TagIDs != nil {
		say("tags %q", lists.Map(*e.TagIDs, func(id int) string { return nameOf(names.Tags, id) }))
	}
	for _, text := range []struct {
		format string
		value  *string
	}{{"folder %q", cmp.Or(e.Path, e.RootFolder)}, {"series type %s", e.SeriesType}, {"minimum availability %s", e.MinimumAvailability}} {
		if text.value != nil {
			say(text.format, *text.value)
		}
	}
	return strings.Join(parts, ", ")
}

func atRest(ctx context.Context, arr *stack.Arr, title *media.Title) error {
	moving, err := arr.Moving(ctx)
	if slices.Contains(moving, title.ID) {
		return fault.New(fault.Conflict, "%q is being moved.", title.Label()).Fix("Wait until that has finished.")
	}
	return err
}

func (r *reversal) inLibrary(arr *stack.Arr, wanted bool) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		title, err := arr.TitleByExternalID(ctx, r.ExternalID)
		if title != nil {
			arr.Library.Touch(title.ID)
		}
		return (title != nil) == wanted, err
	}
}

func (r *reversal) remove(ctx context.Context) error {
	arr, err := r.arr(ctx)
	if err != nil {
		return err
	}
	title, err := arr.TitleByExternalID(ctx, r.ExternalID)
	if err != nil {
		return err
	}
	if title == nil {
		return r.alreadyUndone()
	}
	if title.FileCount > 0 {
		return r.changedSince("has got files")
	}
	if _, differs := r.From.Overwrites(title); differs {
		return r.changedSince("has been edited")
	}
	queue, err := arr.QueueOf(ctx, title.ID)
	if err != nil {
		return err
	}
	note := ""
	if len(queue) > 0 {
		note = fmt.Sprintf(" What it has in the queue (%s) stays in the download client and will not be imported.", media.Count(len(queue), "download"))
	}
	r.change.Depend(r.key, title.ID, len(queue))
	send := arr.Touching(func(ctx context.Context) error { return arr.DeleteTitle(ctx, title.ID, false, false) }, title.ID)
	r.step(gate.Irreversible, send, "Remove %q from the library again. It has no files.%s", title.Label(), note).Confirm = r.inLibrary(arr, false)
	return nil
}

func (r *reversal) restore(ctx context.Context) error {
	arr, err := r.arr(ctx)
	if err != nil {
		return err
	}
	found, err := arr.LookupRecord(ctx, r.ExternalID)
	if err != nil {
		return err
	}
	if found.Title.ID > 0 {
		return r.alreadyUndone()
	}
	folder := *r.Addition.With.Path
	if strings.Contains(folder, "[redacted") {
		return fault.New(fault.Conflict, "The log holds the folder of %q only in part, since it looked like a secret.", r.Name).Fix("Import the folder in the app itself.")
	}
	step := r.step(gate.Consequential, func(ctx context.Context) error {
		added, err := arr.Add(ctx, found, *r.Addition)
		if err == nil {
			arr.Library.Touch(added.ID)
		}
		return err
	}, "Add %q back on its folder %q, with its profile, tags and monitoring. The app rescans the files; its history does not come back.", r.Name, folder)
	step.Confirm = r.inLibrary(arr, true)
	if r.Kind == media.KindSeries {
		step.Warnings = append(step.Warnings, "Episodes will follow their season's monitoring.")
	}
	if r.Excluded {
		step.Warnings = append(step.Warnings, "It stays on the app's import list exclusions.")
	}
	return nil
}
