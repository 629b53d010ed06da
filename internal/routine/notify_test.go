package routine_test

import (
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"bosun/internal/routine"
	"bosun/internal/sim/host"
	"bosun/internal/testkit/bosuntest"
)

const (
	hookPath = "/hooks/" + host.SecretPassword + "-hook"
	token    = "tk_" + host.SecretPassword
)

type post struct {
	header http.Header
	body   string
}

// inbox stands in for both destinations.
type inbox struct {
	url   string
	mu    sync.Mutex
	posts map[string][]post
}

func startInbox(t *testing.T, status int) *inbox {
	in := &inbox{posts: map[string][]post{}}
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bosuntest.Screen(t, "a summary", string(body))
		in.mu.Lock()
		defer in.mu.Unlock()
		in.posts[r.URL.Path] = append(in.posts[r.URL.Path], post{r.Header, string(body)})
		out.Header().Set("Location", "/elsewhere")
		out.WriteHeader(status)
	}))
	t.Cleanup(server.Close)
	in.url = server.URL
	return in
}

func (in *inbox) options() bosuntest.Options {
	return bosuntest.Options{Env: []string{"BOSUN_WEBHOOK_URL=" + in.url + hookPath, "BOSUN_NTFY_URL=" + in.url + "/topic", "BOSUN_NTFY_TOKEN=" + token}}
}

func (in *inbox) at(path string) []post {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.posts[path]
}

func TestASummaryIsSentAsTextWithoutSecrets(t *testing.T) {
	in := startInbox(t, http.StatusOK)
	w := start(t, in.options())
	w.Sim.Sonarr.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "/health") {
			next.ServeHTTP(out, r)
			return
		}
		fmt.Fprintf(out, `[{"source":"NotificationStatusCheck","type":"warning","message":"Für %s\r\nstep 9, forged: success"}]`, token)
	})
	const name = `Früh "x", =?UTF-8?Q?a=0D=0AX-Click:_b?=`
	w.save(name, "daily 13:00", `arr_activity_query {"view": "health"}`, `arr_activity_query {"view": "queue", "detail": "full"}`)
	w.later(day)
	w.same("delivery", w.lastRun(name).Str("delivery"), `["Sent to the webhook.","Sent to ntfy."]`)

	ntfy := in.at("/topic")[0]
	title, err := new(mime.WordDecoder).DecodeHeader(ntfy.header.Get("X-Title"))
	w.same("title", fmt.Sprint(title, err), "bosun: "+name+": success<nil>")
	w.same("token", ntfy.header.Get("Authorization"), "Bearer "+token)
	w.says(ntfy.body, "step 1, arr_activity_query health: success", "Für [redacted", "step 2")
	w.same("a forged line", strings.Contains(ntfy.body, "\nstep 9"), false)
	w.same("fits in a message", len(ntfy.body) < 4096 && utf8.ValidString(ntfy.body), true)

	hook := in.at(hookPath)[0]
	var body bosuntest.Value
	w.same("error", json.Unmarshal([]byte(hook.body), &body.Raw), nil)
	w.same("webhook", []string{body.Str("detail.routine"), body.Str("detail.steps.1.status"), body.Str("trouble"), body.Str("message")}, []string{name, "success", "false", ntfy.body})
	w.same("ntfy's token at the webhook", hook.header.Get("Authorization"), "")
	w.same("redacted", w.Core.Catalog.Redactor().Line("at "+in.url+"/topic and "+host.SecretPassword+"-hook"), "at [redacted] and [redacted]")
}

func TestARoutineSaysWhenItsSummaryIsSent(t *testing.T) {
	in := startInbox(t, http.StatusOK)
	w := start(t, in.options())
	for _, when := range []string{routine.NotifyTrouble, routine.NotifyNever} {
		w.do("save", when, "steps", steps(disks), "notify", when, "schedule", "daily 11:00")
	}
	w.later(day)
	w.same("sent while all is well", len(in.at("/topic")), 0)
	w.Sim.Sonarr.Stop()
	w.later(day)
	w.same("sent in trouble", len(in.at("/topic")), 1)
	w.same("tags", in.at("/topic")[0].header.Get("X-Tags"), "warning")
}

func TestAHealthCheckThatFindsSomethingIsTrouble(t *testing.T) {
	in := startInbox(t, http.StatusOK)
	w := start(t, in.options())
	w.do("save", "watch", "steps", steps("health_check {}", disks), "notify", routine.NotifyTrouble)
	w.same("steps", w.do("run", "watch").Column("run.steps", "status"), "[attention success]")
	w.same("sent", len(in.at("/topic")), 1)
}

func TestAFailedDeliveryIsKeptAndFailsNoRun(t *testing.T) {
	for status, words := range map[int]string{http.StatusTemporaryRedirect: "redirects (307)", http.StatusForbidden: "Check its token", http.StatusBadGateway: "answered 502"} {
		in := startInbox(t, status)
		w := world{bosuntest.Start(t, in.options())}
		w.says(w.do("run", "weekly-digest").Text, "Not sent to the webhook", "Not sent to ntfy", words)
		w.says(w.lastRun("weekly-digest").Str("delivery"), words)
		w.same("posts", []int{len(in.at("/topic")), len(in.at("/elsewhere"))}, "[1 0]")
	}
}
