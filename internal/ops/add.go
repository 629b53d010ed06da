package ops

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bosun/internal/apps/servarr"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// KindLookup is a title in the metadata service, by its external id.
const KindLookup media.Kind = "lookup_result"

// Added is a title's addition.
type Added struct {
	Step *gate.Step
	// Title is the new record, once it has been seen.
	Title *media.Title
}

// AddTitle puts a looked-up title in a library. One that is not out yet is not searched for.
func (p *Planner) AddTitle(arr *stack.Arr, found *servarr.Record, how media.Addition) (*Added, error) {
	title := found.Title
	early := title.NotOut(p.now())
	how.Search = how.Search && early == ""

	summary, err := p.describeAddition(arr, title, how)
	if err != nil {
		return nil, err
	}
	if title.Series != nil {
		summary += describeSeriesType(title, how.With.SeriesType)
		how.With.SeriesType = cmp.Or(how.With.SeriesType, new(title.LikelySeriesType()))
	}
	if early != "" {
		summary += " No search: " + early + "."
	}

	verb := fmt.Sprint("add ", how.RootFolder, how.ProfileID, how.TagIDs, how.Monitor, how.With.Seasons, how.Search)
	if title.Series != nil {
		verb += " " + *how.With.SeriesType
	}
	step := p.addStep(arr, Subject(KindLookup, title.ExternalID()), verb)
	step.Label = title.Label()
	step.Say(gate.Consequential, "%s", summary)
	step.Depend(step.Subject, title.Name)
	step.After = how
	step.Undo = media.UndoAdd(title, how)

	added := &Added{Step: step}
	step.Send = func(ctx context.Context) error {
		record, err := arr.Add(ctx, found, how)
		if err == nil {
			arr.Library.Touch(record.ID)
		}
		return err
	}
	step.Confirm = func(ctx context.Context) (bool, error) {
		record, err := arr.TitleByExternalID(ctx, title.ExternalID())
		if record == nil {
			return false, err
		}
		arr.Library.Touch(record.ID)
		added.Title = record
		step.Touches = []string{titleSubject(arr, record.ID)}
		return true, nil
	}
	step.Holds = func(ctx context.Context) (bool, error) {
		record, err := arr.TitleByExternalID(ctx, title.ExternalID())
		return record != nil, err
	}

	p.warnOfAddition(arr, how)
	p.warnOfSeriesType(arr, how.With.SeriesType)
	return added, nil
}

func (p *Planner) describeAddition(arr *stack.Arr, title *media.Title, how media.Addition) (string, error) {
	profiles, err := p.facts.Profiles(arr)
	if err != nil {
		return "", err
	}

	folder := how.RootFolder
	if how.With.Path != nil {
		folder = *how.With.Path
	}
	parts := []string{fmt.Sprintf("Add %q to %q as %s", title.Label(), folder, nameOf(profiles, how.ProfileID))}

	if monitoring := describeMonitoring(how); monitoring != "" {
		parts = append(parts, monitoring)
	}
	if len(how.TagIDs) > 0 {
		tags, err := p.facts.Tags(arr)
		if err != nil {
			return "", err
		}
		parts = append(parts, "tagged "+namesOf(tags, how.TagIDs))
	}
	if how.Search && how.Monitor != "none" {
		parts = append(parts, "and search")
	}
	return strings.Join(parts, ", ") + ".", nil
}

// describeSeriesType is blank for a standard series that nothing suggests is another. asked may be nil.
func describeSeriesType(title *media.Title, asked *string) string {
	likely := title.LikelySeriesType()
	switch {
	case asked != nil && (*asked != media.StandardSeries || likely != media.StandardSeries):
		return " Series type: " + *asked + "."
	case likely == media.AnimeSeries:
		return " Series type: anime, going by its genres and language."
	case likely == media.DailySeries:
		return " Series type: daily, since its releases are named by date."
	}
	return ""
}

// describeMonitoring is blank where everything is monitored.
func describeMonitoring(how media.Addition) string {
	switch {
	case how.Monitor == "none" || how.With.Monitored != nil && !*how.With.Monitored:
		return "unmonitored"
	case how.Monitor == "all":
		return ""
	case how.Monitor != media.MonitorBySeason:
		return "monitoring " + how.Monitor + " episodes"
	}

	seasons := slices.Sorted(maps.Keys(how.With.Seasons))
	monitored := lists.Where(seasons, func(number int) bool { return how.With.Seasons[number] })
	if len(monitored) == 0 {
		return ""
	}
	return "monitoring only " + media.SeasonWords(monitored)
}

func (p *Planner) warnOfAddition(arr *stack.Arr, how media.Addition) {
	if how.Search && how.Monitor == "none" {
		p.Change.Warn("Nothing is monitored, so the search will download nothing.")
	} else if how.Search {
		p.warnOfOutages(arr)
	}

	roots, _ := p.facts.RootFolders(arr) // Without them there is only no warning.
	for _, root := range roots {
		if !root.Accessible && media.SamePath(root.Path, how.RootFolder) {
			p.Change.Warn("%s cannot reach %q at present, so nothing can be imported there.", arr.Name, root.Path)
		}
	}
}

// nameOf quotes the name of a profile or a tag.
func nameOf(among []media.Named, id int) string {
	named, ok := lists.Find(among, func(named media.Named) bool { return named.ID == id })
	if !ok {
		return fmt.Sprintf("number %d, which no longer exists", id)
	}
	return fmt.Sprintf("%q", named.Name)
}

func namesOf(among []media.Named, ids []int) string {
	return strings.Join(lists.Map(ids, func(id int) string { return nameOf(among, id) }), ", ")
}
