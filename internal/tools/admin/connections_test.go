package admin_test

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"bosun/internal/bosun"
	"bosun/internal/gate"
	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

const manage = "connections_manage"

func asOwner(t *testing.T) *bosuntest.Bosun {
	return bosuntest.Start(t, bosuntest.Options{}).As(bosun.Owner("terminal"))
}

func apply(intent, name string, terms args) args {
	all := args{"intent": intent, "mode": "apply", "name": name}
	maps.Copy(all, terms)
	return all
}

func wantText(t testing.TB, got string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(got, word) {
			t.Errorf("%q is missing from:\n%s", word, got)
		}
	}
}

func TestATokenIsShownOnceAndKeptNowhere(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Profile: gate.Admin})
	b.Fails(manage, apply("create", "tablet", nil), "approval_unavailable")
	b.Person = bosuntest.Yes
	planned := b.Call(manage, args{"intent": "create", "name": "tablet", "groups": []string{"seerr"}})
	byPlan := args{"mode": "apply", "plan": planned.Str("plan")}
	created := b.Call(manage, byPlan)
	wantText(t, created.Question, `"tablet"`, "profile manage", "groups seerr")
	rotated := b.Call(manage, apply("rotate", "TABLET", nil))
	for _, shown := range []bosuntest.Result{created, rotated} {
		token := shown.Str("token")
		if !regexp.MustCompile(`^bsn_mcp_[\w-]{43}$`).MatchString(token) || !strings.Contains(shown.Text, token) {
			t.Fatalf("the token is %q in %s", token, shown.Text)
		}
		listed := b.Call(manage, args{"intent": "list"})
		wantText(t, listed.Text, rotated.Str("token")[:12])
		elsewhere := planned.Text + shown.Question + listed.Text + b.Fails(manage, byPlan).Text + b.Fails(manage, apply("create", token, nil)).Text +
			b.Try(token, nil).Text + b.Call("stack_activity", args{"caller": token}).Text + b.Call("stack_activity", args{"pageSize": 100}).Text
		hash := sha256.Sum256([]byte(token))
		if strings.Contains(elsewhere, hex.EncodeToString(hash[:])) {
			t.Error("the token's hash is shown")
		}
		files, _ := filepath.Glob(filepath.Join(b.Home, "bosun.db*"))
		for _, file := range files {
			content, _ := os.ReadFile(file)
			elsewhere += string(content)
		}
		if len(files) == 0 || strings.Contains(elsewhere, token[12:]) {
			t.Errorf("the token is shown again, or stored in one of %v", files)
		}
	}
}

func TestNobodyGrantsBeyondTheirOwn(t *testing.T) {
	owner := asOwner(t)
	owner.Call(manage, apply("create", "wide", args{"profile": "unrestricted"}))
	owner.Call(manage, apply("create", "lasting", args{"groups": []string{"arr"}, "seerrUserId": 7}))
	owner.Call(manage, apply("create", "deputy", args{"profile": "admin", "groups": []string{"arr", "stack", "connections"}, "seerrUserId": 7, "expires": "2026-06-30"}))
	policy, _, _ := owner.Core.Connections.Named(t.Context(), "deputy")
	deputy := owner.As(policy.Caller())
	deputy.Person = bosuntest.Yes
	for _, terms := range []args{{"profile": "unrestricted"}, {"groups": []string{"all"}}, {"groups": []string{"arr", "plex"}}, {"seerrUserId": 1}, {"expires": "never"}, {"expires": "2026-07-01"}} {
		deputy.Fails(manage, apply("create", "guest", terms), "not_permitted")
		deputy.Fails(manage, apply("update", "deputy", terms), "not_permitted")
	}
	deputy.Fails(manage, apply("update", "deputy", args{"clearSeerrUser": true}), "not_permitted")
	deputy.Fails(manage, apply("rotate", "wide", nil), "not_permitted")
	deputy.Fails(manage, apply("rotate", "lasting", nil), "outlast")
	wantText(t, deputy.Call(manage, apply("create", "guest", nil)).Text, "groups arr, connections, stack", "Seerr user 7", "until 2026-07-01T00:00:00Z")

	for _, terms := range []args{{"profile": "unrestricted"}, {"groups": []string{"all"}}, {"groups": []string{"plex"}}} {
		terms["client"] = "codex"
		deputy.Fails("stack_connection_kit", terms, "not_permitted")
	}
	wantText(t, deputy.Call("stack_connection_kit", args{"client": "codex"}).Text, "--profile manage --client codex --groups arr,connections,stack --seerr-user 7")
	observer := owner.As(gate.Caller{Name: "kids", Profile: gate.Observe})
	observer.Fails("stack_connection_kit", args{"client": "codex", "profile": "manage"}, "not_permitted")
	wantText(t, observer.Call("stack_connection_kit", args{"client": "codex"}).Text, "--profile observe")
}

func TestAnUpdateChangesOnlyWhatItNames(t *testing.T) {
	b := asOwner(t)
	b.Call(manage, apply("create", "kids", args{"profile": "observe", "groups": []string{"seerr"}, "approvals": "queue", "seerrUserId": 3, "expires": "2027-01-01"}))
	b.Call(manage, apply("revoke", "kids", nil))
	for _, groups := range []any{nil, "", []string{}} {
		filled := args{"profile": "", "groups": groups, "approvals": nil, "seerrUserId": 0, "expires": "", "enable": false}
		wantText(t, b.Call(manage, apply("update", "kids", filled)).Text, "status=unchanged")
	}
	b.Call(manage, apply("update", "kids", args{"profile": "manage"}))
	wantText(t, b.Call(manage, args{"intent": "list"}).Text, "profile=manage groups=[seerr] approvals=queue seerrUserId=3 enabled=false expires=2027-01-02")
	// A second revocation, after the first was undone, is no repeat.
	b.Call(manage, apply("update", "kids", args{"enable": true}))
	b.Call(manage, apply("revoke", "kids", nil))
	wantText(t, b.Call(manage, args{"intent": "list"}).Text, "enabled=false")
}

func TestEnablingAnExpiredConnectionPromisesNothing(t *testing.T) {
	b := asOwner(t)
	b.Call(manage, apply("create", "guest", args{"expires": b.Clock.Now().Add(time.Hour).Format(time.RFC3339)}))
	b.Call(manage, apply("revoke", "guest", nil))
	b.Clock.Advance(2 * time.Hour)
	live := func() bool {
		policy, _, _ := b.Core.Connections.Named(t.Context(), "guest")
		return policy.Live(b.Clock.Now())
	}
	enabled := b.Call(manage, apply("update", "guest", args{"enable": true}))
	if wantText(t, enabled.Text, "has expired"); live() || strings.Contains(enabled.Text, "works again") {
		t.Errorf("live is %t after:\n%s", live(), enabled.Text)
	}
	extended := b.Call(manage, apply("update", "guest", args{"expires": "never"}))
	if wantText(t, extended.Text, "works again"); !live() {
		t.Error("the token does not work")
	}
}

func TestBadConnections(t *testing.T) {
	b := asOwner(t)
	b.Call(manage, apply("create", "tablet", nil))
	for words, call := range map[string]args{
		"exists":           apply("create", "Tablet", nil),
		"needs name":       apply("create", " ", nil),
		"80":               apply("create", strings.Repeat("x", 81), nil),
		"line break":       apply("create", "a\nb", nil),
		"bosun's owner":    apply("create", "Terminal", nil),
		"observe":          apply("create", "x", args{"profile": "root"}),
		"media, household": apply("create", "x", args{"groups": []string{"films"}}),
		"in the future":    apply("create", "x", args{"expires": "2020-01-01"}),
		"YYYY-MM-DD":       apply("create", "x", args{"expires": "tomorrow"}),
		"no connection":    apply("revoke", "phone", nil),
		"see their names":  apply("rotate", "phone", nil),
		"with that name":   apply("update", "phone", args{"profile": "admin"}),
	} {
		b.Fails(manage, call, words)
	}
	wantText(t, b.Call(manage, args{"intent": "list"}).Text, "count=1")
}
