package apps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/apps/romm"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

type onRomM = target[*romm.Client]

func rommOperations() []*catalog.Operation {
	return []*catalog.Operation{
		read("romm.status", "Version and size of the library.", rommStatus),
		read("romm.platforms", "Platforms, with their games and sizes.", searchable((*romm.Client).Platforms, func(p media.GamePlatform) string { return p.Name + " " + p.Slug })),
		read("romm.games", "Find games.", rommGames),
		read("romm.game", "One game: summary, genres, file, saves.",
			func(ctx context.Context, t onRomM, in *recordID) (media.GameDetail, error) {
				return t.Client.Game(ctx, in.ID)
			}),
		read("romm.collections", "Collections.", listed((*romm.Client).Collections)),
		read("romm.firmware", "BIOS files, and whether they are verified.", rommFirmware),
		read("romm.tasks", "Scans and other work, running or lately ended.", listed((*romm.Client).Tasks)),
		change("romm.set_progress", "Backlog, rate or mark a game, for bosun's account.", gate.Write, rommSetProgress),
		change("romm.add_to_collection", "Add games to a collection.", gate.Write, rommCollect),
	}
}

type rommStatusAnswer struct {
	Version string `json:"version"`
	media.GameCounts
}

func rommStatus(ctx context.Context, t onRomM, _ *none) (out rommStatusAnswer, err error) {
	if out.Version, err = t.Client.Check(ctx, 0); err == nil {
		out.GameCounts, err = t.Client.Counts(ctx)
	}
	return out, err
}

// rommPlatform returns zero for a blank name.
func rommPlatform(ctx context.Context, t onRomM, name string) (int, error) {
	if name == "" {
		return 0, nil
	}
	platforms, err := t.Client.Platforms(ctx)
	if err != nil {
		return 0, err
	}
	chosen, err := choose("platform", name, platforms, func(p media.GamePlatform) candidate { return candidate{fmt.Sprint(p.ID), []string{p.Name, p.Slug}} })
	return chosen.ID, err
}

func rommCollection(ctx context.Context, t onRomM, name string) (media.GameCollection, error) {
	collections, err := t.Client.Collections(ctx)
	if err != nil {
		return media.GameCollection{}, err
	}
	return choose("collection", name, collections, func(c media.GameCollection) candidate { return byName(c.Named) })
}

type rommGamesInput struct {
	Search     string `json:"search" arg:"len=200"`
	Platform   string `json:"platform" arg:"len=200" doc:"name, slug or id"`
	Collection string `json:"collection" arg:"len=200" doc:"name or id"`
	Status     string `json:"status" arg:"enum=backlogged,now_playing,incomplete,finished,completed_100,retired,never_playing"`
	Missing    bool   `json:"missing" doc:"only those whose file is gone"`
	Unmatched  bool   `json:"unmatched" doc:"only those without metadata"`
	Sort       string `json:"sort" arg:"enum=name,newest"`
	catalog.Paging
}

func rommGames(ctx context.Context, t onRomM, in *rommGamesInput) (out listing[media.Game], err error) {
	q := media.GameQuery{Search: in.Search, Status: in.Status, Missing: in.Missing, Unmatched: in.Unmatched, Newest: in.Sort == "newest"}
	if q.PlatformID, err = rommPlatform(ctx, t, in.Platform); err != nil {
		return out, err
	}
	if in.Collection != "" {
		collection, err := rommCollection(ctx, t, in.Collection)
		if err != nil {
			return out, err
		}
		q.CollectionID = collection.ID
	}
	return pageOf(ctx, t, in.Paging, func(ctx context.Context, number, size int) (media.Page[media.Game], error) {
		return t.Client.Games(ctx, q, number, size)
	})
}

type rommFirmwareInput struct {
	Platform string `json:"platform" arg:"len=200" doc:"name, slug or id"`
	catalog.Paging
}

func rommFirmware(ctx context.Context, t onRomM, in *rommFirmwareInput) (listing[media.Firmware], error) {
	return pageOfAll(t, in.Paging, func() ([]media.Firmware, error) {
		platform, err := rommPlatform(ctx, t, in.Platform)
		if err != nil {
			return nil, err
		}
		return t.Client.Firmware(ctx, platform)
	})
}

type rommProgressInput struct {
	recordID
	Backlogged *bool  `json:"backlogged"`
	NowPlaying *bool  `json:"nowPlaying"`
	Rating     *int   `json:"rating" arg:"min=0 max=10" doc:"0 clears it"`
	Status     string `json:"status" arg:"enum=incomplete,finished,completed_100,retired,never_playing,none"`
}

// assign sets a field that was given, and words the difference if it makes one.
func assign[T comparable](differences *[]string, name string, field, given *T) {
	if given != nil && *given != *field {
		*differences = append(*differences, fmt.Sprintf("%s from %#v to %#v", name, *field, *given))
		*field = *given
	}
}

func rommSetProgress(ctx context.Context, t onRomM, in *rommProgressInput) (*gate.Change, error) {
	if in.Backlogged == nil && in.NowPlaying == nil && in.Rating == nil && in.Status == "" {
		return nil, fault.New(fault.InvalidInput, "There is nothing to set.").Fix("Give at least one of backlogged, nowPlaying, rating and status.")
	}
	game, err := t.Client.Game(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	before, after := game.GameProgress, game.GameProgress
	var differences []string
	assign(&differences, "backlogged", &after.Backlogged, in.Backlogged)
	assign(&differences, "nowPlaying", &after.NowPlaying, in.NowPlaying)
	assign(&differences, "rating", &after.Rating, in.Rating)
	if in.Status != "" {
		assign(&differences, "status", &after.Status, new(strings.TrimPrefix(in.Status, "none")))
	}
	subject, name := fmt.Sprint("game ", game.ID), fmt.Sprintf("%q (%s)", game.Name, game.Platform)
	if differences == nil {
		return steps(t.already(subject, name+" is already so.")), nil
	}

	step := gate.NewStep(t.Instance, subject, "set "+gate.Digest(before, after))
	step.Say(gate.Consequential, "For %s, change %s.", name, strings.Join(differences, ", "))
	step.Before = before
	step.After = after
	step.SafeToRepeat = true

	step.Send = func(ctx context.Context) error { return t.Client.SetProgress(ctx, game.ID, before, after) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := t.Client.Game(ctx, game.ID)
		return now.GameProgress == after, err
	}
	return steps(step), nil
}

type rommCollectInput struct {
	Collection string `json:"collection" arg:"required len=200" doc:"name or id"`
	GameIDs    []int  `json:"gameIds" arg:"required min=1" doc:"from games"`
}

func rommCollect(ctx context.Context, t onRomM, in *rommCollectInput) (*gate.Change, error) {
	collection, err := rommCollection(ctx, t, in.Collection)
	if err != nil {
		return nil, err
	}
	lacking := func(c media.GameCollection) []int {
		return slices.DeleteFunc(slices.Clone(in.GameIDs), func(id int) bool { return slices.Contains(c.GameIDs, id) })
	}
	subject, ids := fmt.Sprint("collection ", collection.ID), lacking(collection)
	if len(ids) == 0 {
		return steps(t.already(subject, fmt.Sprintf("The collection %q already has them.", collection.Name))), nil
	}
	var names []string
	for _, id := range ids { // RomM would skip an unknown id without a word.
		game, err := t.Client.Game(ctx, id)
		if err != nil {
			return nil, err
		}
		names = append(names, game.Name)
	}

	step := gate.NewStep(t.Instance, subject, fmt.Sprint("add ", ids))
	step.Say(gate.Consequential, "Add to the collection %q: %s.", collection.Name, media.Quoted(names))
	step.Additive = true
	step.SafeToRepeat = true

	step.Send = func(ctx context.Context) error { return t.Client.Collect(ctx, collection.ID, ids) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := t.Client.Collections(ctx)
		return slices.ContainsFunc(now, func(c media.GameCollection) bool { return c.ID == collection.ID && len(lacking(c)) == 0 }), err
	}
	return steps(step), nil
}
