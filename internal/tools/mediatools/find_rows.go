package mediatools

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"bosun/internal/facts"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/tools/titles"
)

const (
	// Up to this many titles are asked about one by one, and more from the apps' whole lists.
	fewTitles       = 3
	maxAiringsShown = 7
)

// findRow is where one title stands, from request to watched.
type findRow struct {
	titles.Candidate
	// Status is the furthest that it has come.
	Status      string           `json:"status"`
	Episodes    string           `json:"episodes,omitzero"`
	SizeGB      float64          `json:"sizeGB,omitzero"`
	Quality     string           `json:"quality,omitzero"`
	Rating      float32          `json:"rating,omitzero"`
	Added       string           `json:"added,omitzero"`
	Airs        []string         `json:"airs,omitzero"`
	Requested   string           `json:"requested,omitzero"`
	Downloading string           `json:"downloading,omitzero"`
	PlayableOn  []string         `json:"playableOn,omitzero"`
	Watched     media.WatchState `json:"watched,omitzero"`
	LastWatched string           `json:"lastWatched,omitzero"`
	description
	references
	particulars
}

func (f *finder) rows(listed []*facts.Title, notes selectionNotes) []findRow {
	rows := make([]findRow, len(listed))
	if len(listed) == 0 {
		return rows
	}

	// What every row needs is read side by side, and not as each row comes to it.
	breadth := facts.OneTitle
	reads := slices.Concat(f.queueReads(), f.indexReads())
	if len(listed) > fewTitles {
		breadth = facts.WholeLists
		reads = append(reads, func() { f.reader.OpenRequests() })
		if f.viewer == nil {
			reads = append(reads, f.watchLogReads()...)
		}
	}

	detailed := f.detailed(listed)
	withReferences := takesReferences(f.call)
	for i, title := range listed {
		entry := f.entryOf(title, notes)
		reads = append(reads, func() {
			places := f.placesOf(title, entry)
			rows[i] = f.row(title, entry, places, breadth)
			rows[i].Airs = airingLabels(notes.airings[title.Key()])

			if withReferences {
				rows[i].references = referencesOf(f.call, title)
			}
			if slices.Contains(detailed, title) {
				f.addParticulars(&rows[i], title, entry, places)
			}
		})
	}
	f.reader.Parallel(reads...)
	return rows
}

// The next three return reads that only fill the reader, which lists their failures as unchecked.

func (f *finder) queueReads() []func() {
	return lists.Map(f.scope.managers, func(arr *stack.Arr) func() {
		return func() { _, _ = f.reader.Queue(arr) }
	})
}

func (f *finder) indexReads() []func() {
	return lists.Map(f.reader.Servers(), func(server facts.Server) func() {
		return func() { _, _ = f.reader.Index(server, f.freshness) }
	})
}

func (f *finder) watchLogReads() []func() {
	return lists.Map(f.reader.Servers(), func(server facts.Server) func() {
		return func() { _, _ = f.reader.WatchLog(server) }
	})
}

// entryOf finds a match from outside among the joined titles too, since a server may have it.
func (f *finder) entryOf(title *facts.Title, notes selectionNotes) *facts.Entry {
	entry := notes.entries[title.Key()]
	if entry == nil && f.selection != nil {
		entry = f.selection.Find(title.Kind, title.ProviderIDs())
	}
	if entry == nil {
		entry = title.Entry()
	}
	return entry
}

func (f *finder) placesOf(title *facts.Title, entry *facts.Entry) []facts.Place {
	places := f.reader.PlacesOf(title.Title, f.freshness)
	if f.viewer != nil {
		return viewersPlaces(entry, places)
	}
	return places
}

func (f *finder) row(title *facts.Title, entry *facts.Entry, places []facts.Place, breadth facts.Breadth) findRow {
	row := findRow{
		Candidate:   titles.CandidateOf(title),
		SizeGB:      math.Round(float64(title.Size())/1e8) / 10,
		Rating:      float32(math.Round(float64(entry.Rating)*10) / 10),
		Added:       f.day(title.Added),
		description: descriptionOf(entry),
	}
	row.addFiles(title)

	requests := f.reader.VisibleRequestsOf(title.Title, breadth)
	if len(requests) > 0 {
		row.Requested = describeRequest(requests[len(requests)-1], title.Title)
	}

	downloads, queueErr := f.reader.DownloadsOf(title)
	row.Downloading = describeDownloads(downloads)

	for _, place := range places {
		row.PlayableOn = append(row.PlayableOn, place.Server.Name)
	}

	switch {
	case len(f.reader.Servers()) == 0 || !title.OnDisk() && row.PlayableOn == nil:
	case f.viewer != nil:
		row.Watched = viewersState(entry)
		row.LastWatched = f.viewersLastWatched(entry)
	default:
		watch := f.reader.WatchOf(title, f.freshness, breadth)
		row.Watched = watch.State()
		row.LastWatched = f.lastWatched(title, watch)
	}

	row.Status = statusOf(title, progress{
		playable:    row.PlayableOn != nil,
		downloading: row.Downloading != "",
		requested:   slices.ContainsFunc(requests, media.Request.Open),
		unread:      queueErr != nil || slices.ContainsFunc(f.scope.managing(title.Kind), f.reader.LibraryFailed),
	})
	return row
}

// describeRequest says what a request is for, unless that is the whole title in standard quality.
func describeRequest(request media.Request, title *media.Title) string {
	text := fmt.Sprintf("by %s, %s", request.By.DisplayName, request.Status.Label)

	var all []int
	if title.Series != nil {
		for _, season := range title.Series.Seasons {
			if season.Number > 0 {
				all = append(all, season.Number)
			}
		}
	}
	if len(request.Seasons) > 0 && !slices.Equal(request.Seasons, all) {
		text += ", for " + media.SeasonWords(request.Seasons)
	}

	if request.Is4K {
		text += ", in 4K"
	}
	return text
}

func (row *findRow) addFiles(title *facts.Title) {
	var episodes, qualities []string
	for _, held := range title.Copies {
		switch {
		case held.Series != nil:
			episodes = append(episodes, fmt.Sprintf("%d/%d", held.FileCount, held.WantedEpisodes()))
		case held.Movie.Quality != "":
			qualities = append(qualities, held.Movie.Quality)
		}
	}

	row.Episodes = strings.Join(episodes, ", ")
	row.Quality = strings.Join(qualities, ", ")
}

// day is blank for a time that is not known.
func (f *finder) day(t media.Time) string {
	if t == 0 {
		return ""
	}
	return t.UTC().In(f.reader.Stack().Settings.Zone).Format(time.DateOnly)
}

func (f *finder) lastWatched(title *facts.Title, watch media.Watch) string {
	last, watched := watch.Last()
	if !watched {
		return ""
	}

	text := strings.TrimSpace(f.day(last.LastPlayed) + " by " + last.User)
	if title.Kind == media.KindSeries {
		text += " (" + media.Count(last.Finished, "episode") + ")"
	}
	return text
}

func airingLabels(airings []facts.Airing) []string {
	var labels []string
	for _, airing := range airings {
		labels = lists.AppendNew(labels, airing.Label)
	}
	return media.Abridged(labels, maxAiringsShown)
}

// progress is what decides a title's status, besides its own records.
type progress struct {
	playable    bool
	downloading bool
	requested   bool
	// unread is set when a library or a queue that might have the title could not be read.
	unread bool
}

func statusOf(title *facts.Title, p progress) string {
	partly := ""
	if title.Missing() {
		partly = "partly_"
	}
	inLibrary := title.Copies != nil

	switch {
	// A server can list a title whose files have gone, until its next scan.
	case p.playable && (title.OnDisk() || !inLibrary):
		return partly + "playable"
	case title.OnDisk():
		return partly + "on_disk"
	case p.downloading:
		return "downloading"
	case p.unread:
		return "unknown"
	case !inLibrary && p.requested:
		return "requested"
	case !inLibrary:
		return "not_in_library"
	case title.Missing():
		return "missing"
	case slices.ContainsFunc(title.Copies, awaitsRelease):
		return "not_released"
	}
	return "unmonitored"
}

// awaitsRelease is for a copy that has no file and is missing nothing.
func awaitsRelease(held facts.Copy) bool {
	return held.Monitored && (held.Movie != nil || held.Status == "upcoming")
}

func describeDownloads(downloads []media.Download) string {
	var states []string
	var size, left int64
	for _, download := range downloads {
		state := download.Evidence.Status
		if state == "completed" && download.Evidence.TrackedState != "" {
			state = download.Evidence.TrackedState
		}
		states = lists.AppendNew(states, state)
		size += download.Progress.Size
		left += download.Progress.Remaining
	}

	text := strings.Join(states, ", ")
	if size > 0 {
		text = fmt.Sprintf("%d%% %s", (size-left)*100/size, text)
	}
	if len(downloads) > 1 {
		text = fmt.Sprintf("%d downloads, %s", len(downloads), text)
	}
	return text
}
