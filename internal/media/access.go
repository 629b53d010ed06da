package media

import "context"

// AccessChecker tells who may watch what on a media server. Neither answer is cached.
type AccessChecker interface {
	// Accounts lists the server's users, the disabled ones too.
	Accounts(ctx context.Context) ([]Account, error)
	// Access says whether each account may watch each film, series or episode. The items need their LibraryID.
	Access(ctx context.Context, accountIDs []string, items []*Item) (AccessTable, error)
}

// AccessTable is by the account's id, and then by the item's. What it lacks is unknown.
type AccessTable map[string]map[string]Access

// Access is whether one account may watch one item. With neither Allowed nor a Barrier that is unknown, as in the zero value.
type Access struct {
	Allowed bool
	Barrier Barrier
	// Detail words the barrier, or why nothing is known. Fix says how to learn it.
	Detail, Fix string
	// Hours is set for an account that may use the server only at times. They are by the server's clock, whose zone it does not tell.
	Hours string
}

// Unknown reports whether the server neither allows nor refuses it.
func (a Access) Unknown() bool { return !a.Allowed && a.Barrier == "" }

// Barrier is what keeps an account from an item.
type Barrier string

// The barriers.
const (
	AccountDisabled  Barrier = "account_disabled"
	PlaybackOff      Barrier = "playback_off"
	LibraryDisabled  Barrier = "library_disabled"
	LibraryNotShared Barrier = "library_not_shared"
	RatingLimit      Barrier = "rating_limit"
	UnratedBlocked   Barrier = "unrated_blocked"
	TagBlocked       Barrier = "tag_blocked"
	TagNotAllowed    Barrier = "tag_not_allowed"
	// Restricted is a parental control that the server does not name.
	Restricted Barrier = "restricted"
)

// SameAccess gives every item one answer.
func SameAccess(items []*Item, access Access) map[string]Access {
	all := make(map[string]Access, len(items))
	for _, item := range items {
		all[item.ID] = access
	}
	return all
}
