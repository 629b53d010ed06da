package ops

import (
	"cmp"
	"fmt"
	"strings"

	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const (
	// harmsListed is for how many downloads of a group the question itself spells the harm out.
	harmsListed  = 5
	shownNameCap = 80
)

func describeDownload(download media.Download) string {
	details := media.Size(download.Progress.Size)
	if len(download.Episodes) > 1 {
		details += ", one download of " + media.Count(len(download.Episodes), "episode")
	}
	if download.TitleName != "" {
		details += fmt.Sprintf(", for %q", download.TitleName)
	}
	return fmt.Sprintf("%q (%s)", download.Name, details)
}

// DownloadPurpose names what a download is for, or is blank if the app does not know.
func DownloadPurpose(download media.Download) string {
	name := redact.Cap(download.TitleName, shownNameCap)
	switch count := len(download.Episodes); {
	case count == 1:
		return name + " " + download.Episodes[0].Code()
	case count > 1:
		return fmt.Sprintf("%s %s and %s", name, download.Episodes[0].Code(), media.Count(count-1, "more episode"))
	}
	return name
}

// describeRemoval words the removal of one download. losses holds its own, if it leaves its client.
func describeRemoval(step *gate.Step, download media.Download, how media.Removal, losses []weighedLoss) {
	what := describeDownload(download)
	switch {
	case download.Pending:
		step.Say(gate.Consequential, "Drop the held release %s, and any other held for the same film or episodes.", what)
	case how.FromClient:
		summary := fmt.Sprintf("Remove %s from the download client %q and delete its data. %s", what, download.Origin.Client, losses[0].words())
		step.Say(gate.Irreversible, "%s", strings.TrimSpace(summary))
	case how.ChangeCategory:
		step.Say(gate.Consequential, "Move %s to the client's post-import category and stop tracking it. Nothing is imported.", what)
		if download.NoImportCategory {
			step.Warn("Its client has no post-import category, so this will fail or the download will come back. Prefer ignore_tracking.")
		}
	default:
		step.Say(gate.Consequential, "Stop tracking %s. It stays in the download client and is not imported.", what)
		if download.TitleID == 0 {
			step.Warn("The app cannot remember ignoring a download that it matched to no title, so this one may come back.")
		}
	}

	switch {
	case !how.Blocklist:
	case download.TitleID == 0:
		step.Warn("It matches no title, so it cannot be blocklisted or replaced.")
	case how.SearchAgain:
		step.Say(gate.Consequential, "Blocklist %q and search for a replacement, if the app is set to.", download.Name)
	default:
		step.Say(gate.Consequential, "Blocklist %q, without searching for a replacement.", download.Name)
	}
}

// describeGroupRemoval words the removal of several, and each one that costs more than its own data.
func describeGroupRemoval(step *gate.Step, removal QueueRemoval, losses []weighedLoss) (headline string) {
	headline = groupHeadline(removal, losses)

	var names, whole []string
	for _, download := range removal.Downloads {
		names = append(names, fmt.Sprintf("%q", cmp.Or(DownloadPurpose(download.Download), redact.Cap(download.Name, shownNameCap))))
		whole = append(whole, fmt.Sprintf("%q, %s", download.Name, media.Size(download.Progress.Size)))
	}
	list := strings.Join(names, ", ")
	if more := len(names) - removal.Named; more > 0 {
		list = fmt.Sprintf("%s and %d more", strings.Join(names[:removal.Named], ", "), more)
		step.Covers = whole
	}
	step.Say(gate.Irreversible, "%s For %s.", headline, list)

	var harms []string
	for _, told := range losses {
		if told.owesSeeding() || len(told.harms()) > 0 {
			harms = append(harms, fmt.Sprintf("%q: %s", redact.Cap(told.removal.Name, shownNameCap), told.words()))
		}
	}
	for _, harm := range harms[:min(len(harms), harmsListed)] {
		step.Say(gate.Consequential, "%s", harm)
	}
	if len(harms) > harmsListed {
		step.Say(gate.Consequential, "The like holds for %d more.", len(harms)-harmsListed)
		step.Covers = append(step.Covers, harms[harmsListed:]...)
	}
	return headline
}

func groupHeadline(removal QueueRemoval, losses []weighedLoss) string {
	var size int64
	for _, download := range removal.Downloads {
		size += download.Progress.Size
	}

	var text string
	switch {
	case removal.FromClient && removal.Blocklist:
		text = fmt.Sprintf("Blocklist and remove %s, erasing up to %s.", removal.Group, media.Size(size))
	case removal.FromClient:
		text = fmt.Sprintf("Remove %s, erasing up to %s.", removal.Group, media.Size(size))
	case removal.Blocklist:
		text = fmt.Sprintf("Blocklist %s, leaving each in its client with its files.", removal.Group)
	default:
		text = fmt.Sprintf("Stop tracking %s, leaving each in its client with its files.", removal.Group)
	}
	if removal.SearchAgain {
		text += " Search for replacements."
	}

	if removal.Note != "" {
		text += " " + removal.Note
	}
	if owing := lists.Where(losses, weighedLoss.owesSeeding); len(owing) > 0 {
		text += fmt.Sprintf(" Seeding stops, and a private tracker may count %d as a hit and run.", len(owing))
	}
	if shared := lists.Where(losses, func(told weighedLoss) bool { return len(told.sharers(told.loss)) > 0 }); len(shared) > 0 {
		text += fmt.Sprintf(" Other torrents use the files of %d, and lose them.", len(shared))
	}
	return text
}
