// Command pack turns the binaries that GoReleaser built into npm tarballs, MCP bundles and
// server.json. Run it at the repository's root. It publishes nothing.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/go-json-experiment/json"
)

const description = "Lets a chat assistant run a home media stack over MCP"

// release is what GoReleaser built, and the names to publish it under, if any.
type release struct {
	dist, version         string
	npmName, registryName string
	binaries              []binary
}

type binary struct {
	Type string `json:"type"`
	Path string `json:"path"`
	Name string `json:"name"`
	OS   string `json:"goos"`
	Arch string `json:"goarch"`
}

func main() {
	var r release
	flag.StringVar(&r.dist, "dist", "dist", "GoReleaser's output folder. The packages go there too")
	flag.StringVar(&r.npmName, "npm-name", "", "an npm package name that you own (default: packages that cannot be published)")
	flag.StringVar(&r.registryName, "registry-name", "", "a name that you own in the MCP registry, as NAMESPACE/bosun (default: no server.json)")
	flag.Parse()
	if err := r.pack(); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func (r *release) pack() error {
	for _, step := range []func() error{r.checkNames, r.read, r.packNpm, r.packBundles, r.packRegistryEntry} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (r *release) checkNames() error {
	switch {
	case r.npmName != "" && !regexp.MustCompile(`^(@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*$`).MatchString(r.npmName):
		return errors.New("-npm-name is not a package name. Use NAME or @SCOPE/NAME, in lower case")
	case r.registryName == "":
		return nil
	case !regexp.MustCompile(`^[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+$`).MatchString(r.registryName):
		return errors.New("-registry-name is not a server's name. Use a reversed domain, a slash and a name")
	case r.npmName == "":
		return errors.New("-registry-name needs -npm-name, the package that server.json points to")
	}
	return nil
}

func (r *release) read() error {
	var artifacts []binary
	var metadata struct {
		Version string `json:"version"`
	}
	if err := errors.Join(readJSON(&artifacts, r.dist, "artifacts.json"), readJSON(&metadata, r.dist, "metadata.json")); err != nil {
		return fmt.Errorf("%w\nRun `goreleaser release --snapshot --clean` first", err)
	}
	if r.version = metadata.Version; !regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`).MatchString(r.version) {
		return fmt.Errorf("npm does not take the version %q. Build again with one such as 1.2.3", r.version)
	}
	for _, artifact := range artifacts {
		if artifact.Type == "Binary" {
			r.binaries = append(r.binaries, artifact)
		}
	}
	if r.binaries == nil {
		return fmt.Errorf("%s holds no binary. Run `goreleaser release --snapshot --clean` first", r.dist)
	}
	return nil
}

func readJSON(into any, path ...string) error {
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// nodeOS and nodeArch are the names that Node.js, npm and bundles use.
func (b binary) nodeOS() string {
	if b.OS == "windows" {
		return "win32"
	}
	return b.OS
}

func (b binary) nodeArch() string {
	if b.Arch == "amd64" {
		return "x64"
	}
	return b.Arch
}
