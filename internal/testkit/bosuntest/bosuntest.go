// Package bosuntest runs bosun on the simulated stack, for tests that enter as
// a caller does. Whatever a test calls, it fails if a planted secret comes out
// or a request breaks its app's published document.
package bosuntest

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"bosun/internal/apps"
	"bosun/internal/bosun"
	"bosun/internal/cli/kit"
	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/testkit/contract"
)

// Options shape a test's bosun. The zero value is the manage profile on the whole stack.
type Options struct {
	Sim     sim.Options
	Profile gate.Profile
	Groups  []gate.Group
	// Apps limits which simulated apps bosun is told about. Naming emby starts it.
	Apps []string
	// Env adds NAME=value lines, which beat the simulator's.
	Env []string
	// File is the text of config.yaml.
	File string
}

// Bosun is one caller's view of a running bosun.
type Bosun struct {
	T      testing.TB
	Sim    *sim.Stack
	Core   *bosun.Core
	Clock  *Clock
	Caller gate.Caller
	Home   string
	// Person answers approval questions. With nil, the caller is a host that cannot ask.
	Person func(question string) bool
}

// Yes is a person who approves everything.
func Yes(string) bool { return true }

// No is a person who approves nothing.
func No(string) bool { return false }

// Start starts the simulator and bosun, and stops them when the test ends.
func Start(t testing.TB, options Options) *Bosun {
	t.Helper()
	b := &Bosun{T: t, Clock: NewClock(), Home: t.TempDir()}
	b.Caller = gate.Caller{Name: "test", Profile: cmp.Or(options.Profile, gate.Manage), Groups: options.Groups}
	options.Sim.Now = b.Clock.Now
	options.Sim.Emby = options.Sim.Emby || slices.Contains(options.Apps, "emby")
	if options.Sim.Observe == nil && contract.HasShared() {
		options.Sim.Observe = func(x sim.Exchange) {
			if err := checkSent(x); err != nil {
				t.Error(err)
			}
		}
	}
	var err error
	if b.Sim, err = sim.Start(options.Sim); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Sim.Close)
	if options.File != "" {
		if err := os.WriteFile(filepath.Join(b.Home, config.FileName), []byte(options.File), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	env := slices.DeleteFunc(b.Sim.Env(), func(line string) bool {
		return options.Apps != nil && !slices.ContainsFunc(options.Apps, func(app string) bool {
			return strings.HasPrefix(strings.TrimPrefix(line, "BOSUN_"), strings.ToUpper(app)+"_")
		})
	})
	settings, err := config.Load(apps.All, slices.Concat(env, []string{"BOSUN_HOME=" + b.Home, "TZ=UTC"}, options.Env))
	if err != nil {
		t.Fatal(err)
	}
	b.Core = bosun.New(bosun.Options{Settings: settings, Now: b.Clock.Now, Sleep: hurry, Log: screenedLog{t}, Launcher: kit.Launcher{Words: []string{"bosun"}}, Version: "test"})
	t.Cleanup(b.Core.Close)
	return b
}

// hurry shortens the waits between looks at an effect, which the simulator shows without delay.
func hurry(pause time.Duration) { time.Sleep(pause / 100) }

// As returns the same bosun as another caller sees it.
func (b *Bosun) As(caller gate.Caller) *Bosun {
	other := *b
	other.Caller = caller
	return &other
}

// Screen fails the test if text holds a planted secret.
func Screen(t testing.TB, what, text string) {
	t.Helper()
	lower := strings.ToLower(WithoutLinkedIDs(text))
	for _, secret := range sim.Secrets() {
		if at := strings.Index(lower, strings.ToLower(secret)); at >= 0 {
			t.Errorf("%s leaks %s: …%s…", what, secret, lower[max(0, at-80):min(len(lower), at+80)])
		}
	}
}

// WithoutLinkedIDs drops a media server's id where it is part of a link to a title.
func WithoutLinkedIDs(text string) string {
	return linkedIDs.Replace(text)
}

var linkedIDs = strings.NewReplacer("#!/server/"+host.SecretServerID, "", "serverId="+host.SecretServerID, "")

type screenedLog struct{ t testing.TB }

func (l screenedLog) Write(entry []byte) (int, error) {
	Screen(l.t, "the log", string(entry))
	if strings.Contains(string(entry), "internal fault") {
		l.t.Errorf("%s", entry)
	}
	return len(entry), nil
}

// Clock stands still until a test moves it. bosun and the simulator share it.
type Clock struct {
	mu  sync.Mutex
	now time.Time
}

// NewClock starts at noon UTC on Wednesday 10 June 2026.
func NewClock() *Clock { return &Clock{now: time.Date(2026, 6, 10, 12, 0, 0, 0, time.UTC)} }

func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// Advance moves the clock on.
func (c *Clock) Advance(by time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(by)
}
