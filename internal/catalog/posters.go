package catalog

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

// MaxPosters is how many one read may ask for.
const MaxPosters = 12

// Poster is a title's picture, under the name by which it was asked for.
type Poster struct {
	Name string
	media.Image
}

// Posters reads the posters of titles that are named as movie-tmdb-961 or series-tvdb-81189, for a caller who is offered cards.
// A title that the caller may not watch is left out, like one that has no poster or does not exist.
// They are read together because finding out what a viewer may watch costs more than the pictures do.
func (c *Catalog) Posters(ctx context.Context, caller gate.Caller, names []string) ([]Poster, error) {
	if !slices.ContainsFunc(c.Offer(caller), func(offered Offered) bool { return offered.Cards }) {
		return nil, ErrNotOffered
	}
	titles, err := parsePosterNames(names)
	if err != nil {
		return nil, err
	}

	call := c.newCall(ctx, c.Stack(), caller)
	defer func() { call.Facts.Release() }()
	if err := call.bindViewer(ctx); err != nil {
		return nil, err
	}

	selection := call.Facts.TitlesFor()
	posters := make([]Poster, len(titles))

	var reads []func()
	for i, title := range titles {
		if entry := selection.Find(title.kind, title.ids); entry != nil {
			reads = append(reads, func() {
				image, _ := selection.Poster(entry) // The reader keeps the failure.
				posters[i] = Poster{Name: names[i], Image: image}
			})
		}
	}
	call.Facts.Parallel(reads...)

	posters = slices.DeleteFunc(posters, func(poster Poster) bool { return poster.Data == nil })
	if len(posters) == 0 {
		return nil, outage(call.Facts.Unchecked())
	}
	return posters, nil
}

// outage is nil unless an app failed, which does not make a poster absent.
func outage(unchecked []facts.Unchecked) error {
	var failure error
	for _, row := range unchecked {
		if row.Failure.Code != fault.Unconfigured {
			failure = facts.JoinFailures(failure, row.Failure)
		}
	}
	return failure
}

type posterTitle struct {
	kind media.Kind
	ids  media.ProviderIDs
}

func parsePosterNames(names []string) ([]posterTitle, error) {
	if len(names) > MaxPosters {
		return nil, invalid("At most %d posters can be read at once.", MaxPosters).Fix("Split them over several reads.")
	}

	var titles []posterTitle
	for _, name := range names {
		title, ok := parsePosterName(name)
		if !ok {
			return nil, invalid("That is not the name of a poster.").Fix("Write each as movie-tmdb-ID, series-tmdb-ID or series-tvdb-ID.")
		}
		titles = append(titles, title)
	}
	return titles, nil
}

func parsePosterName(name string) (posterTitle, bool) {
	end := strings.LastIndex(name, "-") + 1
	number, err := strconv.ParseUint(name[end:], 10, 31)
	if err != nil {
		return posterTitle{}, false
	}
	id := int(number)

	switch name[:end] {
	case "movie-tmdb-":
		return posterTitle{kind: media.KindMovie, ids: media.ProviderIDs{TMDB: id}}, true
	case "series-tmdb-":
		return posterTitle{kind: media.KindSeries, ids: media.ProviderIDs{TMDB: id}}, true
	case "series-tvdb-":
		return posterTitle{kind: media.KindSeries, ids: media.ProviderIDs{TVDB: id}}, true
	}
	return posterTitle{}, false
}
