package facts

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/seerr"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
)

const (
	maxChoices = 8
	// farBetterKnown is how many times as popular as their namesakes someone must be for the name to mean them.
	farBetterKnown = 5
)

func (r *Reader) matches(from Seerr, text string) (seerr.Matches, error) {
	return readOnce(r, key{fact: "matches " + text, instance: from.Name}, whatOutside, func(ctx context.Context) (seerr.Matches, error) {
		return from.Client.Match(ctx, text)
	})
}

// SearchOutside lists the titles that Seerr finds for a name, or for "tmdb:", "tvdb:" or "imdb:" and an id.
func (r *Reader) SearchOutside(text string, filter OutsideFilter) (OutsideList, error) {
	return r.outsideList(filter, outsideSources{
		need: "A search outside the library",
		seerr: func(from Seerr) []titlePages {
			return []titlePages{func(int) (seerr.TitlePage, error) {
				found, err := r.matches(from, text)
				return seerr.TitlePage{Titles: found.Titles}, err
			}}
		},
	})
}

// OutsidePerson returns whom a name, or "tmdb:" and an id, means. For several people it fails with the choices.
func (r *Reader) OutsidePerson(name string) (media.OutsidePerson, error) {
	from, err := r.firstSeerr("A person's work outside the library")
	if err != nil {
		return media.OutsidePerson{}, err
	}
	found, err := r.matches(from, name)
	if err != nil {
		return media.OutsidePerson{}, err
	}

	people := lists.Where(found.People, func(person media.OutsidePerson) bool { return library.Fold(person.Name) == library.Fold(name) })
	areNamesakes := len(people) > 0
	if !areNamesakes {
		people = slices.Clone(found.People)
	}
	slices.SortStableFunc(people, func(a, b media.OutsidePerson) int { return cmp.Compare(b.Popularity, a.Popularity) })

	switch {
	case len(people) == 0:
		return media.OutsidePerson{}, fault.New(fault.InvalidInput, "%s finds nobody called %q.", from.Name, name).
			Fix("Check the spelling. A TMDB outage looks the same.")
	case len(people) == 1, areNamesakes && people[0].Popularity > farBetterKnown*people[1].Popularity:
		return people[0], nil
	}

	choices := lists.Map(people[:min(len(people), maxChoices)], r.personChoice)
	return media.OutsidePerson{}, fault.New(fault.InvalidInput, "%q could mean %d people.", name, len(people)).
		Fix("Use one of: %s.", strings.Join(choices, "; "))
}

func (r *Reader) personChoice(person media.OutsidePerson) string {
	// What they are known for may be nothing that a bound caller should see.
	if len(person.KnownFor) == 0 || r.Bound() != nil {
		return fmt.Sprintf("tmdb:%d for %s", person.TMDB, person.Name)
	}
	return fmt.Sprintf("tmdb:%d for %s (%s)", person.TMDB, person.Name, person.KnownFor[0])
}

// WorkOf lists a person's titles in any of some roles, or in all, newest first. Each has their Roles in it.
func (r *Reader) WorkOf(person media.OutsidePerson, roles []media.Role, filter OutsideFilter) (OutsideList, error) {
	inRole := func(title media.OutsideTitle) bool {
		return len(roles) == 0 || slices.ContainsFunc(title.Roles, func(role media.Role) bool { return slices.Contains(roles, role) })
	}

	return r.outsideList(filter, outsideSources{
		need: "A person's work outside the library",
		seerr: func(from Seerr) []titlePages {
			return []titlePages{r.seerrPages(from, fmt.Sprint("credits ", person.TMDB, roles), func(ctx context.Context, _ int) (seerr.TitlePage, error) {
				titles, err := from.Client.Credits(ctx, person.TMDB)
				titles = lists.Where(titles, inRole)
				slices.SortStableFunc(titles, func(a, b media.OutsideTitle) int { return cmp.Compare(b.Year, a.Year) })
				return seerr.TitlePage{Titles: titles}, err
			})}
		},
	})
}

// CollectionOf returns the TMDB id and the name of a film's collection. The id is 0 for a film that is in none.
func (r *Reader) CollectionOf(filmTMDB int) (media.Named, error) {
	if entry := r.entries().find(titleIDsOf(media.KindMovie, media.ProviderIDs{TMDB: filmTMDB})); entry != nil && len(entry.Copies) > 0 {
		film := entry.Copies[0].Movie
		return media.Named{ID: film.CollectionTMDB, Name: film.CollectionName}, nil
	}

	film, err := r.DescribeOutside(media.KindMovie, filmTMDB)
	return film.Collection, err
}

// CollectionsNamed lists the collections that have a name, with or without the word "Collection", or else those whose names hold it.
// "tmdb:" and an id names one too. The names are not held to anyone's limits: show one only with a film of it.
func (r *Reader) CollectionsNamed(name string) ([]media.Named, error) {
	if digits, byID := strings.CutPrefix(name, "tmdb:"); byID {
		if id, err := strconv.Atoi(digits); err == nil && id > 0 {
			return []media.Named{{ID: id}}, nil
		}
	}

	known, err := r.knownCollections(name)
	wanted := strings.TrimSuffix(library.Fold(name), "collection")
	same := lists.Where(known, func(c media.Named) bool { return strings.TrimSuffix(library.Fold(c.Name), "collection") == wanted })
	if len(same) > 0 {
		return same, nil
	}

	near := lists.Where(known, func(c media.Named) bool { return wanted != "" && strings.Contains(library.Fold(c.Name), wanted) })
	if len(near) > 0 {
		return near, nil
	}
	return nil, err
}

func (r *Reader) knownCollections(name string) ([]media.Named, error) {
	seerrs := r.Seerrs()
	radarrs := r.stack.ArrsWith(media.ManagesFilms)
	if len(seerrs)+len(radarrs) == 0 {
		return nil, Needs("A collection's films", media.TakesRequests|media.ManagesFilms)
	}

	var known []media.Named
	add := func(collection media.Named) {
		if !slices.ContainsFunc(known, func(other media.Named) bool { return other.ID == collection.ID }) {
			known = append(known, collection)
		}
	}

	parts, failure := fromEach(radarrs, func(arr *stack.Arr) ([]media.OutsideCollection, error) { return r.radarrCollections(arr, 0) })
	for _, part := range parts {
		for _, collection := range part.Value {
			add(media.Named{ID: collection.TMDB, Name: collection.Name})
		}
	}
	if len(seerrs) > 0 {
		found, err := r.matches(seerrs[0], name)
		failure = JoinFailures(failure, err)
		for _, collection := range found.Collections {
			add(collection)
		}
	}
	return known, failure
}

func (r *Reader) radarrCollections(arr *stack.Arr, tmdbID int) ([]media.OutsideCollection, error) {
	return readArr(r, arr, fmt.Sprint("collection films ", tmdbID), "its collections", func(ctx context.Context) ([]media.OutsideCollection, error) {
		return arr.CollectionFilms(ctx, tmdbID)
	})
}

// CollectionFilms lists a collection's films in the order that they came out. Each names the Collection.
func (r *Reader) CollectionFilms(tmdbID int, filter OutsideFilter) (OutsideList, error) {
	filter.Kind = cmp.Or(filter.Kind, media.KindMovie)

	return r.outsideList(filter, outsideSources{
		need: "A collection's films",
		seerr: func(from Seerr) []titlePages {
			return []titlePages{r.seerrPages(from, fmt.Sprint("collection ", tmdbID), func(ctx context.Context, _ int) (seerr.TitlePage, error) {
				collection, err := from.Client.Collection(ctx, tmdbID)
				return seerr.TitlePage{Titles: inOrderOfRelease(collection)}, err
			})}
		},
		radarr: func(arr *stack.Arr) ([]media.OutsideTitle, error) {
			found, err := r.radarrCollections(arr, tmdbID)
			if err != nil {
				return nil, err
			}
			if len(found) == 0 {
				return nil, fault.New(fault.Unsupported, "%s knows a collection only once it has one of its films.", arr.Name).Fix("Seerr knows them all.")
			}
			return r.completeFilms(arr, inOrderOfRelease(found[0]))
		},
	})
}

// inOrderOfRelease puts the films that have no date last.
func inOrderOfRelease(collection media.OutsideCollection) []media.OutsideTitle {
	films := lists.Map(collection.Titles, func(film media.OutsideTitle) media.OutsideTitle {
		film.Collection = media.Named{ID: collection.TMDB, Name: collection.Name}
		return film
	})

	slices.SortStableFunc(films, func(a, b media.OutsideTitle) int {
		return cmp.Or(cmp.Compare(cmp.Or(a.Year, math.MaxInt), cmp.Or(b.Year, math.MaxInt)), cmp.Compare(a.Released, b.Released))
	})
	return films
}

// FilmCredits returns the directors and the main actors of a film in Radarr.
func (r *Reader) FilmCredits(film Copy) (media.Details, error) {
	return readArr(r, film.Arr, fmt.Sprint("credits ", film.ID), "who made a film", func(ctx context.Context) (media.Details, error) {
		directors, cast, err := film.Arr.Credits(ctx, film.ID)
		return media.Details{Directors: directors, Cast: cast}, err
	})
}
