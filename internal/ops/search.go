package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"bosun/internal/apps/servarr"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Sought is a film, a series, a season or an episode that is searched for.
type Sought struct {
	Kind media.Kind
	// ID is the record's own, or a season's number.
	ID      int
	TitleID int
	// ExternalID is the title's.
	ExternalID  int
	Name        string
	Unmonitored bool
	// Early is set for a film or an episode that is not out yet.
	Early bool
}

// SoughtFilm is a search for a film.
func SoughtFilm(film *media.Title, now media.Time) Sought {
	sought := SoughtTitle(film)
	sought.Early = film.NotOut(now) != ""
	return sought
}

// SoughtTitle names a title as the target of a search.
func SoughtTitle(title *media.Title) Sought {
	return Sought{
		Kind:        title.Kind,
		ID:          title.ID,
		TitleID:     title.ID,
		ExternalID:  title.ExternalID(),
		Name:        title.Label(),
		Unmonitored: !title.Monitored,
	}
}

// SoughtSeason is a search for a season, which may take a pack.
func SoughtSeason(series *media.Title, season media.Season) Sought {
	return Sought{
		Kind:        media.KindSeason,
		ID:          season.Number,
		TitleID:     series.ID,
		ExternalID:  series.ExternalID(),
		Name:        media.SeasonName(series.Name, season.Number),
		Unmonitored: !season.Monitored,
	}
}

// SoughtEpisode is a search for one episode.
func SoughtEpisode(episode media.Episode) Sought {
	return Sought{
		Kind:        media.KindEpisode,
		ID:          episode.ID,
		TitleID:     episode.SeriesID,
		ExternalID:  episode.SeriesTVDB,
		Name:        episode.Label(),
		Unmonitored: !episode.Monitored,
	}
}

func (s Sought) subject() string {
	if s.Kind == media.KindSeason {
		return fmt.Sprintf("season/%d/%d", s.TitleID, s.ID)
	}
	return Subject(s.Kind, s.ID)
}

// soughtNamed is how many of a search's targets its sentence spells out.
const soughtNamed = 10

// Search has an app search for and download the best releases. The targets are films, or episodes, or one season or series.
// It takes them as they are: SearchSeries, SearchSeason and SearchWanted leave out what is not out yet.
func (p *Planner) Search(arr *stack.Arr, targets []Sought) *Work {
	order := orderFor(targets)
	subjects := lists.Map(targets, Sought.subject)
	slices.Sort(subjects)
	step := p.addStep(arr, fmt.Sprint(order.Name, subjects), "start")

	var names []string
	for _, target := range targets {
		names = append(names, fmt.Sprintf("%q", target.Name))
		step.Depend(target.subject(), target.Unmonitored)

		if target.Unmonitored {
			p.Change.Warn("%q is not monitored.", target.Name)
		}
		if target.Early {
			p.Change.Warn("%q is not out yet, so anything found may be a fake.", target.Name)
		}
	}
	step.Say(gate.Consequential, "Search for %s.", strings.Join(media.Abridged(names, soughtNamed), ", "))
	return p.startSearch(step, arr, order, targets)
}

func orderFor(targets []Sought) servarr.Order {
	ids := lists.Map(targets, func(target Sought) int { return target.ID })

	switch first := targets[0]; first.Kind {
	case media.KindMovie:
		return servarr.SearchMovies(ids)
	case media.KindSeries:
		return servarr.SearchSeries(first.ID)
	case media.KindSeason:
		return servarr.SearchSeason(first.TitleID, first.ID)
	}
	return servarr.SearchEpisodes(ids)
}

// startSearch is for the whole library if there are no targets. The search's receipt ends once one of their
// titles has lost a file or a download, or once it has grabbed nothing while something was known to be in its way.
func (p *Planner) startSearch(step *gate.Step, arr *stack.Arr, order servarr.Order, targets []Sought) *Work {
	var titleIDs []int
	for _, target := range targets {
		titleIDs = lists.AppendNew(titleIDs, target.TitleID)
	}

	step.Additive = true
	work := start(step, arr, order, titleIDs...)

	var hindered atomic.Bool
	hindered.Store(p.warnOfOutages(arr))

	reader := p.facts
	work.Searched = func(ctx context.Context, command media.Command) (SearchResult, error) {
		result, err := readSearchResult(ctx, reader, arr, command, targets)
		if len(result.Hindrances) > 0 {
			hindered.Store(true)
		}
		return result, err
	}

	step.Holds = func(ctx context.Context) (bool, error) {
		began := work.command.Queued
		if standing, err := work.standing(ctx, arr); !standing || began == 0 {
			return standing, err
		}

		events, err := arr.HistorySince(ctx, began)
		lost := slices.ContainsFunc(events, func(event media.Event) bool {
			return event.Date > began && isLoss(event) && (titleIDs == nil || slices.Contains(titleIDs, event.TitleID))
		})
		if lost || err != nil || !hindered.Load() {
			return !lost, err
		}

		command, err := arr.Command(ctx, work.command.ID)
		if fault.Is(err, fault.StaleReference) {
			return false, nil
		}
		return command.Status != "completed" || len(grabsOf(command, events, targets)) > 0, err
	}
	return work
}

func isLoss(event media.Event) bool {
	if strings.HasSuffix(event.Type, "_file_deleted") {
		return !strings.EqualFold(event.Details.Reason, "Upgrade")
	}
	return event.Type == "download_failed" || event.Type == "download_ignored"
}

// releaseSubject lets removing a download end the receipt of the grab that began it.
func releaseSubject(name string) string { return "release " + name }

// Grab downloads a release from a recent search. titleID is 0 where that was not for a title.
func (p *Planner) Grab(arr *stack.Arr, release media.Release, titleID int) *gate.Step {
	// The guid can hold the indexer's key.
	guid := gate.Digest(release.GUID)
	step := p.addStep(arr, releaseSubject(release.Name), fmt.Sprintf("grab %d %s", release.Indexer.ID, guid))
	step.Label = release.Name
	step.Say(gate.Consequential, "Download %q (%s, %s) from %q.", release.Name, media.Size(release.Size), release.Protocol, release.Indexer.Name)
	step.Depend("release/"+guid, release.Name, release.Indexer.ID)

	if titleID > 0 {
		step.Touches = []string{titleSubject(arr, titleID)}
	}
	if len(release.Rejections) > 0 {
		step.Warn("%s would not choose this release: %q", arr.Name, media.Reasons(release.Rejections))
	}
	if !arr.App.Can(media.ManagesTitles) {
		p.Change.Warn("%s uses its own download client, so Sonarr and Radarr may not import this.", arr.App.Title)
	}

	step.Additive = true
	step.AnswerIsProof = true
	step.Send = func(ctx context.Context) error { return arr.Grab(ctx, release.GUID, release.Indexer.ID) }
	return step
}
