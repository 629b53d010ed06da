package media

import (
	"context"
	"fmt"
	"strings"
)

// Player is an app that people watch through.
type Player interface {
	// Playing lists the current streams, paused ones too.
	Playing(ctx context.Context) ([]Playback, error)
}

// Server is a media server. Its ids mean nothing to any other app, and a
// method that takes one fails with stale_reference for one that it lacks.
type Server interface {
	Player
	AccessChecker
	About(ctx context.Context) (ServerInfo, error)
	Libraries(ctx context.Context) ([]ServerLibrary, error)
	// Index returns every film and series as of at most a minute ago, or as of now when fresh is set.
	Index(ctx context.Context, fresh bool) (*ItemIndex, error)
	// Item returns one with all of its paths.
	Item(ctx context.Context, id string) (*Item, error)
	// Episodes lists those of a series that have a file, with all of their paths.
	Episodes(ctx context.Context, seriesID string) ([]*Item, error)
	// Search finds films, series and episodes by name, best match first.
	Search(ctx context.Context, text string, limit int) ([]*Item, error)
	// RecentlyAdded lists films and episodes, newest first. A blank library is all of them.
	RecentlyAdded(ctx context.Context, libraryID string, limit int) ([]*Item, error)
	// RecentlyWatched lists plays, newest first. A blank user is everyone.
	RecentlyWatched(ctx context.Context, user string, limit int) (Plays, error)
	// Watch reads who has watched one item. A series counts its episodes.
	Watch(ctx context.Context, id string) (Watch, error)
	// WatchAll reads who has watched each film and series. It is never cached.
	WatchAll(ctx context.Context) (WatchLog, error)
	// Hidden lists by library id the users who cannot see it. told is false if the server does not say that of everyone.
	Hidden(ctx context.Context) (users map[string][]string, told bool, err error)
	// Scan looks for new and removed files in a library, or in just one folder of it.
	Scan(ctx context.Context, libraryID, folder string) error
	// Refresh fetches an item's metadata again.
	Refresh(ctx context.Context, id string) error
}

// ScanKeeper is a server that dates its scan of everything, and not each library's.
type ScanKeeper interface {
	// LastScan is zero before the first.
	LastScan(ctx context.Context) (ScanResult, error)
}

// ScanResult is how a scan ended.
type ScanResult struct {
	Ended   Time   `json:"ended"`
	Outcome string `json:"outcome"`
}

// ServerInfo is what a media server says of itself.
type ServerInfo struct {
	// ID is what other apps know the server by: Plex's machine identifier, or Jellyfin's or Emby's server id.
	ID       string `json:"-"`
	Name     string `json:"name,omitzero"`
	Version  string `json:"version"`
	Platform string `json:"platform,omitzero"`
}

// ServerLibrary is one library of a media server.
type ServerLibrary struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Holds is movie, series, mixed, or the server's word for something else.
	Holds    Kind     `json:"holds"`
	Folders  []string `json:"folders,omitempty"`
	Scanning bool     `json:"scanning,omitzero"`
	// Disabled is set for a library that is switched off, and so shown to nobody.
	Disabled bool `json:"disabled,omitzero"`
	// Country is whose age ratings it fetches, where it has a setting of its own.
	Country string `json:"-"`
	// Scanned is zero where the server does not say.
	Scanned Time `json:"scanned,omitzero"`
}

// KindMixed is a library of both films and series.
const KindMixed Kind = "mixed"

// HasTitles reports whether the library is for films or series.
func (l ServerLibrary) HasTitles() bool {
	return l.Holds == KindMovie || l.Holds == KindSeries || l.Holds == KindMixed
}

// ProviderIDs name a title across apps. A zero id is unknown.
type ProviderIDs struct {
	TMDB int    `json:"tmdbId,omitzero"`
	TVDB int    `json:"tvdbId,omitzero"`
	IMDB string `json:"imdbId,omitzero"`
}

// ProviderIDs returns the ids by which a media server knows the title.
func (t *Title) ProviderIDs() ProviderIDs {
	return ProviderIDs{TMDB: t.TMDB, TVDB: t.TVDB, IMDB: t.IMDB}
}

// Item is a film, series, season or episode as a media server holds it.
type Item struct {
	ID   string
	Kind Kind
	Name string
	Year int
	// LibraryID is always set in an index, and elsewhere when the server says.
	LibraryID string
	// ProviderIDs are a film's or a series'.
	ProviderIDs
	Added Time
	// Paths are the files of a film or an episode, or the folders of a series, as the server sees them.
	Paths []string
	// MorePaths is set when it has versions or parts whose files are not in Paths.
	MorePaths bool

	// The rest places a season or an episode. LastNumber ends a run of episodes in one item.
	SeriesID, SeriesName       string
	Season, Number, LastNumber int
}

// TitleID is the id of the film or series that the item is or belongs to.
func (i *Item) TitleID() string {
	if i.SeriesID != "" {
		return i.SeriesID
	}
	return i.ID
}

// Covers reports whether the item is, or includes, that episode.
func (i *Item) Covers(season, number int) bool {
	return i.Kind == KindEpisode && i.Season == season && number >= i.Number && number <= max(i.Number, i.LastNumber)
}

// Label names the item to a person.
func (i *Item) Label() string {
	switch i.Kind {
	case KindEpisode:
		code := Episode{Season: i.Season, Number: i.Number}.Code()
		if i.LastNumber > i.Number {
			code += fmt.Sprintf("-E%02d", i.LastNumber)
		}
		return strings.TrimSpace(i.SeriesName + " " + code + " " + i.Name)
	case KindSeason:
		return strings.TrimSpace(fmt.Sprintf("%s season %d", i.SeriesName, i.Season))
	}
	return (&Title{Name: i.Name, Year: i.Year}).Label()
}

// Delivery is how a stream gets from the file to the player.
type Delivery string

// The deliveries. A direct stream is repackaged but not encoded again.
const (
	DirectPlay   Delivery = "direct_play"
	DirectStream Delivery = "direct_stream"
	Transcode    Delivery = "transcode"
)

// Playback is one current stream.
type Playback struct {
	User string
	// UserID is the account's id on its server, as in Viewer.
	UserID string
	// Client is the player's product name, never the device's own name or address.
	Client string
	// Item is what is playing, and Title its film or series with the provider
	// ids. For anything else, such as music, Title is the item again.
	Item, Title *Item
	Paused      bool
	Percent     int
	// Remote is set when the server says that the player is outside its network.
	Remote bool
	// Relayed is set when the stream passes through the relay of the server's makers, which limits its bitrate.
	Relayed  bool
	Bitrate  Bitrate
	Delivery Delivery
	// Transcoding is set unless the delivery is direct play.
	Transcoding *Transcoding
	// Causes say in plain words why it is not played as it is.
	Causes []string
	// Inferred lists what the server does not state, and the adapter has worked out.
	Inferred []Inference
}

// Label words the stream for a question: "guest" is watching "Heat (1995)".
func (p Playback) Label() string {
	verb := "is watching"
	if p.Paused {
		verb = "has paused"
	}
	return fmt.Sprintf("%q %s %q", p.User, verb, p.Item.Label())
}
