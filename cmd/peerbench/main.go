// Command peerbench measures bosun against other MCP servers for the *arrs, turn
// about on one simulated library. It needs Linux, and for the peers Node.js and npm.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"bosun/internal/sim"
)

func main() {
	films := flag.String("films", "20000", "library sizes, separated by commas")
	rounds := flag.Int("rounds", 5, "turns for each server")
	peers := flag.Bool("peers", true, "install and run the npm packages too")
	flag.Parse()
	if err := run(*films, *rounds, *peers); err != nil {
		fmt.Fprintln(os.Stderr, "peerbench:", err)
		os.Exit(1)
	}
}

func run(sizes string, rounds int, peers bool) error {
	if rounds < 1 {
		return errors.New("-rounds must be 1 or more")
	}
	folder, err := os.MkdirTemp("", "peerbench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	servers, err := prepare(folder, peers)
	if err != nil {
		return err
	}
	for size := range strings.SplitSeq(sizes, ",") {
		films, err := strconv.Atoi(strings.TrimSpace(size))
		if err != nil || films < pages*pageSize {
			return fmt.Errorf("-films takes numbers from %d up, such as 2000,20000", pages*pageSize)
		}
		if err := compare(folder, servers, films, rounds); err != nil {
			return err
		}
	}
	return nil
}

func compare(folder string, servers []server, films, rounds int) error {
	stack, err := sim.Start(sim.Options{Movies: films})
	if err != nil {
		return err
	}
	defer stack.Close()
	results := make([]samples, len(servers))
	// The first round warms the simulator and the file cache, and is not counted.
	for round := range rounds + 1 {
		for i, s := range servers {
			if round <= 1 {
				results[i] = samples{}
			}
			if err := s.turn(folder, stack, results[i]); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%d films, medians of %d", films, rounds)
	for _, s := range servers {
		fmt.Fprint(table, "\t", s.name)
	}
	for _, measure := range measures {
		own := median(results[0][measure])
		fmt.Fprintf(table, "\n%s\t%.1f", measure, own)
		for _, peer := range results[1:] {
			fmt.Fprintf(table, "\t%.1f (%.1f×)", median(peer[measure]), median(peer[measure])/own)
		}
	}
	fmt.Fprint(table, "\n\n")
	return table.Flush()
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
