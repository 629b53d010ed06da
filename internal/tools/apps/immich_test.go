package apps_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim/immich"
	"bosun/internal/testkit/bosuntest"
)

var dog, surf, noAsset = immich.ID(1, 32), immich.ID(1, 33), immich.ID(1, 999)

func onBothImmiches(t *testing.T, test func(c client)) {
	for major, document := range map[int]string{2: "immich 2", 3: "immich"} {
		t.Run(fmt.Sprint("version ", major), func(t *testing.T) {
			c := clientHeldTo(t, "immich", document)
			c.Sim.Immich.SetMajor(major)
			test(c)
		})
	}
}

func TestImmichReads(t *testing.T) {
	onBothImmiches(t, func(c client) {
		c.says(c.read("status"), "own.photos=32 own.videos=1", "everyone.sizeBytes=276000000", "disk.freeBytes=1500000000000")
		c.lists(c.read("search", "showing", "dog", "pageSize", 2), "name", "dog.jpg, dog copy.jpg")
		c.lists(c.read("search", "type", "video"), "seconds", "90")
		c.lists(c.read("search", "people", []string{"owner", "guest"}), "name", "dog.jpg")
		c.lists(c.read("search", "favorite", true, "city", "Faro", "country", "Portugal"), "name", "dog.jpg")
		c.lists(c.read("search", "album", "lisbon", "from", "2025-05-10", "to", "2025-05-11"), "name", "IMG_0010.jpg")
		c.lists(c.read("search", "fileName", "IMG", "to", "2025-05-02"), "name", "IMG_0002.jpg, IMG_0001.jpg")
		c.lists(c.read("people"), "name", "Owner, Guest")
		c.says(c.read("duplicates"), "copies=2 spareBytes=1000000 names=[dog.jpg,")
		c.lists(c.read("libraries"), "name", "Archive")
		c.lists(c.read("queues"), "failed", "2, 0, 0")
		albums := c.read("albums")
		c.lists(albums, "name", "Lisbon, Family, Guest's picks")
		c.lists(albums, "otherUsers", ", 1, 1")
		c.lists(c.read("albums", "search", "fam"), "assets", "2")

		first := c.read("search")
		c.expect(first.Str("page.hasMore") == "true" && first.Str("page.total") == "", "Immich's count of one page passed for a total: %s", first.Get("page"))
		c.says(c.read("search", "cursor", first.Str("page.cursor")), "page.returned=8 page.total=33 page.hasMore=false")

		asset := c.read("asset", "id", immich.ID(1, 1))
		c.says(asset, `camera="Acme Snap 2"`, "people=[Owner]", "city=Lisbon")
		for _, private := range []string{fmt.Sprint(immich.Latitude)[:5], fmt.Sprint(immich.Longitude)[:5], "1980"} {
			c.expect(!strings.Contains(asset.String()+first.String()+c.read("people").String(), private), "%s left bosun", private)
		}
	})
}

func TestImmichAlbums(t *testing.T) {
	onBothImmiches(t, func(c client) {
		plan := c.plan("create_album", "name", "Beach", "assetIds", []string{dog})
		c.expect(len(c.Sim.Immich.Writes()) == 0, "planning wrote")
		c.says(c.applyPlan(plan), `1 asset (\"dog.jpg\")`, "It holds 1 asset")
		c.runFails("Use add_to_album", "create_album", "name", "beach")
		c.says(c.run("add_to_album", "album", "Beach", "assetIds", []string{dog, surf}), "Added 1, already there 1, refused 0")
		c.expect(slices.Equal(c.Sim.Immich.Album("Beach"), []string{"dog.jpg", "surf.mp4"}), "%v", c.Sim.Immich.Album("Beach"))
		c.says(c.run("create_album", "name", "Empty"), "It holds 0 assets")
	})
}

func TestImmichShowsNothingToOthersWithoutAYes(t *testing.T) {
	c := clientOf(t, "immich")
	c.runFails("add_to_shared_album", "add_to_album", "album", "Family", "assetIds", dog)
	c.Person = bosuntest.No
	c.runFails("approval_declined", "add_to_shared_album", "album", "Family", "assetIds", dog)
	plan := c.plan("add_to_album", "album", "Lisbon", "assetIds", dog)
	c.Sim.Immich.Share(immich.ID(2, 1))
	c.says(c.applyPlan(plan), "stale_plan")
	c.expect(len(c.Sim.Immich.Writes()) == 0, "wrote %v", c.Sim.Immich.Writes())

	c.Person = bosuntest.Yes
	question := c.run("add_to_shared_album", "album", "Family", "assetIds", dog).Question
	c.expect(strings.Contains(question, "dog.jpg") && strings.Contains(question, "1 other user will see"), "asked %q", question)
	c.expect(slices.Contains(c.Sim.Immich.Album("Family"), "dog.jpg"), "not added")
}

func TestImmichBadInput(t *testing.T) {
	c := clientOf(t, "immich")
	for _, id := range []string{"statistics", "all", "../system-config", dog + "/original", dog + "?key=x"} {
		c.readFails("not an Immich id", "asset", "id", id)
	}
	c.readFails("Give one of them", "search", "showing", "dog", "fileName", "dog")
	c.readFails("from is after to", "search", "from", "2025-02-01", "to", "2025-01-01")
	c.expect(len(c.Sim.Immich.Requests()) == 0, "asked %v", c.Sim.Immich.Requests())
	c.readFails(`Use one of: "Owner"`, "search", "people", "nobody")
	c.readFails("no such record", "asset", "id", noAsset)
	c.runFails("assetIds[1]", "create_album", "name", "New", "assetIds", []string{dog, noAsset})
	c.runFails(`Use one of: "Archive"`, "scan_library", "library", "all")
	c.expect(len(c.Sim.Immich.Writes()) == 0, "wrote %v", c.Sim.Immich.Writes())
}

func TestImmichScan(t *testing.T) {
	c := clientOf(t, "immich")
	c.run("scan_library", "library", "archive")
	c.lists(c.read("queues"), "active", "0, 0, 1")
	c.Sim.Immich.Step()
	c.lists(c.read("search", "fileName", "scan"), "name", "scan_33.jpg")
}

func TestImmichWithANarrowKey(t *testing.T) {
	c := clientOf(t, "immich")
	c.Sim.Immich.Restrict("duplicate.read", "asset.share")
	c.says(c.read("status"), "own.photos=32", "everyone: immich keeps that for administrators")
	c.readFails("lacks the permission duplicate.read", "duplicates")
	c.runFails("added none", "add_to_album", "album", "Lisbon", "assetIds", dog)
}

func TestImmichLostAnswerMakesOneAlbum(t *testing.T) {
	c := client{bosuntest.Start(t, bosuntest.Options{Apps: []string{"immich"}}), "immich"}
	c.Sim.Immich.Intercept(losingAnswers)
	c.says(c.run("create_album", "name", "Beach", "assetIds", dog), "reading back shows")
	c.run("create_album", "name", "Beach", "assetIds", dog)
	c.lists(c.read("albums", "search", "beach"), "name", "Beach")
}
