// Package browsing is the contract of media.Browser and media.Describer, which every media server's adapter passes on its simulator.
package browsing

import (
	"bytes"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/sim/host"
	"bosun/internal/sim/shelf"
	"bosun/internal/stack"
	"bosun/internal/testkit/bosuntest"
)

// Server is a simulated server, with the controls that differ between apps.
type Server struct {
	Shelf *shelf.Shelf
	Host  *host.Server
	// Restrict hides a title from a user by a parental control.
	Restrict func(user, title string)
	// Disable takes the server away from a user.
	Disable func(user string)
	// RateBritish gives a title a British rating.
	RateBritish func(title, label string)
	// PosterPath is part of the path of a request for a poster's bytes.
	PosterPath string
}

type client interface {
	media.Server
	media.Browser
	media.Describer
}

type fixture struct {
	*testing.T
	bosun  *bosuntest.Bosun
	server Server
	client client
}

// Run holds an app's adapter to the contract.
func Run(t *testing.T, app string, serverOf func(*bosuntest.Bosun) Server) {
	for name, test := range map[string]func(fixture){
		"describes every title":         describesTitles,
		"tells each account's progress": tellsProgress,
		"applies the account's limits":  appliesLimits,
		"follows changes":               followsChanges,
		"continues":                     continues,
		"finds people and likenesses":   findsPeople,
		"serves only small pictures":    servesPosters,
		"refuses what is no id":         refusesBadIDs,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := bosuntest.Start(t, bosuntest.Options{Apps: []string{app}})
			test(fixture{T: t, bosun: b, server: serverOf(b), client: stack.Having[client](b.Core.Catalog.Stack())[0].Client})
		})
	}
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) equal(what string, got, want any) {
	f.Helper()
	if !reflect.DeepEqual(got, want) {
		f.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func (f fixture) account(name string) string {
	accounts, err := f.client.Accounts(f.Context())
	f.must(err)

	account, _ := lists.Find(accounts, func(a media.Account) bool { return a.Name == name })
	return account.ID
}

// view is by the title's name. A blank user is nobody.
func (f fixture) view(user string) map[string]media.ViewTitle {
	view, err := f.client.View(f.Context(), f.account(user))
	f.must(err)

	titles := map[string]media.ViewTitle{}
	for _, title := range view.Titles {
		titles[title.Item.Name] = title
	}
	return titles
}

func (f fixture) id(title string) string { return f.view("")[title].Item.ID }

func (f fixture) names(ids []string) (names []string) {
	for name, title := range f.view("") {
		if slices.Contains(ids, title.Item.ID) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func describesTitles(f fixture) {
	f.server.Shelf.EditDescription("Charade", func(about *shelf.Description) { about.Tags = []string{"paris"} })
	all := f.view("")

	film := all["Charade"]
	f.equal("titles", len(all), 21)
	f.equal("ids", film.Item.ProviderIDs, media.ProviderIDs{TMDB: 4808, IMDB: "tt0056923"})
	f.equal("genres", film.Genres.List(), []string{"Comedy", "Mystery", "Romance"})
	f.equal("tags", film.Tags.List(), []string{"paris"})
	f.equal("runtime", film.Runtime, 113)
	f.equal("age rating", film.AgeRating, media.AgeRating{Label: "PG", Country: "US"})
	f.equal("no rating", all["Die Straße"].AgeRating, media.AgeRating{})
	f.equal("nobody's progress", all["Nosferatu"].Viewing, media.Viewing{})
	if film.Rating == 0 || film.Item.Added == 0 || film.Item.LibraryID == "" || !strings.HasPrefix(film.Overview, "A widow") {
		f.Errorf("the listing lacks something: %+v of %+v", film.Listing, film.Item)
	}

	details, err := f.client.Details(f.Context(), film.Item.ID)
	f.must(err)
	f.equal("details", details, media.Details{
		AgeRating: media.AgeRating{Label: "PG", Country: details.AgeRating.Country},
		Overview:  "A widow is hunted through Paris for a fortune she has never seen.",
		Genres:    []string{"Comedy", "Mystery", "Romance"},
		Directors: []string{"Stanley Donen"},
		Cast:      []string{"Cary Grant", "Audrey Hepburn", "Walter Matthau", "James Coburn", "George Kennedy"},
	})
}

func tellsProgress(f fixture) {
	now := f.bosun.Clock.Now()
	f.server.Shelf.PartWatch(shelf.Guest, "Fjørd Patrol S01E01", 30, now)
	guest := f.view(shelf.Guest)
	owner := f.view(shelf.Owner)

	f.equal("a finished film", guest["Nosferatu"].Viewing.State(), media.Watched)
	f.equal("a film left", guest["Metropolis"].Viewing.Percent, 40)
	f.equal("another's film", owner["Metropolis"].Viewing, media.Viewing{})
	f.equal("a mark by hand", owner["The General"].Viewing.State(), media.Watched)
	f.equal("a finished series", owner["Signal/Noise"].Viewing.State(), media.Watched)
	f.equal("another's series", guest["Signal/Noise"].Viewing, media.Viewing{Episodes: 4})
	f.equal("a series begun", guest["Fjørd Patrol"].Viewing, media.Viewing{Begun: true, Resumable: true, Episodes: 3, LastPlayed: media.At(now)})

	ledger := guest["The Lighthouse Ledger"].Viewing
	f.equal("a series half seen", []any{ledger.State(), ledger.Seen, ledger.Episodes}, []any{media.PartWatched, 2, 8})

	episodes, err := f.client.EpisodesFor(f.Context(), f.account(shelf.Guest), f.id("The Lighthouse Ledger"))
	f.must(err)
	finished := lists.Map(episodes, func(episode media.Video) bool { return episode.Viewing.Finished })
	f.equal("episodes", finished, []bool{true, true, false, false, false, false, false, false})
}

func appliesLimits(f fixture) {
	guest := f.account(shelf.Guest)
	kids := f.account(shelf.Kids)
	f.server.Restrict(shelf.Kids, "The Lighthouse Ledger")
	f.server.Shelf.Watch(shelf.Kids, "The Lighthouse Ledger S01E01", f.bosun.Clock.Now())
	f.server.Shelf.PartWatch(shelf.Kids, "Charade", 50, f.bosun.Clock.Now())
	f.server.Shelf.Hide("Movies", shelf.Kids)

	shown := f.view(shelf.Kids)
	f.equal("titles of the child", len(shown), 7)
	f.equal("the hidden series", shown["The Lighthouse Ledger"].Listing == nil, true)

	videos, err := f.client.Continuing(f.Context(), kids)
	f.must(err)
	f.equal("hidden titles to go on with", len(videos), 0)

	_, err = f.client.EpisodesFor(f.Context(), kids, f.id("The Lighthouse Ledger"))
	f.equal("the hidden series' episodes are refused", fault.Is(err, fault.StaleReference), true)

	f.server.Disable(shelf.Guest)
	f.bosun.Clock.Advance(2 * time.Minute)
	view, err := f.client.View(f.Context(), guest)
	f.must(err)
	f.equal("a disabled account", []any{view.Barrier, len(view.Titles)}, []any{media.AccountDisabled, 0})

	videos, err = f.client.Continuing(f.Context(), guest)
	f.must(err)
	f.equal("a disabled account's titles to go on with", len(videos), 0)
}

func followsChanges(f fixture) {
	f.view("")
	f.server.RateBritish("Sintel", "12A")
	f.server.Shelf.EditDescription("Sintel", func(about *shelf.Description) { about.Genres = append(about.Genres, "Adventure") })
	f.bosun.Sim.AddComedies()

	shown := f.view(shelf.Kids)
	f.equal("a new title", shown["Sherlock Jr."].Listing != nil, true)
	f.equal("a third genre", shown["Sintel"].Genres.List(), []string{"Animation", "Fantasy", "Adventure"})
	f.equal("a British rating", shown["Sintel"].AgeRating, media.AgeRating{Label: "12A", Country: "GB"})
}

func continues(f fixture) {
	for user, want := range map[string][]string{
		shelf.Guest: {"Metropolis (1927) resumable", "S01E03"},
		shelf.Owner: {"S02E01 resumable"},
		shelf.Kids:  {},
	} {
		videos, err := f.client.Continuing(f.Context(), f.account(user))
		f.must(err)

		got := []string{}
		for _, video := range videos {
			text := video.Item.Label()
			if video.Item.Kind == media.KindEpisode {
				text = media.Episode{Season: video.Item.Season, Number: video.Item.Number}.Code()
			}
			if video.Viewing.Resumable {
				text += " resumable"
			}
			got = append(got, text)
		}
		f.equal(user+"'s titles to go on with", got, want)
	}
}

func findsPeople(f fixture) {
	f.bosun.Sim.AddComedies()
	find := func(name string) []media.Filmography {
		found, err := f.client.Filmographies(f.Context(), name)
		f.must(err)
		return found
	}

	keatons := find("keaton")
	f.equal("people", lists.Map(keatons, func(work media.Filmography) string { return work.Name }), []string{"Buster Keaton", "Joe Keaton"})
	f.equal("directed", f.names(keatons[0].Directed), []string{"Sherlock Jr.", "Steamboat Bill, Jr.", "The General"})
	f.equal("never directed", len(keatons[1].Directed), 0)
	f.equal("billed fifth, and third", f.names(keatons[1].ActedIn), []string{"Sherlock Jr.", "The General"})
	f.equal("by the whole name", len(find("buster keaton")), 1)
	f.equal("nobody", len(find("zzz"))+len(find(" ")), 0)

	similar, err := f.client.Similar(f.Context(), f.id("Charade"), 2)
	f.must(err)
	f.equal("similar", f.names(similar), []string{"Sherlock Jr.", "Steamboat Bill, Jr."})
}

func servesPosters(f fixture) {
	f.server.Shelf.EditDescription("Charade", func(about *shelf.Description) { about.NoPoster = true })
	f.equal("who has one", []bool{f.view("")["Sintel"].HasPoster, f.view("")["Charade"].HasPoster}, []bool{true, false})

	poster, err := f.client.Poster(f.Context(), f.id("Sintel"))
	f.must(err)
	f.equal("type", poster.Type, "image/png")

	none, err := f.client.Poster(f.Context(), f.id("Charade"))
	f.must(err)
	f.equal("no poster", none, media.Image{})

	for name, body := range map[string][]byte{
		"a script":  []byte(`<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>`),
		"too large": slices.Concat(poster.Data, bytes.Repeat([]byte{0}, 1<<20)),
	} {
		f.server.Host.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if !strings.Contains(r.URL.Path, f.server.PosterPath) {
				next.ServeHTTP(w, r)
				return
			}
			w.Header().Set("Content-Type", "image/png")
			_, _ = w.Write(body)
		})

		_, err := f.client.Poster(f.Context(), f.id("Sintel"))
		f.equal(name+" is refused", fault.Is(err, fault.Unexpected), true)
	}
}

func refusesBadIDs(f fixture) {
	const bad = "1,2"
	ctx := f.Context()

	_, details := f.client.Details(ctx, bad)
	_, similar := f.client.Similar(ctx, bad, 5)
	_, poster := f.client.Poster(ctx, bad)
	_, episodes := f.client.EpisodesFor(ctx, f.account(shelf.Owner), bad)
	_, ofFilm := f.client.EpisodesFor(ctx, f.account(shelf.Owner), f.id("Sintel"))
	for i, err := range []error{details, similar, poster, episodes, ofFilm} {
		if !fault.Is(err, fault.InvalidInput) {
			f.Errorf("read %d gave %v", i, err)
		}
	}

	_, err := f.client.View(ctx, "987654")
	f.equal("an unknown account is refused", fault.Is(err, fault.StaleReference), true)
}
