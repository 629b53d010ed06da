package household

import (
	"fmt"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/stack/library"
	"bosun/internal/tools/titles"
)

// collection lists a collection's films, seen or not, in the order that they came out.
func (d *discovery) collection() ([]pick, error) {
	if d.in.Kind() == media.KindSeries {
		return nil, fault.New(fault.InvalidInput, "Only films are in collections.").Fix("Use the source similar for a series.")
	}
	if len(d.reader.Seerrs())+len(d.call.Stack.ArrsWith(media.ManagesFilms)) == 0 {
		return nil, facts.Needs("A collection's films", media.TakesRequests|media.ManagesFilms)
	}

	collection, err := d.namedCollection()
	if err != nil {
		return nil, err
	}

	list, err := d.reader.CollectionFilms(collection.ID, d.outsideFilter(maxRows, d.isInScope))
	if err != nil {
		return nil, err
	}
	return d.admit(d.outsidePicks(list, fmt.Sprintf("Part of %s.", collection.Name)), d.isInScope), nil
}

// namedCollection goes by a film in the library, a collection's own name, any other film, and then part of a collection's name.
func (d *discovery) namedCollection() (media.Named, error) {
	name := d.in.Name
	name.Type = string(media.KindMovie)

	var named []media.Named
	var namesErr error
	if exact, _ := name.Among(d.nameable()); len(exact) == 0 && !name.HasID() {
		named, namesErr = d.reader.CollectionsNamed(name.Title)
	}
	if len(named) == 1 && collectionKey(named[0].Name) == collectionKey(name.Title) {
		return named[0], nil
	}

	film, err := d.namedTitle(name)
	switch {
	case err == nil:
		return d.collectionOf(film)
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1 && !d.isBound():
		return media.Named{}, fault.New(fault.InvalidInput, "%s could mean %d collections.", name, len(named)).
			Fix("Name one of its films, or use one of: %s.", strings.Join(media.Abridged(media.Names(named), titles.MaxCandidates), "; "))
	case namesErr != nil:
		return media.Named{}, namesErr
	}
	return media.Named{}, err
}

func collectionKey(name string) string {
	return strings.TrimSuffix(library.Fold(name), "collection")
}

func (d *discovery) collectionOf(film pick) (media.Named, error) {
	if film.entry.TMDB == 0 {
		return media.Named{}, fault.New(fault.InvalidInput, "%s has no TMDB id, so its collection is not known.", film.entry.Label()).
			Fix("Give the collection's name as title.")
	}

	collection, err := d.reader.CollectionOf(film.entry.TMDB)
	if err == nil && collection.ID == 0 {
		err = fault.New(fault.InvalidInput, "%s is in no collection.", film.entry.Label()).Fix("Use the source similar for films like it.")
	}
	return collection, err
}
