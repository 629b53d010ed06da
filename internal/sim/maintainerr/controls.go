package maintainerr

import (
	"slices"
	"time"

	"bosun/internal/sim/rest"
)

// Everywhere stands for every collection in Exclude.
const Everywhere = 0

// Some of a collection's actions.
const (
	Delete    = 0
	Unmonitor = 3
	DoNothing = 4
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

// Collection describes one to add, with the rule that fills it, which has its title.
type Collection struct {
	Title, Kind       string
	Action, AfterDays int
	Inactive          bool
}

// Add adds an empty collection on the library that has its kind.
func (a *App) Add(c Collection) (id int) {
	a.control(func(w *world) {
		id = len(a.collections) + 1
		a.collections = append(a.collections, &collection{
			id: id, kind: c.Kind, action: c.Action, afterDays: c.AfterDays, title: c.Title, rule: c.Title,
			library: w.Libraries[rest.If(c.Kind == Movie, 0, 1)], active: !c.Inactive,
		})
	})
	return id
}

// AddCollection adds an empty, active one, which acts after 30 days.
func (a *App) AddCollection(title, kind string, action int) (id int) {
	return a.Add(Collection{Title: title, Kind: kind, Action: action, AfterDays: 30})
}

// Empty removes all that was seeded, as on a new database.
func (a *App) Empty() {
	a.control(func(*world) {
		a.collections = []*collection{}
		a.exclusions = nil
		a.lastExclusion = 0
		a.lastMember = 0
	})
}

// SetMediaServer says whether one has been set up in it.
func (a *App) SetMediaServer(setUp bool) {
	a.control(func(*world) { a.noMediaServer = !setUp })
}

// Join has an item join a collection some days ago, whatever is excluded. A member only gets the new date.
func (a *App) Join(collectionID int, name string, daysAgo int) {
	a.control(func(w *world) {
		c := a.collection(collectionID)
		joining := named(w, name)
		at := a.Now().Add(-time.Duration(daysAgo) * day)

		if m := c.member(joining.id()); m != nil {
			m.joined = at.Truncate(day)
			return
		}
		a.join(c, joining, at)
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
