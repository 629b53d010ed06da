package mediatools

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/tools/titles"
)

// joinsServers reports whether the call needs what the servers say of every title, which a plain search is spared.
func (f *finder) joinsServers() bool {
	return f.viewer != nil || f.in.Any()
}

// joined returns every app's titles as the viewer, or nobody, has them.
func (f *finder) joined() *facts.Selection {
	if f.selection == nil {
		f.selection = f.reader.TitlesFor(f.viewer)
	}
	return f.selection
}

// filterByDescription drops what the viewer may not watch, and what is known to fail a filter.
// The matcher that it returns is nil if there is neither.
func (f *finder) filterByDescription(s *selection) (*titles.Matcher, error) {
	if !f.joinsServers() {
		return nil, nil
	}
	matcher, err := f.in.Matcher(f.reader, f.joined())
	if err != nil {
		return nil, err
	}

	if f.viewer != nil {
		s.note("Only what %s may watch is listed, and watched is theirs alone.", f.viewer.Name)
	}
	_, limited := f.joined().MaxAge()

	s.Note.entries = map[facts.TitleKey]*facts.Entry{}
	unsure := 0
	s.keep(func(title *facts.Title) bool {
		entry := f.joined().Find(title.Kind, title.ProviderIDs())
		named := f.in.Given() && f.in.IsTitle(title)

		switch {
		case entry == nil && limited && f.reader.AgeRatingsOf(title.Kind, title.ProviderIDs()).Incomplete:
			unsure++
		case entry == nil && named && f.viewer != nil:
			s.note("%s is left out: %s may not watch it.", title.Label(), f.viewer.Name)
		case entry == nil:
		case matcher.Fails(entry) == "":
			s.Note.entries[title.Key()] = entry
			return true
		case named:
			s.note("%s is left out by %s.", title.Label(), matcher.Fails(entry))
		}
		return false
	})

	if unsure > 0 {
		s.note("Left out, because an app that may rate them higher could not be read: %s.", media.Count(unsure, "title"))
	}
	return matcher, nil
}

// filterByWhatIsKnown comes last, so that it counts only titles that would have been shown.
func (f *finder) filterByWhatIsKnown(s *selection, matcher *titles.Matcher) {
	if matcher == nil {
		return
	}

	s.keep(func(title *facts.Title) bool { return matcher.Passes(s.Note.entries[title.Key()]) })
	s.Note.notes = append(s.Note.notes, matcher.Notes()...)

	if f.in.Person == "" || f.in.Given() {
		return
	}
	unmanaged := lists.Where(f.joined().Titles, func(entry *facts.Entry) bool {
		return len(entry.Copies) == 0 && (f.in.Kind() == "" || f.in.Kind() == entry.Kind) && matcher.Passes(entry)
	})
	if len(unmanaged) > 0 {
		names := media.Abridged(lists.Map(unmanaged, (*facts.Entry).Label), titles.MaxCandidates)
		s.note("A media server also has these, which are not listed because no Sonarr or Radarr is known to: %s.", strings.Join(names, ", "))
	}
}

// viewerMaySee holds a title from a metadata service against the viewer's limits.
func (f *finder) viewerMaySee(title *facts.Title) bool {
	if f.viewer == nil {
		return true
	}

	// A country that cannot be read makes the ratings incomplete, and Allows knows that.
	country, _ := f.reader.RatingCountry(f.scope.managing(title.Kind)[0])
	return f.joined().Allows(title.Kind, title.ProviderIDs(), media.AgeRating{Label: title.Certification, Country: country})
}

// viewersPlaces keeps the places where the viewer can play a title.
func viewersPlaces(entry *facts.Entry, places []facts.Place) []facts.Place {
	var own []facts.Place
	for _, place := range places {
		at := slices.IndexFunc(entry.Playable, func(playable facts.Playable) bool { return playable.Server.Name == place.Server.Name })
		if at >= 0 {
			own = append(own, facts.Place{Server: place.Server, Item: entry.Playable[at].Item})
		}
	}
	return own
}

// viewersState does not call unwatched what no server lists: it may be there under a wrong match, and have been watched as that.
func viewersState(entry *facts.Entry) media.WatchState {
	state := entry.State()
	if state == media.Unwatched && len(entry.Playable) == 0 {
		return media.WatchUnknown
	}
	return state
}

func (f *finder) viewersLastWatched(entry *facts.Entry) string {
	if len(entry.Viewings) == 0 {
		return ""
	}

	viewing := entry.Viewings[0]
	text := f.day(viewing.LastPlayed)
	if viewing.Seen > 0 {
		text += fmt.Sprintf(" (%d of %s)", viewing.Seen, media.Count(viewing.Episodes, "episode"))
	}
	return strings.TrimSpace(text)
}
