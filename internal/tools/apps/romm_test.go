package apps_test

import (
	"slices"
	"testing"

	"bosun/internal/sim/romm"
)

func TestRomMReads(t *testing.T) {
	c := clientOf(t, "romm")
	c.says(c.read("status"), "version=5.1.0 platforms=3 games=5")
	c.lists(c.read("platforms"), "games", "2, 2, 1")
	c.lists(c.read("games", "platform", "snes"), "year", "1993, 1995")
	c.lists(c.read("games", "platform", "game boy", "sort", "newest"), "name", "homebrew_demo.gb, Moss Quest")
	c.lists(c.read("games", "unmatched", true), "id", "4")
	c.lists(c.read("games", "missing", true), "name", "Harbour Racer")
	c.lists(c.read("games", "status", "backlogged"), "name", "Star Ferry II")
	c.lists(c.read("games", "collection", "favourites"), "name", "Star Ferry")
	c.says(c.read("game", "id", 1), "rating=8 status=finished", "genres=[Adventure]")
	c.lists(c.read("collections"), "name", "Favourites, Party")
	c.lists(c.read("firmware", "platform", "psx"), "verified", "true")
	c.lists(c.read("firmware", "platform", "gb"), "name", "")
	c.lists(c.read("tasks"), "status", "finished")
	c.readFails("not found", "game", "id", 99)
	c.readFails(`"Game Boy" [2]`, "games", "platform", "amiga")
	c.readFails("More than one platform", "games", "platform", "y")
}

func TestRomMProgress(t *testing.T) {
	c := clientOf(t, "romm")
	c.says(c.run("set_progress", "id", 1, "nowPlaying", true, "rating", 8), "change nowPlaying from false to true.")
	game := c.Sim.RomM.Game(1)
	c.expect(game.NowPlaying && game.Rating == 8 && game.Status == "finished", "%+v", game)
	c.run("set_progress", "id", 1, "nowPlaying", false, "rating", 0, "status", "none")
	game = c.Sim.RomM.Game(1)
	c.expect(!game.NowPlaying && game.Rating == 0 && game.Status == "", "%+v", game)
	c.says(c.run("set_progress", "id", 2, "backlogged", true), "status=unchanged")
	c.runFails("nothing to set", "set_progress", "id", 2)
	c.runFails("from 0 to 10", "set_progress", "id", 2, "rating", 11)

	plan := c.plan("set_progress", "id", 3, "rating", 4)
	c.run("set_progress", "id", 3, "rating", 9)
	c.says(c.applyPlan(plan), "stale_plan")
}

func TestRomMCollections(t *testing.T) {
	c := clientOf(t, "romm")
	c.runFails("not found", "add_to_collection", "collection", "Favourites", "gameIds", []int{3, 99})
	c.says(c.run("add_to_collection", "collection", "Favourites", "gameIds", []int{1, 3}), `: \"Moss Quest\".`)
	c.says(c.run("add_to_collection", "collection", 1, "gameIds", 3), "status=unchanged")
	c.expect(slices.Equal(c.Sim.RomM.Collection(1), []int{1, 3}), "%v", c.Sim.RomM.Collection(1))
	c.runFails("only be changed by its owner", "add_to_collection", "collection", "Party", "gameIds", 3)
}

func TestRomMNarrowTokenIsNotAWrongOne(t *testing.T) {
	c := clientOf(t, "romm")
	c.Sim.RomM.Withhold("me.read", "tasks.run")
	c.read("status")
	c.readFails("not_permitted", "tasks")
}

func TestRomMPassword(t *testing.T) {
	c := clientOf(t, "romm", "ROMM_TOKEN=", "ROMM_USERNAME=owner", "ROMM_PASSWORD="+romm.Password)
	c.lists(c.read("games", "search", "moss"), "id", "3")
}

func TestRomMWrongPasswordIsSentOnce(t *testing.T) {
	c := clientOf(t, "romm", "ROMM_TOKEN=", "ROMM_USERNAME=owner", "ROMM_PASSWORD=not-the-password")
	for _, operation := range []string{"status", "games", "platforms", "status"} {
		c.readFails("ROMM_PASSWORD", operation)
	}
	c.expect(len(c.Sim.RomM.Requests()) == 1, "sent %d times", len(c.Sim.RomM.Requests()))
}
