package seerr

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"bosun/internal/sim/pvr"
	"bosun/internal/sim/rest"
)

// Status is what Seerr believes of a title. A zero status is Unknown.
type Status struct {
	Standard, FourK MediaStatus
	// Seasons is by season number, and has no Seasons of its own.
	Seasons map[int]Status
}

func (s Status) in(is4K bool) MediaStatus { return cmp.Or(rest.If(is4K, s.FourK, s.Standard), Unknown) }

func (s *Status) set(is4K bool, status MediaStatus) { *rest.If(is4K, &s.FourK, &s.Standard) = status }

// record is Seerr's row for a title that it tracks.
type record struct {
	Status
	id, tvdb, libraryID int
	title               Title
	created             time.Time
	// libraryID4K and server4K are set by a hand-off to a 4K server.
	libraryID4K, server4K int
	// seasonArrived is when a season last became available.
	seasonArrived time.Time
	pinned        bool
	issues        []Issue
}

// tracked returns a title's record, or nil. One for a title in the library is made on first
// sight, as if a scan had made it long ago, so that a large library costs nothing up front.
func (a *App) tracked(title Title) *record {
	if a.records[title] == nil {
		if found, _ := a.library(title.TV).Title(title.TMDB); found.Monitored || found.Files > 0 {
			return a.track(title)
		}
	}
	return a.records[title]
}

func (a *App) track(title Title) *record {
	if a.records[title] == nil {
		a.last.record++
		found, _ := a.lookUp(title)
		a.records[title] = &record{Status: Status{Seasons: map[int]Status{}}, id: a.last.record, tvdb: found.TVDB, title: title, created: a.Now(), seasonArrived: a.Now()}
		a.scan(a.records[title])
	}
	return a.records[title]
}

// scanned is what a scan makes of a movie or a season that has so many parts.
func scanned(was MediaStatus, held pvr.DeskHolding, parts int, is4K bool) MediaStatus {
	switch files := rest.If(is4K, held.Files4K, held.Files); {
	case files > 0:
		return rest.If(files >= parts, Available, Partial)
	case was == Available || was == Partial:
		return Deleted
	case held.Monitored && !is4K && was == Unknown:
		return Processing
	}
	return was
}

// scan brings a record in line with the library, and reports whether its status changed.
func (a *App) scan(m *record) (changed bool) {
	found, _ := a.library(m.title.TV).Title(m.title.TMDB)
	if m.libraryID = found.LibraryID; m.pinned || m.Standard == Blocklisted {
		return false
	}
	for _, is4K := range []bool{false, true} {
		held, parts := found.DeskHolding, rest.If(m.title.TV, 0, 1)
		for _, season := range found.Seasons {
			status := m.Seasons[season.Number]
			if now := scanned(status.in(is4K), season.DeskHolding, season.Episodes, is4K); now != status.in(is4K) {
				status.set(is4K, now)
				m.Seasons[season.Number], changed = status, true
				if now == Available {
					m.seasonArrived = a.Now()
				}
			}
			if season.Number > 0 {
				parts += season.Episodes
			} else {
				held.Files, held.Files4K = held.Files-season.Files, held.Files4K-season.Files4K
			}
		}
		if now := scanned(m.in(is4K), held, parts, is4K); now != m.in(is4K) {
			m.set(is4K, now)
			changed = true
		}
	}
	return changed
}

// Step scans the library, and completes the requests that a change has fulfilled.
func (a *App) Step() (moved bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, m := range a.records {
		if !a.scan(m) {
			continue
		}
		moved = true
		for _, r := range a.requestsFor(m.title) {
			if r.Status == Approved && m.settles(r) {
				r.Status = Completed
			}
		}
	}
	return moved
}

// settles reports whether all that a request asks for has arrived. A movie that was deleted counts too.
func (m *record) settles(r *Request) bool {
	if !m.title.TV {
		return m.in(r.Is4K) == Available || m.in(r.Is4K) == Deleted
	}
	return !slices.ContainsFunc(r.Seasons, func(n int) bool { return m.Seasons[n].in(r.Is4K) != Available })
}

func (a *App) requestsFor(title Title) []*Request {
	return slices.DeleteFunc(slices.Clone(a.requests), func(r *Request) bool { return r.Title != title })
}

// Track makes a title's record now, and not when it is first seen.
func (a *App) Track(title Title) {
	a.locked(func() { a.track(title) })
}

// Pin gives a title a status that scans leave alone.
func (a *App) Pin(title Title, status Status) {
	a.locked(func() {
		m := a.track(title)
		m.Status, m.pinned = Status{status.Standard, status.FourK, map[int]Status{}}, true
		maps.Copy(m.Seasons, status.Seasons)
	})
}

// Blocklist stops a title from being requested, and hides its requests from every list.
func (a *App) Blocklist(title Title) {
	a.locked(func() {
		m := a.track(title)
		m.Standard, m.FourK = Blocklisted, Blocklisted
	})
}

// DropTVDB makes TMDB forget a show's TVDB id.
func (a *App) DropTVDB(tmdbID int) {
	a.locked(func() {
		a.noTVDB[tmdbID] = true
		if m := a.records[Show(tmdbID)]; m != nil {
			m.tvdb = 0
		}
	})
}

// DropSeason makes TMDB lack a season that TheTVDB has.
func (a *App) DropSeason(tmdbID, season int) {
	a.locked(func() { a.unlisted[tmdbID] = append(a.unlisted[tmdbID], season) })
}
