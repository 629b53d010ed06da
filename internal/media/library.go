package media

import (
	"cmp"
	"fmt"
	"strings"
)

// Title is a series, a film or a collection of films. In a lookup result ID
// is zero unless the library has it.
type Title struct {
	Kind      Kind
	ID        int
	Name      string
	SortName  string
	Year      int
	Status    string
	Added     Time
	Monitored bool
	// Rating is out of 10, or 0 if there is none.
	Rating float32

	ProfileID  int
	TagIDs     []int
	RootFolder string
	Path       string
	FileCount  int
	SizeOnDisk int64

	TVDB, TMDB int
	IMDB       string

	Overview       string
	Genres         Texts
	Runtime        int
	Certification  string
	AlternateNames Texts

	// Series is set for a series, and Movie for a film or a collection.
	Series *SeriesFacts
	Movie  *MovieFacts
}

// SeriesFacts is what only a series has.
type SeriesFacts struct {
	Type string
	// Language is the original one.
	Language string
	Network  string
	Ended    bool
	// IgnoresNewSeasons is set when seasons that appear later are left unmonitored.
	IgnoresNewSeasons bool
	// SeasonCount leaves out specials, as Sonarr does.
	SeasonCount int
	Seasons     []Season
}

// MovieFacts is what only a film or a collection has.
type MovieFacts struct {
	MinimumAvailability string
	Studio              string
	// Quality is the name of its file's.
	Quality string
	// FileAdded is when its file arrived, or zero.
	FileAdded Time
	// Available is Radarr's verdict on whether it may look for the film yet.
	Available                 bool
	Cinema, Physical, Digital Time
	LastSearched              Time
	CollectionTMDB            int
	CollectionName            string
	// MovieCount and SearchOnAdd are a collection's.
	MovieCount  int
	SearchOnAdd bool
}

// HomeRelease is when a film can first be watched at home. Whatever is offered before then is probably fake.
// Radarr's own verdict will not do: it can be set to count a film as available once it is announced.
type HomeRelease struct {
	// Date is the earlier of its digital and disc dates, or zero.
	Date Time
	// Undated is set when it has neither, and is not old enough to count as released all the same.
	Undated bool
}

// HomeReleaseOf takes a film's dates and status as Radarr gives them.
func HomeReleaseOf(digital, physical Time, status string) HomeRelease {
	date := min(cmp.Or(digital, physical), cmp.Or(physical, digital))
	return HomeRelease{date, date == 0 && status != "released"}
}

// After reports whether it is still to come.
func (h HomeRelease) After(now Time) bool { return h.Undated || h.Date > now }

// HomeRelease is for a film.
func (t *Title) HomeRelease() HomeRelease {
	return HomeReleaseOf(t.Movie.Digital, t.Movie.Physical, t.Status)
}

// NotOut says why a search for the title would find only fakes, or returns "".
func (t *Title) NotOut(now Time) string {
	if t.Series != nil {
		if t.Status == "upcoming" {
			return "it has not aired yet"
		}
		return ""
	}

	home := t.HomeRelease()
	switch {
	case home.Undated:
		return "it is not out for home viewing yet"
	case home.After(now):
		return "it is not out for home viewing until " + home.Date.Day()
	}
	return ""
}

// Label names the title to a person.
func (t *Title) Label() string {
	year := fmt.Sprintf(" (%d)", t.Year)
	if t.Year == 0 || strings.HasSuffix(t.Name, year) {
		return t.Name
	}
	return t.Name + year
}

// ExternalID is the id by which the title's app adds it.
func (t *Title) ExternalID() int {
	if t.Kind == KindSeries {
		return t.TVDB
	}
	return t.TMDB
}

// Season returns one season of a series.
func (t *Title) Season(number int) (Season, bool) {
	if t.Series != nil {
		for _, season := range t.Series.Seasons {
			if season.Number == number {
				return season, true
			}
		}
	}
	return Season{}, false
}

// Season is one season of a series.
type Season struct {
	Number    int
	Monitored bool
	// EpisodeCount is those that have a file, or are monitored and have aired.
	EpisodeCount, TotalEpisodes int
	FileCount                   int
	SizeOnDisk                  int64
}

// Episode is one episode of a series.
type Episode struct {
	ID, SeriesID int
	SeriesName   string
	// SeriesTVDB is 0 where the app leaves the series out.
	SeriesTVDB     int
	Season, Number int
	AbsoluteNumber int
	Name           string
	Overview       string
	// AirDate is the network's local date, which can differ from Airs in UTC.
	AirDate    string
	Airs       Time
	Runtime    int
	FinaleType string
	Monitored  bool
	HasFile    bool
	FileID     int
	// LastSearched is zero until an indexer has been asked for it.
	LastSearched Time
	// SeriesUnmonitored is set where the app says so. It then ignores Monitored.
	SeriesUnmonitored bool
}

// CompareEpisodes orders by season and then by number.
func CompareEpisodes(a, b Episode) int {
	return cmp.Or(cmp.Compare(a.Season, b.Season), cmp.Compare(a.Number, b.Number))
}

// Code is the episode's number as people write it.
func (e Episode) Code() string { return fmt.Sprintf("S%02dE%02d", e.Season, e.Number) }

// Aired reports whether it has a time, and that has come.
func (e Episode) Aired(now Time) bool { return e.Airs != 0 && e.Airs <= now }

// Label names the episode to a person.
func (e Episode) Label() string { return strings.TrimSpace(e.SeriesName + " " + e.Code()) }

// File is an episode's or a film's file.
type File struct {
	ID, TitleID  int
	Season       int
	EpisodeIDs   []int
	RelativePath string
	Path         string
	Size         int64
	Added        Time
	Quality      Quality
	Languages    []Named
	ReleaseGroup string
	Edition      string
	Formats      Formats
	Streams      Streams
}

// Streams is what is inside a file.
type Streams struct {
	VideoCodec    string  `json:"videoCodec,omitzero"`
	AudioCodec    string  `json:"audioCodec,omitzero"`
	AudioChannels float64 `json:"audioChannels,omitzero"`
	Resolution    string  `json:"resolution,omitzero"`
	RunTime       string  `json:"runTime,omitzero"`
}

// Quality is a quality and its revision.
type Quality struct {
	ID         int    `json:"-"`
	Name       string `json:"name,omitzero"`
	Source     string `json:"source,omitzero"`
	Resolution int    `json:"resolution,omitzero"`
	Proper     bool   `json:"proper"`
	Repack     bool   `json:"repack"`
	// Modifier, Version and Real are kept so that the quality goes back as it came.
	Modifier string `json:"-"`
	Version  int    `json:"-"`
	Real     int    `json:"-"`
}

// WithRevisionOf returns q with the revision of another quality.
func (q Quality) WithRevisionOf(other Quality) Quality {
	q.Proper, q.Repack, q.Version, q.Real = other.Proper, other.Repack, other.Version, other.Real
	return q
}

// Formats is the custom formats that a release or file matched.
type Formats struct {
	Names []string `json:"customFormats,omitempty"`
	Score *int     `json:"customFormatScore,omitzero"`
}

// Rename is what renaming would do to one file.
type Rename struct {
	FileID   int
	From, To string
}

// RootFolder is a folder that holds titles.
type RootFolder struct {
	ID         int
	Path       string
	Accessible bool
	// Free is the space left on its disk, or nil if the app cannot say.
	Free *int64
}

// RootPaths lists the paths of root folders.
func RootPaths(roots []RootFolder) (paths []string) {
	for _, root := range roots {
		paths = append(paths, root.Path)
	}
	return paths
}

// FileEdit is a change to what is recorded about a file. A zero field is left alone.
type FileEdit struct {
	Quality      *Quality
	Languages    []Named
	ReleaseGroup string
}

// Names lists the names of things.
func Names(things []Named) []string {
	var names []string
	for _, thing := range things {
		if thing.Name != "" {
			names = append(names, thing.Name)
		}
	}
	return names
}

// IDs lists the ids of things.
func IDs(things []Named) []int {
	ids := make([]int, len(things))
	for i, thing := range things {
		ids[i] = thing.ID
	}
	return ids
}
