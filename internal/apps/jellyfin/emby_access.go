package jellyfin

import (
	"context"
	"slices"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// readWhole reads a list that comes in one piece. A part of it would pass for all the users or libraries.
func readWhole[T any](ctx context.Context, c *Client, path string) ([]T, error) {
	var list struct {
		Items            []T
		TotalRecordCount *int
	}
	if err := c.get(ctx, path, nil, &list); err != nil {
		return nil, err
	}
	if list.TotalRecordCount == nil || len(list.Items) < *list.TotalRecordCount {
		return nil, c.misshapen()
	}
	return list.Items, nil
}

func (e emby) readFolders(ctx context.Context) ([]folder, error) {
	return readWhole[folder](ctx, e.client, "Library/VirtualFolders/Query")
}

func (e emby) askAsAdministrator(ctx context.Context) error {
	_, err := readWhole[struct{}](ctx, e.client, "Users/Query")
	return err
}

type embyUser struct {
	ID     string `json:"Id"`
	Name   string
	Policy embyPolicy
}

type embyPolicy struct {
	Shared policy `json:",embed"`
	// IsTagBlockingModeInclusive makes the blocked tags the only ones allowed.
	IsTagBlockingModeInclusive      bool
	IncludeTags, ExcludedSubFolders []string
}

func (e emby) readUsers(ctx context.Context) ([]user, error) {
	found, err := readWhole[embyUser](ctx, e.client, "Users/Query")
	if err != nil {
		return nil, err
	}
	folders, err := e.readFolders(ctx)
	if err != nil {
		return nil, err
	}

	var users []user
	for _, u := range found {
		// The id becomes part of a path.
		if !isGUID(u.ID) {
			return nil, e.client.misshapen()
		}
		users = append(users, user{ID: u.ID, Name: u.Name, Policy: u.Policy.asJellyfin(folders)})
	}
	return users, nil
}

func (p embyPolicy) asJellyfin(folders []folder) policy {
	same := p.Shared
	same.ratingIsLevel = true
	same.lacksSubfolders = len(p.ExcludedSubFolders) > 0

	same.AllowedTags = p.IncludeTags
	if p.IsTagBlockingModeInclusive {
		same.AllowedTags = slices.Concat(p.IncludeTags, same.BlockedTags)
		same.BlockedTags = nil
	}

	same.EnableAllFolders = false
	same.EnabledFolders = nil
	same.BlockedMediaFolders = nil
	for _, f := range folders {
		enabled := p.Shared.EnableAllFolders || f.isAmong(p.Shared.EnabledFolders)
		if enabled && !f.isAmong(p.Shared.BlockedMediaFolders) {
			same.EnabledFolders = append(same.EnabledFolders, f.ID)
		}
	}
	return same
}

// isAmong goes by either of the library's ids. Policies hold its GUID, and older ones its item's id.
func (f folder) isAmong(ids []string) bool {
	plain := func(id string) string { return strings.ToLower(strings.ReplaceAll(id, "-", "")) }

	return slices.ContainsFunc(ids, func(id string) bool { return id != "" && (id == f.ID || plain(id) == plain(f.GUID)) })
}

// readShown lists the titles in a user's libraries, as their own apps do.
// Nothing says that Emby applies their limits to a request by id, so none is made.
func (e emby) readShown(ctx context.Context, u user) ([]*media.Item, error) {
	libraries, err := e.client.titleLibraries(ctx)
	if err != nil {
		return nil, err
	}

	var shown []*media.Item
	for _, library := range slices.DeleteFunc(libraries, u.isShutOutOf) {
		q := query("Movie Series", "parentId", library.ID, "userId", u.ID, "fields", "ProviderIds", "enableUserData", "false")
		_, err := e.client.eachShown(ctx, q, func(b *baseItem) {
			item := b.item()
			item.LibraryID = library.ID
			shown = append(shown, item)
		})
		if err != nil {
			return nil, err
		}
	}
	return shown, nil
}

func (e emby) mayOpen(ctx context.Context, u user, id string) (bool, error) {
	shown, err := e.readShown(ctx, u)
	return slices.ContainsFunc(shown, func(title *media.Item) bool { return title.ID == id }), err
}

func (e emby) readOpens(ctx context.Context, u user, items []*media.Item) (map[string]bool, error) {
	titles, err := e.readShown(ctx, u)
	if err != nil {
		return nil, err
	}

	opens := map[string]bool{}
	for _, title := range titles {
		opens[title.ID] = true
	}

	episodes := map[string][]*media.Item{}
	for _, item := range items {
		if item.SeriesID == "" {
			opens[item.ID] = opens[item.ID] || slices.ContainsFunc(titles, isVersionOf(item))
			continue
		}
		if !opens[item.SeriesID] {
			continue
		}

		if _, read := episodes[item.SeriesID]; !read {
			episodes[item.SeriesID], err = e.readShownEpisodes(ctx, u, item.SeriesID)
			if err != nil {
				return nil, err
			}
		}
		_, opens[item.ID] = lists.Find(episodes[item.SeriesID], isVersionOf(item))
	}
	return opens, nil
}

func (e emby) readShownEpisodes(ctx context.Context, u user, seriesID string) ([]*media.Item, error) {
	var shown []*media.Item
	q := query("Episode", "parentId", seriesID, "userId", u.ID, "enableUserData", "false")
	_, err := e.client.eachShown(ctx, q, func(b *baseItem) { shown = append(shown, b.item()) })
	return shown, err
}

// isVersionOf is needed because a user's list may have one row for all the versions of a film or an episode.
func isVersionOf(item *media.Item) func(*media.Item) bool {
	return func(row *media.Item) bool {
		switch {
		case row.ID == item.ID:
			return true
		case item.Kind == media.KindEpisode:
			return item.Number > 0 && row.Covers(item.Season, item.Number)
		}
		return row.Kind == item.Kind && row.LibraryID == item.LibraryID && item.TMDB != 0 && row.TMDB == item.TMDB
	}
}

// limitsToAges replaces each account's step on Emby's scale with the age of the highest rating that it lets through.
func (e emby) limitsToAges(ctx context.Context, accounts []media.Account) error {
	if !slices.ContainsFunc(accounts, func(a media.Account) bool { return a.MaxAge != nil }) {
		return nil
	}

	country, err := e.client.metadataCountry(ctx)
	if err != nil {
		return err
	}
	var scale []struct {
		Name  string
		Value *int
	}
	if err := e.client.get(ctx, "Localization/ParentalRatings", nil, &scale); err != nil {
		return err
	}

	for i, account := range accounts {
		if account.MaxAge == nil {
			continue
		}

		oldest := 0
		for _, step := range scale {
			age, rated := mediaserver.AgeRating(step.Name, country).Age()
			if rated && step.Value != nil && *step.Value <= *account.MaxAge {
				oldest = max(oldest, age)
			}
		}
		accounts[i].MaxAge = &oldest
	}
	return nil
}
