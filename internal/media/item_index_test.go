package media

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestItemIndexAtPath(t *testing.T) {
	index := NewItemIndex(time.Time{}, nil, []*Item{
		{ID: "heat", Kind: KindMovie, Paths: []string{"/films/Heat/Heat.mkv", "/films/Heat/Heat 4K.mkv"}},
		{ID: "loose", Kind: KindMovie, Paths: []string{"/films/Loose.mkv"}},
		{ID: "copy", Kind: KindMovie, Paths: []string{"/archive/Heat/Heat.mkv"}},
		{ID: "show", Kind: KindSeries, Paths: []string{`D:\TV\Show`}},
		{ID: "heat", Kind: KindMovie, Paths: []string{"/twice/Again.mkv"}},
	})
	for path, want := range map[string]string{
		"/films/Heat/Heat 4K.mkv":       "heat true",
		"/films/Heat/":                  "heat true",
		"/mnt/Heat/Heat.mkv":            "heat copy false",
		"/films/Heat/Another.mkv":       "false",
		"/films/Absent.mkv":             "false",
		`d:/tv/show/Season 1/E01.mkv`:   "show true",
		"/tv/Show/Season 1/E01/E01.mkv": "show false",
		"/tv/Show 2/E01.mkv":            "false",
		"/twice/Again.mkv":              "false",
		"/":                             "false",
		`C:\`:                           "false",
		"":                              "false",
	} {
		found, exact := index.AtPath(path)
		var got []string
		for _, item := range found {
			got = append(got, item.ID)
		}
		if got := strings.Join(append(got, fmt.Sprint(exact)), " "); got != want {
			t.Errorf("AtPath(%q) = %s, want %s", path, got, want)
		}
	}
}

func TestItemIndexFind(t *testing.T) {
	index := NewItemIndex(time.Time{}, nil, []*Item{
		{ID: "film", Kind: KindMovie, ProviderIDs: ProviderIDs{TMDB: 7, IMDB: "tt1"}},
		{ID: "series", Kind: KindSeries, ProviderIDs: ProviderIDs{TMDB: 7}},
		{ID: "unmatched", Kind: KindMovie},
	})
	for _, c := range []struct {
		kind Kind
		ids  ProviderIDs
		want int
	}{{"", ProviderIDs{TMDB: 7}, 2}, {KindMovie, ProviderIDs{TMDB: 7, IMDB: "TT1"}, 1}, {KindMovie, ProviderIDs{TMDB: 8, IMDB: "tt1"}, 1}, {"", ProviderIDs{}, 0}} {
		if found := index.Find(c.kind, c.ids); len(found) != c.want {
			t.Errorf("Find(%q, %+v) gives %d, want %d", c.kind, c.ids, len(found), c.want)
		}
	}
}
