package main

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// packBundles writes one bundle for each operating system.
func (r *release) packBundles() error {
	for _, system := range []string{"darwin", "linux", "windows"} {
		// A manifest cannot choose by processor, and Windows on Arm runs the amd64 binary.
		binaries := slices.DeleteFunc(slices.Clone(r.binaries), func(b binary) bool { return b.OS != system || system == "windows" && b.Arch != "amd64" })
		if len(binaries) == 0 {
			continue
		}
		if err := r.write("bosun_"+r.version+"_"+system+".mcpb", asZip, r.bundle(binaries)...); err != nil {
			return err
		}
	}
	return nil
}

func (r *release) bundle(binaries []binary) []entry {
	var files []entry
	for _, b := range binaries {
		files = append(files, entry{name: "server/" + b.Arch + "/" + b.Name, mode: 0o755, source: b.Path})
	}
	entryPoint := files[0].name
	words := []string{"${__dirname}/" + entryPoint}
	if binaries[0].OS != "windows" {
		entryPoint = "server/start.sh"
		words = []string{"/bin/sh", "${__dirname}/" + entryPoint}
		files = append(files, entry{name: entryPoint, mode: 0o755, source: "packaging/mcpb/start.sh"})
	}
	// Claude Desktop shows no forms, so it cannot ask for approval itself.
	words = append(words, "mcp", "serve", "--client", "claude", "--approvals", "queue")

	fields, env := form(settings()), object{}
	for _, s := range fields {
		env[s.variable] = "${user_config." + strings.ToLower(s.variable) + "}"
	}
	manifest := object{
		"manifest_version": "0.3", "name": "bosun", "version": r.version, "description": description,
		"long_description": "Fill in the apps that you use and leave the rest blank. A destructive change waits until you approve it " +
			"with `bosun approvals` or in bosun's dashboard, so install the bosun command too.",
		"author": object{"name": "The bosun authors"}, "license": "MIT", "tools_generated": true,
		"compatibility": object{"platforms": []string{binaries[0].nodeOS()}},
		"server":        object{"type": "binary", "entry_point": entryPoint, "mcp_config": object{"command": words[0], "args": words[1:], "env": env}},
		"user_config":   fields,
	}
	return append([]entry{{name: "manifest.json", mode: 0o644, value: manifest}, licence}, files...)
}

// form is a manifest's user_config, in the order that the host is to show.
type form []setting

func (f form) MarshalJSONTo(out *jsontext.Encoder) error {
	if err := out.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, s := range f {
		if err := out.WriteToken(jsontext.String(strings.ToLower(s.variable))); err != nil {
			return err
		}
		// Without a default, a host passes on an unfilled field's placeholder.
		field := object{"type": "string", "title": s.title, "description": s.help, "sensitive": s.secret, "required": false, "default": ""}
		if err := json.MarshalEncode(out, field); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndObject)
}
