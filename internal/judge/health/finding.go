package health

import (
	"cmp"
	"slices"
	"strings"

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
	Apps       Area = "app"
)

var (
	// Severities lists them, the worst first.
	Severities = []Severity{Error, Warning, Notice}
	// A fault in an earlier area tends to cause those in later ones.
	byArea = []Area{Containers, Access, Storage, Wiring, Downloads, Indexers, Apps}
)

// Finding is one thing that is wrong.
type Finding struct {
	Severity  Severity `json:"severity"`
	Area      Area     `json:"area"`
	Instances []string `json:"instances"`
	Problem   string   `json:"problem"`
	Cause     string   `json:"cause"`
	Fix       string   `json:"fix"`
	// FailsRequests is set when the requests that have failed of it need a retry once it is fixed.
	FailsRequests bool `json:"-"`
}

// explanation is the part of a finding that says why, and what to do.
type explanation struct {
	cause string
	fix   string
}

// Judge returns all that is wrong, with what to mend first at the top.
func Judge(f *Facts) []Finding {
	findings := merge(slices.Concat(
		f.database(),
		f.access(),
		f.containers(),
		f.rootFolders(),
		f.space(),
		f.hardlinks(),
		f.unseenDownloads(),
		f.clientLinks(),
		f.indexerLinks(),
		f.requestLinks(),
		f.downloadClients(),
		f.indexers(),
		f.subtitleProviders(),
		f.ownWarnings(),
	))

	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			a.Severity.compare(b.Severity),
			slices.Index(byArea, a.Area)-slices.Index(byArea, b.Area),
			len(b.Instances)-len(a.Instances),
		)
	})

	return findings
}

// compare is negative if s matters more than other.
func (s Severity) compare(other Severity) int {
	return slices.Index(Severities, s) - slices.Index(Severities, other)
}

// about returns the finding as one about an instance.
func (i *Instance) about(finding Finding) Finding {
	finding.Instances = []string{i.Name}

	return finding
}

// merge joins what several instances say alike.
func merge(findings []Finding) []Finding {
	merged := []Finding{}
	for _, finding := range findings {
		at := slices.IndexFunc(merged, finding.saysTheSame)
		if at < 0 {
			merged = append(merged, finding)
			continue
		}
		merged[at].Instances = lists.AppendNew(slices.Clip(merged[at].Instances), finding.Instances...)
	}

	return merged
}

func (f Finding) saysTheSame(other Finding) bool {
	return f.Severity == other.Severity && f.Problem == other.Problem && f.Cause == other.Cause && f.Fix == other.Fix
}

// listed words a few names, and counts the rest.
func listed(names []string) string {
	const most = 6
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and others"
	}

	return strings.Join(names, ", ")
}
