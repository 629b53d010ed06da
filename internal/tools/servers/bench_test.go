package servers_test

import (
	"testing"

	"bosun/internal/media"
	"bosun/internal/sim"
	"bosun/internal/stack"
	"bosun/internal/testkit/bosuntest"
)

func BenchmarkWarmLookupAt20000Titles(b *testing.B) {
	bosun := bosuntest.Start(b, bosuntest.Options{Apps: []string{"plex"}, Sim: sim.Options{Movies: 20_000, Series: 2_000, Observe: quiet}})
	server := stack.Having[media.Server](bosun.Core.Catalog.Stack())[0].Client
	index, err := server.Index(b.Context(), false)
	if err != nil {
		b.Fatal(err)
	}
	film := index.Find(media.KindMovie, media.ProviderIDs{TMDB: 2_010_000})[0]
	for name, look := range map[string]func(*media.ItemIndex) []*media.Item{
		"id": func(x *media.ItemIndex) []*media.Item { return x.Find(media.KindMovie, film.ProviderIDs) },
		"path": func(x *media.ItemIndex) []*media.Item {
			found, _ := x.AtPath(film.Paths[0])
			return found
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if warm, err := server.Index(b.Context(), false); err != nil || len(look(warm)) != 1 {
					b.Fatal("not found", err)
				}
			}
		})
	}
}
