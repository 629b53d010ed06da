package capture

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"bosun/internal/config"
	"bosun/internal/redact"
)

const urlStart = `(?i:[a-z][a-z0-9+.-]*://|magnet:\?)`

var (
	wholeURL       = regexp.MustCompile(`^` + urlStart)
	urlInProse     = regexp.MustCompile(`\b` + urlStart + `[^\s"<>]*[^\s"<>'.,;)\]]`)
	rooted         = regexp.MustCompile(`^(?:~?/|\\\\|[A-Za-z]:[\\/])`)
	pathElement    = regexp.MustCompile(`[^/\\]+`)
	obfuscatedName = regexp.MustCompile(`[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9A-Za-z]{20,}`)
	// A word that may be a mailbox, a host, an IP address or one of the last two with a port.
	addressLike = regexp.MustCompile(`\[[0-9a-fA-F:]+\]:\d+|[\w:][\w.@+:-]*\w`)
	hostName    = regexp.MustCompile(`^(?:[a-z0-9-]+\.)+(?:com|net|org|io|dev|xyz|info|lan|local|localdomain|home|internal|arpa)$`)
	hostAndPort = regexp.MustCompile(`^(?:[a-z][\w.-]*|\d+(?:\.\d+){3}|\[.*\]):\d{2,5}$`)
	mailbox     = regexp.MustCompile(`^[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}$`)
)

// standIns names the replacements. Each is a keyed digest of what it replaces,
// so fixtures recorded from one instance agree with each other across runs,
// and a guess at the original cannot be checked without the API key.
type standIns struct {
	key     config.Secret
	ownHost string
}

func newStandIns(instance config.Instance) standIns {
	return standIns{instance.APIKey, instance.URL.Hostname()}
}

func (s standIns) digest(text string) []byte {
	mac := hmac.New(sha256.New, []byte(s.key.Reveal()))
	mac.Write([]byte(text))
	return mac.Sum(nil)[:5]
}

func (s standIns) word(kind, text string) string {
	return kind + "-" + hex.EncodeToString(s.digest(text))
}

// id ignores case, as the apps do when they match a download to its history.
func (s standIns) id(text string) string { return s.word("id", strings.ToLower(text)) }

// unlessWords spares a long run of letters alone, such as a clean title.
func (s standIns) unlessWords(run string) string {
	if strings.ContainsAny(run, "0123456789") {
		return s.id(run)
	}
	return run
}

// path replaces each element by itself, so a folder stays a prefix of what it holds.
func (s standIns) path(path string) string {
	root := rooted.FindString(path)
	return root + pathElement.ReplaceAllStringFunc(path[len(root):], func(element string) string {
		if element == "." || element == ".." {
			return element
		}
		return s.word("path", element) + redact.FileEnding(element)
	})
}

func (s standIns) host(host string) string {
	digest := s.digest(host)
	switch address, err := netip.ParseAddr(strings.Trim(host, "[]")); {
	case err != nil:
		return s.word("host", strings.ToLower(host)) + ".example"
	case address.Is4():
		return fmt.Sprintf("192.0.2.%d", digest[0])
	}
	return fmt.Sprintf("2001:db8::%x", digest[:2])
}

func (s standIns) url(text string) string {
	if strings.HasPrefix(strings.ToLower(text), "magnet:") {
		return "magnet:?xt=urn:btih:" + s.id(text)
	}
	u, err := url.Parse(text)
	if err != nil {
		return "https://" + s.word("host", text) + ".example/"
	}
	replaced := u.Scheme + "://" + s.word("host", strings.ToLower(u.Host)) + ".example" + s.path(u.Path)
	if u.RawQuery != "" {
		replaced += "?q=" + s.id(u.RawQuery)
	}
	return replaced
}

// prose replaces the locations in a text and keeps its other words.
func (s standIns) prose(text string) string {
	if !strings.ContainsAny(text, `/\.:`) {
		return text
	}
	var out strings.Builder
	done := 0
	for _, match := range urlInProse.FindAllStringIndex(text, -1) {
		out.WriteString(s.proseWithoutURLs(text[done:match[0]]) + s.url(text[match[0]:match[1]]))
		done = match[1]
	}
	return out.String() + s.proseWithoutURLs(text[done:])
}

func (s standIns) proseWithoutURLs(text string) string {
	words := strings.Split(redact.ReplacePaths(text, s.path), " ")
	for i, word := range words {
		// Lists such as "eng/fre/ger" stay, so a path with no root must end in a file.
		bare := strings.Trim(word, `.,;:'"()[]`)
		if redact.IsRelativePath(bare) && redact.FileEnding(bare) != "" && !strings.Contains(bare, "path-") {
			words[i] = strings.Replace(word, bare, s.path(bare), 1)
		}
	}
	return addressLike.ReplaceAllStringFunc(strings.Join(words, " "), s.address)
}

func (s standIns) address(word string) string {
	_, notIP := netip.ParseAddr(word)
	switch {
	case mailbox.MatchString(word):
		return s.word("user", word) + "@mail.example"
	case hostAndPort.MatchString(word):
		colon := strings.LastIndexByte(word, ':')
		return s.host(word[:colon]) + word[colon:]
	case notIP == nil || hostName.MatchString(word) || strings.Contains(word, ".") && strings.EqualFold(word, s.ownHost):
		return s.host(word)
	}
	return word
}
