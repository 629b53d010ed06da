package standin

import (
	"bytes"
	"crypto/rand"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"
)

const pieceLength = 1 << 18

type torrent struct {
	release Release
	hash    string
	// metainfo is the .torrent file, and content what each of its files holds.
	metainfo []byte
	content  []byte
}

// newTorrent makes a private torrent, so that a client tells no one else of it. Its data comes from the web seed.
func newTorrent(release Release, serverURL string) torrent {
	content := make([]byte, release.FileSize())
	if release.Flaw != Program {
		content = video(release.Height, time.Duration(release.Title.minutes())*time.Minute, len(content))
	}

	var files []any
	for _, name := range release.fileNames() {
		files = append(files, object{"length": len(content), "path": []any{name}})
	}

	var pieces []byte
	for piece := range slices.Chunk(bytes.Repeat(content, len(files)), pieceLength) {
		sum := sha1.Sum(piece)
		pieces = append(pieces, sum[:]...)
	}

	// The apps remember a hash until they restart, so source makes each run's torrents new to them.
	info := object{"name": release.Name(), "files": files, "piece length": pieceLength, "pieces": string(pieces), "private": 1, "source": rand.Text()}
	sum := sha1.Sum(bencode(nil, info))
	hash := hex.EncodeToString(sum[:])

	metainfo := object{"announce": serverURL + "/announce", "info": info}
	if release.Flaw != Dead {
		metainfo["url-list"] = []any{serverURL + "/seed/" + hash + "/"}
	}
	return torrent{release: release, hash: hash, metainfo: bencode(nil, metainfo), content: content}
}

func bencode(out []byte, value any) []byte {
	switch value := value.(type) {
	case int:
		return fmt.Appendf(out, "i%de", value)
	case string:
		return fmt.Appendf(out, "%d:%s", len(value), value)
	case []any:
		out = append(out, 'l')
		for _, item := range value {
			out = bencode(out, item)
		}
	case object:
		out = append(out, 'd')
		for _, key := range slices.Sorted(maps.Keys(value)) {
			out = bencode(out, key)
			out = bencode(out, value[key])
		}
	default:
		panic(fmt.Sprintf("bencode has no form for %T", value))
	}
	return append(out, 'e')
}

func (s *Server) torrentOf(r *http.Request) (torrent, bool) {
	found := s.findTorrents(func(t torrent) bool { return t.hash == r.PathValue("hash") })
	if len(found) == 0 {
		return torrent{}, false
	}
	return found[0], true
}

func (s *Server) serveTorrent(w http.ResponseWriter, r *http.Request) {
	t, known := s.torrentOf(r)
	if !known {
		http.NotFound(w, r)
		return
	}

	w.Header().Set("Content-Type", "application/x-bittorrent")
	_, _ = w.Write(t.metainfo)
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	t, known := s.torrentOf(r)
	if !known {
		http.NotFound(w, r)
		return
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(t.content))
}

// serveAnnounce is a tracker that works and knows no peer.
func (s *Server) serveAnnounce(w http.ResponseWriter, _ *http.Request) {
	_, _ = w.Write(bencode(nil, object{"interval": 1800, "complete": 0, "incomplete": 0, "peers": ""}))
}
