package pvr

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/sim/servarr"
)

func (i *item) watched() bool { return i.monitored && i.title.monitored }

// missing leaves out episodes that have not finished airing, but not unreleased movies.
func (a *App) missing(i *item) bool {
	return i.file == nil && (!a.tv || a.passed(i.airs.Add(time.Duration(i.title.runtime)*time.Minute)))
}

func (a *App) cutoffUnmet(i *item) bool {
	return i.file != nil && a.belowCutoff(i.title, i.file.quality)
}

func (a *App) routeWanted() {
	for route, wanted := range map[string]func(*item) bool{"missing": a.missing, "cutoff": a.cutoffUnmet} {
		a.Route("GET wanted/"+route, func(r *request) reply {
			// False selects only what is unmonitored.
			monitored := r.Bool("monitored", true)
			rows := inOrder(a.items, func(i *item) bool { return i.watched() == monitored && wanted(i) })
			return servarr.Paged(servarr.ReadPage(r), rows, a.itemRenderer(r), a.wantedOrders()...)
		})
	}
	a.Route("GET calendar", a.calendar)
}

func (a *App) wantedOrders() []servarr.SortKey[*item] {
	names := map[*title]string{}
	byName := servarr.By(a.titleSortKey(), func(i *item) string {
		if names[i.title] == "" {
			names[i.title] = sortTitle(i.title.name)
		}
		return names[i.title]
	})
	bySearch := servarr.ByTime(a.word("episodes", "movies")+".lastSearchTime", func(i *item) time.Time { return i.lastSearch })
	if a.tv {
		return []servarr.SortKey[*item]{servarr.ByTime("episodes.airDateUtc", func(i *item) time.Time { return i.airs }), byName, bySearch}
	}
	return []servarr.SortKey[*item]{
		byName, bySearch,
		servarr.By("movieMetadata.year", func(i *item) int { return i.title.year }),
		servarr.ByTime("movieMetadata.inCinemas", func(i *item) time.Time { return i.title.inCinemas }),
		servarr.ByTime("movieMetadata.digitalRelease", func(i *item) time.Time { return i.title.digital }),
		servarr.ByTime("movieMetadata.physicalRelease", func(i *item) time.Time { return i.title.physical }),
	}
}

func (a *App) titleSortKey() string { return a.word("series", "movieMetadata") + ".sortTitle" }

func (a *App) calendar(r *request) reply {
	today := a.Now().Truncate(day)
	start, end, unmonitored := r.Time("start", today), r.Time("end", today.Add(2*day)), r.Bool("unmonitored", false)
	tags := strings.FieldsFunc(r.String("tags"), func(c rune) bool { return c == ',' })
	rows := inOrder(a.items, func(i *item) bool {
		t := i.title
		dates := []time.Time{t.inCinemas, t.digital, t.physical}
		if a.tv {
			dates = []time.Time{i.airs}
		}
		return (unmonitored || i.watched()) &&
			slices.ContainsFunc(dates, func(date time.Time) bool { return within(date, start, end) }) &&
			(len(tags) == 0 || slices.ContainsFunc(t.tags, func(tag int) bool { return slices.Contains(tags, strconv.Itoa(tag)) }))
	})
	slices.SortStableFunc(rows, func(x, y *item) int {
		if a.tv {
			return x.airs.Compare(y.airs)
		}
		return x.title.inCinemas.Compare(y.title.inCinemas)
	})
	return servarr.OK(servarr.Map(rows, a.itemRenderer(r)))
}
