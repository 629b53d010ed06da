package facts

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Place is a title on a server that offers it.
type Place struct {
	Server Server
	Item   *media.Item
}

// PlacesOf returns one for each server that lists a title under its provider ids in a library that is switched on, among those that can be read.
func (r *Reader) PlacesOf(title *media.Title, freshness Freshness) []Place {
	var places []Place
	for _, server := range r.Servers() {
		index, err := r.Index(server, freshness)
		if err != nil {
			continue
		}

		if item, offered := lists.Find(index.Find(title.Kind, title.ProviderIDs()), index.Offers); offered {
			places = append(places, Place{Server: server, Item: item})
		}
	}
	return places
}

// Particulars is what is read of one title at a time. What could not be read is listed as unchecked.
type Particulars struct {
	Overview        string
	Directors, Cast []string
	// AgeRatings are the servers'. They are only for showing.
	AgeRatings []media.AgeRating
	Links      []string
	Deletions  []DueDeletion
}

// DueDeletion is a deletion and the instance that has set it.
type DueDeletion struct {
	media.DueDeletion
	Instance string
}

// ParticularsOf asks the servers of some places about a title. Where they do not say who made it, Radarr or Seerr is asked.
func (r *Reader) ParticularsOf(title *Title, places []Place) Particulars {
	p := Particulars{Overview: title.Overview}
	r.Parallel(
		func() { r.addDetails(&p, title, places) },
		func() { p.Links = r.linksOf(places) },
		func() { p.Deletions = r.dueDeletions(title, places) },
	)
	return p
}

func (r *Reader) addDetails(p *Particulars, title *Title, places []Place) {
	add := func(details media.Details) {
		p.Overview = cmp.Or(p.Overview, details.Overview)
		if len(p.Directors) == 0 {
			p.Directors = details.Directors
		}
		if len(p.Cast) == 0 {
			p.Cast = details.Cast
		}
		if details.AgeRating.Label != "" {
			p.AgeRatings = append(p.AgeRatings, details.AgeRating)
		}
	}

	// Each of these reads notes its own failure.
	parts, _ := fromEach(places, func(place Place) (media.Details, error) { return r.details(place.Server, place.Item.ID) })
	for _, part := range parts {
		add(part.Value)
	}

	switch {
	case len(p.Directors)+len(p.Cast) > 0:
	case title.Kind == media.KindMovie && len(title.Copies) > 0:
		credits, _ := r.FilmCredits(title.Copies[0])
		add(credits)
	case len(parts) == 0 && title.TMDB != 0 && len(r.Seerrs()) > 0:
		outside, _ := r.DescribeOutside(title.Kind, title.TMDB)
		add(media.Details{Overview: outside.Overview, Directors: outside.Directors, Cast: outside.Cast})
	}
}

func (r *Reader) linksOf(places []Place) []string {
	links := lists.Map(places, func(place Place) string { return r.Link(place.Server, place.Item) })
	return lists.AppendNew(nil, lists.Where(links, func(link string) bool { return link != "" })...)
}

// dueDeletions puts the soonest first.
func (r *Reader) dueDeletions(title *Title, places []Place) []DueDeletion {
	schedulers := stack.Having[media.DeletionScheduler](r.stack)
	if len(schedulers) == 0 || !title.OnDisk() && len(places) == 0 {
		return nil
	}

	ids := title.ProviderIDs()
	for _, place := range places {
		ids.TMDB = cmp.Or(ids.TMDB, place.Item.TMDB)
	}

	// A title that a server has not matched is found by its folder.
	var listed []*media.Item
	for _, server := range r.Servers() {
		if index, err := r.Index(server, Cached); err == nil {
			items, _ := itemsOf(index, title.Title)
			listed = append(listed, items...)
		}
	}

	parts, _ := fromEach(schedulers, func(from stack.Member[media.DeletionScheduler]) ([]media.DueDeletion, error) {
		k := key{fact: fmt.Sprint("due deletions ", title.Key()), instance: from.Name}
		return readOnce(r, k, "what it is going to delete", func(ctx context.Context) ([]media.DueDeletion, error) {
			return from.Client.DueDeletions(ctx, title.Kind, ids, listed)
		})
	})

	var all []DueDeletion
	for _, part := range parts {
		for _, deletion := range part.Value {
			all = append(all, DueDeletion{DueDeletion: deletion, Instance: part.From.Name})
		}
	}
	slices.SortStableFunc(all, func(a, b DueDeletion) int { return cmp.Compare(a.Due, b.Due) })
	return all
}

// Entry describes a title by its own records alone, which spares the reading of the servers' descriptions.
// Its age ratings name no country, so they are only for showing.
func (t *Title) Entry() *Entry {
	entry := &Entry{
		Kind:        t.Kind,
		Name:        t.Name,
		Year:        t.Year,
		ProviderIDs: t.ProviderIDs(),
		Description: descriptionOf(t.Title, nil),
		Added:       t.Added,
		Ages:        AgeRatings{Incomplete: true},
		Copies:      t.Copies,
	}

	records := append(lists.Map(t.Copies, func(held Copy) *media.Title { return held.Title }), t.Title)
	for _, record := range records {
		if record.Certification != "" {
			entry.Ages.Ratings = lists.AppendNew(entry.Ages.Ratings, media.AgeRating{Label: record.Certification})
		}
	}
	return entry
}
