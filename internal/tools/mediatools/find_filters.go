package mediatools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Sonarr tells qualities only series by series, so a quality filter looks at no more than this many.
const maxSeriesOpened = 300

// filtering narrows works one filter at a time, the cheapest first.
type filtering struct {
	survey *survey
	facts  *surroundings
	in     *findArgs
	works  []*work
	// firstAirs orders the works of an airing filter.
	firstAirs map[facts.TitleKey]media.Time
	selection
}

func (f *filtering) keep(passes func(*work) bool) {
	f.works = slices.DeleteFunc(f.works, func(w *work) bool { return !passes(w) })
}

func (f *filtering) byRecord() {
	in := f.in
	addedSince := media.At(f.survey.Now().AddDate(0, 0, -in.AddedDays))
	f.keep(func(w *work) bool {
		return (in.YearTo == 0 || w.Year >= in.Year && w.Year <= in.YearTo) &&
			w.Rating >= float32(in.MinRating) && float64(w.Size()) >= in.MinSizeGB*1e9 &&
			(in.AddedDays == 0 || slices.ContainsFunc(w.Copies, func(h holding) bool { return h.Added >= addedSince }))
	})
}

// airingWindow counts the small hours as the night before, and all of today as tonight: streaming shows come out in the morning.
func airingWindow(when string, now time.Time) media.Window {
	const dayStartsAt = 5
	if now.Hour() < dayStartsAt {
		now = now.AddDate(0, 0, -1)
	}
	at := func(days, hour int) media.Time {
		return media.At(time.Date(now.Year(), now.Month(), now.Day()+days, hour, 0, 0, 0, now.Location()))
	}
	days := map[string][2]int{"tonight": {0, 1}, "tomorrow": {1, 2}, "week": {0, 7}}[when]
	return media.Window{From: at(days[0], dayStartsAt), To: at(days[1], dayStartsAt) - 1}
}

type airing struct {
	titleID int
	at      media.Time
	words   string
}

func (f *filtering) byAiring(ctx context.Context) {
	if chosen(f.in.Airing) == "" {
		return
	}
	zone := f.survey.Stack.Settings.Zone
	window := airingWindow(f.in.Airing, f.survey.Now().In(zone))
	parts, _ := fromManagers(ctx, f.survey, f.survey.managing(f.in.kind()), "its calendar", func(arr *stack.Arr) ([]airing, error) {
		if arr.TitleKind() == media.KindMovie {
			return releasesIn(ctx, arr, window, zone)
		}
		episodes, err := arr.AiringEpisodes(ctx, window, false)
		airings := make([]airing, len(episodes))
		for i, e := range episodes {
			airings[i] = airing{e.SeriesID, e.Airs, e.Code() + " " + e.Airs.UTC().In(zone).Format("Mon 2 Jan 15:04")}
		}
		return airings, err
	})
	byTitle := map[string][]airing{}
	for _, part := range parts {
		for _, a := range part.Value {
			key := fmt.Sprint(part.From.Name, " ", a.titleID)
			byTitle[key] = append(byTitle[key], a)
		}
	}
	f.airs, f.firstAirs = map[facts.TitleKey][]string{}, map[facts.TitleKey]media.Time{}
	f.keep(func(w *work) bool {
		key := facts.KeyOf(w.Title)
		for _, held := range w.Copies {
			for _, a := range byTitle[fmt.Sprint(held.Arr.Name, " ", held.ID)] {
				if !slices.Contains(f.airs[key], a.words) {
					f.airs[key], f.firstAirs[key] = append(f.airs[key], a.words), min(a.at, cmp.Or(f.firstAirs[key], a.at))
				}
			}
		}
		return f.airs[key] != nil
	})
}

// releasesIn takes a film's dates as days, which Radarr writes as midnight UTC.
func releasesIn(ctx context.Context, arr *stack.Arr, window media.Window, zone *time.Location) (airings []airing, err error) {
	dayOf := func(t media.Time) media.Time {
		year, month, day := t.UTC().In(zone).Date()
		return media.At(time.Date(year, month, day, 0, 0, 0, 0, time.UTC))
	}
	days := media.Window{From: dayOf(window.From), To: dayOf(window.To) - 1}
	films, err := arr.ReleasedMovies(ctx, days, false)
	for _, film := range films {
		for i, at := range []media.Time{film.Movie.Cinema, film.Movie.Digital, film.Movie.Physical} {
			if at != 0 && days.Holds(at) {
				airings = append(airings, airing{film.ID, at, []string{"in cinemas", "digital", "on disc"}[i] + at.UTC().Format(" Mon 2 Jan")})
			}
		}
	}
	return airings, err
}

func (f *filtering) byStatus() {
	switch f.in.Status {
	case "on_disk":
		f.keep((*work).OnDisk)
	case "missing":
		f.keep((*work).Missing)
	case "downloading":
		f.keep(func(w *work) bool { return len(f.facts.downloadsOf(w)) > 0 })
	}
}

func (f *filtering) byWatching() error {
	wanted := media.WatchState(chosen(f.in.Watched))
	if wanted == "" {
		return nil
	}
	if len(f.facts.servers) == 0 {
		return fault.New(fault.Unconfigured, "Watch state comes from Plex or Jellyfin, and neither is configured.").Fix("Leave watched out, or set one up.")
	}
	unknown := 0
	f.keep(func(w *work) bool {
		state := f.facts.watchOf(w, false).State()
		if !w.OnDisk() && state != media.Watched {
			return false
		}
		if state == media.WatchUnknown {
			unknown++
		}
		return state == wanted
	})
	if unknown > 0 {
		f.notes = append(f.notes, fmt.Sprintf("Left out, with watch state unknown: %s.", media.Count(unknown, "title")))
	}
	f.notes = append(f.notes, f.facts.blindSpots()...)
	return nil
}

func (f *filtering) byQuality(ctx context.Context) {
	wanted := strings.NewReplacer("4k", "2160p", "uhd", "2160p", "blu-ray", "bluray", "web-dl", "webdl").Replace(strings.ToLower(f.in.Quality))
	if wanted == "" {
		return
	}
	matches := func(name string) bool {
		return !slices.ContainsFunc(strings.Fields(wanted), func(word string) bool { return !strings.Contains(strings.ToLower(name), word) })
	}
	var series []holding
	for _, w := range f.works {
		series = append(series, slices.DeleteFunc(slices.Clone(w.Copies), func(h holding) bool { return h.Series == nil || h.FileCount == 0 })...)
	}
	if len(series) > maxSeriesOpened {
		f.notes = append(f.notes, fmt.Sprintf("Only %d of %d series were checked for quality. Narrow the search to check others.", maxSeriesOpened, len(series)))
		series = series[:maxSeriesOpened]
	}
	matching := map[*media.Title]bool{}
	const atOnce = 6
	for batch := range slices.Chunk(series, atOnce) {
		parts := stack.Gather(batch, func(h holding) ([]media.File, error) { return h.Arr.Files(ctx, h.ID) })
		for _, part := range parts {
			matching[part.From.Title] = slices.ContainsFunc(part.Value, func(file media.File) bool { return matches(file.Quality.Name) })
		}
		if at := slices.IndexFunc(parts, func(p stack.Part[holding, []media.File]) bool { return p.Err != nil }); at >= 0 {
			f.survey.missed(parts[at].From.Arr.Name, "the quality of some series", parts[at].Err)
			break
		}
	}
	f.keep(func(w *work) bool {
		return slices.ContainsFunc(w.Copies, func(h holding) bool { return matching[h.Title] || h.Movie != nil && matches(h.Movie.Quality) })
	})
}

// sort puts first what people ask for: the newest, the largest, the best.
func (f *filtering) sort() {
	byName := func(a, b *work) int { return strings.Compare(cmp.Or(a.SortName, a.Name), cmp.Or(b.SortName, b.Name)) }
	order := map[string]func(a, b *work) int{
		"title":  byName,
		"year":   func(a, b *work) int { return cmp.Compare(b.Year, a.Year) },
		"added":  func(a, b *work) int { return cmp.Compare(b.Added, a.Added) },
		"size":   func(a, b *work) int { return cmp.Compare(b.Size(), a.Size()) },
		"rating": func(a, b *work) int { return cmp.Compare(b.Rating, a.Rating) },
	}[f.in.Sort]
	switch {
	case order != nil:
	case f.airs != nil:
		order = func(a, b *work) int {
			return cmp.Compare(f.firstAirs[facts.KeyOf(a.Title)], f.firstAirs[facts.KeyOf(b.Title)])
		}
	case f.in.given():
		// Each library has ranked its own matches; a whole name in any of them beats them all.
		rest := slices.Clone(f.works)
		f.keep(func(w *work) bool { return f.in.is(w.Title) })
		f.works = append(f.works, slices.DeleteFunc(rest, func(w *work) bool { return slices.Contains(f.works, w) })...)
		return
	default:
		order = byName
	}
	slices.SortStableFunc(f.works, order)
}
