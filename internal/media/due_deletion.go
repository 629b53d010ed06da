package media

import "context"

// DeletionScheduler is a clean-up app that deletes titles once their time is up.
type DeletionScheduler interface {
	// DueDeletions lists what it will delete of a film or a series unless something changes, the soonest first.
	// listed are the media servers' items of the title, for one that the app has not matched.
	DueDeletions(ctx context.Context, kind Kind, ids ProviderIDs, listed []*Item) ([]DueDeletion, error)
}

// DueDeletion is a title, or a part of one, that a clean-up app will delete.
type DueDeletion struct {
	// Part names a season or an episode. It is blank for the whole title.
	Part string
	// Collection is the app's name for what it is deleted with.
	Collection string
	// Due is zero where the app has no date for it.
	Due Time
}
