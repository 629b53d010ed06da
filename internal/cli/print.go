package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"bosun/internal/catalog/jsontree"
	"bosun/internal/media"
)

func addJSONFlag(cmd *cobra.Command, asJSON *bool) *cobra.Command {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
	return cmd
}

func printJSON(p *Process, value any) error {
	encoded, err := json.Marshal(value)
	if err == nil {
		_, err = fmt.Fprintln(p.Stdout, string(encoded))
	}
	return err
}

func (r *running) printRedactedJSON(p *Process, value any) error {
	tree, err := jsontree.From(value)
	if err != nil {
		return err
	}
	tree.MapText(r.Catalog.Redactor().Line)
	return printJSON(p, tree)
}

func (r *running) printLines(p *Process, lines ...string) {
	fmt.Fprintln(p.Stdout, r.Catalog.Redactor().Lines(strings.Join(lines, "\n")))
}

func newTable(to io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(to, 0, 0, 2, ' ', 0) }

// local writes a time in the user's zone.
func (r *running) local(t media.Time) string {
	if t == 0 {
		return "never"
	}
	return t.UTC().In(r.Settings().Zone).Format(time.DateTime)
}
