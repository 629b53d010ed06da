package facts

import (
	"cmp"
	"slices"

	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// keptPlays returns a person's plays in the kept histories. It reads nobody else's record on a server.
func (r *Reader) keptPlays(person *Person) (plays []serverPlay, complete bool) {
	if len(person.Accounts) == 0 {
		return nil, true
	}

	complete = true
	for _, part := range stack.Gather(stack.Having[media.HistoryKeeper](r.stack), r.watchHistory) {
		complete = complete && part.Err == nil

		for _, history := range part.Value {
			server, connected := r.serverOf(history)
			for i, play := range history.Plays {
				if connected && person.Is(media.Viewer{Server: server.Name, UserID: play.UserID}) {
					plays = append(plays, serverPlay{server: server.Name, PastPlay: &history.Plays[i]})
				}
			}
		}
	}
	return plays, complete
}

// placePlays sums up by title the plays that the servers have lost, and those of the kept plays that they cannot know of.
func (p *personView) placePlays(set *entrySet, lost, kept []serverPlay) map[*Entry]media.Viewer {
	if len(lost)+len(kept) == 0 {
		return nil
	}

	byName := map[string][]*Entry{}
	for _, entry := range set.all {
		names := []string{media.NameKey(entry.Name)}
		for _, place := range entry.listed {
			names = lists.AppendNew(names, media.NameKey(place.Item.Name))
		}
		for _, name := range names {
			byName[name] = append(byName[name], entry)
		}
	}

	plays := map[*Entry][]matchedPlay{}
	for i, play := range slices.Concat(lost, kept) {
		for _, entry := range set.titlesOf(play, byName) {
			if i < len(lost) || !p.serverKnows(entry, play) {
				plays[entry] = append(plays[entry], matchedPlay{serverPlay: play})
			}
		}
	}

	past := map[*Entry]media.Viewer{}
	for entry, own := range plays {
		var sum media.Viewer
		for _, viewer := range viewersOf(own) {
			sum.Finished = max(sum.Finished, viewer.Finished)
			sum.LastPlayed = max(sum.LastPlayed, viewer.LastPlayed)
		}
		past[entry] = sum
	}
	return past
}

// titlesOf returns the title of a play, or those that it may be when only its name is known.
func (s *entrySet) titlesOf(play serverPlay, byName map[string][]*Entry) []*Entry {
	if entry := s.find(titleIDsOf(play.Kind, play.ProviderIDs)); entry != nil {
		return []*Entry{entry}
	}

	// An id can be another title's once the server's database has been rebuilt.
	namesakes := byName[media.NameKey(play.Name)]
	entry := s.byItem[itemKey{server: play.server, id: play.TitleID}]
	if entry != nil && (play.Name == "" || slices.Contains(namesakes, entry)) {
		return []*Entry{entry}
	}

	return lists.Where(namesakes, func(entry *Entry) bool {
		return play.Name != "" && entry.Kind == play.Kind && watchedTitle{year: entry.Year}.mayBe(play.PastPlay)
	})
}

// serverKnows reports whether a play was of an item that the person is still shown.
// Then the server's own record is the later word: they may have marked it unwatched since.
func (p *personView) serverKnows(entry *Entry, play serverPlay) bool {
	return slices.ContainsFunc(entry.listed, func(place Playable) bool {
		_, isShown := p.shown[place.key()]
		isSame := place.Server.Name == play.server && cmp.Or(play.TitleID, place.Item.ID) == place.Item.ID
		return isShown && isSame && play.At >= place.Item.Added
	})
}

func indexPlays(plays []serverPlay) playIndex {
	index := playIndex{}
	for _, play := range plays {
		index.add(play.server, nil, []media.PastPlay{*play.PastPlay})
	}
	return index
}

// playsOf leaves out the plays of a namesake: those with another id, or from before the title came out.
func (p *personView) playsOf(title *Entry) []matchedPlay {
	plays := p.history().of(watchedTitle{kind: title.Kind, ids: title.ProviderIDs, name: title.Name, year: title.Year}, nil)

	return lists.Where(plays, func(play matchedPlay) bool {
		wasOut := title.Year != 0 && title.Year <= play.At.UTC().Year()
		return !play.uncertain || play.TMDB == 0 && wasOut
	})
}

// PastViewings returns what the histories say of a title from outside the selection, one for each of its People.
// It is nil if none of them is known to have played it. A series is never known to be finished.
func (s *Selection) PastViewings(title *Entry) []media.Viewing {
	viewings := lists.Map(s.viewers, func(viewer *personView) media.Viewing {
		plays := viewer.playsOf(title)
		viewing := media.Viewing{Begun: len(plays) > 0, Unknown: len(plays) == 0}
		for _, play := range plays {
			viewing.Finished = viewing.Finished || play.Finished && title.Kind == media.KindMovie
			viewing.LastPlayed = max(viewing.LastPlayed, play.At)
		}
		return viewing
	})

	if !slices.ContainsFunc(viewings, func(viewing media.Viewing) bool { return viewing.Begun }) {
		return nil
	}
	return viewings
}
