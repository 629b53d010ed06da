package household

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"bosun/internal/facts"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const (
	overviewLength = 120
	maxGenres      = 6
)

type discoverRow struct {
	Title   string     `json:"title"`
	Year    int        `json:"year,omitzero"`
	Type    media.Kind `json:"type"`
	TMDB    int        `json:"tmdbId,omitzero"`
	TVDB    int        `json:"tvdbId,omitzero"`
	Genres  []string   `json:"genres,omitzero"`
	Runtime int        `json:"runtimeMinutes,omitzero"`
	// AgeRating is the strictest that any app gives.
	AgeRating string  `json:"ageRating,omitzero"`
	Rating    float32 `json:"rating,omitzero"`

	Status     string   `json:"status"`
	PlayableOn []string `json:"playableOn,omitzero"`
	// Link opens it on the first of those servers that has links.
	Link string `json:"link,omitzero"`
	// Watched and Progress are the viewers'.
	Watched  media.WatchState `json:"watched,omitzero"`
	Progress string           `json:"progress,omitzero"`

	Why      string `json:"why"`
	Overview string `json:"overview,omitzero"`
}

func (d *discovery) rows(picks []pick) []discoverRow {
	return lists.Map(picks, d.row)
}

func (d *discovery) row(p pick) discoverRow {
	entry := p.entry
	genres := entry.Genres.List()
	row := discoverRow{
		Title:     entry.Name,
		Year:      entry.Year,
		Type:      entry.Kind,
		TMDB:      entry.TMDB,
		TVDB:      entry.TVDB,
		Genres:    genres[:min(len(genres), maxGenres)],
		Runtime:   entry.Runtime,
		AgeRating: entry.Ages.Strictest().Label,
		Rating:    float32(math.Round(float64(entry.Rating)*10) / 10),
		Status:    d.statusOf(p),
		Progress:  d.progressOf(entry),
		Why:       p.why,
		Overview:  redact.Cap(entry.Overview, overviewLength),
	}

	if p.outside != nil {
		row.TMDB = cmp.Or(row.TMDB, p.outside.IDs.TMDB)
	}
	if p.held {
		for _, place := range entry.Playable {
			row.PlayableOn = lists.AppendNew(row.PlayableOn, place.Server.Name)
		}
		row.Link = cmp.Or(d.selection.Links(entry)...)
	}

	// No server knows whether someone has seen a title that it never had.
	if len(entry.Viewings) > 0 && (p.held || row.Progress != "" || entry.State() == media.Watched) {
		row.Watched = entry.State()
	}
	return row
}

// progressOf says how far a viewer is with a title that they have begun, or which of several viewers have begun it.
func (d *discovery) progressOf(entry *facts.Entry) string {
	var parts []string
	for i, viewing := range entry.Viewings {
		var text string
		switch state := viewing.State(); {
		case state == media.Watched && entry.State() != media.Watched:
			text = "finished"
		case state != media.PartWatched:
			continue
		case viewing.Episodes > 0:
			text = fmt.Sprintf("%d of %s", viewing.Seen, media.Count(viewing.Episodes, "episode"))
		case viewing.Percent > 0:
			text = fmt.Sprintf("%d%%", viewing.Percent)
		default:
			text = "begun"
		}

		if len(entry.Viewings) > 1 {
			text = d.nameOf(i) + ": " + text
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "; ")
}

// statusOf uses media_find's words where it can.
func (d *discovery) statusOf(p pick) string {
	title := &facts.Title{Copies: p.entry.Copies}
	partly := ""
	if p.entry.Kind == media.KindSeries && title.Missing() {
		partly = "partly_"
	}

	switch {
	case p.held && len(p.entry.Playable) > 0:
		return partly + "playable"
	case d.isBound() && !p.held:
		return d.boundStatusOf(p)
	case title.OnDisk():
		return partly + "on_disk"
	case len(title.Copies) > 0:
		return d.awaitedStatusOf(title)
	case p.outside != nil:
		return string(p.outside.Standing)
	}
	return string(media.StandingUnknown)
}

// boundStatusOf tells only of the caller's own requests. Whatever else is on its way may be someone else's.
func (d *discovery) boundStatusOf(p pick) string {
	user := d.reader.Bound().SeerrUser
	isOwn := func(request media.Request) bool {
		return request.By.ID == user && request.Type == facts.RequestType(p.entry.Kind) && request.TMDBID == p.entry.TMDB
	}

	if user != 0 && slices.ContainsFunc(d.reader.OpenRequests(), isOwn) {
		return string(media.StandingRequested)
	}
	return "not_available"
}

// awaitedStatusOf is for a title that Sonarr or Radarr has no file of.
func (d *discovery) awaitedStatusOf(title *facts.Title) string {
	downloads, err := d.reader.DownloadsOf(title)
	awaitsRelease := func(held facts.Copy) bool { return held.Monitored && (held.Movie != nil || held.Status == "upcoming") }

	switch {
	case len(downloads) > 0:
		return "downloading"
	case err != nil:
		return string(media.StandingUnknown)
	case title.Missing():
		return "missing"
	case slices.ContainsFunc(title.Copies, awaitsRelease):
		return "not_released"
	}
	return "unmonitored"
}

func (d *discovery) day(t media.Time) string {
	return t.UTC().In(d.call.Stack.Settings.Zone).Format(time.DateOnly)
}
