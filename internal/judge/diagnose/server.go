package diagnose

import (
	"slices"
	"strings"

	"bosun/internal/media"
)

// onServers returns each server's trouble with a file, and words where it plays, if anywhere.
func (f *Facts) onServers(c *Copy, i item, file *media.File) (troubles []Finding, playable Finding) {
	servers := map[reach][]string{}
	for _, s := range f.Servers {
		entries, trouble := f.find(s, c, i, file)
		reached := reachNone
		if entries != nil {
			trouble, reached = f.access(s, entries)
		}

		if trouble.Cause != "" {
			trouble.Instance = s.Name
			troubles = append(troubles, trouble)
			continue
		}
		servers[reached] = append(servers[reached], s.Name)
		playable = playable.citing(trouble.Evidence...)
	}

	playable.Summary = whereItPlays(servers)
	if names := servers[reachAll]; names != nil {
		for at := range troubles {
			troubles[at] = troubles[at].citing("it plays on " + strings.Join(names, " and "))
		}
	}
	return troubles, playable
}

// holds compares names only, since the apps often mount one disk in different places.
func holds(entry *media.Item, file *media.File) bool {
	return len(entry.Paths) == 0 || slices.ContainsFunc(entry.Paths, func(path string) bool { return sameName(path, file.Path) })
}

func (s Server) mismatchAdvice() string {
	if s.FixMatch == "" {
		return "Correct the match there. A scan will not."
	}

	return "Correct it there, with " + s.FixMatch + ". A scan will not."
}

// find returns the films or episodes under which a server lists a file, or else why it does not. With neither, that is unknown.
func (f *Facts) find(s Server, c *Copy, i item, file *media.File) ([]*media.Item, Finding) {
	if s.Index == nil {
		return nil, Finding{}
	}
	mismatched := Finding{Cause: ServerMismatched, Advice: s.mismatchAdvice()}
	unscanned := Finding{Cause: ServerNotScanned, Summary: "It is on disk, but the server does not list it.", Action: Scan, Advice: "Scan the library."}
	matches := s.Index.Find(c.Title.Kind, c.Title.ProviderIDs())
	misnumbered := ""
	var holders []*media.Item
	for _, match := range matches {
		entries, known := s.Entries[match.ID]
		if i.film && !match.MorePaths {
			entries = []*media.Item{match}
		} else if !known {
			return nil, Finding{}
		}
		for _, entry := range entries {
			switch covers := i.film || entry.Covers(i.Season, i.Number); {
			case covers && holds(entry, file):
				holders = append(holders, entry)
			case covers:
				unscanned = unscanned.citing("the server lists it with another file")
			case misnumbered == "" && len(entry.Paths) > 0 && holds(entry, file):
				misnumbered = entry.Label()
			}
		}
	}
	if holders != nil {
		return holders, Finding{}
	}

	if misnumbered != "" {
		mismatched.Summary = "The server has its file as another episode."
		mismatched.Advice = "Set the series' episode order there to TheTVDB's, or rename the file."
		return nil, mismatched.citing(i.Code() + " is listed as " + misnumbered)
	}
	there, exact := s.Index.AtPath(file.Path)
	for _, other := range there {
		if other.Kind == c.Title.Kind && !slices.Contains(matches, other) && (exact || matches == nil) {
			mismatched.Summary = "The server has its file under another title."
			if other.ProviderIDs == (media.ProviderIDs{}) {
				mismatched.Summary = "The server has its file, but has not matched it to any title."
			}
			return nil, mismatched.citing("listed as " + other.Label())
		}
	}
	library, placed := s.Index.LibraryOf(file.Path)
	switch unscanned = unscanned.citing(f.on("file added", file.Added)); {
	case placed && library.Scanning || !placed && s.Index.Scanning():
		unscanned.Summary = "It is on disk, and the server is still scanning."
		unscanned.Action = ""
		unscanned.Advice = "Wait for the scan to end."
	case placed:
		unscanned.Library = library.ID
		if library.Scanned != 0 {
			unscanned = unscanned.citing(f.on(library.Name+" last scanned", library.Scanned))
		}
	default:
		unscanned.Advice = "Check that one of the server's libraries includes its folder, then scan."
		unscanned = unscanned.citing("no library has its folder, unless under another mount")
	}
	return nil, unscanned
}

// listedBy names the servers that list the film, or an episode that is covered. sure is false if one could not be read.
func (f *Facts) listedBy(covers func(*media.Item) bool) (names []string, sure bool) {
	sure = true
	for _, s := range f.Servers {
		if s.Index == nil {
			sure = false
			continue
		}
		if slices.ContainsFunc(s.Index.Find(f.Title.Kind, f.Title.ProviderIDs()), func(match *media.Item) bool {
			episodes, known := s.Entries[match.ID]
			sure = sure && (known || match.Kind == media.KindMovie)
			return match.Kind == media.KindMovie || slices.ContainsFunc(episodes, covers)
		}) {
			names = append(names, s.Name)
		}
	}
	return names, sure
}
