package media

import "strings"

// OutsideTitle is a film or a series as a metadata service has it, in the library or not.
type OutsideTitle struct {
	Kind Kind
	// IDs always has the TMDB id. A series' TVDB id comes with its details.
	IDs      ProviderIDs
	Name     string
	Year     int
	Overview string
	Genres   []string
	// Released is its first showing, or zero where the service gives none.
	Released Time
	// Rating is the public's, out of 10, or zero.
	Rating   float32
	Standing Standing
	// Roles are a person's parts in it, in a list of their work.
	Roles []Role

	// Described is set once OutsideDetails was read. Seerr's lists come without it.
	Described bool
	OutsideDetails
}

// OutsideDetails is what a list may leave out of a title. A zero field is unknown.
type OutsideDetails struct {
	// Runtime is in minutes: a film's, or a usual episode's.
	Runtime int
	// AgeRatings are those of one country: the one that the app is set to, or else the US.
	AgeRatings []AgeRating
	Airing     Airing
	// Directors are a series' creators. Cast has the main actors, in the order of their billing.
	Directors, Cast []string
	// Collection has the TMDB id and the name of a film's collection.
	Collection Named
}

// Label is the name with the year.
func (t OutsideTitle) Label() string {
	title := Title{Name: t.Name, Year: t.Year}
	return title.Label()
}

// HasGenre reports whether the title is of a genre, however that is spelt.
func (t OutsideTitle) HasGenre(genre string) bool {
	for _, own := range t.Genres {
		if SameGenre(own, genre) {
			return true
		}
	}
	return false
}

// SameGenre reports whether a genre answers to a name. TMDB files series under pairs, such as "Sci-Fi & Fantasy", which answer to either half.
func SameGenre(genre, wanted string) bool {
	fold := strings.NewReplacer("sci-fi", "science fiction", "scifi", "science fiction", "-", " ")
	genre = fold.Replace(FoldName(genre))
	wanted = fold.Replace(FoldName(strings.TrimSpace(wanted)))

	first, second, isPair := strings.Cut(genre, " & ")
	return genre == wanted || isPair && (first == wanted || second == wanted)
}

// Standing is how near a title is to being in the library, by the word of the app that listed it.
type Standing string

// The standings.
const (
	StandingAbsent Standing = "not_in_library"
	// StandingRequested waits for approval.
	StandingRequested Standing = "requested"
	// StandingWanted was approved or added, and has not arrived.
	StandingWanted    Standing = "wanted"
	StandingPartial   Standing = "partly_available"
	StandingAvailable Standing = "available"
	// StandingBlocklisted is on Seerr's blocklist or on Radarr's exclusion list.
	StandingBlocklisted Standing = "blocklisted"
	StandingUnknown     Standing = "unknown"
)

// Role is a person's part in a title.
type Role string

// The roles.
const (
	RoleDirector Role = "director"
	RoleActor    Role = "actor"
	RoleWriter   Role = "writer"
	RoleCreator  Role = "creator"
	RoleProducer Role = "producer"
	// RoleCrew is any other job.
	RoleCrew Role = "crew"
)

// OutsidePerson is someone who makes films or series.
type OutsidePerson struct {
	TMDB int
	Name string
	// Popularity only ranks people against each other.
	Popularity float64
	KnownFor   []string
}

// OutsideCollection is a series of films.
type OutsideCollection struct {
	TMDB   int
	Name   string
	Titles []OutsideTitle
}

// OutsideQuery is what a metadata service can narrow its own lists by. Zero fields narrow nothing.
type OutsideQuery struct {
	Genre string
	// From and To bound the day of the first showing.
	From, To   Time
	MinRating  float32
	MaxRuntime int
}

// FilmSuggestion is a row of the lists that Radarr suggests films in.
type FilmSuggestion struct {
	OutsideTitle
	Trending, Popular, Recommended bool
}

// NewIssue is a report that something is wrong with a title.
type NewIssue struct {
	// RecordID is the request manager's own id for the title.
	RecordID int
	// Kind is video, audio, subtitles or other.
	Kind    string
	Message string
	// Season and Episode are 0 for all of them.
	Season, Episode int
}

// FiledIssue is a report as the request manager keeps it.
type FiledIssue struct {
	ID, RecordID, ByUser int
	Kind                 string
	Season, Episode      int
	Open                 bool
}
