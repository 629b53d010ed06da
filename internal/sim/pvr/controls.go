package pvr

import (
	"fmt"
	"maps"
	"slices"
)

// These controls change a title behind bosun's back.

// TitleName returns the name by which a media server's controls know a title, or "" for an unknown id.
func (a *App) TitleName(titleID int) (name string) {
	a.Locked(func() {
		if t := a.titles[titleID]; t != nil {
			name = fmt.Sprintf("%s (%d)", t.name, t.year)
		}
	})
	return name
}

// Tag gives a title a tag, which is created if need be.
func (a *App) Tag(titleID int, label string) {
	a.Locked(func() {
		t := a.titles[titleID]
		t.tags = tagSet(append(t.tags, a.TagID(label)))
		t.changed()
	})
}

// Tags returns the labels of a title's tags.
func (a *App) Tags(titleID int) (labels []string) {
	a.Locked(func() {
		for _, id := range a.titles[titleID].tags {
			labels = append(labels, a.TagLabel(id))
		}
	})
	return labels
}

// Enqueue starts a download of a movie, or of a series' first episode, and returns its download id.
func (a *App) Enqueue(titleID int) (downloadID string) {
	var itemID int
	a.Locked(func() { itemID = a.titles[titleID].items[0].id })

	return a.Snag(Snag{Plight: Downloading, Percent: 10}, itemID)
}

// Renumber gives every title, episode and file the id of the next, and the last that of the first,
// as a database that was restored or rebuilt might. Every old id then names another record.
func (a *App) Renumber() {
	a.Locked(func() {
		rotateIDs(a.titles, func(t *title, id int) {
			t.id = id
			t.changed()
		})
		rotateIDs(a.items, func(i *item, id int) { i.id = id })
		rotateIDs(a.files, func(f *file, id int) { f.id = id })
	})
}

func rotateIDs[T any](table map[int]*T, setID func(row *T, id int)) {
	ids := slices.Sorted(maps.Keys(table))
	for n, row := range inOrder(table, nil) {
		id := ids[(n+1)%len(ids)]
		setID(row, id)
		table[id] = row
	}
}

// TitleOfFile returns the id of the title that a file belongs to, or 0 for an unknown file.
func (a *App) TitleOfFile(fileID int) (titleID int) {
	a.Locked(func() {
		if f := a.files[fileID]; f != nil {
			titleID = f.title.id
		}
	})
	return titleID
}
