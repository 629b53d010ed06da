package downloader

import (
	"time"
)

const (
	day = 24 * time.Hour
	gib = 1 << 30
)

func (w *World) seed(started time.Time) {
	now := w.Now
	w.Now = started
	defer func() { w.Now = now }()
	switch {
	case w.sources != nil:
		w.pull()
		w.seedDuties()
	case w.usenet:
		w.Add(Item{Name: "Open.Courseware.Optics.Lectures.1080p", Category: "courses", Size: 6 * gib, Left: 5 * gib})
		w.Add(Item{Name: "Open.Courseware.Tides.Lectures.1080p", Category: "courses", Size: 3 * gib, Left: 3 * gib, Paused: true})
		w.Add(Item{Name: "Open.Courseware.Knots.Lectures.720p", Category: "courses", Size: 2 * gib, Added: started.Add(-2 * day)})
		w.Add(Item{
			Name: "Open.Courseware.Maps.Lectures.720p", Category: "courses", Size: gib, Left: gib / 2, Added: started.Add(-3 * day),
			Phase: Failed, Error: "Repair failed, not enough repair blocks in " + Folder,
		})
	default:
		// Each client has a folder of its own, so that none of them shares data by chance.
		folder := Folder + "-" + w.name
		w.Add(Item{Name: "Field.Recordings.Volume.1.FLAC", Category: "music", SavePath: folder, Size: 6 * gib, Left: 4 * gib})
		w.Add(Item{Name: "Harbour.Charts.1890.Scans", SavePath: folder, Size: 2 * gib, Ratio: 3.1, SeedTime: 40 * day})
		w.Add(Item{
			Name: "Lantern.Slides.Collection", SavePath: folder, Size: 3 * gib, Private: true, Ratio: 0.2, RatioGoal: 1, SeedTime: 2 * day,
			TrackerMessage: "Unregistered torrent for " + Tracker,
		})
	}
}

// seedDuties gives the library's torrents their past.
func (w *World) seedDuties() {
	seeded := w.Select(func(i *Item) bool { return !w.usenet && i.Done() })
	for _, i := range seeded {
		switch {
		case i.link.tracked:
			i.SeedTime = w.Now.Sub(i.Added)
		case i.Private:
			i.Ratio, i.SeedTime, i.SeedGoal = 0.4, 3*day, 14*day
		default:
			i.Ratio, i.SeedTime = 2.6, w.Now.Sub(i.Added)
			w.Add(Item{
				Name: i.Name, Category: "cross-seed", SavePath: i.SavePath, ContentPath: i.ContentPath, Size: i.Size,
				Private: true, Ratio: 1.8, RatioGoal: 1.5, SeedTime: 30 * day,
			})
		}
	}
}
