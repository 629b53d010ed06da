package admin_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/docker"
	"bosun/internal/sim/seerr"
	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/tools/admin"
)

type records = []servarr.Object

func none(records) records { return nil }

// mended is the simulated stack without its seeded faults. Its apps still
// know each other by another host name than the one that bosun uses.
func mended(t *testing.T, options bosuntest.Options) *bosuntest.Bosun {
	options.Sim.Observe = bosuntest.CheckLater(t)
	b := bosuntest.Start(t, options)
	b.Sim.Lidarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/health") {
			fmt.Fprint(w, "[]")
			return
		}
		next.ServeHTTP(w, r)
	})
	b.Sim.Prowlarr.Revise("indexerstatus", none)
	for _, app := range b.Sim.Apps() {
		app.Revise("health", none)
		app.SetMounts(servarr.Mount{Path: "/", FreeSpace: 2e12, TotalSpace: 8e12})
		b.Sim.Docker.Edit(strings.ToLower(app.Name()), func(c *docker.Container) { c.Mounts = c.Mounts[:1] })
	}
	return b
}

func checkHealth(b *bosuntest.Bosun) bosuntest.Result { return b.Call("health_check", nil) }

// wantFindings takes words of each finding, in order.
func wantFindings(t *testing.T, result bosuntest.Result, words ...string) {
	t.Helper()
	if !slices.EqualFunc(result.List("findings"), words, func(finding bosuntest.Value, word string) bool { return strings.Contains(finding.String(), word) }) {
		t.Errorf("want %q in:\n%s", words, result.Text)
	}
}

func hang(route string) func(http.ResponseWriter, *http.Request, http.Handler) {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, route) {
			<-r.Context().Done()
			return
		}
		next.ServeHTTP(w, r)
	}
}

func TestAHealthyStackHasNoFindings(t *testing.T) {
	b := mended(t, bosuntest.Options{Profile: gate.Observe, Sim: sim.Options{URLBase: "/apps"}})
	result := checkHealth(b)
	if wantFindings(t, result); result.Str("status") != "ok" || len(result.List("checked")) != len(b.Core.Catalog.Stack().Members) {
		t.Error(result.Text)
	}
	want := `["disks","download clients","download paths","hardlinks","indexers","root folders","warnings"]`
	if sonarr := result.Row("checked", "instance", "sonarr"); sonarr.Str("checks") != want || !strings.HasPrefix(sonarr.Str("version"), "4.0.") {
		t.Error(sonarr)
	}
	for _, app := range b.Sim.Apps() {
		if writes := app.Writes(); len(writes) > 0 {
			t.Errorf("%s was sent %v", app.Name(), writes)
		}
	}
}

func TestTheSeededFaultsAreFoundOnceEach(t *testing.T) {
	result := checkHealth(bosuntest.Start(t, bosuntest.Options{Sim: sim.Options{Observe: bosuntest.CheckLater(t)}}))
	wantFindings(t, result, "Unable to communicate with Seedbox", "Hardlinks cannot cross mounts", "1 of 4: Night Owl", "Proxy is slow", "New update")
	if result.Str("status") != "error" || result.Str("findings.0.instances") != `["sonarr","radarr"]` {
		t.Error(result.Text)
	}
}

func TestWithNoAppItIsOfferedAndNotHealthy(t *testing.T) {
	result := checkHealth(bosuntest.Start(t, bosuntest.Options{Apps: []string{}}))
	if result.Str("status") != "incomplete" || result.Str("unchecked.0.code") != "unconfigured_application" {
		t.Error(result.Text)
	}
}

func TestAccessFaultsNameTheirSettings(t *testing.T) {
	b := mended(t, bosuntest.Options{Apps: []string{"sonarr", "radarr", "prowlarr", "docker"}, Env: []string{"RADARR_API_KEY=not-the-right-key"}})
	b.Sim.Sonarr.SetVersion("3.0.10.1567")
	b.Sim.Prowlarr.Stop()
	b.Sim.Docker.Edit("prowlarr", func(c *docker.Container) { c.State, c.ExitCode = "exited", 1 })
	result := checkHealth(b)
	wantFindings(t, result, "container prowlarr has crashed", "4.0.19.2979 or later", "RADARR_API_KEY")
	if got := result.Column("unchecked", "instance"); !slices.Equal(got, []string{"sonarr", "radarr", "prowlarr"}) || len(b.Sim.Radarr.Requests()) != 1 {
		t.Errorf("%d requests to Radarr:\n%s", len(b.Sim.Radarr.Requests()), result.Text)
	}
}

func TestAHangingAppCostsOnlyItsOwnSection(t *testing.T) {
	// Their own limits are ten minutes, so only the check's can end the wait.
	b := mended(t, bosuntest.Options{Apps: []string{"sonarr", "radarr", "prowlarr"}, File: "instances:\n  sonarr:\n    timeout: 10m\n  radarr:\n    timeout: 10m\n"})
	b.Sim.Sonarr.Intercept(hang(""))
	b.Sim.Radarr.Intercept(hang("/health"))
	b.Sim.Radarr.SetFreeSpace("/", 1e9)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	report := admin.CheckHealth(ctx, b.Core.Catalog.Stack(), b.Core.Store, b.Clock.Now)
	got := fmt.Sprint(report.Findings, report.Unchecked)
	if len(report.Findings) != 2 || len(report.Unchecked) != 2 || len(report.Checked[2].Checks) != 3 {
		t.Errorf("%+v", report)
	}
	for _, words := range []string{"sonarr did not answer in the time", "The disk at / is full", "Not checked: warnings. radarr did not answer"} {
		if !strings.Contains(got, words) {
			t.Errorf("%q is not in %s", words, got)
		}
	}
}

func TestAFailedReadIsNeverHealthy(t *testing.T) {
	for _, route := range []string{"health", "diskspace", "rootfolder", "downloadclient", "indexer", "queue/details", "filesystem", "config/mediamanagement", "applications", "indexerstatus"} {
		b := mended(t, bosuntest.Options{Apps: []string{"sonarr", "prowlarr"}})
		for _, app := range b.Sim.Apps() {
			app.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if strings.HasSuffix(r.URL.Path, "/"+route) {
					w.WriteHeader(http.StatusInternalServerError)
					return
				}
				next.ServeHTTP(w, r)
			})
		}
		if result := checkHealth(b); result.Str("status") != "incomplete" || !strings.Contains(result.Str("unchecked"), route) {
			t.Errorf("%s:\n%s", route, result.Text)
		}
	}
}

func TestDownloadsThatTheArrCannotSee(t *testing.T) {
	b := mended(t, bosuntest.Options{Apps: []string{"radarr"}})
	files := slices.DeleteFunc(b.Sim.Radarr.DiskFiles(), func(path string) bool { return !strings.HasPrefix(path, "/downloads/") })
	b.Sim.Radarr.RemoveFile(files[0])
	wantFindings(t, checkHealth(b))
	for _, file := range files {
		b.Sim.Radarr.RemoveFile(file)
	}
	wantFindings(t, checkHealth(b), "finished under /downloads.")
}

func TestWithNoTorrentQueuedHardlinksGoByHistory(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr"}})
	b.Sim.Radarr.Revise("health", none)
	b.Sim.Radarr.Route("GET queue/details", func(*servarr.Request) servarr.Reply { return servarr.OK(records{}) })
	wantFindings(t, checkHealth(b), "Hardlinks cannot cross mounts")

	// The mount that the history remembers is gone.
	b.Sim.Radarr.SetMounts(servarr.Mount{Path: "/", FreeSpace: 1e11, TotalSpace: 2e11}, servarr.Mount{Path: "/media", FreeSpace: 1e12, TotalSpace: 2e12},
		servarr.Mount{Path: "/archive", FreeSpace: 1e12, TotalSpace: 2e12})
	for _, file := range b.Sim.Radarr.DiskFiles() {
		b.Sim.Radarr.RemoveFile(file)
	}
	result := checkHealth(b)
	if wantFindings(t, result); !strings.Contains(result.Str("unchecked.0.message"), "hardlinks") {
		t.Error(result.Text)
	}
}

func TestLinksAreReadFromTheAppsSettings(t *testing.T) {
	b := mended(t, bosuntest.Options{Apps: []string{"sonarr", "radarr", "prowlarr", "docker"}})
	b.Sim.Sonarr.Revise("downloadclient", func(clients records) records {
		servarr.SetField(clients[0], "host", "LOCALHOST")
		clients[1]["enable"] = false
		return clients
	})
	b.Sim.Sonarr.Revise("health", func(records) records {
		return records{b.Sim.Sonarr.Health("DownloadClientCheck", "error", "Unable to communicate with qBittorrent. Connection refused")}
	})
	b.Sim.Sonarr.Revise("indexer", func(indexers records) records {
		servarr.SetField(indexers[0], "baseUrl", "http://indexers:9696/prowlarr/1/")
		servarr.SetField(indexers[1], "baseUrl", "http://indexers:9696/prowlarr/44/")
		return indexers
	})
	b.Sim.Prowlarr.Revise("applications", func(apps records) records { return apps[:1] })
	wantFindings(t, checkHealth(b), "that container itself", "no enabled usenet client", "no longer serves: Harbour Tracker (Prowlarr).", "no Radarr among its apps")
}

func TestSeerrsRoutesAreFollowed(t *testing.T) {
	b := mended(t, bosuntest.Options{Apps: []string{"sonarr", "radarr", "seerr"}})
	b.Sim.Seerr.Configure(func(s *seerr.Settings) {
		s.Sonarr[0].Root, s.Radarr[0].IsDefault, s.Radarr[1].ProfileID = "/old/tv", false, 99
	})
	result := checkHealth(b)
	wantFindings(t, result, "root folder that Seerr asks for", "Default Server", "quality profile that Seerr asks for")
	if len(b.Sim.Seerr.Writes()) > 0 {
		t.Error("Seerr was written to")
	}
	b.Sim.Seerr.Configure(func(s *seerr.Settings) { s.Radarr, s.Sonarr[0].Health = nil, seerr.Down })
	wantFindings(t, checkHealth(b), "Seerr gets no answer from it", "Seerr has no Radarr server")
}

func TestEveryAppThatIsDownIsAFinding(t *testing.T) {
	b := mended(t, bosuntest.Options{})
	b.Sim.Stop()
	result := b.Call("health_check", bosuntest.Args{"all": true})
	for _, member := range b.Core.Catalog.Stack().Members {
		if finding := result.Row("findings", "instances", `["`+member.Name+`"]`); !strings.Contains(finding.Str("fix"), member.Variable("URL")) {
			t.Errorf("%s: %s", member.Name, finding)
		}
	}
	if short := checkHealth(b); len(short.String()) > 10_000 {
		t.Errorf("%d bytes", len(short.String()))
	}
}

func TestALongListIsCutUnlessAllIsAsked(t *testing.T) {
	b := mended(t, bosuntest.Options{})
	for i := range 60 {
		b.Sim.Docker.Edit(fmt.Sprint("worker-", i), func(c *docker.Container) { c.Health = "unhealthy" })
	}
	b.Sim.Radarr.SetFreeSpace("/", 0)
	short := checkHealth(b)
	if len(short.String()) > 10_000 || !strings.Contains(short.Str("summary"), "all: true") || short.Str("findings.0.area") != "storage" {
		t.Errorf("%d bytes:\n%s", len(short.String()), short.Text)
	}
	if all := b.Call("health_check", bosuntest.Args{"all": true}); len(all.List("findings")) != 61 {
		t.Error(all.Text)
	}
}
