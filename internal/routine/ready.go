package routine

import (
	"slices"
	"strings"

	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/routine/schedule"
	"bosun/internal/stack"
)

// ready is a routine that bosun ships.
type ready struct {
	name, about, schedule, notify string
	// steps lists choices in order. Of each, the first that the author can run is taken, if any.
	steps func(*stack.Stack) [][]Step
}

var readyRoutines = []ready{
	{"morning-report", "Health and stuck downloads", "daily 07:30", NotifyAlways, morningReport},
	{"weekly-digest", "What arrived, failed and was deleted", "weekly sunday 18:00", NotifyAlways, weeklyDigest},
	{"backlog-search", "A gentle search for what is missing", "daily 03:30", NotifyTrouble, backlogSearch},
}

func morningReport(apps *stack.Stack) [][]Step {
	return [][]Step{
		{{Tool: "health_check"}},
		append([]Step{{"media_triage", map[string]any{"mode": "plan"}}},
			managersActivity(apps, map[string]any{"view": "queue", "projection": []any{"items.title", "items.evidence"}})...),
		{{"downloads_query", map[string]any{"view": "list", "state": "stalled"}}},
		{{"downloads_query", map[string]any{"view": "list", "state": "failed"}}},
	}
}

func weeklyDigest(apps *stack.Stack) [][]Step {
	return [][]Step{managersActivity(apps, map[string]any{"view": "digest", "pageSize": 50.0})}
}

// managersActivity is a step that reads whichever of Sonarr and Radarr are set up, or no step.
func managersActivity(apps *stack.Stack, arguments map[string]any) []Step {
	var present []any
	for _, app := range apps.Settings.Apps.With(media.ManagesTitles) {
		if apps.Has(app.Name) {
			present = append(present, app.Name)
		}
	}
	if len(present) == 0 {
		return nil
	}

	arguments["applications"] = present

	return []Step{{Tool: "arr_activity_query", Arguments: arguments}}
}

func backlogSearch(apps *stack.Stack) (choices [][]Step) {
	for _, arr := range apps.Managers() {
		choices = append(choices, []Step{{"arr_search_start", map[string]any{"target": "backlog", "mode": "apply", "instance": arr.Name}}})
	}
	return choices
}

func readyNamed(name string) (ready, bool) {
	at := slices.IndexFunc(readyRoutines, func(r ready) bool { return strings.EqualFold(r.name, name) })
	return readyRoutines[max(at, 0)], at >= 0
}

func (r ready) routine(author gate.Caller) Routine {
	when, _ := schedule.Parse(r.schedule) // The tests read each one.
	return Routine{Name: r.name, Ready: r.about, Schedule: when, Notify: r.notify, author: author}
}

func (rs *Routines) readySteps(name string, author gate.Caller) (steps []Step) {
	ready, _ := readyNamed(name)
	for _, choices := range ready.steps(rs.Catalog.Stack()) {
		if at := slices.IndexFunc(choices, func(s Step) bool { return rs.vet(author, s) == nil }); at >= 0 && len(steps) < MaxSteps {
			steps = append(steps, choices[at])
		}
	}
	return steps
}
