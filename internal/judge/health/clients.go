package health

import (
	"fmt"
	"slices"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// Apps know each other by other host names than bosun does, so no finding about their links
// rests on comparing their addresses with bosun's. Each goes by what has or has not arrived.

func (f *Facts) clientLinks() []Finding {
	managers := lists.Where(f.managers(), func(i *Instance) bool { return i.Clients.Known })

	var findings []Finding
	for at, instance := range managers {
		if len(instance.Clients.Value) == 0 {
			findings = append(findings, instance.about(Finding{
				Severity: Error,
				Area:     Wiring,
				Problem:  "Nothing can be downloaded.",
				Cause:    "It has no enabled download client.",
				Fix:      "Add or enable one under Settings > Download Clients.",
			}))
			continue
		}

		findings = append(findings, missingProtocols(instance)...)
		for _, earlier := range managers[:at] {
			findings = append(findings, sharedCategories(earlier, instance)...)
		}
	}

	return findings
}

// missingProtocols finds the kinds of release that an app is offered and has no client for.
func missingProtocols(instance *Instance) []Finding {
	var findings []Finding
	for _, protocol := range []media.Protocol{media.Torrent, media.Usenet} {
		offered := slices.ContainsFunc(instance.Indexers.Value, func(link media.IndexerLink) bool {
			return link.Enabled && link.Protocol == protocol
		})
		hasClient := slices.ContainsFunc(instance.Clients.Value, func(link media.ClientLink) bool {
			return link.Protocol == protocol
		})

		if offered && !hasClient {
			findings = append(findings, instance.about(Finding{
				Severity: Warning,
				Area:     Wiring,
				Problem:  fmt.Sprintf("Releases from its %s indexers cannot be downloaded.", protocol),
				Cause:    fmt.Sprintf("It has no enabled %s client.", protocol),
				Fix:      "Add one under Settings > Download Clients, or disable those indexers.",
			}))
		}
	}

	return findings
}

// sharedCategories finds the clients in which two apps use one category.
func sharedCategories(first, second *Instance) []Finding {
	var findings []Finding
	for _, client := range second.Clients.Value {
		// Each app has its own localhost.
		if client.Category == "" || client.Loopback {
			continue
		}

		shared := slices.ContainsFunc(first.Clients.Value, func(other media.ClientLink) bool {
			other.Name = client.Name // Each app names a client as it likes.
			return other == client
		})
		if shared {
			findings = append(findings, Finding{
				Severity:  Warning,
				Area:      Wiring,
				Instances: []string{first.Name, second.Name},
				Problem:   "Each takes the other's downloads for its own.",
				Cause:     fmt.Sprintf("Both use the category %s in %s.", client.Category, client.Name),
				Fix:       "Give each a category of its own under Settings > Download Clients.",
			})
		}
	}

	return findings
}

func (f *Facts) downloadClients() []Finding {
	var findings []Finding
	for _, instance := range f.Instances {
		if instance.Status.Value.Connection == media.Disconnected {
			findings = append(findings, instance.about(Finding{
				Severity: Error,
				Area:     Downloads,
				Problem:  "It is offline, so nothing downloads.",
				Cause:    "It reports no connection to the internet, as when its VPN is down.",
				Fix:      "Restore the VPN or the network interface that it is bound to. Blocklist nothing: the releases are not at fault.",
			}))
		}

		if instance.Status.Value.Hold == media.HoldQuota {
			findings = append(findings, instance.about(Finding{
				Severity: Warning,
				Area:     Downloads,
				Problem:  "It has stopped downloading.",
				Cause:    "It has reached its download quota.",
				Fix:      "Wait for the next period, or raise the quota in its settings.",
			}))
		}

		if instance.Status.Value.Paused && instance.Status.Value.Hold != media.HoldUnpacking {
			findings = append(findings, instance.about(Finding{
				Severity: Warning,
				Area:     Downloads,
				Problem:  "Its whole queue is paused.",
				Cause:    "A person, a schedule, a quota or a lack of disk space paused it.",
				Fix:      "Resume it (downloads_change) if that is not meant.",
			}))
		}
	}

	return findings
}
