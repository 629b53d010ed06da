package pvr

import (
	"fmt"
	"time"
)

// view is how much of a title a route fills in.
type view int

const (
	// embedded is the bare record, as inside a queue or history row.
	embedded view = iota
	// listed adds statistics, as in the calendar.
	listed
	// complete adds the root folder too, as in the library itself.
	complete
	// lookedUp has the folder and poster of a search result.
	lookedUp
)

// titleResource is what a series and a movie have in common.
type titleResource struct {
	Title            string      `json:"title"`
	SortTitle        string      `json:"sortTitle"`
	CleanTitle       string      `json:"cleanTitle"`
	TitleSlug        string      `json:"titleSlug"`
	Status           string      `json:"status"`
	Overview         string      `json:"overview"`
	OriginalLanguage language    `json:"originalLanguage"`
	Images           []image     `json:"images"`
	RemotePoster     string      `json:"remotePoster,omitempty"`
	Year             int         `json:"year"`
	Path             string      `json:"path,omitempty"`
	RootFolderPath   string      `json:"rootFolderPath,omitempty"`
	Folder           string      `json:"folder,omitempty"`
	QualityProfileID int         `json:"qualityProfileId"`
	Monitored        bool        `json:"monitored"`
	Runtime          int         `json:"runtime"`
	ImdbID           string      `json:"imdbId,omitempty"`
	Certification    string      `json:"certification,omitempty"`
	Genres           []string    `json:"genres"`
	Tags             []int       `json:"tags"`
	Added            time.Time   `json:"added"`
	AddOptions       *addOptions `json:"addOptions,omitempty"`
	ID               int         `json:"id,omitempty"`
}

type image struct {
	CoverType string `json:"coverType"`
	URL       string `json:"url,omitempty"`
	RemoteURL string `json:"remoteUrl"`
}

func (a *App) renderTitle(t *title, v view) any {
	if a.tv {
		return a.renderSeries(t, v)
	}
	return a.renderMovie(t, v)
}

func (a *App) renderCommon(t *title, v view, covers ...string) titleResource {
	about := a.description(t.metadata)
	out := titleResource{
		ID: t.id, Title: t.name, SortTitle: sortTitle(t.name), CleanTitle: cleanTitle(t.name),
		Overview: about.Overview, OriginalLanguage: a.originalLanguage(t.metadata),
		Year: t.year, Path: t.path, QualityProfileID: t.profileID, Monitored: t.monitored, Runtime: t.runtime,
		ImdbID: t.imdbID, Genres: t.genres, Tags: tagSet(t.tags), Added: t.added, AddOptions: t.options,
		Certification: about.AgeRating,
	}
	for _, cover := range covers {
		art := image{CoverType: cover, RemoteURL: fmt.Sprintf("https://images.example/t/p/original/%020d-%s.jpg", t.externalID, cover)}
		if t.id == 0 {
			art.URL = fmt.Sprintf("/MediaCoverProxy/%064d/%s.jpg", t.externalID, cover)
		} else if v == complete || v == lookedUp {
			art.URL = fmt.Sprintf("/MediaCover/%d/%s.jpg?lastWrite=639000000000000000", t.id, cover)
		}
		out.Images = append(out.Images, art)
	}
	switch v {
	case complete:
		out.RootFolderPath = a.rootOf(t.path)
	case lookedUp:
		out.Folder, out.RemotePoster = a.folderName(t.metadata), out.Images[0].RemoteURL
	}
	return out
}
