package media

import "slices"

// OwnerID is what Plex calls its owner's account, in place of their id on plex.tv.
const OwnerID = "1"

// AccountKey names a media server's account in every app that knows it.
type AccountKey string

// KeyOf returns the key of an account. Ids are unique across servers, except the owner's.
func KeyOf(server, userID string) AccountKey {
	if userID == OwnerID {
		return AccountKey(server + "/" + userID)
	}
	return AccountKey(userID)
}

// Is reports whether the requester is that viewer. It goes by ids alone: two people can have one name.
func (r Requester) Is(viewer Viewer) bool {
	return slices.Contains(r.Accounts, KeyOf(viewer.Server, viewer.UserID))
}

// Account is a user of a media server.
type Account struct {
	// ID is as in Viewer.
	ID   string
	Name string
	// Disabled is set for one that cannot use the server. Former is set too if the server only remembers that it once could.
	Disabled, Former bool
	// Admin is set for the server's owner, or for each of its administrators.
	Admin bool
	// MaxAge is the age that its parental controls allow. It is nil with no limit, and where the server does not tell.
	MaxAge *int
}
