package arr

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bosun/internal/apps/servarr"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

const maxCalendarDays = 366

type calendarArgs struct {
	Start string `json:"start" arg:"required date" doc:"YYYY-MM-DD"`
	End   string `json:"end" arg:"required date" doc:"YYYY-MM-DD, inclusive"`
	monitoredArgs
}

// window is the whole days from start to end in a zone.
func (in *calendarArgs) window(zone *time.Location) media.Window {
	from, _ := time.Parse(time.DateOnly, in.Start)
	to, _ := time.Parse(time.DateOnly, in.End)
	return media.Window{From: media.DayStart(from, 0, zone), To: media.DayStart(to, 1, zone) - 1}
}

func (in *calendarArgs) check() error {
	w := in.window(time.UTC)
	if w.To < w.From {
		return fault.New(fault.InvalidInput, "end is before start.").Fix("Swap them.")
	}
	if w.To-w.From >= maxCalendarDays*24*60*60 {
		return fault.New(fault.InvalidInput, "start and end span more than %d days.", maxCalendarDays).Fix("Ask for a shorter span.")
	}
	return nil
}

type calendarRow struct {
	Media struct {
		titleRow
		Sonarr *episodeFacts `json:"sonarr,omitzero"`
		Radarr *movieFacts   `json:"radarr,omitzero"`
	} `json:"media"`
	Start media.Time `json:"start,omitzero"`
	// LocalStart is an episode's start in the user's time zone.
	LocalStart string     `json:"localStart,omitzero"`
	End        media.Time `json:"end,omitzero"`
	HasFile    bool       `json:"hasFile"`
	// SeriesUnmonitored says why a monitored episode will not be fetched.
	SeriesUnmonitored bool `json:"seriesUnmonitored,omitzero"`
	Radarr            struct {
		Anchor string `json:"anchor"`
	} `json:"radarr,omitzero"`
}

func (r *calendarRow) schedule(start media.Time, minutes int) {
	if r.Start = start; start != 0 && minutes > 0 {
		r.End = start + media.Time(minutes*60)
	}
}

func calendarView(ctx context.Context, t *task, in *calendarArgs) (view[calendarRow], error) {
	// The apps can add unmonitored items, but not list them alone.
	unmonitoredToo := is(in.Monitored, false)
	if t.arr.App.Can(media.ManagesFilms) {
		return releaseCalendar(ctx, t, in, unmonitoredToo)
	}
	zone := t.Stack.Settings.Zone
	episodes, err := paged(t, func() ([]media.Episode, error) {
		all, err := t.arr.AiringEpisodes(ctx, in.window(zone), unmonitoredToo)
		return lists.Where(all, func(e media.Episode) bool { return is(in.Monitored, e.Monitored && !e.SeriesUnmonitored) }), err
	})
	return viewOf(t, episodes, func(e media.Episode) calendarRow {
		row, episode := calendarRow{HasFile: e.HasFile, SeriesUnmonitored: e.SeriesUnmonitored}, t.episodeRow(e)
		row.Media.record, row.Media.Sonarr = episode.record, &episode.Sonarr
		row.Media.Detail = recordDetail{Overview: e.Overview, Runtime: e.Runtime}
		if row.schedule(e.Airs, e.Runtime); e.Airs != 0 {
			row.LocalStart = e.Airs.UTC().In(zone).Format(time.RFC3339)
		}
		return row
	}), err
}

func releaseCalendar(ctx context.Context, t *task, in *calendarArgs, unmonitoredToo bool) (view[calendarRow], error) {
	// Release dates are dates, stored as midnight UTC: a zone would shift them by a day.
	window := in.window(time.UTC)
	movies, err := paged(t, func() ([]*media.Title, error) {
		all, err := t.arr.ReleasedMovies(ctx, window, unmonitoredToo)
		slices.SortStableFunc(all, func(a, b *media.Title) int { return cmp.Compare(anchor(a, window).date, anchor(b, window).date) })
		return lists.Where(all, func(m *media.Title) bool { return is(in.Monitored, m.Monitored) }), err
	})
	return namedView(ctx, t, movies, func(m *media.Title, names servarr.Names) calendarRow {
		row, movie, release := calendarRow{HasFile: m.FileCount > 0}, t.movieRow(m, names), anchor(m, window)
		row.Media.titleRow, row.Media.Radarr, row.Radarr.Anchor = movie.titleRow, &movie.Radarr, release.name
		row.schedule(release.date, m.Runtime)
		return row
	}), err
}

type releaseDate struct {
	name string
	date media.Time
}

// anchor is a film's earliest release inside the window, else its earliest of all.
func anchor(m *media.Title, w media.Window) releaseDate {
	dates := lists.Where([]releaseDate{{"digitalRelease", m.Movie.Digital}, {"physicalRelease", m.Movie.Physical}, {"inCinemas", m.Movie.Cinema}},
		func(d releaseDate) bool { return d.date != 0 })
	if len(dates) == 0 {
		return releaseDate{}
	}
	slices.SortStableFunc(dates, func(a, b releaseDate) int { return cmp.Compare(a.date, b.date) })
	return dates[max(0, slices.IndexFunc(dates, func(d releaseDate) bool { return w.Holds(d.date) }))]
}
