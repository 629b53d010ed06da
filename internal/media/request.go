package media

import (
	"cmp"
	"slices"
)

// RequestType is what can be requested. TMDB numbers movies and shows apart, so an id needs one.
type RequestType string

// The types.
const (
	RequestMovie RequestType = "movie"
	RequestTV    RequestType = "tv"
)

// RequestState is the state of a request, or of the title that it is for.
// Compare labels: a code's meaning depends on the server. The zero value was not sent.
type RequestState struct {
	Raw   int          `json:"raw"`
	Label RequestLabel `json:"label"`
}

// RequestLabel names a RequestState.
type RequestLabel string

// The labels of a request.
const (
	RequestPending      RequestLabel = "pending"
	RequestApproved     RequestLabel = "approved"
	RequestDeclined     RequestLabel = "declined"
	RequestFailed       RequestLabel = "failed"
	RequestCompleted    RequestLabel = "completed"
	RequestUnrecognized RequestLabel = "unrecognized"
)

// The labels of a title or a season.
const (
	StockUnknown     RequestLabel = "unknown"
	StockPending     RequestLabel = "pending"
	StockProcessing  RequestLabel = "processing"
	StockPartial     RequestLabel = "partially_available"
	StockAvailable   RequestLabel = "available"
	StockBlocklisted RequestLabel = "blocklisted"
	StockDeleted     RequestLabel = "deleted"
)

// Stock is how much of a title or a season the request manager believes to be there, in each quality.
type Stock struct{ Standard, FourK RequestState }

// In returns the state in one quality.
func (s Stock) In(is4K bool) RequestState {
	if is4K {
		return s.FourK
	}
	return s.Standard
}

// Requester is a user of Seerr. Only the id and the display name are ever shown.
type Requester struct {
	ID          int    `json:"id"`
	DisplayName string `json:"displayName"`

	// Instance is the Seerr that has the user. Adapters leave it blank, for whoever joins several.
	Instance string `json:"-"`
	// Accounts are theirs on the media servers. With none, nothing says what they have watched.
	Accounts []AccountKey `json:"-"`
	// UniqueName is their user name on plex.tv, or blank.
	UniqueName string `json:"-"`
	// Withheld is set in place of all that for someone whom the caller may not know of.
	Withheld bool `json:"-"`
}

// Request is one person's request for a movie or for seasons of a show.
type Request struct {
	ID             int
	Type           RequestType
	TMDBID, TVDBID int
	Status         RequestState
	Is4K           bool
	Seasons        []int
	By             Requester

	// Stock is the whole title's: see OwnStock. SeasonStock is nil for a movie and for a row of a list.
	Stock       Stock
	SeasonStock SeasonStock
	// LastSeasonArrived is when a season of the show last became available, or else when the show was first tracked.
	LastSeasonArrived Time
	// InService is set once the manager knows the title's id in a service of the request's quality.
	InService bool

	// ServerID is nil for default routing, and 0 is a real server.
	ServerID         *int
	ProfileName      string
	Created, Updated Time
	// ProfileID and RootFolder are zero for the server's own. The folder is private.
	ProfileID  int
	RootFolder string
}

// Open reports whether the request still stands in the way of another like it.
func (r Request) Open() bool {
	return r.Status.Label != RequestDeclined && r.Status.Label != RequestCompleted
}

// Verdict is what a manager does with a request.
type Verdict string

// The verdicts.
const (
	Approve Verdict = "approve"
	Decline Verdict = "decline"
	Retry   Verdict = "retry"
)

// RequestQuery selects requests. Blank fields leave the server's defaults: all, newest first.
type RequestQuery struct {
	// Filter is all, approved, available, pending, processing, unavailable, failed, deleted or completed.
	Filter string
	Type   RequestType
	By     int
	// Sort is added or modified.
	Sort       string
	Ascending  bool
	Take, Skip int
}

// Requestable is a title as the request manager knows it. A search fills in the fields down to Stock.
type Requestable struct {
	Type           RequestType
	TMDBID         int
	Name, Overview string
	Year           int
	Vote           *float64
	// Tracked is set when the manager has a record of the title. Without one, Stock is unknown.
	Tracked bool
	Stock   Stock

	// TVDBID is 0 for a show that cannot be handed to Sonarr.
	TVDBID           int
	Runtime          int
	ProductionStatus string
	Seasons          []RequestableSeason
	// Requests are everyone's, in both qualities, oldest first.
	Requests   []Request
	OpenIssues []RequestIssue
	// Withheld has, in place of Requests, those of people whom the caller may not know of. They have no id and no requester, and are never shown.
	Withheld []Request
}

// EveryRequest returns the withheld requests too, oldest first, to tell what a new one would clash with.
func (t Requestable) EveryRequest() []Request {
	if len(t.Withheld) == 0 {
		return t.Requests
	}

	all := slices.Concat(t.Withheld, t.Requests)
	slices.SortStableFunc(all, func(a, b Request) int { return cmp.Compare(a.Created, b.Created) })
	return all
}

// Latest returns the newest request in any state or quality, or nil.
func (t Requestable) Latest() *Request {
	if len(t.Requests) == 0 {
		return nil
	}
	return new(slices.MaxFunc(t.Requests, func(a, b Request) int { return cmp.Or(cmp.Compare(a.Created, b.Created), a.ID-b.ID) }))
}

// Season returns the season with that number, or nil.
func (t Requestable) Season(number int) *RequestableSeason {
	if at := slices.IndexFunc(t.Seasons, func(s RequestableSeason) bool { return s.Number == number }); at >= 0 {
		return &t.Seasons[at]
	}
	return nil
}

// RequestableSeason is one season of a show. Number 0 is Specials.
type RequestableSeason struct {
	Number   int     `json:"seasonNumber"`
	Name     string  `json:"name"`
	Episodes int     `json:"episodeCount"`
	AirDate  *string `json:"airDate"`
	Stock    Stock   `json:"-"`
}

// RequestableEpisode is one episode of a season.
type RequestableEpisode struct {
	Number   int     `json:"episodeNumber"`
	Name     string  `json:"name"`
	AirDate  *string `json:"airDate"`
	Overview string  `json:"overview,omitzero"`
}

// RequestIssue is a user's report that something is wrong with a title. Its comments are left behind.
type RequestIssue struct {
	ID int `json:"issueId"`
	// Kind is video, audio, subtitles or other.
	Kind string `json:"kind"`
	// Season and Episode are 0 for all of them.
	Season  int       `json:"season,omitzero"`
	Episode int       `json:"episode,omitzero"`
	By      Requester `json:"reportedBy"`
	Created Time      `json:"createdAt,omitzero"`
}

// NewRequest is the exact body that files a request.
type NewRequest struct {
	Type   RequestType `json:"mediaType"`
	TMDBID int         `json:"mediaId"`
	// Is4K is always sent: without it the server's check for duplicates finds none.
	Is4K bool `json:"is4k"`
	// Seasons is "all" or a []int, and nil for a movie.
	Seasons           any    `json:"seasons,omitzero"`
	ServerID          *int   `json:"serverId,omitzero"`
	ProfileID         int    `json:"profileId,omitzero"`
	RootFolder        string `json:"rootFolder,omitzero"`
	LanguageProfileID int    `json:"languageProfileId,omitzero"`
}

// RequestRights is what one user may do about one type of title in one quality.
type RequestRights struct {
	User                     Requester
	MayRequest, AutoApproved bool
	// MayRoute is whether they may choose a server, profile or folder, and May4K whether they may request the type in 4K.
	MayRoute, May4K bool
}

// RequestSight is whose requests and issues a user may see, besides their own.
type RequestSight struct {
	AllRequests, AllIssues bool
}

// RequestQuota is a user's allowance of movies, or of seasons. With Limit 0 there is no limit.
type RequestQuota struct {
	Limit, Used, Remaining int
	// Days is the period over which requests count.
	Days       int
	Restricted bool
}

// Allows reports whether so many more movies or seasons may be requested.
func (q RequestQuota) Allows(count int) bool {
	return !q.Restricted && (q.Limit == 0 || count <= q.Remaining)
}

// RequestSettings is what the request manager allows.
type RequestSettings struct {
	MediaServer     string `json:"mediaServer"`
	Movie4K         bool   `json:"movie4kEnabled"`
	Series4K        bool   `json:"series4kEnabled"`
	PartialRequests bool   `json:"partialRequestsEnabled"`
	Specials        bool   `json:"specialEpisodesEnabled"`
}

// Allows4K reports whether a default 4K server exists for the type.
func (s RequestSettings) Allows4K(kind RequestType) bool {
	return kind == RequestMovie && s.Movie4K || kind == RequestTV && s.Series4K
}

// RequestService is a Radarr or Sonarr that the request manager hands requests to.
type RequestService struct {
	// Kind is radarr or sonarr.
	Kind            string `json:"kind"`
	ID              int    `json:"serverId"`
	Name            string `json:"name"`
	IsDefault       bool   `json:"isDefault"`
	Is4K            bool   `json:"is4k"`
	ActiveProfileID int    `json:"activeProfileId"`
	// ActiveFolder is the root folder that requests go to. It is private.
	ActiveFolder string `json:"-"`
}

// RequestOptions is what a request may choose from on one service.
type RequestOptions struct {
	Profiles []Named         `json:"profiles,omitzero"`
	Folders  []RequestFolder `json:"rootFolders,omitzero"`
}

// RequestFolder is a root folder, with its free space in bytes if known.
type RequestFolder struct {
	Path      string `json:"path"`
	FreeSpace *int64 `json:"freeSpace,omitzero"`
}

// RequestRoute is a service, and whether the request manager got an answer from it.
type RequestRoute struct {
	RequestService
	Reachable bool `json:"reachable"`
}
