package pvr

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/replay"
)

// The day of the recordings, and the indexers that stood in on it.
var (
	recordingDay   = time.Date(2026, time.December, 30, 0, 0, 0, 0, time.UTC)
	torrentStandIn = servarr.Indexer{ID: 1, Name: "Example Indexer", Protocol: "torrent"}
	usenetStandIn  = servarr.Indexer{ID: 2, Name: "Example News", Protocol: "usenet"}
)

// scene does to the simulator what the recordings leave out: what the owner, the stand-ins and time did.
type scene struct {
	t          *testing.T
	name       string
	story      *replay.Story
	recordings []replay.Recording

	app *App
	now time.Time
}

func newScene(t *testing.T, name string, differences []replay.Difference) *scene {
	wrongKey := map[string][]int{"Sonarr": {2, 282}, "Radarr": {2, 265}}[name]
	folder := strings.ToLower(name)

	story := replay.New(t, replay.Config{
		App:      folder,
		Adapter:  []string{"internal/apps/servarr"},
		AlsoRead: readByName,
		AlsoPlay: []string{"GET /api/v3/nothing", "POST /api/v3/tag", "DELETE /api/v3/episodefile/bulk"},
		Header:   http.Header{"X-Api-Key": {"key"}},
		Prepare: func(number int, request *http.Request) {
			if slices.Contains(wrongKey, number) {
				request.Header.Set("X-Api-Key", "wrong")
			}
		},
		IDs:         idPlaces,
		Differences: slices.Concat(differences, sharedDifferences),
	})
	return &scene{t: t, name: name, story: story, recordings: replay.Load(t, folder)}
}

// readByName are the fields that the adapter reads without a tag of its own.
var readByName = strings.Fields(`
	totalCount count unknownCount errors warnings unknownErrors unknownWarnings
	videoCodec audioCodec audioChannels runTime addOptions
	publishedDate releaseSource downloadClientName droppedPath fileId
	configContract priority upgradeAllowed cutoff minFormatScore cutoffFormatScore minUpgradeFormatScore
	items formatItems specifications includeCustomFormatWhenRenaming required ignored enabled
	enableUsenet enableTorrent preferredProtocol usenetDelay torrentDelay bypassIfHighestQuality order
	movieTitle movieYear`)

var idPlaces = map[string][]string{
	"title": {
		"seriesId", "seriesIds", "movieId", "movieIds", "series.id", "movie.id",
		"/api/v3/series .id", "/api/v3/series/{}", "/api/v3/movie .id", "/api/v3/movie/{}",
	},
	"episode": {"episodeId", "episodeIds", "episode.id", "episodes.id", "/api/v3/episode .id", "/api/v3/episode/{}", "/api/v3/wanted .records.id"},
	"file": {
		"episodeFileId", "movieFileId", "episodeFile.id", "movieFile.id", "data.fileId",
		"/api/v3/episodefile .id", "/api/v3/episodefile/{}", "/api/v3/moviefile .id", "/api/v3/moviefile/{}",
	},
	"row":      {"/api/v3/queue .id", "/api/v3/queue .records.id", "/api/v3/queue ids", "/api/v3/queue/{}", "/api/v3/queue/grab/{}"},
	"event":    {"/api/v3/history .id", "/api/v3/history .records.id", "/api/v3/history/failed/{}"},
	"command":  {"/api/v3/command .id", "/api/v3/command/{}"},
	"scanned":  {"/api/v3/manualimport .id"},
	"backup":   {"/api/v3/system/backup .id"},
	"download": {"downloadId"},
	"release":  {"guid"},
}

// install starts a new database: an app as it comes, with no titles, providers or folders.
func (s *scene) install(clock string) {
	s.at(clock)

	// One worker and a step that leaves downloads alone let a scene say what finishes first.
	identity := servarr.Identity{Name: s.name, Version: "1.0", Key: "key", Workers: 1}
	a := newApp(s.name == "Sonarr", servarr.Config{Now: func() time.Time { return s.now }}, identity)
	a.OnStep(a.finishDeletions)
	if a.tv {
		a.routeEpisodes()
	} else {
		a.routeCollections()
		a.routeDiscovery()
	}

	a.roots = nil
	a.warnings = nil
	a.format = nil
	a.pathMappings = nil
	a.importCategory = ""
	a.stock = []*release{}
	a.profiles = stockProfiles(a.tv)
	a.ServeTags()

	s.app = a
	for _, route := range []string{"indexer", "downloadclient", "notification", "importlist"} {
		s.save(route)
	}
	a.Revise("delayprofile", func(profiles []object) []object {
		profiles[0]["torrentDelay"] = 0
		return profiles
	})

	s.story.Use(a.Handler())
	s.story.Rename("/data/torrents/", downloads)
	s.story.Rename("/data/usenet/complete/"+a.word("tv/", "movies/"), downloads)
}

const downloads = "/downloads/" + host.SecretFolder + "/"

// stockProfiles are those of a new install.
func stockProfiles(tv bool) []profile {
	const bluray480, hdtv2160 = 20, 16

	profiles := []profile{
		{id: 1, name: "Any", cutoff: bluray480, maxResolution: 2160, except: []string{"Raw-HD"}},
		{id: 2, name: "SD", cutoff: bluray480, maxResolution: 576, except: []string{"DVD-R"}},
		{id: 3, name: "HD-720p", cutoff: bluray720, minResolution: 720, maxResolution: 720},
		{id: 4, name: "HD-1080p", cutoff: bluray1080, minResolution: 1080, maxResolution: 1080, except: []string{"Raw-HD", "BR-DISK"}},
		{id: 5, name: "Ultra-HD", cutoff: remux2160, minResolution: 2160, maxResolution: 2160},
		{id: 6, name: "HD - 720p/1080p", cutoff: bluray720, minResolution: 720, maxResolution: 1080, except: []string{"Raw-HD", "BR-DISK"}},
	}
	if !tv {
		return profiles
	}

	profiles[0].maxResolution = 1080
	for i, cutoff := range []int{sdtv, sdtv, hdtv720, hdtv1080, hdtv2160, hdtv720} {
		profiles[i].cutoff = cutoff
		profiles[i].except = []string{"Raw-HD", "Bluray-1080p Remux", "Bluray-2160p Remux"}
	}
	return profiles
}

// configure does what the owner did with the requests 009 to 027, on routes that the simulator lacks.
func (s *scene) configure() {
	a := s.app

	s.addRoots(s.request(9)["path"].(string), s.request(10)["path"].(string))
	s.mount()
	a.profiles[profileHD-1].upgrades = true
	a.profiles[profileHD-1].cutoff = bluray1080

	s.save("downloadclient", s.request(16))
	s.save("indexer", s.request(27))
	s.save("notification", s.request(26))
}

// addRules is the part of the owner's settings that only the first database had.
func (s *scene) addRules() {
	s.app.format = &customFormat{name: "Group TIDE", rule: "TIDE", group: "TIDE"}
	s.app.releaseProfile = releaseProfile{name: "No shaky", ignored: []string{"SHAKY"}}
	s.app.MapPath("/home/seed/", downloads)
}

func (s *scene) addRoots(roots ...string) {
	for _, root := range roots {
		s.app.roots = append(s.app.roots, root)
		s.app.Disk().MakeFolder(root)
	}
}

// mount gives the app the container's file systems, and these others.
func (s *scene) mount(others ...string) {
	s.app.SetMounts(servarr.Map(append([]string{"/", "/app", "/config", "/data"}, others...), func(path string) servarr.Mount {
		return servarr.Mount{Path: path, FreeSpace: 60 * gib, TotalSpace: 250 * gib, Unlisted: path == "/data/own"}
	})...)
}

// request is the body of a recorded request.
func (s *scene) request(number int) object {
	at := slices.IndexFunc(s.recordings, func(r replay.Recording) bool { return r.Number == number })
	return maps.Clone(s.recordings[at].RequestBody.(object))
}

// save makes these the app's providers of a kind, as the owner posted them.
func (s *scene) save(route string, posted ...object) {
	s.app.Revise(route, func([]object) []object { return servarr.SavedProviders(posted...) })
}

// syncIndexer adds the indexer that Prowlarr sends, with these fields changed from the owner's.
func (s *scene) syncIndexer(changed object) {
	synced := servarr.SavedProviders(s.request(17))[0]
	synced["name"] = "Second Indexer (Prowlarr)"
	servarr.SetField(synced, "baseUrl", "http://127.0.0.1:9696/1/")
	for name, value := range changed {
		servarr.SetField(synced, name, value)
	}

	s.save("indexer", s.request(27), synced)
}

func (s *scene) at(clock string) {
	elapsed, err := time.Parse(time.TimeOnly, clock)
	if err != nil {
		s.t.Fatal(err)
	}
	s.now = elapsed.AddDate(recordingDay.Year(), int(recordingDay.Month())-1, recordingDay.Day()-1)
}

// airing is the hour at which the stand-ins' titles come out on a day.
func airing(date string) time.Time {
	midnight, _ := time.Parse(time.DateOnly, date) // A bad date fails the comparison.
	return midnight.Add(2 * time.Hour)
}

// send makes a request that was not recorded, which must succeed.
func (s *scene) send(method, route string, body object) {
	s.t.Helper()

	request := httptest.NewRequestWithContext(s.t.Context(), method, "/api/v3/"+route, bytes.NewReader(servarr.Encode(body)))
	request.Header = http.Header{"X-Api-Key": {"key"}, "Content-Type": {"application/json"}}
	answer := httptest.NewRecorder()
	s.app.Handler().ServeHTTP(answer, request)

	if answer.Code >= http.StatusBadRequest {
		s.t.Fatalf("%s %s: %d %s", method, route, answer.Code, answer.Body)
	}
}

// add adds a title as the owner did, but for what differs, and lets the app refresh it.
func (s *scene) add(externalID int, differs object) *title {
	s.t.Helper()
	a := s.app

	body := object{
		"title": "-", a.word("tvdbId", "tmdbId"): externalID, "rootFolderPath": a.roots[0], "qualityProfileId": profileHD,
		"monitored": true, "seasonFolder": true, "addOptions": object{"monitor": a.word("all", "movieOnly")},
	}
	maps.Copy(body, differs)
	s.send(http.MethodPost, a.noun, body)
	s.settle()

	return a.byExternal[externalID]
}

func (s *scene) addTags(labels ...string) {
	for _, label := range labels {
		s.send(http.MethodPost, "tag", object{"label": label})
	}
}

// settle runs the commands that are waiting.
func (s *scene) settle() {
	for s.app.Step() {
	}
}

// finishCommand plays the request that starts a command, runs it, and plays the look at its end.
func (s *scene) finishCommand(start int) {
	s.t.Helper()

	s.story.PlayTo(start)
	s.settle()
	s.story.PlayTo(start + 1)
}

// pairCommand pairs a recorded command that the app started by itself with the latest of that name.
func (s *scene) pairCommand(recorded int, name string) {
	request := httptest.NewRequestWithContext(s.t.Context(), http.MethodGet, "/api/v3/command?apikey=key", nil)
	answer := httptest.NewRecorder()
	s.app.Handler().ServeHTTP(answer, request)

	var commands []struct {
		ID   int
		Name string
	}
	if err := json.Unmarshal(answer.Body.Bytes(), &commands); err != nil {
		s.t.Fatal(err)
	}

	latest := 0
	for _, command := range commands {
		if command.Name == name {
			latest = max(latest, command.ID)
		}
	}
	s.story.Pair("command", recorded, latest)
}

// list is an indexer's listing of a release.
func (s *scene) list(indexer servarr.Indexer, name string, items ...*item) *release {
	var t *title
	if len(items) > 0 {
		t = items[0].title
	}

	r := &release{items: items, traits: s.app.parseTraits(name, t)}
	r.Listing = indexer.List(name, gib, s.now, s.now.Sub(airing("2026-12-29")), 40)
	if r.Leechers != nil {
		r.Leechers = new(3)
	}
	return r
}

// offer puts a release of the items on the torrent indexer. Their name and number come before the ending.
func (s *scene) offer(ending string, items ...*item) *release {
	r := s.list(torrentStandIn, releasePrefix(items)+"."+ending, items...)
	s.app.stock = append(s.app.stock, r)
	return r
}

func releasePrefix(items []*item) string {
	t := items[0].title
	name := strings.NewReplacer("ú", "u", "à", "a").Replace(strings.Join(words(t.name), "."))

	switch {
	case t.seasons == nil:
		return fmt.Sprint(name, ".", t.year)
	case isPack(items):
		return fmt.Sprintf("%s.S%02d", name, items[0].season)
	}
	return renumber(name+"."+strings.ReplaceAll(episodeCode(items), "-", ""), items)
}

// find does the search that a recorded grab relies on, and pairs the release that it names.
func (s *scene) find(grab int, r *release) {
	s.search(r)
	s.story.Pair("release", s.request(grab)["guid"], r.GUID)
}

// search looks for a pack's season, or for the first item of any other release.
func (s *scene) search(r *release) {
	first := r.items[0]

	query := fmt.Sprint(s.app.word("episodeId=", "movieId="), first.id)
	if isPack(r.items) {
		query = fmt.Sprintf("seriesId=%d&seasonNumber=%d", first.title.id, first.season)
	}
	s.send(http.MethodGet, "release?"+query, nil)
}

// grab is the owner's search for a release and choice of it.
func (s *scene) grab(r *release) *download {
	s.search(r)
	s.send(http.MethodPost, "release", object{"guid": r.GUID, "indexerId": r.IndexerID})
	return s.downloadOf(r)
}

// downloadOf finds a release in the client. The stand-ins' videos all have English audio.
func (s *scene) downloadOf(r *release) *download {
	s.t.Helper()

	for _, d := range s.app.downloads {
		if d.GUID == r.GUID && !d.pending() {
			d.audio = []language{{ID: 1, Name: "English"}}
			return d
		}
	}

	s.t.Fatalf("%s is not being downloaded", r.Title)
	return nil
}

// arrive finishes downloads, and has the app try to import each.
func (s *scene) arrive(downloads ...*download) {
	for _, d := range downloads {
		s.app.complete(d)
		s.app.importDownload(d)
	}
}

// holding says that a download is one file with this ending in place of the release's.
func holding(d *download, ending string) *download {
	d.fileName = releasePrefix(d.items) + "." + ending + ".mkv"
	return d
}

// snag finishes a download in one of the plights that the simulator offers to tests.
func (s *scene) snag(d *download, plight Plight) *download {
	s.app.complete(d)
	s.app.hinder(d, plight)
	return d
}

// delay has the app hold a release that was pushed to it.
func (s *scene) delay(ending string, items ...*item) *release {
	r := s.list(torrentStandIn, releasePrefix(items)+"."+ending, items...)
	r.GUID += "-pushed"
	r.PublishDate = s.now

	s.app.hold(r, "delay", 0)
	s.app.downloads[len(s.app.downloads)-1].source = "ReleasePush"
	return r
}

// addByHand puts a finished torrent in the app's category that the app never grabbed.
func (s *scene) addByHand(name string) {
	s.app.complete(s.app.track(s.list(torrentStandIn, name)))
}

// grabUsenet grabs a release from the Usenet indexer while SABnzbd is paused.
func (s *scene) grabUsenet(ending string, i *item) *download {
	r := s.list(usenetStandIn, releasePrefix([]*item{i})+"."+ending, i)
	r.PublishDate = time.Date(2026, time.December, 20, 7, 22, 13, 0, time.UTC)
	s.app.stock = append(s.app.stock, r)

	d := s.grab(r)
	d.steer("paused")
	return d
}

// failUsenet is SABnzbd giving a job up, and the app noticing.
func (s *scene) failUsenet(d *download, reason string) {
	s.app.markFailed(s.app.grabsOf(d.downloadID)[0], reason, false)
	s.app.refreshDownloads()
}

const (
	missingArticles = "Aborted, cannot be completed - https://sabnzbd.org/not-complete"
	needsPassword   = "Unpacking failed, archive requires a password"
)

// playEditor plays two edits of a title, with the owner's own before and after the second.
func (s *scene) playEditor(first, externalID int) {
	t := s.app.byExternal[externalID]

	s.story.PlayTo(first)
	t.monitored = true
	t.tags = []int{1, 2}
	s.story.PlayTo(first + 1)
	t.tags = nil
}

// playBusyWorkers plays the commands that are queued, repeated and cancelled while that search runs.
func (s *scene) playBusyWorkers(running, last int, search object) {
	s.send(http.MethodPost, "command", search)
	s.app.Step()
	s.pairCommand(running, search["name"].(string))

	s.story.PlayTo(last)
	s.settle()
}

// playProofs plays the looks at a title's folder around its deletion. numbers are the last recordings of its stages.
func (s *scene) playProofs(externalID int, recordedIDs [2]int, numbers proofStages) {
	a := s.app
	root := "/data/del-" + a.noun + "/lib"
	s.addRoots(root)
	a.Disk().MakeFolder(root + "/Other")

	var folder string
	for i, last := range []int{numbers.deleted, numbers.readOnly} {
		t := s.add(externalID, object{"rootFolderPath": root})
		folder = t.path
		a.ResizeFile(folder+"/v0.mkv", 10)
		s.story.Pair("title", recordedIDs[i], t.id)

		a.SetReadOnly(last == numbers.readOnly)
		s.story.PlayTo(last)
	}
	a.SetReadOnly(false)

	a.SetUnreadable(folder)
	s.story.PlayTo(numbers.folderUnreadable)
	a.SetUnreadable(root)
	s.story.PlayTo(numbers.rootUnreadable)
	a.SetUnreadable("")

	a.Unmount(root)
	s.story.PlayTo(numbers.unmounted)
	a.LoseRoot(root)
	s.story.PlayTo(numbers.unmounted + 1)

	a.Remount()
	a.Disk().MakeFolder(root + "/Other")
}

type proofStages struct{ deleted, readOnly, folderUnreadable, rootUnreadable, unmounted int }

// playOneCallProofs plays the three answers to the question that bosun asks about a folder.
func (s *scene) playOneCallProofs(first int, name string) {
	root := "/data/del-" + s.app.noun + "/lib"

	s.story.PlayTo(first)
	s.app.Disk().RemoveFolder(root + "/" + name)
	s.story.PlayTo(first + 1)
	s.app.Unmount(root)
	s.story.PlayTo(first + 2)
}
