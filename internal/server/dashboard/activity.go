package dashboard

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/media"
)

const (
	activityTool = "stack_activity"
	activityRows = 25
	chartDays    = 14
)

type activityList struct {
	Cursor  string           `json:"cursor"`
	Entries []activity.Entry `json:"entries"`
	Steps   []activity.Step  `json:"steps"`
}

// entryView is a logged call. Steps are read only for a change.
type entryView struct {
	activity.Entry
	Steps    []activity.Step
	Undoable bool
}

func (v *visit) entry(id int) (entryView, error) {
	var one activityList
	if err := v.look(v.ctx, activityTool, args{"id": id}, &one); err != nil || len(one.Entries) == 0 {
		return entryView{}, cmp.Or(err, notFound("entry"))
	}
	e := entryView{Entry: one.Entries[0], Steps: one.Steps}
	e.Undoable = e.Ended() && slices.ContainsFunc(e.Steps, func(s activity.Step) bool { return s.Undo != nil && s.MayHaveHappened() })
	return e, nil
}

// day reads a date field as the start of that day, or 0.
func (v *visit) day(name string, later int) (media.Time, error) {
	if v.field(name) == "" {
		return 0, nil
	}
	day, err := time.Parse(time.DateOnly, v.field(name))
	if err != nil {
		return 0, fault.New(fault.InvalidInput, "%s is not a date.", name).Fix("Write it as YYYY-MM-DD.")
	}
	return media.DayStart(day, later, v.now().Location()), nil
}

func (v *visit) activityPage() error {
	filter := activity.Filter{Viewer: v.owner, Caller: v.field("caller"), Tool: v.field("tool"), Status: gate.Status(v.field("status")), ChangesOnly: v.field("changesOnly") != ""}
	arguments := v.given(args{"pageSize": activityRows, "changesOnly": filter.ChangesOnly}, "caller", "tool", "status", "cursor")
	from, fromErr := v.day("from", 0)
	end, toErr := v.day("to", 1)
	if from != 0 {
		arguments["since"] = from
	}
	if end != 0 {
		arguments["until"] = end - 1
	}
	var list activityList
	if err := cmp.Or(fromErr, toErr, v.look(v.ctx, activityTool, arguments, &list)); err != nil {
		return err
	}
	rows := make([]entryView, len(list.Entries))
	for i, e := range list.Entries {
		if rows[i].Entry = e; e.Risk != gate.Read.String() {
			whole, _ := v.entry(e.ID) // Without it the row only lacks its button.
			rows[i].Undoable = whole.Undoable
		}
	}
	chart, chartErr := v.chart(filter)
	callers, tools, namesErr := v.Core.Activity.Names(v.ctx, activity.Filter{Viewer: v.owner})
	if err := cmp.Or(chartErr, namesErr); err != nil {
		return err
	}
	older := maps.Clone(v.r.Form)
	older.Set("cursor", list.Cursor)
	return v.show("activity", "activity", "Activity", args{
		"Rows": rows, "Chart": chart, "Form": v.r.Form, "Callers": callers, "Tools": tools, "Statuses": activity.Statuses,
		"HasOlder": list.Cursor != "", "Older": older,
	})
}

// bar is one day of the chart.
type bar struct {
	Day                     time.Time
	Reads, Changes, Trouble int
	Parts                   []part
}

// part is a piece of a bar, in percent of the chart's height from its top.
type part struct {
	Kind        string
	Top, Height int
}

type chart struct {
	Bars                    []bar
	Reads, Changes, Trouble int
}

func (v *visit) chart(filter activity.Filter) (c chart, err error) {
	now := v.now()
	c.Bars = make([]bar, chartDays)
	for i := range c.Bars {
		c.Bars[i].Day = media.DayStart(now, i+1-chartDays, now.Location()).UTC().In(now.Location())
	}
	filter.Window.From = media.At(c.Bars[0].Day)
	counts, err := v.Core.Activity.Tally(v.ctx, filter)
	most := 1
	for _, count := range counts {
		b := &c.Bars[0]
		for i := range c.Bars {
			if media.At(c.Bars[i].Day) <= count.From {
				b = &c.Bars[i]
			}
		}
		switch {
		case isTrouble(count.Status):
			b.Trouble += count.Calls
		case count.Change && count.Status != gate.StatusWaiting:
			b.Changes += count.Calls
		default:
			b.Reads += count.Calls
		}
		most = max(most, b.Reads+b.Changes+b.Trouble)
	}
	for i := range c.Bars {
		b, top := &c.Bars[i], 100
		c.Reads, c.Changes, c.Trouble = c.Reads+b.Reads, c.Changes+b.Changes, c.Trouble+b.Trouble
		for kind, calls := range []int{b.Reads, b.Changes, b.Trouble} {
			if calls > 0 {
				height := max(96*calls/most, 2) // One failure among thousands still shows.
				top -= height
				b.Parts = append(b.Parts, part{[]string{"reads", "changes", "trouble"}[kind], top, height})
			}
		}
	}
	return c, err
}

func isTrouble(status gate.Status) bool {
	return !slices.Contains([]gate.Status{gate.StatusSuccess, gate.StatusStarted, gate.StatusPlanned, gate.StatusWaiting}, status)
}

func (v *visit) entryID() (int, error) {
	id, err := strconv.Atoi(v.r.PathValue("id"))
	if err != nil || id < 1 { // To the tools, 0 means the latest.
		return 0, notFound("entry")
	}
	return id, nil
}

func (v *visit) entryPage() error {
	id, err := v.entryID()
	if err != nil {
		return err
	}
	e, err := v.entry(id)
	if err != nil {
		return err
	}
	return v.show("entry", "activity", "Entry "+strconv.Itoa(id), e)
}

func (v *visit) undo() error {
	id, err := v.entryID()
	if err != nil {
		return err
	}
	return v.propose("stack_undo", args{"id": id}, proposal{Title: "Undo this change?", Verb: "Undo", Back: "/activity"})
}
