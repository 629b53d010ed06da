package tautulli

import (
	"slices"
	"time"

	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// database is all that Tautulli knows at one moment.
type database struct {
	key        string
	now        time.Time
	serverID   string
	serverName string
	connected  bool
	broken     bool
	users      []user
	libraries  []library
	// sessions have ended, and streams have not.
	sessions []session
	streams  []session
}

type user struct {
	id       int
	name     string
	admin    bool
	recorded bool
}

type library struct {
	id       int
	name     string
	kind     string
	recorded bool
}

// session is one sitting. Those that resume one another share a reference.
type session struct {
	id        int
	reference int
	userID    int
	user      string
	item      item
	started   int64
	stopped   int64
	paused    int64
	percent   int
	decision  string
	remote    bool
	// state is blank once it has ended.
	state string
}

// item is a film, or an episode if it has a series.
type item struct {
	key       int
	name      string
	year      int
	seriesKey int
	series    string
	season    int
	episode   int
}

// plexTVID is how Tautulli knows every user, the owner too.
func plexTVID(u *shelf.User) int { return 7_000_000 + u.ID }

func newDatabase(w *shelf.World, settings Settings, now time.Time) *database {
	d := &database{
		key:        Key,
		now:        now,
		serverID:   settings.ServerID,
		serverName: "Living room",
		connected:  !settings.Disconnected,
		broken:     settings.DatabaseBroken,
		users:      []user{{name: "Local", recorded: true}},
	}

	for _, u := range w.Users {
		recorded := !slices.Contains(settings.UnrecordedUsers, u.Name)
		d.users = append(d.users, user{id: plexTVID(u), name: u.Name, admin: u.Name == shelf.Owner, recorded: recorded})
	}
	for _, l := range w.Libraries {
		if !slices.Contains(settings.DeletedLibraries, l.Name) {
			recorded := !slices.Contains(settings.UnrecordedLibraries, l.Name)
			d.libraries = append(d.libraries, library{id: l.ID, name: l.Name, kind: sectionType(l.Holds), recorded: recorded})
		}
	}

	departed := &shelf.Item{ID: 99, Kind: shelf.Movie, Name: "Workers Leaving the Factory", Year: 1895, Runtime: time.Hour}
	d.record(shelf.Sitting{User: w.Users[0], Item: departed, Stopped: settings.Installed.Add(departed.Runtime)})
	for _, sitting := range w.Sittings() {
		if settings.saw(sitting) {
			d.record(sitting)
		}
	}

	for _, stream := range w.Streams {
		d.streams = append(d.streams, streamOf(stream, now))
	}
	return d
}

func (s Settings) saw(sitting shelf.Sitting) bool {
	library := sitting.Item.Library.Name
	switch {
	case sitting.Stopped.Before(s.Installed), slices.Contains(s.UnrecordedUsers, sitting.User.Name):
		return false
	case slices.Contains(s.UnrecordedLibraries, library), slices.Contains(s.DeletedLibraries, library):
		return false
	}
	return s.Missed == nil || !s.Missed(sitting)
}

func (d *database) record(sitting shelf.Sitting) {
	percent := rest.If(sitting.Percent == 0, 95, sitting.Percent)
	played := sitting.Item.Runtime * time.Duration(percent) / 100
	id := len(d.sessions) + 1

	d.sessions = append(d.sessions, session{
		id:        id,
		reference: id,
		userID:    plexTVID(sitting.User),
		user:      sitting.User.Name,
		item:      itemOf(sitting.Item),
		started:   sitting.Stopped.Add(-played).Unix(),
		stopped:   sitting.Stopped.Unix(),
		percent:   percent,
		decision:  "direct play",
	})
}

func streamOf(stream *shelf.Stream, now time.Time) session {
	s := session{
		userID:   plexTVID(stream.User),
		user:     stream.User.Name,
		item:     itemOf(stream.Item),
		started:  stream.Started.Unix(),
		stopped:  now.Unix(),
		percent:  stream.Percent,
		decision: "direct play",
		remote:   stream.Remote,
		state:    rest.If(stream.Paused, "paused", "playing"),
	}

	if stream.Transcode {
		s.decision = "transcode"
	} else if stream.Remux {
		s.decision = "copy"
	}
	return s
}

func itemOf(i *shelf.Item) item {
	found := item{key: i.ID, name: i.Name, year: i.Year}
	if i.Series != nil {
		found.seriesKey = i.Series.ID
		found.series = i.Series.Name
		found.season = i.Season
		found.episode = i.Number
	}
	return found
}

func sectionType(kind shelf.Kind) string {
	switch kind {
	case shelf.Movie:
		return "movie"
	case shelf.Series:
		return "show"
	}
	return "artist"
}

func (i item) mediaType() string { return rest.If(i.series == "", "movie", "episode") }

func (i item) fullTitle() string { return rest.If(i.series == "", i.name, i.series+" - "+i.name) }
