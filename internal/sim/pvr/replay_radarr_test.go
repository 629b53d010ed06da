package pvr

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"
)

// The endings of the releases that the indexer has of most films.
const (
	hugeFilm = "2160p.BluRay.REMUX.HEVC-HUGE"
	goodFilm = "1080p.BluRay.x264-KELP"
	poorFilm = "720p.WEB-DL.H264-TIDE"
)

// TMDb ids at the stand-in.
const (
	lanternRoad = 800001 + iota
	lanternRoadII
	lanternRoadReturn
	northernStatic
	northernStaticRemake
	saltCartographer
	winterArithmetic
	fieldOfAntennas
	ninthFerry
	marbleHours
	dejaBlue
	tinHorizon
	midnightAlmanac
	lastSemaphore
	orbitOfMoths
	velvetEngine
)

func TestRadarrAgreesWithItsRecordings(t *testing.T) {
	s := newScene(t, "Radarr", radarrDifferences)

	s.radarrLibrary()
	s.radarrQueue()
	s.radarrEdits()
	s.radarrOutages()

	s.radarrReplacements()
	s.radarrFolders()
	s.radarrFailures()

	s.story.Finish()
}

// publishFilms fills the metadata service.
func (s *scene) publishFilms() {
	publish := func(id int, name, cinema string) *metadata {
		premiere := airing(cinema)
		m := oldFilm(id, fmt.Sprint("tt8", id), name, premiere.Year(), 100, "Drama")
		m.inCinemas = premiere
		m.digital = premiere.Add(120 * day)
		m.physical = premiere.Add(150 * day)

		s.app.catalogue[id] = m
		return m
	}

	trilogy := &collection{tmdbID: 810000, name: "Lantern Road Collection", members: []*metadata{
		publish(lanternRoad, "Lantern Road", "2012-06-01"),
		publish(lanternRoadII, "Lantern Road II", "2015-06-05"),
		publish(lanternRoadReturn, "Lantern Road: The Return", "2019-06-07"),
	}}
	for _, m := range trilogy.members {
		m.collection = trilogy
	}

	publish(northernStatic, "Northern Static", "1998-03-06")
	publish(northernStaticRemake, "Northern Static", "2022-03-04")
	publish(saltCartographer, "The Salt Cartographer", "2020-02-07")
	publish(winterArithmetic, "Winter Arithmetic", "2021-01-15")
	publish(fieldOfAntennas, "A Field of Antennas", "2023-04-07")
	publish(ninthFerry, "The Ninth Ferry", "2018-05-04")
	publish(marbleHours, "Marble Hours", "2017-02-03")
	publish(dejaBlue, "Déjà Blue", "2016-04-01")
	publish(tinHorizon, "Tin Horizon", "2014-03-07")
	publish(orbitOfMoths, "Orbit of Moths", "2010-05-07")
	publish(velvetEngine, "Velvet Engine", "2011-05-06")

	almanac := publish(midnightAlmanac, "Midnight Almanac", "2026-12-10")
	almanac.digital = airing("2027-03-10")
	almanac.physical = airing("2027-04-09")

	semaphore := publish(lastSemaphore, "The Last Semaphore", "2027-07-18")
	semaphore.digital = time.Time{}
	semaphore.physical = time.Time{}
}

func (s *scene) film(tmdbID int) *item { return s.app.byExternal[tmdbID].items[0] }

// offerFilm offers the three usual releases, and returns the good and the poor one.
func (s *scene) offerFilm(tmdbID int) (good, poor *release) {
	s.offer(hugeFilm, s.film(tmdbID))
	return s.offer(goodFilm, s.film(tmdbID)), s.offer(poorFilm, s.film(tmdbID))
}

// addFilms adds those that follow the first.
func (s *scene) addFilms() {
	for _, id := range []int{
		lanternRoadII, northernStatic, saltCartographer, winterArithmetic, fieldOfAntennas, ninthFerry,
		marbleHours, tinHorizon, midnightAlmanac, lastSemaphore, orbitOfMoths, velvetEngine,
	} {
		s.add(id, nil)
	}
	s.app.Tag(s.film(northernStatic).id, "keep")
}

// fillShelves downloads the first files of both databases, beside the first film, which has been grabbed.
func (s *scene) fillShelves(first *download) {
	_, poor := s.offerFilm(lanternRoadII)
	sequel := s.grab(poor)

	good, _ := s.offerFilm(northernStatic)
	static := s.grab(good)
	s.arrive(sequel, first)
	s.arrive(s.grab(s.offer(poorFilm, s.film(marbleHours))), static)
}

func (s *scene) radarrLibrary() {
	s.install("06:57:00")
	s.story.PlayTo(8)

	s.configure()
	s.addRules()
	s.publishFilms()
	s.story.PlayTo(31)
	s.settle()
	s.addFilms()

	good, _ := s.offerFilm(lanternRoad)
	s.find(32, good)
	s.story.PlayTo(32)
	s.fillShelves(s.downloadOf(good))
	s.story.PlayTo(63)

	undeliverable, _ := s.offerFilm(saltCartographer)
	undeliverable.gone = true
	s.offer("HDCAM.x264-SHAKY", s.film(midnightAlmanac))
	s.story.PlayTo(70)
}

func (s *scene) radarrQueue() {
	a := s.app
	grab := func(group string, tmdbID int) *download {
		return s.grab(s.offer("1080p.BluRay.x264-"+group, s.film(tmdbID)))
	}

	dead := grab("DEAD", winterArithmetic)
	dead.steer("warning")
	s.snag(grab("FAKE", fieldOfAntennas), DangerousFile)
	s.arrive(holding(grab("LIAR", marbleHours), "480p.DVD.x264-LIAR"))

	alias := s.list(torrentStandIn, "Blechhorizont.2014.1080p.BluRay.x264-ALIAS", s.film(tinHorizon))
	a.stock = append(a.stock, alias)
	s.finishCommand(71)
	s.snag(s.downloadOf(alias), MatchedByID)
	s.finishCommand(73)

	s.at("06:58:47")
	s.addByHand("Unlisted.Picture.2019." + goodFilm)
	held := s.delay(poorFilm, s.film(saltCartographer))
	s.story.PlayTo(80)

	dead.steer("paused")
	s.finishCommand(87)
	s.finishCommand(89)
	s.story.PlayTo(93)
	s.arrive(s.downloadOf(held))

	s.story.PlayTo(96)
	a.refreshDownloads()
	s.story.PlayTo(97)
	a.refreshDownloads()

	replacement := s.offer(poorFilm, s.film(fieldOfAntennas))
	s.story.PlayTo(101)
	s.settle()
	s.arrive(s.downloadOf(replacement))

	s.at("06:59:54")
	s.story.PlayTo(102)
	s.settle()
	s.story.PlayTo(106)
}

func (s *scene) radarrEdits() {
	s.finishCommand(109)
	s.story.PlayTo(115)
	s.settle()
	s.pairCommand(66, "MoveMovie")
	s.story.PlayTo(119)

	s.arrive(s.grab(s.offered("Lantern.Road.II.2015." + goodFilm)))
	s.story.PlayTo(122)

	s.playBusyWorkers(73, 130, object{"name": "MoviesSearch", "movieIds": []int{s.film(orbitOfMoths).id}})

	// The real app has more workers, which three more searches kept busy.
	for _, id := range []int{winterArithmetic, ninthFerry, velvetEngine} {
		s.send(http.MethodPost, "command", object{"name": "MoviesSearch", "movieIds": []int{s.film(id).id}})
	}
	s.settle()

	s.finishCommand(131)
	s.finishCommand(134)
	s.story.PlayTo(139)
}

func (s *scene) offered(name string) *release {
	return s.app.stock[slices.IndexFunc(s.app.stock, func(r *release) bool { return r.Title == name })]
}

func (s *scene) radarrOutages() {
	a := s.app

	a.BreakIndexers(1, 2, 3)
	s.story.PlayTo(140)
	s.at("07:00:00")
	a.SetMetadataDown(true)
	s.story.PlayTo(143)

	a.BreakIndexers()
	a.SetMetadataDown(false)
	s.at("07:01:10")
	s.snag(s.grab(s.offer("1080p.BluRay.x264-PRIV", s.film(velvetEngine))), RootMissing)
	a.LoseRoot(a.roots[0])
	s.story.PlayTo(148)

	a.Remount()
	a.SetClientsDown(true)
	good, _ := s.offerFilm(winterArithmetic)
	s.find(150, good)
	s.finishCommand(151)

	s.syncIndexer(nil)
	s.story.PlayTo(155)
}

// radarrReplacements starts the second database.
func (s *scene) radarrReplacements() {
	s.install("06:39:00")
	a := s.app
	s.configure()
	s.addTags("keep", "kids")
	s.publishFilms()

	s.add(lanternRoad, nil)
	s.addFilms()
	good, lower := s.offerFilm(lanternRoad)
	s.fillShelves(s.grab(good))

	s.at("07:17:50")
	s.arrive(s.grab(s.offer(goodFilm, s.film(saltCartographer))))

	equal := s.offer("1080p.BluRay.x264-EQUAL", s.film(lanternRoad))
	french := s.offer("FRENCH.1080p.BluRay.x264-AUTRE", s.film(lanternRoad))
	s.story.PlayTo(205)

	s.arrive(s.grab(equal))
	s.story.PlayTo(207)
	s.arrive(s.grab(french))
	s.story.PlayTo(208)
	s.arrive(s.grab(lower))
	s.finishCommand(211)
	s.story.PlayTo(214)

	s.offer("GERMAN.1080p.BluRay.x264-ANDERE", s.film(northernStatic))
	a.byExternal[northernStatic].profileID = profileUltra
	s.finishCommand(216)
	a.profiles[profileUltra-1].upgrades = true
	s.finishCommand(219)
	s.arrive(s.downloadFor(s.film(northernStatic)))
	s.story.PlayTo(222)

	a.EditDescription("Lantern Road", func(about *Description) {
		about.Directors = []string{"its director"}
		about.Cast = []string{"its actor"}
	})
	a.Suggest(Suggestions{
		Recommended: []int{northernStaticRemake, dejaBlue},
		Trending:    []int{northernStaticRemake, midnightAlmanac},
		Popular:     []int{northernStaticRemake, lanternRoad, lanternRoadReturn},
	})
	s.story.PlayTo(224)
	a.SetMetadataDown(true)
	s.story.PlayTo(225)
	a.SetMetadataDown(false)
}

func (s *scene) radarrFolders() {
	a := s.app

	s.addMounts()
	for _, folder := range []string{".hidden", "Empty", "Stray Film (2001)/Extras"} {
		a.Disk().MakeFolder(a.roots[0] + "/" + folder)
	}
	a.ResizeFile(a.roots[0]+"/Stray Film (2001)/a.mkv", 3)
	a.ResizeFile(a.roots[0]+"/Stray Film (2001)/a.srt", 3)
	a.ResizeFile(a.roots[0]+"/loose.mkv", 2)
	s.playEditor(231, lanternRoad)
	s.story.PlayTo(239)

	s.playProofs(dejaBlue, [2]int{17, 24}, proofStages{deleted: 249, readOnly: 253, folderUnreadable: 256, rootUnreadable: 258, unmounted: 260})
	s.addTags("new-one")
	s.story.PlayTo(266)
}

func (s *scene) radarrFailures() {
	a := s.app

	tagged := s.grab(s.offer("FRENCH.1080p.BluRay.x264-TAGGED", s.film(lanternRoadII)))
	tagged.audio = tagged.languages
	s.offer("FRENCH.1080p.BluRay.x264-UNTAGGED", s.film(lanternRoadII))
	s.arrive(tagged)
	s.story.PlayTo(268)

	s.add(dejaBlue, object{"rootFolderPath": "/data/disk/lib"})
	s.snag(s.grab(s.offer("1080p.BluRay.x264-BIG", s.film(dejaBlue))), WriteFailed)
	s.story.PlayTo(269)
	a.ClearQueue()

	// The search that this starts found nothing to grab.
	a.stock = []*release{}
	for _, e := range inOrder(a.history, func(e *event) bool { return e.kind == "grabbed" && e.group == "EQUAL" }) {
		s.send(http.MethodPost, fmt.Sprint("history/failed/", e.id), nil)
	}
	s.settle()

	whole := s.grabUsenet("1080p.BluRay.x264-NEWS", s.film(tinHorizon))
	holed := s.grabUsenet("1080p.BluRay.x264-NEWS", s.film(orbitOfMoths))
	shut := s.grabUsenet("1080p.BluRay.x264-NEWS", s.film(winterArithmetic))
	s.story.PlayTo(270)

	s.offer("1080p.BluRay.x264-DEAD", s.film(winterArithmetic))
	s.failUsenet(holed, missingArticles)
	s.arrive(whole)
	s.failUsenet(shut, needsPassword)
	s.settle()
	s.story.PlayTo(272)

	a.ClearQueue()
	s.grabUsenet("1080p.BluRay.x264-LOCKED", s.film(ninthFerry)).left /= 2
	s.playOneCallProofs(276, "Déjà Blue (2016)")
}
