package pvr

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// The series types. Each numbers its releases in its own way.
const (
	standard = "standard"
	anime    = "anime"
	daily    = "daily"
)

// OfferNumbered is Offer for an "anime", whose releases count episodes from the first,
// or a "daily" show, whose releases are dated. A lookup calls the anime standard.
func (a *App) OfferNumbered(tvdbID int, name string, year int, numbering string) {
	a.Offer(tvdbID, name, year)

	a.Locked(func() {
		m := a.catalogue[tvdbID]
		m.numbering = numbering
		m.genres = []string{"Talk Show"}
		if numbering == anime {
			m.genres = []string{"Anime", "Animation"}
			m.language = "Japanese"
		}
	})
}

// Describe changes the genres and the original language of a title that can be looked up.
func (a *App) Describe(externalID int, language string, genres ...string) {
	a.Locked(func() {
		a.catalogue[externalID].language = language
		a.catalogue[externalID].genres = genres
	})
}

func absoluteNumber(i *item) int {
	return slices.Index(i.title.items, i) + 1 - len(i.title.season(0))
}

func airDate(i *item) string { return i.airs.Add(networkOffset).Format(time.DateOnly) }

// numberingOf is how a release of the items is numbered. A pack goes by its season.
func numberingOf(items []*item) string {
	if len(items) != 1 || items[0].title.numbering == "" {
		return standard
	}
	return items[0].title.numbering
}

// renumber gives a release's name the numbering of its series.
func renumber(name string, items []*item) string {
	switch numberingOf(items) {
	case anime:
		return strings.Replace(name, episodeCode(items), fmt.Sprintf("-.%02d", absoluteNumber(items[0])), 1)
	case daily:
		return strings.Replace(name, episodeCode(items), strings.ReplaceAll(airDate(items[0]), "-", "."), 1)
	}
	return name
}

// numberingRejection is why a standard series cannot take a release of the items, or "".
func numberingRejection(items []*item) string {
	if items[0].title.seriesType != standard {
		return ""
	}

	switch numberingOf(items) {
	case anime:
		return "Wrong season"
	case daily:
		return "Unable to identify correct episode(s) using release name and scene mappings"
	}
	return ""
}

// showNumbering corrects what the app reads in the name of a release that has no season in it.
func (out *episodeRelease) showNumbering(items []*item) {
	switch numberingOf(items) {
	case anime:
		out.IsAbsoluteNumbering = true
		out.AbsoluteEpisodeNumbers = []int{absoluteNumber(items[0])}
	case daily:
		out.IsDaily = true
		out.AirDate = airDate(items[0])
	default:
		return
	}

	out.SeasonNumber = 0
	out.EpisodeNumbers = []int{}
}
