package main

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages of the program from the bottom up. A package imports only those
// of earlier layers, and those in shared: a name that ends in / stands for every package under it.
var layers = [][]string{
	{"media", "fault", "doc", "lists", "memory"},
	{"cache", "store", "diagnose", "reclaim"},
	{"schedule", "ref", "library", "triage", "signin"},
	{"config"},
	{"redact", "upstream"},
	{"apps/", "notify", "gate"},
	{"stack", "approval", "policy", "kit"},
	{"tool"},
	{"activity", "routine"},
	{"backup"},
	{"tools/"},
	{"core"},
	{"mcpserver", "setup"},
	{"web", "dashboard"},
	{"cli"},
}

// shared are the packages that their kin may build on. Otherwise no adapter imports another, nor a group of tools another.
var shared = []string{"apps/download", "apps/mediaserver", "apps/servarr", "tools/servers"}

// pure are the packages that only decide, and worldly is the part of the standard library that would let them do more.
var (
	pure    = []string{"media", "lists", "diagnose", "triage", "reclaim"}
	worldly = regexp.MustCompile(`^(os|net|syscall|database|log|math/rand|crypto/rand)(/|$)`)
)

// confined are the packages that may import no more of ours than is listed.
var confined = map[string][]string{
	"media": {}, "lists": {}, "diagnose": {"media"}, "reclaim": {"media"}, "triage": {"media", "diagnose"},
	// The simulator must not come to agree with an adapter by sharing its code.
	"sim": {"sim/"}, "sim/": {"sim/"},
}

// only names who alone may import a package.
var only = map[string][]string{
	"sim": {"cli"},
	// Every request to an app goes through upstream, which refuses a write that did not pass the gate.
	"net/http":           {"upstream", "apps/", "notify", "config", "setup", "mcpserver", "web", "dashboard", "cli", "sim", "sim/"},
	"modernc.org/sqlite": {"store"},
	"os/exec":            {},
	"testing":            {},
	"github.com/modelcontextprotocol/go-sdk/mcp": {"mcpserver", "cli"},
}

// family is the name under which the tables above know a package.
func family(name string) string {
	if top, _, nested := strings.Cut(name, "/"); nested {
		return top + "/"
	}
	return name
}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, family(name)) })
}

func TestImportsPointOneWay(t *testing.T) {
	const ours = "bosun/internal/"
	listed, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, ".").Output()
	if err != nil || !strings.Contains(string(listed), ours+"gate ") {
		t.Fatalf("go list: %v\n%s", err, listed)
	}
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		from, isOurs := strings.CutPrefix(paths[0], ours)
		if !isOurs {
			continue
		}
		allowed, isConfined := confined[family(from)]
		if !isConfined && layerOf(from) < 0 {
			t.Errorf("%s is in the program but in no layer", from)
		}
		for _, path := range paths[1:] {
			to, isOurs := strings.CutPrefix(path, ours)
			switch importers, isRestricted := only[to]; {
			case isRestricted && !slices.Contains(importers, family(from)):
				t.Errorf("%s imports %s, which is only for %v", from, to, importers)
			case slices.Contains(pure, from) && worldly.MatchString(path):
				t.Errorf("%s imports %s, but takes its facts from its caller", from, path)
			case isRestricted || !isOurs:
			case isConfined && !slices.Contains(allowed, family(to)):
				t.Errorf("%s imports %s, but may import only %v", from, to, allowed)
			case isConfined || family(to) == family(from) && slices.Contains(shared, to):
			case layerOf(to) < 0 || layerOf(to) >= layerOf(from):
				t.Errorf("%s imports %s, which is not below it", from, to)
			}
		}
	}
}
