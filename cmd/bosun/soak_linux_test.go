package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/sim"
	"bosun/internal/store"
	"bosun/internal/testkit/bosuntest"
)

var soakCalls = flag.Int("soak", 100_000, "how many calls BenchmarkSoak makes")

const (
	soakFilms   = 1000
	soakSamples = 10
	// visitLength is how many calls a host that comes and goes makes, and stdioVisitLength one that costs a process.
	visitLength, stdioVisitLength = 50, 250
)

// BenchmarkSoak has hosts use one `bosun serve` and one `bosun mcp serve` that share a home, while further
// stdio processes come and go. It fails at an unexpected answer, or if either process still grows near the end.
func BenchmarkSoak(b *testing.B) {
	for b.Loop() {
		var writes atomic.Int64
		count := func(x sim.Exchange) {
			if x.Method == http.MethodPut {
				writes.Add(1)
			}
		}
		stack, err := sim.Start(sim.Options{Movies: soakFilms, Observe: count})
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(stack.Close)
		// What is live does not depend on how often garbage is collected, and the run is much shorter.
		defer debug.SetGCPercent(debug.SetGCPercent(400))
		env := append(stack.Env(), "GOGC=400", "BOSUN_HOME="+b.TempDir())
		serve, serveVitals := probed(b, env, serveWords...)
		_, url := listen(b, serve)
		stdio, stdioVitals := probed(b, env, "mcp", "serve")
		var calls atomic.Int64
		users := soakUsers(b, stack, env, url, &mcp.CommandTransport{Command: stdio}, &calls)

		var history [2][]vitals
		for sample := 1; sample <= soakSamples && !b.Failed(); sample++ {
			var running sync.WaitGroup
			for _, u := range users {
				running.Go(func() { u.workUntil(int64(*soakCalls * sample / soakSamples)) })
			}
			running.Wait()
			now := [2]vitals{serveVitals(), stdioVitals()}
			history[0], history[1] = append(history[0], now[0]), append(history[1], now[1])
			// Not b.Log, which is cut at ten lines and shows nothing until the end.
			fmt.Printf("%7d calls | serve %v | stdio %v | database %4.1f MB\n", calls.Load(), now[0], now[1], databaseMB(b, env))
		}
		if b.Failed() {
			return
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(calls.Load()), "calls")
		b.ReportMetric(float64(writes.Load()), "writes")
		for i, name := range []string{"serve", "stdio"} {
			earlier, last := history[i][soakSamples*7/10-1], history[i][soakSamples-1]
			b.ReportMetric(last.heapMB, name+"-heap-MB")
			b.ReportMetric(float64(last.goroutines), name+"-goroutines")
			// Idle connections to the apps come and go, each with a file and two goroutines.
			if last.heapMB > earlier.heapMB+1 || last.goroutines > earlier.goroutines+30 || last.files > earlier.files+15 {
				b.Errorf("%s grew from %v to %v", name, earlier, last)
			}
		}
	}
}

func databaseMB(t testing.TB, env []string) float64 {
	info, err := os.Stat(filepath.Join(homeOf(env), store.FileName))
	if err != nil {
		t.Fatal(err)
	}
	return float64(info.Size()) / 1e6
}

func soakUsers(b *testing.B, stack *sim.Stack, env []string, url string, stdio mcp.Transport, calls *atomic.Int64) (users []*soakUser) {
	add := func(era string, stay int, transport func() (mcp.Transport, func())) *soakUser {
		n := len(users)
		users = append(users, &soakUser{b: b, radarr: stack.Radarr, number: n, random: rand.New(rand.NewPCG(1, uint64(n))), calls: calls, era: era, stay: stay, transport: transport})
		return users[n]
	}
	remote := func(token string, vanishes bool) func() (mcp.Transport, func()) {
		return func() (mcp.Transport, func()) {
			network := &http.Transport{}
			transport := bosuntest.OverHTTP(url, token)
			transport.HTTPClient.Transport = bosuntest.Bearer{Token: token, Next: network}
			if vanishes {
				transport.HTTPClient.Transport = noGoodbye{transport.HTTPClient.Transport}
			}
			return transport, network.CloseIdleConnections
		}
	}
	add(bosuntest.OldEra, 0, func() (mcp.Transport, func()) { return stdio, func() {} })
	add(bosuntest.NewEra, stdioVisitLength, func() (mcp.Transport, func()) {
		return &mcp.CommandTransport{Command: command(b, env, "mcp", "serve", "--client", "visitor")}, func() {}
	})
	add(bosuntest.OldEra, visitLength, remote(newToken(b, env, "tidy"), false))
	add(bosuntest.OldEra, visitLength/2, remote(newToken(b, env, "careless"), true))
	add(bosuntest.NewEra, visitLength, remote(newToken(b, env, "queued", "--approvals", "queue"), false)).env = env
	return users
}

// noGoodbye is a host that leaves its sessions open.
type noGoodbye struct{ http.RoundTripper }

func (n noGoodbye) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodDelete {
		return nil, http.ErrServerClosed
	}
	return n.RoundTripper.RoundTrip(r)
}

// soakUser is one person's host.
type soakUser struct {
	b      *testing.B
	radarr *sim.App
	number int
	random *rand.Rand
	calls  *atomic.Int64
	era    string
	// stay is how many calls a session lasts, or 0 for all of them.
	stay      int
	transport func() (_ mcp.Transport, hangUp func())
	// env is set for a user whose approvals the owner gives in a terminal.
	env []string

	host   *bosuntest.Host
	leave  func()
	made   int
	agrees bool
	films  []bosuntest.Value
}

func (u *soakUser) workUntil(total int64) {
	chores := slices.Concat(
		slices.Repeat([]func(){u.read}, 40), slices.Repeat([]func(){u.plan}, 24), slices.Repeat([]func(){u.err}, 10),
		slices.Repeat([]func(){u.page}, 4), slices.Repeat([]func(){u.apply}, 4), slices.Repeat([]func(){u.askFirst}, 2),
	)
	for u.calls.Load() < total && !u.b.Failed() {
		if u.host == nil {
			u.arrive()
		}
		chores[u.random.IntN(len(chores))]()
		if u.stay > 0 && (u.made >= u.stay || u.calls.Load() >= total) {
			u.leave()
		}
	}
	if u.stay > 0 && u.host != nil {
		u.leave()
	}
}

func (u *soakUser) arrive() {
	transport, hangUp := u.transport()
	client := mcp.NewClient(&mcp.Implementation{Name: "soak", Version: "1"}, bosuntest.Forms(func(string) bool { return u.agrees }))
	session, err := client.Connect(context.Background(), transport, &mcp.ClientSessionOptions{ProtocolVersion: u.era})
	if err != nil {
		u.b.Fatal(err)
	}
	u.host, u.made = &bosuntest.Host{ClientSession: session, T: u.b}, 0
	u.leave = func() {
		_ = session.Close()
		hangUp()
		u.host = nil
	}
	if u.stay == 0 {
		u.b.Cleanup(u.leave)
	}
	// Each user changes films of their own, so that no plan goes stale.
	const own = 4
	u.films = u.call("", "arr_library_query", args{"view": "movies", "sort": "title", "pageSize": own * (u.number + 1)}).List("applications.0.data.items")[own*u.number:]
}

// call makes a call that must succeed, or else fail with the words in refusal.
func (u *soakUser) call(refusal, name string, arguments args) bosuntest.Result {
	u.calls.Add(1)
	u.made++
	result := u.host.Try(name, arguments)
	if result.Failed != (refusal != "") || !strings.Contains(result.Text, refusal) {
		u.b.Fatalf("user %d, %s %v: want %q, got:\n%.600s", u.number, name, arguments, refusal, result.Text)
	}
	return result
}

func (u *soakUser) film() []string {
	return []string{u.films[u.random.IntN(len(u.films))].Str("reference")}
}

func (u *soakUser) read() {
	title := u.films[u.random.IntN(len(u.films))].Str("title")
	reads := []struct {
		name      string
		arguments args
	}{
		{"arr_library_query", args{"view": "movies", "query": title, "pageSize": 5, "fresh": u.random.IntN(200) == 0}},
		{"arr_library_query", args{"view": "series", "pageSize": 3, "detail": "full", "projection": []string{"items.title"}}},
		{"arr_activity_query", args{"view": "queue", "pageSize": 5}},
		{"arr_activity_query", args{"view": "history", "pageSize": 5, "applications": []string{"radarr"}}},
		{"arr_config_observe", args{"domain": "tags", "applications": []string{"radarr"}}},
		{"media_find", args{"title": title, "pageSize": 5}},
		{"plex_query", args{"view": "playing"}},
		{"downloads_query", args{"view": "list", "instance": "qbittorrent", "pageSize": 5}},
		{"seerr_list_requests", args{}},
		{"stack_activity", args{"pageSize": 5}},
	}
	read := reads[u.random.IntN(len(reads))]
	u.call("", read.name, read.arguments)
}

// page walks a few pages and then loses interest, which leaves its listing behind.
func (u *soakUser) page() {
	arguments := args{"view": "movies", "pageSize": 10, "sort": []string{"title", "added", "size"}[u.random.IntN(3)]}
	for range 1 + u.random.IntN(6) {
		arguments["cursor"] = u.call("", "arr_library_query", arguments).Str("applications.0.continuation.cursor")
	}
}

func (u *soakUser) monitoring(mode string) args {
	return args{"intent": "set_monitoring", "mode": mode, "items": u.film(), "monitored": u.random.IntN(2) == 0}
}

func (u *soakUser) plan() { u.call("", "arr_library_change", u.monitoring("plan")) }

func (u *soakUser) apply() {
	plan := u.call("", "arr_library_change", u.monitoring("plan")).Str("mutation.plan")
	u.call("", "arr_library_change", args{"mode": "apply", "plan": plan})
}

func (u *soakUser) err() {
	unique := fmt.Sprintf("%010d", u.random.Uint32())
	switch u.random.IntN(5) {
	case 0:
		u.call("unknown tool", "tool_"+unique, args{})
	case 1:
		u.call("invalid_input", "arr_library_query", args{"view": "movies", unique: true})
	case 2:
		u.call("stale_reference", "arr_library_query", args{"view": "movie_files", "movie": "med_" + unique})
	case 3:
		u.call("stale_plan", "arr_library_change", args{"mode": "apply", "plan": "pln_" + unique})
	case 4:
		u.call("cursor", "arr_library_query", args{"view": "movies", "cursor": unique})
	}
}

// askFirst moves a film to the other root folder, which needs a yes and can be done any number of times.
func (u *soakUser) askFirst() {
	film := u.films[0].Str("reference")
	roots := u.call("", "arr_config_observe", args{"domain": "root_folders", "applications": []string{"radarr"}}).Column("applications.0.data.records", "reference")
	move := args{"intent": "move_media", "mode": "plan", "media": film, "rootFolder": roots[0]}
	if strings.Contains(u.call("", "arr_library_change", move).Text, "already as requested") {
		move["rootFolder"] = roots[1]
	}
	move["mode"] = "apply"
	// The owner, who costs a process, looks at the queue less often than a person answers a form.
	if u.agrees = u.random.IntN(2) == 0 && (u.env == nil || u.random.IntN(4) == 0); u.env != nil {
		pending := u.call("approval_pending", "arr_library_change", move).Text
		if !u.agrees {
			return
		}
		_, id, _ := strings.Cut(pending, "apr_")
		output(u.b, command(u.b, u.env, "approvals", "approve", "apr_"+id[:8]))
	}
	if !u.agrees {
		u.call("approval_declined", "arr_library_change", move)
		return
	}
	_, job, _ := strings.Cut(u.call("", "arr_library_change", move).Text, "job_")
	for u.radarr.Step() {
	}
	u.call("", "arr_job_get", args{"job": "job_" + job[:10]})
}
