package pvr

import (
	"maps"
	"slices"
	"strings"

	"bosun/internal/sim/host"
	"bosun/internal/sim/servarr"
)

func (a *App) routeHealth() {
	a.warnings = []object{
		a.Health("IndexerStatusCheck", "warning", "Indexers unavailable due to failures: Night Owl (Prowlarr)"),
		a.Health("DownloadClientCheck", "error", "Unable to communicate with Seedbox. Connection refused: http://"+
			host.SecretUsername+":"+host.SecretPassword+"@"+host.SecretHost+":9091/transmission/rpc"),
	}

	a.Route("GET health", func(*request) reply {
		standing := servarr.Map(a.warnings, maps.Clone)
		return servarr.OK(a.withOutages(append(standing, slices.Concat(a.setupWarnings(), a.rootWarnings())...)))
	})
}

// check is a warning whose help link has its own anchor.
func (a *App) check(source, severity, message, anchor string) object {
	warning := a.Health(source, severity, message)
	warning["wikiUrl"] = "https://wiki.servarr.com/" + strings.ToLower(a.Name()) + "/system#" + anchor
	return warning
}

// setupWarnings are those of an app that has no indexer or no download client.
func (a *App) setupWarnings() (warnings []object) {
	report := func(source, severity, message string) {
		warnings = append(warnings, a.check(source, severity, message, strings.ToLower(strings.Join(words(message), "-"))))
	}
	noIndexers := len(a.Records("indexer")) == 0

	if noIndexers {
		report("IndexerRssCheck", "error", "No indexers available with RSS sync enabled, "+a.Name()+" will not grab new releases automatically")
	}
	if len(a.Records("downloadclient")) == 0 {
		report("DownloadClientCheck", "warning", "No download client is available")
	}
	if noIndexers {
		report("IndexerSearchCheck", "warning", "No indexers available with Automatic Search enabled, "+a.Name()+" will not provide any automatic search results")
	}
	return warnings
}

func (a *App) rootWarnings() (warnings []object) {
	for _, root := range a.roots {
		if a.Disk().HasFolder(root) {
			continue
		}

		warnings = append(warnings, a.check("RootFolderCheck", "error", "Missing root folder: "+root, "missing-root-folder"))
		for _, c := range inOrder(a.collections, func(c *collection) bool { return c.RootFolderPath == root }) {
			message := "Missing root folder for movie collection: " + root + " (" + c.name + ")"
			warnings = append(warnings, a.check("MovieCollectionRootFolderCheck", "error", message, "movie-collection-missing-root-folder"))
		}
	}
	return warnings
}
