package seerr

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/testkit/replay"
)

// These recordings of auth/me and the settings answer the adapter's reads on the side.
const (
	publicSettings = 3
	movieGenres    = 254
	showGenres     = 255
	asOwner        = 7
	asUser         = 8
	asUnknownUser  = 9
	withWrongKey   = 10
)

// failures has each failing recording's reason or, where it has none, its code.
var failures = map[string][]int{
	AuthFailed:          {9, 10, 11, 12, 104},
	CSRFEnabled:         {902},
	DuplicateRequest:    {65, 74},
	MediaBlocklisted:    {109},
	MediaNotFound:       {47, 52, 56},
	MetadataUnavailable: {208, 210, 214, 217, 236, 253},
	NoSeasonsAvailable:  {76, 82, 84},
	PermissionDenied:    {98, 100, 101, 102, 120, 121, 164, 271, 284, 289, 310, 311, 312, 313},
	QuotaExceeded:       {93, 94, 95},
	RequestNotCreated:   {86},
	RequestNotFound:     {118, 119, 125, 132},
	SeasonNotFound:      {60, 61},
	UnsupportedFilter:   {151, 162},

	string(fault.Rejection):      {27, 30, 31, 33, 35, 39, 44, 45, 53, 88, 89, 90, 126, 168, 219, 242, 252},
	string(fault.StaleReference): {283, 290},
	string(fault.Unexpected):     {15, 21, 24, 71, 83, 99, 103},
}

func TestEveryRecordingGoesThroughTheAdapter(t *testing.T) {
	player := replay.NewPlayer(t, "seerr", "recorded", "run")
	player.Fallback = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasSuffix(r.URL.Path, "/settings/public"):
			player.Recording(publicSettings).ServeHTTP(w, r)
		case strings.HasSuffix(r.URL.Path, "/genres/movie"):
			player.Recording(movieGenres).ServeHTTP(w, r)
		case strings.HasSuffix(r.URL.Path, "/genres/tv"):
			player.Recording(showGenres).ServeHTTP(w, r)
		case !strings.HasSuffix(r.URL.Path, "/auth/me"):
			t.Errorf("no recording answers %s", r.URL)
		case r.Header.Get("X-Api-Key") == "wrong-key":
			player.Recording(withWrongKey).ServeHTTP(w, r)
		case r.Header.Get("X-Api-User") == "99":
			player.Recording(asUnknownUser).ServeHTTP(w, r)
		case r.Header.Get("X-Api-User") != "":
			player.Recording(asUser).ServeHTTP(w, r)
		default:
			player.Recording(asOwner).ServeHTTP(w, r)
		}
	})

	wantFailure := map[int]string{}
	for reason, numbers := range failures {
		for _, number := range numbers {
			wantFailure[number] = reason
		}
	}

	read := map[int]any{}
	for _, recording := range replay.Load(t, "seerr", "recorded", "run") {
		if !recording.IsCalled("seerr") {
			continue
		}

		player.Cue(recording.Number)
		value, err := readRecording(upstream.Permit(t.Context()), clientFor(t, player.URL, recording), recording)
		read[recording.Number] = value

		var got string
		if failure := fault.From(err); failure != nil {
			got = cmp.Or(failure.Reason, string(failure.Code))
		}
		if unanswered := recording.Status == 0; unanswered && err == nil || !unanswered && got != wantFailure[recording.Number] {
			t.Errorf("%s: got %q (%v), want %q", recording.Name, got, err, wantFailure[recording.Number])
		}
	}
	player.Finish()

	checkRequests(t, read)
	checkTitlesAndUsers(t, read)
	checkLists(t, read)
	checkDescriptions(t, player)
}

func checkLists(t *testing.T, read map[int]any) {
	type row struct {
		kind     media.Kind
		id       int
		standing media.Standing
		roles    string
	}
	rows := func(titles []media.OutsideTitle) []row {
		return lists.Map(titles, func(t media.OutsideTitle) row { return row{t.Kind, t.IDs.TMDB, t.Standing, fmt.Sprint(t.Roles)} })
	}
	const film, show = media.KindMovie, media.KindSeries

	trending := read[218].(TitlePage).Titles
	if !slices.Equal(rows(trending), []row{
		{film, 3004, media.StandingRequested, "[]"}, {show, 4001, media.StandingPartial, "[]"}, {film, 3001, media.StandingAvailable, "[]"},
		{show, 4002, media.StandingRequested, "[]"}, {film, 4001, media.StandingAbsent, "[]"},
	}) || !slices.Equal(trending[1].Genres, []string{"Drama", "Mystery"}) || trending[2].Year != 2016 || trending[2].Rating != 7.6 {
		t.Errorf("218 = %+v", trending)
	}

	if got := rows(read[206].([]media.OutsideTitle)); !slices.Equal(got, []row{
		{film, 3002, media.StandingBlocklisted, "[producer]"}, {film, 3001, media.StandingAvailable, "[actor]"}, {film, 3004, media.StandingRequested, "[actor]"},
		{film, 3003, media.StandingAbsent, "[actor]"}, {show, 4001, media.StandingPartial, "[actor]"}, {film, 4001, media.StandingAbsent, "[actor]"},
	}) {
		t.Errorf("206 = %+v", got)
	}
	if got := rows(read[207].([]media.OutsideTitle)); len(got) != 3 || got[0].roles != "[director writer]" {
		t.Errorf("207 = %+v", got)
	}
	if got := read[209].(media.OutsideCollection); len(got.Titles) != 3 || got.Titles[0].Year != 0 || got.Name != "The Salt Lantern Collection" {
		t.Errorf("209 = %+v", got)
	}

	for number, want := range map[int]media.FiledIssue{
		282: {ID: 2, RecordID: 2, ByUser: 1, Kind: "subtitles", Season: 1, Episode: 2, Open: true},
		288: {ID: 1, RecordID: 1, ByUser: 2, Kind: "audio", Open: true},
	} {
		if read[number] != want {
			t.Errorf("%d = %+v", number, read[number])
		}
	}
}

// checkDescriptions reads recordings again, through the other calls on their routes.
func checkDescriptions(t *testing.T, player *replay.Player) {
	player.Cue(202, 263, 264)
	c := clientFor(t, player.URL, player.Recording(263))

	film, err := c.Description(t.Context(), media.RequestMovie, 3001)
	if err != nil || film.Runtime != 96 || film.Collection.ID != 5001 || len(film.Directors) != 1 || len(film.Cast) != 1 ||
		!slices.Equal(film.AgeRatings, []media.AgeRating{{Label: "PG", Country: "US"}}) {
		t.Errorf("263 = %+v, %v", film, err)
	}

	show, err := c.readDescription(t.Context(), media.RequestTV, 4001, "GB")
	if err != nil || show.Runtime != 45 || show.Airing != media.Continuing || show.IDs.TVDB != 74001 ||
		!slices.Equal(show.AgeRatings, []media.AgeRating{{Label: "15", Country: "GB"}}) {
		t.Errorf("264 = %+v, %v", show, err)
	}

	if id, err := c.RecordID(t.Context(), media.RequestTV, 4001); err != nil || id != 2 {
		t.Errorf("264 has the record %d, %v", id, err)
	}
	if found, err := c.Match(t.Context(), "any"); err != nil || len(found.People) != 2 || found.People[0].TMDB != 6001 || len(found.People[0].KnownFor) != 3 {
		t.Errorf("202 = %+v, %v", found, err)
	}
}

func checkRequests(t *testing.T, read map[int]any) {
	newSeason := read[320].(media.Request)
	if newSeason.Stock.Standard.Label != media.StockPartial || newSeason.OwnStock().Label != media.StockUnknown || !slices.Equal(newSeason.Seasons, []int{2}) {
		t.Errorf("320 = %+v", newSeason)
	}
	if overridden := read[319].(media.Request); *overridden.ServerID != 1 || overridden.Is4K || overridden.Status.Label != media.RequestPending {
		t.Errorf("319 = %+v", overridden)
	}

	for number, want := range map[int]bool{73: false, 112: true, 113: true, 114: true, 116: false, 314: false, 318: true} {
		if got := read[number].(media.Request).InService; got != want {
			t.Errorf("%03d: InService = %t", number, got)
		}
	}

	all := read[142].(media.Page[media.Request])
	if all.Total != 23 || slices.ContainsFunc(all.Records, func(r media.Request) bool { return r.SeasonStock != nil || r.TMDBID == 0 }) {
		t.Errorf("142 = %+v", all)
	}
}

func checkTitlesAndUsers(t *testing.T, read map[int]any) {
	show := read[264].(media.Requestable)
	if fresh, taken := show.SplitSeasons(nil, false); !slices.Equal(fresh, []int{2, 3}) || !slices.Equal(taken, []int{1}) || show.TVDBID != 74001 {
		t.Errorf("264 = %+v", show)
	}
	if issues := read[305].(media.Requestable).OpenIssues; len(issues) != 1 || issues[0].ID != 3 || issues[0].Kind != "audio" || issues[0].By.ID != 2 {
		t.Errorf("305 = %+v", issues)
	}
	if people := read[202].(Found); people.Total != 2 || people.Titles != nil {
		t.Errorf("202 = %+v", people)
	}

	if list := read[269].([]media.WatchlistEntry); len(list) != 2 || list[0].IDs.TMDB != 3007 || list[1].Kind != media.KindSeries || list[1].IDs.TVDB != 74001 {
		t.Errorf("269 = %+v", list)
	}
	if users := read[166].([]media.Requester); len(users) != 5 || users[2].DisplayName != "User #3" || len(users[4].Accounts) != 1 {
		t.Errorf("166 = %+v", users)
	}

	if owner := read[asOwner].(media.RequestRights); !owner.MayRoute || !owner.May4K || !owner.AutoApproved {
		t.Errorf("007 = %+v", owner)
	}
	if user := read[asUser].(media.RequestRights); !user.MayRequest || user.MayRoute || user.May4K || user.AutoApproved {
		t.Errorf("008 = %+v", user)
	}
	if !read[63].(media.RequestQuota).Allows(2) || read[63].(media.RequestQuota).Allows(3) || read[97].(media.RequestQuota).Allows(1) {
		t.Errorf("063 = %+v, 097 = %+v", read[63], read[97])
	}
}

func clientFor(t *testing.T, address string, recording replay.Recording) *Client {
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}

	user, _ := strconv.Atoi(recording.RequestHeaders["X-API-User"]) // Most have none.
	instance := config.Instance{
		Name:    "seerr",
		App:     App,
		URL:     u,
		APIKey:  config.NewSecret(recording.RequestHeaders["X-Api-Key"]),
		UserID:  user,
		Timeout: time.Minute,
	}

	client := New(instance, time.Now)
	t.Cleanup(client.api.Close)
	return client
}

// readRecording makes the adapter's call for a recording's route.
func readRecording(ctx context.Context, c *Client, recording replay.Recording) (any, error) {
	path, _, _ := strings.Cut(strings.TrimPrefix(recording.Path, "/api/v1/"), "?")

	var ids []int
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if id, err := strconv.Atoi(segment); err == nil {
			ids = append(ids, id)
			segments[i] = "*"
		}
	}

	switch recording.Method + " " + strings.Join(segments, "/") {
	case "GET status":
		return c.Version(ctx)
	case "GET settings/public":
		return c.Settings(ctx)
	case "GET auth/me":
		return c.Rights(ctx, media.RequestMovie, false)
	case "GET search":
		return c.Search(ctx, "any", 1, "")
	case "GET movie/*", "GET tv/*":
		return c.Title(ctx, media.RequestType(segments[0]), ids[0])
	case "GET tv/*/season/*":
		return c.Episodes(ctx, ids[0], ids[1])
	case "GET service/radarr", "GET service/sonarr":
		return c.Services(ctx, segments[1])
	case "GET service/radarr/*", "GET service/sonarr/*":
		return c.Options(ctx, media.RequestService{Kind: segments[1], ID: ids[0]}, true)
	case "GET user":
		return c.Users(ctx)
	case "GET user/*/quota":
		return c.Quota(ctx, ids[0], media.RequestMovie)
	case "GET user/*/watchlist":
		return c.watchlistOf(ctx, media.Requester{ID: ids[0]})
	case "GET request":
		return c.Requests(ctx, media.RequestQuery{Take: 1})
	case "GET request/*":
		return c.Request(ctx, ids[0])
	case "POST request":
		return c.File(ctx, media.NewRequest{})
	case "POST request/*/approve", "POST request/*/decline", "POST request/*/retry":
		return nil, c.Decide(ctx, ids[0], media.Verdict(segments[2]))
	case "GET genres/movie", "GET genres/tv":
		return c.Genres(ctx, media.RequestType(segments[1]))
	case "GET discover/trending":
		return c.Trending(ctx, 1)
	case "GET discover/movies", "GET discover/tv":
		return c.Popular(ctx, media.RequestType(strings.TrimSuffix(segments[1], "s")), media.OutsideQuery{}, 1)
	case "GET movie/*/similar", "GET tv/*/similar":
		return c.Similar(ctx, media.RequestType(segments[0]), ids[0], 1)
	case "GET movie/*/recommendations", "GET tv/*/recommendations":
		return c.Recommendations(ctx, media.RequestType(segments[0]), ids[0], 1)
	case "GET person/*/combined_credits":
		return c.Credits(ctx, ids[0])
	case "GET collection/*":
		return c.Collection(ctx, ids[0])
	case "POST issue":
		return c.Report(ctx, media.NewIssue{Kind: "other"})
	case "GET issue/*":
		return c.Issue(ctx, ids[0])
	}

	// The adapter has no call of its own for the rest, so only how it reads a refusal is tested.
	return nil, c.do(ctx, upstream.Request{Method: recording.Method, Path: path}, nil)
}
