package diagnose

import (
	"strings"
	"time"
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
			finding.Advice = "A search since has grabbed nothing. See what the indexers have."
		}
		return finding, true
	}
	finding.Cause = FileDeleted
	finding.Advice = "Find out what removed it, such as a cleaning tool, and then search again."
	switch e.Details.Reason {
	case "Manual":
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
