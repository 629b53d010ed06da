// Package standin is the outside world for real apps under test: Sonarr's and Radarr's metadata
// services, a Torznab indexer, a tracker and a web seed. It listens on loopback and contacts nobody.
package standin

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
)

// Server is all the stand-ins, on one port.
type Server struct {
	// URL is the address of the indexer, and of the proxy behind which the metadata services answer.
	URL string
	// IndexerKey is the indexer's API key.
	IndexerKey string

	// MetadataDown and IndexerDown make those services answer 503.
	MetadataDown atomic.Bool
	IndexerDown  atomic.Bool

	plain    *httptest.Server
	services *httptest.Server

	mu       sync.Mutex
	titles   []Title
	torrents []torrent
}

// Start starts a server that knows no title.
func Start() *Server {
	s := &Server{IndexerKey: rand.Text()}
	s.services = httptest.NewTLSServer(s.metadataHandler())

	mux := http.NewServeMux()
	mux.HandleFunc("GET /api", s.serveTorznab)
	mux.HandleFunc("GET /torrent/{hash}", s.serveTorrent)
	mux.HandleFunc("GET /seed/{hash}/{file...}", s.serveFile)
	mux.HandleFunc("GET /announce", s.serveAnnounce)

	s.plain = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			s.tunnel(w)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	s.URL = s.plain.URL
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.plain.Close()
	s.services.Close()
}

// Offer makes a title known to its metadata service.
func (s *Server) Offer(title Title) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.titles = append(s.titles, title)
}

// Publish lists a release on the indexer.
func (s *Server) Publish(release Release) {
	made := newTorrent(release, s.URL)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.torrents = append(s.torrents, made)
}

func (s *Server) findTitles(keep func(Title) bool) []Title {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.titles), func(title Title) bool { return !keep(title) })
}

func (s *Server) findTorrents(keep func(torrent) bool) []torrent {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.torrents), func(t torrent) bool { return !keep(t) })
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// hasWords reports whether text has every word of the query.
func hasWords(text, query string) bool {
	have := words(text)
	return !slices.ContainsFunc(words(query), func(word string) bool { return !slices.Contains(have, word) })
}

type object = map[string]any

func sendJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}
