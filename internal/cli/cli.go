// Package cli is bosun's commands, one a file.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"bosun/internal/apps/upstream/heap"
)

// Process is everything that a command takes from the outside.
type Process struct {
	Args, Environ  []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Terminal is set when Stdin is a terminal, and so a person can be asked.
	Terminal bool
}

// Main runs this process's command line and returns its exit status.
func Main() int {
	heap.Confine()
	if os.Getenv("GOGC") == "" {
		heap.Pace()
	}
	// A reader that goes away must not end the process in the middle of a change.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	return Run(ctx, &Process{
		Args: os.Args[1:], Environ: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Terminal: term.IsTerminal(int(os.Stdin.Fd())),
	})
}

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

// Run runs one command line and returns its exit status.
func Run(ctx context.Context, p *Process) int {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	root := Root(p)
	root.SetArgs(append([]string{}, p.Args...)) // With nil, cobra reads os.Args.
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(p.Stderr, "bosun:", err)
	}
	return 1
}

// Root returns the tree of commands.
func Root(p *Process) *cobra.Command {
	// Hosts that were set up for mcp-arr start their command with no arguments.
	root := mcpServeCommand(p)
	serve := root.RunE
	root.Use, root.Args, root.Version = "bosun", nil, version()
	root.Long = "bosun lets a chat assistant run a home media stack over MCP.\n\n" +
		"Try `bosun demo`. With no command, and input that is not a terminal, it is `bosun mcp serve`."
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if p.Terminal {
			return cmd.Help()
		}
		return serve(cmd, args)
	}
	root.SilenceErrors, root.SilenceUsage, root.CompletionOptions.HiddenDefaultCmd = true, true, true
	root.SetVersionTemplate("bosun {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w. See `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		group("mcp", "Work with an MCP host",
			mcpServeCommand(p),
			mcpConfigCommand(p),
		),
		setupCommand(p),
		serveCommand(p),
		dashboardCommand(p),
		connectionsCommand(p),
		approvalsCommand(p),
		activityCommand(p),
		routinesCommand(p),
		backupCommand(p),
		callCommand(p),
		toolsCommand(p),
		demoCommand(p),
		doctorCommand(p),
		healthzCommand(p),
		versionCommand(p),
	)
	return root
}

// group is a command that only holds others. It has a RunE so that a mistyped one is an error.
func group(name, summary string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: name, Short: summary, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	parent.AddCommand(commands...)
	return parent
}
