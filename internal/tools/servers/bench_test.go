package servers_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"bosun/internal/bosuntest"
	"bosun/internal/config"
	"bosun/internal/core"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/sim"
	"bosun/internal/stack"
	"bosun/internal/tool"
)

// measuredApp makes the test binary act as bosun, so that the simulator's memory is not counted.
const measuredApp = "MEASURED_MEDIA_SERVER"

func TestMain(m *testing.M) {
	app := os.Getenv(measuredApp)
	if app == "" {
		m.Run()
	} else if err := measure(app); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// measure builds the index, ranks every title by watch state and builds the
// index again while a cursor holds the first. It prints the titles, and the most memory that Go has had from the system.
func measure(app string) error {
	settings, err := config.Load(os.Environ())
	if err != nil {
		return err
	}
	bosun := core.New(core.Options{Settings: settings, Log: io.Discard})
	defer bosun.Close()
	titles := 0
	for _, call := range []struct {
		operation string
		arguments args
	}{{"find", args{"tmdbId": 653}}, {"watch_state", nil}, {"find", args{"tmdbId": 653, "fresh": true}}} {
		name, arguments := request(app, call.operation, call.arguments)
		encoded, _ := json.Marshal(arguments)
		reply, err := bosun.Catalog.Call(context.Background(), tool.Request{Caller: gate.Caller{Profile: gate.Observe}, Tool: name, Arguments: encoded})
		var result struct{ Page struct{ Total int } }
		if err != nil || reply.Failed || json.Unmarshal(reply.Structured, &result) != nil || bytes.Contains(reply.Structured, []byte(`"unchecked"`)) {
			return errors.Join(err, errors.New(reply.Text))
		}
		titles = max(titles, result.Page.Total)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	fmt.Println(titles, memory.Sys)
	return nil
}

// Nine in ten generated films have a file.
func BenchmarkMemoryAt50000Titles(b *testing.B) {
	world, err := sim.Start(sim.Options{Movies: 50_000, Series: 5_000})
	if err != nil {
		b.Fatal(err)
	}
	defer world.Close()
	for app, env := range map[string][]string{"plex": world.Plex.Env(), "jellyfin": world.Jellyfin.Env()} {
		b.Run(app, func(b *testing.B) {
			var titles, peak float64
			for b.Loop() {
				child := exec.CommandContext(b.Context(), os.Args[0])
				child.Env = append([]string{measuredApp + "=" + app, "BOSUN_HOME=" + b.TempDir()}, env...)
				out, err := child.CombinedOutput()
				if _, unread := fmt.Sscan(string(out), &titles, &peak); err != nil || unread != nil {
					b.Fatalf("%v: %s", err, out)
				}
			}
			b.ReportMetric(titles, "titles")
			b.ReportMetric(peak/1e6, "peak-MB")
		})
	}
}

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
