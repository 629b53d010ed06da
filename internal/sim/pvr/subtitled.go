package pvr

// Synced is a title as Bazarr copies it.
type Synced struct {
	ID, Year   int
	Name, Path string
	Alternates []string
	Videos     []SyncedVideo
}

// SyncedVideo is a film or an episode that has a file.
type SyncedVideo struct {
	ID, Season, Number int
	Path               string
}

// Sync lists the titles by id, without a request.
func (a *App) Sync() (titles []Synced) {
	a.Locked(func() {
		for _, t := range inOrder(a.titles, nil) {
			synced := Synced{ID: t.id, Year: t.year, Name: t.name, Path: t.path, Alternates: t.alternates}
			for _, i := range t.items {
				if i.file != nil {
					synced.Videos = append(synced.Videos, SyncedVideo{i.id, i.season, i.number, i.file.path()})
				}
			}
			titles = append(titles, synced)
		}
	})
	return titles
}
