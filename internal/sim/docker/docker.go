// Package docker simulates Docker Engine's API, from its published documents. Its data is authored.
//
// Each simulated app has a running container of its own name, labelled bosun.enable=true. So has
// "gluetun", a VPN with a health check and a terminal, whose network the torrent clients use.
// "vaultwarden" has no label. Sonarr and Radarr mount /srv/downloads, /srv/media and /mnt/archive
// apart, as /downloads, /media and /archive, and the download clients see /srv/downloads as /data.
// Environments, command lines, labels, health-check output and logs hold secrets.
//
//	Edit(name, f)     change a container's state, health, mounts or log; it is created if need be
//	Container(name)   a copy of it as it is now
//	Remove(name)
//	SetAPI(min, max)  the levels 1.x that the engine accepts; 44 to 57 at first
//	SetProxy(p)       put a socket proxy in front, or with nil take it away
//
// Stopping a container does not stop the simulated app in it.
package docker

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sync"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

// Container is the state of one container.
type Container struct {
	Name, Image string
	// State is running, exited, restarting, paused or created. Health is blank without a check.
	State, Health      string
	Restarts, ExitCode int
	OOMKilled, TTY     bool
	Started            time.Time
	// Labelled gives it the label bosun.enable=true.
	Labelled bool
	Port     int
	// NetworkOf names the container whose network it uses.
	NetworkOf string
	Mounts    []Mount
	Log       []Line
	// StartFailure, if set, is why it cannot start.
	StartFailure string
}

// Mount is a bind mount.
type Mount struct {
	Source, Destination string
	ReadOnly            bool
}

// Line is one line of output.
type Line struct {
	At     time.Time
	Stderr bool
	Text   string
}

// Proxy is a socket proxy's switches.
type Proxy struct {
	Containers, Post, Version bool
	// LinuxServer makes it theirs and not Tecnativa's. It then needs AllowLogs, and the other three work without Post.
	LinuxServer                                     bool
	AllowLogs, AllowStart, AllowStop, AllowRestarts bool
}

// Engine is the simulated engine.
type Engine struct {
	*host.Server

	mu             sync.Mutex
	containers     []*Container
	oldest, newest int
	proxy          *Proxy
}

// New returns an engine with a container for each app.
func New(config host.Config, apps []string) *Engine {
	e := &Engine{oldest: 44, newest: 57}
	e.Server = host.New("docker", config, e)
	started := e.Now().Add(-26 * time.Hour)
	for i, app := range apps {
		c := e.add(app, started)
		c.Port, c.Log = 9000+i, appLog(started)
		switch app {
		case "sonarr", "radarr", "lidarr":
			c.Mounts = append(c.Mounts, Mount{"/srv/downloads", "/downloads", false}, Mount{"/srv/media", "/media", false}, Mount{"/mnt/archive", "/archive", false})
		case "qbittorrent", "transmission", "deluge":
			c.NetworkOf, c.Port = "gluetun", 0
			fallthrough
		case "sabnzbd", "nzbget":
			c.Mounts = append(c.Mounts, Mount{"/srv/downloads", "/data", false})
		case "plex", "jellyfin":
			c.Health, c.Mounts = "healthy", append(c.Mounts, Mount{"/srv/media", "/media", true})
		}
	}
	vpn := e.add("gluetun", started.Add(-time.Minute))
	vpn.Image, vpn.Health, vpn.TTY, vpn.Port, vpn.Log = "qmcgaw/gluetun:v3", "healthy", true, 8080, vpnLog(vpn.Started)
	e.add("vaultwarden", started).Labelled = false
	return e
}

func (e *Engine) add(name string, started time.Time) *Container {
	c := &Container{
		Name: name, Image: "registry.example/media/" + name + ":latest", State: "running", Started: started, Labelled: true,
		Mounts: []Mount{{"/srv/config/" + name, "/config", false}},
	}
	e.containers = append(e.containers, c)
	return c
}

func appLog(at time.Time) []Line {
	return []Line{
		{at, false, "[init] starting with " + host.SecretCookie + " from the environment"},
		{at.Add(time.Second), false, "A temporary password is provided for this session: " + host.SecretWebhook},
		{at.Add(time.Hour), true, "[Warn] HTTP Error - Res: [GET] https://" + host.SecretHost + "/api?t=search&apikey=" + host.SecretIndexerKey + ": 429"},
		{at.Add(2 * time.Hour), true, "[Error] Import failed, path does not exist: /downloads/" + host.SecretFolder + "/file.mkv"},
		{at.Add(26*time.Hour - 5*time.Minute), false, "[Info] Scheduled tasks finished"},
	}
}

func vpnLog(at time.Time) []Line {
	return []Line{
		{at, false, "\x1b[36mINFO\x1b[0m [openvpn] signing in as " + host.SecretUsername},
		{at.Add(5 * time.Second), false, "\x1b[36mINFO\x1b[0m [ip getter] Public IP address is 203.0.113.77"},
		{at.Add(6 * time.Second), false, "\x1b[36mINFO\x1b[0m [healthcheck] healthy!"},
	}
}

func idOf(name string) string {
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:])
}

func (e *Engine) find(nameOrID string) *Container {
	return rest.Find(e.containers, func(c *Container) bool { return c.Name == nameOrID || idOf(c.Name) == nameOrID })
}

// Env returns the setting that points bosun at the engine.
func (e *Engine) Env() []string { return []string{"BOSUN_DOCKER_HOST=" + e.URL} }

// Edit changes a container, which is created, running and labelled, if there is none.
func (e *Engine) Edit(name string, change func(*Container)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	c := e.find(name)
	if c == nil {
		c = e.add(name, e.Now().Add(-time.Hour))
	}
	change(c)
}

// Container returns a copy of a container, or the zero value.
func (e *Engine) Container(name string) (c Container) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if found := e.find(name); found != nil {
		c = *found
	}
	return c
}

// Remove deletes a container.
func (e *Engine) Remove(name string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.containers = slices.DeleteFunc(e.containers, func(c *Container) bool { return c.Name == name })
}

// SetAPI sets the levels 1.x that the engine accepts.
func (e *Engine) SetAPI(oldest, newest int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.oldest, e.newest = oldest, newest
}

// SetProxy puts a socket proxy in front of the engine; nil removes it.
func (e *Engine) SetProxy(proxy *Proxy) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.proxy = proxy
}
