package plex_test

import (
	"bytes"
	"io/fs"
	"net/http"
	"os"
	"reflect"
	"strings"
	"testing"

	"bosun/internal/apps"
	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/sim/host"
	"bosun/internal/sim/plex"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

func TestPlexTVIsNotContactedUntilItIsTurnedOn(t *testing.T) {
	h := start(t, plexTVOff)
	h.Call("health_check", nil)
	h.Call("media_find", args{"title": film})
	h.Call("media_reclaim", args{"freeGB": 500})
	h.stateOf(film)

	if sent := h.plex.TV.Requests(); len(sent) > 0 {
		t.Errorf("plex.tv was sent %s", sent[0].Path)
	}
}

func TestPlexTVIsSentNothingThatIsForTheServersProxy(t *testing.T) {
	file := "instances:\n  plex:\n    headers: {X-Gate: of-the-proxy}\n    basic_auth: {username: proxy, password: of-the-proxy}\n"
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"plex"}, File: file})
	b.Call("plex_query", args{"view": "watch_state"})

	sent := b.Sim.Plex.TV.Requests()
	if len(sent) == 0 {
		t.Fatal("plex.tv was not asked")
	}
	for _, x := range sent {
		if x.Header.Get("X-Gate")+x.Header.Get("Authorization") != "" {
			t.Errorf("%s was sent %v", x.Path, x.Header)
		}
	}
}

func TestAHomeMemberIsSwitchedToOnce(t *testing.T) {
	h := start(t)
	h.plex.SetAccess(shelf.Kids, plex.Access{Home: true, NoToken: true})
	h.stateOf(film)
	h.Clock.Advance(day)
	h.stateOf(film)

	switches := 0
	for _, x := range h.plex.TV.Requests() {
		if x.Method == http.MethodPost {
			switches++
		}
	}
	if switches != 1 {
		t.Errorf("switched %d times", switches)
	}
}

// Every result and log line of a test is screened for the marker that these tokens begin with.
func TestUsersTokensAreHiddenAndNeverStored(t *testing.T) {
	h := start(t)
	h.plex.SetAccess(shelf.Kids, plex.Access{Home: true, NoToken: true})
	h.stateOf(film)
	h.plex.Mismatch(film, "Leak "+h.plex.TokenOf(shelf.Guest)+" "+h.plex.TokenOf(shelf.Kids), 0)

	search := args{"view": "search", "query": "Leak"}
	wantWords(t, h.Call("plex_query", search), "Leak [")
	if err := h.Core.Reload(); err != nil {
		t.Fatal(err)
	}
	wantWords(t, h.Call("plex_query", search), "Leak [")
	h.As(gate.Caller{Name: "owner", Profile: gate.Unrestricted}).Call("plex_query", args{"view": "search", "query": h.plex.TokenOf(shelf.Guest)})

	home := os.DirFS(h.Home)
	var stored []byte
	err := fs.WalkDir(home, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(home, path)
		stored = append(stored, content...)
		return err
	})
	if err != nil || !bytes.Contains(stored, []byte("plex_query")) || bytes.Contains(stored, []byte(host.SecretCookie)) {
		t.Errorf("the home lacks the log or holds a token (%v)", err)
	}
}

func TestARestoreThatTurnsPlexTVOnSaysSo(t *testing.T) {
	file := "instances:\n  plex: {use_plex_tv: true}\n"
	b := bosuntest.Start(t, bosuntest.Options{Profile: gate.Admin, Apps: []string{"plex"}, Env: []string{plexTVOff}, File: file})
	archive := b.Call("backups_manage", args{"intent": "run", "mode": "apply", "skipApps": true}).Str("archive.name")
	if err := b.Core.Save(config.SetInstance("plex", "use_plex_tv", "")); err != nil {
		t.Fatal(err)
	}

	wantWords(t, b.Call("backups_manage", args{"intent": "restore", "archive": archive}), "plex contacts plex.tv again.")
}

func (h household) saved() media.SavedTitles {
	saved, err := h.server().(media.ListKeeper).Saved(h.T.Context())
	if err != nil {
		h.T.Fatal(err)
	}
	return saved
}

func TestEveryonesPlaylistsAreRead(t *testing.T) {
	h := start(t)
	h.plex.MakePlaylist(shelf.Owner, "Sunday", film)
	h.plex.MakePlaylist(shelf.Kids, "Bedtime", series)

	want := media.SavedTitles{ByTitle: map[string][]media.Saved{
		h.stateOf(film).Str("id"):   {{User: shelf.Owner, Playlist: "Sunday"}},
		h.stateOf(series).Str("id"): {{User: shelf.Kids, Playlist: "Bedtime"}},
	}}
	if got := h.saved(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAFriendsPlaylistKeepsAFilm(t *testing.T) {
	h := start(t)
	h.plex.MakePlaylist(shelf.Guest, "Sunday", film)

	wantWords(t, h.wantCauses(map[string]string{film: "in_playlist", lookAlike: ""}), "Sunday")
}

func TestPlaylistsThatCannotBeReadAreNamed(t *testing.T) {
	if got := start(t, plexTVOff).saved(); !strings.Contains(got.Note, "only its owner's") {
		t.Errorf("with plex.tv off: %+v", got)
	}

	h := start(t)
	h.plex.SetAccess(shelf.Kids, plex.Access{Home: true, PIN: true, NoToken: true})
	if got := h.saved(); !strings.Contains(got.Note, shelf.Kids) {
		t.Errorf("with a PIN: %+v", got)
	}

	h.Clock.Advance(day)
	h.plex.TV.Stop()
	if got := h.saved(); len(got.Unread) != 1 {
		t.Errorf("with plex.tv down: %+v", got)
	}
}

func TestSettingsOfPlexTV(t *testing.T) {
	load := func(env ...string) (config.Instance, error) {
		settings, err := config.FromEnvironment(apps.All, append(env, "PLEX_URL=http://127.0.0.1:32400", "PLEX_TOKEN=token-of-a-test"))
		if err != nil {
			return config.Instance{}, err
		}
		return settings.Instances[0], nil
	}

	if usual, err := load(); err != nil || usual.UseAccounts || usual.AccountsURL.String() != "https://plex.tv" {
		t.Errorf("by default: %t, %v, %v", usual.UseAccounts, usual.AccountsURL, err)
	}

	for _, line := range []string{
		"PLEX_USE_PLEX_TV=perhaps",
		"PLEX_TV_ADDRESS=http://192.0.2.1",
		"PLEX_TV_ADDRESS=https://plex.example",
		"PLEX_TV_ADDRESS=http://127.0.0.1.example",
		"PLEX_TV_ADDRESS=127.0.0.1:80",
	} {
		variable, _, _ := strings.Cut(line, "=")
		if _, err := load(line); err == nil || !strings.HasPrefix(err.Error(), variable) {
			t.Errorf("%s: %v", line, err)
		}
	}
}
