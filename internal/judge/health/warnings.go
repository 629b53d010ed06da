package health

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// ownWarnings passes on the apps' own, except where another finding says the same with more behind it.
func (f *Facts) ownWarnings() []Finding {
	var findings []Finding
	for _, instance := range f.Instances {
		for _, warning := range instance.Warnings {
			if warning.Severity == "ok" || f.saidElsewhere(instance, warning) {
				continue
			}

			finding := adviceOn(warning)
			finding.Severity = severityOf(warning)
			finding.Problem = warning.Message

			if why, explained := f.linkFault(instance, warning); explained {
				finding.Cause = why.cause
				finding.Fix = why.fix
			}

			findings = append(findings, instance.about(finding))
		}
	}

	return findings
}

func severityOf(warning media.Health) Severity {
	severity := Severity(warning.Severity)

	switch {
	case warning.Source == "UpdateCheck" && severity != Error:
		return Notice
	case slices.Contains(Severities, severity):
		return severity
	}

	return Warning
}

func (f *Facts) saidElsewhere(instance *Instance, warning media.Health) bool {
	switch warning.Source {
	case "DownloadClientCheck":
		return instance.Clients.Known && len(instance.Clients.Value) == 0
	case "IndexerRssCheck", "IndexerSearchCheck":
		if warning.BackedOff {
			return slices.ContainsFunc(instance.Warnings, allIndexersFail)
		}
		return instance.Indexers.Known && !instance.hasEnabledIndexer()
	case "IndexerCheck":
		return instance.Sources.Known && len(instance.enabledSources()) == 0
	case "RootFolderCheck":
		return slices.ContainsFunc(instance.Roots.Value, func(root media.RootFolder) bool { return !root.Accessible })
	case "RemotePathMappingCheck":
		return slices.ContainsFunc(instance.Unseen, func(folder UnseenFolder) bool { return strings.Contains(warning.Message, folder.Client) })
	case "IndexerStatusCheck", "IndexerLongTermStatusCheck":
		return f.knownToFail(instance, warning)
	}

	return false
}

func allIndexersFail(warning media.Health) bool {
	return warning.Severity == "error" && (warning.Source == "IndexerStatusCheck" || warning.Source == "IndexerLongTermStatusCheck")
}

// knownToFail reports whether all the indexers of a warning are in their manager's finding.
func (f *Facts) knownToFail(instance *Instance, warning media.Health) bool {
	var failing []string
	for _, provider := range f.Instances {
		for _, source := range provider.backedOff().sources {
			failing = append(failing, source.Name, source.SyncedName)
		}
	}

	// Without names it says that all have failed.
	names := media.NamesListed(warning.Message)
	if names == nil {
		return instance.Sources.Known && len(failing) > 0
	}

	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(failing, name) })
}

// link is an entry for another app in an app's settings.
type link struct {
	name     string
	app      string
	loopback bool
	// page is where it is set.
	page string
}

// linkIn returns the link that a warning is about.
func (i *Instance) linkIn(warning media.Health) (link, bool) {
	var candidates []link
	switch warning.Source {
	case "DownloadClientCheck", "DownloadClientStatusCheck":
		for _, client := range i.Clients.Value {
			candidates = append(candidates, link{name: client.Name, app: client.App, loopback: client.Loopback, page: "Settings > Download Clients"})
		}
	case "ApplicationStatusCheck", "ApplicationLongTermStatusCheck":
		for _, target := range i.SyncTargets.Value {
			candidates = append(candidates, link{name: target.Name, app: target.App, loopback: target.Loopback, page: "Settings > Apps"})
		}
	}

	named := media.FirstNamed(warning.Message, lists.Map(candidates, func(l link) string { return l.name }))

	return lists.Find(candidates, func(l link) bool { return l.name == named })
}

// linkFault finds why an app says that it cannot reach another, from what bosun sees of both.
func (f *Facts) linkFault(instance *Instance, warning media.Health) (explanation, bool) {
	var why explanation

	failing, found := instance.linkIn(warning)
	if !found {
		return why, false
	}

	container, _ := f.containerOf(instance.Name)
	peers := f.instancesOf(failing.app)

	switch {
	case failing.loopback && container.OwnNetwork:
		why.cause = fmt.Sprintf("%s is set to localhost, which in a container is that container itself.", failing.name)
		why.fix = fmt.Sprintf("Under %s, use the name of its container, or of the VPN container whose network it uses.", failing.page)
	case len(peers) == 1 && peers[0].silent():
		why.cause = fmt.Sprintf("%s does not answer bosun either.", peers[0].Name)
		why.fix = fmt.Sprintf("Bring %s back first.", peers[0].Name)
	case len(peers) == 1 && peers[0].Down == nil:
		why.cause = fmt.Sprintf("%s answers bosun. If %s is that one, the app has a wrong address or login for it, or no route to it.", peers[0].Name, failing.name)
		why.fix = fmt.Sprintf("Correct and test %s under %s.", failing.name, failing.page)
	default:
		return why, false
	}

	return why, true
}
