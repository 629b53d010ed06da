package diagnose

import (
	"cmp"
	"slices"
	"time"

	"bosun/internal/media"
)

// roomToImport is the least free space that the apps can be set to keep.
const roomToImport = 100 << 20

// serving returns the indexers that an automatic search for the title would ask.
func (c *Copy) serving() (links []media.IndexerLink) {
	for _, link := range c.Indexers.Value.Links {
		if link.Automatic && serves(link, c.Title) {
			links = append(links, link)
		}
	}
	return links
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
	working, _ := x.Split(links)
	switch {
	case c.Clients.stopsAll(working):
		return clientDown(c, "No download client can be reached, so nothing can be grabbed, and nothing waits in the queue."), true
	case !c.Indexers.Known || len(working) > 0:
		return finding, false
	case x.SkipAnime() && c.Title.SeriesType() == media.AnimeSeries:
		finding.Cause = NoUsableIndexer
		finding.Summary = "Its series type is anime, and no indexer has anime categories, so none is asked."
		finding.Advice = AnimeAdvice
		return finding.citing(media.Count(len(x.Links), "indexer") + " configured"), true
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
	return f.indexersFailing(c, links, "Every indexer that could be searched is failing."), true
}

func (f *Facts) indexersFailing(c *Copy, links []media.IndexerLink, summary string) Finding {
	x := c.Indexers.Value
	finding := Finding{
		Cause:    IndexersFailing,
		Instance: c.Manager.Name,
		Summary:  summary,
		Advice:   "Test them, in Prowlarr if they come from there. If it is a request limit, sit it out: more searches prolong it.",
	}

	var first media.Time
	for _, link := range links {
		if until := x.Resting[link.Name]; until != 0 {
			finding = finding.citing(f.on("Prowlarr rests "+link.Name+" until", until))
			first = min(cmp.Or(first, until), until)
		}
	}
	finding.Until = f.until(first)
	return finding.citing(x.Warnings...)
}

func clientDown(c *Copy, summary string) Finding {
	finding := Finding{
		Cause:    ClientUnavailable,
		Instance: c.Manager.Name,
		Summary:  summary,
		Advice:   "Start the client, or correct and test it under Settings, Download Clients. Then search again.",
	}
	return finding.citing(c.Clients.warning())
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
	grabbable := slices.ContainsFunc(releases, func(r media.Release) bool {
		return r.Approved && c.Clients.Protocols[media.Protocol(r.Protocol)] == ""
	})
	switch {
	case approved >= 0 && !grabbable:
		finding := clientDown(c, "An acceptable release exists, but the download client for it cannot be reached.")
		return []Finding{finding.citing("acceptable: " + releases[approved].Name)}
	case asked && approved >= 0:
		if !hasPast {
			past = Finding{Cause: NeverSearched, Instance: c.Manager.Name, Summary: "An acceptable release exists, but no search has grabbed it."}
		}
		past.Action = Get
		past.Advice = "Search: an acceptable release exists."
		past.Evidence = Finding{}.citing("acceptable: " + releases[approved].Name).citing(past.Evidence...).Evidence
		return []Finding{past}
	case asked:
		findings := f.judgeUnacceptable(c, i, releases)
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
		return f.notGrabbed(c, i)
	}
	finding := Finding{
		Cause: NeverSearched, Instance: c.Manager.Name, Summary: "It has never been searched for, and RSS sees only what is newly posted.",
		Evidence: []string{"no search and no grab on record"}, Action: Get, Advice: "Search once.",
	}
	if !i.film && f.within(6*time.Hour, i.Airs) {
		finding = finding.citing(f.on(i.Code()+" aired only", i.Airs))
	}
	if !slices.ContainsFunc(c.Indexers.Value.Links, func(link media.IndexerLink) bool { return link.RSS && serves(link, c.Title) }) {
		finding = finding.citing("no indexer has RSS enabled for it, so nothing is grabbed without a search")
	}
	return []Finding{doubtingType(c, finding.citing(c.Clients.warning()))}
}

// notGrabbed claims little, because the apps also date a search that only listed releases, or that found no indexer or client to work with.
func (f *Facts) notGrabbed(c *Copy, i item) []Finding {
	finding := Finding{
		Cause:    NotGrabbed,
		Instance: c.Manager.Name,
		Summary:  "Nothing has been grabbed, and the app does not record why. Its last search may only have listed releases.",
		Evidence: []string{f.on("last searched, by hand or automatically,", i.LastSearched)},
		Action:   AskIndexers,
		Advice:   "Ask the indexers what they have.",
	}
	finding = doubtingType(c, finding)

	if c.Clients.warning() == "" {
		return []Finding{finding}
	}
	return []Finding{clientDown(c, "A download client cannot be reached, so no release of its kind can be grabbed."), finding}
}

// judgeUnacceptable is for a search that gave nothing to take.
func (f *Facts) judgeUnacceptable(c *Copy, i item, releases []media.Release) []Finding {
	if finding, wrong := wrongType(c, i, releases); wrong {
		return []Finding{finding}
	}

	x := c.Indexers.Value
	working, failing := x.Split(x.Interactive(c.Title))

	var findings []Finding
	switch {
	case len(releases) > 0:
		findings = judgeReleases(c, releases)
	case !c.Indexers.Known:
		return nil
	case len(working)+len(failing) == 0:
		return []Finding{{
			Cause:    NoUsableIndexer,
			Instance: c.Manager.Name,
			Summary:  "No indexer has interactive search enabled for it, so none could be asked.",
			Evidence: []string{media.Count(len(x.Links), "indexer") + " configured"},
			Advice:   "Enable it for one under Settings, Indexers.",
		}}
	case len(working) == 0:
		return []Finding{f.indexersFailing(c, failing, "Every indexer that was to be asked is failing, so whether a release exists is not known.")}
	default:
		findings = []Finding{noReleases(c, len(working), len(failing))}
	}

	if len(failing) > 0 {
		findings = append(findings, f.indexersFailing(c, failing, "Some indexers are failing, so what they have is not known: "+linkNames(failing)+"."))
	}
	return findings
}

func noReleases(c *Copy, answered, failed int) Finding {
	finding := Finding{
		Cause:    NoReleases,
		Instance: c.Manager.Name,
		Summary:  "The indexers have no release of it.",
		Evidence: []string{"no result from " + media.Count(answered, "indexer")},
		Advice:   "Wait, or add an indexer that carries it.",
	}
	if failed > 0 {
		finding.Summary = "The indexers that answered have no release of it."
		finding.Advice = "Ask again once the others work, or add an indexer that carries it."
	}
	if c.Title.Series == nil {
		return finding
	}

	if doubting := doubtingType(c, finding); doubting.Advice != finding.Advice {
		return doubting
	}
	finding.Advice += " Check the series type too: anime and daily shows are searched for by other numbers."
	return finding.citing("series type " + c.Title.Series.Type)
}
