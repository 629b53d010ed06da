package pvr

import "time"

// Holding is a title as a media server finds it on disk.
type Holding struct {
	ID, ExternalID int
	IMDB, Name     string
	Year, Runtime  int
	Folder         string
	Generated      bool
	About          Description
	// Items are the film, or the episodes that have a file. Two may share one.
	Items []HeldItem
}

// HeldItem is a film or an episode with its file.
type HeldItem struct {
	ID, Season, Number int
	Name, Path         string
	Size               int64
	Added              time.Time
}

// Holdings lists the titles that have a file on disk, by id. Without all it leaves out the generated ones.
func (a *App) Holdings(all bool) (holdings []Holding) {
	a.Locked(func() {
		for id := 1; id <= a.last.title; id++ {
			t := a.titles[id]
			if t == nil {
				continue
			}
			if t.generated && !all {
				continue
			}
			if held := a.heldItems(t); held != nil {
				holdings = append(holdings, Holding{
					ID: id, ExternalID: t.externalID, IMDB: t.imdbID, Name: t.name, Year: t.year, Runtime: t.runtime,
					Folder: t.path, Generated: t.generated, About: a.description(t.metadata), Items: held,
				})
			}
		}
	})
	return holdings
}

func (a *App) heldItems(t *title) (held []HeldItem) {
	for _, i := range t.items {
		if i.file == nil {
			continue
		}
		path := i.file.path()
		if size, onDisk := a.Disk().Size(path); onDisk {
			held = append(held, HeldItem{i.id, i.season, i.number, episodeName(i), path, size, i.file.added})
		}
	}
	return held
}
