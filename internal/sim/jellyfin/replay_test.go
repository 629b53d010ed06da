package jellyfin

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/replay"
)

var differences = []replay.Difference{
	{In: []int{1}, Field: "ServerName", ValueOnly: true, Reason: "Each server has its own."},
	{In: []int{1}, Field: "Id", ValueOnly: true, Reason: "Each server has its own."},
	{In: []int{3}, Field: "Id", ValueOnly: true, Reason: "bosun finds a task by its key."},
	{In: []int{3}, Field: "Name", ValueOnly: true, Reason: "It is translated, so bosun finds a task by its key."},
	{In: []int{3}, Field: "EndTimeUtc", ValueOnly: true, Reason: "It is when the task ran."},
	{Field: "/Sessions Id", ValueOnly: true, Reason: "bosun does not read a session's id."},
	{Field: "/UserItems Key", ValueOnly: true, Reason: "bosun reads only a task's key."},
	{Field: "/UserPlayedItems Key", ValueOnly: true, Reason: "bosun reads only a task's key."},
	{In: []int{27}, Field: "LastPlayedDate", ValueOnly: true, Reason: "It is the time of the request."},
	{Field: "UserData.Key", Reason: "bosun reads only a task's key."},
	{In: []int{38}, Field: "MediaSources.Name", Reason: "bosun reads only a version's id and path."},
	{In: []int{38}, Field: "MediaSources.Bitrate", Reason: "bosun reads only a version's id and path."},
	{In: []int{79, 102}, Field: "LocationType", Reason: "bosun reads it only of films and episodes."},
	{In: []int{38}, Field: "MediaSources.Type", Reason: "bosun reads only a version's id and path."},
	{In: []int{38}, Field: "MediaSources.RunTimeTicks", Reason: "bosun reads only a version's id and path."},
	{In: []int{102}, Field: "OfficialRating", Reason: "bosun reads only a playlist's id, name and type."},
	{In: []int{102}, Field: "RunTimeTicks", Reason: "bosun reads only a playlist's id, name and type."},
	{In: []int{102}, Field: "UserData", Reason: "bosun reads only a playlist's id, name and type."},
	{In: []int{6}, Field: replay.Body, Reason: "After a series' first scan Jellyfin may list none of its episodes until the next. The simulator's scans are whole."},
	{In: []int{121, 156}, Field: ".#", Reason: "Jellyfin made a library for the collection of 103, which bosun passes over."},
	{In: []int{36, 81, 86, 87, 88, 89, 92, 93}, Field: replay.Body, Reason: "bosun does not filter by rating, role or genre."},
	{In: []int{105, 106, 109}, Field: replay.Status, Reason: "bosun does not list a collection, and the simulator makes none."},
	{In: []int{112, 115}, Field: ".#", Reason: "bosun does not filter sessions by device."},
	{In: []int{38}, Field: "MediaStreams", Reason: "bosun reads the tracks only of what is playing."},
	{Field: "/Sessions MediaStreams.Codec", ValueOnly: true, Reason: "Every simulated stream has the same two tracks."},
	{In: []int{41}, Field: "MediaStreams.RealFrameRate", ValueOnly: true, Reason: "Every simulated stream has the same two tracks."},
	{In: []int{118}, Field: "TranscodingInfo.VideoCodec", ValueOnly: true, Reason: "It follows from those tracks."},
	{In: []int{117, 118}, Field: "TranscodingInfo.AudioCodec", ValueOnly: true, Reason: "It follows from those tracks."},
	{In: []int{117}, Field: "TranscodingInfo.IsAudioDirect", ValueOnly: true, Reason: "The simulated player takes the file's sound as it is."},
	{Field: "/Sessions MediaStreams.BitRate", ValueOnly: true, Reason: "Every simulated stream has the same two tracks."},
	{In: []int{117, 118}, Field: "TranscodingInfo.Bitrate", ValueOnly: true, Reason: "It is what the player asked for."},
	{In: []int{117}, Field: "TranscodingInfo.CompletionPercentage", ValueOnly: true, Reason: "It is the machine's speed."},
	{In: []int{117}, Field: "TranscodingInfo.Framerate", ValueOnly: true, Reason: "It is the machine's speed."},
	{In: []int{46, 112, 115, 117, 118}, Field: "PositionTicks", ValueOnly: true, Reason: "The simulator keeps whole percents."},
	{In: []int{50}, Field: "PlaybackPositionTicks", ValueOnly: true, Reason: "The simulator keeps whole percents."},
}

// recordedItem is what the story takes from a recording to stock the simulator.
type recordedItem struct {
	ID, Name, Type, Path, OfficialRating, SeriesID string
	Status                                         string
	CommunityRating                                float64
	Genres                                         []string
	People                                         []struct{ ID, Name, Type string }
	ProductionYear                                 int
	ParentIndexNumber, IndexNumber, IndexNumberEnd int
	DateCreated                                    time.Time
	RunTimeTicks                                   int64
	ProviderIDs                                    struct{ Tmdb, Tvdb, Imdb string }
	UserData                                       struct{ LastPlayedDate time.Time }
}

// household is the recorded server's, on the simulator.
type household struct {
	*App
	t          *testing.T
	story      *replay.Story
	recordings []replay.Recording
	// byRecordedID has the items that have been put up.
	byRecordedID map[string]*shelf.Item
}

func (h *household) read(number int, out any) {
	if err := json.Unmarshal(h.recordings[number-1].Body, out); err != nil {
		h.t.Fatal(err)
	}
}

func (h *household) items(number int) []recordedItem {
	var page struct{ Items []recordedItem }
	h.read(number, &page)
	return page.Items
}

// playedAt is the time of an unrecorded play, from the first answer that shows it.
func (h *household) playedAt(number, row int) time.Time {
	return h.items(number)[row].UserData.LastPlayedDate
}

func (h *household) recordAt(number int) time.Time {
	var record struct{ LastPlayedDate time.Time }
	h.read(number, &record)
	return record.LastPlayedDate
}

// put gives an item an id that sorts as the recorded one does, since ties go by id.
func (h *household) put(r recordedItem) *shelf.Item {
	id, _ := strconv.ParseInt(r.ID[:5], 16, 64)
	item := &shelf.Item{
		ID: int(id), Name: r.Name, Path: r.Path, Year: r.ProductionYear, Added: r.DateCreated, Runtime: time.Duration(r.RunTimeTicks * 100),
		Kind: shelf.Movie, TMDB: rest.Int(r.ProviderIDs.Tmdb, 0), TVDB: rest.Int(r.ProviderIDs.Tvdb, 0), IMDB: r.ProviderIDs.Imdb,
		Series: h.byRecordedID[r.SeriesID], Season: r.ParentIndexNumber, Number: r.IndexNumber,
	}

	item.About.Rating = r.CommunityRating
	item.About.Ended = r.Status == "Ended"
	item.About.NoPoster = true

	h.Locked(func(w *world) {
		item.Library = w.Libraries[1]
		if r.Type != "Movie" {
			item.Kind = rest.If(r.Type == "Series", shelf.Series, shelf.Episode)
			item.Library = w.Libraries[0]
		}
		w.Put(item)

		if r.IndexNumberEnd > 0 {
			second := *item
			second.ID++
			second.Number = r.IndexNumberEnd
			w.Put(&second)
		}
	})

	h.state.ratings[item.ID] = r.OfficialRating
	h.byRecordedID[r.ID] = item
	h.story.Pair("item", r.ID, guid(itemIDs, item.ID))
	return item
}

// upgrade gives a film a new file, and so a new id. Alice is half-way through it.
func (h *household) upgrade(r recordedItem, playedAt time.Time) {
	h.Drop(r.Name)
	h.put(r)
	h.PartWatch("alice", r.Name, 50, playedAt)
}

// signIn takes the idle sessions from a recording, since signing in is not simulated.
func (h *household) signIn(number int) {
	var sessions []struct {
		UserName, Client string
		NowPlayingItem   *struct{}
	}
	h.read(number, &sessions)

	h.state.idle = nil
	for _, s := range sessions {
		if s.NowPlayingItem == nil {
			h.state.idle = append(h.state.idle, idleSession{user: s.UserName, client: rest.If(s.Client == "bosun", s.Client, "Android TV")})
		}
	}
}

func newHousehold(t *testing.T) *household {
	h := &household{t: t, recordings: replay.Load(t, "jellyfin"), byRecordedID: map[string]*shelf.Item{}}
	h.App = New(host.Config{Now: time.Now}, shelf.Empty(time.Now))
	h.story = replay.New(t, replay.Config{
		App:     "jellyfin",
		Adapter: []string{"internal/apps/jellyfin"},
		Header:  http.Header{"Authorization": {`MediaBrowser Token="` + Key + `"`}},
		Prepare: func(number int, r *http.Request) {
			switch number {
			case 139:
				r.Header.Set("Authorization", `MediaBrowser Token="wrong"`)
			case 140:
				r.Header.Del("Authorization")
			}
		},
		IDs: map[string][]string{
			"item":   {"Items.Id", "NowPlayingItem.Id", "MediaSources.Id", "SeriesId", "ids", "Ids", "/Playlists .Id", "/UserPlayedItems/{}", "parentId", "People.Id", "personIds", "ItemId", "/Items/{}", "/UserItems/{}", "/Playlists/{}"},
			"season": {"SeasonId"},
			"user":   {"/Users Id", "UserId", "userId"},
		},
		Differences: differences,
	})
	h.story.Use(h.Handler())
	h.story.Rename("Example Player", "Android TV")

	h.Locked(func(w *world) {
		w.Libraries = []*shelf.Library{
			{ID: 1, Name: "Shows", Holds: shelf.Series, Folders: []string{"/data/jf/tv"}},
			{ID: 2, Name: "Movies", Holds: shelf.Movie, Folders: []string{"/data/jf/movies"}},
		}
		for i, name := range []string{"admin", "alice", "kit", "dora"} {
			w.Users = append(w.Users, &shelf.User{ID: i + 1, Name: name})
		}
	})

	var users []struct{ ID, Name string }
	h.read(48, &users)
	for _, user := range users {
		h.Locked(func(w *world) { h.story.Pair("user", user.ID, guid(userIDs, userNamed(w, user.Name).ID)) })
	}

	episodes := h.items(12)
	slices.Reverse(episodes)
	for _, item := range slices.Concat(h.items(9), h.items(10), episodes) {
		h.put(item)
	}
	h.describe()
	return h
}

// describe gives the titles the genres and people that the recordings show.
func (h *household) describe() {
	setGenre := func(genre string, items ...recordedItem) {
		for _, item := range items {
			h.byRecordedID[item.ID].About.Genres = []string{genre}
		}
	}
	orchard := h.items(83)[0]
	setGenre("Drama", append(h.items(77), orchard)...)
	h.EditDescription("Night Ferry to Calloway", func(about *shelf.Description) { about.Genres = []string{"Thriller"} })

	about := &h.byRecordedID[orchard.ID].About
	for _, person := range orchard.People {
		if person.Type == "Director" {
			about.Directors = append(about.Directors, person.Name)
		} else {
			about.Cast = append(about.Cast, person.Name)
		}
		h.story.Pair("item", person.ID, personID(person.Name))
	}
	for _, item := range h.items(80)[1:] {
		h.byRecordedID[item.ID].About.Cast = about.Cast[:1]
	}
}

func TestReplay(t *testing.T) {
	h := newHousehold(t)
	h.playFirstLooks()
	h.playWatching()
	h.playVersions()
	h.playListsAndStreams()
	h.playUpgrades()
	h.playAccess()
	h.story.Finish()
}

func (h *household) playFirstLooks() {
	h.signIn(4)
	h.story.PlayTo(12)
}

func (h *household) playWatching() {
	h.Watch("alice", "The Glass Orchard", h.recordAt(16))
	h.PartWatch("alice", "Salt and Signal", 50, h.recordAt(19))
	h.Watch("alice", "Paper Lanterns of Orm", h.recordAt(20))
	h.story.PlayTo(20)

	h.Restart("alice", "Paper Lanterns of Orm", h.recordAt(23))
	h.Watch("alice", "The Lantern Keepers S01E01", h.playedAt(55, 0))
	h.Watch("alice", "The Lantern Keepers S01E02", h.playedAt(55, 1))
	h.story.PlayTo(25)

	h.Favourite("alice", "The Tin Heron")
	h.PartWatch("kit", "Harrow Lane", 50, h.recordAt(32))
	h.PartWatch("dora", "Ember Road", 50, h.playedAt(62, 0))
	h.story.PlayTo(33)

	h.SetPolicy("kit", Policy{MaxRating: "PG"})
	h.SetPolicy("dora", Policy{Disabled: true})
	h.story.PlayTo(37)
}

func (h *household) playVersions() {
	const film = "Winter Cartographers"
	var playing []struct{ NowPlayingItem recordedItem }
	h.read(41, &playing)
	second := playing[0].NowPlayingItem

	version := h.state.versionOf(h.byRecordedID[h.items(38)[0].ID])
	version.Name = second.Name
	version.Path = second.Path
	version.Added = second.DateCreated
	h.StreamVersion("alice", film)
	h.Locked(func(w *world) { w.Streams[0].Percent = 30 })
	h.signIn(41)
	h.story.PlayTo(41)

	h.StopStreams("")
	h.MarkVersion("alice", film, shelf.Mark{Percent: 50, At: h.playedAt(43, 1)})
	h.StartStream("admin", "Night Ferry to Calloway", shelf.Playback{Percent: 30, Paused: true})
	h.PartWatch("admin", "Night Ferry to Calloway", 30, h.playedAt(50, 0))
	h.signIn(46)
	h.story.PlayTo(71)

	h.PartWatch("admin", film, 40, h.playedAt(72, 0))
	h.story.PlayTo(74)

	h.Watch("alice", "Moss and Marrow S01E01", h.playedAt(75, 1).Add(-time.Second))
	h.Restart("alice", "Moss and Marrow S01E01", h.playedAt(75, 1))
	h.story.PlayTo(93)
}

func (h *household) playListsAndStreams() {
	h.story.Pair("item", h.items(102)[0].ID, guid(playlistIDs, 1))
	h.story.PlayTo(99)

	h.state.playlists[0].items = h.state.playlists[0].items[:1]
	h.story.PlayTo(116)

	h.signIn(117)
	h.StopStreams("")
	h.StartStream("alice", "Night Ferry to Calloway", shelf.Playback{Percent: 10, Transcode: true})
	h.story.PlayTo(117)

	h.StopStreams("")
	h.StartStream("alice", "Night Ferry to Calloway", shelf.Playback{Percent: 10, Remux: true})
	h.story.PlayTo(118)
	h.StopStreams("")
}

func (h *household) playUpgrades() {
	h.PartWatch("alice", "A Field of Clocks", 50, h.recordAt(119))
	h.story.PlayTo(121)

	h.Step()
	h.upgrade(h.items(122)[0], h.recordAt(119))
	h.story.PlayTo(123)

	h.PartWatch("alice", "Copper Tide", 50, h.playedAt(124, 0))
	delete(h.state.ratings, h.byRecordedID[h.items(124)[0].ID].ID) // With two films in the folder, its NFO file is not read.
	h.byRecordedID[h.items(124)[0].ID].About.Rating = h.items(124)[0].CommunityRating
	upgraded := h.put(h.items(124)[1])
	h.story.PlayTo(124)

	// The next scan reads the metadata that belongs to the folder.
	h.Drop("Copper Tide")
	h.state.ratings[upgraded.ID] = "PG"
	upgraded.About.Rating = 8.2
	h.PartWatch("alice", "Copper Tide", 50, h.playedAt(124, 0))
	h.BlankRecords("Copper Tide")
	h.story.PlayTo(128)

	h.Step()
	h.put(h.items(129)[0])
	h.story.PlayTo(141)
}

func (h *household) playAccess() {
	h.UseTokenOf("alice")
	h.story.PlayTo(142)
	h.state.tokenOwner = nil
	h.story.PlayTo(150)

	h.UseTokenOf("alice")
	h.StartStream("admin", "The Tin Heron", shelf.Playback{})
	h.signIn(151)
	h.story.PlayTo(151)
	h.state.tokenOwner = nil

	h.SetPolicy("kit", Policy{})
	h.Hide("Movies", "kit")
	h.story.PlayTo(153)

	h.Tag("Harrow Lane", "scary")
	h.SetPolicy("kit", Policy{BlockedTags: []string{"scary"}})
	h.DisableLibrary("Movies")
	h.story.PlayTo(157)

	clear(h.state.disabled)
	clear(h.state.blank)
	for _, film := range h.items(159)[1:] {
		h.upgrade(film, film.UserData.LastPlayedDate)
	}
	h.PartWatch("alice", "The Quiet Tollbooth", 37, h.playedAt(159, 4))
	h.BlankRecords("Low Sun Almanac")
	h.story.PlayTo(158)

	clear(h.state.blank)
	h.story.PlayTo(159)
}
