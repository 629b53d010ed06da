package ops

import (
	"fmt"
	"slices"

	"bosun/internal/apps/servarr"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// The apps take a search that comes through their API for a person's own, and then skip their
// check of release dates. Whatever is offered before then is a fake, so these searches leave it out.

const wantedPageSize = 1000

// SearchWanted searches for everything that is out and has no file, or whose file is below its cutoff.
func (p *Planner) SearchWanted(arr *stack.Arr, cutoffUnmet, monitoredOnly bool) (*Work, error) {
	what := "that has no file"
	if cutoffUnmet {
		what = "whose file is below its cutoff"
	}
	if !monitoredOnly {
		p.Change.Warn("The application's default scope applies, which is monitored items only.")
	}

	order := arr.SearchWanted(cutoffUnmet, monitoredOnly)
	step := p.addStep(arr, order.Name, "start")

	wanted, err := p.wantedToPick(arr, cutoffUnmet)
	if err != nil {
		return nil, err
	}
	if wanted != nil || arr.TitleKind() == media.KindMovie {
		targets, err := p.outAndNotQueued(arr, wanted)
		if err != nil {
			return nil, err
		}
		if len(targets) == 0 {
			step.Say(gate.Informational, "Nothing is searched: everything monitored %s is in the queue or not out yet, or there is none.", what)
			return &Work{Step: step}, nil
		}
		order = orderFor(targets)
	}

	step.Say(gate.Consequential, "Search for everything monitored and released %s, and download what the profiles accept. This can use much indexer quota.", what)
	return p.startSearch(step, arr, order, nil), nil
}

// wantedToPick reads a wanted list, unless the app's own search of it takes only what is out.
func (p *Planner) wantedToPick(arr *stack.Arr, cutoffUnmet bool) ([]Sought, error) {
	list := servarr.Wanted{CutoffUnmet: cutoffUnmet}
	switch {
	case arr.TitleKind() == media.KindMovie:
		return p.wantedFilms(arr, list)
	case cutoffUnmet:
		return p.wantedEpisodes(arr, list)
	}
	return nil, nil // No episode counts as missing before it has aired.
}

func (p *Planner) wantedFilms(arr *stack.Arr, list servarr.Wanted) (films []Sought, err error) {
	for number := 1; ; number++ {
		page, err := arr.WantedMovies(p.ctx, list, number, wantedPageSize)
		if err != nil {
			return nil, err
		}

		for _, film := range page.Records {
			sought := SoughtFilm(film, p.now())
			sought.Early = sought.Early || !film.Movie.Available
			films = append(films, sought)
		}
		if len(page.Records) == 0 || len(films) >= page.Total {
			return films, nil
		}
	}
}

// wantedEpisodes returns nil if none has yet to air. Those come first in the list.
func (p *Planner) wantedEpisodes(arr *stack.Arr, list servarr.Wanted) (episodes []Sought, err error) {
	for number := 1; ; number++ {
		page, err := arr.WantedEpisodes(p.ctx, list, number, wantedPageSize)
		if err != nil {
			return nil, err
		}

		for _, episode := range page.Records {
			sought := SoughtEpisode(episode)
			sought.Early = episode.Airs > p.now()
			episodes = append(episodes, sought)
		}
		if !slices.ContainsFunc(episodes, isEarly) {
			return nil, nil
		}
		if len(page.Records) == 0 || len(episodes) >= page.Total {
			return episodes, nil
		}
	}
}

func isEarly(target Sought) bool { return target.Early }

func (p *Planner) outAndNotQueued(arr *stack.Arr, wanted []Sought) ([]Sought, error) {
	queue, err := p.facts.Queue(arr)
	if err != nil {
		return nil, err
	}

	queued := map[int]bool{}
	for _, download := range queue {
		if arr.TitleKind() == media.KindMovie {
			queued[download.TitleID] = true
		}
		for _, episode := range download.Episodes {
			queued[episode.ID] = true
		}
	}

	p.warnOfEarly(lists.Map(lists.Where(wanted, isEarly), func(target Sought) string { return target.Name }))
	return lists.Where(wanted, func(target Sought) bool { return !target.Early && !queued[target.ID] }), nil
}

func (p *Planner) warnOfEarly(names []string) {
	if len(names) > 0 {
		p.Change.Warn("Left out as not out yet, since anything found would be a fake: %s.", someQuoted(names))
	}
}

// monitoredEpisodes parts those of a series' monitored episodes that are within a search into the aired and the rest.
func (p *Planner) monitoredEpisodes(arr *stack.Arr, series *media.Title, within func(media.Episode) bool) (aired, unaired []media.Episode, err error) {
	episodes, err := p.facts.Episodes(arr, series.ID)
	if err != nil {
		return nil, nil, err
	}

	for _, episode := range episodes {
		episode.SeriesName = series.Name
		switch {
		case !episode.Monitored || !within(episode):
		case episode.Aired(p.now()):
			aired = append(aired, episode)
		default:
			unaired = append(unaired, episode)
		}
	}

	p.warnOfEarly(lists.Map(unaired, media.Episode.Label))
	return aired, unaired, nil
}

func (p *Planner) nothingAired(arr *stack.Arr, target Sought) *Work {
	step := p.addStep(arr, target.subject()+"/search", "none")
	step.Say(gate.Informational, "Nothing is searched: %q lacks no monitored episode that has aired.", target.Name)
	return &Work{Step: step}
}

// SearchSeason searches for a season, or while it is still airing for those of its episodes that have aired.
func (p *Planner) SearchSeason(arr *stack.Arr, series *media.Title, season media.Season) (*Work, error) {
	target := SoughtSeason(series, season)
	aired, unaired, err := p.monitoredEpisodes(arr, series, func(episode media.Episode) bool { return episode.Season == season.Number })
	switch {
	case err != nil:
		return nil, err
	case len(unaired) == 0:
		return p.Search(arr, []Sought{target}), nil
	case len(aired) == 0:
		return p.nothingAired(arr, target), nil
	}
	return p.Search(arr, lists.Map(aired, SoughtEpisode)), nil
}

// SearchSeries searches for a series' monitored episodes. While some have yet to air, it searches for the
// aired ones that are missing, and apart from that for upgrades. The work that it returns is the first of these.
func (p *Planner) SearchSeries(arr *stack.Arr, series *media.Title) (*Work, error) {
	target := SoughtTitle(series)
	aired, unaired, err := p.monitoredEpisodes(arr, series, func(media.Episode) bool { return true })
	if err != nil {
		return nil, err
	}
	if len(unaired) == 0 {
		return p.Search(arr, []Sought{target}), nil
	}

	hasFile := func(episode media.Episode) bool { return episode.HasFile }
	held := len(lists.Where(aired, hasFile))

	var works []*Work
	if held < len(aired) {
		works = append(works, p.searchWithin(arr, target, false, "that have aired and have no file"))
	}
	// The app's search for upgrades takes any episode that has a file, aired or not.
	if held > 0 && !slices.ContainsFunc(unaired, hasFile) {
		works = append(works, p.searchWithin(arr, target, true, "whose files are below their cutoff"))
	}

	if len(works) == 0 {
		return p.nothingAired(arr, target), nil
	}
	return works[0], nil
}

func (p *Planner) searchWithin(arr *stack.Arr, series Sought, cutoffUnmet bool, which string) *Work {
	order := servarr.SearchWantedOf(series.ID, cutoffUnmet)
	step := p.addStep(arr, fmt.Sprint(order.Name, " ", series.subject()), "start")
	step.Say(gate.Consequential, "Search for the monitored episodes of %q %s.", series.Name, which)
	step.Depend(series.subject(), series.Unmonitored)

	if series.Unmonitored {
		p.Change.Warn("%q is not monitored.", series.Name)
	}
	return p.startSearch(step, arr, order, []Sought{series})
}
