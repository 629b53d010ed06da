package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// backedOff lists the enabled indexers that Prowlarr is leaving alone, and its first failure and next try among them.
func (f *facts) backedOff() (names []string, since, until media.Time) {
	for _, backoff := range f.backoffs {
		if source, ok := lists.Find(f.sources.Value, func(ix media.Indexer) bool { return ix.ID == backoff.IndexerID && ix.Enabled }); ok {
			names = append(names, source.Name)
			since, until = min(cmp.Or(since, backoff.FirstFailed), backoff.FirstFailed), min(cmp.Or(until, backoff.Until), backoff.Until)
		}
	}
	return names, since, until
}

func indexers(w world) (found []Finding) {
	for _, f := range lists.Where(w, func(f *facts) bool { return f.sources.Known }) {
		enabled := len(lists.Where(f.sources.Value, func(ix media.Indexer) bool { return ix.Enabled }))
		failing, since, until := f.backedOff()
		cause := "Prowlarr has stopped asking after repeated failures"
		if since != 0 && until != 0 {
			cause += fmt.Sprintf(" since %s, and tries again at %s", since.Stamp(), until.Stamp())
		}
		problem := fmt.Sprintf("Failing indexers, %d of %d: %s.", len(failing), enabled, listed(failing))
		switch {
		case enabled == 0:
			found = append(found, f.found(Error, Indexers, "It has no enabled indexer.", "None was added, or all are switched off.", "Add or enable one under Indexers."))
		case len(failing) == enabled:
			found = append(found, f.found(Error, Indexers, problem, cause+".", "When all fail together, check Prowlarr's DNS, VPN and proxy first, then test them in Prowlarr."))
		case len(failing) > 0:
			found = append(found, f.found(Warning, Indexers, problem, cause+".", "Test them in Prowlarr: renew a key or cookie, or sit out a rate limit."))
		}
	}
	return found
}

// ownWarnings passes on the apps' own, except where another finding says the same with more behind it.
func ownWarnings(w world) (found []Finding) {
	for _, f := range w {
		for _, warning := range f.warnings {
			if warning.Severity == "ok" || saidElsewhere(w, f, warning) {
				continue
			}
			severity := Severity(warning.Severity)
			if warning.Source == "UpdateCheck" && severity != Error {
				severity = Notice
			} else if !slices.Contains(bySeverity, severity) {
				severity = Warning
			}
			area, cause, fix := advice(warning.Source)
			if c, x := linkFault(w, f, warning); c != "" {
				cause, fix = c, x
			}
			found = append(found, f.found(severity, area, warning.Message, cause, fix))
		}
	}
	return found
}

// namedIn returns what a warning lists after its colon, in any language.
func namedIn(warning media.Health) []string {
	if _, names, ok := strings.Cut(warning.Message, ": "); ok {
		return strings.Split(names, ", ")
	}
	return nil
}

func saidElsewhere(w world, f *facts, warning media.Health) bool {
	switch warning.Source {
	case "DownloadClientCheck":
		return f.clients.Known && len(f.clients.Value) == 0
	case "IndexerRssCheck", "IndexerSearchCheck":
		return f.indexers.Known && !slices.ContainsFunc(f.indexers.Value, func(ix media.IndexerLink) bool { return ix.Enabled })
	case "IndexerCheck":
		return f.sources.Known && !slices.ContainsFunc(f.sources.Value, func(ix media.Indexer) bool { return ix.Enabled })
	case "RootFolderCheck":
		return slices.ContainsFunc(f.roots.Value, func(r media.RootFolder) bool { return !r.Accessible })
	case "RemotePathMappingCheck":
		return slices.ContainsFunc(f.unseen, func(u unseenFolder) bool { return strings.Contains(warning.Message, u.client) })
	case "IndexerStatusCheck", "IndexerLongTermStatusCheck":
		var failing []string
		for _, prowlarr := range w {
			names, _, _ := prowlarr.backedOff()
			failing = append(failing, names...)
		}
		named := namedIn(warning)
		if named == nil { // It says that all have failed.
			return f.sources.Known && len(failing) > 0
		}
		return !slices.ContainsFunc(named, func(name string) bool { return !slices.Contains(failing, strings.TrimSuffix(name, " (Prowlarr)")) })
	}
	return false
}

// linkFault finds why an app says that it cannot reach another, from what bosun sees of both.
func linkFault(w world, f *facts, warning media.Health) (cause, fix string) {
	var name, app, host, page string
	// The longest name wins, since "Radarr" is also in "Radarr 4K".
	consider := func(linkName, linkApp, linkHost, settings string) {
		if len(linkName) > len(name) && strings.Contains(warning.Message, linkName) {
			name, app, host, page = linkName, linkApp, linkHost, settings
		}
	}
	switch warning.Source {
	case "DownloadClientCheck", "DownloadClientStatusCheck":
		for _, c := range f.clients.Value {
			consider(c.Name, c.App, c.Host, "Settings > Download Clients")
		}
	case "ApplicationStatusCheck", "ApplicationLongTermStatusCheck":
		for _, a := range f.apps.Value {
			consider(a.Name, a.App, a.Host, "Settings > Apps")
		}
	}
	container, _ := w.containerOf(f.Name)
	switch peers := w.of(app); {
	case isLoopback(host) && container.OwnNetwork:
		return fmt.Sprintf("%s is set to localhost, which in a container is that container itself.", name),
			fmt.Sprintf("Under %s, use the name of its container, or of the VPN container whose network it uses.", page)
	case len(peers) == 1 && peers[0].silent():
		return fmt.Sprintf("%s does not answer bosun either.", peers[0].Name), fmt.Sprintf("Bring %s back first.", peers[0].Name)
	case len(peers) == 1 && peers[0].down == nil:
		return fmt.Sprintf("%s answers bosun. If %s is that one, the app has a wrong address or login for it, or no route to it.", peers[0].Name, name),
			fmt.Sprintf("Correct and test %s under %s.", name, page)
	}
	return "", ""
}

// advice adds a cause and a fix to a warning, by the name of the app's check.
func advice(check string) (area Area, cause, fix string) {
	switch check {
	case "DownloadClientCheck", "DownloadClientStatusCheck":
		return Wiring, "The download client is down, or the app has a wrong address or login for it.", "Start it, or correct and test it under Settings > Download Clients."
	case "RemotePathMappingCheck":
		return Wiring, "The app and its download client do not see the download folder alike.",
			"Mount it at the same path for both and let both users write to it, or add a remote path mapping under Settings > Download Clients."
	case "DownloadClientRootFolderCheck":
		return Wiring, "Downloads are saved inside the library.", "Have the download client save to a folder beside the root folder."
	case "DownloadClientRemovesCompletedDownloadsCheck", "DownloadClientSortingCheck":
		return Wiring, "The download client removes or moves downloads before the app can import them.", "Switch that off in the download client."
	case "ImportMechanismCheck":
		return Wiring, "Finished downloads are not imported.", "Switch on Completed Download Handling under Settings > Download Clients."
	case "IndexerDownloadClientCheck":
		return Wiring, "An indexer is tied to a download client that is gone or disabled.", "Choose another in that indexer's settings."
	case "ApplicationStatusCheck", "ApplicationLongTermStatusCheck":
		return Wiring, "Prowlarr cannot sync to the app: it is down, or an address or key is wrong.", "Correct and test it in Prowlarr under Settings > Apps."
	case "IndexerStatusCheck", "IndexerLongTermStatusCheck":
		return Indexers, "The app has stopped asking after repeated failures.", "Test the indexer in the app. If it works in Prowlarr, check the Prowlarr Server address under Prowlarr's Settings > Apps."
	case "IndexerRssCheck", "IndexerSearchCheck":
		return Indexers, "No working indexer has that use switched on.", "Switch it on under Settings > Indexers, or in Prowlarr's sync profile."
	case "IndexerProxyStatusCheck", "IndexerProxyCheck", "ProxyCheck":
		return Indexers, "A proxy, such as FlareSolverr, is failing.", "Start or update the proxy, and test it in the app's settings."
	case "IndexerVIPCheck", "IndexerVIPExpiredCheck":
		return Indexers, "A paid membership is ending or has ended.", "Renew it, and update the date in the indexer's settings."
	case "IndexerNoDefinitionCheck", "OutdatedDefinitionCheck":
		return Indexers, "Prowlarr no longer has that indexer's definition.", "Remove the indexer and add it again."
	case "RootFolderCheck", "ImportListRootFolderCheck", "MovieCollectionRootFolderCheck":
		return Storage, "Titles, lists or collections point at a folder that is missing or empty.", "Mount its disk again before any scan, or move them to a root folder that exists."
	case "MountCheck", "RecyclingBinCheck":
		return Storage, "The app cannot write there.", "Mount it for writing, and give the app's user that right."
	case "RemovedSeriesCheck", "RemovedMovieCheck":
		return App, "The metadata site deleted or merged the title.", "Add it again under its new id, and remove the old entry without its files."
	case "ImportListStatusCheck", "NotificationStatusCheck":
		return App, "The other service keeps failing, often over an expired sign-in.", "Test it in the app's settings, and sign in again."
	case "UpdateCheck":
		return App, "A newer release exists, or the app cannot install it.", "Update the app, or pull its container's image."
	case "SystemTimeCheck":
		return App, "The host's clock is wrong.", "Switch on time synchronisation on the host."
	}
	return App, fmt.Sprintf("The app's own check %s reports it.", cmp.Or(check, "of itself")), "Follow the advice on the app's status page."
}
