package capture

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"bosun/internal/apps"
	"bosun/internal/config"
	"bosun/internal/redact"
)

const usage = `Usage: go run ./cmd/capture [-into FOLDER] INSTANCE VERSION ROUTE [NAME=VALUE ...]

Records one sanitized answer of an instance that is configured as for bosun.

  go run ./cmd/capture sonarr 4.0.19.2979 series/lookup term=severance

`

// Main runs the command and returns its exit status.
func Main(ctx context.Context, args, environ []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("capture", flag.ContinueOnError)
	flags.SetOutput(stderr)
	into := flags.String("into", "testdata/recorded", "the `FOLDER` that holds all fixtures")
	flags.Usage = func() {
		fmt.Fprint(stderr, usage)
		flags.PrintDefaults()
	}
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	if flags.NArg() < 3 {
		flags.Usage()
		return 2
	}
	settings, err := config.Load(apps.All, environ)
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	file, err := recordFromArguments(ctx, settings.Instances, *into, flags.Args())
	if err != nil {
		fmt.Fprintln(stderr, redact.New(settings.Instances).Line(err.Error()), "Nothing was written.")
		return 1
	}
	fmt.Fprintf(stdout, "Wrote %s. Read it before you commit it.\n", file)
	return 0
}

func recordFromArguments(ctx context.Context, instances []config.Instance, into string, args []string) (string, error) {
	at := slices.IndexFunc(instances, func(i config.Instance) bool { return i.Enabled && i.Name == args[0] })
	if at < 0 {
		return "", errors.New("No enabled instance has that name. Configure it as for bosun, with SONARR_URL and SONARR_API_KEY for example.")
	}
	request := Request{Instance: instances[at], Version: args[1], Path: args[2], Query: url.Values{}, Into: into}
	for _, parameter := range args[3:] {
		name, value, ok := strings.Cut(parameter, "=")
		if !ok {
			return "", errors.New("Write each query parameter as NAME=VALUE, and -into before the instance.")
		}
		request.Query.Add(name, value)
	}
	return Record(ctx, request)
}
