package facts

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"bosun/internal/media"
)

func TestPastPlaysFindTheirTitle(t *testing.T) {
	item := &media.Item{ID: "7", Kind: media.KindMovie, Name: "Nördliches Rauschen", Year: 1998}
	other := &media.Item{ID: "8", Kind: media.KindMovie, Name: "Northern Static", Year: 1998}
	index := media.NewItemIndex(time.Time{}, nil, []*media.Item{item, other})
	title := watchedTitle{kind: media.KindMovie, ids: media.ProviderIDs{TMDB: 5}, name: "Northern Static", year: 1998}

	server := Server{}
	server.Name = "plex"
	listings := []listing{{server: server, item: item}}

	certain := []media.Viewer{{User: "guest", UserID: "2", Server: "plex", Finished: 1, LastPlayed: 100}}
	uncertain := slices.Clone(certain)
	uncertain[0].Uncertain = true

	for name, c := range map[string]struct {
		play media.PastPlay
		want []media.Viewer
	}{
		"by the server's id":          {media.PastPlay{TitleID: "7", Name: item.Name}, certain},
		"by a provider id":            {media.PastPlay{ProviderIDs: title.ids, Name: "Another Name"}, certain},
		"by name, a year off":         {media.PastPlay{Name: "northern static!", Year: 1999}, uncertain},
		"by the server's name for it": {media.PastPlay{TitleID: "gone", Name: item.Name}, uncertain},
		"under an id that was reused": {media.PastPlay{TitleID: "7", Name: "Another Name"}, uncertain},
		"a remake":                    {media.PastPlay{Name: "Northern Static", Year: 2024}, nil},
		"a namesake that is listed":   {media.PastPlay{TitleID: "8", Name: "Northern Static", Year: 1998}, nil},
		"a series of that name":       {media.PastPlay{Kind: media.KindSeries, Name: "Northern Static"}, nil},
	} {
		play := c.play
		play.Kind = cmp.Or(play.Kind, media.KindMovie)
		play.User = "guest"
		play.UserID = "2"
		play.At = 100
		play.Finished = true

		kept := &histories{plays: playIndex{}}
		kept.plays.add("plex", index, []media.PastPlay{play})

		if got := joinWatch(title, listings, nil, kept).Viewers; !slices.Equal(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
