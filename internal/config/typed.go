package config

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	wholeScheme = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*://`) })
	// brokenScheme matches a scheme's name where the host should be, and a word whose colon has a slash for a port.
	brokenScheme = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^((https?|tcp|unix)([:;/\\ ]|\.?$)|[a-z]*:[/\\]|[a-z]+[.;]?//)`)
	})
)

// MistypedScheme reports whether an address begins like http:/host, http//host or
// http://http://host, each of which would be read as a host named http.
func MistypedScheme(text string) bool {
	if scheme := wholeScheme().FindString(text); scheme != "" {
		afterScheme := text[len(scheme):]
		return slices.ContainsFunc([]string{"http:/", "https:/", "http//", "https//"}, func(again string) bool {
			return strings.HasPrefix(strings.ToLower(afterScheme), again)
		})
	}
	return brokenScheme().MatchString(text)
}

// ParseTyped reads an address as a person types it, or copies it from the browser. A page's name may also be
// a URL base, so it returns each address that the text can mean, the longest first. The last is the likeliest.
func (a App) ParseTyped(text string) ([]*url.URL, error) {
	text = strings.TrimSpace(text)
	if end := strings.IndexAny(text, "?#"); end >= 0 && !strings.HasPrefix(text, "/") {
		text = text[:end]
	}

	if MistypedScheme(text) {
		return nil, a.schemeMistake()
	}
	// A bare word gets no scheme, since it may be a key.
	if !wholeScheme().MatchString(text) && !strings.HasPrefix(text, "/") && strings.ContainsAny(text, ".:") {
		text = "http://" + text
	}

	whole, err := a.ParseAddress(text)
	if err != nil {
		return nil, err
	}
	if a.Accounts != nil && strings.HasSuffix("."+strings.ToLower(whole.Hostname()), "."+a.Accounts.Name) {
		return nil, fmt.Errorf("That is a page of %s, and not your server. Give the server's own address, such as http://host:%d.", a.Accounts.Name, a.Port)
	}

	// What stood before an API path is the URL base, whatever it is called.
	typed, _ := url.Parse(text)
	if whole.Scheme == "unix" || whole.Path != strings.TrimRight(typed.Path, "/") {
		return []*url.URL{whole}, nil
	}
	return append([]*url.URL{whole}, a.bases(whole)...), nil
}

func (a App) schemeMistake() error {
	if a.Socket != "" {
		return fmt.Errorf("The address does not begin with one scheme, a colon and two slashes. Write it as unix://%s or tcp://host:2375.", a.Socket)
	}
	return errors.New("The address does not begin with one scheme, a colon and two slashes. Write it as http://host:1234 or https://host/prefix.")
}

// bases returns the address without each of the app's pages that it can be said to end in.
func (a App) bases(address *url.URL) []*url.URL {
	segments := strings.Split(address.Path, "/")

	var bases []*url.URL
	for start := len(segments) - 1; start > 0; start-- {
		ending := segments[start:]
		if slices.ContainsFunc(a.Pages, func(page string) bool { return isPage(page, ending) }) {
			base := *address
			base.Path = strings.Join(segments[:start], "/")
			bases = append(bases, &base)
		}
	}
	return bases
}

func isPage(page string, segments []string) bool {
	page, hasSubpages := strings.CutSuffix(page, "/...")
	if depth := strings.Count(page, "/"); hasSubpages && len(segments) > depth {
		segments = segments[:depth]
	}

	matches, _ := path.Match(page, "/"+strings.ToLower(strings.Join(segments, "/")))
	return matches
}
