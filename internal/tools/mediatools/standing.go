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
)

// Up to this many titles are asked about one by one, and more from the apps' whole lists.
const fewTitles = 3

// standing is where one title stands, from request to watched.
type standing struct {
	candidate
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
}

func (f *surroundings) standings(works []*work, airs map[facts.TitleKey][]string) []standing {
	rows := make([]standing, len(works))
	if len(works) == 0 {
		return rows
	}
	alone := len(works) <= fewTitles
	reads := []func(){func() { f.queues() }, func() { f.indexes() }}
	if !alone {
		reads = append(reads, func() { f.watchLogs() }, func() { f.openRequests() })
	}
	for i, w := range works {
		reads = append(reads, func() { rows[i] = f.standing(w, alone) })
	}
	f.survey.together(reads...)
	for i, w := range works {
		const shown = 7
		rows[i].Airs = media.Abridged(airs[facts.KeyOf(w.Title)], shown)
	}
	return rows
}

func (f *surroundings) standing(w *work, alone bool) standing {
	zone := f.survey.Stack.Settings.Zone
	day := func(t media.Time) string {
		if t == 0 {
			return ""
		}
		return t.UTC().In(zone).Format(time.DateOnly)
	}
	row := standing{candidate: candidateOf(w), SizeGB: math.Round(float64(w.Size())/1e8) / 10, Rating: float32(math.Round(float64(w.Rating)*10) / 10), Added: day(w.Added)}
	var episodes, qualities []string
	for _, held := range w.Copies {
		if held.Series != nil {
			episodes = append(episodes, fmt.Sprintf("%d/%d", held.FileCount, held.WantedEpisodes()))
		} else if held.Movie.Quality != "" {
			qualities = append(qualities, held.Movie.Quality)
		}
	}
	row.Episodes, row.Quality = strings.Join(episodes, ", "), strings.Join(qualities, ", ")
	requests := f.requestsOf(w, alone)
	if len(requests) > 0 {
		latest := requests[len(requests)-1]
		row.Requested = fmt.Sprintf("by %s, %s", latest.By.DisplayName, latest.Status.Label)
	}
	downloads := f.downloadsOf(w)
	row.Downloading = describeDownloads(downloads)
	for _, m := range f.servers {
		if index := f.indexes()[m.Name]; index != nil && index.Find(w.Kind, w.ProviderIDs()) != nil {
			row.PlayableOn = append(row.PlayableOn, m.Name)
		}
	}
	if len(f.servers) > 0 && (w.OnDisk() || row.PlayableOn != nil) {
		watch := f.watchOf(w, alone)
		row.Watched = watch.State()
		if last, ok := watch.Last(); ok {
			row.LastWatched = strings.TrimSpace(day(last.LastPlayed) + " by " + last.User)
			if w.Kind == media.KindSeries {
				row.LastWatched += " (" + media.Count(last.Finished, "episode") + ")"
			}
		}
	}
	row.Status = f.status(w, row, slices.ContainsFunc(requests, media.Request.Open))
	return row
}

func (f *surroundings) status(w *work, row standing, requested bool) string {
	partly := ""
	if w.Missing() {
		partly = "partly_"
	}
	queueUnread := func(h holding) bool { return f.queues()[h.Arr.Name] == nil }
	switch {
	// A server can list a title whose files have gone, until its next scan.
	case row.PlayableOn != nil && (w.OnDisk() || w.Copies == nil):
		return partly + "playable"
	case w.OnDisk():
		return partly + "on_disk"
	case row.Downloading != "":
		return "downloading"
	case slices.ContainsFunc(f.survey.managing(w.Kind), f.survey.isUnlisted) || slices.ContainsFunc(w.Copies, queueUnread):
		return "unknown"
	case w.Copies == nil && requested:
		return "requested"
	case w.Copies == nil:
		return "not_in_library"
	case w.Missing():
		return "missing"
	case slices.ContainsFunc(w.Copies, func(h holding) bool { return h.Monitored && (h.Movie != nil || h.Status == "upcoming") }):
		return "not_released"
	}
	return "unmonitored"
}

func describeDownloads(downloads []media.Download) string {
	var states []string
	var size, left int64
	for _, d := range downloads {
		state := d.Evidence.Status
		if state == "completed" && d.Evidence.TrackedState != "" {
			state = d.Evidence.TrackedState
		}
		states = lists.AppendNew(states, state)
		size, left = size+d.Progress.Size, left+d.Progress.Remaining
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
