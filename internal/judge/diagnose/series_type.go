package diagnose

import (
	"slices"

	"bosun/internal/media"
)

// numberedAs returns the series type whose numbering a release of this very episode has, or "" for any other release.
func numberedAs(c *Copy, i item, release media.Release) string {
	read := release.Episodes
	switch {
	case read == nil || read.SeriesID != c.Title.ID || len(read.Numbers) > 0:
		return ""
	case read.AirDate != "" && read.AirDate == i.AirDate:
		return media.DailySeries
	case slices.Contains(read.AbsoluteNumbers, i.AbsoluteNumber):
		return media.AnimeSeries
	}
	return ""
}

// wrongType looks for a release that only the series' type keeps from being taken.
func wrongType(c *Copy, i item, releases []media.Release) (Finding, bool) {
	if c.Title.SeriesType() != media.StandardSeries {
		return Finding{}, false
	}

	for _, release := range releases {
		suited := numberedAs(c, i, release)
		otherFault := slices.ContainsFunc(release.Rejections, func(rejection media.Rejection) bool {
			return rejectionRules[ruleOf(rejection.Reason)].cause != RejectedMismatch
		})
		if suited == "" || otherFault {
			continue
		}

		finding := Finding{
			Cause:      RejectedMismatch,
			Instance:   c.Manager.Name,
			Summary:    "Releases exist, but are numbered for the series type " + suited + ", and its type is standard.",
			Advice:     "Set its series type to " + suited + ", and search.",
			Action:     Get,
			SeriesType: suited,
		}
		if suited == media.AnimeSeries && c.Indexers.Value.SkipAnime() {
			finding.Advice = "No indexer has anime categories. " + AnimeAdvice + " Then set its series type to anime, and search."
			finding.Action = ""
		}
		return finding.citing(release.Name, media.Reasons(release.Rejections)), true
	}
	return Finding{}, false
}

// doubtingType adds to a finding that the series' genres do not suit its type. That proves nothing, since some such shows have standard releases too.
func doubtingType(c *Copy, finding Finding) Finding {
	switch {
	case c.Title.SeriesType() != media.StandardSeries:
	case c.Title.LikelySeriesType() == media.AnimeSeries:
		finding.Advice += " It looks like anime, whose releases a standard series mostly misses: if so, set its series type to anime."
		return finding.citing("series type standard, though it looks like anime")
	case c.Title.HasGenre("Talk Show", "News"):
		finding.Advice += " If its releases are named by date, set its series type to daily."
		return finding.citing("series type standard, though it may be a daily show")
	}
	return finding
}
