package cli

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"bosun/internal/apps"
	"bosun/internal/bosun"
	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
)

type (
	runE = func(cmd *cobra.Command, args []string) error
	// ownerRun is the work of a command that runs as the owner.
	ownerRun func(cmd *cobra.Command, r *running, args []string) error
)

// owned runs a command as the owner, who is whoever can run it: it needs no terminal and asks nothing more.
func owned(p *Process, run ownerRun) runE {
	return func(cmd *cobra.Command, args []string) error {
		r, err := new(launch).start(p, terminalCaller)
		if err != nil {
			return err
		}
		return r.asOwner(cmd, args, run)
	}
}

// ownedDespiteSettings is owned for a command that needs only the home: a mistake
// in the settings must never stand between the owner and a revocation or a restore.
func ownedDespiteSettings(p *Process, run ownerRun) runE {
	return func(cmd *cobra.Command, args []string) error {
		r, err := new(launch).start(p, terminalCaller)
		if err != nil {
			fmt.Fprintf(p.Stderr, "bosun: Going on without the settings, which do not load. Mend them, and check with `bosun doctor`:\n%v\n", err)
			var settings *config.Settings
			if settings, err = config.Bare(apps.All, p.Environ); err == nil {
				r, err = new(launch).startWith(p, terminalCaller, settings, false)
			}
		}
		if err != nil {
			return err
		}
		return r.asOwner(cmd, args, run)
	}
}

// asOwner runs a command and then closes bosun.
func (r *running) asOwner(cmd *cobra.Command, args []string, run ownerRun) error {
	defer r.close()
	defer r.Backups.Wait(cmd.Context()) // A routine can start one.
	r.caller = bosun.Owner(terminalCaller)
	err := run(cmd, r, args)
	if fault.Is(err, fault.Storage) && r.Settings().Home != "" {
		return fmt.Errorf("%w BOSUN_HOME is %s.", err, r.Settings().Home) // Few have set it, and a tool's error names no path.
	}
	return err
}

// use calls a tool and decodes its structured result into out, which may be nil. A failure is an error.
func (r *running) use(cmd *cobra.Command, name string, arguments map[string]any, out any) (catalog.Reply, error) {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return catalog.Reply{}, errors.New("An argument is not UTF-8 text.")
	}
	reply, err := r.Catalog.Call(cmd.Context(), catalog.Request{Caller: r.caller, Tool: name, Arguments: encoded})
	switch {
	case errors.Is(err, catalog.ErrNotOffered):
		err = r.notOffered(name)
	case err == nil && reply.Failed:
		err = errors.New(reply.Text)
	case err == nil && out != nil:
		err = json.Unmarshal(reply.Structured, out)
	}
	return reply, err
}
