package health

import (
	"fmt"
	"net"
	"slices"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// Apps know each other by other host names than bosun does, so no finding here rests
// on comparing their addresses with bosun's. Each goes by what has or has not arrived.

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func clientLinks(w world) (found []Finding) {
	managers := lists.Where(w.managers(), func(f *facts) bool { return f.clients.Known })
	for i, f := range managers {
		clients := f.clients.Value
		if len(clients) == 0 {
			found = append(found, f.found(Error, Wiring, "Nothing can be downloaded.", "It has no enabled download client.", "Add or enable one under Settings > Download Clients."))
			continue
		}
		for _, protocol := range []media.Protocol{media.Torrent, media.Usenet} {
			if slices.ContainsFunc(f.indexers.Value, func(ix media.IndexerLink) bool { return ix.Enabled && ix.Protocol == protocol }) &&
				!slices.ContainsFunc(clients, func(c media.ClientLink) bool { return c.Protocol == protocol }) {
				found = append(found, f.found(Warning, Wiring, fmt.Sprintf("Releases from its %s indexers cannot be downloaded.", protocol),
					fmt.Sprintf("It has no enabled %s client.", protocol), "Add one under Settings > Download Clients, or disable those indexers."))
			}
		}
		for _, other := range managers[:i] {
			for _, client := range clients {
				// Each app has its own localhost.
				if client.Category != "" && !isLoopback(client.Host) && slices.ContainsFunc(other.clients.Value, func(c media.ClientLink) bool {
					c.Name = client.Name
					return c == client
				}) {
					found = append(found, Finding{Warning, Wiring, []string{other.Name, f.Name}, "Each takes the other's downloads for its own.",
						fmt.Sprintf("Both use the category %s in %s.", client.Category, client.Name), "Give each a category of its own under Settings > Download Clients."})
				}
			}
		}
	}
	return found
}

func prowlarrLinks(w world) (found []Finding) {
	prowlarrs := w.of("prowlarr")
	// With one of them unread, an indexer that is accounted for nowhere may be that one's.
	allRead := len(prowlarrs) > 0 && !slices.ContainsFunc(prowlarrs, func(p *facts) bool { return !p.apps.Known || !p.sources.Known })
	for _, f := range lists.Where(w.managers(), func(f *facts) bool { return f.indexers.Known }) {
		var links []media.AppLink
		for _, p := range prowlarrs {
			links = append(links, lists.Where(p.apps.Value, func(l media.AppLink) bool { return l.App == f.App.Name })...)
		}
		syncing := lists.Where(links, func(l media.AppLink) bool { return l.Syncs })
		synced := lists.Where(f.indexers.Value, func(ix media.IndexerLink) bool { return ix.Synced })
		fed := slices.ContainsFunc(f.indexers.Value, func(ix media.IndexerLink) bool { return ix.Synced || ix.ProwlarrID > 0 })
		severity, problem := Warning, "It gets no indexers from Prowlarr."
		none := !slices.ContainsFunc(f.indexers.Value, func(ix media.IndexerLink) bool { return ix.Enabled })
		if none {
			severity, problem = Error, "It has no enabled indexer, so it finds nothing."
		}
		switch addToProwlarr := "Add it in Prowlarr under Settings > Apps, with Full Sync."; {
		// Only when Prowlarr has a link for every instance of the app is one of them surely this one's.
		case allRead && !fed && len(syncing) >= len(w.of(f.App.Name)):
			found = append(found, f.found(severity, Wiring, problem,
				fmt.Sprintf("Prowlarr is set to sync to %s, but nothing has arrived: it cannot reach it, or no indexer has its tags and categories.", f.App.Title),
				"In Prowlarr under Settings > Apps, test the app, check its tags, and press Sync App Indexers."))
		case allRead && !fed && none:
			found = append(found, f.found(severity, Wiring, problem, "Prowlarr does not sync to it.", addToProwlarr))
		case none:
			found = append(found, f.found(severity, Indexers, problem, "None was added, or all are switched off.", "Add or enable one, in Prowlarr or under Settings > Indexers."))
		case allRead && len(synced) > 0 && len(links) == 0:
			found = append(found, f.found(Warning, Wiring, "Its indexers are no longer kept up to date.",
				fmt.Sprintf("They came from Prowlarr, which now has no %s among its apps.", f.App.Title), addToProwlarr))
		case allRead:
			found = append(found, orphans(f, synced, prowlarrs)...)
		}
	}
	return found
}

// orphans finds the indexers that an *arr asks Prowlarr for in vain.
func orphans(f *facts, synced []media.IndexerLink, prowlarrs world) []Finding {
	gone := lists.Where(synced, func(ix media.IndexerLink) bool {
		return ix.Enabled && ix.ProwlarrID > 0 && !slices.ContainsFunc(prowlarrs, func(p *facts) bool {
			return slices.ContainsFunc(p.sources.Value, func(source media.Indexer) bool { return source.ID == ix.ProwlarrID && source.Enabled })
		})
	})
	if len(gone) == 0 {
		return nil
	}
	return []Finding{f.found(Warning, Wiring, "It still asks indexers that Prowlarr no longer serves: "+listed(lists.Map(gone, func(ix media.IndexerLink) string { return ix.Name }))+".",
		"They were removed or disabled in Prowlarr, and that change was not synced.", "Remove them under Settings > Indexers, and set the app to Full Sync in Prowlarr.")}
}

func requestLinks(w world) (found []Finding) {
	const settings = "in Seerr under Settings > Services."
	for _, f := range w {
		for _, kind := range []struct{ app, title, wanted string }{{"sonarr", "Sonarr", "series"}, {"radarr", "Radarr", "films"}} {
			routes, read := f.routes[kind.app]
			if !read {
				continue
			}
			if len(routes) == 0 && len(w.of(kind.app)) > 0 {
				found = append(found, f.found(Warning, Wiring, fmt.Sprintf("Requests for %s are approved but never fetched.", kind.wanted),
					fmt.Sprintf("Seerr has no %s server.", kind.title), "Add one "+settings))
			}
			// Without a default 4K server Seerr takes no 4K requests, but it always takes standard ones.
			if len(routes) > 0 && !slices.ContainsFunc(routes, func(r route) bool { return r.IsDefault && !r.Is4K }) {
				found = append(found, f.found(Error, Wiring, fmt.Sprintf("Requests for %s are approved but never fetched.", kind.wanted),
					fmt.Sprintf("No %s server that is not 4K is marked as the default.", kind.title), "Mark one as Default Server "+settings))
			}
			for _, r := range routes {
				if cause, fix := routeFault(r); cause != "" {
					severity := Warning
					if r.IsDefault {
						severity = Error
					}
					found = append(found, f.found(severity, Wiring, fmt.Sprintf("Requests sent to its %s server %s fail.", kind.title, r.Name), cause, fix+" "+settings))
				}
			}
		}
	}
	return found
}

func routeFault(r route) (cause, fix string) {
	options := r.options.Value
	switch {
	case !r.Reachable:
		return "Seerr gets no answer from it: it is down, or Seerr has a wrong address or key for it.", "Start it, or correct and test the server"
	case !r.options.Known:
	case !slices.ContainsFunc(options.Profiles, func(p media.Named) bool { return p.ID == r.ActiveProfileID }):
		return "The quality profile that Seerr asks for no longer exists there.", "Choose the server's quality profile again"
	case r.ActiveFolder != "" && !slices.ContainsFunc(options.Folders, func(f media.RequestFolder) bool { return media.SamePath(f.Path, r.ActiveFolder) }):
		return "The root folder that Seerr asks for no longer exists there.", "Choose the server's root folder again"
	}
	return "", ""
}
