package approval_test

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"
	"time"

	"bosun/internal/bosun"
	"bosun/internal/gate"
	"bosun/internal/gate/approval"
	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

const change = "arr_library_change"

var owner = bosun.Owner("terminal")

func start(t *testing.T) *bosuntest.Bosun {
	return bosuntest.Start(t, bosuntest.Options{}).As(gate.Caller{Name: "claude", Profile: gate.Admin, Approvals: gate.ByQueue})
}

// park makes a call that must wait, and returns its entry's id.
func park(b *bosuntest.Bosun, name string, arguments args) string {
	b.T.Helper()
	return regexp.MustCompile(`apr_\w+`).FindString(b.Fails(name, arguments, "approval_pending", "bosun approvals approve apr_").Text)
}

func decide(b *bosuntest.Bosun, id string, yes bool) {
	b.T.Helper()
	if _, err := b.Core.Queue.Decide(b.T.Context(), owner, id, yes); err != nil {
		b.T.Fatal(err)
	}
}

func wantWrites(b *bosuntest.Bosun, want int) {
	b.T.Helper()
	if got := len(b.Sim.Radarr.Writes()); got != want {
		b.T.Errorf("Radarr got %d writes, want %d", got, want)
	}
}

func TestAnEntryIsSharedByRepeatsAndOutlivesReferences(t *testing.T) {
	b := start(t)
	first := bosuntest.Deletion(b, "nosferatu")
	id := park(b, change, first)
	planning := maps.Clone(first)
	planning["mode"] = "plan"
	if again := park(b, change, args{"mode": "apply", "plan": b.Call(change, planning).Str("mutation.plan")}); again != id {
		t.Errorf("the same change waits as %s and as %s", id, again)
	}
	if waiting := b.Call("stack_status", nil).Column("waitingForApproval", "id"); fmt.Sprint(waiting) != "["+id+"]" {
		t.Errorf("the status shows %v", waiting)
	}
	decide(b, " "+strings.ToUpper(id), true)
	wantWrites(b, 0)
	b.Clock.Advance(approval.Lifetime - time.Minute)
	b.Fails(change, first, "stale_reference")
	b.Call(change, bosuntest.Deletion(b, "nosferatu"))
	wantWrites(b, 1)
	if _, err := b.Core.Queue.Decide(t.Context(), owner, id, true); err == nil {
		t.Error("a used entry was approved again")
	}
	if logged := b.Call("stack_activity", args{"tool": "approvals"}).Text; !strings.Contains(logged, "caller=terminal") || !strings.Contains(logged, "Nosferatu") {
		t.Errorf("the decision is logged as %s", logged)
	}
}

func TestAYesCoversNothingElse(t *testing.T) {
	b := start(t)
	keepingFiles := func(b *bosuntest.Bosun, title string) args {
		deletion := bosuntest.Deletion(b, title)
		deletion["deleteFiles"] = false
		return deletion
	}
	id := park(b, change, keepingFiles(b, "nosferatu"))
	decide(b, id, true)
	both := keepingFiles(b, "nosferatu")
	both["items"] = []string{bosuntest.Film(b, "nosferatu"), bosuntest.Film(b, "metropolis")}
	for _, other := range []args{bosuntest.Deletion(b, "nosferatu"), keepingFiles(b, "metropolis"), both} {
		park(b, change, other)
	}
	for _, differ := range []func(*gate.Caller){
		func(c *gate.Caller) { c.Name = "codex" }, func(c *gate.Caller) { *c = connect(b, "claude", nil).Caller },
		func(c *gate.Caller) { c.Profile = gate.Manage }, func(c *gate.Caller) { c.Groups = []gate.Group{"arr"} },
	} {
		other := b.As(b.Caller)
		differ(&other.Caller)
		park(other, change, keepingFiles(other, "nosferatu"))
	}
	wantWrites(b, 0)
	if waiting := b.As(gate.Caller{Name: "guest", Profile: gate.Manage}).Call("stack_status", nil).List("waitingForApproval"); len(waiting) != 0 {
		t.Errorf("a guest is shown %v", waiting)
	}
	b.Call(change, keepingFiles(b, "nosferatu"))
	wantWrites(b, 1)
}

func TestAYesDoesNotSurviveChangedFacts(t *testing.T) {
	b := start(t)
	id := park(b, change, bosuntest.Deletion(b, "tears of steel")) // It has no file yet.
	decide(b, id, true)
	o := b.As(owner)
	o.Call("arr_search_start", args{"target": "radarr_movie", "mode": "apply", "movies": []string{bosuntest.Film(o, "tears of steel")}})
	b.Sim.Settle()
	if park(b, change, bosuntest.Deletion(b, "tears of steel")) == id {
		t.Error("the entry is the same now that there is a file to lose")
	}
	wantWrites(b, 1) // The search.
}

func TestANoIsToldOnceAndEntriesExpire(t *testing.T) {
	b := start(t)
	id := park(b, change, bosuntest.Deletion(b, "nosferatu"))
	decide(b, id, true)
	decide(b, id, false)
	b.Fails(change, bosuntest.Deletion(b, "nosferatu"), "approval_declined")

	decide(b, park(b, change, bosuntest.Deletion(b, "nosferatu")), true)
	undecided := park(b, change, bosuntest.Deletion(b, "metropolis"))
	b.Clock.Advance(approval.Lifetime)
	if _, err := b.Core.Queue.Decide(t.Context(), owner, undecided, true); err == nil || len(b.Call("stack_status", nil).List("waitingForApproval")) != 0 {
		t.Error("an expired entry is still there")
	}
	park(b, change, bosuntest.Deletion(b, "nosferatu"))
	wantWrites(b, 0)
}

func TestOneCallerCannotFloodTheQueue(t *testing.T) {
	b := start(t)
	create := func(n int) args { return args{"intent": "create", "mode": "apply", "name": fmt.Sprint("tablet ", n)} }
	for n := range approval.MaxPending {
		park(b, "connections_manage", create(n))
	}
	b.Fails("connections_manage", create(-1), "already waiting")
	decide(b, park(b, "connections_manage", create(0)), true)
	if b.Call("connections_manage", create(0)).Str("token") == "" {
		t.Error("an approved connection shows no token")
	}
}

func TestASeerrRequestWaitsEvenWhenUnrestricted(t *testing.T) {
	const sherlockJr, goldRush = 992, 962
	b := start(t)
	b.Caller.Profile = gate.Unrestricted
	request := func(id int) args { return args{"mode": "request", "mediaType": "movie", "tmdbId": id} }
	decide(b, park(b, "seerr_request_media", request(sherlockJr)), true)
	park(b, "seerr_request_media", request(goldRush))
	if writes := b.Sim.Seerr.Writes(); len(writes) != 0 {
		t.Errorf("Seerr got %v before the request was made again", writes)
	}
	b.Call("seerr_request_media", request(sherlockJr))
	b.Try("seerr_request_media", request(sherlockJr))
	if writes := b.Sim.Seerr.Writes(); len(writes) != 1 {
		t.Errorf("Seerr got %v, want one request", writes)
	}
}
