package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/media"
)

// Verdict is why one download is where it is.
type Verdict struct {
	Cause Cause
	// Kind tells apart the cases of a cause that call for different remedies. It may be blank.
	Kind Kind
	// Summary and Advice are bosun's own words, and the same for every download in that state.
	Summary, Advice string
	// Evidence quotes the apps.
	Evidence []string
	// Until is when waiting should end, if that is known.
	Until media.Time
	// Overrulable is set when the *arr may go on rejecting files that a person finds to be right.
	Overrulable bool
}

// Kind is a case of a cause.
type Kind string

// The kinds.
const (
	// Passing will end by itself.
	Passing Kind = "passing"
	// Dead is a torrent that has been stalled for DeadAfter.
	Dead Kind = "dead"
	// Unsure is a stall that something unread could show to be an outage.
	Unsure Kind = "unsure"
	// BadRelease cannot be used, and another release might be.
	BadRelease Kind = "bad_release"
	// Surplus holds nothing that the library lacks.
	Surplus Kind = "surplus"
	// Unconfirmed waits only for someone to say that it is what was grabbed.
	Unconfirmed Kind = "unconfirmed"
)

func (v Verdict) citing(evidence ...string) Verdict {
	v.Evidence = slices.Clip(v.Evidence)
	for _, text := range evidence {
		if text != "" && !slices.Contains(v.Evidence, text) {
			v.Evidence = append(v.Evidence, text)
		}
	}
	return v
}

func verdict(cause Cause, kind Kind, summary, advice string) Verdict {
	return Verdict{Cause: cause, Kind: kind, Summary: summary, Advice: advice}
}

// outageTorrents is how many torrents must stall together, with none moving, to count as an outage.
const outageTorrents = 3

// Classify says why a queue item is not in the library yet. The cause is one of
// the delay, download client and import causes, or StorageOffline.
func Classify(d *Download, now time.Time) Verdict {
	status := d.Evidence.Status
	remarks := readRemarks(d)
	switch {
	case len(remarks) > 0 && remarks[0].Cause == DangerousFile:
		return remarks[0]
	case status == "delay" || status == "fallback":
		v := verdict(DelayProfile, Passing, "A delay profile is holding the release back in case a better one appears.", "Wait, or grab it from the queue now.")
		v.Until = d.Progress.Estimated
		return v.citing("queue status " + status)
	case status == "download_client_unavailable":
		return unreachable().citing("queue status "+status, d.Manager.cannotReach(d.Origin.Client))
	case d.Manager.cannotReach(d.Origin.Client) != "":
		return unreachable().citing(d.Manager.cannotReach(d.Origin.Client))
	case status == "completed":
		return classifyImport(d, remarks)
	case status == "warning" && d.lacksOwnFolder():
		return verdict(ImportPath, "", "The torrent has no folder of its own, so its files cannot be told from others.",
			"Have the client give each torrent a folder (in qBittorrent, the content layout Create subfolder), and import this one by hand.").citing(d.Evidence.ErrorMessage)
	}
	return classifyTransfer(d, now)
}

// lacksOwnFolder goes by the paths where the client has them, since the *arr's sentence is translated.
func (d *Download) lacksOwnFolder() bool {
	if t := d.Transfer; d.Unclear && t != nil && t.Complete() && media.SamePath(t.ContentPath, t.SavePath) {
		return true
	}
	return strings.HasPrefix(d.Evidence.ErrorMessage, "Unable to Import. Path matches client base download directory")
}

// ClassifyAbsent says why a grab that was neither imported nor failed is not in the queue.
// The transfer is nil if no download client is known to have it.
func ClassifyAbsent(m *Manager, client string, t *media.Transfer) Verdict {
	switch {
	case m.cannotReach(client) != "":
		return unreachable().citing(m.cannotReach(client))
	// With imports off, a download leaves the queue the moment that it finishes.
	case m.ImportsOff && (t == nil || t.Complete()):
		return importsOff()
	case t != nil:
		return verdict(DownloadLost, "", "The download client has it, but it is no longer tracked.", "Give it back its category, import it by hand, or search again.").
			citing(fmt.Sprintf("%s in the client, category %q", t.State, t.Category))
	}
	return verdict(DownloadLost, "", "It was grabbed, but left the queue without being imported.", "Check the client's category and any cleaning tool, then search again.")
}

func unreachable() Verdict {
	return verdict(ClientUnavailable, "", "The download client cannot be reached.", "Start the client or its container, and test it under Settings, Download Clients. The releases are not at fault.")
}

func classifyTransfer(d *Download, now time.Time) Verdict {
	state := d.state()
	said := []string{d.Evidence.ErrorMessage}
	if d.Transfer != nil {
		said = append(said, d.Transfer.Message)
		if v, held := heldByClient(d.Transfer.Hold); held && state != media.TransferFailed {
			return v.citing(d.Transfer.Message, string(state))
		}
	}

	switch state {
	case media.TransferFailed, media.TransferPaused, media.TransferStalled, media.TransferUnknown:
		if full, evidence := d.outOfSpace(said); full {
			return verdict(DiskFull, "", "The download client's disk is too full.", "Free space where it downloads, then resume. The releases are not at fault.").citing(evidence).citing(said...)
		}
	}

	switch state {
	case media.TransferUnknown:
		return unclear("The *arr warns of it in words that bosun does not understand. It may be stalled, or its client may have an error.").citing(said...)
	case media.TransferFailed:
		return failure(d).citing(said...).citing(d.remarkTexts()...)
	case media.TransferPaused:
		return paused(d).citing("paused").citing(said...)
	case media.TransferQueued:
		if d.Client != nil && d.Client.Status.Paused {
			return verdict(DownloadPaused, "", "The download client's whole queue is paused.", "Resume it there, unless it was paused on purpose.").citing(said...)
		}
		return verdict(DownloadPaused, Passing, "It waits for a free slot in the download client.", "Wait, or move it to the top.").citing("queued")
	case media.TransferStalled, media.TransferMetadata:
		return stall(d, now).citing(said...)
	}
	v := verdict(Downloading, Passing, "It is downloading.", "Wait.")
	v.Until = d.Progress.Estimated
	return v.citing(fmt.Sprintf("%s of %s left", media.Size(d.Progress.Remaining), media.Size(d.Progress.Size)))
}

func unclear(summary string) Verdict {
	return verdict(DownloadUnclear, "", summary,
		"Look at it in the download client, and remove nothing until then. bosun can tell by itself if it can read that client, or the *arr is set to English.").
		citing("a queue message is not understood")
}

// state prefers the client's word, which is newer, finer and never translated. It is unknown if only a sentence could tell.
func (d *Download) state() media.TransferState {
	switch status := d.Evidence.Status; {
	case status == "failed" || d.Evidence.TrackedState == "failed_pending":
		return media.TransferFailed
	case d.Transfer != nil && d.Transfer.State != media.TransferUnknown && (d.IsTorrent() || status != "warning"):
		return d.Transfer.State
	case d.IsTorrent() && d.Stalled:
		return media.TransferStalled
	case d.Unclear && d.Manager.mayWarnOfStalls(d.Origin.Client):
		return media.TransferUnknown
	case status == "warning":
		return media.TransferFailed
	case status == "paused":
		return media.TransferPaused
	case status == "queued":
		return media.TransferQueued
	}
	return media.TransferDownloading
}

func stall(d *Download, now time.Time) Verdict {
	if evidence := d.outage(); evidence != "" {
		return verdict(ClientOffline, "", "The download client seems cut off from the internet.", "Check its VPN and network. Blocklist nothing: the releases may be fine.").citing(evidence)
	}
	if !d.IsTorrent() {
		return verdict(DownloadStalled, "", "The Usenet client is receiving nothing.", "If it lasts, check the client's news servers and their quota.")
	}
	if d.Swarm.Stalled+d.Swarm.Unclear >= outageTorrents && d.Swarm.Moving == 0 {
		return unclear("The torrent is getting no data. The *arr warns of others in words that bosun does not understand, so this may be an outage.")
	}

	v := verdict(DownloadStalled, Passing, "The torrent is getting no data, but not for long enough to call it dead.", "Wait: peers come and go.")
	v.Until = d.deadAt(now)
	if v.Until != 0 && v.Until <= media.At(now) && (d.Transfer == nil || d.Transfer.Seeds == 0) {
		v = verdict(DownloadStalled, Dead, "The torrent is dead: it has had no data for a day or more.", "Blocklist it and search for another release.")
	} else if v.Until <= media.At(now) {
		v.Until = 0
	}
	if d.outageUnread() {
		v = verdict(DownloadStalled, Unsure, "The torrent is getting no data. Whether that is its own fault or an outage is not known.", "Blocklist nothing yet. "+lookAgain)
	}
	if t := d.Transfer; t != nil {
		v = v.citing(fmt.Sprintf("%s at %.0f%% with %s", t.State, t.Progress*100, media.Count(t.Seeds, "seed")), dated("last active", cmp.Or(t.LastActivity, t.Added)))
		if t.TrackerFailing {
			v = v.citing("tracker: " + cmp.Or(t.TrackerMessage, "not working"))
		}
	}
	return v.citing(dated("grabbed", d.Progress.Added))
}

// outage returns the evidence that the client as a whole is cut off, or "".
func (d *Download) outage() string {
	if c := d.Client; c != nil {
		switch {
		case c.Status.Connection == media.Disconnected:
			return c.Name + " reports that it is disconnected"
		case c.Network != nil && c.Network.State != media.ContainerRunning:
			return fmt.Sprintf("%s uses the network of container %s, which is %s", c.Name, c.Network.Name, c.Network.State)
		case c.Network != nil && c.Network.Health == media.ContainerUnhealthy:
			return fmt.Sprintf("%s uses the network of container %s, which is unhealthy", c.Name, c.Network.Name)
		}
	}
	if d.IsTorrent() && d.Swarm.Stalled >= outageTorrents && d.Swarm.Moving == 0 {
		return fmt.Sprintf("%d torrents are stalled, and none is moving", d.Swarm.Stalled)
	}
	return ""
}

// outageUnread reports whether something that could show an outage was not read.
func (d *Download) outageUnread() bool {
	return d.ClientUnread || d.Manager.Unread || d.Client != nil && d.Client.NetworkUnread
}

func dated(what string, at media.Time) string {
	if at == 0 {
		return ""
	}
	return what + " " + at.Stamp()
}
