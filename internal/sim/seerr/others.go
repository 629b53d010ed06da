package seerr

import (
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/sim/pvr"
	"bosun/internal/sim/rest"
)

// Other is a person or a collection, which a search finds among the titles.
type Other struct {
	ID           int
	Name         string
	IsCollection bool
	// Popularity defaults to 12.5.
	Popularity float64
	// Credits are a person's work or, with titles alone, a collection's films.
	Credits []Credit
}

// Credit is a person's part in a title. One without a Job is an actor's.
type Credit struct {
	Title                      Title
	Character, Department, Job string
}

// Know adds people and collections to TMDB. Of one that it was given before, it takes the credits.
func (a *App) Know(others ...Other) {
	a.locked(func() {
		for _, other := range others {
			at := slices.IndexFunc(a.others, func(known Other) bool { return known.ID == other.ID })
			if at < 0 {
				a.others = append(a.others, other)
			} else {
				a.others[at].Credits = other.Credits
			}
		}
	})
}

// personID makes up the TMDB id of someone whom a title names.
func personID(name string) int {
	return 5_000_000 + int(crc32.ChecksumIEEE([]byte(name))%1_000_000)
}

// everyOther adds the people and the collections that the films name to those that a test gave.
func (a *App) everyOther() []Other {
	var named []Other
	add := func(other Other, credit Credit) {
		at := slices.IndexFunc(named, func(known Other) bool { return known.ID == other.ID })
		if at < 0 {
			at = len(named)
			named = append(named, other)
		}
		named[at].Credits = append(named[at].Credits, credit)
	}

	for _, film := range a.movies.Notable() {
		title := Movie(film.TMDB)
		for _, name := range film.About.Directors {
			add(Other{ID: personID(name), Name: name}, Credit{Title: title, Department: "Directing", Job: "Director"})
		}
		for _, name := range film.About.Cast {
			add(Other{ID: personID(name), Name: name}, Credit{Title: title})
		}
		if film.CollectionTMDB != 0 {
			add(Other{ID: film.CollectionTMDB, Name: film.CollectionName, IsCollection: true}, Credit{Title: title})
		}
	}
	return slices.Concat(a.others, named)
}

func (a *App) other(id int, isCollection bool) *Other {
	for _, other := range a.everyOther() {
		if other.ID == id && other.IsCollection == isCollection && !a.settings.MetadataDown {
			return &other
		}
	}
	return nil
}

func (a *App) findOthers(query string) (rows []object) {
	if a.settings.MetadataDown {
		return nil
	}

	for _, other := range a.everyOther() {
		byName := strings.Contains(" "+strings.ToLower(other.Name), " "+strings.ToLower(query))
		byID := query == "tmdb:"+strconv.Itoa(other.ID)

		switch {
		case other.IsCollection && byName:
			rows = append(rows, object{"id": other.ID, "mediaType": "collection", "title": other.Name, "overview": "", "adult": false})
		case !other.IsCollection && (byName || byID):
			rows = append(rows, a.renderPerson(other))
		}
	}
	return rows
}

func (a *App) renderPerson(person Other) object {
	var titles []Title
	for _, credit := range person.Credits {
		if len(titles) < 3 && !slices.Contains(titles, credit.Title) {
			titles = append(titles, credit.Title)
		}
	}

	knownFor := a.renderTitles(titles)
	for _, row := range knownFor {
		delete(row, "mediaInfo")
	}
	return object{
		"id": person.ID, "mediaType": "person", "name": person.Name, "adult": false, "profilePath": nil,
		"popularity": rest.If(person.Popularity == 0, 12.5, person.Popularity), "knownFor": knownFor,
	}
}

func renderCredits(t pvr.DeskTitle) object {
	return object{
		"cast": rest.Render(t.About.Cast, nil, func(name string) object {
			return object{"id": personID(name), "name": name, "character": "", "order": slices.Index(t.About.Cast, name)}
		}),
		"crew": rest.Render(t.About.Directors, nil, func(name string) object {
			return object{"id": personID(name), "name": name, "department": "Directing", "job": "Director"}
		}),
	}
}

// getCredits repeats a title for each part and each job.
func (a *App) getCredits(c *call) reply {
	person := a.other(c.number("personId"), false)
	if person == nil {
		return refuse(500, "Unable to retrieve combined credits.")
	}

	cast := []object{}
	crew := []object{}
	for _, credit := range person.Credits {
		found, _ := a.lookUp(credit.Title)
		row := a.renderListed(credit.Title.TV, found)
		row["adult"] = false

		if credit.Job == "" {
			row["character"] = credit.Character
			cast = append(cast, row)
			continue
		}
		row["department"] = credit.Department
		row["job"] = credit.Job
		crew = append(crew, row)
	}
	return ok(object{"id": person.ID, "cast": cast, "crew": crew})
}

// getCollection sorts the films by date, which puts one without a date first.
func (a *App) getCollection(c *call) reply {
	collection := a.other(c.number("collectionId"), true)
	if collection == nil {
		return refuse(500, "Unable to retrieve collection.")
	}

	var titles []Title
	for _, credit := range collection.Credits {
		titles = append(titles, credit.Title)
	}
	parts := a.renderTitles(titles)
	slices.SortStableFunc(parts, func(x, y object) int { return strings.Compare(x["releaseDate"].(string), y["releaseDate"].(string)) })
	return ok(object{"id": collection.ID, "name": collection.Name, "overview": "", "posterPath": nil, "backdropPath": nil, "parts": parts})
}
