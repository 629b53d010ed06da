package household

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/judge/recommend"
	"bosun/internal/lists"
	"bosun/internal/media"
)

const (
	// This many of the viewers' titles are asked about: who directed them, and what is like them outside the library.
	directorSamples = 6
	outsideSamples  = 3
	// maxReasons keeps the line short for a large group.
	maxReasons = 3
)

func (d *discovery) forYou() []pick {
	now := media.At(d.reader.Now())
	histories := d.histories(now)
	d.noteMissingTastes(histories)

	var candidates []pick
	if d.scope != scopeLibrary || !d.canListLibrary() {
		candidates = d.suggestedFor(histories)
	}
	if d.scope != scopeOutside {
		candidates = append(candidates, d.heldPicks()...)
	}
	held, others := splitByHeld(d.admit(candidates, d.isRecommendable))

	samples := d.samples(histories, directorSamples, func(entry *facts.Entry) bool { return entry.Kind == media.KindMovie })
	r := d.newRanking(d.filmsBy(d.directorsOf(samples)))

	rank := func(picks []pick) []pick {
		if len(picks) == 0 {
			return nil
		}
		d.cutShort = d.cutShort || len(picks) > maxRows

		places := lists.Map(picks, r.add)
		ranked := recommend.Rank(recommend.Choice{Titles: r.titles, Candidates: places, Histories: histories, Now: now, Limit: maxRows})
		return lists.Map(ranked, func(chosen recommend.Pick) pick {
			p := r.picks[chosen.Title]
			p.why = cmp.Or(d.describeReasons(r, chosen.Reasons), p.why, describeRating(p.entry))
			return p
		})
	}
	return mix(rank(held), rank(others))
}

// histories returns each viewer's plays of the selection's titles, those that tell most first.
func (d *discovery) histories(now media.Time) [][]recommend.Play {
	histories := make([][]recommend.Play, len(d.selection.People))
	for place, entry := range d.selection.Titles {
		for viewer, viewing := range entry.Viewings {
			if recommend.Weight(viewing, now) > 0 {
				histories[viewer] = append(histories[viewer], recommend.Play{Title: place, Viewing: viewing})
			}
		}
	}

	for _, plays := range histories {
		slices.SortStableFunc(plays, func(a, b recommend.Play) int {
			return cmp.Compare(recommend.Weight(b.Viewing, now), recommend.Weight(a.Viewing, now))
		})
	}
	return histories
}

func (d *discovery) noteMissingTastes(histories [][]recommend.Play) {
	var without []string
	for viewer, plays := range histories {
		if len(plays) == 0 {
			without = append(without, d.selection.People[viewer].Name)
		}
	}

	among := ""
	if age, limited := d.selection.MaxAge(); len(histories) > 1 || limited && age < media.AdultAge {
		among = " among the titles that may be shown"
	}

	switch {
	case len(d.reader.Servers()) == 0:
		d.note("These go by the public's rating. What anyone has watched can only come from a media server, which is not set up.")
	case len(histories) == 0:
		d.note("No viewer was named, so these go by the public's rating and may have been seen. Give viewer for someone's own taste.")
	case len(without) == len(histories):
		d.note("No finished play by %s is known%s, so these go by the public's rating.", media.Quoted(without), among)
	case len(without) > 0:
		d.note("No finished play by %s is known%s, so these go by the others' tastes.", media.Quoted(without), among)
	}
}

// samples takes the titles that tell most from each viewer by turns.
func (d *discovery) samples(histories [][]recommend.Play, most int, usable func(*facts.Entry) bool) []*facts.Entry {
	own := lists.Map(histories, func(plays []recommend.Play) []*facts.Entry {
		return lists.Where(lists.Map(plays, func(play recommend.Play) *facts.Entry { return d.selection.Titles[play.Title] }), usable)
	})

	var samples []*facts.Entry
	for turn := range most {
		for _, entries := range own {
			if turn < len(entries) && len(samples) < most {
				samples = lists.AppendNew(samples, entries[turn])
			}
		}
	}
	return samples
}

// suggestedFor returns what is like the viewers' titles, or else what Radarr recommends, or else what is popular.
func (d *discovery) suggestedFor(histories [][]recommend.Play) []pick {
	filter := d.outsideFilter(d.in.PageSize, d.isRecommendable)

	var picks []pick
	if len(d.reader.Seerrs()) > 0 {
		usable := func(entry *facts.Entry) bool { return entry.TMDB != 0 && (d.kind == "" || entry.Kind == d.kind) }
		for _, sample := range d.samples(histories, max(outsideSamples, len(histories)), usable) {
			list, err := d.reader.SimilarOutside(sample.Kind, sample.TMDB, filter)
			if err != nil {
				break // It is listed as unchecked.
			}
			picks = append(picks, d.outsidePicks(list, "TMDB relates it to "+sample.Label()+".")...)
		}
	}

	// Radarr's recommendations rest on everyone's films.
	filter.Limit = d.outsideLimit()
	if len(picks) == 0 && !d.isBound() && d.kind != media.KindSeries {
		list, _ := d.reader.Recommended(filter) // Without it there is still the list below.
		picks = d.outsidePicks(list, list.Source+" recommends it for the library as a whole.")
	}
	if len(picks) < d.in.PageSize {
		list, err := d.reader.Popular(filter)
		if len(picks) == 0 {
			d.goOnWithout(err)
		}
		picks = append(picks, d.outsidePicks(list, "Popular on TMDB.")...)
	}
	return picks
}

// describeReasons gives one sentence to the viewers who have the same reason.
func (d *discovery) describeReasons(r *ranking, reasons []recommend.Reason) string {
	var distinct []recommend.Reason
	viewers := map[recommend.Reason][]string{}
	for _, reason := range reasons {
		name := d.nameOf(reason.Viewer)
		reason.Viewer = 0
		distinct = lists.AppendNew(distinct, reason)
		viewers[reason] = append(viewers[reason], name)
	}

	sentences := lists.Map(distinct[:min(len(distinct), maxReasons)], func(reason recommend.Reason) string {
		like := describeTrait(reason.Trait) + ", like " + r.entries[reason.Like].Label()
		if reason.Others == 0 {
			return fmt.Sprintf("%s, which %s watched.", like, media.WordList(viewers[reason], "and"))
		}
		return fmt.Sprintf("%s and %d more that %s watched.", like, reason.Others, media.WordList(viewers[reason], "and"))
	})
	return strings.Join(sentences, " ")
}

func describeRating(entry *facts.Entry) string {
	if entry.Rating == 0 {
		return "It fits what was asked, and has no public rating."
	}
	return fmt.Sprintf("The public rates it %.1f out of 10.", entry.Rating)
}
