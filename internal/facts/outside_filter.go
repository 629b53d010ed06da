package facts

import (
	"cmp"
	"slices"
	"time"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// These bound what one list costs Seerr and the service behind it.
const (
	maxOutsidePages     = 5
	maxDescribed        = 100
	describedAtOnce     = 8
	defaultOutsideLimit = 20
)

// OutsideFilter narrows a list of titles outside the library. Zero fields narrow nothing,
// and a title passes no filter on a field that is unknown.
type OutsideFilter struct {
	Kind             media.Kind
	Genre            string
	FromYear, ToYear int
	MinRating        float32
	MaxRuntime       int
	Airing           media.Airing
	ForAge           *int
	// For leaves out what its people may not be shown. A bound caller's own limits hold without it.
	For *Selection
	// Keep is asked before a title's details are read, so it should go by the row alone.
	Keep func(media.OutsideTitle) bool
	// Limit is the most titles to return. It defaults to 20.
	Limit int
	// Describe reads the details of every title returned, even when no filter needs them.
	Describe bool
}

// OutsideList is the best titles that pass a filter.
type OutsideList struct {
	// Source is the instance that listed them.
	Source string
	Titles []media.OutsideTitle
	// More is set when the source has titles that were not looked at.
	More bool
}

// query is the part of the filter that Seerr can pass on.
func (f OutsideFilter) query() media.OutsideQuery {
	query := media.OutsideQuery{Genre: f.Genre, MinRating: f.MinRating, MaxRuntime: f.MaxRuntime}
	if f.FromYear != 0 {
		query.From = media.At(time.Date(f.FromYear, time.January, 1, 12, 0, 0, 0, time.UTC))
	}
	if f.ToYear != 0 {
		query.To = media.At(time.Date(f.ToYear, time.December, 31, 12, 0, 0, 0, time.UTC))
	}
	return query
}

// narrowing is one list on its way through a filter.
type narrowing struct {
	reader   *Reader
	filter   OutsideFilter
	describe func(media.Kind, int) (media.OutsideTitle, error)

	list      OutsideList
	seen      map[titleID]bool
	described int
	// spent is set once no more details may be read, and failure if that is because none could be.
	spent   bool
	failure error
}

func (r *Reader) narrowing(filter OutsideFilter, source string, describe func(media.Kind, int) (media.OutsideTitle, error)) *narrowing {
	filter.Limit = cmp.Or(filter.Limit, defaultOutsideLimit)
	if r.Bound() != nil && filter.For == nil {
		filter.For = r.TitlesFor()
	}
	return &narrowing{reader: r, filter: filter, describe: describe, list: OutsideList{Source: source}, seen: map[titleID]bool{}}
}

// run takes titles from the lists by turns. It fails only if it has nothing to show.
func (n *narrowing) run(sources []titlePages) (OutsideList, error) {
	for number := 1; number <= maxOutsidePages && len(sources) > 0 && !n.done(); number++ {
		var pages [][]media.OutsideTitle
		var unfinished []titlePages
		for _, read := range sources {
			page, err := read(number)
			n.failure = cmp.Or(n.failure, err)
			pages = append(pages, page.Titles)
			if page.More && err == nil {
				unfinished = append(unfinished, read)
			}
		}

		n.take(byTurns(pages))
		sources = unfinished
	}

	if len(n.list.Titles) == 0 && n.failure != nil {
		return OutsideList{}, n.failure
	}
	n.list.More = n.list.More || len(sources) > 0
	return n.list, nil
}

func byTurns(pages [][]media.OutsideTitle) []media.OutsideTitle {
	longest := 0
	for _, page := range pages {
		longest = max(longest, len(page))
	}

	var titles []media.OutsideTitle
	for i := range longest {
		for _, page := range pages {
			if i < len(page) {
				titles = append(titles, page[i])
			}
		}
	}
	return titles
}

func (n *narrowing) done() bool {
	return n.spent || len(n.list.Titles) >= n.filter.Limit
}

func (n *narrowing) take(titles []media.OutsideTitle) {
	titles = lists.Where(titles, n.passesAsListed)

	for len(titles) > 0 && !n.done() {
		size := min(len(titles), describedAtOnce, max(n.filter.Limit-len(n.list.Titles), maxParallel))
		for _, title := range n.withDetails(titles[:size]) {
			if n.passesInFull(title) {
				n.list.Titles = append(n.list.Titles, title)
			}
		}
		titles = titles[size:]
	}

	n.list.More = len(titles) > 0 || len(n.list.Titles) > n.filter.Limit
	n.list.Titles = n.list.Titles[:min(len(n.list.Titles), n.filter.Limit)]
}

// passesAsListed also lets each title pass only once.
func (n *narrowing) passesAsListed(title media.OutsideTitle) bool {
	ids := titleIDsOf(title.Kind, media.ProviderIDs{TMDB: title.IDs.TMDB})
	if len(ids) == 0 || n.seen[ids[0]] {
		return false
	}
	n.seen[ids[0]] = true

	f := n.filter
	switch {
	case f.Kind != "" && title.Kind != f.Kind,
		f.Airing != "" && title.Kind != media.KindSeries,
		f.Genre != "" && !title.HasGenre(f.Genre),
		title.Year < f.FromYear,
		f.ToYear != 0 && (title.Year == 0 || title.Year > f.ToYear),
		title.Rating < f.MinRating:
		return false
	case n.reader.Bound() != nil && (title.Standing == media.StandingBlocklisted || title.Standing == media.StandingUnknown):
		// Seerr's own pages hide these from ordinary users.
		return false
	}
	return f.Keep == nil || f.Keep(title)
}

func (n *narrowing) passesInFull(title media.OutsideTitle) bool {
	f := n.filter

	switch {
	case !title.Described && n.needsDetails(title),
		f.MaxRuntime != 0 && (title.Runtime == 0 || title.Runtime > f.MaxRuntime),
		f.Airing != "" && title.Airing != f.Airing,
		f.ForAge != nil && !n.reader.AgeRatingsOf(title.Kind, title.IDs).Suits(*f.ForAge, title.AgeRatings...):
		return false
	}
	return f.For == nil || f.For.Allows(title.Kind, title.IDs, title.AgeRatings...)
}

// needsDetails reports whether a title cannot be judged by its row.
func (n *narrowing) needsDetails(title media.OutsideTitle) bool {
	f := n.filter
	if f.MaxRuntime != 0 || f.Airing != "" || f.ForAge != nil {
		return true
	}
	if f.For == nil || len(f.For.People) == 0 {
		return false
	}

	// A server may know a series that it hides by the TVDB id alone.
	_, limited := f.For.MaxAge()
	return limited || n.reader.LimitsAge() || title.Kind == media.KindSeries
}

func (n *narrowing) withDetails(titles []media.OutsideTitle) []media.OutsideTitle {
	type answer struct {
		title media.OutsideTitle
		asked bool
		err   error
	}

	answers := readEach(n.reader, titles, func(title media.OutsideTitle) answer {
		if title.Described || !n.filter.Describe && !n.needsDetails(title) {
			return answer{title: title}
		}

		full, err := n.describe(title.Kind, title.IDs.TMDB)
		if err == nil {
			title.IDs = full.IDs
			title.OutsideDetails = full.OutsideDetails
			title.Described = true
		}
		return answer{title: title, asked: true, err: err}
	})

	asked := lists.Where(answers, func(a answer) bool { return a.asked })
	allFailed := len(asked) > 0 && !slices.ContainsFunc(asked, func(a answer) bool { return a.err == nil })
	if allFailed {
		n.failure = cmp.Or(n.failure, asked[0].err)
	}
	n.described += len(asked)
	n.spent = allFailed || n.described >= maxDescribed

	return lists.Map(answers, func(a answer) media.OutsideTitle { return a.title })
}
