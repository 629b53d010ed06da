package maintainerr_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"testing"
	"time"

	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/sim/maintainerr"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/replay"
)

var differences = []replay.Difference{
	{In: []int{4}, Field: ".id", ValueOnly: true, Reason: "A simulated rule's id is ten more than its collection's, so that a mix-up shows."},
	{In: []int{4}, Field: "ruleJson", ValueOnly: true, Reason: "Every simulated rule has one condition: that nobody has played the item."},
	{In: []int{4, 6, 13}, Field: "description", ValueOnly: true, Reason: "It is whatever the owner wrote."},
	{In: []int{6, 13}, Field: ".addDate", Reason: "The adapter reads it of members, and not of collections."},
	{In: []int{13}, Field: ".mediaServerId", Reason: "The same. The simulator makes no collections in Plex."},
}

// recordedItem is a film, a series or an episode as the stand-in for Plex had it.
type recordedItem struct {
	ID, Title, Type          string
	Year, Index, ParentIndex int
	ProviderIDs              struct{ IMDB, TMDB, TVDB []string }
	size                     int64
}

func (r recordedItem) copyTo(item *shelf.Item) {
	first := func(ids []string) string { return append(ids, "")[0] }

	item.Name = r.Title
	item.Year = r.Year
	item.Season = r.ParentIndex
	item.Number = r.Index
	item.Size = r.size
	item.IMDB = first(r.ProviderIDs.IMDB)
	item.TMDB, _ = strconv.Atoi(first(r.ProviderIDs.TMDB))
	item.TVDB, _ = strconv.Atoi(first(r.ProviderIDs.TVDB))
}

// recordedItems reads them from two pages of content, by their ids.
func recordedItems(t *testing.T) map[string]recordedItem {
	const episodeSize = 1_000_000_000

	recordings := replay.Load(t, "maintainerr")
	items := map[string]recordedItem{}
	for _, number := range []int{14, 45} {
		var page struct {
			Items []struct {
				SizeBytes int64
				MediaData recordedItem
			}
		}
		if err := json.Unmarshal(recordings[number-1].Body, &page); err != nil {
			t.Fatal(err)
		}

		for _, row := range page.Items {
			item := row.MediaData
			item.size = row.SizeBytes
			if item.Type == maintainerr.Episode {
				item.size = episodeSize
			}
			items[item.ID] = item
		}
	}
	return items
}

// furnish leaves Plex with only the recorded items, unplayed, and returns their names by their recorded ids.
func furnish(plex *shelf.Shelf, items map[string]recordedItem) map[string]string {
	show := items["200"].Title
	names := map[string]string{"200": show, "210": show + " season 1", "220": show + " season 2"}

	plex.Locked(func(w *shelf.World) {
		w.History = nil
		films := w.Libraries[0]
		films.Titles = films.Titles[:5]
		for i, id := range []string{"101", "102", "103", "104", "106"} {
			items[id].copyTo(films.Titles[i])
			names[id] = items[id].Title
		}

		tv := w.Libraries[1]
		series := tv.Titles[slices.IndexFunc(tv.Titles, func(title *shelf.Item) bool { return len(title.Episodes) >= 4 })]
		tv.Titles = []*shelf.Item{series}
		items["200"].copyTo(series)
		series.Episodes = series.Episodes[:4]
		for i, id := range []string{"211", "212", "221", "222"} {
			items[id].copyTo(series.Episodes[i])
			names[id] = series.Episodes[i].Label()
		}
	})
	return names
}

func TestReplay(t *testing.T) {
	items := recordedItems(t)
	stack, err := sim.Start(sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stack.Close)

	plex := stack.Plex.Shelf
	app := maintainerr.New(host.Config{Now: func() time.Time { return time.Date(2026, 12, 30, 6, 49, 0, 0, time.UTC) }}, plex)
	app.Empty()
	names := furnish(plex, items)

	story := replay.New(t, replay.Config{
		App:     "maintainerr",
		Adapter: []string{"internal/apps/maintainerr"},
		IDs: map[string][]string{
			"rule": {"ruleGroupId", "rulegroupId", "executingRuleGroupId", "queue", "/api/rules/{}/execute"},
			"item": {"mediaServerId", "mediaId", "parent", "parentId", "grandparentId", "mediaData.id", "/api/media-server .id", "/api/media-server/meta/{}"},
		},
		Differences: differences,
	})
	story.Use(app.Handler())
	for id, name := range names {
		story.Pair("item", id, app.MediaID(name))
	}

	app.SetMediaServer(false)
	story.PlayTo(3)

	app.SetMediaServer(true)
	for _, c := range []maintainerr.Collection{
		{Title: "Old films", Kind: maintainerr.Movie, AfterDays: 30},
		{Title: "Old episodes", Kind: maintainerr.Episode, AfterDays: 14},
		{Title: "Old seasons", Kind: maintainerr.Season, AfterDays: 21},
		{Title: "Just a shelf", Kind: maintainerr.Movie, Action: maintainerr.DoNothing},
		{Title: "Switched off", Kind: maintainerr.Movie, AfterDays: 7, Inactive: true},
	} {
		id := app.Add(c)
		story.Pair("rule", id, id+10)
	}
	story.PlayTo(12)

	// The two queued rules run, and then two more that the recording left out.
	app.Step()
	app.Step()
	for _, id := range []string{"220", "210"} {
		app.Join(3, names[id], 0)
	}
	for _, id := range []string{"106", "101"} {
		app.Join(4, names[id], 0)
	}
	story.PlayTo(40)

	app.ClearExclusions()
	story.PlayTo(45)

	app.ClearExclusions()
	story.PlayTo(46)

	app.Join(1, names["103"], 90)
	story.PlayTo(50)

	app.Exclude(names["221"], maintainerr.Everywhere)
	app.Join(3, names["210"], 90)
	app.Join(3, names["220"], 90)
	app.Handle()
	story.PlayTo(52)
	if plex.Has(names["221"]) {
		t.Error("an excluded episode outlasted its season")
	}

	plex.Drop(names["104"])
	story.PlayTo(53)

	app.DisconnectPlex()
	story.PlayTo(59)
	story.Finish()
}
