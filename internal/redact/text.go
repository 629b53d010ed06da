package redact

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Caps on text that comes from an app, in characters.
const (
	MessageCap = 500
	ReasonCap  = 300
	TitleCap   = 200
	LabelCap   = 120
)

const (
	hiddenURL  = "[redacted url]"
	hiddenPath = "[redacted path]"
	hiddenID   = "[redacted id]"
	hiddenAny  = "[redacted]"
)

// Plain makes outside text one visible line of at most limit characters.
func Plain(text string, limit int) string {
	return Cap(visible(text), limit)
}

// Cap shortens text to limit characters, marking the cut.
func Cap(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}

func visible(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < 0x7f:
			return r
		case unicode.IsSpace(r) && !unicode.Is(unicode.Zs, r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		}
		return r
	}, text))
}

// Message cleans an app's prose of addresses, paths and ids. Values that the
// caller knows to be private, such as a download's folder, go wherever they stand.
func Message(text string, known ...string) string {
	return Cap(scrub(text, known, patterns().token), MessageCap)
}

// Title is Message for a release name, which may be one long word.
func Title(text string, known ...string) string {
	return Cap(scrub(text, known, patterns().solidToken), TitleCap)
}

// Label is Message for the name of a thing such as an indexer.
func Label(text string) string {
	return Cap(scrub(text, nil, patterns().token), LabelCap)
}

// Reason cleans why a release or a file was rejected.
func Reason(text string, known ...string) string {
	text = scrub(text, known, patterns().solidToken)
	for _, mark := range []string{hiddenURL, hiddenPath, hiddenID} {
		text = strings.ReplaceAll(text, mark, hiddenAny)
	}
	return Cap(text, ReasonCap)
}

// Nothing is compiled at start-up, which must stay quick.
var patterns = sync.OnceValue(func() (p struct {
	trace, address, endpoint, credential, bearer, hex, token, solidToken, policyToken *regexp.Regexp
}) {
	p.trace = regexp.MustCompile(`\s+at [A-Z]\w*(?:\.[\w<>\x60\[\],|]+){2,}\(.*`)
	p.address = regexp.MustCompile(`(?i)\b(?:[a-z][a-z0-9+.-]*(?:://|%3a%2f%2f)|magnet:\?)[^\s"<>]*[^\s"<>'.,;)\]]`)
	p.credential = regexp.MustCompile(`(?i)(\b[\w-]*(?:(?:api|pass|rss|auth)[_-]?key|token|password|passwd|secret|cookie|torrent_pass)"?(?:\s*=\s*|":\s*)|\b[\w-]*(?:api|pass|rss)[_-]?key:\s*|[?&;](?:key|auth|sid|pass|r)=)(?:"[^"]+"|'[^']+'|["']?[^\s&"']+)`)
	p.bearer = regexp.MustCompile(`(?i)(\b(?:password|token|secret|cookie): )[^\s"']{3,}[\d=_+/][^\s"']*|(\bAuthorization: \w+ )[^\s"']+|(\bBearer )[\w.~+/=%-]*[\d_][\w.~+/=%-]{4,}`)
	// .NET names the other end of a failed connection as "(host:port)".
	p.endpoint = regexp.MustCompile(`\((?:[A-Za-z][\w.-]*|\[[0-9a-f:]+\]):\d{2,5}\)|\(\d{1,3}(?:\.\d{1,3}){3}:\d{2,5}\)|\b\d{1,3}(?:\.\d{1,3}){3}:\d{2,5}\b`)
	p.hex = regexp.MustCompile(`(?i)[0-9a-f]{20,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|SABnzbd_nzo_\w+`)
	p.token = regexp.MustCompile(`[A-Za-z0-9_+=-]{32,}`)
	p.solidToken = regexp.MustCompile(`[A-Za-z0-9+=]{32,}`)
	p.policyToken = regexp.MustCompile(TokenPrefix + `[\w-]{8,}`)
	return p
})

const scrubBytes = 8 * MessageCap

func scrub(text string, known []string, token *regexp.Regexp) string {
	text = visible(text)
	// The work is bounded by cutting between words, so that half a secret is never left in view.
	if len(text) > scrubBytes {
		text = text[:strings.LastIndexByte(text[:scrubBytes], ' ')+1] + "…"
	}
	if text == "" {
		return ""
	}
	p := patterns()
	text = p.trace.ReplaceAllString(text, "")
	text = p.address.ReplaceAllString(text, hiddenURL)
	for _, value := range known {
		// A known folder becomes one word, so the rules below take the file inside it too.
		if folder := strings.TrimRight(value, `/\`); len(folder) >= 4 && strings.ContainsAny(value, `/\`) {
			text = strings.ReplaceAll(text, folder, "/folder")
		} else if len(value) >= 6 {
			text = strings.ReplaceAll(text, value, hiddenID)
		}
	}
	text = hideCredentials(text)
	if strings.ContainsAny(text, `/\`) {
		text = hidePaths(text)
	}
	text = p.endpoint.ReplaceAllString(text, hiddenURL)
	return token.ReplaceAllString(p.hex.ReplaceAllString(text, hiddenID), hiddenID)
}

func hideCredentials(text string) string {
	if !strings.ContainsAny(text, "=:") && !strings.Contains(text, "earer ") {
		return text
	}
	p := patterns()
	return p.bearer.ReplaceAllString(p.credential.ReplaceAllString(text, "${1}"+hiddenAny), "${1}${2}${3}"+hiddenAny)
}

// hideCredentialURLs removes only the addresses that can carry a credential:
// one with a user, a query or a token in its path, an encoded one, and any magnet link.
func hideCredentialURLs(text string) string {
	if !strings.Contains(text, "://") && !strings.Contains(text, ":?") && !strings.Contains(text, "%2") {
		return text
	}
	p := patterns()
	return p.address.ReplaceAllStringFunc(text, func(address string) string {
		u, err := url.Parse(address)
		if err != nil || strings.Contains(address, wasSecret) || u.Scheme == "" || u.User != nil || u.RawQuery != "" || strings.Contains(u.Path, "announce") ||
			p.hex.MatchString(u.Path) || p.token.MatchString(u.Path) {
			return hiddenURL
		}
		return address
	})
}
