// Package fuzztest gives a fuzz target inputs for plain `go test`, the same ones every time.
package fuzztest

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// awkward is what parsers of any format trip on.
var awkward = []string{" ", "\n", "\r\n", "\t", "\x00", "\xff", "\u200b", "\u00a0", "\ufeff", "é", "İ", `"`, "'", `\`, "/", ".", ",", ":", "-", "%", "0", "-1", "1e999"}

// Inputs returns the corpus and then some hundreds of variations on it, with words of the format spliced in.
func Inputs(corpus []string, words ...string) []string {
	count := 400
	if testing.Short() {
		count = 40
	}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	pieces, inputs := slices.Concat(words, words, awkward), slices.Clone(corpus)
	for range count {
		text := pick(corpus)
		for range 1 + random.IntN(3) {
			from := random.IntN(len(text) + 1)
			to := min(len(text), from+random.IntN(8))
			switch other := pick(corpus); random.IntN(5) {
			case 0:
				text = text[:from] + text[to:]
			case 1:
				text = text[:from] + other[random.IntN(len(other)+1):]
			case 2:
				text = text[:from] + pick(pieces) + text[to:]
			default:
				text = text[:from] + pick(pieces) + text[from:]
			}
		}
		inputs = append(inputs, text)
	}
	return inputs
}

// Seed adds Inputs to a target that takes one text.
func Seed(f *testing.F, corpus []string, words ...string) {
	for _, input := range Inputs(corpus, words...) {
		f.Add(input)
	}
}
