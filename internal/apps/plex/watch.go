package plex

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/fault"
	"bosun/internal/media"
)

// maxLostPlaysAge spares each question about one title a reading of the whole history.
const maxLostPlaysAge = 10 * time.Minute

// watchReading is one reading of who has watched what.
type watchReading struct {
	client *Client
	record *watchRecord
	// self is the user of the token in the settings, who is the owner if isOwner is set.
	self    user
	isOwner bool
}

func (c *Client) beginReading(ctx context.Context) *watchReading {
	known, err := c.accounts(ctx)
	w := &watchReading{client: c, record: newWatchRecord(known), isOwner: err == nil}
	w.record.tally.Missed("The list of accounts", err)

	if w.isOwner {
		w.self = user{id: ownerID, name: known.name(ownerID)}
		w.record.coverage = media.Coverage{{UserID: ownerID, User: w.self.name, Sees: media.AllPlays, ForgetsRemoved: true}}
		return w
	}

	w.self = user{name: "the token's user"}
	w.record.coverage = media.Coverage{{
		User: "other users",
		Sees: media.NoPlays,
		Gap:  "Plex did not list its accounts, which it does only for its owner, so what others have watched is unknown.",
		Fix:  c.ownerTokenAdvice(),
	}}
	return w
}

// finish adds the other users' own state, and then the history, which goes by the names that they bring.
func (w *watchReading) finish(ctx context.Context, history []historyRow, read func(*Client, user) (userState, error)) media.WatchLog {
	if w.isOwner {
		// Without plex.tv there is no telling whether someone whom only the history knows has left.
		if w.client.directory == nil {
			for _, row := range history {
				w.record.accounts.note(row.play.UserID)
			}
		}

		readings, err := readUsers(ctx, w.client, w.record.accounts, read)
		w.record.tally.Missed("What other users are part-way through", err)
		for _, reading := range readings {
			w.record.addUser(reading)
		}
	}

	w.record.addHistory(history)

	log := w.record.tally.Log(w.record.coverage)
	log.Logged = make([]media.PastPlay, len(history))
	for i, row := range history {
		log.Logged[i] = row.play
	}
	return log
}

// WatchAll implements media.Server.
func (c *Client) WatchAll(ctx context.Context) (media.WatchLog, error) {
	libraries, err := c.videoLibraries(ctx)
	if err != nil {
		return media.WatchLog{}, err
	}
	w := c.beginReading(ctx)

	own := progress{}
	titleIDs := map[string][]string{}
	for _, library := range libraries {
		query := stateQuery("type", titleType(library))
		query.Set("includeGuids", "1")
		err := c.each(ctx, contents(library), query, func(m *metadata) {
			titleIDs[library.ID] = append(titleIDs[library.ID], string(m.RatingKey))
			w.record.addTitle(m)
			own.addTitle(m)
		})
		if err == nil {
			err = c.readEpisodes(ctx, library, own)
		}
		w.record.tally.Missed("The owner's progress in "+library.Name, err)
	}
	w.record.addProgress(w.self, own)

	history, err := c.wholeHistory(ctx)
	w.record.tally.Missed("The play history", err)

	return w.finish(ctx, history, func(as *Client, u user) (userState, error) {
		state, shared, err := c.beginUserState(ctx, as, u, libraries)
		if err != nil {
			return state, err
		}

		for _, library := range shared {
			hidden, err := as.readLibrary(ctx, library, titleIDs[library.ID], state.progress)
			if err != nil {
				return state, err
			}
			for _, id := range hidden {
				state.hiddenTitles[id] = true
			}
		}
		return state, nil
	}), nil
}

// beginUserState returns those of the libraries that are shared with a user. One that is not is a gap
// only if they have played something in it: otherwise it is a library that was never theirs.
func (c *Client) beginUserState(ctx context.Context, as *Client, u user, libraries []media.ServerLibrary) (userState, []media.ServerLibrary, error) {
	state := userState{progress: progress{}, hiddenTitles: map[string]bool{}}
	theirs, err := as.Libraries(ctx)
	if err != nil {
		return state, nil, err
	}

	var shared []media.ServerLibrary
	for _, library := range libraries {
		if slices.ContainsFunc(theirs, func(l media.ServerLibrary) bool { return l.ID == library.ID }) {
			shared = append(shared, library)
			continue
		}

		played, err := c.hasPlayedIn(ctx, u.id, library.ID)
		if err != nil {
			return state, nil, err
		}
		if played {
			state.hiddenLibraries = append(state.hiddenLibraries, library.ID)
		}
	}
	return state, shared, nil
}

// Watch implements media.Server.
func (c *Client) Watch(ctx context.Context, id string) (media.Watch, error) {
	found, err := c.record(ctx, id)
	if err != nil {
		return media.Watch{}, err
	}
	item := found.item()
	if err := mediaserver.Expect(item, media.KindMovie, media.KindSeries, media.KindEpisode); err != nil {
		return media.Watch{}, err
	}

	w := c.beginReading(ctx)
	found.DeletedAt = "" // It was asked for, so its plays stay with it even in the trash.
	w.record.addTitle(found)

	own, err := c.readItem(ctx, found)
	w.record.tally.Missed("The owner's progress", err)
	w.record.addProgress(w.self, own)

	history, err := c.historyOf(ctx, item)
	w.record.tally.Missed("The play history", err)

	log := w.finish(ctx, history, func(as *Client, u user) (userState, error) {
		state, shared, err := c.beginUserState(ctx, as, u, []media.ServerLibrary{{ID: item.LibraryID}})
		if err != nil || shared == nil && item.LibraryID != "" {
			return state, err
		}

		theirs, err := as.record(ctx, id)
		if fault.Is(err, fault.StaleReference) || fault.HasStatus(err, http.StatusForbidden) {
			state.hiddenTitles[item.TitleID()] = true
			return state, nil
		}
		if err == nil {
			state.progress, err = as.readItem(ctx, theirs)
		}
		return state, err
	})
	return log.Of(id), nil
}

// historyOf reads the plays of one item, and the plays of removed items that may have been it.
func (c *Client) historyOf(ctx context.Context, item *media.Item) ([]historyRow, error) {
	rows, err := c.history(ctx, url.Values{"metadataItemID": {item.ID}})
	for i := range rows {
		rows[i].play.TitleID = item.ID
	}
	if err != nil {
		return rows, err
	}

	// Only a reading from after the item was added can have the plays of the one that it replaced.
	sinceAdded := c.now().Sub(time.Unix(int64(item.Added), 0))
	lost, err := c.lostPlays.Get(ctx, min(maxLostPlaysAge, max(sinceAdded, 0)))
	for _, row := range lost {
		play := row.play
		if item.Kind == media.KindEpisode {
			sameSeries := play.Kind == media.KindSeries && media.NameKey(play.Name) == media.NameKey(item.SeriesName)
			if !sameSeries || play.Season != item.Season || play.Episode != item.Number {
				continue
			}
			row.play.TitleID = item.ID
		}
		rows = append(rows, row)
	}
	return rows, err
}
