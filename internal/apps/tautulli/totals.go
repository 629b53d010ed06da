package tautulli

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// Watcher is one person's plays of a film or a series.
type Watcher struct {
	Title string `json:"title"`
	User  string `json:"user"`
	// Finished counts the episodes seen to the end, or is 1 or 0 for a film.
	Finished    int        `json:"finished"`
	PartWatched bool       `json:"partWatched,omitzero"`
	LastPlayed  media.Time `json:"lastPlayed"`
}

// searchTerm is the longest part of a name that has only one spelling. Tautulli compares letter by letter.
func searchTerm(name string) string {
	parts := strings.FieldsFunc(media.Composed(name), func(r rune) bool { return media.HasOtherSpellings(string(r)) })
	if len(parts) == 0 {
		return ""
	}
	return slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
}

// Watchers lists who has played the films and series with that text in their names, the latest first.
// It goes by name because Plex gives a title a new id when it is added again.
func (c *Client) Watchers(ctx context.Context, name string) ([]Watcher, error) {
	users, err := c.readUsers(ctx)
	if err != nil {
		return nil, err
	}
	accounts := byID(users)

	var latest mediaserver.LatestPlays
	err = c.eachPlay(ctx, searchTerm(name), func(r *row) {
		play := r.pastPlay(accounts)
		play.TitleID = ""
		// Tautulli's search also matches users, players and their addresses.
		if strings.Contains(media.FoldName(play.Name), media.FoldName(name)) {
			latest.Add(play)
		}
	})
	if err != nil {
		return nil, err
	}

	type key struct{ title, userID string }
	var watchers []Watcher
	positions := map[key]int{}
	for _, play := range slices.Backward(latest.List()) {
		title := (&media.Title{Name: play.Name, Year: play.Year}).Label()
		k := key{title: title, userID: play.UserID}
		if _, seen := positions[k]; !seen {
			positions[k] = len(watchers)
			watchers = append(watchers, Watcher{Title: title, User: play.User, LastPlayed: play.At})
		}

		watcher := &watchers[positions[k]]
		if play.Finished {
			watcher.Finished++
		} else {
			watcher.PartWatched = true
		}
	}
	return watchers, nil
}

// Ranking is what Top can rank.
type Ranking string

// The rankings.
const (
	Movies Ranking = "movies"
	Series Ranking = "series"
	Users  Ranking = "users"
)

// Ranked is a film, a series or a user, with the plays of a period. They include unfinished ones.
type Ranked struct {
	Name    string `json:"name"`
	Plays   int    `json:"plays"`
	Minutes int    `json:"minutes"`
}

const maxRanked = 25

// Top lists what was played most in the last days, or who played most.
func (c *Client) Top(ctx context.Context, ranking Ranking, days int) ([]Ranked, error) {
	stat := "top_" + string(ranking)
	if ranking == Series {
		stat = "top_tv"
	}

	type entry struct {
		Title   string        `json:"title"`
		Year    upstream.Text `json:"year"`
		User    string        `json:"user"`
		Plays   upstream.Text `json:"total_plays"`
		Seconds upstream.Text `json:"total_duration"`
	}
	found, err := read[struct {
		ID   string  `json:"stat_id"`
		Rows []entry `json:"rows"`
	}](ctx, c, "get_home_stats", url.Values{
		"stat_id":     {stat},
		"time_range":  {strconv.Itoa(days)},
		"stats_count": {strconv.Itoa(maxRanked)},
	})
	if err != nil {
		return nil, err
	}
	if found.ID != stat {
		return nil, c.unreadable("statistics")
	}

	return lists.Map(found.Rows, func(e entry) Ranked {
		ranked := Ranked{Name: mediaserver.Name(e.Title), Plays: number(e.Plays), Minutes: number(e.Seconds) / 60}
		switch ranking {
		case Movies:
			ranked.Name = (&media.Title{Name: ranked.Name, Year: number(e.Year)}).Label()
		case Users:
			ranked.Name = mediaserver.UserName(e.User)
		}
		return ranked
	}), nil
}
