package sim

import (
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/shelf"
)

// EditDescription changes what every app says of a film or a series, named with " (1903)" if that is needed.
// To make the apps disagree, use EditDescription on Films, Shows, Plex or Jellyfin.
func (s *Stack) EditDescription(title string, change func(*pvr.Description)) {
	if !s.movies.EditDescription(title, change) && !s.series.EditDescription(title, change) {
		panic("sim: no title is named " + title)
	}

	for _, server := range s.Shelves() {
		if server.Has(title) {
			server.EditDescription(title, func(about *shelf.Description) { change(&about.Description) })
		}
	}
}

// AddComedies puts Sherlock Jr., Steamboat Bill, Jr. and The Gold Rush into Radarr and onto the
// media servers. All are rated G, and with The General three are by Buster Keaton.
func (s *Stack) AddComedies() {
	for _, tmdbID := range []int{992, 25768, 962} {
		s.movies.Acquire(tmdbID)
	}
	for _, server := range s.Shelves() {
		server.Rescan()
	}
}
