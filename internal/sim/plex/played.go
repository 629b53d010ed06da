package plex

import (
	"net/http"
	"time"

	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

const libraryProvider = "com.plexapp.plugins.library"

// marking answers as the routes do that write the record of the token's user. A series stands for its episodes.
func (a *App) marking(change func(w *world, r *http.Request, item *shelf.Item, old shelf.Mark) shelf.Mark) shelf.Handler {
	return func(w *world, r *http.Request) (int, any) {
		if r.URL.Query().Get("identifier") != libraryProvider {
			return refusal(http.StatusBadRequest)
		}

		user := a.viewer(w, r)
		item := w.Item(rest.Int(r.URL.Query().Get("key"), 0))
		if item == nil || !a.shows(user, item) {
			return refusal(http.StatusNotFound)
		}

		for _, leaf := range item.Leaves() {
			w.SetMark(user, leaf, change(w, r, leaf, w.Mark(user, leaf)))
		}
		return http.StatusOK, nil
	}
}

// scrobble adds a play each time, and no history row.
func scrobble(w *world, _ *http.Request, _ *shelf.Item, old shelf.Mark) shelf.Mark {
	return shelf.Mark{Plays: old.Plays + 1, At: w.Now()}
}

func unscrobble(*world, *http.Request, *shelf.Item, shelf.Mark) shelf.Mark { return shelf.Mark{} }

func progress(w *world, r *http.Request, item *shelf.Item, old shelf.Mark) shelf.Mark {
	position := time.Duration(rest.Int(r.URL.Query().Get("time"), 0)) * time.Millisecond
	return shelf.Mark{Plays: old.Plays, Percent: item.PercentAt(position), At: w.Now()}
}
