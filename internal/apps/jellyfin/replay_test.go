package jellyfin_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/apps/jellyfin"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/testkit/replay"
)

// Ids in the recordings.
const (
	aliceID         = "ba0d2b9147694ec9b2d9ef4086d0182c"
	kitID           = "3ad313fba11b41299036d78f6b9d91cb"
	doraID          = "765618aa40e344e6818691f4e0524c3e"
	lanternKeepers  = "d9d88e92bb8a72f48a5309d4ceac88c3"
	cartographers   = "58712ab099648f5d2c819ea310b28594"
	tinHeron        = "ecd187c5b6e107ed792bf3fade0b2c9c"
	emptyItemsReply = `{"Items":[],"TotalRecordCount":0}`
)

// recordedServer gives the adapter recorded answers.
type recordedServer struct {
	*replay.Player
	t *testing.T
}

func TestRecordings(t *testing.T) {
	s := recordedServer{Player: replay.NewPlayer(t, "jellyfin"), t: t}

	t.Run("status and libraries", s.statusAndLibraries)
	t.Run("every list of items", s.everyList)
	t.Run("index and episodes", s.indexAndEpisodes)
	t.Run("versions", s.versions)
	t.Run("streams", s.streams)
	t.Run("watch state", s.watchState)
	t.Run("playlists", s.playlists)
	t.Run("access", s.access)
	t.Run("browsing", s.browsing)
	t.Run("changes", s.changes)
	t.Run("marks", s.marks)
	t.Run("playlist changes", s.playlistChanges)
	t.Run("refusals", s.refusals)
	s.Finish()
}

// answering returns a new client that gets these recordings.
func (s recordedServer) answering(numbers ...int) *jellyfin.Client {
	s.Cue(numbers...)
	return clientOf(s.t, s.URL)
}

// forcing returns a new client that gets one recording, whatever it asks for.
func (s recordedServer) forcing(number int) *jellyfin.Client {
	s.Force(number)
	return clientOf(s.t, s.URL)
}

// choosing returns a new client that gets the recording which choose names for each request. 0 is an empty list.
func (s recordedServer) choosing(choose func(*http.Request) int) *jellyfin.Client {
	return clientOf(s.t, listen(s.t, func(w http.ResponseWriter, r *http.Request) {
		number := choose(r)
		if number == 0 {
			fmt.Fprint(w, emptyItemsReply)
			return
		}
		s.Play(number).ServeHTTP(w, r)
	}))
}

func equal[T any](t *testing.T, what string, got, want T, err error) {
	t.Helper()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v (%v)", what, got, want, err)
	}
}

func (s recordedServer) statusAndLibraries(t *testing.T) {
	client := s.answering(1, 3)
	about, err := client.About(t.Context())
	equal(t, "version", about.Version, "10.11.11", err)
	last, err := client.LastScan(t.Context())
	equal(t, "last scan", last.Outcome, "completed", err)

	movies := media.ServerLibrary{ID: libraryID, Name: "Movies", Holds: media.KindMovie, Folders: []string{"/data/jf/movies"}}
	for _, number := range []int{2, 121, 156} {
		movies.Scanning = number == 121
		movies.Disabled = number == 156

		all, err := s.answering(number).Libraries(t.Context())
		got, _ := lists.Find(all, func(l media.ServerLibrary) bool { return l.ID == libraryID })
		equal(t, fmt.Sprint("Movies in ", number), got, movies, err)
	}
}

func (s recordedServer) everyList(t *testing.T) {
	for _, recording := range replay.Load(t, "jellyfin") {
		if !strings.HasPrefix(recording.Path, "/Items?") || recording.Status != http.StatusOK {
			continue
		}
		var page struct{ Items []struct{ ID, Name string } }
		if err := json.Unmarshal(recording.Body, &page); err != nil {
			t.Fatal(err)
		}

		items, err := s.answering(recording.Number).Search(t.Context(), "any", 50)
		got := lists.Map(items, func(item *media.Item) string { return item.ID + item.Name })
		want := lists.Map(page.Items, func(item struct{ ID, Name string }) string { return item.ID + item.Name })
		equal(t, recording.Name, strings.Join(got, "; "), strings.Join(want, "; "), err)
	}
}

func (s recordedServer) indexAndEpisodes(t *testing.T) {
	index, err := s.answering(2, 9, 10).Index(t.Context(), true)
	if err != nil || len(index.Items) != 14 {
		t.Fatal(index, err)
	}
	series := index.Find(media.KindSeries, media.ProviderIDs{TVDB: 9970001})
	equal(t, "series", lists.Map(series, (*media.Item).Label), []string{"The Lantern Keepers (2020)"}, nil)

	episodes, err := s.answering(5, 8).Episodes(t.Context(), lanternKeepers)
	codes := lists.Map(episodes, func(e *media.Item) string { return strings.Fields(e.Label())[3] })
	equal(t, "episodes", codes, []string{"S00E01", "S01E01", "S01E02-E03", "S01E04", "S02E01"}, err)

	if _, err := s.answering(123).Item(t.Context(), tinHeron); !fault.Is(err, fault.StaleReference) {
		t.Errorf("an id that has gone gave %v", err)
	}
}

func (s recordedServer) versions(t *testing.T) {
	film, err := s.answering(38).Item(t.Context(), cartographers)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"Winter Cartographers (2018) - 2160p.mkv", "Winter Cartographers (2018) - 1080p.mkv"}
	equal(t, "files", lists.Map(film.Paths, media.BaseName), want, nil)
}

func (s recordedServer) streams(t *testing.T) {
	const ferry = `"Night Ferry to Calloway (2020)"`
	paused := `"admin" has paused ` + ferry + " direct_play 29"

	for number, want := range map[int]string{
		4:   "",
		41:  `"alice" is watching "Winter Cartographers (2018)" direct_play 30`,
		46:  paused,
		112: paused,
		115: paused,
		117: `"alice" is watching ` + ferry + " transcode 10 mpeg4 to h264",
		118: `"alice" is watching ` + ferry + " direct_stream 10 copy",
	} {
		streams, err := s.answering(number, 2, 9, 10, 47).Playing(t.Context())
		var got strings.Builder
		for _, stream := range streams {
			fmt.Fprint(&got, stream.Label(), " ", stream.Delivery, " ", stream.Percent)
			if stream.Transcoding != nil {
				got.WriteString(" " + stream.Transcoding.Video)
			}
		}
		equal(t, fmt.Sprint("streams in ", number), got.String(), want, err)
	}

	if _, err := s.answering(151, 142).Playing(t.Context()); !fault.Is(err, fault.Authentication) {
		t.Errorf("a user's token gave %v", err)
	}
}

// watchState answers for alice alone.
func (s recordedServer) watchState(t *testing.T) {
	client := s.choosing(func(r *http.Request) int {
		query := r.URL.Query()
		switch {
		case r.URL.Path == "/Users":
			return 48
		case r.URL.Path != "/Items":
			return 2
		case query.Get("parentId") != libraryID:
			return 0
		case !query.Has("userId"):
			return 9
		case query.Get("userId") != aliceID:
			return 0
		case query.Get("filters") == "IsPlayed":
			return 53
		case query.Get("filters") == "IsResumable":
			return 158
		}
		return 68
	})

	log, err := client.WatchAll(t.Context())
	for id, want := range map[string]media.WatchState{
		tinHeron:                           media.Watched,
		"124f0fcf906e14b3fa4326dd64945acc": media.PartWatched,
		"5ae8a137d7f35d94e83cacf68559daab": media.PartWatched, // It was restarted.
		"c4670c450fc661ac155ceeea800db2c3": media.PartWatched, // Its record is blank.
	} {
		equal(t, id, log.Of(id).State(), want, err)
	}
}

func (s recordedServer) playlists(t *testing.T) {
	for number, want := range map[int]int{98: 2, 101: 1} {
		saved, err := s.answering(2, 48, 102, number).Saved(t.Context())

		var members []string
		for id, marks := range saved.ByTitle {
			if slices.ContainsFunc(marks, func(mark media.Saved) bool { return mark.Playlist == "Friday" }) {
				members = append(members, id)
			}
		}
		equal(t, "members", len(members), want, err)
		equal(t, "The Tin Heron is one", slices.Contains(members, tinHeron), true, nil)
	}
}

func (s recordedServer) access(t *testing.T) {
	accounts, err := s.answering(48).Accounts(t.Context())
	disabled := lists.Where(accounts, func(a media.Account) bool { return a.Disabled })
	equal(t, "disabled", disabled, []media.Account{{ID: doraID, Name: "dora", Disabled: true}}, err)

	// Each of these is a user's record of one film, or its refusal.
	for _, number := range []int{16, 19, 20, 23, 32, 35, 119} {
		film := &media.Item{ID: strings.Split(s.Recording(number).Path, "/")[2], Kind: media.KindMovie, LibraryID: libraryID}
		table, err := s.answering(2, 48, 9, number).Access(t.Context(), []string{aliceID, kitID, doraID}, []*media.Item{film})

		want := media.Access{Allowed: true}
		if number == 35 {
			want = media.Access{Barrier: media.RatingLimit, Detail: `its rating "PG-13" does not pass their limit of age 10`}
		}
		equal(t, "kit", table[kitID][film.ID], want, err)
		equal(t, "alice", table[aliceID][film.ID].Allowed, true, err)
		equal(t, "dora", table[doraID][film.ID].Barrier, media.AccountDisabled, err)
	}
}

func (s recordedServer) changes(t *testing.T) {
	ctx := upstream.Permit(t.Context())

	for name, err := range map[string]error{
		"scan":               s.answering(1, 120).Scan(ctx, libraryID, ""),
		"refresh":            s.answering(1, 126).Refresh(ctx, tinHeron),
		"folder":             s.answering(1, 127).Scan(ctx, libraryID, "/data/jf/movies/Low Sun Almanac (2023)"),
		"folder outside any": s.answering(1, 130).Scan(ctx, libraryID, "/elsewhere"),
	} {
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}

	if err := s.answering(149).Refresh(ctx, strings.Repeat("1", 32)); !fault.Is(err, fault.StaleReference) {
		t.Errorf("an unknown item gave %v", err)
	}
}

func (s recordedServer) marks(t *testing.T) {
	ctx := upstream.Permit(t.Context())

	marks, err := s.answering(53).Marks(ctx, aliceID, []string{tinHeron})
	played := media.At(time.Date(2026, time.March, 1, 20, 0, 0, 0, time.UTC))
	equal(t, "marks", marks, []media.ItemMark{{ID: tinHeron, Mark: media.Mark{Watched: true, Plays: 1, LastPlayed: played}}}, err)

	for number, watched := range map[int]bool{24: true, 25: true, 27: true, 28: false, 29: true, 30: false} {
		if err := s.forcing(number).SetWatched(ctx, aliceID, tinHeron, watched); err != nil {
			t.Errorf("%03d gave %v", number, err)
		}
	}

	for number, code := range map[int]fault.Code{31: fault.Rejection, 37: fault.StaleReference, 150: fault.StaleReference} {
		if err := s.forcing(number).SetWatched(ctx, kitID, tinHeron, true); !fault.Is(err, code) {
			t.Errorf("%03d gave %v, want %s", number, err, code)
		}
	}
}

func (s recordedServer) playlistChanges(t *testing.T) {
	ctx := upstream.Permit(t.Context())
	const friday = "7e24e3918c1d686a10348c8d46af992d"
	ids := []string{tinHeron}

	equal(t, "creating", s.answering(94).CreatePlaylist(ctx, aliceID, "Friday", ids), nil, nil)
	equal(t, "adding", s.answering(1, 96).AddToPlaylist(ctx, aliceID, friday, ids), nil, nil)

	for _, err := range []error{
		s.answering(95).CreatePlaylist(ctx, aliceID, "Friday", ids),
		s.answering(97).AddToPlaylist(ctx, aliceID, friday, ids),
	} {
		if !fault.Is(err, fault.Rejection) {
			t.Errorf("a refusal gave %v", err)
		}
	}
}

// continuingFrom answers with those recordings of what is resumable and next. The server's settings were not recorded.
func (s recordedServer) continuingFrom(resume, nextUp int) *jellyfin.Client {
	return s.choosing(func(r *http.Request) int {
		switch r.URL.Path {
		case "/Users":
			return 48
		case "/UserItems/Resume":
			return resume
		case "/Shows/NextUp":
			return nextUp
		}
		return 0
	})
}

func (s recordedServer) browsing(t *testing.T) {
	videos, err := s.continuingFrom(73, 75).Continuing(t.Context(), aliceID)
	got := lists.Map(videos, func(v media.Video) string { return fmt.Sprint(v.Item.Label(), " ", v.Viewing.Percent) })
	want := []string{"Salt and Signal (2021) 50", "The Lantern Keepers S01E04 Part 4 0", "Moss and Marrow S01E01 Part 1 0"}
	equal(t, "continuing", got, want, err)

	for _, client := range []*jellyfin.Client{s.continuingFrom(74, 75), s.continuingFrom(73, 76)} {
		if _, err := client.Continuing(t.Context(), aliceID); err == nil {
			t.Error("a refusal passed for nothing to go on with")
		}
	}

	for number, count := range map[int]int{77: 3, 78: 0} {
		similar, err := s.choosing(func(*http.Request) int { return number }).Similar(t.Context(), tinHeron, 4)
		equal(t, fmt.Sprint("similar in ", number), len(similar), count, err)
	}

	const orchard = "b744b513d5cf661f532a7501200d7950"
	client := s.choosing(func(r *http.Request) int {
		if r.URL.Path == "/Persons" {
			return 79
		}
		return 83
	})
	people, err := client.Filmographies(t.Context(), "voss")
	equal(t, "people", people, []media.Filmography{{Name: "Mira Voss", ActedIn: []string{orchard}}}, err)

	details, err := client.Details(t.Context(), orchard)
	equal(t, "directors", details.Directors, []string{"Ines Marlowe"}, err)
}

func (s recordedServer) refusals(t *testing.T) {
	if _, err := s.answering(139).About(t.Context()); !fault.Is(err, fault.Authentication) {
		t.Errorf("a wrong key gave %v", err)
	}

	for _, number := range []int{140, 146, 147} {
		_, err := s.answering(number).Search(t.Context(), "any", 1)
		if err == nil || fault.Is(err, fault.Authentication) != (number == 140) {
			t.Errorf("%03d gave %v", number, err)
		}
	}
}
