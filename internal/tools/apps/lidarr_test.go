package apps_test

import (
	"testing"

	"bosun/internal/sim/lidarr"
	"bosun/internal/testkit/bosuntest"
)

func TestLidarrReads(t *testing.T) {
	c := clientOf(t, "lidarr")
	c.says(c.read("status"), "version=2.14.5.4824", "New update is available", "name=Music accessible=true", "Lossless")
	c.lists(c.read("library"), "name", "The Harbour Lights, Über/Unter")
	c.lists(c.read("library", "search", "uber"), "monitored", "false")
	c.lists(c.read("albums", "artist", "harbour lights"), "trackFiles", "10, , , ")
	c.lists(c.read("lookup", "search", "meridian"), "disambiguation", "Danish metal band, folk duo")
	c.lists(c.read("lookup", "search", lidarr.MBID(3, 2), "kind", "album"), "title", "Updraft")
	c.lists(c.read("wanted"), "title", "Undertow, Signal Fires")
	c.lists(c.read("wanted", "reason", "cutoff_unmet"), "artist", "The Harbour Lights")
	queue := c.read("queue")
	c.says(queue, "album=Undertow", "trackedState=importFailed", "Has missing tracks")
	c.expect(len(queue.List("items.0.messages")) == 2, "%s", queue.Text)
	c.readFails("No artist in the library", "albums", "artist", "Meridian")
}

func TestLidarrAddsOneAlbumOfANewArtist(t *testing.T) {
	c := clientOf(t, "lidarr")
	plan := c.plan("add", "artist", "paper kites and co", "album", "Updraft")
	c.says(plan, "The artist is added too", "Lossless", "A search follows")
	c.expect(len(c.Sim.Lidarr.Writes()) == 0, "planning wrote")
	c.says(c.applyPlan(plan), "status=applied")
	c.Sim.Settle()
	albums := c.read("albums", "artist", "Paper Kites")
	c.lists(albums, "monitored", "false, true, false")
	c.lists(albums, "trackFiles", ", 10, ")
}

func TestLidarrGetsAnAlbumOfAKnownArtist(t *testing.T) {
	c := clientOf(t, "lidarr")
	c.says(c.run("add", "album", "Low Tide"), "status=unchanged", "already on disk")
	c.says(c.run("add", "album", "Demos"), "Monitor", "Search for")
	c.Sim.Lidarr.Forget(lidarr.MBID(2, 1))
	c.says(c.run("add", "album", lidarr.MBID(2, 1), "qualityProfile", "Any"), "is not monitored", "keeps its root folder")
	c.Sim.Settle()
	for _, mbid := range []string{lidarr.MBID(1, 4), lidarr.MBID(2, 1)} {
		album := c.Sim.Lidarr.Album(mbid)
		c.expect(album.Monitored && album.OnDisk, "%+v", album)
	}
	c.expect(!c.Sim.Lidarr.Album(lidarr.MBID(1, 2)).OnDisk, "another album was fetched")
}

func TestLidarrAddsAnArtist(t *testing.T) {
	c := clientOf(t, "lidarr")
	c.says(c.run("add", "artist", "Paper Kites & Co", "monitor", "latest", "qualityProfile", "any"), `quality profile \"Any\"`, "No search follows")
	c.run("add", "artist", lidarr.MBID(5, 0), "search", true)
	c.Sim.Settle()
	c.lists(c.read("wanted"), "title", "Tailwind, Undertow, Signal Fires")
	c.expect(c.Sim.Lidarr.Album(lidarr.MBID(5, 1)).OnDisk, "the search fetched nothing")
	c.says(c.run("add", "artist", "The Harbour Lights"), "status=unchanged")
}

func TestLidarrTakesDefaultsFromSettings(t *testing.T) {
	c := client{bosuntest.Start(t, bosuntest.Options{Apps: []string{"lidarr"}, File: "instances:\n  lidarr:\n    quality_profile: Any\n"}), "lidarr"}
	c.says(c.plan("add", "artist", "Paper Kites & Co"), `quality profile \"Any\"`)
}

func TestLidarrNeverGuesses(t *testing.T) {
	c := clientOf(t, "lidarr")
	c.runFails(`"Meridian (folk duo)" [`+lidarr.MBID(5, 0), "add", "artist", "Meridian")
	c.runFails("More than one album", "add", "artist", "Meridian", "album", "First Light")
	c.runFails("No artist has exactly that name", "add", "artist", "Paper")
	c.runFails("No album has exactly that name", "add", "artist", "Meridian", "album", "Updraft")
	c.runFails("knows no such artist", "add", "artist", "*")
	c.runFails("nothing to add", "add")
	c.runFails("for a whole artist", "add", "album", "Updraft", "monitor", "all")
	c.runFails(`"Lossless" [2]`, "add", "album", "Updraft", "qualityProfile", "Vinyl")
	c.runFails(`"Music" [1]`, "add", "album", "Updraft", "rootFolder", "/elsewhere")
	for _, artist := range []string{"all", "*", "0", "99"} {
		c.runFails("No artist in the library", "search", "artist", artist)
	}
	c.runFails(`No album of "The Harbour Lights"`, "search", "artist", "harbour", "album", "Updraft")
	c.runFails("not monitored", "search", "artist", "Über/Unter")
	c.expect(len(c.Sim.Lidarr.Writes()) == 0, "wrote %v", c.Sim.Lidarr.Writes())
}

func TestLidarrSearch(t *testing.T) {
	c := clientOf(t, "lidarr")
	c.says(c.run("search", "artist", "harbour"), "2 missing albums")
	c.run("search", "artist", "harbour", "album", "Low Tide")
	c.Sim.Settle()
	c.lists(c.read("wanted"), "title", "Undertow")
	c.lists(c.read("wanted", "reason", "cutoff_unmet"), "title", "")
}

func TestLidarrLostAnswerIsReadBack(t *testing.T) {
	c := client{bosuntest.Start(t, bosuntest.Options{Apps: []string{"lidarr"}}), "lidarr"}
	c.Sim.Lidarr.Intercept(losingAnswers)
	c.says(c.run("add", "album", "Updraft"), "reading back shows")
	c.says(c.run("add", "artist", lidarr.MBID(4, 0)), "reading back shows")
	c.expect(len(c.Sim.Lidarr.Writes()) == 2, "wrote %v", c.Sim.Lidarr.Writes())
}
