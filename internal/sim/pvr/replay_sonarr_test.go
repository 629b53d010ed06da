package pvr

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// The endings of the releases that the indexer has of most episodes and seasons.
const (
	hugeEpisode = "2160p.WEB-DL.H265-HUGE"
	goodEpisode = "1080p.WEB-DL.H264-KELP"
	poorEpisode = "720p.HDTV.x264-TIDE"
	seasonPack  = "1080p.BluRay.x264-PACK"
)

// TVDB ids at the stand-in.
const (
	harbourLights = 900001 + iota
	quietOrchard
	copperValley
	starfallAcademy
	eveningLedger
	paperKingdoms
	paperKingdomsRemake
	glassMeridian
	cafeNumeroNueve
)

func TestSonarrAgreesWithItsRecordings(t *testing.T) {
	s := newScene(t, "Sonarr", sonarrDifferences)

	s.sonarrLibrary()
	s.sonarrSearches()
	s.sonarrQueue()
	s.sonarrEdits()
	s.sonarrOutages()

	s.sonarrReplacements()
	s.sonarrSeasons()
	s.sonarrUsenet()

	s.story.Finish()
}

// publishSeries fills the metadata service.
func (s *scene) publishSeries() {
	run := func(number, episodes int, premiere string) season {
		return season{number: number, episodes: episodes, premiere: airing(premiere)}
	}
	publish := func(id int, name string, seasons ...season) *metadata {
		m := show(id, name, 24, "Drama", seasons...)
		m.imdbID = fmt.Sprint("tt9", id)
		m.episodeName = standInEpisodeNames(m)
		s.app.catalogue[id] = m
		return m
	}

	publish(harbourLights, "Harbour Lights", run(0, 2, "2019-06-12"), run(1, 4, "2019-03-04"), run(2, 4, "2020-03-02"), run(3, 4, "2021-03-01")).finished()
	publish(quietOrchard, "The Quiet Orchard", run(0, 1, "2024-12-11"), run(1, 4, "2024-09-02"), run(2, 5, "2026-12-08"))
	publish(copperValley, "Copper Valley", run(1, 10, "2021-01-11"), run(2, 6, "2022-01-10"))
	publish(paperKingdoms, "Paper Kingdoms", run(1, 3, "2015-05-04"), run(2, 3, "2016-05-02")).finished()
	publish(paperKingdomsRemake, "Paper Kingdoms (2023)", run(1, 3, "2023-05-01"), run(2, 3, "2024-05-06"))
	publish(cafeNumeroNueve, "Café Número Nueve", run(1, 3, "2018-02-05"), run(2, 3, "2019-02-04")).finished().in("Spanish")

	academy := publish(starfallAcademy, "Starfall Academy", run(0, 1, "2023-07-12"), run(1, 4, "2023-04-03"), run(2, 4, "2024-04-01")).in("Japanese")
	academy.numbering = anime
	academy.genres = []string{"Anime", "Animation"}

	ledger := publish(eveningLedger, "Evening Ledger", run(1, 8, "2026-12-25"))
	ledger.numbering = daily
	ledger.genres = []string{"Talk Show"}
}

func standInEpisodeNames(m *metadata) func(season, number int) string {
	names := strings.Split("Arrival,Low Tide,The Ledger,Small Hours,Crosswind,Old Debts,The Long Field,Salt,Homecoming,Last Light,Embers,Thaw", ",")

	return func(season, number int) string {
		if season == 0 {
			return fmt.Sprint("Behind the Scenes ", number)
		}
		if m.externalID == quietOrchard && season == 2 && number == 4 {
			return "TBA"
		}

		for _, earlier := range m.seasons {
			if earlier.number > 0 && earlier.number < season {
				number += earlier.episodes
			}
		}
		return names[(number-1)%len(names)]
	}
}

func (s *scene) season(tvdbID, number int) []*item { return s.app.byExternal[tvdbID].season(number) }

func (s *scene) episode(tvdbID, season, number int) *item { return s.season(tvdbID, season)[number-1] }

// offerUsual offers the three usual releases of an episode, and returns the good and the poor one.
func (s *scene) offerUsual(i *item) (good, poor *release) {
	s.offer(hugeEpisode, i)
	return s.offer(goodEpisode, i), s.offer(poorEpisode, i)
}

func (s *scene) offerFansub(i *item, resolution string, qualityID int) *release {
	r := s.list(torrentStandIn, fmt.Sprintf("[Moonsub] Starfall Academy - %02d [%s]", i.number, resolution), i)
	r.quality = s.app.quality(qualityID)
	r.group = "Moonsub"

	s.app.stock = append(s.app.stock, r)
	return r
}

// addSeries adds those that follow the first.
func (s *scene) addSeries() {
	s.add(quietOrchard, nil)
	s.add(copperValley, nil)
	s.add(eveningLedger, object{"seriesType": daily})
	s.add(starfallAcademy, object{"seriesType": anime, "rootFolderPath": s.app.roots[1]})
}

// fillLibrary downloads the first files of both databases, beside a season pack that has been grabbed.
func (s *scene) fillLibrary(pack *download) {
	_, poor := s.offerUsual(s.episode(harbourLights, 2, 1))
	single := s.grab(poor)
	double := holding(s.grab(s.offer("720p.WEB-DL.H264-DUO", s.season(harbourLights, 3)[:2]...)), "720p.WEB-DL.H264-DUO")
	s.arrive(single)

	good, _ := s.offerUsual(s.episode(quietOrchard, 1, 1))
	orchard := s.grab(good)
	s.arrive(pack)

	valley := s.grab(s.offer(poorEpisode, s.episode(copperValley, 1, 5)))
	academy := s.grab(s.offerFansub(s.episode(starfallAcademy, 1, 1), "1080p", hdtv1080))
	s.arrive(valley, double, orchard, academy)
}

func (s *scene) sonarrLibrary() {
	s.install("06:57:00")
	s.story.PlayTo(8)

	s.configure()
	s.addRules()
	s.publishSeries()
	s.story.PlayTo(32)
	s.settle()
	s.addSeries()

	pack := s.offer(seasonPack, s.season(harbourLights, 1)...)
	s.find(33, pack)
	s.story.PlayTo(33)
	s.fillLibrary(s.downloadOf(pack))
	s.story.PlayTo(61)

	s.settle()
	s.add(paperKingdoms, nil)
	s.add(cafeNumeroNueve, nil)
	s.story.PlayTo(69)
}

func (s *scene) sonarrSearches() {
	undeliverable, _ := s.offerUsual(s.episode(harbourLights, 2, 3))
	undeliverable.gone = true
	s.offer(seasonPack, s.season(harbourLights, 2)...)

	s.offer(seasonPack, s.season(harbourLights, 3)...)
	for _, i := range s.season(harbourLights, 3) {
		s.offerUsual(i)
	}

	s.offerFansub(s.episode(starfallAcademy, 1, 2), "1080p", hdtv1080)
	s.offerFansub(s.episode(starfallAcademy, 1, 2), "720p", hdtv720)
	s.offerUsual(s.episode(eveningLedger, 1, 1))
	s.story.Rename("2026.12.25", "2026.12.24") // The simulator's networks are behind UTC.
	s.offer(hugeEpisode, s.episode(copperValley, 2, 1))
	s.offer("1080p.WEB-DL.H264-NOSEED", s.episode(copperValley, 2, 1)).Seeders = new(0)
	s.story.PlayTo(79)
}

// troubleDownloads grabs the releases that go wrong, each in its own way.
func (s *scene) troubleDownloads() {
	grab := func(group string, items ...*item) *download {
		return s.grab(s.offer("1080p.WEB-DL.H264-"+group, items...))
	}
	valley := func(season, number int) *item { return s.episode(copperValley, season, number) }

	s.snag(grab("FAKE", valley(1, 2)), DangerousFile)
	s.snag(grab("FAKE", valley(1, 3)), Executable)
	s.arrive(holding(grab("LIAR", valley(1, 5)), "480p.HDTV.x264-LIAR"))

	// The simulator knows a sample by its name, and the app by its running time.
	s.snag(grab("TINY", valley(1, 6)), Sample)
	s.story.Rename("TINY.mkv", "TINY.sample.mkv")

	archive := s.snag(grab("RARS", valley(1, 7)), Archive)
	s.app.ResizeFile(archive.outputPath()+"/"+archive.Title+".r00", gib)

	grab("SLOW", valley(1, 8)).stepsLeft = 100
	grab("MAGN", valley(1, 9)).steer("no-dht")

	wrong := grab("WRONG", valley(2, 4))
	wrong.fileName = strings.Replace(wrong.Title, "E04", "E05", 1) + ".mkv"
	s.arrive(wrong)

	grab("PRIVDEAD", valley(2, 6))
	s.snag(grab("KELP", s.episode(quietOrchard, 2, 4)), TitleTBA)
	s.snag(grab("FAKE", s.episode(harbourLights, 0, 1)), DangerousFile)

	s.app.NoteSearch(s.episode(harbourLights, 2, 2).id)
	s.arrive(holding(grab("LIARDUO", s.season(harbourLights, 2)[:2]...), "480p.HDTV.x264-LIARDUO"))

	incomplete := s.grab(s.offer(seasonPack, s.season(paperKingdomsRemake, 2)...))
	halfArchived := grab("HALFRAR", s.season(paperKingdomsRemake, 1)...)
	s.grab(s.offer(seasonPack, s.season(paperKingdoms, 2)...)).steer("warning")

	s.at("06:58:31")
	s.snag(incomplete, HalfArchived)

	unreadable := s.snag(grab("HIDE", s.season(cafeNumeroNueve, 2)...), UnreadableNames)
	for n, name := range []string{"lkjvbn", "mnbrty", "qwhtzx"} {
		s.story.Rename(name, baseName(unreadable.messages[n+1].Title))
	}

	s.at("06:58:38")
	s.snag(halfArchived, HalfArchived)
}

func (s *scene) sonarrQueue() {
	a := s.app

	dead := s.offer("1080p.WEB-DL.H264-DEAD", s.episode(copperValley, 1, 1))
	s.find(80, dead)
	s.story.PlayTo(80)
	s.downloadOf(dead).steer("warning")
	s.troubleDownloads()

	alias := s.list(torrentStandIn, "Kupfertal.S02E02.1080p.WEB-DL.H264-ALIAS", s.episode(copperValley, 2, 2))
	a.stock = append(a.stock, alias)
	s.finishCommand(81)
	s.snag(s.downloadOf(alias), MatchedByID)
	s.finishCommand(83)

	s.at("06:58:47")
	s.addByHand("Unlisted.Programme.S01E01." + poorEpisode)
	held := s.delay(poorEpisode, s.episode(quietOrchard, 1, 2))
	s.delay(poorEpisode, s.episode(quietOrchard, 1, 3))
	s.delay(poorEpisode, s.episode(quietOrchard, 1, 4))
	s.story.PlayTo(90)

	s.downloadFor(s.episode(copperValley, 1, 8)).steer("paused")
	s.finishCommand(102)
	s.finishCommand(106)

	a.ResizeFile(a.byExternal[harbourLights].path+"/Harbour.Lights.S03E04.720p.HDTV.mkv", gib)
	s.story.PlayTo(111)
	s.arrive(s.downloadOf(held))

	s.story.PlayTo(116)
	a.refreshDownloads()
	s.story.PlayTo(117)
	a.refreshDownloads()

	// Blocklisting three downloads starts three searches, of which one ended before the next removal.
	first := s.offer(poorEpisode, s.episode(copperValley, 1, 2))
	second := s.offer(poorEpisode, s.episode(copperValley, 1, 3))
	special := s.offer(goodEpisode, s.episode(harbourLights, 0, 1))
	s.story.PlayTo(120)
	a.Step()
	a.Step()
	s.story.PlayTo(122)
	s.settle()
	s.arrive(s.downloadOf(special), s.downloadOf(first), s.downloadOf(second))

	s.at("06:59:50")
	s.story.PlayTo(123)
	s.settle()
	s.story.PlayTo(127)
}

func (s *scene) downloadFor(i *item) *download {
	for _, d := range s.app.downloads {
		if overlap(d.items, []*item{i}) {
			return s.downloadOf(&d.release)
		}
	}

	s.t.Fatalf("nothing is being downloaded for item %d", i.id)
	return nil
}

func (s *scene) sonarrEdits() {
	a := s.app

	s.finishCommand(130)
	s.story.PlayTo(136)
	s.settle()
	s.pairCommand(73, "MoveSeries")
	s.story.PlayTo(143)
	s.settle()
	s.pairCommand(74, "RefreshSeries")
	s.story.PlayTo(144)

	// With the better file deleted, the app's next try imports the download that was no upgrade.
	upgrade := s.grab(s.offer(goodEpisode, s.episode(quietOrchard, 1, 2)))
	mislabelled := s.downloadFor(s.episode(harbourLights, 2, 1))
	mislabelled.verdict = "ok"
	s.arrive(mislabelled, upgrade)

	a.RemoveFile(s.episode(harbourLights, 1, 4).file.path())
	a.RemoveFile(s.episode(harbourLights, 2, 1).file.path())
	s.send(http.MethodPost, "command", object{"name": "RescanSeries", "seriesId": 1})
	s.settle()
	s.story.PlayTo(147)

	s.playBusyWorkers(82, 155, object{"name": "EpisodeSearch", "episodeIds": []int{s.episode(copperValley, 1, 10).id}})
	s.finishCommand(156)
	s.finishCommand(159)
	s.story.PlayTo(164)
}

func (s *scene) sonarrOutages() {
	a := s.app

	a.BreakIndexers(1, 2, 3)
	s.story.PlayTo(165)
	s.at("07:00:00")
	a.SetMetadataDown(true)
	s.story.PlayTo(168)

	a.BreakIndexers()
	a.SetMetadataDown(false)
	s.at("07:01:10")
	s.snag(s.grab(s.offer(goodEpisode, s.episode(quietOrchard, 1, 3))), RootMissing)
	a.LoseRoot(a.roots[0])
	s.story.PlayTo(172)

	a.Remount()
	a.SetClientsDown(true)
	s.find(174, s.offer(goodEpisode, s.episode(eveningLedger, 1, 3)))
	s.offerUsual(s.episode(eveningLedger, 1, 4))
	s.finishCommand(175)

	s.syncIndexer(object{"categories": []int{5000, 5030, 5040, 5045}, "animeStandardFormatSearch": true})
	s.story.PlayTo(178)
}

// sonarrReplacements starts the second database.
func (s *scene) sonarrReplacements() {
	s.install("06:39:00")
	a := s.app
	s.configure()
	s.addTags("keep", "kids")
	s.publishSeries()
	a.catalogue[quietOrchard].seasons[2].premiere = airing("2026-12-07")

	s.add(harbourLights, nil)
	s.addSeries()
	s.fillLibrary(s.grab(s.offer(seasonPack, s.season(harbourLights, 1)...)))

	s.at("07:17:50")
	good, lower := s.offerUsual(s.episode(harbourLights, 2, 2))
	s.arrive(s.grab(good))

	s.offer(seasonPack, s.season(harbourLights, 2)...)
	equal := s.offer("720p.HDTV.x264-EQUAL", s.episode(harbourLights, 2, 1))
	french := s.offer("FRENCH.720p.HDTV.x264-AUTRE", s.episode(harbourLights, 2, 1))
	s.story.PlayTo(205)

	s.arrive(s.grab(equal))
	s.story.PlayTo(207)
	s.arrive(s.grab(french))
	s.story.PlayTo(208)
	s.arrive(s.grab(lower))
	s.finishCommand(211)
	s.story.PlayTo(214)

	s.arrive(s.grab(s.offer("720p.WEB-DL.H264-HALF", s.episode(harbourLights, 3, 2))))
	s.finishCommand(217)
	s.story.PlayTo(220)

	a.byExternal[quietOrchard].profileID = profileUltra
	s.finishCommand(222)
	a.profiles[profileUltra-1].upgrades = true
	s.finishCommand(225)
	s.arrive(s.downloadFor(s.episode(quietOrchard, 1, 1)))
	s.story.PlayTo(227)
}

// addMounts adds the second database's three other root folders, of which the first is a tmpfs.
func (s *scene) addMounts() {
	s.addRoots("/data/own/lib", "/data/bind/lib", "/data/disk/lib")
	s.mount("/data/own", "/data/bind", "/data/disk", "/run/netns")
}

func (s *scene) sonarrSeasons() {
	a := s.app

	s.addMounts()
	a.Disk().MakeFolder(a.roots[0] + "/Stray Show/Season 1")
	s.playEditor(232, harbourLights)
	s.story.PlayTo(240)

	// The season pass takes the same options as adding a series.
	orchard := a.byExternal[quietOrchard]
	a.applyMonitorOption(orchard, "lastSeason")
	s.story.PlayTo(242)
	a.applyMonitorOption(orchard, "future")
	s.story.PlayTo(246)

	kingdoms := s.add(paperKingdoms, object{"addOptions": object{"monitor": "none"}})
	a.SetMonitored(kingdoms.id, true)
	s.story.Pair("title", 9, kingdoms.id)
	s.story.PlayTo(247)

	third := season{number: 3, episodes: 2, premiere: airing("2027-07-18")}
	orchard.seasons[1].episodes++
	orchard.seasons[2].episodes++
	orchard.seasons = append(orchard.seasons, third)
	kingdoms.seasons[1].episodes++
	kingdoms.seasons = append(kingdoms.seasons, third)
	kingdoms.ended = false
	s.send(http.MethodPost, "command", object{"name": "RefreshSeries"})
	s.settle()

	s.offerUsual(s.episode(harbourLights, 1, 2))
	s.finishCommand(253)
	a.ClearQueue()

	for _, again := range []int{starfallAcademy, eveningLedger} {
		s.send(http.MethodDelete, fmt.Sprint("series/", a.byExternal[again].id), nil)
	}
	s.story.PlayTo(256)
	s.settle()

	s.playProofs(cafeNumeroNueve, [2]int{14, 21}, proofStages{deleted: 266, readOnly: 270, folderUnreadable: 273, rootUnreadable: 275, unmounted: 277})
	s.addTags("new-one", "two words", "")
	s.story.PlayTo(283)
}

func (s *scene) sonarrUsenet() {
	grab := func(group string, season, number int) *download {
		return s.grabUsenet("1080p.WEB-DL.H264-"+group, s.episode(copperValley, season, number))
	}

	whole := grab("NEWS", 1, 10)
	holed := grab("HOLES", 2, 5)
	encrypted := grab("LOCKED", 1, 6)
	shut := grab("SHUT", 1, 9)
	s.story.PlayTo(284)

	magnet := s.offer("1080p.WEB-DL.H264-MAGN", s.episode(copperValley, 1, 9))
	encrypted.left /= 2
	s.arrive(whole)
	s.failUsenet(shut, needsPassword)
	s.failUsenet(holed, missingArticles)
	s.settle()
	s.downloadOf(magnet).steer("no-dht")

	s.send(http.MethodDelete, fmt.Sprint("series/", s.app.byExternal[eveningLedger].id), nil)
	s.playOneCallProofs(290, "Café Número Nueve")
}
