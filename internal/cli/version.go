package cli

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// release is set by -ldflags "-X bosun/internal/cli.release=1.2.3".
var release string

// version is the release, or else what the Go toolchain made of the commit.
func version() string {
	built := "0.0.0-dev"
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		built = info.Main.Version[1:]
	}
	return cmp.Or(release, built)
}

func versionCommand(p *Process) *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print bosun's version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { fmt.Fprintln(p.Stdout, "bosun", version()) },
	}
}
