package main

import (
	"os"
	"slices"
	"testing"

	"bosun/internal/sim"
)

// BenchmarkMediaServer builds the index of 50,000 titles, ranks them all by watch
// state, and builds the index again while a cursor still holds the first.
func BenchmarkMediaServer(b *testing.B) {
	program(b)
	stack, env := simulate(b, sim.Options{Movies: 50_000, Series: 5_000}) // Nine films in ten have a file.
	env = slices.Concat(env, stack.Plex.Env(), stack.Jellyfin.Env(), []string{"GOGC=" + os.Getenv("GOGC")})
	for app, call := range map[string]func(operation, arguments string) string{
		"Plex": func(view, arguments string) string { return toolCall("plex_query", `{"view":%q,%s}`, view, arguments) },
		"Jellyfin": func(operation, arguments string) string {
			return toolCall("apps_read", `{"app":"jellyfin","operation":%q,"arguments":{%s}}`, operation, arguments)
		},
	} {
		b.Run(app, func(b *testing.B) {
			f := figures{}
			for b.Loop() {
				s := start(b, env)
				f.ask(s, call("find", `"tmdbId":653`))
				ranked := s.ask(call("watch_state", `"pageSize":25`))
				s.ask(call("find", `"tmdbId":653,"fresh":true`))
				if all := parse(b, ranked).Get("result.structuredContent"); all.Str("page.total") != "50021" || all.Str("unchecked") != "" {
					b.Fatalf("%s", ranked)
				}
				f["peak-MB"] = append(f["peak-MB"], s.peakMB())
				s.stop()
			}
			f.report(b)
		})
	}
}
