package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// localName is the launcher's name while it has none in the registry.
const localName = "bosun-mcp"

// packNpm writes a package for each binary, and the launcher that picks one.
func (r *release) packNpm() error {
	name := cmp.Or(r.npmName, localName)
	var platforms []string
	holders := object{}
	for _, b := range r.binaries {
		platform := b.nodeOS() + "-" + b.nodeArch()
		platforms, holders[name+"-"+platform] = append(platforms, platform), r.version
		fields := object{
			"description": "The bosun binary for " + platform + ". Install " + name + " instead",
			"os":          []string{b.nodeOS()}, "cpu": []string{b.nodeArch()},
			"preferUnplugged": true, // Yarn would keep the binary in a zip, where it cannot run.
		}
		if err := r.writeNpm(name+"-"+platform, fields, entry{name: b.Name, mode: 0o755, source: b.Path}); err != nil {
			return err
		}
	}
	slices.Sort(platforms)
	fields := object{"description": description, "bin": object{"bosun": "bosun.js"}, "engines": object{"node": ">=18"}, "bosunPlatforms": platforms}
	// Without a name that we own, npm must not look in the registry for the binaries.
	if r.npmName != "" {
		fields["optionalDependencies"] = holders
	}
	if r.registryName != "" {
		fields["mcpName"] = r.registryName // The MCP registry's proof that the package is the server's.
	}
	return r.writeNpm(name, fields,
		entry{name: "bosun.js", mode: 0o755, source: "packaging/npm/bosun.js"},
		entry{name: "README.md", mode: 0o644, source: "README.md"},
	)
}

func (r *release) writeNpm(name string, fields object, files ...entry) error {
	manifest := object{"name": name, "version": r.version, "license": "MIT", "private": r.npmName == ""}
	maps.Copy(manifest, fields)
	file := strings.NewReplacer("@", "", "/", "-").Replace(name) + "-" + r.version + ".tgz"
	return r.write("npm/"+file, asNpmTarball, append([]entry{{name: "package.json", mode: 0o644, value: manifest}, licence}, files...)...)
}
