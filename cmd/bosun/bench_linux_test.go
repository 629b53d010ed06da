package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/sim"
)

const (
	listTools = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	films     = 20_000
)

// peakMB is the most memory that bosun has had resident. Its rusage would count the parent's too.
func (s *server) peakMB() float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	if _, scanErr := fmt.Sscan(rest, &kibibytes); scanErr != nil {
		s.t.Fatal(err, scanErr)
	}
	return kibibytes * 1024 / 1e6
}

// cpu is how long bosun's threads have run so far, which other load on the machine hardly changes.
func (s *server) cpu() (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", s.Process.Pid))
	for _, thread := range threads {
		stat, err := os.ReadFile(thread)
		var ran time.Duration
		if _, scanErr := fmt.Sscan(string(stat), &ran); scanErr != nil {
			s.t.Fatal(err, scanErr)
		}
		total += ran
	}
	return total
}

// figures collects a value a round for each unit, and reports their medians and the highest peak.
type figures map[string][]float64

func (f figures) add(s *server, elapsed, cpuBefore time.Duration) {
	f["ms"] = append(f["ms"], elapsed.Seconds()*1000)
	f["cpu-ms"] = append(f["cpu-ms"], (s.cpu()-cpuBefore).Seconds()*1000)
	f["peak-MB"] = append(f["peak-MB"], s.peakMB())
}

func (f figures) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for _, unit := range []string{"ms", "cpu-ms"} {
		b.ReportMetric(slices.Sorted(slices.Values(f[unit]))[len(f[unit])/2], unit)
	}
	b.ReportMetric(slices.Max(f["peak-MB"]), "peak-MB")
}

func (f figures) ask(s *server, line string) []byte {
	cpu, began := s.cpu(), time.Now()
	answer := s.ask(line)
	f.add(s, time.Since(began), cpu)
	return answer
}

// benchEnv passes GOGC on, so that settings of the collector can be compared.
func benchEnv(b *testing.B, options sim.Options) []string {
	program(b)
	_, env := simulate(b, options)
	return append(env, "GOGC="+os.Getenv("GOGC"), "ARR_UPSTREAM_TIMEOUT_MS=600000")
}

func BenchmarkStartToToolList(b *testing.B) {
	env, f := benchEnv(b, sim.Options{}), figures{}
	for b.Loop() {
		began := time.Now()
		s := start(b, env, "mcp", "serve")
		s.ask(listTools)
		f.add(s, time.Since(began), 0)
		s.stop()
	}
	f.report(b)
	s := start(b, env, "mcp", "serve", "--groups", "arr,releases")
	defer s.stop()
	b.ReportMetric(float64(len(s.ask(listTools))), "arr-list-bytes")
}

func BenchmarkLibrary(b *testing.B) {
	env := benchEnv(b, sim.Options{Movies: films})
	firstPage := toolCall("arr_library_query", `{"view":"movies"}`)
	// warm runs rounds against a bosun that has read the library.
	warm := func(round func(s *server, f figures, cursor string) string) func(*testing.B) {
		return func(b *testing.B) {
			s, f := start(b, env), figures{}
			defer s.stop()
			cursor := outcome(b, s.ask(firstPage)).Str("continuation.cursor")
			for b.Loop() {
				cursor = round(s, f, cursor)
			}
			f.report(b)
		}
	}
	b.Run("FirstPage", func(b *testing.B) {
		f := figures{}
		for b.Loop() {
			s := start(b, env)
			outcome(b, f.ask(s, firstPage))
			s.stop()
		}
		f.report(b)
	})
	b.Run("LaterPage", warm(func(s *server, f figures, cursor string) string {
		return outcome(s.t, f.ask(s, toolCall("arr_library_query", `{"view":"movies","cursor":%q}`, cursor))).Str("continuation.cursor")
	}))
	b.Run("TitleSearch", warm(func(s *server, f figures, _ string) string {
		return outcome(s.t, f.ask(s, toolCall("arr_library_query", `{"view":"movies","query":"silver bridge"}`))).Str("continuation.cursor")
	}))
	b.Run("ReadAgain", warm(func(s *server, f figures, _ string) string {
		return outcome(s.t, f.ask(s, toolCall("arr_library_query", `{"view":"movies","fresh":true}`))).Str("continuation.cursor")
	}))
}
