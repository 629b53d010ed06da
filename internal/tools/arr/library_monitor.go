package arr

import (
	"context"
	"fmt"

	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/ops"
)

type monitoringArgs struct {
	itemsArgs
	Monitored bool `json:"monitored" arg:"required"`
}

// seriesPatch is what one call asks of a series and its seasons, which are one record and so one write.
type seriesPatch struct {
	media.Patch
	tokens []string
}

func prepareMonitoring(_ context.Context, d *draft, in *monitoringArgs) error {
	var seriesIDs []int
	bySeries := map[int]*seriesPatch{}
	var others []string

	for _, token := range in.Items {
		h := d.held[token]
		if h.kind != media.KindSeries && h.kind != media.KindSeason {
			others = append(others, token)
			continue
		}
		if bySeries[h.titleID] == nil {
			seriesIDs = append(seriesIDs, h.titleID)
			bySeries[h.titleID] = &seriesPatch{}
		}
		d.addToPatch(bySeries[h.titleID], token, in.Monitored)
	}

	for _, id := range seriesIDs {
		patch := bySeries[id]
		if patch.tokens == nil {
			continue
		}
		step, err := d.planner.Edit(d.arr, media.KindSeries, id, patch.Patch)
		if err != nil {
			return err
		}
		step.References = patch.tokens
	}

	kinds := []media.Kind{media.KindSeries, media.KindSeason, media.KindEpisode, media.KindMovie, media.KindCollection}
	return d.eachItem(others, kinds, func(h *handle) (*gate.Step, error) {
		if h.kind == media.KindEpisode {
			return d.monitorEpisode(h, in.Monitored)
		}
		return d.planner.Edit(d.arr, h.kind, h.id, media.Patch{Edit: media.Edit{Monitored: &in.Monitored}})
	})
}

// addToPatch adds a series or a season. A season that the series no longer has fails alone.
func (d *draft) addToPatch(patch *seriesPatch, token string, monitored bool) {
	h := d.held[token]
	if h.kind == media.KindSeries {
		patch.Monitored = &monitored
		patch.tokens = append(patch.tokens, token)
		return
	}

	// If the series cannot be read, the edit says so.
	if series, err := d.Facts.Title(d.arr, h.titleID); err == nil {
		if _, exists := series.Season(h.id); !exists {
			step, _ := d.planner.Refuse(d.arr, fmt.Sprintf("season/%d/%d", h.titleID, h.id), d.arr.Gone("season"))
			step.References = []string{token}
			return
		}
	}

	if patch.Seasons == nil {
		patch.Seasons = map[int]bool{}
	}
	patch.Seasons[h.id] = monitored
	patch.tokens = append(patch.tokens, token)
}

func (d *draft) monitorEpisode(h *handle, monitored bool) (*gate.Step, error) {
	episode, err := d.Facts.Episode(d.arr, h.id)
	if err != nil {
		return d.planner.Refuse(d.arr, ops.Subject(h.kind, h.id), err)
	}
	series, err := d.Facts.Title(d.arr, episode.SeriesID)
	if err != nil {
		return d.planner.Refuse(d.arr, ops.Subject(h.kind, h.id), err)
	}
	return d.planner.MonitorEpisodes(d.arr, series, []media.Episode{episode}, monitored), nil
}
