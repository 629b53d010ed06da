package main

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

// BenchmarkFiftyClients holds 50 connections, half of each era, for a minute. Each calls again as soon as
// it is answered, up to 30 times a second, and every tenth call changes a film of its own.
func BenchmarkFiftyClients(b *testing.B) {
	const clients, hold, pace = 50, time.Minute, time.Second / 30
	for b.Loop() {
		stack, env := simulate(b, sim.Options{Movies: 200})
		s, url := listen(b, command(b, env, serveWords...))
		hosts, changes := make([]*bosuntest.Host, clients), make([]args, clients)
		for i := range hosts {
			hosts[i] = bosuntest.Connect(b, bosuntest.OverHTTP(url, newToken(b, env, fmt.Sprint("client-", i))), eras[i%2], nil)
			film := hosts[i].Call("arr_library_query", args{"view": "movies", "pageSize": clients}).Get("applications.0.data.items." + strconv.Itoa(i))
			changes[i] = args{"intent": "set_monitoring", "mode": "apply", "items": []string{film.Str("reference")}}
		}
		took := make([][]time.Duration, clients)
		var running sync.WaitGroup
		cpu, began := s.cpu(), time.Now()
		for i, h := range hosts {
			running.Go(func() {
				for n, ticks := 1, time.Tick(pace); time.Since(began) < hold; n++ {
					name, arguments := "arr_library_query", args{"view": "movies", "pageSize": 5}
					if n%10 == 0 {
						name, arguments = "arr_library_change", changes[i]
						arguments["monitored"] = n%20 == 0
					}
					asked := time.Now()
					if result := h.Try(name, arguments); result.Failed {
						b.Errorf("client %d, call %d: %s", i, n, result.Text)
						return
					}
					took[i] = append(took[i], time.Since(asked))
					<-ticks
				}
			})
		}
		running.Wait()
		elapsed, all := time.Since(began), slices.Sorted(slices.Values(slices.Concat(took...)))
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(len(all)), "calls")
		b.ReportMetric(float64(len(stack.Radarr.Writes())), "writes")
		b.ReportMetric(float64(len(all))/elapsed.Seconds(), "calls/s")
		b.ReportMetric(all[len(all)/2].Seconds()*1000, "median-ms")
		b.ReportMetric(all[len(all)*99/100].Seconds()*1000, "p99-ms")
		b.ReportMetric((s.cpu()-cpu).Seconds()*1000/float64(len(all)), "cpu-ms/call")
		b.ReportMetric(s.peakMB(), "peak-MB")

		logged := map[string]int{}
		for _, row := range rows(b, env, "activity", "--status", "success", "--limit", "1000000") {
			logged[row.Str("caller")]++
		}
		for i := range hosts {
			if got, want := logged[fmt.Sprint("client-", i)], 1+len(took[i]); got != want {
				b.Errorf("client %d made %d calls, and %d were logged", i, want, got)
			}
		}
	}
}
