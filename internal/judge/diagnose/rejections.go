package diagnose

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"bosun/internal/media"
)

// rejectionRule knows some of the reasons for which the apps turn a release down. The API has only their sentences.
type rejectionRule struct {
	cause           Cause
	summary, advice string
	// A reason is known by its opening if it has a fixed one, since further on it can quote names and terms.
	openings, phrases []string
}

const samplesOnly = "All that the indexers have of it is samples or raw discs."

var rejectionRules = [...]rejectionRule{
	{RejectedUnknown, "Releases exist, but are rejected for a reason that bosun does not understand.", "Read the app's own reason in the evidence before changing or grabbing anything.", nil, nil},
	{RejectedRule, "Releases exist, but a rule turns them down.", "Edit the rule that the evidence names, or grab one by hand.",
		[]string{
			"Does not contain one of the required terms", "Contains these ignored terms", "Unable to determine release group", "Existing ", "Release in queue", "Hardcode subs",
			"Usenet is not enabled", "Torrent is not enabled", "Older than configured retention", "Series tags do not match", "Movie tags do not match",
			"None of the required indexer flags", "Repack downloading is disabled", "Proper downloading is disabled", "Release group is unknown",
			"Has same torrent hash", "Has same release name", "Episode file on disk contains more", "Last episode in this season aired",
		}, []string{" does not match existing release group "}},
	{RejectedQuality, "Releases exist, but in qualities that the profile does not allow.", "Give the title a wider quality profile, wait for a better release, or grab one by hand.",
		nil, []string{" is not wanted in profile"}},
	{RejectedFormatScore, "Releases exist, but score below the profile's minimum for custom formats.", "Review the profile's minimum score and its formats' scores.",
		[]string{"Custom Formats "}, nil},
	{RejectedLanguage, "Releases exist, but not in the profile's language.", "Change the profile's language, or add an indexer that has it.",
		nil, []string{" is wanted, but found "}},
	{RejectedSize, "Releases exist, but their size is outside the limits.", "Adjust the limits under Settings, Quality. If the runtime is wrong or 0, refresh the title.",
		[]string{"Runtime of all episodes is 0", "Movie runtime is 0"}, []string{" is larger than maximum allowed ", " is smaller than minimum allowed ", " is too big, maximum size is "}},
	{RejectedSeeders, "Releases exist, but have too few seeders.", "Wait, or add another indexer.", []string{"Not enough seeders"}, nil},
	{RejectedBlocklisted, "Releases exist, but are on the blocklist.", "Wait for another release. Unblock one only if its failure was not its own, and never one that held malware.",
		[]string{"Release is blocklisted"}, nil},
	{RejectedMismatch, "The indexers' results do not match its name or numbering.", "Check the title's year, series type and numbering. If one is right after all, grab it by hand.",
		[]string{
			"Unknown Series", "Unknown Movie", "Wrong ", "Unable to parse", "Unable to identify", "Multi-season", "Split episode", "Episode wasn't requested",
			"Ambiguous numbering", "Full season",
		}, []string{" has ambiguous numbering", " matches an alias for series"}},
	{RejectedRule, samplesOnly, "Wait for a proper release, or add another indexer.", []string{"Sample", "Raw Bluray", "Raw DVD"}, nil},
	{DiskFull, "Releases exist, but would not fit on the library's disk.", "Free space there, then search.",
		[]string{"Not enough free space", "Importing after download will exceed"}, nil},
	{IndexersFailing, "Releases exist, but their indexer is blocked after failures.", "Wait, or test the indexer.", nil, []string{" due to failures, cannot grab release"}},
	{DelayProfile, "Releases exist, but are too new to be grabbed yet.", "Wait.", []string{"Waiting for better quality release"}, []string{" minutes old, minimum age is "}},
}

// ruleOf returns the first rule for a reason that it does not know, such as one in another language.
func ruleOf(reason string) int {
	at := slices.IndexFunc(rejectionRules[:], func(rule rejectionRule) bool {
		return slices.ContainsFunc(rule.openings, func(opening string) bool { return strings.HasPrefix(reason, opening) })
	})
	if at < 0 {
		at = slices.IndexFunc(rejectionRules[:], func(rule rejectionRule) bool {
			return slices.ContainsFunc(rule.phrases, func(phrase string) bool { return strings.Contains(reason, phrase) })
		})
	}
	return max(at, 0)
}

// distance puts what is not the title, or no use as it, behind a release that breaks every other rule.
func (r *rejectionRule) distance() int {
	switch {
	case r.cause == RejectedMismatch:
		return len(rejectionRules) + 2
	case r.summary == samplesOnly:
		return len(rejectionRules) + 1
	}
	return 0
}

// judgeReleases blames what stops the releases that come nearest to being taken.
func judgeReleases(c *Copy, releases []media.Release) (findings []Finding) {
	type tally struct {
		rule, count int
		example     []string
	}
	var tallies [len(rejectionRules)]tally
	nearest := math.MaxInt
	for _, release := range releases {
		reasons := map[int]string{}
		for _, rejection := range slices.Backward(release.Rejections) {
			reasons[ruleOf(rejection.Reason)] = rejection.Reason
		}
		if len(reasons) == 0 {
			reasons[0] = "rejected without a reason"
		}
		distance := len(reasons)
		for rule, reason := range maps.Clone(reasons) {
			if far := rejectionRules[rule].distance(); far > distance {
				reasons = map[int]string{rule: reason}
				distance = far
			}
		}
		if distance > nearest {
			continue
		} else if distance < nearest {
			nearest = distance
			tallies = [len(rejectionRules)]tally{}
		}
		for rule, reason := range reasons {
			if tallies[rule].count++; tallies[rule].example == nil {
				tallies[rule].rule, tallies[rule].example = rule, []string{reason, release.Name}
			}
		}
	}
	slices.SortStableFunc(tallies[:], func(a, b tally) int { return b.count - a.count })
	const reported = 3
	for _, t := range tallies[:reported] {
		if rule := &rejectionRules[t.rule]; t.count > 0 {
			findings = append(findings, Finding{Cause: rule.cause, Instance: c.Manager.Name, Summary: rule.summary, Advice: rule.advice}.
				citing(t.example...).citing(fmt.Sprintf("%d of %s", t.count, media.Count(len(releases), "release"))))
		}
	}
	return findings
}
