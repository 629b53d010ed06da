package maintainerr

// Everywhere stands for every collection in Exclude.
const Everywhere = 0

// Exclude keeps an item, named as for the shelf's controls, from a collection's rule or Everywhere.
func (a *App) Exclude(item string, collectionID int) {
	a.plex.Locked(func(w *world) {
		a.seed(w, nil)

		excluded := w.Named(item)
		if excluded == nil {
			panic("no item named " + item)
		}

		rule := 0
		if collectionID != Everywhere {
			rule = a.collection(collectionID).ruleID()
		}
		a.addExclusion(excluded, rule)
	})
}

// ClearExclusions removes them all, the seeded ones too.
func (a *App) ClearExclusions() {
	a.plex.Locked(func(w *world) {
		a.seed(w, nil)
		a.exclusions = nil
	})
}
