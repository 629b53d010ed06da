// Package bookorbit simulates BookOrbit. The user "owner" signs in with
// Password. A token lasts 15 minutes, and five wrong passwords lock the account for as long.
//
// The library "Novels" (1) holds "Moby-Dick" (1, being read), "Frankenstein"
// (2, read), "Dracula" (3, never opened) and "Alice's Adventures in Wonderland"
// (4, whose file is gone); "Audiobooks" (2) holds "Treasure Island" (5). A scan finds one more book.
package bookorbit

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

// Password is the owner's.
const Password = host.SecretPassword + "-bookorbit"

const (
	quarterHour = 15 * time.Minute
	maxFailures = 5
)

type object = rest.Object

var libraries = []string{1: "Novels", 2: "Audiobooks"}

// App is a simulated BookOrbit.
type App struct {
	*rest.App
	tokens      map[string]time.Time
	failures    int
	lockedUntil time.Time
	reader      bool
	books       []*book
	// scanning is the library that is being scanned, or 0.
	scanning int
	// seriesIndex is that of the one book in a series.
	seriesIndex any
}

// New returns the seeded app.
func New(config host.Config) *App {
	a := &App{App: rest.New("bookorbit", config), tokens: map[string]time.Time{}, seriesIndex: "1"}
	a.books = []*book{
		{id: 1, library: 1, title: "Moby-Dick", author: "Herman Melville", year: 1851, status: "reading", progress: 42.5},
		{id: 2, library: 1, title: "Frankenstein", author: "Mary Shelley", year: 1818, status: "read", progress: 100},
		{id: 3, library: 1, title: "Dracula", author: "Bram Stoker", year: 1897},
		{id: 4, library: 1, title: "Alice's Adventures in Wonderland", author: "Lewis Carroll", year: 1865, series: "Alice", status: "unread", missing: true},
		{id: 5, library: 2, title: "Treasure Island", author: "Robert Louis Stevenson", year: 1883, status: "want_to_read"},
	}
	a.Route("POST /api/v1/auth/login", a.login)
	a.guard("GET app-info", func(*http.Request) (int, any) {
		return http.StatusOK, object{"version": "2.8.0", "updateAvailable": false, "bookDockPath": "/" + host.SecretFolder}
	})
	a.guard("GET libraries", func(*http.Request) (int, any) {
		return http.StatusOK, rest.Render([]int{1, 2}, nil, func(id int) object {
			return object{"id": id, "name": libraries[id], "folders": []object{{"id": id, "path": "/" + host.SecretFolder}}}
		})
	})
	a.guard("GET libraries/{id}/stats", withLibrary(a.stats))
	a.guard("POST libraries/{id}/books", withLibrary(a.query))
	a.guard("POST scanner/libraries/{id}/scan", withLibrary(a.scan))
	a.guard("POST books/query", func(r *http.Request) (int, any) { return a.query(r, 0) })
	a.guard("GET books/{id}", a.withBook(a.detail))
	a.guard("PATCH books/{id}/status", a.withBook(a.setStatus))
	a.guard("GET dashboard/scrollers/continue-reading", func(*http.Request) (int, any) {
		return http.StatusOK, rest.Render(a.books, func(b *book) bool { return b.progress > 0 && b.progress < 100 }, a.card)
	})
	return a
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string {
	return []string{"BOOKORBIT_URL=" + a.URL, "BOOKORBIT_USERNAME=owner", "BOOKORBIT_PASSWORD=" + Password}
}

// Demote takes away the permission to manage libraries.
func (a *App) Demote() { a.Locked(func() { a.reader = true }) }

// Step finishes a scan.
func (a *App) Step() (moved bool) {
	a.Locked(func() {
		if moved = a.scanning != 0; moved {
			a.books = append(a.books, &book{id: len(a.books) + 1, library: a.scanning, title: "The Time Machine", author: "H. G. Wells", year: 1895})
			a.scanning = 0
		}
	})
	return moved
}

func refuse(status int, message any) (int, any) {
	return status, object{"statusCode": status, "message": message}
}

// login answers a locked account as it does a wrong password.
func (a *App) login(r *http.Request) (int, any) {
	var body struct{ Username, Password string }
	switch {
	case !rest.Decode(r, &body):
		return refuse(http.StatusBadRequest, []string{"username must be a string"})
	case a.Now().Before(a.lockedUntil):
		return refuse(http.StatusUnauthorized, "Invalid credentials")
	case body.Username != "owner" || body.Password != Password:
		if a.failures++; a.failures%maxFailures == 0 {
			a.lockedUntil = a.Now().Add(quarterHour)
		}
		return refuse(http.StatusUnauthorized, "Invalid credentials")
	}
	token := fmt.Sprint(host.SecretCookie, len(a.tokens))
	a.failures, a.tokens[token] = 0, a.Now().Add(quarterHour)
	return http.StatusOK, object{"accessToken": token, "user": object{"id": 1, "username": "owner", "email": host.SecretUsername + "@example.com"}}
}

func (a *App) guard(pattern string, handle rest.Handler) {
	a.Route(strings.Replace(pattern, " ", " /api/v1/", 1), func(r *http.Request) (int, any) {
		if !a.Now().Before(a.tokens[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]) {
			return refuse(http.StatusUnauthorized, "Unauthorized")
		}
		return handle(r)
	})
}

func withLibrary(handle func(r *http.Request, library int) (int, any)) rest.Handler {
	return func(r *http.Request) (int, any) {
		id := rest.Int(r.PathValue("id"), 0)
		if id < 1 || id >= len(libraries) {
			return refuse(http.StatusNotFound, "Library not found")
		}
		return handle(r, id)
	}
}

func (a *App) stats(_ *http.Request, library int) (int, any) {
	count, formats := 0, map[string]int{}
	for _, b := range a.books {
		if b.library == library && !b.missing {
			count++
			formats[b.format()]++
		}
	}
	return http.StatusOK, object{"totalBooks": count, "totalSizeBytes": count * bookSize, "formatCounts": formats}
}

func (a *App) scan(_ *http.Request, library int) (int, any) {
	switch {
	case a.reader:
		return refuse(http.StatusForbidden, "Missing permission: manage_libraries")
	case a.scanning == library:
		return refuse(http.StatusConflict, fmt.Sprint("A scan is already running for library ", library))
	}
	a.scanning = library
	return http.StatusAccepted, object{"jobId": len(a.books)}
}
