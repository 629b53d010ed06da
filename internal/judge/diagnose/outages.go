package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/media"
)

// Indexers is one instance's sources of releases.
type Indexers struct {
	Links []media.IndexerLink
	// Warnings are the app's own about failures. AllFailing is set when they leave none
	// to ask, and AutomaticFailing when they leave none for an automatic search.
	Warnings         []string
	AllFailing       bool
	AutomaticFailing bool
	// Resting is until when Prowlarr leaves a link alone, by the link's name.
	Resting map[string]media.Time
}

// IndexersOf reads failures from the app's health, the only place that has them.
func IndexersOf(links []media.IndexerLink, health []media.Health) Indexers {
	indexers := Indexers{Links: links}
	for _, warning := range health {
		switch {
		case warning.Source == "IndexerStatusCheck" || warning.Source == "IndexerLongTermStatusCheck":
			indexers.Warnings = append(indexers.Warnings, warning.Message)
			indexers.AllFailing = indexers.AllFailing || warning.Severity == "error"
		case warning.Source == "IndexerSearchCheck" && warning.BackedOff:
			indexers.Warnings = append(indexers.Warnings, warning.Message)
			indexers.AutomaticFailing = true
		}
	}
	return indexers
}

// Failing reports whether an indexer is out of use after failures.
func (x Indexers) Failing(link media.IndexerLink) bool {
	if x.AllFailing || x.AutomaticFailing && link.Automatic || x.Resting[link.Name] != 0 {
		return true
	}
	return slices.ContainsFunc(x.Warnings, func(warning string) bool { return listsName(warning, link.Name) })
}

// Split parts indexers into those that work and those that are failing.
func (x Indexers) Split(links []media.IndexerLink) (working, failing []media.IndexerLink) {
	for _, link := range links {
		if x.Failing(link) {
			failing = append(failing, link)
		} else {
			working = append(working, link)
		}
	}
	return working, failing
}

// Interactive returns the indexers that a search for a title's releases asks, unless they are failing.
func (x Indexers) Interactive(title *media.Title) []media.IndexerLink {
	return slices.DeleteFunc(slices.Clone(x.Links), func(link media.IndexerLink) bool { return !link.Interactive || !serves(link, title) })
}

func (x Indexers) automatic() []media.IndexerLink {
	return slices.DeleteFunc(slices.Clone(x.Links), func(link media.IndexerLink) bool { return !link.Automatic })
}

// AnimeAdvice is for an instance of which SkipAnime holds.
const AnimeAdvice = "Choose Anime Categories for one under Settings, Indexers, or in Prowlarr's settings for the app."

// SkipAnime reports whether there are indexers to search, and none of them for anime.
func (x Indexers) SkipAnime() bool {
	links := x.automatic()
	return len(links) > 0 && !slices.ContainsFunc(links, func(link media.IndexerLink) bool { return !link.SkipsAnime })
}

func serves(link media.IndexerLink, title *media.Title) bool {
	if link.SkipsAnime && title.SeriesType() == media.AnimeSeries {
		return false
	}
	return len(link.TagIDs) == 0 || slices.ContainsFunc(link.TagIDs, func(tag int) bool { return slices.Contains(title.TagIDs, tag) })
}

func linkNames(links []media.IndexerLink) string {
	const shown = 5

	var names []string
	for _, link := range links {
		names = append(names, link.Name)
	}
	return strings.Join(media.Abridged(names, shown), ", ")
}

// listsName reports whether a name is in the list that ends a warning. Only the punctuation around it differs by language.
func listsName(warning, name string) bool {
	list := strings.NewReplacer("：", ": ").Replace(strings.TrimRight(warning, ".。")) + ","
	name = strings.TrimRight(name, ".。")

	return strings.Contains(list, ": "+name+",") || strings.Contains(list, ", "+name+",")
}

// ClientOutage is what an instance cannot hand to a download client. Its zero value is no outage.
type ClientOutage struct {
	// Protocols has the app's warning for each protocol whose grabs fail.
	Protocols map[media.Protocol]string
	// Total is set when no client is left for any protocol.
	Total bool
}

// HasClientWarning reports whether an app's health says that a download client is missing or out of reach.
func HasClientWarning(health []media.Health) bool {
	return (&Manager{Health: health}).ClientWarning() != ""
}

// ClientOutageOf goes by the client that the app would pick. A spare that is down stops nothing.
func ClientOutageOf(links []media.ClientLink, health []media.Health) ClientOutage {
	outage := ClientOutage{Protocols: map[media.Protocol]string{}}
	warning := (&Manager{Health: health}).ClientWarning()
	if warning == "" {
		return outage
	}

	outage.Total = true
	for _, protocol := range []media.Protocol{media.Torrent, media.Usenet} {
		own := slices.DeleteFunc(slices.Clone(links), func(link media.ClientLink) bool { return link.Protocol != protocol })
		switch {
		case len(own) == 0 && len(links) > 0:
		case anyReachable(preferredClients(own, health), unreachableClient(links, health)):
			outage.Total = false
		default:
			outage.Protocols[protocol] = warning
		}
	}
	return outage
}

// preferredClients returns those of the best priority among the clients that the app has not given up on.
func preferredClients(links []media.ClientLink, health []media.Health) []media.ClientLink {
	for _, warning := range health {
		if warning.Source == "DownloadClientStatusCheck" {
			links = slices.DeleteFunc(links, func(link media.ClientLink) bool {
				return warning.Severity == "error" || listsName(warning.Message, link.Name)
			})
		}
	}
	if len(links) == 0 {
		return nil
	}

	best := slices.MinFunc(links, func(a, b media.ClientLink) int { return a.Priority - b.Priority })
	return slices.DeleteFunc(links, func(link media.ClientLink) bool { return link.Priority != best.Priority })
}

// unreachableClient names the client that the app's check stopped at.
func unreachableClient(links []media.ClientLink, health []media.Health) string {
	var names []string
	for _, link := range links {
		names = append(names, link.Name)
	}
	return media.FirstNamed((&Manager{Health: health}).warning("DownloadClientCheck"), names)
}

func anyReachable(links []media.ClientLink, unreachable string) bool {
	return slices.ContainsFunc(links, func(link media.ClientLink) bool { return link.Name != unreachable })
}

// warning returns what the app says of the outage, or "".
func (o ClientOutage) warning() string {
	for _, warning := range o.Protocols {
		return warning
	}
	return ""
}

// stopsAll reports whether nothing that these indexers have could be grabbed.
func (o ClientOutage) stopsAll(links []media.IndexerLink) bool {
	unaffected := slices.ContainsFunc(links, func(link media.IndexerLink) bool { return o.Protocols[link.Protocol] == "" })
	return o.Total || len(links) > 0 && !unaffected
}

// Supply is what an instance's automatic searches depend on.
type Supply struct {
	Indexers Indexers
	Clients  ClientOutage
}

// Hindrances words what is in the way of an automatic search. With futile, none can grab anything.
func (s Supply) Hindrances(instance string) (sentences []string, futile bool) {
	say := func(format string, args ...any) {
		sentences = append(sentences, instance+" "+fmt.Sprintf(format, args...))
	}

	working, failing := s.Indexers.Split(s.Indexers.automatic())
	switch {
	case len(working)+len(failing) == 0:
		say("has no indexer to ask: none has automatic search enabled.")
	case len(working) == 0:
		say("has no indexer to ask: all are failing, and are left alone for a while.")
	case len(failing) > 0:
		say("leaves failing indexers out of its searches: %s.", linkNames(failing))
	}

	noClient := s.Clients.stopsAll(working)
	switch {
	case noClient:
		say("has no download client to hand a release to: %q", s.Clients.warning())
	case s.Clients.warning() != "":
		say("cannot hand every kind of release to a download client: %q", s.Clients.warning())
	}
	return sentences, len(working) == 0 || noClient
}
