package diagnose

import (
	"slices"
	"strings"
)

// badReleasePhrases are how SABnzbd, in English, fails a job that no retry would mend.
var badReleasePhrases = [...]string{
	"cannot be completed", "Not on your server", "Download might fail", "not enough repair blocks", "failed to verify", "CRC error",
	"Corrupt RAR file", "Unusable RAR file", "Unpacking failed, unable to find", "requires a password", "encryption detected", "unwanted extension detected",
}

// nzbgetStatuses are in no language's sentences. For NZBGet the *arrs make a warning of what is the disk's fault.
var nzbgetStatuses = [...]string{"SUCCESS", "FAILURE", "NONE"}

// releaseIsAtFault is for a download that has failed. The *arrs call every failure in SABnzbd
// one, a full disk too, unless it is one exact English sentence.
func (d *Download) releaseIsAtFault() bool {
	reason := d.Evidence.ErrorMessage
	if d.IsTorrent() || reason == "" {
		return true
	}

	reason = withoutName(reason, d.Name)
	says := func(phrase string) bool { return strings.Contains(reason, phrase) }
	return slices.ContainsFunc(badReleasePhrases[:], says) || slices.ContainsFunc(nzbgetStatuses[:], says)
}

func failure(d *Download) Verdict {
	switch {
	case d.Evidence.TrackedState == "failed_pending":
		return verdict(DownloadFailed, Passing, "The download failed, and is about to be blocklisted.", "Wait a minute.")
	case d.Evidence.Status == "failed" && !d.releaseIsAtFault():
		return verdict(DownloadFailed, "", "The download failed, for a reason that bosun does not understand. It may be the disk's fault and not the release's.",
			"Read the reason in the download client, and blocklist nothing until then. If the disk was at fault, put that right and retry the job.")
	case d.Evidence.Status == "failed":
		return verdict(DownloadFailed, BadRelease, "The download failed.", "Blocklist it and search for another release.")
	}
	// The *arrs call these warnings and not failures, since a missing mount looks the same.
	return verdict(DownloadFailed, "", "The download client reports an error, which may be its disk's and not the release's.", "See the client's log, check its folders, then recheck or retry the download.")
}
