package media

import (
	"fmt"
	"strings"
)

// Release is something that an indexer offers.
type Release struct {
	// GUID is private: it often holds the indexer's key.
	GUID         string
	Name         string
	Indexer      Named
	Protocol     string
	Quality      Quality
	Languages    []Named
	Size         int64
	Published    Time
	AgeMinutes   int64
	Seeders      *int
	Leechers     *int
	ReleaseGroup string
	Approved     bool
	Rejections   []Rejection
	Formats      Formats
	IndexerFlags []string
	Categories   []string

	// One of these is set, by the app that answered.
	Episodes *EpisodeRelease
	Movie    *MovieRelease
	Listing  *ListedRelease
}

// EpisodeRelease is what Sonarr read in a release's name.
type EpisodeRelease struct {
	SeriesTitle     string `json:"seriesTitle,omitzero"`
	Season          *int   `json:"seasonNumber,omitzero"`
	Numbers         []int  `json:"episodeNumbers"`
	AbsoluteNumbers []int  `json:"absoluteEpisodeNumbers"`
	FullSeason      bool   `json:"fullSeason"`
	// AirDate is set for a release that is named by date.
	AirDate string `json:"-"`
	// SeriesID is the series that Sonarr takes it for, or 0.
	SeriesID int `json:"-"`
}

// MovieRelease is what Radarr read in a release's name.
type MovieRelease struct {
	Titles  []string `json:"movieTitles"`
	Year    int      `json:"year,omitzero"`
	Edition string   `json:"edition,omitzero"`
}

// ListedRelease is what Prowlarr passes on from the indexer.
type ListedRelease struct {
	Grabs *int `json:"grabs,omitzero"`
	Files *int `json:"files,omitzero"`
}

// Rejection is why an app would not take a release or a file.
type Rejection struct {
	Reason string `json:"reason"`
	Type   string `json:"type"`
}

// Scan says where to look for files to import: in a download, or else in a title's folder.
type Scan struct {
	Folder   string
	ClientID string
	TitleID  int
	Season   *int
}

// Candidate is a file that could be imported, and what it would become.
type Candidate struct {
	// Path, FolderName and ClientID are private.
	Path, FolderName, ClientID string

	FileName string
	Size     int64
	// InLibrary is set for a file that is already a title's own.
	InLibrary bool

	TitleID         int
	TitleName       string
	TitleExternalID int
	Season          *int
	Episodes        []Episode
	Quality         Quality
	Languages       []Named
	ReleaseGroup    string
	ReleaseType     string
	Formats         Formats
	// FlagBits goes back to the app; IndexerFlags is set when the app gave names instead.
	FlagBits     int
	IndexerFlags []string
	Rejections   []Rejection
}

// Reading covers all that a person would check before importing the file.
func (c Candidate) Reading() string {
	return fmt.Sprint(c.Size, c.TitleID, EpisodeIDs(c.Episodes), c.Quality, c.Languages, c.ReleaseGroup)
}

// Reasons joins the reasons of rejections.
func Reasons(rejections []Rejection) string {
	reasons := make([]string, len(rejections))
	for i, rejection := range rejections {
		reasons[i] = rejection.Reason
	}
	return strings.Join(reasons, "; ")
}

// EpisodeIDs lists the ids of episodes.
func EpisodeIDs(episodes []Episode) []int {
	ids := make([]int, len(episodes))
	for i, episode := range episodes {
		ids[i] = episode.ID
	}
	return ids
}
