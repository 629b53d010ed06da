package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/media"
)

// importRule knows some of the remarks of Sonarr and Radarr by how they begin.
type importRule struct {
	cause           Cause
	kind            Kind
	summary, advice string
	openings        []string
}

const (
	checkMounts  = "Give the *arr and the download client the same mounts, or add a remote path mapping. The release may be fine."
	importByHand = "Check what its files are, and import them by hand."
)

// importRules has the weightiest first, and a download takes the first that any of its files meets. So it
// is Surplus or a BadRelease only if no file is held up for another reason. The apps never translate these
// texts. They put file and release names further on in a remark, or in its title, but never at its start.
var importRules = [...]importRule{
	{DangerousFile, "", "It holds a program or script in place of a video, which is how malware spreads.",
		"Never open or import it. Blocklist and remove it, and turn on Fail Downloads in the indexer's settings.", []string{"Caution: Found "}},
	{StorageOffline, "", "The library's root folder is missing.", "Mount it again before any scan or search.",
		[]string{"Failed to import episode, Root folder missing", "Failed to import movie, Root folder missing"}},
	{DiskFull, "", "The library's disk is too full to import it.", "Free space there, and it imports by itself.", []string{"Not enough free space"}},
	{ImportPath, "", "Its files are not where the *arr looks for them.", checkMounts,
		[]string{"[", "No files found are eligible for import", "Download doesn't contain intermediate path", "Import path is mapped to a "}},
	{ImportWriteFailed, "", "Its files could not be written to the library.", "Check the owner and mode of the library's folders and recycle bin. The *arr's log has the error.",
		[]string{"Failed to import "}},
	{ImportArchive, Passing, "It is still being unpacked.", "Wait.", []string{"File is still being unpacked", "Locked file, try again later"}},
	{ImportArchive, "", "It is an archive, which the *arrs do not unpack.", "Extract it in place, by hand or with a tool such as Unpackerr.", []string{"Found archive file"}},
	{ImportUnmatched, Unconfirmed, "Its name does not match the title that it was grabbed for, so it waits to be confirmed.", importByHand,
		[]string{"Found matching series via grab history", "Found matching movie via grab history"}},
	{ImportUnmatched, "", "Its files could not be matched to what was wanted.", importByHand, []string{
		"Series title mismatch", "Movie title mismatch", "Unable to parse ", "Unable to import automatically", "Unknown Series", "Unknown Movie",
		"Invalid season or episode", "Invalid movie", "Download wasn't grabbed by ", "Multi-season download", "Partial season packs",
		"File is suspected multi-part",
	}},
	{ImportUnmatched, "", "The names of its files do not say, or not rightly, what each one is.", importByHand,
		[]string{singleEpisodeRemark, "This show has individual episode mappings", misplacedFile}},
	{ImportTitleTBA, Passing, "The episode has no title or number yet, and is held for up to 48 hours after it airs.", "Wait, refresh the series, or import it by hand.",
		[]string{"Episode has a TBA title", "Episode does not have a title", "Episode does not have an absolute episode number"}},
	{ImportRejected, "", "It has only part of what one of the library's files holds, such as half of a double episode.",
		"Importing it would delete that file, and so the other episodes in it. Get those too, or dismiss it.", []string{halfRemark}},
	{ImportRejected, "", "Its files were refused.", importByHand, []string{otherRemark}},
	{ImportRejected, BadRelease, "Its video has no sound.", "Blocklist it and search for another release.", []string{"No audio tracks detected"}},
	{ImportRejected, Surplus, "The library already has it, as good or better.", "Dismiss it.", []string{
		"Not an upgrade for existing ", "Not a quality revision upgrade for existing ", "Not a Custom Format upgrade for existing ",
		"Episode file already imported", "Movie file already imported", "Episode has already been imported", "Movie has already been imported",
	}},
	{ImportRejected, BadRelease, "It holds only a sample.", "Blocklist it and search for another release.", []string{sampleRemark}},
}

const (
	singleEpisodeRemark = "Single episode "
	halfRemark          = "Episode file on disk contains more episodes"
)

// overrulable reports whether its remarks are rejections that can outlive a right mapping.
func (r *importRule) overrulable() bool {
	return r.cause == ImportTitleTBA || slices.Contains(r.openings, singleEpisodeRemark) || slices.Contains(r.openings, halfRemark)
}

// These stand for remarks that their opening does not identify. No cleaned text has a NUL in it.
const (
	sampleRemark  = "\x00sample"
	misplacedFile = "\x00misplaced"
	otherRemark   = "\x00other"
)

func ruleFor(remark string) int {
	find := func(text string) int {
		return slices.IndexFunc(importRules[:], func(rule importRule) bool {
			return slices.ContainsFunc(rule.openings, func(opening string) bool { return strings.HasPrefix(text, opening) })
		})
	}
	switch at := find(remark); {
	case at >= 0:
		return at
	case remark == "Sample":
		return find(sampleRemark)
	case (strings.HasPrefix(remark, "Episode") || strings.HasPrefix(remark, "Movie ")) &&
		(strings.Contains(remark, " not found in the grabbed release") || strings.Contains(remark, " unexpected considering the ")):
		return find(misplacedFile)
	}
	return find(otherRemark)
}

// remarkTexts leaves out the titles, which are mostly release and file names.
func (d *Download) remarkTexts() (texts []string) {
	for _, remark := range d.Evidence.Messages {
		texts = append(texts, remark.Messages...)
	}
	return texts
}

// readRemarks returns a verdict for each rule that the *arr's remarks meet, the weightiest first.
func readRemarks(d *Download) (verdicts []Verdict) {
	const quoted = 3
	var met [len(importRules)][]string
	for _, text := range d.remarkTexts() {
		if at := ruleFor(text); len(met[at]) < quoted && !slices.Contains(met[at], text) {
			met[at] = append(met[at], text)
		}
	}
	for at, texts := range met {
		if rule := &importRules[at]; texts != nil {
			v := verdict(rule.cause, rule.kind, rule.summary, rule.advice)
			v.Overrulable = rule.overrulable()
			verdicts = append(verdicts, v.citing(texts...))
		}
	}
	return verdicts
}

func verdictOf(cause Cause) Verdict {
	rule := &importRules[slices.IndexFunc(importRules[:], func(rule importRule) bool { return rule.cause == cause })]
	return verdict(cause, rule.kind, rule.summary, rule.advice)
}

func importsOff() Verdict {
	return verdict(ImportDisabled, "", "Finished downloads are not imported.", "Turn on Completed Download Handling under Settings, Download Clients.").
		citing("enableCompletedDownloadHandling is false")
}

func classifyImport(d *Download, remarks []Verdict) Verdict {
	m := d.Manager
	switch {
	case m.rootOffline(d.TitlePath):
		return verdictOf(StorageOffline).citing("the root folder is not accessible", m.warning("RootFolderCheck"))
	case d.Evidence.TrackedState == "failed_pending":
		return failure(d).citing(d.Evidence.ErrorMessage)
	case m.ImportsOff:
		return importsOff()
	case len(remarks) == 0 && (d.Evidence.TrackedStatus == "warning" || d.Evidence.TrackedState == "import_blocked"):
		return verdict(ImportUnmatched, "", "Not all that was expected of it was found in it.", importByHand).citing("queue state " + d.Evidence.TrackedState)
	case len(remarks) == 0:
		return verdict(Downloading, Passing, "It has finished, and is about to be imported.", "Wait a minute.").citing("queue state " + d.Evidence.TrackedState)
	}
	v := remarks[0]
	switch v.Cause {
	case DiskFull, ImportWriteFailed:
		// The check of free space can be turned off, and a full disk is then just a failed write.
		if free := m.freeAt(d.TitlePath); free != nil && (*free < d.Progress.Size || v.Cause == DiskFull) {
			return verdictOf(DiskFull).citing(v.Evidence...).citing(fmt.Sprintf("%s free for %s", media.Size(*free), media.Size(d.Progress.Size)))
		}
		return v.citing(m.warning("MountCheck"))
	case ImportPath:
		return v.citing(m.warning("RemotePathMappingCheck"))
	case ImportTitleTBA:
		const heldFor = 48 * 60 * 60
		for _, episode := range d.Episodes {
			if episode.Airs != 0 {
				v.Until = max(v.Until, episode.Airs+heldFor)
			}
		}
	}
	return v
}
