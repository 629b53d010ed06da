package health

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"bosun/internal/apps"
	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
)

var noon = time.Date(2026, 6, 10, 12, 0, 0, 0, time.UTC)

// scene is a healthy stack in the usual Docker layout, for a case to spoil.
type scene struct {
	sonarr, radarr, prowlarr, seerr, qbittorrent, docker *Instance
	more                                                 []*Instance
}

func instance(name string) *Instance {
	app, _ := apps.All.Of(name)
	return &Instance{Name: name, App: App{Name: app.Name, Title: app.Title, Subject: app.Subject, Capabilities: app.Capabilities}}
}

func disk(path string, free, total int64) media.Disk {
	return media.Disk{Path: path, Free: &free, Total: &total}
}

func mount(source, destination string) media.Mount {
	return media.Mount{Source: source, Destination: destination}
}

func manager(name, category string) *Instance {
	f := instance(name)
	f.Disks = diagnose.Known([]media.Disk{disk("/", 5e9, 30e9), disk("/data", 300e9, 16e12), disk("/downloads", 1e12, 2e12), disk("/snap/core", 0, 1e8)})
	f.Roots = diagnose.Known([]media.RootFolder{{Path: "/data/media/" + category, Accessible: true}})
	f.Clients = diagnose.Known([]media.ClientLink{{Name: "Torrents", App: "qbittorrent", Protocol: media.Torrent, Host: "gluetun", Port: 8080, Category: category}})
	f.Indexers = diagnose.Known([]media.IndexerLink{{Name: "Reel (Prowlarr)", Protocol: media.Torrent, Enabled: true, Synced: true, ProwlarrID: 1}})
	f.UsesHardlinks, f.TorrentPaths = true, []string{"/data/torrents/" + category + "/Name"}
	return f
}

func healthy() *scene {
	s := &scene{
		sonarr: manager("sonarr", "tv"), radarr: manager("radarr", "films"), prowlarr: instance("prowlarr"),
		seerr: instance("seerr"), qbittorrent: instance("qbittorrent"), docker: instance("docker"),
	}
	s.prowlarr.SyncTargets = diagnose.Known([]media.AppLink{{Name: "Sonarr", App: "sonarr", Syncs: true, Host: "tv"}, {Name: "Radarr", App: "radarr", Syncs: true, Host: "films"}})
	s.prowlarr.Sources = diagnose.Known([]media.Indexer{{Named: media.Named{ID: 1, Name: "Reel"}, SyncedName: "Reel (Prowlarr)", Enabled: true}, {Named: media.Named{ID: 2, Name: "Owl"}, Enabled: true}})
	for _, kind := range []string{"sonarr", "radarr"} {
		s.seerr.Routings = append(s.seerr.Routings, Routing{App: instance(kind).App, Routes: []Route{{
			Server:  media.RequestRoute{RequestService: media.RequestService{Name: "Main", IsDefault: true, ActiveProfileID: 4, ActiveFolder: "/data/media"}, Reachable: true},
			Options: diagnose.Known(media.RequestOptions{Profiles: []media.Named{{ID: 4}}, Folders: []media.RequestFolder{{Path: "/data/media/"}}}),
		}}})
	}
	s.qbittorrent.Status = diagnose.Known(media.ClientStatus{Connection: media.Firewalled, Free: new(int64(300e9))})
	for _, name := range []string{"sonarr", "radarr", "prowlarr", "qbittorrent", "gluetun", "recyclarr"} {
		s.docker.Containers = append(s.docker.Containers, media.Container{
			Name: name, Instances: []string{name}, State: "running", OwnNetwork: true, Started: media.At(noon.Add(-time.Hour)), Mounts: []media.Mount{mount("/srv", "/data")},
		})
	}
	s.container("qbittorrent").NetworkOf, s.container("qbittorrent").OwnNetwork = "gluetun", false
	s.container("gluetun").Instances = nil
	s.container("recyclarr").Instances, s.container("recyclarr").State = nil, "exited"
	return s
}

func (s *scene) facts() *Facts {
	return &Facts{Now: noon, Instances: append([]*Instance{s.sonarr, s.radarr, s.prowlarr, s.seerr, s.qbittorrent, s.docker}, s.more...)}
}

func (s *scene) container(name string) *media.Container {
	for i := range s.docker.Containers {
		if s.docker.Containers[i].Name == name {
			return &s.docker.Containers[i]
		}
	}
	return nil
}

func (i *Instance) warns(severity, source, message string) {
	i.Warnings = append(i.Warnings, media.Health{Severity: severity, Source: source, Message: message})
}

func (i *Instance) fails(code fault.Code) {
	*i = Instance{Name: i.Name, App: i.App, Down: fault.New(code, "why").Fix("how")}
}

// verdicts maps a case to the findings it must give, in order. Each is written as
// the start of "severity area instances", then words of its text after each "|".
type verdicts map[string]struct {
	spoil func(*scene)
	want  []string
}

func (v verdicts) run(t *testing.T) {
	for name, c := range v {
		s := healthy()
		c.spoil(s)
		var got []string
		for _, f := range Judge(s.facts()) {
			if f.Problem == "" || f.Cause == "" || f.Fix == "" {
				t.Errorf("%s: %+v lacks a part", name, f)
			}
			got = append(got, fmt.Sprintf("%s %s %s: %s %s %s", f.Severity, f.Area, strings.Join(f.Instances, ","), f.Problem, f.Cause, f.Fix))
		}
		ok := len(got) == len(c.want)
		for i := 0; ok && i < len(got); i++ {
			parts := strings.Split(c.want[i], "|")
			ok = strings.HasPrefix(got[i], parts[0]+":")
			for _, words := range parts[1:] {
				ok = ok && strings.Contains(got[i], words)
			}
		}
		if !ok {
			t.Errorf("%s:\n got %s\nwant %s", name, strings.Join(got, "\n     "), strings.Join(c.want, "\n     "))
		}
	}
}

func want(findings ...string) []string { return findings }

func TestNoFalseAlarms(t *testing.T) {
	verdicts{
		"the usual layout": {spoil: func(*scene) {}},
		"no engine":        {spoil: func(s *scene) { s.docker.Containers = nil }},
		"nothing could be read": {spoil: func(s *scene) {
			s.sonarr, s.prowlarr, s.seerr = instance("sonarr"), instance("prowlarr"), instance("seerr")
		}},
		"an archive on its own disk": {spoil: func(s *scene) {
			s.radarr.Roots.Value = append(s.radarr.Roots.Value, media.RootFolder{Path: "/archive/films", Accessible: true})
			s.radarr.Disks.Value = append(s.radarr.Disks.Value, disk("/archive", 1e12, 4e12))
		}},
		"copying by choice": {spoil: func(s *scene) { s.radarr.UsesHardlinks, s.radarr.TorrentPaths = false, []string{"/downloads/Name"} }},
		"a second Radarr with indexers of its own": {spoil: func(s *scene) {
			s.more = []*Instance{manager("radarr-4k", "uhd")}
			s.more[0].Indexers.Value = []media.IndexerLink{{Name: "Own", Protocol: media.Torrent, Enabled: true}}
		}},
		"a synced indexer that was renamed": {spoil: func(s *scene) { s.radarr.Indexers.Value[0].Synced = false }},
		"one category on two localhosts": {spoil: func(s *scene) {
			s.sonarr.Clients.Value[0].Loopback = true
			s.radarr.Clients = s.sonarr.Clients
		}},
		"restarts long ago":      {spoil: func(s *scene) { s.container("sonarr").Restarts = 9 }},
		"a job that was stopped": {spoil: func(s *scene) { s.container("recyclarr").ExitCode = new(143) }},
		"started together":       {spoil: func(s *scene) { s.container("gluetun").Started += 2 }},
		"a disabled indexer's back-off": {spoil: func(s *scene) {
			s.prowlarr.Sources.Value[1].Enabled, s.prowlarr.Backoffs = false, []media.Backoff{{IndexerID: 2}}
		}},
	}.run(t)
}

func TestAccessAndContainers(t *testing.T) {
	verdicts{
		"a wrong key":       {func(s *scene) { s.radarr.fails(fault.Authentication) }, want("error access radarr|credential|why|how")},
		"an old version":    {func(s *scene) { s.radarr.fails(fault.Unsupported) }, want("error access radarr|version")},
		"a dead Prowlarr":   {func(s *scene) { s.prowlarr.fails(fault.Timeout) }, want("error access prowlarr|does not answer")},
		"a missing engine":  {func(s *scene) { s.docker.fails(fault.Unavailable) }, want("warning access docker")},
		"a missing name":    {func(s *scene) { s.docker.MissingContainers = []string{"tv"} }, want("warning containers docker|named tv")},
		"a job that failed": {func(s *scene) { s.container("recyclarr").ExitCode = new(1) }, want("warning containers docker|crashed|code 1")},
		"the container is the cause": {func(s *scene) {
			s.sonarr.fails(fault.Unavailable)
			s.container("sonarr").State, s.container("sonarr").OutOfMemory = "exited", true
		}, want("error containers sonarr|out of memory")},
		"a stopped namesake": {func(s *scene) { s.container("sonarr").State = "exited" }, want("notice containers sonarr")},
		"a crash loop":       {func(s *scene) { s.container("sonarr").State = "restarting" }, want("error containers sonarr|keeps restarting")},
		"caught between crashes": {func(s *scene) {
			s.container("sonarr").Restarts, s.container("sonarr").Started = 7, media.At(noon)
		}, want("warning containers sonarr|7 times")},
		"the VPN is down": {func(s *scene) {
			s.container("gluetun").Health, s.qbittorrent.Status.Value.Connection = "unhealthy", media.Disconnected
		}, want("error containers qbittorrent|gluetun is unhealthy|use its network: qbittorrent", "error downloads qbittorrent|Blocklist nothing")},
		"the VPN was restarted": {func(s *scene) { s.container("gluetun").Started = media.At(noon) }, want("error containers qbittorrent|lost its network")},
		"a paused queue":        {func(s *scene) { s.qbittorrent.Status.Value.Paused = true }, want("warning downloads qbittorrent|paused")},
	}.run(t)
}

func TestStorage(t *testing.T) {
	unseen := func(s *scene, client, own media.Mount) {
		s.sonarr.Unseen = []UnseenFolder{{Path: client.Destination + "/tv/", Client: "Torrents", Downloads: 2}}
		s.container("qbittorrent").Mounts, s.container("sonarr").Mounts = []media.Mount{client}, []media.Mount{own}
	}
	verdicts{
		"one disk seen three times": {func(s *scene) {
			s.sonarr.Disks.Value[1], s.radarr.Disks.Value[1] = disk("/data", 8e9, 16e12), disk("/data", 8e9+1e6, 16e12)
			s.qbittorrent.Status.Value.Free = new(int64(8e9))
		}, want("warning storage sonarr,radarr,qbittorrent|/data is nearly full|8.0 GB is free of 16.00 TB")},
		"a full system disk":   {func(s *scene) { s.sonarr.Disks.Value[0] = disk("/", 1e8, 30e9) }, want("error storage sonarr|database")},
		"a full download disk": {func(s *scene) { s.qbittorrent.Status.Value.Free = new(int64(1e9)) }, want("error storage qbittorrent|is full")},
		"an unmounted root": {func(s *scene) {
			s.sonarr.Roots.Value[0].Accessible = false
			s.sonarr.warns("error", "RootFolderCheck", "Missing root folder")
		}, want("error storage sonarr|/data/media/tv cannot be opened")},
		"no root": {func(s *scene) { s.sonarr.Roots.Value = nil }, want("error storage sonarr|no root folder")},
		"two file systems": {func(s *scene) {
			s.docker.Containers, s.sonarr.TorrentPaths = nil, []string{"/downloads/private/Name"}
		}, want("warning wiring sonarr|twice the space|are on /downloads and|is on /data.")},
		"two mounts of one disk": {func(s *scene) {
			s.container("sonarr").Mounts = []media.Mount{mount("/srv/torrents", "/data/torrents"), mount("/srv/media", "/data/media")}
		}, want("warning wiring sonarr|one mount that holds both")},
		"two drives": {func(s *scene) {
			s.sonarr.Disks.Value = []media.Disk{disk(`C:\`, 1e12, 2e12), disk(`D:\`, 1e12, 2e12)}
			s.sonarr.Roots.Value[0].Path, s.sonarr.TorrentPaths = `D:\TV`, []string{`c:\Downloads\Name`}
		}, want(`warning wiring sonarr|are on C:\ and`)},
		"not mounted": {func(s *scene) {
			unseen(s, mount("/mnt/dl", "/downloads"), mount("/srv", "/data"))
			s.sonarr.warns("error", "RemotePathMappingCheck", "download client Torrents places downloads in a missing folder")
		}, want("error wiring sonarr|2 downloads|Mount /mnt/dl at /downloads in the container sonarr")},
		"mounted higher up": {
			func(s *scene) { unseen(s, mount("/srv/torrents", "/downloads"), mount("/srv", "/data")) },
			want("error wiring sonarr|remote path /downloads to /data/torrents "),
		},
		"mounted lower down": {
			func(s *scene) { unseen(s, mount("/srv", "/storage"), mount("/srv/tv", "/data")) },
			want("error wiring sonarr|remote path /storage/tv to /data "),
		},
		"mounted alike": {func(s *scene) { unseen(s, mount("/srv", "/data"), mount("/srv", "/data")) }, want("error wiring sonarr|same user")},
	}.run(t)
}

func TestWiring(t *testing.T) {
	unreachable := func(s *scene) {
		s.sonarr.warns("error", "DownloadClientCheck", "Unable to communicate with Torrents. Connection refused")
	}
	verdicts{
		"no client": {func(s *scene) {
			s.sonarr.Clients.Value = nil
			s.sonarr.warns("warning", "DownloadClientCheck", "No download client is available")
		}, want("error wiring sonarr|no enabled download client")},
		"no client for a protocol": {func(s *scene) { s.sonarr.Indexers.Value[0].Protocol = media.Usenet }, want("warning wiring sonarr|no enabled usenet client")},
		"a shared category":        {func(s *scene) { s.more = []*Instance{manager("radarr-4k", "films")} }, want("warning wiring radarr,radarr-4k|category films")},
		"a client that answers":    {unreachable, want("error wiring sonarr|qbittorrent answers bosun")},
		"localhost in a container": {func(s *scene) {
			unreachable(s)
			s.sonarr.Clients.Value[0].Loopback = true
		}, want("error wiring sonarr|that container itself")},
		"a client that is down": {func(s *scene) {
			unreachable(s)
			s.qbittorrent.fails(fault.Unavailable)
		}, want("error access qbittorrent", "error wiring sonarr|Bring qbittorrent back")},

		"Prowlarr cannot reach an app": {func(s *scene) {
			s.prowlarr.warns("warning", "ApplicationStatusCheck", "Applications unavailable due to failures: Radarr")
		}, want("warning wiring prowlarr|radarr answers bosun|Settings > Apps")},
		"nothing has arrived": {func(s *scene) {
			s.radarr.Indexers.Value = nil
			s.radarr.warns("error", "IndexerRssCheck", "No indexers available with RSS sync enabled")
		}, want("error wiring radarr|nothing has arrived")},
		"never linked": {func(s *scene) {
			s.radarr.Indexers.Value, s.prowlarr.SyncTargets.Value = nil, s.prowlarr.SyncTargets.Value[:1]
		}, want("error wiring radarr|does not sync to it")},
		"unlinked since": {func(s *scene) { s.prowlarr.SyncTargets.Value = s.prowlarr.SyncTargets.Value[:1] }, want("warning wiring radarr|no longer kept up to date")},
		"no indexer and no Prowlarr": {func(s *scene) {
			s.radarr.Indexers.Value, s.prowlarr = nil, instance("plex")
		}, want("error indexers radarr|no enabled indexer")},
		"an indexer left behind": {func(s *scene) { s.prowlarr.Sources.Value[0].Enabled = false }, want("warning wiring sonarr,radarr|no longer serves: Reel (Prowlarr)")},

		"Seerr has no Sonarr":    {func(s *scene) { s.seerr.Routings[0].Routes = nil }, want("warning wiring seerr|no Sonarr server")},
		"Seerr has only 4K":      {func(s *scene) { s.seerr.Routings[1].Routes[0].Server.Is4K = true }, want("error wiring seerr|Default Server")},
		"Seerr cannot reach it":  {func(s *scene) { s.seerr.Routings[1].Routes[0].Server.Reachable = false }, want("error wiring seerr|Radarr server Main|no answer")},
		"Seerr's profile is old": {func(s *scene) { s.seerr.Routings[0].Routes[0].Server.ActiveProfileID = 9 }, want("error wiring seerr|quality profile")},
	}.run(t)
}

func TestIndexersAndRanking(t *testing.T) {
	verdicts{
		"one indexer, told three times": {func(s *scene) {
			s.prowlarr.Backoffs = []media.Backoff{{IndexerID: 1, FirstFailed: media.At(noon) - 3600, Until: media.At(noon) + 3600}}
			s.prowlarr.warns("warning", "IndexerStatusCheck", "Indexers unavailable due to failures: Reel")
			s.sonarr.warns("warning", "IndexerLongTermStatusCheck", "Indexer nicht verfügbar: Reel (Prowlarr)")
		}, want("warning indexers prowlarr|1 of 2: Reel|again at 2026-06-10T13:00:00Z")},
		"all indexers": {func(s *scene) { s.prowlarr.Backoffs = []media.Backoff{{IndexerID: 1}, {IndexerID: 2}} }, want("error indexers prowlarr|DNS")},
		"failing in Sonarr alone": {
			func(s *scene) {
				s.sonarr.warns("warning", "IndexerStatusCheck", "Indexers unavailable due to failures: Reel (Prowlarr)")
			},
			want("warning indexers sonarr|Prowlarr Server address"),
		},
		"causes before effects": {func(s *scene) {
			s.sonarr.warns("warning", "UpdateCheck", "New update is available")
			s.sonarr.warns("unknown", "NovelCheck", "Something new")
			s.sonarr.warns("error", "SystemTimeCheck", "System time is off")
			s.radarr.warns("error", "SystemTimeCheck", "System time is off")
			s.radarr.Roots.Value[0].Accessible = false
			s.seerr.fails(fault.Authentication)
		}, want("error access seerr", "error storage radarr", "error app sonarr,radarr|clock", "warning app sonarr|NovelCheck", "notice app sonarr|update")},
	}.run(t)
}
