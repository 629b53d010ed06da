package facts

import (
	"context"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// OnlyPerson returns the one person of a household of one. In any other it fails with the choices.
func (r *Reader) OnlyPerson() (*Person, error) {
	home := r.household()

	switch {
	case home.doubt != nil && len(home.members) < 2:
		return nil, home.doubt
	case len(home.members) == 1:
		return home.members[0].Person, nil
	case len(home.members) == 0:
		return r.Person("")
	}
	return nil, fault.New(fault.InvalidInput, "No viewer is named, so whom this is for is unknown.").
		Fix("Give viewer as one of: %s.", home.choices(home.members))
}

// Marks returns an account's records of some films and episodes, and of their other versions.
func (r *Reader) Marks(account ServerAccount, ids []string) ([]media.ItemMark, error) {
	fact := "marks " + account.ID + " " + strings.Join(ids, ",")
	return readServer(r, account.Server, fact, "what the viewer has marked", func(ctx context.Context, client media.Marker) ([]media.ItemMark, error) {
		return client.Marks(ctx, account.ID, ids)
	})
}

// PlaylistsNamed returns the playlists of a name that an account can open.
func (r *Reader) PlaylistsNamed(account ServerAccount, name string) ([]media.Playlist, error) {
	fact := "playlists " + account.ID + " " + name
	return readServer(r, account.Server, fact, "the viewer's playlists", func(ctx context.Context, client media.PlaylistEditor) ([]media.Playlist, error) {
		return client.PlaylistsNamed(ctx, account.ID, name)
	})
}

// Holding is what one account can play of a title.
type Holding struct {
	// Account has only its server if even the account could not be read.
	Account ServerAccount
	// Videos are the copies of a film, or the episodes of a series.
	Videos []*media.Item
	// Err is why they are not known.
	Err error
}

// Holdings returns where the selection's first person can play a title, and where that is not known.
func (s *Selection) Holdings(entry *Entry) []Holding {
	person := s.People[0]

	var holdings []Holding
	for _, server := range s.reader.Servers() {
		if err := person.Unread[server.Name]; err != nil {
			holdings = append(holdings, Holding{Account: ServerAccount{Server: server}, Err: s.reader.unreadAccount(server, err)})
		}
	}

	for _, account := range person.Accounts {
		videos, err := s.videosOf(entry, account)
		if len(videos) > 0 || err != nil {
			holdings = append(holdings, Holding{Account: account, Videos: videos, Err: err})
		}
	}
	return holdings
}

func (s *Selection) videosOf(entry *Entry, account ServerAccount) ([]*media.Item, error) {
	view, err := s.reader.View(account.Server, account.ID)
	if err != nil {
		return nil, err
	}

	var videos []*media.Item
	for _, place := range lists.Where(entry.listed, func(place Playable) bool { return place.Server.Name == account.Server.Name }) {
		if view.Gap != "" {
			return nil, s.reader.cannotActAs(account, view)
		}
		if !slices.ContainsFunc(view.Titles, func(title media.ViewTitle) bool { return title.Item.ID == place.Item.ID }) {
			continue
		}
		if entry.Kind != media.KindSeries {
			videos = append(videos, place.Item)
			continue
		}

		episodes, err := s.reader.EpisodesFor(account, place.Item.ID)
		if err != nil {
			return nil, err
		}
		for _, episode := range episodes {
			if s.allowsVideo(entry, account.Server, episode) {
				videos = append(videos, episode.Item)
			}
		}
	}
	return videos, nil
}

// CanActAs fails unless some media server can be asked as the person.
func (r *Reader) CanActAs(person *Person) error {
	var failure error
	for _, account := range person.Accounts {
		view, err := r.View(account.Server, account.ID)
		if err == nil && view.Gap == "" {
			return nil
		}
		if err == nil {
			err = r.cannotActAs(account, view)
		}
		failure = JoinFailures(failure, err)
	}

	for _, server := range r.Servers() {
		if err := person.Unread[server.Name]; err != nil {
			failure = JoinFailures(failure, r.unreadAccount(server, err))
		}
	}
	if failure != nil {
		return failure
	}

	return fault.New(fault.Unconfigured, "%q has no account on a media server.", person.Name).
		Fix("If they have one under another name, bosun's owner can list it for them under people in the settings.")
}

// cannotActAs has the server word the refusal, since a view's gap speaks only of reading.
func (r *Reader) cannotActAs(account ServerAccount, view *media.View) error {
	if _, err := r.Marks(account, nil); err != nil {
		return err
	}
	return fault.New(fault.Unconfigured, "%s", view.Gap).Fix("%s", view.Fix)
}
