// Command tooldoc rewrites the tool reference and the snapshots of bosun's public
// interface from the code. Run it from the repository's root.
package main

import (
	"io"
	"log"
	"os"
	"slices"

	"bosun/internal/apps"
	"bosun/internal/bosun"
	"bosun/internal/catalog"
	"bosun/internal/cli"
	"bosun/internal/config"
)

func main() {
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for path, text := range files {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns each file by its path. They describe every tool, offered or not.
func generate() (map[string]string, error) {
	settings, err := config.FromEnvironment(apps.All, nil)
	if err != nil {
		return nil, err
	}
	bosun := bosun.New(bosun.Options{Settings: settings, Log: io.Discard})
	defer bosun.Close()
	tools := slices.DeleteFunc(slices.Clone(bosun.Catalog.Tools()), func(t *catalog.Tool) bool { return len(t.Operations) == 0 })
	schemas, err := schemaSnapshot(tools)
	return map[string]string{
		"docs/tools.md":      reference(tools),
		"api/tools.json":     schemas,
		"api/operations.txt": dispatchedSnapshot(tools),
		"api/commands.txt":   commandSnapshot(cli.Root(&cli.Process{})),
	}, err
}
