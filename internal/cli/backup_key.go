package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"bosun/internal/fault"
)

func exportKeyCommand(p *Process) *cobra.Command {
	return &cobra.Command{
		Use: "export [FILE]", Short: "Print the key, or write it to a new file", Args: cobra.MaximumNArgs(1),
		RunE: ownedDespiteSettings(p, func(cmd *cobra.Command, r *running, args []string) error {
			err := r.Backups.ExportKey(cmd.Context(), r.caller, func(key []byte) error {
				if len(args) == 0 || args[0] == "-" {
					_, err := p.Stdout.Write(key)
					return keyFileProblem(err, "written")
				}
				file, err := os.OpenFile(args[0], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
				if err == nil {
					_, err = file.Write(key)
					err = errors.Join(err, file.Close())
				}
				return keyFileProblem(err, "written")
			})
			if err == nil {
				fmt.Fprintln(p.Stderr, "Keep the key away from this disk and from the archives. Whoever has both has every app's credentials.")
			}
			return err
		}),
	}
}

func importKeyCommand(p *Process) *cobra.Command {
	return &cobra.Command{
		Use: "import [FILE]", Short: "Add an exported key, from a file or standard input", Args: cobra.MaximumNArgs(1),
		RunE: ownedDespiteSettings(p, func(cmd *cobra.Command, r *running, args []string) error {
			from := p.Stdin
			if len(args) == 1 && args[0] != "-" {
				file, err := os.Open(args[0])
				if err != nil {
					return keyFileProblem(err, "read")
				}
				defer func() { _ = file.Close() }()
				from = file
			} else if p.Terminal {
				line, err := newInput(p).secret(cmd.Context(), "Paste the line that begins with AGE-SECRET-KEY-1 (not shown): ")
				if err != nil {
					return err
				}
				from = strings.NewReader(line)
			}
			if err := r.Backups.ImportKey(cmd.Context(), r.caller, from); err != nil {
				return err
			}
			_, err := fmt.Fprintln(p.Stdout, "Imported. Archives that were made with this key can now be opened here.")
			return err
		}),
	}
}

// keyFileProblem leaves out the path, which may be the key itself given in the wrong place.
func keyFileProblem(err error, verb string) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fault.New(fault.InvalidInput, "The key's file cannot be %s (%v).", verb, pathErr.Err).Fix("Name another file, or none to use standard input and output.")
	}
	return err
}
