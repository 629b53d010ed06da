package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

const (
	pages    = 5
	pageSize = 25
)

// server is one contender.
type server struct {
	name    string
	command []string
	// page returns the call for a page, from 0, given the answer to the one before.
	page func(number int, previous []byte) string
}

var cursorPattern = regexp.MustCompile(`"cursor":("[^"]+")`)

func arrPage(_ int, previous []byte) string {
	cursor := ""
	if found := cursorPattern.FindSubmatch(previous); found != nil {
		cursor = `,"cursor":` + string(found[1])
	}
	return fmt.Sprintf(`{"name":"arr_library_query","arguments":{"view":"movies","pageSize":%d%s}}`, pageSize, cursor)
}

func offsetPage(number int, _ []byte) string {
	return fmt.Sprintf(`{"name":"radarr_get_movies","arguments":{"limit":%d,"offset":%d}}`, pageSize, number*pageSize)
}

// prepare builds bosun as a release does, and installs the peers, all inside folder.
func prepare(folder string, peers bool) ([]server, error) {
	program := filepath.Join(folder, "bosun")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", program, "bosun/cmd/bosun")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building bosun: %w\n%s", err, output)
	}
	servers := []server{{"bosun", []string{program, "mcp", "serve"}, arrPage}}
	if !peers {
		return servers, nil
	}
	install := exec.Command("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", folder, "mcp-arr@0.3.0", "mcp-arr-server@1.7.3")
	if output, err := install.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("installing the peers: %w\n%s", err, output)
	}
	script := func(path string) []string { return []string{"node", filepath.Join(folder, "node_modules", path)} }
	return append(servers,
		server{"mcp-arr 0.3.0", script("mcp-arr/dist/cli.js"), arrPage},
		server{"mcp-arr-server 1.7.3", script("mcp-arr-server/dist/index.js"), offsetPage},
	), nil
}
