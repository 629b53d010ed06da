package arr

import (
	"context"
	"fmt"

	"bosun/internal/gate"
	"bosun/internal/media"
)

type monitoringArgs struct {
	itemsArgs
	Monitored bool `json:"monitored" arg:"required"`
}

func monitorVerb(monitored bool) string {
	if monitored {
		return "Monitor"
	}
	return "Stop monitoring"
}

func prepareMonitoring(ctx context.Context, d *draft, in *monitoringArgs) error {
	// A series and its seasons are one resource, so their items become one write.
	groups := map[string][]string{}
	var order []string
	for _, token := range in.Items {
		h := d.held[token]
		subject := subjectOf(h.kind, h.id)
		if h.kind == media.KindSeason {
			subject = subjectOf(media.KindSeries, h.titleID)
		}
		if groups[subject] == nil {
			order = append(order, subject)
		}
		groups[subject] = append(groups[subject], token)
	}
	for _, subject := range order {
		tokens := groups[subject]
		h := d.held[tokens[0]]
		err := d.takes(h, media.KindSeries, media.KindSeason, media.KindEpisode, media.KindMovie, media.KindCollection)
		if err == nil && h.kind == media.KindEpisode {
			err = d.monitorEpisode(ctx, tokens[0], in.Monitored)
		} else if err == nil {
			err = d.monitorTitle(ctx, tokens, in.Monitored)
		}
		if err != nil {
			if err := refuse(d.step(subject, "monitor", tokens...), err); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *draft) monitorEpisode(ctx context.Context, token string, monitored bool) error {
	episode, err := d.arr.Episode(ctx, d.held[token].id)
	if err != nil {
		return err
	}
	step := d.step(subjectOf(media.KindEpisode, episode.ID), fmt.Sprint("monitor ", monitored), token)
	d.Depend(step.Subject, episode.Monitored)
	d.effect(step, gate.Consequential, "%s %q.", monitorVerb(monitored), episode.Label())
	step.Holds = func(ctx context.Context) (bool, error) {
		now, err := d.arr.Episode(ctx, episode.ID)
		return now.Monitored == monitored, err
	}
	if episode.Monitored == monitored {
		alreadySo(step)
		return nil
	}
	step.Before, step.After, step.Confirm = media.Edit{Monitored: &episode.Monitored}, media.Edit{Monitored: &monitored}, step.Holds
	step.Undo = media.UndoEpisodeMonitoring([]media.Episode{episode}, monitored)
	d.send(step, func(ctx context.Context) error { return d.arr.MonitorEpisode(ctx, episode.ID, monitored) }, episode.SeriesID)
	return nil
}

// monitorTitle takes the references to one title and to its seasons.
func (d *draft) monitorTitle(ctx context.Context, tokens []string, monitored bool) error {
	first := *d.held[tokens[0]]
	if first.kind == media.KindSeason {
		first.kind, first.id = media.KindSeries, first.titleID
	}
	record, err := d.arr.Record(ctx, first.kind, first.id)
	if err != nil {
		return err
	}
	title, edit := record.Title, media.Edit{Seasons: map[int]bool{}}
	var covered, summaries []string
	for _, token := range tokens {
		h := d.held[token]
		if h.kind != media.KindSeason {
			edit.Monitored = &monitored
			d.dependOnSettings(title)
			covered, summaries = append(covered, token), append(summaries, fmt.Sprintf("%s %q.", monitorVerb(monitored), title.Label()))
			continue
		}
		subject := fmt.Sprintf("season/%d/%d", title.ID, h.id)
		season, ok := title.Season(h.id)
		if !ok {
			d.step(subject, "monitor", token).Refusal = d.arr.Gone("season")
			continue
		}
		edit.Seasons[h.id] = monitored
		d.Depend(subject, season.Monitored)
		covered = append(covered, token)
		// The app passes a season's flag on to its episodes only when the flag changes.
		episodes := " and its episodes."
		if season.Monitored == monitored {
			episodes = ". It is so already, and its episodes keep their own flags."
		}
		summaries = append(summaries, fmt.Sprintf("%s %q%s", monitorVerb(monitored), seasonName(title.Name, h.id), episodes))
	}
	if monitored && edit.Monitored == nil && !title.Monitored {
		d.warn("%q itself is not monitored, so nothing of it is downloaded automatically.", title.Label())
	}
	if len(edit.Seasons) > 0 && record.BeingAdded() {
		d.warn("%q is still being added, and %s may overwrite this when it finishes. Check the seasons in a minute.", title.Label(), d.arr.Name)
	}
	if covered != nil {
		step := d.edit(record, edit, covered...)
		for _, summary := range summaries {
			d.effect(step, gate.Consequential, "%s", summary)
		}
		if step.Undo != nil && len(step.Undo.To.Seasons) > 0 {
			episodes, err := d.arr.Episodes(ctx, title.ID, nil)
			step.Undo.KeepEpisodes(episodes)
			return err
		}
	}
	return nil
}
