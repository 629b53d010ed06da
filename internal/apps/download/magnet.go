package download

import (
	"encoding/base32"
	"encoding/hex"
	"net/url"
	"strings"
	"unicode"

	"bosun/internal/fault"
	"bosun/internal/redact"
)

// Magnet is what a magnet link says of its torrent.
type Magnet struct {
	// Hash is private.
	Hash, Name string
	Trackers   int
}

// ParseMagnet checks that link is one magnet link. Clients take web addresses,
// paths and several lines in the same place. A failure never quotes the link.
func ParseMagnet(link string) (Magnet, error) {
	refuse := func(why string) (Magnet, error) {
		return Magnet{}, fault.Unsent(fault.New(fault.InvalidInput, "magnet %s.", why).Fix("Give one whole magnet link, exactly as it was copied."))
	}
	query, ok := strings.CutPrefix(link, "magnet:?")
	if !ok {
		return refuse("is not a magnet link; web addresses and files are not accepted")
	}
	if strings.ContainsFunc(link, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return refuse("holds a space or a line break")
	}
	values, err := url.ParseQuery(strings.ReplaceAll(query, ";", "%3B"))
	if err != nil {
		return refuse("has a broken % escape")
	}
	var hashes []string
	for name, topics := range values {
		if name = strings.ToLower(name); name != "xt" && !strings.HasPrefix(name, "xt.") {
			continue
		}
		for _, topic := range topics {
			if hash, ok := strings.CutPrefix(topic, "urn:btih:"); ok {
				if raw, err := base32.StdEncoding.DecodeString(strings.ToUpper(hash)); err == nil && len(hash) == 32 {
					hash = hex.EncodeToString(raw)
				}
				hashes = append(hashes, strings.ToLower(hash))
			}
		}
	}
	if len(hashes) != 1 || !IsHash(hashes[0]) {
		return refuse("does not name exactly one torrent by a urn:btih hash of 40 or 32 characters")
	}
	return Magnet{hashes[0], redact.Title(values.Get("dn")), len(values["tr"])}, nil
}
