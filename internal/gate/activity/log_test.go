package activity_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/store"
	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

const day = 24 * time.Hour

func TestEveryKindOfCallIsLoggedAndCanBeFound(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	write := bosuntest.Unmonitoring(b, "nosferatu") // 1
	b.Call("arr_library_change", write)             // 2
	b.Clock.Advance(time.Hour)
	deletion := bosuntest.Deletion(b, "metropolis") // 3
	b.Fails("arr_library_change", deletion)         // 4
	deletion["mode"] = "plan"
	b.Call("arr_library_change", deletion)                                         // 5
	b.Fails("arr_library_query", args{"view": "movies", "password": "typed-here"}) // 6
	b.Fails("connections_manage", args{"intent": "list"})                          // 7
	b.As(gate.Caller{Name: "guest", Profile: gate.Observe}).Call("services_query", nil)

	admin := b.As(gate.Caller{Name: "admin", Profile: gate.Admin})
	all := admin.Call("stack_activity", nil)
	got := fmt.Sprint(all.Column("entries", "status"), all.Column("entries", "risk"))
	if want := "[success denied error planned denied success success success] [read destructive read read destructive read write read]"; got != want || strings.Contains(all.Text, "typed-here") {
		t.Errorf("got  %s\nwant %s\n%s", got, want, all.Text)
	}
	for want, filter := range map[string]args{
		"[8]": {"caller": "GUEST"}, "[5 4 2]": {"tool": "arr_library_change", "status": "any"}, "[7 4]": {"status": "denied"}, "[4 2]": {"changesOnly": true},
		"[2 1]": {"until": "2026-06-10T12:30:00Z"}, "[4]": {"since": "2026-06-10T14:30:00+02:00", "changesOnly": true}, "[3 2]": {"cursor": "4", "pageSize": 2},
	} {
		if got := fmt.Sprint(admin.Call("stack_activity", filter).Column("entries", "id")); got != want {
			t.Errorf("%v gave %s, want %s", filter, got, want)
		}
	}
	page := b.Call("stack_activity", args{"pageSize": 4})
	rest := b.Call("stack_activity", args{"cursor": page.Str("cursor")})
	if got := fmt.Sprint(page.Column("entries", "id"), rest.Column("entries", "id"), rest.Str("hasMore")); got != "[7 6 5 4] [3 2 1]false" {
		t.Errorf("its own pages are %s", got)
	}
	if step := b.Call("stack_activity", args{"id": 2}).Get("steps.0"); step.Str("state") != "succeeded" || !strings.Contains(step.Str("summary"), "Nosferatu") {
		t.Errorf("the write's step is %s", step)
	}
	if other := b.Call("stack_activity", args{"id": 8}); other.Str("returned") != "0" {
		t.Errorf("another caller's entry is shown: %s", other.Text)
	}
	b.Fails("stack_activity", args{"cursor": "next"}, "Start again")
}

func wantKept(b *bosuntest.Bosun, want string) {
	b.T.Helper()
	got, err := store.Rows(b.T.Context(), b.Core.Store, store.Column[string], `SELECT risk || ' ' || count(*) FROM activity GROUP BY risk`)
	if fmt.Sprint(got) != want {
		b.T.Errorf("kept %v (%v), want %s", got, err, want)
	}
}

func TestOldEntriesGoAndChangesLastLonger(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Call("arr_library_change", bosuntest.Unmonitoring(b, "nosferatu"))
	for _, stage := range []struct {
		after time.Duration
		want  string
	}{{activity.ReadLifetime - day, "[read 2 write 1]"}, {2 * day, "[read 2 write 1]"}, {activity.ChangeLifetime - activity.ReadLifetime, "[read 1]"}} {
		b.Clock.Advance(stage.after)
		b.Call("services_query", nil)
		wantKept(b, stage.want)
	}
}

func TestAFloodOfRefusalsPushesOutNoChange(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Call("arr_library_change", bosuntest.Unmonitoring(b, "nosferatu"))
	b.Fails("arr_library_change", bosuntest.Deletion(b, "metropolis"))
	// Copies of the refusal, up to the row before a round id.
	if _, err := b.Core.Store.Exec(t.Context(), `
		WITH RECURSIVE n(id) AS (SELECT 5 UNION ALL SELECT id + 1 FROM n WHERE id < ?)
		INSERT INTO activity (id, at, owner, caller, remote, tool, operation, tool_group, risk, input, status, duration_ms, outcome, steps)
		SELECT n.id, at, '', '', 0, '', '', '', risk, '', status, 0, '', '[{}]' FROM n, activity WHERE activity.id = 4`, activity.MaxReads+999); err != nil {
		t.Fatal(err)
	}
	b.Call("services_query", nil)
	wantKept(b, fmt.Sprintf("[destructive %d read 1 write 1]", activity.MaxReads-1))
}
