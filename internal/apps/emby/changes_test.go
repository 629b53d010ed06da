package emby_test

import (
	"reflect"
	"testing"

	"bosun/internal/apps/jellyfin"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/sim"
	simulated "bosun/internal/sim/jellyfin"
	"bosun/internal/sim/shelf"
	"bosun/internal/stack"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

// household is an Emby whose requests and answers are all held to its document.
type household struct {
	*bosuntest.Bosun
	client *jellyfin.Client
	guest  string
}

func startHousehold(t *testing.T) household {
	options := bosuntest.Options{Apps: []string{"emby"}}
	if contract.HasShared() {
		options.Sim.Observe = func(x sim.Exchange) {
			for _, err := range []error{contract.CheckSent(x), contract.Of("emby").CheckAnswer(x)} {
				if err != nil {
					t.Error(err)
				}
			}
		}
	}

	h := household{Bosun: bosuntest.Start(t, options)}
	h.client = stack.Having[*jellyfin.Client](h.Core.Catalog.Stack())[0].Client

	accounts, err := h.client.Accounts(t.Context())
	h.must(err)
	guest, _ := lists.Find(accounts, func(a media.Account) bool { return a.Name == shelf.Guest })
	h.guest = guest.ID
	return h
}

func (h household) must(err error) {
	h.T.Helper()
	if err != nil {
		h.T.Fatal(err)
	}
}

func (h household) id(title string) string {
	return h.Call("apps_read", args{"app": "emby", "operation": "search", "arguments": args{"query": title}}).Str("items.0.id")
}

func TestRestoringAPositionKeepsTheFavourite(t *testing.T) {
	h := startHousehold(t)
	ctx := upstream.Permit(t.Context())
	film := h.id("Metropolis")
	h.Sim.Emby.Favourite(shelf.Guest, "Metropolis")

	mark := func() media.Mark {
		marks, err := h.client.Marks(ctx, h.guest, []string{film})
		h.must(err)
		return marks[0].Mark
	}
	before := mark()

	h.must(h.client.SetWatched(ctx, h.guest, film, true))
	if got := mark(); !got.Finished() || got.Plays == 0 || got.LastPlayed == 0 {
		t.Errorf("marked: %+v", got)
	}

	h.must(h.client.SetWatched(ctx, h.guest, film, false))
	h.must(h.client.RestoreMark(ctx, h.guest, film, before))
	if got := mark(); got.Watched || got.Position == 0 || got.Position != before.Position {
		t.Errorf("restored %+v, from %+v", got, before)
	}

	saved, err := h.client.Saved(ctx)
	h.must(err)
	if want := []media.Saved{{User: shelf.Guest}}; !reflect.DeepEqual(saved.ByTitle[film], want) {
		t.Errorf("saved by %+v, want %+v", saved.ByTitle[film], want)
	}
}

func TestAPlaylistIsMadeOnlyWhereItIsPrivate(t *testing.T) {
	h := startHousehold(t)
	ctx := upstream.Permit(t.Context())
	films := []string{h.id("Sintel"), h.id("Charade")}

	h.must(h.client.CreatePlaylist(ctx, h.guest, "Friday & Co", films))
	made, err := h.client.PlaylistsNamed(ctx, h.guest, "Friday & Co")
	h.must(err)
	h.must(h.client.AddToPlaylist(ctx, h.guest, made[0].ID, []string{h.id("Nosferatu")}))

	h.Sim.Emby.SetVersion("4.7.14.0")
	if err := h.client.CreatePlaylist(ctx, h.guest, "Secret", films); !fault.Is(err, fault.Unsupported) {
		t.Errorf("4.7 gave %v", err)
	}

	want := []shelf.Playlist{{Name: "Friday & Co", Items: []string{"Sintel", "Charade", "Nosferatu"}}}
	if got := h.Sim.Emby.Playlists(shelf.Guest); !reflect.DeepEqual(got, want) {
		t.Errorf("playlists = %+v, want %+v", got, want)
	}
}

func TestARatingLimitIsGivenAsAnAge(t *testing.T) {
	h := startHousehold(t)

	for rating, want := range map[string]*int{"": nil, "G": new(0), "PG": new(10), "R": new(17)} {
		h.Sim.Emby.SetPolicy(shelf.Guest, simulated.Policy{MaxRating: rating})
		accounts, err := h.client.Accounts(t.Context())
		h.must(err)

		guest, _ := lists.Find(accounts, func(a media.Account) bool { return a.ID == h.guest })
		if !reflect.DeepEqual(guest.MaxAge, want) {
			t.Errorf("a limit of %q gives another age", rating)
		}
	}
}
