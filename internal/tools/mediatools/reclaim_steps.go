package mediatools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/reclaim"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const watchlistWarning = "Seerr's Plex watchlist sync ignores exclusions: a title on someone's watchlist can be requested again, unless it is blocklisted in Seerr."

// addSteps adds each title's deletion, and after it that of its torrents.
func (r *reclaiming) addSteps(stock *facts.Inventory, plan reclaim.Plan) {
	if len(plan.Delete) == 0 {
		return
	}
	collections := r.monitoredCollections(plan)
	files, torrents := 0, 0
	for _, v := range plan.Delete {
		arr := r.Stack.Arr(v.Instance)
		warnings := warningsOf(v)
		if v.Movie != nil && collections[arr.Name][v.Movie.CollectionTMDB] {
			warnings = append(warnings, fmt.Sprintf("Its collection %q is monitored, and adds it again if the exclusion is removed.", v.Movie.CollectionName))
		}
		step, deleted := r.deleteTitle(arr, v, warnings)
		item := reclaimItem{titleRow: titleRowOf(v), Files: len(v.Detail.Files), Reasons: v.Reasons(), Warnings: warnings, step: step}
		for _, torrent := range v.Remove {
			item.torrentSteps = append(item.torrentSteps, r.removeTorrent(r.Facts.DownloadClient(torrent.Client), v, torrent, deleted))
		}
		r.answer.Items = append(r.answer.Items, item)
		files, torrents = files+len(v.Detail.Files), torrents+len(v.Remove)
	}
	if len(r.Facts.Seerrs()) > 0 {
		r.change.Warnings = append(r.change.Warnings, watchlistWarning)
	}
	r.change.Warnings = append(r.change.Warnings, stock.BlindSpots()...)
	stops := "Nothing known stops seeding."
	if torrents > 0 {
		stops = "Seeding stops for " + media.Count(torrents, "torrent") + "."
	} else if stock.Unread().Seeding {
		stops = "No torrent is removed, but what is seeding could not be read."
	}
	r.answer.total = fmt.Sprintf("In all: %s and %s. %s %s", media.Count(len(plan.Delete), "title"), media.Count(files, "file"), spaceWords(reclaim.Total(plan.Delete)), stops)
	// The person who is asked sees the total only for several steps.
	r.change.Total = r.answer.total
	if only := r.change.Steps[0]; len(r.change.Steps) == 1 {
		note := only.Effects[0]
		note.Severity, note.Summary = gate.Informational, r.change.Total
		only.Effects = append(only.Effects, note)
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

// monitoredCollections returns them by instance and TMDB id.
func (r *reclaiming) monitoredCollections(plan reclaim.Plan) map[string]map[int]bool {
	monitored := map[string]map[int]bool{}
	for _, v := range plan.Delete {
		if v.Movie == nil || v.Movie.CollectionTMDB == 0 || monitored[v.Instance] != nil {
			continue
		}
		collections, _ := r.Facts.Collections(r.Stack.Arr(v.Instance)) // A failure is listed as unchecked.
		monitored[v.Instance] = map[int]bool{}
		for _, collection := range collections {
			monitored[v.Instance][collection.TMDB] = collection.Monitored
		}
	}
	return monitored
}

// warningsOf tells the protections that naming a title overrides, and what becomes of its torrents.
func warningsOf(v *reclaim.Verdict) (warnings []string) {
	var overridden []string
	for _, concern := range v.Concerns {
		overridden = append(overridden, concern.Text)
	}
	if overridden != nil {
		warnings = append(warnings, "It would be kept if it were not named: "+strings.Join(overridden, "; ")+".")
	}
	if len(v.Remove) > 0 {
		warnings = append(warnings, "Seeding stops for "+media.Count(len(v.Remove), "torrent")+".")
	}
	var why []string
	for _, torrent := range v.Leave {
		if stays := torrent.Stays(); stays != "" && !slices.Contains(why, "one "+stays) {
			why = append(why, "one "+stays)
		}
	}
	if why != nil {
		warnings = append(warnings, fmt.Sprintf("It leaves %s as before: %s.", media.Count(len(v.Leave), "torrent"), strings.Join(why, ", ")))
	} else if len(v.Leave) > 0 {
		warnings = append(warnings, fmt.Sprintf("It leaves %s as before.", media.Count(len(v.Leave), "torrent")))
	}
	return warnings
}

func fateWords(d media.Disposal) string {
	switch {
	case !d.Bin:
		return "for good"
	case d.BinDays > 0:
		return "to the recycle bin for " + media.Count(d.BinDays, "day")
	}
	return "to the recycle bin, which is never emptied"
}

// depend puts in the read set what the decision rests on. Ratios, seeding times and playback positions tick, and stay out.
func (r *reclaiming) depend(subject string, v *reclaim.Verdict) {
	var facts []string
	note := func(values ...any) { facts = append(facts, gate.Digest(values...)) }
	for _, file := range v.Detail.Files {
		note("file", file.ID, file.Size)
	}
	for _, viewer := range v.Viewers {
		note("viewer", viewer)
	}
	for _, request := range v.Requests {
		note("request", request.ID, request.By.ID)
	}
	for _, concern := range v.Concerns {
		note("concern", concern.Cause)
	}
	for _, torrent := range v.Detail.Torrents {
		note("torrent", torrent.Client, torrent.ID, torrent.ContentPath)
	}
	slices.Sort(facts)
	r.change.Depend(v.Instance+" "+subject, v.Name, v.ExternalID(), v.Path, v.Disposal, v.Space, facts)
}

// deleteTitle returns the step, and a flag that is set once the title is known to be gone.
func (r *reclaiming) deleteTitle(arr *stack.Arr, v *reclaim.Verdict, warnings []string) (*gate.Step, *bool) {
	id, subject, deleted := v.ID, fmt.Sprintf("%s/%d", v.Kind, v.ID), new(false)
	r.depend(subject, v)
	summary := fmt.Sprintf("Delete %q, %s, %s, and all else in %q, %s. Exclude it from import lists.",
		v.Label(), media.Count(len(v.Detail.Files), "file"), media.Size(v.Size()), v.Path, fateWords(v.Disposal))
	effects := []gate.Effect{{Application: arr.App.Name, Instance: arr.Name, Severity: gate.Irreversible, Summary: summary}}
	if reasons := v.Reasons(); reasons != nil {
		effects[0].Summary += " Note: " + strings.Join(reasons, "; ") + "."
	}
	if warnings != nil {
		effects = append(effects, gate.Effect{Application: arr.App.Name, Instance: arr.Name, Severity: gate.Consequential, Summary: strings.Join(warnings, " ")})
	}
	return r.change.Add(&gate.Step{
		Instance: arr.Name, Subject: subject, Key: subject + " reclaim", Effects: effects, Before: media.AdditionLike(v.Title.Title),
		// One title a request: in a bulk delete the apps give up on every folder after one that they refuse.
		Send: func(ctx context.Context) error {
			defer arr.Library.Touch(id)
			err := arr.DeleteTitle(ctx, id, true, true)
			*deleted = err == nil
			return err
		},
		Confirm: func(ctx context.Context) (_ bool, err error) {
			*deleted, err = fault.Gone(arr.Title(ctx, id))
			return *deleted, err
		},
	}), deleted
}

func (r *reclaiming) removeTorrent(m facts.DownloadClient, v *reclaim.Verdict, torrent reclaim.Torrent, titleDeleted *bool) *gate.Step {
	kind := "public"
	if torrent.Private != media.PublicTorrent {
		kind = "its seeding goal met"
	}
	subject := "transfer/" + gate.Digest(torrent.ID)
	return r.change.Add(&gate.Step{
		Instance: torrent.Client, Subject: subject, Key: subject + " reclaim",
		Effects: []gate.Effect{{
			Application: m.App.Name, Instance: torrent.Client, Severity: gate.Irreversible,
			Summary: fmt.Sprintf("Stop seeding %q (%s, ratio %.1f) and erase its %s for good.", torrent.Name, kind, torrent.Ratio, media.Size(torrent.Size)),
		}},
		Send: func(ctx context.Context) error {
			if !*titleDeleted {
				return fault.New(fault.Conflict, "The torrent stays, because %q is not known to be deleted.", v.Label()).Fix("Plan again.")
			}
			return m.Client.RemoveTransfer(ctx, torrent.Transfer, true)
		},
		Confirm: func(ctx context.Context) (bool, error) {
			found, err := m.Client.FindTransfers(ctx, []string{torrent.ID})
			return len(found) == 0, err
		},
	})
}
