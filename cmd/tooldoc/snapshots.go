package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bosun/internal/catalog"
	"bosun/internal/server/mcpserver"
)

// schemaSnapshot is the tool list as a host gets it, a value a line.
func schemaSnapshot(tools []*catalog.Tool) (string, error) {
	listed := make([]*mcp.Tool, len(tools))
	for i, t := range tools {
		listed[i] = mcpserver.Describe(whole(t))
	}
	encoded, err := json.Marshal(listed, jsontext.Multiline(true))
	return string(encoded) + "\n", err
}

// dispatchedSnapshot has a line for each operation and argument that a tool keeps out of its schema.
func dispatchedSnapshot(tools []*catalog.Tool) string {
	var out strings.Builder
	var list func(prefix string, arguments []*catalog.Argument)
	list = func(prefix string, arguments []*catalog.Argument) {
		for _, a := range arguments {
			words := append([]string{prefix, a.Signature(), cmp.Or(a.Format, a.Type)}, a.Enum...)
			if a.Min != nil {
				words = append(words, fmt.Sprint("from ", *a.Min))
			}
			if a.Max != nil {
				words = append(words, fmt.Sprint("to ", *a.Max))
			}
			fmt.Fprintln(&out, strings.Join(words, " "))
			list(prefix+" "+a.Name, a.Fields)
		}
	}
	for _, t := range tools {
		if t.Dispatch == nil {
			continue
		}
		for _, op := range t.Operations {
			fmt.Fprintln(&out, t.Name, op.Name)
			list(t.Name+" "+op.Name, op.Arguments())
		}
	}
	return out.String()
}

// commandSnapshot gives each command and each flag a line that stands alone, so that a removed line is a broken promise.
func commandSnapshot(command *cobra.Command) string {
	var out strings.Builder
	fmt.Fprintln(&out, command.CommandPath()+strings.TrimPrefix(command.Use, command.Name()))
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		name := "--" + flag.Name
		if flag.Shorthand != "" {
			name += ", -" + flag.Shorthand
		}
		fmt.Fprintf(&out, "%s %s %s, default %q\n", command.CommandPath(), name, flag.Value.Type(), flag.DefValue)
	})
	for _, child := range command.Commands() {
		out.WriteString(commandSnapshot(child))
	}
	return out.String()
}
