package health

import (
	"cmp"
	"fmt"
	"slices"

	"bosun/internal/lists"
	"bosun/internal/media"
)

const (
	noIndexerCause = "None was added, or all are switched off."
	addToProwlarr  = "Add it in Prowlarr under Settings > Apps, with Full Sync."
)

// backedOff is the enabled indexers that their manager is leaving alone.
type backedOff struct {
	sources []media.Indexer
	// since is the first failure among them, and until the next try.
	since media.Time
	until media.Time
}

func (i *Instance) backedOff() backedOff {
	enabled := i.enabledSources()

	var failing backedOff
	for _, backoff := range i.Backoffs {
		source, found := lists.Find(enabled, func(source media.Indexer) bool { return source.ID == backoff.IndexerID })
		if !found {
			continue
		}

		failing.sources = append(failing.sources, source)
		failing.since = min(cmp.Or(failing.since, backoff.FirstFailed), backoff.FirstFailed)
		failing.until = min(cmp.Or(failing.until, backoff.Until), backoff.Until)
	}

	return failing
}

// indexers judges the apps that manage them.
func (f *Facts) indexers() []Finding {
	var findings []Finding
	for _, instance := range f.Instances {
		if !instance.Sources.Known {
			continue
		}

		enabled := len(instance.enabledSources())
		failing := instance.backedOff()

		switch {
		case enabled == 0:
			findings = append(findings, instance.about(Finding{
				Severity: Error,
				Area:     Indexers,
				Problem:  "It has no enabled indexer.",
				Cause:    noIndexerCause,
				Fix:      "Add or enable one under Indexers.",
			}))
		case len(failing.sources) > 0:
			findings = append(findings, failing.finding(instance, enabled))
		}
	}

	return findings
}

func (b backedOff) finding(instance *Instance, enabled int) Finding {
	app := instance.App.Title
	names := lists.Map(b.sources, func(source media.Indexer) string { return source.Name })

	finding := Finding{
		Severity: Warning,
		Area:     Indexers,
		Problem:  fmt.Sprintf("Failing indexers, %d of %d: %s.", len(names), enabled, listed(names)),
		Cause:    app + " has stopped asking after repeated failures",
		Fix:      fmt.Sprintf("Test them in %s: renew a key or cookie, or sit out a rate limit.", app),
	}

	if b.since != 0 && b.until != 0 {
		finding.Cause += fmt.Sprintf(" since %s, and tries again at %s", b.since.Stamp(), b.until.Stamp())
	}
	finding.Cause += "."

	if len(names) == enabled {
		finding.Severity = Error
		finding.Fix = fmt.Sprintf("When all fail together, check %[1]s's DNS, VPN and proxy first, then test them in %[1]s.", app)
	}

	return instance.about(finding)
}

// indexerLinks judges whether indexers reach the apps that manage titles.
func (f *Facts) indexerLinks() []Finding {
	var findings []Finding
	for _, instance := range f.managers() {
		if !instance.Indexers.Known {
			continue
		}

		if finding, faulty := f.syncFault(instance); faulty {
			findings = append(findings, instance.about(finding))
		}
	}

	return findings
}

func (f *Facts) syncFault(instance *Instance) (Finding, bool) {
	providers := f.with(media.ManagesIndexers)

	// With one of them unread, an indexer that is accounted for nowhere may be that one's.
	allRead := len(providers) > 0 && !slices.ContainsFunc(providers, func(provider *Instance) bool {
		return !provider.SyncTargets.Known || !provider.Sources.Known
	})

	targets := syncTargets(providers, instance.App)
	syncing := lists.Where(targets, func(target media.AppLink) bool { return target.Syncs })
	// Only when there is a link for every instance of the app is one of them surely this one's.
	surelyTarget := len(syncing) >= len(f.instancesOf(instance.App.Name))

	synced := lists.Where(instance.Indexers.Value, func(link media.IndexerLink) bool { return link.Synced })
	arrived := slices.ContainsFunc(instance.Indexers.Value, func(link media.IndexerLink) bool { return link.Synced || link.ProwlarrID > 0 })
	orphans := orphanedLinks(synced, providers)
	hasNone := !instance.hasEnabledIndexer()

	finding := Finding{Severity: Warning, Area: Wiring, Problem: "It gets no indexers from Prowlarr."}
	if hasNone {
		finding.Severity = Error
		finding.Problem = "It has no enabled indexer, so it finds nothing."
	}

	switch {
	case allRead && !arrived && surelyTarget:
		finding.Cause = fmt.Sprintf("Prowlarr is set to sync to %s, but nothing has arrived: it cannot reach it, or no indexer has its tags and categories.", instance.App.Title)
		finding.Fix = "In Prowlarr under Settings > Apps, test the app, check its tags, and press Sync App Indexers."
	case allRead && !arrived && hasNone:
		finding.Cause = "Prowlarr does not sync to it."
		finding.Fix = addToProwlarr
	case hasNone:
		finding.Area = Indexers
		finding.Cause = noIndexerCause
		finding.Fix = "Add or enable one, in Prowlarr or under Settings > Indexers."
	case allRead && len(synced) > 0 && len(targets) == 0:
		finding.Problem = "Its indexers are no longer kept up to date."
		finding.Cause = fmt.Sprintf("They came from Prowlarr, which now has no %s among its apps.", instance.App.Title)
		finding.Fix = addToProwlarr
	case allRead && len(orphans) > 0:
		finding.Problem = "It still asks indexers that Prowlarr no longer serves: " + listed(orphans) + "."
		finding.Cause = "They were removed or disabled in Prowlarr, and that change was not synced."
		finding.Fix = "Remove them under Settings > Indexers, and set the app to Full Sync in Prowlarr."
	default:
		return Finding{}, false
	}

	return finding, true
}

// syncTargets returns the providers' links to any instance of an app.
func syncTargets(providers []*Instance, app App) []media.AppLink {
	var targets []media.AppLink
	for _, provider := range providers {
		for _, target := range provider.SyncTargets.Value {
			if target.App == app.Name {
				targets = append(targets, target)
			}
		}
	}

	return targets
}

// orphanedLinks names the indexers that an app asks for in vain.
func orphanedLinks(synced []media.IndexerLink, providers []*Instance) []string {
	served := map[int]bool{}
	for _, provider := range providers {
		for _, source := range provider.enabledSources() {
			served[source.ID] = true
		}
	}

	var names []string
	for _, link := range synced {
		if link.Enabled && link.ProwlarrID > 0 && !served[link.ProwlarrID] {
			names = append(names, link.Name)
		}
	}

	return names
}
