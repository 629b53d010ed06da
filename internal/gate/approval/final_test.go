package approval_test

import (
	"context"
	"maps"
	"testing"
	"time"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/approval"
	"bosun/internal/testkit/bosuntest"
)

func manage(b *bosuntest.Bosun, intent, name string, terms args) {
	b.T.Helper()
	arguments := args{"intent": intent, "mode": "apply", "name": name}
	maps.Copy(arguments, terms)
	b.As(owner).Call("connections_manage", arguments)
}

// as is bosun as a connection sees it at present.
func as(b *bosuntest.Bosun, name string) *bosuntest.Bosun {
	b.T.Helper()
	connection, found, err := b.Core.Connections.Named(b.T.Context(), name)
	if !found {
		b.T.Fatalf("there is no connection %s: %v", name, err)
	}
	return b.As(connection.Caller())
}

// connect makes a connection that uses the queue.
func connect(b *bosuntest.Bosun, name string, terms args) *bosuntest.Bosun {
	b.T.Helper()
	all := args{"profile": "admin", "approvals": "queue"}
	maps.Copy(all, terms)
	manage(b, "create", name, all)
	return as(b, name)
}

func waiting(b *bosuntest.Bosun) []approval.Entry {
	b.T.Helper()
	entries, err := b.Core.Queue.Waiting(b.T.Context(), owner)
	if err != nil {
		b.T.Fatal(err)
	}
	return entries
}

func TestANoIsFinal(t *testing.T) {
	b := start(t)
	id := park(b, change, bosuntest.Deletion(b, "nosferatu"))
	decide(b, id, false)
	decide(b, id, false)

	if _, err := b.Core.Queue.Decide(t.Context(), owner, id, true); !fault.Is(err, fault.ApprovalDeclined) {
		t.Errorf("approving a denied entry gave %v", err)
	}
	b.Fails(change, bosuntest.Deletion(b, "nosferatu"), "approval_declined")
	wantWrites(b, 0)
}

// beforeRecording lets something happen between the reading of an entry and the writing of its answer.
type beforeRecording struct {
	gate.Recorder
	happen func()
}

func (r beforeRecording) Begin(ctx context.Context, change gate.Record) (gate.Recording, error) {
	r.happen()
	return r.Recorder.Begin(ctx, change)
}

func TestANoThatArrivesDuringAYesWins(t *testing.T) {
	b := start(t)
	id := park(b, change, bosuntest.Deletion(b, "nosferatu"))

	slow := *b.Core.Queue
	slow.Recorder = beforeRecording{b.Core.Activity, func() { decide(b, id, false) }}
	if _, err := slow.Decide(t.Context(), owner, id, true); !fault.Is(err, fault.ApprovalDeclined) {
		t.Errorf("the late yes gave %v", err)
	}

	b.Fails(change, bosuntest.Deletion(b, "nosferatu"), "approval_declined")
	wantWrites(b, 0)
}

func TestEntriesEndWithTheirConnectionsTerms(t *testing.T) {
	// Each event is then undone, so that the same call is made with the same authority as before.
	events := map[string]struct{ happen, undo func(*bosuntest.Bosun) }{
		"revoked": {
			happen: func(b *bosuntest.Bosun) { manage(b, "revoke", "tablet", nil) },
			undo:   func(b *bosuntest.Bosun) { manage(b, "update", "tablet", args{"enable": true}) },
		},
		"rotated": {
			happen: func(b *bosuntest.Bosun) { manage(b, "rotate", "tablet", nil) },
			undo:   func(*bosuntest.Bosun) {},
		},
		"changed": {
			happen: func(b *bosuntest.Bosun) { manage(b, "update", "tablet", args{"profile": "observe"}) },
			undo:   func(b *bosuntest.Bosun) { manage(b, "update", "tablet", args{"profile": "admin"}) },
		},
		"expired": {
			happen: func(b *bosuntest.Bosun) { b.Clock.Advance(time.Hour) },
			undo:   func(b *bosuntest.Bosun) { manage(b, "update", "tablet", args{"expires": "never"}) },
		},
	}

	for name, event := range events {
		t.Run(name, func(t *testing.T) {
			b := start(t)
			tablet := connect(b, "tablet", args{"expires": b.Clock.Now().Add(time.Hour).Format(time.RFC3339)})
			other := connect(b, "other", nil)
			decide(b, park(tablet, change, bosuntest.Deletion(tablet, "nosferatu")), true)
			pending := park(tablet, change, bosuntest.Deletion(tablet, "metropolis"))
			kept := park(other, change, bosuntest.Deletion(other, "metropolis"))

			event.happen(b)

			if left := waiting(b); len(left) != 1 || left[0].ID != kept {
				t.Errorf("waiting: %v, want only %s", left, kept)
			}
			if _, err := b.Core.Queue.Decide(t.Context(), owner, pending, true); !fault.Is(err, fault.StaleReference) {
				t.Errorf("approving its entry gave %v", err)
			}

			event.undo(b)

			park(tablet, change, bosuntest.Deletion(tablet, "nosferatu"))
			wantWrites(b, 0)
		})
	}
}

func TestUsingAConnectionEndsNoEntry(t *testing.T) {
	b := start(t)
	token := b.As(owner).Call("connections_manage", args{"intent": "create", "mode": "apply", "name": "tablet", "approvals": "queue"}).Str("token")
	tablet := as(b, "tablet")
	decide(b, park(tablet, change, bosuntest.Deletion(tablet, "nosferatu")), true)

	b.Clock.Advance(time.Hour)
	if _, works, err := b.Core.Connections.Authenticate(t.Context(), token); !works {
		t.Fatal(err)
	}

	tablet.Call(change, bosuntest.Deletion(tablet, "nosferatu"))
	wantWrites(b, 1)
}

func TestACallThatOutlivesItsConnectionParksNothing(t *testing.T) {
	for intent, terms := range map[string]args{"revoke": nil, "update": {"profile": "manage"}} {
		b := start(t)
		tablet := connect(b, "tablet", nil)
		deletion := bosuntest.Deletion(tablet, "nosferatu")

		manage(b, intent, "tablet", terms)

		tablet.Fails(change, deletion, "not_permitted")
		if left := waiting(b); len(left) != 0 {
			t.Errorf("after %s, waiting: %v", intent, left)
		}
	}
}
