package downloads_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/host"
	"bosun/internal/testkit/bosuntest"
)

func apply(intent string, rows ...bosuntest.Value) args {
	var references []string
	for _, r := range rows {
		references = append(references, r.Str("reference"))
	}
	return args{"intent": intent, "mode": "apply", "downloads": references}
}

func with(a args, name string, value any) args {
	a[name] = value
	return a
}

func item(b *bosuntest.Bosun, app, words string) downloader.Item {
	found, _ := simulated(b, app).Item(words)
	return found
}

func TestEveryClientTakesEveryChange(t *testing.T) {
	for n, app := range apps {
		t.Run(app, func(t *testing.T) {
			b := start(t)
			client := simulated(b, app)
			client.Add(downloader.Item{Name: "Sample", Size: 2e9, Left: 1e9})
			sample := row(b, app, "Sample")
			equal(t, b.Call(change, with(apply("pause", sample), "mode", "plan")).Str("status"), "planned")
			equal(t, item(b, app, "Sample").Paused, false)
			for _, intent := range []string{"pause", "resume", "pause", "resume"} {
				equal(t, b.Call(change, apply(intent, sample)).Str("status"), "applied")
				equal(t, item(b, app, "Sample").Paused, intent == "pause")
			}
			b.Clock.Advance(5 * time.Minute)
			equal(t, b.Call(change, apply("resume", sample)).Str("status"), "unchanged")
			b.Call(change, with(apply("set_priority", sample), "position", "top"))
			equal(t, client.Items()[0].Name, "Sample")

			limits := args{"intent": "set_speed_limits", "mode": "apply", "instance": app}
			if n < 3 {
				b.Call(change, apply("recheck", sample))
				b.Call(change, apply("reannounce", sample))
				equal(t, [2]int{item(b, app, "Sample").Rechecks, item(b, app, "Sample").Reannounces}, [2]int{1, 1})
				b.Call(change, with(limits, "upKBps", 128))
			} else {
				b.Fails(change, apply("recheck", sample), "is for torrents")
				b.Fails(change, with(limits, "upKBps", 128), "uploads nothing")
				b.Call(change, args{"intent": "pause_usenet_queue", "mode": "apply", "instance": app})
				equal(t, row(b, app, "Sample").Str("message"), "The whole queue is paused.")
				b.Call(change, args{"intent": "resume_usenet_queue", "mode": "apply", "instance": app})
				equal(t, client.State().Held, false)
			}
			up := client.State().UpLimit
			b.Call(change, with(with(limits, "upKBps", nil), "downKBps", 64))
			if state := client.State(); state.DownLimit < 63_488 || state.DownLimit > 64_512 || state.UpLimit != up || (n < 3) != (up == 128_000) {
				t.Errorf("%+v", state)
			}

			path := item(b, app, "Sample").ContentPath
			mentions(t, b.Call(change, with(apply("remove", sample), "deleteData", true)).Question, "erase what has arrived of its 2.0 GB")
			equal(t, strings.Join(client.State().Erased, " "), path)
			equal(t, b.Call(query, args{"view": "list", "search": "Sample"}).Str("continuation.total"), "0")
		})
	}
}

func TestRemovalQuestionSaysWhatIsLost(t *testing.T) {
	b := start(t)
	b.Person = bosuntest.No
	ask := func(erase bool, rows ...bosuntest.Value) string {
		return b.Fails(change, with(apply("remove", rows...), "deleteData", erase), "approval_declined").Question
	}
	unmet := row(b, "qbittorrent", "meduses")
	mentions(t, ask(false, unmet), "keep its files", "stops seeding at ratio 0.4 after 3 days, short of its goal of ratio 1.5 or 14 days", "hit and run")

	twins := b.Call(query, args{"view": "list", "instance": "qbittorrent", "search": "1925", "sort": "ratio"}).List("downloads")
	b.Sim.Transmission.Add(downloader.Item{Name: "Elsewhere", Size: 1, SavePath: item(b, "qbittorrent", "1925").ContentPath})
	b.Sim.Deluge.Stop()
	mentions(t, ask(true, twins[0]), "erase its files (4.5 GB)", "It is public", "2 other torrents", "in qbittorrent (private)", `"Elsewhere" in transmission`, "deluge could not be read")
	mentions(t, ask(true, twins...), "has met its goal", "1 other torrent ", "2 downloads removed, up to 4.5 GB erased")
	equal(t, len(b.Sim.QBittorrent.State().Erased), 0)
	equal(t, row(b, "qbittorrent", "meduses").Str("state"), "seeding")
}

func TestRemovalQuestionNamesACrossSeedUnderAnotherMount(t *testing.T) {
	b := start(t)
	b.Person = bosuntest.No
	seed := item(b, "transmission", "Harbour")
	b.Sim.QBittorrent.Add(downloader.Item{Name: seed.Name, Size: seed.Size, SavePath: "/another/mount"})
	question := b.Fails(change, with(apply("remove", row(b, "transmission", "Harbour")), "deleteData", true), "approval_declined").Question
	mentions(t, question, `"Harbour.Charts.1890.Scans" in qbittorrent`)
}

func TestAYesSurvivesProgressButNotANewSharer(t *testing.T) {
	b := start(t)
	b.Person = func(string) bool { b.Sim.Step(); return true }
	b.Call(change, with(apply("remove", row(b, "transmission", "Field")), "deleteData", true))

	b.Person = func(string) bool {
		b.Sim.Deluge.Add(downloader.Item{Name: "Twin", Size: 1, SavePath: item(b, "transmission", "Harbour").ContentPath})
		return true
	}
	b.Fails(change, with(apply("remove", row(b, "transmission", "Harbour")), "deleteData", true), "stale_plan")
	equal(t, item(b, "transmission", "Harbour").Size, 2<<30)
}

func TestRemovalQuestionSaysWhatALibraryLoses(t *testing.T) {
	b := start(t)
	b.Person = bosuntest.No
	ask := func(erase bool, app, words string) string {
		return b.Fails(change, with(apply("remove", row(b, app, words)), "deleteData", erase), "approval_declined").Question
	}
	b.Sim.Transmission.Add(downloader.Item{Name: "Seeded", Size: 1e9, SavePath: "/media/movies/Nosferatu (1922)"})
	mentions(t, ask(true, "transmission", "Seeded"), "inside a library folder of radarr, plex, jellyfin")
	mentions(t, ask(false, "qbittorrent", "Friday"), "yet to be imported by radarr")
	for _, question := range []string{ask(false, "transmission", "Seeded"), ask(true, "transmission", "Harbour"), ask(true, "qbittorrent", "meduses")} {
		if strings.Contains(question, "library folder") || strings.Contains(question, "imported") {
			t.Error(question)
		}
	}
	b.Sim.Radarr.Stop()
	mentions(t, ask(true, "transmission", "Harbour"), "Whether radarr needs it could not be read")
}

func TestAYesLapsesWithWhatTheQuestionSaid(t *testing.T) {
	for name, meanwhile := range map[string]func(*bosuntest.Bosun){
		"it seeds again":                func(b *bosuntest.Bosun) { b.Sim.Deluge.Update("Done", func(i *downloader.Item) { i.Paused = false }) },
		"its goal rises":                func(b *bosuntest.Bosun) { b.Sim.Deluge.Update("Done", func(i *downloader.Item) { i.RatioGoal = 5 }) },
		"a library takes in its folder": func(b *bosuntest.Bosun) { b.Sim.Plex.SetFolders("Movies", downloader.Folder) },
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t)
			b.Sim.Deluge.Add(downloader.Item{Name: "Done", Size: 1, Paused: true, Private: true, Ratio: 2, RatioGoal: 1})
			b.Person = func(string) bool { meanwhile(b); return true }
			b.Fails(change, with(apply("remove", row(b, "deluge", "Done")), "deleteData", true), "stale_plan")
			equal(t, len(b.Sim.Deluge.State().Erased), 0)
		})
	}
}

func TestEveryMoveInTheQueueIsMade(t *testing.T) {
	b := start(t)
	for _, name := range []string{"Alpha", "Bravo"} {
		b.Sim.Transmission.Add(downloader.Item{Name: name, Size: 2, Left: 1})
	}
	alpha, bravo := row(b, "transmission", "Alpha"), row(b, "transmission", "Bravo")
	for _, order := range [][]bosuntest.Value{{alpha}, {alpha, bravo}, {bravo, alpha}, {alpha}} {
		b.Call(change, with(apply("set_priority", order...), "position", "top"))
		equal(t, b.Sim.Transmission.Items()[0].Name, order[0].Str("name"))
	}
}

func TestUsenetHistoryErasesOnlyWhatWasAgreed(t *testing.T) {
	b := start(t)
	failed := row(b, "nzbget", "Maps")
	b.Fails(change, apply("pause", failed), "no longer downloading")
	b.Fails(change, apply("remove", failed), "deleteData")
	mentions(t, b.Call(change, with(apply("remove", row(b, "nzbget", "Knots"), row(b, "sabnzbd", "Nosferatu")), "deleteData", true)).Question,
		"NZBGet does not erase what it has finished", "SABnzbd does not erase", "nothing erased")
	equal(t, len(b.Sim.NZBGet.State().Erased)+len(b.Sim.SABnzbd.State().Erased), 0)
	b.Call(change, with(apply("remove", failed), "deleteData", true))
	equal(t, len(b.Sim.NZBGet.State().Erased), 1)

	b.Sim.SABnzbd.Add(downloader.Item{Name: "Busy", Size: 1, Phase: downloader.Unpacking})
	b.Fails(change, apply("remove", row(b, "sabnzbd", "Busy")), "unpacked")
}

func TestMagnets(t *testing.T) {
	const hash = host.SecretTorrentID + "00000000000000000000000000000001"
	const link = "magnet:?xt=urn:btih:" + hash + "&dn=Open.Film&tr=https%3A%2F%2Ft.example%2F" + host.SecretPasskey + "%2Fannounce"
	b := start(t)
	add := func(app, link, category string) args {
		return args{"intent": "add_magnet", "mode": "apply", "instance": app, "magnet": link, "category": category}
	}
	for _, app := range apps[:3] {
		added := b.Call(change, add(app, link, "films"))
		mentions(t, added.Question, `"Open.Film" and 1 tracker, into the category films`)
		equal(t, cells(row(b, app, "Open.Film"), "reference category state"), added.Str("effects.0.references.0")+"|films|metadata")
		equal(t, b.Call(change, add(app, link, "other")).Str("status"), "unchanged")
	}
	mentions(t, b.Call("stack_activity", args{}).Text, "Open.Film")
	for _, bad := range []string{"https://t.example/a.torrent", "/etc/passwd", link + "\nhttp://t.example", "magnet:?dn=x", "magnet:?xt=urn:btih:abc", link + "&xt.2=urn:btih:" + hash, link + "%z"} {
		b.Fails(change, add("deluge", bad, ""), "invalid_input", "magnet")
	}
	b.Fails(change, add("deluge", link, "../x"), "category")
	b.Fails(change, add("sabnzbd", link, ""), "qbittorrent, transmission, deluge")
	b.Sim.Deluge.NoLabels.Store(true)
	b.Fails(change, add("deluge", "magnet:?xt=urn:btih:"+strings.Repeat("A", 32), "films"), "Label plugin")
	equal(t, len(b.Sim.Deluge.Items()), 4)
}

func TestBadReferencesReachNoClient(t *testing.T) {
	b := start(t)
	id := item(b, "qbittorrent", "Copper").ID
	for _, references := range [][]string{{}, {""}, {"all"}, {id}, {"dwn_0000000000"}} {
		b.Fails(change, args{"intent": "remove", "mode": "apply", "downloads": references})
	}
	equal(t, len(b.Sim.QBittorrent.Requests()), 0)
	b.Fails(change, args{"intent": "set_speed_limits", "downKBps": 5}, "several instances")
	b.Fails(change, args{"intent": "set_speed_limits", "instance": "deluge"}, "downKBps")
	equal(t, b.As(gate.Caller{Name: "guest", Profile: gate.Observe}).Try(change, args{}).NotOffered, true)

	gone, there := row(b, "deluge", "Harbour"), row(b, "deluge", "Field")
	b.Call(change, apply("remove", gone))
	equal(t, cells(b.Call(change, apply("pause", gone, there)).Value, "status effects.0.error.code effects.1.state"), "partial|stale_reference|succeeded")
	b.Sim.QBittorrent.Change(func(s *downloader.State) { s.Unordered = true })
	b.Fails(change, with(apply("set_priority", row(b, "qbittorrent", "Copper")), "position", "top"), "Torrent Queueing")
}

func TestALostAnswerIsReadBackAndNotResent(t *testing.T) {
	b := start(t)
	target, sent := row(b, "transmission", "Harbour"), make(chan bool, 9)
	b.Sim.Transmission.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte("torrent-remove")) {
			sent <- true
			next.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		next.ServeHTTP(w, r)
	})
	mentions(t, b.Call(change, apply("remove", target)).Text, "applied", "reading back")
	equal(t, len(sent), 1)
}

func TestAPauseCanBeUndone(t *testing.T) {
	b := start(t)
	b.Call(change, apply("pause", row(b, "qbittorrent", "Copper")))
	b.Call("stack_undo", args{"mode": "apply"})
	equal(t, item(b, "qbittorrent", "Copper").Paused, false)
}

func TestTheArrsAndTheirClientsAgree(t *testing.T) {
	b := start(t)
	queued := func(words string) bosuntest.Value {
		for _, app := range b.Call("arr_activity_query", args{"view": "queue"}).List("applications") {
			for _, download := range app.List("data.items") {
				if strings.Contains(download.String(), words) {
					return download
				}
			}
		}
		return bosuntest.Value{}
	}
	b.Call(change, apply("pause", row(b, "sabnzbd", "Tears")))
	mentions(t, queued("Tears.of.Steel").String(), `"status":"paused"`)
	b.Sim.QBittorrent.Update("Copper", func(i *downloader.Item) { i.Phase = downloader.Stalled })
	mentions(t, queued("Copper.Tide").String(), "stalled")

	b.Call(change, apply("resume", row(b, "qbittorrent", "Safety")))
	b.Sim.Step()
	equal(t, cells(row(b, "qbittorrent", "Safety"), "state percent"), "downloading|66")
	b.Sim.Settle()
	equal(t, queued("Safety.Last").String(), "")
	equal(t, row(b, "qbittorrent", "Safety").Str("state"), "seeding")

	onDisk := func(words string) bool {
		return slices.ContainsFunc(b.Sim.Radarr.DiskFiles(), func(path string) bool { return strings.Contains(path, words) })
	}
	equal(t, onDisk("His.Girl.Friday"), true)
	b.Call(change, with(apply("remove", row(b, "qbittorrent", "Friday"), row(b, "qbittorrent", "Safety")), "deleteData", true))
	equal(t, [3]bool{queued("His.Girl.Friday").Raw != nil, onDisk("His.Girl.Friday"), onDisk("/media/movies/Safety Last")}, [3]bool{false, false, true})

	b.Call("arr_queue_resolve", args{"intent": "remove_from_client_and_delete_data", "mode": "apply", "items": []string{queued("Caligari").Str("reference")}})
	equal(t, item(b, "qbittorrent", "Caligari").ID, "")
}
