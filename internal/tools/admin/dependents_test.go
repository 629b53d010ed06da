package admin_test

import (
	"slices"
	"testing"
	"time"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/connections"
	"bosun/internal/testkit/bosuntest"
)

func connectionNamed(b *bosuntest.Bosun, name string) connections.Connection {
	b.T.Helper()
	connection, found, err := b.Core.Connections.Named(b.T.Context(), name)
	if !found {
		b.T.Fatalf("there is no connection %s: %v", name, err)
	}
	return connection
}

// through is bosun as a connection sees it, with a person who approves everything.
func through(b *bosuntest.Bosun, name string) *bosuntest.Bosun {
	b.T.Helper()
	remote := b.As(connectionNamed(b, name).Caller())
	remote.Person = bosuntest.Yes
	return remote
}

func wantLive(b *bosuntest.Bosun, want ...string) {
	b.T.Helper()
	all, err := b.Core.Connections.List(b.T.Context())
	var live []string
	for _, connection := range all {
		if connection.Live(b.Clock.Now()) {
			live = append(live, connection.Name)
		}
	}
	if err != nil || !slices.Equal(live, want) {
		b.T.Errorf("live: %v (%v), want %v", live, err, want)
	}
}

// family has deputy, which made child, which made grandchild, and the owner's own tablet.
func family(t *testing.T) *bosuntest.Bosun {
	owner := asOwner(t)
	owner.Call(manage, apply("create", "tablet", args{"profile": "observe", "approvals": "queue"}))
	owner.Call(manage, apply("create", "deputy", args{"profile": "admin"}))
	through(owner, "deputy").Call(manage, apply("create", "child", args{"profile": "admin"}))
	through(owner, "child").Call(manage, apply("create", "grandchild", args{"groups": []string{"arr", "plex"}}))
	return owner
}

func TestARevocationNamesAndEndsAllThatAConnectionMade(t *testing.T) {
	owner := family(t)

	planned := owner.Call(manage, args{"intent": "revoke", "name": "deputy"})
	wantText(t, planned.Str("effects.0.summary"), `"child", "grandchild"`)
	wantLive(owner, "child", "deputy", "grandchild", "tablet")

	// Nothing that it does after the plan was made can put the revocation off.
	through(owner, "deputy").Call(manage, apply("create", "late", nil))
	through(owner, "deputy").Call(manage, apply("rotate", "deputy", nil))
	revoked := owner.Call(manage, args{"mode": "apply", "plan": planned.Str("plan")})
	wantText(t, revoked.Str("effects.0.summary"), `"child", "grandchild", "late"`)
	wantLive(owner, "tablet")
}

func TestARevocationSparesTheMaker(t *testing.T) {
	owner := family(t)
	owner.Call(manage, apply("revoke", "child", nil))
	wantLive(owner, "deputy", "tablet")
}

func TestWhatAConnectionRotatedOrWidenedEndsWithIt(t *testing.T) {
	cases := map[string]struct {
		act   func(owner *bosuntest.Bosun)
		lives bool
	}{
		"rotated": {act: func(b *bosuntest.Bosun) { through(b, "deputy").Call(manage, apply("rotate", "tablet", nil)) }},
		"widened": {act: func(b *bosuntest.Bosun) {
			through(b, "child").Call(manage, apply("update", "tablet", args{"profile": "admin"}))
		}},
		"taken out of the owner's queue": {act: func(b *bosuntest.Bosun) {
			through(b, "deputy").Call(manage, apply("update", "tablet", args{"approvals": "prompt"}))
		}},
		"rotated, and then again with its own token": {act: func(b *bosuntest.Bosun) {
			b.Call(manage, apply("update", "tablet", args{"profile": "admin", "approvals": "prompt"}))
			through(b, "deputy").Call(manage, apply("rotate", "tablet", nil))
			through(b, "tablet").Call(manage, apply("rotate", "tablet", nil))
			through(b, "tablet").Call(manage, apply("rotate", "deputy", nil))
		}},
		"only narrowed": {lives: true, act: func(b *bosuntest.Bosun) {
			through(b, "deputy").Call(manage, apply("update", "tablet", args{"groups": []string{"arr"}}))
		}},
		"rotated, and then again by the owner": {lives: true, act: func(b *bosuntest.Bosun) {
			through(b, "deputy").Call(manage, apply("rotate", "tablet", nil))
			b.Call(manage, apply("rotate", "tablet", nil))
		}},
	}

	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			owner := family(t)
			c.act(owner)

			owner.Call(manage, apply("revoke", "deputy", nil))

			if lives := connectionNamed(owner, "tablet").Enabled; lives != c.lives {
				t.Errorf("tablet lives: %t, want %t", lives, c.lives)
			}
		})
	}
}

func TestOnlyTheOwnerUndoesARevocation(t *testing.T) {
	owner := family(t)
	owner.Call(manage, apply("create", "root", args{"profile": "unrestricted"}))
	owner.Call(manage, apply("revoke", "deputy", nil))
	enable := apply("update", "deputy", args{"enable": true})

	through(owner, "root").Fails(manage, enable, "not_permitted", "Only bosun's owner")
	owner.As(gate.Caller{Name: "terminal", Profile: gate.Unrestricted}).Fails(manage, enable, "not_permitted", "Only bosun's owner")
	wantLive(owner, "root", "tablet")

	owner.Call(manage, enable)
	owner.Call(manage, apply("update", "grandchild", args{"enable": true}))
	wantLive(owner, "deputy", "grandchild", "root", "tablet")

	// It still depends on deputy, through child, which is still revoked.
	owner.Call(manage, apply("revoke", "deputy", nil))
	wantLive(owner, "root", "tablet")
}

func TestWhatAConnectionMadeIsNarrowedAndExpiresWithIt(t *testing.T) {
	owner := family(t)
	through(owner, "deputy").Call(manage, apply("create", "viewer", args{"groups": []string{"plex"}}))
	end := owner.Clock.Now().Add(time.Hour).Format(time.RFC3339)

	narrowed := owner.Call(manage, apply("update", "deputy", args{"profile": "observe", "groups": []string{"arr", "seerr"}, "seerrUserId": 7, "expires": end}))

	wantText(t, narrowed.Str("effects.0.summary"), `"grandchild" depends on it, and is narrowed`, `"viewer" depends on it, has nothing left in common with it, and is revoked`)
	got := connectionNamed(owner, "grandchild")
	if got.Profile != gate.Observe || !slices.Equal(got.Groups, []gate.Group{"arr"}) || got.SeerrUser != 7 {
		t.Errorf("grandchild is %+v", got)
	}
	wantLive(owner, "child", "deputy", "grandchild", "tablet")

	owner.Clock.Advance(time.Hour)
	wantLive(owner, "tablet")
}

func TestNothingIsGrantedJustAfterARevocation(t *testing.T) {
	owner := family(t)
	deputy := connectionNamed(owner, "deputy").Caller()
	tablet := connectionNamed(owner, "tablet")
	owner.Call(manage, apply("revoke", "deputy", nil))

	// These are the steps of calls that were prepared before it.
	registry := owner.Core.Connections
	_, createErr := registry.Create(t.Context(), deputy, connections.Connection{Name: "late", Profile: gate.Admin})
	_, rotateErr := registry.Rotate(t.Context(), deputy, tablet.ID)
	for _, err := range []error{createErr, rotateErr, registry.Update(t.Context(), deputy, tablet, tablet)} {
		if !fault.Is(err, fault.NotPermitted) {
			t.Errorf("got %v, want not_permitted", err)
		}
	}
	wantLive(owner, "tablet")
}

func TestOnlyTheOwnerSwitchesOnARestoredConnection(t *testing.T) {
	owner := family(t)
	owner.Call(manage, apply("create", "root", args{"profile": "unrestricted"}))
	if _, err := owner.Core.Store.Exec(t.Context(), `UPDATE policies SET switched_off = name != 'root'`); err != nil {
		t.Fatal(err)
	}
	enable := apply("update", "tablet", args{"enable": true})

	through(owner, "root").Fails(manage, enable, "not_permitted", "Only bosun's owner")
	through(owner, "root").Call(manage, apply("rotate", "tablet", nil))
	through(owner, "root").Call(manage, apply("update", "tablet", args{"approvals": "queue"}))
	wantLive(owner, "root")

	owner.Call(manage, enable)
	wantLive(owner, "root", "tablet")
}
