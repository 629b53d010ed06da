package seerr

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/apps/seerr"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

type optionsInput struct {
	Service      string `json:"service" arg:"enum=radarr,sonarr,all"`
	IncludePaths bool   `json:"includePaths" doc:"adds root folders and free space"`
}

type optionsResult struct {
	Instance struct {
		Version string `json:"version"`
		media.RequestSettings
	} `json:"instance"`
	Services []serviceRow `json:"services"`
	Notice   string       `json:"notice,omitzero"`
}

type serviceRow struct {
	media.RequestService
	media.RequestOptions
}

// leg is one of several reads that run at once and may fail alone.
type leg struct {
	what string
	read func() error
}

// readAll returns a notice for each leg that failed, and then each distinct way forward.
func readAll(legs ...leg) (notices, remedies []string) {
	for _, part := range stack.Gather(legs, func(l leg) (struct{}, error) { return struct{}{}, l.read() }) {
		if part.Err == nil {
			continue
		}
		notices = append(notices, unread(part.From.what, part.Err))
		remedies = lists.AppendNew(remedies, part.Err.Remedy)
	}
	return notices, remedies
}

func serviceOptions(ctx context.Context, c *catalog.Call, in *optionsInput) (*optionsResult, error) {
	client := server(c).Client
	kinds := []string{seerr.Radarr, seerr.Sonarr}
	if slices.Contains(kinds, in.Service) {
		kinds = []string{in.Service}
	}
	out := &optionsResult{}
	out.Instance.Version = "unknown"
	legs := []leg{
		{"the version", func() error {
			version, err := client.Version(ctx)
			if err == nil {
				out.Instance.Version = version
			}
			return err
		}},
		{"the settings, so the flags show false", func() (err error) {
			out.Instance.RequestSettings, err = client.Settings(ctx)
			return err
		}},
	}
	// Each kind goes on to its servers by itself, so that legs which hang share one wait.
	rows, missed := make([][]serviceRow, len(kinds)), make([][]string, len(kinds))
	for i, kind := range kinds {
		legs = append(legs, leg{"the list of " + kind + " servers", func() (err error) {
			rows[i], missed[i], err = readServices(ctx, client, kind, in.IncludePaths)
			return err
		}})
	}
	notices, remedies := readAll(legs...)
	if ctx.Err() != nil {
		return nil, fault.From(ctx.Err())
	}
	if in.IncludePaths && c.Facts.Bound() != nil {
		notices = append(notices, "Folders are not shown on this connection.")
	}
	out.Services, out.Notice = slices.Concat(rows...), strings.Join(slices.Concat(notices, remedies, slices.Concat(missed...)), " ")
	return out, nil
}

func readServices(ctx context.Context, client *seerr.Client, kind string, withPaths bool) (rows []serviceRow, notices []string, err error) {
	services, err := client.Services(ctx, kind)
	for _, part := range stack.Gather(services, func(s media.RequestService) (media.RequestOptions, error) { return client.Options(ctx, s, withPaths) }) {
		rows = append(rows, serviceRow{part.From, part.Value})
		if part.Err != nil {
			notices = append(notices, unread(fmt.Sprintf("the profiles of %s server %d, which Seerr may be unable to reach", kind, part.From.ID), part.Err))
		}
	}
	return rows, notices, err
}
