package maintainerr

import (
	"slices"
	"time"
)

// Everywhere stands for every collection in Exclude.
const Everywhere = 0

// Some of a collection's actions.
const (
	Delete    = 0
	Unmonitor = 3
)

// control runs f on the seeded state. Items are named as for the shelf, and a season as "Signal/Noise season 1".
func (a *App) control(f func(*world)) {
	a.plex.Locked(func(w *world) {
		a.seed(w, nil)
		f(w)
	})
}

// MediaID returns an item's id.
func (a *App) MediaID(name string) (id string) {
	a.control(func(w *world) { id = named(w, name).id() })
	return id
}

// Exclude keeps an item from a collection's rule or from Everywhere, as Maintainerr's own pages do.
func (a *App) Exclude(name string, collectionID int) {
	a.control(func(w *world) {
		if collectionID == Everywhere {
			a.addExclusions(named(w, name), "", 0)
			return
		}

		c := a.collection(collectionID)
		a.addExclusions(named(w, name), c.kind, c.ruleID())
	})
}

// ClearExclusions removes them all, the seeded ones too.
func (a *App) ClearExclusions() {
	a.control(func(*world) { a.exclusions = nil })
}

// AddCollection adds an empty, active one on the TV library, which acts after 30 days. Its rule has its title.
func (a *App) AddCollection(title, kind string, action int) (id int) {
	a.control(func(w *world) {
		id = len(a.collections) + 1
		added := &collection{id: id, kind: kind, action: action, afterDays: 30, title: title, rule: title, library: w.Libraries[1], active: true}
		a.collections = append(a.collections, added)
	})
	return id
}

// Join has an item join a collection some days ago, whatever is excluded.
func (a *App) Join(collectionID int, name string, daysAgo int) {
	a.control(func(w *world) {
		a.collection(collectionID).join(named(w, name), a.Now().Add(-time.Duration(daysAgo)*day))
	})
}

// UseOldVersion makes it 3.22.0, which acts on an excluded item that is still in its collection.
func (a *App) UseOldVersion() {
	a.control(func(*world) { a.version = oldVersion })
}

// SetHandling says whether it is in the middle of acting on what is due.
func (a *App) SetHandling(handling bool) {
	a.control(func(*world) { a.handling = handling })
}

// LosePlex cuts it off from Plex, which goes on answering others.
func (a *App) LosePlex() {
	a.control(func(*world) { a.plexDown = true })
}

// DisconnectPlex is LosePlex as it stands after a rule run, which drops the connection.
func (a *App) DisconnectPlex() {
	a.control(func(*world) {
		a.plexDown = true
		a.disconnected = true
	})
}

// SetZone sets the time zone whose midnights postponed countdowns end at.
func (a *App) SetZone(zone *time.Location) {
	a.control(func(*world) { a.zone = zone })
}

// Handle does what Maintainerr does on its own schedule: it deletes from Plex whatever is due.
func (a *App) Handle() {
	var deleted []string
	a.control(func(*world) {
		for _, c := range a.collections {
			if !c.active || c.action != Delete {
				continue
			}

			c.members = slices.DeleteFunc(c.members, func(m *member) bool {
				isDue := !m.joined.AddDate(0, 0, c.afterDays).After(a.Now())
				if !isDue || a.version != oldVersion && a.excluded(m.item, c.ruleID()) {
					return false
				}

				for _, file := range m.item.files() {
					deleted = append(deleted, file.Label())
				}
				return true
			})
		}
	})

	for _, name := range deleted {
		if a.plex.Has(name) {
			a.plex.Drop(name)
		}
	}
}
