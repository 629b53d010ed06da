package media

import "context"

// Browser is a media server that shows what one account may play, and what it has watched.
// A method that takes an account fails with stale_reference for one that the server never had.
type Browser interface {
	// View lists the films and series that an account may play. A blank account is the whole
	// server, with no progress. Descriptions may be a minute old; access and progress never are.
	View(ctx context.Context, accountID string) (*View, error)
	// Continuing lists the films and episodes that an account is in the middle of, and the next episode of each series that it follows.
	Continuing(ctx context.Context, accountID string) ([]Video, error)
	// EpisodesFor lists in order the episodes of a series that an account may play.
	// It fails with stale_reference for a series that is hidden from the account, as for one that is gone.
	EpisodesFor(ctx context.Context, accountID, seriesID string) ([]Video, error)
}

// Describer is a media server that knows its titles' people, likenesses and posters. It answers
// for the whole server, so what it returns must be held against a View before an account sees it.
type Describer interface {
	Details(ctx context.Context, id string) (Details, error)
	// Filmographies returns the people who have that name, or else some whose names contain it.
	Filmographies(ctx context.Context, name string) ([]Filmography, error)
	// Similar returns the ids of the titles that the server finds most like one.
	Similar(ctx context.Context, id string, limit int) ([]string, error)
	// Poster is zero for a title that has none.
	Poster(ctx context.Context, id string) (Image, error)
}

// View is a server as one account has it.
type View struct {
	Titles []ViewTitle
	// Barrier is set for an account that may play nothing at all.
	Barrier Barrier
	// Gap is set when the server cannot be asked as the account. Then Titles is empty, and both its
	// restrictions and its unfinished plays are unknown. Gap and Fix name no account.
	Gap, Fix string

	// History has the account's plays in the server's own history that Titles cannot show: those of removed items, or with a Gap all of them.
	History []PastPlay
	// HistoryUnread is why that could not be read this time.
	HistoryUnread error
}

// ViewTitle is a film or a series in a View.
type ViewTitle struct {
	*Listing
	Viewing Viewing
}

// Listing is a film or a series as a server describes it. It is shared, so it must not be changed.
type Listing struct {
	// Item has its LibraryID, and no Paths.
	Item *Item
	Description
	AgeRating AgeRating
	HasPoster bool
}

// Description is what a title is like. A zero field is unknown.
type Description struct {
	Genres, Tags Texts
	// Runtime is in minutes: a film's, or a usual episode's.
	Runtime int
	// Rating is the public's, out of 10.
	Rating float32
	// Overview may be cut short. Details has it whole.
	Overview string
	Airing   Airing
	// Episodes counts those of a series on the server, where it says so without an account.
	Episodes int
}

// Airing is whether more of a series is to come. It is blank for a film, and where no app says.
type Airing string

// The values.
const (
	Continuing Airing = "continuing"
	Ended      Airing = "ended"
)

// Viewing is how far someone is with a film, an episode or a series.
type Viewing struct {
	// Finished is set once they have seen it to the end: for a series, every episode that they can play.
	Finished bool
	// Begun is set once they have played any of it.
	Begun bool
	// Resumable is set when they stopped in the middle of it or of one of its episodes, even on a second viewing.
	Resumable bool
	Favourite bool
	// Unknown is set when some of their record could not be read, so they may have seen more.
	Unknown bool
	// Percent is where they stopped in a film or an episode.
	Percent int
	// Seen and Episodes count a series' finished episodes, and all that they can play.
	Seen, Episodes int
	// LastPlayed is zero when no date was kept.
	LastPlayed Time
}

// State sums the progress up.
func (v Viewing) State() WatchState {
	switch {
	case v.Resumable:
		return PartWatched
	case v.Finished:
		return Watched
	case v.Begun:
		return PartWatched
	case v.Unknown:
		return WatchUnknown
	}
	return Unwatched
}

// Join returns one person's progress given two records of it, as from two servers.
func (v Viewing) Join(other Viewing) Viewing {
	// Finishing it elsewhere settles a play that was left earlier.
	if other.LastPlayed > v.LastPlayed {
		v, other = other, v
	}
	if other.Resumable && !v.Resumable && !v.Finished {
		v.Resumable = true
		v.Percent = other.Percent
	}

	v.Seen = max(v.Seen, other.Seen)
	v.Episodes = max(v.Episodes, other.Episodes)
	v.Finished = (v.Finished || other.Finished) && v.Seen >= v.Episodes
	v.Begun = v.Begun || other.Begun
	v.Favourite = v.Favourite || other.Favourite
	v.Unknown = v.Unknown || other.Unknown
	return v
}

// Video is a film or an episode with one account's progress.
type Video struct {
	Item *Item
	// Runtime is in minutes.
	Runtime int
	// AgeRating is the video's own. An episode often has none.
	AgeRating AgeRating
	Viewing   Viewing
}

// Details is what only a title's own record has.
type Details struct {
	Overview string
	Genres   []string
	// AgeRating may lack its country, so it is only for showing.
	AgeRating AgeRating
	// Cast has the main actors, in the order of their billing.
	Directors, Cast []string
}

// Filmography is what one person has made, by the server's ids of films and series.
type Filmography struct {
	Name              string
	Directed, ActedIn []string
}

// Image is a small picture.
type Image struct {
	// Type is image/jpeg, image/png or image/webp, by what the bytes are.
	Type string
	Data []byte
}
