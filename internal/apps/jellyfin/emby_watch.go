package jellyfin

import (
	"context"
	"slices"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/media"
)

// playsProbed is how many of a user's finished videos are searched for a date.
const playsProbed = 50

// watchLog lists every video for every user. That is slower than Jellyfin's way, but it
// trusts no filter and no order: a title is covered only if each of its records was shown.
func (e emby) watchLog(ctx context.Context, selections []selection, under func(titleID string) string) (media.WatchLog, error) {
	var scopes []*scope
	for _, selected := range selections {
		videos, err := e.readScope(ctx, selected)
		if err != nil {
			return media.WatchLog{}, err
		}
		scopes = append(scopes, videos)
	}

	var tally mediaserver.Tally
	users, err := e.client.users(ctx)
	tally.Missed("The list of users", err)

	all, unread := perUser(users, partWatching, func(u user, p *progress) error { return e.readProgress(ctx, u, scopes, p) })

	dated := slices.ContainsFunc(all, progress.hasDate)
	if !dated && len(unread) == 0 {
		dated, err = e.tellsDates(ctx, users)
		tally.Missed("The dates of plays", err)
	}

	var coverage media.Coverage
	for i, u := range users {
		all[i].addTo(&tally, u, under)
		coverage = append(coverage, embyCoverage(u, &all[i], dated))
	}

	log := tally.Log(coverage)
	log.Unread = append(log.Unread, unread...)
	return log, nil
}

func (e emby) readScope(ctx context.Context, selected selection) (*scope, error) {
	s := &scope{selector: selected.selector, id: selected.id, titleOf: map[string]string{}}

	// Each version is an item, with a record of its own. One that names no item is never seen, and so stays unknown.
	versions := map[string]string{}
	err := e.client.each(ctx, s.query("fields", "MediaSources"), func(b *baseItem) {
		s.titleOf[b.ID] = b.titleID()
		if len(b.MediaSources) < 2 {
			return
		}

		for _, source := range b.MediaSources {
			if isDecimal(source.ItemID) {
				versions[source.ItemID] = b.titleID()
			} else {
				versions["a version of "+b.ID] = b.titleID()
			}
		}
	})

	for id, titleID := range versions {
		if s.titleOf[id] == "" {
			s.titleOf[id] = titleID
		}
	}
	return s, err
}

func (e emby) readProgress(ctx context.Context, u user, scopes []*scope, p *progress) error {
	*p = *newProgress()

	for _, s := range scopes {
		reader := progressReader{client: e.client, user: u, scope: s, progress: p, seen: map[string]bool{}}

		_, err := e.client.eachShown(ctx, s.query("userId", u.ID, "fields", "DateCreated"), func(b *baseItem) {
			if b.UserData.PlayCount == nil {
				return
			}
			reader.note(b, nil)

			// It was begun, and nothing says when.
			if _, noted := p.records[b.ID]; !noted && b.plays() > 0 {
				p.hidden[reader.titleOf(b)] = true
			}
		})
		if err != nil {
			return err
		}
		reader.noteUnseen()
	}
	return nil
}

func (p progress) hasDate() bool {
	for _, rec := range p.records {
		if rec.lastPlayed != 0 {
			return true
		}
	}
	return false
}

// tellsDates reports whether the server has given the date of any play. The field that asks for
// dates is not documented, and a play that stopped in its first minutes leaves nothing else.
func (e emby) tellsDates(ctx context.Context, users []user) (bool, error) {
	for _, u := range users {
		q := query("Movie Episode", "userId", u.ID, "filters", "IsPlayed", "sortBy", "DatePlayed", "sortOrder", "Descending")
		items, _, err := e.client.page(ctx, q, 0, playsProbed)
		if err != nil {
			return false, err
		}

		if slices.ContainsFunc(items, func(b baseItem) bool { return b.UserData.LastPlayedDate != 0 }) {
			return true, nil
		}
	}
	return false, nil
}

func embyCoverage(u user, p *progress, dated bool) media.AccountCoverage {
	// Nothing says that Emby keeps the records of an item that it removes.
	account := media.AccountCoverage{UserID: u.ID, User: u.Name, Sees: media.AllPlays, ForgetsRemoved: true, ExceptTitles: p.hidden}

	switch {
	case !dated:
		account.Sees = media.FinishedPlays
		account.Gap = "Emby gave no date for any play, so a title that was only begun may look unplayed."
		account.Fix = "Connect Tracearr, or name the titles to delete."
	case len(p.hidden) > 0:
		account.Gap = "Emby did not show a user's whole record of some titles, such as those that are hidden from them or have several versions."
		account.Fix = "Lift the user's limits while you plan, connect Tracearr, or name the titles to delete."
	}
	return account
}

// readPlays reads the videos that a user has finished or can resume.
func (e emby) readPlays(ctx context.Context, u user, library media.ServerLibrary, _ []string) (*progress, error) {
	plays := newProgress()
	videos := &scope{selector: "parentId", id: library.ID}
	reader := progressReader{client: e.client, user: u, scope: videos, progress: plays, seen: map[string]bool{}}

	for _, filter := range []string{"IsPlayed", "IsResumable"} {
		if _, err := reader.list(ctx, filter, nil); err != nil {
			return nil, err
		}
	}
	return plays, nil
}
