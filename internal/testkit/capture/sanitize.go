package capture

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// keyEndings tells what a property holds by how its name ends.
type keyEndings []string

var (
	droppedKeys = keyEndings{
		"apikey", "passkey", "rsskey", "authkey", "accesskey", "privatekey", "secretkey", "userkey", "appkey",
		"password", "passwd", "passphrase", "secret", "token", "cookie", "credential", "authorization",
		"username", "email", "useragent", "instancename", "exception", "stacktrace",
	}
	idKeys      = keyEndings{"guid", "downloadid", "downloadclientid", "hash"}
	urlKeys     = keyEndings{"url", "uri", "link"}
	pathKeys    = keyEndings{"path", "folder", "foldername", "directory", "appdata", "recyclebin", "urlbase"}
	hostKeys    = keyEndings{"host", "hostname", "address", "addresses"}
	releaseKeys = keyEndings{"title", "name"}
	versionKeys = keyEndings{"version"}
)

var keySeparators = strings.NewReplacer("_", "", "-", "")

func (e keyEndings) match(key string) bool {
	key = keySeparators.Replace(strings.ToLower(key))
	return slices.ContainsFunc(e, func(ending string) bool {
		return strings.HasSuffix(key, ending) || strings.HasSuffix(strings.TrimSuffix(key, "s"), ending)
	})
}

// sanitizer copies JSON token by token, so key order and the spelling of numbers survive.
type sanitizer struct {
	in       *jsontext.Decoder
	out      *jsontext.Encoder
	standIns standIns
}

// place is where a value stands. The items of a list share the list's place.
type place struct {
	key string
	// inField is set anywhere inside the value of a provider's field.
	inField bool
}

func sanitize(answer []byte, standIns standIns) ([]byte, error) {
	var fixture bytes.Buffer
	s := sanitizer{
		in:       jsontext.NewDecoder(bytes.NewReader(answer), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)),
		out:      jsontext.NewEncoder(&fixture, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)),
		standIns: standIns,
	}
	err := s.value(place{})
	return fixture.Bytes(), err
}

func (s sanitizer) value(at place) error {
	token, err := s.in.ReadToken()
	if err != nil {
		return err
	}
	kind := token.Kind()
	if kind == '"' {
		token = jsontext.String(s.text(token.String(), at))
	}
	if err := s.out.WriteToken(token); err != nil || kind != '{' && kind != '[' {
		return err
	}
	next := s.value
	if kind == '{' {
		next = s.property
	}
	for s.in.PeekKind() != '}' && s.in.PeekKind() != ']' {
		if err := next(at); err != nil {
			return err
		}
	}
	return s.value(at) // The closing bracket.
}

func (s sanitizer) property(parent place) error {
	token, err := s.in.ReadToken()
	if err != nil {
		return err
	}
	key := token.String()
	name := s.standIns.prose(key)
	// A key that is a location is data, however it ends.
	if name == key && droppedKeys.match(key) {
		return s.in.SkipValue()
	}
	if err := s.out.WriteToken(jsontext.String(name)); err != nil {
		return err
	}
	if parent.key == "fields" && key == "name" {
		return s.value(place{}) // Not a release's name, however long.
	}
	return s.value(place{key, parent.inField || parent.key == "fields" && key == "value"})
}

func (s sanitizer) text(text string, at place) string {
	switch {
	case strings.TrimSpace(text) == "" || strings.Trim(text, "*") == "":
		return text
	case wholeURL.MatchString(text):
		return s.standIns.url(text)
	case urlKeys.match(at.key):
		path, _, _ := strings.Cut(text, "?")
		return s.standIns.path(path)
	case rooted.MatchString(text) || pathKeys.match(at.key) || strings.EqualFold(at.key, "fileName"):
		return s.standIns.path(text)
	case hostKeys.match(at.key):
		return s.standIns.host(text)
	case at.inField:
		return s.standIns.word("text", text)
	case idKeys.match(at.key):
		return s.standIns.id(text)
	case versionKeys.match(at.key) && safeVersion.MatchString(text):
		return text // It can read as an IP address.
	case releaseKeys.match(at.key):
		// Usenet posts are often named by a hash or a random string.
		return obfuscatedName.ReplaceAllStringFunc(s.standIns.prose(text), s.standIns.unlessWords)
	}
	return s.standIns.prose(text)
}
