package main

import "errors"

// packRegistryEntry fills in packaging/server.json.
func (r *release) packRegistryEntry() error {
	if r.registryName == "" {
		return nil
	}
	var server struct {
		Packages []object `json:"packages"`
	}
	var whole object
	if err := errors.Join(readJSON(&server, "packaging/server.json"), readJSON(&whole, "packaging/server.json")); err != nil {
		return err
	}
	var variables []object
	for _, s := range settings() {
		variables = append(variables, object{"name": s.variable, "description": s.title + ". " + s.help, "isSecret": s.secret})
	}
	npm := server.Packages[0]
	npm["identifier"], npm["version"], npm["environmentVariables"] = r.npmName, r.version, variables
	whole["name"], whole["version"], whole["packages"] = r.registryName, r.version, server.Packages
	return r.write("server.json", asPlainFile, entry{value: whole})
}
