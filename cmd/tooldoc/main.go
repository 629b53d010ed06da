// Command tooldoc rewrites docs/tools.md from the catalog. Run it from the repository's root.
package main

import (
	"io"
	"log"
	"os"

	"bosun/internal/config"
	"bosun/internal/core"
)

const page = "docs/tools.md"

func main() {
	text, err := generate()
	if err == nil {
		err = os.WriteFile(page, []byte(text), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// generate describes every tool, offered or not.
func generate() (string, error) {
	settings, err := config.FromEnvironment(nil)
	if err != nil {
		return "", err
	}
	bosun := core.New(core.Options{Settings: settings, Log: io.Discard})
	defer bosun.Close()
	return reference(bosun.Catalog.Tools()), nil
}
