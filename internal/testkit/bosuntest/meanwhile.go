package bosuntest

import (
	"net/http"
	"os"
	"path/filepath"
	"sync"

	"bosun/internal/sim/host"
)

// ChangeInFlight reports whether a change has been recorded and has yet to end.
func (b *Bosun) ChangeInFlight() bool {
	leases, _ := os.ReadDir(filepath.Join(b.Home, "in-flight")) // The first change makes the folder.
	return len(leases) > 0
}

// Meanwhile lets something happen once a change has been approved and recorded, just before
// the app sees its next request. Only a step's guard can still notice it.
func (b *Bosun) Meanwhile(app *host.Server, happen func()) {
	once := sync.OnceFunc(happen)
	app.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if b.ChangeInFlight() {
			once()
		}
		next.ServeHTTP(w, r)
	})
}
