package scenario

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"bosun/internal/testkit/bosuntest"
)

// userLists are the lists that are empty in a new app.
var userLists = map[Service][]string{
	Sonarr: {
		"series", "queue?includeUnknownSeriesItems=true", "history", "blocklist", "rootfolder", "indexer", "downloadclient", "importlist",
		"importlistexclusion/paged", "notification", "customformat", "releaseprofile", "remotepathmapping", "tag",
	},
	Radarr: {
		"movie", "collection", "queue?includeUnknownMovieItems=true", "history", "blocklist", "rootfolder", "indexer", "downloadclient", "importlist",
		"exclusions/paged", "notification", "customformat", "releaseprofile", "remotepathmapping", "tag",
	},
	Prowlarr:    {"indexer", "applications", "downloadclient", "indexerproxy", "notification", "history", "tag"},
	QBittorrent: {"torrents/info"},
}

// stockProfiles are the quality profiles and Prowlarr's sync profile in a new app.
var stockProfiles = []string{"Any", "SD", "HD-720p", "HD-1080p", "Ultra-HD", stockProfile, "Standard"}

// checkEmpty returns an error unless the apps and the folder are as new. It only reads, and what it cannot read is not empty.
func checkEmpty(apps Apps, dir string) error {
	var held []string
	for _, service := range []Service{Sonarr, Radarr, Prowlarr, QBittorrent} {
		names, err := holdings(apps[service])
		if err != nil {
			return fmt.Errorf("cannot tell whether %s is empty: %w", service, err)
		}
		if len(names) > 0 {
			held = append(held, fmt.Sprintf("%s is not empty (%s)", service, strings.Join(names, ", ")))
		}
	}

	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("cannot tell whether the folder is empty: %w", err)
	}
	if len(entries) > 0 {
		held = append(held, dir+" is not empty")
	}

	if len(held) > 0 {
		return errors.New(strings.Join(held, "; "))
	}
	return nil
}

// holdings names the kinds of record that someone has put into an app.
func holdings(app *API) ([]string, error) {
	var names []string
	for _, path := range userLists[app.Service] {
		list, err := app.tryList(path)
		if err != nil {
			return nil, err
		}
		if len(list) > 0 {
			name, _, _ := strings.Cut(path, "?")
			names = append(names, name)
		}
	}

	if app.Service == QBittorrent {
		sources, err := clientHoldings(app)
		return append(names, sources...), err
	}

	path := "qualityprofile"
	if app.Service == Prowlarr {
		path = "appprofile"
	}
	profiles, err := app.tryList(path)
	if slices.ContainsFunc(profiles, func(p bosuntest.Value) bool { return !slices.Contains(stockProfiles, p.Str("name")) }) {
		names = append(names, path)
	}
	return names, err
}

// clientHoldings names what shows an idle qBittorrent to be in use. The clean-up would delete whatever a feed or a watched folder added.
func clientHoldings(client *API) ([]string, error) {
	var names []string
	for _, path := range []string{"torrents/categories", "rss/items", "rss/rules"} {
		records, err := client.try(http.MethodGet, path, nil)
		if err != nil {
			return nil, err
		}
		if records.String() != "{}" {
			names = append(names, path)
		}
	}

	preferences, err := client.try(http.MethodGet, "app/preferences", nil)
	if preferences.Str("scan_dirs") != "{}" {
		names = append(names, "watched folders")
	}
	return names, err
}
