package sim

import (
	"strings"
	"sync"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/prowlarr"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/servarr"
)

// App is one simulated application.
type App = servarr.App

// Exchange is one request and its answer.
type Exchange = host.Exchange

// Options shape a stack. The zero value gives the seeded library, standing still.
type Options struct {
	// Movies and Series are how many generated titles to add to the seeded ones.
	Movies, Series int
	// Now is the apps' clock, time.Now by default. It is called from many goroutines.
	Now func() time.Time
	// Pace, if positive, is how often the world steps by itself.
	Pace time.Duration
	// URLBase "/arr" puts the apps under /arr/sonarr, /arr/radarr and /arr/prowlarr.
	URLBase string
	// Emby adds a third media server.
	Emby bool
	// Gzip compresses answers for clients that accept it.
	Gzip bool
	// Observe is given every exchange once it is answered. Calls can overlap.
	Observe func(Exchange)
	// Front stands before every app. [host.Faults.Serve] is one.
	Front host.Front
}

// Member is a simulated app other than Sonarr, Radarr and Prowlarr. One that
// moves by itself also has a method Step() (moved bool).
type Member interface {
	Listen() error
	Stop()
	Close()
	// Env returns the settings that point bosun at it, as NAME=value.
	Env() []string
}

// Stack is all the apps, each on a loopback port.
type Stack struct {
	Sonarr, Radarr, Prowlarr *App

	Requests
	Downloads
	MediaServers
	OtherApps
	Containers

	members        []Member
	series, movies *pvr.App
	indexers       *prowlarr.App
	tracker        *prowlarr.Tracker
	closing        sync.Once
	done           chan struct{}
	pacer          sync.WaitGroup
}

// Start builds the world and starts listening.
func Start(options Options) (*Stack, error) {
	config := servarr.Config{Now: options.Now, URLBase: options.URLBase, Gzip: options.Gzip, Observe: options.Observe, Front: options.Front}
	if config.Now == nil {
		config.Now = time.Now
	}
	s := &Stack{series: pvr.NewSonarr(config, options.Series), movies: pvr.NewRadarr(config, options.Movies), done: make(chan struct{})}
	s.indexers = prowlarr.New(config)
	s.Sonarr = s.series.App
	s.Radarr = s.movies.App
	s.Prowlarr = s.indexers.App
	for _, app := range s.Apps() {
		if err := app.Listen(); err != nil {
			s.Close()
			return nil, err
		}
	}

	builders := []func(host.Config) []Member{s.buildRequests, s.buildDownloads, s.buildMediaServers, s.buildOtherApps, s.buildContainers}
	if options.Emby {
		builders = append(builders, s.buildEmby)
	}
	for _, build := range builders {
		for _, member := range build(config) {
			s.members = append(s.members, member)
			if err := member.Listen(); err != nil {
				s.Close()
				return nil, err
			}
		}
	}
	if options.Pace > 0 {
		s.pacer.Go(func() { s.keepPace(options.Pace) })
	}
	return s, nil
}

func (s *Stack) keepPace(pace time.Duration) {
	ticker := time.NewTicker(pace)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			s.Step()
		case <-s.done:
			return
		}
	}
}

// Apps returns Sonarr, Radarr and Prowlarr.
func (s *Stack) Apps() []*App { return []*App{s.Sonarr, s.Radarr, s.Prowlarr} }

// Env returns the settings that point bosun at the stack, as NAME=value.
func (s *Stack) Env() (env []string) {
	for _, app := range s.Apps() {
		prefix := strings.ToUpper(app.Name())
		env = append(env, prefix+"_URL="+app.URL, prefix+"_API_KEY="+app.Key)
	}
	for _, member := range s.members {
		env = append(env, member.Env()...)
	}
	return env
}

// Step moves every command and download on by one stage, and reports whether anything moved.
func (s *Stack) Step() (moved bool) {
	s.deliverProwlarrGrabs()
	for _, app := range s.Apps() {
		moved = app.Step() || moved
	}
	for _, member := range s.members {
		if moving, ok := member.(interface{ Step() bool }); ok {
			moved = moving.Step() || moved
		}
	}
	return moved
}

// Settle steps until nothing moves.
func (s *Stack) Settle() {
	for s.Step() {
	}
}

// Close stops the apps. It can be called more than once.
func (s *Stack) Close() {
	s.closing.Do(func() { close(s.done) })
	s.pacer.Wait()
	for _, app := range s.Apps() {
		app.Close()
	}
	for _, member := range s.members {
		member.Close()
	}
}

// Stop takes every app down.
func (s *Stack) Stop() {
	for _, app := range s.Apps() {
		app.Stop()
	}
	for _, member := range s.members {
		member.Stop()
	}
}

// Secrets lists the markers planted wherever the real apps give something away. None of them
// should appear, in any letter case, in anything bosun shows.
func Secrets() []string { return host.Secrets() }
