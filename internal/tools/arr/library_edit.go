package arr

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"bosun/internal/apps/servarr"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type itemsArgs struct {
	Items []string `json:"items" arg:"required ref=med"`
	onInstance
}

func (d *draft) dependOnSettings(t *media.Title) {
	d.Depend(subjectOf(t.Kind, t.ID), t.Monitored, t.ProfileID, t.Path, t.RootFolder, t.SeriesType(), t.MinimumAvailability(), slices.Sorted(slices.Values(t.TagIDs)))
}

// edit adds the step that gives a title the edit's values, unless it has them.
func (d *draft) edit(record *servarr.Record, edit media.Edit, references ...string) *gate.Step {
	title := record.Title
	wanted, _ := json.Marshal(edit, json.Deterministic(true))
	step := d.step(subjectOf(title.Kind, title.ID), "edit "+string(wanted), references...)
	step.Holds = func(ctx context.Context) (bool, error) {
		now, err := d.arr.Record(ctx, title.Kind, title.ID)
		if err != nil {
			return false, err
		}
		_, differs := edit.Overwrites(now.Title)
		return !differs, nil
	}
	before, differs := edit.Overwrites(title)
	if !differs {
		alreadySo(step)
		return step
	}
	if title.Kind == media.KindCollection && before.Monitored != nil && *edit.Monitored {
		d.effect(step, gate.Consequential, "From now on %s adds the films of the collection %q that it lacks, monitored.", d.arr.Name, title.Label())
	}
	step.Before, step.After, step.Confirm, step.Undo = before, edit, step.Holds, media.UndoEdit(title, before, edit)
	d.send(step, func(ctx context.Context) error { return d.arr.Edit(ctx, record, edit, false) }, d.held[references[0]].titleID)
	return step
}

type editArgs struct {
	itemsArgs
	Changes struct {
		Profile      string `json:"qualityProfile" arg:"ref=cfg"`
		RootFolder   string `json:"rootFolder" arg:"ref=cfg"`
		Monitored    *bool  `json:"monitored"`
		SeriesType   string `json:"seriesType" arg:"enum=standard,daily,anime"`
		Availability string `json:"minimumAvailability" arg:"enum=tba,announced,in_cinemas,released"`
		Tags         struct {
			Add    []string `json:"add" arg:"ref=cfg"`
			Remove []string `json:"remove" arg:"ref=cfg"`
		} `json:"tags"`
	} `json:"changes" arg:"required"`
}

// editing is one call's changes, resolved, to be laid over each of its titles.
type editing struct {
	media.Edit
	addTags, removeTags []media.Named
	// words describe the changes to a person.
	words []string
}

func prepareEdit(ctx context.Context, d *draft, in *editArgs) error {
	e, err := d.editing(ctx, in)
	if err != nil {
		return err
	}
	for _, token := range in.Items {
		h := d.held[token]
		err := d.takes(h, media.KindSeries, media.KindMovie, media.KindCollection)
		if err == nil {
			err = d.editTitle(ctx, token, e)
		}
		if err != nil {
			if err := refuse(d.step(subjectOf(h.kind, h.id), "edit", token), err); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *draft) editing(ctx context.Context, in *editArgs) (e editing, err error) {
	changes := in.Changes
	say := func(format string, args ...any) { e.words = append(e.words, fmt.Sprintf(format, args...)) }
	if changes.SeriesType != "" && !d.arr.App.Can(media.ManagesSeries) || changes.Availability != "" && !d.arr.App.Can(media.ManagesFilms) {
		return e, fault.New(fault.Unsupported, "seriesType is only for Sonarr, and minimumAvailability only for Radarr.").Fix("Leave out the one that %s lacks.", d.arr.Name)
	}
	if e.Monitored = changes.Monitored; e.Monitored != nil {
		say("monitored %t", *e.Monitored)
	}
	if changes.SeriesType != "" {
		e.SeriesType = &changes.SeriesType
		say("series type %s", changes.SeriesType)
	}
	if changes.Availability != "" {
		e.MinimumAvailability = new(strings.Replace(changes.Availability, "in_cinemas", "inCinemas", 1))
		say("minimum availability %s", changes.Availability)
	}
	if changes.Profile != "" {
		profile, err := d.profile(ctx, "changes.qualityProfile", changes.Profile)
		if err != nil {
			return e, err
		}
		e.ProfileID = &profile.ID
		say("profile %q", profile.Name)
	}
	if changes.RootFolder != "" {
		root, err := d.rootFolder(ctx, "changes.rootFolder", changes.RootFolder)
		if err != nil {
			return e, err
		}
		e.RootFolder = new(media.CleanPath(root.Path))
		say("root folder %q", root.Path)
	}
	if e.removeTags, err = d.named(ctx, "changes.tags.remove", kindTag, d.arr.Tags, changes.Tags.Remove...); err != nil {
		return e, err
	}
	if e.addTags, err = d.named(ctx, "changes.tags.add", kindTag, d.arr.Tags, changes.Tags.Add...); e.removeTags != nil {
		say("without the tags %q", media.Names(e.removeTags))
	}
	if e.addTags != nil {
		say("with the tags %q", media.Names(e.addTags))
	}
	return e, err
}

func (d *draft) editTitle(ctx context.Context, token string, e editing) error {
	h := d.held[token]
	record, err := d.arr.Record(ctx, h.kind, h.id)
	if err != nil {
		return err
	}
	title, edit := record.Title, e.Edit
	d.dependOnSettings(title)
	if e.addTags != nil || e.removeTags != nil {
		tags := lists.Where(title.TagIDs, func(id int) bool { return !slices.Contains(namedIDs(e.removeTags), id) })
		tags = lists.AppendNew(tags, namedIDs(e.addTags)...)
		edit.TagIDs = &tags
	}
	if edit.RootFolder != nil && h.kind != media.KindCollection {
		if title.Path == "" {
			return d.noFolder(title)
		}
		if err := d.atRest(ctx, title); err != nil {
			return err
		}
		edit.Path = new(pathUnder(*edit.RootFolder, title))
	}
	step := d.edit(record, edit, token)
	d.effect(step, gate.Consequential, "Set %q to: %s.", title.Label(), strings.Join(e.words, ", "))
	if !is(edit.Path, title.Path) {
		step.Warnings = append(step.Warnings, "No files are moved: the app will look for them in the new folder. To move them, use move_media instead.")
	}
	return nil
}

// pathUnder is where a title's folder would be under a root. One that is already there, however deep, stays.
func pathUnder(root string, title *media.Title) string {
	if media.SamePath(title.RootFolder, root) && media.Within(title.Path, root) {
		return title.Path
	}
	return media.JoinPath(root, media.BaseName(title.Path))
}
