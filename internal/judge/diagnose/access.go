package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/media"
)

// Viewer is an account on a media server.
type Viewer struct {
	media.Account
	// Waiting is set for the user who was asked about, or with none for whoever requested the title.
	Waiting bool
	// Access is by the id of a film or an episode.
	Access map[string]media.Access
}

// viewersNamed is how many names one line of evidence holds.
const viewersNamed = 10

// reach is how far a title on a server is known to be open to those who want it.
type reach int

const (
	// reachNone is for a server of which nothing may be claimed.
	reachNone reach = iota
	reachUnknown
	reachSome
	reachAll
)

// standing is one viewer's access to one film or episode.
type standing struct {
	name string
	media.Access
}

// standingOf takes the best of the entries, since a second library can have the same file.
func (v Viewer) standingOf(entries []*media.Item) standing {
	best := v.Access[entries[0].ID]
	for _, entry := range entries[1:] {
		if other := v.Access[entry.ID]; other.Allowed || other.Unknown() && !best.Allowed {
			best = other
		}
	}
	return standing{name: v.Name, Access: best}
}

func (s standing) isFree() bool    { return s.Allowed && s.Hours == "" }
func (s standing) isShutOut() bool { return s.Barrier != "" || s.Hours != "" }

// access judges the entries under which a server lists one file. A finding without a cause has only evidence.
func (f *Facts) access(s Server, entries []*media.Item) (Finding, reach) {
	if !slices.ContainsFunc(entries, s.Index.Offers) {
		return Finding{
			Cause: ServerNoAccess, Summary: "The server has it, in a library that is disabled.", Advice: "Enable the library in the server's dashboard.",
		}, reachNone
	}

	var waiting, others []standing
	for _, viewer := range s.Viewers {
		if viewer.Waiting {
			waiting = append(waiting, viewer.standingOf(entries))
		} else if !viewer.Disabled {
			others = append(others, viewer.standingOf(entries))
		}
	}
	if shutOut := standingsWhere(waiting, standing.isShutOut); len(shutOut) > 0 {
		return noAccess(s.Name, shutOut), reachNone
	}

	shutOut := standingsWhere(others, standing.isShutOut)
	evidence := Finding{}.citing(unknownTo(s.Name, slices.Concat(waiting, others))...).citing(hiddenFrom(s.Name, shutOut)...)
	switch {
	case len(waiting) > 0 && len(standingsWhere(waiting, standing.isFree)) == len(waiting):
		return Finding{}.citing(hiddenFrom(s.Name, shutOut)...), reachAll
	case f.Viewer != "":
		return Finding{}, reachNone
	case len(waiting) > 0 || len(others) == 0:
		return evidence, reachUnknown
	case len(shutOut) == 0:
		return evidence, reachAll
	}

	// With nobody in mind, a child's limits are no fault, though a library that is not shared may be.
	unshared := slices.ContainsFunc(shutOut, func(one standing) bool { return one.Barrier == media.LibraryNotShared })
	if len(shutOut) == len(others) || unshared && !f.isRequested() {
		return noAccess(s.Name, shutOut), reachNone
	}
	return evidence, reachSome
}

// isRequested passes over the requests of those whom the caller may not know.
func (f *Facts) isRequested() bool {
	return slices.ContainsFunc(f.Desks, func(desk Desk) bool {
		return slices.ContainsFunc(desk.Title.Requests, func(r media.Request) bool { return !r.By.Withheld })
	})
}

func noAccess(server string, shutOut []standing) Finding {
	who := namesOf(shutOut)
	finding := Finding{Cause: ServerNoAccess, Summary: "The server has it, but " + who + " may not watch it."}
	if !slices.ContainsFunc(shutOut, func(s standing) bool { return s.Barrier != "" }) {
		finding.Summary = "The server has it, but " + who + " may watch only at set hours."
	}

	var advice []string
	for _, one := range shutOut {
		if step := remedy(one.Barrier); !slices.Contains(advice, step) {
			advice = append(advice, step)
		}
	}
	finding.Advice = "If they should: " + strings.Join(advice, "; ") + "."
	return finding.citing(hiddenFrom(server, shutOut)...)
}

func remedy(barrier media.Barrier) string {
	switch barrier {
	case media.AccountDisabled:
		return "give them the use of the server again"
	case media.PlaybackOff:
		return "allow media playback in their profile"
	case media.LibraryDisabled:
		return "enable the library"
	case media.LibraryNotShared:
		return "share the library with them"
	case media.RatingLimit:
		return "raise their rating limit, or correct its rating"
	case media.UnratedBlocked:
		return "give it a rating, or stop blocking unrated items for them"
	case media.TagBlocked:
		return "take the tag off it, or off their blocked tags"
	case media.TagNotAllowed:
		return "give it one of their allowed tags"
	case media.Restricted:
		return "change their restrictions, or its rating or labels"
	}
	return "widen their access schedule, unless they can wait for those hours"
}

func hiddenFrom(server string, shutOut []standing) []string {
	return byReason(shutOut, func(s standing) string {
		if s.Barrier == "" {
			return fmt.Sprintf("on %s it is open to %s only at these hours, by the server's clock: %s", server, s.name, s.Hours)
		}
		return fmt.Sprintf("on %s it is hidden from %s: %s", server, s.name, s.Detail)
	})
}

func unknownTo(server string, all []standing) []string {
	return byReason(standingsWhere(all, standing.Unknown), func(s standing) string {
		return fmt.Sprintf("whether %s may watch it on %s is not known: %s", s.name, server, cmp.Or(s.Detail, "the server did not say"))
	})
}

// byReason words one line for all who stand alike.
func byReason(all []standing, word func(standing) string) []string {
	var lines []string
	for i, one := range all {
		isAlike := func(other standing) bool { return other.Access == one.Access }
		if slices.IndexFunc(all, isAlike) == i {
			lines = append(lines, word(standing{name: namesOf(standingsWhere(all, isAlike)), Access: one.Access}))
		}
	}
	return lines
}

func standingsWhere(all []standing, passes func(standing) bool) []standing {
	return slices.DeleteFunc(slices.Clone(all), func(s standing) bool { return !passes(s) })
}

func namesOf(all []standing) string {
	var names []string
	for _, one := range all {
		names = append(names, one.name)
	}
	return strings.Join(media.Abridged(names, viewersNamed), ", ")
}

// whereItPlays words the servers that have a title, by their reach. It is blank if nothing may be claimed.
func whereItPlays(servers map[reach][]string) string {
	var sentences []string
	if names := servers[reachAll]; names != nil {
		sentences = append(sentences, "It can be watched on "+strings.Join(names, " and ")+".")
	}
	if names := servers[reachSome]; names != nil {
		sentences = append(sentences, "It is on "+strings.Join(names, " and ")+", where only some users may watch it.")
	}
	if names := servers[reachUnknown]; names != nil {
		sentences = append(sentences, "It is on "+strings.Join(names, " and ")+", but who may watch it there is not known.")
	}
	return strings.Join(sentences, " ")
}

// unlessShutOut is the finding for a film or an episode that no library manages, or else what keeps the viewer from it.
func (f *Facts) unlessShutOut(listed Finding) []Finding {
	var troubles []Finding
	var open []string
	for _, s := range f.Servers {
		entries := f.entriesOn(s)
		if entries == nil {
			continue
		}

		finding, reached := f.access(s, entries)
		if finding.Cause != "" {
			finding.Instance = s.Name
			finding.Subject = listed.Subject
			troubles = append(troubles, finding)
		} else if reached != reachNone {
			open = append(open, s.Name)
			listed = listed.citing(finding.Evidence...)
		}
	}

	if troubles != nil || open == nil {
		return troubles
	}
	return []Finding{listed}
}

// entriesOn returns a server's items for the film, or for the one episode that is asked about.
func (f *Facts) entriesOn(s Server) []*media.Item {
	if s.Index == nil {
		return nil
	}

	matches := s.Index.Find(f.Title.Kind, f.Title.ProviderIDs())
	if f.Title.Kind == media.KindMovie {
		return matches
	}

	var episodes []*media.Item
	for _, match := range matches {
		for _, entry := range s.Entries[match.ID] {
			if entry.Covers(f.Seasons[0], f.Episode) {
				episodes = append(episodes, entry)
			}
		}
	}
	return episodes
}
