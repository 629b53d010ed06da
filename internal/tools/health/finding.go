package health

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bosun/internal/lists"
)

// Severity is how much a finding matters.
type Severity string

// The severities: something does not work, something will fail or is wasteful, or something is worth knowing.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Notice  Severity = "notice"
)

// Area is the part of the stack that a finding is about.
type Area string

// The areas.
const (
	Containers Area = "containers"
	Access     Area = "access"
	Storage    Area = "storage"
	Wiring     Area = "wiring"
	Downloads  Area = "downloads"
	Indexers   Area = "indexers"
	App        Area = "app"
)

var (
	bySeverity = []Severity{Error, Warning, Notice}
	// A fault in an earlier area tends to cause those in later ones.
	byArea = []Area{Containers, Access, Storage, Wiring, Downloads, Indexers, App}
)

// Finding is one thing that is wrong.
type Finding struct {
	Severity  Severity `json:"severity"`
	Area      Area     `json:"area"`
	Instances []string `json:"instances"`
	Problem   string   `json:"problem"`
	Cause     string   `json:"cause"`
	Fix       string   `json:"fix"`
}

func (f *facts) found(severity Severity, area Area, problem, cause, fix string) Finding {
	return Finding{severity, area, []string{f.Name}, problem, cause, fix}
}

// judge turns facts into the ranked list. It does no I/O.
func judge(w world, now time.Time) []Finding {
	return rank(slices.Concat(
		access(w), containers(w, now), rootFolders(w), space(w), hardlinks(w), unseenDownloads(w),
		clientLinks(w), prowlarrLinks(w), requestLinks(w), downloadClients(w), indexers(w), ownWarnings(w),
	))
}

// rank joins what several instances say alike, and puts first what to mend first.
func rank(all []Finding) []Finding {
	ranked := []Finding{}
	for _, f := range all {
		at := slices.IndexFunc(ranked, func(other Finding) bool {
			return other.Severity == f.Severity && other.Problem == f.Problem && other.Cause == f.Cause && other.Fix == f.Fix
		})
		if at < 0 {
			ranked = append(ranked, f)
		} else {
			ranked[at].Instances = lists.AppendNew(slices.Clip(ranked[at].Instances), f.Instances...)
		}
	}
	slices.SortStableFunc(ranked, func(a, b Finding) int {
		return cmp.Or(
			slices.Index(bySeverity, a.Severity)-slices.Index(bySeverity, b.Severity),
			slices.Index(byArea, a.Area)-slices.Index(byArea, b.Area),
			len(b.Instances)-len(a.Instances),
		)
	})
	return ranked
}

// listed words a few names, and counts the rest.
func listed(names []string) string {
	const most = 6
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and others"
	}
	return strings.Join(names, ", ")
}
