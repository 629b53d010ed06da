package capture

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/config"
)

// The screen shares no rule with the sanitizer, so that one mistake cannot
// defeat both. When it refuses a harmless answer, teach the sanitizer to
// replace that value. Never loosen a rule here.

// suspicion is a kind of text that no fixture may hold, unless the whole match is harmless.
type suspicion struct {
	what            string
	found, harmless *regexp.Regexp
}

func suspect(what, found, harmless string) suspicion {
	return suspicion{what, regexp.MustCompile(found), regexp.MustCompile(`^(?:` + harmless + `)$`)}
}

var suspicions = []suspicion{
	suspect("a URL", `(?i)(?:://|%3a%2f%2f)[^/\s"'<>)\],;]+`, `://host-[0-9a-f]{10}\.example\.?`),
	suspect("a magnet link", `(?i)magnet:\?[\w=:%&-]*`, `magnet:\?xt=urn:btih:id-[0-9a-f]{10}`),
	suspect("a credential", `(?i)(?:key|token|pass|password|passwd|pwd|secret|cookie|auth|session|sid)"?\s?=\s?[^\s*]|(?:api|pass|rss)[_-]?key"?:\s*[^\s*]`, ``),
	suspect("a credential", `(?i)\b(?:bearer|basic) [\w.+/=-]*[\d=][\w.+/=-]{6,}|\b(?:password|token|secret)"?: ?\S{3,}\d|-----BEGIN |\beyJ[\w-]{8,}\.`, ``),
	suspect("a key or hash", `(?i)[0-9a-f]{20,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`, ``),
	// Words run together are a clean title or, with capitals, a property's name.
	suspect("a token", `[0-9A-Za-z]{24,}`, `[a-z]*\d*[a-z]*|[a-z]*(?:[A-Z][a-z]+|[A-Z]{2,4}[a-z]{2,})+`),
	suspect("an email address", `[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\b`, `user-[0-9a-f]{10}@mail\.example`),
	suspect("a private IP address", `\b(?:(?:10|127)\.\d{1,3}|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d{1,3}\.\d{1,3}\b`, ``),
	suspect("a path", `(?:^|[\s'"(\[=])(?:/|[A-Za-z]:\\|\\\\)[\w.-]+[/\\]`, `.?(?:/|[A-Za-z]:\\|\\\\)(?:path-[0-9a-f]{10}(?:\.\w+)?|\.\.?)[/\\]`),
}

var (
	secretNames = []string{"passw", "passkey", "apikey", "api_key", "api-key", "secret", "token", "cookie", "credential", ".pin."}
	plainName   = regexp.MustCompile(`^[A-Za-z]{1,32}$`)
	fieldValue  = regexp.MustCompile(`/fields/\d+/value(?:/|$)`)
	standIn     = regexp.MustCompile(`(?:text|path|host|id)-[0-9a-f]{10}|^192\.0\.2\.|^2001:db8:|^[\s*/\\.]*$|^[A-Za-z]:[\\/]$`)
)

// screen refuses a fixture that still looks secret. It says where, never what.
func screen(fixture []byte, instance config.Instance) error {
	private, cleared := privateValues(instance), map[string]bool{}
	decoder := jsontext.NewDecoder(bytes.NewReader(fixture), jsontext.AllowDuplicateNames(true))
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return errors.New("The sanitized answer is not valid JSON.")
		}
		if token.Kind() != '"' && token.Kind() != '0' {
			continue
		}
		isText, text, at := token.Kind() == '"', token.String(), decoder.StackPointer()
		container, count := decoder.StackIndex(decoder.StackDepth())
		isKey := container == '{' && count%2 == 1
		what := ""
		switch lower := strings.ToLower(text); {
		case containsAny(lower, private):
			what = "one of the instance's own credentials or its address"
		case !isKey && containsAny("."+strings.ToLower(at.LastToken())+".", secretNames) && strings.Trim(text, "* 0") != "":
			what = "a credential"
		case isText && !isKey && fieldValue.MatchString(string(at)) && !standIn.MatchString(text):
			what = "a provider's setting"
		case isText && !cleared[text]:
			what = suspicious(text)
			cleared[text] = true
		}
		if what != "" {
			if isKey {
				at = at.Parent()
			}
			return fmt.Errorf("After sanitizing, %s still holds what looks like %s.", describe(at), what)
		}
	}
}

func suspicious(text string) string {
	for _, s := range suspicions {
		for _, match := range s.found.FindAllString(text, -1) {
			if !s.harmless.MatchString(match) {
				return s.what
			}
		}
	}
	return ""
}

func privateValues(instance config.Instance) []string {
	var values []string
	for _, secret := range instance.Secrets() {
		// A shorter value, as in "X-Forwarded-Proto: https", is in most fixtures by chance.
		if value := secret.Reveal(); len(value) >= 6 {
			values = append(values, value, url.QueryEscape(value))
			if _, token, _ := strings.Cut(value, " "); len(token) >= 6 {
				values = append(values, token)
			}
		}
	}
	if instance.ProxyUser != "" {
		values = append(values, base64.StdEncoding.EncodeToString([]byte(instance.ProxyUser+":"+instance.ProxyPassword.Reveal())))
	}
	if host := instance.URL.Hostname(); strings.ContainsAny(host, ".:") {
		values = append(values, host)
	}
	for i, value := range values {
		values[i] = strings.ToLower(value)
	}
	return values
}

func containsAny(text string, values []string) bool {
	return slices.ContainsFunc(values, func(value string) bool { return strings.Contains(text, value) })
}

// describe words a place in the answer, leaving out keys that may be data.
func describe(at jsontext.Pointer) string {
	place := []string{"answer"}
	for name := range at.Tokens() {
		if !plainName.MatchString(name) && strings.Trim(name, "0123456789") != "" {
			name = "*"
		}
		place = append(place, name)
	}
	return strings.Join(place, ".")
}
