package media

import "context"

// ExclusionKeeper is a clean-up app in which people mark what must be kept.
type ExclusionKeeper interface {
	// ExcludedTitles lists each film and series of which anything is excluded, from one rule or from all.
	// It fails if the list could be incomplete.
	ExcludedTitles(ctx context.Context) ([]ExcludedTitle, error)
}

// ExcludedTitle is a film or a series that someone has kept, in whole or in part, from a clean-up rule.
type ExcludedTitle struct {
	// ID is the media server's id of the film or the series.
	ID string
	// Kind, Name and IDs are blank when the media server no longer has the item.
	Kind Kind
	Name string
	IDs  ProviderIDs
	// ItemIDs are the media server's ids of what is excluded: the title itself, its seasons or its episodes.
	ItemIDs []string
}

// MediaServerCheck is the source of the warning that an app cannot reach its media server.
const MediaServerCheck = "MediaServerConnectionCheck"
