package media_test

import (
	"slices"
	"testing"

	"bosun/internal/media"
)

func TestNamesListed(t *testing.T) {
	for warning, want := range map[string][]string{
		"Indexers unavailable due to failures: A: one, B":           {"A: one", "B"},
		"Indexeurs indisponibles en raison d'échecs : A, B":         {"A", "B"},
		"下列索引器因错误不可用：A, B":                                          {"A", "B"},
		"Hakupalvelut eivät ole virheiden vuoksi käytettävissä: A.": {"A"},
		"All indexers are unavailable due to failures":              nil,
	} {
		if got := media.NamesListed(warning); !slices.Equal(got, want) {
			t.Errorf("%q lists %q, want %q", warning, got, want)
		}
	}
}

func TestFirstNamed(t *testing.T) {
	names := []string{"", "qBittorrent", "qBittorrent 4K", "Seedbox", "Seed", "comm", "Mr. Box"}
	for warning, want := range map[string]string{
		"Unable to communicate with qBittorrent. Refused":                      "qBittorrent",
		"Unable to communicate with Mr. Box. Refused":                          "Mr. Box",
		"Kommunikation mit qBittorrent 4K nicht möglich.":                      "qBittorrent 4K",
		"Seedbox ile iletişim kurulamıyor. Failed to connect to qBittorrent":   "Seedbox",
		"无法与Seedbox进行通讯. Failed to connect to qBittorrent":                     "Seedbox",
		"Unable to communicate with Another. Failed to connect to qBittorrent": "",
	} {
		if got := media.FirstNamed(warning, names); got != want {
			t.Errorf("%q names %q, want %q", warning, got, want)
		}
	}
}
