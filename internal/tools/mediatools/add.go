package mediatools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
	"bosun/internal/stack"
	"bosun/internal/tools/titles"
)

type addArgs struct {
	titles.Name
	Titles         []string `json:"titles" arg:"items=25 len=200" doc:"several: \"Name (year)\", tmdb:ID, tvdb:ID or tt…"`
	Seasons        []int    `json:"seasons" arg:"min=0" doc:"default all"`
	Instance       string   `json:"instance" arg:"len=64" doc:"such as radarr-4k"`
	QualityProfile string   `json:"qualityProfile" arg:"len=120" doc:"name; omit for the default"`
	RootFolder     string   `json:"rootFolder" doc:"path; omit for the default"`
	SeriesType     string   `json:"seriesType" arg:"enum=standard,daily,anime" doc:"omit to detect"`
	Search         *bool    `json:"search" doc:"default true"`
}

func addTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "media_add", OpenWorld: true,
		Doc:        "Get films or series: adds or extends each, monitors just what is asked and searches. Safe to repeat. An ambiguous title returns candidates.",
		Operations: []*catalog.Operation{catalog.Change(catalog.Spec{Risk: gate.Write}, proposeAdd)},
	}
}

// adding is one call of media_add.
type adding struct {
	*catalog.Call
	clarification
	scope   scope
	in      *addArgs
	planner *ops.Planner
	// placements holds each instance's profile and folder once they are settled.
	placements map[string]placement
	// others are the instances that were passed over because the call names none.
	others []*stack.Arr
}

func proposeAdd(c *catalog.Call, in *addArgs) (*catalog.Proposal, error) {
	all, err := newScope(c, in.Instance)
	if err != nil {
		return nil, err
	}
	if in.Seasons != nil {
		if in.Type == "movie" {
			return nil, fault.New(fault.InvalidInput, "A movie has no seasons.").Fix("Leave seasons out, or give type series.")
		}
		in.Type = string(media.KindSeries)
	}
	if in.SeriesType != "" && in.Type == "movie" {
		return nil, fault.New(fault.InvalidInput, "A movie has no series type.").Fix("Leave seriesType out, or give type series.")
	}
	wanted := titles.Names(in.Name, in.Titles)
	if wanted == nil {
		return nil, fault.New(fault.InvalidInput, "No title is named.").Fix("Give title, titles, tmdbId, tvdbId or imdbId.")
	}

	// Without instance, a title goes to the unnamed instance of its app, or to the only one.
	passedOver := func(arr *stack.Arr) bool {
		return in.Instance == "" && arr.Name != arr.App.Name && c.Stack.Arr(arr.App.Name) != nil
	}
	a := &adding{Call: c, scope: all, in: in, placements: map[string]placement{}}
	a.others = lists.Where(all.managers, passedOver)
	a.scope.managers = slices.DeleteFunc(slices.Clone(all.managers), passedOver)

	return &catalog.Proposal{
		Targets: writable(a.scope.managers),
		Prepare: func(ctx context.Context) (*gate.Change, error) { return a.prepare(ctx, wanted) },
		Present: presentAdd,
	}, nil
}

// lookupsAtOnce is low because the metadata services limit bursts.
const lookupsAtOnce = 5

func (a *adding) prepare(ctx context.Context, wanted []titles.Name) (*gate.Change, error) {
	a.planner = ops.NewPlanner(ctx, a.Facts)
	change := a.planner.Change
	change.Detail = &a.clarification

	purpose := forAdding
	if a.in.Seasons != nil {
		purpose = forExtending
	}
	resolve := func(name titles.Name) (resolution, error) { return a.scope.resolve(name, purpose) }

	several := len(wanted) > 1
	seen := map[facts.TitleKey]bool{}
	for batch := range slices.Chunk(wanted, lookupsAtOnce) {
		for _, part := range stack.Gather(batch, resolve) {
			title := part.Value.title
			err := part.Err
			switch {
			case err != nil:
			case title == nil:
				a.refuse(change, part.From, part.Value, several)
			case !seen[facts.KeyOf(title.Title)]:
				seen[facts.KeyOf(title.Title)] = true
				err = fault.From(a.get(title))
			}

			if err == nil {
				continue
			}
			if !several && a.Choices == nil {
				return nil, err
			}
			change.Add(&gate.Step{Key: "refused " + part.From.String(), References: []string{part.From.Term()}, Refusal: err})
		}
	}
	return change, nil
}

// get adds the steps for one title, from its record as it is now.
func (a *adding) get(title *facts.Title) error {
	arrs := a.scope.managing(title.Kind)
	if len(arrs) > 1 {
		return a.ask(arrs[0].App.Name, "instance", stack.NamesOf(arrs))
	}
	arr := arrs[0]
	if arr.ReadOnly {
		return gate.ReadOnly(arr.Name)
	}

	held, err := a.Facts.TitleByExternalID(arr, title.ExternalID())
	if err != nil {
		return err
	}
	if held != nil {
		return a.extend(arr, held.ID)
	}

	elsewhere := a.heldElsewhere(title)
	if elsewhere != nil && a.in.Seasons != nil {
		// Another season most likely belongs with the rest, but it may be wanted in this instance's quality.
		return a.ask(arr.App.Name, "instance", append(elsewhere, arr.Name))
	}
	if elsewhere != nil {
		a.planner.Change.Warn("%q is in %s too.", title.Label(), strings.Join(elsewhere, " and "))
	}
	return a.addNew(arr, title)
}

// heldElsewhere names the other instances that have a title. One that fails is not asked again.
func (a *adding) heldElsewhere(title *facts.Title) (names []string) {
	a.others = slices.DeleteFunc(a.others, func(arr *stack.Arr) bool {
		if arr.TitleKind() != title.Kind {
			return false
		}

		held, err := a.Facts.TitleByExternalID(arr, title.ExternalID())
		if err != nil {
			a.planner.Change.Warn("What %s has could not be read.", arr.Name)
		}
		if held != nil {
			names = append(names, arr.Name)
		}
		return err != nil
	})
	return names
}

func (a *adding) ask(instance, argument string, options []string) error {
	asked := slices.ContainsFunc(a.Choices, func(c choice) bool { return c.Instance == instance && c.Argument == argument })
	if !asked {
		a.Choices = append(a.Choices, choice{Instance: instance, Argument: argument, Options: options})
	}
	return fault.New(fault.InvalidInput, "%s needs a valid %s.", instance, argument).Fix("Ask which of the choices to use.")
}

// seriesTypeFor returns the type that was asked for, or nil.
func (a *adding) seriesTypeFor(title *media.Title) *string {
	if a.in.SeriesType == "" {
		return nil
	}
	if title.Series == nil {
		a.planner.Change.Warn("%q is a movie, so seriesType does not apply to it.", title.Label())
		return nil
	}
	return &a.in.SeriesType
}

func (a *adding) searches() bool { return a.in.Search == nil || *a.in.Search }

// seasonsOf returns the seasons asked for, which by default are all but the specials.
func (a *adding) seasonsOf(title *media.Title) ([]int, error) {
	all := lists.Map(title.Series.Seasons, func(season media.Season) int { return season.Number })
	if a.in.Seasons == nil {
		return lists.Where(all, func(number int) bool { return number != 0 }), nil
	}

	for _, number := range a.in.Seasons {
		if !slices.Contains(all, number) {
			return nil, fault.New(fault.InvalidInput, "%q has no season %d.", title.Label(), number).
				Fix("It has %s.", cmp.Or(media.SeasonWords(all), "none yet"))
		}
	}
	return slices.Sorted(slices.Values(a.in.Seasons)), nil
}
