package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/media"
)

// storageOffline returns the evidence that the title's storage is not there, or "".
func (c *Copy) storageOffline() string {
	switch {
	case c.Manager.rootOffline(c.Title.Path):
		return "the root folder is not accessible"
	case c.RootEmpty.Value:
		return "the root folder is empty, though it should hold this title's files"
	}
	return ""
}

func offline(c *Copy) Finding {
	return Finding{
		Cause: StorageOffline, Instance: c.Manager.Name, Summary: "The storage that holds it is not mounted.",
		Advice: "Mount it again before any scan or search, which would take its files for deleted.",
	}.citing(c.storageOffline(), c.Manager.warning("RootFolderCheck"))
}

// judgeFile follows an item with a file from the disk to the viewer.
func (f *Facts) judgeFile(c *Copy, i item) (findings []Finding) {
	// An upgrade on its way stops nobody from watching, but malware must be told of.
	var upgrades []string
	for _, finding := range f.queued(c, i, false) {
		if finding.Cause == DangerousFile {
			findings = append(findings, finding)
		} else {
			upgrades = append(upgrades, "another copy is in the queue: "+string(finding.Cause))
		}
	}
	if c.storageOffline() != "" {
		return append(findings, offline(c))
	}
	file := c.fileOf(i)
	if file == nil {
		return findings
	}
	names, listed := c.Folders[media.ParentPath(file.Path)]
	switch {
	case listed && !holdsFile(names, file.Path) && (len(names) > 0 || c.RootEmpty.Known):
		return append(findings, Finding{
			Cause: FileDeleted, Instance: c.Manager.Name, Summary: "Its file is gone from its folder, and the app has yet to notice.",
			Evidence: []string{media.BaseName(file.Path) + " is not in its folder"}, Advice: "Find out what removed or moved it. Then refresh the title, and search.",
		})
	case listed && len(names) == 0:
		return findings
	}
	if fault, ok := f.unplayable(c, i, file); ok {
		return append(findings, fault)
	}
	troubles, playable := f.onServers(c, i, file)
	if troubles != nil || !listed || len(f.Servers) > 0 && playable.Summary == "" {
		return append(findings, troubles...)
	}
	if stale, ok := f.wronglyUnavailable(c, i, file); ok {
		findings = append(findings, stale)
	}
	playable.Cause, playable.Instance = None, c.Manager.Name
	playable.Summary = cmp.Or(playable.Summary, "It is on disk. No media server is configured, so that is as far as bosun can follow it.")
	return append(findings, playable.citing("on disk as "+file.Quality.Name).citing(upgrades...))
}

func holdsFile(names map[string]bool, path string) bool {
	if names[media.BaseName(path)] {
		return true
	}
	// On Windows and macOS, the app's record may differ from the disk in case.
	for name := range names {
		if sameName(name, path) {
			return true
		}
	}
	return false
}

// unplayable goes by what the app found inside the file, and by viewers' reports since it arrived.
func (f *Facts) unplayable(c *Copy, i item, file *media.File) (Finding, bool) {
	finding := Finding{Cause: FileUnplayable, Instance: c.Manager.Name, Advice: "Play it to be sure. If it is bad, mark its grab as failed in the history, delete the file and search."}
	inside, expected := file.Streams, time.Duration(cmp.Or(i.Runtime, c.Title.Runtime))*time.Minute
	length, measured := runTime(inside.RunTime)
	switch {
	case !measured:
	case inside.Resolution == "0x0":
		finding.Summary = "Its file has no picture."
		return finding.citing("resolution 0x0"), true
	case inside.AudioCodec == "" && inside.AudioChannels == 0 && (!i.film || c.Title.Year >= firstTalkies):
		finding.Summary = "Its file has no sound."
		return finding.citing("no audio track"), true
	case length < expected/3 && (i.film || i.Season > 0): // A special is often listed with the length of an episode.
		finding.Summary = "Its file is far too short, and may be a sample or cut off."
		return finding.citing(fmt.Sprintf("runs %s of %.0f minutes", inside.RunTime, expected.Minutes())), true
	}
	for _, desk := range f.Desks {
		for _, issue := range desk.Title.OpenIssues {
			about := i.film || cmp.Or(issue.Season, i.Season) == i.Season && cmp.Or(issue.Episode, i.Number) == i.Number
			if about && (issue.Kind == "video" || issue.Kind == "audio") && issue.Created >= file.Added {
				finding.Summary = "A viewer has reported a fault in it."
				finding = finding.citing(f.on(fmt.Sprintf("open %s issue %d in %s, by %s,", issue.Kind, issue.ID, desk.Name, issue.By.DisplayName), issue.Created))
			}
		}
	}
	return finding, finding.Summary != ""
}

// firstTalkies is the year from which a film without sound is a fault.
const firstTalkies = 1930

// runTime reads h:mm:ss or m:ss. A file that the app has not looked into has none.
func runTime(text string) (length time.Duration, ok bool) {
	for part := range strings.SplitSeq(text, ":") {
		n, err := strconv.Atoi(part)
		if err != nil {
			return 0, false
		}
		length = length*60 + time.Duration(n)*time.Second
	}
	return length, true
}

// onServers returns each server's trouble with a file, and words where it plays, if anywhere.
func (f *Facts) onServers(c *Copy, i item, file *media.File) (troubles []Finding, playable Finding) {
	var names []string
	for _, s := range f.Servers {
		holder, trouble := f.find(s, c, i, file)
		if holder != nil {
			trouble = f.access(s, holder)
		}
		switch {
		case trouble.Cause != "":
			trouble.Instance = s.Name
			troubles = append(troubles, trouble)
		case holder != nil:
			names, playable = append(names, s.Name), playable.citing(trouble.Evidence...)
		}
	}
	if names != nil {
		playable.Summary = "It can be watched on " + strings.Join(names, " and ") + "."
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

// find returns the film or series under which a server lists a file, or else why it does not. With neither, that is unknown.
func (f *Facts) find(s Server, c *Copy, i item, file *media.File) (*media.Item, Finding) {
	if s.Index == nil {
		return nil, Finding{}
	}
	mismatched := Finding{Cause: ServerMismatched, Advice: "Correct it there, with Fix Match in Plex or Identify in Jellyfin. A scan will not."}
	unscanned := Finding{Cause: ServerNotScanned, Summary: "It is on disk, but the server does not list it.", Action: Scan, Advice: "Scan the library."}
	matches, misnumbered := s.Index.Find(c.Title.Kind, c.Title.ProviderIDs()), ""
	for _, match := range matches {
		entries, known := s.Episodes[match.ID]
		if i.film {
			entries = []*media.Item{match}
		} else if !known {
			return nil, Finding{}
		}
		for _, entry := range entries {
			switch covers := i.film || entry.Covers(i.Season, i.Number); {
			case covers && holds(entry, file):
				return match, Finding{}
			case covers:
				unscanned = unscanned.citing("the server lists it with another file")
			case misnumbered == "" && len(entry.Paths) > 0 && holds(entry, file):
				misnumbered = entry.Label()
			}
		}
	}
	if misnumbered != "" {
		mismatched.Summary, mismatched.Advice = "The server has its file as another episode.", "Set the series' episode order there to TheTVDB's, or rename the file."
		return nil, mismatched.citing(i.Code() + " is listed as " + misnumbered)
	}
	there, exact := s.Index.AtPath(file.Path)
	for _, other := range there {
		if other.Kind == c.Title.Kind && !slices.Contains(matches, other) && (exact || matches == nil) {
			if mismatched.Summary = "The server has its file under another title."; other.ProviderIDs == (media.ProviderIDs{}) {
				mismatched.Summary = "The server has its file, but has not matched it to any title."
			}
			return nil, mismatched.citing("listed as " + other.Label())
		}
	}
	library, placed := s.Index.LibraryOf(file.Path)
	switch unscanned = unscanned.citing(f.on("file added", file.Added)); {
	case placed && library.Scanning || !placed && s.Index.Scanning():
		unscanned.Summary, unscanned.Action, unscanned.Advice = "It is on disk, and the server is still scanning.", "", "Wait for the scan to end."
	case placed:
		if unscanned.Library = library.ID; library.Scanned != 0 {
			unscanned = unscanned.citing(f.on(library.Name+" last scanned", library.Scanned))
		}
	default:
		unscanned.Advice = "Check that one of the server's libraries includes its folder, then scan."
		unscanned = unscanned.citing("no library has its folder, unless under another mount")
	}
	return nil, unscanned
}

// access returns a finding if the viewer is shut out. Otherwise it has no cause, and at most evidence.
func (f *Facts) access(s Server, holder *media.Item) Finding {
	if !s.Hidden.Known {
		return Finding{}.citing("who may see it on " + s.Name + " is not known")
	}
	shutOut := s.Hidden.Value[holder.LibraryID]
	if len(shutOut) == 0 {
		return Finding{}
	}
	finding := Finding{}.citing(fmt.Sprintf("its library on %s is hidden from %s", s.Name, strings.Join(shutOut[:min(len(shutOut), 10)], ", ")))
	viewers := f.viewers()
	if viewers == nil || slices.ContainsFunc(shutOut, func(user string) bool { return slices.Contains(viewers, strings.ToLower(user)) }) {
		finding.Cause, finding.Summary = ServerNoAccess, "The server has it, in a library that some users cannot see."
		finding.Advice = "If they should, share the library with them, and check their rating and tag limits."
	}
	return finding
}

// viewers is who wants to watch, in lower case, or nil for anyone.
func (f *Facts) viewers() (names []string) {
	if f.Viewer != "" {
		return []string{strings.ToLower(f.Viewer)}
	}
	for _, desk := range f.Desks {
		for _, r := range desk.Title.Requests {
			names = append(names, strings.ToLower(r.By.DisplayName))
		}
	}
	return names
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
			episodes, known := s.Episodes[match.ID]
			sure = sure && (known || match.Kind == media.KindMovie)
			return match.Kind == media.KindMovie || slices.ContainsFunc(episodes, covers)
		}) {
			names = append(names, s.Name)
		}
	}
	return names, sure
}
