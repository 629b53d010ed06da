package mediatools_test

import (
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim/downloader"
	"bosun/internal/testkit/bosuntest"
)

func markKeep(i *downloader.Item) { i.Tags = []string{"4k", "Keep"} }

// removing is the call that removes a download with its files.
func removing(b *bosuntest.Bosun, client, words string) bosuntest.Args {
	listed := b.Call("downloads_query", bosuntest.Args{"view": "list", "instance": client, "search": words})
	return bosuntest.Args{"intent": "remove", "mode": "apply", "deleteData": true, "downloads": listed.Column("downloads", "reference")}
}

func TestATorrentMarkedKeepGoesOnlyWithAPersonsYes(t *testing.T) {
	for name, c := range map[string]struct {
		client string
		item   downloader.Item
		kept   bool
	}{
		"a tag":               {client: "qbittorrent", item: downloader.Item{Tags: []string{"4k", "Keep"}}, kept: true},
		"a category":          {client: "qbittorrent", item: downloader.Item{Category: "keep"}, kept: true},
		"a second label":      {client: "transmission", item: downloader.Item{Category: "films", Tags: []string{"keep"}}, kept: true},
		"Deluge's label":      {client: "deluge", item: downloader.Item{Category: "keep"}, kept: true},
		"a tag that is alike": {client: "qbittorrent", item: downloader.Item{Tags: []string{"keeper", "do not keep"}}},
	} {
		t.Run(name, func(t *testing.T) {
			b := bosuntest.Start(t, bosuntest.Options{})
			b.Person = bosuntest.Yes
			clients := map[string]*downloader.Client{"qbittorrent": b.Sim.QBittorrent.Client, "transmission": b.Sim.Transmission.Client, "deluge": b.Sim.Deluge.Client}
			client := clients[c.client]
			c.item.Name = "Heirloom"
			c.item.Size = 100e6
			c.item.Left = 3e6
			client.Add(c.item)

			unasked := b.As(gate.Caller{Name: "script", Profile: gate.Unrestricted})
			result := unasked.Try("downloads_change", removing(unasked, c.client, "Heirloom"))
			if _, stays := client.Item("Heirloom"); stays != c.kept || strings.Contains(result.Text, "marked keep") != c.kept {
				t.Fatalf("it stays: %t\n%s", stays, result.Text)
			}
			if !c.kept {
				return
			}

			says(t, b.Call("downloads_change", removing(b, c.client, "Heirloom")).Question, "It is protected: it is marked keep in "+c.client)
			if _, stays := client.Item("Heirloom"); stays {
				t.Error("a yes did not remove it")
			}
		})
	}
}

func TestATorrentMarkedKeepDoesNotLoseItsFilesToAnothersRemoval(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Profile: gate.Unrestricted})
	b.Sim.Deluge.Add(downloader.Item{Name: "Heirloom", Size: 1e9})
	b.Sim.QBittorrent.Add(downloader.Item{Name: "Heirloom", Size: 1e9, Tags: []string{"keep"}})

	b.Fails("downloads_change", removing(b, "deluge", "Heirloom"), "marked keep may use its files")
	if erased := b.Sim.Deluge.State().Erased; len(erased) > 0 {
		t.Errorf("%q was erased", erased)
	}
}

func TestAKeepMarkIsLookedAtAgainJustBeforeAQueueRemoval(t *testing.T) {
	for _, marks := range []bool{true, false} {
		b := bosuntest.Start(t, bosuntest.Options{})
		b.Person = bosuntest.Yes
		queue := b.Call("arr_activity_query", bosuntest.Args{"instance": "radarr", "view": "queue"})
		friday := queue.Row("applications.0.data.items", "title", "His.Girl.Friday.1940.1080p.WEB-DL.x264-TIDE").Str("reference")
		if marks {
			b.Meanwhile(b.Sim.QBittorrent.Server, func() { b.Sim.QBittorrent.Update("Friday", markKeep) })
		}

		args := bosuntest.Args{"intent": "remove_from_client_and_delete_data", "mode": "apply", "items": []string{friday}}
		result := b.Try("arr_queue_resolve", args)
		if _, stays := b.Sim.QBittorrent.Item("Friday"); stays != marks || strings.Contains(result.Text, "has been marked keep") != marks {
			t.Errorf("marked: %t, stays: %t\n%s", marks, stays, result.Text)
		}
	}
}

func TestReclaimSparesATorrentMarkedKeep(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Person = bosuntest.Yes
	reclaimUncross(t, b)
	potemkin := reclaimPotemkin(t, b)
	args := bosuntest.Args{"title": "Battleship Potemkin", "removeTorrents": true}
	says(t, b.Call(reclaimName, args).Text, "Seeding stops for 1 torrent")

	b.Sim.QBittorrent.Update(potemkin, markKeep)
	says(t, b.Call(reclaimName, applying(args)).Question, "one is marked keep")
	if _, stays := b.Sim.QBittorrent.Item(potemkin); !stays {
		t.Error("the torrent was removed")
	}
}
