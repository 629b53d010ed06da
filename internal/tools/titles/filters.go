package titles

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/stack/library"
)

// maxChoices is the most genres, tags or people that an answer lists.
const maxChoices = 40

// Filters is the arguments that say what a title must be like.
type Filters struct {
	Genre      string  `json:"genre" arg:"len=64"`
	YearFrom   int     `json:"yearFrom" arg:"min=1"`
	YearTo     int     `json:"yearTo" arg:"min=1"`
	MinRating  float64 `json:"minRating" arg:"min=0 max=10"`
	MaxRuntime int     `json:"maxRuntimeMinutes" arg:"min=1"`
	// ForAge and Ended are pointers because 0 and false are filters too.
	ForAge *int   `json:"forAge" arg:"min=0"`
	Tag    string `json:"tag" arg:"len=64"`
	Person string `json:"person" arg:"len=99" doc:"actor or director"`
	Ended  *bool  `json:"ended" doc:"series only"`
}

// Any reports whether a filter is set.
func (f Filters) Any() bool {
	return f != Filters{}
}

// DropPadding clears a forAge of 0 and an ended of false, for a call whose host fills every argument. It returns notes that say so.
func (f *Filters) DropPadding() (notes []string) {
	var dropped []string
	if f.ForAge != nil && *f.ForAge == 0 {
		f.ForAge = nil
		dropped = append(dropped, "forAge 0")
	}
	if f.Ended != nil && !*f.Ended {
		f.Ended = nil
		dropped = append(dropped, "ended false")
	}

	if len(dropped) == 0 {
		return nil
	}
	return []string{"Like the blank arguments, taken for no filter: " + strings.Join(dropped, ", ") + ". To filter by that, leave the blank ones out or give null."}
}

// Matcher holds titles against filters, and counts those that it left out for what is not known of them.
type Matcher struct {
	filters Filters
	// genres and tags remember their verdicts, since titles share few lists of either.
	genres, tags map[media.Texts]bool
	// work is nil without a person.
	work *work

	unrated, unreadRating, untimed, endUnknown, uncredited int

	notes []string
}

// Matcher fails with the choices for a tag or a person that is unknown or ambiguous among the selection's titles.
func (f Filters) Matcher(reader *facts.Reader, selection *facts.Selection) (*Matcher, error) {
	if f.YearTo != 0 && f.YearFrom > f.YearTo {
		return nil, fault.New(fault.InvalidInput, "The years run from %d back to %d.", f.YearFrom, f.YearTo).Fix("Give the later one as yearTo.")
	}
	m := &Matcher{filters: f, genres: map[media.Texts]bool{}, tags: map[media.Texts]bool{}}

	// Either may have been meant as no filter.
	if f.ForAge != nil && *f.ForAge == 0 {
		m.notes = append(m.notes, "forAge 0 keeps only what is rated for all ages. For no limit, leave it out or give null.")
	}
	if f.Ended != nil && !*f.Ended {
		m.notes = append(m.notes, "ended false keeps only series that go on. For films too, leave it out or give null.")
	}

	if f.Genre != "" {
		genres := textsOf(selection, func(entry *facts.Entry) media.Texts { return entry.Genres })
		if len(genres) > 0 && !m.hasGenre(media.TextsOf(genres...)) {
			m.notes = append(m.notes, "That genre is not among these: "+listOf(genres)+".")
		}
	}
	if err := m.checkTag(reader, selection); err != nil {
		return nil, err
	}
	if f.Person == "" {
		return m, nil
	}

	found, err := findWork(reader, selection, f.Person, func(entry *facts.Entry) bool { return m.Fails(entry) == "" })
	if err != nil {
		return nil, err
	}
	m.work = found
	if library.Fold(found.name) != library.Fold(f.Person) {
		m.notes = append(m.notes, fmt.Sprintf("%q was taken for %s.", f.Person, found.name))
	}
	return m, nil
}

// Passes reports whether a title is known to pass every filter. The entry may be made up for a title from elsewhere.
// Ask once for each title, after the call's other filters, so that the counts in Notes are of titles that might have been shown.
func (m *Matcher) Passes(entry *facts.Entry) bool {
	if m.Fails(entry) != "" {
		return false
	}

	f := m.filters
	switch {
	case m.work != nil && !m.work.made(entry):
		m.uncredited++
	case f.ForAge != nil && !entry.Ages.Suits(*f.ForAge) && entry.Ages.Incomplete:
		m.unreadRating++
	case f.ForAge != nil && !entry.Ages.Suits(*f.ForAge):
		m.unrated++
	case f.MaxRuntime != 0 && entry.Runtime == 0:
		m.untimed++
	case f.Ended != nil && entry.Airing == "":
		m.endUnknown++
	default:
		return true
	}
	return false
}

// Fails names the first filter that a title is known to fail, or is blank. It counts nothing.
func (m *Matcher) Fails(entry *facts.Entry) string {
	f := m.filters
	switch {
	case f.YearFrom != 0 && entry.Year < f.YearFrom, f.YearTo != 0 && (entry.Year > f.YearTo || entry.Year == 0):
		return "the years"
	case entry.Rating < float32(f.MinRating):
		return "minRating"
	case f.MaxRuntime != 0 && entry.Runtime > f.MaxRuntime:
		return "maxRuntimeMinutes"
	case f.Ended != nil && (entry.Kind != media.KindSeries || entry.Airing != "" && (entry.Airing == media.Ended) != *f.Ended):
		return "ended"
	case f.Genre != "" && !m.hasGenre(entry.Genres):
		return "genre"
	case f.Tag != "" && !m.hasTag(entry.Tags):
		return "tag"
	case m.work != nil && m.work.knows(entry) && !m.work.made(entry):
		return "person"
	case f.ForAge != nil && isRatedAbove(entry, *f.ForAge):
		return "forAge, being rated " + entry.Ages.Strictest().Label
	}
	return ""
}

func isRatedAbove(entry *facts.Entry, age int) bool {
	needed, rated := entry.Ages.Strictest().Age()
	return rated && needed > age
}

// Person returns the full name of the person that the filters name, or is blank.
func (m *Matcher) Person() string {
	if m.work == nil {
		return ""
	}
	return m.work.name
}

// Notes says how the filters were understood, and how many titles were left out only for what is not known of them.
func (m *Matcher) Notes() []string {
	notes := slices.Clone(m.notes)
	leftOut := func(count int, why string) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf("Left out, %s: %s.", why, media.Count(count, "title")))
		}
	}

	leftOut(m.uncredited, "with no word of who made them")
	leftOut(m.unrated, "with no age rating")
	leftOut(m.unreadRating, "because an app that may rate them higher could not be read")
	leftOut(m.untimed, "with no known runtime")
	leftOut(m.endUnknown, "with no word of whether they have ended")
	return notes
}

func (m *Matcher) checkTag(reader *facts.Reader, selection *facts.Selection) error {
	if m.filters.Tag == "" {
		return nil
	}

	tags := textsOf(selection, func(entry *facts.Entry) media.Texts { return entry.Tags })
	if m.hasTag(media.TextsOf(tags...)) {
		return nil
	}

	problem := fmt.Sprintf("No title here is known to have the tag %q.", m.filters.Tag)
	fix := "None has any tag, so leave tag out."
	if len(tags) > 0 {
		fix = "Use one of: " + listOf(tags) + "."
	}

	// An app that could not be read may have it.
	if len(reader.Unchecked()) > 0 {
		m.notes = append(m.notes, problem+" "+fix)
		return nil
	}
	return fault.New(fault.InvalidInput, "%s", problem).Fix("%s", fix)
}

// textsOf returns the genres or the tags that any title has, sorted.
func textsOf(selection *facts.Selection, of func(*facts.Entry) media.Texts) []string {
	seen := map[media.Texts]bool{}
	var all []string
	for _, entry := range selection.Titles {
		if texts := of(entry); !seen[texts] {
			seen[texts] = true
			all = slices.AppendSeq(all, texts.All())
		}
	}

	slices.SortFunc(all, func(a, b string) int { return strings.Compare(media.FoldName(a), media.FoldName(b)) })
	return slices.CompactFunc(all, media.SameName)
}

func (m *Matcher) hasGenre(genres media.Texts) bool {
	return hasText(m.genres, genres, func(genre string) bool {
		return library.Fold(genre) == library.Fold(m.filters.Genre) || media.SameGenre(genre, m.filters.Genre)
	})
}

func (m *Matcher) hasTag(tags media.Texts) bool {
	// Folding drops symbols, which may be all that a tag is made of.
	folded := library.Fold(m.filters.Tag)
	return hasText(m.tags, tags, func(tag string) bool {
		return media.SameName(tag, m.filters.Tag) || folded != "" && library.Fold(tag) == folded
	})
}

func hasText(verdicts map[media.Texts]bool, texts media.Texts, matches func(string) bool) bool {
	if _, judged := verdicts[texts]; !judged {
		verdicts[texts] = slices.ContainsFunc(texts.List(), matches)
	}
	return verdicts[texts]
}

func listOf(choices []string) string {
	return strings.Join(media.Abridged(choices, maxChoices), ", ")
}
