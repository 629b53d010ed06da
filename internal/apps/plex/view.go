package plex

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

var _ media.Browser = (*Client)(nil)

// readAccount reads the server as one account. If the reading has neither been read nor a gap, the account has lost its share.
func readAccount[T any](ctx context.Context, c *Client, accountID string, read func(*Client) (T, error)) (reading[T], error) {
	// This also proves that the token in the settings is the owner's.
	known, err := c.accounts(ctx)
	if err != nil {
		return reading[T]{}, err
	}
	if accountID == ownerID {
		value, err := read(c)
		return reading[T]{value: value, read: err == nil}, err
	}

	readings, err := readUsers(ctx, c, known, func(as *Client, u user) (value T, err error) {
		if u.id != accountID {
			return value, nil
		}
		return read(as)
	})
	if err != nil {
		return reading[T]{}, err
	}

	theirs, listed := lists.Find(readings, func(r reading[T]) bool { return r.user.id == accountID })
	if _, hasUsedServer := known[accountID]; !listed && !hasUsedServer {
		return theirs, mediaserver.NoSuchAccount(c.instance.Name)
	}
	return theirs, theirs.user.err
}

// failure is nil unless there is a gap.
func (g gap) failure() error {
	if g == (gap{}) {
		return nil
	}
	return fault.New(fault.Unconfigured, "%s", g.what).Fix("%s", g.fix)
}

// View implements media.Browser.
func (c *Client) View(ctx context.Context, accountID string) (*media.View, error) {
	if accountID == "" {
		return c.listings.Whole(ctx)
	}

	theirs, err := readAccount(ctx, c, accountID, func(as *Client) (map[string]media.Viewing, error) { return as.readShown(ctx) })
	if err != nil {
		return nil, err
	}

	view := &media.View{}
	switch {
	case theirs.read:
		view.Titles, err = c.listings.Of(ctx, theirs.value)
		if err != nil {
			return nil, err
		}
	case theirs.user.gap == gap{}:
		view.Barrier = media.AccountDisabled
	default:
		view.Gap = theirs.user.gap.what
		view.Fix = theirs.user.gap.fix
	}

	rows, err := c.history(ctx, url.Values{"accountID": {accountID}})
	if err == nil && !theirs.read {
		err = c.findSeries(ctx, rows)
	}
	view.HistoryUnread = err

	// Where the account's own state is known it counts, since they may have marked a title unwatched.
	for _, row := range rows {
		if row.play.UserID == accountID && (row.itemID == "" || !theirs.read) {
			view.History = append(view.History, row.play)
		}
	}
	return view, nil
}

// readShown returns the progress of the client's user in each title that they are shown.
func (c *Client) readShown(ctx context.Context) (map[string]media.Viewing, error) {
	libraries, err := c.videoLibraries(ctx)
	if err != nil {
		return nil, err
	}

	shown := map[string]media.Viewing{}
	for _, library := range libraries {
		err := c.each(ctx, contents(library), stateQuery("type", titleType(library)), func(m *metadata) {
			if !m.inTrash() {
				shown[string(m.RatingKey)] = m.viewing()
			}
		})
		if err != nil {
			return nil, err
		}
		if library.Holds != media.KindSeries {
			continue
		}

		// A series' own record tells only of finished episodes.
		err = c.each(ctx, contents(library), stateQuery("type", typeEpisode, "inProgress", "1"), func(m *metadata) {
			series, isShown := shown[m.seriesID()]
			if !isShown || m.ViewOffset.Int() == 0 {
				return
			}
			series.Begun = true
			series.Resumable = true
			series.LastPlayed = max(series.LastPlayed, media.Time(m.LastViewedAt.Int()))
			shown[m.seriesID()] = series
		})
		if err != nil {
			return nil, err
		}
	}
	return shown, nil
}

// viewing is that of the token's user.
func (m *metadata) viewing() media.Viewing {
	state := m.state()
	viewing := media.Viewing{
		Finished:  state.Finished > 0,
		Begun:     state.Finished > 0 || state.PartWatched,
		Resumable: state.PartWatched,
		Percent:   mediaserver.Percent(m.ViewOffset.Int(), m.Duration.Int()),
	}
	if viewing.Begun {
		viewing.LastPlayed = state.LastPlayed
	}

	if m.Type == "show" {
		viewing.Seen = state.Finished
		viewing.Episodes = int(m.LeafCount.Int())
		viewing.Finished = viewing.Finished && viewing.Seen >= viewing.Episodes
	}
	return viewing
}

func (m *metadata) video() media.Video {
	item := m.item()
	item.Paths = nil
	return media.Video{Item: item, Runtime: m.minutes(), AgeRating: m.ageRating(), Viewing: m.viewing()}
}

// Continuing implements media.Browser.
func (c *Client) Continuing(ctx context.Context, accountID string) ([]media.Video, error) {
	request := upstream.Request{Path: "hubs/continueWatching", Query: url.Values{"count": {strconv.Itoa(mediaserver.MaxContinuing)}}}

	theirs, err := readAccount(ctx, c, accountID, func(as *Client) ([]media.Video, error) {
		found, err := get[struct{ Hub []listing }](ctx, as, request)

		var videos []media.Video
		for _, hub := range found.Hub {
			for i := range hub.Metadata {
				if m := &hub.Metadata[i]; !m.inTrash() && (m.Type == "movie" || m.Type == "episode") {
					videos = append(videos, m.video())
				}
			}
		}
		return videos, err
	})
	if err != nil || theirs.read {
		return theirs.value, err
	}
	return nil, theirs.user.gap.failure()
}

// EpisodesFor implements media.Browser.
func (c *Client) EpisodesFor(ctx context.Context, accountID, seriesID string) ([]media.Video, error) {
	theirs, err := readAccount(ctx, c, accountID, func(as *Client) ([]media.Video, error) { return as.readVideos(ctx, seriesID) })
	switch {
	case err != nil || theirs.read:
		return theirs.value, err
	case theirs.user.gap == gap{}:
		return nil, mediaserver.Gone(c.instance.Name, seriesID)
	}
	return nil, theirs.user.gap.failure()
}

func (c *Client) readVideos(ctx context.Context, seriesID string) ([]media.Video, error) {
	series, err := c.Item(ctx, seriesID)
	if fault.HasStatus(err, http.StatusForbidden) {
		return nil, mediaserver.Gone(c.instance.Name, seriesID)
	}
	if err != nil {
		return nil, err
	}
	if err := mediaserver.Expect(series, media.KindSeries); err != nil {
		return nil, err
	}

	var episodes []media.Video
	err = c.each(ctx, leaves(seriesID), stateQuery(), func(m *metadata) {
		if !m.inTrash() {
			episodes = append(episodes, m.video())
		}
	})
	return mediaserver.VideosInOrder(episodes), err
}
