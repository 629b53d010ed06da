package download

import (
	"encoding/base32"
	"encoding/hex"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"bosun/internal/fault"
	"bosun/internal/testkit/fuzztest"
)

func FuzzMagnet(f *testing.F) {
	const hash = "0123456789abcdef0123456789abcdef01234567"
	fuzztest.Seed(f, []string{
		"magnet:?xt=urn:btih:" + hash + "&dn=A+Film;x&tr=https%3A%2F%2Ft.example%2FPRIVATE%2Fannounce",
		"magnet:?dn=a&XT.1=urn:btih:AERUKZ4JVPG66AJDIVTYTK6N54ASGRLH&xt=urn:btmh:1220", "https://t.example/PRIVATE.torrent",
	}, "&xt=urn:btih:"+hash, "&tr=", "%0A", "%3", "=", "#", "\u2028")
	wellFormed := regexp.MustCompile(`^magnet:\?[^\s\pZ\p{Cc}]+$`)
	f.Fuzz(func(t *testing.T, link string) {
		magnet, err := ParseMagnet(link)
		if failure := fault.From(err); failure != nil {
			if failure.Code != fault.InvalidInput || !failure.Unsent || strings.Contains(failure.Error(), "PRIVATE") {
				t.Fatalf("the refusal is %+v", failure)
			}
			return
		}
		raw, _ := hex.DecodeString(magnet.Hash)
		spelt, _ := url.QueryUnescape(link)
		spelt = strings.ToUpper(spelt)
		named := strings.Contains(spelt, "BTIH:"+strings.ToUpper(magnet.Hash)) || strings.Contains(spelt, "BTIH:"+base32.StdEncoding.EncodeToString(raw))
		if !wellFormed.MatchString(link) || len(raw) != 20 || magnet.Hash != hex.EncodeToString(raw) || !named || strings.ContainsAny(magnet.Name, "\r\n") {
			t.Fatalf("this was let through, as %+v", magnet)
		}
		// A client could take either of two hashes.
		if _, err := ParseMagnet(link + "&xt=urn:btih:" + strings.Repeat("f", 40)); err == nil {
			t.Fatal("a second torrent was let through")
		}
	})
}
