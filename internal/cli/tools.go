package cli

import (
	stdjson "encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"bosun/internal/catalog"
	"bosun/internal/server/mcpserver"
)

func toolsCommand(p *Process) *cobra.Command {
	var flags launch
	var asJSON bool
	cmd := &cobra.Command{
		Use: "tools [TOOL]", Short: "List the tools on offer, or show one tool's arguments", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			r, err := flags.start(p, terminalCaller)
			if err != nil {
				return err
			}
			defer r.close()
			r.logWarnings()
			offer := r.Catalog.Offer(r.caller)
			if len(args) == 1 {
				if offer = slices.DeleteFunc(offer, func(o catalog.Offered) bool { return o.Name != args[0] }); len(offer) == 0 {
					return r.notOffered(args[0])
				}
			}
			switch {
			case asJSON:
				return printDefinitions(p, offer)
			case len(args) == 1:
				return printArguments(p, offer[0])
			}
			return printOffer(p, offer)
		},
	}
	flags.addFlags(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the definitions that a host is sent")
	return cmd
}

func printOffer(p *Process, offer []catalog.Offered) error {
	table := newTable(p.Stdout)
	for _, offered := range offer {
		summary, _, _ := strings.Cut(offered.Doc, ". ")
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", offered.Name, offered.Group, offered.Risk(), strings.TrimSuffix(summary, "."))
	}
	return table.Flush()
}

func printArguments(p *Process, offered catalog.Offered) error {
	fmt.Fprintf(p.Stdout, "%s\n\n", offered.Description())
	table := newTable(p.Stdout)
	printFields(table, "", offered.Arguments())
	return table.Flush()
}

func printFields(table io.Writer, indent string, arguments []*catalog.Argument) {
	for _, a := range arguments {
		signature, _, _ := strings.Cut(a.Signature(), "{")
		fmt.Fprintf(table, "%s%s\t%s\t%s\n", indent, signature, a.Type, strings.TrimSpace(strings.Join(a.Enum, "|")+"  "+a.Description()))
		printFields(table, indent+"  ", a.Fields)
	}
}

func printDefinitions(p *Process, offer []catalog.Offered) error {
	definitions := []*mcp.Tool{}
	for _, offered := range offer {
		definitions = append(definitions, mcpserver.Describe(offered))
	}
	return stdjson.NewEncoder(p.Stdout).Encode(definitions) // The SDK's types are written for this encoder.
}
