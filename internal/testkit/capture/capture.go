// Package capture records test fixtures from real instances. An answer is
// sanitized, then screened by separate rules, and only then written.
package capture

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/apps/upstream"
	"bosun/internal/config"
)

// Request says which answer to record.
type Request struct {
	Instance config.Instance
	// Version is what the caller expects the instance to run.
	Version string
	// Path is relative to the API root, as in "movie/340".
	Path  string
	Query url.Values
	// Into is the folder that holds all fixtures.
	Into string
}

var safeVersion = regexp.MustCompile(`^[0-9][0-9A-Za-z]{0,11}(?:[.-][0-9A-Za-z]{1,12}){0,5}$`)

// Record writes one fixture and returns its path. On any error it has written no file.
func Record(ctx context.Context, r Request) (string, error) {
	app := r.Instance.App
	route, err := approve(app.Name, r.Path, r.Query)
	if err != nil {
		return "", err
	}
	if !safeVersion.MatchString(r.Version) {
		return "", errors.New("The version is not a safe folder name. Give it as the app shows it, such as 4.0.19.2979.")
	}
	answer, err := fetch(ctx, r)
	if err != nil {
		return "", err
	}
	fixture, err := sanitize(answer, newStandIns(r.Instance))
	if err != nil {
		return "", err
	}
	if err := screen(fixture, r.Instance); err != nil {
		return "", err
	}
	file := filepath.Join(r.Into, app.Name, path.Base(app.APIPath), r.Version, route.Name()+".json")
	return file, writeWhole(file, fixture)
}

func fetch(ctx context.Context, r Request) (jsontext.Value, error) {
	client := upstream.New(r.Instance, upstream.Dialect{
		Authorize: func(request *http.Request) { request.Header.Set("X-Api-Key", r.Instance.APIKey.Reveal()) },
	})
	defer client.Close()
	var status struct {
		App     string `json:"appName"`
		Version string `json:"version"`
	}
	if err := client.Get(ctx, "system/status", nil, &status); err != nil {
		return nil, err
	}
	switch name := r.Instance.Name; {
	case !strings.EqualFold(status.App, r.Instance.App.Name):
		return nil, fmt.Errorf("%s is not a %s. Check %s.", name, r.Instance.App.Title, r.Instance.Variable("URL"))
	case !safeVersion.MatchString(status.Version):
		return nil, fmt.Errorf("%s reports no version that can name a folder.", name)
	case status.Version != r.Version:
		return nil, fmt.Errorf("%s runs version %s, not %s.", name, status.Version, r.Version)
	}
	var answer jsontext.Value
	// Costly, because a repeated search would spend the indexers' quota twice.
	if err := client.Do(ctx, upstream.Request{Path: r.Path, Query: r.Query, Costly: true}, &answer); err != nil {
		return nil, err
	}
	if kind := answer.Kind(); kind != '{' && kind != '[' {
		return nil, fmt.Errorf("%s answered with neither a record nor a list.", r.Instance.Name)
	}
	return answer, nil
}

// writeWhole never leaves half a fixture for the tests to read.
func writeWhole(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	partial := file + ".partial"
	defer func() { _ = os.Remove(partial) }()
	if err := os.WriteFile(partial, content, 0o644); err != nil {
		return err
	}
	return os.Rename(partial, file)
}
