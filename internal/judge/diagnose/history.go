package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/media"
)

// queueLag is how long a grab can take to show in the queue, which is refreshed each minute.
const queueLag = 3 * time.Minute

// past says what became of the last attempt at an item that is neither on disk nor in the queue.
func (f *Facts) past(c *Copy, i item) (Finding, bool) {
	e := c.lastEvent(i)
	if e == nil || !c.Queue.Known {
		return Finding{}, false
	}
	finding := Finding{Instance: c.Manager.Name, Action: Get}
	switch e.Type {
	case "grabbed":
		transfer := c.Transfers[e.ClientID]
		finding = f.adopt(c, ClassifyAbsent(c.Manager, e.Details.Client, transfer))
		switch {
		case finding.Cause != DownloadLost:
		case f.within(queueLag, e.Date):
			finding = f.adopt(c, verdict(Downloading, Passing, "It has just been grabbed, and is not in the queue yet.", "Wait a minute."))
		case c.Manager.Unread || c.TransfersUnread:
			// It may be waiting in its client, and a search would fetch it twice.
			finding.Summary = "It was grabbed, and is not in the queue. Whether its client still has it is not known."
			finding.Advice = lookAgain
		case transfer == nil:
			finding.Action = Get
		}
		return finding.citing(f.on("grabbed", e.Date), e.Name), true
	case "download_ignored":
		finding.Cause = DownloadLost
		finding.Summary = "Its download was dismissed from the queue without being imported."
		finding.Advice = "Search again."
		return finding.citing(f.on("ignored", e.Date), e.Name, e.Details.Message), true
	case "download_failed":
		finding.Cause = DownloadFailed
		finding.Summary = "Its last download failed, and nothing has replaced it."
		finding.Advice = "Search for another release."
		finding = finding.citing(f.on("failed", e.Date), e.Name, e.Details.Message)
		if i.LastSearched >= e.Date {
			finding.Action = AskIndexers
			finding.Advice = "It has been searched for since, perhaps only to list releases. See what the indexers have."
		}
		if hasFullDiskPhrase(withoutName(e.Details.Message, e.Name)) {
			finding.Summary = "Its last download failed because the download client's disk was full or could not be written."
			finding.Advice = "Free space there if it is still short, then search again. The release was not at fault, and can be taken off the blocklist."
		}
		return finding, true
	}
	finding.Cause = FileDeleted
	finding.Advice = "Find out what removed it, such as a cleaning tool, and then search again."
	switch e.Details.Reason {
	case "Manual":
		if deleted, ours := c.deletedByBosun(i, e); ours {
			finding.Summary = "Its file was deleted through bosun."
			finding.Advice = "Search again only if it is wanted back."
			return finding.citing(f.on("deleted", e.Date), fmt.Sprintf("by %s, entry %d of the activity log", deleted.Tool, deleted.Entry)), true
		}
		finding.Summary = "Its file was deleted through the app, by a person or a tool."
	case "MissingFromDisk":
		finding.Summary = "Its file vanished from the disk."
	case "Upgrade":
		finding.Summary = "Its file was deleted for an upgrade that never arrived."
		finding.Advice = "Look in the recycle bin, or search again."
	default:
		finding.Summary = "It was imported once, but has no file now."
	}
	return finding.citing(f.on(strings.ReplaceAll(e.Type, "_", " "), e.Date), e.Details.Reason), true
}

// IsManualDeletion reports whether an event is of a file that was deleted through the app, as bosun does it.
func IsManualDeletion(e media.Event) bool {
	return strings.HasSuffix(e.Type, "_file_deleted") && e.Details.Reason == "Manual"
}

// deletedByBosun finds the logged deletion behind an event. The history has no file ids, and
// the two clocks may differ, so a file belongs to the first deletion since it arrived.
func (c *Copy) deletedByBosun(i item, e *media.Event) (media.DeletedFile, bool) {
	for _, deleted := range c.Deleted {
		if !i.film && !slices.Contains(deleted.EpisodeIDs, i.ID) {
			continue
		}

		earlier := slices.ContainsFunc(c.History.Value, func(other media.Event) bool {
			return other.ID != e.ID && (i.film || other.Episode.ID == i.ID) && IsManualDeletion(other) && other.Date >= deleted.Added
		})
		return deleted, !earlier
	}
	return media.DeletedFile{}, false
}
