package mediatools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

type addArgs struct {
	titleArgs
	Titles         []string `json:"titles" arg:"items=25 len=200" doc:"several: \"Name (year)\", tmdb:ID, tvdb:ID or tt…"`
	Seasons        []int    `json:"seasons" arg:"min=0" doc:"default all"`
	Instance       string   `json:"instance" arg:"len=64" doc:"such as radarr-4k"`
	QualityProfile string   `json:"qualityProfile" arg:"len=120" doc:"name; omit for the default"`
	RootFolder     string   `json:"rootFolder" doc:"path; omit for the default"`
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
	scope  scope
	in     *addArgs
	change gate.Change
	clarification
	// shelves holds each instance's profile and folder once they are settled.
	shelves map[string]*shelving
	// others are the instances that were passed over because the call names none.
	others []*stack.Arr
}

func proposeAdd(c *catalog.Call, in *addArgs) (*catalog.Proposal, error) {
	s, err := newScope(c, in.Instance)
	if err != nil {
		return nil, err
	}
	if in.Seasons != nil {
		if in.Type == "movie" {
			return nil, fault.New(fault.InvalidInput, "A movie has no seasons.").Fix("Leave seasons out, or give type series.")
		}
		in.Type = string(media.KindSeries)
	}
	wanted := namedTitles(in.titleArgs, in.Titles)
	if wanted == nil {
		return nil, fault.New(fault.InvalidInput, "No title is named.").Fix("Give title, titles, tmdbId, tvdbId or imdbId.")
	}
	a := &adding{Call: c, scope: s, in: in, shelves: map[string]*shelving{}, others: slices.Clone(s.managers)}
	// Without instance, a title goes to the unnamed instance of its app, or to the only one.
	a.scope.managers = slices.DeleteFunc(s.managers, func(arr *stack.Arr) bool {
		return in.Instance == "" && arr.Name != arr.App.Name && c.Stack.Arr(arr.App.Name) != nil
	})
	a.others = slices.DeleteFunc(a.others, func(arr *stack.Arr) bool { return slices.Contains(a.scope.managers, arr) })
	return &catalog.Proposal{
		Targets: writable(a.scope.managers),
		Prepare: func(ctx context.Context) (*gate.Change, error) { return &a.change, a.prepare(ctx, wanted) },
		Present: presentAdd,
	}, nil
}

func (a *adding) prepare(ctx context.Context, wanted []titleArgs) error {
	a.change.Detail = a
	how := forAdding
	if a.in.Seasons != nil {
		how = forExtending
	}
	seen := map[facts.TitleKey]bool{}
	const atOnce = 5 // The metadata services limit bursts.
	for batch := range slices.Chunk(wanted, atOnce) {
		for _, part := range stack.Gather(batch, func(n titleArgs) (resolution, error) { return a.scope.resolve(n, how) }) {
			w := part.Value.title
			var err error
			switch {
			case part.Err != nil:
				err = part.Err
			case w == nil:
				a.refuse(&a.change, part.From, part.Value, len(wanted) > 1)
			case !seen[facts.KeyOf(w.Title)]:
				seen[facts.KeyOf(w.Title)] = true
				err = a.get(ctx, w)
			}
			if err != nil && len(wanted) == 1 && a.Choices == nil {
				return err
			} else if err != nil {
				a.change.Add(&gate.Step{Key: "refused " + part.From.String(), References: []string{part.From.term()}, Refusal: fault.From(err)})
			}
		}
	}
	return nil
}

// get adds the steps for one title, from its record as it is now.
func (a *adding) get(ctx context.Context, w *facts.Title) error {
	arrs := a.scope.managing(w.Kind)
	if len(arrs) > 1 {
		return a.ask(arrs[0].App.Name, "instance", stack.NamesOf(arrs))
	}
	arr := arrs[0]
	if arr.ReadOnly {
		return fault.New(fault.NotPermitted, "%s is read-only.", arr.Name).Fix("Its owner can remove instances.%s.read_only from %s.", arr.Name, config.FileName)
	}
	held, err := arr.TitleByExternalID(ctx, w.ExternalID())
	if err != nil {
		return err
	}
	if held != nil {
		return a.extend(ctx, arr, held.ID)
	}
	elsewhere := a.heldElsewhere(ctx, w)
	if elsewhere != nil && a.in.Seasons != nil {
		// Another season most likely belongs with the rest, but it may be wanted in this instance's quality.
		return a.ask(arr.App.Name, "instance", append(elsewhere, arr.Name))
	}
	if elsewhere != nil {
		a.change.Warnings = append(a.change.Warnings, fmt.Sprintf("%q is in %s too.", w.Label(), strings.Join(elsewhere, " and ")))
	}
	return a.addNew(ctx, arr, w)
}

// heldElsewhere names the other instances that have a work. One that fails is not asked again.
func (a *adding) heldElsewhere(ctx context.Context, w *facts.Title) (names []string) {
	a.others = slices.DeleteFunc(a.others, func(arr *stack.Arr) bool {
		if arr.TitleKind() != w.Kind {
			return false
		}
		held, err := arr.TitleByExternalID(ctx, w.ExternalID())
		if err != nil {
			a.change.Warnings = append(a.change.Warnings, "What "+arr.Name+" has could not be read.")
		} else if held != nil {
			names = append(names, arr.Name)
		}
		return err != nil
	})
	return names
}

func (a *adding) ask(instance, argument string, options []string) error {
	if !slices.ContainsFunc(a.Choices, func(c choice) bool { return c.Instance == instance && c.Argument == argument }) {
		a.Choices = append(a.Choices, choice{instance, argument, options})
	}
	return fault.New(fault.InvalidInput, "%s needs a valid %s.", instance, argument).Fix("Ask which of the choices to use.")
}

func (a *adding) searches() bool { return a.in.Search == nil || *a.in.Search }

func (a *adding) step(arr *stack.Arr, t *media.Title, verb, format string, args ...any) *gate.Step {
	subject := fmt.Sprintf("%s/%d", t.Kind, t.ID)
	if t.ID == 0 {
		subject = fmt.Sprintf("lookup_result/%d", t.ExternalID())
	}
	effect := gate.Effect{Application: arr.App.Name, Instance: arr.Name, Severity: gate.Consequential, Summary: fmt.Sprintf(format, args...)}
	return a.change.Add(&gate.Step{Instance: arr.Name, Subject: subject, Key: subject + " " + verb, Effects: []gate.Effect{effect}})
}

// seasonsOf returns the seasons asked for, which by default are all but the specials.
func (a *adding) seasonsOf(t *media.Title) ([]int, error) {
	all := lists.Map(t.Series.Seasons, func(s media.Season) int { return s.Number })
	for _, number := range a.in.Seasons {
		if !slices.Contains(all, number) {
			return nil, fault.New(fault.InvalidInput, "%q has no season %d.", t.Label(), number).Fix("It has %s.", cmp.Or(media.SeasonWords(all), "none yet"))
		}
	}
	if a.in.Seasons != nil {
		return slices.Sorted(slices.Values(a.in.Seasons)), nil
	}
	return slices.DeleteFunc(all, func(number int) bool { return number == 0 }), nil
}
