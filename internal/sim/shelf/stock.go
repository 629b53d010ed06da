package shelf

import "time"

// Empty returns a shelf with no library and no user, for a test that stocks it by hand.
func Empty(now func() time.Time) *Shelf {
	return &Shelf{world: World{now: now, byID: map[int]*Item{}, marks: map[markKey]Mark{}, matches: map[int]func(*Item){}}}
}

// Put adds an item to its series, or else to its library.
func (w *World) Put(item *Item) {
	w.byID[item.ID] = item
	if item.Series != nil {
		item.Series.Episodes = append(item.Series.Episodes, item)
		return
	}
	item.Library.Titles = append(item.Library.Titles, item)
}
