package mediatools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Sonarr tells qualities only series by series, so a quality filter looks at no more than this many.
const maxSeriesOpened = 300

// selection is the titles that have passed the filters so far, with what was learnt on the way.
type selection catalog.Listing[*facts.Title, selectionNotes]

// selectionNotes is kept for later pages.
type selectionNotes struct {
	// airings is nil without an airing filter.
	airings map[facts.TitleKey][]facts.Airing
	// entries is nil unless the servers' descriptions were joined in.
	entries map[facts.TitleKey]*facts.Entry
	// nameHeld is set if a library has the very title named, and nameUnknown if it has nothing like it, whatever the filters.
	nameHeld, nameUnknown bool

	notes     []string
	unchecked []facts.Unchecked
}

func (s *selection) keep(passes func(*facts.Title) bool) {
	s.Records = slices.DeleteFunc(s.Records, func(title *facts.Title) bool { return !passes(title) })
}

func (s *selection) note(format string, args ...any) {
	s.Note.notes = append(s.Note.notes, fmt.Sprintf(format, args...))
}

// selectTitles applies one filter at a time, the cheapest first.
func (f *finder) selectTitles() (none catalog.Listing[*facts.Title, selectionNotes], _ error) {
	managers := f.scope.managing(f.in.Kind())
	found, failure := f.reader.Titles(managers, f.in.Query(), f.freshness)
	if len(f.reader.WorkingManagers(managers)) == 0 {
		return none, failure
	}

	s := &selection{Records: found}
	s.Note.nameHeld = f.in.Given() && slices.ContainsFunc(found, f.in.IsTitle)
	s.Note.nameUnknown = f.in.Given() && len(found) == 0

	f.filterByRecord(s)
	matcher, err := f.filterByDescription(s)
	if err != nil {
		return none, err
	}
	f.filterByAiring(s)
	f.filterByStatus(s)
	if err := f.filterByWatching(s); err != nil {
		return none, err
	}
	f.filterByQuality(s)
	f.filterByWhatIsKnown(s, matcher)
	f.sort(s)

	s.Note.unchecked = f.reader.Unchecked()
	return catalog.Listing[*facts.Title, selectionNotes](*s), nil
}

func (f *finder) filterByRecord(s *selection) {
	in := f.in
	s.keep(func(title *facts.Title) bool { return float64(title.Size()) >= in.MinSizeGB*1e9 })

	if in.AddedDays != 0 {
		since := media.At(f.reader.Now().AddDate(0, 0, -in.AddedDays))
		s.keep(func(title *facts.Title) bool {
			return slices.ContainsFunc(title.Copies, func(held facts.Copy) bool { return held.Added >= since })
		})
	}
}

// airingWindow counts the small hours as the night before, and all of today as tonight: streaming shows come out in the morning.
func airingWindow(when string, now time.Time) media.Window {
	const dayStartsAt = 5
	if now.Hour() < dayStartsAt {
		now = now.AddDate(0, 0, -1)
	}
	startOf := func(daysAhead int) media.Time {
		return media.At(time.Date(now.Year(), now.Month(), now.Day()+daysAhead, dayStartsAt, 0, 0, 0, now.Location()))
	}

	switch when {
	case "tonight":
		return media.Window{From: startOf(0), To: startOf(1) - 1}
	case "tomorrow":
		return media.Window{From: startOf(1), To: startOf(2) - 1}
	default:
		return media.Window{From: startOf(0), To: startOf(7) - 1}
	}
}

func (f *finder) filterByAiring(s *selection) {
	if chosen(f.in.Airing) == "" {
		return
	}
	window := airingWindow(f.in.Airing, f.reader.Now().In(f.reader.Stack().Settings.Zone))
	calendars := stack.Gather(f.scope.managing(f.in.Kind()), func(arr *stack.Arr) ([]facts.Airing, error) {
		return f.reader.Airings(arr, window)
	})

	type recordKey struct {
		arr *stack.Arr
		id  int
	}
	byRecord := map[recordKey][]facts.Airing{}
	for _, calendar := range calendars {
		for _, airing := range calendar.Value {
			key := recordKey{arr: calendar.From, id: airing.TitleID}
			byRecord[key] = append(byRecord[key], airing)
		}
	}

	byTitle := map[facts.TitleKey][]facts.Airing{}
	for _, title := range s.Records {
		for _, held := range title.Copies {
			if airings := byRecord[recordKey{arr: held.Arr, id: held.ID}]; airings != nil {
				byTitle[title.Key()] = append(byTitle[title.Key()], airings...)
			}
		}
	}

	s.Note.airings = byTitle
	s.keep(func(title *facts.Title) bool { return byTitle[title.Key()] != nil })
}

func (f *finder) filterByStatus(s *selection) {
	switch f.in.Status {
	case "on_disk":
		s.keep((*facts.Title).OnDisk)
	case "missing":
		s.keep((*facts.Title).Missing)
	case "downloading":
		f.reader.Parallel(f.queueReads()...)
		s.keep(func(title *facts.Title) bool {
			downloads, _ := f.reader.DownloadsOf(title) // A failure is listed as unchecked.
			return len(downloads) > 0
		})
	}
}

func (f *finder) filterByWatching(s *selection) error {
	wanted := media.WatchState(chosen(f.in.Watched))
	if wanted == "" {
		return nil
	}
	if len(f.reader.Servers()) == 0 {
		return fault.New(fault.Unconfigured, "Watch state comes from %s, and none is configured.", f.reader.Stack().Settings.Apps.With(media.ServesMedia).AnyOf()).
			Fix("Leave watched out, or set one up.")
	}
	if f.viewer == nil {
		f.reader.Parallel(slices.Concat(f.indexReads(), f.watchLogReads())...)
	}

	unknown := 0
	var gaps []media.WatchGap
	s.keep(func(title *facts.Title) bool {
		state, uncovered := f.watchState(title, s.Note.entries[title.Key()])
		if !title.OnDisk() && state != media.Watched {
			return false
		}
		if state == media.WatchUnknown {
			unknown++
			gaps = lists.AppendNew(gaps, uncovered...)
		}
		return state == wanted
	})

	if unknown > 0 {
		s.note("Left out, with watch state unknown: %s.", media.Count(unknown, "title"))
	}
	for _, advice := range lists.AppendNew(nil, lists.Map(gaps, media.WatchGap.Advice)...) {
		s.note("%s", advice)
	}
	return nil
}

// watchState is the viewer's, or else everyone's, with the gaps in what is known of that.
func (f *finder) watchState(title *facts.Title, entry *facts.Entry) (media.WatchState, []media.WatchGap) {
	if f.viewer != nil {
		return viewersState(entry), nil
	}

	watch := f.reader.WatchOf(title, f.freshness, facts.WholeLists)
	return watch.State(), watch.Uncovered
}

func (f *finder) filterByQuality(s *selection) {
	if f.in.Quality == "" {
		return
	}

	var series []facts.Copy
	for _, title := range s.Records {
		for _, held := range title.Copies {
			if held.Series != nil && held.FileCount > 0 {
				series = append(series, held)
			}
		}
	}
	if len(series) > maxSeriesOpened {
		s.note("Only %d of %d series were checked for quality. Narrow the search to check others.", maxSeriesOpened, len(series))
		series = series[:maxSeriesOpened]
	}
	qualities := f.reader.SeriesQualities(series)

	matches := qualityMatcher(f.in.Quality)
	s.keep(func(title *facts.Title) bool {
		return slices.ContainsFunc(title.Copies, func(held facts.Copy) bool {
			if held.Movie != nil {
				return matches(held.Movie.Quality)
			}
			return slices.ContainsFunc(qualities[held], matches)
		})
	})
}

// qualityMatcher accepts the names of qualities that have every word of wanted, as the apps spell it.
func qualityMatcher(wanted string) func(name string) bool {
	spelling := strings.NewReplacer("4k", "2160p", "uhd", "2160p", "blu-ray", "bluray", "web-dl", "webdl")
	words := strings.Fields(spelling.Replace(strings.ToLower(wanted)))

	return func(name string) bool {
		name = strings.ToLower(name)
		for _, word := range words {
			if !strings.Contains(name, word) {
				return false
			}
		}
		return true
	}
}

// sort puts first what people ask for: the newest, the largest, the best.
func (f *finder) sort(s *selection) {
	by := func(order func(a, b *facts.Title) int) { slices.SortStableFunc(s.Records, order) }
	airings := s.Note.airings

	switch {
	case f.in.Sort == "title":
		by(compareNames)
	case f.in.Sort == "year":
		by(func(a, b *facts.Title) int { return cmp.Compare(b.Year, a.Year) })
	case f.in.Sort == "added":
		by(func(a, b *facts.Title) int { return cmp.Compare(b.Added, a.Added) })
	case f.in.Sort == "size":
		by(func(a, b *facts.Title) int { return cmp.Compare(b.Size(), a.Size()) })
	case f.in.Sort == "rating":
		by(func(a, b *facts.Title) int { return cmp.Compare(b.Rating, a.Rating) })
	case airings != nil:
		by(func(a, b *facts.Title) int {
			return cmp.Compare(earliest(airings[a.Key()]), earliest(airings[b.Key()]))
		})
	case f.in.Given():
		// Each library has ranked its own matches, but a whole name in any of them comes first.
		exact := lists.Where(s.Records, f.in.IsTitle)
		others := slices.DeleteFunc(s.Records, f.in.IsTitle)
		s.Records = slices.Concat(exact, others)
	default:
		by(compareNames)
	}
}

func compareNames(a, b *facts.Title) int {
	return strings.Compare(cmp.Or(a.SortName, a.Name), cmp.Or(b.SortName, b.Name))
}

func earliest(airings []facts.Airing) media.Time {
	first := slices.MinFunc(airings, func(a, b facts.Airing) int { return cmp.Compare(a.At, b.At) })
	return first.At
}
