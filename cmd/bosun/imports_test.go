package main

import (
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages of the program from the bottom up. A package imports only those
// of earlier layers, and those in shared. A name that ends in /* stands for each other package in that folder.
var layers = [][]string{
	{"media", "fault", "lists", "catalog/jsontree", "apps/upstream/heap"},
	{"cache", "store", "judge/diagnose", "judge/reclaim"},
	{"routine/schedule", "catalog/ref", "stack/library", "judge/*", "server/signin"},
	{"config"},
	{"redact", "apps/upstream"},
	{"apps/*", "routine/notify", "gate"},
	{"apps"},
	{"stack", "gate/*", "cli/kit"},
	{"facts"},
	{"ops"},
	{"catalog"},
	{"gate/activity", "routine"},
	{"backup"},
	{"tools/*"},
	{"bosun"},
	{"server/mcpserver", "cli/setup"},
	{"server/web", "server/dashboard"},
	{"cli"},
}

// shared are the packages that their kin may build on. Otherwise no adapter imports another, nor a group of tools another.
var shared = []string{"apps/download", "apps/jellyfin", "apps/mediaserver", "apps/servarr", "gate/connections", "tools/requests", "tools/servers", "tools/titles"}

// pure are the packages that only decide, and worldly is the part of the standard library that would let them do more.
var (
	pure    = []string{"media", "lists", "judge/*"}
	worldly = regexp.MustCompile(`^(os|net|syscall|database|log|math/rand|crypto/rand)(/|$)`)
)

// confined are the packages that may import no more of ours than is listed.
var confined = map[string][]string{
	"media": {}, "lists": {}, "judge/diagnose": {"media"}, "judge/reclaim": {"media"}, "judge/triage": {"media", "judge/diagnose"},
	// The simulator must not come to agree with an adapter by sharing its code.
	"sim": {"sim/*"}, "sim/*": {"sim/*"},
}

// only names who alone may import a package.
var only = map[string][]string{
	"sim": {"cli"},
	// Every request to an app goes through upstream, which refuses a write that did not pass the gate.
	"net/http": {
		"apps/*", "routine/notify", "config", "cli", "cli/setup", "server/mcpserver", "server/web", "server/dashboard", "sim", "sim/*",
	},
	"modernc.org/sqlite": {"store"},
	"os/exec":            {},
	"testing":            {},
	"github.com/modelcontextprotocol/go-sdk/mcp": {"server/mcpserver", "cli"},
}

// kin is the name that stands for a package and its neighbours.
func kin(name string) string { return path.Dir(name) + "/*" }

func listed(names []string, name string) bool {
	return slices.Contains(names, name) || slices.Contains(names, kin(name))
}

// layerOf is -1 for a package that is in none.
func layerOf(name string) int {
	own := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) })
	if own >= 0 {
		return own
	}
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, kin(name)) })
}

func confinementOf(name string) (allowed []string, isConfined bool) {
	if allowed, ok := confined[name]; ok {
		return allowed, true
	}
	allowed, ok := confined[kin(name)]
	return allowed, ok
}

func TestImportsPointOneWay(t *testing.T) {
	const ours = "bosun/internal/"
	packages, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, ".").Output()
	if err != nil || !strings.Contains(string(packages), ours+"gate ") {
		t.Fatalf("go list: %v\n%s", err, packages)
	}

	for line := range strings.Lines(string(packages)) {
		paths := strings.Fields(line)
		from, isOurs := strings.CutPrefix(paths[0], ours)
		if !isOurs {
			continue
		}

		allowed, isConfined := confinementOf(from)
		if !isConfined && layerOf(from) < 0 {
			t.Errorf("%s is in the program but in no layer", from)
		}

		for _, imported := range paths[1:] {
			to, isOurs := strings.CutPrefix(imported, ours)
			importers, isRestricted := only[to]

			switch {
			case isRestricted && !listed(importers, from):
				t.Errorf("%s imports %s, which is only for %v", from, to, importers)
			case listed(pure, from) && worldly.MatchString(imported):
				t.Errorf("%s imports %s, but takes its facts from its caller", from, imported)
			case isRestricted || !isOurs:
			case isConfined && !listed(allowed, to):
				t.Errorf("%s imports %s, but may import only %v", from, to, allowed)
			case isConfined || kin(to) == kin(from) && slices.Contains(shared, to):
			case layerOf(to) < 0 || layerOf(to) >= layerOf(from):
				t.Errorf("%s imports %s, which is not below it", from, to)
			}
		}
	}
}
