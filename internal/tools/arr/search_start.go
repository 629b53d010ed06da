package arr

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"bosun/internal/apps/servarr"
	"bosun/internal/catalog"
	"bosun/internal/catalog/ref"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type searchData struct {
	Stage       string     `json:"stage"`
	Target      string     `json:"target"`
	Application string     `json:"application,omitzero"`
	Command     string     `json:"command,omitzero"`
	Media       []*link    `json:"media,omitzero"`
	Job         *jobObject `json:"job,omitzero"`
}

// searcher prepares the automatic searches.
type searcher struct{ jobs *jobs }

func searchStartTool(jobs *jobs) *catalog.Tool {
	s := searcher{jobs}
	spec := func(name string, apps []string) catalog.Spec {
		return catalog.Spec{Name: name, Apps: apps, Risk: gate.Write, Data: []reflect.Type{reflect.TypeFor[searchData]()}}
	}
	backlog := spec("backlog", managers)
	backlog.Doc = "a few missing, least recently searched"
	return &catalog.Tool{
		Name: "arr_search_start", Selector: "target", OpenWorld: true,
		Doc: "Have Sonarr or Radarr search for and download the best release itself. Takes refs from arr_library_query; missing and cutoff_unmet search the whole library. Returns a job.",
		Operations: []*catalog.Operation{
			change(spec("sonarr_episode", sonarrOnly), s.episodes),
			change(spec("sonarr_season", sonarrOnly), s.season),
			change(spec("sonarr_series", sonarrOnly), s.series),
			change(spec("radarr_movie", radarrOnly), s.movies),
			change(spec("missing", managers), s.wanted),
			change(spec("cutoff_unmet", managers), s.wanted),
			change(backlog, s.backlog),
		},
	}
}

// sought is one thing that a search looks for.
type sought struct {
	token     string
	link      *link
	id        int
	titleID   int
	monitored bool
}

// search adds the one step that looks for all the targets.
func (s searcher) search(d *draft, order servarr.Order, targets []sought) *gate.Step {
	ids := lists.Map(targets, func(t sought) string { return t.link.ID })
	slices.Sort(ids)
	step := d.step(fmt.Sprint(order.Name, ids), "start", lists.Map(targets, func(t sought) string { return t.token })...)
	for _, target := range targets {
		d.Depend(fmt.Sprintf("%s/%s", target.link.Kind, target.link.ID), target.monitored)
		d.effect(step, gate.Consequential, "Search for %q and download what its profile accepts, upgrades included.", target.link.Name)
		if !target.monitored {
			d.warn("%q is not monitored.", target.link.Name)
		}
	}
	d.start(step, s.jobs, order, watch{titleIDs: lists.Map(targets, func(t sought) int { return t.titleID })})
	d.data = func(o *gate.Outcome) any {
		if o.Plan != "" {
			return searchData{"planned", d.Operation.Name, d.app, order.Name, lists.Map(targets, func(t sought) *link { return t.link }), nil}
		}
		if d.started(o) == nil {
			return nil
		}
		return searchData{Stage: "started", Target: d.Operation.Name, Job: new(d.jobObject(d.job))}
	}
	return step
}

// each reads the targets behind a list and searches for those that still exist.
func (s searcher) each(d *draft, argument string, tokens []string, kind media.Kind, read func(id int) (sought, error), order func([]int) servarr.Order) error {
	ids, err := d.ids(argument, tokens, kind)
	if err != nil {
		return err
	}
	var targets []sought
	for i, id := range ids {
		target, err := read(id)
		if err == nil {
			target.token, target.id = tokens[i], id
			targets = append(targets, target)
		} else if err := refuse(d.step(subjectOf(kind, id), "search", tokens[i]), err); err != nil {
			return err
		}
	}
	if targets != nil {
		s.search(d, order(lists.Map(targets, func(t sought) int { return t.id })), targets)
	}
	return nil
}

type episodesSearch struct {
	Episodes []string `json:"episodes" arg:"required ref=med"`
	onInstance
}

func (s searcher) episodes(ctx context.Context, d *draft, in *episodesSearch) error {
	return s.each(d, "episodes", in.Episodes, media.KindEpisode, func(id int) (sought, error) {
		e, err := d.arr.Episode(ctx, id)
		if err != nil {
			return sought{}, err
		}
		l := d.episodeLink(e)
		l.Name = e.Label()
		return sought{link: l, titleID: e.SeriesID, monitored: e.Monitored}, nil
	}, servarr.SearchEpisodes)
}

func (d *draft) seekTitle(ctx context.Context) func(id int) (sought, error) {
	return func(id int) (sought, error) {
		title, err := d.arr.Title(ctx, id)
		if err != nil {
			return sought{}, err
		}
		if title.Movie != nil && !title.Movie.Available {
			d.warn("%q is not out yet, so anything found may be a fake.", title.Label())
		}
		return sought{link: d.titleLink(id, title.Label()), titleID: id, monitored: title.Monitored}, nil
	}
}

type moviesSearch struct {
	Movies []string `json:"movies" arg:"required ref=med"`
	onInstance
}

func (s searcher) movies(ctx context.Context, d *draft, in *moviesSearch) error {
	return s.each(d, "movies", in.Movies, media.KindMovie, d.seekTitle(ctx), servarr.SearchMovies)
}

type seriesSearch struct {
	Series string `json:"series" arg:"required ref=med"`
	onInstance
}

func (s searcher) series(ctx context.Context, d *draft, in *seriesSearch) error {
	return s.each(d, "series", []string{in.Series}, media.KindSeries, d.seekTitle(ctx), func(ids []int) servarr.Order { return servarr.SearchSeries(ids[0]) })
}

type seasonSearch struct {
	seasonArgs
	onInstance
}

func (s searcher) season(ctx context.Context, d *draft, in *seasonSearch) error {
	series, season, err := d.seasonBehind(ctx, in.seasonArgs)
	if err != nil {
		return err
	}
	l := d.link(ref.Media, handle{kind: media.KindSeason, id: season.Number, titleID: series.ID}, seasonName(series.Name, season.Number))
	s.search(d, servarr.SearchSeason(series.ID, season.Number), []sought{{token: in.Series, link: l, titleID: series.ID, monitored: season.Monitored}})
	return nil
}

type wantedSearch struct {
	inApplication
	MonitoredOnly *bool `json:"monitoredOnly"`
}

func (s searcher) wanted(_ context.Context, d *draft, in *wantedSearch) error {
	cutoffUnmet, monitoredOnly := d.Operation.Name == "cutoff_unmet", is(in.MonitoredOnly, true)
	if !monitoredOnly {
		d.warn("The application's default scope applies, which is monitored items only.")
	}
	what := "that has no file"
	if cutoffUnmet {
		what = "whose file is below its cutoff"
	}
	step := s.search(d, d.arr.SearchWanted(cutoffUnmet, monitoredOnly), nil)
	d.effect(step, gate.Consequential, "Search for everything monitored %s, and download what the profiles accept. This can use much indexer quota.", what)
	return nil
}
