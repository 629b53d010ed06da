package downloads_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim/downloader"
	"bosun/internal/sim/host"
	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

const query, change = "downloads_query", "downloads_change"

var apps = []string{"qbittorrent", "transmission", "deluge", "sabnzbd", "nzbget"}

func start(t *testing.T) *bosuntest.Bosun {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Person = bosuntest.Yes
	return b
}

func simulated(b *bosuntest.Bosun, app string) *downloader.Client {
	s := b.Sim
	return []*downloader.Client{s.QBittorrent.Client, s.Transmission.Client, s.Deluge.Client, s.SABnzbd.Client, s.NZBGet.Client}[slices.Index(apps, app)]
}

// row returns the first download that has the words in its name, in the history if nowhere else.
func row(b *bosuntest.Bosun, app, words string) bosuntest.Value {
	b.T.Helper()
	rows := b.Call(query, args{"view": "list", "instance": app, "search": words}).List("downloads")
	if len(rows) == 0 {
		rows = b.Call(query, args{"view": "history", "instance": app, "search": words}).List("downloads")
	}
	if len(rows) == 0 {
		b.T.Fatalf("%s has no %s", app, words)
	}
	return rows[0]
}

func cells(v bosuntest.Value, names string) string {
	var values []string
	for name := range strings.FieldsSeq(names) {
		values = append(values, v.Str(name))
	}
	return strings.Join(values, "|")
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func mentions(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("no %q in:\n%s", word, text)
		}
	}
}

func TestListPutsTroubleFirstAndStaysSmall(t *testing.T) {
	b := start(t)
	all := b.Call(query, args{"view": "list"})
	equal(t, cells(all.Value, "downloads.0.state downloads.0.percent downloads.0.seeds continuation.returned continuation.total"), "stalled|12|0|20|25")
	if size := len(all.String()); size > 10_000 {
		t.Errorf("%d bytes", size)
	}
	for state, total := range map[string]string{"active": "8", "stalled": "2", "paused": "5", "seeding": "12", "finished": "17", "failed": "3", "tracker_error": "2"} {
		equal(t, state+b.Call(query, args{"view": "list", "state": state}).Str("continuation.total"), state+total)
	}
	equal(t, b.Call(query, args{"view": "list", "sort": "largest", "category": "TV"}).Str("downloads.0.name"), "Copper.Tide.S02.1080p.BluRay.x264-TIDE")
	equal(t, cells(row(b, "sabnzbd", "living dead"), "state message"), "failed|Aborted, cannot be completed - [redacted url]")
}

func TestEveryTorrentClientSaysTheSame(t *testing.T) {
	b := start(t)
	for _, app := range apps[:3] {
		for _, c := range []struct {
			item downloader.Item
			want string
		}{
			{downloader.Item{Name: "Alpha", Size: 100, Left: 75, Phase: downloader.Stalled}, "stalled|25|no|||"},
			{downloader.Item{Name: "Bravo", Size: 100, Left: 50, Phase: downloader.Waiting}, "queued|50|no|||"},
			{downloader.Item{Name: "Carol", Phase: downloader.NoMetadata, Private: true}, "metadata|0|unknown|||"},
			{downloader.Item{Name: "Delta", Size: 100, Left: 90, Phase: downloader.Failed, Error: "No space in " + downloader.Folder}, "failed|10|no|||"},
			{downloader.Item{Name: "Echos", Size: 100, Paused: true, Ratio: 2.25}, "finished|100|no|2.25||"},
			{
				downloader.Item{Name: "Foxes", Size: 100, Private: true, Ratio: 0.5, RatioGoal: 1, TrackerMessage: "Bad passkey " + host.SecretPasskey + " at " + host.SecretHost + ".example"},
				"seeding|100|yes|0.5|ratio 1|Bad passkey [redacted id] at [redacted id]",
			},
		} {
			simulated(b, app).Add(c.item)
			equal(t, app+" "+cells(row(b, app, c.item.Name), "state percent private ratio unmetGoal trackerError"), app+" "+c.want)
		}
	}
}

func TestOldQBittorrentNeverCallsTheUnknownPublic(t *testing.T) {
	for version, want := range map[string]string{"4.4.5": "unknown", "4.5.2": "yes", "5.2.3": "yes"} {
		b := start(t)
		b.Sim.QBittorrent.Change(func(s *downloader.State) { s.Version = version })
		equal(t, version+row(b, "qbittorrent", "Copper").Str("private"), version+want)
	}
}

func TestPagesCoverEveryTorrentOnce(t *testing.T) {
	b := start(t)
	b.Sim.QBittorrent.Generate(250)
	seen := map[string]bool{}
	for call := (args{"view": "list", "category": "archive", "pageSize": 100}); call["cursor"] != ""; {
		page := b.Call(query, call)
		for _, reference := range page.Column("downloads", "reference") {
			seen[reference] = true
		}
		call["cursor"] = page.Str("continuation.cursor")
	}
	equal(t, len(seen), 250)
}

func TestStatusAndWhatCannotBeRead(t *testing.T) {
	b := start(t)
	b.Sim.QBittorrent.Change(func(s *downloader.State) { s.Connection, s.Free, s.Alternative = "disconnected", 5<<30, true })
	b.Sim.Transmission.Change(func(s *downloader.State) { s.Free = -1 })
	b.Sim.Deluge.DaemonDown.Store(true)
	b.Sim.NZBGet.Stop()
	status := b.Call(query, args{"view": "status"})
	equal(t, cells(status.Get("clients.0"), "connection freeBytes downLimitKBps alternativeLimits"), "disconnected|5368709120|512|true")
	equal(t, cells(status.Get("clients.1"), "instance freeBytes"), "transmission|")
	for _, result := range []bosuntest.Result{status, b.Call(query, args{"view": "list"})} {
		equal(t, strings.Join(result.Column("unchecked", "instance"), " "), "deluge nzbget")
	}
	b.Fails(query, args{"view": "list", "instance": "deluge"}, "not connected to a daemon")
	b.Sim.Deluge.DaemonDown.Store(false)
	b.Call(query, args{"view": "list", "instance": "deluge"})
	b.Fails(query, args{"view": "history", "instance": "deluge"}, "sabnzbd, nzbget")
}

func TestAnotherAppsAnswerIsNoEmptyList(t *testing.T) {
	b := start(t)
	for _, app := range apps {
		simulated(b, app).Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { _, _ = w.Write([]byte("{}")) })
		b.Fails(query, args{"view": "list", "instance": app}, "expected shape")
	}
}

func TestWrongPasswordIsSentOnceAndLapsedSessionsAreRenewed(t *testing.T) {
	wrong := bosuntest.Start(t, bosuntest.Options{Env: []string{
		"QBITTORRENT_PASSWORD=not-this-one", "TRANSMISSION_PASSWORD=not-this-one", "DELUGE_PASSWORD=not-this-one", "NZBGET_PASSWORD=not-this-one",
	}})
	b := start(t)
	for _, app := range []string{"qbittorrent", "transmission", "deluge", "nzbget"} {
		for range 3 {
			wrong.Fails(query, args{"view": "list", "instance": app}, "upstream_authentication", strings.ToUpper(app)+"_PASSWORD")
			b.Call(query, args{"view": "list", "instance": app})
			simulated(b, app).ExpireSessions()
		}
		equal(t, simulated(wrong, app).State().FailedLogins, 1)
	}
	b.Sim.QBittorrent.Change(func(s *downloader.State) { s.FailedLogins = 5 })
	b.Fails(query, args{"view": "status", "instance": "qbittorrent"}, "banned")
}
