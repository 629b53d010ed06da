package arr

import (
	"context"
	"reflect"

	"bosun/internal/catalog"
	"bosun/internal/catalog/ref"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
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

// search adds the one step that looks for all the targets.
func (s searcher) search(d *draft, targets []ops.Sought) *gate.Step {
	return s.follow(d, d.planner.Search(d.arr, targets), targets...)
}

func (s searcher) follow(d *draft, work *ops.Work, targets ...ops.Sought) *gate.Step {
	if !work.Step.Sends() {
		d.searchNothing("%s", work.Step.Summary())
		return work.Step
	}

	sought := lists.Map(targets, func(target ops.Sought) *link {
		return d.link(ref.Media, handle{kind: target.Kind, id: target.ID, titleID: target.TitleID, externalID: target.ExternalID}, target.Name)
	})

	d.follow(s.jobs, work)
	d.data = func(o *gate.Outcome) any {
		if o.Plan != "" {
			return searchData{Stage: "planned", Target: d.Operation.Name, Application: d.app, Command: work.Name, Media: append([]*link{}, sought...)}
		}
		if d.started(o) == nil {
			return nil
		}
		return searchData{Stage: "started", Target: d.Operation.Name, Job: new(d.jobObject(d.job))}
	}
	return work.Step
}

// each searches for those of the referenced records that still exist. What is not out yet is searched for only when named alone.
func (s searcher) each(d *draft, argument string, tokens []string, kind media.Kind) error {
	ids, err := d.ids(argument, tokens, kind)
	if err != nil {
		return err
	}

	var targets []ops.Sought
	var found []string
	for i, id := range ids {
		target, err := d.sought(kind, id)
		if err == nil && target.Early && len(ids) > 1 {
			err = fault.New(fault.Conflict, "%q is not out yet, so anything found would be a fake.", target.Name).
				Fix("Wait for its release, or search for it alone if it is known to be out.")
		}
		if err == nil {
			targets = append(targets, target)
			found = append(found, tokens[i])
			continue
		}

		refused, err := d.planner.Refuse(d.arr, ops.Subject(kind, id), err)
		if err != nil {
			return err
		}
		refused.References = []string{tokens[i]}
	}

	if targets != nil {
		s.search(d, targets).References = found
	}
	return nil
}

func (d *draft) sought(kind media.Kind, id int) (ops.Sought, error) {
	now := media.At(d.Now())
	if kind == media.KindEpisode {
		episode, err := d.Facts.Episode(d.arr, id)
		sought := ops.SoughtEpisode(episode)
		sought.Early = episode.Airs > now
		return sought, err
	}

	title, err := d.Facts.Title(d.arr, id)
	if err != nil {
		return ops.Sought{}, err
	}
	return ops.SoughtFilm(title, now), nil
}

type episodesSearch struct {
	Episodes []string `json:"episodes" arg:"required ref=med"`
	onInstance
}

func (s searcher) episodes(_ context.Context, d *draft, in *episodesSearch) error {
	return s.each(d, "episodes", in.Episodes, media.KindEpisode)
}

type moviesSearch struct {
	Movies []string `json:"movies" arg:"required ref=med"`
	onInstance
}

func (s searcher) movies(_ context.Context, d *draft, in *moviesSearch) error {
	return s.each(d, "movies", in.Movies, media.KindMovie)
}

type seriesSearch struct {
	Series string `json:"series" arg:"required ref=med"`
	onInstance
}

func (s searcher) series(_ context.Context, d *draft, in *seriesSearch) error {
	h, err := d.want("series", in.Series, media.KindSeries)
	if err != nil {
		return err
	}
	series, err := d.Facts.Title(d.arr, h.id)
	if err != nil {
		return err
	}

	work, err := d.planner.SearchSeries(d.arr, series)
	if err != nil {
		return err
	}
	s.follow(d, work, ops.SoughtTitle(series))
	for _, step := range d.planner.Change.Steps {
		step.References = []string{in.Series}
	}
	return nil
}

type seasonSearch struct {
	seasonArgs
	onInstance
}

func (s searcher) season(_ context.Context, d *draft, in *seasonSearch) error {
	series, season, err := d.seasonBehind(in.seasonArgs)
	if err != nil {
		return err
	}

	work, err := d.planner.SearchSeason(d.arr, series, season)
	if err != nil {
		return err
	}
	s.follow(d, work, ops.SoughtSeason(series, season)).References = []string{in.Series}
	return nil
}

type wantedSearch struct {
	inApplication
	MonitoredOnly *bool `json:"monitoredOnly"`
}

func (s searcher) wanted(_ context.Context, d *draft, in *wantedSearch) error {
	work, err := d.planner.SearchWanted(d.arr, d.Operation.Name == "cutoff_unmet", is(in.MonitoredOnly, true))
	if err != nil {
		return err
	}
	s.follow(d, work)
	return nil
}
