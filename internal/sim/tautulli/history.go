package tautulli

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

// watchedPercent is the default threshold.
const watchedPercent = 85

// play is one row of the history: a session, or several that resume one another.
type play struct {
	session
	date    int64
	seconds int64
}

// group joins the sessions that share a reference, unless asked not to.
func group(sessions []session, arguments url.Values) []play {
	var plays []play
	positions := map[int]int{}
	for _, s := range sessions {
		next := play{session: s, date: s.started, seconds: s.stopped - s.started - s.paused}

		at, resumes := positions[s.reference]
		if !resumes || s.state != "" || arguments.Get("grouping") == "0" {
			positions[s.reference] = len(plays)
			plays = append(plays, next)
			continue
		}

		next.started = plays[at].started
		next.seconds += plays[at].seconds
		next.percent = max(next.percent, plays[at].percent)
		plays[at] = next
	}
	return plays
}

// matches ignores the arguments that it does not know.
func (s session) matches(arguments url.Values) bool {
	among := func(name, value string) bool {
		return arguments.Get(name) == "" || slices.Contains(strings.Split(arguments.Get(name), ","), value)
	}
	day := time.Unix(s.started, 0).UTC().Format(time.DateOnly)
	searched := strings.Join([]string{s.item.fullTitle(), s.user, player, host.SecretHost}, "\n")

	return among("user_id", strconv.Itoa(s.userID)) &&
		among("user", s.user) &&
		among("media_type", s.item.mediaType()) &&
		among("rating_key", strconv.Itoa(s.item.key)) &&
		among("grandparent_rating_key", strconv.Itoa(s.item.seriesKey)) &&
		day >= arguments.Get("after") &&
		day <= cmp.Or(arguments.Get("before"), day) &&
		rest.Holds(searched, arguments.Get("search"))
}

func (d *database) history(arguments url.Values) object {
	sessions := slices.Clone(d.sessions)
	if arguments.Get("include_activity") != "0" {
		sessions = append(sessions, d.streams...)
	}
	sessions = slices.DeleteFunc(sessions, func(s session) bool { return !s.matches(arguments) })

	plays := group(sessions, arguments)
	slices.SortStableFunc(plays, func(a, b play) int { return cmp.Compare(a.date, b.date) })
	if arguments.Get("order_dir") != "asc" {
		slices.Reverse(plays)
	}

	rows := rest.Page(plays, rest.Int(arguments.Get("start"), 0), rest.Int(arguments.Get("length"), 25), play.row)
	return d.table(rows, len(plays), len(d.sessions))
}

func (p play) row() object {
	row := p.render(func(number int) any { return number })
	row["row_id"] = rest.OrNull(p.id)
	row["reference_id"] = rest.OrNull(p.reference)
	row["date"] = p.date
	row["started"] = p.started
	row["stopped"] = p.stopped
	row["play_duration"] = p.seconds
	row["percent_complete"] = p.percent
	row["watched_status"] = float64(min(p.percent*4/watchedPercent, 4)) / 4
	row["state"] = rest.OrNull(p.state)
	return row
}

// homeStats gives one of the rankings top_movies, top_tv and top_users.
func (d *database) homeStats(arguments url.Values) object {
	if d.broken {
		return object{}
	}

	type total struct {
		name    string
		year    int
		plays   int64
		seconds int64
		last    int64
	}
	stat := arguments.Get("stat_id")
	since := d.now.AddDate(0, 0, -rest.Int(arguments.Get("time_range"), 30)).Unix()

	var totals []*total
	for _, p := range group(d.sessions, arguments) {
		name := p.rankedName(stat)
		if name == "" || p.stopped < since {
			continue
		}

		t := rest.Find(totals, func(t *total) bool { return t.name == name })
		if t == nil {
			t = &total{name: name, year: p.item.year}
			totals = append(totals, t)
		}
		t.plays++
		t.seconds += p.seconds
		t.last = max(t.last, p.date)
	}

	slices.SortFunc(totals, func(a, b *total) int {
		if arguments.Get("stats_type") == "duration" {
			return cmp.Compare(b.seconds, a.seconds)
		}
		return cmp.Or(cmp.Compare(b.plays, a.plays), cmp.Compare(b.last, a.last))
	})

	rows := rest.Page(totals, 0, rest.Int(arguments.Get("stats_count"), 10), func(t *total) object {
		if stat == "top_users" {
			return object{"user": t.name, "friendly_name": host.SecretUsername, "total_plays": t.plays, "total_duration": t.seconds}
		}
		return object{"title": t.name, "year": t.year, "total_plays": t.plays, "total_duration": t.seconds}
	})
	return object{"stat_id": stat, "rows": rows}
}

// rankedName is what the play counts for in a ranking, or blank.
func (p play) rankedName(stat string) string {
	switch {
	case stat == "top_users":
		return p.user
	case stat == "top_tv":
		return p.item.series
	case stat == "top_movies" && p.item.series == "":
		return p.item.name
	}
	return ""
}
