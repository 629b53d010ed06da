package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/media"
)

// Finding is one cause, for all the episodes of one instance that it holds up.
type Finding struct {
	Cause             Cause
	Subject, Instance string
	Summary           string
	Evidence          []string
	// Until is a date, or a time in the user's zone. For several episodes it is the first one's.
	Until string
	// Advice is the remedy in words, and Action a way for bosun to carry it out, if there is one.
	Advice string
	Action Action
	// Overrulable is the Verdict's.
	Overrulable bool
	// Seasons are those of the episodes.
	Seasons []int
	// Bystanders counts the other episodes in them that are missing and not monitored.
	Bystanders int
	// Library is the media server's library to scan, if it is known.
	Library string
	// SeriesType is the type that the series needs, if it has another.
	SeriesType string
	// RequestID is the request that it is about, if any.
	RequestID int

	// A finding that follows from another has that one's rank, and a depth of more than 0.
	rank, depth int
	episodes    []media.Episode
}

// Action is a kind of remedy that bosun has a tool for.
type Action string

// The actions.
const (
	// Get adds or monitors it, and searches. Monitor is the same without the search.
	Get     Action = "get"
	Monitor Action = "monitor"
	Request Action = "request"
	Triage  Action = "triage"
	Scan    Action = "scan"
	// Approve and Retry are for the finding's RequestID.
	Approve Action = "approve"
	Retry   Action = "retry"
	// AskIndexers diagnoses again with a search for releases.
	AskIndexers Action = "ask_indexers"
)

// decisiveness puts first what is dangerous or blocks everything else, then what
// needs someone to act, and last what passes by itself.
var decisiveness = [...]Cause{
	DangerousFile, StorageOffline, DiskFull, ClientOffline, ClientUnavailable, ImportDisabled, ImportPath, ImportWriteFailed,
	NoUsableIndexer, IndexersFailing, MetadataRemoved, NoTVDBMatch, RequestFailed, RequestNotRouted, RequestPending, RequestRefused,
	RequestDeclined, ImportUnmatched, ImportRejected, ImportArchive, DownloadStalled, DownloadUnclear, DownloadPaused, FileDeleted, FileUnplayable,
	ServerMismatched, ServerNotScanned, ServerNoAccess, RejectedQuality, RejectedFormatScore, RejectedLanguage, RejectedSize,
	RejectedRule, RejectedBlocklisted, RejectedMismatch, RejectedSeeders, RejectedUnknown, DownloadLost, DownloadFailed, NeverSearched, NoReleases, NotGrabbed,
	NotRequested, NotInLibrary, TitleUnmonitored, EpisodeUnmonitored, ImportTitleTBA, DelayProfile, Downloading, NotReleased, NotAired,
	RequestStatusStale, None,
}

// Compare orders findings, of one title or several, the most decisive first.
func Compare(a, b Finding) int { return cmp.Or(a.rank-b.rank, a.depth-b.depth) }

const maxEvidence = 4

// lookAgain is the advice where the right remedy depends on something unread.
const lookAgain = "Look again once what is unchecked can be read."

func (f Finding) citing(evidence ...string) Finding {
	f.Evidence = Verdict{Evidence: f.Evidence}.citing(evidence...).Evidence
	return f
}

// collector merges the equal findings of a title's episodes.
type collector struct{ findings []Finding }

// add takes the findings of one item, or with nil of the title, the most decisive first.
func (c *collector) add(of *item, findings ...Finding) {
	for depth, f := range findings {
		f.rank = slices.Index(decisiveness[:], findings[0].Cause)
		f.depth = depth
		at := slices.IndexFunc(c.findings, func(g Finding) bool {
			return g.Cause == f.Cause && g.Instance == f.Instance && g.Summary == f.Summary && g.Subject == f.Subject && g.Action == f.Action
		})
		if at < 0 {
			at = len(c.findings)
			c.findings = append(c.findings, f)
		}
		group := &c.findings[at]
		if f.depth < group.depth {
			group.rank = f.rank
			group.depth = f.depth
		}
		if len(group.Evidence) < maxEvidence {
			group.Evidence = group.citing(f.Evidence...).Evidence
		}
		group.Evidence = group.Evidence[:min(len(group.Evidence), maxEvidence)]
		if of != nil && !of.film {
			group.episodes = append(group.episodes, of.Episode)
		}
	}
}

// finish names each finding's episodes. all is every episode that the series is known to have.
func (c *collector) finish(title string, all []media.Episode) []Finding {
	for at := range c.findings {
		f := &c.findings[at]
		slices.SortFunc(f.episodes, media.CompareEpisodes)
		f.episodes = slices.CompactFunc(f.episodes, func(a, b media.Episode) bool { return media.CompareEpisodes(a, b) == 0 })
		for _, e := range f.episodes {
			f.Seasons = append(f.Seasons, e.Season)
		}
		f.Seasons = slices.Compact(f.Seasons)
		f.Subject = strings.TrimSpace(title + " " + cmp.Or(f.Subject, runs(f.episodes, all)))
	}
	slices.SortStableFunc(c.findings, Compare)
	return c.findings
}

// runs words sorted episodes briefly: "seasons 1-3, S04E01-E05, S04E08".
func runs(episodes, all []media.Episode) string {
	const shown = 8
	lengths := map[int]int{}
	held := map[int]int{}
	for _, e := range all {
		lengths[e.Season]++
	}
	for _, e := range episodes {
		held[e.Season]++
	}
	whole := func(e media.Episode) bool { return held[e.Season] > 1 && held[e.Season] == lengths[e.Season] }
	continues := func(e, next media.Episode) bool {
		if whole(e) {
			return whole(next) && next.Season <= e.Season+1
		}
		return next.Season == e.Season && next.Number == e.Number+1
	}
	var parts []string
	for len(episodes) > 0 && len(parts) < shown {
		length := 1
		for length < len(episodes) && continues(episodes[length-1], episodes[length]) {
			length++
		}
		switch first, last := episodes[0], episodes[length-1]; {
		case first.Season != last.Season:
			parts = append(parts, fmt.Sprintf("seasons %d-%d", first.Season, last.Season))
		case whole(first):
			parts = append(parts, fmt.Sprintf("season %d", first.Season))
		case length > 1:
			parts = append(parts, fmt.Sprintf("%s-E%02d", first.Code(), last.Number))
		default:
			parts = append(parts, first.Code())
		}
		episodes = episodes[length:]
	}
	if len(episodes) > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(parts, ", "), len(episodes))
	}
	return strings.Join(parts, ", ")
}

func (f *Facts) local(t media.Time) time.Time { return t.UTC().In(f.Now.Location()) }

// until is for programs, and clock for people.
func (f *Facts) until(t media.Time) string {
	if t == 0 {
		return ""
	}
	return f.local(t).Format(time.RFC3339)
}

func (f *Facts) clock(t media.Time) string { return f.local(t).Format("Mon 2 Jan 2006 15:04 MST") }

// on dates a remark, if the date is known.
func (f *Facts) on(remark string, t media.Time) string {
	if t == 0 {
		return remark
	}
	return remark + " " + f.local(t).Format("2006-01-02 15:04")
}

func (f *Facts) within(span time.Duration, t media.Time) bool { return f.Now.Sub(t.UTC()) < span }
