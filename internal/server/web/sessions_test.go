package web_test

import (
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/server/mcpserver"
	"bosun/internal/testkit/bosuntest"
)

func TestAnOpenSessionEndsWithItsToken(t *testing.T) {
	for name, end := range map[string]func(*site){
		"revoked": func(s *site) { s.manage("revoke", "tablet", nil) },
		"rotated": func(s *site) { s.manage("rotate", "tablet", nil) },
		"expired": func(s *site) { s.Clock.Advance(36 * time.Hour) },
	} {
		t.Run(name, func(t *testing.T) {
			inBothEras(t, func(t *testing.T, era string) {
				s := open(t, bosuntest.Options{})
				token := s.manage("create", "tablet", args{"expires": "2026-06-11"})
				session := s.session(token)
				s.post(token, ping, session).want(t, 200)
				// The token ends while the person is reading the question.
				h := s.connect(token, era, func(string) bool { end(s); return true })
				wantText(t, h.Try("arr_library_change", bosuntest.Deletion(h, "nosferatu")).Text, "Unauthorized")
				s.post(token, ping, session).want(t, 401)
				s.post(token, ping).want(t, 401)
				s.shutDown()
				s.wantWrites(0)
			})
		})
	}
}

func TestRotationLeavesARevokedConnectionRevoked(t *testing.T) {
	s := open(t, bosuntest.Options{})
	first := s.manage("create", "tablet", nil)
	s.manage("revoke", "tablet", nil)
	second := s.manage("rotate", "tablet", nil)
	s.post(second, ping).want(t, 401)
	s.manage("update", "tablet", args{"enable": true})
	s.post(first, ping).want(t, 401)
	s.post(second, ping).want(t, 200)
	wantText(t, s.Call("connections_manage", args{"intent": "list"}).Str("connections.0.lastUsed"), "2026-06-10T12:00")
}

func TestAnUpdateAppliesToTheNextRequest(t *testing.T) {
	s := open(t, bosuntest.Options{})
	token := s.manage("create", "tablet", args{"profile": "unrestricted"})
	session, h := s.session(token), s.connect(token, bosuntest.NewEra, nil)
	deletion := bosuntest.Deletion(h, "nosferatu")
	s.manage("update", "tablet", args{"profile": "observe"})
	s.post(token, ping, session).want(t, 404) // Which tells a client to start a new session.
	wantText(t, h.Try("arr_library_change", deletion).Text, "unknown tool")
	if list := s.post(token, listTools, s.session(token)).body; strings.Contains(list, `"name":"arr_library_change"`) || !strings.Contains(list, "arr_library_query") {
		t.Errorf("a new session lists %.300s", list)
	}
	s.wantWrites(0)
	wantText(t, s.Call("stack_activity", args{"status": "denied"}).Text, "caller=tablet", "arr_library_change", "risk=destructive")
}

func TestWhatOneCallerHoldsIsUselessToAnother(t *testing.T) {
	s := open(t, bosuntest.Options{})
	mineToken, theirToken := s.manage("create", "mine", nil), s.manage("create", "theirs", nil)
	mine, theirs := s.connect(mineToken, bosuntest.NewEra, bosuntest.Yes), s.connect(theirToken, bosuntest.NewEra, bosuntest.No)
	job := mine.Call("arr_search_start", args{"target": "radarr_movie", "mode": "apply", "movies": []string{bosuntest.Film(mine, "detour")}}).Str("mutation.job")
	deletion := bosuntest.Deletion(mine, "nosferatu")
	wantText(t, theirs.Try("arr_library_change", deletion).Text, "stale_reference")
	deletion["mode"] = "plan"
	plan := mine.Call("arr_library_change", deletion).Str("mutation.plan")
	wantText(t, theirs.Try("arr_library_change", args{"mode": "apply", "plan": plan}).Text, "stale_plan")
	mine.Call("arr_job_get", args{"job": job})
	wantText(t, theirs.Try("arr_job_get", args{"job": job}).Text, "stale_reference")

	session := s.session(mineToken)
	s.post(theirToken, ping, session).want(t, 404)
	s.send(http.MethodDelete, "/mcp", nil, "Authorization: Bearer "+theirToken, session).want(t, 404)
	s.send(http.MethodDelete, "/mcp", nil, "Authorization: Bearer "+mineToken, session).want(t, 204)
	s.post(mineToken, ping, session).want(t, 404)

	options := bosuntest.Forms(bosuntest.Yes)
	options.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
	asking := bosuntest.Connect(t, bosuntest.OverHTTP(s.url+"/mcp", mineToken), bosuntest.NewEra, options)
	asked, err := asking.CallTool(t.Context(), &mcp.CallToolParams{Name: "arr_library_change", Arguments: bosuntest.Deletion(mine, "nosferatu")})
	if err != nil || asked.RequestState == "" {
		t.Fatal(asked, err)
	}
	answered, err := theirs.CallTool(t.Context(), &mcp.CallToolParams{
		Name: "arr_library_change", Arguments: bosuntest.Deletion(theirs, "nosferatu"), RequestState: asked.RequestState,
		InputResponses: mcp.InputResponseMap{"confirm": &mcp.ElicitResult{Action: "accept", Content: args{"confirmed": true}}},
	})
	if err != nil || !answered.IsError {
		t.Errorf("an answer to another's question gave %+v, %v", answered, err)
	}
	s.wantWrites(1) // The search.
	if log := theirs.Call("stack_activity", args{"pageSize": 100}).Text; strings.Contains(log, "mine") || !strings.Contains(log, "theirs") {
		t.Errorf("theirs is shown %s", log)
	}
}

func TestTheOldestSessionMakesWay(t *testing.T) {
	s := open(t, bosuntest.Options{})
	token := s.manage("create", "forgetful", nil)
	oldest, second := s.session(token), s.session(token)
	for range mcpserver.MaxSessions - 1 {
		s.session(token)
	}
	for s.post(token, ping, oldest).status != 404 {
		time.Sleep(time.Millisecond)
	}
	s.post(token, ping, second).want(t, 200)
}

func TestShutdownDeclinesFormsAndSeesWritesThrough(t *testing.T) {
	s := open(t, bosuntest.Options{})
	token := s.manage("create", "laptop", nil)
	reached, release, results := make(chan struct{}), make(chan struct{}), make(chan string, 2)
	s.Sim.Radarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != http.MethodGet {
			reached <- struct{}{}
			<-release
		}
		next.ServeHTTP(w, r)
	})
	asked := s.connect(token, bosuntest.OldEra, func(string) bool { reached <- struct{}{}; <-release; return true })
	writing := s.connect(token, bosuntest.NewEra, nil)
	deletion, write := bosuntest.Deletion(asked, "nosferatu"), bosuntest.Unmonitoring(writing, "metropolis")
	go asked.Try("arr_library_change", deletion)
	<-reached
	go func() { results <- writing.Try("arr_library_change", write).Str("mutation.receipt.state") }()
	<-reached
	go func() { s.shutDown(); results <- "down" }()
	for {
		connection, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
		if err != nil {
			break
		}
		_ = connection.Close()
		time.Sleep(time.Millisecond)
	}
	if len(results) > 0 {
		t.Errorf("%q came before the write was answered", <-results)
	}
	close(release)
	wantText(t, <-results+" "+<-results, "succeeded", "down")
	s.wantWrites(1)
	logged := s.Call("stack_activity", args{"caller": "laptop", "changesOnly": true})
	wantText(t, logged.Row("entries", "operation", "delete_media").Str("status")+logged.Row("entries", "operation", "set_monitoring").Str("status"), "deniedsuccess")
}
