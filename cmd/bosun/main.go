// Command bosun lets a chat assistant run a home media stack over MCP.
package main

import (
	"os"

	"bosun/internal/cli"
)

func main() { os.Exit(cli.Main()) }
