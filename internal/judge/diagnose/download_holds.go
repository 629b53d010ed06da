package diagnose

import "bosun/internal/media"

// heldByClient explains a download that its client has stopped by itself.
func heldByClient(hold media.Hold) (Verdict, bool) {
	switch hold {
	case media.HoldEncrypted:
		return verdict(DownloadFailed, BadRelease, "It is encrypted, and the download client has stopped it for want of the password.",
			"Blocklist it and search for another release, unless you have the password to enter in the client."), true
	case media.HoldHasPassword:
		return verdict(DownloadPaused, "", "It is encrypted and paused, and has a password in the download client.",
			"Resume it there if that is the right one. If not, it needs the right one, or another release."), true
	case media.HoldFlagged:
		return verdict(DownloadPaused, "", "The download client paused it by itself, with a label that bosun does not interpret.",
			"Read the label in the client before anything else: the job may be encrypted, a duplicate or hold a program."), true
	case media.HoldUnpacking:
		return verdict(DownloadPaused, Passing, "It waits while the download client repairs or unpacks another job.", "Wait."), true
	case media.HoldQuota:
		return verdict(DownloadPaused, "", "The download client has reached its download quota.", "Wait for the next period, or raise the quota in the client."), true
	case media.HoldProcessingPaused:
		return verdict(DownloadPaused, "", "It has arrived, but repairing and unpacking are paused in the download client.",
			"Resume post-processing there, unless it was paused on purpose."), true
	}
	return Verdict{}, false
}

func paused(d *Download) Verdict {
	// The *arrs show each of a Usenet client's own holds as a plain pause.
	if !d.IsTorrent() && d.Transfer == nil {
		return verdict(DownloadPaused, "", "It is paused in the download client, by a person or by the client itself.",
			"See why in the client. It also pauses a job that is encrypted, which needs another release, and may pause all while it unpacks one.")
	}
	return verdict(DownloadPaused, "", "It is paused in the download client.", "Resume it there, unless it was paused on purpose.")
}
