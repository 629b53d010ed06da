package household_test

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"
	"time"

	"bosun/internal/facts"
	"bosun/internal/gate"
	"bosun/internal/sim/plex"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/tools/titles"
)

const changePeople = "people: {kids: {max_age: 7}, guest: {max_age: 18}, owner: {max_age: 18}}\n"

// family is a home in which viewer_change is called.
type family struct {
	*bosuntest.Bosun
	t *testing.T
}

func newFamily(t *testing.T, apps ...string) family {
	t.Parallel()
	return family{Bosun: bosuntest.Start(t, bosuntest.Options{File: changePeople, Apps: apps}), t: t}
}

func (f family) boundTo(viewer string) family {
	return family{Bosun: f.As(gate.Caller{Name: "tablet", Profile: gate.Manage, Viewer: viewer}), t: f.t}
}

func applying(intent string, arguments bosuntest.Args) bosuntest.Args {
	all := bosuntest.Args{"intent": intent, "mode": "apply"}
	maps.Copy(all, arguments)
	return all
}

func (f family) change(intent string, arguments bosuntest.Args) bosuntest.Result {
	f.t.Helper()
	return f.Call("viewer_change", applying(intent, arguments))
}

func (f family) refuses(intent string, arguments bosuntest.Args, words ...string) bosuntest.Result {
	f.t.Helper()
	return f.Fails("viewer_change", applying(intent, arguments), words...)
}

func (f family) undo() {
	f.t.Helper()
	f.Call("stack_undo", bosuntest.Args{"mode": "apply"})
}

func (f family) want(what string, got, want any) {
	f.t.Helper()
	if !reflect.DeepEqual(got, want) {
		f.t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func (f family) has(text string, words ...string) {
	f.t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			f.t.Errorf("%q is not in:\n%s", word, text)
		}
	}
}

func (f family) shelves() []*shelf.Shelf {
	return []*shelf.Shelf{f.Sim.Plex.Shelf, f.Sim.Jellyfin.Shelf}
}

func (f family) writes() int {
	return len(f.Sim.Plex.Writes()) + len(f.Sim.Jellyfin.Writes()) + len(f.Sim.Seerr.Writes())
}

func TestMarkingASeasonChangesOnlyWhatIsUnwatched(t *testing.T) {
	f := newFamily(t, "plex", "jellyfin")
	seen := f.Sim.Plex.MarkOf(shelf.Guest, "The Lighthouse Ledger S01E01")
	season := bosuntest.Args{"title": "the lighthouse ledger", "season": 1, "viewer": "guest"}

	f.want("status", f.change("mark_watched", season).Str("status"), "applied")
	for _, server := range f.shelves() {
		f.want("seen before", server.MarkOf(shelf.Guest, "The Lighthouse Ledger S01E01"), seen)
		f.want("marked", server.MarkOf(shelf.Guest, "The Lighthouse Ledger S01E03"), shelf.Mark{Plays: 1, At: f.Clock.Now()})
		f.want("season 2", server.MarkOf(shelf.Guest, "The Lighthouse Ledger S02E01"), shelf.Mark{})
		f.want("the owner's plays", server.MarkOf(shelf.Owner, "The Lighthouse Ledger S01E03").Plays, 1)
	}

	sent := f.writes()
	f.Clock.Advance(time.Hour)
	f.want("a repeat", f.change("mark_watched", season).Str("status"), "unchanged")
	f.want("writes", f.writes(), sent)

	f.Person = bosuntest.Yes
	f.undo()
	for _, server := range f.shelves() {
		f.want("seen before", server.MarkOf(shelf.Guest, "The Lighthouse Ledger S01E01"), seen)
		f.want("undone", server.MarkOf(shelf.Guest, "The Lighthouse Ledger S01E03"), shelf.Mark{})
	}
}

func TestUndoRestoresTheCountTheDateAndThePlace(t *testing.T) {
	f := newFamily(t, "jellyfin")
	f.Person = bosuntest.Yes
	server := f.Sim.Jellyfin
	server.Watch(shelf.Guest, "Nosferatu", f.Clock.Now().AddDate(0, 0, -4))

	for _, c := range []struct{ intent, film string }{
		{"mark_unwatched", "Nosferatu"},
		{"mark_unwatched", "Metropolis"},
		{"mark_watched", "Metropolis"},
		{"mark_watched", "Charade"},
	} {
		before := server.MarkOf(shelf.Guest, c.film)
		f.change(c.intent, bosuntest.Args{"title": c.film, "viewer": "guest"})
		if server.MarkOf(shelf.Guest, c.film) == before {
			t.Errorf("%v changed nothing", c)
		}

		f.undo()
		f.want(fmt.Sprint(c), server.MarkOf(shelf.Guest, c.film), before)
	}
}

func TestUndoLeavesALaterPlayAlone(t *testing.T) {
	f := newFamily(t, "jellyfin")
	f.Person = bosuntest.Yes
	f.change("mark_watched", bosuntest.Args{"title": "Charade", "viewer": "guest"})
	f.Sim.Jellyfin.Watch(shelf.Guest, "Charade", f.Clock.Now())

	f.Fails("stack_undo", bosuntest.Args{"mode": "apply"}, "played or marked again")
	f.want("plays", f.Sim.Jellyfin.MarkOf(shelf.Guest, "Charade").Plays, 2)
}

func TestOnPlexUndoRestoresOnlyThePlace(t *testing.T) {
	f := newFamily(t, "plex")
	f.Person = bosuntest.Yes
	f.change("mark_watched", bosuntest.Args{"title": "Metropolis", "viewer": "guest"})
	f.undo()
	f.want("mark", f.Sim.Plex.MarkOf(shelf.Guest, "Metropolis"), shelf.Mark{Percent: 40, At: f.Clock.Now()})

	f.change("mark_unwatched", bosuntest.Args{"title": "Nosferatu", "viewer": "guest"})
	f.Fails("stack_undo", bosuntest.Args{"mode": "apply"}, "cannot be undone")
}

func TestWhichMarksAskFirst(t *testing.T) {
	const protection = "keep a title from being deleted"

	for name, c := range map[string]struct {
		app, intent, film string
		bound             bool
		asks              string
	}{
		"one's own unmark, which can be undone": {app: "jellyfin", intent: "mark_unwatched", film: "Nosferatu", bound: true},
		"one's own unmark, which cannot":        {app: "plex", intent: "mark_unwatched", film: "Nosferatu", bound: true, asks: "1 play and the date 2026-05-31, for good"},
		"one's own half-seen film":              {app: "plex", intent: "mark_watched", film: "Metropolis", bound: true},
		"another's unmark":                      {app: "jellyfin", intent: "mark_unwatched", film: "Nosferatu", asks: protection},
		"another's half-seen film":              {app: "jellyfin", intent: "mark_watched", film: "Metropolis", asks: protection},
		"another's unseen film":                 {app: "plex", intent: "mark_watched", film: "Charade"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFamily(t, c.app)
			f.Person = bosuntest.No
			if c.bound {
				f = f.boundTo("guest")
			}

			result := f.Try("viewer_change", applying(c.intent, bosuntest.Args{"title": c.film, "viewer": "guest"}))
			f.has(result.Question, c.asks)
			f.want("asked", result.Question != "", c.asks != "")
			f.want("sent", f.writes() > 0, c.asks == "")
		})
	}
}

func TestPlexIsNeverMarkedWithTheOwnersTokenForAnother(t *testing.T) {
	f := newFamily(t, "plex", "jellyfin")
	f.Sim.Plex.SetAccess(shelf.Guest, plex.Access{NoToken: true})

	for _, caller := range []family{f, f.boundTo("guest")} {
		for intent, arguments := range map[string]bosuntest.Args{
			"mark_watched": {"title": "Charade", "viewer": "guest"},
			"playlist":     {"title": "Charade", "viewer": "guest", "playlist": "Friday"},
		} {
			result := caller.change(intent, arguments)
			f.want("status", result.Str("status"), "partial")
			f.has(result.Text, "only with their own token")
		}
	}

	f.want("writes to Plex", len(f.Sim.Plex.Writes()), 0)
	f.want("plays on Jellyfin", f.Sim.Jellyfin.MarkOf(shelf.Guest, "Charade").Plays, 1)
}

func TestWithoutPlexTVOnlyTheOwnerIsMarked(t *testing.T) {
	t.Parallel()
	f := family{Bosun: bosuntest.Start(t, bosuntest.Options{Apps: []string{"plex"}, Env: []string{"PLEX_USE_PLEX_TV=false"}}), t: t}

	f.boundTo("guest").refuses("mark_watched", bosuntest.Args{"title": "Charade"}, "their own token", "Turn on plex.tv")
	f.want("writes", f.writes(), 0)

	f.change("mark_watched", bosuntest.Args{"title": "Charade", "viewer": "owner"})
	f.want("plays", f.Sim.Plex.MarkOf(shelf.Owner, "Charade").Plays, 1)
}

func TestMarksReachRestartsAndOtherVersions(t *testing.T) {
	f := newFamily(t, "jellyfin")
	f.Person = bosuntest.Yes
	f.Sim.Jellyfin.Restart(shelf.Guest, "Sintel", f.Clock.Now().AddDate(0, 0, -1))
	f.Sim.Jellyfin.MarkVersion(shelf.Guest, "Sintel", shelf.Mark{Percent: 50, At: f.Clock.Now().AddDate(0, 0, -2)})

	viewing := func() string {
		reader := facts.New(t.Context(), f.Core.Catalog.Stack(), facts.Options{Now: f.Clock.Now})
		guest, err := reader.Person("guest")
		if err != nil {
			t.Fatal(err)
		}
		found, _ := titles.Name{Title: "Sintel"}.Among(reader.TitlesFor(guest).Titles)
		return string(found[0].State())
	}

	f.change("mark_unwatched", bosuntest.Args{"title": "Sintel", "viewer": "guest"})
	f.want("unmarked", viewing(), "unwatched")
	f.undo()
	f.want("undone", viewing(), "part_watched")
	f.change("mark_watched", bosuntest.Args{"title": "Sintel", "viewer": "guest"})
	f.want("marked", viewing(), "watched")
}

func TestAPlayAfterThePlanStopsAnUnmark(t *testing.T) {
	f := newFamily(t, "jellyfin").boundTo("guest")
	plan := f.Call("viewer_change", bosuntest.Args{"intent": "mark_unwatched", "title": "Metropolis"})
	f.Sim.Jellyfin.PartWatch(shelf.Guest, "Metropolis", 70, f.Clock.Now())

	f.Fails("viewer_change", bosuntest.Args{"mode": "apply", "plan": plan.Str("plan")}, "stale_plan")
	f.want("writes", f.writes(), 0)
}

func TestWhatHappensJustBeforeAStepStopsIt(t *testing.T) {
	t.Run("a play", func(t *testing.T) {
		f := newFamily(t, "jellyfin").boundTo("guest")
		f.Meanwhile(f.Sim.Jellyfin.Server, func() { f.Sim.Jellyfin.PartWatch(shelf.Guest, "Metropolis", 70, f.Clock.Now()) })

		f.refuses("mark_unwatched", bosuntest.Args{"title": "Metropolis"}, "has just been played")
		f.want("place", f.Sim.Jellyfin.MarkOf(shelf.Guest, "Metropolis").Percent, 70)
	})

	t.Run("a playlist of that name", func(t *testing.T) {
		f := newFamily(t, "plex").boundTo("guest")
		f.Meanwhile(f.Sim.Plex.Server, func() { f.Sim.Plex.MakePlaylist(shelf.Guest, "Friday", "Sintel") })

		f.refuses("playlist", bosuntest.Args{"title": "Charade", "playlist": "Friday"}, "has just been made")
		f.want("playlists", len(f.Sim.Plex.Playlists(shelf.Guest)), 1)
	})
}

func TestTheOwnerCanUndoABoundViewersUnmark(t *testing.T) {
	f := newFamily(t, "jellyfin")
	before := f.Sim.Jellyfin.MarkOf(shelf.Guest, "Nosferatu")
	f.boundTo("guest").change("mark_unwatched", bosuntest.Args{"title": "Nosferatu"})
	undoing := bosuntest.Args{"id": 1, "mode": "apply"}

	f.As(gate.Caller{Name: "narrow", Profile: gate.Admin, Groups: []gate.Group{"stack"}}).Fails("stack_undo", undoing, "not_permitted")
	f.As(gate.Caller{Name: "owner", Profile: gate.Admin}).Call("stack_undo", undoing)
	f.want("mark", f.Sim.Jellyfin.MarkOf(shelf.Guest, "Nosferatu"), before)
}

func TestAChangeNeedsOneViewerAndOneTitle(t *testing.T) {
	f := newFamily(t, "jellyfin")

	f.refuses("mark_watched", bosuntest.Args{"title": "Charade"}, `"guest"`, `"kids"`)
	f.refuses("mark_watched", bosuntest.Args{"title": "Charade", "viewer": "nobody"}, `"guest"`)
	f.refuses("mark_watched", bosuntest.Args{"viewer": "guest"}, "No title")
	f.refuses("mark_watched", bosuntest.Args{"title": "Signal/Noise", "episode": 1, "viewer": "guest"}, "needs season")
	f.refuses("mark_watched", bosuntest.Args{"title": "Signal/Noise", "season": 7, "viewer": "guest"}, "season 1")
	f.refuses("mark_watched", bosuntest.Args{"title": "Signal/Noise season 1", "viewer": "guest"}, "as season")
	f.refuses("playlist", bosuntest.Args{"title": "Charade", "playlist": "a\u200bb", "viewer": "guest"}, "plain words")
	f.boundTo("kids").refuses("mark_watched", bosuntest.Args{"title": "Big Buck Bunny", "viewer": "guest"}, "only for")

	f.Sim.Jellyfin.Mismatch("Sintel", "Charade", 77001)
	f.Clock.Advance(time.Hour)
	both := f.refuses("mark_watched", bosuntest.Args{"title": "Charade", "viewer": "guest"}, "could mean 2")
	f.want("candidates", both.Column("candidates", "title"), []string{"Charade", "Charade"})
	f.want("writes", f.writes(), 0)
}

func TestAHomeOfOneNeedsNoViewer(t *testing.T) {
	t.Parallel()
	f := family{Bosun: bosuntest.Start(t, bosuntest.Options{Apps: []string{"jellyfin"}}), t: t}
	f.Sim.Jellyfin.Locked(func(w *shelf.World) { w.Users = w.Users[:1] })

	f.change("mark_unwatched", bosuntest.Args{"title": "Nosferatu"})
	f.want("mark", f.Sim.Jellyfin.MarkOf(shelf.Owner, "Nosferatu"), shelf.Mark{})
	f.undo()
	f.want("plays", f.Sim.Jellyfin.MarkOf(shelf.Owner, "Nosferatu").Plays, 1)
}

func TestWhatAChildMayNotWatchIsAsIfAbsent(t *testing.T) {
	f := newFamily(t, "jellyfin", "seerr").boundTo("kids")
	f.Sim.Jellyfin.Rate("Nosferatu", "R")
	f.Sim.Jellyfin.Rate("Sintel", "G")
	f.Sim.Jellyfin.Block(shelf.Kids, "Sintel")

	absent := f.refuses("mark_watched", bosuntest.Args{"title": "Zzyzx"}).Str("effects")
	for _, film := range []string{"Nosferatu", "Sintel"} {
		f.want(film, f.refuses("mark_watched", bosuntest.Args{"title": film}).Str("effects"), strings.ReplaceAll(absent, "Zzyzx", film))
	}

	byID := f.refuses("playlist", bosuntest.Args{"tmdbId": 653, "playlist": "Mine"})
	f.want("names the film", strings.Contains(byID.Text, "Nosferatu"), false)
	f.want("writes", f.writes(), 0)
}

func TestAnEpisodeThatIsKeptFromSomeoneIsNotMarked(t *testing.T) {
	f := newFamily(t, "jellyfin").boundTo("kids")
	f.Sim.Jellyfin.Rate("Signal/Noise", "TV-G")
	f.Sim.Jellyfin.Rate("Signal/Noise S01E02", "TV-MA")

	result := f.change("mark_watched", bosuntest.Args{"title": "Signal/Noise"})
	f.want("allowed", f.Sim.Jellyfin.MarkOf(shelf.Kids, "Signal/Noise S01E01").Plays, 1)
	f.want("kept from them", f.Sim.Jellyfin.MarkOf(shelf.Kids, "Signal/Noise S01E02").Plays, 0)
	f.want("named", strings.Contains(result.Text, "S01E02"), false)
}

func TestAServerThatIsDownIsNamed(t *testing.T) {
	f := newFamily(t, "plex", "jellyfin")
	f.Sim.Plex.Stop()

	result := f.change("mark_watched", bosuntest.Args{"title": "Charade", "viewer": "guest"})
	f.want("status", result.Str("status"), "partial")
	f.want("plex", result.Row("effects", "instance", "plex").Str("state"), "failed")
	f.refuses("mark_watched", bosuntest.Args{"title": "Zzyzx", "viewer": "guest"}, "not everything could be checked", "plex")
}

func TestAReadOnlyServerIsLeftAlone(t *testing.T) {
	t.Parallel()
	file := changePeople + "instances: {plex: {read_only: true}, seerr: {read_only: true}}"
	f := family{Bosun: bosuntest.Start(t, bosuntest.Options{File: file, Apps: []string{"plex", "jellyfin", "seerr"}}), t: t}

	f.has(f.change("mark_watched", bosuntest.Args{"title": "Charade", "viewer": "guest"}).Text, "partial", "plex is read-only")
	f.has(f.change("playlist", bosuntest.Args{"title": "Charade", "playlist": "Friday", "viewer": "guest"}).Text, "partial", "plex is read-only")
	f.refuses("report_problem", bosuntest.Args{"title": "Charade", "kind": "video", "message": "Green.", "viewer": "guest"}, "seerr is read-only")
	f.want("writes elsewhere", f.writes(), len(f.Sim.Jellyfin.Writes()))
}

func TestALongSeriesGetsAShortAnswerAndAWholePlaylist(t *testing.T) {
	f := newFamily(t, "jellyfin").boundTo("guest")
	f.Sim.Jellyfin.Locked(func(w *shelf.World) {
		series := w.Named("Signal/Noise")
		for number := 1; number <= 45; number++ {
			episode := *series.Episodes[0]
			episode.ID = 6_000_000 + number
			episode.Path = fmt.Sprintf("%s/S02E%02d.mkv", series.Path, number)
			episode.Season = 2
			episode.Number = number
			w.Put(&episode)
		}
	})

	marked := f.change("mark_watched", bosuntest.Args{"title": "Signal/Noise", "season": 2})
	f.want("lines", len(marked.List("effects")), 1)
	f.has(marked.Text, "44 more", "S02E45")
	f.want("plays", f.Sim.Jellyfin.MarkOf(shelf.Guest, "Signal/Noise S02E45").Plays, 1)

	f.change("playlist", bosuntest.Args{"title": "Signal/Noise", "season": 2, "playlist": "Binge"})
	made := f.Sim.Jellyfin.Playlists(shelf.Guest)
	f.want("playlists", len(made), 1)
	f.want("members", len(made[0].Items), 45)
}

func TestAPlaylistIsOwnPrivateAndWithoutDuplicates(t *testing.T) {
	unbound := newFamily(t, "plex", "jellyfin")
	f := unbound.boundTo("guest")
	f.Sim.Plex.MakePlaylist(shelf.Owner, "Friday", "Sintel")
	f.Sim.Jellyfin.AddPlaylist(shelf.Owner, "Friday", "Sintel")
	f.Sim.Jellyfin.Publish(shelf.Owner, "Friday")

	planned := unbound.Call("viewer_change", bosuntest.Args{"intent": "playlist", "viewer": "guest", "playlist": "Friday", "title": "Charade"})
	f.has(planned.Text, "is left alone")

	made := f.change("playlist", bosuntest.Args{"playlist": "Friday", "titles": []string{"Charade", "Nosferatu (1922)", "tmdb:653"}})
	f.has(made.Text, "status=applied")
	f.want("a bound caller is told of the owner's", strings.Contains(made.Text, "is left alone"), false)
	f.change("playlist", bosuntest.Args{"playlist": "friday", "titles": []string{"Charade", "Metropolis"}})
	f.change("playlist", bosuntest.Args{"playlist": "Friday", "title": "Signal/Noise", "season": 1, "episode": 2})
	f.want("a repeat", f.change("playlist", bosuntest.Args{"playlist": "Friday", "title": "Charade"}).Str("status"), "unchanged")

	own := []shelf.Playlist{{Name: "Friday", Items: []string{"Charade", "Nosferatu", "Metropolis", "Signal/Noise S01E02"}}}
	f.want("on Plex", f.Sim.Plex.Playlists(shelf.Guest), own)
	f.want("on Jellyfin", f.Sim.Jellyfin.Playlists(shelf.Guest), own)
	f.want("the owner's on Plex", f.Sim.Plex.Playlists(shelf.Owner)[0].Items, []string{"Sintel"})
	f.want("the owner's on Jellyfin", f.Sim.Jellyfin.Playlists(shelf.Owner)[0].Items, []string{"Sintel"})
}

func TestASmartPlaylistKeepsItsRules(t *testing.T) {
	f := newFamily(t, "plex").boundTo("guest")
	f.Sim.Plex.MakeSmartPlaylist(shelf.Guest, "Recent")

	f.refuses("playlist", bosuntest.Args{"playlist": "Recent", "title": "Charade"}, "smart playlist")
	f.want("writes", f.writes(), 0)
}
