package redact

import (
	"net/url"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"bosun/internal/config"
	"bosun/internal/testkit/fuzztest"
)

// Each seed has a ¦ where the private text goes.
var (
	surroundings = []string{
		"¦", "Login failed for ¦.", "http://host/api?apikey=¦&x=1", "see https://u:¦@host/a and (¦)", `{"password":"¦"} token=¦`,
		"in '/a b/c' (C:\\x [y]) //n/s ¦\xff\n", "Bearer a1¦ at Some.Name.Space.Call() ¦", "magnet:?xt=urn:btih:¦", "bsn_mcp_abcdefgh¦",
	}
	markup = []string{"¦", "://", "http://", "%2F", "=", "?", "[redacted]", "(", ")", "/data/", `C:\`, ".mkv", "key=", "\u202e", "\x1b[0m", "\u2028"}
)

func wantVisibleLine(t *testing.T, got string, limit int) {
	t.Helper()
	hidden := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) }
	if !utf8.ValidString(got) || strings.ContainsFunc(got, hidden) || utf8.RuneCountInString(got) > limit {
		t.Fatalf("%q is not one visible line of at most %d characters", got, limit)
	}
}

// Ж marks every part of what must not come out.
const mark = "Ж"

func FuzzLastPass(f *testing.F) {
	fuzztest.Seed(f, surroundings, markup...)
	key, phrase := "Ж0123Жabcd", `Ж1"Ж2&Ж3<Ж4 /Ж5`
	redactor := New([]config.Instance{{APIKey: config.NewSecret(key), Password: config.NewSecret(phrase)}})
	f.Fuzz(func(t *testing.T, text string) {
		if plain := visible(text); strings.Contains(plain, mark) || strings.Contains(plain, url.QueryEscape(mark)) {
			t.Skip("holds the mark itself")
		}
		for _, secret := range []string{key, phrase, url.QueryEscape(phrase), strings.Replace(key, "1", "1\u200b", 1)} {
			got := redactor.Line(strings.ReplaceAll(text, "¦", secret))
			if wantVisibleLine(t, got, outputCap); strings.Contains(got, mark) || strings.Contains(got, url.QueryEscape(mark+"3")) {
				t.Fatalf("part of %q is left in %q", secret, got)
			}
		}
	})
}

func FuzzAppText(f *testing.F) {
	fuzztest.Seed(f, surroundings, markup...)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, mark) {
			t.Skip("holds the mark itself")
		}
		for _, private := range []string{" https://Ж.example/Ж?a=Ж ", " /mnt/Ж/Ж.mkv ", ` D:\Ж\Ж.mkv `, " passkey=Ж "} {
			filled := strings.ReplaceAll(text, "¦", private)
			for limit, got := range map[int]string{MessageCap: Message(filled), TitleCap: Title(filled), ReasonCap: Reason(filled), LabelCap: Label(filled)} {
				if wantVisibleLine(t, got, limit); strings.Contains(got, mark) {
					t.Fatalf("part of %q is left in %q", private, got)
				}
			}
		}
	})
}
