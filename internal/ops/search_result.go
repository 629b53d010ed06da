package ops

import (
	"context"
	"slices"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// SearchResult is what came of a search. The apps call one successful whether it grabbed anything or not.
type SearchResult struct {
	// Grabbed names the releases that went to a download client.
	Grabbed []string
	// Hindrances say what was in the way of a search that grabbed nothing.
	Hindrances []string
}

// outageReader is a reader of its own, so that what is read only for a warning cannot make the whole change partial.
func (p *Planner) outageReader() *facts.Reader {
	if p.outages == nil {
		p.outages = p.facts.Again(p.ctx)
	}
	return p.outages
}

// warnOfSeriesType says when no search would be made for a series of that type, which may be nil.
func (p *Planner) warnOfSeriesType(arr *stack.Arr, seriesType *string) {
	if seriesType == nil || *seriesType != media.AnimeSeries {
		return
	}

	indexers, _ := p.outageReader().IndexerStates(arr) // Without them there is only no warning.
	if indexers.SkipAnime() {
		p.Change.Warn("No indexer in %s has anime categories, so a search for an anime finds nothing. %s", arr.Name, diagnose.AnimeAdvice)
	}
}

// warnOfOutages says what is in the way of a search on an instance, and reports whether anything is.
func (p *Planner) warnOfOutages(arr *stack.Arr) (hindered bool) {
	supply, err := p.outageReader().Supply(arr)
	if err != nil {
		p.Change.Warn("Whether the indexers and download clients of %s work is unknown.", arr.Name)
		return false
	}

	hindrances, futile := supply.Hindrances(arr.Name)
	for _, hindrance := range hindrances {
		p.Change.Warn("%s", hindrance)
	}
	if futile {
		p.Change.Warn("Until that is put right, a search in %s grabs nothing and has to be repeated.", arr.Name)
	}
	return len(hindrances) > 0
}

// readSearchResult goes by the history, since a command's message counts only its last episode and is soon forgotten.
func readSearchResult(ctx context.Context, reader *facts.Reader, arr *stack.Arr, command media.Command, targets []Sought) (SearchResult, error) {
	events, err := arr.HistorySince(ctx, command.Queued)
	if err != nil {
		return SearchResult{}, err
	}
	if grabbed := grabsOf(command, events, targets); len(grabbed) > 0 {
		return SearchResult{Grabbed: grabbed}, nil
	}

	supply, err := reader.Again(ctx).SupplyAfter(arr, command.Ended.UTC())
	if err != nil {
		unknown := "Whether its indexers and download clients work is unknown. " + fault.From(err).Message
		return SearchResult{Hindrances: []string{unknown}}, nil
	}
	hindrances, _ := supply.Hindrances(arr.Name)
	return SearchResult{Hindrances: hindrances}, nil
}

// grabsOf names the releases that a finished search grabbed. With no targets it was for the whole library.
func grabsOf(command media.Command, events []media.Event, targets []Sought) (names []string) {
	for _, event := range slices.Backward(events) {
		during := event.Date >= command.Started && event.Date <= command.Ended
		sought := targets == nil || slices.ContainsFunc(targets, func(target Sought) bool { return target.covers(event) })

		if event.Type == "grabbed" && !event.OutsideSearch && during && sought {
			names = lists.AppendNew(names, event.Name)
		}
	}
	return names
}

func (s Sought) covers(event media.Event) bool {
	switch s.Kind {
	case media.KindEpisode:
		return event.Episode.ID == s.ID
	case media.KindSeason:
		return event.TitleID == s.TitleID && event.Episode.Season == s.ID
	}
	return event.TitleID == s.TitleID
}
