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

// Matcher holds titles against filters, and counts those that it left out for what is not known of them.
type Matcher struct {
	filters Filters
	// genre and tag are folded.
	genre, tag string
	// work is nil without a person.
	work *work

	unrated, unreadRating, untimed, endUnknown int

	notes []string
}

// Matcher fails with the choices for a tag or a person that is unknown or ambiguous among the selection's titles.
func (f Filters) Matcher(reader *facts.Reader, selection *facts.Selection) (*Matcher, error) {
	if f.YearTo != 0 && f.YearFrom > f.YearTo {
		return nil, fault.New(fault.InvalidInput, "The years run from %d back to %d.", f.YearFrom, f.YearTo).Fix("Give the later one as yearTo.")
	}
	m := &Matcher{filters: f, genre: library.Fold(f.Genre), tag: library.Fold(f.Tag)}

	if f.Genre != "" {
		genres := textsOf(selection, func(entry *facts.Entry) media.Texts { return entry.Genres })
		if len(genres) > 0 && !hasFolded(media.TextsOf(genres...), m.genre) {
			m.notes = append(m.notes, "That genre is not among these: "+listOf(genres)+".")
		}
	}
	if err := m.checkTag(reader, selection); err != nil {
		return nil, err
	}
	if err := m.findPerson(reader, selection); err != nil {
		return nil, err
	}
	return m, nil
}

// Passes reports whether a title is known to pass every filter. The entry may be made up for a title from elsewhere.
// Ask once for each title, after the call's other filters, so that the counts in Notes are of titles that might have been shown.
func (m *Matcher) Passes(entry *facts.Entry) bool {
	if m.failed(entry) != "" {
		return false
	}

	f := m.filters
	switch {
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

// failed names the first filter that a title is known to fail, or is blank.
func (m *Matcher) failed(entry *facts.Entry) string {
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
	case f.Genre != "" && !hasFolded(entry.Genres, m.genre):
		return "genre"
	case f.Tag != "" && !hasFolded(entry.Tags, m.tag):
		return "tag"
	case m.work != nil && !m.work.has(entry):
		return "person"
	case f.ForAge != nil && isRatedAbove(entry, *f.ForAge):
		return "forAge"
	}
	return ""
}

func isRatedAbove(entry *facts.Entry, age int) bool {
	needed, rated := entry.Ages.Strictest().Age()
	return rated && needed > age
}

// Notes says how the filters were understood, and how many titles were left out only for what is not known of them.
func (m *Matcher) Notes() []string {
	notes := slices.Clone(m.notes)
	leftOut := func(count int, why string) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf("Left out, %s: %s.", why, media.Count(count, "title")))
		}
	}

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
	if hasFolded(media.TextsOf(tags...), m.tag) {
		return nil
	}

	// An app that could not be read may have it.
	if len(reader.Unchecked()) > 0 {
		m.notes = append(m.notes, fmt.Sprintf("No title has the tag %q in the apps that could be read.", m.filters.Tag))
		return nil
	}

	unknown := fault.New(fault.InvalidInput, "No title has the tag %q.", m.filters.Tag)
	if len(tags) == 0 {
		return unknown.Fix("No title has any tag, so leave tag out.")
	}
	return unknown.Fix("Use one of: %s.", listOf(tags))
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

func hasFolded(texts media.Texts, folded string) bool {
	for text := range texts.All() {
		if library.Fold(text) == folded {
			return true
		}
	}
	return false
}

func listOf(choices []string) string {
	return strings.Join(media.Abridged(choices, maxChoices), ", ")
}
