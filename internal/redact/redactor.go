// Package redact keeps secrets and private locations out of everything that
// bosun says. Adapters clean an app's prose with Message and its siblings; a
// Redactor is the last pass over every output.
package redact

import (
	"cmp"
	"encoding/base64"
	"io"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"bosun/internal/config"
)

// TokenPrefix begins every policy's token.
const TokenPrefix = "bsn_mcp_"

const (
	// outputCap bounds any one value, whatever an adapter let through.
	outputCap = 4000
	// Below this length a secret is also an ordinary word or number.
	distinctLength = 8
	// wasSecret is in no visible text, and makes an address that holds it one to hide.
	wasSecret = "\x00"
)

// Redactor removes configured secrets, instance addresses and
// credential-bearing URLs. The zero value removes only the last.
type Redactor struct {
	// anywhere is replaced wherever it stands, words only between separators,
	// and short only as a word inside a sentence.
	anywhere, words, short []string
	// pages are the forms of the links that open a title, which are there to be shown.
	pages []config.TitlePage
	// learned has the secrets that apps have handed out since, in the forms of anywhere.
	learned atomic.Pointer[[]string]
}

// New returns a Redactor for the instances, disabled ones included, and for other secrets.
func New(instances []config.Instance, others ...config.Secret) *Redactor {
	r := &Redactor{}
	for _, secret := range others {
		r.addSecret(secret.Reveal())
	}
	for _, instance := range instances {
		for _, secret := range instance.Secrets() {
			// A default password that is the app's name would blank that name everywhere, and so give itself away.
			if !strings.EqualFold(secret.Reveal(), instance.App.Name) {
				r.addSecret(secret.Reveal())
			}
		}
		if instance.Username != "" {
			r.addSecret(base64.StdEncoding.EncodeToString([]byte(instance.Username + ":" + instance.Password.Reveal())))
		}
		if instance.ProxyUser != "" {
			r.addSecret(base64.StdEncoding.EncodeToString([]byte(instance.ProxyUser + ":" + instance.ProxyPassword.Reveal())))
		}
		if page := instance.TitlePage(); page != "" {
			r.pages = append(r.pages, page)
		}
		if instance.URL != nil && instance.URL.Host != "" {
			lower := *instance.URL
			lower.Host = strings.ToLower(lower.Host) // As the apps quote it.
			r.addAddress(instance.URL)
			r.addAddress(&lower)
		}
	}
	r.anywhere = longestFirst(r.anywhere)
	r.words = longestFirst(r.words)
	return r
}

// Learn adds a token that is in no setting. It may be called while the Redactor is in use.
func (r *Redactor) Learn(secret config.Secret) {
	forms := &Redactor{}
	forms.addSecret(secret.Reveal())
	r.learn(forms.anywhere)
}

// Inherit adds what an earlier Redactor has learned, since new settings do not end a token.
func (r *Redactor) Inherit(earlier *Redactor) {
	r.learn(earlier.learnedForms())
}

func (r *Redactor) learn(forms []string) {
	for {
		known := r.learned.Load()
		all := slices.Clone(forms)
		if known != nil {
			all = append(all, *known...)
		}

		all = longestFirst(all)
		if r.learned.CompareAndSwap(known, &all) {
			return
		}
	}
}

func (r *Redactor) learnedForms() []string {
	if forms := r.learned.Load(); forms != nil {
		return *forms
	}
	return nil
}

// longestFirst keeps a text that holds another from being replaced by halves.
func longestFirst(texts []string) []string {
	slices.SortFunc(texts, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(texts)
}

func (r *Redactor) addSecret(secret string) {
	secret = visible(secret) // Text is searched in this form.
	switch {
	case len(secret) >= distinctLength:
		quoted := strconv.Quote(secret) // As a logger writes it.
		r.anywhere = append(r.anywhere, secret, url.QueryEscape(secret), url.PathEscape(secret), quoted[1:len(quoted)-1],
			strings.ToUpper(secret), strings.ToLower(secret))
		for cookie := range strings.SplitSeq(secret, ";") {
			if _, value, _ := strings.Cut(cookie, "="); len(value) >= distinctLength {
				r.anywhere = append(r.anywhere, value)
			}
		}
		if _, token, ok := strings.Cut(secret, " "); ok && len(token) >= distinctLength {
			r.anywhere = append(r.anywhere, token) // "Bearer x" is often quoted as x.
		}
	case len(secret) >= 4:
		r.short = append(r.short, secret)
	}
}

func (r *Redactor) addAddress(u *url.URL) {
	r.words = append(r.words, u.String(), u.Scheme+"://"+u.Host)
	if u.Port() != "" {
		r.words = append(r.words, u.Host)
	}
	// A bare host such as "sonarr" is also the app's name.
	if host := u.Hostname(); strings.Contains(host, ".") || net.ParseIP(host) != nil {
		r.words = append(r.words, host)
	}
}

// Line returns text as one visible line that is safe to show.
func (r *Redactor) Line(text string) string {
	text = visible(text)
	// Secrets go first, since a pattern could take one end of a secret and leave the other.
	for _, secret := range r.learnedForms() {
		text = strings.ReplaceAll(text, secret, wasSecret)
	}
	for _, secret := range r.anywhere {
		text = strings.ReplaceAll(text, secret, wasSecret)
	}
	// Only a whole link is spared, so its host stays hidden everywhere else. One that held a secret no longer fits.
	if slices.ContainsFunc(r.pages, func(page config.TitlePage) bool { return page.Fits(text) }) {
		return text
	}

	text = strings.ReplaceAll(hideCredentialURLs(text), wasSecret, hiddenAny)
	if strings.Contains(text, TokenPrefix) {
		text = patterns().policyToken.ReplaceAllString(text, hiddenAny)
	}
	for _, word := range r.words {
		text = replaceWord(text, word)
	}
	if len(r.short) > 0 && isSentence(text) {
		for _, word := range r.short {
			text = replaceWord(text, word)
		}
	}
	if strings.Contains(text, "=") {
		text = hideCredentials(text)
	}
	return Cap(text, outputCap)
}

// Lines is Line for text whose line breaks and indentation are bosun's own.
func (r *Redactor) Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		lines[i] = line[:indent] + r.Line(line)
	}
	return strings.Join(lines, "\n")
}

// isSentence tells prose from a single word and from a library path with spaces.
func isSentence(text string) bool {
	return strings.Contains(text, " ") && text[0] != '/' && text[0] != '\\' && !strings.HasPrefix(text[1:], `:\`)
}

func replaceWord(text, word string) string {
	if !strings.Contains(text, word) {
		return text
	}
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, word)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		if inWord(last) || inWord(next) {
			out.WriteString(word)
		} else {
			out.WriteString(hiddenAny)
		}
		text = after
	}
}

// Writer redacts what a logger writes, one entry a Write. It asks for the
// Redactor each time, since settings can change while bosun runs.
type Writer struct {
	To      io.Writer
	Current func() *Redactor
}

func (w Writer) Write(entry []byte) (int, error) {
	if _, err := io.WriteString(w.To, w.Current().Lines(string(entry))); err != nil {
		return 0, err
	}
	return len(entry), nil
}
