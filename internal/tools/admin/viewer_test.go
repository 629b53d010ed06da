package admin_test

import (
	"strings"
	"testing"

	"bosun/internal/bosun"
	"bosun/internal/gate"
	"bosun/internal/gate/connections"
	"bosun/internal/testkit/bosuntest"
)

func ownerOfKids(t *testing.T) *bosuntest.Bosun {
	return bosuntest.Start(t, bosuntest.Options{File: "people:\n  Kids: {max_age: 7, plex: kids, seerr: 3}\n"}).As(bosun.Owner("terminal"))
}

func stored(b *bosuntest.Bosun, name string) connections.Connection {
	b.T.Helper()
	c, found, err := b.Core.Connections.Named(b.T.Context(), name)
	if err != nil || !found {
		b.T.Fatalf("no connection %q: %v", name, err)
	}
	return c
}

func holderOf(b *bosuntest.Bosun, name string) *bosuntest.Bosun {
	holder := b.As(stored(b, name).Caller())
	holder.Person = bosuntest.Yes
	return holder
}

func TestDependentsFollowTheirGrantorsViewer(t *testing.T) {
	owner := ownerOfKids(t)
	owner.Call(manage, apply("create", "deputy", args{"profile": "admin"}))
	deputy := holderOf(owner, "deputy")
	deputy.Call(manage, apply("create", "plain", nil))
	deputy.Call(manage, apply("create", "mixed", args{"groups": []string{"arr", "seerr"}}))
	deputy.Call(manage, apply("create", "repairs", args{"groups": []string{"arr"}}))
	deputy.Call(manage, apply("create", "other", args{"viewer": "guest"}))
	deputy.Call(manage, apply("create", "numbered", args{"seerrUserId": 1}))

	owner.Call(manage, apply("update", "deputy", args{"viewer": "kids"}))

	for _, name := range []string{"plain", "mixed"} {
		if c := stored(owner, name); !c.Enabled || c.Viewer != "Kids" || c.Caller().CheckBinding() != nil {
			t.Errorf("%s is %+v, want it bound to Kids", name, c)
		}
	}
	for _, name := range []string{"repairs", "other", "numbered"} {
		if stored(owner, name).Enabled {
			t.Errorf("%s still works", name)
		}
	}
}

func TestRemovingOrChangingABindingWidens(t *testing.T) {
	for name, change := range map[string]args{"removed": {"clearViewer": true}, "changed": {"viewer": "guest"}} {
		t.Run(name, func(t *testing.T) {
			owner := ownerOfKids(t)
			owner.Call(manage, apply("create", "tablet", args{"viewer": "kids"}))
			owner.Call(manage, apply("create", "deputy", args{"profile": "admin"}))

			holderOf(owner, "deputy").Call(manage, apply("update", "tablet", change))
			owner.Call(manage, apply("revoke", "deputy", nil))

			if stored(owner, "tablet").Enabled {
				t.Error("the connection outlived the one that widened it")
			}
		})
	}
}

func TestNobodyBindsBeyondTheirOwnAuthority(t *testing.T) {
	owner := ownerOfKids(t)
	owner.Call(manage, apply("create", "narrow", args{"profile": "admin", "groups": []string{"connections", "seerr"}}))
	owner.Call(manage, apply("create", "numbered", args{"profile": "admin", "seerrUserId": 2}))

	wantText(t, holderOf(owner, "narrow").Call(manage, apply("create", "tablet", args{"viewer": "kids"})).Text, `groups seerr, viewer`)

	refusal := holderOf(owner, "numbered").Fails(manage, apply("create", "phone", args{"viewer": "nobody"}), "Seerr user")
	if strings.Contains(refusal.Text, "Kids") {
		t.Errorf("the refusal lists the household: %s", refusal.Text)
	}
}

func TestAWaitingRequestNamesItsViewerAndEndsWithTheBinding(t *testing.T) {
	owner := ownerOfKids(t)
	owner.Call(manage, apply("create", "tablet", args{"viewer": "guest", "approvals": gate.ByQueue}))
	holderOf(owner, "tablet").Fails("seerr_request_media", args{"mediaType": "movie", "tmdbId": 992, "mode": "request"}, "approvalId")

	waiting, err := owner.Core.Queue.Waiting(t.Context(), owner.Caller)
	if err != nil || len(waiting) != 1 || waiting[0].Caller != "tablet (viewer guest)" {
		t.Fatalf("waiting: %+v, %v", waiting, err)
	}

	owner.Call(manage, apply("update", "tablet", args{"viewer": "kids"}))
	if waiting, _ := owner.Core.Queue.Waiting(t.Context(), owner.Caller); len(waiting) != 0 {
		t.Errorf("still waiting: %+v", waiting)
	}
}

func TestABlankViewerNeverMakesAnUnboundConnection(t *testing.T) {
	owner := ownerOfKids(t)

	for _, blank := range []string{"", "  "} {
		owner.Fails(manage, apply("create", "tablet", args{"viewer": blank}), "viewer is blank")
		owner.Fails("stack_connection_kit", args{"client": "claude-code", "viewer": blank}, "viewer is blank")
	}
	if _, made, _ := owner.Core.Connections.Named(t.Context(), "tablet"); made {
		t.Error("the connection was made")
	}

	owner.Call(manage, apply("create", "plain", args{"viewer": nil}))
}
