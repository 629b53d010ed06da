package seerr

import (
	"strconv"
	"strings"
)

// Other is a person or a collection, which a search finds among the titles.
type Other struct {
	ID           int
	Name         string
	IsCollection bool
}

// Know adds people and collections to TMDB.
func (a *App) Know(others ...Other) {
	a.locked(func() { a.others = append(a.others, others...) })
}

func (a *App) findOthers(query string) (rows []object) {
	if a.settings.MetadataDown {
		return nil
	}

	for _, other := range a.others {
		byName := strings.Contains(strings.ToLower(other.Name), strings.ToLower(query))
		byID := query == "tmdb:"+strconv.Itoa(other.ID)

		switch {
		case other.IsCollection && byName:
			rows = append(rows, object{"id": other.ID, "mediaType": "collection", "title": other.Name, "overview": ""})
		case !other.IsCollection && (byName || byID):
			rows = append(rows, object{"id": other.ID, "mediaType": "person", "name": other.Name})
		}
	}
	return rows
}
