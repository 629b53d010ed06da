package mediatools_test

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/sim"
	"bosun/internal/sim/docker"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/pvr"
	"bosun/internal/testkit/bosuntest"
)

// ownID ends a path that is read once for each title or container.
var ownID = regexp.MustCompile(`/[0-9a-f]+(/json)?$`)

// withEachPathRefused makes a call once as it is, and then once for each path of each app that a warm call reads, with that path refused.
func withEachPathRefused(b *bosuntest.Bosun, name string, args bosuntest.Args, check func(refused string, whole, got bosuntest.Result)) int {
	b.Call(name, args)
	hosts, before := hostsOf(b), map[string]int{}
	for app, server := range hosts {
		before[app] = len(server.Requests())
	}
	whole, paths := b.Call(name, args), map[string]bool{}
	for app, server := range hosts {
		for _, x := range server.Requests()[before[app]:] {
			paths[app+" "+ownID.ReplaceAllString(x.Path, "/")] = true
		}
	}
	for _, refused := range slices.Sorted(maps.Keys(paths)) {
		app, path, _ := strings.Cut(refused, " ")
		refuse(hosts[app], "", path)
		check(refused, whole, b.Try(name, args))
		hosts[app].Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) { next.ServeHTTP(w, r) })
	}
	return len(paths)
}

// removesNoMore checks that no failed read lets a plan remove what it would not with everything read, or changes it without being named.
func removesNoMore(b *bosuntest.Bosun, name string, args bosuntest.Args, removals func(bosuntest.Result) []string) {
	if testing.Short() {
		b.T.Skip("it plans once for every path that is read")
	}
	paths := withEachPathRefused(b, name, args, func(refused string, whole, got bosuntest.Result) {
		usual, planned := removals(whole), removals(got)
		if len(usual) < 5 || slices.ContainsFunc(planned, func(one string) bool { return !slices.Contains(usual, one) }) {
			b.T.Errorf("without %s it removes %q, and otherwise %q", refused, planned, usual)
		}
		named := slices.Contains(got.Column("unchecked", "instance"), strings.Fields(refused)[0])
		if got.Failed || !named && !slices.Equal(planned, usual) || answerSize(got) >= 10_000 {
			b.T.Errorf("without %s:\n%s", refused, got.Text)
		}
	})
	if paths < 20 {
		b.T.Errorf("only %d paths were read", paths)
	}
}

func TestNoFailedReadMakesTriageRemoveMore(t *testing.T) {
	b := triageStart(t, bosuntest.Options{Sim: sim.Options{Observe: func(sim.Exchange) {}}})
	s := b.Sim
	s.SnagMovie(pvr.Snag{}, 25)
	movie := 0
	for _, plight := range []pvr.Plight{pvr.Stalled, pvr.NotAnUpgrade, pvr.Sample, pvr.NoSpace, pvr.ClientError} {
		for _, kind := range []pvr.Snag{{}, {Private: true}, {Usenet: true}} {
			movie++
			kind.Plight, kind.Age, kind.Percent = plight, 10*24*time.Hour, 20
			s.QBittorrent.Update(s.SnagMovie(kind, movie), func(i *downloader.Item) { i.Ratio, i.RatioGoal = 1.2, 1 })
		}
	}
	shared, _ := s.QBittorrent.Item(s.SnagEpisodes(pvr.Snag{Plight: pvr.NotAnUpgrade}, 39))
	s.Deluge.Add(downloader.Item{Name: shared.Name, SavePath: shared.SavePath, Size: shared.Size})
	removals := func(r bosuntest.Result) (removals []string) {
		for _, group := range r.List("groups") {
			if action := group.Str("action"); action != "replace" && action != "dismiss" {
				continue
			}
			for _, name := range group.Column("downloads", "name") {
				if removals = append(removals, name); group.Str("keepsFiles") == "" {
					removals = append(removals, "the files of "+name)
				}
			}
		}
		return removals
	}
	removesNoMore(b, "media_triage", nil, removals)
	s.Docker.Edit("gluetun", func(c *docker.Container) { c.Health = "unhealthy" })
	removesNoMore(b, "media_triage", nil, removals)
}

func TestNoFailedReadMakesReclaimRemoveMore(t *testing.T) {
	t.Parallel()
	b := reclaimStart(t, bosuntest.Options{Sim: sim.Options{Observe: func(sim.Exchange) {}}})
	b.Sim.Plex.Watch("guest", "Sintel", b.Clock.Now())
	b.Sim.Jellyfin.PartWatch("kids", "Ebb/Flow", 30, b.Clock.Now().AddDate(0, 0, -200))
	removesNoMore(b, reclaimName, bosuntest.Args{"freeGB": 500, "removeTorrents": true}, func(r bosuntest.Result) []string { return r.Column("items", "title") })
}

func TestDiagnoseOffersNoRemedyThatAFailedReadCouldMakeWrong(t *testing.T) {
	for _, c := range []struct{ scene, app, path, causes, says string }{
		{"declined", "seerr", "/tv/", "not_in_library", "pending or declined"},
		{"pending for an unmonitored film", "seerr", "/movie/", "title_unmonitored", "pending or declined"},
		{"VPN unhealthy", "docker", "/containers/", "download_stalled", "an outage is not known"},
		{"dead torrent", "qbittorrent", "/torrents/", "download_stalled", "an outage is not known"},
		{"taken from the client", "qbittorrent", "/torrents/", "download_lost", "still has it is not known"},
		{"imports off", "radarr", "/config/", "download_lost", "still has it is not known"},
		{"root empty", "radarr", "/filesystem", "server_not_scanned", "still on disk is not known"},
		{"hidden from the user named", "jellyfin", "/Users", "none", "watched on plex."},
	} {
		t.Run(c.scene, func(t *testing.T) {
			t.Parallel()
			b, scene := bosuntest.Start(t, bosuntest.Options{Sim: sim.Options{Observe: func(sim.Exchange) {}}}), sceneNamed(t, c.scene)
			if scene.arrange != nil {
				scene.arrange(b)
			}
			refuse(hostsOf(b)[c.app], "", c.path)
			got := diagnoseExpect(b, scene.ask, c.causes, c.app)
			if says(t, got.Text, c.says); got.Str("findings.0.fix.tool") != "" {
				t.Error(got.Text)
			}
		})
	}
}

func TestAFailureNamesEveryManagerThatIsDown(t *testing.T) {
	t.Parallel()
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.Sonarr.Stop()
	b.Sim.Radarr.Stop()
	for name, args := range map[string]bosuntest.Args{
		"media_find": {"title": "Sintel"}, "media_add": {"title": "Sintel"}, "media_triage": nil, reclaimName: {"freeGB": 5},
	} {
		says(t, b.Fails(name, args, "unavailable_application").Text, "sonarr could not", "radarr could not", "SONARR_URL", "RADARR_URL")
	}
}
