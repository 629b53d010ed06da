// Command capture records one test fixture from a real instance. It is for
// developers and is not part of the bosun binary. See docs/fixtures.md.
package main

import (
	"context"
	"os"

	"bosun/internal/testkit/capture"
)

func main() {
	os.Exit(capture.Main(context.Background(), os.Args[1:], os.Environ(), os.Stdout, os.Stderr))
}
