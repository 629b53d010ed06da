package diagnose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bosun/internal/media"
)

// roomToImport is the least free space that the apps can be set to keep.
const roomToImport = 100 << 20

// serving returns the indexers that an automatic search for the title would ask.
func (c *Copy) serving() (links []media.IndexerLink) {
	for _, link := range c.Indexers.Value.Links {
		if link.Automatic && c.tagged(link) {
			links = append(links, link)
		}
	}
	return links
}

func (c *Copy) tagged(link media.IndexerLink) bool {
	return len(link.TagIDs) == 0 || slices.ContainsFunc(link.TagIDs, func(tag int) bool { return slices.Contains(c.Title.TagIDs, tag) })
}

// failing reports whether an indexer is out of use. A warning ends in a list of names, in any language.
func (x Indexers) failing(link media.IndexerLink) bool {
	return x.AllFailing || x.Resting[link.Name] != 0 || slices.ContainsFunc(x.Warnings, func(warning string) bool {
		return strings.Contains(warning+",", ": "+link.Name+",") || strings.Contains(warning+",", ", "+link.Name+",")
	})
}

// supplyTrouble finds what would defeat any search for the title.
func (f *Facts) supplyTrouble(c *Copy) (Finding, bool) {
	finding := Finding{Instance: c.Manager.Name}
	if free := c.Manager.freeAt(c.Title.Path); free != nil && *free < roomToImport {
		finding.Cause = DiskFull
		finding.Summary = "The library's disk is too full to take anything."
		finding.Advice = "Free space there, then search."
		return finding.citing(media.Size(*free) + " free"), true
	}
	x := c.Indexers.Value
	links := c.serving()
	switch {
	case !c.Indexers.Known || slices.ContainsFunc(links, func(link media.IndexerLink) bool { return !x.failing(link) }):
		return finding, false
	case slices.ContainsFunc(x.Links, func(link media.IndexerLink) bool { return link.Automatic }) && links == nil:
		finding.Cause = NoUsableIndexer
		finding.Summary = "Every indexer that searches is limited to tags that the title lacks."
		finding.Advice = "Give the title one of those tags, or clear an indexer's tags."
		return finding.citing(media.Count(len(x.Links), "indexer") + " configured"), true
	case links == nil:
		finding.Cause = NoUsableIndexer
		finding.Summary = "No indexer has automatic search enabled."
		finding.Advice = "Add or enable one under Settings, Indexers, or sync them from Prowlarr."
		return finding.citing(media.Count(len(x.Links), "indexer")+" configured", c.Manager.warning("IndexerSearchCheck"), c.Manager.warning("IndexerRssCheck")), true
	}
	finding.Cause = IndexersFailing
	finding.Summary = "Every indexer that could be searched is failing."
	finding.Advice = "Test them, in Prowlarr if they come from there. If it is a request limit, sit it out: more searches prolong it."
	var first media.Time
	for _, link := range links {
		if until := x.Resting[link.Name]; until != 0 {
			finding = finding.citing(f.on("Prowlarr rests "+link.Name+" until", until))
			first = min(cmp.Or(first, until), until)
		}
	}
	finding.Until = f.until(first)
	return finding.citing(x.Warnings...), true
}

// WorthAsking lists the items whose verdict a search for releases would sharpen:
// the first of each season, and then the rest. For a film it is the film's id.
func (f *Facts) WorthAsking(c *Copy) []int {
	var firsts, rest []int
	season := -1
	for _, i := range c.items(f.Ask) {
		if i.HasFile || !c.Queue.Known || f.obstacles(c, i) != nil {
			continue
		}
		if past, ok := f.past(c, i); ok && past.Action == "" {
			continue
		}
		if i.Season != season {
			firsts = append(firsts, i.ID)
			season = i.Season
		} else {
			rest = append(rest, i.ID)
		}
	}
	return append(firsts, rest...)
}

// judgeSearch is for an item that is wanted, out and not on its way.
func (f *Facts) judgeSearch(c *Copy, i item) []Finding {
	if !c.Queue.Known {
		return nil
	}
	past, hasPast := f.past(c, i)
	releases, asked := c.Releases[i.ID]
	approved := slices.IndexFunc(releases, func(r media.Release) bool { return r.Approved })
	switch {
	case asked && approved >= 0:
		if !hasPast {
			past = Finding{Cause: NeverSearched, Instance: c.Manager.Name, Summary: "An acceptable release exists, but no search has grabbed it."}
		}
		past.Action = Get
		past.Advice = "Search: an acceptable release exists."
		past.Evidence = Finding{}.citing("acceptable: " + releases[approved].Name).citing(past.Evidence...).Evidence
		return []Finding{past}
	case asked:
		findings := f.judgeReleases(c, releases)
		past.Action = ""
		past.Advice = ""
		if hasPast {
			findings = append(findings, past)
		}
		return findings
	case hasPast:
		return []Finding{past}
	case !c.History.Known || !c.Indexers.Known:
		return nil
	case i.LastSearched != 0:
		return []Finding{{
			Cause: NoReleases, Instance: c.Manager.Name, Summary: "Its last search grabbed nothing: there was no release, or all were rejected.",
			Evidence: []string{f.on("last searched", i.LastSearched)}, Action: AskIndexers, Advice: "Ask the indexers to see which.",
		}}
	}
	finding := Finding{
		Cause: NeverSearched, Instance: c.Manager.Name, Summary: "It has never been searched for, and RSS sees only what is newly posted.",
		Evidence: []string{"no search and no grab on record"}, Action: Get, Advice: "Search once.",
	}
	if !i.film && f.within(6*time.Hour, i.Airs) {
		finding = finding.citing(f.on(i.Code()+" aired only", i.Airs))
	}
	if !slices.ContainsFunc(c.Indexers.Value.Links, func(link media.IndexerLink) bool { return link.RSS && c.tagged(link) }) {
		finding = finding.citing("no indexer has RSS enabled for it, so nothing is grabbed without a search")
	}
	return []Finding{finding}
}

// nothingFound tells an empty search from one that reached no indexer, which looks the same.
func (f *Facts) nothingFound(c *Copy) []Finding {
	x := c.Indexers.Value
	answered := 0
	for _, link := range x.Links {
		if link.Interactive && c.tagged(link) && !x.failing(link) {
			answered++
		}
	}
	switch {
	case !c.Indexers.Known:
		return nil
	case answered == 0:
		return []Finding{{
			Cause: NoUsableIndexer, Instance: c.Manager.Name, Summary: "No working indexer has interactive search enabled, so none could be asked.",
			Evidence: x.Warnings, Advice: "Enable it for one under Settings, Indexers.",
		}}
	}
	finding := Finding{Cause: NoReleases, Instance: c.Manager.Name, Summary: "The indexers have no release of it.", Advice: "Wait, or add an indexer that carries it."}.
		citing("no result from " + media.Count(answered, "indexer"))
	if series := c.Title.Series; series != nil {
		finding.Advice += " Check the series type too: anime and daily shows are searched for by other numbers."
		finding = finding.citing("series type " + series.Type)
	}
	return []Finding{finding.citing(x.Warnings...)}
}
