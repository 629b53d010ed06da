package backup

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/store"
)

// format is the archive format that this bosun writes.
const format = 1

// An archive is a tar file inside age. Its entries are the manifest, the
// database, the home's files and the apps' files, in the manifest's order.
const (
	manifestName = "manifest.json"
	homePrefix   = "home/"
	appsPrefix   = "apps/"
	maxManifest  = 1 << 20
	// maxHomeFile is far beyond any settings, secret or certificate.
	maxHomeFile = 16 << 20
)

// The reasons for an archive.
const (
	Requested     = "requested"
	Scheduled     = "scheduled"
	BeforeRestore = "before_restore"
)

// Maker is the part of a manifest that keeps its shape in every format.
type Maker struct {
	Product string `json:"product"`
	Format  int    `json:"format"`
	Version string `json:"version"`
}

type manifest struct {
	Maker
	Database int        `json:"database"`
	Created  media.Time `json:"created"`
	Reason   string     `json:"reason"`
	Files    []file     `json:"files"`
	// Lineage is the id of the database. It is blank for one of format 1.
	Lineage string `json:"lineage,omitzero"`
	// LeftOut names the parts of the set-up that are kept outside the home.
	LeftOut []string `json:"leftOut,omitempty"`
}

type file struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

func refused(format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidInput, format, args...).Fix("Nothing was replaced. Use another archive.")
}

func foreign() error { return refused("That file is not a bosun archive.") }

func damaged() error { return refused("That archive is damaged: it was cut short or altered.") }

func escaping() error {
	return refused("That archive has an entry that points outside the place where it belongs.")
}

func newer(version string) error {
	return refused("That archive was made by a newer bosun (%s).", redact.Plain(version, 40)).Fix("Nothing was replaced. Update bosun first.")
}

func (m *manifest) check() error {
	if m.Product != "bosun" || m.Format < 1 {
		return foreign()
	}
	if m.Format > format || m.Database > store.Version() {
		return newer(m.Version)
	}
	seen := map[string]bool{}
	for _, f := range m.Files {
		name, ofHome := strings.CutPrefix(f.Path, homePrefix)
		switch {
		case f.Path != store.FileName && f.instance() == "" && (!ofHome || !restorable(name)):
			return escaping()
		case seen[f.Path] || f.Size < 0 || ofHome && f.Size > maxHomeFile:
			return damaged()
		}
		seen[f.Path] = true
	}
	if !seen[store.FileName] {
		return damaged()
	}
	return nil
}

// instance is whose backup the file is, or "" for any other file.
func (f file) instance() string {
	parts := strings.Split(f.Path, "/")
	if len(parts) != 3 || parts[0]+"/" != appsPrefix || !local(f.Path) {
		return ""
	}
	return parts[1]
}

func (m *manifest) instances() (names []string) {
	for _, f := range m.Files {
		if f.instance() != "" {
			names = append(names, f.instance())
		}
	}
	return names
}

// homeFiles are named as seen from the home.
func (m *manifest) homeFiles() (names []string) {
	for _, f := range m.Files {
		if name, ok := strings.CutPrefix(f.Path, homePrefix); ok {
			names = append(names, name)
		}
	}
	return names
}

// local reports whether a slashed path stays inside its folder on every system, and can be shown as it is.
func local(name string) bool {
	return fs.ValidPath(name) && name != "." && filepath.IsLocal(name) && !strings.ContainsAny(name, `\:`) && name == redact.Plain(name, 1000)
}

// restorable keeps an archive from holding, or overwriting, the key and bosun's other working files.
func restorable(name string) bool {
	top, _, _ := strings.Cut(strings.ToLower(name), "/")
	top = strings.TrimRight(top, ". ") // Windows ignores these.
	return local(name) && path.Ext(top) != ".lock" && !strings.HasPrefix(top, store.FileName) && !strings.HasPrefix(top, keyName) &&
		!slices.Contains([]string{workName, pendingName, "backups", "in-flight"}, top)
}
