package cli

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"bosun/internal/config"
	"bosun/internal/core"
	"bosun/internal/fault"
	"bosun/internal/tool"
)

// owned runs a command as the owner, who is whoever can run it: it needs no terminal and asks nothing more.
func owned(p *Process, run func(cmd *cobra.Command, r *running, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		r, err := new(launch).start(p, terminalCaller)
		if err != nil {
			return err
		}
		defer r.close()
		defer r.Backups.Wait(cmd.Context()) // A routine can start one.
		r.caller = core.Owner(terminalCaller)
		if err = run(cmd, r, args); fault.Is(err, fault.Storage) && r.Settings().Home != "" {
			return fmt.Errorf("%w BOSUN_HOME is %s.", err, r.Settings().Home) // Few have set it, and a tool's error names no path.
		}
		return err
	}
}

// ownedDespiteSettings is owned for a command that needs only the database: a
// mistake in the settings must never stand between the owner and a revocation.
func ownedDespiteSettings(p *Process, run func(cmd *cobra.Command, r *running, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		started := false
		err := owned(p, func(cmd *cobra.Command, r *running, args []string) error {
			started = true
			return run(cmd, r, args)
		})(cmd, args)
		if started {
			return err
		}
		fmt.Fprintln(p.Stderr, "bosun: The settings have a mistake, which this command can do without. `bosun doctor` shows it.")
		r, err := new(launch).startWith(p, terminalCaller, config.HomeAlone(p.Environ), false)
		if err != nil {
			return err
		}
		defer r.close()
		r.caller = core.Owner(terminalCaller)
		return run(cmd, r, args)
	}
}

// use calls a tool and decodes its structured result into out, which may be nil. A failure is an error.
func (r *running) use(cmd *cobra.Command, name string, arguments map[string]any, out any) (tool.Reply, error) {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return tool.Reply{}, errors.New("An argument is not UTF-8 text.")
	}
	reply, err := r.Catalog.Call(cmd.Context(), tool.Request{Caller: r.caller, Tool: name, Arguments: encoded})
	switch {
	case errors.Is(err, tool.ErrNotOffered):
		err = r.notOffered(name)
	case err == nil && reply.Failed:
		err = errors.New(reply.Text)
	case err == nil && out != nil:
		err = json.Unmarshal(reply.Structured, out)
	}
	return reply, err
}

func printJSON(p *Process, value any) error {
	encoded, err := json.Marshal(value)
	if err == nil {
		_, err = fmt.Fprintln(p.Stdout, string(encoded))
	}
	return err
}

func addJSONFlag(cmd *cobra.Command, asJSON *bool) *cobra.Command {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
	return cmd
}
