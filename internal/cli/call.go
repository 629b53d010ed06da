package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
)

const terminalCaller = "terminal"

func callCommand(p *Process) *cobra.Command {
	var flags launch
	var asJSON bool
	cmd := &cobra.Command{
		Use: "call [TOOL [JSON]]", Short: "Call a tool", Args: cobra.MaximumNArgs(2),
		Long: "Call a tool, as a host would. With no tool, read one call a line, as TOOL [JSON].\n" +
			"References and plans last as long as the process, so use that form to pass them on.",
		Example: `  bosun call --demo arr_library_query '{"view":"movies","query":"nosferatu"}'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := flags.start(p, terminalCaller)
			if err != nil {
				return err
			}
			defer r.close()
			defer r.Backups.Wait(cmd.Context()) // A job would end with the process.
			r.caller.ByOwner = true
			r.logWarnings()
			c := &console{running: r, p: p, in: newInput(p), asJSON: asJSON}
			if len(args) == 0 {
				return c.callEachLine(cmd.Context())
			}
			return c.call(cmd.Context(), args[0], strings.Join(args[1:], ""))
		},
	}
	flags.addFlags(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the structured result, one line a call")
	return cmd
}

// console makes calls for whoever is at the terminal, or at the other end of a pipe.
type console struct {
	*running
	p      *Process
	in     *input
	asJSON bool
}

// callEachLine goes on after a call that fails, and fails at the end.
func (c *console) callEachLine(ctx context.Context) (failure error) {
	for {
		line, err := c.in.line(ctx, "bosun> ")
		if errors.Is(err, io.EOF) {
			return failure
		} else if err != nil {
			return err
		}
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		name := strings.Fields(line)[0]
		if err := c.call(ctx, name, line[len(name):]); errors.Is(err, errReported) {
			failure = err
		} else if err != nil {
			return err
		}
	}
}

func (c *console) call(ctx context.Context, name, arguments string) error {
	reply, err := c.reply(ctx, name, arguments)
	if errors.Is(err, catalog.ErrNotOffered) {
		reply, err = refusal(c.notOffered(name))
	}
	if err != nil {
		return err
	}
	if c.asJSON {
		reply.Text = string(reply.Structured)
	}
	if _, err := fmt.Fprintln(c.p.Stdout, reply.Text); err != nil {
		return err
	}
	if reply.Failed {
		return errReported
	}
	return nil
}

// reply makes the call, and makes it again with the person's answer if it asks for one.
func (c *console) reply(ctx context.Context, name, arguments string) (catalog.Reply, error) {
	request := catalog.Request{Caller: c.caller, Tool: name, Arguments: []byte(arguments), Approver: gate.CannotAsk{}}
	if c.p.Terminal {
		request.Approver = c.Prompts.First()
		request.Progress = func(message string) { fmt.Fprintln(c.p.Stderr, message) }
	}
	if c.caller.Approvals == gate.ByQueue {
		request.Approver = c.Queue
	}
	reply, err := c.Catalog.Call(ctx, request)
	if ask := reply.Ask; ask != nil {
		request.Approver = c.Prompts.Answered(c.caller, gate.Answer{ID: ask.ID, Yes: c.in.confirm(ctx, ask.Text)})
		return c.Catalog.Call(ctx, request)
	}
	return reply, err
}

// notOffered says why a tool cannot be called. A host is not told, but whoever is here owns the settings.
func (r *running) notOffered(name string) *fault.Error {
	t, exists := lists.Find(r.Catalog.Tools(), func(t *catalog.Tool) bool { return t.Name == name })
	if !exists {
		return fault.New(fault.InvalidInput, "There is no tool named %q.", r.Catalog.Redactor().Line(name)).Fix("`bosun tools` lists them.")
	}
	if t.Needs != nil && !r.Catalog.Stack().Has(t.Needs...) {
		return fault.New(fault.Unconfigured, "%s needs one of these apps: %s.", name, strings.Join(t.Needs, ", ")).Fix("Set one up, or add --demo.")
	}
	if r.caller.Viewer != "" && !slices.Contains(gate.ViewerGroups, t.Group) {
		return fault.New(fault.NotPermitted, "%s is in the group %s, which a viewer cannot have.", name, t.Group).Fix("Leave out --viewer.")
	}
	if !r.caller.Has(t.Group) {
		return fault.New(fault.NotPermitted, "%s is in the group %s, which is not chosen.", name, t.Group).Fix("Add it to --groups.")
	}
	return fault.New(fault.NotPermitted, "The profile %s may not use %s.", r.caller.Profile, name).Fix("Choose another with --profile.")
}

// refusal is the reply to a call that reached no tool, so that every line still gets one.
func refusal(failure *fault.Error) (catalog.Reply, error) {
	structured, err := json.Marshal(map[string]any{
		"status": "error", "errors": []any{map[string]any{"code": failure.Code, "message": failure.Error()}},
	}, json.Deterministic(true))
	return catalog.Reply{Structured: structured, Text: failure.Error(), Failed: true, Status: gate.StatusOf(failure), Failure: failure}, err
}
