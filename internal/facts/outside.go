package facts

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/apps"
	"bosun/internal/apps/seerr"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const (
	whatDetails    = "the runtime and age rating of some titles outside the library"
	whatNotFilms   = "series outside the library"
	whatSuggestion = "the films that it suggests"
)

// The lists in this file come from Seerr and, where that is missing or down, from Radarr, which has films only.
// A source that failed is listed as unchecked. With no source left they fail, and are never just empty.

// Trending lists what many are watching now.
func (r *Reader) Trending(filter OutsideFilter) (OutsideList, error) {
	return r.outsideList(filter, outsideSources{
		need: "Trending titles",
		seerr: func(from Seerr) []titlePages {
			return []titlePages{r.seerrPages(from, "trending", from.Client.Trending)}
		},
		radarr: r.suggested(func(film media.FilmSuggestion) bool { return film.Trending }),
	})
}

// Popular lists the most popular titles.
func (r *Reader) Popular(filter OutsideFilter) (OutsideList, error) {
	return r.outsideList(filter, outsideSources{
		need:   "Popular titles",
		seerr:  func(from Seerr) []titlePages { return r.popularPages(from, filter.Kind, filter.query()) },
		radarr: r.suggested(func(film media.FilmSuggestion) bool { return film.Popular }),
	})
}

// Upcoming lists the most awaited titles that are first shown after today. Radarr has only those among its suggestions.
func (r *Reader) Upcoming(filter OutsideFilter) (OutsideList, error) {
	tomorrow := media.At(r.Now().UTC().AddDate(0, 0, 1))
	query := filter.query()
	query.From = max(query.From, tomorrow)

	return r.outsideList(filter, outsideSources{
		need:   "Upcoming titles",
		seerr:  func(from Seerr) []titlePages { return r.popularPages(from, filter.Kind, query) },
		radarr: r.suggested(func(film media.FilmSuggestion) bool { return film.Released > media.At(r.Now()) }),
	})
}

// Recommended lists the films that Radarr recommends for its library as a whole, in no order of merit.
func (r *Reader) Recommended(filter OutsideFilter) (OutsideList, error) {
	return r.outsideList(filter, outsideSources{
		need:   "Recommendations for the whole library",
		radarr: r.suggested(func(film media.FilmSuggestion) bool { return film.Recommended }),
	})
}

// SimilarOutside lists what the people who liked a title also liked, and then what shares its genres and keywords.
func (r *Reader) SimilarOutside(kind media.Kind, tmdbID int, filter OutsideFilter) (OutsideList, error) {
	type related func(context.Context, media.RequestType, int, int) (seerr.TitlePage, error)

	return r.outsideList(filter, outsideSources{
		need: "Similar titles outside the library",
		seerr: func(from Seerr) []titlePages {
			pages := func(name string, read related) titlePages {
				return r.seerrPages(from, fmt.Sprint(name, " ", kind, " ", tmdbID), func(ctx context.Context, page int) (seerr.TitlePage, error) {
					return read(ctx, RequestType(kind), tmdbID, page)
				})
			}
			return []titlePages{pages("recommendations", from.Client.Recommendations).followedBy(pages("similar", from.Client.Similar))}
		},
	})
}

// OutsideAgeRatings returns a title's age ratings as Seerr has them: those of Seerr's region, or else the American ones.
// With no Seerr, a film's are Radarr's. An unrated title has none. Pass them to Selection.Allows.
func (r *Reader) OutsideAgeRatings(kind media.Kind, tmdbID int) ([]media.AgeRating, error) {
	title, err := r.DescribeOutside(kind, tmdbID)
	return title.AgeRatings, err
}

// DescribeOutside returns a title with its details and no standing, whoever may see it.
func (r *Reader) DescribeOutside(kind media.Kind, tmdbID int) (media.OutsideTitle, error) {
	fact := fmt.Sprint("outside ", kind, " ", tmdbID)

	if seerrs := r.Seerrs(); len(seerrs) > 0 {
		from := seerrs[0]
		return readOnce(r, key{fact: fact, instance: from.Name}, whatDetails, func(ctx context.Context) (media.OutsideTitle, error) {
			return from.Client.Description(ctx, RequestType(kind), tmdbID)
		})
	}

	radarrs := r.stack.ArrsWith(media.ManagesFilms)
	if kind != media.KindMovie || len(radarrs) == 0 {
		return media.OutsideTitle{}, Needs("The details of a title outside the library", media.TakesRequests)
	}
	return r.describeFilm(radarrs[0], tmdbID)
}

// OutsideGenres lists the genres that Seerr files films or series under.
func (r *Reader) OutsideGenres(kind media.Kind) ([]string, error) {
	from, err := r.firstSeerr("The genres of titles outside the library")
	if err != nil {
		return nil, err
	}

	genres, err := readOnce(r, key{fact: "genres " + string(kind), instance: from.Name}, "its genres", func(ctx context.Context) ([]media.Named, error) {
		return from.Client.Genres(ctx, RequestType(kind))
	})
	return lists.Map(genres, func(genre media.Named) string { return genre.Name }), err
}

func (r *Reader) firstSeerr(need string) (Seerr, error) {
	seerrs := r.Seerrs()
	if len(seerrs) == 0 {
		return Seerr{}, Needs(need, media.TakesRequests)
	}
	return seerrs[0], nil
}

// Needs is the failure for something that only an app with one of the capabilities could give, when none is set up.
func Needs(what string, from media.Capability) *fault.Error {
	return fault.New(fault.Unconfigured, "%s can only come from %s, which is not set up.", what, apps.All.With(from).AnyOf()).
		Fix("Add it with `bosun setup`.")
}

// outsideSources is how each kind of app gives one list. A nil one cannot.
type outsideSources struct {
	// need starts the sentence that says which app is missing.
	need string
	// seerr gives the lists that are shown by turns.
	seerr  func(Seerr) []titlePages
	radarr func(*stack.Arr) ([]media.OutsideTitle, error)
}

func (s outsideSources) capabilities(kind media.Kind) media.Capability {
	switch {
	case s.seerr == nil:
		return media.ManagesFilms
	case s.radarr == nil || kind == media.KindSeries:
		return media.TakesRequests
	}
	return media.TakesRequests | media.ManagesFilms
}

func (r *Reader) outsideList(filter OutsideFilter, sources outsideSources) (OutsideList, error) {
	var failure error

	seerrs := r.Seerrs()
	if sources.seerr != nil && len(seerrs) > 0 {
		list, err := r.narrowing(filter, seerrs[0].Name, r.DescribeOutside).run(sources.seerr(seerrs[0]))
		if err == nil {
			return list, nil
		}
		failure = err
	}

	for _, arr := range r.stack.ArrsWith(media.ManagesFilms) {
		if sources.radarr == nil || filter.Kind == media.KindSeries && sources.seerr != nil {
			break
		}

		list, err := r.radarrList(arr, filter, sources)
		if err == nil {
			return list, nil
		}
		failure = JoinFailures(failure, err)
	}

	if failure == nil {
		failure = Needs(sources.need, sources.capabilities(filter.Kind))
	}
	return OutsideList{}, failure
}

func (r *Reader) radarrList(arr *stack.Arr, filter OutsideFilter, sources outsideSources) (OutsideList, error) {
	films, err := sources.radarr(arr)
	if err != nil {
		return OutsideList{}, err
	}
	if filter.Kind == "" && sources.seerr != nil && len(r.Seerrs()) == 0 {
		r.Note("", whatNotFilms, Needs("Those", media.TakesRequests))
	}

	describe := func(_ media.Kind, tmdbID int) (media.OutsideTitle, error) { return r.describeFilm(arr, tmdbID) }
	return r.narrowing(filter, arr.Name, describe).run([]titlePages{onePage(films)})
}

// titlePages reads a page of a list, from 1.
type titlePages func(page int) (seerr.TitlePage, error)

func onePage(titles []media.OutsideTitle) titlePages {
	return func(int) (seerr.TitlePage, error) { return seerr.TitlePage{Titles: titles}, nil }
}

// followedBy goes on with the first page of next once a list has ended.
func (pages titlePages) followedBy(next titlePages) titlePages {
	last := 0
	return func(number int) (seerr.TitlePage, error) {
		if last != 0 {
			return next(number - last)
		}

		page, err := pages(number)
		if !page.More {
			last = number
		}
		page.More = true
		return page, err
	}
}

func (r *Reader) seerrPages(from Seerr, fact string, read func(context.Context, int) (seerr.TitlePage, error)) titlePages {
	return func(page int) (seerr.TitlePage, error) {
		k := key{fact: fmt.Sprint(fact, " page ", page), instance: from.Name}
		return readOnce(r, k, whatOutside, func(ctx context.Context) (seerr.TitlePage, error) { return read(ctx, page) })
	}
}

func (r *Reader) popularPages(from Seerr, only media.Kind, query media.OutsideQuery) []titlePages {
	var all []titlePages
	for _, kind := range []media.Kind{media.KindMovie, media.KindSeries} {
		if only != "" && only != kind {
			continue
		}

		all = append(all, r.seerrPages(from, fmt.Sprint("popular ", kind, query), func(ctx context.Context, page int) (seerr.TitlePage, error) {
			return from.Client.Popular(ctx, RequestType(kind), query, page)
		}))
	}
	return all
}

func (r *Reader) suggested(wanted func(media.FilmSuggestion) bool) func(*stack.Arr) ([]media.OutsideTitle, error) {
	return func(arr *stack.Arr) ([]media.OutsideTitle, error) {
		all, err := readArr(r, arr, "suggestions", whatSuggestion, arr.Suggestions)
		if err != nil {
			return nil, err
		}

		films := lists.Map(lists.Where(all, wanted), func(film media.FilmSuggestion) media.OutsideTitle { return film.OutsideTitle })
		return r.completeFilms(arr, films)
	}
}

func (r *Reader) describeFilm(arr *stack.Arr, tmdbID int) (media.OutsideTitle, error) {
	film, err := readArr(r, arr, fmt.Sprint("outside film ", tmdbID), whatDetails, func(ctx context.Context) (media.OutsideTitle, error) {
		return arr.Description(ctx, tmdbID)
	})
	if err != nil {
		return media.OutsideTitle{}, err
	}

	country, err := r.RatingCountry(arr)
	if err != nil {
		return media.OutsideTitle{}, err
	}
	return ratedIn(country, film), nil
}

// completeFilms adds what Radarr's rows leave out: the country of their ratings, and who has a file now.
func (r *Reader) completeFilms(arr *stack.Arr, films []media.OutsideTitle) ([]media.OutsideTitle, error) {
	country, err := r.RatingCountry(arr)
	if err != nil {
		return nil, err
	}

	return lists.Map(films, func(film media.OutsideTitle) media.OutsideTitle {
		film.Standing = r.standingOf(arr, film)
		return ratedIn(country, film)
	}), nil
}

func ratedIn(country string, film media.OutsideTitle) media.OutsideTitle {
	film.AgeRatings = lists.Map(film.AgeRatings, func(rating media.AgeRating) media.AgeRating {
		return media.AgeRating{Label: rating.Label, Country: country}
	})
	return film
}

func (r *Reader) standingOf(arr *stack.Arr, film media.OutsideTitle) media.Standing {
	entry := r.entries().find(titleIDsOf(film.Kind, film.IDs))
	hasFile := func(c Copy) bool { return c.FileCount > 0 }

	switch {
	case entry != nil && (len(entry.listed) > 0 || slices.ContainsFunc(entry.Copies, hasFile)):
		return media.StandingAvailable
	case entry != nil:
		return media.StandingWanted
	case r.LibraryFailed(arr):
		return media.StandingUnknown
	case film.Standing == media.StandingBlocklisted:
		return media.StandingBlocklisted
	}
	return media.StandingAbsent
}
