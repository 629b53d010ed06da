package jellyfin

import (
	"context"
	"net/url"
	"slices"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/lists"
	"bosun/internal/media"
)

var _ media.Browser = (*Client)(nil)

// View implements media.Browser.
func (c *Client) View(ctx context.Context, accountID string) (*media.View, error) {
	if accountID == "" {
		return c.listings.Whole(ctx)
	}

	u, err := c.user(ctx, accountID)
	if err != nil {
		return nil, err
	}
	if barrier := u.lockedOut(); barrier != "" {
		return &media.View{Barrier: barrier}, nil
	}
	libraries, err := c.titleLibraries(ctx)
	if err != nil {
		return nil, err
	}

	// A list applies parental controls, but shows an API key any library that it names.
	shown := map[string]media.Viewing{}
	for _, library := range slices.DeleteFunc(libraries, u.isShutOutOf) {
		if err := c.readShown(ctx, u, library, shown); err != nil {
			return nil, err
		}
	}

	titles, err := c.listings.Of(ctx, shown)
	if err != nil {
		return nil, err
	}
	return &media.View{Titles: titles}, nil
}

func (c *Client) user(ctx context.Context, id string) (user, error) {
	users, err := c.users(ctx)
	if err != nil {
		return user{}, err
	}

	u, found := lists.Find(users, func(u user) bool { return u.ID == id })
	if !found {
		return user{}, mediaserver.NoSuchAccount(c.instance.Name)
	}
	return u, nil
}

// lockedOut is what keeps a user from playing anything. Jellyfin answers an API key for such a user as for any other.
func (u user) lockedOut() media.Barrier {
	switch {
	case u.Policy.IsDisabled:
		return media.AccountDisabled
	case !u.Policy.EnableMediaPlayback:
		return media.PlaybackOff
	}
	return ""
}

// readShown adds the titles of a library that a user is shown, with their progress.
func (c *Client) readShown(ctx context.Context, u user, library media.ServerLibrary, shown map[string]media.Viewing) error {
	titles := map[string]media.Viewing{}
	unplayed := map[string]int{}
	var withVersions []string

	q := query("Movie Series", "parentId", library.ID, "userId", u.ID, "fields", "MediaSourceCount")
	_, err := c.eachShown(ctx, q, func(b *baseItem) {
		if b.Type != "Series" {
			titles[b.ID] = b.viewing()
		} else {
			// A series' own record has no date, and counts one without episodes as played.
			titles[b.ID] = media.Viewing{Favourite: b.UserData.IsFavorite}
			unplayed[b.ID] = b.UserData.UnplayedItemCount
		}
		if b.MediaSourceCount > 1 {
			withVersions = append(withVersions, b.ID)
		}
	})
	if err != nil {
		return err
	}

	plays, err := c.dialect.readPlays(ctx, u, library, withVersions)
	if err != nil {
		return err
	}
	for _, rec := range plays.records {
		if title, isShown := titles[rec.titleID]; isShown {
			titles[rec.titleID] = rec.addTo(title)
		}
	}

	for id, title := range titles {
		title.Unknown = plays.blank[id]
		if left, isSeries := unplayed[id]; isSeries {
			title.Episodes = title.Seen + left
			title.Finished = left == 0
			if title.Episodes == 0 {
				continue
			}
		}
		shown[id] = title
	}
	return nil
}

// readPlays reads a user's records in a library, without listing the episodes that they have never played.
func (c *Client) readPlays(ctx context.Context, u user, library media.ServerLibrary, withVersions []string) (*progress, error) {
	videos := &scope{selector: "parentId", id: library.ID, titleOf: map[string]string{}}
	if err := c.addVersions(ctx, videos, withVersions); err != nil {
		return nil, err
	}

	plays := newProgress()
	reader := progressReader{client: c, user: u, scope: videos, progress: plays, seen: map[string]bool{}}
	_, err := reader.readRecords(ctx)
	return plays, err
}

func (r record) addTo(title media.Viewing) media.Viewing {
	title.Begun = true
	title.Resumable = title.Resumable || r.partWatched
	title.LastPlayed = max(title.LastPlayed, r.lastPlayed)

	switch {
	case r.finished && r.episode:
		title.Seen += r.episodes
	case r.finished:
		title.Finished = true
	}
	return title
}

// viewing is that of a film or an episode.
func (b *baseItem) viewing() media.Viewing {
	data := b.UserData
	return media.Viewing{
		Finished:   data.Played,
		Begun:      data.Played || data.PlaybackPositionTicks > 0 || data.LastPlayedDate != 0,
		Resumable:  data.PlaybackPositionTicks > 0,
		Favourite:  data.IsFavorite,
		Percent:    mediaserver.Percent(data.PlaybackPositionTicks, b.RunTimeTicks),
		LastPlayed: data.LastPlayedDate,
	}
}

func (b *baseItem) video(country string) media.Video {
	return media.Video{Item: b.item(), Runtime: b.minutes(), AgeRating: b.ageRating(country), Viewing: b.viewing()}
}

// Continuing implements media.Browser.
func (c *Client) Continuing(ctx context.Context, accountID string) ([]media.Video, error) {
	u, err := c.user(ctx, accountID)
	if err != nil || u.lockedOut() != "" {
		return nil, err
	}
	country, err := c.metadataCountry(ctx)
	if err != nil {
		return nil, err
	}

	q := url.Values{"userId": {u.ID}, "enableImages": {"false"}, "fields": {"CustomRating"}, "includeItemTypes": {"Movie", "Episode"}}
	resumable, _, err := c.pageAt(ctx, "UserItems/Resume", q, 0, mediaserver.MaxContinuing)
	if err != nil {
		return nil, err
	}

	q = url.Values{"userId": {u.ID}, "enableImages": {"false"}, "fields": {"CustomRating"}, "enableResumable": {"false"}}
	next, _, err := c.pageAt(ctx, "Shows/NextUp", q, 0, mediaserver.MaxContinuing)
	if err != nil {
		return nil, err
	}

	var videos []media.Video
	listed := map[string]bool{}
	for _, b := range slices.Concat(resumable, next) {
		if b.isPlaceholder() {
			continue
		}
		if !listed[b.titleID()] {
			videos = append(videos, b.video(country))
		}
		listed[b.titleID()] = true
	}
	return videos, nil
}

// EpisodesFor implements media.Browser.
func (c *Client) EpisodesFor(ctx context.Context, accountID, seriesID string) ([]media.Video, error) {
	if !c.isID(seriesID) {
		return nil, mediaserver.NotAnID(c.instance.Name)
	}
	u, err := c.user(ctx, accountID)
	if err != nil {
		return nil, err
	}

	opens, err := c.dialect.mayOpen(ctx, u, seriesID)
	if err != nil {
		return nil, err
	}
	if !opens || u.lockedOut() != "" {
		return nil, mediaserver.Gone(c.instance.Name, seriesID)
	}

	series, err := c.Item(ctx, seriesID)
	if err != nil {
		return nil, err
	}
	if err := mediaserver.Expect(series, media.KindSeries); err != nil {
		return nil, err
	}
	country, err := c.metadataCountry(ctx)
	if err != nil {
		return nil, err
	}

	var episodes []media.Video
	q := query("Episode", "parentId", seriesID, "userId", u.ID, "fields", "CustomRating")
	if _, err := c.eachShown(ctx, q, func(b *baseItem) { episodes = append(episodes, b.video(country)) }); err != nil {
		return nil, err
	}
	return mediaserver.VideosInOrder(episodes), nil
}
