package facts

import (
	"context"
	"fmt"
	"time"

	"bosun/internal/media"
	"bosun/internal/stack"
)

// Airing is an episode's broadcast, or one of a film's releases.
type Airing struct {
	TitleID int
	At      media.Time
	// Label says what happens and when, in the user's zone.
	Label string
}

// Airings returns what an instance's monitored titles air or release in a window.
func (r *Reader) Airings(arr *stack.Arr, window media.Window) ([]Airing, error) {
	zone := r.stack.Settings.Zone
	fact := fmt.Sprintf("calendar %d %d", window.From, window.To)

	return readArr(r, arr, fact, "its calendar", func(ctx context.Context) ([]Airing, error) {
		if arr.TitleKind() == media.KindMovie {
			return readReleases(ctx, arr, window, zone)
		}
		return readBroadcasts(ctx, arr, window, zone)
	})
}

func readBroadcasts(ctx context.Context, arr *stack.Arr, window media.Window, zone *time.Location) ([]Airing, error) {
	episodes, err := arr.AiringEpisodes(ctx, window, false)
	if err != nil {
		return nil, err
	}

	airings := make([]Airing, len(episodes))
	for i, episode := range episodes {
		when := episode.Airs.UTC().In(zone).Format("Mon 2 Jan 15:04")
		airings[i] = Airing{TitleID: episode.SeriesID, At: episode.Airs, Label: episode.Code() + " " + when}
	}
	return airings, nil
}

// readReleases takes a film's dates as days, which Radarr writes as midnight UTC.
func readReleases(ctx context.Context, arr *stack.Arr, window media.Window, zone *time.Location) ([]Airing, error) {
	dayOf := func(t media.Time) media.Time {
		year, month, day := t.UTC().In(zone).Date()
		return media.At(time.Date(year, month, day, 0, 0, 0, 0, time.UTC))
	}
	days := media.Window{From: dayOf(window.From), To: dayOf(window.To) - 1}

	films, err := arr.ReleasedMovies(ctx, days, false)
	if err != nil {
		return nil, err
	}

	var airings []Airing
	for _, film := range films {
		releases := []Airing{
			{TitleID: film.ID, At: film.Movie.Cinema, Label: "in cinemas"},
			{TitleID: film.ID, At: film.Movie.Digital, Label: "digital"},
			{TitleID: film.ID, At: film.Movie.Physical, Label: "on disc"},
		}
		for _, release := range releases {
			if release.At != 0 && days.Holds(release.At) {
				release.Label += release.At.UTC().Format(" Mon 2 Jan")
				airings = append(airings, release)
			}
		}
	}
	return airings, nil
}
