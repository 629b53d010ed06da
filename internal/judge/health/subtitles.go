package health

import (
	"fmt"
	"slices"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// subtitleProviders finds those that cannot be asked, which the app's own warnings leave out.
func (f *Facts) subtitleProviders() []Finding {
	var findings []Finding
	for _, instance := range f.Instances {
		providers := media.SubtitleProviders(instance.SubtitleProviders.Value)

		switch {
		case !instance.SubtitleProviders.Known:
		case len(providers) == 0:
			findings = append(findings, instance.about(Finding{
				Severity: Error,
				Area:     Apps,
				Problem:  "No subtitles can be found.",
				Cause:    "No subtitle provider is enabled.",
				Fix:      "Add one under Settings > Providers.",
			}))
		case len(providers.Throttled()) > 0:
			findings = append(findings, instance.about(throttling(providers)))
		}
	}

	return findings
}

func throttling(providers media.SubtitleProviders) Finding {
	throttled := providers.Throttled()
	reasons := lists.Map(throttled, func(p media.SubtitleProvider) string { return p.Label() + " is tried again " + p.Retry })

	finding := Finding{
		Severity: Notice,
		Area:     Apps,
		Problem:  fmt.Sprintf("Subtitle searches skip %d of %s.", len(throttled), media.Count(len(providers), "provider")),
		Cause:    "Throttled after a failure: " + listed(reasons) + ".",
		Fix:      "Wait, or add another provider under Settings > Providers.",
	}
	if slices.ContainsFunc(throttled, func(p media.SubtitleProvider) bool { return p.NeedsOwner }) {
		finding.Severity = Warning
		finding.Fix = "Correct the provider's account under Settings > Providers, then reset the throttling under System > Providers."
	}
	if !providers.AnyUsable() {
		finding.Severity = Error
		finding.Problem = "No subtitles can be found, because every provider is throttled."
	}

	return finding
}
