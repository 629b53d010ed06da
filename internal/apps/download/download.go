// Package download holds what the adapters of the download clients share.
package download

import (
	"encoding/hex"
	"net/url"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// EndlessRatio stands for the ratio of a torrent that has uploaded without downloading.
const EndlessRatio = 9999

// IsHash reports whether id is a torrent's hash.
func IsHash(id string) bool {
	_, err := hex.DecodeString(id)
	return err == nil && len(id) == 40
}

// Hashes returns the ids that are hashes, in lower case and once each.
func Hashes(ids []string) (hashes []string) {
	for _, id := range ids {
		if IsHash(id) {
			hashes = append(hashes, strings.ToLower(id))
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// Named returns a test for the transfers that any of the ids name.
func Named(ids []string) func(*media.Transfer) bool {
	wanted := map[string]bool{}
	for _, id := range ids {
		wanted[id] = id != ""
	}
	return func(t *media.Transfer) bool { return wanted[t.ID] || wanted[t.DownloadID] }
}

// BadID is the failure for an id that must not reach an app, where it could mean every download.
func BadID() error {
	return fault.Unsent(fault.New(fault.InvalidInput, "That is not the id of one download.").Fix("Use a reference from downloads_query."))
}

// NoSuchAction is the failure for an action that an app does not have.
func NoSuchAction(instance string, action media.TransferAction) error {
	return fault.Unsent(fault.New(fault.Unsupported, "%s cannot %s a download.", instance, action).Fix("Recheck and reannounce are for torrents."))
}

// Refused is the failure for an app's own no.
func Refused(instance, reason string, known ...string) error {
	if reason = redact.Message(reason, known...); reason != "" {
		reason = " It said: " + reason
	}
	return fault.New(fault.Rejection, "%s refused the request.%s", instance, reason).Fix("Read its current state with downloads_query, and see its own log.")
}

// Misshapen is the failure for an answer that lacks what every version of the app sends.
func Misshapen(instance string) error {
	return fault.New(fault.Unexpected, "%s sent an answer that does not have the expected shape.", instance).Fix("Check that its address is the app's own.")
}

// Privacy words a flag that is known only once a torrent has its metadata.
func Privacy(private, known bool) media.Privacy {
	switch {
	case !known:
		return media.PrivacyUnknown
	case private:
		return media.PrivateTorrent
	}
	return media.PublicTorrent
}

// Clean makes a transfer's texts safe to show. Trackers echo their own address and passkey, so it is told their URLs.
func Clean(t media.Transfer, trackers ...string) media.Transfer {
	t.Name = redact.Title(t.Name)
	t.Category = redact.Label(t.Category)
	for i, tag := range t.Tags {
		t.Tags[i] = redact.Label(tag)
	}

	if t.Message == "" && t.TrackerMessage == "" {
		return t
	}
	known := []string{t.ContentPath, t.SavePath}
	if len(t.ID) > len("999999") { // NZBGet's ids are small numbers, which would match any figure.
		known = append(known, t.ID, t.DownloadID)
	}
	for _, tracker := range trackers {
		known = append(known, privateParts(tracker)...)
	}
	t.Message, t.TrackerMessage = redact.Message(t.Message, known...), redact.Message(t.TrackerMessage, known...)
	return t
}

func privateParts(tracker string) []string {
	address, err := url.Parse(tracker)
	if err != nil {
		return nil
	}
	password, _ := address.User.Password()
	parts := append(strings.Split(address.Path, "/"), address.Hostname(), password)
	for _, values := range address.Query() {
		parts = append(parts, values...)
	}
	return slices.DeleteFunc(parts, func(part string) bool { return strings.HasPrefix(part, "announce") })
}

// KiB rounds a speed to the unit in which most clients keep limits. A limit never becomes 0, which is none.
func KiB(bytes int64) int64 {
	if bytes <= 0 {
		return 0
	}
	return max((bytes+512)/1024, 1)
}

// Fraction is how much of size has arrived.
func Fraction(size, remaining int64) float64 {
	if size <= 0 {
		return 0
	}
	return float64(size-remaining) / float64(size)
}

// HeldMessage explains a job that waits only because its whole queue does.
const HeldMessage = "The whole queue is paused."

// UnpackingMessage explains a job that waits for another.
const UnpackingMessage = "It waits while another job is repaired or unpacked."
