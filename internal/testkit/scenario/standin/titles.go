package standin

import (
	"fmt"
	"strings"
)

// Title is an invented film or series that came out long ago.
type Title struct {
	// ID is a film's TMDb id or a series' TVDB id.
	ID   int
	Name string
	Year int
	// Seasons holds the number of episodes in each season, from the first. A film has none.
	Seasons []int
}

// IsSeries tells a series from a film.
func (t Title) IsSeries() bool { return len(t.Seasons) > 0 }

func (t Title) imdbID() string { return fmt.Sprintf("tt9%d", t.ID) }

func (t Title) minutes() int {
	if t.IsSeries() {
		return 45
	}
	return 100
}

// Flaw is what is wrong with a release.
type Flaw int

const (
	// Sound downloads and is imported.
	Sound Flaw = iota
	// Dead is listed with seeders, but nobody has its data.
	Dead
	// Program holds an .exe in place of the video.
	Program
	// Mislabelled has another title's name. Only the indexer's id says what it is, so the app will not import it unasked.
	Mislabelled
)

// Release is a WEB-DL torrent of a film, an episode or a season.
type Release struct {
	Title Title
	// Season is set for a series. With Episode 0 the release is the whole season.
	Season, Episode int
	// Height is 720, 1080 or 2160.
	Height int
	Group  string
	Flaw   Flaw
}

// Name is the release's name on the indexer.
func (r Release) Name() string {
	title := r.Title.Name
	if r.Flaw == Mislabelled {
		title = "Working Title"
	}

	var part string
	switch {
	case !r.Title.IsSeries():
		part = fmt.Sprint(r.Title.Year)
	case r.Episode == 0:
		part = fmt.Sprintf("S%02d", r.Season)
	default:
		part = fmt.Sprintf("S%02dE%02d", r.Season, r.Episode)
	}
	return fmt.Sprintf("%s.%s.%dp.WEB-DL.x264-%s", strings.ReplaceAll(title, " ", "."), part, r.Height, r.Group)
}

// FileSize is the size of each of its files. It differs by height, so a size tells which release a file came from.
func (r Release) FileSize() int64 { return int64(r.Height) * 1000 }

// Size is the size of all its files.
func (r Release) Size() int64 { return r.FileSize() * int64(len(r.fileNames())) }

func (r Release) fileNames() []string {
	extension := ".mkv"
	if r.Flaw == Program {
		extension = ".exe"
	}
	if !r.Title.IsSeries() || r.Episode != 0 {
		return []string{r.Name() + extension}
	}

	var names []string
	for n := range r.Title.Seasons[r.Season-1] {
		single := r
		single.Episode = n + 1
		names = append(names, single.Name()+extension)
	}
	return names
}
