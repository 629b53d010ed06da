package diagnose

import (
	"cmp"
	"fmt"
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
	case listed && media.ListedAs(names, media.BaseName(file.Path)) == "" && (len(names) > 0 || c.RootEmpty.Known):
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
	for at, trouble := range troubles {
		// Its storage may be offline, and a scan would then drop all else that is on it.
		if trouble.Cause == ServerNotScanned && !listed {
			troubles[at].Summary, troubles[at].Action, troubles[at].Advice = "The server does not list it. Whether its file is still on disk is not known.", "", lookAgain
		}
	}
	if troubles != nil || !listed || len(f.Servers) > 0 && playable.Summary == "" {
		return append(findings, troubles...)
	}
	if stale, ok := f.wronglyUnavailable(c, i, file); ok {
		findings = append(findings, stale)
	}
	playable.Cause = None
	playable.Instance = c.Manager.Name
	playable.Summary = cmp.Or(playable.Summary, "It is on disk. No media server is configured, so that is as far as bosun can follow it.")
	return append(findings, playable.citing("on disk as "+file.Quality.Name).citing(upgrades...))
}

// unplayable goes by what the app found inside the file, and by viewers' reports since it arrived.
func (f *Facts) unplayable(c *Copy, i item, file *media.File) (Finding, bool) {
	finding := Finding{Cause: FileUnplayable, Instance: c.Manager.Name, Advice: "Play it to be sure. If it is bad, mark its grab as failed in the history, delete the file and search."}
	inside := file.Streams
	expected := time.Duration(cmp.Or(i.Runtime, c.Title.Runtime)) * time.Minute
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
