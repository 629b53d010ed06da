package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"bosun/internal/catalog"
	"bosun/internal/catalog/jsontree"
	"bosun/internal/gate"
	"bosun/internal/sim"
)

func demoCommand(p *Process) *cobra.Command {
	return &cobra.Command{
		Use: "demo", Short: "Take a short tour of real tool calls on a simulated stack", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// No setting of the user's can spoil the tour, and no log line interrupts it.
			r, err := new(launch).startSimulated(&Process{Stderr: io.Discard}, "demo", sim.Options{})
			if err != nil {
				return err
			}
			defer r.close()
			fmt.Fprintln(p.Stdout, "A tour of bosun. The tool calls are real; the apps are simulated on this machine.")
			t := &tour{running: r, ctx: cmd.Context(), out: p.Stdout}
			for i, stop := range tourStops {
				fmt.Fprintf(p.Stdout, "\n%d. %q\n", i+1, stop.wish)
				if stop.visit(t); t.err != nil {
					return fmt.Errorf("the tour stopped: %w", t.err)
				}
			}
			printNextSteps(p.Stdout)
			return nil
		},
	}
}

func printNextSteps(out io.Writer) {
	program, err := os.Executable()
	// What `go run` builds is not there to stay.
	if err != nil || strings.Contains(program, string(filepath.Separator)+"go-build") {
		program = "/path/to/bosun"
		fmt.Fprint(out, "\nBuild bosun with `go build ./cmd/bosun`.")
	}
	quoted, _ := jsontext.AppendQuote(nil, program) // Bytes that are not UTF-8 are replaced.
	fmt.Fprintf(out, `
To chat with this simulated stack, add bosun to your MCP host:

  {"mcpServers": {"bosun": {"command": %s, "args": ["mcp", "serve", "--demo"]}}}

On a host that shows MCP Apps, what to watch comes as poster cards.

To connect your own apps and your assistant, run:

  bosun setup
`, quoted)
}

// tour makes the demo's calls and tells what they return. After a failure it does and says nothing.
type tour struct {
	*running
	ctx context.Context
	out io.Writer
	err error
	// These are the references that one stop leaves for the next.
	lookup, movie, release string
}

// call shows and makes a call, whose arguments are a JSON format, and returns the structured result.
func (t *tour) call(name, format string, values ...any) *jsontree.Node {
	if t.err != nil {
		return nil
	}
	arguments := fmt.Sprintf(format, values...)
	fmt.Fprintf(t.out, "   > %s %s\n", name, arguments)
	reply, err := t.Catalog.Call(t.ctx, catalog.Request{Caller: t.caller, Tool: name, Arguments: []byte(arguments), Approver: gate.CannotAsk{}})
	if err == nil && reply.Failed {
		err = fmt.Errorf("%s failed:\n%s", name, reply.Text)
	}
	if t.err = err; err != nil {
		return nil
	}
	tree, err := jsontree.From(jsontext.Value(reply.Structured))
	t.err = err
	return tree
}

// rows returns a list from the data of an arr_* result, and fails the tour if it is empty.
func (t *tour) rows(result *jsontree.Node, key string) []*jsontree.Node {
	for _, outcome := range result.List("applications") {
		if rows := outcome.Get("data").List(key); len(rows) > 0 {
			return rows
		}
	}
	if t.err == nil {
		t.err = fmt.Errorf("a result has no %s", key)
	}
	return []*jsontree.Node{nil}
}

func (t *tour) say(format string, values ...any) {
	if t.err == nil {
		fmt.Fprintf(t.out, "     "+format+"\n", values...)
	}
}

// sayEffects tells what a change did, or for a plan what it would do.
func (t *tour) sayEffects(lead string, result *jsontree.Node) {
	for _, effect := range result.Get("mutation").List("requestedEffects") {
		t.say("%s: %s", lead, effect.Str("summary"))
	}
}
