package seerr

import (
	"cmp"
	"fmt"
	"slices"

	"bosun/internal/sim/rest"
)

func (a *App) locked(f func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	f()
}

// Configure changes the settings.
func (a *App) Configure(change func(*Settings)) { a.locked(func() { change(&a.settings) }) }

// Put stores a request as it is given, with no check and no hand-off, and returns its id.
// It defaults to pending, by the owner, and made now.
func (a *App) Put(r Request) (id int) {
	a.locked(func() {
		r.Status, r.By, r.Created = cmp.Or(r.Status, Pending), cmp.Or(r.By, 1), cmp.Or(r.Created, a.Now())
		if r.Status != Pending {
			r.modifiedBy = 1
		}
		a.store(&r)
		a.moveStatus(&r)
	})
	return r.ID
}

// UseUpQuota gives a user a quota of one movie and one season, and spends both on pending
// requests for A Trip to the Moon and Moss Valley Vets. The owner never has a quota.
func (a *App) UseUpQuota(userID int) {
	a.locked(func() { a.users[userID].MovieQuota, a.users[userID].SeasonQuota = 1, 1 })
	a.Put(Request{Title: Movie(775), By: userID})
	a.Put(Request{Title: Show(910103), Seasons: []int{1}, By: userID})
}

// Filed returns every request, oldest first.
func (a *App) Filed() (all []Request) {
	a.locked(func() {
		for _, r := range a.requests {
			all = append(all, *r)
		}
	})
	return all
}

// HandedOn counts the requests that a Radarr or Sonarr has taken.
func (a *App) HandedOn() (count int) {
	a.locked(func() { count = a.handedOn })
	return count
}

// Approve approves a request and hands it on.
func (a *App) Approve(id int) {
	a.locked(func() {
		r := a.request(id)
		if r == nil {
			panic(fmt.Sprintf("the simulated Seerr has no request %d", id))
		}
		r.Status, r.modifiedBy = Approved, 1
		a.act(r)
	})
}

// Retry is Approve: in Seerr, too, it approves whatever state it finds.
func (a *App) Retry(id int) { a.Approve(id) }

// Delete removes a request.
func (a *App) Delete(id int) { a.locked(func() { a.remove(id) }) }

func (a *App) request(id int) *Request {
	return rest.Find(a.requests, func(r *Request) bool { return r.ID == id })
}

func (a *App) remove(id int) {
	a.requests = slices.DeleteFunc(a.requests, func(r *Request) bool { return r.ID == id })
}

// PutUser adds a user, or replaces the one with that id.
func (a *App) PutUser(u User) { a.locked(func() { a.users[u.ID] = &u }) }
